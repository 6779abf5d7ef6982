package blocks

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// These check what the table of operators cannot say about an invocation.

// switchedOn reads a constant boolean parameter. Where it does not apply, it may only be false.
func switchedOn(op *compiler.Operator, name string, applies bool) bool {
	if e := op.Params.Value(name); e != nil && e.Value == true && !applies {
		return false
	}
	return compiler.Constant(op, name, false)
}

// requireAttributes checks that a stream has exactly one attribute of each kind, in any order.
func requireAttributes(op *compiler.Operator, stream string, t *schema.Type, kinds ...schema.Kind) bool {
	var have []schema.Kind
	for _, attribute := range t.Attributes {
		have = append(have, attribute.Type.Kind)
	}
	if slices.Sort(have); slices.Equal(have, slices.Sorted(slices.Values(kinds))) {
		return true
	}
	wanted := "one " + kinds[0].String() + " attribute"
	for _, kind := range kinds[1:] {
		wanted += " and one " + kind.String()
	}
	op.Errorf(op.Pos, "bad-schema", "`%s` must have exactly %s", stream, wanted)
	return false
}

// refuseTogether reports two parameters that exclude each other.
func refuseTogether(op *compiler.Operator, first, second string) {
	given := func(name string) bool { return op.Params.Value(name) != nil && op.Params.Value(name).Value != false }
	if given(first) && given(second) {
		op.Errorf(op.Params.Get(second).Pos, "bad-argument", "`%s` cannot be used with `%s`", second, first)
	}
}

// neededSetting evaluates a parameter that something else calls for.
func neededSetting(op *compiler.Operator, name, by string) js.Expr {
	if op.Param(name) == nil {
		op.Errorf(op.Pos, "missing-parameter", "%s needs the parameter `%s`", by, name)
	}
	return op.Setting(name)
}

// tupleUse returns where an expression reads the operator's input tuple, if it does.
func tupleUse(op *compiler.Operator, e *code.Expr) (pos diag.Pos, found bool) {
	e.Walk(func(part *code.Expr) {
		if !found && part.Var != nil && part.Var == op.Inputs[0].Tuple {
			pos, found = part.Pos, true
		}
	})
	return pos, found
}

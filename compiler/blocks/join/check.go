package join

import (
	"github.com/spl2js/spl2js/compiler/blocks/window"
	"github.com/spl2js/spl2js/pipes/diag"
)

// check reports what is wrong with the windows, ports and parameters, and numbers the ports for unmatched tuples.
func (j *join) check(algorithm string) bool {
	op, valid := j.op, true
	refuse := func(pos diag.Pos, code, format string, args ...any) {
		op.Errorf(pos, code, format, args...)
		valid = false
	}
	ports := 1
	for _, s := range j.sides {
		if s.Window.Kind != "sliding" || !window.TriggersOnEachTuple(s.Window) {
			refuse(s.Window.Pos, "bad-window", "`Join` takes sliding windows with no trigger other than `count(1)`")
		}
		if s.outer && len(op.Outputs) > 1 {
			s.unmatchedPort = ports
			ports++
		}
		switch name := "defaultTuple" + s.suffix; {
		case op.Params.Get(name) == nil:
		case !j.other(s).outer || len(op.Outputs) > 1:
			refuse(op.Params.Get(name).Pos, "bad-argument", "`%s` needs an outer join on the other input, and a single output", name)
		case op.Params.Value(name).Type != s.Type:
			refuse(op.Params.Get(name).Pos, "type-mismatch", "`%s` must have the type of `%s`", name, s.Name)
		}
	}
	if len(op.Outputs) != ports {
		allowed := []string{1: "one output", 2: "one or two outputs", 3: "one or three outputs"}[ports]
		refuse(op.Pos, "bad-ports", "with the algorithm `%s`, `Join` has %s", algorithm, allowed)
		return false
	}
	for _, s := range j.sides {
		if output := op.Outputs[s.unmatchedPort]; s.unmatchedPort > 0 && output.Type != s.Type {
			refuse(op.Pos, "bad-schema", "`%s` gets the unmatched tuples of `%s`, and must have their type", output.Name, s.Name)
		}
	}
	left, right := j.sides[0].equality, j.sides[1].equality
	if len(left) != len(right) {
		refuse(append(left[:len(left):len(left)], right...)[0].Pos, "bad-argument", "`equalityLHS` and `equalityRHS` must have the same number of values")
		return false
	}
	for i, e := range left {
		if e.Type != right[i].Type {
			refuse(right[i].Pos, "type-mismatch", "this is %s, but its partner in `equalityLHS` is %s", right[i].Type, e.Type)
		}
	}
	return valid
}

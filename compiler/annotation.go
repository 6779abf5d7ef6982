package compiler

import (
	"maps"
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Abandon leaves an operator without code, once its block has reported an error.
func (op *Operator) Abandon() { op.unbound = true }

func (op *Operator) declareAnnotations() {
	for _, annotation := range op.Annotations {
		if annotation.Name == "catch" {
			op.checkAnnotation(annotation, map[string]wanted{
				"exception":  oneOf("none", "streams", "std", "all"),
				"tupleTrace": trueOrFalse, "stackTrace": trueOrFalse,
			})
		}
	}
	if annotation := op.Annotation("eventTime"); annotation != nil {
		op.declareEventTime(annotation)
	}
	if op.Recovers() {
		op.declarePeriods()
	}
}

// wanted is what a parameter of an annotation must be.
type wanted struct {
	description string
	accepts     func(*code.Expr) bool
}

var trueOrFalse = wanted{"true or false", func(e *code.Expr) bool { return e.Value == true || e.Value == false }}

func ofKind(kind schema.Kind) wanted {
	return wanted{kind.String(), func(e *code.Expr) bool { return e.Type.Kind == kind }}
}

func oneOf(words ...string) wanted {
	return wanted{diag.Alternatives(words), func(e *code.Expr) bool { return slices.Contains(words, wordOf(e)) }}
}

// wordOf is the bare word, enum value or string that an expression is, or else "".
func wordOf(e *code.Expr) string {
	switch {
	case e == nil:
		return ""
	case e.Op == code.Symbol:
		return e.Name
	}
	word, _ := e.Value.(string)
	return word
}

// checkAnnotation reports the parameters that are unknown or wrong, and returns whether there are none.
func (op *Operator) checkAnnotation(annotation *pipes.Annotation, params map[string]wanted) bool {
	before := op.c.Diags.Errors()
	for _, param := range annotation.Params {
		switch want, known := params[param.Name]; {
		case !known:
			op.Errorf(param.Pos, "bad-annotation", "`@%s` has no parameter `%s`", annotation.Name, param.Name).
				Hint(diag.Suggest(param.Name, "parameters", slices.Sorted(maps.Keys(params))))
		case !want.accepts(param.Values[0]):
			op.Errorf(param.Pos, "bad-annotation", "`%s` must be %s", param.Name, want.description)
		}
	}
	return op.c.Diags.Errors() == before
}

// catches reports whether @catch applies. SPL's own errors are of every kind of exception but none.
func (op *Operator) catches() bool {
	annotation := op.Annotation("catch")
	return annotation != nil && len(op.inlets) > 0 && wordOf(annotation.Params.Value("exception")) != "none"
}

// catching applies @catch to the processing of one tuple.
func (in *inlet) catching(b *Body, tuple js.Expr, process func()) {
	op := in.op
	if !op.catches() {
		process()
		return
	}
	b.Open("try")
	process()
	failure := js.Name(b.Local("error"))
	b.Next("catch ($0)", failure)
	b.Line("app.caught($0, $1)", failure, op.Record())
	if traces := op.Annotation("catch").Params.Value("tupleTrace"); traces != nil && traces.Value == true {
		text := js.F("@rstring.decode($0)", op.Codec.Apply("text", in.Type, tuple))
		b.Line("app.host.log($0)", js.Interpolate(js.F("$0.name", op.Record()), ": the tuple was ", text))
	}
	b.Close()
}

// uncatchable keeps @catch from covering what runs downstream, inside the operator's submit.
func (op *Operator) uncatchable(b *Body, submit func()) {
	if !op.catches() {
		submit()
		return
	}
	b.Open("try")
	submit()
	failure := js.Name(b.Local("error"))
	b.Next("catch ($0)", failure)
	b.Line("throw @errors.uncatchable($0)", failure)
	b.Close()
}

package compiler

import "github.com/spl2js/spl2js/compiler/js"

func (op *Operator) declareAnnotations() {
	for _, annotation := range op.Annotations {
		if annotation.Name == "consistent" || annotation.Name == "eventTime" {
			op.Errorf(annotation.Pos, "unsupported", "`@%s` cannot be converted yet", annotation.Name)
		}
	}
}

func (op *Operator) catches() bool {
	annotation := op.Annotation("catch")
	if annotation == nil || len(op.inlets) == 0 {
		return false
	}
	exception := annotation.Params.Value("exception")
	return exception == nil || exception.Name != "none"
}

// catching applies @catch to the processing of one tuple.
func (op *Operator) catching(b *Body, process func()) {
	if !op.catches() {
		process()
		return
	}
	b.Open("try")
	process()
	failure := js.Name(b.Local("error"))
	b.Next("catch ($0)", failure)
	b.Line("app.caught($0, $1)", failure, op.Record())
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

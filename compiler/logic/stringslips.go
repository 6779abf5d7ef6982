package logic

import (
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// warnOfStringSlip warns at a call of a string function that IBM's runtime plainly gets wrong.
func (b *Body) warnOfStringSlip(e *code.Expr) {
	var slip string
	switch {
	case e.Name == "spl.string::findLast" && e.Args[0].Type.Kind == schema.Ustring:
		slip = "`findLast` searches a ustring from the index onwards, not up to it"
	case e.Name == "spl.string::findFirstNotOf" && e.Args[0].Type.Kind == schema.Ustring:
		slip = "`findFirstNotOf` does to a ustring what `findFirstOf` does"
	case e.Name == "spl.string::toCharacterCode" && e.Args[0].Type.Bound > 0:
		slip = "`toCharacterCode` of a bounded string is 0"
	default:
		return
	}
	b.Program.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams %s, and so it is here", slip)
}

package check

import (
	"strconv"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// settle gives every constant that is left over in e the value that its text form reads back as.
func (s *scope) settle(e *code.Expr) *code.Expr {
	switch {
	case e == nil:
	case e.Op == code.Literal:
		return s.settleLiteral(e)
	case !e.Constant || e.Op == code.List || e.Op == code.Set || e.Op == code.Map || e.Op == code.Tuple ||
		e.Op == code.Cast && e.Type.Kind == schema.Optional && e.Type.Elem == e.Args[0].Type:
		for i, arg := range e.Args {
			e.Args[i] = s.settle(arg)
		}
	case e.Op == code.Builtin && e.Name == "spl.time::createTimestamp" && len(e.Args) == 3 && s.body.enclosingFunction() != nil:
		if e.Args[2].Value != int64(0) {
			s.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams a constant timestamp in a function loses its machine id, and so it does here")
		}
		e.Args[2] = code.Const(int32Type, int64(0))
	case e.Op != code.Default && e.Op != code.Rounded && e.Type.Holds(schema.Float32, schema.Float64, schema.Complex32, schema.Complex64,
		schema.Decimal32, schema.Decimal64, schema.Decimal128):
		return &code.Expr{Op: code.Rounded, Type: e.Type, Pos: e.Pos, Args: []*code.Expr{e}, Constant: true}
	}
	return e
}

func (s *scope) settleLiteral(e *code.Expr) *code.Expr {
	x, isFloat := e.Value.(float64)
	if !isFloat {
		return e
	}
	digits := map[schema.Kind]int{schema.Float32: 6, schema.Float64: 15}[e.Type.Kind]
	text := strconv.FormatFloat(x, 'g', digits, 64)
	rounded, _ := strconv.ParseFloat(text, 64)
	cut := *e
	if cut.Value = narrow(e.Type, rounded); x == 0 && s.operator != nil {
		// In an operator's logic, a constant -0 becomes 0.
		cut.Value = 0.0
	}
	if s.writtenFloats[e] && cut.Value != x {
		s.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams a %s constant keeps only %d digits, so this is %s, and so it is here", e.Type, digits, text)
	}
	return &cut
}

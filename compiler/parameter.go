package compiler

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

// ParamValues returns the values of a parameter, or nil. A parameter that is given and that the
// block never asks for is an error, so that none is ignored in silence.
func (op *Operator) ParamValues(name string) []*code.Expr {
	op.read[name] = true
	if param := op.Params.Get(name); param != nil {
		return param.Values
	}
	return nil
}

// Param returns the value of a parameter, or nil.
func (op *Operator) Param(name string) *code.Expr {
	op.read[name] = true
	return op.Params.Value(name)
}

// Word returns a parameter that is one of the operator's own words, such as csv.
func (op *Operator) Word(name, fallback string) string {
	if e := op.Param(name); e != nil {
		return e.Name
	}
	return fallback
}

// Constant returns a parameter that the checker requires to be a literal.
func Constant[T bool | int64 | float64 | string](op *Operator, name string, fallback T) T {
	if e := op.Param(name); e != nil {
		return e.Value.(T)
	}
	return fallback
}

// Setting evaluates a parameter once, at start-up. It gives the zero Expr if there is none.
func (op *Operator) Setting(name string) js.Expr { return op.Evaluated(name, op.Param(name)) }

// Evaluated evaluates an expression once, at start-up. It gives the zero Expr for nil.
func (op *Operator) Evaluated(hint string, e *code.Expr) js.Expr {
	if e == nil {
		return js.Expr{}
	}
	value := op.Setup.Kept(e)
	if value.IsSimple() && !e.Contains(func(part *code.Expr) bool { return part.Var != nil }) {
		return value
	}
	return op.Const(hint, value)
}

func (op *Operator) checkParameters() {
	for _, param := range op.Params {
		if !op.read[param.Name] && !op.unbound {
			op.Errorf(param.Pos, "unused-parameter", "`%s` has no meaning with this operator's other parameters, ports and window", param.Name)
		}
	}
}

package main

import (
	"fmt"
	"slices"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/spl/check/toolkit"
)

// misfit holds a saved operator against the table of operators, which blocks take on trust. It
// names the part that does not fit, and is empty if all do.
func misfit(node *pipes.Node) string {
	model := toolkit.Find(node.Kind)
	if model == nil {
		return ""
	}
	if !model.Inputs.Allow(len(node.Inputs)) || !model.Outputs.Allow(len(node.Outputs)) {
		return "the number of ports"
	}
	for _, param := range model.Params {
		if param.Required && !param.NoEffect && node.Params.Get(param.Name) == nil {
			return fmt.Sprintf("the parameter %q", param.Name)
		}
	}
	for _, given := range node.Params {
		param := model.Param(given.Name)
		if model.Located && given.Name == "applicationDir" {
			param = &toolkit.Param{Types: []string{"rstring"}}
		}
		if param == nil || node.Params.Get(given.Name) != given || len(given.Values) == 0 || len(given.Values) > 1 && !param.Many ||
			slices.ContainsFunc(given.Values, func(value *code.Expr) bool { return !fitsParam(value, param) || readsOtherInput(value, param, node) }) {
			return fmt.Sprintf("the parameter %.40q", given.Name)
		}
	}
	return ""
}

func fitsParam(value *code.Expr, param *toolkit.Param) bool {
	switch {
	case param.Mode == toolkit.Word:
		return value.Op == code.Symbol && slices.Contains(param.Words, value.Name)
	case param.Mode == toolkit.Type:
		return value.Op == code.TypeValue
	case param.Mode == toolkit.Free || param.Mode == toolkit.OutputTest:
		return true
	case value.Op == code.Symbol || value.Op == code.TypeValue,
		param.Mode == toolkit.Constant && value.Op != code.Literal,
		param.Mode == toolkit.Attribute && value.Op != code.Attribute:
		return false
	}
	return param.Takes(value.Type)
}

// readsOtherInput reports whether a value reads a tuple that is not at hand when it is evaluated.
func readsOtherInput(value *code.Expr, param *toolkit.Param, node *pipes.Node) (reads bool) {
	value.Walk(func(e *code.Expr) {
		if e.Var != nil && e.Var.Storage == code.Input {
			port := slices.IndexFunc(node.Inputs, func(input *pipes.Input) bool { return input.Tuple == e.Var })
			reads = reads || port < 0 || param.Mode == toolkit.Fixed || param.Ports != nil && !slices.Contains(param.Ports, port)
		}
	})
	return reads
}

package bindings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
)

func union(types []string) string {
	if len(types) == 0 {
		return "never"
	}
	return strings.Join(slices.Compact(types), " | ")
}

// Place names an operator, and says where it is and where it came from.
func Place(node *pipes.Node) string {
	text := node.Name + " at " + node.Pos.InProject()
	if logical := node.LogicalName(); logical != node.LocalName() {
		text += ", named " + logical
	}
	for _, location := range node.Locations {
		text += ", from " + location.String()
	}
	return text
}

// invocation describes one use of an operator, as one line with its ports on further lines.
// The stub follows the first use alone, so this tells what each of the others needs.
func invocation(node *pipes.Node, consistent bool) []string {
	text := Place(node)
	for i, input := range node.Inputs {
		text += fmt.Sprintf("\n  input %d, %s: %s", i, input.Name, input.Type)
	}
	for i, output := range node.Outputs {
		text += fmt.Sprintf("\n  output %d, %s: %s", i, output.Name, output.Type)
	}
	var names []string
	for _, param := range node.Params {
		names = append(names, param.Name)
	}
	if names != nil {
		text += "\n  parameters: " + strings.Join(names, ", ")
	}
	names = nil
	for _, call := range functionCalls(node) {
		names = append(names, call.Name)
	}
	if names != nil {
		text += "\n  functions: " + strings.Join(names, ", ")
	}
	if consistent {
		text += "\n  in a consistent region, so it needs save and restore"
	}
	return []string{text}
}

func modelLines(model *pipes.Model) []string {
	if model == nil {
		return []string{"Its model was not found, so this shows only how it is invoked."}
	}
	lines := slices.Concat([]string{"Written in " + model.Language + "; see " + model.File + "."}, strings.Split(model.Description, "\n"))
	for i, part := range [][]string{model.Params, model.Functions} {
		if part != nil {
			lines = append(lines, "", []string{"Parameters:", "Output functions:"}[i])
		}
		for _, line := range part {
			lines = append(lines, "- "+line)
		}
	}
	return lines
}

func operatorStub(w *js.Writer, node *pipes.Node, consistent bool) {
	var params, inputs, outputs []string
	for _, param := range node.Params {
		params = append(params, param.Name+": "+paramType(param))
	}
	for _, input := range node.Inputs {
		inputs = append(inputs, codec.TypeScript(input.Type))
	}
	for _, output := range node.Outputs {
		outputs = append(outputs, codec.Accepted(output.Type))
	}
	w.Doc(append(modelLines(node.Model), fmt.Sprintf("@param {Operator<{ %s }, %s>} operator", strings.Join(params, ", "), union(outputs)))...)
	w.Open("function $0(operator)", js.ExportName(node.Kind))
	w.Open("return")
	if inputs == nil {
		w.Open("async run()")
	} else {
		w.Doc("@param {"+union(inputs)+"} tuple", "@param {number} port")
		w.Open("onTuple(tuple, port)")
	}
	w.Unwritten()
	w.CloseItem()
	if consistent {
		w.Doc("It is in a consistent region. This gives its state as plain data, for a checkpoint.")
		w.Open("save()")
		w.Unwritten()
		w.CloseItem()
		w.Doc("@param {any} state What save gave, after a restart.")
		w.Open("restore(state)")
		w.Unwritten()
		w.CloseItem()
	}
	functionStubs(w, node)
	w.CloseStatement()
	w.Close()
}

// functionCalls gives one call of each of the operator's own functions that the invocation uses.
func functionCalls(node *pipes.Node) (calls []*code.Expr) {
	node.Code(func(e *code.Expr) {
		if e.Op == code.OutputFunction && !slices.ContainsFunc(calls, func(other *code.Expr) bool { return other.Name == e.Name }) {
			calls = append(calls, e)
		}
	})
	return calls
}

func functionStubs(w *js.Writer, node *pipes.Node) {
	calls := functionCalls(node)
	if calls == nil {
		return
	}
	w.Open("functions:")
	for _, call := range calls {
		var doc []string
		var params []js.Expr
		for i, arg := range call.Args {
			params = append(params, js.Name(fmt.Sprint("value", i+1)))
			doc = append(doc, "@param {"+codec.TypeScript(arg.Type)+"} "+params[i].Text)
		}
		w.Doc(append(doc, "@returns {"+codec.Accepted(call.Type)+"}")...)
		w.Open("$0($1)", js.Key(call.Name), params)
		w.Unwritten()
		w.CloseItem()
	}
	w.CloseItem()
}

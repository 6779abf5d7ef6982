package compiler

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// The codes of errors in one block.
const (
	NoCodeGeneration = "BLOCK_DOES_NOT_SUPPORT_CODE_GENERATION"
	InvalidSetting   = "INVALID_BLOCK_SETTING"
	UserBlockFailed  = "USER_BLOCK_FAILED"
	NeedsMarkLogic   = "BLOCK_NEEDS_MARKLOGIC"
)

// Shape is what is known about a value while compiling.
type Shape uint8

// The shapes. Field and Document are cheaper forms of MarkLogic's Sequences and nodes, which code
// that runs elsewhere keeps until a block could tell the difference.
const (
	Anything Shape = iota
	// Text is a string.
	Text
	// Plain is data with no node or Sequence in it, and no array at its top.
	Plain
	// Record is a plain object.
	Record
	// Field is an array of nodes or a Sequence, in which a bare string stands for a Sequence of one.
	Field
	// Document is parsed JSON that stands for a document node.
	Document
)

// Value is what a link carries. The zero Value is that of an unconnected input.
type Value struct {
	js.Expr
	Shape Shape
}

// Step is a node of a function being compiled. Its block writes statements to it.
type Step struct {
	*js.Writer
	Function *Function
	Node     *pipes.Node

	inputs, outputs []Value
	used            []bool
	widgets         []gjson.Result
}

// Connected reports whether an input has a link. Old files leave out slots that were added later.
func (s *Step) Connected(slot int) bool { return slot < len(s.inputs) && s.inputs[slot].Text != "" }

// Raw returns an input in the form that it has.
func (s *Step) Raw(slot int) Value {
	if !s.Connected(slot) {
		return Value{js.Name("undefined"), Plain}
	}
	return s.inputs[slot]
}

// In returns an input as Pipes would hold it.
func (s *Step) In(slot int) js.Expr {
	switch value := s.Raw(slot); value.Shape {
	case Field:
		return js.F("@pipesNodes.expand($0)", value.Expr)
	case Document:
		return js.F("@pipesNodes.document($0)", value.Expr)
	default:
		return value.Expr
	}
}

// Data returns an input as it should be stored in a result.
func (s *Step) Data(slot int) js.Expr {
	value := s.Raw(slot)
	if !s.Function.OnMarkLogic && (value.Shape == Anything || value.Shape == Field) {
		return js.F("@pipesNodes.data($0)", value.Expr)
	}
	return value.Expr
}

// String returns the string form of an input.
func (s *Step) String(slot int) js.Expr {
	switch value := s.Raw(slot); value.Shape {
	case Text:
		return value.Expr
	case Document:
		return js.F("String($0)", s.In(slot))
	default:
		return js.F("String($0)", value.Expr)
	}
}

// Text returns the string form of an input, or "" for one that is falsy.
func (s *Step) Text(slot int) js.Expr {
	switch value := s.Raw(slot); {
	case !s.Connected(slot):
		return js.Quote("")
	case value.Shape == Anything || value.Shape == Plain:
		return js.F(`String($0 || "")`, value.Expr)
	}
	return s.String(slot)
}

// Used reports whether a live node reads an output.
func (s *Step) Used(slot int) bool { return slot < len(s.used) && s.used[slot] }

// Variable is the name that holds an output.
func (s *Step) Variable(slot int) js.Expr {
	name := ""
	if slot < len(s.Node.Outputs) {
		name = strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' {
				return r
			}
			return -1
		}, s.Node.Outputs[slot].Name)
	}
	return js.Name("var_" + strconv.Itoa(s.Node.ID) + "_" + strconv.Itoa(slot) + "_" + name)
}

// Set declares an output, if it is used.
func (s *Step) Set(slot int, shape Shape, value js.Expr) {
	if s.Used(slot) {
		s.Declared(slot, shape)
		s.Line("const $0 = $1", s.outputs[slot].Expr, value)
	}
}

// Declared says that the block has declared an output's Variable itself.
func (s *Step) Declared(slot int, shape Shape) { s.Pass(slot, Value{s.Variable(slot), shape}) }

// Pass makes an output stand for a value that already has a name.
func (s *Step) Pass(slot int, value Value) {
	if slot < len(s.outputs) {
		s.outputs[slot] = value
	}
}

// TempPrefix starts the names of the step's own variables.
func (s *Step) TempPrefix() string { return "temp_node_" + strconv.Itoa(s.Node.ID) + "_" }

// Temp declares a constant of the step's own. Each needs another name.
func (s *Step) Temp(name string, value js.Expr) js.Expr {
	variable := js.Name(s.TempPrefix() + name)
	s.Line("const $0 = $1", variable, value)
	return variable
}

// Widget returns the text of a widget, by its position.
func (s *Step) Widget(position int, fallback string) string {
	if s.widgets == nil {
		s.widgets = gjson.Parse(s.Node.Settings.Widgets).Array()
	}
	if position >= len(s.widgets) {
		return fallback
	}
	return s.widgets[position].String()
}

// Toggle reports whether a widget is on.
func (s *Step) Toggle(position int, fallback bool) bool {
	value := s.Widget(position, strconv.FormatBool(fallback))
	return value != "false" && value != "" && value != "0"
}

// Errorf reports an error in the node, which the message names.
func (s *Step) Errorf(code, format string, args ...any) *diag.Diagnostic {
	if s.Function.Diags.Errors() >= pipes.MaxErrors {
		return &diag.Diagnostic{}
	}
	return s.Function.Diags.Errorf(s.Node.Pos, code, "%s: %s", s.Node, fmt.Sprintf(format, args...))
}

// RequireMarkLogic reports an error unless the code will run on a server. What says who needs it.
func (s *Step) RequireMarkLogic(what string) {
	if !s.Function.OnMarkLogic {
		s.Errorf(NeedsMarkLogic, "%s needs a MarkLogic server", what).Hint("build it with --target dhf")
	}
}

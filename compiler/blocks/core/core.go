// Package core holds the blocks of Pipes, whose links carry values: the core blocks, a file for
// each family, and the blocks that a graph's models define.
package core

import (
	"math"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

var blocks = map[string]compiler.Block{}

func register(kind string, generate compiler.StepFunc) { blocks[kind] = generate }

// Find returns the block for a node, or nil.
func Find(node *pipes.Node) compiler.Block {
	if node.Settings.Model != nil {
		return compiler.StepFunc(model)
	}
	return blocks[node.Kind]
}

// on writes one template for a MarkLogic server, and another for everywhere else.
func on(s *compiler.Step, server, elsewhere string, args ...any) js.Expr {
	if s.Function.OnMarkLogic {
		return js.F(server, args...)
	}
	return js.F(elsewhere, args...)
}

// property returns a property as text.
func property(s *compiler.Step, name, fallback string) string {
	if value := s.Node.Settings.Property(name); value.Exists() {
		return value.String()
	}
	return fallback
}

// number is what a conversion of JavaScript, Number or parseFloat, makes of a setting.
func number(conversion, text string) js.Expr {
	if x, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789+-.eE") == "" {
		return js.Float(x)
	}
	return js.F("$0($1)", conversion, js.Quote(text))
}

// integer is JavaScript's parseInt, for a count or a position.
func integer(text string) (int, bool) {
	text = strings.TrimSpace(text)
	rest := strings.TrimLeft(strings.TrimPrefix(text, "-"), "0123456789")
	n, err := strconv.Atoi(text[:len(text)-len(rest)])
	return min(n, math.MaxInt32), err == nil
}

// loose returns an input for code that takes a bare string as it takes a Sequence of one.
func loose(s *compiler.Step, slot int) js.Expr {
	if value := s.Raw(slot); value.Shape == compiler.Field {
		return value.Expr
	}
	return s.In(slot)
}

// inputs returns the first inputs, as Pipes would hold them.
func inputs(s *compiler.Step, count int) []js.Expr {
	values := make([]js.Expr, count)
	for slot := range values {
		values[slot] = s.In(slot)
	}
	return values
}

// mayBeMissing reports whether an input can be falsy or null for any other reason than being "".
func mayBeMissing(s *compiler.Step, slot int) bool {
	shape := s.Raw(slot).Shape
	return shape == compiler.Anything || shape == compiler.Plain
}

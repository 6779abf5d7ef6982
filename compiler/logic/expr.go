package logic

import (
	"strings"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Expr writes e for a reader that is done with the value before any other code runs.
// To keep or change the value, use Kept or Owned.
func (b *Body) Expr(e *code.Expr) js.Expr {
	if value, ok := b.substitute(e); ok {
		return value
	}
	if e.Op == code.Rounded && (strings.HasPrefix(e.Args[0].Name, "spl.math::nan") || strings.HasPrefix(e.Args[0].Name, "spl.math::inf")) {
		// NaN and infinity have no digits to lose.
		return b.compute(e.Args[0])
	}
	if b.Routine != nil && isWorthHoisting(e) {
		return b.Program.Constant(js.Camel("constant", b.Program.TypeName(e.Type)), b.Program.NewBody(b.Program.NewWriter()).compute(e))
	}
	return b.compute(e)
}

// isWorthHoisting reports whether e is a constant that takes work to make, and cannot fail.
func isWorthHoisting(e *code.Expr) bool {
	return e.Constant && (e.Type.IsCollection() && len(e.Args) > 0 || e.Op == code.Rounded) && !e.Contains(mayFail)
}

func mayFail(e *code.Expr) bool {
	switch e.Op {
	case code.Index, code.Slice, code.Unwrap, code.Mapped:
		return true
	case code.Builtin:
		return !e.Type.IsFloat() || e.Name == "spl.math::kthelem"
	case code.Binary:
		return e.Type.IsIntegral() && (e.Name == "/" || e.Name == "%")
	case code.Cast:
		from := e.Args[0]
		if e.Type.IsComplex() && from.Type.Kind == schema.List {
			return from.Op != code.List || len(from.Args) != 2
		}
		onlyBound := from.Type.WithBound(e.Type.Bound) == e.Type
		return !onlyBound && (from.Type.Holds(schema.Rstring, schema.Ustring) || e.Type.Holds(schema.Enum))
	}
	return false
}

func (b *Body) substitute(e *code.Expr) (js.Expr, bool) {
	if b.Substitute == nil {
		return js.Expr{}, false
	}
	return b.Substitute(e)
}

func (b *Body) compute(e *code.Expr) js.Expr {
	if value, ok := b.known[e]; ok {
		return value
	}
	p := b.Program
	switch e.Op {
	case code.Literal:
		return p.Literal(e.Type, e.Value)
	case code.Default:
		return p.Zero(e.Type)
	case code.Variable:
		return b.variable(e)
	case code.Previous:
		return b.previous
	case code.History:
		return b.History(e)
	case code.CurrentPunct:
		return b.Punct
	case code.Submission:
		return p.submission(e.Number, e.Type)
	case code.Attribute:
		return js.Property(b.Expr(e.Args[0]), e.Name)
	case code.Index:
		return p.At(e.Pos, b.index(e.Args[0], b.Expr(e.Args[0]), b.Expr(e.Args[1])))
	case code.Slice:
		return p.At(e.Pos, b.slice(e))
	case code.Unary:
		return p.Unary(e.Name, e.Type, b.Expr(e.Args[0]))
	case code.Binary:
		return b.binary(e)
	case code.Mapped:
		return p.At(e.Pos, b.mapped(e))
	case code.In:
		return b.membership(e.Args[0], e.Args[1])
	case code.Conditional:
		if value, ok := b.lookupOrElse(e); ok {
			return value
		}
		return js.F("$0 ? $1 : $2", b.Expr(e.Args[0]), b.Expr(e.Args[1]), b.Expr(e.Args[2]))
	case code.Assign, code.Update, code.Increment, code.PostStep:
		return b.change(e, true)
	case code.Cast:
		return b.cast(e)
	case code.Rounded:
		if e.Name == code.Loaded {
			return p.Apply("asLoaded", e.Type, b.compute(e.Args[0]))
		}
		return p.Apply("asWritten", e.Type, b.compute(e.Args[0]))
	case code.IsPresent:
		return js.F("$0 !== null", b.Expr(e.Args[0]))
	case code.Unwrap:
		return p.At(e.Pos, js.F("@optional.unwrap($0)", b.Expr(e.Args[0])))
	case code.OrElse:
		return b.orElse(e)
	case code.List, code.Set, code.Map, code.Tuple:
		return b.construct(e, 0)
	case code.Call:
		return b.call(e)
	case code.Builtin:
		return b.builtin(e)
	}
	return b.unsupported(e.Pos, "`%s` cannot be used here", e.Name)
}

// maxRepeated bounds code that is written twice, and so doubles at each level of nesting.
const maxRepeated = 64 << 10

// orElse writes x ?: d. IBM's code evaluates x to test it, and again for its content.
func (b *Body) orElse(e *code.Expr) js.Expr {
	optional, fallback := e.Args[0], e.Args[1]
	if !optional.Contains(b.Program.hasEffect) {
		return js.F("$0 ?? $1", b.Expr(optional), b.Expr(fallback))
	}
	b.Program.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams the left side of `?:` is evaluated twice unless it is null, and so it is here").
		Hint("put it in a variable first")
	repeated := b.Expr(optional)
	if len(repeated.Text) > maxRepeated {
		return b.unsupported(e.Pos, "the left side of `?:` has effects, and its code is longer than %d KiB", maxRepeated>>10)
	}
	return js.F("$0 === null ? $1 : $2", repeated, b.Expr(fallback), b.Program.At(e.Pos, js.F("@optional.unwrap($0)", repeated)))
}

// hasEffect reports whether e itself changes a variable, or calls a function that may reach the world.
func (p *Program) hasEffect(e *code.Expr) bool {
	return len(e.Changes()) > 0 || e.Op == code.Call && (e.Func.Stateful || p.functions[e.Func].hosted)
}

func (b *Body) variable(e *code.Expr) js.Expr {
	name := b.holder(e)
	if b.Program.ownership.boxed[e.Var] {
		return js.Property(name, "value")
	}
	return name
}

// holder is the JavaScript variable behind a variable: its box, if it has one.
func (b *Body) holder(e *code.Expr) js.Expr {
	if name, ok := b.vars[e.Var]; ok {
		return name
	}
	if name, ok := b.Program.state[e.Var]; ok {
		return name
	}
	return b.unsupported(e.Pos, "no tuple of `%s` is at hand when this is evaluated", e.Var.Name)
}

// construct writes a literal whose parts may be changed to the given number of levels.
func (b *Body) construct(e *code.Expr, levels int) js.Expr {
	var parts []js.Expr
	computedKeys := false
	for i := 0; i < len(e.Args); i++ {
		switch e.Op {
		case code.Map:
			computedKeys = computedKeys || e.Args[i].Op != code.Literal
			parts = append(parts, js.Array(b.Kept(e.Args[i]), b.Owned(e.Args[i+1], levels)))
			i++
		case code.Set:
			parts = append(parts, b.Kept(e.Args[i]))
		default:
			parts = append(parts, b.Owned(e.Args[i], levels))
		}
	}
	if e.Op == code.Tuple {
		return codec.Tuple(e.Type, parts)
	}
	if computedKeys && len(parts) > 1 {
		return b.Program.Collect(e.Type, js.F("@entries.firstOfEachKey($0, $1)", js.Array(parts...), b.Program.Func("key", e.Type.Key)))
	}
	return b.Program.Collection(e.Type, parts)
}

func (b *Body) binary(e *code.Expr) js.Expr {
	if parts := b.concatenation(e); len(parts) > 2 {
		return js.Interpolate(parts...)
	}
	value := b.scalarOperation(e.Name, e.Args[0].Type, e.Args[1].Type, b.Expr(e.Args[0]), b.Expr(e.Args[1]))
	if e.Type.IsIntegral() && (e.Name == "/" || e.Name == "%") {
		return b.Program.At(e.Pos, value)
	}
	return value
}

// concatenation returns the parts of a template literal for a + b + c on plain strings.
func (b *Body) concatenation(e *code.Expr) []any {
	if e.Name != "+" || e.Type != schema.Of(schema.Rstring) || e.Args[0].Op != code.Binary {
		return nil
	}
	var operands []*code.Expr
	for ; e.Op == code.Binary; e = e.Args[0] {
		operands = append(operands, e.Args[1])
	}
	operands = append(operands, e)
	parts := make([]any, len(operands))
	for i := range parts {
		operand := operands[len(operands)-1-i]
		if text, ok := operand.Value.(string); ok && js.Quote(text) == js.QuoteBytes(text) {
			parts[i] = text
		} else {
			parts[i] = b.Expr(operand)
		}
	}
	return parts
}

func (b *Body) scalarOperation(op string, left, right *schema.Type, x, y js.Expr) js.Expr {
	if op == "<<" || op == ">>" {
		y = b.Program.Cast(right, schema.Of(schema.Int32), y)
	}
	return b.Program.Binary(op, left, x, y)
}

func (b *Body) cast(e *code.Expr) js.Expr {
	operand := e.Args[0]
	if operand.Op == code.Submission && e.Type.Height() == 0 {
		return b.Program.submission(operand.Number, e.Type)
	}
	if operand.Type.IsString() && e.Type.Kind == schema.Enum {
		name := b.Program.Cast(operand.Type, schema.Of(schema.Rstring), b.Expr(operand))
		return b.Program.At(e.Pos, js.F("@scanning.toEnum($0, $1)", name, b.Program.EnumValues(e.Type)))
	}
	value := b.Program.Cast(operand.Type, e.Type, b.Expr(operand))
	if operand.Type.IsString() && !value.IsSimple() {
		return b.Program.At(e.Pos, value)
	}
	return value
}

type submissionKey struct {
	number int
	t      *schema.Type
}

// submission returns the constant that holds a submission-time value, cast to a type. The cast
// is done at start-up, so that a bad value stops the launch.
func (p *Program) submission(number int, t *schema.Type) js.Expr {
	key, value := submissionKey{number, t}, p.graph.Submissions[number]
	if _, known := p.submissions[key]; !known {
		text := js.F("app.submission($0, $1)", js.Quote(value.Composite), js.Quote(value.Name))
		if value.Type.Kind == schema.List {
			text = js.F(`$0?.split(",")`, text)
		}
		if value.Default != nil {
			text = js.F("$0 ?? $1", text, p.NewBody(p.Settings).Expr(value.Default))
		}
		p.submissions[key] = js.Name(p.Global(js.Camel(value.Name)))
		p.Settings.Line("const $0 = $1", p.submissions[key], p.Cast(value.Type, t, text))
	}
	return p.submissions[key]
}

package logic

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// A lowering in package builtin is a template for js.F, with the arguments as $0, $1, ..., each
// used at most once. A mutable argument is the container itself, or else an object with a value.
// A collection that a builtin returns must be new, though its elements may be shared.
//
// A template may also hold these, where a type is a type variable, an argument's position, or R
// for the result, and may end in .elem or .key:
//
//	#app, #operator    the running application, and the record of the calling operator
//	#wait x            at the start: x is a generator, to be waited for
//	#compare(T) ...    the function for any operation of package codec
//	#zero(T)           a new default value
//	#bound(T)          the bound of the type
//	#home(T).name      the function of that name for the type, such as rstring.upper
//	#cast(A, B)        the function that casts
//	#assignFrom(A, B)  the function that copies common attributes
//	#textOf($0)        the argument's text form
//	#bytesOf($0)       the argument cast to rstring
//	#elements($0)      the argument's elements or keys, as an array in IBM's order
//	#inline(abs, $0)   an operation of package codec, done in line on arguments
//	#arithmetic(T)     an object with the zero and the operations of a numeric type
//
// Beside SPL's constraints, a guard may ask for "plain": a type whose values native searches find.
var directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#(\w+)(?:\(([^()]*)\))?`) })

func rowOf(e *code.Expr) *builtin.Row { return builtin.Find(e.Name, e.Overload.Signature) }

func typeNamed(e *code.Expr, name string) *schema.Type {
	if whole, part, found := strings.Cut(name, "."); found {
		return map[string]*schema.Type{"elem": typeNamed(e, whole).Elem, "key": typeNamed(e, whole).Key}[part]
	}
	if i, err := strconv.Atoi(strings.TrimPrefix(name, "$")); err == nil {
		return e.Args[i].Type
	}
	if name == "R" {
		return e.Type
	}
	return e.Overload.Types[name]
}

func templateOf(e *code.Expr) (string, bool) {
	for _, lowering := range rowOf(e).Lowerings {
		if lowering.Subject == "" {
			return lowering.Template, true
		}
		if t := typeNamed(e, lowering.Subject); t.Satisfies(lowering.Constraint) || lowering.Constraint == "plain" && codec.IsOwnKey(t) {
			return lowering.Template, true
		}
	}
	return "", false
}

func (b *Body) builtin(e *code.Expr) js.Expr {
	template, ok := templateOf(e)
	if !ok {
		return b.unsupported(e.Pos, "`%s` cannot be converted yet", e.Overload.Signature)
	}
	if e.Name == "spl.math::pow" && e.Type.IsDecimal() && (e.Args[1].Op != code.Literal || strings.HasPrefix(e.Args[1].Value.(string), "-")) {
		b.Program.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams a decimal to a negative power is 0, and so it is here")
	}
	b.warnOfStringSlip(e)
	args := make([]any, len(e.Args))
	for i := range e.Args {
		args[i] = b.builtinArgument(e, i)
	}
	template, waits := strings.CutPrefix(template, "#wait ")
	if strings.Contains(template, "#") {
		template = directive().ReplaceAllStringFunc(template, func(text string) string {
			match := directive().FindStringSubmatch(text)
			if match[1] == "home" {
				return codec.Home(typeNamed(e, match[2]))
			}
			args = append(args, b.directive(e, match[1], strings.Split(match[2], ", "), args))
			return "$" + strconv.Itoa(len(args)-1)
		})
	}
	call := js.F(template, args...)
	if waits {
		return b.Wait(call)
	}
	if call.IsSimple() {
		return call
	}
	if e.Name == "spl.collection::concat" && e.Args[0].Type == e.Args[1].Type {
		// IBM's runtime cuts two lists of one bound to it, although the result's type has none.
		call = codec.Truncate(e.Args[0].Type, call)
	}
	return b.Program.At(e.Pos, codec.Truncate(e.Type, call))
}

func (b *Body) directive(e *code.Expr, name string, operands []string, args []any) js.Expr {
	p := b.Program
	argument := func(operand string) js.Expr {
		i, _ := strconv.Atoi(operand[1:])
		return args[i].(js.Expr)
	}
	switch name {
	case "inline":
		var values []js.Expr
		for _, operand := range operands[1:] {
			values = append(values, argument(operand))
		}
		return p.Apply(operands[0], typeNamed(e, operands[1]), values...)
	case "app":
		return js.Name("app")
	case "operator":
		return b.Operator()
	}
	t := typeNamed(e, operands[0])
	switch name {
	case "arithmetic":
		return p.Arithmetic(t)
	case "elements":
		return p.Elements(t, argument(operands[0]))
	case "zero":
		return p.Zero(t)
	case "bound":
		return js.Integer(int64(t.Bound))
	case "cast":
		return p.CastFunc(t, typeNamed(e, operands[1]))
	case "assignFrom":
		return p.AssignFrom(t, typeNamed(e, operands[1]))
	case "textOf":
		return p.Apply("text", t, argument(operands[0]))
	case "bytesOf":
		return p.Cast(t, schema.Of(schema.Rstring), argument(operands[0]))
	}
	return p.Func(name, t)
}

// builtinArgument writes an argument. One that may end up inside a mutable argument, itself or its
// elements, becomes that variable's own.
func (b *Body) builtinArgument(e *code.Expr, i int) js.Expr {
	arg := e.Args[i]
	if slices.Contains(e.Overload.Mutable, i) {
		return b.mutableArgument(arg)
	}
	if t := e.Type; hasContainerKeys(t) && t.Key != nil && (arg.Type == t.Key || arg.Type.Kind == schema.List && arg.Type.Elem == t.Key) {
		return b.Kept(arg)
	}
	if len(e.Overload.Mutable) == 0 || rowOf(e).Deep {
		return b.Expr(arg)
	}
	receiver := e.Args[e.Overload.Mutable[0]]
	switch t := receiver.Type; {
	case !t.IsCollection():
	case arg.Type == t.Elem && t.Kind != schema.Set:
		return b.Owned(arg, b.Program.depthAt(receiver)-1)
	case arg.Type == t.Key:
		return b.Kept(arg)
	case arg.Type.IsCollection() && arg.Type.Height() > 1:
		return b.Owned(arg, b.Program.depthAt(receiver))
	}
	return b.Expr(arg)
}

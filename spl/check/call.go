package check

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

// shownOverloads is the most signatures that an error lists.
const shownOverloads = 6

func (s *scope) call(e *syntax.Call) *code.Expr {
	name, homes := s.functionArgument(e.Function)
	if name == nil {
		return invalid()
	}
	if name.Namespace == "" || name.Namespace == "spl.utility" {
		if _, hidden := s.local(name.Name).(*code.Var); hidden && name.Namespace == "" {
			return s.fail(e.Pos, "not-a-function", "`%s` is a variable here, which hides every function of that name", name.Name)
		}
		if special := s.specialForm(name.Name, e); special != nil {
			return special
		}
	}
	args := s.values(e.Args)
	if anyInvalid(args...) {
		return invalid()
	}
	if s.outputFunctions && name.String() == "AsIs" && len(args) == 1 {
		return args[0]
	}
	var rejected []string
	if (s.outputFunctions || s.lenient && s.operator != nil) && name.Namespace == "" {
		for _, signature := range s.operator.functions() {
			if prototype(signature).Name != name.Name {
				continue
			}
			if call := s.instantiate(s.operator.namespace(), signature, args); call != nil {
				call.Op, call.Name, call.Pos = code.OutputFunction, name.Name, s.file.At(e.Pos)
				return call
			}
			rejected = append(rejected, signature)
		}
	}
	for _, home := range homes {
		for _, level := range home.levels(name.Namespace, name.Name) {
			candidates := slices.DeleteFunc(slices.Clone(level), func(y symbol) bool {
				return !y.isFunction() || !home.canSee(y) && name.Namespace == ""
			})
			if call := s.choose(home, candidates, args, e); call != nil {
				return call
			}
			for _, y := range candidates {
				if signature := s.signature(y); !slices.Contains(rejected, signature) {
					rejected = append(rejected, signature)
				}
			}
		}
	}
	if untyped := slices.IndexFunc(args, isUntyped); untyped >= 0 && rejected != nil && !s.lenient {
		return s.failUntyped(args[untyped])
	}
	switch {
	case s.lenient:
		return &code.Expr{Op: code.OutputFunction, Name: name.String(), Type: voidType, Pos: s.file.At(e.Pos), Args: args}
	case rejected == nil:
		if call := s.unknownCall(homes[0], name, args); call != nil {
			return call
		}
		homes[0].undefined("function", name.Namespace, name.Name, name.Pos, symbol.isFunction)
	default:
		s.noOverload(name, args, rejected, e.Pos)
	}
	return invalid()
}

func (s *scope) signature(y symbol) string {
	switch {
	case y.builtin != nil:
		return y.builtin.Signature
	case y.native != nil:
		return y.native.Prototype
	}
	return s.function(y.def).signature()
}

func (s *scope) noOverload(name *syntax.Name, args []*code.Expr, signatures []string, pos syntax.Pos) {
	var types []string
	for _, arg := range args {
		types = append(types, arg.Type.Spell(s.typeNames))
	}
	d := s.errorf(pos, "no-overload", "`%s` cannot be called with (%s)", name, strings.Join(types, ", "))
	for _, signature := range signatures[:min(len(signatures), shownOverloads)] {
		d.Hint("there is `" + signature + "`")
	}
}

// choose picks the candidate that takes the arguments, an exact fit before one that promotes.
func (s *scope) choose(home *scope, candidates []symbol, args []*code.Expr, e *syntax.Call) *code.Expr {
	var call *code.Expr
	var chosen symbol
	fitting := 0
	for _, y := range candidates {
		var fit *code.Expr
		switch {
		case y.builtin != nil:
			fit = s.instantiate(y.builtin.Namespace, y.builtin.Signature, args)
		case y.native != nil:
			fit = s.nativeCall(y.native, args)
		default:
			fit = s.function(y.def).fit(s, args)
		}
		if fit != nil && y.builtin == nil && y.native == nil {
			fitting++
		}
		switch {
		case fit == nil:
		case call == nil || !slices.Equal(call.Args, args) && slices.Equal(fit.Args, args):
			call, chosen = fit, y
		case slices.Equal(fit.Args, args):
			s.requireUnambiguous(e.Function.Name, e.Pos, []symbol{chosen, y})
		}
	}
	if call == nil {
		return nil
	}
	if fitting > 1 && slices.ContainsFunc(args, func(arg *code.Expr) bool { return arg.Type.Kind == schema.Null }) {
		return s.fail(e.Pos, "ambiguous-name", "with `null`, this call fits several functions named `%s`", e.Function.Name)
	}
	call.Pos = s.file.At(e.Pos)
	s.requireVisible(home, chosen, e.Pos)
	if chosen.builtin != nil {
		call.Op, call.Name = code.Builtin, chosen.builtin.Qualified()
		call.Constant = chosen.builtin.Folded && allConstant(args)
	} else if chosen.native == nil {
		s.function(chosen.def).use()
	}
	for _, arg := range call.MutableArgs() {
		s.requireMutable(arg, e.Args[slices.Index(call.Args, arg)].Position())
	}
	if f := s.body.enclosingFunction(); f != nil && !f.Stateful && isStateful(call) {
		s.errorf(e.Pos, "stateful-call", "`%s` is stateful, so `%s`, which calls it, must be too", e.Function, f.Name).
			Hint("write `stateful` before the function's result type")
	}
	if chosen.builtin != nil && chosen.builtin.Intrinsic {
		return s.intrinsic(chosen.builtin, call, e)
	}
	return call
}

func isStateful(call *code.Expr) bool {
	return call.Op == code.Call && call.Func.Stateful || call.Op == code.Builtin && prototype(call.Overload.Signature).Stateful
}

// specialForm checks the calls whose arguments are not plain values, or returns nil.
func (s *scope) specialForm(name string, e *syntax.Call) *code.Expr {
	switch {
	case name == "submit" && (s.operator != nil || len(s.levels("", name)[2]) == 0):
		return s.submit(e)
	case name == "currentPunct" && len(e.Args) == 0:
		if s.body == nil || s.body.clause != "onPunct" {
			return s.fail(e.Pos, "misplaced", "`currentPunct` can be called only in an onPunct clause")
		}
		return s.node(code.CurrentPunct, "", schema.Punctuation, e.Pos)
	case (name == "inputPort" || name == "outputPort") && len(e.Args) == 1:
		if i := s.portNamed(e.Args[0], name == "inputPort"); i >= 0 {
			return s.literal(int32Type, int64(i), e.Pos)
		}
		return s.fail(e.Pos, "misplaced", "`%s` needs the name of one of this operator's ports", name)
	}
	return nil
}

func (s *scope) submit(e *syntax.Call) *code.Expr {
	if s.operator == nil || s.body == nil || s.operator.model == nil || !s.operator.model.Submits {
		return s.fail(e.Pos, "misplaced", "`submit` can be called only in the logic of a Custom")
	}
	if len(e.Args) != 2 {
		return s.fail(e.Pos, "no-overload", "`submit` takes a tuple or a punctuation, and an output port")
	}
	item, outputs := s.value(e.Args[0]), s.operator.node.Outputs
	port := s.literal(uint32Type, int64(s.portNamed(e.Args[1], false)), e.Pos)
	if port.Value == int64(-1) {
		if name, ok := e.Args[1].(*syntax.Name); ok && s.findValue(name) == nil {
			s.operator.noSuchPort(syntax.Ident{Pos: name.Pos, Name: name.Name}, false)
			return invalid()
		}
		port = s.require(s.value(e.Args[1]), uint32Type, e.Args[1].Position(), "the port, unless it is named,")
	}
	i, fixed := port.Value.(int64)
	switch {
	case anyInvalid(item, port):
	case fixed && int(i) >= len(outputs):
		return s.fail(e.Args[1].Position(), "no-such-port", "there is no output port %d", i)
	case item.Type == schema.Punctuation:
	case fixed:
		item = s.require(item, outputs[i].Type, e.Args[0].Position(), "a tuple for `"+outputs[i].Name+"`")
	default:
		for _, output := range outputs {
			if promoted := s.promote(item, output.Type); promoted != nil {
				return s.node(code.Submit, "", voidType, e.Pos, promoted, port)
			}
		}
		return s.fail(e.Pos, "type-mismatch", "no output port takes %s", item.Type)
	}
	return s.node(code.Submit, "", voidType, e.Pos, item, port)
}

// intrinsic replaces a call whose result is known while converting.
func (s *scope) intrinsic(row *builtin.Row, call *code.Expr, e *syntax.Call) *code.Expr {
	text := func(value string) *code.Expr { return s.literal(rstringType, value, e.Pos) }
	switch row.Name {
	case "assert":
		// IBM's default build drops assertions, arguments included.
		return s.node(code.Default, "", voidType, e.Pos)
	case "getThisLine":
		return s.literal(int32Type, int64(e.Pos.Line), e.Pos)
	case "getThisFileName":
		return text(s.file.Source.Name[strings.LastIndexByte(s.file.Source.Name, '/')+1:])
	case "getMainCompositeName":
		return text(s.Graph.Name)
	case "getThisCompositeInstanceName":
		if s.instance == nil {
			return s.fail(e.Pos, "misplaced", "`%s` can be called only within a composite", row.Name)
		}
		return text(s.instance.Name)
	}
	if row.Name == "loadAndFormatResource" {
		return s.message(call, e.Pos)
	}
	if folder := s.folderValue(row.Name, e.Pos); folder != nil {
		return folder
	}
	return s.namedValue(row.Name, call, e)
}

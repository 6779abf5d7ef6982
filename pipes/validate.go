package pipes

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// validate checks in a loaded graph what the compiler takes on trust from a front end: that names
// and operators are just that, that literals fit their types, that no part is missing, and
// then that the types agree.
func validate(graph *Graph) (err error) {
	if graph.Function || graph.Pos.Source == nil || !isName(graph.Name, ".:") {
		return errors.New("it has no name or no source")
	}
	var parts []any
	seen := map[any]bool{}
	walk(reflect.ValueOf(graph), func(pointer any) bool {
		if seen[pointer] || err != nil {
			return false
		}
		seen[pointer], parts = true, append(parts, pointer)
		switch part := pointer.(type) {
		case *Node:
			err = validateNode(part)
		case *code.Expr:
			err = validateExpr(part, graph)
		case *code.Stmt:
			err = validateStmt(part)
		case *code.Var:
			err = require(part.Type != nil && slices.Contains([]code.Storage{code.Local, code.Parameter, code.State, code.Input}, part.Storage),
				"the variable %q has no type or no storage", part.Name)
		case *code.Func:
			err = require(part.Result != nil && isName(part.Name, ""), "the function %q has no name or no result", part.Name)
		case *Property:
			err = require(!slices.Contains(part.Values, nil), "%s: %q lacks a value", part.Pos, part.Name)
		case *Window:
			err = require(isName(part.Kind, ""), "%s: %q is no kind of window", part.Pos, part.Kind)
		}
		return err == nil
	})
	for i := 0; i < len(parts) && err == nil; i++ {
		err = checkTypes(parts[i], graph)
	}
	return err
}

func require(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// isName reports whether text is made of the characters of identifiers, and of the extra ones.
func isName(text, extra string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("_$"+extra, r)
	})
}

func validateNode(node *Node) error {
	whole := (node.Subgraph != nil) == (node.Kind == Parallel)
	for _, input := range node.Inputs {
		whole = whole && input.Type != nil && input.Type.Kind == schema.Tuple
	}
	for _, output := range node.Outputs {
		whole = whole && output.Type != nil && output.Type.Kind == schema.Tuple
		for i, value := range output.Assignments {
			whole = whole && i < len(output.Type.Attributes) && (value == nil || value.Type == output.Type.Attributes[i].Type)
		}
	}
	return require(whole, "the ports or the subgraph of %s do not fit it", node)
}

func validateStmt(stmt *code.Stmt) error {
	whole := true
	switch stmt.Kind {
	case code.Declare, code.For:
		whole = stmt.Var != nil && stmt.Expr != nil
	case code.Evaluate, code.If, code.While:
		whole = stmt.Expr != nil
	case code.Block, code.Break, code.Continue, code.Return, code.Remark:
	default:
		whole = false
	}
	return require(whole, "%s: the statement %q is not whole", stmt.Pos, stmt.Kind)
}

func validateExpr(e *code.Expr, graph *Graph) error {
	if e.Type == nil || e.Op == "" || e.Op != code.Slice && slices.Contains(e.Args, nil) {
		return fmt.Errorf("%s: the expression %q is not whole", e.Pos, e.Op)
	}
	operands, sound := len(e.Args), e.Name == "" || isName(e.Name, ".:")
	switch e.Op {
	case code.Literal:
		operands, sound = 0, fits(e.Value, e.Type)
	case code.Variable, code.History:
		operands, sound = 0, e.Var != nil && e.Var.Type == e.Type
	case code.Attribute:
		operands, sound = 1, len(e.Args) == 1 && e.Args[0].Type != nil && e.Args[0].Type.Attribute(e.Name) != nil
	case code.Unary:
		operands, sound = 1, isOneOf(e.Name, "! - ~")
	case code.Increment, code.PostStep:
		operands, sound = 1, isOneOf(e.Name, "+ -")
	case code.Binary, code.Mapped:
		operands, sound = 2, isOneOf(e.Name, binaryOperators)
	case code.Update:
		operands, sound = 2, isOneOf(strings.TrimSuffix(e.Name, "="), binaryOperators)
	case code.Cast, code.IsPresent, code.Unwrap, code.Rounded:
		operands = 1
	case code.Index, code.In, code.Assign, code.OrElse, code.Submit:
		operands = 2
	case code.Slice, code.Conditional:
		operands = 3
	case code.Tuple:
		operands = len(e.Type.Attributes)
	case code.Call:
		sound = e.Func != nil && len(e.Func.Params) == len(e.Args)
	case code.Builtin:
		if sound = sound && e.Overload != nil; sound && e.Name == locate && len(e.Args) > 0 {
			_, _, sound = graph.parsePlace(e.Args[0])
		}
	case code.Submission:
		sound = e.Number >= 0 && e.Number < len(graph.Submissions)
	case code.Default, code.Previous, code.CurrentPunct, code.TypeValue:
		operands = 0
	case code.List, code.Set, code.Map, code.OutputFunction, code.Symbol:
	default:
		return fmt.Errorf("%s: the operation %.40q is %w", e.Pos, e.Op, errUnknown)
	}
	return require(sound && operands == len(e.Args) && (e.Value == nil || e.Op == code.Literal), "%s: the expression %q does not fit its name, value or operands", e.Pos, e.Op)
}

const binaryOperators = "+ - * / % << >> & | ^ && || == != < <= > >= in"

func isOneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

func fits(value any, t *schema.Type) bool {
	switch value := value.(type) {
	case bool:
		return t.Kind == schema.Boolean
	case int64:
		return t.IsIntegral()
	case float64:
		return t.IsFloat()
	case string:
		if t.IsDecimal() {
			_, err := strconv.ParseFloat(value, 64)
			return !errors.Is(err, strconv.ErrSyntax)
		}
		return t.Is(schema.Rstring, schema.Ustring, schema.Blob, schema.XML) || slices.Contains(t.Values, value)
	}
	return t.Is(schema.Null, schema.Optional)
}

// internType returns the one type that an outline describes.
func internType(outline *schema.Type) (*schema.Type, error) {
	names := append(outline.Names(), outline.Values...)
	if outline.Kind == schema.Invalid || outline.Bound < 0 || slices.Contains(outline.Parts(), nil) || slices.ContainsFunc(names, func(name string) bool { return !isName(name, "") }) {
		return nil, errors.New("a part or a name is missing or wrong")
	}
	var t *schema.Type
	switch outline.Kind {
	case schema.Tuple:
		t = schema.TupleOf(outline.Attributes...)
	case schema.Enum:
		t = schema.EnumOf(outline.Values...)
	case schema.XML:
		t = schema.XMLOf(outline.XMLSchema)
	case schema.List:
		t = schema.ListOf(outline.Elem)
	case schema.Set:
		t = schema.SetOf(outline.Elem)
	case schema.Map:
		t = schema.MapOf(outline.Key, outline.Elem)
	case schema.Optional:
		t = schema.OptionalOf(outline.Elem)
	default:
		t = schema.Of(outline.Kind)
	}
	return t.WithBound(outline.Bound), cmp.Or(
		require(outline.Bound == 0 || t.Is(schema.Rstring, schema.List, schema.Set, schema.Map), "a %s has no bound", t.Kind),
		require(len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names), "a name is repeated"))
}

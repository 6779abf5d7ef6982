package pipes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The compiler picks each operation by the types in the graph, so a wrong one would give code that
// runs and differs. These rules are asked only of parts that validate has found whole.

func checkTypes(part any, graph *Graph) error {
	switch part := part.(type) {
	case *code.Expr:
		if part.Op == code.Builtin && builtin.Find(part.Name, part.Overload.Signature) == nil {
			return fmt.Errorf("%s: the function %s is %w", part.Pos, part.Name, errUnknown)
		}
		return require(isTyped(part, graph), "%s: the type %.80s does not fit the expression %q and its operands", part.Pos, part.Type, part.Op)
	case *code.Stmt:
		return require(isTypedStmt(part), "%s: the statement %q has a value of the wrong type", part.Pos, part.Kind)
	case *code.Func:
		sound := true
		code.WalkStmts(part.Body, func(stmt *code.Stmt) {
			sound = sound && (stmt.Kind != code.Return || stmt.Expr == nil && part.Result.Kind == schema.Void || stmt.Expr != nil && stmt.Expr.Type == part.Result)
		})
		return require(sound, "%s: the function %q returns a value of the wrong type", part.Pos, part.Name)
	case *Node:
		sound := !slices.ContainsFunc(part.Inputs, func(in *Input) bool { return in.Tuple != nil && in.Tuple.Type != in.Type })
		part.Code(func(e *code.Expr) {
			if e.Op == code.Submit && e.Args[0].Type != schema.Punctuation {
				port, fixed := e.Args[1].Value.(int64)
				sound = sound && (!fixed || uint64(port) < uint64(len(part.Outputs)) && part.Outputs[port].Type == e.Args[0].Type)
			}
		})
		return require(sound, "the code of %s does not fit the types of its ports", part)
	}
	return nil
}

func isTypedStmt(stmt *code.Stmt) bool {
	switch stmt.Kind {
	case code.Declare:
		return stmt.Var.Type == stmt.Expr.Type
	case code.If, code.While:
		return stmt.Expr.Type.Kind == schema.Boolean
	case code.For:
		over := stmt.Expr.Type
		return !over.IsCollection() || stmt.Var.Type == over.Key || over.Kind == schema.List && stmt.Var.Type == over.Elem
	}
	return true
}

func isTyped(e *code.Expr, graph *Graph) bool {
	t, isBoolean := e.Type, e.Type.Kind == schema.Boolean
	of := func(i int) *schema.Type { return e.Args[i].Type }
	all := func(wanted func(i int) *schema.Type) bool {
		for i, arg := range e.Args {
			if arg.Type != wanted(i) {
				return false
			}
		}
		return true
	}
	// A word or a function that only an operator knows, as in a subscription, has no type to compare.
	if slices.ContainsFunc(e.Args, func(arg *code.Expr) bool { return arg != nil && arg.Type.Kind == schema.Void }) {
		return true
	}
	switch e.Op {
	case code.Attribute:
		return t == of(0).Attribute(e.Name)
	case code.Index:
		return of(0).Kind == schema.Map && of(1) == of(0).Key && t == of(0).Elem ||
			of(1).IsIntegral() && (of(0).Kind == schema.List && t == of(0).Elem || of(0).IsString() && t.Kind == of(0).Kind || of(0).Kind == schema.Blob && t.Kind == schema.Uint8)
	case code.Slice:
		return e.Args[0] != nil && t.Kind == of(0).Kind && t.Elem == of(0).Elem
	case code.Unary, code.Increment, code.PostStep:
		return t == of(0) && isBoolean == (e.Name == "!")
	case code.Binary:
		return isTypedBinary(e.Name, t, of(0), of(1))
	case code.In:
		return isBoolean && of(1).IsCollection() && (of(0) == of(1).Key || of(1).Kind == schema.List && of(0) == of(1).Elem)
	case code.Conditional:
		return of(0).Kind == schema.Boolean && t == of(1) && t == of(2)
	case code.Assign, code.Update:
		return of(0) == of(1)
	case code.IsPresent:
		return isBoolean && of(0).Kind == schema.Optional
	case code.Unwrap:
		return of(0).Kind == schema.Optional && t == of(0).Elem
	case code.OrElse:
		return of(0).Kind == schema.Optional && t == of(1) && (t == of(0) || t == of(0).Elem)
	case code.Rounded:
		return t == of(0)
	case code.List, code.Set:
		return t.Kind.String() == string(e.Op) && all(func(int) *schema.Type { return t.Elem })
	case code.Map:
		return t.Kind == schema.Map && len(e.Args)%2 == 0 && all(func(i int) *schema.Type { return t.Parts()[i%2] })
	case code.Tuple:
		return t.Kind == schema.Tuple && all(func(i int) *schema.Type { return t.Attributes[i].Type })
	case code.Call:
		return t == e.Func.Result && all(func(i int) *schema.Type { return e.Func.Params[i].Type })
	case code.Builtin:
		return fitsSignature(e)
	case code.Submission:
		return t == graph.Submissions[e.Number].Type
	}
	return true
}

func isTypedBinary(operator string, result, left, right *schema.Type) bool {
	switch {
	case isOneOf(operator, "== != < <= > >="):
		return result.Kind == schema.Boolean && left == right
	case isOneOf(operator, "<< >>"):
		return result == left && left.IsIntegral() && right.IsIntegral()
	case left.Kind == schema.Timestamp || right.Kind == schema.Timestamp:
		return result.Is(schema.Timestamp, schema.Float64)
	}
	return result == left && left == right
}

// fitsSignature compares the result and the arguments of a builtin with those parts of its
// signature that are one word: a primitive type, or a type variable.
func fitsSignature(e *code.Expr) bool {
	head, params, _ := strings.Cut(strings.TrimSuffix(e.Overload.Signature, ")"), "(")
	for _, brackets := range []string{"<>", "[]"} {
		if head[0] == brackets[0] {
			_, head, _ = strings.Cut(head, brackets[1:])
		}
	}
	depth := 0
	declared := strings.FieldsFunc(head+","+params, func(r rune) bool {
		depth += strings.Count("<{", string(r)) - strings.Count(">}", string(r))
		return r == ',' && depth == 0
	})
	if len(declared) != len(e.Args)+1 {
		return false
	}
	for i, value := range append([]*code.Expr{e}, e.Args...) {
		word, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(declared[i]), "mutable "), " ")
		if bound, kind := e.Overload.Types[word], schema.KindNamed(word); bound != nil && bound != value.Type || kind != schema.Invalid && kind != value.Type.Kind {
			return false
		}
	}
	return true
}

package check

import (
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/spl/syntax"
)

// namedValue resolves a call that asks for a compile-time or a submission-time value.
func (s *scope) namedValue(function string, call *code.Expr, e *syntax.Call) *code.Expr {
	if len(call.Args) == 0 || call.Args[0].Op != code.Literal {
		return s.fail(e.Pos, "not-constant", "`%s` needs a constant name", function)
	}
	name := call.Args[0].Value.(string)
	var fallback *code.Expr
	if len(call.Args) > 1 {
		fallback = call.Args[1]
	}
	if strings.HasPrefix(function, "getCompileTime") {
		return s.compileTimeValue(name, fallback, call, e.Pos)
	}
	if fallback != nil && fallback.Contains(func(part *code.Expr) bool { return part.Var != nil }) {
		return s.fail(e.Args[1].Position(), "not-constant", "the default of a submission-time value must be a constant")
	}
	value := &pipes.Submission{Composite: s.Graph.Name, Name: name, Type: call.Type, Default: fallback}
	if s.instance != nil {
		value.Composite = s.instance.Def.Qualified()
	}
	return &code.Expr{Op: code.Submission, Type: call.Type, Pos: call.Pos, Number: s.submission(value)}
}

// submission returns the position of a value in the graph's list, and adds it if it is new.
func (c *Checker) submission(value *pipes.Submission) int {
	key := [2]string{value.Composite, value.Name}
	if i, ok := c.submissions[key]; ok {
		if known := c.Graph.Submissions[i]; known.Type == value.Type && code.Equal(known.Default, value.Default) {
			return i
		}
	}
	c.submissions[key] = len(c.Graph.Submissions)
	c.Graph.Submissions = append(c.Graph.Submissions, value)
	return c.submissions[key]
}

func (s *scope) compileTimeValue(name string, fallback, call *code.Expr, pos syntax.Pos) *code.Expr {
	value, given := s.CompileTimeValues[name]
	switch {
	case !given && fallback != nil:
		return fallback
	case !given:
		s.errorf(pos, "missing-value", "the compile-time value `%s` was not given", name).Hint("add `" + name + "=...` to the command line")
		return invalid()
	case call.Type == rstringType:
		return s.literal(rstringType, value, pos)
	}
	var items []*code.Expr
	for item := range strings.SplitSeq(value, ",") {
		items = append(items, s.literal(rstringType, item, pos))
	}
	return s.node(code.List, "", call.Type, pos, items...)
}

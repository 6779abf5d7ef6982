package check

import (
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/spl/syntax"
)

// requireDistinct reports each name that an earlier one repeats, and whether there was none.
func (s *scope) requireDistinct(names []syntax.Ident, format string) bool {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Name] {
			s.errorf(name.Pos, "duplicate-name", format, name.Name)
		}
		seen[name.Name] = true
	}
	return len(seen) == len(names)
}

func (s *scope) requireDistinctPorts(composite *syntax.Composite) bool {
	var names []syntax.Ident
	for _, p := range slices.Concat(composite.Inputs, composite.Outputs) {
		names = append(names, p.Name)
	}
	return s.requireDistinct(names, "there are two ports named `%s`")
}

// checkAliases requires that an alias is neither that of another port nor the name of a stream of its own.
func (v *invocation) checkAliases() {
	var aliases []syntax.Ident
	for _, output := range v.written.Head.Outputs {
		if output.Alias != nil {
			aliases = append(aliases, *output.Alias)
		}
	}
	for _, input := range v.written.Inputs {
		if input.Alias != nil {
			aliases = append(aliases, *input.Alias)
			if slices.ContainsFunc(input.Streams, func(stream syntax.Ident) bool { return stream.Name == input.Alias.Name }) {
				v.scope.errorf(input.Alias.Pos, "duplicate-name", "`%s` is a stream of this port, so it cannot be its alias", input.Alias.Name)
			}
		}
	}
	v.scope.requireDistinct(aliases, "there are two ports named `%s`")
}

// requireOnePort reports a clause's label that several input ports go by.
func (v *invocation) requireOnePort(name syntax.Ident) {
	if named := slices.DeleteFunc(slices.Clone(v.inputs), func(p *port) bool { return p.Name != name.Name }); len(named) > 1 {
		if input := v.written.Inputs[slices.Index(v.inputs, named[1])]; input.Alias == nil {
			v.scope.errorf(name.Pos, "ambiguous-name", "`%s` feeds several ports of this operator", name.Name).Hint("name each port with `as`")
		}
	}
}

// outputAsValue reads the name of an output where a value is needed, or returns nil. IBM's
// compiler takes it for the input port with the same number.
func (s *scope) outputAsValue(e *syntax.Name) *code.Expr {
	v := s.operator
	i := v.portIndex(e.Name, false)
	if i < 0 || i >= len(v.inputs) || v.inputs[i].Type != v.node.Outputs[i].Type || !slices.Contains(s.visiblePorts(), v.inputs[i]) {
		return nil
	}
	s.warnf(e.Pos, "ibm-slip", "`%s` is an output, but on IBM Streams it stands for the tuple of `%s` here, and so it does in the converted code", e.Name, v.inputs[i].Name)
	return s.read(v.inputs[i].Tuple, e.Pos)
}

// checkQueues checks the values of a threadedPort option.
func (s *scope) checkQueues(setting *syntax.Setting) {
	for _, value := range s.spread(setting.Values) {
		call, _ := value.Expr.(*syntax.Call)
		if call == nil || call.Function.Name != "queue" || len(call.Args) < 2 || len(call.Args) > 3 {
			value.errorf(value.Position(), "bad-argument", "`threadedPort` takes `queue(port, policy)` or `queue(port, policy, size)`")
		} else if name, ok := call.Args[0].(*syntax.Name); ok && name.Name[0] != '$' && s.operator != nil && value.site == nil {
			s.operator.input(syntax.Ident{Pos: name.Pos, Name: name.Name})
		}
	}
}

package check

import (
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/syntax"
)

func (v *invocation) outputs() {
	mode, errorsBefore := toolkit.Partial, v.scope.Diags.Errors()
	if v.model != nil {
		mode = v.model.Assignment
	}
	for _, output := range v.node.Outputs {
		output.Assignments = make([]*code.Expr, len(output.Type.Attributes))
	}
	for _, clause := range v.written.Output {
		switch i := v.portIndex(clause.Port.Name, false); {
		case mode == toolkit.NoAssignment || mode == toolkit.Forwarded:
			v.scope.errorf(clause.Port.Pos, "misplaced", "`%s` takes no output clause", v.name())
		case i < 0:
			v.noSuchPort(clause.Port, false)
		case mode == toolkit.FirstFromInputs && i > 0:
			v.scope.errorf(clause.Port.Pos, "misplaced", "only the first output of `%s` takes an output clause", v.name())
		default:
			v.assign(v.node.Outputs[i], clause.Assignments)
		}
	}
	if v.scope.Diags.Errors() > errorsBefore {
		return
	}
	for i, output := range v.node.Outputs {
		pos := v.written.Head.Outputs[i].Name.Pos
		switch mode {
		case toolkit.Forwarded:
			v.scope.requireStreamType(output.Type, v.inputs[0].Type, pos, "an output of `"+v.name()+"`, like its input,")
		case toolkit.FromInputs:
			v.assignFromInputs(output, pos)
		case toolkit.FirstFromInputs:
			if i == 0 {
				v.assignFromInputs(output, pos)
			}
		}
	}
}

func (v *invocation) assign(output *pipes.Output, assignments []*syntax.Assignment) {
	s := v.scope.withPorts(v.inputs...)
	s.outputFunctions, s.lenient = true, v.model == nil
	for _, assignment := range assignments {
		i := output.Type.Index(assignment.Name)
		switch {
		case output.Type.Kind == schema.Invalid:
		case i < 0:
			s.errorf(assignment.Pos, "undefined-name", "`%s` has no attribute `%s`", output.Name, assignment.Name).
				Hint(diag.Suggest(assignment.Name, "attributes", output.Type.Names()))
		case output.Assignments[i] != nil:
			s.errorf(assignment.Pos, "duplicate-name", "`%s` is assigned twice", assignment.Name)
		default:
			want := output.Type.Attributes[i].Type
			value := s.typed(assignment.Value, want)
			output.Assignments[i] = s.finishAssignment(s.require(value, want, assignment.Value.Position(), "`"+assignment.Name+"`"))
		}
	}
}

// finishAssignment is finish, except that the arguments of Aggregate's Custom run at different
// times, and so may all use the same state.
func (s *scope) finishAssignment(e *code.Expr) *code.Expr {
	call := e
	if e.Op == code.Cast {
		call = e.Args[0]
	}
	if call.Op != code.OutputFunction || call.Name != "Custom" {
		return s.finish(e)
	}
	for i, arg := range call.Args {
		call.Args[i] = s.finish(arg)
	}
	return e
}

// assignFromInputs gives each unassigned attribute the one input attribute of that name and type.
func (v *invocation) assignFromInputs(output *pipes.Output, pos syntax.Pos) {
	for i, attribute := range output.Type.Attributes {
		if output.Assignments[i] != nil {
			continue
		}
		var offers []*code.Expr
		hint := "assign it in an output clause"
		for _, p := range v.inputs {
			if p.Type.Kind == schema.Invalid {
				return
			}
			if t := p.Type.Attribute(attribute.Name); t != nil {
				hint = "`" + p.Name + "." + attribute.Name + "` is " + t.String() + ", not " + attribute.Type.String()
				if offer := v.scope.promote(v.scope.read(p.Tuple, pos).Select(attribute.Name), attribute.Type); offer != nil {
					offers = append(offers, offer)
				}
			}
		}
		switch len(offers) {
		case 0:
			v.scope.errorf(pos, "unassigned-attribute", "`%s.%s` gets no value", output.Name, attribute.Name).Hint(hint)
		case 1:
			output.Assignments[i] = offers[0]
		default:
			v.scope.errorf(pos, "ambiguous-name", "several inputs could give `%s.%s` its value", output.Name, attribute.Name).
				Hint("assign it in an output clause")
		}
	}
}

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
	assigned := map[int]bool{}
	for _, clause := range v.written.Output {
		switch i := v.portIndex(clause.Port.Name, false); {
		case mode == toolkit.NoAssignment || mode == toolkit.Forwarded:
			v.scope.errorf(clause.Port.Pos, "misplaced", "`%s` takes no output clause", v.name())
		case i < 0:
			v.noSuchPort(clause.Port, false)
		case mode == toolkit.FirstFromInputs && i > 0:
			v.scope.errorf(clause.Port.Pos, "misplaced", "only the first output of `%s` takes an output clause", v.name())
		case assigned[i]:
			v.scope.errorf(clause.Port.Pos, "duplicate-name", "`%s` has its assignments already", clause.Port.Name).Hint("separate them with `,`")
		default:
			assigned[i] = true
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
		name, _ := s.attributeArgument(assignment.Name, assignment.Pos)
		i := output.Type.Index(name)
		switch {
		case name == "" || output.Type.Kind == schema.Invalid:
		case i < 0:
			s.errorf(assignment.Pos, "undefined-name", "`%s` has no attribute `%s`", output.Name, name).
				Hint(diag.Suggest(name, "attributes", output.Type.Names()))
		case output.Assignments[i] != nil:
			s.errorf(assignment.Pos, "duplicate-name", "`%s` is assigned twice", name)
		default:
			want := output.Type.Attributes[i].Type
			value := s.typed(assignment.Value, want)
			output.Assignments[i] = s.finish(s.require(value, want, assignment.Value.Position(), "`"+name+"`"))
		}
	}
}

// assignFromInputs gives each unassigned attribute the first input attribute of that name and type.
func (v *invocation) assignFromInputs(output *pipes.Output, pos syntax.Pos) {
	for i, attribute := range output.Type.Attributes {
		hint := "assign it in an output clause"
		for _, p := range v.inputs {
			if p.Type.Kind == schema.Invalid {
				return
			}
			if t := p.Type.Attribute(attribute.Name); t != nil && output.Assignments[i] == nil {
				hint = "`" + p.Name + "." + attribute.Name + "` is " + t.String() + ", not " + attribute.Type.String()
				output.Assignments[i] = v.scope.promote(v.scope.read(p.Tuple, pos).Select(attribute.Name), attribute.Type)
			}
		}
		if output.Assignments[i] == nil {
			v.scope.errorf(pos, "unassigned-attribute", "`%s.%s` gets no value", output.Name, attribute.Name).Hint(hint)
		}
	}
}

package check

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/project"
)

// foreignParam says how to check a parameter of an operator that is not in our own table. Its
// toolkit's model, which may be partial, serves only to tell the operator's words from SPL names.
func (v *invocation) foreignParam(name string) *toolkit.Param {
	param := &toolkit.Param{Name: name, Mode: toolkit.Free, Many: true}
	if v.foreign != nil {
		if i := slices.IndexFunc(v.foreign.Parameters, func(p project.Parameter) bool { return p.Name == name }); i >= 0 {
			param.Words = v.foreign.Parameters[i].Words
		}
	}
	return param
}

// describeModel gives what the porter of an operator should know from its model.
func describeModel(operator *project.Operator) *pipes.Model {
	model := &pipes.Model{
		Description: strings.Join(firstParagraph(operator.Description), "\n"), Language: operator.Language, File: operator.Origin.InProject(),
	}
	for _, param := range operator.Parameters {
		traits := slices.Concat([]string{param.Type, strings.Join(param.Words, " | ")}, map[bool][]string{true: {"optional"}}[param.Optional])
		traits = slices.DeleteFunc(traits, func(trait string) bool { return trait == "" })
		if line := param.Name; len(traits) > 0 {
			model.Params = append(model.Params, described(line+" ("+strings.Join(traits, ", ")+")", param.Description))
		} else {
			model.Params = append(model.Params, described(line, param.Description))
		}
	}
	for _, f := range operator.OutputFunctions {
		model.Functions = append(model.Functions, described(f.Prototype, f.Description))
	}
	return model
}

// described adds the first sentence of a description.
func described(subject, description string) string {
	sentence, _, _ := strings.Cut(strings.Join(firstParagraph(description), " "), ". ")
	return strings.TrimSuffix(subject+": "+sentence, ": ")
}

// unconverted lists the standard operators that run foreign code or need IBM's platform, with their languages.
var unconverted = map[string]string{
	"spl.utility::JavaOp": "Java", "spl.utility::PythonOp": "Python",
	"spl.control::ControlNotificationSource": "Java",
	"spl.endpoint::EndpointSource":           "C++", "spl.endpoint::EndpointSink": "C++",
	"spl.compat::V1TCPSource": "C++", "spl.compat::V1TCPSink": "C++",
}

func unconvertedModel(namespace, name, language string) *project.Operator {
	return &project.Operator{
		Namespace: namespace, Name: name, Language: language, AnyParameter: true,
		Origin: diag.Pos{Source: &diag.Source{Name: "the standard toolkit"}},
	}
}

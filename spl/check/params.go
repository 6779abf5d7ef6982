package check

import (
	"slices"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/syntax"
)

func (v *invocation) params() {
	s, given, misspelt := v.scope, map[string]bool{}, false
	for _, written := range v.written.Params {
		name := written.Name.Name
		model := v.foreignParam(name)
		if v.model != nil {
			model = v.model.Param(name)
		}
		switch {
		case given[name]:
			s.errorf(written.Name.Pos, "duplicate-name", "the parameter `%s` is given twice", name)
		case model == nil:
			var names []string
			for _, param := range v.model.Params {
				names = append(names, param.Name)
			}
			s.noSuchParameter(v.name(), written.Name, names)
			misspelt = true
		default:
			if values := v.paramValues(model, written.Value); !model.NoEffect {
				v.node.Params = append(v.node.Params, &pipes.Property{Name: name, Pos: s.file.At(written.Name.Pos), Values: values})
			}
		}
		given[name] = true
	}
	if v.model == nil || misspelt {
		return
	}
	if pos := v.written.Operator.Pos; v.model.Located {
		folder := []*code.Expr{s.folderValue("getApplicationDir", pos)}
		v.node.Params = append(v.node.Params, &pipes.Property{Name: "applicationDir", Pos: s.file.At(pos), Values: folder})
	}
	for _, param := range v.model.Params {
		if param.Required && !given[param.Name] {
			s.errorf(v.written.Operator.Pos, "missing-parameter", "`%s` needs the parameter `%s`", v.name(), param.Name)
		}
	}
}

func (v *invocation) paramValues(model *toolkit.Param, actual *syntax.Actual) []*code.Expr {
	s := v.scope
	if model.Mode == toolkit.Type || model.Mode == toolkit.Free && s.isType(actual) {
		return []*code.Expr{typeValue(s.actualType(actual), s.file.At(actual.Pos))}
	}
	if actual.Type != nil {
		return []*code.Expr{s.fail(actual.Pos, "bad-argument", "`%s` takes a value, but this is a type", model.Name)}
	}
	if model.Mode == toolkit.OutputTest {
		return []*code.Expr{v.outputTest(model, actual)}
	}
	if model.Mode != toolkit.Fixed && model.Mode != toolkit.Constant {
		var ports []*port
		for i, p := range v.inputs {
			if model.Ports == nil || slices.Contains(model.Ports, i) {
				ports = append(ports, p)
			}
		}
		s = s.withPorts(ports...)
		s.lenient = model.Mode == toolkit.Free
	}
	written := s.spread(actual.Values)
	if len(written) > 1 && !model.Many {
		s.errorf(actual.Pos, "bad-argument", "`%s` takes one value, but has %d", model.Name, len(written))
	}
	var values []*code.Expr
	for _, value := range written {
		values = append(values, value.paramValue(model, value.Expr))
	}
	return values
}

// outputTest makes the call of a function that a parameter names. Its first argument is a variable for the tuple.
func (v *invocation) outputTest(model *toolkit.Param, actual *syntax.Actual) *code.Expr {
	s, at := v.scope.child(), syntax.At{Pos: actual.Pos}
	function, ok := actual.Values[0].(*syntax.Name)
	if !ok || len(actual.Values) > 1 {
		return s.fail(actual.Pos, "bad-argument", "`%s` must be the name of a function", model.Name)
	}
	// No SPL name has a space, so this one hides none.
	const tuple = "output tuple"
	s.declare(syntax.Ident{Pos: actual.Pos, Name: tuple}, &code.Var{Name: "tuple", Type: v.node.Outputs[0].Type, Storage: code.Parameter})
	var second syntax.Expr = &syntax.Number{At: at, Text: "0"}
	for _, written := range v.written.Params {
		if written.Name.Name == model.Words[0] && len(written.Value.Values) == 1 {
			second = written.Value.Values[0]
		}
	}
	call := s.value(&syntax.Call{At: at, Function: function, Args: []syntax.Expr{&syntax.Name{At: at, Name: tuple}, second}})
	return s.finish(s.require(call, booleanType, actual.Pos, "the result of `"+model.Name+"`"))
}

// isType reports whether the value of a parameter names a type and no value.
func (s *scope) isType(actual *syntax.Actual) bool {
	if actual.Type != nil {
		return true
	}
	name := asTypeName(actual.Values[0])
	switch {
	case name == nil || len(actual.Values) > 1:
		return false
	case name.Name[0] == '$':
		arg := s.findArgument(name.Name)
		return arg != nil && arg.formal.Mode == "type" && name.Member == ""
	}
	inScope := s.withPorts(s.operator.inputs...).findValue(&syntax.Name{At: name.At, Namespace: name.Namespace, Name: name.Name})
	return inScope == nil && s.findType(name) != nil
}

func (s *scope) paramValue(model *toolkit.Param, written syntax.Expr) *code.Expr {
	pos := written.Position()
	if name, ok := written.(*syntax.Name); ok && model.Mode == toolkit.Free && slices.Contains(model.Words, name.Name) {
		return s.symbol(name.Name, pos)
	}
	if model.Mode == toolkit.Word {
		return s.paramWord(model, written)
	}
	var value *code.Expr
	if slices.Equal(model.Types, []string{"tuple"}) && isEmptyLiteral(written) {
		value = s.node(code.Default, "", schema.TupleOf(), pos)
	} else {
		value = s.finish(s.value(written))
	}
	switch t := value.Type; {
	case anyInvalid(value):
	case !model.Takes(t):
		d := s.errorf(pos, "type-mismatch", "`%s` must be %s, but this is %s", model.Name, diag.Alternatives(model.Types), t)
		if kind := schema.KindNamed(model.Types[0]); kind != schema.Invalid && kind < schema.Enum {
			d.Hint(s.conversionHint(t, schema.Of(kind)))
		}
	case model.Mode == toolkit.Constant && value.Op != code.Literal:
		s.errorf(pos, "not-constant", "`%s` must be a constant", model.Name)
	case model.Mode == toolkit.Attribute && !isInputAttribute(value):
		s.errorf(pos, "bad-argument", "`%s` must be an attribute of an input stream", model.Name)
	}
	return value
}

func (s *scope) paramWord(model *toolkit.Param, written syntax.Expr) *code.Expr {
	word := ""
	if name, ok := written.(*syntax.Name); ok && name.Name[0] != '$' {
		word = name.Name
	} else if value := s.expr(written); anyInvalid(value) {
		return value
	} else if value.Op == code.Literal && value.Type.Kind == schema.Enum {
		word = value.Value.(string)
	}
	if !slices.Contains(model.Words, word) {
		s.errorf(written.Position(), "bad-argument", "`%s` must be %s", model.Name, diag.Alternatives(model.Words)).Hint(diag.DidYouMean(word, model.Words))
	}
	return s.symbol(word, written.Position())
}

// settings checks a config clause, whose words are not SPL names.
func (s *scope) settings(written []*syntax.Setting) pipes.Properties {
	var settings pipes.Properties
	for _, setting := range written {
		if !slices.Contains(configLabels, setting.Name.Name) {
			s.errorf(setting.Name.Pos, "unknown-config", "there is no config option `%s`", setting.Name.Name).
				Hint(diag.Suggest(setting.Name.Name, "options", configLabels))
		}
		if setting.Name.Name == "threadedPort" {
			s.checkQueues(setting)
		}
		if setting.Name.Name == "checkpoint" || setting.Name.Name == "applicationScope" {
			settings = append(settings, s.freeProperty(setting.Name, setting.Values...))
		}
	}
	return settings
}

// Checkpoint checks the checkpoint option, if any, in the config of a composite or of its invocation.
func (in *Instance) Checkpoint(written []*syntax.Setting) pipes.Properties {
	return in.scope.settings(slices.DeleteFunc(slices.Clone(written), func(setting *syntax.Setting) bool { return setting.Name.Name != "checkpoint" }))
}

// configLabels are the config options. Those that only place and tune processes change no result,
// and are left out of the graph.
var configLabels = []string{
	"applicationScope", "checkpoint", "dependencies", "defaultPoolSize", "hostPool", "inputTransport", "logLevel",
	"outputTransport", "placement", "relocatable", "restartable", "streamViewability", "threadedPort", "tracing", "wrapper",
}

// freeProperty checks values in which a name that means nothing is a symbol.
func (s *scope) freeProperty(name syntax.Ident, written ...syntax.Expr) *pipes.Property {
	s = s.child()
	s.lenient = true
	property := &pipes.Property{Name: name.Name, Pos: s.file.At(name.Pos)}
	for _, value := range written {
		property.Values = append(property.Values, s.finish(s.expr(value)))
	}
	return property
}

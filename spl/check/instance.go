package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Instance is one expansion of a composite: its arguments, its types and its streams.
type Instance struct {
	Def project.Def
	// Name is the instance name, which is empty for the main composite.
	Name string

	parent    *Instance
	invokedAt diag.Pos
	scope     *scope
	arguments map[string]*argument
	names     entities
	streams   map[string]*Stream
}

func (c *Checker) newInstance(def project.Def, name string, parent *Instance) *Instance {
	in := &Instance{
		Def: def, Name: name, parent: parent,
		arguments: map[string]*argument{}, names: entities{}, streams: map[string]*Stream{},
	}
	in.scope = &scope{Checker: c, file: def.File, instance: in}
	for _, t := range def.Composite.Types {
		inner := in.scope.child()
		inner.static = t.Static
		in.scope.declareIn(in.names, t.Name, &alias{def: t, scope: inner})
		in.scope.declareEnums(in.names, t.Type)
	}
	return in
}

// childName returns the name of the instance that an invocation makes.
func (in *Instance) childName(invocation *syntax.Invocation) string {
	return strings.TrimPrefix(in.Name+"."+invocation.Head.Name(), ".")
}

// Invoke returns the instance of a composite whose input ports are fed by the given streams,
// or nil if the invocation does not fit.
func (in *Instance) Invoke(def project.Def, invocation *syntax.Invocation, inputs [][]*Stream) *Instance {
	s, composite, pos := in.scope, def.Composite, invocation.Operator.Pos
	for outer, depth := in, 1; outer != nil; outer, depth = outer.parent, depth+1 {
		if depth > maxCompositeDepth {
			s.errorf(pos, "limit", "composites are nested more than %d deep here", maxCompositeDepth)
			return nil
		}
		if outer.Def.Composite == composite {
			s.errorf(pos, "recursive-composite", "`%s` invokes itself", composite.Name.Name)
			return nil
		}
	}
	if !s.fileScope(def.File).requireDistinctPorts(composite) {
		return nil
	}
	exactly := func(n int) toolkit.Ports { return toolkit.Ports{Min: n, Max: n} }
	if !s.requirePorts(invocation, composite.Name.Name, exactly(len(composite.Inputs)), exactly(len(composite.Outputs))) {
		return nil
	}
	if len(invocation.Logic)+len(invocation.Windows)+len(invocation.Output) > 0 {
		s.errorf(pos, "misplaced", "`%s` is a composite, so it takes only param and config clauses", composite.Name.Name)
	}
	child := s.newInstance(def, in.childName(invocation), in)
	child.invokedAt = s.file.At(pos)
	aliases := map[string]*Stream{}
	child.bind(in, invocation.Params, aliases, pos)
	for i, p := range composite.Inputs {
		child.streams[p.Name.Name] = &Stream{Name: p.Name.Name, Sources: inputs[i], resolved: s.portType(inputs[i], invocation.Inputs[i])}
		if alias := invocation.Inputs[i].Alias; alias != nil {
			aliases[alias.Name] = child.streams[p.Name.Name]
		}
	}
	for _, output := range invocation.Head.Outputs {
		if output.Alias != nil {
			aliases[output.Alias.Name] = in.Stream(output)
		}
	}
	child.declareStreams()
	for i, p := range composite.Outputs {
		outer, inner := in.streams[invocation.Head.Outputs[i].Name.Name], child.outputStream(p)
		if inner == nil {
			continue
		}
		outer.Sources, inner.exportedAs = []*Stream{inner}, outer
	}
	for i, p := range composite.Inputs {
		if p.Type != nil {
			s.requireStreamType(child.streams[p.Name.Name].Type(), child.scope.typ(p.Type), invocation.Inputs[i].Streams[0].Pos, "the port `"+p.Name.Name+"`")
		}
	}
	for i, p := range composite.Outputs {
		if inner := child.streams[p.Name.Name]; inner != nil {
			s.requireStreamType(inner.exportedAs.Type(), child.outputType(p, inner), invocation.Head.Outputs[i].Name.Pos, "the output `"+p.Name.Name+"`")
		}
	}
	return child
}

// outputType returns the type of an output port, and requires it of the stream that leaves there.
func (in *Instance) outputType(p *syntax.Port, stream *Stream) *schema.Type {
	if p.Type == nil {
		return stream.Type()
	}
	t := in.scope.typ(p.Type)
	in.scope.requireStreamType(stream.Type(), t, stream.written.Position(), "the output `"+p.Name.Name+"`")
	return t
}

// bind gives each parameter its argument or its default.
func (in *Instance) bind(caller *Instance, given []*syntax.Argument, aliases map[string]*Stream, pos syntax.Pos) {
	var names []string
	for _, formal := range in.Def.Composite.Formals {
		if in.arguments[formal.Name] != nil {
			in.scope.errorf(formal.Pos, "duplicate-name", "there are two parameters named `%s`", formal.Name)
		}
		in.arguments[formal.Name], names = &argument{formal: formal, author: in, owner: in}, append(names, formal.Name[1:])
		in.scope.declareEnums(in.names, formal.Type)
	}
	misspelt := false
	for _, param := range given {
		switch arg := in.arguments["$"+param.Name.Name]; {
		case arg == nil:
			caller.scope.noSuchParameter(in.Def.Composite.Name.Name, param.Name, names)
			misspelt = true
		case arg.actual != nil:
			caller.scope.errorf(param.Name.Pos, "duplicate-name", "the parameter `%s` is given twice", param.Name.Name)
		default:
			arg.actual, arg.author, arg.aliases = param.Value, caller, aliases
		}
	}
	for _, formal := range in.Def.Composite.Formals {
		arg := in.arguments[formal.Name]
		switch {
		case arg.actual != nil:
		case formal.Default != nil:
			// A default cannot mention another parameter, and so can never mention itself.
			author := *in
			author.arguments = nil
			arg.actual, arg.author = formal.Default, &author
		case !misspelt:
			d := caller.scope.errorf(pos, "missing-parameter", "`%s` needs the parameter `%s`", in.Def.Composite.Name.Name, formal.Name[1:]).
				See(in.Def.File.At(formal.Pos), "declared here, with no default")
			if caller == in {
				d.Hint("nothing invokes a main composite, so give the parameter a default, which may call getSubmissionTimeValue")
			}
		}
	}
	for _, formal := range in.Def.Composite.Formals {
		in.checkLiteralArgument(formal)
	}
}

func (s *scope) noSuchParameter(operator string, name syntax.Ident, names []string) {
	s.errorf(name.Pos, "unknown-parameter", "`%s` has no parameter `%s`", operator, name.Name).Hint(diag.Suggest(name.Name, "parameters", names))
}

func (in *Instance) declareStreams() {
	named := map[string]bool{}
	for _, invocation := range in.Def.Composite.Graph {
		head := &invocation.Head
		switch {
		case head.Name() == "":
			in.scope.errorf(head.Pos, "unnamed-operator", "an operator with no output needs a name: `() as Name`")
		case named[head.Name()] && head.Alias != nil:
			in.scope.errorf(head.Alias.Pos, "duplicate-name", "there are two operators named `%s`", head.Name())
		}
		named[head.Name()] = true
		for _, output := range head.Outputs {
			if in.streams[output.Name.Name] != nil {
				in.scope.errorf(output.Name.Pos, "duplicate-name", "there are two streams named `%s`", output.Name.Name)
				continue
			}
			in.streams[output.Name.Name] = &Stream{Name: output.Name.Name, written: output.Type, scope: in.headScope(invocation)}
			in.scope.declareEnums(in.names, output.Type)
		}
	}
}

// headScope is where the types of an invocation's outputs are written: the aliases of its inputs are types there.
func (in *Instance) headScope(invocation *syntax.Invocation) *scope {
	s := in.scope
	for _, input := range invocation.Inputs {
		if input.Alias != nil && input.Alias.Name != input.Streams[0].Name {
			s = s.child()
			first := &syntax.TypeName{At: syntax.At{Pos: input.Streams[0].Pos}, Name: input.Streams[0].Name}
			s.declare(*input.Alias, &alias{def: &syntax.TypeDef{Name: syntax.Ident{Pos: input.Alias.Pos}, Type: first}, scope: in.scope})
		}
	}
	return s
}

// Stream returns the stream that an output port declares.
func (in *Instance) Stream(output *syntax.OutputPort) *Stream { return in.streams[output.Name.Name] }

// Inputs returns the streams that feed each input port of an invocation.
func (in *Instance) Inputs(invocation *syntax.Invocation) [][]*Stream {
	ports := make([][]*Stream, len(invocation.Inputs))
	for i, input := range invocation.Inputs {
		for _, name := range input.Streams {
			stream := in.streams[name.Name]
			if stream == nil {
				in.scope.errorf(name.Pos, "undefined-name", "there is no stream named `%s`", name.Name).
					Hint(diag.Suggest(name.Name, "streams", slices.Sorted(maps.Keys(in.streams))))
				stream = &Stream{Name: name.Name, resolved: invalidType}
			}
			ports[i] = append(ports[i], stream)
		}
	}
	return ports
}

// Operator is what the operator name of an invocation means.
type Operator struct {
	// Composite is set for a composite, and Kind for a primitive operator; neither after an error.
	Composite *project.Def
	Kind      string
	// model is set for an operator of our own table, and foreign for one that its toolkit describes.
	model   *toolkit.Operator
	foreign *project.Operator
}

// Resolve finds the operator of an invocation.
func (in *Instance) Resolve(invocation *syntax.Invocation) Operator {
	written := &syntax.Name{At: syntax.At{Pos: invocation.Operator.Pos}, Name: invocation.Operator.Text}
	if namespace, name, qualified := strings.Cut(written.Name, "::"); qualified {
		written.Namespace, written.Name = namespace, name
	}
	name, s := in.scope.nameArgument(written, "operator")
	if name == nil {
		return Operator{}
	}
	if y, ok := s.global(name.Namespace, name.Name, name.Pos, symbol.isOperator); ok {
		if y.operator != nil {
			return Operator{Kind: y.operator.Kind, model: y.operator}
		}
		if y.foreign != nil {
			return Operator{Kind: (&syntax.Name{Namespace: y.foreign.Namespace, Name: y.foreign.Name}).String(), foreign: y.foreign}
		}
		return Operator{Composite: &y.def}
	}
	switch missing := s.missingNamespaces(name.Namespace, name.Name); len(missing) {
	case 0:
		s.undefined("operator", name.Namespace, name.Name, name.Pos, symbol.isOperator)
		return Operator{}
	case 1:
		return Operator{Kind: missing[0] + "::" + name.Name}
	}
	return Operator{Kind: name.Name}
}

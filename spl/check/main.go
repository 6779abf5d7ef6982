package check

import (
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Main returns the instance of a main composite, or nil if its ports do not allow it to be one.
// Whether it may have ports at all is for the target to say.
func (c *Checker) Main(def project.Def) *Instance {
	in := c.newInstance(def, "", nil)
	whole := in.scope.requireDistinctPorts(def.Composite)
	for _, p := range def.Composite.Inputs {
		name := p.Name.Name
		if p.Type == nil {
			in.scope.errorf(p.Name.Pos, "not-main", "`%s` cannot be a main composite, because nothing gives its port `%s` a type", def.Composite.Name.Name, name).
				Hint("with --target module or hyperion a main composite may have ports; declare this one as `input stream<TYPE> " + name + "`")
			whole = false
			continue
		}
		in.streams[name] = &Stream{Name: name, written: p.Type, scope: in.scope}
		in.scope.declareEnums(in.names, p.Type)
	}
	if !whole {
		return nil
	}
	in.bind(in, nil, nil, def.Composite.Name.Pos)
	in.declareStreams()
	c.Graph.Config = in.scope.settings(def.Composite.Config)
	return in
}

// MainInput returns the stream that an input port of the main composite brings in.
func (in *Instance) MainInput(p *syntax.Port) *Stream { return in.streams[p.Name.Name] }

// MainOutput returns the stream that leaves by an output port of the main composite, or nil after an error.
func (in *Instance) MainOutput(p *syntax.Port) *Stream {
	stream := in.outputStream(p)
	if stream != nil {
		in.outputType(p, stream)
	}
	return stream
}

func (in *Instance) outputStream(p *syntax.Port) *Stream {
	stream := in.streams[p.Name.Name]
	if stream == nil {
		in.scope.errorf(p.Name.Pos, "undefined-name", "no operator of `%s` has the output stream `%s`", in.Def.Composite.Name.Name, p.Name.Name)
	}
	return stream
}

package check

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

var (
	// carriedAnnotations change what a program does, and go into the graph.
	carriedAnnotations = []string{"catch", "consistent", "autonomous", "eventTime"}
	// otherAnnotations are handled elsewhere, or change no result.
	otherAnnotations = []string{"parallel", "spl_note", "view", "threading", "spl_category", "spl_tag", "endpoint", "service"}
)

// Annotations checks the annotations on the invocation of a composite.
func (in *Instance) Annotations(written *syntax.Invocation, inputs [][]*Stream) []*pipes.Annotation {
	if len(written.Annotations) == 0 {
		return nil
	}
	return in.newInvocation(written, Operator{}, inputs).scope.compositeAnnotations(written.Annotations)
}

// OwnAnnotations checks the annotations on the definition of the instance's composite.
func (in *Instance) OwnAnnotations() []*pipes.Annotation {
	return in.scope.compositeAnnotations(in.Def.Annotations)
}

func (s *scope) compositeAnnotations(all []*syntax.Annotation) []*pipes.Annotation {
	for _, written := range all {
		if written.Name == "eventTime" {
			s.errorf(written.Pos, "misplaced", "`@eventTime` cannot be put on a composite").Hint("put it on the operator inside that makes the stream")
		}
	}
	return s.annotations(all)
}

// annotationParam checks a parameter. That which names an attribute is a symbol, such as a.b, whatever is in scope.
func (s *scope) annotationParam(param *syntax.Assignment) *pipes.Property {
	if path := s.attributePath(param.Value); param.Name == "eventTimeAttribute" && path != "" {
		return &pipes.Property{Name: param.Name, Pos: s.file.At(param.Pos), Values: []*code.Expr{s.symbol(path, param.Value.Position())}}
	}
	return s.freeProperty(syntax.Ident{Pos: param.Pos, Name: param.Name}, param.Value)
}

// attributePath is the text of names joined by dots, or "" for any other expression.
func (s *scope) attributePath(written syntax.Expr) string {
	switch from, e := s.expandArgument(written); e := e.(type) {
	case *syntax.Name:
		return e.Name
	case *syntax.Selector:
		if base := from.attributePath(e.Subject); base != "" {
			name, _ := from.attributeArgument(e.Name, e.Pos)
			return base + "." + name
		}
	}
	return ""
}

func (s *scope) annotations(all []*syntax.Annotation) []*pipes.Annotation {
	var annotations []*pipes.Annotation
	for _, written := range all {
		for i, param := range written.Params {
			if slices.ContainsFunc(written.Params[:i], func(other *syntax.Assignment) bool { return other.Name == param.Name }) {
				s.errorf(param.Pos, "duplicate-name", "`%s` is given twice", param.Name)
			}
		}
		switch {
		case slices.Contains(carriedAnnotations, written.Name):
			annotation := &pipes.Annotation{Name: written.Name, Pos: s.file.At(written.Pos)}
			for _, param := range written.Params {
				annotation.Params = append(annotation.Params, s.annotationParam(param))
			}
			annotations = append(annotations, annotation)
		case !slices.Contains(otherAnnotations, written.Name) && !strings.HasPrefix(written.Name, "spl__"):
			s.errorf(written.Pos, "unknown-annotation", "there is no annotation `@%s`", written.Name).
				Hint(diag.Suggest(written.Name, "annotations", slices.Concat(carriedAnnotations, otherAnnotations)))
		}
	}
	return annotations
}

// Note returns the id and text of an @spl_note, or false if it does not have both as strings.
func Note(written *syntax.Annotation) (pipes.Note, bool) {
	texts := map[string]string{}
	for _, param := range written.Params {
		if text, ok := param.Value.(*syntax.String); ok {
			texts[param.Name] = text.Value
		}
	}
	_, hasID := texts["id"]
	_, hasText := texts["text"]
	return pipes.Note{ID: texts["id"], Text: texts["text"]}, hasID && hasText
}

// Region checks a @parallel annotation, and returns the node of the region, with an empty subgraph.
func (in *Instance) Region(written *syntax.Invocation, parallel *syntax.Annotation, inputs [][]*Stream) *pipes.Node {
	v := in.newInvocation(written, Operator{Kind: pipes.Parallel}, inputs)
	s := v.scope
	v.node.Subgraph = &pipes.Flow{}
	for _, other := range written.Annotations {
		if other.Name == parallel.Name && other != parallel {
			s.errorf(other.Pos, "duplicate-name", "`@parallel` is given twice")
		}
	}
	for _, param := range parallel.Params {
		switch param.Name {
		case "width":
			width := s.finish(s.value(param.Value))
			if n, fixed := width.Value.(int64); !anyInvalid(width) && (!width.Type.IsIntegral() || fixed && n < 1) {
				s.errorf(param.Value.Position(), "bad-annotation", "the width must be an integer above 0")
			}
			v.node.Params = pipes.Properties{{Name: "width", Pos: s.file.At(param.Pos), Values: []*code.Expr{width}}}
		case "broadcast":
			for _, name := range s.listed(param.Value) {
				if p := v.routed(name); p != nil {
					p.Route.Broadcast = true
				}
			}
		case "partitionBy":
			for _, entry := range s.listed(param.Value) {
				v.partition(entry)
			}
		case "replicateHostTags":
		default:
			s.noSuchParameter("@parallel", syntax.Ident{Pos: param.Pos, Name: param.Name}, []string{"width", "partitionBy", "broadcast", "replicateHostTags"})
		}
	}
	if v.node.Params == nil {
		s.errorf(parallel.Pos, "missing-parameter", "`@parallel` needs a width")
	}
	return v.node
}

// listed returns the elements of a list that is written out in an annotation.
func (s *scope) listed(written syntax.Expr) []scoped {
	from, e := s.expandArgument(written)
	list, ok := e.(*syntax.ListLiteral)
	if !ok {
		from.errorf(e.Position(), "bad-annotation", "a list in square brackets is needed here")
		return nil
	}
	return from.spread(list.Elements)
}

func (v *invocation) routed(written scoped) *port {
	name, ok := written.Expr.(*syntax.Name)
	if !ok {
		written.errorf(written.Position(), "bad-annotation", "the name of an input stream is needed here")
		return nil
	}
	p := v.input(syntax.Ident{Pos: name.Pos, Name: name.Name})
	if p != nil && (p.Route.Broadcast || p.Route.PartitionBy != nil) {
		written.errorf(name.Pos, "bad-annotation", "`%s` is routed twice", name.Name)
	}
	return p
}

func (v *invocation) partition(entry scoped) {
	parts := map[string]syntax.Expr{}
	if tuple, ok := entry.Expr.(*syntax.CurlyLiteral); ok {
		for _, element := range tuple.Elements {
			if name, value := attributeAssignment(element); name != nil {
				parts[name.Name] = value
			}
		}
	}
	if len(parts) != 2 || parts["port"] == nil || parts["attributes"] == nil {
		entry.errorf(entry.Position(), "bad-annotation", "each entry of partitionBy must be `{port = ..., attributes = [...]}`")
		return
	}
	p := v.routed(scoped{entry.scope, parts["port"]})
	if p == nil || p.Type.Kind == schema.Invalid {
		return
	}
	for _, written := range entry.withPorts(p).listed(parts["attributes"]) {
		if e := written.expr(written.Expr); isInputAttribute(e) && e.Args[0].Op == code.Variable {
			if slices.Contains(p.Route.PartitionBy, e.Name) {
				written.errorf(written.Position(), "duplicate-name", "`%s` is given twice", e.Name)
			}
			p.Route.PartitionBy = append(p.Route.PartitionBy, e.Name)
		} else if !anyInvalid(e) {
			written.errorf(written.Position(), "bad-annotation", "an attribute of `%s` is needed here", p.Name)
		}
	}
}

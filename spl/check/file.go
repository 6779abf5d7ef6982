package check

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// File checks what a file defines, whether or not anything uses it. The bodies of composites are
// left to their instances.
func (c *Checker) File(file *project.File) {
	c.reportSyntax(file)
	s := c.fileScope(file)
	if file.Namespace == "spl" || strings.HasPrefix(file.Namespace, "spl.") {
		s.errorf(file.Pos, "reserved-namespace", "the namespace `%s` belongs to the standard toolkit", file.Namespace)
	}
	var used []syntax.Ident
	for _, use := range file.Uses {
		if use.Name != "*" {
			used = append(used, syntax.Ident{Pos: use.Pos, Name: use.Name})
		}
	}
	s.requireDistinct(used, "an earlier `use` already brings in a `%s`")
	for _, definition := range file.Definitions {
		def := project.Def{File: file, Definition: definition}
		s.requireFirst(def, definition.Name())
		switch {
		case definition.Type != nil:
			c.globalAlias(def).resolve()
			for _, enum := range syntax.Enums(definition.Type.Type) {
				for _, value := range enum.Values {
					s.requireFirst(project.Def{File: file, Definition: definition, Enum: enum}, value)
				}
			}
		case definition.Function != nil:
			c.function(def).check()
		default:
			s.requireDistinctPorts(definition.Composite)
		}
		if definition.Stateful && definition.Function == nil {
			s.errorf(definition.Pos, "misplaced", "only a function can be `stateful`")
		}
		if definition.Public && definition.Type != nil {
			s.errorf(definition.Pos, "misplaced", "a type cannot be `public`").Hint("leave the word out: every namespace sees a top-level type")
		}
		for _, annotation := range definition.Annotations {
			if annotation.Name == "parallel" || slices.Contains(carriedAnnotations, annotation.Name) && definition.Composite == nil {
				s.errorf(annotation.Pos, "misplaced", "`@%s` belongs on the invocation of an operator, not on a definition", annotation.Name)
			}
		}
	}
}

// requireFirst reports a definition that clashes with an earlier one of its file.
func (s *scope) requireFirst(def project.Def, name syntax.Ident) {
	for _, other := range def.File.Lookup(name.Name) {
		if other == def {
			return
		}
		if s.clash(other, def) {
			s.errorf(name.Pos, "duplicate-name", "`%s` is already defined", name.Name).See(s.file.At(other.Name().Pos), "here")
			return
		}
	}
}

func (c *Checker) clash(a, b project.Def) bool {
	switch {
	case a.Enum != nil && b.Enum != nil:
		return enumType(a.Enum) != enumType(b.Enum)
	case a.Function != nil && b.Function != nil:
		return slices.EqualFunc(c.function(a).Params, c.function(b).Params, func(p, q *code.Var) bool {
			return p.Type == q.Type && !p.Type.IsInvalid()
		})
	}
	return a.Enum == nil && b.Enum == nil && a.Function == nil && b.Function == nil
}

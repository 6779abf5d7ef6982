package check

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// symbol is what a name can mean at the top level of a namespace. One of its fields is set.
type symbol struct {
	def      project.Def
	builtin  *builtin.Row
	operator *toolkit.Operator
	// foreign and native are written in C++ or Java, and known by their models.
	foreign *project.Operator
	native  *project.Function
}

func (y symbol) isType() bool {
	return y.def.Definition != nil && y.def.Type != nil && y.def.Enum == nil
}

func (y symbol) isEnumValue() bool { return y.def.Enum != nil }

func (y symbol) isComposite() bool { return y.def.Definition != nil && y.def.Composite != nil }

func (y symbol) isOperator() bool { return y.operator != nil || y.foreign != nil || y.isComposite() }

func (y symbol) isFunction() bool {
	return y.builtin != nil || y.native != nil || y.def.Definition != nil && y.def.Function != nil
}

func (y symbol) namespace() string {
	switch {
	case y.builtin != nil:
		return y.builtin.Namespace
	case y.native != nil:
		return y.native.Namespace
	case y.foreign != nil:
		return y.foreign.Namespace
	case y.operator != nil:
		namespace, _, _ := strings.Cut(y.operator.Kind, "::")
		return namespace
	}
	return y.def.File.Namespace
}

// implicitNamespaces need no use directive. spl.file is not among them.
var implicitNamespaces = []string{
	"spl", "spl.adapter", "spl.collection", "spl.control", "spl.endpoint", "spl.eventtime", "spl.math", "spl.relational",
	"spl.string", "spl.time", "spl.utility", "spl.XML",
}

type globalKey struct {
	file            *project.File
	namespace, name string
}

// levels returns the meanings of a name in the order in which SPL tries them: the file itself,
// named uses, the rest of the namespace, and last wildcard uses with the implicit namespaces.
func (s *scope) levels(namespace, name string) [][]symbol {
	key := globalKey{s.file, namespace, name}
	levels, ok := s.globals[key]
	if ok {
		return levels
	}
	if namespace != "" {
		levels = [][]symbol{s.inNamespace(namespace, name)}
	} else {
		var named, wild []symbol
		wildcards := slices.Clone(implicitNamespaces)
		for _, use := range s.file.Uses {
			if use.Name == "*" && !slices.Contains(wildcards, use.Namespace) {
				wildcards = append(wildcards, use.Namespace)
			}
			for _, y := range s.inNamespace(use.Namespace, name) {
				// Using an enum type brings its values along.
				if (use.Name == name || y.isEnumValue() && use.Name == y.def.Name().Name) && !slices.Contains(named, y) {
					named = append(named, y)
				}
			}
		}
		for _, namespace := range wildcards {
			wild = append(wild, s.inNamespace(namespace, name)...)
		}
		levels = [][]symbol{symbols(s.file.Lookup(name)), named, s.inNamespace(s.file.Namespace, name), wild}
	}
	s.globals[key] = levels
	return levels
}

func symbols(defs []project.Def) []symbol {
	var found []symbol
	for _, def := range defs {
		found = append(found, symbol{def: def})
	}
	return found
}

func (s *scope) inNamespace(namespace, name string) []symbol {
	var found []symbol
	for _, row := range builtin.Named(namespace + "::" + name) {
		found = append(found, symbol{builtin: row})
	}
	if operator := toolkit.Find(namespace + "::" + name); operator != nil {
		return append(found, symbol{operator: operator})
	}
	if language, ok := unconverted[namespace+"::"+name]; ok {
		return []symbol{{foreign: unconvertedModel(namespace, name, language)}}
	}
	if found != nil {
		// What is built in wins over a user's copy of the same toolkit.
		return found
	}
	home := s.Program.Namespace(namespace)
	natives := home.Functions(name)
	for i := range natives {
		found = append(found, symbol{native: &natives[i]})
	}
	if foreign := home.Operator(name); foreign != nil {
		found = append(found, symbol{foreign: foreign})
	}
	return append(found, symbols(home.Lookup(name))...)
}

// global returns the one meaning of a name that passes the test. Within the argument of a composite
// parameter, a name that means nothing to its author may mean something where it is used.
func (s *scope) global(namespace, name string, pos syntax.Pos, test func(symbol) bool) (symbol, bool) {
	for from := s; from != nil; from = from.site {
		for _, level := range from.levels(namespace, name) {
			var found []symbol
			for _, y := range level {
				if test(y) && (from.canSee(y) || namespace != "") {
					found = append(found, y)
				}
			}
			if len(found) == 0 {
				continue
			}
			s.requireUnambiguous(name, pos, found)
			s.requireVisible(from, found[0], pos)
			return found[0], true
		}
	}
	return symbol{}, false
}

func (s *scope) requireUnambiguous(name string, pos syntax.Pos, found []symbol) {
	first := found[0]
	for _, other := range found[1:] {
		switch {
		case first.namespace() != other.namespace():
			s.errorf(pos, "ambiguous-name", "`%s` could be `%s::%[1]s` or `%[3]s::%[1]s`", name, first.namespace(), other.namespace()).
				Hint("write the namespace, or import one by name")
		case first.def.File == other.def.File:
			// The check of that file reports it, at the second definition.
		case first.def.File != nil && other.def.File != nil && first.def.File.Toolkit == other.def.File.Toolkit:
			s.errorf(pos, "ambiguous-name", "`%s` is defined twice", name).
				See(first.def.File.At(first.def.Name().Pos), "here").See(other.def.File.At(other.def.Name().Pos), "and here")
		}
	}
}

// canSee applies the rule that functions and composites are private to their namespace unless public.
func (s *scope) canSee(y symbol) bool {
	return y.def.Definition == nil || y.def.Type != nil || y.def.Public || y.def.File.Namespace == s.file.Namespace
}

func (s *scope) requireVisible(from *scope, y symbol, pos syntax.Pos) {
	if !from.canSee(y) {
		s.errorf(pos, "not-public", "`%s` is not public", y.def.Qualified()).See(y.def.File.At(y.def.Pos), "declared here")
	}
}

// searched returns the namespaces in which a name was looked for.
func (s *scope) searched(namespace string) []string {
	if namespace != "" {
		return []string{namespace}
	}
	namespaces := append([]string{s.file.Namespace}, implicitNamespaces...)
	for _, use := range s.file.Uses {
		namespaces = append(namespaces, use.Namespace)
	}
	return namespaces
}

// missingNamespaces returns the namespaces, not among the toolkits, from which a name might come.
func (s *scope) missingNamespaces(namespace, name string) []string {
	if namespace != "" {
		return []string{namespace}
	}
	var missing []string
	for _, use := range s.file.Uses {
		if use.Name == name {
			return []string{use.Namespace}
		}
		standard := slices.Contains(implicitNamespaces, use.Namespace) || use.Namespace == "spl.file"
		if use.Name == "*" && !standard && !s.Program.Namespace(use.Namespace).Exists() {
			missing = append(missing, use.Namespace)
		}
	}
	return missing
}

// undefined reports a name that means nothing. If a definition of that name may have been lost
// to a syntax error, that error is the cause, and is reported in its place.
func (s *scope) undefined(what, namespace, name string, pos syntax.Pos, test func(symbol) bool) {
	if !s.firstMiss(what, namespace, name) {
		return
	}
	candidates := s.localNames()
	for _, searched := range s.searched(namespace) {
		s.Diags.Add(s.Program.Namespace(searched).ModelErrors()...)
		for _, file := range s.Program.Namespace(searched).Files {
			if len(file.Errors) > 0 && strings.Contains(file.Source.Text, name) {
				s.reportSyntax(file)
				return
			}
		}
		for _, candidate := range s.namesIn(searched) {
			if slices.ContainsFunc(s.inNamespace(searched, candidate), test) {
				candidates = append(candidates, candidate)
			}
		}
	}
	d := s.errorf(pos, "undefined-name", "there is no %s named `%s`", what, &syntax.Name{Namespace: namespace, Name: name})
	for _, searched := range append(s.searched(namespace), "spl.file") {
		if i := slices.IndexFunc(s.inNamespace(searched, name), test); i >= 0 {
			if y := s.inNamespace(searched, name)[i]; !s.canSee(y) {
				d.See(y.def.File.At(y.def.Pos), "`%s` is not public", y.def.Qualified())
			} else {
				d.Hint("add `use " + searched + "::" + name + ";`")
			}
			return
		}
	}
	d.Hint(diag.DidYouMean(name, candidates))
	if missing := s.missingNamespaces(namespace, name); len(missing) > 0 && len(s.namesIn(missing[0])) == 0 {
		d.Hint("no toolkit has the namespace " + diag.Alternatives(missing) + "; name its folder with -t")
	}
}

// miss is a name that one function or operator looks for in vain.
type miss struct {
	file                  *project.File
	function              *code.Func
	operator              *syntax.Invocation
	what, namespace, name string
}

// firstMiss reports whether a missing name has yet to draw an error here. One slip in a
// declaration then gives one error, however often the name is used.
func (s *scope) firstMiss(what, namespace, name string) bool {
	m := miss{file: s.file, function: s.body.enclosingFunction(), what: what, namespace: namespace, name: name}
	if s.operator != nil {
		m.operator = s.operator.written
	}
	if what == "type" {
		m.function, m.operator = nil, nil
	}
	first := !s.misses[m]
	s.misses[m] = true
	return first
}

func (s *scope) namesIn(namespace string) []string {
	names := append(s.Program.Namespace(namespace).Names(), s.Program.Namespace(namespace).NativeNames()...)
	for _, row := range builtin.All() {
		if row.Namespace == namespace {
			names = append(names, row.Name)
		}
	}
	for _, operator := range toolkit.All() {
		if name, ok := strings.CutPrefix(operator.Kind, namespace+"::"); ok {
			names = append(names, name)
		}
	}
	return names
}

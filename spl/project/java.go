package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// maxJavaDepth bounds a chain of superclasses, which in faulty source may be a circle.
const maxJavaDepth = 32

// javaSources are the Java files of one toolkit. A class is read when it is needed.
type javaSources struct {
	toolkit *Toolkit
	paths   map[string]string
	classes map[string]*javaClass
}

// readJava finds the operators and functions that annotations declare. IBM's build generates their
// models, which therefore are seldom kept with the source.
func readJava(paths []string, t *Toolkit) *natives {
	j := &javaSources{t, map[string]string{}, map[string]*javaClass{}}
	for _, path := range paths {
		j.paths[strings.TrimSuffix(filepath.Base(path), ".java")] = path
	}
	n := newNatives()
	for _, path := range paths {
		text, _ := readText(path) // What cannot be read declares nothing, and its uses are reported.
		if !strings.Contains(text, "@PrimitiveOperator") && !strings.Contains(text, "@Function") || !strings.Contains(text, "com.ibm.streams.") {
			continue
		}
		class := parseJava(path, text)
		for _, a := range class.annotations {
			switch a.name {
			case "PrimitiveOperator":
				n.addOperator(j.operator(class, a))
			case "Function":
				n.addFunction(j.function(class, a))
			}
		}
	}
	return n
}

func (j *javaSources) class(name string) *javaClass {
	path := j.paths[name]
	if path != "" && j.classes[name] == nil {
		text, _ := readText(path)
		j.classes[name] = parseJava(path, text)
	}
	return j.classes[name]
}

// text evaluates an annotation's element: strings and constants, joined by +.
func (j *javaSources) text(class *javaClass, tokens []string, depth int) string {
	var text strings.Builder
	for i := 0; i < len(tokens) && depth < 4 && text.Len() < MaxFileSize>>10; i++ {
		home := class
		for ; i+2 < len(tokens) && tokens[i+1] == "."; i += 2 {
			home = cmp.Or(j.class(tokens[i]), home)
		}
		if literal, err := strconv.Unquote(strings.ReplaceAll(tokens[i], `\'`, "'")); err == nil {
			text.WriteString(literal)
			continue
		}
		for _, owner := range j.lineage(home) {
			if value := owner.constants[tokens[i]]; value != nil {
				text.WriteString(j.text(owner, value, depth+1))
				break
			}
		}
	}
	// Descriptions pass through a generated Java source, so their authors escape line ends twice.
	return strings.ReplaceAll(text.String(), `\n`, "\n")
}

// lineage returns a class and those of its superclasses that the toolkit has.
func (j *javaSources) lineage(class *javaClass) []*javaClass {
	var classes []*javaClass
	for ; class != nil && len(classes) < maxJavaDepth; class = j.class(class.extends) {
		classes = append(classes, class)
	}
	return classes
}

// namespace is that which the annotation gives, or else package-info.java, or else the package's name.
func (j *javaSources) namespace(class *javaClass, a javaAnnotation) string {
	if given := j.text(class, a.elements["namespace"], 0); given != "" {
		return given
	}
	path := filepath.Join(filepath.Dir(class.path), "package-info.java")
	text, _ := readText(path)
	info := parseJava(path, text)
	if i := slices.IndexFunc(info.annotations, func(a javaAnnotation) bool { return a.name == "Namespace" }); i >= 0 {
		return j.text(info, info.annotations[i].elements["value"], 0)
	}
	return class.pkg
}

func (j *javaSources) origin(class *javaClass, a javaAnnotation) diag.Pos {
	pos := wholeFile(class.path, j.toolkit)
	pos.Line, pos.Column = a.line, 1
	return pos
}

func (j *javaSources) operator(class *javaClass, a javaAnnotation) *Operator {
	operator := &Operator{
		Namespace: j.namespace(class, a), Name: cmp.Or(j.text(class, a.elements["name"], 0), class.name),
		Description: j.text(class, a.elements["description"], 0), Language: "Java", Origin: j.origin(class, a),
		// A superclass outside the toolkit may declare more.
		AnyParameter: true,
	}
	for _, owner := range j.lineage(class) {
		var inputs, outputs []Ports
		for _, member := range owner.annotations {
			switch member.name {
			case "InputPortSet":
				inputs = append(inputs, j.ports(owner, member))
			case "OutputPortSet":
				outputs = append(outputs, j.ports(owner, member))
			case "Parameter":
				p := j.parameter(owner, member)
				if !slices.ContainsFunc(operator.Parameters, func(known Parameter) bool { return known.Name == p.Name }) {
					operator.Parameters = append(operator.Parameters, p)
				}
			}
		}
		if operator.Inputs == nil {
			operator.Inputs = inputs
		}
		if operator.Outputs == nil {
			operator.Outputs = outputs
		}
	}
	return operator
}

func (j *javaSources) ports(class *javaClass, a javaAnnotation) Ports {
	count, err := strconv.Atoi(strings.Join(a.elements["cardinality"], ""))
	if err != nil {
		count = -1
	}
	return Ports{Description: j.text(class, a.elements["description"], 0), Count: count, Optional: a.is("optional") || count < 0}
}

func (j *javaSources) parameter(class *javaClass, a javaAnnotation) Parameter {
	name := strings.TrimPrefix(a.method, "set")
	if name != "" {
		name = strings.ToLower(name[:1]) + name[1:]
	}
	p := Parameter{
		Name: cmp.Or(j.text(class, a.elements["name"], 0), name), Description: j.text(class, a.elements["description"], 0),
		Mode: "AttributeFree", Optional: a.is("optional"),
	}
	if len(a.params) == 0 {
		return p
	}
	javaType := a.params[0].javaType
	for _, wrapper := range [][2]string{{"", "[]"}, {"", "..."}, {"List<", ">"}} {
		if strings.HasPrefix(javaType, wrapper[0]) && strings.HasSuffix(javaType, wrapper[1]) {
			javaType, p.Many = strings.TrimSuffix(strings.TrimPrefix(javaType, wrapper[0]), wrapper[1]), true
		}
	}
	if p.Type = splType(javaType); strings.HasPrefix(javaType, "TupleAttribute") {
		p.Mode = "Attribute"
	} else if p.Type == "" {
		p.Mode, p.Words = "CustomLiteral", j.enumeration(class, javaType)
	}
	if p.Mode == "CustomLiteral" && p.Words == nil {
		p.Mode = ""
	}
	return p
}

func (j *javaSources) enumeration(class *javaClass, javaType string) []string {
	outer, _, _ := strings.Cut(javaType, ".")
	name := javaType[strings.LastIndexByte(javaType, '.')+1:]
	for _, owner := range append(j.lineage(class), j.lineage(j.class(outer))...) {
		if words := owner.enums[name]; words != nil {
			return words
		}
	}
	return nil
}

func (j *javaSources) function(class *javaClass, a javaAnnotation) Function {
	f := Function{
		Namespace: j.namespace(class, a), Name: cmp.Or(j.text(class, a.elements["name"], 0), a.method),
		Description: j.text(class, a.elements["description"], 0), Language: "Java", Origin: j.origin(class, a), Toolkit: j.toolkit,
	}
	// A Java String stands for either kind of SPL string, the same one throughout.
	generic := slices.ContainsFunc(a.params, func(p javaParam) bool { return strings.HasPrefix(p.javaType, "String") })
	spell := func(javaType string) string {
		element, array := strings.CutSuffix(javaType, "[]")
		name := cmp.Or(splType(element), element)
		if name == "rstring" && generic {
			name = "T"
		}
		if array {
			return "list<" + name + ">"
		}
		return name
	}
	var params []string
	for _, p := range a.params {
		params = append(params, spell(p.javaType)+" "+p.name)
	}
	modifiers := "public"
	if generic {
		modifiers = "<string T> public"
	}
	if a.is("stateful") {
		modifiers += " stateful"
	}
	f.Prototype = fmt.Sprintf("%s %s %s(%s)", modifiers, spell(a.result), f.Name, strings.Join(params, ", "))
	return f
}

func splType(javaType string) string {
	return map[string]string{
		"boolean": "boolean", "byte": "int8", "short": "int16", "int": "int32", "integer": "int32", "long": "int64",
		"float": "float32", "double": "float64", "bigdecimal": "decimal128", "string": "rstring",
	}[strings.ToLower(javaType)]
}

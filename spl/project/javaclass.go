package project

import (
	"slices"
	"strings"
	"text/scanner"
)

// javaClass is the little of a Java file that declares things to Streams.
type javaClass struct {
	path, pkg, name, extends string
	// annotations has nested ones too.
	annotations []javaAnnotation
	// constants has the tokens of the values of String fields.
	constants map[string][]string
	enums     map[string][]string
}

// javaAnnotation is an annotation, with the method that it stands before, if any.
type javaAnnotation struct {
	name           string
	line           int
	elements       map[string][]string
	method, result string
	params         []javaParam
}

type javaParam struct{ javaType, name string }

func (a javaAnnotation) is(element string) bool {
	return slices.Equal(a.elements[element], []string{"true"})
}

func parseJava(path, text string) *javaClass {
	// Java's comments, strings and names are near enough to Go's.
	var s scanner.Scanner
	s.Init(strings.NewReader(text))
	s.Error = func(*scanner.Scanner, string) {}
	var tokens []string
	var lines []int
	for s.Scan() != scanner.EOF {
		tokens, lines = append(tokens, s.TokenText()), append(lines, s.Line)
	}
	class := &javaClass{path: path, constants: map[string][]string{}, enums: map[string][]string{}}
	for i := 0; i+3 < len(tokens); i++ {
		switch rest := tokens[i+1:]; {
		case tokens[i] == "package":
			class.pkg = strings.Join(until(rest, ";"), "")
		case tokens[i] == "class" && class.name == "" && (i == 0 || tokens[i-1] != "."):
			head := until(rest, "{")
			if class.name = rest[0]; slices.Contains(head, "extends") {
				class.extends = rest[slices.Index(head, "extends")+1]
			}
		case tokens[i] == "String" && rest[1] == "=":
			class.constants[rest[0]] = until(rest[2:], ";")
		case tokens[i] == "enum" && rest[1] == "{":
			for _, constant := range commaSeparated(until(rest[2:], ";")) {
				class.enums[rest[0]] = append(class.enums[rest[0]], constant[0])
			}
		case tokens[i] == "@":
			a := parseAnnotation(rest)
			a.line = lines[i]
			class.annotations = append(class.annotations, a)
		}
	}
	return class
}

// until returns the tokens before the first end or unmatched closing bracket that is outside all brackets.
func until(tokens []string, end string) []string {
	depth := 0
	for i, token := range tokens {
		switch {
		case depth == 0 && (token == end || token == ")" || token == "}"):
			return tokens[:i]
		case token == "(" || token == "{" || token == "<" && end == ",":
			depth++
		case token == ")" || token == "}" || token == ">" && end == ",":
			depth--
		}
	}
	return tokens
}

func commaSeparated(tokens []string) (items [][]string) {
	for len(tokens) > 0 {
		item := until(tokens, ",")
		if tokens = tokens[min(len(item)+1, len(tokens)):]; len(item) > 0 {
			items = append(items, item)
		}
	}
	return items
}

// annotationHead splits what follows an @ into the annotation's name, its elements, and the rest.
func annotationHead(tokens []string) (name string, elements, rest []string) {
	for len(tokens) > 2 && tokens[1] == "." {
		tokens = tokens[2:]
	}
	if len(tokens) < 2 || tokens[1] != "(" {
		return tokens[0], nil, tokens[1:]
	}
	elements = until(tokens[2:], ")")
	return tokens[0], elements, tokens[min(len(elements)+3, len(tokens)):]
}

func parseAnnotation(tokens []string) javaAnnotation {
	name, elements, rest := annotationHead(tokens)
	a := javaAnnotation{name: name, elements: map[string][]string{}}
	for _, element := range commaSeparated(elements) {
		if len(element) > 2 && element[1] == "=" {
			a.elements[element[0]] = element[2:]
		} else {
			a.elements["value"] = element
		}
	}
	if name != "Parameter" && name != "Function" {
		return a
	}
	for len(rest) > 1 && rest[0] == "@" {
		_, _, rest = annotationHead(rest[1:])
	}
	head := until(rest, "(")
	if len(head) == len(rest) || len(head) < 2 {
		return a
	}
	a.method, a.result = head[len(head)-1], javaType(head[:len(head)-1])
	for _, param := range commaSeparated(until(rest[len(head)+1:], ")")) {
		a.params = append(a.params, javaParam{javaType(param[:len(param)-1]), param[len(param)-1]})
	}
	return a
}

func javaType(tokens []string) string {
	modifiers := []string{"public", "static", "final", "synchronized"}
	spelled := strings.Join(slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return slices.Contains(modifiers, token) }), "")
	return strings.NewReplacer("java.lang.", "", "java.util.", "", "java.math.", "").Replace(spelled)
}

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// nestedType is a type of the programs that test value semantics. Their lists are never empty,
// their maps always have the key 0, and their optionals are never null, so no path can fail.
type nestedType struct {
	name, spelling string
	// part is the type of what path leads to. In literal and the rest, % stands for such a part,
	// and @ for a value of the type itself.
	part, path, literal string
	derived, changes    []string
}

var (
	listForms   = []string{"reverse(@)", "concat(@, @)", "@[0:1]", "@[:]", "insert(@, %, 0)", "at(@, [0u])", "slice(@, 0, 1)"}
	listChanges = []string{"appendM(#, %)", "insertM(#, %, 0)", "concatM(#, @)", "insertM(#, @, 0)", "reverseM(#)"}
	nestedTypes = []nestedType{
		{"Ints", "list<int32>", "int32", "#[0]", "[%, %]", append([]string{"(@ + 1)"}, listForms...), append([]string{"# += 1"}, listChanges...)},
		{"Row", "tuple<int32 n, Ints xs>", "Ints", "#.xs", "{n = 0, xs = %}", nil, []string{"#.n++", "assignFrom(#, @)"}},
		{"Rows", "list<Row>", "Row", "#[0]", "[%, %]", listForms, listChanges},
		{"Index", "map<int32, Rows>", "Rows", "#[0]", "{0: %, 1: %}", []string{"insert(@, 0, %)", "remove(@, 1)"}, []string{"insertM(#, 0, %)"}},
		{"Maybe", "optional<Row>", "Row", "(#!)", "((Maybe)%)", nil, nil},
		{"Grid", "list<Ints>[3]", "Ints", "#[0]", "((Grid)[%, %])", []string{"reverse(@)"}, listChanges[:3]},
		{"Seen", "set<Ints>", "Ints", "", "{%, %}", []string{"insert(@, %)", "toSet([%])", "setUnion(@, @)"}, []string{"insertM(#, %)", "concatM(#, @)"}},
	}
)

type nestedVariable struct {
	name, kind string
	mutable    bool
}

// aliasingProgram writes one function. In the model, every value that is read is copied through its text.
type aliasingProgram struct {
	dice
	model     bool
	variables []nestedVariable
	// busy is the variable that the statement changes, which SPL does not let it read.
	busy string
}

func nestedTypeNamed(name string) nestedType {
	return nestedTypes[slices.IndexFunc(nestedTypes, func(t nestedType) bool { return t.name == name })]
}

// place finds a variable, or a part of one, of a type.
func (p *aliasingProgram) place(kind string, mutable bool) (path, variable string) {
	for _, i := range p.Perm(len(p.variables)) {
		v := p.variables[i]
		path, at := v.name, v.kind
		for at != kind && at != "int32" && path != "" {
			t := nestedTypeNamed(at)
			path, at = strings.ReplaceAll(t.path, "#", path), t.part
		}
		if at == kind && path != "" && v.name != p.busy && (v.mutable || !mutable) {
			return path, v.name
		}
	}
	return "", ""
}

func (p *aliasingProgram) fill(template string, t nestedType, depth int) string {
	var text strings.Builder
	for _, c := range template {
		if kind, isHole := map[rune]string{'%': t.part, '@': t.name}[c]; isHole {
			text.WriteString(p.value(kind, depth-1))
		} else {
			text.WriteRune(c)
		}
	}
	return text.String()
}

func (p *aliasingProgram) value(kind string, depth int) string {
	if kind == "int32" {
		return fmt.Sprint(p.IntN(1000))
	}
	t := nestedTypeNamed(kind)
	value, _ := p.place(kind, false)
	switch {
	case depth > 0 && p.IntN(2) == 0:
		forms := append([]string{"same(@)", "wrap" + kind + "(%)", "(yes() ? @ : @)", "[@, @][zero()]", "reverse([@])[0]", t.literal}, t.derived...)
		if kind == "Row" {
			forms = append(forms, "("+p.value("Maybe", depth-1)+" ?: @)")
		}
		value = p.fill(p.oneOf(forms...), t, depth)
	case value == "":
		value = p.fill(t.literal, t, depth)
	}
	if p.model {
		return fmt.Sprintf("copy%s((rstring)%s)", kind, value)
	}
	return value
}

func (p *aliasingProgram) statement() string {
	p.busy = ""
	t := nestedTypes[p.IntN(len(nestedTypes))]
	place, variable := p.place(t.name, true)
	switch choice := p.IntN(12); {
	case place == "" || choice == 0:
		v := nestedVariable{fmt.Sprint("v", len(p.variables)), t.name, p.IntN(4) > 0}
		declaration := fmt.Sprintf("%s%s %s = %s;", map[bool]string{true: "mutable "}[v.mutable], v.kind, v.name, p.value(v.kind, 2))
		p.variables = append(p.variables, v)
		return declaration
	case choice < 4:
		return fmt.Sprintf("%s = %s;", place, p.value(t.name, 2))
	case choice == 4:
		p.busy = variable
		if other, _ := p.place(t.name, true); other != "" && p.IntN(2) == 0 {
			return fmt.Sprintf("swap(%s, %s);", place, other)
		}
		return fmt.Sprintf("store(%s, %s);", place, p.value(t.name, 1))
	case choice == 5 && t.name == "Row":
		p.busy = variable
		return fmt.Sprintf("for (Row each in %s) %s = each;", p.value("Rows", 0), place)
	case choice < 8 && t.name == "Ints":
		return fmt.Sprintf("%s[0]++;", place)
	case t.changes == nil:
		return ""
	}
	p.busy = variable
	return strings.ReplaceAll(p.fill(p.oneOf(t.changes...), t, 2), "#", place) + ";"
}

// function returns all its variables, so that it can be compared with its model.
func (p *aliasingProgram) function(name string) string {
	var body, attributes, values []string
	for range 16 {
		body = append(body, p.statement())
	}
	for _, v := range p.variables {
		attributes, values = append(attributes, v.kind+" "+v.name), append(values, v.name+" = "+v.name)
	}
	return fmt.Sprintf("tuple<%s> %s() {\n%s\nreturn {%s};\n}\n", strings.Join(attributes, ", "), name, strings.Join(body, "\n"), strings.Join(values, ", "))
}

func TestSharingAgreesWithCopying(t *testing.T) {
	t.Parallel()
	const count = 150
	var definitions, statements strings.Builder
	definitions.WriteString("boolean yes() { return true; }\nint32 zero() { return 0; }\n")
	for _, t := range nestedTypes {
		definitions.WriteString(strings.NewReplacer("TYPE", t.name, "PART", t.part).Replace(`
			type TYPE = ` + t.spelling + `;
			TYPE same(TYPE value) { return value; }
			TYPE copyTYPE(rstring text) { return (TYPE)text; }
			TYPE wrapTYPE(PART part) { return ` + strings.ReplaceAll(t.literal, "%", "part") + `; }
			void store(mutable TYPE place, TYPE value) { place = value; }
		`))
	}
	var functions []string
	for seed := range uint64(count) {
		functions = append(functions, (&aliasingProgram{dice: seeded(seed)}).function(fmt.Sprint("shared", seed)))
		definitions.WriteString(functions[seed] + (&aliasingProgram{dice: seeded(seed), model: true}).function(fmt.Sprint("copied", seed)))
		fmt.Fprintf(&statements, "printStringLn(shared%d() == copied%[1]d() ? \"same\" : (rstring)[shared%[1]d(), copied%[1]d()]);\n", seed)
	}
	lines := printedLines(t, processProgram(definitions.String(), statements.String()))
	for i, function := range functions {
		if lines[i] != "same" {
			t.Errorf("%s gives these with sharing and with copying:\n%s", function, lines[i])
		}
	}
}

package main

import (
	"fmt"
	"strings"
	"testing"
)

// valueKind is a type, with a source of expressions of it.
type valueKind struct {
	name  string
	value func() string
}

func (d dice) several(separator string, least int, write func() string) string {
	parts := make([]string, least+d.IntN(4))
	for i := range parts {
		parts[i] = write()
	}
	return strings.Join(parts, separator)
}

func (d dice) primitiveKind() valueKind {
	text := func() string {
		return `"` + d.several("", 0, func() string {
			return d.oneOf("a", " ", ",", "'", `\"`, `\\`, `\n`, `\t`, `\0`, `\u001b`, "é", "😀", "null", "]", "}", "#")
		}) + `"`
	}
	kinds := []valueKind{
		{"boolean", func() string { return d.oneOf("true", "false") }},
		{"Suit", func() string { return d.oneOf("club", "clubs", "nullish") }},
		{"rstring", text}, {"ustring", text}, {"rstring[20]", text},
		{"blob", func() string {
			return fmt.Sprintf("[%s]", d.several(",", 1, func() string { return d.number("uint8") }))
		}},
		{"timestamp", func() string { return fmt.Sprintf("createTimestamp(%s, %du)", d.number("int64"), d.IntN(1e9)) }},
		{d.oneOf("complex32", "complex64"), func() string { return "[" + d.number("float64") + "," + d.number("float64") + "]" }},
		{d.oneOf("decimal32", "decimal64", "decimal128"), func() string { return fmt.Sprintf("(%de-%dd)", d.IntN(20000)-10000, d.IntN(12)) }},
	}
	if i := d.IntN(len(kinds) + 4); i < len(kinds) {
		return kinds[i]
	}
	name := d.numberType()
	return valueKind{name, func() string { return d.number(name) }}
}

// kind makes a type whose values are each written with a cast to it.
func (d dice) kind(depth int) valueKind {
	k := d.primitiveKind()
	if depth > 0 {
		a, b := d.kind(d.IntN(depth)), d.kind(depth-1)
		if strings.HasPrefix(a.name, "optional") {
			a = d.kind(0)
		}
		k = []valueKind{
			{"list<" + b.name + ">" + d.oneOf("", "[3]"), func() string { return "[" + d.several(",", 0, b.value) + "]" }},
			{"set<" + a.name + ">" + d.oneOf("", "[5]"), func() string { return "{" + d.several(",", 0, a.value) + "}" }},
			{"map<" + a.name + "," + b.name + ">" + d.oneOf("", "[5]"), func() string {
				return "{" + d.several(",", 0, func() string { return a.value() + ":" + b.value() }) + "}"
			}},
			{"tuple<" + a.name + " a," + b.name + " ab>", func() string { return "{a=" + a.value() + ",ab=" + b.value() + "}" }},
			{"optional<" + a.name + ">", func() string { return d.oneOf("null", a.value()) }},
		}[d.IntN(5)]
	}
	return valueKind{k.name, func() string { return "(" + k.name + ")" + k.value() }}
}

func TestValuesSurviveTextAndCSV(t *testing.T) {
	t.Parallel()
	const columns, rows = 70, 4
	d := seeded(1)
	var attributes, checks []string
	values := make([][]string, rows)
	for i := range columns {
		k := d.kind(i % 4)
		attributes = append(attributes, fmt.Sprintf("%s c%d", k.name, i))
		checks = append(checks, fmt.Sprintf(`if (In.c%d != want.c%[1]d) printStringLn("csv gave " + (rstring)[In.c%[1]d, want.c%[1]d]);`, i))
		for row := range values {
			values[row] = append(values[row], fmt.Sprintf("c%d = %s", i, k.value()))
		}
	}
	var literals []string
	for _, row := range values {
		literals = append(literals, "{"+strings.Join(row, ",\n")+"}")
	}
	folder := tree(t, map[string]string{"data/.keep": "", "Main.spl": `
		type Suit = enum{club, clubs, nullish};
		type Row = ` + strings.Join(attributes, ",\n") + `;
		list<Row> rows() { return [` + strings.Join(literals, ",\n") + `]; }
		composite Write { graph
			stream<Row> Rows = Custom() { logic onProcess: for (Row row in rows()) {
				printStringLn((Row)(rstring)row == row ? "same" : "text changed " + (rstring)row);
				submit(row, Rows);
			} }
			() as Sink = FileSink(Rows) { param file: "rows.csv"; }
		}
		composite Read { graph
			stream<Row> Rows = FileSource() { param file: "rows.csv"; }
			() as Check = Custom(Rows as In) { logic state: mutable int32 i = 0; onTuple In: {
				Row want = rows()[i++];
				` + strings.Join(checks, "\n") + `
				printStringLn("same");
			} }
		}`})
	for _, main := range []string{"Write", "Read"} {
		got := spl2js("run", folder, "-M", main, "-d", folder+"/data").requireStatus(t, 0)
		compareLines(t, main, got.stdout, strings.Repeat("same\n", rows), false)
	}
}

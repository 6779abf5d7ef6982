package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spl2js/spl2js/compiler/bindings"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/schema"
)

// param is a parameter of a stub, with its JSDoc type.
type param struct{ name, doc string }

// identifier keeps the letters and digits of a name, in any script.
func identifier(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) || unicode.Is(unicode.Pattern_Syntax, r)
	}), "_")
}

// ownName is the logical name, or, where that would not tell operators apart, the one in the SPL.
func (o *operator) ownName() string {
	if logical := identifier(o.LogicalName()); logical != "" && o.app.named[logical] == 1 {
		return logical
	}
	if o.app.named["."+o.LocalName()] == 1 {
		return o.LocalName()
	}
	return o.Name
}

// bind asks the user for a callable. No SPL name has a dollar sign, so no two applications share an export.
func (o *operator) bind(r *role, was original, c *callable) js.Expr {
	name := cmp.Or(o.app.Alias, o.app.graph.Name) + "." + strings.TrimSuffix(o.ownName()+".."+r.suffix, "..")
	parts := strings.Split(strings.NewReplacer("::", ".", "/", ".").Replace(name), ".")
	for i, part := range parts {
		parts[i] = identifier(part)
	}
	export := strings.Join(parts, "$")
	if first, _ := utf8.DecodeRuneInString(export); unicode.IsDigit(first) {
		export = "$" + export
	}
	return o.Setup.Module.Bind(&js.Binding{
		Name: strings.Replace(name, "..", " ", 1), Export: export, Uses: []string{bindings.Place(o.Node)},
		Optional: c.bridged, Guide: guide,
		Stub: func(w *js.Writer) { o.stub(w, export, r, was, c) },
	})
}

const guide = `// Each function that stands for a Python or Java callable is plain and synchronous. Its last argument is a
// Context, of which each channel of a parallel region has its own. Keep an instance's fields in its state.
// If you set the function's property ` + "`close`" + `, that is called with the context when the application ends.
// A dict is an object, a list an array, and None or null is null. A Python tuple is a frozen array.
// A whole number is an int; to give back a float such as 18.0, write new Number(18).

/**
 * @typedef {object} Context
 * @property {Record<string, any>} state Empty at first.
 * @property {Record<string, string>} parameters The submission parameters.
 * @property {string} name The operator's name.
 * @property {number} channel In a parallel region, from 0; otherwise -1.
 * @property {number} channels
 */
`

func (o *operator) stub(w *js.Writer, export string, r *role, was original, c *callable) {
	w.Comment(o.quotations(was)...)
	params, native := was.params, ""
	if params == nil && r.port >= 0 {
		params = []param{o.input(r.port, r.windowed)}
		if r == joinRole {
			params = append(params, o.input(0, true))
		}
	}
	doc, names := append([]string{cmp.Or(was.rule, r.rule)}, was.about...), []js.Expr{}
	if r == sourceRole && o.InConsistentRegion() {
		doc = append(doc, "After a crash it is called again, so keep its place in context.state, and move that on before each yield.")
	}
	for _, p := range append(params, param{"context", "Context"}) {
		jsType, remark, _ := strings.Cut(p.doc, "\n")
		doc, names = append(doc, strings.TrimSpace("@param {"+jsType+"} "+p.name+" "+remark)), append(names, js.Name(p.name))
	}
	returns := cmp.Or(was.returns, r.returns)
	if r.gives() {
		native = o.NativeTypes[0]
		given := o.jsType(o.Outputs[0].Type, native)
		if o.style(o.Outputs[0].Type) == structured {
			given = "Partial<" + given + ">"
		}
		if returns = strings.ReplaceAll(returns, "T", given); returns == "any | null" {
			returns = "any"
		}
	}
	w.Doc(append(doc, strings.TrimSpace("@returns {"+returns+"} "+native))...)
	w.Open("function $0($1)", export, names)
	w.Unwritten()
	w.Close()
	if c.punctuated {
		w.Doc("The original's on_punct.", "@param {Context} context")
		w.Open("$0.onPunct = function (context)", export)
		w.Unwritten()
		w.CloseStatement()
	}
}

// input describes what a port gives. The native type, if known, follows a line break.
func (o *operator) input(port int, windowed bool) param {
	native := o.nativeInput(port)
	jsType := o.jsType(o.Inputs[port].Type, native)
	if windowed {
		return param{"window", "Array<" + jsType + ">\n" + native}
	}
	return param{"value", jsType + "\n" + native}
}

// nativeInput is the type that the notes give to what comes in. Hash adders and removers have none, and keep it.
func (o *operator) nativeInput(port int) string {
	producers := o.Producers(port)
	for steps := 0; len(producers) > 0 && o.app.declared[producers[0].Node] != nil && strings.HasPrefix(kindOf(producers[0].Node), "Hash") && steps < 2; steps++ {
		producers = o.app.declared[producers[0].Node].Producers(0)
	}
	if len(producers) == 0 {
		return ""
	}
	return producers[0].Node.NativeTypes[producers[0].Index]
}

func (o *operator) jsType(t *schema.Type, native string) string {
	switch o.style(t) {
	case structured:
		return codec.TypeScript(t)
	case texts, documents:
		return "string"
	case blobs:
		return "Uint8Array"
	}
	return javaType(native)
}

func javaType(native string) string {
	if element, isList := strings.CutPrefix(native, "java.util.List<"); isList {
		return "Array<" + javaType(strings.TrimSuffix(element, ">")) + ">"
	}
	return cmp.Or(map[string]string{
		"String": "string", "Character": "string", "Boolean": "boolean", "Long": "bigint | number",
		"Integer": "number", "Short": "number", "Byte": "number", "Double": "number", "Float": "number",
	}[strings.TrimPrefix(native, "java.lang.")], "any")
}

// quotations gives the lines that called the topology API, and those that define the callable.
func (o *operator) quotations(was original) (lines []string) {
	type place struct {
		path string
		line int
	}
	var quoted []place
	quote := func(location pipes.Location, name string) {
		file, err := o.app.Sources.Find(location)
		if err != nil {
			return
		}
		excerpt := file.Statement(location.Line)
		if name != "" {
			excerpt = file.Definition(name)
		}
		if excerpt.Lines == nil || slices.Contains(quoted, place{file.Path, excerpt.First}) {
			return
		}
		lines = append(append(lines, file.Path+":"), numbered(excerpt)...)
		for i := range excerpt.Lines {
			quoted = append(quoted, place{file.Path, excerpt.First + i})
		}
	}
	for _, location := range o.Locations {
		quote(location, "")
	}
	// Dill writes a function's inner functions before it.
	definitions := slices.Clone(was.definitions)
	slices.SortStableFunc(definitions, func(a, b definition) int { return cmp.Compare(a.Line, b.Line) })
	for _, d := range definitions {
		quote(d.Location, d.name)
	}
	return lines
}

func numbered(excerpt source.Excerpt) (lines []string) {
	for i, line := range excerpt.Lines {
		lines = append(lines, fmt.Sprintf("%5d | %s", excerpt.First+i, line))
	}
	return lines
}

package target

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/schema"
)

var (
	//go:embed instance.d.mts
	instanceDeclarations string
	//go:embed function.d.mts
	functionDeclarations string
)

// takenTypeNames are those that the declarations define or use.
const takenTypeNames = `WindowMarker Source Settings Options Values Inputs Outputs InputPort OutputPort Instance SplError T
	AbortSignal Array AsyncGenerator AsyncIterable Date Error Iterable Map Object Promise Record Set String Uint8Array`

func declarationsOf(file string) string { return strings.TrimSuffix(file, ".mjs") + ".d.mts" }

// declarer writes the .d.mts of a module.
type declarer struct {
	strings.Builder
	graph *pipes.Graph
	// names hands out the names of interfaces, and tuples holds those given.
	names  *js.Module
	tuples map[tupleKey]string
	// inputs holds, by the name of a tuple's interface, that of the wider one for input ports.
	inputs map[string]string
}

type tupleKey struct {
	t      *schema.Type
	native string
}

func declarations(graph *pipes.Graph) string {
	d := &declarer{graph: graph, names: js.NewModule(strings.Fields(takenTypeNames)...), tuples: map[tupleKey]string{}, inputs: map[string]string{}}
	head := title(d.names, graph)
	head.Comment(graph.Comments...)
	d.printf("%s\n", head.Print().Text)
	inputs, outputs := portsOf(graph)
	var in, out []string
	for _, node := range inputs {
		t := node.Outputs[0].Type
		in = append(in, d.accepted(t, d.tuple(t, node.Name, d.nativeType(t, nil))))
	}
	for _, node := range outputs {
		out = append(out, d.tuple(node.Inputs[0].Type, node.Name, d.nativeType(node.Inputs[0].Type, node)))
	}
	d.ports("Input", inputs, in)
	d.ports("Output", outputs, out)
	mark := d.values()
	d.printf("export interface Options extends Settings {\n  values%s: Values;\n}\n\n", mark)
	d.printf("/** Starts an instance, which shares nothing with any other. */\nexport function create(options%s: Options): Instance;\n\n", mark)
	if len(in) == 1 && len(out) == 1 {
		d.printf("/** A stage for stream.pipeline or `for await`. Each call of it runs an instance of its own. */\n")
		d.printf("export function transform(options%s: Options): (source: Source<%s>, options?: { signal?: AbortSignal }) => AsyncGenerator<%s, void>;\n\n", mark, in[0], out[0])
	}
	return d.String() + instanceDeclarations
}

func (d *declarer) printf(format string, args ...any) { fmt.Fprintf(&d.Builder, format, args...) }

// nativeType is what notes call the tuples of a port in the original language: those of the
// operator that feeds it, if it is an output, or else the one name that they have anywhere.
func (d *declarer) nativeType(t *schema.Type, output *pipes.Node) string {
	var found []string
	for _, node := range d.graph.Nodes {
		for port, native := range node.NativeTypes {
			if port < 0 || port >= len(node.Outputs) || node.Outputs[port].Type != t {
				continue
			}
			if output == nil || slices.Contains(d.graph.Links, pipes.Link{From: pipes.Endpoint{Node: node.ID, Port: port}, To: pipes.Endpoint{Node: output.ID}}) {
				found = append(found, native)
			}
		}
	}
	if slices.Sort(found); len(slices.Compact(found)) == 1 {
		return found[0]
	}
	return ""
}

// tuple declares an interface, named after the native type, the SPL type or else the hint.
func (d *declarer) tuple(t *schema.Type, hint, native string) string {
	key := tupleKey{t, native}
	if name := d.tuples[key]; name != "" {
		return name
	}
	if named := d.typeName(t); named != "" {
		hint = named
	}
	// A class has a capital, and such as `str` and `java.util.List<Trade>` make poor names.
	if class := native[strings.LastIndexAny(native, ". $:")+1:]; class != "" && unicode.IsUpper(rune(class[0])) && !strings.ContainsAny(native, "<[") {
		hint = class
	}
	hint = js.Camel("_", hint)[1:]
	if slices.Contains(strings.Fields(takenTypeNames), hint) {
		hint += "Tuple"
	}
	name := d.names.Global(hint)
	d.tuples[key] = name
	var members strings.Builder
	for _, attribute := range t.Attributes {
		spelling := codec.TypeScript(attribute.Type)
		if attribute.Type.Kind == schema.Tuple && d.typeName(attribute.Type) != "" {
			spelling = d.tuple(attribute.Type, "", "")
		}
		fmt.Fprintf(&members, "%s  %s: %s;\n", d.doc("  ", d.spell(attribute.Type)), attribute.Name, spelling)
	}
	if native != "" {
		d.printf("%s", d.doc("", "In the original program: "+native))
	}
	d.printf("export interface %s {\n%s}\n\n", name, &members)
	return name
}

// accepted declares what an input port takes, if that is more than the interface of its tuples, which is given.
func (d *declarer) accepted(t *schema.Type, exact string) string {
	if codec.Accepted(t) == codec.TypeScript(t) {
		return exact
	}
	if name := d.inputs[exact]; name != "" {
		return name
	}
	name := d.names.Global(exact + "Input")
	d.inputs[exact] = name
	d.printf("%sexport interface %s {\n", d.doc("", "What an input takes for "+exact+"."), name)
	for _, attribute := range t.Attributes {
		d.printf("%s  %s: %s;\n", d.doc("  ", d.spell(attribute.Type)), codec.AcceptedKey(attribute), codec.Accepted(attribute.Type))
	}
	d.printf("}\n\n")
	return name
}

func (d *declarer) typeName(t *schema.Type) string {
	if i := slices.IndexFunc(d.graph.Types, func(named pipes.NamedType) bool { return named.Type == t }); i >= 0 {
		name := d.graph.Types[i].Name
		return name[strings.LastIndexAny(name, ".:")+1:]
	}
	return ""
}

func (d *declarer) spell(t *schema.Type) string {
	if name := d.typeName(t); name != "" && t.Kind == schema.Tuple {
		return name
	}
	return t.String()
}

func (d *declarer) doc(indent, text string) string {
	w := d.names.NewWriter()
	w.Doc(text)
	return indent + w.Print().Text
}

func (d *declarer) ports(side string, nodes []*pipes.Node, types []string) {
	d.printf("export interface %ss {\n", side)
	for i, node := range nodes {
		d.printf("  readonly %s: %sPort<%s>;\n", node.Name, side, types[i])
	}
	d.printf("}\n\n")
}

// values declares the submission-time values, and returns "?" if none is required.
func (d *declarer) values() (mark string) {
	var names []string
	required, lists := map[string]bool{}, map[string]bool{}
	for _, value := range d.graph.Submissions {
		if !slices.Contains(names, value.Name) {
			names = append(names, value.Name)
		}
		required[value.Name] = required[value.Name] || value.Default == nil
		lists[value.Name] = lists[value.Name] || value.Type.Kind == schema.List
	}
	mark = "?"
	d.printf("/** The submission-time values. A name may also follow that of its composite and a dot. */\nexport interface Values {\n")
	for _, name := range names {
		optional, spelling := "?", "string | number | bigint | boolean"
		if required[name] {
			optional, mark = "", ""
		}
		if lists[name] {
			spelling = "string | Array<" + spelling + ">"
		}
		d.printf("  %s%s: %s;\n", js.Key(name), optional, spelling)
	}
	d.printf("  [qualified: `${string}.${string}`]: unknown;\n}\n\n")
	return mark
}

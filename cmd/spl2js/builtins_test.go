package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/compiler/runtime"
	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/schema"
)

// sampleTypes has a type for each way in which values are held.
func sampleTypes() []*schema.Type {
	var types []*schema.Type
	for kind := schema.Boolean; kind < schema.Enum; kind++ {
		types = append(types, schema.Of(kind))
	}
	number, text := schema.Of(schema.Int32), schema.Of(schema.Rstring)
	tuple := schema.TupleOf(schema.Attribute{Name: "n", Type: number}, schema.Attribute{Name: "texts", Type: schema.ListOf(text)})
	types = append(types, schema.EnumOf("heads", "tails"), text.WithBound(3), tuple, schema.OptionalOf(number))
	for _, collection := range []*schema.Type{schema.ListOf(tuple), schema.SetOf(text), schema.MapOf(number, text)} {
		types = append(types, collection, collection.WithBound(3))
	}
	return types
}

var (
	signatureParts = regexp.MustCompile(`^(?:<([^>]*)>)?(?:\[([^\]]*)\])?[^(]*\((.*)\)$`)
	word           = regexp.MustCompile(`\w+`)
)

// callsOf writes a block that calls the row for each sample type that each type variable admits.
func callsOf(t *testing.T, row *builtin.Row, samples []*schema.Type) []string {
	parts := signatureParts.FindStringSubmatch(row.Signature)
	bind := func(params, variable, value string) string {
		return word.ReplaceAllStringFunc(params, func(name string) string {
			if name == variable {
				return value
			}
			return name
		})
	}
	params := parts[3]
	for i, bound := range strings.Fields(strings.ReplaceAll(parts[2], ",", " ")) {
		params = bind(params, bound, fmt.Sprint(3+i))
	}
	instances := []string{params}
	for generic := range strings.FieldsFuncSeq(parts[1], func(r rune) bool { return r == ',' }) {
		constraint, variable, _ := strings.Cut(strings.TrimSpace(generic), " ")
		admitted := slices.DeleteFunc(slices.Clone(samples), func(sample *schema.Type) bool {
			return !sample.Satisfies(constraint) || sample.Kind == schema.Optional && strings.Contains(params, "optional<"+variable)
		})
		if len(admitted) == 0 {
			t.Fatalf("no sample type fits %s", row.Signature)
		}
		// The variables advance together, as every combination of them would be too many.
		bound := make([]string, max(len(instances), len(admitted)))
		for i := range bound {
			sample := admitted[i%len(admitted)]
			bound[i] = bind(instances[i%len(instances)], variable, sample.Spell(map[*schema.Type]string{schema.EnumOf("heads", "tails"): "Coin"}))
		}
		instances = bound
	}
	var calls []string
	for _, instance := range instances {
		var attributes, args []string
		for i, param := range parameterTypes(instance) {
			attributes, args = append(attributes, fmt.Sprintf("%s a%d", param, i)), append(args, fmt.Sprint("t.a", i))
		}
		calls = append(calls, fmt.Sprintf("{ mutable tuple<%s> t = {}; %s(%s); }", strings.Join(append(attributes, "int32 end"), ", "), row.Qualified(), strings.Join(args, ", ")))
	}
	return calls
}

func parameterTypes(params string) []string {
	var types []string
	depth, start := 0, 0
	for i, c := range params + "," {
		depth += map[rune]int{'<': 1, '{': 1, '>': -1, '}': -1}[c]
		if param := strings.TrimSpace(params[start:i]); c == ',' && depth == 0 && param != "" {
			types, start = append(types, strings.TrimPrefix(param[:strings.LastIndexByte(param, ' ')], "mutable ")), i+1
		}
	}
	return types
}

// Converting fails on a call that has no lowering, or whose lowering names an export that the runtime lacks.
func TestEveryBuiltinConverts(t *testing.T) {
	t.Parallel()
	var calls []string
	samples := sampleTypes()
	// These get their values from an event-time window or stream, which a plain Custom lacks.
	contextual := []string{"intervalStart", "intervalEnd", "paneTiming", "paneIndex", "getEventTime"}
	for _, row := range builtin.All() {
		if !row.Intrinsic && !slices.Contains(contextual, row.Name) {
			calls = append(calls, callsOf(t, row, samples)...)
		}
	}
	requireConverts(t, calls)
}

func TestEveryCastAndOperatorConverts(t *testing.T) {
	t.Parallel()
	var statements []string
	names := map[*schema.Type]string{schema.EnumOf("heads", "tails"): "Coin"}
	samples := append(sampleTypes(), schema.ListOf(schema.Of(schema.Uint8)), schema.ListOf(schema.Of(schema.Decimal64)))
	for _, sample := range samples {
		uses := []string{"t.a == t.a", "t.a < t.a", "t.a + t.a", "t.a - t.a", "t.a * t.a", "t.a / t.a", "-t.a", "t.a++", "t.a[0]", "t.a[0:1]", "t.a[:1]", "{t.a}"}
		for _, target := range samples {
			uses = append(uses, fmt.Sprintf("(%s)t.a", target.Spell(names)))
		}
		for _, use := range uses {
			statements = append(statements, fmt.Sprintf("{ mutable tuple<%s a> t = {}; println(%s); }", sample.Spell(names), use))
		}
	}
	// The checker says which of these SPL allows.
	refused := map[string]bool{}
	checked := spl2js("check", tree(t, map[string]string{"Main.spl": oneALine(statements)}))
	for _, match := range regexp.MustCompile(`(?m)Main.spl:(\d+):\d+: error: .*\[(?:type-mismatch|bad-cast|no-overload)\]$`).FindAllStringSubmatch(checked.stderr, -1) {
		refused[match[1]] = true
	}
	var allowed []string
	for i, statement := range statements {
		if !refused[fmt.Sprint(i+firstStatementLine)] {
			allowed = append(allowed, statement)
		}
	}
	if len(allowed) < len(statements)/4 {
		t.Fatalf("only %d of %d statements are allowed", len(allowed), len(statements))
	}
	requireConverts(t, allowed)
}

const firstStatementLine = 3

func oneALine(statements []string) string {
	return processProgram("type Coin = enum{heads, tails};", strings.Join(statements, "\n"))
}

// requireConverts also requires the code to parse, and the operations of decimal and complex types
// to exist: they are members of exports, into which converting does not look.
func requireConverts(t *testing.T, statements []string) {
	t.Helper()
	path := buildOne(t, tree(t, map[string]string{"Main.spl": oneALine(statements)}))
	node("--check", path).requireStatus(t, 0)
	members := regexp.MustCompile(`\b(decimal|complex)\.\w+\.(\w+)`).FindAllStringSubmatch(readFile(t, path), -1)
	definitions := map[string]string{}
	for _, module := range []string{"decimal", "complex"} {
		text := readFile(t, "../../compiler/runtime", runtime.Find(module).Path)
		definitions[module] = text[strings.Index(text, "\n  return {\n"):]
	}
	slices.SortFunc(members, slices.Compare)
	for _, member := range slices.CompactFunc(members, slices.Equal) {
		if !regexp.MustCompile(` ` + member[2] + `[,:]`).MatchString(definitions[member[1]]) {
			t.Errorf("the runtime has no %s", member[0])
		}
	}
}

package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/internal/harness"
	"github.com/spl2js/spl2js/pipes/view"
)

func oneFile(t *testing.T, text string) string {
	return filepath.Join(tree(t, map[string]string{"Main.spl": text}), "Main.spl")
}

func drawn(t *testing.T, path, format string, flags ...string) string {
	t.Helper()
	return spl2js(append([]string{"graph", path, "--format", format}, flags...)...).requireStatus(t, 0).stdout
}

const notedApplication = `
type Reading = int32 n;
composite Composite0(input In; output Out) { graph
  @spl_note(id="__spl_layout", text='{"hidden":true}')
  stream<Reading> Unhashed = Functor(In) {}
  @spl_note(id="__spl_layout", text='{"kind":"Map"}')
  stream<Reading> Out = Functor(Unhashed) {}
}
composite Store(input In) { graph () as File = Custom(In) {} }
composite Main { graph
  @spl_note(id="__spl_layout", text='{"kind":"Source","names":{"uX1":"总线"}}')
  @spl_note(id="__spl_nativeType_output_0", text="fleet.Bus")
  stream<Reading> uX1 = Beacon() {}
  @spl_note(id="__spl_layout", text='{"hidden":true}')
  (stream<Reading> Hashed; stream<Reading> Again) = Custom(uX1, Again) {}
  @parallel(width=3)
  stream<Reading> Hashed_parallel = Composite0(Hashed) {}
  @spl_note(id="__spl_layout", text='{"group":{"id":"g","name":"Alerts","kind":"Publish"}}')
  stream<rstring jsonString> Json = Custom(Hashed_parallel) {}
  @spl_note(id="__spl_layout", text='{"group":{"id":"g","name":"Alerts","kind":"Publish"}}')
  () as Send = Custom(Json; Hashed_parallel) {}
  () as Archive = Store(Hashed) {}
}`

func TestDrawingFollowsTheNotes(t *testing.T) {
	path := oneFile(t, notedApplication)
	want := `flowchart LR
  n1("总线<br>Source")
  subgraph n2 ["Region · parallel × 3"]
    n3("Out<br>Map")
  end
  n4[["Alerts<br>Publish"]]
  subgraph n7 ["Archive · Store"]
    n8("File<br>Custom")
  end
  n1 -->|"fleet.Bus"| n8
  n1 -->|"fleet.Bus"| n3
  n3 -->|"Reading"| n4
`
	if got := drawn(t, path, "mermaid"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	physical := drawn(t, path, "dot", "--physical")
	requireContains(t, physical, `n1 [label="uX1\nBeacon"]`, `n2 -> n2 [label="Again:\nReading"]`, `Unhashed\nFunctor`, `Send\nCustom`,
		`label="Hashed_parallel\nComposite0, parallel × 3"`, `[label="rstring jsonString"]`)
	if strings.Contains(physical, "Alerts") || strings.Count(physical, "->") != 8 {
		t.Errorf("the physical graph has 8 links and no groups:\n%s", physical)
	}
}

func TestDrawingOfPipesSubgraph(t *testing.T) {
	folder := tree(t, map[string]string{"g.json": `{"executionGraph": {"links": [], "nodes": [
	  {"id": 1, "type": "Mine/list", "title": "a.b", "outputs": [{"name": "all", "links": [1, 2]}]},
	  {"id": 2, "type": "Graph/subgraph", "inputs": [{"name": "x", "link": 1}, {"name": "y", "link": 2}], "subgraph": {"links": [], "nodes": [
	    {"id": 1, "type": "Graph/input", "properties": {"name": "y"}}]}}]}}`})
	path := filepath.Join(folder, "g.json")
	requireContains(t, drawn(t, path, "dot"), `n1 [label="a.b\nMine/list"]`, "subgraph cluster_2", `n3 [label="input\nGraph/input"]`,
		`n1 -> n3 [label="all → y"]`, `n4 [label="x\nunconnected slot"]`, `n1 -> n4 [label="all → x"]`)
	requireContains(t, pageData(t, drawn(t, path, "html")).Get("failure").Str, "could not be converted")
}

// awkward pairs texts with how they are shown.
var awkward = [][2]string{
	{`</script><b>x</b><!--`}, {`"q" 'a' \ \N \"`}, {`&amp; #35; ]]> %s %%`}, {"`*m*` $$x$$ fa:fa-car"}, {`a]) --> b; end |x| {{y}}`},
	{`direction TB`}, {`*/ ${x} ../`}, {"总线 😀 é"}, {"a\nb\u2028c\x00d\u202ee", "a b c\ufffdd\ufffde"}, {`trailing\`},
}

// awkwardApplication has each awkward text as an operator's name, kind, group, native type and file.
func awkwardApplication(t *testing.T) (path string, shown []string) {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\x00", `\u0000`).Replace
	text := "composite Main { graph\n"
	for i, pair := range awkward {
		encoded, _ := json.Marshal(pair[0])
		head := "Beacon()"
		if i > 0 {
			head = fmt.Sprintf("Functor(S%d)", i-1)
		}
		text += fmt.Sprintf(`@spl_note(id="__spl_layout", text='{"kind":%[1]s,"names":{"S%[2]d":%[1]s},"group":{"id":"%[2]d","name":%[1]s,"kind":%[1]s}}')
@spl_note(id="__spl_sourcelocation", text='{"file":%[1]s,"line":1}')
@spl_note(id="__spl_nativeType_output_0", text='%[3]s')
stream<int32 n> S%[2]d = %[4]s {}
`, quote(string(encoded)), i, quote(pair[0]), head)
		if shown = append(shown, pair[0]); pair[1] != "" {
			shown[i] = pair[1]
		}
	}
	return oneFile(t, text+"() as End = Custom(S"+strconv.Itoa(len(awkward)-1)+") {} }"), shown
}

func pageData(t *testing.T, page string) gjson.Result {
	_, rest, _ := strings.Cut(page, `id="data">`)
	data, _, _ := strings.Cut(rest, "<")
	if !gjson.Valid(data) {
		t.Fatalf("the page's data is not JSON: %s", data)
	}
	return gjson.Parse(data)
}

type svgGroup struct {
	Class     string   `xml:"class,attr"`
	Box       int      `xml:"data-box,attr"`
	Transform string   `xml:"transform,attr"`
	Texts     []string `xml:"text"`
	Rect      struct {
		Width  int `xml:"width,attr"`
		Height int `xml:"height,attr"`
	} `xml:"rect"`
}

func svgGroups(t *testing.T, text string) []svgGroup {
	var svg struct {
		Groups []svgGroup `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(text), &svg); err != nil || strings.Contains(text, "NaN") {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return svg.Groups
}

func textInDrawings(t *testing.T) {
	path, shown := awkwardApplication(t)
	// Each reader returns the lines of text in a drawing, and passes over a statement that is not well formed.
	readers := map[string]func(string) []string{
		"dot": func(text string) (lines []string) {
			unescape := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", "&amp;", "&")
			for _, label := range regexp.MustCompile(`(?m)^  n[-> n\d]+\[label="((?:\\["\\n]|&amp;|[^"\\&\n])*)"(?:, peripheries=2)?]$`).FindAllStringSubmatch(text, -1) {
				lines = append(lines, strings.Split(unescape.Replace(label[1]), "\n")...)
			}
			return lines
		},
		"mermaid": func(text string) (lines []string) {
			for _, label := range regexp.MustCompile(`"((?:#\d+;|<br>|[\pL\d ,])*)"`).FindAllStringSubmatch(text, -1) {
				for line := range strings.SplitSeq(label[1], "<br>") {
					lines = append(lines, regexp.MustCompile(`#\d+;`).ReplaceAllStringFunc(line, func(entity string) string {
						code, _ := strconv.Atoi(strings.Trim(entity, "#;"))
						return string(rune(code))
					}))
				}
			}
			return lines
		},
		"svg": func(text string) (lines []string) {
			for _, group := range svgGroups(t, text) {
				lines = append(lines, group.Texts...)
			}
			return lines
		},
		"html": func(text string) (lines []string) {
			for _, line := range pageData(t, text).Get(`[boxes.#(role=="group")#.caption,boxes.0.inside.edges.#.label.lines].@flatten:{"deep":true}`).Array() {
				lines = append(lines, line.Str)
			}
			return lines
		},
	}
	for format, read := range readers {
		lines := read(drawn(t, path, format))
		for _, text := range shown {
			if times := len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line != text })); times != 3 {
				t.Errorf("%s shows %q %d times, and not as a name, a kind and a type: %q", format, text, times, lines)
			}
		}
	}
}

func TestOpenBoxesHoldTheirMembersAndCoverNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := "composite C0(input In; output Out) { graph stream<int32 n> Out = Functor(In) {} }\n"
	for level, head := range []string{"C1(input In; output Out)", "C2(input In; output Out)", "Main"} {
		text += "composite " + head + " { graph\nstream<int32 n> S0 = Beacon() {}\n"
		for i := 1; i < 8; i++ {
			// The second input can be any stream, which makes feedback.
			invoked := fmt.Sprintf("Custom(S%d; S%d)", random.IntN(i), random.IntN(8))
			if random.IntN(2) == 0 {
				invoked = fmt.Sprintf("C%d(S%d)", level, random.IntN(i))
			}
			text += fmt.Sprintf("stream<int32 n> S%d = %s {}\n", i, invoked)
		}
		if head != "Main" {
			text += "stream<int32 n> Out = Custom(In; S7) {}\n"
		}
		text += "}\n"
	}
	path := oneFile(t, text)
	parents := pageData(t, drawn(t, path, "html")).Get("boxes.#.parent").Array()
	areas := map[int]image.Rectangle{}
	for _, group := range svgGroups(t, drawn(t, path, "svg")) {
		var x, y int
		if _, err := fmt.Sscanf(group.Transform, "translate(%d %d)", &x, &y); err == nil && group.Box > 0 {
			areas[group.Box] = image.Rect(x, y, x+group.Rect.Width, y+group.Rect.Height)
		}
	}
	if len(areas) != len(parents)-1 || len(areas) < 50 {
		t.Fatalf("%d of %d boxes are drawn", len(areas), len(parents)-1)
	}
	for id, area := range areas {
		if parent := int(parents[id].Int()); parent > 0 && !area.In(areas[parent]) {
			t.Errorf("box %d at %v is outside its parent at %v", id, area, areas[parent])
		}
		for other := range id {
			if parents[other].Int() == parents[id].Int() && area.Overlaps(areas[other]) {
				t.Errorf("boxes %d and %d overlap", id, other)
			}
		}
	}
}

func TestLargeGraphsDegradeOrAreRefused(t *testing.T) {
	// Every operator also reads the first, so the links pass many columns.
	ladder := func(size int) string {
		var text strings.Builder
		for i := 1; i < size; i++ {
			fmt.Fprintf(&text, "stream<int32 n> S%d = Custom(S%d; S0) {}\n", i, i-1)
		}
		return oneFile(t, "composite Main { graph stream<int32 n> S0 = Beacon() {}\n"+text.String()+"}")
	}
	dense := ladder(120)
	if !pageData(t, drawn(t, dense, "html")).Get("simplified").Bool() || pageData(t, drawn(t, ladder(20), "html")).Get("simplified").Bool() {
		t.Error("only the dense graph should be simplified")
	}
	requireContains(t, drawn(t, dense, "svg"), "too large for a full layout", ">S119<")

	huge := ladder(view.MaxBoxes + 1)
	requireContains(t, spl2js("graph", huge).requireStatus(t, 1).stderr, "5001 nodes", "use --format dot")
	requireContains(t, drawn(t, huge, "dot"), "n5000 -> n5001")
}

func TestGraphFormatFollowsTheFileName(t *testing.T) {
	path, folder := oneFile(t, notedApplication), t.TempDir()
	for name, start := range map[string]string{"a.html": "<!doctype", "a.SVG": "<svg", "a.gv": "digraph", "a.mmd": "flowchart", "a.json": "{"} {
		if spl2js("graph", path, "-o", filepath.Join(folder, name)).requireStatus(t, 0); !strings.HasPrefix(readFile(t, folder, name), start) {
			t.Errorf("%s does not start with %s", name, start)
		}
	}
	requireContains(t, spl2js("graph", path, "-o", filepath.Join(folder, "a.png")).requireStatus(t, 2).stderr, "give --format")
	if drawn(t, filepath.Join(folder, "a.json"), "dot") != drawn(t, path, "dot") {
		t.Error("a saved application is drawn differently")
	}
}

func TestPagesInBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	t.Parallel()
	harness.InstallPackages(t)
	out, example := t.TempDir(), filepath.Join(testdata, "examples", "annotated")
	// The second application puts the example's page in a folder of its own.
	estate := tree(t, map[string]string{
		"a b/Trades.spl": readFile(t, example, "Trades.spl"), "broken/Broken.spl": "composite Broken { graph () as A = Custom(Missing) {} }",
	})
	spl2js("build", estate, "-o", out, "--source-root", example).requireStatus(t, 1)
	path, shown := awkwardApplication(t)
	page := filepath.Join(t.TempDir(), "awkward.html")
	spl2js("graph", path, "-o", page).requireStatus(t, 0)
	names, _ := json.Marshal(shown)
	node("../../pipes/view/page/test/browse.mjs", chromium, filepath.Join(out, "report.html"), page, string(names)).requireStatus(t, 0)
}

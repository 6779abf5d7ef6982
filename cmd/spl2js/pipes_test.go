package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"
)

const (
	memberGraph = testdata + "/pipes/member.json"
	memberInput = testdata + "/pipes/ada.json"
	member      = `{"value":{"envelope":{"headers":{},"triples":[],"instance":{"id":"7","name":"AdaQuill"},"attachments":null}},"uri":"/member/7.json","context":{"collections":["new"]}}`
)

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

func TestGraphAsSaved(t *testing.T) {
	text := readFile(t, memberGraph)
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(text)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	folder := tree(t, map[string]string{
		"plain.json": text, "windows.JSON": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "wide.json": wide,
		"cut.json": text[:600], "latin.json": strings.Replace(text, "member", "m\xe9mber", 1), "other.json": "[1]", "empty.json": "",
		"points.json": regexp.MustCompile(`("link": |"id": )\d+`).ReplaceAllString(text, "$0.0"), "link.json": strings.Replace(text, `"link": 1`, `"link": "x"`, 1),
		"twice.json": "\n [{\"a\": {\"b\": 1, \"b\": 2}}]",
	})
	for _, name := range []string{"plain.json", "windows.JSON", "wide.json", "points.json"} {
		if got := spl2js("run", filepath.Join(folder, name), "--input", memberInput, "--collection", "new").requireStatus(t, 0); squeezed(got.stdout) != member {
			t.Errorf("%s gave %s", name, got.stdout)
		}
	}
	for name, want := range map[string]string{
		"cut.json": "unexpected end", "latin.json": "latin.json:3:13: error: this is not UTF-8", "other.json": "not a Pipes graph", "empty.json": "is empty",
		"link.json": "comes from no output",
	} {
		requireContains(t, spl2js("check", filepath.Join(folder, name)).requireStatus(t, 1).stderr, want)
	}
	requireContains(t, spl2js("run", memberGraph).requireStatus(t, 2).stderr, "--input")
	requireContains(t, spl2js("run", memberGraph, "--input", filepath.Join(folder, "cut.json")).requireStatus(t, 1).stderr, "[INVALID_JSON]")
	requireContains(t, spl2js("run", memberGraph, "--input", filepath.Join(folder, "twice.json")).requireStatus(t, 1).stderr, `twice.json:2:18: error: the key "b" is repeated`)
}

func TestGraphAsModule(t *testing.T) {
	folder := tree(t, map[string]string{"use.mjs": `import step from "./out/member.mjs";
console.log(JSON.stringify(step({ id: 7, name: "ada quill" }, "/ada.json", ["new"])));`})
	spl2js("build", memberGraph, "-o", filepath.Join(folder, "out")).requireStatus(t, 0)
	requireContains(t, readFile(t, folder, "out", "member.mjs"), "// Start code for Generate/Templating - nodeId = 5\n  const var_5_0_newString = `/member/")
	if got := node(filepath.Join(folder, "use.mjs")).requireStatus(t, 0).stdout; squeezed(got) != member {
		t.Error(got)
	}
	spl2js("build", memberGraph, "--target", "dhf", "-o", filepath.Join(folder, "step")).requireStatus(t, 0)
	requireContains(t, readFile(t, folder, "step", "report.json"), `"output": "member.sjs"`)
}

func TestUserBlockAsOperator(t *testing.T) {
	const program = `composite Main {
  graph
    stream<int64 n, rstring s> Words = Beacon() { param iterations: 3u; output Words: n = (int64)IterationCount(), s = "é"; }
    stream<int64 n, rstring s, int32 next> Long = my.ops::Repeat(Words) { param %s: n + 1l; output Long: next = (int32)n + 1; }
    () as Show = Custom(Long) { logic onTuple Long: println(Long); }
}`
	folder := tree(t, map[string]string{"good/Main.spl": fmt.Sprintf(program, "times"), "bad/Main.spl": fmt.Sprintf(program, "time"), "user.sjs": `
exports.init = (LiteGraph) => {
  function Repeat() { this.addProperty("times", "1"); }
  Repeat.prototype.onCodeGeneration = (prefix, { input0 }, { output0 }, { properties }) => [
    "const " + output0 + " = " + input0 + ".n === 1n ? null : { n: " + input0 + ".n, s: " + input0 + ".s.toUpperCase().repeat(Number(" + properties.times + ")) };",
  ];
  LiteGraph.registerNodeType("my.ops::Repeat", Repeat);
};`})
	blocks := filepath.Join(folder, "user.sjs")
	if got := spl2js("run", filepath.Join(folder, "good"), "--blocks", blocks).requireStatus(t, 0).stdout; got != "{n=0,s=\"É\",next=1}\n{n=2,s=\"ÉÉÉ\",next=3}\n" {
		t.Error(got)
	}
	requireContains(t, spl2js("check", filepath.Join(folder, "bad"), "--blocks", blocks).requireStatus(t, 1).stderr, "did you mean `times`?")
}

func TestServe(t *testing.T) {
	messages, stderr := io.Pipe()
	closed, status := make(chan struct{}), make(chan int)
	go func() {
		status <- execute([]string{"serve", "--listen", "127.0.0.1:0"}, console{err: stderr, closed: closed})
	}()
	var address string
	if _, err := fmt.Fscanf(messages, "Listening on %s\n", &address); err != nil {
		t.Fatal(err)
	}
	graph := readFile(t, memberGraph)
	var requests sync.WaitGroup
	for _, c := range []struct {
		action, host, body string
		status             int
		want               string
	}{
		{"compileToJavaScript", "", graph, 200, "function main(content, options)"},
		{"compile&rs:target=module", "", graph, 200, "export default executeCustomStep"},
		{"compile", "", strings.Replace(graph, "${v1}", "${(() => { for (;;); })()}", 1), 200, "for (;;);"},
		{"compile", "", countdown, 200, "Start code for spl.utility::Beacon"},
		{"compile&rs:target=module", "", readFile(t, testdata, "examples/uppercase/Uppercase.spl"), 200, "export function transform"},
		{"compile", "", "composite Main {", 200, "request.spl:1:"},
		{"compile", "", `{"nodes": []}`, 200, "DHF_INPUT_NODE_NOT_FOUND"},
		{"compile", "", strings.Repeat(" ", maxBody+1), 413, "REQUEST_TOO_LARGE"},
		{"ExecuteGraph", "", graph, 400, "UNKNOWN_ACTION"},
		{"compile", "rebound.example", graph, 403, "FORBIDDEN_HOST"},
	} {
		requests.Go(func() {
			request, _ := http.NewRequest(http.MethodPost, address+servicePath+"?rs:action="+c.action, strings.NewReader(c.body))
			request.Host, request.Close = c.host, true
			response, err := new(http.Transport).RoundTrip(request)
			if err != nil {
				t.Error(err)
				return
			}
			defer func() { _ = response.Body.Close() }()
			var reply compilation
			if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || response.StatusCode != c.status || (reply.SourceCode == nil) == (reply.Errors == nil) {
				t.Errorf("%s: status %d, %v, %v", c.want, response.StatusCode, reply.Errors, err)
			} else if reply.SourceCode != nil {
				requireContains(t, *reply.SourceCode, c.want)
			} else {
				requireContains(t, fmt.Sprint(reply.Errors), c.want)
			}
		})
	}
	requests.Wait()
	if close(closed); <-status != 0 {
		t.Error("it did not end cleanly")
	}
}

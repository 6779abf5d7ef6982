//go:build unix

package main

import (
	"encoding/json"
	"html"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// TestTextStaysText feeds the awkward texts through all that is written.
func TestTextStaysText(t *testing.T) {
	t.Parallel()
	t.Run("drawings", textInDrawings)

	text := "*/ \n throw 1; \u2028 throw 2; \u2029 \r throw 3; //# sourceMappingURL=x %41 ? "
	for _, pair := range awkward {
		text += strings.ReplaceAll(pair[0], "\x00", "\x01")
	}
	// Node imports nothing from a path with a backslash.
	name := strings.NewReplacer("/", "", `\`, "").Replace(text)
	folder := name + "*/</script>"
	quote := func(s string) string {
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\x01", `\u0001`).Replace(s) + "'"
	}
	inJSON, _ := json.Marshal(text)
	file, _ := json.Marshal("../../" + name + ".py")
	fill := strings.NewReplacer("TEXT", quote(text), "NOTES", `
@spl_note(id="__spl_layout", text=`+quote(strings.ReplaceAll(`{"kind":@,"names":{"Out":@},"group":{"id":@,"name":@,"kind":@}}`, "@", string(inJSON)))+`)
@spl_note(id="__spl_sourcelocation", text=`+quote(`{"file":`+string(file)+`,"line":1,"method":`+string(inJSON)+`}`)+`)
@spl_note(id="__spl_nativeType_output_0", text=`+quote(text)+`)
@spl_note(id=`+quote(text)+`, text=`+quote(text)+`)`).Replace
	root := tree(t, map[string]string{
		"outside/" + name + ".py":             "outside_the_root()",
		folder + "/" + name + ".py":           "inside_the_root() # */ \u2028 throw 6;",
		"in/bad" + name + "/" + name + ".spl": fill("composite Bad { graph () as A = Custom(Missing) { param x: TEXT; } }"),
		"in/" + folder + "/" + name + ".spl": fill("// */ \u2028 throw 4;\n" + `
public composite Part(input stream<rstring string> In; output Out) { graph NOTES
  stream<In> Mapped = com.ibm.streamsx.topology.functional.python::Map(In) { param pyModule: TEXT; pyName: TEXT; } NOTES
  stream<In> Out = com.acme::Unknown(Mapped) { param a: getSubmissionTimeValue(TEXT, TEXT); }
}
public composite Main { graph NOTES
  stream<rstring s> Out = Beacon() { param iterations: 1u; output Out: s = getSubmissionTimeValue(TEXT, "a") + TEXT; } NOTES
  () as Show = Custom(Out) { logic onTuple Out: { /* ` + "\u2029" + ` throw 5; */ printStringLn(s); println([1][length(s)]); } }
}`),
	})

	for _, target := range []string{"node", "module"} {
		t.Run(target, func(t *testing.T) {
			parent := t.TempDir()
			out := filepath.Join(parent, name)
			spl2js("build", filepath.Join(root, "in"), "--source-root", filepath.Join(root, folder), "--target", target, "-o", out).requireStatus(t, 1)
			written := filesIn(t, parent)
			for path, content := range written {
				if !strings.HasPrefix(path, name+"/") || strings.Contains(content, "outside_the_root") {
					t.Errorf("%q is outside the output, or quotes a file outside the source root", path)
				}
				if strings.HasSuffix(path, ".html") && strings.Contains(content, "<b>x</b>") {
					t.Errorf("%q has the text as markup", path)
				}
			}
			report := written[name+"/report.html"]
			for _, link := range regexp.MustCompile(`href="(\./[^"]*)"`).FindAllStringSubmatch(report, -1) {
				if address, err := url.Parse(html.UnescapeString(link[1])); err != nil || !exists(filepath.Join(out, address.Path)) {
					t.Errorf("the report's link %s leads nowhere: %v", link[1], err)
				}
			}
			requireContains(t, report, "Main.graph.html", "&lt;/script&gt;")
			requireContains(t, pageData(t, readFile(t, out, folder, "Main.graph.html")).Raw, "inside_the_root")
			requireContains(t, gjson.Get(readFile(t, out, folder, "Main.mjs.map"), "sources.0").Str, "总线")

			if target == "node" {
				ran := node(filepath.Join(out, folder, "Main.mjs")).requireStatus(t, 1)
				compareLines(t, "stdout", ran.stdout, "a"+text+"\n", false)
				requireContains(t, ran.stderr, "at "+name+".spl:", "in Show")
				return
			}
			requireContains(t, readFile(t, out, "bindings.mjs"), "inside_the_root")
			node("--input-type=module", "-e", `
				import { pathToFileURL } from "node:url";
				for (const path of process.argv.slice(1)) await import(pathToFileURL(path));`,
				filepath.Join(out, "bindings.mjs"), filepath.Join(out, folder, "Part.mjs")).requireStatus(t, 0)
			// Nothing of the text is left in the declarations without their strings and comments.
			inert := regexp.MustCompile(`"(?:\\.|[^"\\\n\r])*"|//[^\n\r\x{2028}\x{2029}]*|/\*(?s:.*?)\*/`)
			declarations := readFile(t, out, folder, "Part.d.mts")
			if code := inert.ReplaceAllString(declarations, ""); !strings.Contains(declarations, "总线") || regexp.MustCompile(`throw|总线|script`).MatchString(code) {
				t.Errorf("the declarations lack the text, or have it as code:\n%s", declarations)
			}
		})
	}
}

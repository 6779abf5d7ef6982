package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var notePattern = regexp.MustCompile(`@spl_note\(id="(\w+)", text=['"](.*)['"]\)`)

// TestEveryNoteReachesTheCode looks for each value in each note among the generated comments.
func TestEveryNoteReachesTheCode(t *testing.T) {
	each(t, "conformance/topology/*_*", func(t *testing.T, folder string) {
		var comments strings.Builder
		for line := range strings.Lines(readFile(t, buildOne(t, folder))) {
			if strings.HasPrefix(strings.TrimSpace(line), "//") {
				comments.WriteString(line)
			}
		}
		sources, _ := filepath.Glob(filepath.Join(folder, "*.spl"))
		for _, note := range notePattern.FindAllStringSubmatch(readFile(t, sources[0]), -1) {
			text := strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(note[2])
			switch note[1] {
			case "__spl_sourcelocation":
				requireContains(t, comments.String(), gjson.Get(text, "file").Str+":"+gjson.Get(text, "line").Raw, gjson.Get(text, `api\.method`).Str)
			case "__spl_layout":
				for _, value := range gjson.Get(text, "[kind,group.name,group.kind,names.@values].@flatten").Array() {
					requireContains(t, comments.String(), value.Str)
				}
				if gjson.Get(text, "hidden").Bool() {
					requireContains(t, comments.String(), "hidden")
				}
			default:
				requireContains(t, comments.String(), ": "+text)
			}
		}
	})
}

func TestFailureSaysWhere(t *testing.T) {
	got := spl2js("run", tree(t, map[string]string{"Quick.spl": `int32 pick(list<int32> xs, int32 i) {
  return xs[i];
}
composite Quick {
  graph
    stream<int32 n> Numbers = Beacon() { param iterations: 3u; output Numbers: n = (int32)IterationCount(); }
    @spl_note(id="__spl_sourcelocation", text='{"file":"quick.py","method":"main","line":15,"api.method":"map"}')
    () as Show = Custom(Numbers) {
      logic onTuple Numbers: {
        println(pick([7, 8], n));
      }
    }
}`})).requireStatus(t, 1)
	compareLines(t, "stdout", got.stdout, "7\n8\n", false)
	requireContains(t, got.stderr, "the index 2 is out of range", "at Quick.spl:2:12", "at Quick.spl:10:", "in Show (spl.utility::Custom)", "from quick.py:15 in main (map)")
}

func TestDeepRecursionSaysWhere(t *testing.T) {
	t.Parallel()
	module := buildOne(t, tree(t, map[string]string{"Main.spl": `int32 deep(int32 n) { return n == 0 ? 0 : 1 + deep(n - 1); }
composite Main { graph () as R = Custom() { logic onProcess: println(deep((int32)getSubmissionTimeValue("n"))); } }`}))
	requireContains(t, node(module, "n=-1").requireStatus(t, 1).stderr, "error: calls are nested too deeply", "--stack-size=7000", "at Main.spl:1:")
	compareLines(t, "stdout", node("--stack-size=7000", module, "n=40000").requireStatus(t, 0).stdout, "40000\n", false)
}

func TestSourceMapIsStandard(t *testing.T) {
	module := buildOne(t, filepath.Join(testdata, "examples", "readings"))
	line := strings.Count(strings.Split(readFile(t, module), "runs hot")[0], "\n")
	got := node("-e", fmt.Sprintf(`
		const map = JSON.parse(require("fs").readFileSync(process.argv[1]));
		const { originalSource, originalLine } = new (require("module").SourceMap)(map).findEntry(%d, 200);
		console.log(map.version, originalSource, map.sourcesContent[0].split("\n")[originalLine].trim());`, line), module+".map")
	requireContains(t, got.requireStatus(t, 0).stdout, `3 Readings.spl printStringLn(sensor + " runs hot`)
}

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

// asCommand, in the environment, makes the test binary act as spl2js.
const asCommand = "SPL2JS_TEST_AS_COMMAND"

func init() {
	if os.Getenv(asCommand) != "" {
		main()
	}
}

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	pageLink   = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

func eachPage(t *testing.T, test func(t *testing.T, path string)) {
	each(t, "../*.md", test)
	each(t, "../docs/*.md", test)
}

// TestDocumentedCommands runs the blocks of a page that are marked sh, in order, in one folder.
// Commands that would not end, that need a server, or that run these tests, are marked shell.
func TestDocumentedCommands(t *testing.T) {
	self, _ := os.Executable()
	data, _ := filepath.Abs(testdata)
	eachPage(t, func(t *testing.T, path string) {
		var script string
		for _, block := range shellBlock.FindAllStringSubmatch(readFile(t, path), -1) {
			script += strings.ReplaceAll(block[1], "go run ./cmd/spl2js", "spl2js")
		}
		if script == "" {
			return
		}
		shell := harness.Command(t, "sh", "-ec", `ln -s "$1" testdata; self=$0; spl2js() { `+asCommand+`=1 "$self" "$@"; }`+"\n"+script, self, data)
		shell.Dir = t.TempDir()
		if output, err := shell.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s\n%s", err, script, output)
		}
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, path string) {
		for _, link := range pageLink.FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`.*?`").ReplaceAllString(readFile(t, path), ""), -1) {
			if !exists(filepath.Join(filepath.Dir(path), link[1])) {
				t.Errorf("there is no %s", link[1])
			}
		}
	})
}

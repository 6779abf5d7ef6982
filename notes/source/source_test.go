package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/pipes"
)

func TestFind(t *testing.T) {
	top := t.TempDir()
	for name, text := range map[string]string{
		"outside.py": "", "away/far.py": "", "root/app.py": "", "root/old/app.py": "", "root/a/twin.py": "", "root/b/twin.py": "",
		"root/topology.py": "", "root/x/App.java": "package p.x;", "root/y/App.java": "\ufeffpackage p.y;\r\n",
	} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o777)
		if err := os.WriteFile(filepath.Join(top, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for link, to := range map[string]string{"out.py": "../outside.py", "away": "../away", "in.py": "old/app.py"} {
		if err := os.Symlink(to, filepath.Join(top, "root", link)); err != nil {
			t.Fatal(err)
		}
	}
	root, _ := Open(filepath.Join(top, "root"))
	for location, want := range map[pipes.Location]string{
		{File: "/build/app.py"}: "app.py", {File: `C:\old\app.py`}: "old/app.py", {File: "/b/twin.py"}: "b/twin.py", {File: "in.py"}: "in.py",
		{File: "App.java", Class: "p.y.App"}: "y/App.java", {File: "twin.py"}: "could be a/twin.py or b/twin.py",
		{File: "out.py"}: "no such file", {File: "away/far.py"}: "no such file", {File: "../outside.py"}: "no such file",
		{File: filepath.Join(top, "outside.py")}: "no such file", {File: "/lib/streamsx/topology/topology.py"}: "no such file", {}: "no such file",
	} {
		if file, err := root.Find(location); err == nil && file.Path != want || err != nil && (!strings.Contains(want, " ") || !strings.Contains(err.Error(), want)) {
			t.Errorf("%v: got %v, %v; want %s", location, file, err, want)
		}
	}
}

func TestExcerpts(t *testing.T) {
	python := newFile("a.py", "@cached\ndef f(a,\n      b):\n    x = ')'\n\n    return x\n\ns.map(lambda t:  # (\n  t)\nend\n")
	java := newFile("A.java", "class A {\n  static int f(int x)\n  {\n    return g(x);\n  }\n  public A() {}\n}\n")
	for i, c := range []struct {
		got          Excerpt
		first, lines int
	}{
		{python.Statement(1), 1, 6}, {python.Definition("f"), 2, 5}, {python.Statement(8), 8, 2}, {python.Statement(11), 0, 0},
		{java.Definition("f"), 2, 4}, {java.Definition("A"), 1, 7}, {java.Definition("g"), 0, 0},
	} {
		if c.got.First != c.first || len(c.got.Lines) != c.lines {
			t.Errorf("case %d: got %+v", i, c.got)
		}
	}
}

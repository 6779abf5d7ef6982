package main

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/expand"
	"github.com/spl2js/spl2js/spl/project"
)

// selection holds the flags that say which applications a command is about.
type selection struct {
	Main     string   `short:"M" name:"main-composite" placeholder:"NAME" help:"The main composite, with its namespace."`
	Toolkits []string `short:"t" name:"spl-path" placeholder:"DIR" env:"STREAMS_SPLPATH" sep:"none" help:"Toolkit folders, separated as in PATH."`
}

// application is one main composite, and what became of it.
type application struct {
	program *project.Program
	main    project.Def
	// file is the path of its module within the output folder.
	file   string
	output *target.Output
	diags  diag.List
}

// find returns the applications at the paths, and the toolkits that the paths are.
func (s *selection) find(paths []string) (apps []*application, roots []*project.Toolkit, err error) {
	var libraries []*project.Toolkit
	for _, list := range s.Toolkits {
		for _, folder := range filepath.SplitList(list) {
			library, err := project.Open(folder)
			if err != nil {
				return nil, nil, err
			}
			libraries = append(libraries, library)
		}
	}
	for _, given := range paths {
		root, err := project.Open(given)
		if err != nil {
			return nil, nil, err
		}
		roots = append(roots, root)
		program := &project.Program{Toolkits: append([]*project.Toolkit{root}, libraries...)}
		mains := root.Mains()
		if s.Main != "" {
			mains = slices.DeleteFunc(root.Composites(), func(def project.Def) bool { return def.Qualified() != s.Main })
		}
		for _, main := range mains {
			file := path.Join(path.Dir(main.File.Source.Name), main.Composite.Name.Name+".mjs")
			apps = append(apps, &application{program: program, main: main, file: file})
		}
	}
	return apps, roots, nil
}

// notFound explains why there is no application: a syntax error, or else the names that exist.
func (s *selection) notFound(roots []*project.Toolkit, c console) error {
	var names []string
	for _, root := range roots {
		for _, main := range root.Mains() {
			names = append(names, main.Qualified())
		}
	}
	if slips := syntaxErrors(roots); slips.Errors() > 0 {
		c.show(slips)
		return failed
	}
	if s.Main == "" {
		return fmt.Errorf("there is no main composite in %s", roots[0].Root)
	}
	return fmt.Errorf("there is no composite named %s; %s", s.Main, diag.Suggest(s.Main, "main composites", names))
}

func syntaxErrors(roots []*project.Toolkit) *diag.List {
	var slips diag.List
	for _, root := range roots {
		for _, file := range root.Files {
			slips.Add(file.Errors...)
		}
	}
	return &slips
}

// convert sets the application's output, unless it reports an error.
func (a *application) convert(compileTimeValues map[string]string) {
	graph := expand.Application(a.program, a.main, compileTimeValues, &a.diags)
	if a.diags.Errors() == 0 {
		a.output = target.Node(graph, a.file, &a.diags)
	}
}

func (c console) show(diags *diag.List) {
	for _, d := range diags.Sorted() {
		c.printf("%s", d)
	}
}

// splitValues separates the compile-time name=value arguments from the paths, which default to ".".
func splitValues(args []string) (paths []string, values map[string]string) {
	values = map[string]string{}
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && !exists(arg) {
			values[name] = value
		} else {
			paths = append(paths, arg)
		}
	}
	if paths == nil {
		paths = []string{"."}
	}
	return paths, values
}

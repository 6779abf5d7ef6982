package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/project"
)

// listedNames is the most applications that a message lists.
const listedNames = 20

// selection holds the flags that say which applications a command is about.
type selection struct {
	Main     string   `short:"M" name:"main-composite" placeholder:"NAME" help:"The main composite, with its namespace."`
	Toolkits []string `short:"t" name:"spl-path" placeholder:"DIR" env:"STREAMS_SPLPATH" sep:"none" help:"Toolkits, folders of toolkits or toolkit lists, separated as in PATH."`

	// ported says that a main composite may have ports.
	ported bool
}

// findings is what some paths hold.
type findings struct {
	*project.Estate
	paths []string
	apps  []*application
}

// find reads the paths, and returns the applications in them that the flags select.
func (s *selection) find(paths []string) (*findings, error) {
	var toolkitPath []string
	for _, list := range s.Toolkits {
		toolkitPath = append(toolkitPath, filepath.SplitList(list)...)
	}
	estate, err := project.Load(slices.DeleteFunc(slices.Clone(paths), isGraphFile), toolkitPath)
	if err != nil {
		return nil, err
	}
	found := &findings{Estate: estate, paths: paths}
	for _, main := range s.choose(found) {
		found.apps = append(found.apps, newApplication(estate, main))
	}
	for _, path := range paths {
		if isGraphFile(path) {
			source, err := readSource(path)
			if err != nil {
				return nil, err
			}
			app := graphApplication(source)
			app.warnOfLostFiles()
			found.apps = append(found.apps, app)
		}
	}
	found.layOut()
	return found, nil
}

func (s *selection) choose(found *findings) []project.Application {
	if s.Main == "" {
		return s.candidates(found)
	}
	// As for sc, a name means the composite of the project at hand, and not one of a project within it.
	named := found.Named(s.Main)
	direct := slices.DeleteFunc(slices.Clone(named), func(main project.Application) bool {
		return !slices.ContainsFunc(found.paths, func(path string) bool { return project.Contains(main.File.Toolkit.Root, path) })
	})
	if len(direct) > 0 {
		return direct
	}
	return named
}

func (s *selection) candidates(found *findings) []project.Application {
	if s.ported {
		return found.Outermost()
	}
	return found.Applications()
}

// one returns the only application at a path.
func (s *selection) one(path string, c console) (*application, error) {
	found, err := s.find([]string{path})
	if err != nil {
		return nil, err
	}
	c.show(found.Problems...)
	if len(found.apps) == 0 {
		return nil, s.notFound(found, c)
	}
	if len(found.apps) == 1 {
		return found.apps[0], nil
	}
	c.printf("spl2js: there are %d applications; choose one with -M, or name its file:\n", len(found.apps))
	for _, app := range found.apps[:min(len(found.apps), listedNames)] {
		c.printf("  %s (%s)\n", app.name, app.source)
	}
	return nil, wrongUsage
}

// notFound explains why there is no application: a syntax error, or else the names that exist.
func (s *selection) notFound(found *findings, c console) error {
	var names []string
	for _, main := range s.candidates(found) {
		if names = append(names, main.Qualified()); main.Name == s.Main {
			return fmt.Errorf("there is no composite named %s; did you mean `%s`?", s.Main, main.Qualified())
		}
	}
	slips := found.syntaxErrors()
	switch c.show(slips...); {
	case s.Main != "" && names != nil:
		return fmt.Errorf("there is no composite named %s; %s", s.Main, diag.Suggest(s.Main, "main composites", names))
	case slips != nil:
		return failed
	case len(found.Files) == 0:
		return fmt.Errorf("there is no .spl file in %s", strings.Join(found.paths, ", "))
	case s.ported:
		return fmt.Errorf("there is no composite with a graph in %s", strings.Join(found.paths, ", "))
	case len(found.Outermost()) > 0:
		return fmt.Errorf("there is no main composite, one with a graph and no ports, in %s; `%s` can be built with --target module or --target hyperion",
			strings.Join(found.paths, ", "), found.Outermost()[0].Qualified())
	}
	return fmt.Errorf("there is no main composite, one with a graph and no ports, in %s", strings.Join(found.paths, ", "))
}

// syntaxErrors returns those of the files at the paths, except the ones that were already reported.
// A mixed-mode file that merely lies among applications is a warning.
func (f *findings) syntaxErrors(reported ...*diag.Diagnostic) []*diag.Diagnostic {
	var slips []*diag.Diagnostic
	for _, file := range f.Files {
		incidental := file.IsMixedMode() && len(f.apps) > 0 &&
			!slices.ContainsFunc(f.paths, func(path string) bool { return project.Contains(file.Source.Path, path) })
		for _, d := range file.Errors {
			if slices.Contains(reported, d) {
				continue
			}
			if incidental {
				d = new(*d)
				d.Severity = diag.Warning
			}
			slips = append(slips, d)
		}
	}
	return slips
}

// splitValues separates the compile-time name=value arguments from the paths, which default to ".".
func splitValues(args []string) (paths []string, values map[string]string) {
	values = map[string]string{}
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && !exists(arg) && !strings.Contains(name, "/") {
			values[name] = value
		} else if arg != "" {
			paths = append(paths, arg)
		}
	}
	if paths == nil {
		paths = []string{"."}
	}
	return paths, values
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

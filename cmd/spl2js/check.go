package main

import (
	"encoding/json"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/check"
	"github.com/spl2js/spl2js/spl/project"
)

type checkCommand struct {
	Args []string `arg:"" optional:"" name:"path" help:"A .spl file or a folder; or name=value, a compile-time value."`
	selection
	Syntax bool `help:"Check the syntax only."`
	JSON   bool `name:"json" help:"Print the diagnostics as JSON, on standard output."`
}

func (k *checkCommand) Run(c console) error {
	paths, values := splitValues(k.Args)
	apps, roots, err := k.find(paths)
	if err != nil {
		return err
	}
	if len(apps) == 0 && k.Main != "" {
		return k.notFound(roots, c)
	}
	diags := &diag.List{}
	if k.Main == "" || k.Syntax {
		diags = syntaxErrors(roots)
	}
	if !k.Syntax {
		for _, app := range apps {
			app.convert(values)
			diags.Add(app.diags.Sorted()...)
		}
		if len(apps) == 0 {
			checkLibraries(roots, diags)
		}
	}
	if k.JSON {
		err = json.NewEncoder(c.out).Encode(map[string]any{"diagnostics": append([]*diag.Diagnostic{}, diags.Sorted()...)})
	} else {
		c.show(diags)
	}
	if err == nil && diags.Errors() > 0 {
		return failed
	}
	return err
}

// checkLibraries checks the types and functions of toolkits that hold no application.
func checkLibraries(roots []*project.Toolkit, diags *diag.List) {
	checker := check.New(&project.Program{Toolkits: roots}, &pipes.Graph{}, diags)
	for _, root := range roots {
		for _, file := range root.Files {
			checker.File(file)
		}
	}
}

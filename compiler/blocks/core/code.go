package core

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/script"
)

func init() {
	register("Generate/Templating", templating)
	register("Advanced/EvalJavaScript", evaluate)
}

func templating(s *compiler.Step) {
	texts, substitutions, err := script.Template(s.Widget(2, "${v1} ${v2} ${v3} ${v4}"))
	if err != nil {
		s.Errorf(compiler.InvalidSetting, "the template cannot be read: %v", err)
		return
	}
	params := []string{"v1", "v2", "v3", "v4", "v5"}
	const slots = 3
	widgets := []string{s.Widget(0, "v4"), s.Widget(1, "v5")}
	direct, general := []any{texts[0]}, []any{texts[0]}
	for i, code := range substitutions {
		general = append(general, js.Name(code), texts[i+1])
		switch n := slices.Index(params, code); {
		case n < 0 || direct == nil:
			direct = nil
		case n < slots:
			direct = append(direct, s.Text(n), texts[i+1])
		default:
			direct = append(direct, widgets[n-slots], texts[i+1])
		}
	}
	if direct != nil {
		s.Set(0, compiler.Text, js.Interpolate(direct...))
		return
	}
	var args []js.Expr
	for slot := range slots {
		if args = append(args, js.Quote("")); s.Connected(slot) {
			args[slot] = js.F(`$0 || ""`, s.In(slot))
		}
	}
	function := scriptFunction(s, "template", params, js.Interpolate(general...).Text+";")
	s.Set(0, compiler.Text, js.Call(function, append(args, js.Quote(widgets[0]), js.Quote(widgets[1]))...))
}

func evaluate(s *compiler.Step) {
	code, err := script.Expand(property(s, "sjsCode", ""))
	if err != nil {
		s.Errorf(compiler.InvalidSetting, "the script cannot be compiled: %v", err)
		return
	}
	params := []string{"var1", "var2", "var3", "var4", "var5"}
	s.Set(0, compiler.Anything, js.Call(scriptFunction(s, "script", params, code), inputs(s, min(len(s.Node.Inputs), len(params)))...))
}

// scriptFunction defines a function that gives the value of a script which the graph's author wrote.
func scriptFunction(s *compiler.Step, what string, params []string, code string) js.Expr {
	body, err := script.Completion(code)
	if err != nil {
		s.Errorf(compiler.InvalidSetting, "the %s cannot be compiled: %v", what, err)
	} else if names := script.ServerGlobals(body); len(names) > 0 {
		s.RequireMarkLogic("the " + what + " uses " + strings.Join(names, " and ") + ", and so")
	}
	if err == nil && slices.ContainsFunc(script.Declared(code), func(name string) bool { return slices.Contains(params, name) }) {
		// A script has a scope of its own, in which it may declare the name of an input again.
		body = "{\n" + body + "\n}"
	}
	return s.Module.Helper(s.Node, what+strconv.Itoa(s.Node.ID), func(w *js.Writer, name js.Expr) {
		w.Blank()
		w.Open("function $0($1)", name, strings.Join(params, ", "))
		w.Foreign(body)
		w.Close()
		w.Blank()
	})
}

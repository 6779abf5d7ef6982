package userblock

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/script"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// block is one type of a library, as a block for values and for streams.
type block struct {
	*session
	kind string
}

// request asks for the code of a node. The name of an unconnected input is empty.
type request struct {
	Type       string            `json:"type"`
	Prefix     string            `json:"prefix"`
	Inputs     []string          `json:"inputs"`
	Outputs    []string          `json:"outputs"`
	Widgets    json.RawMessage   `json:"widgets,omitempty"`
	Properties json.RawMessage   `json:"properties,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
}

// reply is Code to inline, or says how to call the executor that the block Delegates to.
type reply struct {
	// Hook names the function that answered, and Source is its text. It is empty if there is none.
	Hook, Source, Code     string
	Declared, Dependencies []string

	Delegates, InputAsList, ReturnsArray bool
	Settings                             string
	Inputs                               int
}

// site is where a block's code goes.
type site struct {
	*js.Writer
	node        *pipes.Node
	errorf      func(pos diag.Pos, code, format string, args ...any) *diag.Diagnostic
	onMarkLogic bool
}

// write writes the statements that declare the request's outputs, or at least those that are used.
// It returns nil if it reports an error.
func (b *block) write(at site, r request, used []string) *reply {
	r.Type, r.Inputs, r.Outputs = b.kind, append([]string{}, r.Inputs...), append([]string{}, r.Outputs...)
	question, _ := json.Marshal(r) // The raw parts come from a file that is valid JSON.
	answer := &reply{}
	fail := func(pos diag.Pos, format string, args ...any) *reply {
		at.errorf(pos, compiler.UserBlockFailed, "%s: %s", at.node, fmt.Sprintf(format, args...)).See(at.node.Pos, "the block is used here")
		return nil
	}
	if err := b.ask(string(question), answer); err != nil {
		pos, message := b.explain(err)
		return fail(pos, "%s", message)
	}
	if answer.Hook == "" {
		at.errorf(at.node.Pos, compiler.NoCodeGeneration, "%s: its block in %s has neither onCodeGeneration nor getRuntimeLibraryFunctionName", at.node, b.source.Name)
		return nil
	}
	if answer.Delegates {
		if err := cmp.Or(script.Printable(b.definition), script.CheckModule("("+b.definition+")")); err != nil {
			pos, message := b.explain(err)
			return fail(pos, "%s", message)
		}
		b.delegate(at, r, answer)
		return answer
	}
	hook := diag.Pos{Source: b.source}
	if before, _, found := strings.Cut(b.source.Text, answer.Source); found {
		hook.Line, hook.Column = strings.Count(before, "\n")+1, len([]rune(before[strings.LastIndexByte(before, '\n')+1:]))+1
	}
	code, err := script.Statements(answer.Code)
	if slip, ok := errors.AsType[*script.SyntaxError](err); ok {
		lines := strings.Split(answer.Code, "\n")
		return fail(hook, "%s returned code that does not parse: %s, in `%.200s`", answer.Hook, slip.Message, lines[min(max(slip.Line, 1), len(lines))-1])
	} else if err != nil {
		return fail(hook, "%s: %v", answer.Hook, err)
	}
	if names := script.ServerGlobals(code); len(names) > 0 && !at.onMarkLogic {
		at.errorf(at.node.Pos, compiler.NeedsMarkLogic, "%s: its code uses %s, and so needs a MarkLogic server", at.node, strings.Join(names, " and "))
		return nil
	}
	declared := script.Declared(code)
	if missing := slices.DeleteFunc(slices.Clone(used), func(name string) bool { return slices.Contains(declared, name) }); len(missing) > 0 {
		return fail(hook, "the code from %s does not declare %s", answer.Hook, strings.Join(missing, ", "))
	}
	inline(at.Writer, code, used, slices.ContainsFunc(declared, func(name string) bool {
		return !strings.HasPrefix(name, r.Prefix) && !slices.Contains(r.Outputs, name)
	}))
	return answer
}

// inline writes a hook's code. If it strays from the names that it was given, it gets a function
// of its own, so that it clashes with nothing.
func inline(w *js.Writer, code string, outputs []string, strays bool) {
	// The next statement may start with a parenthesis, which would continue one that is not ended.
	if last := code[strings.LastIndexByte(code, '\n')+1:]; strings.Contains(last, "//") {
		code += "\n;"
	} else if code != "" && !strings.HasSuffix(last, ";") {
		code += ";"
	}
	if strays {
		code = fmt.Sprintf("const [%[1]s] = (() => {\n  %[2]s\n  return [%[1]s];\n})();", strings.Join(outputs, ", "), strings.ReplaceAll(code, "\n", "\n  "))
	}
	w.Foreign(code)
}

func (b *block) delegate(at site, r request, answer *reply) {
	library := at.Module.Helper(b.Library, "userBlocks", func(w *js.Writer, name js.Expr) {
		load := "const $0 = @pipesUser.load($1)"
		if at.onMarkLogic {
			load = "const $0 = @pipesUser.load($1, require)"
		}
		w.Blank()
		w.Comment(b.source.Name)
		w.Line(load, name, strings.Replace(b.definition, "{", "{\n", 1))
		w.Blank()
	})
	args := make([]js.Expr, answer.Inputs)
	for i := range args {
		if args[i] = js.Name("undefined"); i < len(r.Inputs) && r.Inputs[i] != "" {
			args[i] = js.Name(r.Inputs[i])
		}
	}
	if answer.InputAsList {
		args = []js.Expr{js.Array(args...)}
	}
	call := js.Call(js.Property(library, answer.Hook), append([]js.Expr{js.JSON(answer.Settings)}, args...)...)
	switch {
	case len(r.Outputs) == 0:
		at.Do(call)
	case answer.ReturnsArray:
		at.Line("const [$0] = $1 || []", strings.Join(r.Outputs, ", "), call)
	default:
		at.Line("const $0 = $1", r.Outputs[0], call)
	}
}

// Generate implements compiler.ValueBlock.
func (b *block) Generate(s *compiler.Step) {
	f, settings := s.Function, s.Node.Settings
	r := request{Prefix: s.TempPrefix(), Widgets: json.RawMessage(settings.Widgets), Properties: json.RawMessage(settings.Properties)}
	for slot := range s.Node.Inputs {
		if r.Inputs = append(r.Inputs, ""); s.Connected(slot) {
			value := s.In(slot)
			if value != s.Raw(slot).Expr {
				value = s.Temp("input"+strconv.Itoa(slot)+"$", value)
			}
			r.Inputs[slot] = value.Text
		}
	}
	var used []string
	for slot := range s.Node.Outputs {
		if r.Outputs = append(r.Outputs, s.Variable(slot).Text); s.Used(slot) {
			used = append(used, r.Outputs[slot])
		}
		s.Declared(slot, compiler.Anything)
	}
	at := site{s.Writer, s.Node, f.Diags.Errorf, f.OnMarkLogic}
	if answer := b.write(at, r, used); answer != nil {
		for _, path := range answer.Dependencies {
			if !slices.Contains(f.Dependencies, path) {
				f.Dependencies = append(f.Dependencies, path)
			}
		}
	}
}

package check

import (
	"slices"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

var (
	windowKinds        = []string{"tumbling", "sliding", "timeInterval"}
	windowPolicies     = []string{"count", "delta", "time", "punct"}
	partitionEvictions = windowOptions[:3]
	windowOptions      = []string{
		"partitionAge", "partitionCount", "tupleCount", "intervalDuration", "creationPeriod", "intervalOffset", "discardAge",
	}
)

func (v *invocation) windows() {
	for _, written := range v.written.Windows {
		if v.model != nil && !v.model.Windowed {
			v.scope.errorf(written.Name.Pos, "misplaced", "`%s` takes no window", v.name())
			return
		}
		p := v.input(written.Name)
		if p == nil {
			return
		}
		if p.Window != nil {
			v.scope.errorf(written.Name.Pos, "duplicate-name", "`%s` has a window already", p.Name)
		}
		p.Window = v.window(p, written)
	}
	for i, p := range v.inputs {
		if v.model == nil || !v.model.Windowed {
			return
		}
		if exempt := slices.Contains(v.model.Unwindowed, i); exempt && p.Window != nil {
			v.scope.errorf(v.written.Operator.Pos, "bad-window", "`%s` takes no window on `%s`", v.name(), p.Name)
		} else if !exempt && p.Window == nil {
			v.scope.errorf(v.written.Operator.Pos, "bad-window", "`%s` needs a window on `%s`", v.name(), p.Name)
		}
	}
}

func (v *invocation) window(p *port, written *syntax.Setting) *pipes.Window {
	window := &pipes.Window{Pos: v.scope.file.At(written.Name.Pos)}
	var policies pipes.Properties
	for i, part := range v.scope.withPorts(p).spread(written.Values) {
		word, _ := part.Expr.(*syntax.Name)
		call, _ := part.Expr.(*syntax.Call)
		switch {
		case i == 0 && word != nil && slices.Contains(windowKinds, word.Name):
			window.Kind = word.Name
		case i == 0:
			part.errorf(part.Position(), "bad-window", "a window starts with %s", diag.Alternatives(windowKinds))
			return window
		case word != nil && word.Name == "partitioned":
			window.Partitioned = true
		case call != nil && slices.Contains(windowPolicies, call.Function.Name):
			policies = append(policies, part.windowPart(call))
		case call != nil && slices.Contains(windowOptions, call.Function.Name):
			window.Options = append(window.Options, part.windowPart(call))
		default:
			part.errorf(part.Position(), "bad-window", "a window has no such part").
				Hint(diag.Suggest("", "parts", slices.Concat(windowPolicies, []string{"partitioned"}, windowOptions)))
			return window
		}
	}
	v.windowOptions(window)
	if window.Kind == "sliding" && len(policies) == 1 {
		policies = append(policies, &pipes.Property{Name: "count", Pos: window.Pos, Values: []*code.Expr{code.Const(int32Type, int64(1))}})
	}
	switch {
	case window.Kind == "tumbling" && len(policies) == 1:
		window.Eviction = policies[0]
	case window.Kind == "sliding" && len(policies) == 2 && policies.Get("punct") == nil:
		window.Eviction, window.Trigger = policies[0], policies[1]
	case window.Kind != "timeInterval" || len(policies) > 0 || window.Options.Get("intervalDuration") == nil:
		v.scope.errorf(written.Name.Pos, "bad-window", "a %s window takes %s", window.Kind, map[string]string{
			"tumbling":     "one policy: count, delta, time or punct",
			"sliding":      "an eviction policy and perhaps a trigger policy: count, delta or time",
			"timeInterval": "an intervalDuration, and no count, delta, time or punct",
		}[window.Kind])
	}
	return window
}

// windowOptions reports the options that a window cannot have, or cannot have together.
func (v *invocation) windowOptions(window *pipes.Window) {
	for i, option := range window.Options {
		refuse := func(format string) { v.scope.errorAt(option.Pos, "bad-window", format, option.Name) }
		switch evicts := slices.Contains(partitionEvictions, option.Name); {
		case window.Options.Get(option.Name) != option:
			refuse("`%s` is given twice")
		case !evicts && window.Kind != "timeInterval":
			refuse("only a timeInterval window takes `%s`")
		case evicts && (window.Kind == "timeInterval" || !window.Partitioned):
			refuse("only a partitioned tumbling or sliding window takes `%s`")
		case evicts && i > 0:
			refuse("a window takes one policy for evicting partitions, and `%s` is a second")
		}
	}
}

func isNegative(e *code.Expr) bool {
	n, _ := e.Value.(int64)
	x, _ := e.Value.(float64)
	return n < 0 && e.Type.IsSigned() || x < 0
}

func (s *scope) windowPart(call *syntax.Call) *pipes.Property {
	name := call.Function.Name
	part := &pipes.Property{Name: name, Pos: s.file.At(call.Pos)}
	for _, arg := range s.values(call.Args) {
		part.Values = append(part.Values, s.finish(arg))
	}
	args := part.Values
	fixed := func(e *code.Expr) bool { return !e.ReadsInput() }
	valid, takes := len(args) == 1 && args[0].Type.IsReal() && fixed(args[0]), "a number of seconds"
	switch name {
	case "punct":
		valid, takes = len(args) == 0, "nothing"
	case "count", "partitionCount", "tupleCount":
		valid, takes = valid && args[0].Type.IsIntegral(), "an integer"
	case "delta":
		takes = "a numeric attribute and a distance of its type, or a timestamp attribute and float64 seconds"
		valid = len(args) == 2 && !fixed(args[0]) && fixed(args[1]) &&
			(args[0].Type.IsReal() && args[0].Type == args[1].Type || args[0].Type.Kind == schema.Timestamp && args[1].Type == float64Type)
	}
	if !valid && !anyInvalid(args...) {
		s.errorf(call.Pos, "bad-window", "`%s` takes %s", name, takes)
	} else if slices.ContainsFunc(args, isNegative) {
		s.errorf(call.Pos, "bad-window", "`%s` cannot be negative", name)
	}
	return part
}

package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
)

// A consistent region is all that can be reached from the operators with @consistent, up to those
// with @autonomous. Regions that meet are one.

// membership is an operator's place in a consistent region.
type membership struct {
	index      int
	annotation *pipes.Annotation
}

const (
	// defaultTimeout is IBM's, in seconds, for draining and for resetting a region.
	defaultTimeout = 180
	// drivenPeriod, in seconds, stands in for the trigger operatorDriven.
	drivenPeriod = 1
)

// successors are the operators that the operator's streams lead to, into and out of parallel regions.
func (op *Operator) successors() []*Operator {
	outlets := op.outlets
	switch op.Kind {
	case pipes.Parallel:
		return nil
	case pipes.GraphOutput:
		outlets = []*outlet{op.exit()}
	}
	var next []*Operator
	for _, out := range outlets {
		for _, in := range out.consumers {
			if in.op.Kind == pipes.Parallel {
				next = append(next, in.op.edges(pipes.GraphInput)[in.index])
			} else {
				next = append(next, in.op)
			}
		}
	}
	return next
}

// connect notes each operator's neighbours, before parallel regions add ports of their own.
func (c *compilation) connect() {
	for _, op := range c.operators {
		op.after = op.successors()
		for _, next := range op.after {
			next.before = append(next.before, op)
		}
	}
}

// spread visits operators and those that next gives for them, each once.
func spread(from []*Operator, next func(*Operator) []*Operator) map[*Operator]bool {
	seen := map[*Operator]bool{}
	for pending := slices.Clone(from); len(pending) > 0; {
		op := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !seen[op] {
			seen[op], pending = true, append(pending, next(op)...)
		}
	}
	return seen
}

func without(operators []*Operator, unwanted func(*Operator) bool) []*Operator {
	return slices.DeleteFunc(slices.Clone(operators), unwanted)
}

func (c *compilation) findConsistentRegions() {
	isAutonomous := func(op *Operator) bool { return op.Annotation("autonomous") != nil }
	annotated := without(c.operators, func(op *Operator) bool {
		return op.Annotation("consistent") == nil || isAutonomous(op) || op.Kind == pipes.Parallel || len(op.inlets)+len(op.outlets) == 0
	})
	inside := spread(annotated, func(op *Operator) []*Operator { return without(op.after, isAutonomous) })
	index := 0
	for _, first := range annotated {
		if first.membership != nil {
			continue
		}
		region := &membership{index, first.Annotation("consistent")}
		index++
		for op := range spread([]*Operator{first}, func(op *Operator) []*Operator {
			return without(slices.Concat(op.before, op.after), func(other *Operator) bool { return !inside[other] })
		}) {
			op.membership = region
		}
	}
}

// InConsistentRegion reports whether the operator was promised that a crash loses nothing.
func (op *Operator) InConsistentRegion() bool { return op.membership != nil }

// describeMembership writes what the builtins tell of the operator's region.
func (op *Operator) describeMembership() {
	if op.membership == nil {
		return
	}
	params := op.membership.annotation.Params
	isStart := !slices.ContainsFunc(op.before, (*Operator).InConsistentRegion)
	inputs := make([]js.Expr, len(op.Inputs))
	for i := range inputs {
		inputs[i] = js.Bool(slices.ContainsFunc(op.inlets[i].sources, func(out *outlet) bool {
			return out.op.InConsistentRegion() || slices.ContainsFunc(out.op.edges(pipes.GraphOutput), (*Operator).InConsistentRegion)
		}))
	}
	timeout := func(name string) js.Field {
		if e := params.Value(name); e != nil {
			return js.Field{Name: name, Value: op.Setup.Expr(e)}
		}
		return js.Field{Name: name, Value: js.Integer(defaultTimeout)}
	}
	op.Setup.Line("$0.membership = $1", op.record, js.Object(
		js.Field{Name: "index", Value: js.Integer(int64(op.membership.index))},
		js.Field{Name: "isStart", Value: js.Bool(isStart)},
		js.Field{Name: "isEnd", Value: js.Bool(!slices.ContainsFunc(op.after, (*Operator).InConsistentRegion))},
		js.Field{Name: "isTrigger", Value: js.Bool(isStart && wordOf(params.Value("trigger")) == "operatorDriven")},
		js.Field{Name: "inputs", Value: js.Array(inputs...)},
		timeout("drainTimeout"), timeout("resetTimeout"),
	))
}

var aNumber = wanted{"a number", func(e *code.Expr) bool { return e.Op != code.Symbol && (e.Type.IsFloat() || e.Type.IsIntegral()) }}

// declarePeriods says how often the operator, or the application's config, asks for a checkpoint.
func (op *Operator) declarePeriods() {
	r := op.c.recovery
	every := func(pos diag.Pos, period *code.Expr) {
		if r.asked[pos] {
			return
		}
		seconds := js.Integer(drivenPeriod)
		if r.asked[pos] = true; period != nil {
			seconds = op.Setup.Expr(period)
		}
		op.Setup.Line("$0.every($1)", r.name, seconds)
	}
	if annotation := op.Annotation("consistent"); annotation != nil && !r.asked[annotation.Pos] {
		trigger, period := wordOf(annotation.Params.Value("trigger")), annotation.Params.Value("period")
		switch {
		case !op.checkAnnotation(annotation, map[string]wanted{
			"trigger": oneOf("periodic", "operatorDriven"), "period": aNumber,
			"drainTimeout": aNumber, "resetTimeout": aNumber, "maxConsecutiveResetAttempts": aNumber,
		}):
		case trigger == "" || (trigger == "periodic") != (period != nil):
			op.Errorf(annotation.Pos, "bad-annotation", "`@consistent` takes `trigger = periodic` with a `period`, or `trigger = operatorDriven` without")
		default:
			every(annotation.Pos, period)
		}
		r.asked[annotation.Pos] = true
	}
	for _, config := range []*pipes.Property{op.c.graph.Config.Get("checkpoint"), op.Config.Get("checkpoint")} {
		if config == nil || r.asked[config.Pos] {
			continue
		}
		switch e := config.Values[0]; {
		case e.Name == "periodic" && len(e.Args) == 1 && aNumber.accepts(e.Args[0]):
			every(config.Pos, e.Args[0])
		case wordOf(e) == "operatorDriven":
			every(config.Pos, nil)
		default:
			r.asked[config.Pos] = true
			op.Errorf(config.Pos, "bad-config", "`checkpoint` must be `periodic(seconds)` or `operatorDriven`")
		}
	}
}

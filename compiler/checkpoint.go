package compiler

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
)

// An application with @consistent or config checkpoint anywhere is checkpointed as a whole, at
// moments when no task is inside a submit. In any other application, nothing here writes any code.

// recovery is what a compilation has if the application takes checkpoints.
type recovery struct {
	// name is that of the runtime's Recovery.
	name js.Expr
	// asked holds the places whose periods have been declared.
	asked map[diag.Pos]bool
}

// recoveryParts is what an Operator has if the application takes checkpoints.
type recoveryParts struct {
	membership    *membership
	before, after []*Operator
	// kept are the runtime's objects whose state is saved, and cells the boxes of state variables.
	kept  []js.Expr
	cells map[string]js.Expr
	// resumes writes what follows the restoring of the operator's state.
	resumes []func(w *js.Writer)
	// finished is the state that says that a source has ended its outputs.
	finished                   js.Expr
	isSource, rewinds, replays bool
}

func (c *compilation) planRecovery() {
	if c.graph.Config.Get("checkpoint") == nil && !slices.ContainsFunc(c.operators, func(op *Operator) bool {
		return op.Annotation("consistent") != nil || op.Config.Get("checkpoint") != nil
	}) {
		return
	}
	c.recovery = &recovery{js.Name(c.Global("recovery")), map[diag.Pos]bool{}}
	c.connect()
	c.findConsistentRegions()
	for _, op := range c.operators {
		for _, v := range op.stateVariables() {
			c.Replaceable(v)
		}
	}
}

func (op *Operator) stateVariables() []*code.Var {
	var variables []*code.Var
	for _, stmt := range op.Node.State {
		if stmt.Var != nil && stmt.Var.Mutable {
			variables = append(variables, stmt.Var)
		}
	}
	return variables
}

// Recovers reports whether the application takes checkpoints.
func (op *Operator) Recovers() bool { return op.c.recovery != nil }

// AsksForRecovery reports whether the operator itself was promised that its state outlasts a crash.
func (op *Operator) AsksForRecovery() bool {
	return op.InConsistentRegion() || op.Config.Get("checkpoint") != nil || op.c.graph.Config.Get("checkpoint") != nil
}

// Recovery is the runtime's Recovery. Only an application that takes checkpoints has one.
func (op *Operator) Recovery() js.Expr { return op.c.recovery.name }

// Keep puts an object of the runtime in the checkpoints. It must be a Part, as checkpoints.mjs defines it.
func (op *Operator) Keep(object js.Expr) { op.kept = append(op.kept, object) }

// Rewinds says that a source's state gives its exact place in its data. Nothing may wait between
// a step of that place and the submit, and BetweenTuples must follow them.
func (op *Operator) Rewinds() { op.rewinds = true }

// Replays says that the operator logs what comes from sources that do not rewind.
func (op *Operator) Replays() { op.replays = true }

// CannotRecover reports what a restart would lose: an error in a consistent region, and elsewhere a
// warning, since IBM Streams loses it too.
func (op *Operator) CannotRecover(why string) {
	if op.InConsistentRegion() {
		op.Errorf(op.Pos, "no-recovery", "`%s` cannot be in a consistent region: %s", op.LocalName(), why).Hint("put `@autonomous` on it, if that may be lost in a crash")
	} else if op.Recovers() {
		op.Warnf(op.Pos, "no-recovery", "`%s` does not fully recover from a crash: %s", op.LocalName(), why)
	}
}

// InFlight writes code during which no checkpoint may be taken, as it holds a tuple that no state does.
func (b *Body) InFlight(write func()) {
	if !b.op.Recovers() || b.inFlight {
		write()
		return
	}
	b.Line("$0.inFlight++", b.op.Recovery())
	b.inFlight = true
	write()
	b.inFlight = false
	b.Line("$0.inFlight--", b.op.Recovery())
}

// BetweenTuples lets a source take a checkpoint that is due, or wait for one.
func (b *Body) BetweenTuples() {
	if b.op.Recovers() && b.op.isSource && !b.inFlight && (b.Task || len(b.op.inlets) == 0) {
		b.Line("if ($0.due) $1", b.op.Recovery(), b.Wait(js.F("$0.pause()", b.op.Recovery())))
	}
}

// sending writes a submit. One that a source makes starts a flight.
func (b *Body) sending(isTuple bool, write func()) {
	if !b.op.isSource {
		write()
		return
	}
	if b.InFlight(write); isTuple && !b.op.rewinds {
		b.BetweenTuples()
	}
}

// entering writes the body of an Entry, by which a timer starts a flight.
func (b *Body) entering(write func(*Body)) {
	if !b.op.Recovers() || b.op.isSource {
		write(b)
		return
	}
	b.Line("$0.inFlight++", b.op.Recovery())
	b.Open("try")
	write(b)
	b.Next("finally")
	b.Line("$0.inFlight--", b.op.Recovery())
	b.Close()
}

// Unrewound reports whether the operator's input comes from sources that do not rewind, and whether from others.
// It may be asked only once all operators are declared.
func (op *Operator) Unrewound() (some, others bool) {
	for each := range spread(op.before, func(each *Operator) []*Operator {
		if each.replays {
			return nil
		}
		return each.before
	}) {
		some, others = some || each.startsAfresh(), others || each.rewinds || each.replays
	}
	return some, others
}

// startsAfresh reports whether the operator brings in data that a restart does not bring again.
func (op *Operator) startsAfresh() bool {
	return !op.rewinds && (op.isSource || len(op.inlets) == 0 && op.queues)
}

func (op *Operator) checkRecovery() {
	if op.startsAfresh() {
		const hint = "put `@consistent` on a ReplayableStart that follows it"
		switch {
		case op.InConsistentRegion():
			op.Errorf(op.Pos, "no-recovery", "`%s` cannot be in a consistent region: it cannot go back to where it was at a checkpoint", op.LocalName()).Hint(hint)
		case op.OnProcess != nil:
			op.CannotRecover("its state is restored, but `onProcess` starts again from the top")
		case !op.isLogged():
			op.Warnf(op.Pos, "no-recovery", "what `%s` brings in after the last checkpoint is lost in a crash", op.LocalName()).Hint(hint)
		}
	}
	if op.holdsFiles() {
		op.CannotRecover("files opened with `fopen` are not in checkpoints")
	}
}

// isLogged reports whether all that the operator submits goes to a ReplayableStart.
func (op *Operator) isLogged() bool {
	logged := true
	spread([]*Operator{op}, func(each *Operator) []*Operator {
		if each.replays {
			return nil
		}
		logged = logged && len(each.after) > 0
		return each.after
	})
	return logged
}

// holdsFiles reports whether the operator writes a file by itself, or keeps one open from tuple to tuple.
func (op *Operator) holdsFiles() bool {
	found, seen := false, map[*code.Func]bool{}
	isOpen := func(e *code.Expr) bool { return e.Op == code.Builtin && e.Name == "spl.file::fopen" }
	var visit func(e *code.Expr)
	visit = func(e *code.Expr) {
		switch {
		case isOpen(e):
			mode, _ := e.Args[1].Value.(string)
			found = found || mode != "r" && mode != "rb"
		case e.Op == code.Assign && e.Args[1].Contains(isOpen):
			root, _ := e.Args[0].Root()
			found = found || root.Var != nil && root.Var.Storage == code.State
		case e.Op == code.Call && !seen[e.Func]:
			seen[e.Func] = true
			code.WalkExprs(e.Func.Body, visit)
		}
	}
	op.Code(visit)
	code.WalkExprs(op.Node.State, func(e *code.Expr) { found = found || isOpen(e) })
	return found
}

// stateFields gives the operator's state as fields that can be both read and assigned.
func (op *Operator) stateFields() []js.Field {
	fields := make([]js.Field, len(op.state))
	for i, variable := range op.state {
		fields[i] = js.Field{Name: variable.Text, Value: variable}
		if cell, ok := op.cells[variable.Text]; ok {
			fields[i].Value = cell
		}
	}
	return fields
}

// writeKeeping ends the operator's section with what saves and restores it.
func (op *Operator) writeKeeping() {
	w, r, name := op.starts, op.Recovery(), js.Quote(op.Name)
	if len(op.state) > 0 {
		fields := js.Object(op.stateFields()...)
		w.Line("$0.keep($1, $2)", r, name, js.Object(
			js.Field{Name: "save", Value: js.F("() => ($0)", fields)}, js.Field{Name: "restore", Value: js.F("(saved) => ($0 = saved)", fields)},
		))
	}
	for _, object := range op.kept {
		w.Line("$0.keep($1, $2)", r, name, object)
	}
	if op.record.Text != "" {
		w.Line("$0.keepMetrics($1)", r, op.record)
	}
	for _, resume := range op.resumes {
		resume(w)
	}
}

// shapes gives an empty table of each type whose tables hold functions, which a checkpoint can only refer to.
// All other code must have been written.
func (c *compilation) shapes() []js.Expr {
	var shapes []js.Expr
	for _, t := range c.WithFunctions {
		shapes = append(shapes, c.Zero(t))
	}
	return shapes
}

// finishRecovery puts the making of the Recovery before all else in the factory, and its start after.
func (c *compilation) finishRecovery(a *Application) {
	if c.recovery == nil {
		return
	}
	for _, op := range c.operators {
		if !op.unbound {
			op.checkRecovery()
			op.writeKeeping()
		}
	}
	shapes := c.shapes()
	options := []js.Field{{Name: "fingerprint", Value: js.Quote(fingerprint(a))}}
	if shapes != nil {
		options = append(options, js.Field{Name: "shapes", Value: js.Array(shapes...)})
	}
	w := c.NewWriter()
	w.Line("const $0 = new @checkpoints.Recovery(app, $1)", c.recovery.name, js.Object(options...))
	w.Include(a.Factory)
	w.Blank()
	w.Line("$0.start()", c.recovery.name)
	a.Factory = w
}

// fingerprint tells applications apart by their code, whatever its comments say.
func fingerprint(a *Application) string {
	digest := sha256.New()
	for line := range strings.Lines(a.Factory.Print().Text + a.Definitions.Print().Text) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "//") {
			digest.Write([]byte(line))
		}
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

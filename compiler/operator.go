package compiler

import (
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
)

// Operator is a node being compiled: what its block declares, and the code that results.
// The compiler adds what all operators share: logic clauses, history, @catch and final markers.
type Operator struct {
	*pipes.Node
	Codec *codec.Codec
	// Setup writes start-up code. It runs before any source starts, and cannot submit.
	Setup *Body

	c       *compilation
	inlets  []*inlet
	outlets []*outlet
	// region is the parallel region around the operator, and members are the operators in a region.
	region  *Operator
	members []*Operator
	regionParts
	recoveryParts
	// section is the whole of the operator's code. After Setup come the functions of its ports,
	// its other functions, and the calls that start its tasks.
	section, handlers, routines, starts *js.Writer
	// entries are the functions by which a task can enter the operator.
	entries []*js.Routine
	// guarded are the functions that one task at a time may be in, although the operator is shared.
	guarded []*js.Routine
	// relayWatermark, if set, passes watermarks on in place of a direct call, and adds no last one.
	relayWatermark func(*Body, js.Expr)
	// controls holds the input ports whose tuples lead to no output.
	controls map[int]bool
	// state lists the variables that make up the operator's state.
	state []js.Expr
	// record is the runtime's record of the operator, and openPorts counts the inputs that are open.
	record, openPorts js.Expr
	read              map[string]bool

	tasks                       int
	unbound, holdsFinal, shared bool
	early, queues, exclusive    bool
	onFinish                    func(*Body)
}

func (c *compilation) newOperator(node *pipes.Node, region *Operator) *Operator {
	op := &Operator{
		Node: node, Codec: c.Codec, c: c, region: region, read: map[string]bool{},
		section: c.NewWriter(), handlers: c.NewWriter(), routines: c.NewWriter(), starts: c.NewWriter(),
	}
	op.section.Pos, op.handlers.Pos, op.routines.Pos, op.starts.Pos = node.Pos, node.Pos, node.Pos, node.Pos
	op.Setup = op.newBody(c.NewWriter())
	for i, input := range node.Inputs {
		op.inlets = append(op.inlets, &inlet{Input: input, op: op, index: i})
	}
	for _, output := range node.Outputs {
		op.outlets = append(op.outlets, &outlet{Output: output, op: op})
	}
	return op
}

func (op *Operator) declare() {
	block := structuralBlock(op.Node)
	if block == nil {
		block = op.c.blocks(op.Node)
	}
	op.writeOrigin()
	if block == nil {
		op.Need(op.Kind)
	} else {
		op.declareWith(block)
	}
	op.layOut()
}

func (op *Operator) layOut() {
	switch {
	case !op.early:
		op.section.Include(op.Setup.Writer)
	case op.region == nil:
		op.c.Settings.Include(op.Setup.Writer)
	default:
		op.region.preamble.Include(op.Setup.Writer)
	}
	op.section.Include(op.handlers)
	op.section.Include(op.routines)
	op.section.Include(op.starts)
}

func (op *Operator) declareWith(block Block) {
	op.declarePortCounts()
	op.Setup.Stmts(op.Node.State)
	op.cells = map[string]js.Expr{}
	for _, v := range op.stateVariables() {
		op.state, op.cells[op.c.StateOf(v).Text] = append(op.state, op.c.StateOf(v)), op.c.CellOf(v)
	}
	op.declareHistory()
	op.declareEarlyFinals()
	block.Declare(op)
	op.declareAnnotations()
}

// Need records that the operator cannot run until the user supplies something. It is then left
// without code, and the application refuses to start.
func (op *Operator) Need(what string) {
	op.unbound, op.c.needs[what] = true, true
	op.Setup.Comment("Not converted: this operator needs a binding.")
}

// Errorf reports an error in the operator's invocation.
func (op *Operator) Errorf(pos diag.Pos, code, format string, args ...any) *diag.Diagnostic {
	return op.c.Diags.Errorf(pos, code, format, args...)
}

// Warnf reports a warning.
func (op *Operator) Warnf(pos diag.Pos, code, format string, args ...any) *diag.Diagnostic {
	return op.c.Diags.Warnf(pos, code, format, args...)
}

// Named gives a hint for a name that belongs to the operator: Named("count") may give "hotCount".
func (op *Operator) Named(words ...string) string {
	return js.Camel(append([]string{op.word()}, words...)...)
}

// word is the operator's own part of the names in its code.
func (op *Operator) word() string {
	if word := js.Camel(op.LogicalName()); word != "" && word[0] > '9' && len(word) <= len(op.LocalName()) {
		return word
	}
	return op.LocalName()
}

// Const declares a constant of the operator that is not part of its state, such as an open file.
func (op *Operator) Const(hint string, value js.Expr) js.Expr {
	name := js.Name(op.c.Global(op.Named(hint)))
	op.Setup.Line("const $0 = $1", name, value)
	return name
}

// State declares a variable that carries over from one tuple to the next. Its value must be plain
// data, which can be saved and restored: no functions and no open files.
func (op *Operator) State(hint string, value js.Expr) js.Expr {
	name := js.Name(op.c.Global(op.Named(hint)))
	op.Setup.Line("let $0 = $1", name, value)
	op.state = append(op.state, name)
	return name
}

// Record is the runtime's record of the operator: its names and its channel.
func (op *Operator) Record() js.Expr {
	if op.record.Text == "" {
		args := []js.Expr{js.Quote(op.Name)}
		if op.region != nil {
			args = append(args, op.region.channel)
		}
		op.record = op.Const("operator", js.F("app.operator($0)", args))
		op.describeMembership()
	}
	return op.record
}

// OnTuple registers what the operator does with a tuple on a port, after its logic clause.
// The tuple must not be changed, and may be kept.
func (op *Operator) OnTuple(port int, write func(b *Body, tuple js.Expr)) {
	op.inlets[port].onTuple = write
}

// OnWindowMarker registers what the operator does with a window marker. By default it drops it.
func (op *Operator) OnWindowMarker(port int, write func(b *Body)) { op.inlets[port].onWindow = write }

// ForwardMarkers passes the window markers of a port on to every output.
func (op *Operator) ForwardMarkers(port int) { op.inlets[port].forwards = true }

// OnFinalMarker registers what the operator does once all the streams on a port have ended.
func (op *Operator) OnFinalMarker(port int, write func(b *Body)) { op.inlets[port].onFinal = write }

// OnFinish registers what the operator does once all its inputs have ended, before its outputs do.
func (op *Operator) OnFinish(write func(b *Body)) { op.onFinish = write }

// OnFinishOrShutdown is OnFinish for an operator that a shutdown finishes too. That needs its state to
// be on the main thread, and no later run to go on with it.
func (op *Operator) OnFinishOrShutdown(write func(b *Body)) {
	if op.restorable || op.Recovers() {
		op.OnFinish(write)
		return
	}
	ended := op.State("ended", js.Bool(false))
	end := op.Entry(op.Named("end"), func(b *Body) {
		b.Line("if ($0) return", ended)
		b.Line("$0 = true", ended)
		write(b)
		b.FinishEarly()
	})
	op.HoldFinal()
	op.OnFinish(func(b *Body) { b.Do(b.Invoke(end)) })
	op.task("app.onStop(() => app.spawnWorker($0))", "stop", func(b *Body) { b.Do(b.Invoke(end)) })
}

// HoldFinal says that the block ends its outputs itself, with Body.Finish.
func (op *Operator) HoldFinal() { op.holdsFinal = true }

// Shared says that several tasks may be inside the operator at once, as they must be in a Gate.
// Otherwise one that has state and can wait takes a lock, as it does on IBM Streams.
func (op *Operator) Shared() { op.shared = true }

// Guard admits one task at a time to a function of a Shared operator.
func (op *Operator) Guard(r *js.Routine) { op.guarded = append(op.guarded, r) }

// Exclusive says that the operator holds something that is not state, such as an open file, and
// takes a lock as if it had state.
func (op *Operator) Exclusive() { op.exclusive = true }

// Control says that an input port only steers the operator, so that a feedback loop may end there.
func (op *Operator) Control(port int) {
	if op.controls == nil {
		op.controls = map[int]bool{}
	}
	op.controls[port] = true
}

// SetUpFirst runs the operator's Setup before that of the operators around it, whose state clauses
// may then rely on it.
func (op *Operator) SetUpFirst() { op.early = true }

// Func declares a function of the operator, for Body.Invoke to call. Write gets the parameters.
func (op *Operator) Func(hint string, params []string, write func(b *Body, params []js.Expr)) *js.Routine {
	r := op.routine(hint)
	for _, param := range params {
		r.Param(param)
	}
	op.c.pending = append(op.c.pending, func() { write(op.newBody(r.Body), r.Params) })
	return r
}

func (op *Operator) routine(hint string) *js.Routine {
	r := op.c.NewRoutine(hint)
	r.Body.Pos = op.Pos
	op.routines.Define(r)
	return r
}

// Task declares a thread of the operator, such as a source's. The application runs until all have ended.
func (op *Operator) Task(verb string, write func(b *Body)) {
	if op.isSource = true; op.Recovers() && op.finished.Text == "" {
		op.finished = op.State("finished", js.Bool(false))
	}
	op.task("app.spawn($0)", verb, func(b *Body) {
		if op.Recovers() {
			b.Line("if ($0) return", op.finished)
		}
		write(b)
	})
}

// Timer declares a task that does not keep the application running. Each time that it wakes, it
// should enter the operator through an Entry.
func (op *Operator) Timer(verb string, write func(b *Body)) {
	op.task("app.spawnTimer($0)", verb, write)
}

func (op *Operator) task(start, verb string, write func(b *Body)) {
	op.tasks++
	r := op.Func(js.Camel(verb, op.word()), nil, func(b *Body, _ []js.Expr) {
		b.Task = true
		write(b)
	})
	r.MayWait()
	op.starts.Line(start, r.Name)
}

// Entry is a Func that runs under the operator's lock, if it has one, as the ports' functions do.
func (op *Operator) Entry(hint string, write func(b *Body)) *js.Routine {
	r := op.Func(hint, nil, func(b *Body, _ []js.Expr) { b.entering(write) })
	op.entries = append(op.entries, r)
	return r
}

// eachCode calls visit for the operator's expressions that have one operation.
func (op *Operator) eachCode(kind code.Op, visit func(*code.Expr)) {
	op.Code(func(e *code.Expr) {
		if e.Op == kind {
			visit(e)
		}
	})
}

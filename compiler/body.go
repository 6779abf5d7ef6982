package compiler

import (
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/logic"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The two markers, as generated code holds them.
var (
	WindowMarker = js.Quote("WindowMarker")
	FinalMarker  = js.Quote("FinalMarker")
)

// Body writes one function of an operator.
type Body struct {
	*logic.Body
	op *Operator
	// inFlight says that the code being written is within InFlight.
	inFlight bool
}

func (op *Operator) newBody(w *js.Writer) *Body {
	b := &Body{Body: op.c.NewBody(w), op: op}
	b.Pos = op.Pos
	b.Operator, b.History, b.Context.Submit = op.Record, op.history, b.submitCall
	return b
}

// Submit sends a tuple to an output port. Nothing may change the tuple afterwards.
func (b *Body) Submit(port int, tuple js.Expr) {
	b.sending(true, func() { b.op.outlets[port].submit(b, tuple) })
}

// Punctuate sends a marker to an output port.
func (b *Body) Punctuate(port int, marker js.Expr) {
	if b.HearsMarkers(port) || b.op.outlets[port].isGuarded() {
		b.sending(false, func() { b.op.outlets[port].punctuate(b, marker) })
	}
}

// PunctuateAll sends a marker to every output port.
func (b *Body) PunctuateAll(marker js.Expr) {
	for port := range b.op.outlets {
		b.Punctuate(port, marker)
	}
}

// Await holds the task back while a condition is true. Whoever changes that notifies the signal.
func (b *Body) Await(while, signal js.Expr) {
	b.Routine.MayWait()
	b.Line("while ($0) yield $1", while, signal)
}

// Finish ends every output port.
func (b *Body) Finish() { b.PunctuateAll(FinalMarker) }

// FinishEarly ends every output port although some input is still open.
func (b *Body) FinishEarly() {
	b.op.endWatermarks(b)
	b.Finish()
}

// FinishSource ends the outputs of a source, with a window marker first if asked. A source that is
// stopped from outside sends neither.
func (b *Body) FinishSource(windowMarker bool) {
	b.FinishSourceUnless(js.F("app.stopping"), windowMarker)
}

// FinishSourceUnless is FinishSource for a source that has its own way to tell that it was cut short.
func (b *Body) FinishSourceUnless(cutShort js.Expr, windowMarker bool) {
	if !b.op.outputsHearMarkers() && b.op.finished.Text == "" {
		return
	}
	if b.Line("if ($0) return", cutShort); b.op.finished.Text != "" {
		b.Line("$0 = true", b.op.finished)
	}
	if windowMarker {
		b.Punctuate(0, WindowMarker)
	}
	b.Finish()
}

// OutputTuple builds the tuple that the output clause describes. Unassigned gives the attributes
// that it leaves out; if nil, they take their default values.
func (b *Body) OutputTuple(port int, unassigned func(schema.Attribute) js.Expr) js.Expr {
	output := b.op.Outputs[port]
	values := make([]js.Expr, len(output.Type.Attributes))
	for i, attribute := range output.Type.Attributes {
		switch e := output.Assignments[i]; {
		case e != nil:
			values[i] = b.Kept(e)
		case unassigned != nil:
			values[i] = unassigned(attribute)
		default:
			values[i] = b.op.Codec.Zero(attribute.Type)
		}
	}
	return codec.Tuple(output.Type, values)
}

// OutputFunctions says what the operator's output functions that take no arguments stand for.
func (b *Body) OutputFunctions(values map[string]js.Expr) {
	b.Substitute = func(e *code.Expr) (js.Expr, bool) {
		value, ok := values[e.Name]
		return value, ok && e.Op == code.OutputFunction
	}
}

// Condition writes a boolean parameter, or gives the zero Expr if there is none.
func (b *Body) Condition(e *code.Expr) js.Expr {
	if e == nil {
		return js.Expr{}
	}
	b.Pos = e.Pos
	return b.Expr(e)
}

// submitCall writes a call of submit in a logic clause.
func (b *Body) submitCall(e *code.Expr) {
	item, port := e.Args[0], e.Args[1]
	if i, fixed := port.Value.(int64); fixed {
		if out := b.op.outlets[i]; out.loans[item] {
			b.sending(true, func() { out.lend(b, b.Expr(item)) })
		} else {
			b.send(int(i), item.Type, b.Kept(item))
		}
		return
	}
	value := b.Once("item", b.Kept(item))
	number := b.Once("port", b.Expr(port))
	b.Open("switch ($0)", number)
	for i, out := range b.op.outlets {
		if item.Type == schema.Punctuation || item.Type == out.Type {
			b.Open("case $0:", i)
			b.send(i, item.Type, value)
			b.Line("break")
			b.Close()
		}
	}
	b.Line("default: @errors.badPort($0)", number)
	b.Close()
}

func (b *Body) send(port int, t *schema.Type, item js.Expr) {
	if t == schema.Punctuation {
		b.Punctuate(port, item)
	} else {
		b.Submit(port, item)
	}
}

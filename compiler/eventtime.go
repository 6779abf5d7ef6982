package compiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Event time spreads downstream from an @eventTime operator, along the streams that keep its
// attribute, as far as the next such operator. Watermarks are calls of their own (watermark.go),
// written only on the way from the annotation to a port that acts on them.

// EventTime says where the tuples of a stream hold their time.
type EventTime struct {
	// Tick is the number of nanoseconds in one unit of Ticks.
	Tick       int
	resolution string
	path       []string
	t          *schema.Type
}

var resolutions = map[string]int{"Milliseconds": 1e6, "Microseconds": 1e3, "Nanoseconds": 1}

// IsTimestamp reports whether the attribute is a timestamp, and not a number of ticks.
func (t *EventTime) IsTimestamp() bool { return t.t.Kind == schema.Timestamp }

// Ticks is the time of a tuple, as a 64-bit integer.
func (t *EventTime) Ticks(tuple js.Expr) js.Expr {
	for _, name := range t.path {
		tuple = js.Property(tuple, name)
	}
	if t.IsTimestamp() {
		return js.F("@watermarks.nanoseconds($0)", tuple)
	}
	return tuple
}

// typeIn is the type that the attribute has in a stream, or nil.
func (t *EventTime) typeIn(stream *schema.Type) *schema.Type {
	for _, name := range t.path {
		if stream = stream.Attribute(name); stream == nil {
			return nil
		}
	}
	return stream
}

// EventTime returns the event time of an input, or nil. It is known once all blocks are declared.
func (op *Operator) EventTime(port int) *EventTime { return op.inlets[port].time }

// LacksEventTime reports that something needs event time on an input that has none.
func (op *Operator) LacksEventTime(port int, pos diag.Pos, what string) {
	if op.c.isWhole() {
		op.Errorf(pos, "no-event-time", "%s needs event time, which `%s` does not have", what, op.Inputs[port].Name).
			Hint("put `@eventTime` on an operator upstream, and keep its attribute in every stream from there to here")
	}
}

func (op *Operator) declareEventTime(annotation *pipes.Annotation) {
	if !op.checkAnnotation(annotation, map[string]wanted{
		"eventTimeAttribute": {"the name of an attribute", func(e *code.Expr) bool { return wordOf(e) != "" }},
		"resolution":         oneOf("Milliseconds", "Microseconds", "Nanoseconds"),
		"lag":                ofKind(schema.Float64), "minimumGap": ofKind(schema.Float64),
	}) {
		return
	}
	time := op.readEventTime(annotation)
	if time == nil {
		return
	}
	source := &watermarkSource{annotation: annotation}
	for _, out := range op.outlets {
		out.source = source
		op.spreadEventTime(out, time, annotation.Pos)
	}
	if len(op.inlets) == 0 {
		op.resolveEventTimes()
	}
}

func (op *Operator) readEventTime(annotation *pipes.Annotation) *EventTime {
	attribute, resolution := annotation.Params.Value("eventTimeAttribute"), wordOf(annotation.Params.Value("resolution"))
	if attribute == nil || len(op.Outputs) == 0 {
		op.Errorf(annotation.Pos, "bad-annotation", "`@eventTime` needs an `eventTimeAttribute`, which is an attribute of the operator's outputs")
		return nil
	}
	name := wordOf(attribute)
	time := &EventTime{path: strings.Split(name, "."), resolution: cmp.Or(resolution, "Milliseconds")}
	time.Tick = resolutions[time.resolution]
	time.t = time.typeIn(op.Outputs[0].Type)
	for _, output := range op.Outputs {
		if t := time.typeIn(output.Type); t == nil || t != time.t || !t.Is(schema.Timestamp, schema.Int64, schema.Uint64) {
			op.Errorf(attribute.Pos, "bad-annotation", "every output must have `%s`, as the same one of timestamp, int64 and uint64", name)
			return nil
		}
	}
	if time.IsTimestamp() {
		if time.Tick = 1; resolution != "" && resolution != "Nanoseconds" {
			op.Errorf(annotation.Pos, "bad-annotation", "the resolution of a timestamp is Nanoseconds")
		}
	}
	return time
}

func (op *Operator) spreadEventTime(from *outlet, time *EventTime, pos diag.Pos) {
	from.time = time
	for pending := []*outlet{from}; len(pending) > 0; pending = pending[1:] {
		for _, in := range pending[0].consumers {
			if known := in.time; known != nil && (known.Tick != time.Tick || !slices.Equal(known.path, time.path)) {
				op.Errorf(pos, "bad-annotation", "this event time meets another, with a different attribute or resolution, at `%s`", in.op.Name)
			}
			if in.time != nil || in.op.Annotation("eventTime") != nil {
				continue
			}
			in.time = time
			for _, out := range in.onward() {
				if out.time == nil && time.typeIn(out.Type) == time.t {
					out.time, pending = time, append(pending, out)
				}
			}
		}
	}
}

// onward returns the ports by which watermarks go on from an input.
func (in *inlet) onward() []*outlet {
	switch op := in.op; op.Kind {
	case pipes.Parallel:
		return op.edges(pipes.GraphInput)[in.index].outlets
	case pipes.GraphOutput:
		return []*outlet{op.region.outlets[slices.Index(op.region.edges(pipes.GraphOutput), op)]}
	default:
		return op.outlets
	}
}

// backward is the reverse of onward.
func (out *outlet) backward() []*inlet {
	switch op := out.op; op.Kind {
	case pipes.Parallel:
		return op.edges(pipes.GraphOutput)[slices.Index(op.outlets, out)].inlets
	case pipes.GraphInput:
		return []*inlet{op.region.inlets[slices.Index(op.region.edges(pipes.GraphInput), op)]}
	default:
		return op.inlets
	}
}

// resolveEventTimes turns each call of getEventTime into a reading of the event-time attribute.
func (op *Operator) resolveEventTimes() {
	var times []*EventTime
	for _, in := range op.inlets {
		times = append(times, in.time)
	}
	for _, out := range op.outlets {
		times = append(times, out.time)
	}
	op.eachCode(code.Builtin, func(call *code.Expr) {
		if call.Name != "spl.eventtime::getEventTime" {
			return
		}
		i := slices.IndexFunc(times, func(time *EventTime) bool { return time != nil && time.typeIn(call.Args[0].Type) == time.t })
		if i >= 0 {
			*call = *times[i].timestampOf(call.Args[0])
		} else if op.c.isWhole() {
			op.Errorf(call.Pos, "no-event-time", "this tuple has no event time here").Hint("put `@eventTime` on an operator upstream")
		}
	})
}

func (t *EventTime) timestampOf(tuple *code.Expr) *code.Expr {
	attribute := tuple
	for _, name := range t.path {
		attribute = attribute.Select(name)
	}
	if t.IsTimestamp() {
		return attribute
	}
	rows := builtin.Named("spl.eventtime::toTimestamp")
	row := rows[slices.IndexFunc(rows, func(row *builtin.Row) bool { return strings.Contains(row.Signature, "("+t.t.String()) })]
	return &code.Expr{
		Op: code.Builtin, Name: row.Qualified(), Type: schema.Of(schema.Timestamp), Pos: tuple.Pos, Overload: &code.Overload{Signature: row.Signature},
		Args: []*code.Expr{attribute, code.Const(schema.EnumOf(t.resolution), t.resolution)},
	}
}

// isWhole reports whether every operator has code. One that has none passes no event time on.
func (c *compilation) isWhole() bool {
	return !slices.ContainsFunc(c.operators, func(op *Operator) bool { return op.unbound })
}

package topology

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func (o *operator) source() {
	c := o.callable(sourceRole)
	submit := submitAll
	if !o.isJava && o.InConsistentRegion() {
		o.Rewinds()
		submit = submitRewindably
	}
	o.Task("run", func(b *compiler.Body) {
		submit(b, c)
		b.FinishSource(false)
	})
}

// submitRewindably lets no checkpoint come between a step of the source, which may wait, and its tuple.
func submitRewindably(b *compiler.Body, c *callable) {
	var tuple js.Expr
	b.Open("for (;;)")
	b.InFlight(func() {
		tuple = b.Const("tuple", b.Wait(js.F("$0.next()", c.instance)))
		b.If(tuple, func() { b.Submit(0, tuple) })
	})
	b.Line("if (!$0) break", tuple)
	b.BetweenTuples()
	b.GiveWay()
	b.Close()
}

func submitAll(b *compiler.Body, c *callable) {
	tuple := js.Name(b.Local("tuple"))
	b.Open("for (let $0; ($0 = $1); )", tuple, b.Wait(js.F("$0.next()", c.instance)))
	b.Submit(0, tuple)
	b.GiveWay()
	b.Close()
}

func (o *operator) periodicSource() {
	c := o.callable(sourceRole)
	period, delay, iterations := o.Setting("period"), o.Setting("initDelay"), o.Setting("iterations")
	o.Task("run", func(b *compiler.Body) {
		if delay.Text != "" {
			b.Do(b.Wait(js.F("app.rest($0)", delay)))
		}
		due, round := b.Let("due", js.F("app.now()")), js.Name(b.Local("round"))
		b.Open("for (let $0 = 1; !app.stopping; $0++)", round)
		submitAll(b, c)
		if iterations.Text != "" {
			b.Line("if ($0 === $1) break", round, iterations)
		}
		if period.Text != "" {
			b.Line("$0 += $1", due, period)
		}
		b.Do(b.Wait(js.F("app.rest($0 - app.now())", due)))
		b.Close()
		b.FinishSource(false)
	})
}

func (o *operator) mapTuples() {
	o.ForwardMarkers(0)
	if delay, throttles := o.javaThrottle(); throttles {
		due := o.Const("throttle", js.F("{ due: 0 }"))
		o.Exclusive()
		o.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
			b.Do(b.Wait(js.F("app.sleepUntil($0.due)", due)))
			b.Line("$0.due = app.now() + $1", due, js.Float(delay))
			b.Submit(0, tuple)
		})
		return
	}
	o.onResult(o.callable(mapRole), nil, func(b *compiler.Body, _, call js.Expr) { submitAny(b, call) })
}

func submitAny(b *compiler.Body, call js.Expr) {
	result := b.Once("result", call)
	b.If(result, func() { b.Submit(0, result) })
}

func (o *operator) flatMap() {
	o.ForwardMarkers(0)
	o.onResult(o.callable(flatMapRole), nil, func(b *compiler.Body, _, call js.Expr) {
		item := js.Name(b.Local("item"))
		b.Open("for (const $0 of $1)", item, call)
		b.Submit(0, item)
		b.Close()
	})
}

func (o *operator) filter() {
	o.ForwardMarkers(0)
	c := o.callable(filterRole)
	o.onResult(c, nil, func(b *compiler.Body, tuple, call js.Expr) {
		b.Open("if ($0)", c.unlessSkipped(b, "matches", call))
		if b.Submit(0, tuple); len(o.Outputs) > 1 {
			b.Next("else")
			b.Submit(1, tuple)
		}
		b.Close()
	})
}

func (o *operator) split() {
	o.ForwardMarkers(0)
	o.onResult(o.callable(splitRole), nil, func(b *compiler.Body, tuple, call js.Expr) {
		number := b.Const("number", call)
		b.Line("if ($0 < 0) return", number)
		b.Open("switch ($0 % $1)", number, len(o.Outputs))
		for port := range o.Outputs {
			b.Open("case $0:", port)
			b.Submit(port, tuple)
			b.Line("break")
			b.Close()
		}
		b.Close()
	})
}

func (o *operator) punctor() {
	before, replace := compiler.Constant(o.Operator, "before", true), compiler.Constant(o.Operator, "replace", false)
	c := o.callable(punctuateRole)
	o.onResult(c, nil, func(b *compiler.Body, tuple, call js.Expr) {
		marks := b.Once("marks", c.unlessSkipped(b, "marks", call))
		mark := func() { b.If(marks, func() { b.Punctuate(0, compiler.WindowMarker) }) }
		switch {
		case replace:
			mark()
			b.If(js.F("!$0", marks), func() { b.Submit(0, tuple) })
		case before:
			mark()
			b.Submit(0, tuple)
		default:
			b.Submit(0, tuple)
			mark()
		}
	})
}

func (o *operator) forEach() {
	writes, tag := compiler.Constant(o.Operator, "writePunctuations", false), compiler.Constant(o.Operator, "writeTag", "")
	c := o.callable(forEachRole)
	var onMarker func(b *compiler.Body, marker string)
	if writes || c.punctuated {
		onMarker = func(b *compiler.Body, marker string) {
			if writes {
				b.Line("app.printLine($0)", js.QuoteBytes(tag+"Punctuation received: "+marker))
			}
			if c.punctuated && marker == "WindowMarker" {
				b.Do(c.invoke(b, "punctuate"))
			}
		}
	}
	o.onResult(c, onMarker, func(b *compiler.Body, _, call js.Expr) { b.Do(call) })
}

const hashName = "__spl_hash"

func (o *operator) addHash() {
	if t := o.Outputs[0].Type.Attribute(hashName); t == nil || !t.Is(schema.Int32, schema.Int64) {
		o.refuse("the output of `HashAdder` must have an int32 or int64 `%s`", hashName)
		return
	}
	o.ForwardMarkers(0)
	if !o.copies(hashName) {
		return
	}
	c := o.callable(hashRole)
	o.onResult(c, nil, func(b *compiler.Body, tuple, call js.Expr) {
		b.Submit(0, o.copied(tuple, c.unlessSkipped(b, "hash", call)))
	})
}

func (o *operator) passThrough() {
	o.ForwardMarkers(0)
	if o.copies("") {
		o.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { b.Submit(0, o.copied(tuple, js.Expr{})) })
	}
}

// copies reports whether the input has all the attributes of the output, but for one. If not, that is an error.
func (o *operator) copies(except string) bool {
	for _, attribute := range o.Outputs[0].Type.Attributes {
		if attribute.Name != except && o.Inputs[0].Type.Attribute(attribute.Name) != attribute.Type {
			o.refuse("`%s` must come from the input, which has no such %s", attribute.Name, attribute.Type)
			return false
		}
	}
	return true
}

func (o *operator) copied(tuple, hash js.Expr) js.Expr {
	t := o.Outputs[0].Type
	if t == o.Inputs[0].Type && hash.Text == "" {
		return tuple
	}
	var values []js.Expr
	for _, attribute := range t.Attributes {
		if attribute.Name == hashName && hash.Text != "" {
			values = append(values, hash)
		} else {
			values = append(values, js.Property(tuple, attribute.Name))
		}
	}
	return codec.Tuple(t, values)
}

func (o *operator) refuse(format string, args ...any) {
	o.Errorf(o.Pos, "bad-parameters", format, args...)
	o.Abandon()
}

// onResult has each tuple go to a callable, and writes what is done with the call. OnMarker may be nil.
func (o *operator) onResult(c *callable, onMarker func(b *compiler.Body, marker string), use func(b *compiler.Body, tuple, call js.Expr)) {
	process := func(b *compiler.Body, tuple js.Expr) { use(b, tuple, c.invoke(b, "call", tuple)) }
	if c.batched {
		r := o.Func(js.Camel("process", o.Named()), []string{"tuple"}, func(b *compiler.Body, params []js.Expr) { process(b, params[0]) })
		o.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { b.Do(c.invoke(b, "offer", tuple, js.Name(r.Name))) })
	} else {
		o.OnTuple(0, process)
	}
	if !c.batched && onMarker == nil {
		return
	}
	handle := func(marker string) func(*compiler.Body) {
		return func(b *compiler.Body) {
			if c.batched {
				b.Do(c.invoke(b, "drain"))
			}
			if onMarker != nil {
				onMarker(b, marker)
			}
		}
	}
	o.OnWindowMarker(0, handle("WindowMarker"))
	o.OnFinalMarker(0, handle("FinalMarker"))
}

// Package bindings is the way through for operators that have no block: the code that calls the
// user's own JavaScript for them, and the scaffold in which the user writes it.
package bindings

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Fallback gives a binding to every node for which blocks has nothing.
func Fallback(blocks compiler.Blocks) compiler.Blocks {
	return func(node *pipes.Node) compiler.Block {
		if block := blocks(node); block != nil {
			return block
		}
		return compiler.BlockFunc(declare)
	}
}

// bound is an operator whose work a binding does.
type bound struct {
	*compiler.Operator
	// binding is the runtime's Binding, and latest holds the last tuple of each input.
	binding js.Expr
	latest  []js.Expr
	// donors has an entry for each set of inputs that share an attribute with an output.
	donors []donor
}

// donor holds the last tuple that came on any of some inputs.
type donor struct {
	ports  []int
	latest js.Expr
}

func declare(op *compiler.Operator) {
	o := &bound{Operator: op}
	for _, input := range op.Inputs {
		o.latest = append(o.latest, op.State("latest "+input.Name, op.Codec.Zero(input.Type)))
	}
	o.findDonors()
	create := op.Setup.Module.Bind(&js.Binding{
		Name: op.Kind, Export: js.ExportName(op.Kind), Uses: invocation(op.Node, op.InConsistentRegion()),
		Stub: func(w *js.Writer) { operatorStub(w, op.Node, op.InConsistentRegion()) },
	})
	record := op.Record()
	described := []js.Field{{Name: "params", Value: o.params()}, {Name: "inputs", Value: o.inputs()}, {Name: "outputs", Value: o.outputs()}}
	// A source that was promised nothing starts afresh, so that a ReplayableStart can log for it.
	saves := op.Recovers() && (len(op.Inputs) > 0 || op.AsksForRecovery())
	if saves {
		described = append(described, js.Field{Name: "saving", Value: js.Quote(map[bool]string{true: "required", false: "wanted"}[op.InConsistentRegion()])})
	}
	o.binding = op.Const("binding", js.F("new @bound.Binding(app, $0, $1, $2)", create, record, js.Object(described...)))
	if saves {
		if op.Keep(o.binding); len(op.Inputs) == 0 {
			op.Rewinds()
		}
	}
	deliver := op.Entry(op.Named("deliver"), o.deliver)
	call := func(b *compiler.Body, handler string, args ...js.Expr) {
		b.Line("$0.call($1)", o.binding, append([]js.Expr{js.Quote(handler)}, args...))
		b.Do(b.Invoke(deliver))
	}
	// Each task first waits for the binding to be made, which may take a while.
	if len(op.Inputs) == 0 {
		op.Task("run", func(b *compiler.Body) {
			b.Do(b.Invoke(deliver))
			call(b, "run")
			b.FinishSource(false)
		})
		return
	}
	op.Timer("watch", func(b *compiler.Body) {
		b.Open("for (;;)")
		b.Do(b.Invoke(deliver))
		b.Line("yield $0.unprompted", o.binding)
		b.Close()
	})
	for i, input := range op.Inputs {
		port := js.Integer(int64(i))
		op.OnTuple(i, func(b *compiler.Body, tuple js.Expr) {
			b.Do(b.Invoke(deliver))
			b.Line("$0 = $1", o.latest[i], tuple)
			for _, d := range o.donors {
				if len(d.ports) > 1 && slices.Contains(d.ports, i) {
					b.Line("$0 = $1", d.latest, tuple)
				}
			}
			call(b, "onTuple", op.Codec.Apply("export", input.Type, tuple), port)
		})
		onMarker := func(marker js.Expr) func(*compiler.Body) {
			return func(b *compiler.Body) {
				b.Do(b.Invoke(deliver))
				call(b, "onPunct", marker, port)
			}
		}
		op.OnWindowMarker(i, onMarker(compiler.WindowMarker))
		op.OnFinalMarker(i, onMarker(compiler.FinalMarker))
	}
	op.OnFinish(func(b *compiler.Body) { call(b, "finish") })
}

// deliver sends on what the binding submits, until its handler has ended.
func (o *bound) deliver(b *compiler.Body) {
	item := js.Name(b.Local("item"))
	b.Open("for (let $0; ($0 = $1); )", item, b.Wait(js.F("$0.next()", o.binding)))
	for port := range o.Outputs {
		var test js.Expr
		if len(o.Outputs) > 1 {
			test = js.F("$0.port === $1", item, port)
		}
		b.If(test, func() {
			b.Open("if ($0.tuple)", item)
			b.Submit(port, js.Property(item, "tuple"))
			b.Next("else")
			b.Punctuate(port, compiler.WindowMarker)
			b.Close()
		})
	}
	b.BetweenTuples()
	b.Close()
}

func portFields(name string, t *schema.Type) []js.Field {
	var attributes []js.Field
	for _, attribute := range t.Attributes {
		attributes = append(attributes, js.Field{Name: attribute.Name, Value: js.Quote(attribute.Type.String())})
	}
	return []js.Field{{Name: "name", Value: js.Quote(name)}, {Name: "attributes", Value: js.Object(attributes...)}}
}

func (o *bound) inputs() js.Expr {
	var ports []js.Expr
	for _, input := range o.Inputs {
		fields := portFields(input.Name, input.Type)
		if window := input.Window; window != nil {
			parts := []js.Field{{Name: "kind", Value: js.Quote(window.Kind)}, {Name: "partitioned", Value: js.Bool(window.Partitioned)}}
			for i, policy := range []*pipes.Property{window.Eviction, window.Trigger} {
				if policy != nil {
					parts = append(parts, js.Field{Name: []string{"eviction", "trigger"}[i], Value: js.Object(o.property(policy))})
				}
			}
			for _, option := range window.Options {
				parts = append(parts, o.property(option))
			}
			fields = append(fields, js.Field{Name: "window", Value: js.Object(parts...)})
		}
		ports = append(ports, js.Object(fields...))
	}
	return js.Array(ports...)
}

func (o *bound) outputs() js.Expr {
	var ports []js.Expr
	for _, output := range o.Outputs {
		build := o.callback("build "+output.Name, []string{"given"}, func(b *compiler.Body, params []js.Expr) js.Expr {
			values := make([]js.Expr, len(output.Type.Attributes))
			for i, attribute := range output.Type.Attributes {
				if e := output.Assignments[i]; e != nil {
					values[i] = b.Kept(e)
				} else {
					values[i] = js.F("Object.hasOwn($0, $1) ? $2 : $3", params[0], js.Quote(attribute.Name),
						o.Codec.ImportAttribute(attribute, params[0]), o.inherited(attribute))
				}
			}
			return codec.Tuple(output.Type, values)
		})
		ports = append(ports, js.Object(append(portFields(output.Name, output.Type), js.Field{Name: "build", Value: build})...))
	}
	return js.Array(ports...)
}

// donorOf gives the inputs that have an attribute, and the index of their donor, or -1.
func (o *bound) donorOf(attribute schema.Attribute) (ports []int, index int) {
	for i, input := range o.Inputs {
		if input.Type.Attribute(attribute.Name) == attribute.Type {
			ports = append(ports, i)
		}
	}
	return ports, slices.IndexFunc(o.donors, func(d donor) bool { return slices.Equal(d.ports, ports) })
}

func (o *bound) findDonors() {
	for _, output := range o.Outputs {
		for _, attribute := range output.Type.Attributes {
			ports, known := o.donorOf(attribute)
			if ports == nil || known >= 0 {
				continue
			}
			latest := o.latest[ports[0]]
			if len(ports) > 1 {
				latest = o.State("latest with "+attribute.Name, o.Codec.Zero(o.Inputs[ports[0]].Type))
			}
			o.donors = append(o.donors, donor{ports, latest})
		}
	}
}

// inherited is the value of an attribute that the binding leaves out: that of the last input tuple that had it, or the default.
func (o *bound) inherited(attribute schema.Attribute) js.Expr {
	if _, i := o.donorOf(attribute); i >= 0 {
		return js.Property(o.donors[i].latest, attribute.Name)
	}
	return o.Codec.Zero(attribute.Type)
}

// callback declares a function that the runtime calls on the binding's behalf, and that cannot wait.
func (o *bound) callback(hint string, params []string, result func(*compiler.Body, []js.Expr) js.Expr) js.Expr {
	r := o.Func(o.Named(hint), params, func(b *compiler.Body, params []js.Expr) {
		for i, input := range o.Inputs {
			b.Bind(input.Tuple, o.latest[i])
		}
		b.Substitute = func(e *code.Expr) (js.Expr, bool) { return o.substitute(b, e) }
		b.Line("return $0", result(b, params))
	})
	r.OnWait(func() {
		o.Errorf(o.Pos, "unsupported", "`block` cannot be called in the parameters or outputs of an operator that needs a binding")
	})
	return js.Name(r.Name)
}

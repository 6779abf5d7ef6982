package compiler

import (
	"cmp"
	"slices"
	"sync"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The channels of a region and the branches of a ThreadedSplit are lanes. If they may move to worker threads
// (mobility.go), each is made by a factory that touches nothing of the application but its settings and
// functions, and calls what is downstream through an object of exits. A worker thread runs the application's
// own factory only as far as a line that returns those. The runtime decides when lanes move (threading.mjs).

// lanes belongs to a region or a ThreadedSplit whose lanes may move.
type lanes struct {
	owner *Operator
	// reached holds the operators in the lanes and downstream of them.
	reached []*Operator
	// all is the array of the lanes, and factory is the field that tells a worker thread how to make them.
	all     js.Expr
	factory js.Field
	// makers write the factories.
	makers []*laneMaker
	exits  js.Expr
	// collectors are the functions in exits.
	collectors []*js.Routine
	// counting is where each tuple is counted before it is dealt.
	counting *js.Writer
	// carriesTables says that tuples with sets or maps cross, which a plain copy between threads would spoil.
	carriesTables bool
}

// laneMaker is the factory of a lane.
type laneMaker struct {
	members, entrances []*Operator
	// ending is where it returns the lane.
	ending *js.Writer
}

func (c *compilation) newLanes(owner *Operator, reached []*Operator) *lanes {
	return &lanes{
		owner: owner, reached: reached, exits: js.Name(c.Global(owner.Named("exits"))), counting: c.NewWriter(),
		carriesTables: slices.ContainsFunc(owner.inlets, (*inlet).holdsTables),
	}
}

func (in *inlet) holdsTables() bool { return in.Type.Holds(schema.Set, schema.Map) }

// count writes what must come before a tuple is dealt. It does nothing for nil.
func (l *lanes) count(b *Body) {
	if l != nil {
		b.Include(l.counting)
	}
}

// leaveBy writes how an item leaves a lane through this operator, given the channel's number. If the lane may move,
// that is written in a function of home, which stays on the main thread.
func (op *Operator) leaveBy(l *lanes, home *Operator, kind string, write func(b *Body, item, channel js.Expr)) func(*Body, js.Expr) {
	var channel js.Expr
	if kind == "" && home.sender.Text != "" {
		channel = js.F("$0.index", home.channel)
	}
	if l == nil {
		return func(b *Body, item js.Expr) { write(b, item, channel) }
	}
	params := []string{itemName(op, op.Inputs[0].Type, kind)}
	if channel.Text != "" {
		params = append(params, "index")
	}
	r := home.Func(js.Camel("collect", op.Inputs[0].Name, kind), params, func(b *Body, params []js.Expr) {
		write(b, params[0], params[len(params)-1])
	})
	l.collectors, l.carriesTables = append(l.collectors, r), l.carriesTables || op.inlets[0].holdsTables()
	return func(b *Body, item js.Expr) {
		b.Do(b.InvokeAs(r, js.Property(l.exits, r.Name), []js.Expr{item, channel}[:len(params)]...))
	}
}

// finishLanes ends the factories of lanes, and offers the runtime those in which, and after which, nothing waits.
func (c *compilation) finishLanes() {
	var offered []js.Field
	shapes := sync.OnceValue(c.declareShapes)
	for _, op := range c.operators {
		l := op.lanes
		moves := l != nil && l.neverWaits() && len(c.Bindings()) == 0
		if op.maker != nil {
			op.maker.finish(moves)
		}
		if l == nil {
			continue
		}
		for _, maker := range l.makers {
			maker.finish(moves)
		}
		var exits []js.Field
		for _, r := range l.collectors {
			exits = append(exits, js.Field{Name: r.Name, Value: js.Name(r.Name)})
		}
		slices.SortFunc(exits, func(a, b js.Field) int { return cmp.Compare(a.Name, b.Name) })
		if moves || exits != nil {
			c.Settings.Line("const $0 = $1", l.exits, js.Object(exits...))
		}
		if moves {
			offered = append(offered, js.Field{Name: op.Name, Value: l.offer(shapes())})
		}
	}
	if offered != nil {
		c.Settings.Comment("A worker thread makes only what has moved to it.")
		c.Settings.Line("if (app.host.isWorker) return $0", js.Object(offered...))
	}
}

// declareShapes declares what a Packer needs to know of the application's tables, if anything.
func (c *compilation) declareShapes() js.Expr {
	shapes := c.shapes()
	if shapes == nil {
		return js.Expr{}
	}
	name := js.Name(c.Global("shapes"))
	c.Settings.Line("const $0 = $1", name, js.Array(shapes...))
	return name
}

// offer declares the gauge that moves the lanes, and returns what a worker thread needs to make them.
func (l *lanes) offer(shapes js.Expr) js.Expr {
	op := l.owner
	shared := []js.Field{{Name: "exits", Value: l.exits}}
	if shapes.Text != "" {
		shared = append(shared, js.Field{Name: "shapes", Value: shapes})
	}
	options := slices.Clone(shared)
	if op.burst.Text != "" {
		options = append(options, js.Field{Name: "burst", Value: op.burst})
	}
	if l.carriesTables {
		options = append(options, js.Field{Name: "carriesTables", Value: js.Bool(true)})
	}
	l.counting.Line("$0.count()", op.Const("gauge", js.F("new @threading.Gauge(app, $0, $1, $2)", js.Quote(op.Name), l.all, js.Object(options...))))
	return js.Object(append([]js.Field{l.factory}, shared...)...)
}

func (m *laneMaker) finish(moves bool) {
	var fields []js.Field
	for _, edge := range m.entrances {
		for _, r := range edge.enters {
			fields = append(fields, js.Field{Name: r.Name, Value: js.Name(r.Name)})
		}
	}
	if m.ending.Blank(); moves {
		fields = append(fields, m.writeSaving()...)
	}
	m.ending.Line("return $0", js.Object(fields...))
}

// writeSaving writes the functions by which the state of a lane moves, if it has any.
func (m *laneMaker) writeSaving() []js.Field {
	var state []js.Field
	var parts []js.Expr
	for _, member := range m.members {
		state, parts = append(state, member.stateFields()...), append(parts, member.kept...)
	}
	saving := slices.Clone(state)
	for _, part := range parts {
		saving = append(saving, js.Field{Name: part.Text, Value: js.F("$0.save()", part)})
	}
	if saving == nil {
		return nil
	}
	w := m.ending
	save, restore := js.Name(w.Local("save")), js.Name(w.Local("restore"))
	w.Open("function $0()", save)
	w.Line("return $0", js.Object(saving...))
	w.Close()
	saved := js.Name(w.Local("saved"))
	w.Open("function $0($1)", restore, saved)
	if state != nil {
		w.Line("$0 = $1", js.Object(state...), saved)
	}
	for _, part := range parts {
		w.Line("$0.restore($1)", part, js.Property(saved, part.Text))
	}
	w.Close()
	return []js.Field{{Name: "save", Value: save}, {Name: "restore", Value: restore}}
}

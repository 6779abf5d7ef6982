package aggregate

import (
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// mean averages numbers of one type as IBM does. For floats and decimals its state is the running
// mean, whose last digits differ from those of sum / count. For the rest it is the sum.
type mean struct {
	c *codec.Codec
	t *schema.Type
}

// add gives the state after one more value, which count includes.
func (m mean) add(state, value, count js.Expr) js.Expr {
	switch {
	case m.t.IsIntegral():
		return js.F("@aggregating.addExactly($0, $1)", state, value)
	case m.t.IsComplex():
		return m.c.Binary("+", m.t, state, value)
	}
	return m.c.Binary("+", m.t, state, m.divide(m.c.Binary("-", m.t, value, state), count))
}

func (m mean) of(state, count js.Expr) js.Expr {
	switch {
	case m.t.IsIntegral():
		return js.F("@aggregating.truncatedMean($0, $1)", state, count)
	case m.t.IsComplex():
		return m.divide(state, count)
	}
	return state
}

func (m mean) divide(value, count js.Expr) js.Expr {
	if m.t.IsIntegral() {
		return js.F("@aggregating.truncatedMean($0, $1)", value, count)
	}
	return m.c.Binary("/", m.t, value, m.c.Cast(int32Type, m.t, count))
}

func (a *aggregate) average(name string, e *code.Expr) result {
	if e.Type.Kind == schema.List {
		return a.averageByElement(name, e)
	}
	m := mean{a.op.Codec, e.Type}
	cell := a.cell(name, m.c.Zero(m.t))
	a.step(func(t *tally) { t.set(cell, m.add(t.at(cell), t.value(e), t.count)) })
	return func(t *tally) js.Expr { return m.of(t.at(cell), t.count) }
}

func (a *aggregate) averageByElement(name string, e *code.Expr) result {
	m := mean{a.op.Codec, e.Type.Elem}
	cell := a.cell(name, js.Array())
	value, count := js.Name("value"), js.Name("count")
	a.step(func(t *tally) {
		list := t.argument(e)
		t.If(t.isFirst(), func() { t.set(cell, js.F("$0.map(() => ({ value: $1, count: 0 }))", list, m.c.Zero(m.t))) })
		t.Line("@aggregating.addToColumns($0, $1, (value, element, count) => $2)", t.at(cell), list, m.add(value, js.Name("element"), count))
	})
	return func(t *tally) js.Expr {
		return js.F("$0.map(({ value, count }) => $1)", t.at(cell), m.of(value, count))
	}
}

// deviation plans a standard deviation by Welford's method, in the arithmetic of the argument's type.
func (a *aggregate) deviation(name string, e *code.Expr, sample bool) result {
	m := mean{a.op.Codec, e.Type}
	c, zero := m.c, m.c.Zero(m.t)
	squares := a.shared("squares", e, func() string {
		state, squares := a.cell(js.Camel(name, "mean"), zero), a.cell(js.Camel(name, "squares"), zero)
		a.step(func(t *tally) {
			value := t.argument(e)
			before := t.Const("before", t.at(state))
			t.set(state, m.add(before, value, t.count))
			fromOld := c.Binary("-", m.t, value, m.of(before, js.F("$0 - 1", t.count)))
			fromNew := c.Binary("-", m.t, value, m.of(t.at(state), t.count))
			t.If(js.F("$0 > 1", t.count), func() { t.set(squares, c.Binary("+", m.t, t.at(squares), c.Binary("*", m.t, fromOld, fromNew))) })
		})
		return squares
	})
	return func(t *tally) js.Expr {
		if sample {
			return js.F("$0 > 1 ? $1 : $2", t.count, t.squareRoot(e, m.divide(t.at(squares), js.F("$0 - 1", t.count))), zero)
		}
		return t.squareRoot(e, m.divide(t.at(squares), t.count))
	}
}

// squareRoot calls SPL's own sqrt on a value of e's type.
func (t *tally) squareRoot(e *code.Expr, value js.Expr) js.Expr {
	if e.Type.Kind == schema.Float64 {
		return js.F("Math.sqrt($0)", value)
	}
	variance, row := &code.Var{Name: "variance", Type: e.Type, Storage: code.Local}, builtin.Named("spl.math::sqrt")[0]
	t.Bind(variance, value)
	return t.Expr(&code.Expr{
		Op: code.Builtin, Name: row.Qualified(), Type: e.Type, Pos: e.Pos, Args: []*code.Expr{variance.Read()},
		Overload: &code.Overload{Signature: row.Signature, Types: map[string]*schema.Type{"T": e.Type}},
	})
}

package aggregate

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

var int32Type = schema.Of(schema.Int32)

// result gives the value of an output function, once its steps have run.
type result = func(*tally) js.Expr

func (a *aggregate) makePlan() {
	for i, call := range a.calls {
		a.results = append(a.results, a.function(a.op.Outputs[0].Type.Attributes[i].Name, call))
	}
}

// function plans one output function. Its cells are named after the attribute.
func (a *aggregate) function(name string, call *code.Expr) result {
	switch call.Name {
	case "Count", "CountAll", "CountGroups", "CountByGroup":
		return func(t *tally) js.Expr { return t.counted(call.Name) }
	case "First", "Last", "Any":
		return a.pick(name, call.Args[0], call.Name == "First")
	case "Collect":
		cell := a.collection(name, js.Array())
		a.step(func(t *tally) { t.Line("$0.push($1)", t.at(cell), t.value(call.Args[0])) })
		return valueOf(cell)
	case "CountDistinct", "CollectDistinct", "CountByDistinct":
		return a.distinct(name, call)
	case "Sum":
		return a.sum(name, call.Args[0])
	case "Average":
		return a.average(name, call.Args[0])
	case "SampleStdDev", "PopulationStdDev":
		return a.deviation(name, call.Args[0], call.Name == "SampleStdDev")
	case "Custom":
		a.starts = append(a.starts, func(t *tally) { t.Do(t.Expr(call.Args[0])) })
		a.step(func(t *tally) { t.Do(t.Expr(call.Args[1])) })
		return func(t *tally) js.Expr { return t.Kept(call.Args[2]) }
	case "MinCount":
		return a.countExtreme(name, call.Args[0], ">")
	case "MaxCount":
		return a.countExtreme(name, call.Args[0], "<")
	}
	beats := ">"
	if strings.HasSuffix(call.Name, "Min") {
		beats = "<"
	}
	switch call.Name {
	case "Min", "Max":
		return a.extreme(name, call.Args[0], beats)
	case "ArgMin", "ArgMax":
		return a.argExtreme(name, call, beats)
	}
	return a.collectArgExtreme(name, call, beats)
}

// stepsCount reports whether any step needs to know how many tuples there have been.
func (a *aggregate) stepsCount() bool {
	return slices.ContainsFunc(a.calls, func(call *code.Expr) bool {
		switch call.Name {
		case "Last", "Any", "Collect", "CollectDistinct", "Count", "CountAll", "CountGroups", "CountByGroup", "CountDistinct", "CountByDistinct":
			return false
		case "First", "Custom":
			return a.running
		case "Sum":
			return call.Type.Kind == schema.List
		}
		return true
	})
}

func valueOf(cell string) result { return func(t *tally) js.Expr { return t.at(cell) } }

func (t *tally) counted(function string) js.Expr {
	grouped := len(t.groupBy) > 0
	switch {
	case function == "Count":
		return t.count
	case function == "CountAll" && t.running:
		return t.window.Size(t.partition)
	case function == "CountAll":
		return t.window.Total(t.partition)
	case function == "CountGroups" && grouped:
		return js.F("$0.length", t.groups)
	case function == "CountGroups":
		return js.Integer(1)
	case !grouped:
		return js.Array(t.counted("CountAll"))
	case t.running:
		return js.F("$0.map((each) => each.count)", t.groups)
	}
	return js.F("$0.map((each) => each.tuples.length)", t.groups)
}

// pick plans First or Last.
func (a *aggregate) pick(name string, e *code.Expr, first bool) result {
	end := map[bool]string{true: "first", false: "last"}[first]
	switch {
	case e.Op == code.Literal:
		return func(t *tally) js.Expr { return t.Kept(e) }
	case !a.running:
		a.starts = append(a.starts, func(t *tally) { t.pickFromEntries(name, end, e, first) })
		return func(t *tally) js.Expr { return t.picked[e] }
	case !isSteady(e):
		return valueOf(a.keep(name, a.op.Codec.Zero(e.Type), e, first))
	}
	tuple := a.op.Inputs[0].Tuple.Read()
	cell := a.shared(end, tuple, func() string { return a.keep(end, js.Name("null"), tuple, first) })
	return func(t *tally) js.Expr {
		t.read(t.at(cell))
		return t.Kept(e)
	}
}

// keep adds a cell for the first or the last value of an expression.
func (a *aggregate) keep(name string, blank js.Expr, e *code.Expr, first bool) string {
	cell := a.cell(name, blank)
	a.step(func(t *tally) {
		if !first {
			t.set(cell, t.value(e))
			return
		}
		value := t.argument(e)
		t.If(t.isFirst(), func() { t.set(cell, value) })
	})
	return cell
}

func (t *tally) pickFromEntries(name, end string, e *code.Expr, first bool) {
	if e.ReadsInput() {
		if _, known := t.ends[first]; !known {
			t.ends[first] = t.Const(end, map[bool]js.Expr{true: t.entries.Oldest(), false: t.entries.Newest()}[first])
		}
		t.read(t.ends[first])
	}
	// What a Custom's steps could change is evaluated before them.
	if t.picked[e] = t.value(e); !isSteady(e) && t.uses("Custom") {
		t.picked[e] = t.Const(name, t.picked[e])
	}
}

func (a *aggregate) distinct(name string, call *code.Expr) result {
	e, c := call.Args[0], a.op.Codec
	if call.Name == "CountByDistinct" {
		cell := a.collection(name, c.Collection(schema.MapOf(e.Type, int32Type), nil))
		a.step(func(t *tally) { t.Line("$0.set($1, ($0.get($1) ?? 0) + 1)", t.at(cell), t.argument(e)) })
		return func(t *tally) js.Expr {
			return js.F("@table.entries($0, $1).map((entry) => entry[1])", t.at(cell), c.Func("hash", e.Type))
		}
	}
	if call.Name == "CountDistinct" && e.Type.IsString() {
		cell := a.collection(name, js.F("@distinctStrings.create()"))
		a.step(func(t *tally) { t.Line("@distinctStrings.add($0, $1)", t.at(cell), t.value(e)) })
		return func(t *tally) js.Expr { return js.F("@distinctStrings.count($0)", t.at(cell)) }
	}
	set := schema.SetOf(e.Type)
	cell := a.shared("distinct", e, func() string {
		cell := a.collection(name, c.Collection(set, nil))
		a.step(func(t *tally) { t.Line("$0.add($1)", t.at(cell), t.value(e)) })
		return cell
	})
	if call.Name == "CountDistinct" {
		return func(t *tally) js.Expr { return js.F("$0.size", t.at(cell)) }
	}
	return func(t *tally) js.Expr { return c.Elements(set, t.at(cell)) }
}

func (a *aggregate) sum(name string, e *code.Expr) result {
	c := a.op.Codec
	if e.Type.Kind == schema.List {
		return a.byElement(name, e, func(x, y js.Expr) js.Expr { return c.Binary("+", e.Type.Elem, x, y) })
	}
	cell := a.cell(name, c.Zero(e.Type))
	a.step(func(t *tally) {
		if codec.HasNativeArithmetic(e.Type) {
			t.Line("$0 += $1", t.at(cell), t.value(e))
		} else {
			t.set(cell, c.Binary("+", e.Type, t.at(cell), t.value(e)))
		}
	})
	return valueOf(cell)
}

func (a *aggregate) byElement(name string, e *code.Expr, combine func(x, y js.Expr) js.Expr) result {
	cell := a.cell(name, js.Array())
	a.step(func(t *tally) {
		combined := js.F("(a, b) => $0", combine(js.Name("a"), js.Name("b")))
		t.set(cell, js.F("$0 ? $1 : @aggregating.byElement($2, $1, $3)", t.isFirst(), t.argument(e), t.at(cell), combined))
	})
	return valueOf(cell)
}

// leads is the condition that a value is the first, or beats the extreme so far.
func (t *tally) leads(e *code.Expr, value js.Expr, beats, cell string) js.Expr {
	return js.F("$0 || $1", t.isFirst(), t.c.Compare(beats, e.Type, value, t.at(cell)))
}

func (a *aggregate) extreme(name string, e *code.Expr, beats string) result {
	c := a.op.Codec
	if e.Type.Kind == schema.List {
		if e.Type.Elem.IsComplex() {
			a.op.Errorf(e.Pos, "type-mismatch", "complex numbers have no least or greatest")
		}
		return a.byElement(name, e, func(x, y js.Expr) js.Expr { return js.F("$0 ? $1 : $2", c.Compare(beats, e.Type.Elem, y, x), y, x) })
	}
	cell := a.cell(name, c.Zero(e.Type))
	a.step(func(t *tally) {
		value := t.argument(e)
		t.If(t.leads(e, value, beats, cell), func() { t.set(cell, value) })
	})
	return valueOf(cell)
}

// contest plans a search for the extreme of e. Its step calls prepare, which gives the code for a
// tuple that takes the lead and, unless that is nil, for one that ties with it.
func (a *aggregate) contest(name string, e *code.Expr, beats string, prepare func(t *tally) (lead, tie func())) {
	best := a.cell(js.Camel(name, "extreme"), a.op.Codec.Zero(e.Type))
	a.step(func(t *tally) {
		value := t.argument(e)
		lead, tie := prepare(t)
		t.race(t.leads(e, value, beats, best), e, value, best, lead, tie)
	})
}

func (t *tally) race(leads js.Expr, e *code.Expr, value js.Expr, best string, lead, tie func()) {
	t.Open("if ($0)", leads)
	t.set(best, value)
	if lead(); tie != nil {
		t.Next("else if ($0)", t.c.Compare("==", e.Type, value, t.at(best)))
		tie()
	}
	t.Close()
}

func (a *aggregate) argExtreme(name string, call *code.Expr, beats string) result {
	cell := a.cell(name, a.op.Codec.Zero(call.Type))
	a.contest(name, call.Args[0], beats, func(t *tally) (lead, tie func()) {
		arg := t.argument(call.Args[1])
		return func() { t.set(cell, arg) }, nil
	})
	return valueOf(cell)
}

func (a *aggregate) collectArgExtreme(name string, call *code.Expr, beats string) result {
	set := schema.SetOf(call.Args[1].Type)
	cell := a.collection(name, a.op.Codec.Collection(set, nil))
	a.contest(name, call.Args[0], beats, func(t *tally) (lead, tie func()) {
		arg := t.argument(call.Args[1])
		add := func() { t.Line("$0.add($1)", t.at(cell), arg) }
		return func() {
			t.Line("@table.clear($0)", t.at(cell))
			add()
		}, add
	})
	return func(t *tally) js.Expr { return t.c.Elements(set, t.at(cell)) }
}

func (a *aggregate) countExtreme(name string, e *code.Expr, beats string) result {
	cell := a.cell(name, js.Integer(0))
	outcomes := func(t *tally) (lead, tie func()) {
		return func() { t.set(cell, js.Integer(1)) }, func() { t.Line("$0++", t.at(cell)) }
	}
	if a.running || !e.Type.IsReal() {
		a.contest(name, e, beats, outcomes)
		return valueOf(cell)
	}
	// Where IBM keeps tuples, its extreme starts as the first value cast to int32, which has occurred 0 times.
	best := a.cell(js.Camel(name, "extreme"), a.op.Codec.Zero(e.Type))
	a.step(func(t *tally) {
		value := t.argument(e)
		t.If(t.isFirst(), func() { t.set(best, t.c.Cast(int32Type, e.Type, t.c.Cast(e.Type, int32Type, value))) })
		lead, tie := outcomes(t)
		t.race(t.c.Compare(beats, e.Type, value, t.at(best)), e, value, best, lead, tie)
	})
	return valueOf(cell)
}

package aggregate

import (
	"slices"
	"strconv"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/window"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

// plan is the output clause taken apart.
type plan struct {
	// cells are the running results, with their first values.
	cells []js.Field
	// collections names the cells that are changed only in place.
	collections []string
	// starts run before a group's first tuple, and steps for each of its tuples.
	starts, steps []func(*tally)
	// results gives the value of each output attribute.
	results []func(*tally) js.Expr
	shares  []share
}

// share is a cell that several output functions can use.
type share struct {
	purpose  string
	argument *code.Expr
	name     string
}

// cell adds a running result, and returns its name.
func (p *plan) cell(hint string, first js.Expr) string {
	name := hint
	taken := func(field js.Field) bool { return field.Name == name }
	for n := 2; slices.Contains(window.OwnFields, name) || slices.ContainsFunc(p.cells, taken); n++ {
		name = hint + strconv.Itoa(n)
	}
	p.cells = append(p.cells, js.Field{Name: name, Value: first})
	return name
}

// collection adds a cell that is changed only in place.
func (p *plan) collection(hint string, empty js.Expr) string {
	name := p.cell(hint, empty)
	p.collections = append(p.collections, name)
	return name
}

// shared returns the cell that has this purpose for an argument, and has declare make it if there is none.
func (p *plan) shared(purpose string, argument *code.Expr, declare func() string) string {
	for _, known := range p.shares {
		if known.purpose == purpose && code.Equal(known.argument, argument) && isSteady(argument) {
			return known.name
		}
	}
	name := declare()
	p.shares = append(p.shares, share{purpose, argument, name})
	return name
}

func (p *plan) step(write func(*tally)) { p.steps = append(p.steps, write) }

// isSteady reports whether an expression is cheap, cannot fail, and always has the same value for a
// tuple. It then makes no difference when, or how often, it is evaluated.
func isSteady(e *code.Expr) bool {
	return !e.Contains(func(part *code.Expr) bool {
		switch part.Op {
		case code.Literal, code.Attribute, code.Unary:
			return false
		case code.Variable:
			return part.Var.Mutable
		case code.Binary:
			return part.Type.IsString() || part.Type.IsIntegral() && (part.Name == "/" || part.Name == "%")
		case code.Cast:
			return !part.Type.IsNumeric() || !part.Args[0].Type.IsNumeric()
		}
		return true
	})
}

// projection is an expression that is evaluated when a tuple enters the window.
type projection struct {
	name string
	expr *code.Expr
}

// project has a sliding window keep the values of the arguments, unless they can as well be read from the tuples.
func (a *aggregate) project() {
	var all []projection
	add := func(hint string, e *code.Expr) {
		if !e.ReadsInput() || slices.ContainsFunc(all, func(p projection) bool { return code.Equal(p.expr, e) }) {
			return
		}
		if e.Op == code.Attribute {
			hint = e.Name
		}
		for slices.ContainsFunc(all, func(p projection) bool { return p.name == hint }) {
			hint += strconv.Itoa(len(all))
		}
		all = append(all, projection{hint, e})
	}
	for _, e := range a.groupBy {
		add("key", e)
	}
	for i, call := range a.calls {
		for _, e := range call.Args {
			add(a.op.Outputs[0].Type.Attributes[i].Name, e)
		}
	}
	if slices.ContainsFunc(all, func(p projection) bool { return !isSteady(p.expr) }) {
		a.projected = all
	}
}

// entry is what the window keeps for a tuple.
func (a *aggregate) entry(b *compiler.Body, tuple js.Expr) js.Expr {
	if a.projected == nil {
		return tuple
	}
	var fields []js.Field
	for _, p := range a.projected {
		fields = append(fields, js.Field{Name: p.name, Value: b.Kept(p.expr)})
	}
	return b.Const("entry", js.Object(fields...))
}

func (a *aggregate) entryName() string {
	if a.projected != nil {
		return "entry"
	}
	return js.Camel(a.op.Codec.TypeName(a.op.Inputs[0].Type))
}

// tally writes the code for the results of one group.
type tally struct {
	*compiler.Body
	*aggregate
	c *codec.Codec
	// holder is the object whose fields the cells are, unless they are locals.
	holder js.Expr
	locals map[string]js.Expr
	// count is the number of tuples so far, the current one included.
	count js.Expr
	// current is the entry that arguments are read from.
	current js.Expr

	partition window.Partition
	entries   window.Entries
	groups    js.Expr
	// ends holds the names of the group's oldest and newest entries, and picked the values taken from them.
	ends   map[bool]js.Expr
	picked map[*code.Expr]js.Expr
}

func (a *aggregate) newTally(b *compiler.Body, holder js.Expr) *tally {
	return &tally{Body: b, aggregate: a, c: a.op.Codec, holder: holder, ends: map[bool]js.Expr{}, picked: map[*code.Expr]js.Expr{}}
}

func (t *tally) run(steps []func(*tally)) {
	for _, step := range steps {
		step(t)
	}
}

// at is the place of a cell.
func (t *tally) at(cell string) js.Expr {
	if t.locals != nil {
		return t.locals[cell]
	}
	return js.Property(t.holder, cell)
}

func (t *tally) set(cell string, value js.Expr) { t.Line("$0 = $1", t.at(cell), value) }

func (t *tally) isFirst() js.Expr { return js.F("$0 === 1", t.count) }

// read makes an entry the one that arguments come from.
func (t *tally) read(entry js.Expr) {
	t.current = entry
	t.Bind(t.op.Inputs[0].Tuple, entry)
}

// value is an argument's value for the current entry, for one use.
func (t *tally) value(e *code.Expr) js.Expr {
	if i := slices.IndexFunc(t.projected, func(p projection) bool { return code.Equal(p.expr, e) }); i >= 0 {
		return js.Property(t.current, t.projected[i].name)
	}
	return t.Kept(e)
}

// argument is value for any number of uses.
func (t *tally) argument(e *code.Expr) js.Expr { return t.Once("value", t.value(e)) }

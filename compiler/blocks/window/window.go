// Package window writes the window clause of an input port: its buffers, its partitions, and the
// policies that evict tuples and fire. The operator that has the window is its Client.
//
// The policies are written out as straight code for each window, in the order in which IBM's runtime
// takes the steps. The runtime holds only data, so what a client writes may submit, and may wait.
package window

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// Client is what an operator does with its window. Any hook may be nil.
type Client struct {
	// PartitionBy names the parameter that holds the partitions' key.
	PartitionBy string
	// Fire handles a partition that is flushed or triggered.
	Fire func(b *compiler.Body, p Partition)
	// MarksEmpty sends a window marker to output 0 when a flush or trigger finds no partition.
	MarksEmpty bool
	// Summary, for a tumbling window only, stands in for the tuples, which are then not kept.
	Summary *Summary
	// Inserted follows each insertion.
	Inserted func(b *compiler.Body, p Partition)
	// Evicted handles an entry that a sliding window evicts, and Dropped a whole partition that is evicted.
	Evicted func(b *compiler.Body, entry js.Expr)
	Dropped func(b *compiler.Body, p Partition)
	// AwaitsFull keeps a partition from being triggered until it has been full once.
	AwaitsFull bool
	// SeesOrder says that results depend on the order of Each or of Evicted. It makes partitions pay for a hash.
	SeesOrder bool
	// CountsAll allows Total.
	CountsAll bool
}

// Summary is a running result that a partition holds, beside its count of tuples.
type Summary struct {
	// Fields must not be named as one of OwnFields.
	Fields []js.Field
	// Add adds the current tuple, and raises the count.
	Add func(b *compiler.Body, p Partition)
}

// OwnFields are the names that a partition with a Summary needs for itself.
var OwnFields = []string{"id", "hash", "count", "oldest", "ranks", "touched"}

// Partition is one partition in the code, or the whole of a window that has none.
type Partition struct {
	js.Expr
	// Pane is the pane around it, in a timeInterval window.
	Pane js.Expr
}

// Window is the window of one port.
type Window struct {
	*pipes.Window
	// Key is the partitions' key. It is empty if there are none.
	Key Key

	client Client
	op     *compiler.Operator
	port   int
	// store is the table of partitions, the one partition, or the panes.
	store             js.Expr
	eviction, trigger policy
	// held counts the tuples of all partitions, where that is needed.
	held js.Expr
	// ended says that the port has had its final marker, which stops the timers.
	ended js.Expr
	// ascending says that no delta attribute has been below the one before it.
	ascending js.Expr
	// triggers holds the trigger's state by partition, where that outlives the partition.
	triggers js.Expr
	limit    limit

	fire, blank *js.Routine
}

// New declares the window of a port. It reports what is wrong with it, and then gives nil.
func New(op *compiler.Operator, port int, client Client) *Window {
	w := &Window{Window: op.Inputs[port].Window, Key: op.ParamValues(client.PartitionBy), client: client, op: op, port: port}
	if !w.check() {
		op.Abandon()
		return nil
	}
	if client.Fire != nil {
		params := []string{"partition"}
		if w.Kind == "timeInterval" {
			params = append(params, "pane")
		}
		w.fire = op.Func(w.named("emit"), params, func(b *compiler.Body, params []js.Expr) {
			client.Fire(b, Partition{params[0], append(params, js.Expr{})[1]})
		})
	}
	if w.Kind == "timeInterval" {
		w.declarePanes()
		return w
	}
	w.eviction, w.trigger = w.readPolicy("window", w.Eviction), w.readPolicy("trigger", w.Trigger)
	if w.HoldsNothing() && client.Fire == nil {
		return w
	}
	w.declareStore()
	w.declareHolder()
	if w.Kind == "tumbling" {
		w.declareTumbling()
	} else {
		w.declareSliding()
	}
	return w
}

func (w *Window) declareHolder() { w.op.Holds(w.port, js.F("@holding.inWindow($0)", w.store)) }

func (w *Window) check() bool {
	op, name := w.op, w.client.PartitionBy
	switch {
	case w.Partitioned && len(w.Key) == 0:
		op.Errorf(w.Pos, "bad-window", "a partitioned window needs the parameter `%s`", name)
	case !w.Partitioned && len(w.Key) > 0:
		op.Errorf(w.Key[0].Pos, "bad-window", "`%s` needs a partitioned window", name).Hint("add `partitioned` to the window clause")
	default:
		return true
	}
	return false
}

// hint names a variable of the window, telling the ports apart if there are several.
func (w *Window) hint(words ...string) string {
	if len(w.op.Inputs) > 1 {
		words = append([]string{w.op.Inputs[w.port].Name}, words...)
	}
	return js.Camel(words...)
}

// named names a function of the window.
func (w *Window) named(verb string, words ...string) string {
	return js.Camel(verb, w.op.Named(w.hint(words...)))
}

// Insert puts an entry for the port's current tuple into the window, with all that follows from it.
// The entry is the tuple, or whatever the client keeps in its place.
func (w *Window) Insert(b *compiler.Body, at Place, entry js.Expr) {
	switch w.Kind {
	case "timeInterval":
		w.insertInPanes(b, at, entry)
	case "tumbling":
		w.insertTumbling(b, at, entry)
	default:
		w.insertSliding(b, at, entry)
	}
}

// Locate evaluates the partitions' key for the port's current tuple.
func (w *Window) Locate(b *compiler.Body) Place { return w.Key.Locate(b) }

// MayFireEmpty reports whether Fire can get a partition that has no tuples.
func (w *Window) MayFireEmpty() bool {
	switch w.Kind {
	case "tumbling":
		return !w.Partitioned && (w.eviction.is("punct") || w.eviction.is("time"))
	case "sliding":
		return w.eviction.mayBeZero() || !w.trigger.is("count") && (w.eviction.is("time") || !w.client.AwaitsFull)
	}
	return false
}

// HoldsNothing reports whether the window is sure to be count(0). A client that never fires must then leave it alone.
func (w *Window) HoldsNothing() bool { return w.eviction.is("count") && w.eviction.isLiteral(0) }

// HoldsSomething is the condition that the window is not count(0), or the zero Expr if that is sure.
func (w *Window) HoldsSomething() js.Expr {
	if !w.eviction.mayBeZero() {
		return js.Expr{}
	}
	return js.F("$0 !== 0", w.eviction.size)
}

// Size is the number of tuples in a partition.
func (w *Window) Size(p Partition) js.Expr {
	switch {
	case w.client.Summary != nil:
		return js.F("$0.count", p.Expr)
	case w.Kind == "sliding":
		return js.F("@windowing.size($0)", p.Expr)
	}
	return js.F("$0.tuples.length", p.Expr)
}

// Total is the number of tuples in all partitions, given one of them.
func (w *Window) Total(p Partition) js.Expr {
	switch {
	case !w.Partitioned:
		return w.Size(p)
	case w.Kind == "timeInterval":
		return js.F("@panes.tupleCount($0)", p.Pane)
	}
	return w.held
}

// Entries gives the entries of a partition.
func (w *Window) Entries(p Partition) Entries {
	if w.Kind == "sliding" {
		return Buffered(p.Expr)
	}
	return Entries{Array: js.F("$0.tuples", p.Expr)}
}

// Entries are the elements of an array from a position on, which is 0 if it is the zero Expr.
type Entries struct{ Array, From js.Expr }

// Buffered gives the entries of one of the runtime's buffers.
func Buffered(buffer js.Expr) Entries {
	return Entries{js.F("$0.tuples", buffer), js.F("$0.first", buffer)}
}

// Oldest is the first entry.
func (e Entries) Oldest() js.Expr {
	if e.From.Text == "" {
		return js.F("$0[0]", e.Array)
	}
	return js.F("$0[$1]", e.Array, e.From)
}

// Newest is the last entry.
func (e Entries) Newest() js.Expr { return js.F("$0[$0.length - 1]", e.Array) }

// Count is the number of entries.
func (e Entries) Count() js.Expr {
	if e.From.Text == "" {
		return js.F("$0.length", e.Array)
	}
	return js.F("$0.length - $1", e.Array, e.From)
}

// Each writes a loop over the entries, oldest first.
func (e Entries) Each(b *compiler.Body, hint string, visit func(entry js.Expr)) {
	if e.From.Text == "" {
		b.ForOf(hint, e.Array, visit)
		return
	}
	i := js.Name(b.Local("i"))
	b.Open("for (let $0 = $1; $0 < $2.length; $0++)", i, e.From, e.Array)
	b.Adopt(1)
	visit(b.Const(hint, js.F("$0[$1]", e.Array, i)))
	b.Close()
}

// Fire has the client handle a partition.
func (w *Window) Fire(b *compiler.Body, p Partition) {
	if p.Pane.Text != "" {
		b.Do(b.Invoke(w.fire, p.Expr, p.Pane))
	} else {
		b.Do(b.Invoke(w.fire, p.Expr))
	}
}

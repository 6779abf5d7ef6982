package js

import "strconv"

// Routine is a function that becomes a generator if it can wait, or can call one that does.
// Calls of it then become yield*. All other functions stay plain.
type Routine struct {
	Name   string
	Params []Expr
	Body   *Writer
	// Lock, if set, is a lock of the runtime that is held while the body runs.
	Lock Expr

	index   int
	waits   bool
	callers []*Routine
	onWait  []func()
}

// NewRoutine returns an empty function. A writer's Define says where it is printed.
func (m *Module) NewRoutine(hint string) *Routine {
	r := &Routine{Name: m.Global(hint), index: len(m.routines)}
	r.Body = &Writer{Module: m, Routine: r}
	m.routines = append(m.routines, r)
	return r
}

// Param adds a parameter.
func (r *Routine) Param(hint string) Expr {
	r.Params = append(r.Params, Name(r.Body.Local(hint)))
	return r.Params[len(r.Params)-1]
}

// Waits reports whether the routine is a generator, as far as is known.
func (r *Routine) Waits() bool { return r.waits }

// MayWait makes the routine a generator, and with it all that call it.
func (r *Routine) MayWait() {
	for pending := []*Routine{r}; len(pending) > 0; {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !next.waits {
			next.waits, pending = true, append(pending, next.callers...)
			for _, react := range next.onWait {
				react()
			}
		}
	}
}

// OnWait calls react once the routine is known to wait, which may be at once, or never.
func (r *Routine) OnWait(react func()) {
	if r.waits {
		react()
	} else {
		r.onWait = append(r.onWait, react)
	}
}

// Define prints the routine here.
func (w *Writer) Define(r *Routine) { w.add(item{routine: r}) }

// Invoke calls a routine.
func (w *Writer) Invoke(r *Routine, args ...Expr) Expr { return w.InvokeAs(r, Name(r.Name), args...) }

// InvokeAs calls a routine that is reached through some other expression than its name.
func (w *Writer) InvokeAs(r *Routine, function Expr, args ...Expr) Expr {
	call := Call(function, args...)
	if w.Routine == nil {
		// Start-up code cannot give way to other tasks, so it waits on the spot.
		return Name(r.ifWaits("app.waitFor(") + call.Text + r.ifWaits(")"))
	}
	if r.callers = append(r.callers, w.Routine); r.waits {
		w.Routine.MayWait()
	}
	return Expr{r.ifWaits("(yield* ") + call.Text + r.ifWaits(")"), Primary, r.ifWaits("yield* ") + call.Text}
}

func (r *Routine) ifWaits(text string) string { return mark(waitMark, strconv.Itoa(r.index)+":"+text) }

// Wait runs a generator of the runtime, such as app.sleep(1), to its end.
func (w *Writer) Wait(generator Expr) Expr {
	if w.Routine == nil {
		return F("app.waitFor($0)", generator)
	}
	w.Routine.MayWait()
	return F("yield* $0", generator)
}

// GiveWay lets other tasks, timers and signals have a turn, if this task has had a long one.
func (w *Writer) GiveWay() {
	w.Routine.MayWait()
	w.Line("if (app.turnIsOver()) yield")
}

package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// lockContended gives a lock to each operator that one task could enter while another waits
// inside it. IBM's operators hold a mutex there. Taking a lock is itself a wait, so one lock can
// call for others upstream.
func (c *compilation) lockContended() {
	tasks := c.tasksReaching()
	for _, op := range c.operators {
		guarded := op.guarded
		if !op.shared && (len(op.state) > 0 || op.exclusive || op.hasLogic()) {
			guarded = op.entries
		}
		if tasks[op] != several {
			continue
		}
		locked := false
		for _, entry := range guarded {
			entry.OnWait(func() {
				if !locked {
					locked = true
					op.lock(guarded)
				}
			})
		}
	}
}

func (op *Operator) hasLogic() bool {
	return slices.ContainsFunc(op.Inputs, func(input *pipes.Input) bool { return input.OnTuple != nil || input.OnPunct != nil })
}

func (op *Operator) lock(guarded []*js.Routine) {
	lock := op.Const("lock", js.F("app.lock()"))
	op.holdsUnderLock(lock)
	for _, entry := range guarded {
		entry.Lock = lock
		entry.MayWait()
	}
}

// several stands for more than one task.
var several = &Operator{}

// tasksReaching finds, for each operator, the one whose task can run its code, or several.
func (c *compilation) tasksReaching() map[*Operator]*Operator {
	tasks := map[*Operator]*Operator{}
	var pending []*Operator
	reach := func(op, task *Operator) {
		if known := tasks[op]; known != task && known != several {
			if tasks[op], pending = task, append(pending, op); known != nil {
				tasks[op] = several
			}
		}
	}
	for _, op := range c.operators {
		if op.tasks == 1 && op.region == nil {
			reach(op, op)
		} else if op.tasks > 0 {
			reach(op, several)
		}
	}
	for len(pending) > 0 {
		op := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, link := range op.links() {
			reach(link.to.op, tasks[op])
			reach(link.target(), tasks[op])
		}
	}
	return tasks
}

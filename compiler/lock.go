package compiler

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// lockContended gives a lock to each operator that one task could enter while another waits
// inside it. IBM's operators hold a mutex there. Taking a lock is itself a wait, so one lock can
// call for others upstream.
func (c *compilation) lockContended() {
	tasks := c.tasksReaching()
	for _, op := range c.operators {
		if tasks[op] != several || len(op.state) == 0 || op.shared {
			continue
		}
		locked := false
		for _, entry := range op.entries {
			entry.OnWait(func() {
				if !locked {
					locked = true
					op.lock()
				}
			})
		}
	}
}

func (op *Operator) lock() {
	lock := op.Const("lock", js.F("app.lock()"))
	for _, entry := range op.entries {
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
		for _, next := range op.successors() {
			reach(next, tasks[op])
		}
	}
	return tasks
}

func (op *Operator) successors() []*Operator {
	next := op.edges(pipes.GraphInput)
	if op.Kind == pipes.GraphOutput {
		op = op.region
	}
	for _, out := range op.outlets {
		for _, in := range out.consumers {
			next = append(next, in.op)
		}
	}
	return next
}

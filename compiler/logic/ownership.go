package logic

import (
	"math"
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// In SPL everything is a value, and every assignment copies. Here containers are shared freely,
// under one rule: a container that is changed in place is reachable from one variable only.
//
// Each variable has a depth: how many levels of containers, from its top, some statement changes.
// appendM(open[user], visit) gives open the depth 2, for the map and its lists; the visits below
// are never changed, and so never copied. A value is copied, to just the levels concerned, when it
// enters a variable's depth without being new, or leaves it for somewhere that may keep it.
// Tuples on streams belong to no variable, so any operator may keep one.

// Deep is the depth of a variable in which anything may change.
const Deep = math.MaxInt32

type ownership struct {
	depths map[*code.Var]int
	// boxed holds the scalar variables that are passed as mutable arguments, and live in a {value}.
	boxed map[*code.Var]bool
	// pinned holds the containers that another variable also stands for. Assignment fills them in place.
	pinned     map[*code.Var]bool
	reassigned map[*code.Var]bool
	parts      map[*schema.Type]map[*schema.Type]bool
}

func analyzeOwnership(graph *pipes.Graph) *ownership {
	o := &ownership{
		map[*code.Var]int{}, map[*code.Var]bool{}, map[*code.Var]bool{}, map[*code.Var]bool{},
		map[*schema.Type]map[*schema.Type]bool{},
	}
	for _, f := range graph.Functions {
		for _, param := range f.Params {
			if param.Mutable {
				o.depths[param], o.pinned[param], o.boxed[param] = Deep, param.Type.IsContainer(), !param.Type.IsContainer()
			}
		}
		code.WalkExprs(f.Body, o.note)
	}
	graph.Walk(func(node *pipes.Node) { node.Code(o.note) })
	return o
}

func (o *ownership) note(e *code.Expr) {
	if root, level := e.Root(); e.Op == code.Index && growsOnIndex(e.Args[0]) && root.Var.Storage != code.Input {
		o.depths[root.Var] = max(o.depths[root.Var], level)
	}
	for _, place := range e.Changes() {
		root, depth := place.Root()
		switch {
		case e.Op == code.Call || e.Op == code.Builtin && rowOf(e).Deep:
			depth = Deep
		case e.Op == code.Builtin && place.Type.IsContainer():
			depth++
		}
		// Unwrapping, and a byte of a blob, lead to no container: the variable itself is what changes.
		if _, level := place.Root(); level == 0 && (!place.Type.IsContainer() || e.Op != code.Call && e.Op != code.Builtin) {
			o.reassigned[root.Var] = true
			o.boxed[root.Var] = o.boxed[root.Var] || e.Op == code.Call || e.Op == code.Builtin
		}
		o.depths[root.Var] = max(o.depths[root.Var], depth)
	}
}

// Depth is how many levels of containers in a variable may be changed in place.
func (p *Program) Depth(v *code.Var) int {
	depth := p.ownership.depths[v]
	if v.Storage == code.Input && p.ownership.reassigned[v] {
		depth = max(depth, 1)
	}
	return min(depth, v.Type.Height())
}

// Lend records that a receiver changes the very tuple that a sender submits from one of its variables.
// It must be called before any code is written.
func (p *Program) Lend(sender, receiver *code.Var) {
	p.ownership.depths[sender], p.ownership.depths[receiver], p.ownership.pinned[receiver] = Deep, Deep, true
}

// shares reports whether a value of type a could hold a container that is part of one of type b.
func (o *ownership) shares(a, b *schema.Type) bool {
	for part := range o.containers(a) {
		if o.containers(b)[part] {
			return true
		}
	}
	return false
}

func (o *ownership) containers(t *schema.Type) map[*schema.Type]bool {
	if t.Height() == 0 {
		return nil
	}
	if o.parts[t] == nil {
		o.parts[t] = map[*schema.Type]bool{}
		if t.IsContainer() {
			o.parts[t][t] = true
		}
		for _, part := range t.Parts() {
			for inner := range o.containers(part) {
				o.parts[t][inner] = true
			}
		}
	}
	return o.parts[t]
}

// hasContainerKeys reports whether a type holds a set or a map whose keys are containers.
// Copies share such keys, so a value must belong to no variable before it becomes one.
func hasContainerKeys(t *schema.Type) bool {
	return t.Height() > 1 && (t.Key != nil && t.Key.Height() > 0 || slices.ContainsFunc(t.Parts(), hasContainerKeys))
}

// depthAt is the depth that is left at a place within a variable.
func (p *Program) depthAt(place *code.Expr) int {
	root, level := place.Root()
	return min(max(p.Depth(root.Var)-level, 0), place.Type.Height())
}

// volatile is how many levels of e's value some variable may change later.
func (p *Program) volatile(e *code.Expr) int {
	if e == nil || e.Type.Height() == 0 {
		return 0
	}
	if root, _ := e.Root(); root.Op == code.Variable {
		return p.depthAt(e)
	}
	below := e.Type.Parts()
	if p.fresh(e) == 0 {
		below = []*schema.Type{e.Type}
	}
	for _, arg := range e.Args {
		if p.volatile(arg) > 0 && slices.ContainsFunc(below, func(t *schema.Type) bool { return p.ownership.shares(t, arg.Type) }) {
			return e.Type.Height()
		}
	}
	return 0
}

// fresh is how many levels of e's value are sure to be new.
func (p *Program) fresh(e *code.Expr) int {
	switch {
	case e.Op == code.Default || e.Op == code.Literal || e.Op == code.Cast && e.Args[0].Type.Height() == 0:
		return Deep
	case e.Op == code.Slice || e.Op == code.Mapped || e.Op == code.Cast && e.Type.IsContainer() ||
		e.Op == code.Builtin && e.Type.IsCollection():
		return 1
	case e.Op == code.Call:
		return p.functions[e.Func].fresh
	}
	return 0
}

// Kept writes e for a holder that keeps the value and never changes it.
func (b *Body) Kept(e *code.Expr) js.Expr { return b.Owned(e, 0) }

// Owned writes e for a holder that keeps the value, and may change its top levels.
func (b *Body) Owned(e *code.Expr, levels int) js.Expr {
	p := b.Program
	if levels = min(levels, e.Type.Height()); e.Type.Height() == 0 || levels <= 0 && e.Constant {
		return b.Expr(e)
	}
	if value, ok := b.substitute(e); ok {
		return p.Copy(e.Type, value, levels)
	}
	switch {
	case e.Op == code.List || e.Op == code.Set || e.Op == code.Map || e.Op == code.Tuple:
		return b.construct(e, levels-1)
	case e.Op == code.Conditional:
		return js.F("$0 ? $1 : $2", b.Expr(e.Args[0]), b.Owned(e.Args[1], levels), b.Owned(e.Args[2], levels))
	case e.Op == code.Cast && e.Type.Kind == schema.Optional && e.Type.Elem == e.Args[0].Type:
		return b.Owned(e.Args[0], levels)
	case p.volatile(e) == 0 && levels <= p.fresh(e):
		return b.compute(e)
	}
	return p.Copy(e.Type, b.Expr(e), max(levels, p.volatile(e)))
}

package logic

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// place is somewhere that a value can be stored.
type place struct {
	get js.Expr
	set func(value js.Expr) js.Expr
	// native says that get is also what JavaScript assigns to.
	native bool
}

// placer finds places. If a place is to be both read and written, the parts of it that are costly
// or have effects are first put in temporaries, by the expressions in setup.
type placer struct {
	*Body
	twice bool
	// inline says that the result is part of a larger expression, so setup cannot be statements.
	inline bool
	// keyFirst says that a map gets its new key before the value is computed.
	keyFirst bool
	setup    []js.Expr
}

func (p *placer) once(hint string, value js.Expr) js.Expr {
	if !p.twice || value.IsSimple() {
		return value
	}
	return p.hold(hint, value)
}

func (p *placer) hold(hint string, value js.Expr) js.Expr {
	if !p.inline {
		return p.Const(hint, value)
	}
	name := js.Name(p.Local(hint))
	p.Line("let $0", name)
	p.setup = append(p.setup, js.F("$0 = $1", name, value))
	return name
}

func nativePlace(target js.Expr) place {
	return place{target, func(value js.Expr) js.Expr { return js.F("$0 = $1", target, value) }, true}
}

func (p *placer) find(e *code.Expr) place {
	switch e.Op {
	case code.Variable:
		if name := p.variable(e); p.Program.ownership.pinned[e.Var] {
			return place{get: name, set: func(value js.Expr) js.Expr { return codec.Replace(e.Type, name, value) }}
		}
		return nativePlace(p.variable(e))
	case code.Attribute:
		return nativePlace(js.Property(p.once("tuple", p.Expr(e.Args[0])), e.Name))
	case code.Unwrap:
		p.twice = true
		optional := p.find(e.Args[0])
		unwrapped := js.F("@optional.unwrap($0)", optional.get)
		return place{get: unwrapped, set: func(value js.Expr) js.Expr { return js.Sequence(unwrapped, optional.set(value)) }}
	}
	return p.element(e)
}

func (p *placer) element(e *code.Expr) place {
	subject := e.Args[0]
	if subject.Type.Kind == schema.Blob {
		p.twice = true
		blob, index := p.find(subject), p.once("index", p.Expr(e.Args[1]))
		return place{get: p.index(subject, blob.get, index), set: func(value js.Expr) js.Expr {
			return blob.set(js.F("@blob.withByte($0, $1, $2)", blob.get, index, value))
		}}
	}
	container, key := p.once("container", p.Expr(subject)), p.once("key", p.Kept(e.Args[1]))
	get, known := p.known[e]
	if !known || p.inline {
		get = p.index(subject, container, key)
	}
	return place{get: get, set: func(value js.Expr) js.Expr {
		switch t := subject.Type; {
		case t.Kind == schema.Map && p.keyFirst:
			return js.F("@table.ensure($0, $1, $2).set($1, $3)", container, key, p.Program.Zero(t.Elem), value)
		case t.Kind == schema.Map:
			return js.F("$0.set($1, $2)", container, key, value)
		case t.Bound > 0:
			return js.F("@bounded.put($0, $1, $2, $3, () => $4)", container, key, value, t.Bound, p.Program.Zero(t.Elem))
		}
		return js.F("@list.put($0, $1, $2)", container, key, value)
	}}
}

// showsNewKey reports whether e is like m[k] = size(m). For the values that C++ assigns natively,
// IBM's code creates the key before it evaluates the right side.
func showsNewKey(e *code.Expr) bool {
	target := e.Args[0]
	if e.Op != code.Assign || target.Op != code.Index || target.Args[0].Type.Kind != schema.Map ||
		!target.Type.IsIntegral() && !target.Type.IsFloat() && target.Type.Kind != schema.Boolean {
		return false
	}
	return e.Args[1].Contains(func(part *code.Expr) bool { return code.Equal(part, target.Args[0]) })
}

// changesOwnTarget reports whether the right side of an update changes a variable of its left, as in n += next(n).
func changesOwnTarget(e *code.Expr) bool {
	return e.Args[1].Contains(func(part *code.Expr) bool {
		return slices.ContainsFunc(part.Changes(), func(place *code.Expr) bool {
			root, _ := place.Root()
			return mentions(e.Args[0], func(v *code.Var) bool { return v == root.Var })
		})
	})
}

// readsKnownEntry reports whether an assignment's value reads its target, which is known to be there.
func (b *Body) readsKnownEntry(e *code.Expr) bool {
	return e.Args[1].Contains(func(part *code.Expr) bool {
		_, known := b.known[part]
		return known && code.Equal(part, e.Args[0])
	})
}

// change writes an assignment or an increment. Unless its value is used, it is a whole statement.
func (b *Body) change(e *code.Expr, used bool) js.Expr {
	p := &placer{Body: b, inline: used, keyFirst: showsNewKey(e) && !b.readsKnownEntry(e)}
	p.twice = e.Op != code.Assign || p.keyFirst
	t := e.Args[0].Type
	if e.Op == code.Update && changesOwnTarget(e) {
		// C++ evaluates the right side first.
		right := e.Args[1].Args[1]
		b.known[right] = p.hold("operand", b.Kept(right))
		defer delete(b.known, right)
	}
	target := p.find(e.Args[0])
	var steps []js.Expr
	switch direct := target.native && codec.HasNativeArithmetic(t); {
	case e.Op == code.Assign:
		steps = []js.Expr{target.set(b.Owned(e.Args[1], b.Program.depthAt(e.Args[0])))}
	case e.Op == code.Update && direct:
		steps = []js.Expr{js.F("$0 "+e.Name+" $1", target.get, b.Expr(e.Args[1].Args[1]))}
	case e.Op == code.Update:
		b.previous = target.get
		steps = []js.Expr{target.set(b.Expr(e.Args[1]))}
	case used && e.Op == code.PostStep:
		old := p.once("old", js.F("($0)", target.get))
		steps = []js.Expr{target.set(b.Program.Binary(e.Name, t, old, b.Program.One(t))), old}
	default:
		if steps = []js.Expr{target.set(b.Program.Binary(e.Name, t, target.get, b.Program.One(t)))}; used && !target.native {
			steps = append(steps, target.get)
		}
	}
	return js.Sequence(append(p.setup, steps...)...)
}

// reference writes a mutable argument that is not a container: an object whose value is the place.
func (b *Body) reference(e *code.Expr) js.Expr {
	if e.Op == code.Variable {
		return b.holder(e)
	}
	p := &placer{Body: b, twice: true, inline: true}
	target, value := p.find(e), js.Name(b.Local("value"))
	reference := js.F("@references.to(() => $0, ($1) => $2)", target.get, value, target.set(value))
	return js.Sequence(append(p.setup, reference)...)
}

// mutableArgument writes an argument that the callee may change.
func (b *Body) mutableArgument(e *code.Expr) js.Expr {
	if e.Type.IsContainer() {
		return b.Expr(e)
	}
	return b.reference(e)
}

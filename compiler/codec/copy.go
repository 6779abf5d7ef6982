package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("copy", "value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.copy(t, args[0], t.Height()) })
	register("shallowCopy", "value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.copy(t, args[0], 1) })
	register("replace", "target value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return Replace(t, args[0], args[1]) })
}

// Copy copies at least the top levels containers of a value, and may share what is below them.
func (c *Codec) Copy(t *schema.Type, value js.Expr, levels int) js.Expr {
	switch levels = min(levels, t.Height()); {
	case levels <= 0:
		return value
	case levels == 1 && t.IsCollection():
		return c.copy(t, value, 1)
	case levels == 1 && t.Height() > 1:
		return c.Apply("shallowCopy", t, value)
	}
	return c.Apply("copy", t, value)
}

func (c *Codec) copy(t *schema.Type, value js.Expr, levels int) js.Expr {
	switch {
	case t.Height() == 0:
		return value
	case t.Kind == schema.Optional:
		return js.F("$0 === null ? null : $1", value, c.Copy(t.Elem, value, levels))
	case t.Kind == schema.Tuple:
		return Tuple(t, eachAttribute(t, func(a schema.Attribute) js.Expr { return c.Copy(a.Type, js.Property(value, a.Name), levels-1) }))
	case t.Kind == schema.List && levels == 1:
		return js.F("$0.slice()", value)
	case t.Kind == schema.List:
		return js.F("$0.map($1)", value, c.Func("copy", t.Elem))
	case t.Kind == schema.Set || levels == 1 || t.Elem.Height() == 0:
		// Keys are never changed, so they are never copied.
		return js.F("@table.copy($0)", value)
	}
	return js.F("@table.copy($0, $1)", value, c.Func("copy", t.Elem))
}

// Replace gives a container the contents of another, for those who hold it to see.
func Replace(t *schema.Type, target, value js.Expr) js.Expr {
	if t.Kind == schema.Tuple {
		return js.F("Object.assign($0, $1)", target, value)
	}
	return js.F(Home(t)+".replace($0, $1)", target, value)
}

// AssignFrom returns the function that copies the attributes that two tuple types have in common.
func (c *Codec) AssignFrom(to, from *schema.Type) js.Expr {
	hint := js.Camel("assign", c.TypeName(to), "from", c.TypeName(from))
	return c.Function(helperKey{"assignFrom", to, from}, hint, []string{"to", "from"}, func(w *js.Writer, params []js.Expr) {
		for _, attribute := range to.Attributes {
			target, source := js.Property(params[0], attribute.Name), js.Property(params[1], attribute.Name)
			switch t := from.Attribute(attribute.Name); {
			case t == nil:
			case t == attribute.Type || attribute.Type.Kind == schema.Optional && (t == attribute.Type.Elem || t.Kind == schema.Null):
				w.Line("$0 = $1", target, c.Copy(t, source, t.Height()))
			case t.Kind == schema.Tuple && attribute.Type.Kind == schema.Tuple:
				w.Do(js.Call(c.AssignFrom(attribute.Type, t), target, source))
			}
		}
	})
}

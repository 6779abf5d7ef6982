package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Shapes gives what the runtime's Packer needs for values of these types: an empty table of each
// type in them whose tables hold functions, which packed data can only refer to.
func (c *Codec) Shapes(types ...*schema.Type) []js.Expr {
	var shapes []js.Expr
	seen := map[*schema.Type]bool{nil: true}
	var visit func(t *schema.Type)
	visit = func(t *schema.Type) {
		if seen[t] {
			return
		}
		if seen[t] = true; (t.Kind == schema.Set || t.Kind == schema.Map) && (t.Bound > 0 || !IsOwnKey(t.Key)) {
			shapes = append(shapes, c.Zero(t))
		}
		visit(t.Key)
		visit(t.Elem)
		for _, attribute := range t.Attributes {
			visit(attribute.Type)
		}
	}
	for _, t := range types {
		visit(t)
	}
	return shapes
}

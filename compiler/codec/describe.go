package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("typesOf", "", func(c *Codec, t *schema.Type, _ []js.Expr) js.Expr { return c.AttributeTypes(t) })
}

// AttributeTypes is an object that spells the type of each attribute, for code that gets names only at run time.
func (c *Codec) AttributeTypes(t *schema.Type) js.Expr {
	types := eachAttribute(t, func(a schema.Attribute) js.Expr { return js.Quote(a.Type.String()) })
	return c.Constant(js.Camel(c.TypeName(t), "types"), Tuple(t, types))
}

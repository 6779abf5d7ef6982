package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	// The attributes of a tuple, as the numbers and ustrings that fill a message's placeholders.
	register("placeholders", "tuple", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr {
		return js.Array(eachAttribute(t, func(a schema.Attribute) js.Expr {
			value := js.Property(args[0], a.Name)
			if a.Type.Kind == schema.Rstring {
				return c.Cast(a.Type, schema.Of(schema.Ustring), value)
			}
			return value
		})...)
	})
}

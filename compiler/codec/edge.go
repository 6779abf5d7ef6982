package codec

import (
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// At the edges of a program, where the user's own JavaScript meets it, values are ordinary ones:
// TypeScript says which. "export" makes a new one of those, and "import" checks one and takes it in.
// The name given to import is that of the nearest attribute or parameter, for its errors.
func init() {
	register("export", "value", (*Codec).export)
	register("import", "value name", (*Codec).takeIn)
}

// TypeScript spells the type that a value has at the edges.
func TypeScript(t *schema.Type) string { return spell(t, TypeScript) }

// Accepted spells all that "import" takes for a type, which is more than "export" gives.
func Accepted(t *schema.Type) string {
	switch {
	case isWide(t):
		return "bigint | number"
	case t.Kind == schema.Timestamp:
		return "Date | { seconds: bigint | number, nanoseconds: number, machineId?: number }"
	case t.Kind == schema.Optional:
		return Accepted(t.Elem) + " | null | undefined"
	case t.Is(schema.List, schema.Set):
		element := Accepted(t.Elem)
		return "Array<" + element + "> | Set<" + element + ">"
	case t.Kind == schema.Map && t.Key.IsString():
		return spell(t, Accepted) + " | Record<string, " + Accepted(t.Elem) + ">"
	case t.Kind == schema.Tuple:
		var members []string
		for _, attribute := range t.Attributes {
			members = append(members, AcceptedKey(attribute)+": "+Accepted(attribute.Type))
		}
		return "{ " + strings.Join(members, ", ") + " }"
	}
	return spell(t, Accepted)
}

// AcceptedKey is an attribute's name, with the mark that it may be left out if it is optional.
func AcceptedKey(attribute schema.Attribute) string {
	if attribute.Type.Kind == schema.Optional {
		return attribute.Name + "?"
	}
	return attribute.Name
}

func spell(t *schema.Type, spellPart func(*schema.Type) string) string {
	switch {
	case t.Kind == schema.Boolean:
		return "boolean"
	case isWide(t):
		return "bigint"
	case t.IsIntegral() || t.IsFloat():
		return "number"
	case t.IsString() || t.IsDecimal() || t.Kind == schema.XML:
		return "string"
	case t.IsComplex():
		return "[number, number]"
	}
	var parts []string
	for _, part := range t.Parts() {
		parts = append(parts, spellPart(part))
	}
	switch t.Kind {
	case schema.Timestamp:
		return "{ seconds: bigint, nanoseconds: number, machineId?: number }"
	case schema.Blob:
		return "Uint8Array"
	case schema.Enum:
		return `"` + strings.Join(t.Values, `" | "`) + `"`
	case schema.Optional:
		return parts[0] + " | null"
	case schema.List, schema.Set, schema.Map:
		return map[schema.Kind]string{schema.List: "Array", schema.Set: "Set", schema.Map: "Map"}[t.Kind] + "<" + strings.Join(parts, ", ") + ">"
	case schema.Tuple:
		for i, attribute := range t.Attributes {
			parts[i] = attribute.Name + ": " + parts[i]
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return "any"
}

func (c *Codec) export(t *schema.Type, args []js.Expr) js.Expr {
	value := args[0]
	switch {
	case isWide(t):
		return js.F("BigInt($0)", value)
	case t.Is(schema.Rstring, schema.XML):
		return js.F("@rstring.decode($0)", value)
	case t.Kind == schema.Blob:
		return js.F("@rstring.toBytes($0)", value)
	case t.Kind == schema.Timestamp:
		return js.F("@edge.exportTimestamp($0)", value)
	case t.IsDecimal():
		return c.Apply("text", t, value)
	case t.IsComplex():
		return js.F("@edge.exportComplex($0)", value)
	case t.Kind == schema.Optional:
		return js.F("$0 === null ? null : $1", value, c.Apply("export", t.Elem, value))
	case t.Kind == schema.Tuple:
		return Tuple(t, eachAttribute(t, func(a schema.Attribute) js.Expr { return c.Apply("export", a.Type, js.Property(value, a.Name)) }))
	case t.Kind == schema.List:
		return js.F("$0.map($1)", value, c.Func("export", t.Elem))
	case t.Kind == schema.Set:
		return js.F("new Set($0.map($1))", c.Elements(t, value), c.Func("export", t.Elem))
	case t.Kind == schema.Map:
		return js.F("@edge.exportMap(@table.entries($0, $1), $2, $3)", value, c.Func("hash", t.Key), c.Func("export", t.Key), c.Func("export", t.Elem))
	}
	return value
}

func (c *Codec) takeIn(t *schema.Type, args []js.Expr) js.Expr {
	value, name := args[0], args[1]
	rstring := schema.Of(schema.Rstring)
	switch {
	case t.Kind == schema.Rstring:
		return c.Cast(rstring, t, js.F("@edge.rstring($0)", args))
	case t.IsDecimal():
		return c.Cast(rstring, t, js.F("@edge.decimal($0)", args))
	case t.Kind == schema.XML:
		return js.F("@edge.xml($0, (text) => $1)", args, c.Cast(rstring, t, js.Name("text")))
	case t.IsComplex():
		return c.Cast(schema.ListOf(schema.Of(schema.Float64)), t, js.F("@edge.complex($0)", args))
	case t.Kind == schema.Enum:
		return js.F("@edge.oneOf($0, $1)", args, c.EnumValues(t))
	case t.IsPrimitive():
		return js.F("@edge."+t.Kind.String()+"($0)", args)
	case t.Kind == schema.Optional:
		return js.F("$0 === null || $0 === undefined ? null : $1", value, c.Apply("import", t.Elem, value, name))
	case t.Kind == schema.Tuple:
		return js.Sequence(js.F("@edge.requireObject($0)", args), Tuple(t, eachAttribute(t, func(a schema.Attribute) js.Expr {
			return c.ImportAttribute(a, value)
		})))
	case t.Kind == schema.Map:
		return c.Collect(t, js.F("@edge.entries($0, $1, $2)", args, c.Func("import", t.Key), c.Func("import", t.Elem)))
	case t.IsCollection():
		return c.Collect(t, js.F("@edge.list($0, $1)", args, c.Func("import", t.Elem)))
	}
	return value
}

// ImportAttribute takes in one attribute of an ordinary object.
func (c *Codec) ImportAttribute(attribute schema.Attribute, object js.Expr) js.Expr {
	return c.Apply("import", attribute.Type, js.Property(object, attribute.Name), js.Quote(attribute.Name))
}

package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Cast writes a cast that the checker allows. A container in the result is new, but its parts may
// be the operand's.
func (c *Codec) Cast(from, to *schema.Type, value js.Expr) js.Expr {
	switch {
	case from == to || from.Kind == schema.Null:
		return value
	case to.Kind == schema.Optional && from.Kind == schema.Optional:
		return js.F("@optional.map($0, $1)", value, c.CastFunc(from.Elem, to.Elem))
	case to.Kind == schema.Optional && (!from.IsString() || to.Elem.IsString()):
		return c.Cast(from, to.Elem, value)
	case to.Kind == schema.Ustring:
		return js.F("@rstring.decode($0)", c.Cast(from, schema.Of(schema.Rstring), value))
	case from.Kind == schema.Ustring:
		return c.Cast(schema.Of(schema.Rstring), to, js.F("@rstring.encode($0)", value))
	case to.Kind == schema.Rstring && from.Is(schema.Rstring, schema.XML):
		return Truncate(to, value)
	case to.Kind == schema.Rstring:
		return Truncate(to, c.Apply("text", from, value))
	case from.Kind == schema.Rstring:
		return c.parse(to, value)
	case from.Kind == schema.XML || to.Kind == schema.XML:
		return c.castXML(from, to, value)
	case from.IsCollection() && from.Kind == to.Kind:
		return c.castCollection(from, to, value)
	case from.Kind == schema.Tuple && to.Kind == schema.Tuple:
		return js.Call(c.CastFunc(from, to), value)
	case from.IsDecimal() || to.IsDecimal() || to.IsComplex():
		return c.castNumberObject(from, to, value)
	}
	return c.castScalar(from, to, value)
}

// CastFunc returns a cast as a function.
func (c *Codec) CastFunc(from, to *schema.Type) js.Expr {
	hint := js.Camel(c.TypeName(from), "to", c.TypeName(to))
	return c.Function(helperKey{"cast", from, to}, hint, []string{"value"}, func(w *js.Writer, params []js.Expr) {
		if from.Kind == schema.Tuple && to.Kind == schema.Tuple {
			w.Line("return $0", Tuple(to, eachAttribute(to, func(a schema.Attribute) js.Expr { return js.Property(params[0], a.Name) })))
		} else {
			w.Line("return $0", c.Cast(from, to, params[0]))
		}
	})
}

func (c *Codec) castCollection(from, to *schema.Type, value js.Expr) js.Expr {
	switch {
	case from.Kind == schema.Map:
		entries := c.mapEntries(from, value, c.CastFunc(from.Key, to.Key), c.CastFunc(from.Elem, to.Elem))
		if from.Key != to.Key && to.Bound == 0 {
			return js.F("@table.ensureAll($0, $1)", c.Zero(to), entries)
		}
		return c.Collect(to, entries)
	case from.Elem != to.Elem:
		return c.Collect(to, js.F("$0.map($1)", c.Elements(from, value), c.CastFunc(from.Elem, to.Elem)))
	case from.Kind == schema.List && to.Bound == 0:
		return js.F("$0.slice()", value)
	}
	return c.Collect(to, c.Elements(from, value))
}

// mapEntries is an array of a map's entries, in IBM's order, with a function applied to each half.
func (c *Codec) mapEntries(t *schema.Type, value, key, element js.Expr) js.Expr {
	return js.F("$0.map(([k, v]) => [$1(k), $2(v)])", c.Entries(t, value), key, element)
}

// castNumberObject writes a cast to or from a decimal or complex number.
func (c *Codec) castNumberObject(from, to *schema.Type, value js.Expr) js.Expr {
	switch {
	case to.IsComplex() && from.Kind == schema.List:
		if isWide(from.Elem) || from.Elem.IsDecimal() {
			value = c.Cast(from, schema.ListOf(schema.Of(schema.Float64)), value)
		}
		return js.F(Home(to)+".fromList($0)", value)
	case to.IsComplex() && from.IsReal():
		return js.F(Home(to)+".create($0, 0)", c.Cast(from, schema.Of(schema.Float64), value))
	case from.IsIntegral():
		return js.F(Home(to)+".fromInteger($0)", value)
	case from.IsFloat():
		return js.F(Home(to)+".fromFloat($0)", value)
	case to.IsIntegral():
		return castInteger(schema.Of(schema.Int64), to, js.F(Home(from)+".toInt64($0)", value))
	case to.IsFloat():
		return js.F(Home(from)+"."+js.Camel("to", to.Kind.String())+"($0)", value)
	}
	return js.F(Home(to)+".convert($0)", value)
}

func (c *Codec) castScalar(from, to *schema.Type, value js.Expr) js.Expr {
	int32Type := schema.Of(schema.Int32)
	switch {
	case from.Kind == schema.Enum:
		return c.Cast(int32Type, to, js.F("$0.indexOf($1)", c.EnumValues(from), value))
	case to.Kind == schema.Enum:
		return js.F("@list.at($0, $1)", c.EnumValues(to), value)
	case from.IsIntegral() && to.IsIntegral():
		return castInteger(from, to, value)
	case isWide(from) && to.IsFloat():
		return js.F(map[schema.Kind]string{schema.Float32: "@int64.toFloat32($0)", schema.Float64: "Number($0)"}[to.Kind], value)
	case (from.IsIntegral() || from.IsFloat()) && to.IsFloat():
		return wrap(to, value)
	case from.IsFloat() && to.Kind == schema.Uint64:
		return js.F("@int64.unsignedFromFloat($0)", value)
	case from.IsFloat() && to.Is(schema.Int64, schema.Uint32):
		return castInteger(schema.Of(schema.Int64), to, js.F("@int64.fromFloat($0)", value))
	case from.IsFloat() && to.IsIntegral():
		return narrow(to, js.F("@integer.fromFloat($0)", value))
	case to.Is(schema.List, schema.Float64):
		return Truncate(to, js.F(Home(from)+"."+js.Camel("to", to.Kind.String())+"($0)", value))
	}
	return js.F(Home(to)+"."+js.Camel("from", from.Kind.String())+"($0)", value)
}

func castInteger(from, to *schema.Type, value js.Expr) js.Expr {
	switch {
	case from == to, from.Bits() < to.Bits() && (to.IsSigned() || !from.IsSigned()):
		return value
	case to.Kind == schema.Int64:
		return js.F("@int64.signed($0)", value)
	case isWide(from) && !isWide(to):
		return narrow(to, js.F("@int64.toInt32($0)", value))
	}
	return wrap(to, value)
}

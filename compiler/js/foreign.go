package js

import "github.com/tidwall/gjson"

// Foreign writes statements that the user wrote. They must have been checked to be whole, to hold
// no mark, and to mean the same when indented.
func (w *Writer) Foreign(statements string) {
	if statements != "" {
		w.add(item{text: statements})
	}
}

// JSON is the literal of a value that is given as valid JSON.
func JSON(text string) Expr { return literalOf(gjson.Parse(text), 0) }

func literalOf(value gjson.Result, depth int) Expr {
	// Each level is indented again by those above it, which would take cubic time.
	const maxDepth = 16
	var fields []Field
	var elements []Expr
	switch {
	case depth > maxDepth:
		return F("JSON.parse($0)", Quote(value.Raw))
	case value.IsObject():
		value.ForEach(func(key, member gjson.Result) bool {
			fields = append(fields, Field{key.Str, literalOf(member, depth+1)})
			return true
		})
		return Object(fields...)
	case value.IsArray():
		for _, element := range value.Array() {
			elements = append(elements, literalOf(element, depth+1))
		}
		return Array(elements...)
	case value.Type == gjson.String:
		return Quote(value.Str)
	case value.Type == gjson.Number:
		return Float(value.Num)
	case value.IsBool():
		return Bool(value.Bool())
	}
	return Name("null")
}

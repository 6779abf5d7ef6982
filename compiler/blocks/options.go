package blocks

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
)

// optionsOf is an object of the fields that have a value other than false, as an argument list
// that is empty if none has.
func optionsOf(fields ...js.Field) []js.Expr {
	fields = slices.DeleteFunc(fields, func(f js.Field) bool { return f.Value.Text == "" || f.Value.Text == "false" })
	if len(fields) == 0 {
		return nil
	}
	return []js.Expr{js.Object(fields...)}
}

func option(name string, value js.Expr) js.Field { return js.Field{Name: name, Value: value} }

// construct makes an object of a runtime class that takes the application and options.
func construct(class string, fields ...js.Field) js.Expr {
	return js.F("new "+class+"($0)", append([]js.Expr{js.Name("app")}, optionsOf(fields...)...))
}

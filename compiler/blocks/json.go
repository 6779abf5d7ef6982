package blocks

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("com.ibm.streamsx.json::JSONToTuple", jsonToTuple)
	register("com.ibm.streamsx.json::TupleToJSON", tupleToJSON)
}

// attributeRole is what a parameter of the JSON toolkit requires of the attribute that it names.
type attributeRole struct {
	description string
	kinds       []schema.Kind
}

var (
	holdsJSON      = attributeRole{"a string", []schema.Kind{schema.Rstring, schema.Ustring}}
	holdsStructure = attributeRole{"a tuple, a list or a set", []schema.Kind{schema.Tuple, schema.List, schema.Set}}
)

// find returns the attribute that one of the parameters names, as an attribute or as a string. If
// none is given it takes the fallback. The result has no type if there is no such attribute.
func (role attributeRole) find(op *compiler.Operator, t *schema.Type, fallback string, params ...string) schema.Attribute {
	name, pos := fallback, op.Pos
	// The parameters after the first that is given are left unread, and so are reported.
	if i := slices.IndexFunc(params, func(param string) bool { return op.Param(param) != nil }); i >= 0 {
		e := op.Param(params[i])
		name, pos = e.Name, e.Pos
		if text, isText := e.Value.(string); isText {
			name = text
		} else if len(e.Args) == 1 && e.Args[0].Var == nil {
			op.Errorf(pos, "bad-parameter", "`%s` must name an attribute of the stream itself, not of a tuple inside it", params[i])
			return schema.Attribute{}
		}
	} else if fallback == "" {
		return schema.Attribute{}
	}
	switch found := t.Attribute(name); {
	case found == nil:
		op.Errorf(pos, "bad-parameter", "the stream has no attribute `%s`", name).
			Hint("name one that is " + role.description + " with `" + params[0] + "`")
	case !found.Is(role.kinds...):
		op.Errorf(pos, "bad-parameter", "`%s` must be %s, but is %s", name, role.description, found)
	default:
		return schema.Attribute{Name: name, Type: found}
	}
	return schema.Attribute{}
}

func defaultJSONAttribute(t *schema.Type) string {
	if len(t.Attributes) == 1 {
		return t.Attributes[0].Name
	}
	return "jsonString"
}

// carriedOver builds the output from the given values, and else from input attributes of the same name and type.
func carriedOver(op *compiler.Operator, input js.Expr, given map[string]js.Expr) js.Expr {
	t := op.Outputs[0].Type
	values := make([]js.Expr, len(t.Attributes))
	for i, attribute := range t.Attributes {
		switch value, isGiven := given[attribute.Name]; {
		case isGiven:
			values[i] = value
		case op.Inputs[0].Type.Attribute(attribute.Name) == attribute.Type:
			values[i] = js.Property(input, attribute.Name)
		default:
			values[i] = op.Codec.Zero(attribute.Type)
		}
	}
	return codec.Tuple(t, values)
}

func jsonToTuple(op *compiler.Operator) {
	in, out, rstring := op.Inputs[0].Type, op.Outputs[0].Type, schema.Of(schema.Rstring)
	source := holdsJSON.find(op, in, defaultJSONAttribute(in), "inputAttribute", "jsonStringAttribute")
	echo := holdsJSON.find(op, out, "", "jsonStringOutputAttribute")
	target := holdsStructure.find(op, out, "", "targetAttribute")
	prefix, ignores := compiler.Constant(op, "prefixToIgnore", ""), op.Setting("ignoreParsingError")
	rejects := len(op.Outputs) > 1
	if rejects && op.Outputs[1].Type != in {
		op.Errorf(op.Pos, "type-mismatch", "`%s` gets the tuples that cannot be converted, so it must have the type of the input", op.Outputs[1].Name)
	}
	if source.Type == nil {
		return
	}
	for _, attribute := range out.Attributes {
		if target.Type == nil && !codec.ReadsJSON(attribute.Type) && in.Attribute(attribute.Name) != attribute.Type {
			op.Warnf(op.Pos, "json-attribute-ignored", "JSONToTuple does not read the type %s, so `%s` keeps its default value", attribute.Type, attribute.Name)
		}
	}
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		text := js.Property(tuple, source.Name)
		args := []js.Expr{op.Codec.Cast(source.Type, rstring, text)}
		switch {
		case target.Type == nil:
			args = append(args, op.Codec.JSONReader(out, prefix), carriedOver(op, tuple, nil))
		case target.Type.Kind == schema.Tuple:
			args = append(args, op.Codec.JSONReader(target.Type, prefix), op.Codec.Zero(target.Type))
		default:
			args = append(args, op.Codec.JSONReader(target.Type, prefix))
		}
		result := convertJSON(op, b, tuple, args, ignores)
		if target.Type != nil {
			result = b.Const("converted", carriedOver(op, tuple, map[string]js.Expr{target.Name: result}))
		}
		if echo.Type != nil {
			b.Line("$0 = $1", js.Property(result, echo.Name), op.Codec.Cast(source.Type, echo.Type, text))
		}
		b.Submit(0, result)
	})
}

// convertJSON writes the conversion, and what becomes of a tuple for which it fails.
func convertJSON(op *compiler.Operator, b *compiler.Body, tuple js.Expr, args []js.Expr, ignores js.Expr) js.Expr {
	rejects, strict := len(op.Outputs) > 1, js.F("@jsonReading.convert($0)", args)
	if !rejects && (ignores.Text == "" || ignores == js.Bool(false)) {
		return b.Const("parsed", strict)
	}
	attempt := js.F("@jsonReading.attempt(app, $0, $1)", op.Record(), args)
	if !rejects && ignores != js.Bool(true) {
		attempt = js.F("$0 ? $1 : $2", ignores, attempt, strict)
	}
	result := b.Const("parsed", attempt)
	b.Open("if ($0 === undefined)", result)
	if rejects {
		b.Submit(1, tuple)
	}
	b.Line("return")
	b.Close()
	return result
}

func tupleToJSON(op *compiler.Operator) {
	in, out := op.Inputs[0].Type, op.Outputs[0].Type
	target := holdsJSON.find(op, out, defaultJSONAttribute(out), "jsonStringAttribute")
	root := holdsStructure.find(op, in, "", "inputAttribute", "rootAttribute")
	prefix := op.Setting("prefixToIgnore")
	if root.Type == nil {
		root.Type = in
	}
	if !codec.HasJSON(root.Type) {
		op.Errorf(op.Pos, "type-mismatch", "TupleToJSON cannot write %s", root.Type).
			Hint("JSON has no form for a blob, an xml, a complex number, or a map whose keys are timestamps or have parts")
		return
	}
	if target.Type == nil {
		return
	}
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		value := tuple
		if root.Name != "" {
			value = js.Property(tuple, root.Name)
		}
		text := op.Codec.Apply("json", root.Type, value)
		if prefix.Text != "" {
			// IBM's operator takes the prefix off the text, and so off values as well as names.
			text = js.F("$0.replaceAll($1, $2)", text, js.F("$0 + $1", js.Quote(`"`), prefix), js.Quote(`"`))
		}
		b.Submit(0, carriedOver(op, tuple, map[string]js.Expr{target.Name: codec.Truncate(target.Type, text)}))
	})
}

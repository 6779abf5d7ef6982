package topology

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/topology/javaobject"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// libraryClass is the simple name of a class of the library's logic, and "" for any other.
func libraryClass(logic *javaobject.Object) string {
	for _, prefix := range []string{"com.ibm.streamsx.topology.internal.logic.", "com.ibm.streamsx.topology.logic."} {
		if name, ok := strings.CutPrefix(logic.Class, prefix); ok {
			return name
		}
	}
	return ""
}

// part is a field that holds an object. One that does not gives an object of no class.
func part(owner *javaobject.Object, name string) *javaobject.Object {
	inner, _ := owner.Fields[name].(*javaobject.Object)
	return cmp.Or(inner, &javaobject.Object{})
}

// javaThrottle gives the seconds between tuples, if the operator's logic is the library's throttle.
func (o *operator) javaThrottle() (float64, bool) {
	logic, err := javaobject.Read(compiler.Constant(o.Operator, "functionalLogic", ""))
	if err != nil || libraryClass(logic) != "Throttle" || o.Inputs[0].Type != o.Outputs[0].Type {
		return 0, false
	}
	o.parameters()
	milliseconds, _ := logic.Fields["delayms"].(int64)
	return float64(milliseconds) / 1000, true
}

func (o *operator) javaOriginal(r *role) original {
	name := "functionalLogic"
	if r.suffix != "" {
		name = r.suffix + "Getter"
	}
	var was original
	logic, err := javaobject.Read(compiler.Constant(o.Operator, name, ""))
	if err != nil {
		o.Errorf(o.Params.Get(name).Pos, "bad-argument", "`%s` cannot be read: %v", name, err)
		return was
	}
	logic = was.unwrap(logic)
	if was.library = javaLibrary(logic); was.wrapper.Text != "" && libraryClass(logic) == "Identity" {
		// The function of longBeacon is given the number of the call, which is a Long.
		was.library = js.F("@java.toLong")
	}
	if was.library.Text == "" && r.port == 0 {
		was.library = o.javaHelper(logic)
	}
	if was.library.Text == "" {
		was.describeJava(logic)
	}
	return was
}

// unwrap finds the user's function inside one of the library's, and notes what that adds.
func (was *original) unwrap(logic *javaobject.Object) *javaobject.Object {
	count := js.Name("Infinity")
	switch libraryClass(logic) {
	case "KeyFunctionHasher":
		return part(logic, "keyFunction")
	case "FirstOfSecondParameterIterator":
		was.wrapper, was.params = js.F("@java.joinLast"), []param{{"value", "any"}, {"last", "any"}}
		was.rule = "Joins a value with the other stream's last, which may be null. Null gives nothing."
		return part(logic, "logic")
	case "SingleToIterableSupplier":
		count, logic = js.Integer(1), part(logic, "data")
	case "LimitedSupplier":
		limit, _ := logic.Fields["count"].(int64)
		count = js.Integer(limit)
		fallthrough
	case "EndlessSupplier":
		if logic = part(logic, "supplier"); libraryClass(logic) == "NonNSupplier" {
			logic = part(logic, "data")
		} else {
			was.params = []param{{"n", "number"}}
		}
	default:
		return logic
	}
	was.wrapper = js.F("@java.repeated($0, $1)", count, js.Bool(was.params != nil))
	was.returns, was.rule = "T | null", "Gives one value for each call. Nulls are skipped."
	return logic
}

func javaLibrary(logic *javaobject.Object) js.Expr {
	switch class := libraryClass(logic); class {
	case "Print":
		return js.F("@java.print")
	case "Identity", "ObjectHasher":
		return js.F("@java.identity")
	case "Logic$1":
		return js.F("@java.constant(0)")
	case "RandomSample":
		fraction, _ := logic.Fields["fraction"].(float64)
		return js.F("@java.sample($0)", js.Float(fraction))
	case "Constants", "Value":
		if data, plain := javaValue(cmp.Or(logic.Fields["data"], logic.Fields["value"]), new(int)); plain {
			return js.F("@java.constant($0)", data)
		}
	}
	return js.Expr{}
}

// javaHelper gives the function that one of the library's classes of static helpers puts in a topology.
func (o *operator) javaHelper(logic *javaobject.Object) js.Expr {
	const library = "com.ibm.streamsx.topology."
	input := o.Inputs[0].Type
	switch logic.Class {
	case library + "streams.CollectionStreams$FlattenCollection", library + "spl.SPLStreams$3":
		return js.F("@java.identity")
	case library + "spl.SPLStreams$1", library + "spl.SPLStreams$2":
		index, _ := logic.Fields["val$attributeIndex"].(int32)
		if o.style(input) == texts {
			return js.F("@java.identity")
		}
		if o.style(input) == structured && index >= 0 && int(index) < len(input.Attributes) && input.Attributes[index].Type.IsString() {
			return js.F("@java.attribute($0)", js.Quote(input.Attributes[index].Name))
		}
	case "java.lang.invoke.SerializedLambda":
		method, _ := logic.Fields["implMethodName"].(string)
		captured := part(logic, "capturedArgs").Items
		if logic.Fields["implClass"] != "com/ibm/streamsx/topology/streams/StringStreams" || len(captured) != 1 {
			break
		}
		for _, name := range []string{"contains", "startsWith"} {
			if term, ok := captured[0].(string); ok && strings.HasPrefix(method, "lambda$"+name+"$") {
				return js.F("@java."+name+"($0)", js.Quote(term))
			}
		}
	}
	return js.Expr{}
}

// maxParts and maxShown limit the values that are written out, which may refer to themselves.
const maxParts, maxShown = 100_000, 200

var (
	boxes = []string{"Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short"}
	lists = []string{"ArrayList", "LinkedList", "Collections$EmptyList"}
)

// javaValue writes a value of Java's own classes, and reports whether it is one. Parts counts those that it visits.
func javaValue(value any, parts *int) (js.Expr, bool) {
	if *parts++; *parts > maxParts {
		return js.Expr{}, false
	}
	switch value := value.(type) {
	case nil:
		return js.Name("null"), true
	case string:
		return js.Quote(value), true
	case bool:
		return js.Bool(value), true
	case int32:
		return js.Integer(int64(value)), true
	case int64:
		return js.BigInt(strconv.FormatInt(value, 10)), true
	case float32:
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', -1, 32), 64)
		return javaValue(shortest, parts)
	case float64:
		if value == math.Trunc(value) {
			return js.F("new Number($0)", js.Float(value)), true
		}
		return js.Float(value), true
	case *javaobject.Object:
		if slices.Contains(boxes, strings.TrimPrefix(value.Class, "java.lang.")) {
			return javaValue(value.Fields["value"], parts)
		}
		if value.Class == "java.util.Arrays$ArrayList" {
			value = part(value, "a")
		}
		if !strings.HasPrefix(value.Class, "[") && !slices.Contains(lists, strings.TrimPrefix(value.Class, "java.util.")) {
			break
		}
		items := make([]js.Expr, len(value.Items))
		for i, item := range value.Items {
			var plain bool
			if items[i], plain = javaValue(item, parts); !plain {
				return js.Expr{}, false
			}
		}
		return js.Array(items...), true
	}
	return js.Expr{}, false
}

// shown describes a value for a comment.
func shown(value any) string {
	if written, plain := javaValue(value, new(int)); plain {
		text := []rune(strings.NewReplacer("\n  ", " ", "\n", " ").Replace(written.Text))
		if len(text) > maxShown {
			return string(text[:maxShown]) + "..."
		}
		return string(text)
	}
	object, _ := value.(*javaobject.Object)
	if object = cmp.Or(object, &javaobject.Object{}); strings.HasSuffix(object.Class, ".SubmissionParameter") {
		return fmt.Sprintf("the submission parameter %v", object.Fields["name"])
	}
	return "a " + object.Class
}

func (was *original) describeJava(logic *javaobject.Object) {
	class, member := logic.Class, ""
	if class == "java.lang.invoke.SerializedLambda" {
		class, _ = logic.Fields["implClass"].(string)
		member, _ = logic.Fields["implMethodName"].(string)
		class = strings.ReplaceAll(class, "/", ".")
		was.about = []string{fmt.Sprintf("It was %s.%s%v.", class, member, logic.Fields["instantiatedMethodType"])}
		for _, captured := range part(logic, "capturedArgs").Items {
			was.about = append(was.about, "It had captured "+shown(captured)+".")
		}
	} else {
		was.about = []string{"It was an instance of " + class + "."}
		for _, name := range logic.Names {
			was.about = append(was.about, "Its "+name+" was "+shown(logic.Fields[name])+".")
		}
	}
	outer, _, _ := strings.Cut(class, "$")
	file := pipes.Location{File: strings.ReplaceAll(outer, ".", "/") + ".java", Class: outer}
	was.definitions = []definition{{file, cmp.Or(member, class[strings.LastIndexAny(class, ".$")+1:])}}
}

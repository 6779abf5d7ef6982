package pipes

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The JSON form of a graph's parts follows from their Go types, so a new field needs no code here.
// A field's name is thus part of the format, and its zero value must mean what older files meant.
//
//	struct                   an object of its exported fields that are not zero
//	pointer                  what it points at; if shared, with "$id" the first time and then {"$ref"}
//	map                      a list of [key, value]
//	diag.Pos                 [index into sources, line, column]
//	*schema.Type             an index into types, where each comes after its parts
//	string                   itself, or {"bytes"} in base64 if it is not UTF-8
//	a literal's number       {"int64"} or {"float64"}, as text
type encoder struct {
	sources, types []any
	// uses counts the ways to each pointer, and indexes numbers those that have been written.
	uses, indexes map[any]int
	shared        int
}

// object is a JSON object that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

// MarshalJSON implements json.Marshaler.
func (o object) MarshalJSON() ([]byte, error) { return appendJSON(nil, o) }

// appendJSON writes nested objects itself: package json would read each again for every level above it.
func appendJSON(out []byte, value any) (_ []byte, err error) {
	switch value := value.(type) {
	case object:
		out = append(out, '{')
		for i, m := range value {
			if i > 0 {
				out = append(out, ',')
			}
			if out, err = appendJSON(append(strconv.AppendQuote(out, m.name), ':'), m.value); err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	case []any:
		out = append(out, '[')
		for i, element := range value {
			if i > 0 {
				out = append(out, ',')
			}
			if out, err = appendJSON(out, element); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	}
	text, err := json.Marshal(value)
	return append(out, text...), err
}

func newEncoder(graph *Graph) *encoder {
	e := &encoder{uses: map[any]int{}, indexes: map[any]int{}}
	walk(reflect.ValueOf(graph), func(pointer any) bool {
		e.uses[pointer]++
		return e.uses[pointer] == 1
	})
	return e
}

// walk calls enter for every pointer that can be reached from v, and follows it if enter says so.
func walk(v reflect.Value, enter func(pointer any) bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && enter(v.Interface()) {
			walk(v.Elem(), enter)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				walk(field, enter)
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range v.Seq2() {
			walk(element, enter)
		}
	}
}

func (e *encoder) encode(v reflect.Value) any {
	if kind := v.Kind(); (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil() {
		return nil
	}
	switch value := v.Interface().(type) {
	case diag.Pos:
		return []any{e.encode(reflect.ValueOf(value.Source)), value.Line, value.Column}
	case *diag.Source:
		return e.listed(&e.sources, value, func() any { return e.fields(reflect.ValueOf(savedSource{value.Name, value.Text})) })
	case *schema.Type:
		return e.listed(&e.types, value, func() any { return e.fields(v.Elem()) })
	case schema.Kind:
		return value.String()
	case int64:
		return object{{"int64", strconv.FormatInt(value, 10)}}
	case float64:
		return object{{"float64", strconv.FormatFloat(value, 'g', -1, 64)}}
	}
	switch v.Kind() {
	case reflect.Interface:
		return e.encode(v.Elem())
	case reflect.Pointer:
		return e.pointer(v)
	case reflect.Struct:
		return e.fields(v)
	case reflect.Slice, reflect.Array:
		list := []any{}
		for _, element := range v.Seq2() {
			list = append(list, e.encode(element))
		}
		return list
	case reflect.Map:
		keys, list := v.MapKeys(), []any{}
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			list = append(list, []any{e.encode(key), e.encode(v.MapIndex(key))})
		}
		return list
	case reflect.String:
		if !utf8.ValidString(v.String()) {
			return object{{"bytes", []byte(v.String())}}
		}
	}
	return v.Interface()
}

// savedSource is a source without its path, which belongs to the machine that it was read on.
type savedSource struct{ Name, Text string }

func (e *encoder) listed(list *[]any, pointer any, encode func() any) int {
	index, known := e.indexes[pointer]
	if !known {
		entry := encode()
		index = len(*list)
		*list, e.indexes[pointer] = append(*list, entry), index
	}
	return index
}

func (e *encoder) pointer(v reflect.Value) object {
	pointer := v.Interface()
	if id, known := e.indexes[pointer]; known {
		return object{{"$ref", id}}
	}
	if e.uses[pointer] < 2 {
		return e.fields(v.Elem())
	}
	id := e.shared
	e.indexes[pointer], e.shared = id, id+1
	return append(object{{"$id", id}}, e.fields(v.Elem())...)
}

func (e *encoder) fields(v reflect.Value) object {
	fields := object{}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() && !field.IsZero() {
			fields = append(fields, member{memberName(v.Type().Field(i).Name), e.encode(field)})
		}
	}
	return fields
}

func memberName(field string) string {
	if field == strings.ToUpper(field) {
		return strings.ToLower(field)
	}
	return strings.ToLower(field[:1]) + field[1:]
}

package pipes

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// maxParts bounds a graph's size when all that it shares is counted at each use, as the compiler will meet it.
const maxParts = 50_000_000

// decoder reads what an encoder wrote.
type decoder struct {
	sources []*diag.Source
	types   []*schema.Type
	// typeSizes counts the parts of each type, and parts those decoded so far.
	typeSizes map[*schema.Type]int
	parts     int
	shared    map[float64]*sharedPart
}

type sharedPart struct {
	pointer reflect.Value
	// size is 0 until the part is whole.
	size int
}

func (d *decoder) start(parts map[string]gjson.Result, graph *Graph) error {
	d.shared, d.typeSizes = map[float64]*sharedPart{}, map[*schema.Type]int{}
	var sources []savedSource
	if err := d.decodeText(parts["sources"].Raw, &sources); err != nil {
		return fmt.Errorf("sources: %w", err)
	}
	for _, source := range sources {
		d.sources = append(d.sources, &diag.Source{Path: source.Name, Name: source.Name, Text: source.Text})
	}
	for i, entry := range parts["types"].Array() {
		var outline schema.Type
		err := d.decodeText(entry.Raw, &outline)
		if err = cmp.Or(err, d.addType(&outline)); err != nil {
			return fmt.Errorf("type %d: %w", i, err)
		}
	}
	*graph = Graph{}
	return d.decodeText(parts["application"].Raw, graph)
}

func (d *decoder) addType(outline *schema.Type) error {
	t, err := internType(outline)
	if err != nil {
		return err
	}
	size := 1
	for _, part := range t.Parts() {
		size += d.typeSizes[part]
	}
	if d.types, d.typeSizes[t] = append(d.types, t), size; size > maxParts/100 {
		return errors.New("it is too large")
	}
	return nil
}

func (d *decoder) decodeText(text string, into any) error {
	var tree any
	if json.Unmarshal([]byte(text), &tree) != nil || tree == nil {
		return errors.New("a part is missing")
	}
	return d.decode(tree, reflect.ValueOf(into).Elem())
}

func unexpected(v reflect.Value) error { return fmt.Errorf("this is no %s", v.Type()) }

func (d *decoder) decode(tree any, v reflect.Value) (err error) {
	if d.parts++; d.parts > maxParts {
		return errors.New("the graph is too large")
	}
	if tree == nil && (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) {
		return nil
	}
	list, isList := tree.([]any)
	switch target := v.Addr().Interface().(type) {
	case *diag.Pos:
		return d.decodeRow(list, &target.Source, &target.Line, &target.Column)
	case **diag.Source:
		*target, err = element(d.sources, tree)
		return err
	case **schema.Type:
		*target, err = element(d.types, tree)
		return err
	case *schema.Kind:
		if *target = schema.KindNamed(fmt.Sprint(tree)); *target == schema.Invalid {
			return unexpected(v)
		}
		return nil
	}
	switch fields, isObject := tree.(map[string]any); {
	case v.Kind() == reflect.Pointer && isObject:
		return d.pointer(fields, v)
	case v.Kind() == reflect.Struct && isObject:
		return d.fields(fields, v)
	case v.Kind() == reflect.Slice && isList:
		v.Set(reflect.MakeSlice(v.Type(), len(list), len(list)))
		for i, entry := range list {
			// Only an expression may be left out of a list, as a bound of a slice can be.
			if entry == nil && v.Type() != reflect.TypeFor[[]*code.Expr]() {
				return unexpected(v)
			}
			if err = d.decode(entry, v.Index(i)); err != nil {
				return err
			}
		}
		return nil
	case v.Kind() == reflect.Map && isList:
		v.Set(reflect.MakeMap(v.Type()))
		for _, entry := range list {
			pair, _ := entry.([]any)
			key, value := reflect.New(v.Type().Key()), reflect.New(v.Type().Elem())
			if err = d.decodeRow(pair, key.Interface(), value.Interface()); err != nil {
				return err
			}
			v.SetMapIndex(key.Elem(), value.Elem())
		}
		return nil
	}
	return decodeScalar(tree, v)
}

func (d *decoder) decodeRow(row []any, targets ...any) error {
	if len(row) != len(targets) {
		return fmt.Errorf("this is no list of %d", len(targets))
	}
	for i, target := range targets {
		if err := d.decode(row[i], reflect.ValueOf(target).Elem()); err != nil {
			return err
		}
	}
	return nil
}

func element[T any](list []*T, index any) (*T, error) {
	if i, ok := index.(float64); ok && i >= 0 && i < float64(len(list)) {
		return list[int(i)], nil
	}
	return nil, fmt.Errorf("there is no %s %.20s", reflect.TypeFor[T](), fmt.Sprint(index))
}

func decodeScalar(tree any, v reflect.Value) (err error) {
	switch tagged := tree.(type) {
	case float64:
		if tagged != float64(int(tagged)) || !v.CanInt() && !v.CanUint() {
			return unexpected(v)
		}
		v.Set(reflect.ValueOf(tagged).Convert(v.Type()))
		return nil
	case map[string]any:
		if text, ok := tagged["int64"].(string); ok {
			tree, err = strconv.ParseInt(text, 10, 64)
		} else if text, ok := tagged["float64"].(string); ok {
			tree, err = strconv.ParseFloat(text, 64)
		} else if text, ok := tagged["bytes"].(string); ok {
			var bytes []byte
			bytes, err = base64.StdEncoding.DecodeString(text)
			tree = string(bytes)
		}
	}
	value := reflect.ValueOf(tree)
	if kind := value.Kind(); err != nil || kind == reflect.Invalid || kind == reflect.Map || kind == reflect.Slice || kind != v.Kind() && v.Kind() != reflect.Interface {
		return unexpected(v)
	}
	v.Set(value.Convert(v.Type()))
	return nil
}

func (d *decoder) pointer(fields map[string]any, v reflect.Value) error {
	if id, ok := fields["$ref"].(float64); ok {
		part := d.shared[id]
		// Only a function can lead back to itself, and it is compiled once however often it is called.
		isFunction := v.Type() == reflect.TypeFor[*code.Func]()
		if part == nil || part.pointer.Type() != v.Type() || part.size == 0 && !isFunction {
			return fmt.Errorf("$ref %v is no earlier %s", id, v.Type().Elem())
		}
		if v.Set(part.pointer); !isFunction {
			d.parts += part.size
		}
		return nil
	}
	v.Set(reflect.New(v.Type().Elem()))
	part, before := &sharedPart{pointer: v.Elem().Addr()}, d.parts
	if id, ok := fields["$id"].(float64); ok {
		d.shared[id] = part
		delete(fields, "$id")
	}
	err := d.fields(fields, v.Elem())
	part.size = d.parts - before + 1
	return err
}

// fields decodes in the order of the struct, which is that in which shared parts were numbered.
func (d *decoder) fields(fields map[string]any, v reflect.Value) error {
	for i := range v.NumField() {
		name := memberName(v.Type().Field(i).Name)
		if tree, ok := fields[name]; ok && v.Field(i).CanSet() {
			if err := d.decode(tree, v.Field(i)); err != nil {
				return fmt.Errorf("%s: %.300w", name, err)
			}
			delete(fields, name)
		}
	}
	if len(fields) > 0 {
		return fmt.Errorf("the member %.40q of %s is %w", slices.Min(slices.Collect(maps.Keys(fields))), v.Type(), errUnknown)
	}
	return nil
}

// Package schema is the one model of types. Types are structural and interned, so two types
// are the same exactly when their pointers are equal.
package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Type is a type of SPL. It is immutable; make one with the constructors of this package.
type Type struct {
	Kind Kind
	// Elem is the element of a list or set, the value of a map, or the content of an optional.
	Elem *Type
	// Key is the key of a map. For a set it equals Elem.
	Key *Type
	// Bound is the capacity of a bounded string or collection, and 0 for an unbounded one.
	Bound      int
	Attributes []Attribute
	// Values are the names of an enum, in order.
	Values []string
	// XMLSchema is the URI in xml<"uri">.
	XMLSchema string

	id     uint64
	height int
	size   int
	kinds  uint64
	index  map[string]int
}

// Attribute is one member of a tuple.
type Attribute struct {
	Name string
	Type *Type
}

var (
	interned sync.Map
	lastID   atomic.Uint64
)

func intern(t Type) *Type {
	key := strconv.AppendInt([]byte{byte(t.Kind)}, int64(t.Bound), 10)
	for _, part := range t.Parts() {
		key = strconv.AppendUint(append(key, ' '), part.id, 36)
		t.height, t.kinds = max(t.height, part.height), t.kinds|part.kinds
		t.size = min(t.size+part.size+1, math.MaxInt32)
	}
	for _, attribute := range t.Attributes {
		key = append(append(key, ','), attribute.Name...)
	}
	name := string(key) + ";" + strings.Join(t.Values, ",") + t.XMLSchema
	if known, ok := interned.Load(name); ok {
		return known.(*Type)
	}
	t.id, t.kinds = lastID.Add(1), t.kinds|1<<t.Kind
	if t.IsContainer() {
		t.height++
	}
	if t.Kind == Tuple {
		t.index = make(map[string]int, len(t.Attributes))
		for i, attribute := range t.Attributes {
			t.index[attribute.Name] = i
		}
	}
	known, _ := interned.LoadOrStore(name, &t)
	return known.(*Type)
}

var primitives = func() (all [kindCount]*Type) {
	for kind := range kindCount {
		if kind < Enum {
			all[kind] = intern(Type{Kind: kind})
		}
	}
	return all
}()

// Of returns the type of a kind that has no parts.
func Of(kind Kind) *Type { return primitives[kind] }

// Punctuation is Sys.Punctuation, the type of the two markers.
var Punctuation = EnumOf("WindowMarker", "FinalMarker")

// ListOf returns list<elem>.
func ListOf(elem *Type) *Type { return intern(Type{Kind: List, Elem: elem}) }

// SetOf returns set<elem>.
func SetOf(elem *Type) *Type { return intern(Type{Kind: Set, Key: elem, Elem: elem}) }

// MapOf returns map<key, value>.
func MapOf(key, value *Type) *Type { return intern(Type{Kind: Map, Key: key, Elem: value}) }

// OptionalOf returns optional<content>.
func OptionalOf(content *Type) *Type { return intern(Type{Kind: Optional, Elem: content}) }

// TupleOf returns the tuple with these attributes, in this order.
func TupleOf(attributes ...Attribute) *Type {
	return intern(Type{Kind: Tuple, Attributes: slices.Clone(attributes)})
}

// EnumOf returns the enum with these values, in this order.
func EnumOf(values ...string) *Type { return intern(Type{Kind: Enum, Values: slices.Clone(values)}) }

// XMLOf returns xml<"uri">.
func XMLOf(uri string) *Type { return intern(Type{Kind: XML, XMLSchema: uri}) }

// WithBound returns a string or collection type with another bound; 0 removes the bound.
func (t *Type) WithBound(bound int) *Type {
	if bound == t.Bound {
		return t
	}
	return intern(Type{Kind: t.Kind, Key: t.Key, Elem: t.Elem, Bound: bound})
}

// WithElem returns a collection type of the same shape with another element or value type.
func (t *Type) WithElem(elem *Type) *Type {
	changed := Type{Kind: t.Kind, Key: t.Key, Elem: elem, Bound: t.Bound}
	if t.Kind == Set {
		changed.Key = elem
	}
	return intern(changed)
}

// Parts returns the types that t is directly made of.
func (t *Type) Parts() []*Type {
	switch t.Kind {
	case Map:
		return []*Type{t.Key, t.Elem}
	case List, Set, Optional:
		return []*Type{t.Elem}
	}
	var parts []*Type
	for _, attribute := range t.Attributes {
		parts = append(parts, attribute.Type)
	}
	return parts
}

// Index returns the position of an attribute, or -1.
func (t *Type) Index(name string) int {
	if i, ok := t.index[name]; ok {
		return i
	}
	return -1
}

// Attribute returns the type of an attribute, or nil.
func (t *Type) Attribute(name string) *Type {
	if i := t.Index(name); i >= 0 {
		return t.Attributes[i].Type
	}
	return nil
}

// Names returns the names of a tuple's attributes.
func (t *Type) Names() []string {
	names := make([]string, len(t.Attributes))
	for i, attribute := range t.Attributes {
		names[i] = attribute.Name
	}
	return names
}

// Height is how many containers nest in t: 0 for a scalar, 1 for a list of scalars.
func (t *Type) Height() int { return t.height }

// Size is how many parts t has at all depths, when written out.
func (t *Type) Size() int { return t.size }

// Holds reports whether t, or any part of it at any depth, is of one of the kinds.
func (t *Type) Holds(kinds ...Kind) bool {
	return slices.ContainsFunc(kinds, func(kind Kind) bool { return t.kinds&(1<<kind) != 0 })
}

// String spells the type as SPL does.
func (t *Type) String() string { return t.Spell(nil) }

// Spell spells the type as SPL does, using the given names for the types that have one.
func (t *Type) Spell(names map[*Type]string) string {
	if name, ok := names[t]; ok {
		return name
	}
	var parts []string
	for i, part := range t.Parts() {
		parts = append(parts, part.Spell(names))
		if t.Kind == Tuple {
			parts[i] += " " + t.Attributes[i].Name
		}
	}
	text := t.Kind.String()
	switch {
	case t.Kind == Enum:
		text += "{" + strings.Join(t.Values, ", ") + "}"
	case t.XMLSchema != "":
		text += "<" + strconv.Quote(t.XMLSchema) + ">"
	case t.Kind > Enum:
		text += "<" + strings.Join(parts, ", ") + ">"
	}
	if t.Bound > 0 {
		text += "[" + strconv.Itoa(t.Bound) + "]"
	}
	return text
}

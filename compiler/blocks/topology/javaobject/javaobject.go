// Package javaobject reads Java's serialization format as plain data. It loads no class and runs nothing.
package javaobject

import (
	"encoding/base64"
	"errors"
	"math"
	"unicode/utf16"
)

// Object is an instance, an array, a class or an enum constant. A value is one of these, or else nil,
// a string, a bool, an int32, an int64, a float32 or a float64.
type Object struct {
	Class string
	// Names lists the fields in order.
	Names  []string
	Fields map[string]any
	// Items are the elements of an array, or the objects that the class wrote for itself, as lists do.
	Items []any
}

type class struct {
	name   string
	flags  byte
	fields []field
	super  *class
}

type field struct {
	kind byte
	name string
}

// The codes of the format.
const (
	magic = 0xaced0005

	null, reference, classDesc, object, shortString, array, classObject = 0x70, 0x71, 0x72, 0x73, 0x74, 0x75, 0x76
	shortBlock, endBlock, longBlock, longString, enum                   = 0x77, 0x78, 0x7a, 0x7c, 0x7e

	firstHandle                  = 0x7e0000
	writesItself, isExternalized = 1, 4
	maxDepth                     = 500
)

var errDamaged = errors.New("it is not a whole serialized Java object")

// reader gives zeros once it has failed.
type reader struct {
	data    []byte
	handles []any
	depth   int
	failed  bool
}

// Read decodes an object that is written in base64.
func Read(encoded string) (*Object, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	r := &reader{data: data}
	if err == nil && r.number(4) == magic {
		if result, ok := r.value().(*Object); ok && !r.failed {
			return result, nil
		}
	}
	return nil, errDamaged
}

func (r *reader) take(n uint64) []byte {
	if r.failed = r.failed || n > uint64(len(r.data)); r.failed {
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) number(width uint64) (n uint64) {
	for _, b := range r.take(width) {
		n = n<<8 | uint64(b)
	}
	return n
}

// text reads Java's UTF-8, which encodes each UTF-16 unit by itself.
func (r *reader) text(width uint64) string {
	var units []uint16
	for _, b := range r.take(r.number(width)) {
		switch {
		case b < 0x80:
			units = append(units, uint16(b))
		case b >= 0xc0:
			units = append(units, uint16(b&0x1f))
		case len(units) > 0:
			units[len(units)-1] = units[len(units)-1]<<6 | uint16(b&0x3f)
		}
	}
	return string(utf16.Decode(units))
}

func (r *reader) remember(value any) any {
	r.handles = append(r.handles, value)
	return value
}

func (r *reader) value() any {
	r.depth++
	defer func() { r.depth-- }()
	r.failed = r.failed || r.depth > maxDepth
	switch code := r.number(1); code {
	case null:
		return nil
	case reference:
		if handle := r.number(4) - firstHandle; handle < uint64(len(r.handles)) {
			return r.handles[handle]
		}
	case shortString:
		return r.remember(r.text(2))
	case longString:
		return r.remember(r.text(8))
	case classDesc:
		return r.class()
	case object, array, classObject, enum:
		if c, ok := r.value().(*class); ok {
			return r.instance(code, c)
		}
	}
	r.failed = true
	return nil
}

func (r *reader) class() *class {
	c := &class{name: r.text(2)}
	r.take(8)
	r.remember(c)
	c.flags = byte(r.number(1))
	for n := r.number(2); n > 0 && !r.failed; n-- {
		f := field{byte(r.number(1)), r.text(2)}
		if c.fields = append(c.fields, f); f.kind == 'L' || f.kind == '[' {
			r.value()
		}
	}
	r.extras()
	c.super, _ = r.value().(*class)
	return c
}

func (r *reader) instance(code uint64, c *class) *Object {
	o := &Object{Class: c.name, Fields: map[string]any{}}
	r.remember(o)
	switch code {
	case enum:
		o.Names, o.Fields["name"] = []string{"name"}, r.value()
	case array:
		for n := r.number(4); n > 0 && !r.failed; n-- {
			o.Items = append(o.Items, r.field((c.name + "??")[1]))
		}
	case object:
		r.members(o, c, 0)
	}
	return o
}

func (r *reader) members(o *Object, c *class, level int) {
	if r.failed = r.failed || level > maxDepth; c == nil || r.failed {
		return
	}
	if c.flags&isExternalized == 0 {
		r.members(o, c.super, level+1)
	}
	for _, f := range c.fields {
		o.Names, o.Fields[f.name] = append(o.Names, f.name), r.field(f.kind)
	}
	if c.flags&(writesItself|isExternalized) != 0 {
		o.Items = append(o.Items, r.extras()...)
	}
}

func (r *reader) extras() (items []any) {
	for len(r.data) > 0 && r.data[0] != endBlock && !r.failed {
		switch r.data[0] {
		case shortBlock:
			r.take(r.number(2) & math.MaxUint8)
		case longBlock:
			r.take(r.number(5) & math.MaxUint32)
		default:
			items = append(items, r.value())
		}
	}
	r.take(1)
	return items
}

func (r *reader) field(kind byte) any {
	switch kind {
	case 'Z':
		return r.number(1) != 0
	case 'B':
		return int32(int8(r.number(1)))
	case 'C':
		return string(rune(r.number(2)))
	case 'S':
		return int32(int16(r.number(2)))
	case 'I':
		return int32(r.number(4))
	case 'J':
		return int64(r.number(8))
	case 'F':
		return math.Float32frombits(uint32(r.number(4)))
	case 'D':
		return math.Float64frombits(r.number(8))
	}
	return r.value()
}

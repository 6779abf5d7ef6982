package schema

import "slices"

// Kind is the outermost constructor of a type.
type Kind uint8

// The kinds. Invalid is the type of whatever already drew an error, and Null that of the literal.
const (
	Invalid Kind = iota
	Void
	Null
	Boolean
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Decimal32
	Decimal64
	Decimal128
	Complex32
	Complex64
	Timestamp
	Rstring
	Ustring
	Blob
	XML
	Enum
	List
	Set
	Map
	Tuple
	Optional
	kindCount
)

var kindNames = []string{
	"invalid", "void", "null", "boolean", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"float32", "float64", "decimal32", "decimal64", "decimal128", "complex32", "complex64", "timestamp",
	"rstring", "ustring", "blob", "xml", "enum", "list", "set", "map", "tuple", "optional",
}

func (k Kind) String() string { return kindNames[k] }

// KindNamed returns the kind that SPL spells so, or Invalid.
func KindNamed(name string) Kind { return Kind(max(slices.Index(kindNames, name), 0)) }

// Is reports whether t is of one of the kinds.
func (t *Type) Is(kinds ...Kind) bool { return slices.Contains(kinds, t.Kind) }

func (t *Type) between(first, last Kind) bool { return first <= t.Kind && t.Kind <= last }

// IsSigned reports whether t is a signed integer.
func (t *Type) IsSigned() bool { return t.between(Int8, Int64) }

// IsIntegral reports whether t is an integer.
func (t *Type) IsIntegral() bool { return t.between(Int8, Uint64) }

// IsFloat reports whether t is a binary floating-point number.
func (t *Type) IsFloat() bool { return t.between(Float32, Float64) }

// IsDecimal reports whether t is a decimal floating-point number.
func (t *Type) IsDecimal() bool { return t.between(Decimal32, Decimal128) }

// IsComplex reports whether t is a complex number.
func (t *Type) IsComplex() bool { return t.between(Complex32, Complex64) }

// IsReal reports whether t is a number that is not complex.
func (t *Type) IsReal() bool { return t.between(Int8, Decimal128) }

// IsNumeric reports whether t is any number.
func (t *Type) IsNumeric() bool { return t.between(Int8, Complex64) }

// IsString reports whether t is an rstring, bounded or not, or a ustring.
func (t *Type) IsString() bool { return t.between(Rstring, Ustring) }

// IsOrdered reports whether values of t can be compared with <.
func (t *Type) IsOrdered() bool { return t.IsPrimitive() && !t.IsComplex() && t.Kind != XML }

// IsPrimitive reports whether t is a type of values that have no parts.
func (t *Type) IsPrimitive() bool { return t.between(Boolean, Enum) }

// IsCollection reports whether t is a list, a set or a map.
func (t *Type) IsCollection() bool { return t.between(List, Map) }

// IsContainer reports whether t is a collection or a tuple.
func (t *Type) IsContainer() bool { return t.between(List, Tuple) }

// IsInvalid reports whether t, or a part of it, stands for an error that was already reported.
func (t *Type) IsInvalid() bool { return t.Holds(Invalid) }

// Bits is the width of an integer type.
func (t *Type) Bits() int { return 8 << ((t.Kind - Int8) % 4) }

// Satisfies reports whether t meets a constraint of SPL's signatures, such as "ordered", or
// is of the kind with that name.
func (t *Type) Satisfies(constraint string) bool {
	switch constraint {
	case "any":
		return t.Kind > Null
	case "integral":
		return t.IsIntegral()
	case "float":
		return t.IsFloat()
	case "decimal":
		return t.IsDecimal()
	case "floatingpoint":
		return t.IsFloat() || t.IsDecimal()
	case "complex":
		return t.IsComplex()
	case "numeric":
		return t.IsNumeric()
	case "string":
		return t.IsString()
	case "ordered":
		return t.IsOrdered()
	case "primitive":
		return t.IsPrimitive()
	case "collection":
		return t.IsCollection()
	case "composite":
		return t.IsContainer()
	case "bounded":
		return t.Bound > 0
	}
	return t.Kind.String() == constraint
}

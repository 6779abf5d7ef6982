// Package toolkit is the table of the standard operators: their ports, parameters and output
// functions. It says what may be written; the blocks of the compiler say what it does.
package toolkit

import (
	"maps"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/schema"
)

// Operator describes one primitive operator.
type Operator struct {
	// Kind is the qualified name.
	Kind            string
	Inputs, Outputs Ports
	// Windowed operators need a window on each input; others take none.
	Windowed bool
	// Unwindowed lists the inputs of a Windowed operator that take none.
	Unwindowed []int
	// Submits allows submit and onProcess in the logic clause, and assignment to input tuples.
	Submits    bool
	Assignment Assignment
	Params     []Param
	// Functions are the prototypes of the output functions.
	Functions []string
	// Located operators find files from the application's folder, which they get as the parameter applicationDir.
	Located bool
}

// Ports is how many ports there may be. A Max of Any sets no limit.
type Ports struct{ Min, Max int }

// Any is the Max of Ports that have no limit.
const Any = -1

// Allow reports whether there may be n ports.
func (p Ports) Allow(n int) bool { return p.Min <= n && (n <= p.Max || p.Max == Any) }

// Assignment says where the attributes of an output tuple come from.
type Assignment int

// The kinds of assignment.
const (
	// NoAssignment leaves the outputs to the operator, and allows no output clause.
	NoAssignment Assignment = iota
	// Forwarded also allows no output clause, and every output has the type of input 0.
	Forwarded
	// FromInputs gives an unassigned attribute the input attribute of that name and type.
	FromInputs
	// Partial leaves unassigned attributes to the operator.
	Partial
)

// Mode says what a parameter's values may be.
type Mode int

// The modes.
const (
	// Fixed is evaluated once at start-up, and so cannot read input tuples.
	Fixed Mode = iota
	// Constant is a literal, once folded.
	Constant
	// PerTuple may read the input tuples.
	PerTuple
	// Attribute names an input attribute.
	Attribute
	// Word is one of Words.
	Word
	// Type is a type.
	Type
	// Free is checked like a parameter of an unknown operator: names that mean nothing become symbols.
	Free
	// OutputTest names a function, which is called with the output tuple and with the parameter
	// that Words names, or else 0.
	OutputTest
)

// Param describes one parameter.
type Param struct {
	Name string
	Mode Mode
	// Types lists the types or constraints allowed, as SPL spells them. Empty allows all.
	Types []string
	Words []string
	// Ports limits the inputs that the value may read. Empty allows all.
	Ports    []int
	Required bool
	// Many allows several values.
	Many bool
	// Numbered says that the name is followed by the number of a port, as in partitionBy2.
	Numbered bool
	// NoEffect marks a parameter that changes no result. It is checked, and left out of the graph.
	NoEffect bool
}

// Takes reports whether a value may have a type.
func (p *Param) Takes(t *schema.Type) bool {
	return p.Types == nil || slices.ContainsFunc(p.Types, func(name string) bool { return t.Satisfies(name) || t.String() == name })
}

var operators = map[string]*Operator{}

// declare enters the operators of a namespace.
func declare(namespace string, rows ...*Operator) {
	for _, row := range rows {
		row.Kind = namespace + "::" + row.Kind
		operators[row.Kind] = row
	}
}

// Find returns the operator with that qualified name, or nil.
func Find(kind string) *Operator { return operators[kind] }

// All returns the operators, by qualified name.
func All() []*Operator {
	return slices.SortedFunc(maps.Values(operators), func(a, b *Operator) int { return strings.Compare(a.Kind, b.Kind) })
}

// Param returns the parameter with that name, or nil.
func (o *Operator) Param(name string) *Param {
	stem := strings.TrimRight(name, "0123456789")
	if i := slices.IndexFunc(o.Params, func(p Param) bool {
		return !p.Numbered && p.Name == name || p.Numbered && p.Name == stem && stem != name
	}); i >= 0 {
		return &o.Params[i]
	}
	return nil
}

var (
	boolean = []string{"boolean"}
	rstring = []string{"rstring"}
	seconds = []string{"float64"}
	count   = []string{"uint32", "int32"}
)

// Package code holds typed expressions and statements: the logic that a graph carries in its
// properties. Names are resolved and types explicit, but submit, builtins and state are still
// symbolic. Copies, waiting and the form of each value are the compiler's to decide.
package code

import (
	"slices"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Op says what an expression does, and so which fields of Expr it uses.
type Op string

// The operations. "a, b" lists the Args.
const (
	Literal     Op = "literal"     // Value
	Default     Op = "default"     // the default value of Type
	Variable    Op = "variable"    // Var
	History     Op = "history"     // the tuple that came Number tuples before the current one on the port of Var
	Attribute   Op = "attribute"   // tuple; Name
	Index       Op = "index"       // subject, index or key
	Slice       Op = "slice"       // subject, from or nil, to or nil
	Unary       Op = "unary"       // operand; Name is ! - or ~
	Binary      Op = "binary"      // left, right; Name is the operator
	Mapped      Op = "mapped"      // left, right, one or both a collection; Name is the operator on elements
	In          Op = "in"          // element, collection
	Conditional Op = "conditional" // condition, then, else
	Assign      Op = "assign"      // place, value
	Update      Op = "update"      // place, new value, in which Previous stands for the old one; Name is += etc.
	Previous    Op = "previous"    // the value that the enclosing Update replaces
	Increment   Op = "increment"   // place; Name is + or -; gives the new value
	PostStep    Op = "poststep"    // as Increment, but gives the old value
	Cast        Op = "cast"        // operand
	IsPresent   Op = "present"     // optional
	Unwrap      Op = "unwrap"      // optional
	OrElse      Op = "orelse"      // optional, fallback
	List        Op = "list"        // elements
	Set         Op = "set"         // elements
	Map         Op = "map"         // key, value, key, value, ...
	Tuple       Op = "tuple"       // attributes, in the order of Type
	Call        Op = "call"        // arguments; Func
	Builtin     Op = "builtin"     // arguments; Name is qualified; Overload
	Rounded     Op = "rounded"     // a constant whose floats keep only the digits of their text form; Name is "" or Loaded

	Submit         Op = "submit"     // tuple or punctuation, port (uint32)
	CurrentPunct   Op = "punct"      // the marker that onPunct is handling
	Submission     Op = "submission" // the submission-time value at position Number in the graph's list
	OutputFunction Op = "output"     // arguments; Name is a function that the operator defines, such as Sum
	Symbol         Op = "symbol"     // Name is a word that the operator defines, such as csv
	TypeValue      Op = "type"       // Type itself, as the value of an operator's parameter
)

// Loaded marks a Rounded constant of an operator. Its zeros and NaNs get other signs than those of a function.
const Loaded = "loaded"

// Expr is a typed expression.
type Expr struct {
	Op   Op
	Type *schema.Type
	Pos  diag.Pos
	Args []*Expr
	Name string
	// Value is a bool, an int64 (for uint64, the same bits), a float64, nil for null, or a string:
	// the bytes of an rstring or xml, the UTF-8 of a ustring, a decimal's digits, an enum's name.
	Value    any
	Number   int
	Var      *Var
	Func     *Func
	Overload *Overload
	// Constant marks what IBM's compiler would evaluate while compiling.
	Constant bool
}

// Overload says which signature of a builtin a call chose.
type Overload struct {
	// Signature is the text of the row in package builtin.
	Signature string
	// Types binds the signature's type variables.
	Types map[string]*schema.Type
	// Mutable lists the positions of the arguments that the call may change.
	Mutable []int
}

// Storage says where a variable lives.
type Storage string

// The kinds of storage.
const (
	Local     Storage = "local"
	Parameter Storage = "parameter"
	State     Storage = "state"
	Input     Storage = "input" // the current tuple of an input port
)

// Var is a variable. All its uses point at the same Var.
type Var struct {
	Name    string
	Type    *schema.Type
	Storage Storage
	Mutable bool
	Pos     diag.Pos
}

// Func is a function of the user's.
type Func struct {
	Namespace, Name string
	Params          []*Var
	Result          *schema.Type
	Body            []*Stmt
	Stateful        bool
	// Native says that it was written in C++ or Java. It then has no body, and needs a binding.
	Native   bool
	Pos      diag.Pos
	Comments []string
}

// Const returns a literal.
func Const(t *schema.Type, value any) *Expr {
	return &Expr{Op: Literal, Type: t, Value: value, Constant: true}
}

// Read returns the expression that reads the variable.
func (v *Var) Read() *Expr { return &Expr{Op: Variable, Type: v.Type, Var: v} }

// Select returns the expression that reads an attribute of the tuple e.
func (e *Expr) Select(name string) *Expr {
	return &Expr{Op: Attribute, Type: e.Type.Attribute(name), Pos: e.Pos, Args: []*Expr{e}, Name: name}
}

// Root follows attributes, subscripts and unwrapping down to what they start from, and counts
// the containers on the way: for a.b[i] it gives a and 2.
func (e *Expr) Root() (root *Expr, level int) {
	for e.Op == Attribute || e.Op == Index || e.Op == Unwrap {
		if e = e.Args[0]; e.Type.IsContainer() {
			level++
		}
	}
	return e, level
}

// MutableArgs returns the arguments that a call may change.
func (e *Expr) MutableArgs() []*Expr {
	var args []*Expr
	if e.Overload != nil {
		for _, i := range e.Overload.Mutable {
			args = append(args, e.Args[i])
		}
	}
	if e.Op == Call {
		for i, param := range e.Func.Params {
			if param.Mutable {
				args = append(args, e.Args[i])
			}
		}
	}
	return args
}

// Changes returns the places that e itself writes to, leaving aside its operands.
func (e *Expr) Changes() []*Expr {
	switch e.Op {
	case Assign, Update, Increment, PostStep:
		return e.Args[:1]
	}
	return e.MutableArgs()
}

// Walk calls visit for e and every expression in it, parents first. A nil e is empty.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Contains reports whether e or any expression in it passes the test.
func (e *Expr) Contains(test func(*Expr) bool) bool {
	found := false
	e.Walk(func(part *Expr) { found = found || test(part) })
	return found
}

// ReadsInput reports whether e reads the tuple of an input port, other than those excepted.
func (e *Expr) ReadsInput(except ...*Var) bool {
	return e.Contains(func(part *Expr) bool {
		return part.Var != nil && part.Var.Storage == Input && !slices.Contains(except, part.Var)
	})
}

// Equal reports whether two expressions are written alike.
func Equal(a, b *Expr) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Op != b.Op || a.Type != b.Type || a.Name != b.Name || a.Value != b.Value || a.Number != b.Number ||
		a.Var != b.Var || a.Func != b.Func || len(a.Args) != len(b.Args) {
		return false
	}
	for i := range a.Args {
		if !Equal(a.Args[i], b.Args[i]) {
			return false
		}
	}
	return true
}

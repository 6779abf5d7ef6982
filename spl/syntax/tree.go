package syntax

// Node is an expression, a type or a statement.
type Node interface{ Position() Pos }

// At is the place of a node: its operator if it has one, or else its first token.
type At struct{ Pos Pos }

// Position implements Node.
func (a At) Position() Pos { return a.Pos }

// Expr is an expression.
type Expr interface{ Node }

// The expressions.
type (
	// Name is an identifier, a composite parameter, or namespace::identifier.
	Name struct {
		At
		Namespace, Name string
	}
	// Number is a numeric literal as written, with a minus sign that directly precedes it.
	Number struct {
		At
		Text string
	}
	// String is a string literal with its escapes decoded. Suffix is 'r', 'u' or 'x'.
	String struct {
		At
		Value  string
		Suffix byte
	}
	// Word is true, false or null.
	Word struct {
		At
		Text string
	}
	// ListLiteral is [a, b].
	ListLiteral struct {
		At
		Elements []Expr
	}
	// CurlyLiteral is a set {a}, a tuple {a = 1}, whose elements are assignments, or a map {a : 1},
	// whose elements are the keys.
	CurlyLiteral struct {
		At
		Elements, Values []Expr
	}
	// Prefix is !x, -x, ~x, ++x or --x.
	Prefix struct {
		At
		Op      string
		Operand Expr
	}
	// Postfix is x++, x--, x! or x??.
	Postfix struct {
		At
		Op      string
		Operand Expr
	}
	// Infix is a binary operation or an assignment.
	Infix struct {
		At
		Op          string
		Left, Right Expr
	}
	// Conditional is c ? a : b.
	Conditional struct {
		At
		Condition, Then, Else Expr
	}
	// Cast is (T)x.
	Cast struct {
		At
		Type    Type
		Operand Expr
	}
	// Call is f(a, b).
	Call struct {
		At
		Function *Name
		Args     []Expr
	}
	// Selector is x.name or x.$name.
	Selector struct {
		At
		Subject Expr
		Name    string
	}
	// Subscript is x[i].
	Subscript struct {
		At
		Subject, Index Expr
	}
	// Slice is x[a:b]; either bound may be nil.
	Slice struct {
		At
		Subject, From, To Expr
	}
)

// Type is a type as written.
type Type interface{ Node }

// TypeTail is the right side of a type definition, where a tuple needs no tuple<>.
type TypeTail interface{ Node }

// StreamType is stream<...>. It is always a *TupleType.
type StreamType interface{ Node }

// The types.
type (
	// TypeName refers to a type, a stream or a type parameter. In Sys.tm, Member is "tm".
	TypeName struct {
		At
		Namespace, Name, Member string
	}
	// BuiltinType starts with a reserved word: int32, rstring[8], map<K, V>, xml<"uri">.
	BuiltinType struct {
		At
		Word   string
		Args   []Type
		Bound  Expr
		Schema string
	}
	// EnumType is enum{a, b}.
	EnumType struct {
		At
		Values []Ident
	}
	// TupleType lists either attributes or the tuple types to join.
	TupleType struct {
		At
		Attributes []Parameter
		Extends    []Type
	}
)

// Stmt is a statement.
type Stmt interface{ Node }

// The statements. End is the place of the closing ; or }.
type (
	// Declaration declares variables of one type.
	Declaration struct {
		At
		Mutable   bool
		Type      Type
		Variables []Declarator
		End       Pos
	}
	// TypeStmt names a type within a block.
	TypeStmt struct {
		At
		Def TypeDef
	}
	// Block is { ... }.
	Block struct {
		At
		Stmts []Stmt
		End   Pos
	}
	// Simple is an expression statement, or with a Keyword, break, continue or return.
	Simple struct {
		At
		Keyword string
		Value   Expr
		End     Pos
	}
	// If has a nil Else if there is none.
	If struct {
		At
		Condition  Expr
		Then, Else Stmt
	}
	// While is a while loop.
	While struct {
		At
		Condition Expr
		Body      Stmt
	}
	// For is for (T name in collection).
	For struct {
		At
		Type       Type
		Name       Ident
		Collection Expr
		Body       Stmt
	}
)

// Declarator is one variable of a declaration. Value may be nil.
type Declarator struct {
	Name  Ident
	Value Expr
}

// String gives the name as written.
func (n *Name) String() string {
	if n.Namespace == "" {
		return n.Name
	}
	return n.Namespace + "::" + n.Name
}

// Name returns the name that a definition introduces.
func (d *Definition) Name() Ident {
	switch {
	case d.Composite != nil:
		return d.Composite.Name
	case d.Type != nil:
		return d.Type.Name
	}
	return d.Function.Name
}

// Name returns what an invocation is called: its alias, or else its first output stream.
func (h *Head) Name() string {
	switch {
	case h.Alias != nil:
		return h.Alias.Name
	case len(h.Outputs) == 0:
		return ""
	}
	return h.Outputs[0].Name.Name
}

// Enums returns the enum types written anywhere in a type. Their values enter the scope around it.
func Enums(t Type) []*EnumType {
	var parts []Type
	switch t := t.(type) {
	case *EnumType:
		return []*EnumType{t}
	case *BuiltinType:
		parts = t.Args
	case *TupleType:
		parts = append(parts, t.Extends...)
		for _, attribute := range t.Attributes {
			parts = append(parts, attribute.Type)
		}
	}
	var enums []*EnumType
	for _, part := range parts {
		enums = append(enums, Enums(part)...)
	}
	return enums
}

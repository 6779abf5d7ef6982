package syntax

import "github.com/alecthomas/participle/v2/lexer"

// The struct tags in this file are the grammar of declarations and of the graph.
// Expr, Type, Stmt and the other interfaces are parsed by the functions in parse_*.go.

// Pos is where a token starts.
type Pos = lexer.Position

// Ident is a name with its place.
type Ident struct {
	Pos  Pos
	Name string `parser:"@Ident"`
}

// Header is what precedes a file's definitions.
type Header struct {
	Pos       Pos
	Namespace string `parser:"('namespace' @Ident (@'.' @Ident)* ';')?"`
	Uses      []*Use `parser:"@@*"`
}

// Use imports one name, or all with the name "*".
type Use struct {
	Pos       Pos
	Namespace string `parser:"'use' @Ident (@'.' @Ident)*"`
	Name      string `parser:"'::' @(Ident | '*') ';'"`
}

// Definition is a composite, a type or a function.
type Definition struct {
	Pos         Pos
	Annotations []*Annotation `parser:"@@*"`
	Public      bool          `parser:"(@'public'"`
	Stateful    bool          `parser:" | @'stateful')*"`
	Composite   *Composite    `parser:"( @@"`
	Type        *TypeDef      `parser:"| 'type' @@"`
	Function    *Function     `parser:"| @@ )"`
}

// Annotation is @name or @name(key = value, ...).
type Annotation struct {
	Pos    Pos
	Name   string        `parser:"'@' @Ident"`
	Params []*Assignment `parser:"((?= '(' (Ident | Keyword) '=') '(' @@ (',' @@)* ')')?"`
}

// Assignment is name = value, in an annotation or an output clause, where the name may be a composite parameter.
type Assignment struct {
	Pos   Pos
	Name  string `parser:"@(Ident | Keyword | Param) '='"`
	Value Expr   `parser:"@@"`
}

// TypeDef names a type.
type TypeDef struct {
	Static bool     `parser:"@'static'?"`
	Name   Ident    `parser:"@@ '='"`
	Type   TypeTail `parser:"@@ ';'"`
}

// Function is a function with a body. Result is nil for void.
type Function struct {
	Result Type         `parser:"('void' | @@)"`
	Name   Ident        `parser:"@@"`
	Params []*Parameter `parser:"'(' (@@ (',' @@)*)? ')'"`
	Body   Stmt         `parser:"(?= '{') @@"`
}

// Parameter is a parameter of a function.
type Parameter struct {
	Mutable bool  `parser:"@'mutable'?"`
	Type    Type  `parser:"@@"`
	Name    Ident `parser:"@@"`
}

// Composite is a composite operator.
type Composite struct {
	Name    Ident         `parser:"'composite' @@"`
	Inputs  []*Port       `parser:"('(' (('input' @@ (',' @@)*"`
	Outputs []*Port       `parser:"     | 'output' @@ (',' @@)*) ';'?)* ')')?"`
	Formals []*Formal     `parser:"'{' ('param' @@+)?"`
	Types   []*TypeDef    `parser:"    ('type' @@+)?"`
	Graph   []*Invocation `parser:"    ('graph' @@+)?"`
	Config  []*Setting    `parser:"    ('config' @@+)? '}'"`
}

// Port is a port of a composite. Type is nil if it is left to the invocation.
type Port struct {
	Type StreamType `parser:"@@?"`
	Name Ident      `parser:"@@"`
}

// Formal is a parameter of a composite.
type Formal struct {
	Pos     Pos
	Mode    string  `parser:"(?! 'type' (Ident | 'static')) ( @('attribute' | 'function' | 'operator' | 'type') | @'expression'"`
	Type    Type    `parser:"  ('<' @@ '>')? )"`
	Name    string  `parser:"@Param"`
	Default *Actual `parser:"(':' @@)? ';'"`
}

// Actual is the value of a parameter. A bare name is parsed as an expression, whatever it names.
type Actual struct {
	Pos    Pos
	Values []Expr `parser:"  @@ (',' @@)*"`
	Type   Type   `parser:"| @@"`
}

// Invocation is one operator in a graph clause.
type Invocation struct {
	Pos         Pos
	Annotations []*Annotation   `parser:"@@*"`
	Head        Head            `parser:"@@ '='"`
	Operator    OperatorName    `parser:"@@"`
	Inputs      []*InputPort    `parser:"'(' (@@ (';' @@)*)? ')'"`
	Logic       []*Logic        `parser:"'{' ('logic' @@+)?"`
	Windows     []*Setting      `parser:"    ('window' @@+)?"`
	Params      []*Argument     `parser:"    ('param' @@+)?"`
	Output      []*OutputClause `parser:"    ('output' @@+)?"`
	Config      []*Setting      `parser:"    ('config' @@+)? '}'"`
}

// Head is the left side of an invocation.
type Head struct {
	Pos     Pos
	Outputs []*OutputPort `parser:"@@ | '(' (@@ (';' @@)*)? ')'"`
	Alias   *Ident        `parser:"('as' @@)?"`
}

// OperatorName is an operator's name, qualified or not, or a composite parameter.
type OperatorName struct {
	Pos  Pos
	Text string `parser:"@Param | @Ident ((@'.' @Ident)* @'::' @Ident)?"`
}

// OutputPort declares a stream.
type OutputPort struct {
	Type  StreamType `parser:"@@"`
	Name  Ident      `parser:"@@"`
	Alias *Ident     `parser:"('as' @@)?"`
}

// InputPort lists the streams that feed one port.
type InputPort struct {
	Type    StreamType `parser:"@@?"`
	Streams []Ident    `parser:"@@ (',' @@)*"`
	Alias   *Ident     `parser:"('as' @@)?"`
}

// Logic is one part of a logic clause. Port is nil for state and onProcess.
type Logic struct {
	Pos   Pos
	Label string `parser:"( @('state' | 'onProcess') | @('onTuple' | 'onPunct')"`
	Port  *Ident `parser:"  @@ )"`
	Body  Stmt   `parser:"':' @@"`
}

// Setting is a line of a window or config clause.
type Setting struct {
	Name   Ident  `parser:"@@ ':'"`
	Values []Expr `parser:"@@ (',' @@)* ';'"`
}

// Argument is a line of an invocation's param clause.
type Argument struct {
	Name  Ident   `parser:"@@ ':'"`
	Value *Actual `parser:"@@ ';'"`
}

// OutputClause assigns attributes of one output port.
type OutputClause struct {
	Port        Ident         `parser:"@@ ':'"`
	Assignments []*Assignment `parser:"@@ (',' @@)* ';'"`
}

// Prototype is the signature of a builtin, a native function or an output function.
type Prototype struct {
	Generics []*Generic        `parser:"('<' @@ (',' @@)* '>')?"`
	Bounds   []string          `parser:"('[' @Ident (',' @Ident)* ']')?"`
	Public   bool              `parser:"(@'public'"`
	Stateful bool              `parser:" | @'stateful')*"`
	Result   Type              `parser:"('void' | @@)"`
	Name     string            `parser:"@Ident"`
	Params   []*PrototypeParam `parser:"'(' (@@ (',' @@)*)? ')'"`
}

// Generic is a type variable with its constraint.
type Generic struct {
	Constraint string `parser:"@(Ident | Keyword)"`
	Name       string `parser:"@Ident"`
}

// PrototypeParam is a parameter of a prototype, whose name is optional.
type PrototypeParam struct {
	Mutable bool   `parser:"@'mutable'?"`
	Type    Type   `parser:"@@"`
	Name    string `parser:"@Ident?"`
}

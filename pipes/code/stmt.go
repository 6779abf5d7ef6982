package code

import "github.com/spl2js/spl2js/pipes/diag"

// StmtKind says what a statement does, and so which fields of Stmt it uses.
type StmtKind string

// The statements.
const (
	Declare  StmtKind = "declare"  // Var, with Expr as its first value
	Evaluate StmtKind = "evaluate" // Expr
	Block    StmtKind = "block"    // Body
	If       StmtKind = "if"       // Expr, Body, Else
	While    StmtKind = "while"    // Expr, Body
	For      StmtKind = "for"      // Var in Expr, Body
	Break    StmtKind = "break"
	Continue StmtKind = "continue"
	Return   StmtKind = "return" // Expr or nil
	Remark   StmtKind = "remark" // nothing but its comments
)

// Stmt is a statement.
type Stmt struct {
	Kind       StmtKind
	Pos        diag.Pos
	Var        *Var
	Expr       *Expr
	Body, Else []*Stmt
	// Comments are the lines of the author's comments above and beside the statement.
	Comments []string
}

// WalkStmts calls visit for every statement, at any depth, parents first.
func WalkStmts(stmts []*Stmt, visit func(*Stmt)) {
	for _, stmt := range stmts {
		visit(stmt)
		WalkStmts(stmt.Body, visit)
		WalkStmts(stmt.Else, visit)
	}
}

// WalkExprs calls visit for every expression in the statements, at any depth.
func WalkExprs(stmts []*Stmt, visit func(*Expr)) {
	WalkStmts(stmts, func(stmt *Stmt) { stmt.Expr.Walk(visit) })
}

// Returns reports whether there is a return among the statements, at any depth.
func Returns(stmts []*Stmt) bool {
	found := false
	WalkStmts(stmts, func(stmt *Stmt) { found = found || stmt.Kind == Return })
	return found
}

package plan

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// ExprKind is the form of an expression. Only what needs lazy evaluation or scope has its own;
// all else, operators and casts included, is a Call.
type ExprKind uint8

// The forms of expressions.
const (
	Column   ExprKind = iota // input column number Index
	Literal                  // Value
	Call                     // function Name of Args, which have the types that its binding asked for
	Cast                     // Args[0] as Type; Name is "cast" or "try_cast"
	And                      // of two or more Args; later ones see only rows that are still undecided
	Or                       // likewise
	Case                     // Args are condition, result, condition, result ... and always a last else
	Coalesce                 // the first of Args that is not NULL
	In                       // whether Args[0] is among Value.Items, which have its type and may be NULL
	Field                    // field number Index of the struct Args[0]
	Lambda                   // an argument of a Call: the body Args[0], then a Variable for each parameter
	Variable                 // the lambda parameter whose id is Index, unique within the expression
	MayHold                  // the condition Args[0], or true for rows among which it fails; see logical.MayHold
)

// Expr is a typed expression over an operator's input. It is never changed once made.
type Expr struct {
	Kind  ExprKind
	Type  types.Type
	Name  string        `msgpack:",omitempty"` // for a Column, only shown in plans
	Index int           `msgpack:",omitempty"`
	Value *vector.Value `msgpack:",omitempty"`
	Args  []*Expr       `msgpack:",omitempty"`
}

// ColumnOf refers to column i of schema.
func ColumnOf(schema types.Schema, i int) *Expr {
	return &Expr{Kind: Column, Type: schema[i].Type, Name: schema[i].Name, Index: i}
}

// LiteralOf is a constant.
func LiteralOf(t types.Type, value vector.Value) *Expr {
	return &Expr{Kind: Literal, Type: t, Value: &value}
}

// Walk visits e and all below it.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Substitute returns e with each Column replaced.
func (e *Expr) Substitute(column func(*Expr) *Expr) *Expr {
	if e.Kind == Column {
		return column(e)
	}
	changed := *e
	changed.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		changed.Args[i] = arg.Substitute(column)
	}
	return &changed
}

// SortKey is one term of an ORDER BY, on an input column.
type SortKey = vector.SortKey

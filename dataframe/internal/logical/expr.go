// Package logical defines the logical plan, which SQL and the Go builder both produce.
//
// The plan has two forms. A [Query] of [Term]s is unresolved: it is what the user wrote, with names and no types. The
// analyzer turns it into a [Node] of [Expr]s, which is resolved: every column has a unique [ID], every expression has
// a type and every cast is explicit.
//
// Both forms are immutable. A rewrite copies what it changes and shares the rest, so any number of goroutines may use
// one plan.
package logical

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// ID names a column or a lambda's parameter. One node of a plan defines it, and others pass it on.
type ID int64

var lastID atomic.Int64

// NewID is an ID that the process has not used.
func NewID() ID { return ID(lastID.Add(1)) }

// Kind is the form of an expression. All but the subqueries mirror plan.ExprKind.
type Kind uint8

// The forms of expressions. A backfill's stored fingerprint holds their numbers, so add a new one at the end.
const (
	Column   Kind = iota // column ID: of an input or, inside a subquery or lateral join, of an outer query
	Literal              // Value
	Call                 // scalar function Name of Args, which have the types that its binding asked for
	Cast                 // Args[0] as Type; Name is "cast" or "try_cast"
	And                  // of two or more Args
	Or                   // likewise
	Case                 // Args are condition, result, condition, result ... and always a last else
	Coalesce             // the first of Args that is not NULL
	In                   // whether Args[0] is among Value.Items, which have its type and may be NULL
	Field                // field number Index of the struct Args[0]
	Lambda               // an argument of a Call: the body Args[0], then a Variable for each parameter
	Variable             // the lambda parameter ID

	// Subqueries stand only in a Filter, a Project or a Join's condition.

	ScalarSubquery // the one column of Plan's one row, or NULL if it has none
	Exists         // whether Plan has a row
	InSubquery     // whether Args are among Plan's rows, whose columns have their types; may be NULL

	// MayHold is the condition Args[0], but it never fails: it is true for a batch in which the condition fails.
	// The optimizer uses it to drop rows early, and tests the condition itself where the query has it.
	MayHold
)

// Expr is a resolved, typed expression. Its Kind says which of the other fields are used. It is immutable, and
// subtrees are shared freely.
type Expr struct {
	Kind  Kind
	Type  types.Type
	Name  string // of a Column, only for showing
	ID    ID
	Index int
	Value *vector.Value
	Args  []*Expr
	Plan  *Node
	Char  *Char

	// Declared, of a Column, is what its source or its alias says of its nullability and metadata. Only [Describe] reads it.
	Declared *types.Field
}

// NewColumn makes a column with a new ID.
func NewColumn(name string, t types.Type) *Expr {
	return &Expr{Kind: Column, Type: t, Name: name, ID: NewID()}
}

// NewColumns makes a new column for each field.
func NewColumns(schema types.Schema) []*Expr {
	columns := make([]*Expr, len(schema))
	for i, field := range schema {
		columns[i] = NewColumn(field.Name, field.Type)
	}
	return columns
}

// NewLiteral is a constant.
func NewLiteral(t types.Type, value vector.Value) *Expr {
	return &Expr{Kind: Literal, Type: t, Value: &value}
}

// NewBool is TRUE or FALSE.
func NewBool(b bool) *Expr { return NewLiteral(types.Boolean, vector.Bool(b)) }

// NewCall calls a function whose arguments already have the types that it wants.
func NewCall(name string, result types.Type, args ...*Expr) *Expr {
	return &Expr{Kind: Call, Type: result, Name: name, Args: args}
}

// NewAnd joins conditions. It is nil if there are none.
func NewAnd(conditions ...*Expr) *Expr {
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	return &Expr{Kind: And, Type: types.Boolean, Args: conditions}
}

// Walk visits e and its arguments, parents first, but not the plans of subqueries.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Contains reports whether e, or any argument below it, passes the test.
func (e *Expr) Contains(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Contains(test) })
}

// IsSubquery reports whether e itself is a subquery.
func (e *Expr) IsSubquery() bool { return e.Plan != nil }

// MapArgs returns e with each argument replaced, or e itself if none changed.
func (e *Expr) MapArgs(replace func(*Expr) *Expr) *Expr {
	args, changed := mapAll(e.Args, replace)
	if !changed {
		return e
	}
	copied := *e
	copied.Args = args
	return &copied
}

// Transform rewrites e from the leaves up, but not the plans of subqueries. What did not change keeps its address.
func (e *Expr) Transform(rewrite func(*Expr) *Expr) *Expr {
	if len(e.Args) == 0 {
		return rewrite(e)
	}
	return rewrite(e.MapArgs(func(arg *Expr) *Expr { return arg.Transform(rewrite) }))
}

// Equal reports whether two expressions have the same structure. Subqueries are equal only if they share their plan.
func (e *Expr) Equal(o *Expr) bool {
	switch {
	case e == o:
		return true
	case e == nil || o == nil || e.Kind != o.Kind:
		return false
	case e.Kind == Column || e.Kind == Variable:
		return e.ID == o.ID
	case e.Kind == Lambda && len(e.Args) == len(o.Args):
		return e.Args[0].Equal(o.Args[0].Transform(func(v *Expr) *Expr {
			if i := slices.IndexFunc(o.Args[1:], v.Equal); i >= 0 {
				return e.Args[1+i]
			}
			return v
		}))
	}
	return (e.Name == o.Name || e.Kind == Field) && e.Index == o.Index && e.Plan == o.Plan && e.Type.Equal(o.Type) &&
		(e.Value == nil || sameValue(*e.Value, *o.Value)) && slices.EqualFunc(e.Args, o.Args, (*Expr).Equal)
}

func sameValue(a, b vector.Value) bool {
	return a.Null == b.Null && a.Int == b.Int && math.Float64bits(a.Float) == math.Float64bits(b.Float) &&
		a.Wide == b.Wide && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, sameValue)
}

// mapAll replaces each item, and copies the slice only if one changed.
func mapAll[T comparable](items []T, replace func(T) T) ([]T, bool) {
	changed := false
	for i, item := range items {
		if replaced := replace(item); replaced != item {
			if !changed {
				items, changed = slices.Clone(items), true
			}
			items[i] = replaced
		}
	}
	return items, changed
}

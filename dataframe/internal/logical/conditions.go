package logical

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// ColumnSet is a set of columns.
type ColumnSet map[ID]bool

// SetOf is the set of the columns that some expressions use.
func SetOf(exprs ...*Expr) ColumnSet {
	set := make(ColumnSet, len(exprs))
	for _, e := range exprs {
		set.Add(e)
	}
	return set
}

// Add adds the columns that e uses.
func (s ColumnSet) Add(e *Expr) {
	if e.Kind == Column {
		s[e.ID] = true
	}
	for _, arg := range e.Args {
		s.Add(arg)
	}
}

// Covers reports whether e uses no column outside s.
func (s ColumnSet) Covers(e *Expr) bool {
	return !e.Contains(func(e *Expr) bool { return e.Kind == Column && !s[e.ID] })
}

// Touches reports whether e uses a column of s.
func (s ColumnSet) Touches(e *Expr) bool {
	return e.Contains(func(e *Expr) bool { return e.Kind == Column && s[e.ID] })
}

// Position is where the column id stands among n's, or -1.
func (n *Node) Position(id ID) int {
	return slices.IndexFunc(n.Columns, func(column *Expr) bool { return column.ID == id })
}

// Conjuncts lists the conditions that must all hold for e to hold. A nil e has none.
func (e *Expr) Conjuncts() []*Expr {
	switch {
	case e == nil:
		return nil
	case e.Kind != And:
		return []*Expr{e}
	}
	var all []*Expr
	for _, arg := range e.Args {
		all = append(all, arg.Conjuncts()...)
	}
	return slices.Clip(all)
}

// IsCall reports whether e is a call of one of the named functions.
func (e *Expr) IsCall(names ...string) bool { return e.Kind == Call && slices.Contains(names, e.Name) }

// JoinKey is an equality between an expression over a join's left input and one over its right.
type JoinKey struct {
	Left, Right *Expr
	NullSafe    bool
}

// JoinKeys splits the condition of the join n into its keys and the rest.
func (n *Node) JoinKeys() (keys []JoinKey, rest []*Expr) {
	left := SetOf(n.Inputs[0].Columns...)
	right := SetOf(n.Inputs[1].Columns...)
	only := func(e *Expr, side, other ColumnSet) bool { return side.Touches(e) && !other.Touches(e) }
	for _, c := range n.Op.(*Join).Condition.Conjuncts() {
		switch equality := c.IsCall("=", "<=>") && c.Args[0].Type.Equal(c.Args[1].Type); {
		case equality && only(c.Args[0], left, right) && only(c.Args[1], right, left):
			keys = append(keys, JoinKey{c.Args[0], c.Args[1], c.Name == "<=>"})
		case equality && only(c.Args[1], left, right) && only(c.Args[0], right, left):
			keys = append(keys, JoinKey{c.Args[1], c.Args[0], c.Name == "<=>"})
		default:
			rest = append(rest, c)
		}
	}
	return keys, rest
}

// GuardedArgs are the call's arguments, computed only for the rows that pass its filter.
func (c AggregateCall) GuardedArgs() []*Expr {
	if c.Filter == nil {
		return c.Args
	}
	args, _ := mapAll(c.Args, func(arg *Expr) *Expr {
		if len(arg.Args) == 0 {
			return arg
		}
		return NewCase(c.Filter, arg, NewNull(arg.Type))
	})
	return args
}

// NewNull is the NULL of a type.
func NewNull(t types.Type) *Expr { return NewLiteral(t, vector.Null) }

// NewCase takes a condition, its result, and so on, and last the result for all other rows.
func NewCase(args ...*Expr) *Expr { return &Expr{Kind: Case, Type: args[1].Type, Args: args} }

package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// choose yields exactly the given columns of n.
func choose(n *node, columns []*expr) *node {
	if slices.EqualFunc(n.Columns, columns, (*expr).Equal) {
		return n
	}
	return logical.NewProject(skipChoices(n), columns, columns)
}

// skipChoices looks below the projections that only pass columns on.
func skipChoices(n *node) *node {
	for {
		project, ok := n.Op.(*logical.Project)
		if !ok || !slices.EqualFunc(project.Exprs, n.Columns, (*expr).Equal) {
			return n
		}
		n = n.Inputs[0]
	}
}

// extend yields n's columns, and then columns computed as exprs.
func extend(n *node, columns, exprs []*expr) *node {
	if len(columns) == 0 {
		return n
	}
	return logical.NewProject(n, slices.Concat(n.Columns, columns), slices.Concat(n.Columns, exprs))
}

// redefine yields columns, each as n has it unless it is defined anew.
func redefine(n *node, columns []*expr, defined definitions) *node {
	return logical.NewProject(n, columns, defined.applyAll(columns))
}

func filter(n *node, conditions ...*expr) *node {
	if len(conditions) == 0 {
		return n
	}
	return logical.Over(n, &logical.Filter{Condition: logical.NewAnd(conditions...)})
}

// join makes a join of any kind; a Mark join gets a new mark.
func join(kind plan.JoinKind, left, right *node, conditions ...*expr) *node {
	n := &node{Op: &logical.Join{Kind: kind, Condition: logical.NewAnd(conditions...)}}
	if kind == plan.Mark {
		n.Columns = []*expr{logical.NewColumn("exists", types.Boolean)}
	}
	return rejoin(n, left, right, conditions)
}

// rejoin is the join n with other inputs and conditions.
func rejoin(n, left, right *node, conditions []*expr) *node {
	op := *n.Op.(*logical.Join)
	op.Condition = logical.NewAnd(conditions...)
	var added []*expr
	switch op.Kind {
	case plan.Semi, plan.Anti:
	case plan.Mark:
		added = []*expr{last(n.Columns)}
	default:
		added = right.Columns
	}
	return &node{Op: &op, Inputs: []*node{left, right}, Columns: slices.Concat(left.Columns, added)}
}

// withKind is the join n as another kind.
func withKind(n *node, kind plan.JoinKind) *node {
	op := *n.Op.(*logical.Join)
	op.Kind, op.NullAware = kind, false
	return rejoin(&node{Op: &op}, n.Inputs[0], n.Inputs[1], op.Condition.Conjuncts())
}

// mirror turns a right join into a left one.
func mirror(n *node) *node {
	op := *n.Op.(*logical.Join)
	op.Kind = plan.Left
	op.Broadcast = [...]logical.Side{logical.LeftSide: logical.RightSide, logical.RightSide: logical.LeftSide}[op.Broadcast]
	return rejoin(&node{Op: &op}, n.Inputs[1], n.Inputs[0], op.Condition.Conjuncts())
}

// over puts n, which passes its one input's columns on and may add some, above another input.
func over(input, n *node) *node {
	return &node{Op: n.Op, Inputs: []*node{input}, Columns: slices.Concat(input.Columns, added(n))}
}

// added lists the columns that n yields after those of its first input.
func added(n *node) []*expr { return n.Columns[len(n.Inputs[0].Columns):] }

// aggregate groups n. It returns the node and its key columns; results names the calls' columns.
func aggregate(n *node, keys []*expr, calls []logical.AggregateCall, results []*expr) (*node, []*expr) {
	keyColumns := make([]*expr, len(keys))
	for i, key := range keys {
		keyColumns[i] = key
		if key.Kind != logical.Column {
			keyColumns[i] = logical.NewColumn("key", key.Type)
		}
	}
	op := &logical.Aggregate{Keys: keys, Calls: calls}
	return &node{Op: op, Inputs: []*node{n}, Columns: slices.Concat(keyColumns, results)}, keyColumns
}

// empty has the given columns and no rows.
func empty(columns []*expr) *node { return &node{Op: &plan.Values{}, Columns: columns} }

// refreshed is a copy of n with columns of its own.
func refreshed(n *node) *node {
	copied, _ := logical.Refresh(n)
	return copied
}

// nulls defines each of columns as NULL.
func nulls(columns []*expr) definitions {
	defined := definitions{}
	for _, column := range columns {
		defined[column.ID] = logical.NewNull(column.Type)
	}
	return defined
}

// fresh makes a new column like each of columns.
func fresh(columns []*expr) []*expr {
	made := make([]*expr, len(columns))
	for i, column := range columns {
		made[i] = logical.NewColumn(column.Name, column.Type)
	}
	return made
}

// anyNode reports whether a node of the plan passes the test.
func anyNode(root *node, test func(*node) bool) (found bool) {
	root.Walk(func(n *node) { found = found || test(n) })
	return found
}

// anyExpr reports whether one of n's own expressions passes the test.
func anyExpr(n *node, test func(*expr) bool) (found bool) {
	n.EachExpr(func(e *expr) { found = found || test(e) })
	return found
}

func last[T any](items []T) T { return items[len(items)-1] }

// partition splits items into those that pass the test and the rest, in order.
func partition[T any](items []T, test func(T) bool) (passed, rest []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			rest = append(rest, item)
		}
	}
	return passed, rest
}

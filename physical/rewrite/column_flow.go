package rewrite

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// FollowJoinKeys walks down the probe side of a join, along every path on which rows can be dropped as soon as their
// key is known to have no match. It calls visit for each node that the join's key number key reaches, with the column
// that holds the key there. visit returns the operator that the node is to have.
//
// The result is the probe side with those operators. The nodes of the original are left as they are.
func (p *Plan) FollowJoinKeys(join *plan.Join, probeSide *plan.Node, visit func(node *plan.Node, column, key int) plan.Op) *plan.Node {
	probe, _ := join.Sides()
	if !probe.DropsUnmatched() {
		return probeSide
	}
	var follow func(node *plan.Node, column, key int) *plan.Node
	follow = func(node *plan.Node, column, key int) *plan.Node {
		if p.IsShared(node) {
			return node
		}
		op, inputs := visit(node, column, key), slices.Clone(node.Inputs)
		for i, source := range p.ColumnSources(node, column) {
			if source != NoSource {
				inputs[i] = follow(inputs[i], source, key)
			}
		}
		if op == node.Op && slices.Equal(inputs, node.Inputs) {
			return node
		}
		return node.With(op, inputs...)
	}
	for key, column := range probe.Keys {
		if !join.IsNullSafe(key) {
			probeSide = follow(probeSide, column, key)
		}
	}
	return probeSide
}

// NoSource stands for an input that a filter on a column cannot be pushed into.
const NoSource = -1

// ColumnSources says where a filter on one of a node's columns can be pushed. For each input it gives the column
// that may be filtered in its place, or NoSource. It gives nil if the filter cannot pass the node at all.
func (p *Plan) ColumnSources(node *plan.Node, column int) []int {
	switch op := node.Op.(type) {
	case *plan.Filter:
		if !expr.IsVolatile(p.functions, op.Condition) {
			return []int{column}
		}
	case *plan.Sort, *plan.Exchange, *plan.Union:
		return slices.Repeat([]int{column}, len(node.Inputs))
	case *plan.Project:
		if source := withoutWidening(op.Exprs[column]); source.Kind == plan.Column && !expr.IsVolatile(p.functions, op.Exprs...) {
			return []int{source.Index}
		}
	case *plan.Aggregate:
		if column < len(op.Keys) {
			return []int{op.Keys[column]}
		}
	case *plan.Generate:
		if column < len(op.Keep) {
			return []int{op.Keep[column]}
		}
	case *plan.Dedupe:
		if slices.Contains(op.Keys, column) {
			return []int{column}
		}
	case *plan.Window:
		if slices.Contains(op.PartitionBy, column) {
			return []int{column}
		}
	case *plan.Join:
		return joinSources(op, op.Output[column], len(node.Inputs[0].Schema))
	}
	return nil
}

func joinSources(op *plan.Join, column, leftWidth int) []int {
	const left, right = 0, 1
	side := left
	if column >= leftWidth {
		side, column = right, column-leftWidth
	}
	// Where a side is padded with NULLs, dropping its rows would add padded rows to the result.
	leftIsPadded := op.Kind == plan.Right || op.Kind == plan.Full
	rightIsPadded := op.Kind != plan.Inner && op.Kind != plan.Right
	if side == left && leftIsPadded || side == right && rightIsPadded {
		return nil
	}
	sources := []int{NoSource, NoSource}
	sources[side] = column
	keys := [2][]int{op.LeftKeys, op.RightKeys}
	if k := slices.Index(keys[side], column); k >= 0 && !op.NullAware {
		sources[1-side] = keys[1-side][k]
	}
	return sources
}

// withoutWidening sees through casts between integers that change no stored value.
func withoutWidening(e *plan.Expr) *plan.Expr {
	if e.Kind == plan.Cast && e.Args[0].Type.IntegerFitsIn(e.Type) {
		return withoutWidening(e.Args[0])
	}
	return e
}

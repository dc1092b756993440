package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

const mostLeaders = 10_000

// boundRanks tells a window of the filter above it that keeps only its first few ranks.
func (e *execution) boundRanks(node *plan.Node, op *plan.Filter) *plan.Node {
	for _, term := range op.Condition.Conjuncts() {
		if term.Kind == plan.Call && slices.Contains([]string{"<", "<=", "="}, term.Name) && term.Args[1].Kind == plan.Literal {
			if column, rank := unwidened(term.Args[0]), term.Args[1].Value.Int; column.Kind == plan.Column && rank > 0 && rank <= mostLeaders {
				node = node.With(op, e.withLeaders(node.Inputs[0], column.Index, int(rank)))
			}
		}
	}
	return node
}

func (e *execution) withLeaders(node *plan.Node, column, rank int) *plan.Node {
	if e.isShared(node) || expr.IsVolatile(e.Functions, node.Exprs()...) {
		return node
	}
	switch op := node.Op.(type) {
	case *plan.Project:
		if source := op.Exprs[column]; source.Kind == plan.Column {
			return node.With(op, e.withLeaders(node.Inputs[0], source.Index, rank))
		}
	case *plan.Window:
		// These two depend on no later row.
		if column >= len(node.Inputs[0].Schema) && !slices.ContainsFunc(op.Calls, func(c plan.WindowCall) bool { return c.Name != "row_number" && c.Name != "rank" }) {
			bounded := *op
			bounded.RankLimit = rank
			return node.With(&bounded, node.Inputs...)
		}
	}
	return node
}

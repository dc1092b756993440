package driver

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// isRepeatable proves that a task, given the same rows in any order, puts the same rows in each
// partition. Only then may some readers have read one attempt's output, and the rest another's.
func isRepeatable(env *function.Env, root *plan.Node) bool {
	proven := true
	root.Walk(func(node *plan.Node) {
		proven = proven && expr.IsDeterministic(env, node.Exprs()...) && keepsRows(env, node)
	})
	return proven
}

func keepsRows(env *function.Env, node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.Range, *plan.Values, *plan.Scan, *plan.ShuffleRead, *plan.Filter, *plan.Project,
		*plan.Expand, *plan.Generate, *plan.Union, *plan.Join:
		return true
	case *plan.Exchange:
		return op.By == plan.ByHash || op.By == plan.Gather
	case *plan.Aggregate:
		// A partial step without keys leaves its row in whichever unit its worker ran last.
		if op.Step == plan.Partial && len(op.Keys) == 0 {
			return false
		}
		// Even the last digits of a sum of doubles matter, since they may become a key.
		return !slices.ContainsFunc(op.Calls, func(call plan.AggregateCall) bool { return !expr.IsExactAggregate(env, call) })
	default:
		return false
	}
}

package physical

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// IsRepeatable proves that a plan gives the same rows each time it runs, and that a stage puts the same rows in each
// partition, in whatever order its inputs arrive. Only then may lost output be computed again while some readers
// have already read the first attempt's, or may one copy of a plan stand in for another.
func IsRepeatable(env *function.Env, root *plan.Node) bool {
	proven := true
	root.WalkOnce(func(node *plan.Node) {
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
		// A gather's partitions are the stage's units, so each row must come from the same unit again.
		return op.By == plan.ByHash || op.By == plan.ByID || op.By == plan.Gather && !assignsUnitsByArrival(node)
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

// assignsUnitsByArrival reports whether the order of an input's rows decides which unit yields some row. A broadcast
// join divides its unpaired build rows among its last units by their positions in its table.
func assignsUnitsByArrival(root *plan.Node) (found bool) {
	root.WalkOnce(func(node *plan.Node) {
		if op, ok := node.Op.(*plan.Join); ok && !op.Shuffled {
			_, build := op.Sides()
			found = found || build.Unpaired != plan.Never
		}
	})
	return found
}

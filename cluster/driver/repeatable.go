package driver

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// isRepeatable proves that a task, given the same rows in any order, puts the same rows in each
// partition. Only then may some readers have read one attempt's output, and the rest another's.
func isRepeatable(env *function.Env, root *plan.Node) bool {
	proven := true
	root.Walk(func(node *plan.Node) {
		proven = proven && !expr.IsVolatile(env, node.Exprs()...) && keepsRows(node)
	})
	return proven
}

func keepsRows(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.Range, *plan.Values, *plan.Scan, *plan.ShuffleRead, *plan.Filter, *plan.Project,
		*plan.Expand, *plan.Generate, *plan.Union, *plan.Join:
		return true
	case *plan.Exchange:
		return op.By == plan.ByHash || op.By == plan.Gather
	case *plan.Aggregate:
		// A partial step without keys leaves its row in whichever unit its worker ran last.
		return (op.Step != plan.Partial || len(op.Keys) > 0) && !slices.ContainsFunc(op.Calls, dependsOnOrder)
	default:
		return false
	}
}

// dependsOnOrder is true even of a sum of doubles, whose last digits may become a key.
func dependsOnOrder(call plan.AggregateCall) bool {
	switch call.Name {
	case "count", "min", "max":
		return false
	case "sum":
		return !call.Args[0].Type.IsIntegral() && call.Args[0].Type.Kind != types.KindDecimal
	case "avg":
		return call.Args[0].Type.Kind != types.KindDecimal
	default:
		return true
	}
}

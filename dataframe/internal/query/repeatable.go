package query

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// IsRepeatable reports whether an analyzed plan is sure to give the same rows each time that one statement runs it.
// The scheduler's physical.IsRepeatable proves more of a single stage: that each row also stays in its partition.
func IsRepeatable(env *function.Env, root *logical.Node) bool {
	dependsOnOrder := func(call logical.AggregateCall) bool { return !call.IsExact(env) }
	repeatable := true
	root.Walk(func(n *logical.Node) {
		switch op := n.Op.(type) {
		case *logical.Aggregate:
			repeatable = repeatable && !slices.ContainsFunc(op.Calls, dependsOnOrder)
		case *logical.Files, *plan.Values, *plan.Range, *plan.Kept, *Cache, *logical.Project, *logical.Filter,
			*logical.Expand, *logical.Generate, *logical.Join, *plan.Union, *logical.Sort, *logical.Exchange, *logical.Shared:
		default:
			repeatable = false
		}
	})
	mayVary := func(e *logical.Expr) bool { return e.Kind == logical.Call && !env.Lookup(e.Name).Deterministic }
	return repeatable && !root.HasExpr(mayVary)
}

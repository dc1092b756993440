package optimizer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// inlineShared gives each use of a common table its own copy, which filters can then reach, unless
// the table is costly to compute or might not come out the same twice.
func inlineShared(o *optimizer, n *node) *node {
	if _, ok := n.Op.(*logical.Shared); !ok {
		return n
	}
	const maxCopied = 100 // or tables that each use the one before twice would double at every step
	nodes := 0
	if anyNode(n.Inputs[0], func(n *node) bool {
		switch n.Op.(type) {
		case *logical.Aggregate, *logical.Window, *logical.Dedupe, *plan.Limit, *plan.Recursive, *plan.MapBatches, *plan.External:
			return true
		}
		nodes++
		return nodes > maxCopied || anyExpr(n, o.volatile)
	}) {
		return n
	}
	copied := refreshed(n.Inputs[0])
	return logical.NewProject(copied, n.Columns, copied.Columns)
}

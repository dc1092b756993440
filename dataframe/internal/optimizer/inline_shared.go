package optimizer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// inlineShared gives each use of a cheap common table its own copy, so that filters and pruning can reach its scan:
//
//	Filter a = 1                           Filter a = 1
//	  Shared t                       =>      Project a, b
//	    Project a, b                           Scan
//	      Scan
//
// A table stays shared if it is costly to compute, or might not give the same rows twice.
func inlineShared(o *optimizer, n *node) *node {
	if _, ok := n.Op.(*logical.Shared); !ok {
		return n
	}
	const maxCopied = 100 // or tables that each use the one before twice would double at every step
	nodes := 0
	if anyNode(n.Inputs[0], func(n *node) bool {
		switch n.Op.(type) {
		case *logical.Aggregate, *logical.Window, *logical.Dedupe, *plan.Limit, *plan.Recursive,
			*plan.MapBatches, *plan.PythonMap, *plan.External:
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

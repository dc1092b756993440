package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// filterCalls turns the usual hand-written pivot into a filtered call, which builds no column of mostly NULLs:
//
//	Aggregate sum(CASE WHEN c THEN x END)   =>   Aggregate sum(x) FILTER (WHERE c)
func filterCalls(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || anyExpr(n, o.volatile) {
		return n
	}
	calls := slices.Clone(op.Calls)
	for i, call := range calls {
		if skipsNulls := mergers[call.Name] != "" || call.Name == "avg"; !skipsNulls || call.Filter != nil || len(call.Args) != 1 {
			continue
		}
		if arg := call.Args[0]; arg.Kind == logical.Case && len(arg.Args) == 3 && isPlain(arg.Args[1]) && isNull(arg.Args[2]) {
			calls[i].Filter, calls[i].Args = arg.Args[0], arg.Args[1:2:2]
		}
	}
	return &node{Op: &logical.Aggregate{Keys: op.Keys, Calls: calls}, Inputs: n.Inputs, Columns: n.Columns}
}

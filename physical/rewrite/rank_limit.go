package rewrite

import (
	"slices"

	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// largestRankLimit bounds the rows that a worker keeps for each window partition.
const largestRankLimit = 10_000

// limitRanks tells a window that the filter above it keeps only its first few ranks. Each worker then drops
// the rows that cannot be among them before they are shuffled.
//
//	SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY x) AS r FROM t) WHERE r <= 3
//
//	Filter r <= 3           Filter r <= 3
//	  Window rank()    =>     Window rank()
//	    Scan t                  GroupTopK 3 by x for each k  (placed by the scheduler, below the shuffle)
//	                              Scan t
func limitRanks(p *Plan) {
	p.Root.WalkOnce(func(node *plan.Node) {
		filter, ok := node.Op.(*plan.Filter)
		if !ok {
			return
		}
		for _, term := range filter.Condition.Conjuncts() {
			if term.Kind != plan.Call || !slices.Contains([]string{"<", "<=", "="}, term.Name) || term.Args[1].Kind != plan.Literal {
				continue
			}
			column, limit := withoutWidening(term.Args[0]), term.Args[1].Value.Int
			if column.Kind == plan.Column && limit > 0 && limit <= largestRankLimit {
				p.limitRank(node.Inputs[0], column.Index, int(limit))
			}
		}
	})
}

// limitRank follows a column down through projections, and limits the window that computes it as a rank.
func (p *Plan) limitRank(node *plan.Node, column, limit int) {
	if p.IsShared(node) || expr.IsVolatile(p.functions, node.Exprs()...) {
		return
	}
	switch op := node.Op.(type) {
	case *plan.Project:
		if source := op.Exprs[column]; source.Kind == plan.Column {
			p.limitRank(node.Inputs[0], source.Index, limit)
		}
	case *plan.Window:
		// Any other call might depend on the rows that would be dropped.
		isOther := func(call plan.WindowCall) bool { return call.Name != "row_number" && call.Name != "rank" }
		if column >= len(node.Inputs[0].Schema) && !slices.ContainsFunc(op.Calls, isOther) {
			limited := *op
			limited.RankLimit = limit
			node.Op = &limited
		}
	}
}

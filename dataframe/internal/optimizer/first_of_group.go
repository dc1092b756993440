package optimizer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// firstOfGroup answers QUALIFY row_number() OVER (...) = 1 by keeping one row for each key, without sorting the rest:
//
//	Filter n = 1                                              Dedupe by id, keeping the first by time desc
//	  Window row_number() AS n by id order by time desc  =>     Scan
//	    Scan
func firstOfGroup(_ *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Filter)
	if !ok {
		return n
	}
	below := n.Inputs[0]
	window, ok := below.Op.(*logical.Window)
	if !ok || len(window.Calls) != 1 || window.Calls[0].Name != "row_number" {
		return n
	}
	number := last(below.Columns)
	first, rest := partition(op.Condition.Conjuncts(), func(c *expr) bool {
		return boundsColumn(c) && c.Args[0].Equal(number) &&
			(c.IsCall("=", "<=") && c.Args[1].Value.Int == 1 || c.IsCall("<") && c.Args[1].Value.Int == 2)
	})
	if len(first) == 0 {
		return n
	}
	kept := logical.Over(below.Inputs[0], &logical.Dedupe{Keys: window.PartitionBy, Order: window.OrderBy})
	if len(window.PartitionBy) == 0 {
		kept = below.Inputs[0]
		if len(window.OrderBy) > 0 {
			kept = logical.Over(kept, &logical.Sort{Keys: window.OrderBy})
		}
		kept = logical.Over(kept, &plan.Limit{Count: 1})
	}
	one := logical.NewLiteral(number.Type, vector.Value{Int: 1})
	return filter(redefine(kept, n.Columns, definitions{number.ID: one}), rest...)
}

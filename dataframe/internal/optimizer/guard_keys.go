package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// guardKeys protects a key that may fail from the rows that the join's other keys drop. A join computes its keys for
// every row of a side, and pushFilters makes a key of the WHERE in a JOIN b USING (k) WHERE CAST(a.s AS INT) = b.n.
// Testing that condition after the join could mean trying very many pairs, so a semi join drops the rows first:
//
//	Join on a.k = b.k, CAST(a.s AS INT) = b.n        Join on a.k = b.k, CAST(a.s AS INT) = b.n
//	  Scan a                                    =>     Semi join on a.k = b.k
//	  Scan b                                             Scan a
//	                                                     Scan b
//	                                                   Scan b
func guardKeys(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Join)
	if !ok || op.Kind != plan.Inner || anyExpr(n, o.volatile) {
		return n
	}
	mayFail := []bool{o.hasKeyThatMayFail(n, 0), o.hasKeyThatMayFail(n, 1)}
	if !slices.Contains(mayFail, true) {
		return n
	}
	safeKeys, _ := partition(op.Condition.Conjuncts(), func(c *expr) bool {
		keys, _ := join(plan.Inner, n.Inputs[0], n.Inputs[1], c).JoinKeys()
		return len(keys) > 0 && o.safe(c)
	})
	if len(safeKeys) == 0 {
		return n
	}
	inputs := slices.Clone(n.Inputs)
	for side := range inputs {
		if mayFail[1-side] {
			inputs[side] = o.rereadable(inputs[side])
		}
	}
	guarded := slices.Clone(inputs)
	for side := range inputs {
		if mayFail[side] {
			guarded[side] = joinCopy(plan.Semi, inputs[side], inputs[1-side], safeKeys)
		}
	}
	return rejoin(n, guarded[0], guarded[1], op.Condition.Conjuncts())
}

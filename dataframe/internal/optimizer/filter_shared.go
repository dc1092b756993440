package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// filterShared filters a common table, which is computed once for all its uses, by the OR of the uses' conditions:
//
//	Filter year = 2023 over use 1            Filter year = 2023 over use 1
//	Filter year = 2024 over use 2      =>    Filter year = 2024 over use 2
//	of: Aggregate by year                    of: Filter year IN (2023, 2024)
//	                                               Aggregate by year
func filterShared(o *optimizer, root *node) *node {
	wanted := map[logical.ID][]*expr{} // for each use its condition on the table's own columns, or nil
	root.Walk(func(parent *node) {
		for _, use := range parent.Inputs {
			shared, ok := use.Op.(*logical.Shared)
			if !ok {
				continue
			}
			var conditions []*expr
			if op, ok := parent.Op.(*logical.Filter); ok && !o.volatile(op.Condition) {
				conditions, _ = partition(op.Condition.Conjuncts(), o.safe)
			}
			wanted[shared.ID] = append(wanted[shared.ID],
				logical.NewAnd(define(use.Columns, use.Inputs[0].Columns).applyAll(conditions)...))
		}
	})
	tables := map[logical.ID]*node{}
	return root.Transform(func(n *node) *node {
		shared, ok := n.Op.(*logical.Shared)
		if !ok || wanted[shared.ID] == nil || slices.Contains(wanted[shared.ID], nil) {
			return n
		}
		if tables[shared.ID] == nil {
			tables[shared.ID] = filter(n.Inputs[0], o.simplified(anyOf(wanted[shared.ID]...)))
		}
		return n.MapInputs(func(*node) *node { return tables[shared.ID] })
	})
}

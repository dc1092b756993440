package optimizer

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// maxMergedSize keeps a long chain of projections from becoming one very deep expression.
const maxMergedSize = 100

// mergeProjections makes one projection of two, unless something would then be computed twice.
func mergeProjections(o *optimizer, n *node) *node {
	upper, ok := n.Op.(*logical.Project)
	if !ok {
		return n
	}
	below := n.Inputs[0]
	lower, ok := below.Op.(*logical.Project)
	if !ok {
		return n
	}
	defined := define(below.Columns, lower.Exprs)
	used := make(logical.ColumnSet, len(defined))
	var blocks func(e *expr, whole, repeated bool) bool
	blocks = func(e *expr, whole, repeated bool) bool {
		if isColumn(e) {
			d := defined[e.ID]
			if d == nil || isColumn(d) || isLiteral(d) {
				return false
			}
			again := repeated || used[e.ID]
			used[e.ID] = true
			return again || !whole && (o.volatile(d) || size(d) > maxMergedSize)
		}
		for _, arg := range e.Args {
			if blocks(arg, false, repeated || e.Kind == logical.Lambda) {
				return true
			}
		}
		return e.IsSubquery() // its plan may use the lower columns
	}
	for _, e := range upper.Exprs {
		if blocks(e, true, false) {
			return n
		}
	}
	return logical.NewProject(below.Inputs[0], n.Columns, defined.applyAll(upper.Exprs))
}

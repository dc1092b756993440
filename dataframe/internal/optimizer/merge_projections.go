package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// maxMergedSize keeps a long chain of projections from becoming one very deep expression.
const maxMergedSize = 100

// mergeProjections makes one projection of two, as a chain of WithColumn calls needs.
// It leaves them apart if something costly or volatile would then be computed twice.
//
//	Project y * 2 AS z               =>    Project (x + 1) * 2 AS z
//	  Project x + 1 AS y                     Scan
//	    Scan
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
	usedLazily := logical.ColumnSet{}
	var blocks func(e *expr, whole, lazy bool) bool
	blocks = func(e *expr, whole, lazy bool) bool {
		if d := defined[e.ID]; isColumn(e) && d != nil && !isPlain(d) {
			again := used[e.ID]
			used[e.ID] = true
			if lazy {
				usedLazily[e.ID] = true
			}
			// A projection computes equal parts once, but not those in branches.
			return again && (usedLazily[e.ID] || hasSubquery(d) || o.costly(d) || o.volatile(d)) ||
				!whole && (o.volatile(d) || size(d) > maxMergedSize)
		}
		lazy = lazy || e.Kind == logical.Case || e.Kind == logical.Coalesce || e.Kind == logical.And || e.Kind == logical.Or
		if e.Kind == logical.Lambda { // its body runs for each element
			return e.Contains(func(e *expr) bool { return isColumn(e) && defined[e.ID] != nil && !isPlain(defined[e.ID]) })
		}
		return e.IsSubquery() || // its plan may use the lower columns
			slices.ContainsFunc(e.Args, func(arg *expr) bool { return blocks(arg, false, lazy) })
	}
	if slices.ContainsFunc(upper.Exprs, func(e *expr) bool { return blocks(e, true, false) }) {
		return n
	}
	return logical.NewProject(below.Inputs[0], n.Columns, defined.applyAll(upper.Exprs))
}

func isPlain(e *expr) bool { return isColumn(e) || isLiteral(e) }

package optimizer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// A cascade takes stages for each set, which pays only where the groups are many and the sets are few.
const mostCascadedSets = 16

// cascades reports whether [optimizer.cascade] pays, and can be used.
//
// finest is the aggregate by all the keys. Each of sets is a projection of its columns: the keys, with constants
// in place of those that the set lacks, and then the partial results. totals is the number of sets that must
// have a row even if the input is empty.
func (o *optimizer) cascades(finest *node, sets [][]*expr, totals int) bool {
	keyless, _ := partition(sets, func(set []*expr) bool { return len(keysOf(finest, set)) == 0 })
	if len(sets) > mostCascadedSets || len(keyless) != totals || o.estimates.Rows(finest) < o.thresholds.CascadedGroups {
		return false
	}
	for i := range sets[0] { // no two sets share a group if some key is each one's own constant
		var labels []*expr
		for _, set := range sets {
			labels = appendNew(labels, set[i])
		}
		if len(labels) == len(sets) && all(labels, isLiteral) {
			return true
		}
	}
	return false
}

// keysOf lists the keys of finest that a set has.
func keysOf(finest *node, set []*expr) []*expr {
	keys, _ := partition(finest.Columns[:len(finest.Op.(*logical.Aggregate).Keys)], logical.SetOf(set...).Touches)
	return keys
}

// cascade computes each grouping set from the smallest finer one, so that each level reads fewer rows than the last.
// Its result replaces merging, the aggregate that would have read a copy of finest's rows for every set:
//
//	Aggregate by a, b, set                 Union
//	  Expand (a, b), (a), ()         =>      level 1: Aggregate by a, b
//	    Aggregate by a, b                    level 2: Aggregate by a, over level 1
//	                                         level 3: Aggregate, over level 2
func (o *optimizer) cascade(finest, merging *node, sets [][]*expr) *node {
	op := merging.Op.(*logical.Aggregate)
	finestKeys := len(finest.Op.(*logical.Aggregate).Keys)
	sets = slices.Clone(sets)
	slices.SortStableFunc(sets, func(a, b []*expr) int { return len(keysOf(finest, b)) - len(keysOf(finest, a)) })
	levels := []*node{o.rereadable(finest)} // each has its keys, and then the partial results
	union := &node{Op: &plan.Union{}, Columns: merging.Columns}
	for _, set := range sets {
		keys, level := keysOf(finest, set), levels[0]
		for _, other := range levels {
			if all(keys, logical.SetOf(other.Columns...).Covers) {
				level = other
			}
		}
		parts := level.Columns[len(level.Columns)-len(op.Calls):]
		if len(keys) < finestKeys {
			level, _ = aggregate(level, keys, nil, nil)
			for i, call := range op.Calls {
				bound, err := o.bindAggregate(call.Name, parts[i])
				o.err = cmp.Or(o.err, err)
				addCall(level, logical.AggregateCall{Name: call.Name, Args: parts[i : i+1]}, bound.Result)
			}
			level, parts = o.rereadable(level), level.Columns[len(keys):]
			levels = append(levels, level)
		}
		row := slices.Clone(set[:len(op.Keys)])
		for i, part := range parts {
			row = append(row, cast(part, merging.Columns[len(op.Keys)+i].Type))
		}
		branch := refreshed(logical.NewProject(level, fresh(merging.Columns), row))
		union.Inputs = append(union.Inputs, branch)
	}
	return union
}

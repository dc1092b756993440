package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// splitDistinct computes DISTINCT aggregates and mode in two levels, of which the lower groups by their arguments too.
// No group then has to hold its values, so even a single huge group is spread over all workers, and can spill.
//
//	Aggregate count(DISTINCT x), mode(x) by k   =>   Aggregate count(x), mode_of_counts(x, n) by k
//	                                                   Aggregate count(*) AS n by k, x
func splitDistinct(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || !slices.ContainsFunc(op.Calls, groupsByValue) {
		return n
	}
	var sets [][]*expr // the different lists of values that must be made distinct
	setOf := make([]int, len(op.Calls))
	merges := true
	for i, call := range op.Calls {
		if !groupsByValue(call) {
			merges = merges && o.hasTwoSteps(call)
			continue
		}
		values := distinctValues(call)
		setOf[i] = slices.IndexFunc(sets, func(set []*expr) bool { return slices.EqualFunc(set, values, (*expr).Equal) })
		if setOf[i] < 0 {
			setOf[i], sets = len(sets), append(sets, values)
		}
	}
	if len(sets) == 1 && merges {
		return o.splitOneSet(n, sets[0])
	}
	for i, call := range op.Calls {
		if !groupsByValue(call) {
			setOf[i] = len(sets)
		}
	}
	return o.splitManySets(n, sets, setOf)
}

func groupsByValue(call logical.AggregateCall) bool { return call.Distinct || isMode(call) }

func isMode(call logical.AggregateCall) bool {
	return !call.Distinct && (call.Name == "mode" || call.Name == "mode_within_group")
}

// modeOfCounts has lower count the rows of each value, and gives the call that finds the mode from those counts.
func modeOfCounts(mode logical.AggregateCall, value *expr, lower *node) logical.AggregateCall {
	count := addCall(lower, logical.AggregateCall{Name: "count", Filter: mode.Filter}, types.Long)
	descending := logical.NewBool(false)
	if mode.Name == "mode_within_group" {
		descending = mode.Args[1]
	}
	return logical.AggregateCall{Name: function.ModeOfCounts, Args: []*expr{value, count, descending}}
}

// distinctValues lists what a call needs of each row. It is never empty, since it will be a list of keys.
func distinctValues(call logical.AggregateCall) []*expr {
	_, values := partition(call.GuardedArgs(), isLiteral)
	if len(values) == 0 {
		return []*expr{logical.NewBool(true)}
	}
	return appendNew(nil, values...)
}

// readingFrom is the call, without DISTINCT or filter, over the columns that hold the given values.
func readingFrom(call logical.AggregateCall, values, columns []*expr) logical.AggregateCall {
	column := func(e *expr) *expr {
		if isLiteral(e) {
			return e
		}
		return columns[slices.IndexFunc(values, e.Equal)]
	}
	moved := logical.AggregateCall{Name: call.Name}
	for _, arg := range call.GuardedArgs() {
		moved.Args = append(moved.Args, column(arg))
	}
	return moved
}

// splitOneSet computes the other calls in part at the lower level, and merges them at the upper.
func (o *optimizer) splitOneSet(n *node, values []*expr) *node {
	op := n.Op.(*logical.Aggregate)
	keys := appendNew(op.Keys, values...)
	lower, keyColumns := aggregate(n.Inputs[0], slices.Concat(op.Keys, o.whereWanted(n, keys[len(op.Keys):])), nil, nil)
	upper := newRegrouping(n, lower, keyColumns[:len(op.Keys)])
	for _, call := range op.Calls {
		if !groupsByValue(call) {
			o.addInTwoSteps(upper, lower, call)
			continue
		}
		moved := readingFrom(call, keys, keyColumns)
		if isMode(call) {
			upper.add(modeOfCounts(call, moved.Args[0], lower), nil)
			continue
		}
		if call.Filter != nil { // a value counts if any of its rows passes
			passing := addCall(lower, logical.AggregateCall{Name: "count", Filter: call.Filter}, types.Long)
			moved.Filter = predicate(">", passing, logical.NewLiteral(types.Long, vector.Value{}))
		}
		upper.add(moved, nil)
	}
	return upper.finish()
}

// whereWanted makes values NULL in the rows that no DISTINCT call of n takes, so that those fall into one group.
func (o *optimizer) whereWanted(n *node, values []*expr) []*expr {
	var filters []*expr
	for _, call := range n.Op.(*logical.Aggregate).Calls {
		if groupsByValue(call) {
			filters = append(filters, call.Filter)
		}
	}
	if slices.Contains(filters, nil) || anyExpr(n, o.volatile) {
		return values
	}
	wanted := make([]*expr, len(values))
	for i, value := range values {
		wanted[i] = logical.NewCase(anyOf(filters...), value, logical.NewNull(value.Type))
	}
	return wanted
}

// splitManySets aggregates the input once for each set of values and once for the plain calls, which keeps
// each table narrow. Each of those has a row for every group, from which the upper level picks the results.
func (o *optimizer) splitManySets(n *node, sets [][]*expr, setOf []int) *node {
	op := n.Op.(*logical.Aggregate)
	input, keys := n.Inputs[0], op.Keys
	if !all(keys, isColumn) {
		keys = fresh(keys)
		input = extend(input, keys, op.Keys)
	}
	input = o.rereadable(input)
	tagOf := func(set int) *expr { return logical.NewLiteral(types.Int, vector.Value{Int: int64(set)}) }
	tag := logical.NewColumn("set", types.Int)
	results := fresh(n.Columns[len(keys):])
	union := &node{Op: &plan.Union{}, Columns: slices.Concat(fresh(keys), results, []*expr{tag})}
	for set := range slices.Max(setOf) + 1 {
		branch, row := aggregate(input, keys, nil, nil)
		for i, call := range op.Calls {
			result := logical.NewNull(results[i].Type)
			if setOf[i] == set {
				result = addCall(branch, call, result.Type)
			}
			row = append(row, result)
		}
		if set < len(sets) {
			branch = o.splitOneSet(branch, sets[set])
		}
		branch = refreshed(logical.NewProject(branch, union.Columns, append(row, tagOf(set))))
		union.Inputs = append(union.Inputs, branch)
	}
	upper := newRegrouping(n, union, union.Columns[:len(keys)])
	for i, result := range results {
		upper.add(logical.AggregateCall{Name: "first", Args: []*expr{result}, Filter: predicate("=", tag, tagOf(setOf[i]))}, nil)
	}
	return upper.finish()
}

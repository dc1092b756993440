package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// splitDistinct computes DISTINCT aggregates in two levels: the lower groups by their arguments too.
func splitDistinct(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || !slices.ContainsFunc(op.Calls, func(call logical.AggregateCall) bool { return call.Distinct }) {
		return n
	}
	var sets [][]*expr // the different lists of values that must be made distinct
	setOf := make([]int, len(op.Calls))
	merges := true
	for i, call := range op.Calls {
		if !call.Distinct {
			merges = merges && mergeable(call)
			continue
		}
		values := distinctValues(call)
		if setOf[i] = slices.IndexFunc(sets, func(set []*expr) bool { return slices.EqualFunc(set, values, (*expr).Equal) }); setOf[i] < 0 {
			setOf[i], sets = len(sets), append(sets, values)
		}
	}
	if len(sets) == 1 && merges {
		return o.splitOneSet(n, sets[0])
	}
	return o.splitManySets(n, sets, setOf)
}

// distinctValues lists what a call needs of each row. It is never empty, since it will be a list of keys.
func distinctValues(call logical.AggregateCall) []*expr {
	_, values := partition(call.GuardedArgs(), isLiteral)
	if call.Filter != nil {
		values = append(values, call.Filter)
	}
	if len(values) == 0 {
		return []*expr{logical.NewBool(true)}
	}
	return appendNew(nil, values...)
}

// readingFrom is the call, without DISTINCT, over the columns that hold the given values.
func readingFrom(call logical.AggregateCall, values, columns []*expr, conditions ...*expr) logical.AggregateCall {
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
	if call.Filter != nil {
		conditions = append(conditions, column(call.Filter))
	}
	moved.Filter = logical.NewAnd(conditions...)
	return moved
}

// splitOneSet computes the other calls in part at the lower level, and merges them at the upper.
func (o *optimizer) splitOneSet(n *node, values []*expr) *node {
	op := n.Op.(*logical.Aggregate)
	keys := appendNew(op.Keys, values...)
	lower, keyColumns := aggregate(n.Inputs[0], keys, nil, nil)
	upper := newRegrouping(n, lower, keyColumns[:len(op.Keys)])
	for _, call := range op.Calls {
		if call.Distinct {
			upper.add(readingFrom(call, keys, keyColumns), nil)
		} else {
			o.addInTwoSteps(upper, lower, call)
		}
	}
	return upper.finish()
}

// splitManySets repeats each row once for each set of values, with the other sets NULL, and once for
// the plain calls, whose results the upper level only picks up.
func (o *optimizer) splitManySets(n *node, sets [][]*expr, setOf []int) *node {
	op, plain := n.Op.(*logical.Aggregate), len(sets)
	var plainValues []*expr
	for i, call := range op.Calls {
		if !call.Distinct {
			setOf[i], plainValues = plain, appendNew(plainValues, distinctValues(call)...)
		}
	}
	if plainValues != nil {
		sets = append(sets, plainValues)
	}
	keys, tag := fresh(op.Keys), logical.NewColumn("set", types.Int)
	tagOf := func(set int) *expr { return logical.NewLiteral(types.Int, vector.Value{Int: int64(set)}) }
	input := extend(n.Inputs[0], keys, op.Keys)
	keys = append(fresh(keys), tag)
	expand, columns := new(logical.Expand), make([][]*expr, len(sets))
	for s := range sets {
		columns[s] = fresh(sets[s])
		projection := append(slices.Clone(input.Columns[len(n.Inputs[0].Columns):]), tagOf(s))
		for other, values := range sets {
			for _, value := range values {
				if other != s {
					value = logical.NewNull(value.Type)
				}
				projection = append(projection, value)
			}
		}
		expand.Projections = append(expand.Projections, projection)
	}
	expanded := &node{Op: expand, Inputs: []*node{input}, Columns: slices.Concat(keys, slices.Concat(columns...))}
	lower, _ := aggregate(expanded, slices.Concat(keys, slices.Concat(columns[:plain]...)), nil, nil)
	upper := newRegrouping(n, lower, keys[:len(op.Keys)])
	for i, call := range op.Calls {
		inSet := predicate("=", tag, tagOf(setOf[i]))
		moved := readingFrom(call, sets[setOf[i]], columns[setOf[i]], inSet)
		if call.Distinct {
			upper.add(moved, nil)
			continue
		}
		result := addCall(lower, moved, upper.nextType())
		upper.add(logical.AggregateCall{Name: "first", Args: []*expr{result}, Filter: inSet}, o.resultOfNoRows(call))
	}
	return upper.finish()
}

package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// An early aggregate pays only if it has many rows to reduce, reduces them well, and the join keeps them.
const (
	leastEarlyReduction = 5
	leastEarlyKept      = 0.5
)

// aggregateEarly pushes a partial aggregate below a join, so that the join sees one row for each key.
// It applies where all the calls read one side, as in
// SELECT name, count(id) FROM shops JOIN sales USING (shop) GROUP BY name:
//
//	Aggregate count(id) by name            Aggregate sum(n) by name
//	  Join on shop                   =>      Join on shop
//	    Scan shops                             Scan shops
//	    Scan sales                             Aggregate count(id) AS n by shop
//	                                             Scan sales
func aggregateEarly(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || len(op.Calls) == 0 || anyExpr(n, o.volatile) {
		return n
	}
	joined := skipChoices(n.Inputs[0])
	j, ok := joined.Op.(*logical.Join)
	if !ok || j.Kind != plan.Inner && j.Kind != plan.Left || j.Broadcast != logical.Neither || anyExpr(joined, o.volatile) {
		return n
	}
	for side, input := range joined.Inputs {
		own := logical.SetOf(input.Columns...)
		padded := j.Kind == plan.Left && side == 1
		if !all(op.Calls, func(call logical.AggregateCall) bool { return o.canRunEarly(call, own, padded) }) {
			continue
		}
		keys, _ := partition(input.Columns, logical.SetOf(slices.Concat(op.Keys, j.Condition.Conjuncts())...).Touches)
		rows := o.estimates.Rows(input)
		if len(keys) == 0 || slices.ContainsFunc(keys, groupsUnequalValues) || rows < o.thresholds.EarlyAggregateRows ||
			o.estimates.Groups(input, keys)*leastEarlyReduction > rows || o.estimates.Rows(joined) < rows*leastEarlyKept {
			continue
		}
		if !all(op.Calls, o.isSafeCall) {
			input = o.matched(joined, side)
			if input == nil {
				continue
			}
		}
		lower, _ := aggregate(input, keys, nil, nil)
		upper := newRegrouping(n, nil, op.Keys)
		for _, call := range op.Calls {
			o.addInTwoSteps(upper, lower, call)
		}
		inputs := slices.Clone(joined.Inputs)
		inputs[side] = lower
		upper.node.Inputs[0] = rejoin(joined, inputs[0], inputs[1], j.Condition.Conjuncts())
		return upper.finish()
	}
	return n
}

// groupsUnequalValues reports whether a key's groups may hold values that can be told apart, like -0.0 and 0.0.
func groupsUnequalValues(key *expr) bool { return key.Type.IsFloating() || key.Type.IsNested() }

// canRunEarly reports whether a call can be computed from the own columns.
// If the join pads them with NULLs, the call must ignore such rows.
func (o *optimizer) canRunEarly(call logical.AggregateCall, own logical.ColumnSet, padded bool) bool {
	return mergeable(call) &&
		all(slices.Concat(call.Args, call.Filter.Conjuncts()), own.Covers) &&
		(!padded || slices.ContainsFunc(call.Args, func(e *expr) bool { return o.nullWhen(e, own) }))
}

func (o *optimizer) isSafeCall(call logical.AggregateCall) bool {
	return all(slices.Concat(call.Args, call.Filter.Conjuncts()), o.safe)
}

// matched narrows one side of a join to the rows that have a match, with a semi join. An early call whose
// arguments may fail must see only those rows. It is nil if the semi join would cost more than it saves.
func (o *optimizer) matched(joined *node, side int) *node {
	op, other := joined.Op.(*logical.Join), joined.Inputs[1-side]
	if op.Kind == plan.Left && side == 0 {
		return joined.Inputs[0]
	}
	if !o.isCheapToRepeat(other) || o.estimates.Unfiltered(other)*leastEarlyReduction > o.estimates.Rows(joined.Inputs[side]) {
		return nil
	}
	return joinCopy(plan.Semi, joined.Inputs[side], other, op.Condition.Conjuncts())
}

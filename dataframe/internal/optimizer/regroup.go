package optimizer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// mergers maps an aggregate to the one that combines its partial results. For example, counts are combined by sum.
var mergers = map[string]string{"count": "sum", "sum": "sum", "min": "min", "max": "max"}

// mergeable reports whether a call can be computed from plain results over parts of a group. A decimal average would be rounded twice.
func mergeable(call logical.AggregateCall) bool {
	return mergers[call.Name] != "" || call.Name == "avg" && call.Args[0].Type.Kind == types.KindDouble
}

// hasTwoSteps reports whether a call is mergeable, or else has a small state that can stand for a part.
func (o *optimizer) hasTwoSteps(call logical.AggregateCall) bool {
	if mergeable(call) {
		return true
	}
	bound, err := o.bindAggregate(call.Name, call.Args...)
	return err == nil && o.env.User[call.Name] == nil && !bound.OrderSensitive && isFixedWidth(bound.State)
}

func isFixedWidth(t types.Type) bool {
	class := vector.ClassOf(t)
	return class < vector.Strings || t.Kind == types.KindStruct && all(t.Fields, func(f types.Field) bool { return isFixedWidth(f.Type) })
}

// regrouping builds an aggregate that stands in for another, call by call.
type regrouping struct {
	original *node
	node     *node
	results  []*expr // for the original's columns so far
}

func newRegrouping(original, input *node, keys []*expr) *regrouping {
	n, keyColumns := aggregate(input, keys, nil, nil)
	return &regrouping{original, n, keyColumns}
}

// nextType is that of the original's call that is answered next.
func (r *regrouping) nextType() types.Type { return r.original.Columns[len(r.results)].Type }

// add answers the next call with a call of the same type, or with ifNull where that gives NULL.
func (r *regrouping) add(call logical.AggregateCall, ifNull *expr) {
	r.answer(addCall(r.node, call, r.nextType()), ifNull)
}

func (r *regrouping) answer(result, ifNull *expr) {
	result = cast(result, r.nextType())
	if ifNull != nil && !isNull(ifNull) {
		result = coalesce(result, ifNull)
	}
	r.results = append(slices.Clip(r.results), result)
}

func (r *regrouping) finish() *node { return logical.NewProject(r.node, r.original.Columns, r.results) }

// addCall adds a call to an aggregate that is still being built, and returns its column.
func addCall(n *node, call logical.AggregateCall, t types.Type) *expr {
	op, column := n.Op.(*logical.Aggregate), logical.NewColumn(call.Name, t)
	op.Calls = append(op.Calls, call)
	n.Columns = append(slices.Clip(n.Columns), column)
	return column
}

// hasSafeParts reports whether a call is mergeable, and its result cannot fail for any part of a group.
// A sum of bigints can: a part may overflow though a join then drops it, or though the other parts cancel it.
func (o *optimizer) hasSafeParts(call logical.AggregateCall) bool {
	bound, err := o.bindAggregate(call.Name, call.Args...)
	return mergeable(call) && err == nil && bound.Safe
}

// addInTwoSteps computes a call in part in lower, and merges the parts in upper.
func (o *optimizer) addInTwoSteps(upper *regrouping, lower *node, call logical.AggregateCall) {
	if o.hasSafeParts(call) {
		o.addThroughResults(upper, lower, call)
	} else {
		o.addThroughStates(upper, lower, call)
	}
}

// addThroughResults passes a mergeable call's plain results from lower to upper.
func (o *optimizer) addThroughResults(upper *regrouping, lower *node, call logical.AggregateCall) {
	merged := func(name string, t types.Type) *expr {
		part := addCall(lower, logical.AggregateCall{Name: name, Args: call.Args, Filter: call.Filter}, t)
		merger, err := o.bindAggregate(mergers[name], part)
		o.err = cmp.Or(o.err, err)
		return addCall(upper.node, logical.AggregateCall{Name: mergers[name], Args: []*expr{part}}, merger.Result)
	}
	if call.Name == "avg" {
		sum := merged("sum", types.Double)
		count := cast(merged("count", types.Long), types.Double)
		upper.answer(logical.NewCall("try_divide", types.Double, sum, count), nil)
		return
	}
	upper.answer(merged(call.Name, upper.nextType()), o.resultOfNoRows(call))
}

// addThroughStates passes the accumulator's state from lower to upper. Making a state never fails.
func (o *optimizer) addThroughStates(upper *regrouping, lower *node, call logical.AggregateCall) {
	bound, err := o.bindAggregate(call.Name, call.Args...)
	o.err = cmp.Or(o.err, err)
	name := logical.NewLiteral(types.String, vector.Value{Text: call.Name})
	state := addCall(lower,
		logical.AggregateCall{Name: function.StateOf, Args: append([]*expr{name}, call.Args...), Filter: call.Filter}, bound.State)
	args := []*expr{name, state}
	for _, arg := range call.Args {
		if !isLiteral(arg) {
			arg = logical.NewNull(arg.Type)
		}
		args = append(args, arg)
	}
	upper.add(logical.AggregateCall{Name: function.FromStates, Args: args, Filter: predicate("isnotnull", state)}, nil)
}

// resultOfNoRows asks the aggregate itself what it gives for an empty group.
func (o *optimizer) resultOfNoRows(call logical.AggregateCall) *expr {
	bound, err := o.bindAggregate(call.Name, call.Args...)
	result := new(vector.Vector)
	if err == nil {
		groups := bound.New()
		groups.Resize(1)
		err = groups.Result(0, 1, result)
	}
	if err != nil {
		o.err = err
		return logical.NewNull(bound.Result)
	}
	return logical.NewLiteral(bound.Result, result.Value(0))
}

package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// mergers names, for an aggregate, the one that makes its result from its results over parts of a group.
var mergers = map[string]string{"count": "sum", "sum": "sum", "min": "min", "max": "max"}

// regrouping builds an aggregate that stands in for another, call by call.
type regrouping struct {
	original *node
	node     *node
	defined  definitions // the original's columns
}

func newRegrouping(original, input *node, keys []*expr) *regrouping {
	n, keyColumns := aggregate(input, keys, nil, nil)
	return &regrouping{original, n, define(original.Columns, keyColumns)}
}

// next is the original's column for the call that is added next.
func (r *regrouping) next() *expr { return r.original.Columns[len(r.node.Columns)] }

// add adds a call that gives the original's result.
func (r *regrouping) add(call logical.AggregateCall) {
	r.addAndFinish(call, r.next().Type, logical.NewNull(types.Null))
}

// addAndFinish adds a call whose result, of type t, must be cast, and replaced by ifNull where it is NULL.
func (r *regrouping) addAndFinish(call logical.AggregateCall, t types.Type, ifNull *expr) {
	wanted := r.next()
	result := cast(addCall(r.node, call, t), wanted.Type)
	if !isNull(ifNull) {
		result = coalesce(result, ifNull)
	}
	r.defined[wanted.ID] = result
}

func (r *regrouping) finish() *node { return redefine(r.node, r.original.Columns, r.defined) }

// addCall adds a call to an aggregate that is still being built, and returns its column.
func addCall(n *node, call logical.AggregateCall, t types.Type) *expr {
	op, column := n.Op.(*logical.Aggregate), logical.NewColumn(call.Name, t)
	op.Calls, n.Columns = append(op.Calls, call), append(slices.Clip(n.Columns), column)
	return column
}

// addInTwoSteps computes a call that has a merger in part in lower, and merges the parts in upper.
func (o *optimizer) addInTwoSteps(upper *regrouping, lower *node, call logical.AggregateCall) {
	part := addCall(lower, call, upper.next().Type)
	merger, err := o.bindAggregate(mergers[call.Name], part)
	if err != nil {
		o.err = err
	}
	upper.addAndFinish(logical.AggregateCall{Name: mergers[call.Name], Args: []*expr{part}}, merger.Result, o.resultOfNoRows(call))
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

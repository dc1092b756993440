package optimizer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// mergers names, for an aggregate, the one that makes its result from its results over parts of a group.
var mergers = map[string]string{"count": "sum", "sum": "sum", "min": "min", "max": "max"}

// mostAveragedDigits is the widest decimal whose sum, divided by a count, has twelve digits more than its
// average. Rounding that again then gives what one rounding would, for up to a million million rows.
const mostAveragedDigits = 12

// mergeable reports whether a call can be computed in two steps.
func mergeable(call logical.AggregateCall) bool {
	if call.Name != "avg" {
		return mergers[call.Name] != ""
	}
	t := call.Args[0].Type
	return t.Kind == types.KindDouble || t.Kind == types.KindDecimal && t.Precision <= mostAveragedDigits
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
	if result = cast(result, r.nextType()); ifNull != nil && !isNull(ifNull) {
		result = coalesce(result, ifNull)
	}
	r.results = append(slices.Clip(r.results), result)
}

func (r *regrouping) finish() *node { return logical.NewProject(r.node, r.original.Columns, r.results) }

// addCall adds a call to an aggregate that is still being built, and returns its column.
func addCall(n *node, call logical.AggregateCall, t types.Type) *expr {
	op, column := n.Op.(*logical.Aggregate), logical.NewColumn(call.Name, t)
	op.Calls, n.Columns = append(op.Calls, call), append(slices.Clip(n.Columns), column)
	return column
}

// addInTwoSteps computes a mergeable call in part in lower, and merges the parts in upper.
func (o *optimizer) addInTwoSteps(upper *regrouping, lower *node, call logical.AggregateCall) {
	merged := func(name string, t types.Type) *expr {
		part := addCall(lower, logical.AggregateCall{Name: name, Args: call.Args, Filter: call.Filter}, t)
		merger, err := o.bindAggregate(mergers[name], part)
		o.err = cmp.Or(o.err, err)
		return addCall(upper.node, logical.AggregateCall{Name: mergers[name], Args: []*expr{part}}, merger.Result)
	}
	if call.Name != "avg" {
		upper.answer(merged(call.Name, upper.nextType()), o.resultOfNoRows(call))
		return
	}
	sum, err := o.bindAggregate("sum", call.Args...)
	divisor := types.Double
	if sum.Result.Kind == types.KindDecimal {
		divisor = types.Decimal(20, 0)
	}
	mean := logical.NewCall("try_divide", sum.Result, cast(merged("sum", sum.Result), sum.Result), cast(merged("count", types.Long), divisor))
	division, divisionErr := o.bind(mean)
	mean.Type, o.err = division.Result, cmp.Or(o.err, err, divisionErr)
	upper.answer(mean, nil)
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

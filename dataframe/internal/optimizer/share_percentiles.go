package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// sharePercentiles keeps a column's values once for all the percentiles that an aggregate takes of them:
//
//	Aggregate median(x), percentile(x, 0.99)   =>   Project get(all, 0), get(all, 1)
//	                                                  Aggregate all = percentile(x, [0.5, 0.99])
func sharePercentiles(o *optimizer, n *node) *node {
	op, ok := n.Op.(*logical.Aggregate)
	if !ok || anyExpr(n, o.volatile) || o.env.User["get"] != nil {
		return n
	}
	sets := o.findPercentileSets(op.Calls, n.Columns[len(op.Keys):])
	if len(sets) == 0 {
		return n
	}

	columns := slices.Clone(n.Columns[:len(op.Keys)])
	var calls []logical.AggregateCall
	elements := definitions{}
	for _, set := range sets {
		resultType := set.results[0].Type
		all := logical.NewColumn("percentiles", types.Array(resultType))
		columns = append(columns, all)
		calls = append(calls, set.sharedCall())
		for i, result := range set.results {
			index := logical.NewLiteral(types.Int, vector.Value{Int: int64(i)})
			elements[result.ID] = logical.NewCall("get", resultType, all, index)
		}
	}
	for i, result := range n.Columns[len(op.Keys):] {
		if elements[result.ID] == nil {
			columns = append(columns, result)
			calls = append(calls, op.Calls[i])
		}
	}
	shared := &node{Op: &logical.Aggregate{Keys: op.Keys, Calls: calls}, Inputs: n.Inputs, Columns: columns}
	return redefine(shared, n.Columns, elements)
}

// fractionPositions says which argument of each percentile function is the fraction, which may also be an array.
var fractionPositions = map[string]int{
	"percentile":                   1,
	"percentile_approx":            1,
	"approx_percentile":            1,
	"percentile_cont_within_group": 0,
	"percentile_disc_within_group": 0,
}

// percentileSet is some calls that differ only in their fractions.
type percentileSet struct {
	call      logical.AggregateCall // without the fraction
	fractions []vector.Value
	results   []*expr // the column of each fraction
}

func (s *percentileSet) sharedCall() logical.AggregateCall {
	fractions := logical.NewLiteral(types.Array(types.Double), vector.Value{Items: s.fractions})
	call := s.call
	call.Args = slices.Insert(slices.Clone(call.Args), fractionPositions[call.Name], fractions)
	return call
}

func (s *percentileSet) admits(call logical.AggregateCall) bool {
	return call.Name == s.call.Name && call.Filter.Equal(s.call.Filter) && slices.EqualFunc(call.Args, s.call.Args, (*expr).Equal)
}

// findPercentileSets lists the sets that have several calls. results has the column of each call.
func (o *optimizer) findPercentileSets(calls []logical.AggregateCall, results []*expr) (sets []*percentileSet) {
	for i, call := range calls {
		rest, fraction, ok := o.cutFraction(call)
		if !ok {
			continue
		}
		at := slices.IndexFunc(sets, func(s *percentileSet) bool { return s.admits(rest) })
		if at < 0 {
			at = len(sets)
			sets = append(sets, &percentileSet{call: rest})
		}
		sets[at].fractions = append(sets[at].fractions, fraction)
		sets[at].results = append(sets[at].results, results[i])
	}
	return slices.DeleteFunc(sets, func(s *percentileSet) bool { return len(s.results) == 1 })
}

// cutFraction separates a built-in percentile's one constant fraction from the rest of the call.
func (o *optimizer) cutFraction(call logical.AggregateCall) (rest logical.AggregateCall, fraction vector.Value, ok bool) {
	if call.Name == "median" && o.env.User[call.Name] == nil {
		half := logical.NewLiteral(types.Double, vector.Value{Float: 0.5})
		call.Name, call.Args = "percentile", []*expr{call.Args[0], half}
	}
	at, isPercentile := fractionPositions[call.Name]
	if !isPercentile || call.Distinct || o.env.User[call.Name] != nil {
		return rest, fraction, false
	}
	given := call.Args[at]
	if given.Kind != logical.Literal || given.Type.Kind == types.KindArray {
		return rest, fraction, false
	}
	fraction, err := function.CastValue(o.env, *given.Value, given.Type, types.Double)
	call.Args = slices.Delete(slices.Clone(call.Args), at, at+1)
	return call, fraction, err == nil
}

package connect

import (
	"cmp"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
)

// The relations here group and reshape rows.

func (t *translator) aggregate(aggregate *pb.Aggregate) *logical.Query {
	input := t.query(aggregate.GetInput())
	keys, aggregates := t.keys(input, aggregate.GetGroupingExpressions()), t.terms(aggregate.GetAggregateExpressions())
	switch aggregate.GetGroupType() {
	case pb.Aggregate_GROUP_TYPE_GROUPBY:
		return steps.Aggregate(input, keys, nil, aggregates)
	case pb.Aggregate_GROUP_TYPE_ROLLUP:
		return steps.Aggregate(input, keys, logical.Rollup(len(keys)), aggregates)
	case pb.Aggregate_GROUP_TYPE_CUBE:
		return steps.Aggregate(input, keys, logical.Cube(len(keys)), aggregates)
	case pb.Aggregate_GROUP_TYPE_GROUPING_SETS:
		return t.groupingSets(steps.Aggregate(input, keys, nil, aggregates), aggregate.GetGroupingSets())
	case pb.Aggregate_GROUP_TYPE_PIVOT:
		pivot := &logical.Pivot{GroupBy: keys, Aggregates: aggregates, Column: t.term(aggregate.GetPivot().GetCol())}
		pivot.Values = literals(aggregate.GetPivot().GetValues())
		if len(pivot.Values) == 0 {
			pivot.Values = must(steps.PivotValues(t.st, input, pivot.Column))
		}
		return logical.NewQuery(pivot, input)
	}
	panic(invalid("no kind of grouping %s", aggregate.GetGroupType()))
}

// keys translates grouping keys, among which a star stands for all columns.
func (t *translator) keys(input *logical.Query, expressions []*pb.Expression) (keys []*logical.Term) {
	for _, key := range t.terms(expressions) {
		if key.Kind != logical.StarTerm || len(key.Path) > 0 {
			keys = append(keys, key)
			continue
		}
		for _, column := range must(steps.Columns(t.st, cmp.Or(key.Query, input))) {
			keys = append(keys, column.Term)
		}
	}
	return keys
}

// groupingSets adds sets to a new aggregation. Their members become further keys, and the analyzer merges equal keys.
func (t *translator) groupingSets(aggregation *logical.Query, sets []*pb.Aggregate_GroupingSets) *logical.Query {
	grouping := aggregation.Clause.(*logical.Select).GroupBy
	for _, set := range sets {
		var positions []int
		for _, member := range t.terms(set.GetGroupingSet()) {
			positions = append(positions, len(grouping.Keys))
			grouping.Keys = append(grouping.Keys, member)
		}
		grouping.Sets = append(grouping.Sets, positions)
	}
	return aggregation
}

func (t *translator) unpivot(unpivot *pb.Unpivot) *logical.Query {
	input := t.query(unpivot.GetInput())
	clause := &logical.Unpivot{
		IDs: t.terms(unpivot.GetIds()), VariableName: unpivot.GetVariableColumnName(), ValueNames: []string{unpivot.GetValueColumnName()},
	}
	if unpivot.Values != nil {
		clause.Values = [][]*logical.Term{}
	}
	for _, value := range t.keys(input, unpivot.GetValues().GetValues()) {
		clause.Values = append(clause.Values, []*logical.Term{value})
	}
	return logical.NewQuery(clause, input)
}

func (t *translator) transpose(transpose *pb.Transpose) *logical.Query {
	input := t.query(transpose.GetInput())
	index := append(t.terms(transpose.GetIndexColumns()), nil)
	return must(steps.Transpose(t.st, input, index[0]))
}

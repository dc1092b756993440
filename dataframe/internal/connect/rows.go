package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
)

// The relations here choose, order and distribute rows.

func (t *translator) deduplicate(deduplicate *pb.Deduplicate) *logical.Query {
	if deduplicate.GetWithinWatermark() {
		panic(errStreaming)
	}
	input := t.query(deduplicate.GetInput())
	if len(deduplicate.GetColumnNames()) == 0 && !deduplicate.GetAllColumnsAsKeys() {
		return steps.Limit(input, 1) // With no keys, all rows are alike.
	}
	return logical.NewQuery(&logical.DropDuplicates{Columns: deduplicate.GetColumnNames()}, input)
}

func (t *translator) sort(sort *pb.Sort) *logical.Query {
	return t.over(sort.GetInput(), func() logical.Clause {
		return &logical.OrderBy{Keys: t.sortKeys(sort.GetOrder()), Local: !sort.GetIsGlobal()}
	})
}

func (t *translator) sample(sample *pb.Sample) *logical.Query {
	input := t.query(sample.GetInput())
	if sample.GetDeterministicOrder() {
		input = must(steps.InStableOrder(t.st, input))
	}
	return logical.NewQuery(&logical.Sample{
		Lower: sample.GetLowerBound(), Upper: sample.GetUpperBound(), Seed: sample.Seed, WithReplacement: sample.GetWithReplacement(),
	}, input)
}

func (t *translator) repartition(repartition *pb.Repartition) *logical.Query {
	hint := &logical.Hint{Name: "coalesce", Args: []*logical.Term{logical.Int(repartition.GetNumPartitions())}}
	if repartition.GetShuffle() {
		hint.Name = "repartition"
	}
	return logical.NewQuery(hint, t.query(repartition.GetInput()))
}

func (t *translator) repartitionBy(repartition *pb.RepartitionByExpression) *logical.Query {
	input, hint := t.query(repartition.GetInput()), &logical.Hint{Name: "repartition"}
	if repartition.NumPartitions != nil {
		hint.Args = append(hint.Args, logical.Int(repartition.GetNumPartitions()))
	}
	for _, key := range repartition.GetPartitionExprs() {
		if key.GetSortOrder() != nil {
			hint.Name = "repartition_by_range"
		}
		if id := key.GetDirectShufflePartitionId(); id != nil {
			hint.Name, key = "repartition_by_id", id.GetChild()
		}
		// In a hint, a bare literal would be a count or a column's name.
		hint.Args = append(hint.Args, ascending(t.term(key)))
	}
	return logical.NewQuery(hint, input)
}

func ascending(term *logical.Term) *logical.Term {
	if term.Kind == logical.SortTerm {
		return term
	}
	return &logical.Term{Kind: logical.SortTerm, Args: []*logical.Term{term}}
}

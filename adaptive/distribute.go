package adaptive

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/aggregate"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// distribute gives an operator, whose inputs are fragments, the distribution of rows that it needs.
// With resolveJoin, it is the one place that plans exchanges.
func (b *branch) distribute(node *plan.Node) (*plan.Node, error) {
	switch op := node.Op.(type) {
	case *plan.Exchange:
		return b.userExchange(node.Inputs[0], op)
	case *plan.Aggregate:
		return b.aggregate(node, op)
	case *plan.Dedupe:
		partial := node.With(&plan.Dedupe{Keys: op.Keys, Order: op.Order, Step: plan.Partial}, node.Inputs[0])
		input, err := b.groupBy(partial, op.Keys)
		return node.With(&plan.Dedupe{Keys: op.Keys, Order: op.Order, Step: plan.Final}, input), err
	case *plan.Window:
		input := node.Inputs[0]
		if op.RankLimit > 0 && len(op.OrderBy) > 0 {
			input = input.With(&plan.GroupTopK{Keys: op.PartitionBy, Order: op.OrderBy, Count: op.RankLimit}, input)
		}
		input, err := b.groupBy(input, op.PartitionBy)
		return node.With(op, input), err
	case *plan.PythonMap:
		if !op.Grouped {
			return node, nil
		}
		input, err := b.pythonGroups(node.Inputs[0], op)
		return node.With(op, input), err
	case *plan.Sort:
		if op.Local {
			return node, nil
		}
		return b.sort(node.Inputs[0], op.Keys)
	case *plan.TopN:
		return b.topN(node.Inputs[0], op)
	case *plan.Limit:
		return b.limit(node.Inputs[0], op)
	case *plan.Write:
		// Without the adaptive rules, each partition of a shuffle becomes a file, as it does in Spark.
		write := *op
		write.FilePerUnit = op.FilePerUnit || !settings.Adaptive.Get(b.query.Settings) && followsShuffle(node)
		return node.With(&write, node.Inputs...), nil
	default:
		return node, nil
	}
}

// followsShuffle reports whether a fragment's units are the partitions of a shuffle.
func followsShuffle(node *plan.Node) bool {
	switch op := node.Op.(type) {
	case *plan.ShuffleRead:
		return true
	case *plan.Join:
		probe, _ := op.Sides()
		return followsShuffle(node.Inputs[probe.Input])
	default:
		return slices.ContainsFunc(node.Inputs, followsShuffle)
	}
}

// userExchange runs an exchange that a hint or a call asked for. No rule changes a number of partitions that the user gave.
func (b *branch) userExchange(input *plan.Node, op *plan.Exchange) (*plan.Node, error) {
	s, err := b.exchange(input, *op, 0)
	switch {
	case err != nil:
		return nil, err
	case op.Partitions == 0 && op.By == plan.ByRange:
		return b.Read(s, rules.SortedRanges)
	case op.Partitions == 0:
		return b.Read(s, rules.AnyRows)
	case op.By == plan.ByRange:
		ranges, _ := s.Ranges(op.Partitions)
		return s.Fragment(ranges...), nil
	case op.By == plan.Gather:
		return s.Fragment(evenRuns(s.Sizes(), op.Partitions)...), nil
	default:
		return s.Fragment(s.EachPartition()...), nil
	}
}

// evenRuns groups partitions into count runs of neighbours, of about equal size, or into fewer if partitions are fewer.
func evenRuns(sizes []int64, count int) []shuffle.Slice {
	var remaining int64
	for _, size := range sizes {
		remaining += size
	}
	runs := make([]shuffle.Slice, min(count, len(sizes)))
	next := 0
	for i := range runs {
		laterRuns := len(runs) - i - 1
		share := remaining / int64(laterRuns+1)
		runs[i].From = next
		// A run takes at least one partition, and leaves one for each later run.
		taken := sizes[next]
		next++
		for next < len(sizes)-laterRuns && (laterRuns == 0 || taken+sizes[next]/2 < share) {
			taken += sizes[next]
			next++
		}
		runs[i].To = next
		remaining -= taken
	}
	return runs
}

// aggregate puts a partial step below the shuffle and a final step above it, unless a call needs all of a group's rows.
func (b *branch) aggregate(node *plan.Node, op *plan.Aggregate) (*plan.Node, error) {
	if aggregate.IsHolistic(b.query.Functions, node) {
		input, err := b.groupBy(node.Inputs[0], op.Keys)
		return node.With(op, input), err
	}
	partialSchema, err := aggregate.PartialSchema(b.query.Functions, node)
	if err != nil {
		return nil, err
	}
	partial := node.With(&plan.Aggregate{Keys: op.Keys, Calls: op.Calls, Step: plan.Partial}, node.Inputs[0])
	partial.Schema = partialSchema

	// The later steps keep each call's arguments, which say how it is bound, but not its filter, which has been applied.
	final := &plan.Aggregate{Step: plan.Final}
	for i := range op.Keys {
		final.Keys = append(final.Keys, i)
	}
	for _, call := range op.Calls {
		final.Calls = append(final.Calls, plan.AggregateCall{Name: call.Name, Args: call.Args, Search: call.Search})
	}
	var input *plan.Node
	if len(op.Keys) == 0 {
		input, err = b.mergeInTree(partial, &plan.Aggregate{Calls: final.Calls, Step: plan.Intermediate})
	} else {
		input, err = b.groupBy(partial, final.Keys)
	}
	return node.With(final, input), err
}

// groupBy brings the rows with equal keys into one unit. Without keys there is exactly one unit.
func (b *branch) groupBy(fragment *plan.Node, keys []int) (*plan.Node, error) {
	if len(keys) == 0 || b.hasFewRows(fragment) {
		return b.singleUnit(fragment, 0)
	}
	s, err := b.exchange(fragment, plan.Exchange{By: plan.ByHash, Keys: keys}, 0)
	if err != nil {
		return nil, err
	}
	return b.Read(s, rules.WholeGroups)
}

// hasFewRows reports whether a fragment only narrows down constant rows, which are fewer than a shuffle has partitions.
// Hashing them gains nothing, and without it their groups stay in the order in which they came, as they do in Spark.
func (b *branch) hasFewRows(fragment *plan.Node) bool {
	switch op := fragment.Op.(type) {
	case *plan.Values:
		parts, values := op.Parts(), b.query.Settings
		return len(parts) == 1 && parts[0].To < settings.ShufflePartitions.Get(values) && settings.Adaptive.Get(values)
	case *plan.Project, *plan.Filter, *plan.Aggregate, *plan.Dedupe, *plan.GroupTopK:
		return b.hasFewRows(fragment.Inputs[0])
	}
	return false
}

// singleUnit brings all rows into one unit, in their order. If stopAfter is not 0, only so many are needed.
func (b *branch) singleUnit(fragment *plan.Node, stopAfter int64) (*plan.Node, error) {
	s, err := b.exchange(fragment, plan.Exchange{}, stopAfter)
	if err != nil {
		return nil, err
	}
	return s.Fragment(shuffle.Everything), nil
}

// sort cuts the rows into ranges that each fit in memory, however many rows are tied, so the sort itself seldom spills.
func (b *branch) sort(fragment *plan.Node, keys []plan.SortKey) (*plan.Node, error) {
	s, err := b.exchange(fragment, plan.Exchange{By: plan.ByRange, Order: keys, Splittable: true}, 0)
	if err != nil {
		return nil, err
	}
	ranges, err := b.Read(s, rules.SortedRanges)
	return fragment.With(&plan.Sort{Keys: keys, Local: true}, ranges), err
}

func (b *branch) topN(input *plan.Node, op *plan.TopN) (_ *plan.Node, err error) {
	if op.Count > b.rules.Thresholds.TopNRows {
		sorted, err := b.sort(input, op.Keys)
		if err != nil {
			return nil, err
		}
		return b.limit(sorted, &plan.Limit{Count: op.Count})
	}
	if input.Units() != 1 {
		partial := input.With(&plan.TopN{Keys: op.Keys, Count: op.Count, Step: plan.Partial}, input)
		input, err = b.mergeInTree(partial, op)
		if err != nil {
			return nil, err
		}
	}
	return input.With(&plan.TopN{Keys: op.Keys, Count: op.Count, Step: plan.Final}, input), nil
}

func (b *branch) limit(input *plan.Node, op *plan.Limit) (*plan.Node, error) {
	if op.Count == 0 {
		return empty(input), nil
	}
	if input.Units() <= 1 {
		return input.With(op, input), nil
	}
	var needed int64 // 0 if there is only an offset
	if op.Count > 0 {
		needed = min(op.Count, math.MaxInt64-op.Offset) + op.Offset
		input = input.With(&plan.Limit{Count: needed, Step: plan.Partial}, input)
	}
	single, err := b.singleUnit(input, needed)
	if err != nil {
		return nil, err
	}
	return single.With(op, single), nil
}

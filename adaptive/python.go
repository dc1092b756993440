package adaptive

import (
	"slices"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// pythonUnitsPerSlot is how finely groups are divided for Python, whose time for a group says little about its bytes.
const pythonUnitsPerSlot = 4

// pythonGroups gives a grouped Python function units that hold whole groups, one after another.
func (b *branch) pythonGroups(input *plan.Node, op *plan.PythonMap) (_ *plan.Node, err error) {
	keys := op.Keys()
	if len(keys) == 0 {
		if len(op.Order) > 0 {
			if input, err = b.sort(input, op.Order); err != nil {
				return nil, err
			}
		}
		return b.singleUnit(input, 0)
	}
	divide := b.hashedGroups
	if b.hasFewRows(input) {
		divide = b.orderedGroups
	}
	groups, err := divide(input, keys)
	if err != nil {
		return nil, err
	}
	return input.With(&plan.Sort{Keys: slices.Concat(keys, op.Order), Local: true}, groups), nil
}

// orderedGroups gives the units ranges of the keys, so that a small result is shown in Spark's order.
func (b *branch) orderedGroups(input *plan.Node, keys []plan.SortKey) (*plan.Node, error) {
	s, err := b.exchange(input, plan.Exchange{By: plan.ByRange, Order: keys}, 0)
	if err != nil {
		return nil, err
	}
	ranges, _ := s.Ranges(pythonUnitsPerSlot * b.rules.Shape.Slots)
	return s.Fragment(ranges...), nil
}

func (b *branch) hashedGroups(input *plan.Node, keys []plan.SortKey) (*plan.Node, error) {
	exchange := plan.Exchange{By: plan.ByHash}
	for _, key := range keys {
		exchange.Keys = append(exchange.Keys, key.Column)
	}
	s, err := b.exchange(input, exchange, 0)
	if err != nil {
		return nil, err
	}
	groups, err := b.Read(s, rules.WholeGroups)
	if err != nil {
		return nil, err
	}
	// A few rows may take minutes, as when a model is fitted to each group, so even a small shuffle is shared by all slots.
	if wanted := pythonUnitsPerSlot * b.rules.Shape.Slots; groups.Units() < wanted && s.Rows > 0 {
		groups = s.Fragment(occupiedRuns(s.Sizes(), wanted)...)
	}
	return groups, nil
}

// occupiedRuns is evenRuns without the runs that are empty.
func occupiedRuns(sizes []int64, count int) []shuffle.Slice {
	return slices.DeleteFunc(evenRuns(sizes, count), func(run shuffle.Slice) bool { return slices.Max(sizes[run.From:run.To]) == 0 })
}

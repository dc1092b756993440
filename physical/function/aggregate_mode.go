package function

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// ModeOfCounts (value, count, descending) is the mode of values that have already been counted. The optimizer computes
// mode with it, above an ordinary aggregate that counts each value and can spill. Of values that tie it gives the
// smallest, or with descending the largest.
const ModeOfCounts = "shoal_mode_of_counts"

func init() {
	aggregate(ModeOfCounts, "value, count, descending", "", func(b *binding) Aggregate {
		t := b.orderable(b.types[0])
		b.as(1, types.Long)
		sign := 2*vector.Bit(b.flag(2)) - 1
		return Aggregate{Result: t, State: tuple(t, types.Long), New: func() Accumulator {
			return &skipNulls{Accumulator: &mostFrequent{values: newGroupValues(t), sign: sign}, end: 2}
		}}
	})
}

// mostFrequent keeps each group's value with the highest count. A count of 0 means that it has none.
type mostFrequent struct {
	values groupValues
	counts []int64
	sign   int // how a value must compare with another of the same count to replace it
}

func (m *mostFrequent) Resize(n int) {
	m.values.resize(n)
	m.counts = memory.ExtendZero(m.counts, n)
}

func (m *mostFrequent) Size() int64 { return m.values.size() + 8*int64(len(m.counts)) }

func (m *mostFrequent) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		count := args[1].Ints[i]
		if count > m.counts[g] || count > 0 && count == m.counts[g] && m.values.compare(args[0], i, g) == m.sign {
			m.values.offer(g, i)
			m.counts[g] = count
		}
	}
	m.values.commit(args[0])
	return nil
}

func (m *mostFrequent) Merge(groups []int32, states *vector.Vector) error {
	return m.Update(groups, states.Children)
}

func (m *mostFrequent) State(from, to int, out *vector.Vector) error {
	out.Reset(tuple(m.values.store.Type, types.Long), to-from)
	m.values.read(from, to, out.Children[0])
	copy(out.Children[1].Ints, m.counts[from:to])
	return nil
}

func (m *mostFrequent) Result(from, to int, out *vector.Vector) error {
	m.values.read(from, to, out)
	return nil
}

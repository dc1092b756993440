package function

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// sampler keeps each group's values as samples. For an approximate percentile it merges neighboring samples whenever
// a group has too many, and for an exact one it merges only equal ones.
type sampler struct {
	percentiles
	result types.Type
	groups [][]sample
	held   int64 // the samples that the groups have room for
	rows   int64 // in all groups; negative once that has overflowed
	batch  []sample
	spare  spareLists

	ranks, ranked []int64 // the wanted ranks of the group in hand, and their values

	selections []*selection // by group, for those whose samples are not held
}

func (s *sampler) Resize(n int) {
	const smallEnoughToKeep = 256
	if n == 0 {
		for g, samples := range s.groups {
			s.groups[g] = samples[:0]
			if cap(samples) > smallEnoughToKeep {
				s.spare.keep(samples)
				s.groups[g] = nil
			}
		}
		s.groups, s.held, s.rows = s.groups[:0], 0, 0
	}
	known := len(s.groups)
	s.groups = slices.Grow(s.groups, n-known)[:n]
	for _, kept := range s.groups[known:] {
		s.held += int64(cap(kept))
	}
}

func (s *sampler) Size() int64 { return 24*int64(len(s.groups)) + 16*s.held }

func (s *sampler) add(g int32, x sample) {
	samples := &s.groups[g]
	if len(*samples) == cap(*samples) {
		*samples = s.makeRoom(*samples)
	}
	*samples = append(*samples, x)
	s.countRows(x.weight)
}

// makeRoom condenses a group's full list, or moves it to a larger one.
func (s *sampler) makeRoom(samples []sample) []sample {
	const worthCondensing, fewest = 1 << 10, 4
	room := cap(samples)
	isTooExact := s.accuracy > 0 && int64(room) > 8*s.accuracy
	// Distinct values are not worth sorting.
	if room >= worthCondensing && (isTooExact || (s.accuracy > 0 || room < 1<<12) && repeats(samples)) {
		samples = s.condense(samples)
	}
	if 2*len(samples) < room {
		return samples
	}
	larger := append(s.spare.take(max(2*room, fewest)), samples...)
	s.spare.keep(samples)
	s.held += int64(cap(larger) - room)
	return larger
}

// spareLists holds lists that groups have outgrown or left, by the logarithm of their capacity, which is a power of two.
// Using them again spares the collector, and the page faults of fresh memory.
type spareLists struct {
	bySize [bits.UintSize][][]sample
	held   int
}

func (l *spareLists) take(capacity int) []sample {
	lists := &l.bySize[bits.Len(uint(capacity))]
	if len(*lists) == 0 {
		return memory.Uncleared[sample](0, capacity)
	}
	list := (*lists)[len(*lists)-1]
	*lists = slices.Delete(*lists, len(*lists)-1, len(*lists))
	l.held -= capacity
	return list
}

func (l *spareLists) keep(list []sample) {
	const mostHeld = 1 << 19
	if cap(list) > 0 && l.held+cap(list) <= mostHeld {
		size := bits.Len(uint(cap(list)))
		l.bySize[size] = append(l.bySize[size], list[:0])
		l.held += cap(list)
	}
}

func (s *sampler) countRows(rows int64) {
	if s.rows >= 0 {
		s.rows += rows
	}
}

func (s *sampler) addToSelection(g int32, x sample) {
	s.selections[g].add(x)
	s.countRows(x.weight)
}

func (s *sampler) selectionOf(g int) *selection {
	if g < len(s.selections) {
		return s.selections[g]
	}
	return nil
}

func (s *sampler) ascendingRank(rank, rows int64) int64 {
	rank = min(rank, rows-1) // A float rounds up a count of more than 53 bits.
	if s.descending {
		return rows - 1 - rank
	}
	return rank
}

// repeats guesses whether values often occur more than once, and reorders the samples.
// If each occurs twice, eight pairs are to be expected among those that it draws.
func repeats(samples []sample) bool {
	drawn, pairs := samples[:4*int(math.Sqrt(float64(len(samples))))], 0
	for i := range drawn {
		j := i + rand.IntN(len(samples)-i)
		samples[i], samples[j] = samples[j], samples[i]
	}
	sortSamples(drawn)
	for i := 1; i < len(drawn); i++ {
		pairs += vector.Bit(drawn[i].bits == drawn[i-1].bits)
	}
	return pairs > 2
}

var errTooFrequent = fault.New("ARITHMETIC_OVERFLOW", "the frequencies given to percentile add up to more than a bigint holds")

// condense sorts the samples and joins equal ones. If they may be approximate and are many, it joins
// neighbours too, keeps the value in the middle of each run, and leaves the ends exact.
func (s *sampler) condense(samples []sample) []sample {
	sortSamples(samples)
	var heaviest int64
	if s.accuracy > 0 && int64(len(samples)) > 8*s.accuracy {
		heaviest = weigh(samples) / (2 * s.accuracy)
	}
	kept := samples[:0]
	for start, end := 0, 0; start < len(samples); start = end {
		joined := samples[start]
		for end = start + 1; end < len(samples); end++ {
			next := samples[end]
			if next.bits != samples[start].bits && (joined.weight+next.weight > heaviest || start == 0 || end == len(samples)-1) {
				break
			}
			joined.weight += next.weight
		}
		for rank, i := (joined.weight-int64(len(kept)%2))/2, start; rank >= 0; i++ {
			joined.bits, rank = samples[i].bits, rank-samples[i].weight
		}
		kept = append(kept, joined)
	}
	return kept
}

func (s *sampler) Update(groups []int32, args []*vector.Vector) error {
	samples, err := s.toSamples(args)
	s.addAll(groups, samples)
	return err
}

func (s *sampler) addAll(groups []int32, samples []sample) {
	for i, x := range samples {
		if x.weight > 0 {
			s.add(groups[i], x)
		}
	}
}

// toSamples makes a sample of each row. A row that does not count has the weight 0.
func (s *sampler) toSamples(args []*vector.Vector) ([]sample, error) {
	v := args[s.argument]
	s.batch = memory.Resize(s.batch, v.Len)
	for i := range s.batch {
		if v.Class == vector.Floats {
			s.batch[i] = sample{vector.OrderedBits(v.Floats[i]), 1}
		} else {
			s.batch[i] = sample{vector.OrderedBits(decimal.Float(v.Decimal(i), int(v.Type.Scale), 64)), 1}
		}
	}
	for i := 0; s.weighted && i < v.Len; i++ {
		weight := args[2].Ints[i] * int64(vector.Bit(!args[2].IsNull(i)))
		if weight < 0 {
			return nil, fault.New("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "percentile was given the frequency %d", weight)
		}
		s.batch[i].weight = weight
	}
	return s.batch, nil
}

func (s *sampler) Merge(groups []int32, states *vector.Vector) error {
	eachSample(groups, states, s.add)
	return nil
}

func eachSample(groups []int32, states *vector.Vector, add func(g int32, x sample)) {
	pairs := states.Children[0].Children
	for i, g := range groups {
		for j := states.Spans[i].Offset(); j < states.Spans[i].End(); j++ {
			add(g, sample{pairs[0].Ints[j], pairs[1].Ints[j]})
		}
	}
}

func (s *sampler) State(from, to int, out *vector.Vector) error {
	return s.writeStates(from, to, out, func(g int) []sample { return s.groups[g] })
}

func (s *sampler) writeStates(from, to int, out *vector.Vector, samplesOf func(g int) []sample) error {
	if s.rows < 0 {
		return errTooFrequent
	}
	out.Reset(samplesState, to-from)
	pairs := out.Children[0]
	for i := range out.Len {
		samples := samplesOf(from + i)
		start := pairs.Grow(len(samples))
		for j, x := range samples {
			pairs.Children[0].Ints[start+j], pairs.Children[1].Ints[start+j] = x.bits, x.weight
		}
		out.EndList(i, start)
	}
	return nil
}

func (s *sampler) Result(from, to int, out *vector.Vector) error {
	if s.rows < 0 {
		return errTooFrequent
	}
	out.Reset(s.result, to-from)
	var found vector.Value
	for i := range out.Len {
		samples, selected := s.groups[from+i], s.selectionOf(from+i)
		rows := weigh(samples)
		if selected != nil {
			rows = selected.rows
		}
		if rows == 0 || len(s.fractions) == 0 {
			out.SetNull(i)
			continue
		}
		s.findRanks(samples, selected, rows)
		found.Items = found.Items[:0]
		for _, fraction := range s.fractions {
			at := s.pick(rows, fraction)
			found.Items = append(found.Items, s.value(at.between(s.valueAt(at.below, rows), s.valueAt(at.above, rows))))
		}
		if s.asArray {
			out.Set(i, found)
		} else {
			out.Set(i, found.Items[0])
		}
	}
	return nil
}

// findRanks sets ranks and ranked for a group, which has either samples or a selection.
func (s *sampler) findRanks(samples []sample, selected *selection, rows int64) {
	s.ranks = s.appendWantedRanks(s.ranks[:0], rows)
	s.ranked = memory.Resize(s.ranked, len(s.ranks))
	if selected == nil {
		selectRanks(samples, rankRange{0, rows}, s.ranks, s.ranked)
		return
	}
	for i, rank := range s.ranks {
		s.ranked[i] = selected.valueAt(rank)
	}
}

// appendWantedRanks appends to an empty list the ranks that the fractions need among so many rows, in ascending order.
func (s *sampler) appendWantedRanks(ranks []int64, rows int64) []int64 {
	for _, fraction := range s.fractions {
		at := s.pick(rows, fraction)
		ranks = append(ranks, s.ascendingRank(at.below, rows), s.ascendingRank(at.above, rows))
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

func (s *sampler) wantedRanks(rows int64) []int64 { return s.appendWantedRanks(nil, rows) }

func (s *sampler) valueAt(rank, rows int64) float64 {
	at, _ := slices.BinarySearch(s.ranks, s.ascendingRank(rank, rows))
	return vector.FromOrderedBits(s.ranked[at])
}

func (s *sampler) value(f float64) vector.Value {
	if s.element.Kind == types.KindDecimal {
		x, ok := decimal.FromFloat(f, s.element)
		return vector.Value{Wide: x, Null: !ok}
	}
	return vector.Value{Float: f, Int: saturate(f)}
}

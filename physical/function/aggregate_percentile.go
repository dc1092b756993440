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

func init() {
	aggregate("median", "col", "is the middle value, or the mean of the two in the middle", func(b *binding) Aggregate {
		return percentiles{fractions: []float64{0.5}, pick: interpolate}.exact(b, 0)
	})
	aggregate("percentile", "col, fraction, [frequency]",
		"is the exact percentile, interpolated, at a fraction from 0 to 1 or at each of an array of them", func(b *binding) Aggregate {
			p := b.fractions(1, interpolate)
			p.weighted = b.has(2)
			if p.weighted {
				b.integral(2)
			}
			return p.exact(b, 0)
		})
	aggregate("percentile_approx approx_percentile", "col, fraction, [accuracy]",
		"is the value at about a fraction from 0 to 1, or at each of an array of them, with its rank within about 1/accuracy",
		approximatePercentile)
	for name, pick := range map[string]percentileRule{"percentile_cont": interpolate, "percentile_disc": reach} {
		aggregate(name+"_within_group", "fraction, key, descending, nullsLast", "", func(b *binding) Aggregate {
			p := b.fractions(0, pick)
			p.descending = b.flag(2)
			return p.exact(b, 1)
		})
	}
	needsOrder := func(b *binding) Aggregate {
		b.refuse("INVALID_WITHIN_GROUP_EXPRESSION", "needs WITHIN GROUP (ORDER BY ...)")
		return Aggregate{}
	}
	aggregate("percentile_cont", "fraction", "is the interpolated percentile of the key in WITHIN GROUP (ORDER BY key)", needsOrder)
	aggregate("percentile_disc", "fraction",
		"is the first key in WITHIN GROUP (ORDER BY key) that reaches a fraction of the rows", needsOrder)
}

// sample is a value, as its vector.OrderedBits, and how many rows it stands for.
type sample struct{ bits, weight int64 }

// percentiles says what to find among a group's values.
type percentiles struct {
	argument          int
	fractions         []float64
	pick              percentileRule
	asArray, weighted bool
	descending        bool
	accuracy          int64 // 0 if exact
	element           types.Type
}

func (b *binding) fractions(k int, pick percentileRule) percentiles {
	p := percentiles{pick: pick, asArray: b.kind(k) == types.KindArray}
	var given []vector.Value
	if p.asArray {
		given = b.constant(k, types.Array(types.Double), vector.Null).Items
	} else {
		given = append(given, b.constant(k, types.Double, vector.Null))
	}
	for _, x := range given {
		p.fractions = append(p.fractions, x.Float)
		if x.Null || !(x.Float >= 0 && x.Float <= 1) {
			b.refuse("DATATYPE_MISMATCH", "needs fractions from 0 to 1")
		}
	}
	return p
}

func (p percentiles) exact(b *binding, k int) Aggregate {
	p.argument, p.element = k, b.doubleOrInterval(k)
	return p.bind()
}

func approximatePercentile(b *binding) Aggregate {
	p := b.fractions(1, reach)
	p.accuracy = b.constant(2, types.Long, vector.Value{Int: 10000}).Int
	if p.accuracy <= 0 || p.accuracy > math.MaxInt32 {
		b.mismatch(2, "a positive accuracy")
	}
	p.element = b.types[0]
	if !p.element.IsDatetime() {
		p.element = b.numberOrInterval(0)
	}
	return p.bind()
}

var samplesState = types.Array(tuple(types.Long, types.Long))

func (p percentiles) bind() Aggregate {
	result := p.element
	if p.asArray {
		result = types.Array(result)
	}
	withoutNulls := func(a Accumulator) Accumulator {
		return &skipNulls{Accumulator: a, first: p.argument, end: p.argument + 1}
	}
	bound := Aggregate{Result: result, State: samplesState, Holistic: p.accuracy == 0, Sketch: p.accuracy > 0}
	bound.New = func() Accumulator { return withoutNulls(&sampler{percentiles: p, result: result}) }
	if bound.Holistic {
		bound.NewMultiPass = func(limit int64) (Accumulator, func() bool) {
			m := &multiPassSampler{sampler: &sampler{percentiles: p, result: result}, limit: limit}
			return withoutNulls(m), m.nextPass
		}
	}
	return bound
}

// A percentileRule finds the value at a fraction of the rows, given the value at each rank from 0.
type percentileRule func(at func(rank int64) float64, rows int64, fraction float64) float64

func interpolate(at func(int64) float64, rows int64, fraction float64) float64 {
	position := float64(rows-1) * fraction
	below, above := math.Floor(position), math.Ceil(position)
	low := at(int64(below))
	if below == above {
		return low
	}
	high := at(int64(above))
	if low == high {
		return low
	}
	return (above-position)*low + (position-below)*high
}

func reach(at func(int64) float64, rows int64, fraction float64) float64 {
	return at(max(int64(math.Ceil(fraction*float64(rows)))-1, 0))
}

// ranked finds the value of a rank in linear time, and reorders the samples as it goes.
func ranked(samples []sample, rank int64) int64 {
	for {
		pivot := samples[rand.IntN(len(samples))].bits
		less := partition(samples, pivot)
		if below := weigh(samples[:less]); rank < below {
			samples = samples[:less]
			continue
		}
		notMore := len(samples)
		if pivot < math.MaxInt64 {
			notMore = less + partition(samples[less:], pivot+1)
		}
		rank -= weigh(samples[:notMore])
		if rank < 0 || notMore == len(samples) {
			return pivot
		}
		samples = samples[notMore:]
	}
}

// partition moves the samples below a bound to the front, without a branch, and counts them.
func partition(samples []sample, bound int64) (n int) {
	for i, x := range samples {
		samples[i], samples[n] = samples[n], x
		n += vector.Bit(x.bits < bound)
	}
	return n
}

// sortSamples is several times quicker than slices.SortFunc, which calls and branches for each comparison.
func sortSamples(samples []sample) {
	for len(samples) > 12 {
		pivot := samples[rand.IntN(len(samples))].bits
		less := partition(samples, pivot)
		if less > 0 {
			sortSamples(samples[:less])
		} else if pivot == math.MaxInt64 {
			return
		} else {
			less = partition(samples, pivot+1)
		}
		samples = samples[less:]
	}
	for i, x := range samples {
		for ; i > 0 && samples[i-1].bits > x.bits; i-- {
			samples[i] = samples[i-1]
		}
		samples[i] = x
	}
}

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

	selections []*selection // by group, for those that a multiPassSampler does not hold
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
		return memory.Make[sample](0, capacity)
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

func (s *sampler) selectionOf(g int) *selection {
	if g < len(s.selections) {
		return s.selections[g]
	}
	return nil
}

func (s *sampler) ascendingRank(rank, rows int64) int64 {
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

func weigh(samples []sample) (rows int64) {
	for _, x := range samples {
		rows += x.weight
	}
	return rows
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
	pairs := states.Children[0].Children
	for i, g := range groups {
		for j := states.Spans[i].Offset(); j < states.Spans[i].End(); j++ {
			s.add(g, sample{pairs[0].Ints[j], pairs[1].Ints[j]})
		}
	}
	return nil
}

func (s *sampler) State(from, to int, out *vector.Vector) error {
	if s.rows < 0 {
		return errTooFrequent
	}
	out.Reset(samplesState, to-from)
	pairs := out.Children[0]
	for i, samples := range s.groups[from:to] {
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
		at := func(rank int64) float64 {
			rank = s.ascendingRank(rank, rows)
			if selected != nil {
				return vector.FromOrderedBits(selected.found[rank])
			}
			return vector.FromOrderedBits(ranked(samples, rank))
		}
		found.Items = found.Items[:0]
		for _, fraction := range s.fractions {
			found.Items = append(found.Items, s.value(s.pick(at, rows, fraction)))
		}
		if s.asArray {
			out.Set(i, found)
		} else {
			out.Set(i, found.Items[0])
		}
	}
	return nil
}

func (s *sampler) value(f float64) vector.Value {
	if s.element.Kind == types.KindDecimal {
		x, ok := decimal.FromFloat(f, s.element)
		return vector.Value{Wide: x, Null: !ok}
	}
	return vector.Value{Float: f, Int: saturate(f)}
}

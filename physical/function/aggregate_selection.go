package function

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	histogramBits = 12
	// mostCollected is the most samples of one interval that a selection keeps in order to rank them directly.
	mostCollected = 1 << 13
)

// selection finds the values at some ranks of a group that is too large to hold, by reading its rows several times.
//
// The first pass finds only the number of rows and their range. Each later pass makes a histogram of every interval
// of values that holds a wanted rank, and narrows the interval to that rank's bucket. Once an interval has few samples,
// the next pass keeps and ranks them. Four passes are usual, and no data needs more than eight.
type selection struct {
	intervals []interval      // those that this pass looks at; they ascend and do not overlap
	rows      int64           // known after the first pass
	found     map[int64]int64 // the value at each wanted rank, as its vector.OrderedBits; nil in the first pass
}

// bucket describes the samples within some range of values.
type bucket struct {
	low, high     int64
	rows, samples int64
}

var emptyBucket = bucket{low: math.MaxInt64, high: math.MinInt64}

// interval is a range of values that holds some wanted ranks. It has either a histogram or the samples themselves.
type interval struct {
	low, high int64
	ranks     []int64 // ascending
	before    int64   // the number of rows below low

	shift     int // turns a value's distance from low into its bucket
	histogram []bucket
	collected []sample
}

func newSelection() *selection {
	everything := interval{low: math.MinInt64, high: math.MaxInt64, shift: 64, histogram: []bucket{emptyBucket}}
	return &selection{intervals: []interval{everything}}
}

func (s *selection) add(x sample) {
	at := 0
	if len(s.intervals) > 1 {
		at = sort.Search(len(s.intervals), func(i int) bool { return s.intervals[i].high >= x.bits })
	}
	if at == len(s.intervals) {
		return
	}
	switch in := &s.intervals[at]; {
	case x.bits < in.low || x.bits > in.high:
	case in.histogram == nil:
		in.collected = append(in.collected, x)
	default:
		b := &in.histogram[uint64(x.bits-in.low)>>in.shift]
		b.low, b.high = min(b.low, x.bits), max(b.high, x.bits)
		b.rows += x.weight
		b.samples++
	}
}

// endPass reports whether another pass is needed. wanted lists the ranks to find among so many rows.
func (s *selection) endPass(wanted func(rows int64) []int64) bool {
	if s.found == nil {
		s.rows, s.found = s.intervals[0].histogram[0].rows, map[int64]int64{}
		s.intervals[0].ranks = slices.Compact(slices.Sorted(slices.Values(wanted(s.rows))))
	}
	finished := s.intervals
	s.intervals = nil
	for _, in := range finished {
		if in.histogram != nil {
			s.narrow(in)
			continue
		}
		for _, rank := range in.ranks {
			s.found[rank] = ranked(in.collected, rank-in.before)
		}
	}
	return len(s.intervals) > 0
}

// narrow makes an interval of each bucket that holds a wanted rank, unless all of the bucket's values are equal.
func (s *selection) narrow(in interval) {
	ranks, before := in.ranks, in.before
	for _, b := range in.histogram {
		inside, _ := slices.BinarySearch(ranks, before+b.rows)
		if b.low == b.high {
			for _, rank := range ranks[:inside] {
				s.found[rank] = b.low
			}
		} else if inside > 0 {
			s.intervals = append(s.intervals, newInterval(b, ranks[:inside], before))
		}
		ranks = ranks[inside:]
		before += b.rows
	}
}

func newInterval(b bucket, ranks []int64, before int64) interval {
	in := interval{low: b.low, high: b.high, ranks: ranks, before: before}
	if b.samples > mostCollected {
		width := uint64(b.high - b.low)
		in.shift = max(bits.Len64(width)-histogramBits, 0)
		in.histogram = slices.Repeat([]bucket{emptyBucket}, int(width>>in.shift)+1)
	}
	return in
}

// multiPassSampler is a sampler that turns large groups into selections when its samples outgrow a limit.
type multiPassSampler struct {
	*sampler
	limit     int64
	rereading bool
}

// fewestSelected is the smallest group that is worth a selection, whose histograms take memory too.
const fewestSelected = 1 << 16

func (m *multiPassSampler) Resize(n int) {
	if n == 0 {
		m.selections, m.rereading = nil, false
	}
	m.sampler.Resize(n)
}

func (m *multiPassSampler) Update(groups []int32, args []*vector.Vector) error {
	samples, err := m.toSamples(args)
	if err != nil {
		return err
	}
	isFull := m.Size() > m.limit
	if !isFull && !m.rereading && m.selections == nil {
		m.addAll(groups, samples)
		return nil
	}
	for i, g := range groups {
		switch selected := m.selectionOf(int(g)); {
		case samples[i].weight == 0:
		case m.rereading:
			if selected != nil {
				selected.add(samples[i])
			}
		case selected != nil:
			selected.add(samples[i])
			m.countRows(samples[i].weight)
		default:
			m.add(g, samples[i])
			if isFull && len(m.groups[g]) >= fewestSelected {
				m.startSelection(int(g))
			}
		}
	}
	return nil
}

func (m *multiPassSampler) startSelection(g int) {
	m.selections = append(m.selections, make([]*selection, len(m.groups)-len(m.selections))...)
	m.selections[g] = newSelection()
	for _, x := range m.groups[g] {
		m.selections[g].add(x)
	}
	m.held -= int64(cap(m.groups[g]))
	m.groups[g] = nil
}

func (m *multiPassSampler) nextPass() (again bool) {
	m.rereading = true
	for _, selected := range m.selections {
		if selected != nil && m.rows >= 0 && selected.endPass(m.wantedRanks) {
			again = true
		}
	}
	return again
}

func (m *multiPassSampler) wantedRanks(rows int64) (ranks []int64) {
	for _, fraction := range m.fractions {
		m.pick(func(rank int64) float64 {
			ranks = append(ranks, m.ascendingRank(rank, rows))
			return 0
		}, rows, fraction)
	}
	return ranks
}

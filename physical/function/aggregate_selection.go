package function

import (
	"math"
	"math/bits"
	"slices"
	"sort"
)

const (
	// A histogram has up to 1<<histogramBits buckets. Many intervals get smaller ones, so as to have mostBuckets in all.
	histogramBits       = 12
	fewestHistogramBits = 2
	mostBuckets         = 1 << 16
)

// selection finds the values at some ranks of a group without holding it, by reading its rows several times.
//
// Each pass makes a histogram of every interval of values that holds a wanted rank, and narrows the interval to that
// rank's bucket. Once an interval has few rows, the next pass keeps and ranks them. Three passes are usual.
//
// A [multiPassSampler] makes all the passes on one worker, for groups that outgrow its memory. A [searchSampler] makes one
// pass on each of many workers. Values that are all in memory need no selection, and are ranked by [selectRanks].
type selection struct {
	intervals []interval // They ascend. Only those of a single value may repeat.
	rows      int64      // unknownRows in the first pass
}

const unknownRows = math.MaxInt64

// bucket describes the samples within some range of values, which are given as their vector.OrderedBits.
type bucket struct{ low, high, rows int64 }

var emptyBucket = bucket{low: math.MaxInt64, high: math.MinInt64}

// interval is a bucket that holds some wanted ranks. During a pass it has a histogram or else collects its samples,
// unless it is down to a single value.
type interval struct {
	bucket
	before int64 // the number of rows below it

	shift     int // turns a value's distance from low into its bucket
	histogram []bucket
	collected []sample
}

func (in *interval) isFound() bool { return in.low == in.high }

func newSelection() *selection {
	everything := interval{bucket: bucket{math.MinInt64, math.MaxInt64, unknownRows}}
	return &selection{intervals: []interval{everything}, rows: unknownRows}
}

// beginPass gives a histogram to each interval of more than so many rows. The others will collect their samples.
func (s *selection) beginPass(collectedRows int64) {
	bucketBits := bits.Len(uint(mostBuckets/max(len(s.intervals), 1))) - 1
	bucketBits = min(max(bucketBits, fewestHistogramBits), histogramBits)
	for i := range s.intervals {
		if in := &s.intervals[i]; !in.isFound() && in.rows > collectedRows {
			width := uint64(in.high - in.low)
			in.shift = max(bits.Len64(width)-bucketBits, 0)
			in.histogram = slices.Repeat([]bucket{emptyBucket}, int(width>>in.shift)+1)
		}
	}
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
	case uint64(x.bits-in.low) > uint64(in.high-in.low) || in.isFound():
	case in.histogram == nil:
		in.collected = append(in.collected, x)
	default:
		b := &in.histogram[uint64(x.bits-in.low)>>in.shift]
		b.low, b.high = min(b.low, x.bits), max(b.high, x.bits)
		b.rows += x.weight
	}
}

// summary condenses the samples that this pass has seen. Adding the result to another selection of the same pass
// has the same effect as adding all those samples, which is how the workers' partial states are merged.
func (s *selection) summary() (samples []sample) {
	for _, in := range s.intervals {
		samples = append(samples, in.collected...)
		for _, b := range in.histogram {
			if b.rows > 0 {
				samples = append(samples, sample{b.low, 1})
			}
			if b.rows > 1 {
				samples = append(samples, sample{b.high, b.rows - 1})
			}
		}
	}
	return samples
}

// endPass narrows the intervals. wanted lists the ranks to find among so many rows, in ascending order.
func (s *selection) endPass(wanted func(rows int64) []int64) {
	if s.rows == unknownRows {
		s.rows = weigh(s.summary())
	}
	finished := s.intervals
	s.intervals = nil
	if s.rows == 0 {
		return
	}
	ranks := wanted(s.rows)
	for _, in := range finished {
		inside := sort.Search(len(ranks), func(i int) bool { return ranks[i]-in.before >= in.rows })
		switch {
		case in.isFound():
			s.intervals = append(s.intervals, in)
		case in.histogram != nil:
			s.keepBuckets(in, ranks[:inside])
		default:
			s.keepValues(in, ranks[:inside])
		}
		ranks = ranks[inside:]
	}
}

// keepBuckets makes an interval of each bucket that holds a wanted rank.
func (s *selection) keepBuckets(in interval, ranks []int64) {
	before := in.before
	for _, b := range in.histogram {
		inside, _ := slices.BinarySearch(ranks, before+b.rows)
		if inside > 0 {
			s.intervals = append(s.intervals, interval{bucket: b, before: before})
		}
		ranks = ranks[inside:]
		before += b.rows
	}
}

// keepValues makes an interval of the one value at each wanted rank.
func (s *selection) keepValues(in interval, ranks []int64) {
	values := make([]int64, len(ranks))
	selectRanks(in.collected, rankRange{in.before, in.before + weigh(in.collected)}, ranks, values)
	for i, value := range values {
		s.intervals = append(s.intervals, interval{bucket: bucket{value, value, 1}, before: ranks[i]})
	}
}

// rowsLeft is the number of rows among which some wanted rank is still to be found.
func (s *selection) rowsLeft() (rows int64) {
	for _, in := range s.intervals {
		if !in.isFound() {
			rows += in.rows
		}
	}
	return rows
}

// valueAt gives the value at a wanted rank, once no rows are left.
func (s *selection) valueAt(rank int64) int64 {
	after := sort.Search(len(s.intervals), func(i int) bool { return s.intervals[i].before > rank })
	return s.intervals[after-1].low
}

package function

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Search says how far the passes over one group's rows have narrowed down its exact percentiles. It is plain data.
//
// Each pass is an ordinary aggregate with a small state, so all workers and executors share its rows.
type Search struct {
	// Progress is the result of the pass before, and is empty for the first. An aggregate's result is a value
	// of SQL, so it is a list of numbers.
	Progress []int64
	// IsLast makes the pass keep all the rows that are left, and give the percentiles in place of its progress.
	IsLast bool
}

// RowsLeft is the number of rows that a last pass would keep. It needs the Progress of at least one pass.
func (s Search) RowsLeft() int64 { return s.selection().rowsLeft() }

// A search's progress is its number of rows, followed by so many numbers for each of its intervals.
const numbersInInterval = 4

// ProgressType is the type of the result of every pass but the last.
var ProgressType = types.Array(types.Long)

func (s Search) selection() *selection {
	if len(s.Progress) == 0 {
		return newSelection()
	}
	selected := &selection{rows: s.Progress[0]}
	for n := s.Progress[1:]; len(n) > 0; n = n[numbersInInterval:] {
		in := interval{bucket: bucket{low: n[0], high: n[1], rows: n[2]}, before: n[3]}
		selected.intervals = append(selected.intervals, in)
	}
	return selected
}

func progressOf(s *selection) vector.Value {
	numbers := []vector.Value{{Int: s.rows}}
	for _, in := range s.intervals {
		for _, n := range [numbersInInterval]int64{in.low, in.high, in.rows, in.before} {
			numbers = append(numbers, vector.Value{Int: n})
		}
	}
	return vector.Value{Items: numbers}
}

// searchSampler makes one pass of a Search. It has a selection in place of each group's samples.
type searchSampler struct {
	*sampler
	search Search
}

func (s *searchSampler) Resize(n int) {
	s.sampler.Resize(n)
	s.selections = s.selections[:min(n, len(s.selections))]
	for len(s.selections) < n {
		selected := s.search.selection()
		// The last pass collects every interval. An earlier one collects none, so that its state stays small.
		if s.search.IsLast {
			selected.beginPass(math.MaxInt64)
		} else {
			selected.beginPass(0)
		}
		s.selections = append(s.selections, selected)
	}
}

func (s *searchSampler) Update(groups []int32, args []*vector.Vector) error {
	samples, err := s.toSamples(args)
	for i, x := range samples {
		if x.weight > 0 {
			s.addToSelection(groups[i], x)
		}
	}
	return err
}

func (s *searchSampler) Merge(groups []int32, states *vector.Vector) error {
	eachSample(groups, states, s.addToSelection)
	return nil
}

func (s *searchSampler) State(from, to int, out *vector.Vector) error {
	return s.writeStates(from, to, out, func(g int) []sample { return s.selections[g].summary() })
}

func (s *searchSampler) Result(from, to int, out *vector.Vector) error {
	if s.rows < 0 {
		return errTooFrequent
	}
	for _, selected := range s.selections[from:to] {
		selected.endPass(s.wantedRanks)
	}
	if s.search.IsLast {
		return s.sampler.Result(from, to, out)
	}
	out.Reset(ProgressType, to-from)
	for i, selected := range s.selections[from:to] {
		out.Set(i, progressOf(selected))
	}
	return nil
}

package join

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
)

// A probe row that needs only one match is given this many candidates at first, and four times as many in each round after.
const firstQuota = 4

// searchedTogether is how many binary searches advance in step. They are few enough that the words which they have
// touched are still in the cache for their next steps.
const searchedTogether = 128

// search is one worker's progress through a candidateIndex for one probe batch. It hands out pairs of a probe row
// and a candidate, a batch at a time.
type search struct {
	index    *candidateIndex
	programs []*expr.Program // compute the probe side of each inequality
	limits   [2][]int64      // each probe row's word for each inequality
	flat     vector.Vector

	open    []openRow // the probe rows that have candidates left
	visited int       // how many of them this round is done with
	kept    int       // how many of those are left for another round; they are at the front of open
	quota   int       // the most candidates that a row gets in this round
}

// openRow is a probe row, and the part of the index in which its remaining candidates lie.
type openRow struct{ row, from, to int32 }

func newSearch(env *function.Env, index *candidateIndex) (*search, error) {
	s := &search{index: index}
	for _, q := range index.inequalities {
		program, err := compileOperand(env, q.probe, q.probeExemptions)
		if err != nil {
			return nil, err
		}
		s.programs = append(s.programs, program)
	}
	return s, nil
}

// start begins a batch, whose rows have the given keys in the table. It may change ids.
func (s *search) start(batch *vector.Batch, ids []int32, oneMatchIsEnough bool) {
	x := s.index
	for i, program := range s.programs {
		if probe, err := evalOperand(program, batch, &s.flat); err == nil {
			s.limits[i] = x.inequalities[i].probeWords(s.limits[i], probe, ids)
			continue
		}
		// The inequality then excludes nothing, and the condition meets the failure if a pair has it.
		s.limits[i] = memory.Resize(s.limits[i], batch.Len)
		memory.Fill(s.limits[i], math.MaxInt64)
	}
	s.open, s.visited, s.kept = s.open[:0], 0, 0
	for row, id := range ids {
		if id < 0 {
			continue
		}
		from, to := x.starts[id], x.starts[id+1]
		if from == to {
			continue
		}
		s.open = append(s.open, openRow{int32(row), from, to})
	}
	if x.first != nil {
		s.dropTooHigh()
	}
	if x.second != nil {
		s.dropTooLow()
	}
	s.quota = math.MaxInt32
	if oneMatchIsEnough {
		s.quota = firstQuota
	}
}

// dropTooHigh ends each open row's candidates after the last one that passes the first inequality.
func (s *search) dropTooHigh() {
	words, limits := s.index.first, s.limits[0]
	// Most rows lie outside all the intervals when the table is one block of many.
	s.keepOpen(func(open openRow) bool { return words[open.from] <= limits[open.row] })
	for rows := range slices.Chunk(s.open, searchedTogether) {
		endAtLimits(rows, words, limits)
	}
}

// endAtLimits ends each row's candidates after the last word that is within the row's limit.
// Each row's first candidate must be within its limit.
//
// It makes one step of every row's binary search before it makes the next. The rows' cache misses then overlap,
// and no branch depends on the values.
func endAtLimits(rows []openRow, words, limits []int64) {
	var passing [searchedTogether]int32 // for each row, the last candidate that is known to pass
	var longest int32
	for i, open := range rows {
		passing[i], longest = open.from, max(longest, open.to-open.from)
	}
	for step := int32(1) << bits.Len32(uint32(longest)) >> 1; step > 0; step >>= 1 {
		for i, open := range rows {
			next := min(passing[i]+step, open.to-1)
			passing[i] += (next - passing[i]) & -int32(vector.Bit(words[next] <= limits[open.row]))
		}
	}
	for i := range rows {
		rows[i].to = passing[i] + 1
	}
}

// dropTooLow starts each open row's candidates at the first one that passes the second inequality.
func (s *search) dropTooLow() {
	leastSoFar, limits := s.index.leastSoFar, s.limits[1]
	s.keepOpen(func(open openRow) bool { return leastSoFar[open.to-1] >= ^limits[open.row] })
	for i := range s.open {
		open := &s.open[i]
		limit, last := ^limits[open.row], open.to-1
		// Where the intervals do not overlap, only the last candidate is left.
		if last == open.from || leastSoFar[last-1] < limit {
			open.from = last
		} else {
			open.from += countBelow(leastSoFar[open.from:last], limit)
		}
	}
	// The first candidates are loaded in a loop without branches, so that their cache misses overlap.
	var sum int32
	for _, open := range s.open {
		sum += s.index.rows[open.from]
	}
	vector.Keep(uint64(sum))
}

// keepOpen is slices.DeleteFunc, inverted and without a branch.
func (s *search) keepOpen(keep func(openRow) bool) {
	n := 0
	for _, open := range s.open {
		s.open[n] = open
		n += vector.Bit(keep(open))
	}
	s.open = s.open[:n]
}

func (s *search) done() bool { return len(s.open) == 0 }

// pair fills probeRows and buildRows with the next pairs, and counts them. It passes over the probe rows that
// settled marks, unless that is nil. It stops at the end of a round, so that the caller can settle more rows.
func (s *search) pair(probeRows, buildRows []int32, settled []bool, matchedBuild marks) (n int) {
	for ; s.visited < len(s.open); s.visited++ {
		open := &s.open[s.visited]
		if settled != nil && settled[open.row] {
			continue
		}
		room := buildRows[n:min(n+s.quota, len(buildRows))]
		taken := s.take(open, room, matchedBuild)
		memory.Fill(probeRows[n:n+taken], open.row)
		n += taken
		if n == len(buildRows) {
			return n
		}
		if open.from < open.to {
			s.open[s.kept] = *open
			s.kept++
		}
	}
	s.open, s.visited, s.kept = s.open[:s.kept], 0, 0
	s.quota = min(4*s.quota, math.MaxInt32)
	return n
}

// take moves a probe row's next candidates into room, and counts them.
func (s *search) take(open *openRow, room []int32, matchedBuild marks) (n int) {
	x := s.index
	if x.second == nil && x.jumps == nil {
		n = copy(room, x.rows[open.from:open.to])
		open.from += int32(n)
		return n
	}
	at := open.from
	if x.jumps == nil && at+1 == open.to && len(room) > 0 { // dropTooLow has left a row that passes, or else the condition will drop it
		room[0], open.from = x.rows[at], open.to
		return 1
	}
	for at < open.to && n < len(room) {
		switch {
		case x.second != nil && x.second[0][at] > s.limits[1][open.row]:
			at = x.second.next(at, open.to, s.limits[1][open.row])
		case x.jumps != nil && matchedBuild.has(x.rows[at]):
			at = x.skipMatched(at, open.to, matchedBuild)
		default:
			room[n] = x.rows[at]
			n++
			at++
		}
	}
	open.from = min(at, open.to)
	return n
}

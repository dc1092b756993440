package join

import (
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
)

// sortByFirst puts each key's rows in the order of the first inequality's words, and sets x.first.
func (x *candidateIndex) sortByFirst(team parallel.Team, words []int64) {
	starts, unsorted := x.divideLongKeys(team, words)
	n := len(unsorted)
	x.rows = memory.Uncleared[int32](n, n)
	x.first = memory.Uncleared[int64](n, n)
	// Each chunk of rows takes the lists that begin in it.
	team.Chunks(n, func(from, to int) {
		first, _ := slices.BinarySearch(starts, int32(from))
		end, _ := slices.BinarySearch(starts, int32(to))
		x.sortLists(starts[first:end+1], unsorted, words)
	})
}

// divideLongKeys gives the lists of rows that can be sorted apart. Those are the keys' lists, except that a list
// too long for one member of the team is cut into ranges of its words, as in a sample sort.
func (x *candidateIndex) divideLongKeys(team parallel.Team, words []int64) (starts, rows []int32) {
	if !team.Helps(int(x.longest)) {
		return x.starts, x.rows
	}
	rows = memory.Uncleared[int32](len(x.rows), len(x.rows))
	team.Chunks(len(rows), func(from, to int) { copy(rows[from:to], x.rows[from:to]) })
	for id, start := range x.starts[:len(x.starts)-1] {
		list := x.rows[start:x.starts[id+1]]
		if !team.Helps(len(list)) {
			starts = append(starts, start)
			continue
		}
		ranges := divideByWord(team, list, words)
		var rangeStarts [parallel.BucketCount]int32
		team.Each(len(rangeStarts), func(bucket int) {
			at := start + ranges.RowsBefore(bucket)
			rangeStarts[bucket] = at
			for _, positions := range ranges.Runs(bucket) {
				vector.Gather(rows[at:], list, positions)
				at += int32(len(positions))
			}
		})
		starts = append(starts, rangeStarts[:]...)
	}
	return append(starts, int32(len(rows))), rows
}

// divideByWord puts the positions of a list into buckets of about equal size, whose words ascend from each to the next.
func divideByWord(team parallel.Team, list []int32, words []int64) *parallel.Buckets {
	const samplesPerBucket = 16
	count := min(parallel.ChunksOf(len(list)), parallel.BucketCount)
	samples := make([]int64, count*samplesPerBucket)
	for i := range samples {
		samples[i] = words[list[i*(len(list)/len(samples))]]
	}
	slices.Sort(samples)
	bounds := make([]int64, count-1)
	for i := range bounds {
		bounds[i] = samples[(i+1)*samplesPerBucket]
	}
	return parallel.Divide(team, len(list), 0, func(from int, buckets []uint64) {
		for i := range buckets {
			buckets[i] = uint64(countBelow(bounds, words[list[from+i]]))
		}
	})
}

// sortLists sorts some neighboring lists of rows by their words. starts has each list's start, and then their end.
func (x *candidateIndex) sortLists(starts, unsorted []int32, words []int64) {
	from, to := starts[0], starts[len(starts)-1]
	rows := unsorted[from:to]
	lists, firsts := vector.New(types.Long, len(rows)), vector.New(types.Long, len(rows))
	for list := range len(starts) - 1 {
		memory.Fill(lists.Ints[starts[list]-from:starts[list+1]-from], int64(list))
	}
	vector.Gather(firsts.Ints, words, rows)
	sortable := &vector.Batch{Len: len(rows), Columns: []*vector.Vector{lists, firsts}}
	order := new(sort.Sorter).Order(sortable, []plan.SortKey{{Column: 0}, {Column: 1}})
	vector.Gather(x.rows[from:to], rows, order)
	vector.Gather(x.first[from:to], firsts.Ints, order)
}

// indexSecond puts the second inequality's words in the order of the sorted rows, and sets x.second and x.leastSoFar.
func (x *candidateIndex) indexSecond(team parallel.Team, words []int64) {
	n := len(x.rows)
	second := memory.Uncleared[int64](n, n)
	x.leastSoFar = memory.Uncleared[int64](n, n)
	team.Chunks(n, func(from, to int) {
		vector.Gather(second[from:to], words, x.rows[from:to])
		next, _ := slices.BinarySearch(x.starts, int32(from))
		for at := from; at < to; next++ {
			least := int64(math.MaxInt64)
			for end := min(int(x.starts[next]), to); at < end; at++ {
				least = min(least, second[at])
				x.leastSoFar[at] = ^least // Inverted, the values ascend, as a binary search needs.
			}
		}
	})
	x.carryAcrossChunks(team)
	x.second = newMinTree(team, second)
}

// carryAcrossChunks completes leastSoFar for the keys that began in an earlier chunk than some of their rows.
func (x *candidateIndex) carryAcrossChunks(team parallel.Team) {
	type carry struct {
		value int64
		rows  []int64 // the part of leastSoFar that continues a key
	}
	carries := make([]carry, parallel.ChunksOf(len(x.rows)))
	for chunk := 1; chunk < len(carries); chunk++ {
		from := chunk * parallel.ChunkRows
		next, _ := slices.BinarySearch(x.starts, int32(from))
		carries[chunk] = carry{x.leastSoFar[from-1], x.leastSoFar[from:min(int(x.starts[next]), from+parallel.ChunkRows)]}
		// If the chunk before only continued this key, its own carry is not in its values yet.
		if before := carries[chunk-1]; len(before.rows) == parallel.ChunkRows {
			carries[chunk].value = max(carries[chunk].value, before.value)
		}
	}
	team.Each(len(carries), func(chunk int) {
		c := carries[chunk]
		for i, value := range c.rows {
			c.rows[i] = max(value, c.value)
		}
	})
}

package join

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
)

// The functions here turn values that do not fit a word, such as strings, into words of the same order. The build side's
// distinct values get the words 1, 3, 5 and so on, and the even words stand for the gaps between them.
// The word of a NULL means nothing.

// rankAll sets the word of each of a flat vector's values, and returns the distinct ones in order. It is a sample sort:
// each range of the values is ranked on its own, and its ranks are then offset by the distinct values in earlier ranges.
func rankAll(team parallel.Team, words []int64, values *vector.Vector) (distinct *vector.Vector) {
	if !team.Helps(values.Len) {
		return rank(words, values)
	}
	ranges := divideByValue(team, values)
	parts := make([]*vector.Vector, parallel.BucketCount)
	partWords := make([][]int64, parallel.BucketCount)
	offsets := make([]int, parallel.BucketCount)
	team.Each(len(parts), func(bucket int) {
		part := vector.New(values.Type, 0)
		for _, rows := range ranges.Runs(bucket) {
			part.AppendRows(values, rows)
		}
		partWords[bucket] = memory.Uncleared[int64](part.Len, part.Len)
		parts[bucket] = rank(partWords[bucket], part)
		offsets[bucket] = parts[bucket].Len
	})
	parallel.Offsets(offsets)
	team.Each(len(parts), func(bucket int) {
		at := 0
		for _, rows := range ranges.Runs(bucket) {
			for _, row := range rows {
				words[row] = partWords[bucket][at] + int64(2*offsets[bucket])
				at++
			}
		}
	})
	return vector.Concat(team, parts)
}

// divideByValue puts rows into buckets whose values ascend from each to the next. It samples a few values as bounds,
// and gives a bucket to each bound and each gap. A very common value is likely to be sampled, and so gets its own bucket.
func divideByValue(team parallel.Team, values *vector.Vector) *parallel.Buckets {
	const boundCount = (parallel.BucketCount - 1) / 2
	sampled := make([]int32, boundCount)
	for i := range sampled {
		sampled[i] = int32(i * (values.Len / boundCount))
	}
	sample := vector.New(values.Type, 0)
	sample.AppendRows(values, sampled)
	bounds := rank(make([]int64, sample.Len), sample)
	return parallel.Divide(team, values.Len, 0, func(from int, buckets []uint64) {
		var part vector.Vector
		part.Slice(values, from, from+len(buckets))
		words := memory.View[int64](memory.Bytes(buckets)) // The words are written straight into the buckets' numbers.
		findRanks(words, bounds, &part)
	})
}

// rank is rankAll on one goroutine.
func rank(words []int64, values *vector.Vector) (distinct *vector.Vector) {
	rows := &vector.Batch{Len: values.Len, Columns: []*vector.Vector{values}}
	var firsts []int32
	for _, row := range new(sort.Sorter).Order(rows, []plan.SortKey{{}}) {
		isNew := !values.IsNull(int(row)) && (len(firsts) == 0 || vector.Compare(values, int(firsts[len(firsts)-1]), values, int(row)) != 0)
		if isNew {
			firsts = append(firsts, row)
		}
		words[row] = int64(2*len(firsts) - 1)
	}
	distinct = vector.New(values.Type, 0)
	distinct.AppendRows(values, firsts)
	return distinct
}

// findRanks sets the word of each of a flat vector's values, given the distinct values that have been ranked.
func findRanks(words []int64, distinct, values *vector.Vector) {
	positions := vector.AllRows(distinct.Len)
	compare := func(at int32, row int) int { return vector.Compare(distinct, int(at), values, row) }
	if values.Class == vector.Strings && len(values.Nulls) == 0 {
		compare = func(at int32, row int) int { return strings.Compare(distinct.Text(int(at)), values.Text(row)) }
	}
	for row := range words {
		below, found := slices.BinarySearchFunc(positions, row, compare)
		words[row] = int64(2*below + vector.Bit(found))
	}
}

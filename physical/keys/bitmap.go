package keys

import (
	"slices"
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

// wordShift turns the position of a bit into that of its word.
const wordShift = 6

// setBits sets n bits of a bitmap. positionsOf fills in their positions, starting with that of the bit numbered from.
// ascend says that the positions never descend.
func setBits(team parallel.Team, words []uint64, n int, ascend bool, positionsOf func(from int, positions []uint64)) {
	if !ascend && team.Helps(n) {
		buckets := parallel.Divide(team, n, parallel.ShiftFor(len(words))+wordShift, positionsOf)
		buckets.Each(team, func(_ int, positions []uint64, _ []int32) { setOwnBits(words, positions) })
		return
	}
	if !team.Helps(n) {
		team = parallel.Team{}
	}
	team.Chunks(n, func(from, to int) {
		buffer := make([]uint64, prefetchRows)
		for ; from < to; from += prefetchRows {
			positions := buffer[:min(prefetchRows, to-from)]
			positionsOf(from, positions)
			if ascend {
				setAscendingBits(words, positions)
			} else {
				setOwnBits(words, positions)
			}
		}
	})
}

// setOwnBits sets bits in words that no other goroutine uses.
func setOwnBits(words, positions []uint64) {
	for _, position := range positions {
		words[position>>wordShift] |= 1 << (position & 63)
	}
}

// setAscendingBits sets bits of which only the first and the last may lie in words that other goroutines use.
func setAscendingBits(words, positions []uint64) {
	firstWord, lastWord := positions[0]>>wordShift, positions[len(positions)-1]>>wordShift
	var firstBits, lastBits uint64
	for len(positions) > 0 && positions[0]>>wordShift == firstWord {
		firstBits |= 1 << (positions[0] & 63)
		positions = positions[1:]
	}
	for last := len(positions) - 1; last >= 0 && positions[last]>>wordShift == lastWord; last-- {
		lastBits |= 1 << (positions[last] & 63)
		positions = positions[:last]
	}
	atomic.OrUint64(&words[firstWord], firstBits)
	atomic.OrUint64(&words[lastWord], lastBits)
	setOwnBits(words, positions)
}

// rangeOf gives the extremes of a long list, and reports whether it never descends.
func rangeOf(team parallel.Team, values []int64) (low, high int64, ascends bool) {
	chunksAscend := parallel.Map(team, len(values), func(from, to int) bool {
		return isNonDecreasing(values[from:to], values[max(from-1, 0)])
	})
	if !slices.Contains(chunksAscend, false) {
		return values[0], values[len(values)-1], true
	}
	ends := make([]int64, 2*parallel.ChunksOf(len(values)))
	team.Chunks(len(values), func(from, to int) {
		at := 2 * (from / parallel.ChunkRows)
		ends[at], ends[at+1] = vector.Extremes(values[from:to])
	})
	low, high = vector.Extremes(ends)
	return low, high, false
}

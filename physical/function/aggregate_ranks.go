package function

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// fewSamples is the most samples for which an insertion sort beats partitioning.
const fewSamples = 12

// rankRange is the ranks from first up to end that some samples stand for.
type rankRange struct{ first, end int64 }

// selectRanks sets found to the values at some ascending ranks, and reorders the samples as it goes.
// It is quickselect, in which the ranks share each partitioning for as long as they lie on one side of it.
func selectRanks(samples []sample, within rankRange, ranks, found []int64) {
	for len(ranks) > 0 && len(samples) > fewSamples {
		pivot := choosePivot(samples)
		left := partition(samples, pivot)
		areEqual := left == 0
		if areEqual {
			left = partitionEqual(samples, pivot)
		}
		middle := within.first + int64(left)
		if isWeighted := within.end-within.first > int64(len(samples)); isWeighted {
			middle = within.first + weigh(samples[:left])
		}
		n, _ := slices.BinarySearch(ranks, middle)
		if areEqual {
			memory.Fill(found[:n], pivot)
		} else {
			selectRanks(samples[:left], rankRange{within.first, middle}, ranks[:n], found[:n])
		}
		samples, ranks, found = samples[left:], ranks[n:], found[n:]
		within.first = middle
	}
	if len(ranks) == 0 {
		return
	}
	sortSamples(samples)
	for i, rank := range ranks {
		for rank-within.first >= samples[0].weight {
			within.first += samples[0].weight
			samples = samples[1:]
		}
		found[i] = samples[0].bits
	}
}

// choosePivot gives the median of three samples. They are drawn at random, so that no order of the rows is slow.
func choosePivot(samples []sample) int64 {
	draw := func() int64 { return samples[rand.IntN(len(samples))].bits }
	a, b, c := draw(), draw(), draw()
	return max(min(a, b), min(max(a, b), c))
}

// partitionEqual moves the samples that have the least value to the front, and counts them.
func partitionEqual(samples []sample, least int64) int {
	if least == math.MaxInt64 {
		return len(samples)
	}
	return partition(samples, least+1)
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
	for len(samples) > fewSamples {
		pivot := choosePivot(samples)
		less := partition(samples, pivot)
		if less > 0 {
			sortSamples(samples[:less])
		} else {
			less = partitionEqual(samples, pivot)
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

func weigh(samples []sample) (rows int64) {
	for _, x := range samples {
		rows += x.weight
	}
	return rows
}

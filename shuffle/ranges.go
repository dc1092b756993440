package shuffle

import (
	"bytes"
	"slices"
)

// SortSamples puts the samples in the order of their keys, once the stats of all tasks have been added.
func (s *Stats) SortSamples() {
	slices.SortFunc(s.Samples, func(a, b Sample) int { return bytes.Compare(a.Key, b.Key) })
}

// Ranges cuts sorted output into at most count key ranges of about equal size, and gives their sizes.
// The bounds come from the output itself, so nothing is sampled beforehand and nothing runs twice.
// SortSamples must have been called.
func (s *Stats) Ranges(count int) (ranges []Slice, sizes []int64) {
	ranges, sizes = []Slice{{}}, []int64{0}
	var passed int64
	for _, sample := range s.Samples {
		last := len(ranges) - 1
		isFull := sizes[last] > 0 && passed >= s.Bytes/int64(count)*int64(last+1)
		if isFull && len(ranges) < count && !bytes.Equal(sample.Key, ranges[last].Low) {
			ranges[last].High = sample.Key
			ranges = append(ranges, Slice{Low: sample.Key})
			sizes = append(sizes, 0)
		}
		sizes[len(sizes)-1] += sample.Bytes
		passed += sample.Bytes
	}
	return ranges, sizes
}

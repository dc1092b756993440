package adaptive

import (
	"bytes"
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// readRanges cuts sorted output into key ranges of equal size. The bounds come from the output
// itself, so nothing is sampled beforehand and nothing runs twice. count is 0 unless the user fixed it.
func (e *execution) readRanges(s *stage, count int) *plan.Node {
	planned, chosen := s.exchange.Partitions, count == 0
	if chosen {
		count = int(s.Bytes/e.unitSize(s.Bytes, idealRange(s))) + 1
		if count < planned && !e.enabled(settings.CoalescePartitions) || count > planned && !e.enabled(settings.SplitPartitions) {
			count = planned
		}
	}
	slices.SortFunc(s.Samples, func(a, b shuffle.Sample) int { return bytes.Compare(a.Key, b.Key) })
	ranges, sizes := []shuffle.Slice{{}}, []int64{0}
	var passed int64
	for _, sample := range s.Samples {
		if last := len(ranges) - 1; last+1 < count && passed >= s.Bytes/int64(count)*int64(last+1) && sizes[last] > 0 && !bytes.Equal(sample.Key, ranges[last].Low) {
			ranges[last].High = sample.Key
			ranges, sizes = append(ranges, shuffle.Slice{Low: sample.Key}), append(sizes, 0)
		}
		sizes[len(sizes)-1] += sample.Bytes
		passed += sample.Bytes
	}
	switch {
	case chosen && count < planned:
		e.recordCoalescing(s, nil, sizes, s.Bytes)
	case chosen && count > planned:
		e.decide(s, settings.SplitPartitions, "%d partitions split into %d: %s measured", planned, len(ranges), settings.FormatSize(s.Bytes)).After = sizes
	}
	s.Samples = nil
	return s.read(ranges...)
}

// idealRange is small enough for the cache, where that still makes a full row group and takes a good run from each block.
func idealRange(s *stage) int64 {
	const rowGroupRows, runRows, blockBytes = 100_000, 512, 8 << 20
	return (s.Bytes/max(s.Rows, 1) + 1) * max(rowGroupRows, runRows*s.Bytes/blockBytes)
}

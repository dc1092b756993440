package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// splitSlices cuts large units into smaller ones without shuffling again. That is possible where equal keys need not
// stay together, and for sorted output, which can be cut at any key.
//
//	SELECT /*+ REBALANCE(country) */ * FROM events  -- one country has most of the rows
//
//	ShuffleRead stage 0 in 12 partitions    =>    ShuffleRead stage 0 in 90 partitions  (some were over 64 MB)
var splitSlices = Rule{
	Setting:    settings.Rule("adaptive.split"),
	BeforeRead: splitLargeSlices,
}

func splitLargeSlices(c *Context, read *Read) error {
	s := read.Stage
	switch {
	case read.Need == SortedRanges && c.rangesFor(read) > s.Exchange.Partitions:
		ranges, sizes := s.Ranges(c.rangesFor(read))
		read.Slices = ranges
		c.recordSizes(s, nil, sizes, "%d partitions split into %d: %s measured",
			s.Exchange.Partitions, len(ranges), settings.FormatSize(s.Bytes))

	case read.Need == AnyRows && (s.Exchange.Splittable || s.Exchange.By == plan.RoundRobin):
		whole, target := read.Units(), c.targetSize(read)
		read.Slices = splitToSize(s, whole, target)
		if len(read.Slices) > len(whole) {
			c.record(s, "%d partitions split into %d: some were over %s", len(whole), len(read.Slices), settings.FormatSize(target))
		}
	}
	return nil
}

// splitToSize cuts each of a stage's slices into pieces of about target bytes.
func splitToSize(s *Stage, whole []shuffle.Slice, target int64) (split []shuffle.Slice) {
	for _, slice := range whole {
		count := piecesFor(s.SizeOf(slice).Bytes, target)
		split = append(split, pieces(slice, count)...)
	}
	return split
}

// piecesFor leaves a slice whole until it is well past the target.
func piecesFor(size, target int64) int {
	if size <= target+target/2 {
		return 1
	}
	return int((size + target - 1) / target)
}

// pieces cuts a slice into count even shares of its rows.
func pieces(slice shuffle.Slice, count int) []shuffle.Slice {
	all := make([]shuffle.Slice, count)
	for i := range all {
		all[i] = slice
		all[i].Piece, all[i].Pieces = i, count
	}
	return all
}

package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/shuffle"
)

const mostPartitions = 1 << 16

// partitionsFor is how many partitions keep so many bytes in units that a worker can hold.
func (e *execution) partitionsFor(bytes int64) int {
	planned := settings.ShufflePartitions.Get(e.Settings)
	if !e.enabled(settings.SplitPartitions) {
		return planned
	}
	return max(planned, int(min(2*bytes/e.largestUnit(), mostPartitions)))
}

// splitOversized deals a hash shuffle out again, more finely, if its partitions are too large on average.
func (e *execution) splitOversized(s *stage) (*stage, error) {
	finer := *s.exchange
	if finer.Partitions = e.partitionsFor(s.Bytes); finer.Partitions <= 2*len(s.Partitions) {
		return s, nil
	}
	split, err := e.exchange(s.read(singly(len(s.Partitions))...), finer, 0)
	if err != nil {
		return nil, err
	}
	d := e.decide(s, settings.SplitPartitions, "%d partitions split into %d: %s measured", len(s.Partitions), finer.Partitions, settings.FormatSize(s.Bytes))
	d.Before, d.After = sizesOf(s), sizesOf(split)
	return split, nil
}

// splitLarge cuts large slices into pieces, where equal keys need not stay together.
func (e *execution) splitLarge(s *stage, slices []shuffle.Slice, sizes []int64, target int64) []shuffle.Slice {
	if !e.enabled(settings.SplitPartitions) {
		return slices
	}
	var split []shuffle.Slice
	for _, slice := range slices {
		split = append(split, pieces(slice, piecesFor(sum(sizes[slice.From:slice.To]), target))...)
	}
	if len(split) > len(slices) {
		e.decide(s, settings.SplitPartitions, "%d partitions split into %d: some were over %s", len(slices), len(split), settings.FormatSize(target))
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

func pieces(slice shuffle.Slice, n int) []shuffle.Slice {
	all := make([]shuffle.Slice, n)
	for i := range all {
		all[i] = slice
		all[i].Piece, all[i].Pieces = i, n
	}
	return all
}

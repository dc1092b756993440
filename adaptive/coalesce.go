package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

const (
	smallestUnit = 256 << 10
	// cachedUnit is the size at which a unit's hash table stays in a core's cache. Between processes,
	// fewer and larger requests matter too.
	cachedUnit    = 1 << 20
	fewerRequests = 4
	anyUnit       = 1 << 62
)

// largestUnit is the most bytes that a worker can hold, copy and index within its share of the budget.
func (e *execution) largestUnit() int64 {
	share := e.job.Shape().Share()
	return min(settings.PartitionSize.Get(e.Settings), max(share/8, smallestUnit))
}

// unitSize is the size at which total bytes keep every slot busy.
func (e *execution) unitSize(total, ideal int64) int64 {
	shape := e.job.Shape()
	if shape.Distributed {
		ideal = min(ideal, anyUnit/fewerRequests) * fewerRequests
	}
	return min(max(total/int64(4*shape.Slots), smallestUnit), ideal, e.largestUnit())
}

func sizesOf(s *stage) []int64 {
	sizes := make([]int64, len(s.Partitions))
	for p, size := range s.Partitions {
		sizes[p] = size.Bytes
	}
	return sizes
}

func singly(partitions int) []shuffle.Slice {
	slices := make([]shuffle.Slice, partitions)
	for p := range slices {
		slices[p] = shuffle.Slice{From: p, To: p + 1}
	}
	return slices
}

// coalesce reads neighbouring partitions together, up to the target size.
func (e *execution) coalesce(s *stage, sizes []int64, target int64) []shuffle.Slice {
	if !e.enabled(settings.CoalescePartitions) {
		return singly(len(sizes))
	}
	var slices []shuffle.Slice
	var after []int64
	var total int64
	for p, size := range sizes {
		if last := len(after) - 1; last < 0 || after[last] > 0 && size > 0 && after[last]+size > target {
			slices, after = append(slices, shuffle.Slice{From: p}), append(after, 0)
		}
		slices[len(slices)-1].To = p + 1
		after[len(after)-1] += size
		total += size
	}
	if len(slices) < len(sizes) && s.exchange.By != plan.Gather {
		e.recordCoalescing(s, sizes, after, total)
	}
	return slices
}

func (e *execution) recordCoalescing(s *stage, before, after []int64, total int64) {
	d := e.decide(s, settings.CoalescePartitions, "%d partitions coalesced to %d: %s measured", s.exchange.Partitions, len(after), settings.FormatSize(total))
	d.Before, d.After = before, after
}

// readFreely reads a stage in units of the engine's choosing.
func (e *execution) readFreely(s *stage) *plan.Node {
	sizes, target := sizesOf(s), e.unitSize(s.Bytes, anyUnit)
	slices := e.coalesce(s, sizes, target)
	if s.exchange.Splittable || s.exchange.By == plan.RoundRobin {
		slices = e.splitLarge(s, slices, sizes, target)
	}
	return s.read(slices...)
}

// evenRuns makes n runs of neighbouring partitions, of about equal size, or one each if there are fewer.
func evenRuns(sizes []int64, n int) []shuffle.Slice {
	n = min(n, len(sizes))
	left := sum(sizes)
	slices := make([]shuffle.Slice, n)
	for i, p := 0, 0; i < n; i++ {
		slices[i].From = p
		share, taken := left/int64(n-i), int64(0)
		for ; p < len(sizes)-(n-i-1) && (p == slices[i].From || i == n-1 || taken+sizes[p]/2 < share); p++ {
			taken += sizes[p]
		}
		slices[i].To, left = p, left-taken
	}
	return slices
}

func sum(sizes []int64) (total int64) {
	for _, size := range sizes {
		total += size
	}
	return total
}

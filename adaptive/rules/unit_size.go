package rules

import "github.com/shoal-engine/shoal/internal/settings"

const (
	// unbounded is a size that no stage reaches.
	unbounded = 1 << 62
	// A unit's rows are spread over all processes. So that each part stays worth a request, a unit grows by its usual
	// size for every processesPerGrowth processes, to at most largestGrowth times that size.
	processesPerGrowth, largestGrowth = 8, 4
	// unitsPerSlot keeps all slots busy until near a stage's end, although units differ in cost.
	unitsPerSlot = 4
)

// largestUnit is the most bytes that a worker can hold, copy and index within its share of the budget.
func (q *Query) largestUnit() int64 {
	return min(settings.PartitionSize.Get(q.Settings), max(q.Shape.Share()/8, q.Thresholds.SmallestUnitBytes))
}

// unitSize is the size of the units in which to read total bytes: the ideal size, unless that would leave slots idle
// or take too much memory.
func (q *Query) unitSize(total, ideal int64) int64 {
	growth := int64(min(1+q.Shape.Processes/processesPerGrowth, largestGrowth))
	ideal = min(ideal, unbounded/growth) * growth
	balanced := max(total/int64(unitsPerSlot*q.Shape.Slots), q.Thresholds.SmallestUnitBytes)
	return min(balanced, ideal, q.largestUnit())
}

// targetSize is the size that a read's units should have.
func (q *Query) targetSize(read *Read) int64 {
	s := read.Stage
	switch read.Need {
	case WholeGroups:
		return q.unitSize(s.Bytes, q.Thresholds.CachedUnitBytes)
	case SortedRanges:
		// A range is as small as it can be, for the cache's sake, while it still fills a row group if it is written
		// and takes a long enough run of rows from each of the shuffle's blocks.
		const rowGroupRows, runRows, blockBytes = 100_000, 512, 8 << 20
		rowBytes := s.Bytes/max(s.Rows, 1) + 1
		return q.unitSize(s.Bytes, rowBytes*max(rowGroupRows, runRows*s.Bytes/blockBytes))
	default:
		return q.unitSize(s.Bytes, unbounded)
	}
}

// rangesFor is the number of ranges that gives sorted output units of the target size.
func (q *Query) rangesFor(read *Read) int { return int(read.Stage.Bytes/q.targetSize(read)) + 1 }

func sum(sizes []int64) (total int64) {
	for _, size := range sizes {
		total += size
	}
	return total
}

package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// skewJoin cuts a large partition of a shuffled join into pieces, each of which meets all of the other side's partition.
// A side can be cut only if the other side's rows are never in the result unpaired, since each piece would repeat them.
//
//	SELECT * FROM clicks JOIN users USING (user)  -- one user has most of the clicks
//
//	Join, shuffled                        Join, shuffled
//	  clicks: partitions 0, 1, 2    =>      clicks: partitions 0, 1 (first half), 1 (second half), 2
//	  users:  partitions 0, 1, 2            users:  partitions 0, 1,              1,               2
var skewJoin = Rule{
	Setting:      settings.Rule("adaptive.skew_join"),
	AfterShuffle: splitSkewedPartitions,
}

func splitSkewedPartitions(c *Context, j *Join) error {
	// A join that asks only which keys its right side has needs just one row of each. So if the left side has a heavy
	// key, a table of the right side is the one that stays small.
	if !j.Op.YieldsPairs() && j.Op.Condition == nil && slices.Max(j.Stages[0].Sizes()) > 2*c.largestUnit() {
		j.Op.BuildLeft = false
	}
	probe, build := j.Op.Sides()
	var splittable [2]bool
	splittable[probe.Input] = build.Unpaired == plan.Never
	splittable[build.Input] = probe.Unpaired == plan.Never
	// Each piece reads the other side again, so the target is well above the size of an ordinary partition.
	total := j.Stages[0].Bytes + j.Stages[1].Bytes
	target := c.unitSize(total, max(8*c.Thresholds.CachedUnitBytes, 2*total/int64(j.Partitions)))

	var split [2][]shuffle.Slice
	var before, after []int64
	for _, slice := range j.Slices[0] {
		size, count := [2]int64{}, [2]int{1, 1}
		for side := range size {
			size[side] = j.Stages[side].SizeOf(slice).Bytes
		}
		for side := range size {
			// Pieces only spread the work, as the operator needs no more memory for a large unit. Where the other side
			// is large too, more pieces than slots would make the rereading quadratic.
			if other := size[1-side]; splittable[side] || other == 0 {
				count[side] = min(piecesFor(size[side], target), max(c.Shape.Slots, int(size[side]/max(other, 1))))
			}
		}
		before = append(before, size[0]+size[1])
		for _, left := range pieces(slice, count[0]) {
			for _, right := range pieces(slice, count[1]) {
				split[0] = append(split[0], left)
				split[1] = append(split[1], right)
				after = append(after, size[0]/int64(count[0])+size[1]/int64(count[1]))
			}
		}
	}
	if len(after) > len(before) {
		c.recordSizes(j.Stages[probe.Input], before, after, "skewed join: %d partitions split into %d of about %s",
			len(before), len(after), settings.FormatSize(target))
	}
	j.Slices = split
	return nil
}

package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// skewTarget is the size of the pieces of a skewed partition. Each piece reads the other side again,
// so an ordinary partition is cut only if it must be.
func (e *execution) skewTarget(total int64, partitions int) int64 {
	return e.unitSize(total, max(8*cachedUnit, 2*total/int64(partitions)))
}

// splitSkew gives each side's slices, cutting a large one into pieces that each meet all of the other side.
// That is valid only where the other side's rows never stand alone, as they would then repeat.
func (e *execution) splitSkew(j *joining, slices []shuffle.Slice, target int64) (left, right []shuffle.Slice) {
	if !e.enabled(settings.SplitSkew) {
		return slices, slices
	}
	probe, build := j.op.Sides()
	var splittable [2]bool
	splittable[probe.Input], splittable[build.Input] = build.Unpaired == plan.Never, probe.Unpaired == plan.Never
	sizes := [2][]int64{sizesOf(j.measured[0]), sizesOf(j.measured[1])}
	var before, after []int64
	for _, slice := range slices {
		size, count := [2]int64{}, [2]int{1, 1}
		for side := range size {
			if size[side] = sum(sizes[side][slice.From:slice.To]); splittable[side] {
				count[side] = piecesFor(size[side], target)
			}
		}
		before = append(before, size[0]+size[1])
		for _, l := range pieces(slice, count[0]) {
			for _, r := range pieces(slice, count[1]) {
				left, right = append(left, l), append(right, r)
				after = append(after, size[0]/int64(count[0])+size[1]/int64(count[1]))
			}
		}
	}
	if len(left) > len(slices) {
		d := e.decide(j.measured[probe.Input], settings.SplitSkew, "skewed join: %d partitions split into %d of about %s", len(slices), len(left), settings.FormatSize(target))
		d.Before, d.After = before, after
	}
	return left, right
}

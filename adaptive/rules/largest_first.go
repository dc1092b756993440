package rules

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// largestFirst starts the oversized units of a hash shuffle before the others, since one worker must take each whole.
// Started late, such a unit would end the stage alone.
//
//	SELECT country, median(latency) FROM events GROUP BY country  -- one country has a fifth of the rows
//
//	ShuffleRead stage 0, partitions 0 to 199    =>    ShuffleRead stage 0, partition 131 and then the others
var largestFirst = Rule{
	Setting:    settings.Rule("adaptive.largest_first"),
	BeforeRead: startLargestFirst,
}

// oversizedFactor is how many times the usual size a unit must have to be moved.
const oversizedFactor = 4

func startLargestFirst(c *Context, read *Read) error {
	s := read.Stage
	// On a cluster a task is a run of units, so one executor would get all the large ones.
	if read.Need != WholeGroups || s.Exchange.By != plan.ByHash || c.Shape.Distributed {
		return nil
	}
	units := read.Units()
	sizeOf := func(unit shuffle.Slice) int64 { return s.SizeOf(unit).Bytes }
	usual := max(c.targetSize(read), s.Bytes/int64(max(len(units), 1)))
	var oversized, others []shuffle.Slice
	for _, unit := range units {
		if sizeOf(unit) > oversizedFactor*usual {
			oversized = append(oversized, unit)
		} else {
			others = append(others, unit)
		}
	}
	if len(oversized) == 0 {
		return nil
	}
	slices.SortStableFunc(oversized, func(a, b shuffle.Slice) int { return cmp.Compare(sizeOf(b), sizeOf(a)) })
	read.Slices = slices.Concat(oversized, others)
	c.record(s, "the largest partitions are put first: one has %s", settings.FormatSize(sizeOf(oversized[0])))
	return nil
}

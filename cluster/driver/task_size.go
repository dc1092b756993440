package driver

import "github.com/shoal-engine/shoal/physical/plan"

const (
	// emittedUnits is the most units for each slot in a task whose rows go to the caller.
	emittedUnits = 4
	// Such a task may have more units, as long as they yield only about emittedBytes.
	emittedBytes = 4 << 20
	// A slot's share of a stage is cut into at most mostTasksPerSlot tasks. More would end the stage more evenly,
	// but cost more than that gains.
	mostTasksPerSlot = 20
)

// taskSizer chooses how many units the tasks of a stage have. They start large, since each task has a cost,
// and shrink so that all executors end together.
type taskSizer struct {
	stage     *stage
	mostUnits int // for each slot

	finishedUnits int
	finishedBytes int64 // that those units have yielded
}

// finished records a task that has succeeded.
func (sizer *taskSizer) finished(units int, bytes int64) {
	sizer.finishedUnits += units
	sizer.finishedBytes += bytes
}

// next gives the size of the task that begins at a unit, for an executor that has some of all the slots.
func (sizer *taskSizer) next(from, ownSlots, slots int) int {
	s := sizer.stage
	if s.indivisible {
		return s.units
	}
	perSlot := (s.units - from + 2*slots - 1) / (2 * slots)
	perSlot = max(perSlot, s.units/(mostTasksPerSlot*slots))
	switch _, writes := s.Root.Op.(*plan.Write); {
	case s.Emit != nil: // The first rows should come soon, and the caller may want no more.
		perSlot = min(perSlot, from/slots+1, max(emittedUnits, sizer.unitsYielding(emittedBytes)))
	case s.StopAfter > 0:
		perSlot = min(perSlot, from/slots+1)
	case writes: // Each task leaves a remainder.
		perSlot = max(perSlot, s.units/(4*slots))
	}
	return min(perSlot, sizer.mostUnits) * ownSlots
}

// unitsYielding guesses, from the tasks that have finished, how many units it takes to yield so many bytes.
func (sizer *taskSizer) unitsYielding(bytes int64) int {
	return int(min(bytes*int64(sizer.finishedUnits)/(sizer.finishedBytes+1), int64(sizer.stage.units)))
}

package adaptive

import "github.com/shoal-engine/shoal/internal/settings"

// A build side of fewer rows is not worth a second thought.
const doubtfulBuildRows = 1 << 16

// chooseBuildSide measures the other side too, if the build side has proved far larger than that was expected to be.
func (e *execution) chooseBuildSide(j *joining) error {
	probe, build := j.op.Sides()
	rows, expected := j.measured[build.Input].Rows, j.inputs[probe.Input].Rows
	if !e.mayChooseBuildSide(j) || rows < doubtfulBuildRows || expected == 0 || expected > float64(rows)/4 {
		return nil
	}
	if err := e.measure(j, probe.Input); err != nil {
		return err
	}
	e.buildOnSmaller(j)
	return nil
}

func (e *execution) mayChooseBuildSide(j *joining) bool {
	return e.enabled(settings.MeasuredBuildSide) && !j.op.Broadcast && !j.op.NullAware
}

// buildOnSmaller swaps the sides of a join once both have been measured.
func (e *execution) buildOnSmaller(j *joining) {
	probe, build := j.op.Sides()
	small, large := j.measured[probe.Input], j.measured[build.Input]
	if e.mayChooseBuildSide(j) && small.Bytes < large.Bytes {
		j.op.BuildLeft = !j.op.BuildLeft
		e.decide(small, settings.MeasuredBuildSide, "%s join builds on this side: %s measured, against %s",
			j.op.Kind, settings.FormatSize(small.Bytes), settings.FormatSize(large.Bytes))
	}
}

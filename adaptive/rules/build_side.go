package rules

import "github.com/shoal-engine/shoal/internal/settings"

// buildSide builds a join's table on the other side, if the side that the planner chose proves to be the larger.
//
//	SELECT * FROM users JOIN (SELECT explode(visitors) AS id FROM days) USING (id)
//
//	Join, build right                 Join, build left
//	  Scan users               =>       ShuffleRead stage 1  (users: 5,000 rows measured)
//	  Generate (~30 rows)               ShuffleRead stage 0  (visitors: 9,000,000 rows measured)
//	    Scan days
var buildSide = Rule{
	Setting:      settings.Rule("adaptive.build_side"),
	AfterBuild:   measureProbeIfSmaller,
	AfterShuffle: buildOnSmaller,
}

// measureProbeIfSmaller measures the probe side too, if it is expected to be far smaller than the build side has proved.
// A join that would otherwise run in blocks must store its probe side anyway.
func measureProbeIfSmaller(c *Context, j *Join) error {
	probe, _ := j.Op.Sides()
	buildRows, probeEstimate := j.build().Rows, j.Inputs[probe.Input].Rows
	seemsSmaller := buildRows >= c.Thresholds.SwappedBuildRows && probeEstimate > 0 && probeEstimate <= float64(buildRows)/4
	if !maySwapSides(j) || !seemsSmaller && !c.needsBlocks(j) {
		return nil
	}
	if err := j.MeasureProbe(); err != nil {
		return err
	}
	return buildOnSmaller(c, j)
}

// buildOnSmaller compares the sides once both have been measured.
func buildOnSmaller(c *Context, j *Join) error {
	probeSide, buildSide := j.Op.Sides()
	probe, build := j.Stages[probeSide.Input], j.Stages[buildSide.Input]
	if maySwapSides(j) && probe.Bytes < build.Bytes {
		j.Op.BuildLeft = !j.Op.BuildLeft
		c.record(probe, "%s join builds on this side: %s measured, against %s",
			j.Op.Kind, settings.FormatSize(probe.Bytes), settings.FormatSize(build.Bytes))
	}
	return nil
}

func maySwapSides(j *Join) bool { return !j.Op.Broadcast && !j.Op.NullAware }

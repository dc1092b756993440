package adaptive

import "github.com/shoal-engine/shoal/internal/settings"

// dropsEmpty reports whether an empty build side settles the join, so that the other need not run.
func (e *execution) dropsEmpty(j *joining) bool {
	probe, build := j.op.Sides()
	s := j.measured[build.Input]
	if s.Rows > 0 || !probe.DropsUnmatched() || !e.enabled(settings.DropEmpty) {
		return false
	}
	e.decide(s, settings.DropEmpty, "%s join dropped with its other side: no rows measured", j.op.Kind)
	return true
}

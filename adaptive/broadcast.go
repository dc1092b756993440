package adaptive

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// tableBytesPerRow is about what a join's index adds to each row.
	tableBytesPerRow = 24
	// guessedColumnBytes turns the planner's estimate of rows into bytes.
	guessedColumnBytes = 12
)

// mustBroadcast is true of the joins that cannot be partitioned.
func (e *execution) mustBroadcast(j *joining) bool { return len(j.op.LeftKeys) == 0 || j.op.NullAware }

// keepBroadcastable builds on the right where only that gives the right answer.
func (e *execution) keepBroadcastable(j *joining) {
	if j.op.NullAware {
		j.op.BuildLeft = false
	}
}

// broadcastLimit is the largest table that all workers may share.
func (e *execution) broadcastLimit(j *joining) int64 {
	shape, limit := e.job.Shape(), settings.BroadcastLimit.Get(e.Settings)
	switch probe, _ := j.op.Sides(); {
	case settings.BroadcastLimit.IsSet(e.Settings):
	case shape.Distributed: // a copy for each executor may still be less than a shuffle of the other side
		limit = max(limit, int64(min(guessedBytes(j.inputs[probe.Input])/float64(shape.Processes), anyUnit)))
	default:
		limit = anyUnit
	}
	return min(limit, shape.Memory/6)
}

func guessedBytes(node *plan.Node) float64 {
	return node.Rows * float64(len(node.Schema)) * guessedColumnBytes
}

func (e *execution) fitsBroadcast(j *joining) bool {
	_, build := j.op.Sides()
	s := j.measured[build.Input]
	size := s.Bytes + tableBytesPerRow*s.Rows
	return s.Rows < 1<<30 && !e.isLarge(j, float64(s.Rows)) && (size <= e.broadcastLimit(j) || j.op.Broadcast && size <= e.job.Shape().Memory/2)
}

// chooseBroadcast decides between one shared table and a shuffle of both sides.
func (e *execution) chooseBroadcast(j *joining) bool {
	_, build := j.op.Sides()
	s := j.measured[build.Input]
	switch {
	case e.mustBroadcast(j):
		return true
	case build.Unpaired != plan.Never && e.job.Shape().Distributed:
		return false // one process would have to see every probe row to know which build rows are unmatched
	case !e.enabled(settings.MeasuredBroadcast):
		guess := guessedBytes(j.node.Inputs[build.Input])
		return e.fitsBroadcast(j) && (j.op.Broadcast || guess > 0 && guess <= float64(settings.BroadcastLimit.Get(e.Settings)))
	case e.fitsBroadcast(j):
		e.decide(s, settings.MeasuredBroadcast, "%s join broadcast: %s measured", j.op.Kind, settings.FormatSize(s.Bytes))
		return true
	default:
		e.decide(s, settings.MeasuredBroadcast, "%s join shuffled: %s measured is too much to broadcast", j.op.Kind, settings.FormatSize(s.Bytes))
		return false
	}
}

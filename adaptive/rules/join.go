package rules

import (
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// Strategy is how a join brings matching rows together.
type Strategy uint8

// The strategies.
const (
	Undecided Strategy = iota
	Broadcast          // the probe side streams through one table that all workers share
	Shuffled           // both sides are partitioned by key, and each unit builds its own part of the table
	Dropped            // the result is known to be empty
)

// Join is a join on its way to becoming a fragment. The scheduler measures the build side, and meanwhile runs those
// of the probe side's stages that do not wait for it. The rules decide the rest by changing these fields.
// Arrays are indexed by input: 0 is the left side, and 1 the right.
type Join struct {
	Op     plan.Join
	Inputs [2]*plan.Node // only BeforeJoin may change them
	Stages [2]*Stage     // nil for a side that has not been measured

	// BuildExchange is how the build side is stored as it is measured. By default its rows keep their order.
	BuildExchange plan.Exchange
	// NullKeys is what each side's exchanges do with the rows that can match nothing. Only BeforeJoin may change it.
	NullKeys [2]plan.NullKeys
	// MeasureProbe runs the whole probe side, and adds it to Stages. Only AfterBuild may call it.
	MeasureProbe func() error
	Strategy     Strategy

	// These apply if the join is Shuffled.
	Partitions int
	Slices     [2][]shuffle.Slice // the units, pairwise

	keys *pendingKeys // of the join_keys rule
}

// NewJoin describes a join as it was planned.
func (q *Query) NewJoin(node *plan.Node, op *plan.Join) *Join {
	j := &Join{Op: *op, Inputs: [2]*plan.Node(node.Inputs), Partitions: settings.ShufflePartitions.Get(q.Settings)}
	if op.NullAware {
		j.Op.BuildLeft = false // NOT IN must know whether any row on its right is NULL.
	}
	return j
}

// build is the measured build side.
func (j *Join) build() *Stage {
	_, build := j.Op.Sides()
	return j.Stages[build.Input]
}

// sizes lists the bytes of each partition of a shuffled join, on both sides together.
func (j *Join) sizes() []int64 {
	sizes := j.Stages[0].Sizes()
	for p, size := range j.Stages[1].Partitions {
		sizes[p] += size.Bytes
	}
	return sizes
}

func (j *Join) hasKeys() bool { return len(j.Op.LeftKeys) > 0 }

// needsBlocks is true of a join without keys whose measured build side is too large to hold. Such a join cannot be
// partitioned, so it is broadcast whenever the memory allows, whatever the settings say.
func (q *Query) needsBlocks(j *Join) bool {
	return !j.hasKeys() && j.build().TableBytes() > q.Shape.Memory/4
}

// forcedStrategy gives the only strategy that can work, or Undecided if both can.
func (q *Query) forcedStrategy(j *Join) Strategy {
	_, build := j.Op.Sides()
	switch {
	case q.needsBlocks(j):
		return Shuffled
	case !j.hasKeys():
		return Broadcast
	case build.Unpaired != plan.Never && q.Shape.Distributed:
		return Shuffled // One process would have to see every probe row to know which build rows are unmatched.
	default:
		return Undecided
	}
}

// plannedStrategy is the strategy where no rule has chosen one. It goes by hints and by the planner's estimate,
// but never broadcasts a table that does not fit.
func (q *Query) plannedStrategy(j *Join) Strategy {
	if forced := q.forcedStrategy(j); forced != Undecided {
		return forced
	}
	_, build := j.Op.Sides()
	estimate := estimatedBytes(j.Inputs[build.Input])
	seemsSmall := estimate > 0 && estimate <= float64(settings.BroadcastLimit.Get(q.Settings))
	if (j.Op.Broadcast || seemsSmall) && q.fitsBroadcast(j) {
		return Broadcast
	}
	return Shuffled
}

// TableBytes is about the memory that a join's table of the stage's rows takes. Its index may take three times as much
// while it is built, so the limits on tables are small parts of the budget.
func (s *Stage) TableBytes() int64 {
	const indexBytesPerRow = 24
	return s.Bytes + indexBytesPerRow*s.Rows
}

// fitsBroadcast reports whether the measured build side is small enough for all workers to share.
func (q *Query) fitsBroadcast(j *Join) bool {
	const mostTableRows = 1 << 30
	s := j.build()
	limit := q.broadcastLimit(j)
	if j.Op.Broadcast {
		limit = q.Shape.Memory / 2
	}
	return s.Rows < mostTableRows && s.TableBytes() <= limit
}

// broadcastLimit is the largest table that is broadcast without a hint.
func (q *Query) broadcastLimit(j *Join) int64 {
	limit := settings.BroadcastLimit.Get(q.Settings)
	switch {
	case settings.BroadcastLimit.IsSet(q.Settings):
	case q.Shape.Distributed: // A copy for each executor may still be less than a shuffle of the other side.
		probe, _ := j.Op.Sides()
		perExecutor := estimatedBytes(j.Inputs[probe.Input]) / float64(q.Shape.Processes)
		limit = max(limit, int64(min(perExecutor, unbounded)))
	default:
		limit = unbounded
	}
	return min(limit, q.Shape.Memory/6)
}

// estimatedBytes turns the planner's estimate of a node's rows into bytes. It is 0 if there is no estimate.
func estimatedBytes(node *plan.Node) float64 {
	const bytesPerValue = 12
	return node.Rows * float64(len(node.Schema)) * bytesPerValue
}

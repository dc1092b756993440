package adaptive

import (
	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// resolveJoin measures the build side, and lets the rules decide the rest from its size and its keys.
// The probe side is resolved at the same time, as far as it does not wait for those keys.
func (b *branch) resolveJoin(node *plan.Node, op *plan.Join) (*plan.Node, error) {
	j := b.rules.NewJoin(node, op)
	if err := b.rules.BeforeJoin(b, j); err != nil {
		return nil, err
	}
	probe, build := j.Op.Sides()
	probeFragment := b.startResolving(j.Inputs[probe.Input])
	defer probeFragment.stop()
	j.MeasureProbe = func() error {
		fragment, err := probeFragment.wait()
		if err == nil && j.Stages[probe.Input] == nil {
			j.Stages[probe.Input], err = b.gatherInto(fragment, plan.Exchange{NullKeys: j.NullKeys[probe.Input]})
		}
		return err
	}

	j.BuildExchange.NullKeys = j.NullKeys[build.Input]
	measured, err := b.Shuffle(j.Inputs[build.Input], j.BuildExchange)
	if err != nil {
		return nil, err
	}
	j.Stages[build.Input] = measured
	if err := b.rules.AfterBuild(b, j); err != nil {
		return nil, err
	}
	if j.Strategy == rules.Dropped {
		return empty(node), nil
	}

	var fragments [2]*plan.Node // of the sides that have not been measured
	if j.Stages[probe.Input] == nil {
		fragments[probe.Input], err = probeFragment.wait()
		if err != nil {
			return nil, err
		}
	}
	if j.Strategy == rules.Broadcast {
		return b.broadcastJoin(node, j, fragments)
	}
	// The probe side's scans may filter by the measured keys, so those must outlive the shuffle of their own side.
	b.Retain(measured)
	defer b.Release(measured)
	if j.Op.NullAware {
		if err := b.describeBuild(j, measured); err != nil {
			return nil, err
		}
	}
	return b.shuffledJoin(node, j, fragments)
}

func (b *branch) broadcastJoin(node *plan.Node, j *rules.Join, fragments [2]*plan.Node) (_ *plan.Node, err error) {
	probe, build := j.Op.Sides()
	fragments[build.Input] = j.Stages[build.Input].Fragment(shuffle.Everything)
	if fragments[probe.Input] == nil {
		fragments[probe.Input], err = b.Read(j.Stages[probe.Input], rules.AnyRows)
	}
	return node.With(&j.Op, fragments[:]...), err
}

// describeBuild finds out what a shuffled NOT IN must know of its whole subquery: whether it has rows, and a NULL.
func (b *branch) describeBuild(j *rules.Join, build *rules.Stage) error {
	rows := build.Fragment(build.EachPartition()...)
	key := plan.ColumnOf(rows.Schema, j.Op.RightKeys[0])
	isNull := &plan.Expr{Kind: plan.Call, Name: "isnull", Type: types.Boolean, Args: []*plan.Expr{key}}
	nulls := rows.With(&plan.Filter{Condition: isNull}, rows)
	b.Retain(build)
	firstNulls, err := b.exchange(nulls.With(&plan.Limit{Count: 1, Step: plan.Partial}, nulls), plan.Exchange{}, 1)
	if err != nil {
		return err
	}
	b.Release(firstNulls)
	j.Op.BuildHasRows = build.Rows > 0
	j.Op.BuildHasNull = firstNulls.Rows > 0
	return nil
}

// shuffledJoin partitions both sides by key, at the same time. Without keys all rows are in one partition,
// which the operator joins a block at a time.
func (b *branch) shuffledJoin(node *plan.Node, j *rules.Join, fragments [2]*plan.Node) (*plan.Node, error) {
	probe, build := j.Op.Sides()
	partition := func(b *branch, side plan.JoinSide) (_ *rules.Stage, err error) {
		s, fragment := j.Stages[side.Input], fragments[side.Input]
		if s != nil && s.Exchange.By == plan.ByHash && s.Exchange.Partitions == j.Partitions {
			return s, nil
		}
		if s != nil {
			fragment, err = b.Read(s, rules.AnyRows)
			if err != nil {
				return nil, err
			}
		}
		exchange := plan.Exchange{By: plan.ByHash, Keys: side.Keys, Partitions: j.Partitions, NullKeys: j.NullKeys[side.Input]}
		return b.exchange(fragment, exchange, 0)
	}
	buildStage := start(b, true, func(b *branch) (*rules.Stage, error) { return partition(b, build) })
	defer buildStage.stop()
	var stages [2]*rules.Stage
	var err error
	stages[probe.Input], err = partition(b, probe)
	if err != nil {
		return nil, err
	}
	stages[build.Input], err = buildStage.wait()
	if err != nil {
		return nil, err
	}

	each := stages[0].EachPartition()
	j.Op.Shuffled = true
	j.Stages = stages
	j.Slices = [2][]shuffle.Slice{each, each}
	if err := b.rules.AfterShuffle(b, j); err != nil {
		return nil, err
	}
	return node.With(&j.Op, j.Stages[0].Fragment(j.Slices[0]...), j.Stages[1].Fragment(j.Slices[1]...)), nil
}

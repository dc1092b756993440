package adaptive

import (
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// joining is a join on its way to being a fragment. Each input is a plan until it has been measured.
type joining struct {
	node     *plan.Node
	op       plan.Join
	inputs   [2]*plan.Node
	measured [2]*stage
}

// resolveJoin runs the build side first, and decides the rest from its size and its keys.
func (e *execution) resolveJoin(node *plan.Node, op *plan.Join) (*plan.Node, error) {
	j := &joining{node: node, op: *op, inputs: [2]*plan.Node(node.Inputs)}
	e.keepBroadcastable(j)
	probe, build := j.op.Sides()
	if err := e.measureBuild(j); err != nil {
		return nil, err
	}
	if e.dropsEmpty(j) {
		return empty(node), nil
	}
	if e.mustBroadcast(j) || e.fitsBroadcast(j) {
		j.inputs[probe.Input] = e.pushKeys(j)
	}
	if err := e.chooseBuildSide(j); err != nil {
		return nil, err
	}
	if !e.chooseBroadcast(j) {
		return e.shuffled(j)
	}
	probe, build = j.op.Sides()
	var inputs [2]*plan.Node
	var err error
	inputs[build.Input] = j.measured[build.Input].read(shuffle.Everything)
	inputs[probe.Input], err = e.fragment(j, probe.Input)
	return node.With(&j.op, inputs[:]...), err
}

func (e *execution) fragment(j *joining, input int) (*plan.Node, error) {
	if s := j.measured[input]; s != nil {
		return e.readFreely(s), nil
	}
	return e.resolve(j.inputs[input])
}

func (e *execution) measure(j *joining, input int) error {
	fragment, err := e.resolve(j.inputs[input])
	if err == nil {
		j.measured[input], err = e.gather(fragment)
	}
	return err
}

// shuffled deals both sides out by key, so that each unit builds only its own part of the table.
func (e *execution) shuffled(j *joining) (*plan.Node, error) {
	_, build := j.op.Sides()
	measured := j.measured[build.Input]
	partitions := e.joinPartitions(measured.Rows, measured.Bytes)
	var sides [2]*stage
	if dealt := measured.exchange; dealt.By == plan.ByHash && 2*dealt.Partitions > e.partitionsFor(measured.Bytes) {
		sides[build.Input], partitions = measured, dealt.Partitions
	}
	for _, input := range []int{1 - build.Input, build.Input} { // the probe side's scans may still need the build side's keys
		if sides[input] != nil {
			continue
		}
		fragment, err := e.fragment(j, input)
		if err != nil {
			return nil, err
		}
		keys := [][]int{j.op.LeftKeys, j.op.RightKeys}[input]
		if sides[input], err = e.exchange(fragment, plan.Exchange{By: plan.ByHash, Keys: keys, Partitions: partitions}, 0); err != nil {
			return nil, err
		}
	}
	j.op.Shuffled, j.measured = true, sides
	e.buildOnSmaller(j)
	sizes := sizesOf(sides[0])
	for p, size := range sides[1].Partitions {
		sizes[p] += size.Bytes
	}
	target := e.unitSize(sum(sizes), 2*cachedUnit)
	left, right := e.splitSkew(j, e.coalesce(sides[1-build.Input], sizes, target), e.skewTarget(sum(sizes), partitions))
	return j.node.With(&j.op, sides[0].read(left...), sides[1].read(right...)), nil
}

package adaptive

import (
	"context"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// stageState is what the scheduler knows of a stage that it has started.
type stageState struct {
	output *rules.Stage // nil until the stage has finished
	record int          // its position in the report, once it has finished
	// readers is the number of stages that are still expected to read the output, which is freed when none is left.
	readers int
	pinned  bool // the readers cannot be counted, so the output lives until the query ends
}

// Measure implements rules.Scheduler.
func (b *branch) Measure(node *plan.Node) (*rules.Stage, error) {
	return b.Shuffle(node, plan.Exchange{})
}

// Shuffle implements rules.Scheduler.
func (b *branch) Shuffle(node *plan.Node, exchange plan.Exchange) (*rules.Stage, error) {
	fragment, err := b.Resolve(node)
	if err != nil {
		return nil, err
	}
	if exchange.By == plan.Gather {
		return b.gatherInto(fragment, exchange)
	}
	return b.exchange(fragment, exchange, 0)
}

// Collect implements rules.Scheduler.
func (b *branch) Collect(node *plan.Node) (*vector.Batch, *rules.Stage, error) {
	fragment, err := b.Resolve(node)
	if err != nil {
		return nil, nil, err
	}
	rows := vector.NewBatch(node.Schema)
	s, err := b.runStage(cluster.Stage{Root: fragment, Emit: func(batch *vector.Batch) error {
		rows.Append(batch)
		return nil
	}})
	return rows, s, err
}

// gather stores a fragment's rows in their order. It runs nothing if the fragment only reads such a stage of this query.
func (b *branch) gather(fragment *plan.Node) (*rules.Stage, error) {
	return b.gatherInto(fragment, plan.Exchange{})
}

func (b *branch) gatherInto(fragment *plan.Node, exchange plan.Exchange) (*rules.Stage, error) {
	if read, ok := fragment.Op.(*plan.ShuffleRead); ok {
		b.mutex.Lock()
		state := b.stages[read.Stage]
		b.mutex.Unlock()
		if state != nil && state.output.Exchange.By == plan.Gather {
			return state.output, nil
		}
	}
	return b.exchange(fragment, exchange, 0)
}

// exchange runs a fragment into an exchange. If stopAfter is not 0, only so many of the first rows are needed.
func (b *branch) exchange(fragment *plan.Node, op plan.Exchange, stopAfter int64) (*rules.Stage, error) {
	if op.By != plan.Gather && op.Partitions == 0 {
		op.Partitions = settings.ShufflePartitions.Get(b.query.Settings)
	}
	return b.runStage(cluster.Stage{Root: fragment.With(&op, fragment), StopAfter: stopAfter})
}

// runStage runs one stage, records it, and frees the stages that it was the last to read.
func (b *branch) runStage(work cluster.Stage) (*rules.Stage, error) {
	inputs := b.inputsOf(work.Root)
	s, err := b.runWithinCapacity(work, inputs)
	if err != nil {
		return nil, err
	}
	for _, input := range inputs {
		b.Release(input)
	}
	return s, b.rules.AfterStage(b, s)
}

func (b *branch) runWithinCapacity(work cluster.Stage, inputs []*rules.Stage) (*rules.Stage, error) {
	defer b.account(time.Now())
	weight := b.weightOf(work.Root)
	if b.capacity.Acquire(b.ctx, weight) != nil {
		return nil, context.Cause(b.ctx)
	}
	defer b.capacity.Release(weight)

	work.ID = b.job.newStageID()
	state := &stageState{readers: 1}
	b.mutex.Lock()
	b.stages[work.ID] = state
	b.mutex.Unlock()
	b.updateReport(func(r *Report) { r.Unfinished = append(r.Unfinished, newRecord(work, cluster.Outcome{}, inputs, 0)) })
	work.Finished = b.trackProgress(work.ID, work.Root.Units())
	start := time.Now()
	outcome, err := b.runner.Run(b.ctx, work)
	record := newRecord(work, outcome, inputs, time.Since(start))
	if err != nil {
		record.Failed = b.ctx.Err() == nil
		b.updateReport(func(r *Report) { r.Unfinished[r.unfinishedAt(work.ID)] = record })
		return nil, err
	}

	output := newOutput(work, outcome)
	b.updateReport(func(r *Report) {
		at := r.unfinishedAt(work.ID)
		r.Unfinished = slices.Delete(r.Unfinished, at, at+1)
		state.output, state.record = output, len(r.Stages)
		r.Stages = append(r.Stages, record)
		r.Files = append(r.Files, outcome.Files...)
	})
	return output, nil
}

// totalWeight is the memory that the broadcast tables of stages that run at the same time may take together.
func (e *execution) totalWeight() int64 {
	shape := e.runner.Shape()
	return max(shape.Memory/3, int64(shape.Slots))
}

// leastWeight lets at most one stage run for each slot.
func (e *execution) leastWeight() int64 { return e.totalWeight() / int64(e.runner.Shape().Slots) }

// weightOf is a stage's part of the capacity. Broadcast tables cannot spill, so a stage that has large ones runs alone.
func (e *execution) weightOf(root *plan.Node) int64 {
	var tableBytes int64
	root.Walk(func(node *plan.Node) {
		if op, ok := node.Op.(*plan.Join); ok && !op.Shuffled {
			_, build := op.Sides()
			tableBytes += e.StageOf(node.Inputs[build.Input].Op.(*plan.ShuffleRead)).TableBytes()
		}
	})
	return min(max(tableBytes, e.leastWeight()), e.totalWeight())
}

func newOutput(work cluster.Stage, outcome cluster.Outcome) *rules.Stage {
	s := &rules.Stage{Stats: outcome.Stats, ID: work.ID, Schema: work.Root.Schema, PartialBypassed: outcome.PartialBypassed}
	if op, ok := work.Root.Op.(*plan.Exchange); ok {
		s.Exchange = *op
		partitions := op.Partitions
		if op.By == plan.Gather {
			partitions = work.Root.Units()
		}
		s.Partitions = memory.ExtendZero(s.Partitions, partitions)
		s.SortSamples()
	}
	return s
}

// inputsOf lists the stages whose rows a fragment reads.
func (e *execution) inputsOf(fragment *plan.Node) (inputs []*rules.Stage) {
	fragment.Walk(func(node *plan.Node) {
		read, ok := node.Op.(*plan.ShuffleRead)
		if ok && !slices.ContainsFunc(inputs, func(s *rules.Stage) bool { return s.ID == read.Stage }) {
			inputs = append(inputs, e.StageOf(read))
		}
	})
	return inputs
}

// StageOf implements rules.Scheduler.
func (e *execution) StageOf(read *plan.ShuffleRead) *rules.Stage {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if state := e.stages[read.Stage]; state != nil {
		return state.output
	}
	return e.job.keptStage(read.Stage)
}

// Read implements rules.Scheduler.
func (b *branch) Read(s *rules.Stage, need rules.Need) (*plan.Node, error) {
	read := &rules.Read{Stage: s, Need: need}
	if err := b.rules.BeforeRead(b, read); err != nil {
		return nil, err
	}
	return read.Stage.Fragment(read.Units()...), nil
}

// Retain implements rules.Scheduler.
func (e *execution) Retain(s *rules.Stage) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.stages[s.ID].readers++
}

// pin keeps a stage's output until the query ends.
func (e *execution) pin(s *rules.Stage) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.stages[s.ID].pinned = true
}

// Release implements rules.Scheduler. It leaves alone what an earlier query of the job has kept.
func (e *execution) Release(s *rules.Stage) {
	e.mutex.Lock()
	state, unused := e.stages[s.ID], false
	if state != nil && !state.pinned {
		state.readers--
		unused = state.readers == 0
	}
	e.mutex.Unlock()
	if unused {
		e.job.cluster.Release(s.ID)
	}
}

// releaseAll frees what is left when the query ends, by which time no other branch is running.
func (e *execution) releaseAll() {
	for id, state := range e.stages {
		if state.readers > 0 {
			e.job.cluster.Release(id)
		}
	}
}

package cluster

import (
	"context"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/shuffle"
)

// Local is the cluster of one executor, which is this process. Each stage is one task for all its slots.
type Local struct{}

// Begin starts a job.
func (Local) Begin(_ context.Context, query Query) (Job, error) {
	slots, err := SlotsFor(query.Settings)
	job := &localJob{query: query, slots: slots, outputs: map[int]localOutput{}}
	job.inputs = physical.NewInputs(job)
	return job, err
}

// Explain has nothing to say.
func (Local) Explain(context.Context, Query) string { return "" }

type localJob struct {
	query   Query
	slots   *Slots
	inputs  *physical.Inputs
	mutex   sync.Mutex
	outputs map[int]localOutput
}

type localOutput struct {
	*shuffle.Output
	rows int64
}

func (j *localJob) Shape() Shape {
	return Shape{Slots: j.slots.Size(), Processes: 1, Memory: int64(j.query.Budget())}
}

func (j *localJob) Inputs() *physical.Inputs { return j.inputs }

func (j *localJob) Run(ctx context.Context, stage Stage) (Outcome, error) {
	outcome, output, err := RunTask(ctx, j.query, j.slots, j.inputs, stage, Units(0, stage.Root.Units()))
	if output != nil {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		j.outputs[stage.ID] = localOutput{output, outcome.Stats.Rows}
	}
	return outcome, err
}

func (j *localJob) output(stage int) localOutput {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.outputs[stage]
}

func (j *localJob) Describe(stage int) (types.Schema, int64) {
	output := j.output(stage)
	return output.Schema, output.rows
}

func (j *localJob) NewReader(_ context.Context, stage int) physical.SliceReader {
	return shuffle.NewReader(j.output(stage).Output)
}

func (j *localJob) Release(stage int) {
	j.inputs.Release(stage)
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if output, ok := j.outputs[stage]; ok {
		output.Close()
		delete(j.outputs, stage)
	}
}

func (j *localJob) Close() {
	for stage := range j.outputs {
		j.Release(stage)
	}
}

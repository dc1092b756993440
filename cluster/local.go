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

// NewJob implements Cluster.
func (Local) NewJob(context.Context) Job {
	job := &localJob{outputs: map[int]localOutput{}}
	job.inputs = physical.NewInputs(job)
	return job
}

// Explain has nothing to say, since everything runs in this process.
func (Local) Explain(context.Context, Query) string { return "" }

// localJob keeps each stage's output in this process. It is also the physical.Stages through which tasks read them.
type localJob struct {
	inputs  *physical.Inputs
	mutex   sync.Mutex
	outputs map[int]localOutput
}

type localOutput struct {
	*shuffle.Output
	runs []physical.Run
}

func (j *localJob) Begin(_ context.Context, query Query) (Runner, error) {
	slots, err := query.Slots()
	if err != nil {
		return nil, err
	}
	shape := Shape{Slots: slots.Size(), Processes: 1, Memory: int64(query.Budget())}
	return &localRunner{job: j, query: query, shape: shape, host: NewHost(slots, j.inputs)}, nil
}

func (j *localJob) output(stage int) localOutput {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.outputs[stage]
}

func (j *localJob) Describe(stage int) (types.Schema, []physical.Run) {
	output := j.output(stage)
	return output.Schema, output.runs
}

func (j *localJob) NewReader(_ context.Context, stage int) physical.SliceReader {
	return localReader{shuffle.NewReader(j.output(stage).Output)}
}

// localReader has no use for the slices that follow, since it fetches nothing.
type localReader struct{ *shuffle.Reader }

func (r localReader) Start(slice shuffle.Slice, _ ...shuffle.Slice) error {
	return r.Reader.Start(slice)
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

func (j *localJob) Close(error) {
	for stage := range j.outputs {
		j.Release(stage)
	}
}

type localRunner struct {
	job   *localJob
	query Query
	shape Shape
	host  *Host
}

func (r *localRunner) Shape() Shape             { return r.shape }
func (r *localRunner) Inputs() *physical.Inputs { return r.job.inputs }
func (r *localRunner) End()                     {}

func (r *localRunner) Run(ctx context.Context, stage Stage) (Outcome, error) {
	outcome, output, err := r.host.RunTask(ctx, r.query, stage, 0, stage.Root.Units())
	if output != nil {
		r.job.mutex.Lock()
		defer r.job.mutex.Unlock()
		r.job.outputs[stage.ID] = localOutput{output, runsOf(outcome.Stats)}
	}
	return outcome, err
}

// runsOf makes a run of each partition. Sorted output has none, and is one run.
func runsOf(stats shuffle.Stats) []physical.Run {
	if len(stats.Partitions) == 0 {
		return []physical.Run{{Rows: stats.Rows}}
	}
	runs := make([]physical.Run, len(stats.Partitions))
	for p, size := range stats.Partitions {
		runs[p] = physical.Run{From: p, Rows: size.Rows}
	}
	return runs
}

package adaptive

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// stage is the measured output of an exchange.
type stage struct {
	shuffle.Stats
	id       int
	schema   types.Schema
	exchange *plan.Exchange
	pinned   bool // several later stages may read it
}

// exchange runs a fragment into an exchange. With stopAfter set, only so many rows are needed.
func (e *execution) exchange(fragment *plan.Node, op plan.Exchange, stopAfter int64) (*stage, error) {
	partitions := fragment.Units()
	if op.By != plan.Gather {
		if op.Partitions == 0 {
			op.Partitions = settings.ShufflePartitions.Get(e.Settings)
		}
		partitions = op.Partitions
	}
	s, err := e.run(cluster.Stage{Root: fragment.With(&op, fragment), StopAfter: stopAfter})
	if err != nil {
		return nil, err
	}
	s.exchange, s.Partitions = &op, memory.ExtendZero(s.Partitions, partitions)
	return s, nil
}

// gather holds a fragment's rows as they are.
func (e *execution) gather(fragment *plan.Node) (*stage, error) {
	if read, ok := fragment.Op.(*plan.ShuffleRead); ok && e.stages[read.Stage].exchange.By == plan.Gather {
		return e.stages[read.Stage], nil
	}
	return e.exchange(fragment, plan.Exchange{}, 0)
}

// read is the fragment that reads slices of the stage.
func (s *stage) read(slices ...shuffle.Slice) *plan.Node {
	return &plan.Node{Op: &plan.ShuffleRead{Stage: s.id, Slices: slices}, Schema: s.schema, Rows: float64(s.Rows)}
}

// run runs one stage, records it, and frees the stages that it was the last to need.
func (e *execution) run(work cluster.Stage) (*stage, error) {
	work.ID, work.Finished = len(e.stages), e.progress(len(e.stages), work.Root.Units())
	start := time.Now()
	outcome, err := e.job.Run(e.ctx, work)
	if err != nil {
		return nil, err
	}
	s := &stage{Stats: outcome.Stats, id: work.ID, schema: work.Root.Schema}
	record := newRecord(work, outcome)
	record.Elapsed = time.Since(start)
	work.Root.Walk(func(node *plan.Node) {
		if read, ok := node.Op.(*plan.ShuffleRead); ok && !slices.Contains(record.Inputs, read.Stage) {
			input := e.stages[read.Stage]
			record.Inputs, record.BytesIn = append(record.Inputs, input.id), record.BytesIn+input.Bytes
			if !input.pinned {
				e.job.Release(input.id)
			}
		}
	})
	e.stages, e.report.Stages = append(e.stages, s), append(e.report.Stages, record)
	e.report.Files = append(e.report.Files, outcome.Files...)
	if outcome.PartialBypassed {
		e.decide(s, settings.BypassPartial, "partial aggregate bypassed: it was not reducing its input")
	}
	return s, nil
}

func newRecord(work cluster.Stage, outcome cluster.Outcome) Stage {
	record := Stage{
		ID: work.ID, root: work.Root, Tasks: len(outcome.Timeline), Timeline: outcome.Timeline,
		BytesIn: outcome.BytesIn, RowsOut: outcome.RowsOut, ShuffleBytes: outcome.Stats.Bytes, SpillBytes: outcome.SpillBytes,
		Wait: outcome.Wait, Run: outcome.Run, Notes: outcome.Notes,
	}
	times := make([]time.Duration, record.Tasks)
	for i, run := range record.Timeline {
		times[i], record.RowsIn = run.Elapsed, record.RowsIn+run.Rows
	}
	if slices.Sort(times); len(times) > 0 {
		record.Median, record.Slowest = times[len(times)/2], times[len(times)-1]
	}
	return record
}

// progress gives the function that counts a stage's finished units, or nil if nobody is listening.
func (e *execution) progress(id, units int) func() {
	if e.Progress == nil {
		return nil
	}
	sofar := *e.report
	sofar.Stages = slices.Clone(sofar.Stages)
	var mutex sync.Mutex
	done := -1
	finished := func() {
		mutex.Lock()
		defer mutex.Unlock()
		done = min(done+1, units) // a unit may run twice
		e.Progress(Progress{Stage: id, TasksDone: done, Tasks: units, Elapsed: time.Since(sofar.Start), Report: &sofar})
	}
	finished()
	return finished
}

// decide records what a rule did with a stage's measurements.
func (e *execution) decide(s *stage, rule settings.Key[bool], format string, args ...any) *Decision {
	record := &e.report.Stages[s.id]
	record.Decisions = append(record.Decisions, Decision{Rule: rule.Name, Reason: fmt.Sprintf(format, args...)})
	return &record.Decisions[len(record.Decisions)-1]
}

package adaptive

import (
	"slices"
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/cluster"
)

// updateReport changes the report, which all branches share.
func (e *execution) updateReport(change func(*Report)) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	change(e.report)
	e.snapshot = nil
}

// ReportScan implements rules.Scheduler.
func (e *execution) ReportScan(summary Scan) {
	e.updateReport(func(r *Report) { r.Scans = append(r.Scans, summary) })
}

// ReportDecision implements rules.Scheduler. A stage that an earlier query has kept is not in this query's report.
func (e *execution) ReportDecision(s *rules.Stage, decision Decision) {
	e.updateReport(func(r *Report) {
		if state := e.stages[s.ID]; state != nil {
			record := &r.Stages[state.record]
			record.Decisions = append(record.Decisions, decision)
		}
	})
}

func newRecord(work cluster.Stage, outcome cluster.Outcome, inputs []*rules.Stage, elapsed time.Duration) Stage {
	record := Stage{
		ID: work.ID, root: work.Root, TasksPlanned: work.Root.Units(), Timeline: outcome.Timeline,
		BytesIn: outcome.BytesIn, RowsOut: outcome.RowsOut, ShuffleBytes: outcome.Stats.Bytes, SpillBytes: outcome.SpillBytes,
		Wait: outcome.Wait, Run: outcome.Run, Elapsed: elapsed, Notes: outcome.Notes,
	}
	for _, input := range inputs {
		record.Inputs = append(record.Inputs, input.ID)
		record.BytesIn += input.Bytes
	}
	var times []time.Duration
	for _, run := range record.Timeline {
		record.RowsIn += run.Rows
		if !run.Interrupted {
			times = append(times, run.Elapsed)
		}
	}
	record.Tasks = len(times)
	if n := len(times); n > 0 {
		slices.Sort(times)
		record.Median = (times[(n-1)/2] + times[n/2]) / 2
		record.Slowest = times[n-1]
	}
	return record
}

// unfinishedAt finds a running stage in r.Unfinished.
func (r *Report) unfinishedAt(stage int) int {
	return slices.IndexFunc(r.Unfinished, func(s Stage) bool { return s.ID == stage })
}

// trackProgress announces a stage, and gives the function that counts its finished units. It gives nil if nobody listens.
func (e *execution) trackProgress(stage, units int) func() {
	if e.query.Progress == nil {
		return nil
	}
	done := 0
	announce := func(finished int) {
		e.progressMutex.Lock()
		defer e.progressMutex.Unlock()
		done = min(done+finished, units) // A unit may run twice.
		report := e.reportSoFar(stage, done)
		e.query.Progress(Progress{Stage: stage, TasksDone: done, Tasks: units, Elapsed: time.Since(report.Start), Report: report})
	}
	announce(0)
	return func() { announce(1) }
}

// reportSoFar records how many tasks of a running stage are done, and gives a copy of the report that no later change affects.
func (e *execution) reportSoFar(stage, done int) *Report {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.report.Unfinished[e.report.unfinishedAt(stage)].Tasks = done
	if e.snapshot == nil {
		snapshot := *e.report
		snapshot.Stages = slices.Clone(snapshot.Stages)
		snapshot.Rules = slices.Clone(snapshot.Rules)
		e.snapshot = &snapshot
	}
	report := *e.snapshot
	report.Unfinished = slices.Clone(e.report.Unfinished)
	return &report
}

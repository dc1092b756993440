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
		ID: work.ID, root: work.Root, Tasks: len(outcome.Timeline), Timeline: outcome.Timeline,
		BytesIn: outcome.BytesIn, RowsOut: outcome.RowsOut, ShuffleBytes: outcome.Stats.Bytes, SpillBytes: outcome.SpillBytes,
		Wait: outcome.Wait, Run: outcome.Run, Elapsed: elapsed, Notes: outcome.Notes,
	}
	for _, input := range inputs {
		record.Inputs = append(record.Inputs, input.ID)
		record.BytesIn += input.Bytes
	}
	times := make([]time.Duration, record.Tasks)
	for i, run := range record.Timeline {
		times[i] = run.Elapsed
		record.RowsIn += run.Rows
	}
	if len(times) > 0 {
		slices.Sort(times)
		record.Median, record.Slowest = times[len(times)/2], times[len(times)-1]
	}
	return record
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
		report := e.reportSoFar()
		e.query.Progress(Progress{Stage: stage, TasksDone: done, Tasks: units, Elapsed: time.Since(report.Start), Report: report})
	}
	announce(0)
	return func() { announce(1) }
}

// reportSoFar gives a copy of the report that no later change affects.
func (e *execution) reportSoFar() *Report {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.snapshot == nil {
		snapshot := *e.report
		snapshot.Stages = slices.Clone(snapshot.Stages)
		snapshot.Rules = slices.Clone(snapshot.Rules)
		e.snapshot = &snapshot
	}
	return e.snapshot
}

package adaptive

import (
	"time"

	"github.com/shoal-engine/shoal/adaptive/rules"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
)

// Report says what a query did.
type Report struct {
	Start    time.Time
	Elapsed  time.Duration
	Queued   time.Duration // before it was admitted
	Rows     int64         // handed to the caller
	Stages   []Stage       // in the order in which they ended
	Scans    []Scan
	Files    []plan.WrittenFile
	Rules    settings.RuleTimes // the time that each rule took to plan, without the stages that it ran
	Restarts int                // after the loss of an executor; the rest describes the last run
}

// Stage is the work between two shuffles.
type Stage struct {
	ID     int   // unique among the queries of a statement
	Inputs []int // the stages whose output it read
	root   *plan.Node

	Tasks                    int // units of work: row groups, or groups of shuffle partitions
	RowsIn, BytesIn          int64
	RowsOut                  int64
	ShuffleBytes, SpillBytes int64
	Wait, Run                time.Duration // summed over workers: for a slot, and in one
	Elapsed                  time.Duration
	Slowest, Median          time.Duration // of the tasks
	Timeline                 []TaskRun
	Decisions                []Decision // taken from what this stage measured
	Notes                    []string   // on a cluster: why it ran on the driver, and what was retried
}

// TaskRun places one task in time.
type TaskRun = cluster.TaskRun

// Decision is one change that a rule made to the plan: see [rules.Decision].
type Decision = rules.Decision

// Scan says what one scan read, and what it could skip.
type Scan = scan.Summary

// Plan shows the stage's operators as a tree.
func (s Stage) Plan() string { return Explain(s.root) }

// Decisions lists the decisions of all stages.
func (r *Report) Decisions() []Decision {
	var all []Decision
	for _, stage := range r.Stages {
		all = append(all, stage.Decisions...)
	}
	return all
}

// Progress says how far one running stage has come. Several stages may run at the same time.
type Progress struct {
	Stage            int
	TasksDone, Tasks int
	Elapsed          time.Duration
	Report           *Report // the stages that have finished; read-only, and may be kept
}

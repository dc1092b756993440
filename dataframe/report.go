package dataframe

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Report says what a query did.
type Report struct {
	Start      time.Time
	Elapsed    time.Duration
	Queued     time.Duration      // how long the query waited to be admitted
	Rows       int64              // handed to the caller
	Stages     []StageReport      // those that finished, in the order in which they did
	Unfinished []StageReport      // those that are still running, or that stopped before their end
	Scans      []ScanReport       // what each scan read and skipped
	Files      []plan.WrittenFile // those that the query wrote, each with its Path, Size and Rows
	Rules      settings.RuleTimes // the time that each rule took to plan, as a list of Rule and Elapsed
	Restarts   int                // after the loss of an executor; the other fields describe the last run
	LostRuns   []LostRun          // one for each restart
}

// engine gives the same report in the engine's own type. The conversion compiles only while both have the same fields.
func (r *Report) engine() *adaptive.Report { return (*adaptive.Report)(r) }

// String is the text of EXPLAIN ANALYZE.
func (r *Report) String() string { return r.engine().String() }

// Decisions lists the adaptive decisions of all stages.
func (r *Report) Decisions() []Decision { return r.engine().Decisions() }

// MarshalJSON writes the report as it stands in the files of the setting reports.dir.
func (r *Report) MarshalJSON() ([]byte, error) { return json.Marshal(r.engine()) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *Report) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, r.engine()) }

// Progress says how far one running stage has come. Several stages may run at the same time.
type Progress struct {
	Stage            int
	TasksDone, Tasks int
	Elapsed          time.Duration // since the query began
	Report           *Report       // what has been done so far; read-only, and may be kept
}

func progressOf(p adaptive.Progress) Progress {
	return Progress{p.Stage, p.TasksDone, p.Tasks, p.Elapsed, (*Report)(p.Report)}
}

// The engine fills in these parts of a report, so their fields are documented there. They are part of this package's API.
type (
	// StageReport says what the work between two shuffles did: see [adaptive.Stage].
	StageReport = adaptive.Stage
	// LostRun is a run of a query that was given up: see [adaptive.LostRun]. Its Report converts to a *[Report].
	LostRun = adaptive.LostRun
	// TaskRun places one of a stage's tasks in time: see [adaptive.TaskRun].
	TaskRun = adaptive.TaskRun
	// Decision is one change that an adaptive rule made, with its reason: see [adaptive.Decision].
	Decision = adaptive.Decision
	// ScanReport says how much one scan read, and how much it skipped: see [adaptive.Scan].
	ScanReport = adaptive.Scan
)

// LastReport holds the details of the query that ended last, or is nil before the first.
func (s *Session) LastReport() *Report { return s.lastReport.Load() }

func (s *Session) record(report *adaptive.Report) { s.lastReport.Store((*Report)(report)) }

// Explain shows the plan that an action would start from.
func (f *Frame) Explain(ctx context.Context) (text string, err error) {
	err = f.act(ctx, func(st *session.Statement, n *logical.Node) (err error) {
		text, err = query.Explain(st, n)
		return err
	})
	return text, err
}

// Run computes the frame, discards its rows, and says what that took.
func (f *Frame) Run(ctx context.Context) (report *Report, err error) {
	err = f.act(ctx, func(st *session.Statement, n *logical.Node) error {
		measured, err := query.Run(st, n, nil)
		report = (*Report)(measured)
		return err
	})
	return report, err
}

// Cost is what a query would scan, once columns, partitions and row groups have been pruned.
type Cost struct {
	Bytes int64
	Scans []ScanReport
}

// String gives the bytes and the number of scans.
func (c Cost) String() string {
	return fmt.Sprintf("%s in %d scans", settings.FormatSize(c.Bytes), len(c.Scans))
}

// DryRun says what the frame would scan, and runs nothing. Join keys and limits may save more.
func (f *Frame) DryRun(ctx context.Context) (cost Cost, err error) {
	err = f.act(ctx, func(st *session.Statement, n *logical.Node) (err error) {
		cost.Scans, err = query.DryRun(st, n)
		return err
	})
	for _, scan := range cost.Scans {
		cost.Bytes += scan.Bytes
	}
	return cost, err
}

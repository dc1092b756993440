package dataframe

import (
	"context"
	"fmt"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/settings"
)

// The engine fills these in, so their fields are documented there. They are part of this package's API.
type (
	// Report holds a query's execution details: see [adaptive.Report]. Its String is the text of EXPLAIN ANALYZE.
	Report = adaptive.Report
	// StageReport says what the work between two shuffles did: see [adaptive.Stage].
	StageReport = adaptive.Stage
	// LostRun is a run of a query that was given up: see [adaptive.LostRun].
	LostRun = adaptive.LostRun
	// TaskRun places one of a stage's tasks in time: see [adaptive.TaskRun].
	TaskRun = adaptive.TaskRun
	// Decision is one change that an adaptive rule made, with its reason: see [adaptive.Decision].
	Decision = adaptive.Decision
	// ScanReport says how much one scan read, and how much it skipped: see [adaptive.Scan].
	ScanReport = adaptive.Scan
	// Progress says how far a query has come: see [adaptive.Progress].
	Progress = adaptive.Progress
)

// LastReport holds the details of the query that ended last, or is nil before the first.
func (s *Session) LastReport() *Report { return s.lastReport.Load() }

func (s *Session) record(report *Report) { s.lastReport.Store(report) }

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
	err = f.act(ctx, func(st *session.Statement, n *logical.Node) (err error) {
		report, err = query.Run(st, n, nil)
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

// Package cluster runs a stage's tasks: in this process, or on executors.
package cluster

import (
	"context"
	"time"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// Cluster is somewhere that queries run.
type Cluster interface {
	Begin(ctx context.Context, query Query) (Job, error)
}

// Query is what all the stages of a query share.
type Query struct {
	Settings  settings.Values
	Functions *function.Env
	Files     format.Input
}

// Job runs one query's stages, and holds their output until it is released.
type Job interface {
	Shape() Shape
	// Run runs a stage whose inputs have finished.
	Run(ctx context.Context, stage Stage) (Outcome, error)
	// Inputs is the driver's own view of the finished stages.
	Inputs() *physical.Inputs
	// Release says that no later stage will read this one.
	Release(stage int)
	Close()
}

// Shape is what a job has to work with.
type Shape struct {
	Slots       int
	Distributed bool // a stage may be shared among processes
}

// Stage is a plan without inner exchanges. Its root is an Exchange with its Partitions settled,
// a Write, or else an operator whose rows go to Emit.
type Stage struct {
	ID   int
	Root *plan.Node
	// StopAfter, unless 0, says that only so many rows of the first units are needed.
	StopAfter int64
	// Emit borrows the result's batches, in order, on the goroutine that called Run.
	Emit func(*vector.Batch) error
	// Finished, if set, is told of each unit that ends, from any goroutine.
	Finished func()
}

// Outcome is what a stage, or one task of it, measured and made. It is plain data.
type Outcome struct {
	Stats            shuffle.Stats
	Files            []plan.WrittenFile
	BytesIn, RowsOut int64
	SpillBytes       int64
	PartialBypassed  bool
	Wait, Run        time.Duration // summed over workers: for a slot, and in one
	Timeline         []TaskRun
}

// TaskRun places the work on one unit in time.
type TaskRun struct {
	Task     int
	Executor string
	Worker   int
	Start    time.Time
	Elapsed  time.Duration
	Rows     int64 // that it read
}

// Package cluster runs a stage's tasks: in this process, or on executors.
package cluster

import (
	"context"
	"errors"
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
	// Explain says what of a query only the driver can run, if there are other processes.
	Explain(ctx context.Context, query Query) string
}

// ErrOutputLost says that a job cannot go on, since output is gone that might come out
// differently if it were made again. The query may begin again, if it has yielded no rows.
var ErrOutputLost = errors.New("a stage's output was lost")

// Query is what all the stages of a query share.
type Query struct {
	Plan      *plan.Node // before it is cut into stages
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
	Processes   int
	Memory      int64 // the least budget of any of them
	Distributed bool  // a stage may be shared among processes
}

// Share is the memory that a worker can count on.
func (s Shape) Share() int64 { return s.Memory / int64(max(s.Slots/s.Processes, 1)) }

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
	// Attempt, if set, is what the names of the stage's files end with.
	Attempt string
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
	Notes            []string // where it ran and what went wrong, if that is worth saying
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

// Package cluster runs the tasks of stages, in this process or on executors.
//
// A statement opens one [Job], which holds the output of all its stages. Each query of the statement gets a [Runner]
// from the job, and hands it stages whose inputs have finished. [Local] does all this in one process, and package
// driver does it on executors. Both end in a [Host], which runs a task's workers on the slots of its process.
package cluster

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

// Cluster is somewhere that statements run.
type Cluster interface {
	// NewJob opens a job, which must be closed. It contacts no executor until a query needs one.
	NewJob(ctx context.Context) Job
	// Explain says what of a query only the driver can run, if there are other processes.
	Explain(ctx context.Context, query Query) string
}

// Job holds the output of one statement's stages, so that any later stage of the statement can read it where it lies.
// The caller numbers the stages from 0, and uses no number twice. A Job is safe for concurrent use.
type Job interface {
	// Begin readies the job for a query. It fails if an executor cannot see the query's files.
	Begin(ctx context.Context, query Query) (Runner, error)
	// Release frees a stage's output, since no later stage will read it. A stage that failed must be released too.
	Release(stage int)
	// Close frees all output, and tells the executors the statement's outcome. No stage may be running.
	Close(outcome error)
}

// Runner runs the stages of one query.
type Runner interface {
	Shape() Shape
	// Run runs a stage whose inputs have finished. Several stages may run at the same time.
	// With an error, the outcome says how far the stage came.
	Run(ctx context.Context, stage Stage) (Outcome, error)
	// Inputs is the driver's own view of the job's finished stages.
	Inputs() *physical.Inputs
	// End follows the query's last stage, and removes any files that abandoned attempts have left.
	End()
}

// ErrOutputLost says that a query cannot go on, because output is gone that might come out differently
// if it were computed again. The query may begin again if it has yielded no rows.
var ErrOutputLost = errors.New("a stage's output was lost")

// LostError is ErrOutputLost for a known stage.
type LostError struct{ Stage int }

func (LostError) Error() string { return ErrOutputLost.Error() }
func (LostError) Unwrap() error { return ErrOutputLost }

// Query is what all the stages of a query share.
type Query struct {
	Plan      *plan.Node // before it is cut into stages
	Settings  settings.Values
	Functions *function.Env
	Files     format.Input
	Tenant    *Tenant // may be nil
	Origin    *Origin // nil if the query belongs to no statement that can be listed
}

// Origin is the statement to which a query belongs, as those who operate a cluster see it.
type Origin struct {
	ID     string
	Label  func() string // gives the statement's text, without secrets
	Start  time.Time
	Logger *slog.Logger // its records carry the ID
	Cancel func(reason string)
}

// Shape is what a query has to work with.
type Shape struct {
	Slots       int
	Processes   int
	Memory      int64 // the smallest budget of any process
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
	// UnitsAhead is the most units that a worker may take beyond its next one, so that it can fetch their rows in one request.
	// It must be 0 with Emit or StopAfter, which need the first units first.
	UnitsAhead int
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
	Task     int           `json:"task"`
	Executor string        `json:"executor,omitempty"`
	Worker   int           `json:"worker"`
	Start    time.Time     `json:"start"`
	Elapsed  time.Duration `json:"elapsed"`
	Rows     int64         `json:"rows"` // that it read
	// Interrupted says that the stage stopped before this task had finished.
	Interrupted bool `json:"interrupted,omitempty" msgpack:",omitempty"`
}

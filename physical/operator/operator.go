// Package operator is the contract that all physical operators keep.
//
// A stage's input is cut into numbered units: the row groups of a scan, or the partitions of a
// shuffle. Each worker of a task has its own tree of operators, and takes units from the task's
// queue in ascending order. A result's order is the order of the units, then of the rows in each.
package operator

import (
	"context"
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/function"
)

// Operator yields the rows of one unit at a time, and keeps its buffers from each to the next.
//
// Operators form a pull-based tree, which belongs to one worker and so needs no locks. The worker calls Start for a
// unit, and then Next until it gives nil. An operator owns its inputs, and closes them.
type Operator interface {
	// Start begins a unit, even if the last one was not read to its end.
	Start(unit int) error
	// Next yields 1 to vector.BatchRows rows, or nil at the unit's end. The batch is borrowed:
	// the caller must not change it, and it lasts until the next call.
	Next() (*vector.Batch, error)
	// Close frees what the operator and its inputs hold.
	Close()
}

// Sink is where one worker's rows end. It keeps its state across units.
//
// Each worker has its own Sink, and calls it from one goroutine. Whatever sinks share, such as a shuffle's output,
// does its own locking.
type Sink interface {
	// Start begins a unit.
	Start(unit int) error
	// Add borrows a batch.
	Add(batch *vector.Batch) error
	// End follows a unit's last batch.
	End() error
	// Flush follows the worker's last unit, unless the task has failed.
	Flush() error
	// Close frees what the sink holds.
	Close()
}

// Task is what the workers of one attempt at a task share.
//
// Its fields are read-only once the workers have started, apart from the atomic Metrics.
type Task struct {
	Context   context.Context
	Settings  settings.Values
	Functions *function.Env
	Files     format.Input // without Options
	Memory    memory.Budget
	Team      parallel.Team // for what is prepared before the workers start
	Units     []int         // those that the task covers, ascending
	Workers   int           // how many share them
	Attempt   string        // unique to this attempt, for the names of files
	Metrics   Metrics
}

// Metrics are counted by a task's operators.
type Metrics struct {
	BytesIn, RowsOut, SpillBytes atomic.Int64
	PartialBypassed              atomic.Bool
}

// Worker is one goroutine of a task.
type Worker struct {
	*Task
	Functions *function.Env // the task's, with this worker's Wait
	Position  function.Position
	RowsIn    int64 // that its leaves have read
	// UnitsAhead is how many of the units that follow the present one this worker has taken too.
	UnitsAhead int
	// Wait runs a blocking call with the worker's slot given up, so that waiting cannot starve others.
	Wait func(block func())
	// Yield is called between batches by whatever makes them. It lets other queries have the slot
	// in their turn, and fails once the query is cancelled.
	Yield func() error
}

// NewWorker makes one of the task's workers.
func (t *Task) NewWorker(wait func(block func()), yield func() error) *Worker {
	functions := *t.Functions
	functions.Wait = wait
	return &Worker{Task: t, Functions: &functions, Wait: wait, Yield: yield}
}

// Drain passes the rest of an operator's unit to each.
func Drain(input Operator, each func(*vector.Batch) error) error {
	for {
		batch, err := input.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := each(batch); err != nil {
			return err
		}
	}
}

// CountIn records rows that a leaf has read.
func (w *Worker) CountIn(rows int) { w.RowsIn += int64(rows) }

// Share is each worker's part of the budget.
func (t *Task) Share() memory.Budget { return t.Memory / memory.Budget(max(t.Workers, 1)) }

// MostHeld is the most bytes of rows that one operator of a worker should hold at once.
// The operator's index, and buffers that grow by doubling, take a few times as much.
func (t *Task) MostHeld() int64 {
	return max(int64(t.Share())/4, 4*settings.RuleThresholds.Get(t.Settings).SmallestUnitBytes)
}

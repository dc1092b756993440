package physical

import (
	"context"
	"fmt"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/join"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/scan"
	"github.com/shoal-engine/shoal/shuffle"
)

// Stages reaches the output of a job's finished stages, wherever it is.
type Stages interface {
	// Describe gives a stage's columns, and runs that cover its rows in their order.
	Describe(stage int) (types.Schema, []Run)
	NewReader(ctx context.Context, stage int) SliceReader
}

// SliceReader is an operator whose units are slices of a stage's output.
type SliceReader interface {
	// Start begins a slice. following are those that the caller expects to start next, which may be fetched along with it.
	Start(slice shuffle.Slice, following ...shuffle.Slice) error
	Next() (*vector.Batch, error)
	Close()
}

// Inputs gives the tasks of a job in one process access to its finished stages. A stage that is broadcast is fetched
// and indexed once, however many tasks use it, and stays in memory until it is released. Inputs is safe for concurrent use.
type Inputs struct {
	stages     Stages
	mutex      sync.Mutex
	broadcasts map[int]*broadcast
}

type broadcast struct {
	sync.Mutex
	rows     *vector.Batch
	tables   map[string]*join.Table
	sets     map[int]*keys.Set
	reserved *memory.Reservation
	released bool
}

// NewInputs makes the Inputs of one job.
func NewInputs(stages Stages) *Inputs {
	return &Inputs{stages: stages, broadcasts: map[int]*broadcast{}}
}

// Release frees what was built from a stage.
func (in *Inputs) Release(stage int) {
	in.mutex.Lock()
	b := in.broadcasts[stage]
	delete(in.broadcasts, stage)
	in.mutex.Unlock()
	if b != nil {
		b.Lock()
		defer b.Unlock()
		b.reserved.Release()
		b.released = true
	}
}

// withBroadcast calls use with a stage's rows in one batch, under its lock.
func (in *Inputs) withBroadcast(task *operator.Task, stage int, use func(b *broadcast)) error {
	in.mutex.Lock()
	b := in.broadcasts[stage]
	if b == nil {
		b = &broadcast{tables: map[string]*join.Table{}, sets: map[int]*keys.Set{}, reserved: task.Memory.Reserve()}
		in.broadcasts[stage] = b
	}
	in.mutex.Unlock()
	b.Lock()
	defer b.Unlock()
	if b.released {
		// A cancelled task has lost a race with Release, so nobody else would return what it reserves.
		defer b.reserved.Release()
	}
	if b.rows == nil {
		rows, err := fetch(task, in.stages, stage)
		if err != nil {
			return err
		}
		b.rows = rows
		b.reserved.Resize(rows.Size())
	}
	use(b)
	return nil
}

func (in *Inputs) table(task *operator.Task, stage int, keyColumns []int) (table *join.Table, err error) {
	err = in.withBroadcast(task, stage, func(b *broadcast) {
		name := fmt.Sprint(keyColumns)
		table = b.tables[name]
		if table == nil {
			table = join.NewTable(task.Team, b.rows, keyColumns, vector.NewPermanentDictID)
			b.tables[name] = table
			b.reserved.Resize(b.reserved.Bytes() + table.Size())
		}
	})
	return table, err
}

// Scan gives a scan the keys that its KeyFilters name.
func (in *Inputs) Scan(task *operator.Task, op *plan.Scan) (scan.Scan, error) {
	s := scan.Scan{Scan: op, Functions: task.Functions, Input: task.Files}
	for _, filter := range op.KeyFilters {
		err := in.withBroadcast(task, filter.Stage, func(b *broadcast) {
			if b.sets[filter.Key] == nil {
				b.sets[filter.Key] = keys.NewSet(task.Team, b.rows.Columns[filter.Key])
			}
			s.Keys = append(s.Keys, b.sets[filter.Key])
		})
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

type shuffleRead struct {
	SliceReader
	worker *operator.Worker
	op     *plan.ShuffleRead
}

func (s *shuffleRead) Start(unit int) error {
	following := s.op.Slices[unit+1:]
	following = following[:min(len(following), s.worker.UnitsAhead)]
	return s.SliceReader.Start(s.op.Slices[unit], following...)
}

func (s *shuffleRead) Next() (*vector.Batch, error) {
	batch, err := s.SliceReader.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	s.worker.CountIn(batch.Len)
	return batch, s.worker.Yield()
}

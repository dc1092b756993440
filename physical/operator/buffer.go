package operator

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Buffer holds a whole unit, for an operator that must see all its rows first.
// The exchange below such an operator keeps units within the budget.
type Buffer struct {
	*vector.Batch
	store interface {
		Reset()
		Append(*vector.Batch)
	}
	reserved *memory.Reservation
	room     int // the rows for which it makes room at once, since growing step by step leaves as much garbage again
}

// NewBuffer makes an empty Buffer of flat columns.
func NewBuffer(w *Worker, schema types.Schema) Buffer {
	rows := vector.NewBatch(schema)
	return Buffer{Batch: rows, store: rows, reserved: w.Memory.Reserve()}
}

// NewCodedBuffer makes a Buffer that keeps small dictionaries. unitRows is the length of an average unit, or 0.
func NewCodedBuffer(w *Worker, schema types.Schema, unitRows int) Buffer {
	const mostRoom, columnBytes = 1 << 20, 64
	room := min(unitRows+unitRows/8, mostRoom, int(w.MostHeld())/(columnBytes*max(len(schema), 1)))
	rows := vector.NewCollector(schema)
	return Buffer{Batch: &rows.Batch, store: rows, reserved: w.Memory.Reserve(), room: room}
}

// copiesHeld counts what a Buffer's rows cost beyond their size: columns that grow by doubling, and a sorted copy or its order.
const copiesHeld = 2

// NoLimit lets LoadUpTo load any amount.
const NoLimit = math.MaxInt64

// Load replaces the contents with one unit of input.
func (b Buffer) Load(input Operator, unit int) error {
	if err := input.Start(unit); err != nil {
		return err
	}
	_, err := b.LoadUpTo(input, NoLimit)
	return err
}

// LoadUpTo replaces the contents with the next batches of input. It stops early once it holds more than limit bytes.
func (b Buffer) LoadUpTo(input interface{ Next() (*vector.Batch, error) }, limit int64) (complete bool, err error) {
	b.store.Reset()
	defer func() { b.reserved.Resize(max(b.reserved.Bytes(), copiesHeld*b.Size())) }()
	for limit == NoLimit || b.Size() <= limit {
		batch, err := input.Next()
		if batch == nil || err != nil {
			return true, err
		}
		wasShort := b.Len < vector.BatchRows
		b.store.Append(batch)
		if wasShort && b.Len >= vector.BatchRows {
			b.Expect(b.room)
		}
	}
	return false, nil
}

// Close returns the memory to the budget.
func (b Buffer) Close() { b.reserved.Release() }

// Read passes one whole unit of input to each.
func Read(input Operator, unit int, each func(*vector.Batch) error) error {
	if err := input.Start(unit); err != nil {
		return err
	}
	return Drain(input, each)
}

// Cursor cuts a number of rows into batches.
type Cursor struct{ at, end int }

// Over starts a cursor over n rows.
func Over(n int) Cursor { return Cursor{end: n} }

// Next gives the next range, which is empty at the end.
func (c *Cursor) Next() (from, to int) { return c.NextFor(1) }

// NextFor is Next for rows that will be copied, and have so many columns. It gives fewer of them if they are very wide.
func (c *Cursor) NextFor(columns int) (from, to int) {
	from, c.at = c.at, min(c.at+vector.RowsFor(columns), c.end)
	return from, c.at
}

// Reducer is the core of an operator that has a partial and a final step, such as an aggregate or a top-N. It reduces
// the rows that are added to a summary. The final step is a second Reducer, which takes the partial steps' summaries
// as its input. A Reducer belongs to one worker.
type Reducer interface {
	// Add borrows a batch.
	Add(batch *vector.Batch) error
	// Next yields the summary of what was added, then nil.
	Next() (*vector.Batch, error)
	// Reset forgets everything, and keeps the buffers.
	Reset()
	// Len is the number of rows in the summary, and Size about its bytes.
	Len() int
	Size() int64
}

// Package join is the hash join, for every kind of join and either build side.
//
// One side's rows become a Table, and the other side's batches stream through it. A Broadcast join shares one table
// among all workers, and a shuffled join makes one for each unit. A join without keys is a table with one key,
// in which a candidateIndex serves the condition's inequalities.
package join

import (
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
)

// Table is a build side, indexed by key. It numbers the distinct keys, and lists the rows of each key together.
// It does not own the rows. Once filled it is only read, so workers share it without locks.
type Table struct {
	rows    *vector.Batch
	keys    *keys.Table
	starts  []int32 // where each key's rows begin in byKey; nil if key i is just row i
	byKey   []int32
	hasNull bool     // in the first key
	dictIDs []uint64 // for each column

	mostRowsPerKey int32 // 0 if no key repeats

	ids, startRoom []int32 // buffers for the next fill
}

// Larger columns get no dictionary id. Few of their rows would recur, and an operator that cached
// its work on their entries would hold much memory.
const (
	largestDictionary      = 1 << 18
	largestDictionaryBytes = 8 << 20
)

// NewTable indexes rows, which must not change while the table is in use. newID gives the ids
// under which their columns are dictionaries.
func NewTable(rows *vector.Batch, keyColumns []int, newID func() uint64) *Table {
	t := new(Table)
	t.fill(rows, keyColumns, newID)
	t.ids = nil
	return t
}

// fill indexes rows in place of those before, and reuses the buffers.
func (t *Table) fill(rows *vector.Batch, keyColumns []int, newID func() uint64) {
	columns := new(vector.Batch).Pick(rows, keyColumns)
	if t.keys == nil {
		t.keys = keys.NewTable(columns.Types())
	}
	t.rows, t.starts, t.byKey, t.mostRowsPerKey = rows, nil, t.byKey[:0], 0
	t.dictIDs = make([]uint64, len(rows.Columns))
	for i, column := range rows.Columns {
		if rows.Len <= largestDictionary && column.Size() <= largestDictionaryBytes {
			t.dictIDs[i] = newID()
		}
	}
	if len(keyColumns) > 0 {
		t.hasNull = columns.Columns[0].Flat(new(vector.Vector)).HasNull()
	}
	t.ids = t.keys.Build(columns.Columns, rows.Len, t.ids)
	if t.keys.Len() == rows.Len {
		return
	}
	// This is a counting sort of the rows by key.
	starts := memory.ExtendZero(t.startRoom[:0], t.keys.Len()+2)
	for _, id := range t.ids {
		starts[id+2]++
	}
	for i := 2; i < len(starts); i++ {
		t.mostRowsPerKey = max(t.mostRowsPerKey, starts[i])
		starts[i] += starts[i-1]
	}
	t.starts, t.startRoom, t.byKey = starts, starts, memory.Resize(t.byKey, rows.Len)
	for row, id := range t.ids {
		t.byKey[starts[id+1]] = int32(row)
		starts[id+1]++
	}
}

// Size is about the bytes of the index, without the rows.
func (t *Table) Size() int64 { return t.keys.Size() + 4*int64(len(t.starts)+len(t.byKey)) }

// prefetch loads the rows of some keys in loops without branches, so that their cache misses overlap.
func (t *Table) prefetch(ids []int32) {
	if len(t.starts) < 1<<15 {
		return
	}
	var sum int32
	for _, id := range ids {
		sum += t.byKey[t.starts[id&^(id>>31)]]
	}
	vector.Keep(uint64(sum))
}

// marks records which build rows have found a match, for all the workers that probe.
type marks []atomic.Uint32

func newMarks(rows int) marks { return make(marks, rows/32+1) }

func (m marks) has(row int32) bool { return m[row>>5].Load()>>(row&31)&1 != 0 }

// set reports whether the row was marked already.
func (m marks) set(row int32) bool {
	return m.has(row) || m[row>>5].Or(1<<(row&31))>>(row&31)&1 != 0
}

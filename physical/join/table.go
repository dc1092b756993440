// Package join is the hash join, for every kind of join and either build side.
//
// One side's rows become a Table, and the other side's batches stream through it. A Broadcast join shares one table
// among all workers, and a shuffled join makes one for each unit. A join without keys is a table with one key,
// in which a candidateIndex serves the condition's inequalities.
package join

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/parallel"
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

	lists   listSizes
	indexes sync.Map // of a broadcast table: the *candidateIndex of each *plan.Node that joins it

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
func NewTable(team parallel.Team, rows *vector.Batch, keyColumns []int, newID func() uint64) *Table {
	t := new(Table)
	t.fill(team, rows, keyColumns, newID)
	t.ids = nil
	return t
}

// fill indexes rows in place of those before, and reuses the buffers. A table that a team has filled is not filled again.
func (t *Table) fill(team parallel.Team, rows *vector.Batch, keyColumns []int, newID func() uint64) {
	columns := new(vector.Batch).Pick(rows, keyColumns)
	if t.keys == nil {
		t.keys = keys.NewTable(columns.Types())
	}
	t.rows, t.starts, t.byKey, t.lists = rows, nil, t.byKey[:0], listSizes{}
	t.dictIDs = make([]uint64, len(rows.Columns))
	for i, column := range rows.Columns {
		if rows.Len <= largestDictionary && column.Size() <= largestDictionaryBytes {
			t.dictIDs[i] = newID()
		}
	}
	if len(keyColumns) > 0 {
		t.hasNull = rows.Len > 0 && hasNull(columns.Columns[0])
	}
	if team.Helps(rows.Len) && len(keyColumns) > 0 {
		t.ids = t.keys.BuildShared(team, columns.Columns, rows.Len)
	} else {
		t.ids = t.keys.Build(columns.Columns, rows.Len, t.ids)
	}
	areUnique := parallel.Map(team, rows.Len, func(from, to int) bool { return ascendsFrom(int32(from), t.ids[from:to]) })
	if slices.Contains(areUnique, false) {
		t.groupRows(team, t.ids)
	}
}

func hasNull(v *vector.Vector) bool {
	entries, _ := v.Entry(0)
	return entries.HasNull() && v.Flat(new(vector.Vector)).HasNull()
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

package window

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/sort"
)

// Leaders drops, before the shuffle, rows that cannot rank among the first few of their partition.
type Leaders struct {
	op          *plan.Leaders
	table       *keys.Table
	kept, spare *vector.Batch // with the partition's id as a last column
	last        []int32       // by partition: 1 + the row of kept that others must not come after, or 0
	trimAt      int
	sorter      sort.Sorter
	ids, rows   []int32
	flat, idsOf vector.Vector
	view, out   vector.Batch
	reading     bool
	cursor      operator.Cursor
}

// NewLeaders makes one worker's reducer for a node.
func NewLeaders(node *plan.Node) *Leaders {
	op := node.Op.(*plan.Leaders)
	schema := append(node.Schema[:len(node.Schema):len(node.Schema)], types.Field{Type: types.Int})
	return &Leaders{op: op, table: keys.NewTable(plan.Pick(schema, op.Keys).Types()), kept: vector.NewBatch(schema), spare: vector.NewBatch(schema)}
}

// Add takes in rows.
func (l *Leaders) Add(batch *vector.Batch) error {
	l.ids = l.table.Insert(l.view.Pick(batch, l.op.Keys).Columns, batch.Len, l.ids)
	l.last, l.rows = memory.ExtendZero(l.last, l.table.Len()), l.rows[:0]
	l.idsOf.Reset(types.Int, batch.Len)
	first := l.op.Order[0]
	key, limits := batch.Columns[first.Column].Flat(&l.flat), l.kept.Columns[first.Column]
	plain := key.Class == limits.Class && len(key.Nulls)+len(limits.Nulls) == 0
	for row, id := range l.ids {
		last := int(l.last[id]) - 1
		switch {
		case last < 0:
		case plain && key.Class == vector.Ints && isAfter(key.Ints[row], limits.Ints[last], first.Descending),
			plain && key.Class == vector.Floats && isAfter(key.Floats[row], limits.Floats[last], first.Descending),
			vector.CompareRows(batch, row, l.kept, last, l.op.Order) > 0:
			continue
		}
		l.rows, l.idsOf.Ints[row] = append(l.rows, int32(row)), int64(id)
	}
	l.view.Columns = append(append(l.view.Columns[:0], batch.Columns...), &l.idsOf)
	if l.kept.AppendRows(&l.view, l.rows); l.kept.Len > l.trimAt {
		l.trim()
	}
	return nil
}

func isAfter[T int64 | float64](x, limit T, descending bool) bool {
	if descending {
		return x < limit
	}
	return x > limit
}

// trim keeps each partition's first rows, and those that tie with the last of them.
func (l *Leaders) trim() {
	idColumn := len(l.kept.Columns) - 1
	ids := l.kept.Columns[idColumn].Ints
	l.rows = l.rows[:0]
	previous, taken := int64(-1), 0
	for _, row := range l.sorter.Order(l.kept, append([]plan.SortKey{{Column: idColumn}}, l.op.Order...)) {
		if ids[row] != previous {
			previous, taken = ids[row], 0
		}
		if taken++; taken <= l.op.Count || vector.CompareRows(l.kept, int(row), l.kept, int(l.rows[len(l.rows)-1]), l.op.Order) == 0 {
			if l.rows = append(l.rows, row); taken == l.op.Count {
				l.last[previous] = int32(len(l.rows))
			}
		}
	}
	l.spare.Reset()
	l.spare.AppendRows(l.kept, l.rows)
	l.kept, l.spare, l.trimAt = l.spare, l.kept, 2*len(l.rows)+vector.BatchRows
}

// Pass hands a batch on as it is, for a partial step that is not reducing.
func (l *Leaders) Pass(batch *vector.Batch) (*vector.Batch, error) { return batch, nil }

// Next yields the rows that are left.
func (l *Leaders) Next() (*vector.Batch, error) {
	if !l.reading {
		l.reading, l.cursor = true, operator.Over(l.kept.Len)
	}
	if from, to := l.cursor.Next(); from < to {
		return l.out.Slice(&vector.Batch{Columns: l.kept.Columns[:len(l.kept.Columns)-1]}, from, to), nil
	}
	return nil, nil
}

// Reset forgets the rows.
func (l *Leaders) Reset() {
	l.table.Reset()
	l.kept.Reset()
	l.last, l.trimAt, l.reading = l.last[:0], 0, false
}

// Len is the number of rows held.
func (l *Leaders) Len() int { return l.kept.Len }

// Size is about their bytes.
func (l *Leaders) Size() int64 { return l.table.Size() + 2*l.kept.Size() }

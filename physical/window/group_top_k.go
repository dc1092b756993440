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

// GroupTopK drops, before the shuffle, rows that cannot rank among the first few of their partition.
// It collects rows, and from time to time sorts them and trims each partition to its first few. The last row that
// a partition keeps then turns most later rows away with one comparison.
type GroupTopK struct {
	op          *plan.GroupTopK
	table       *keys.Table
	kept, spare *vector.Batch // with the partition's id as a last column
	last        []int32       // by partition: 1 + the row of kept that others must not come after, or 0
	trimAt      int           // the rows of kept at which it is trimmed
	trimAtBytes int64         // or its size
	sorter      sort.Sorter
	ids, rows   []int32
	flat, idsOf vector.Vector
	view, out   vector.Batch
	reading     bool
	cursor      operator.Cursor
}

// NewGroupTopK makes one worker's reducer for a node.
func NewGroupTopK(node *plan.Node) *GroupTopK {
	op := node.Op.(*plan.GroupTopK)
	schema := append(node.Schema[:len(node.Schema):len(node.Schema)], types.Field{Type: types.Int})
	table := keys.NewTable(plan.Pick(schema, op.Keys).Types())
	return &GroupTopK{op: op, table: table, kept: vector.NewBatch(schema), spare: vector.NewBatch(schema)}
}

// Add takes in rows.
func (g *GroupTopK) Add(batch *vector.Batch) error {
	g.ids = g.table.Insert(g.view.Pick(batch, g.op.Keys).Columns, batch.Len, g.ids)
	g.last, g.rows = memory.ExtendZero(g.last, g.table.Len()), g.rows[:0]
	g.idsOf.Reset(types.Int, batch.Len)
	first := g.op.Order[0]
	key := batch.Columns[first.Column].Flat(&g.flat)
	limits := g.kept.Columns[first.Column]
	plain := key.Class == limits.Class && len(key.Nulls)+len(limits.Nulls) == 0
	for row, id := range g.ids {
		last := int(g.last[id]) - 1
		switch {
		case last < 0:
		case plain && key.Class == vector.Ints && isAfter(key.Ints[row], limits.Ints[last], first.Descending),
			plain && key.Class == vector.Floats && isAfter(key.Floats[row], limits.Floats[last], first.Descending),
			vector.CompareRows(batch, row, g.kept, last, g.op.Order) > 0:
			continue
		}
		g.rows, g.idsOf.Ints[row] = append(g.rows, int32(row)), int64(id)
	}
	g.view.Columns = append(append(g.view.Columns[:0], batch.Columns...), &g.idsOf)
	g.kept.AppendRows(&g.view, g.rows)
	if g.kept.Len > g.trimAt || g.kept.Size() > g.trimAtBytes {
		g.trim()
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
func (g *GroupTopK) trim() {
	idColumn := len(g.kept.Columns) - 1
	ids := g.kept.Columns[idColumn].Ints
	g.rows = g.rows[:0]
	previous, taken := int64(-1), 0
	for _, row := range g.sorter.Order(g.kept, append([]plan.SortKey{{Column: idColumn}}, g.op.Order...)) {
		if ids[row] != previous {
			previous, taken = ids[row], 0
		}
		taken++
		if taken <= g.op.Count || vector.CompareRows(g.kept, int(row), g.kept, int(g.rows[len(g.rows)-1]), g.op.Order) == 0 {
			g.rows = append(g.rows, row)
			if taken == g.op.Count {
				g.last[previous] = int32(len(g.rows))
			}
		}
	}
	g.spare.Reset()
	g.spare.AppendRows(g.kept, g.rows)
	g.kept, g.spare, g.trimAt = g.spare, g.kept, 2*len(g.rows)+vector.BatchRows
	g.trimAtBytes = 2*g.kept.Size() + vector.BatchBytes
}

// Bypass returns the batch as it is, for a partial step that is not reducing.
func (g *GroupTopK) Bypass(batch *vector.Batch) (*vector.Batch, error) { return batch, nil }

// Next yields the rows that are left.
func (g *GroupTopK) Next() (*vector.Batch, error) {
	if !g.reading {
		g.reading, g.cursor = true, operator.Over(g.kept.Len)
	}
	if from, to := g.cursor.Next(); from < to {
		return g.out.Slice(&vector.Batch{Columns: g.kept.Columns[:len(g.kept.Columns)-1]}, from, to), nil
	}
	return nil, nil
}

// Reset forgets the rows.
func (g *GroupTopK) Reset() {
	g.table.Reset()
	g.kept.Reset()
	g.last, g.trimAt, g.reading = g.last[:0], 0, false
}

// Len is the number of rows held.
func (g *GroupTopK) Len() int { return g.kept.Len }

// Size is about their bytes.
func (g *GroupTopK) Size() int64 { return g.table.Size() + 2*g.kept.Size() }

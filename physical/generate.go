package physical

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/operator"
	"github.com/shoal-engine/shoal/physical/plan"
)

// generate makes a row of each element of an array, or each entry of a map.
type generate struct {
	operator.Operator
	worker *operator.Worker
	op     *plan.Generate

	kept        vector.Batch   // of the batch in hand
	collections *vector.Vector // nil when it is used up
	row, done   int            // the next row, and how many of its elements have been yielded

	rows, elements  []int32
	flat, positions vector.Vector
	repeated, parts vector.Batch
	out             vector.Batch
}

func (g *generate) Start(unit int) error {
	g.collections = nil
	return g.Operator.Start(unit)
}

func (g *generate) Next() (*vector.Batch, error) {
	for g.rows = g.rows[:0]; len(g.rows) == 0; g.list() {
		if g.collections == nil || g.row == g.kept.Len {
			batch, err := g.Operator.Next()
			if batch == nil || err != nil {
				return nil, err
			}
			g.kept.Pick(batch, g.op.Keep)
			g.collections = batch.Columns[g.op.Column].Flat(&g.flat)
			g.row = 0
			g.done = 0
		}
	}
	g.out.Len, g.out.Columns = len(g.rows), append(g.out.Columns[:0], g.repeated.Take(&g.kept, g.rows).Columns...)
	if g.op.Position {
		g.out.Columns = append(g.out.Columns, &g.positions)
	}
	g.out.Columns = append(g.out.Columns, g.takeElements().Columns...)
	return &g.out, g.worker.Yield()
}

// list fills rows, elements and positions for one batch. The position is NULL where there is no element.
func (g *generate) list() {
	// Most lists are short, and a loop of varying length is mispredicted, so this many elements are always written.
	const ahead = 4
	most := vector.RowsFor(len(g.op.Keep))
	rows, elements := memory.Resize(g.rows, most+ahead), memory.Resize(g.elements, most+ahead)
	g.positions.Reset(types.Int, most)
	spans, row, n := g.collections.Spans[:g.kept.Len], g.row, 0
	for done := g.done; row < len(spans) && n < most; row, done = row+1, 0 {
		left := (spans[row].Len() - done) & (vector.Bit(g.collections.IsNull(row)) - 1)
		if g.op.Outer && left == 0 {
			g.positions.SetNull(n)
			rows[n], elements[n] = int32(row), 0
			n++
			continue
		}
		count, first, r := min(left, most-n), int32(spans[row].Offset()+done), int32(row)
		*(*[ahead]int32)(rows[n:]) = [ahead]int32{r, r, r, r}
		*(*[ahead]int32)(elements[n:]) = [ahead]int32{first, first + 1, first + 2, first + 3}
		for i := ahead; i < count; i++ {
			rows[n+i], elements[n+i] = r, first+int32(i)
		}
		n += count
		g.done = 0
		if count < left {
			g.done = done + count
			break
		}
	}
	g.row, g.rows, g.elements = row, rows[:n], elements[:n]
	g.positions.Truncate(n)
	if g.op.Position {
		for i, element := range g.elements {
			g.positions.Ints[i] = int64(int(element) - spans[rows[i]].Offset())
		}
	}
}

func (g *generate) takeElements() *vector.Batch {
	var children vector.Batch
	for _, child := range g.collections.Children {
		switch {
		case child.Len == 0: // Every row is an outer one, and needs some element to point at.
			child = vector.Of(child.Type, vector.Null)
		case len(g.positions.Nulls) == 0:
			child = child.Coded()
		}
		children.Columns = append(children.Columns, child)
	}
	for _, part := range g.parts.Take(&children, g.elements).Columns {
		part.AddNulls(g.positions.Nulls)
	}
	return &g.parts
}

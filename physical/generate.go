package physical

import (
	"github.com/shoal-engine/shoal/dataframe/types"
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
	most := vector.RowsFor(len(g.op.Keep))
	g.elements = g.elements[:0]
	g.positions.Reset(types.Int, vector.BatchRows)
	for ; g.row < g.kept.Len && len(g.rows) < most; g.row, g.done = g.row+1, 0 {
		span := g.collections.Spans[g.row]
		if g.collections.IsNull(g.row) || span.Len() == 0 {
			if g.op.Outer {
				g.positions.SetNull(len(g.rows))
				g.rows, g.elements = append(g.rows, int32(g.row)), append(g.elements, 0)
			}
			continue
		}
		for ; g.done < span.Len() && len(g.rows) < most; g.done++ {
			g.positions.Ints[len(g.rows)] = int64(g.done)
			g.rows, g.elements = append(g.rows, int32(g.row)), append(g.elements, int32(span.Offset()+g.done))
		}
		if g.done < span.Len() {
			break
		}
	}
	g.positions.Truncate(len(g.rows))
}

func (g *generate) takeElements() *vector.Batch {
	children := vector.Batch{Columns: g.collections.Children}
	if children.Columns[0].Len == 0 { // every row is an outer one, and needs some element to point at
		children.Columns = nil
		for _, child := range g.collections.Children {
			children.Columns = append(children.Columns, vector.Of(child.Type, vector.Null))
		}
	}
	for _, part := range g.parts.Take(&children, g.elements).Columns {
		part.AddNulls(g.positions.Nulls)
	}
	return &g.parts
}

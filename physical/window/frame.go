package window

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// frames gives each row's frame as the rows from starts up to ends. It is empty where ends is not past starts.
type frames struct{ starts, ends []int32 }

func (f *frames) find(rows *sortedRows, call plan.WindowCall) {
	f.starts, f.ends = memory.Resize(f.starts, rows.Len), memory.Resize(f.ends, rows.Len)
	rows.eachPartition(func(from, to int) {
		rows.edges(f.starts, from, to, call.Start, call.Range, 0)
		rows.edges(f.ends, from, to, call.End, call.Range, 1)
	})
}

// edges finds one edge of the frames of a partition. past is 1 for the end, which lies beyond the frame.
func (r *sortedRows) edges(edges []int32, from, to int, bound plan.FrameBound, byRange bool, past int) {
	switch {
	case bound.Kind == plan.Unbounded:
		for row := from; row < to; row++ {
			edges[row] = int32(from + past*(to-from))
		}
	case !byRange:
		offset := int(min(max(bound.Rows, -1<<31), 1<<31))
		for row := from; row < to; row++ {
			edges[row] = int32(min(max(row+offset+past, from), to))
		}
	case bound.Kind == plan.CurrentRow:
		for start := from; start < to; {
			end := r.peersEnd(start)
			for row := start; row < end; row++ {
				edges[row] = int32(start + past*(end-start))
			}
			start = end
		}
	default:
		r.valueEdges(edges, from, to, bound.Column, past)
	}
}

// valueEdges walks each edge on from the last row's. It may step back: adding months does not keep order within a day.
func (r *sortedRows) valueEdges(edges []int32, from, to, column, past int) {
	key := r.orderBy[0]
	values := &vector.Batch{Columns: r.Columns[key.Column:]}
	limits := &vector.Batch{Columns: r.Columns[column:]}
	order := []plan.SortKey{{Descending: key.Descending, NullsLast: key.NullsLast}}
	for row, at := from, from; row < to; row++ {
		for at < to && vector.CompareRows(values, at, limits, row, order) < past {
			at++
		}
		for at > from && vector.CompareRows(values, at-1, limits, row, order) >= past {
			at--
		}
		edges[row] = int32(at)
	}
}

package window

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// frames gives each row's frame as the rows from starts up to ends. It is empty where ends is not past starts.
type frames struct{ starts, ends []int32 }

func (f *frames) find(rows *sortedRows, call plan.WindowCall) {
	f.starts = memory.Resize(f.starts, rows.Len)
	f.ends = memory.Resize(f.ends, rows.Len)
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

// valueEdges finds one edge of RANGE frames with an offset. The given column holds each row's limit.
// Each edge is sought from the edge of the row before. It may lie further back, since adding months does not keep order.
func (r *sortedRows) valueEdges(edges []int32, from, to, column, past int) {
	key := r.orderBy[0]
	values, limits := r.Columns[key.Column], r.Columns[column]
	if isPlainInts(values) && isPlainInts(limits) {
		intEdges(edges[:to], values.Ints[:to], limits.Ints, from, key.Descending, past)
		return
	}
	for row, at := from, from; row < to; row++ {
		for at < to && compareInOrder(values, at, limits, row, key) < past {
			at++
		}
		for at > from && compareInOrder(values, at-1, limits, row, key) >= past {
			at--
		}
		edges[row] = int32(at)
	}
}

func isPlainInts(v *vector.Vector) bool {
	return v.Dict == nil && v.Class == vector.Ints && len(v.Nulls) == 0
}

// intEdges is valueEdges for integers, dates and timestamps without NULLs.
func intEdges(edges []int32, values, limits []int64, from int, descending bool, past int) {
	flip := -int64(vector.Bit(descending))
	isShort := func(value, limit int64) bool { return value^flip < limit^flip || past == 1 && value == limit }
	for row, at := from, from; row < len(edges); row++ {
		for at < len(values) && isShort(values[at], limits[row]) {
			at++
		}
		for at > from && !isShort(values[at-1], limits[row]) {
			at--
		}
		edges[row] = int32(at)
	}
}

// compareInOrder compares row i of a and row j of b, in the direction of a sort key.
func compareInOrder(a *vector.Vector, i int, b *vector.Vector, j int, key plan.SortKey) int {
	a, i = a.Entry(i)
	b, j = b.Entry(j)
	reversed := key.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = key.NullsLast
	}
	if reversed {
		return vector.Compare(b, j, a, i)
	}
	return vector.Compare(a, i, b, j)
}

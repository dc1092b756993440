package write

import (
	"iter"

	"github.com/shoal-engine/shoal/internal/memory"
)

// grouping sorts rows by small ids, in time that does not depend on how many ids there are.
type grouping struct {
	places  []int32 // for each id; 0 between calls
	present []int32
	rows    []int32
}

// of yields each id that occurs, all of which are below count, with its rows in ascending order.
func (g *grouping) of(ids []int32, count int) iter.Seq2[int32, []int32] {
	return func(yield func(int32, []int32) bool) {
		g.places, g.present = memory.ExtendZero(g.places, count), g.present[:0]
		g.rows = memory.Resize(g.rows, len(ids))
		for _, id := range ids {
			g.places[id]++
			if g.places[id] == 1 {
				g.present = append(g.present, id)
			}
		}
		var start int32
		for _, id := range g.present {
			g.places[id], start = start, start+g.places[id]
		}
		for row, id := range ids {
			g.rows[g.places[id]] = int32(row)
			g.places[id]++
		}
		start, more := 0, true
		for _, id := range g.present {
			end := g.places[id]
			g.places[id], start, more = 0, end, more && yield(id, g.rows[start:end])
		}
	}
}

package join

import (
	"slices"

	"github.com/shoal-engine/shoal/internal/parallel"
)

const minTreeFanOut = 8

// minTree finds the next value of a list that is within a limit, in logarithmic time. Level 0 is the list,
// and each value of a higher level is the least of minTreeFanOut values of the level below.
type minTree [][]int64

func newMinTree(team parallel.Team, values []int64) minTree {
	tree := minTree{values}
	for len(values) > minTreeFanOut {
		above := make([]int64, (len(values)+minTreeFanOut-1)/minTreeFanOut)
		team.Chunks(len(above), func(from, to int) {
			for node := from; node < to; node++ {
				above[node] = slices.Min(values[node*minTreeFanOut : min((node+1)*minTreeFanOut, len(values))])
			}
		})
		tree = append(tree, above)
		values = above
	}
	return tree
}

// next is the first position from from up to to whose value is at most limit. It is to if there is none.
func (t minTree) next(from, to int32, limit int64) int32 {
	level, node, width := 0, int(from), 1 // the node covers width values of the list
	for node*width < int(to) {
		switch {
		case t[level][node] > limit:
			node++
			if node%minTreeFanOut == 0 && level+1 < len(t) {
				level, node, width = level+1, node/minTreeFanOut, width*minTreeFanOut
			}
		case level > 0:
			level, node, width = level-1, node*minTreeFanOut, width/minTreeFanOut
		default:
			return int32(node)
		}
	}
	return to
}

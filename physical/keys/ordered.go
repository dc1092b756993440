package keys

import (
	"math"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// staysOrdered reports whether the words can be numbered with no table, as sorted data allows.
func (x *index) staysOrdered(words [][]int64) bool {
	if x.mode > ordered || len(words) != 2 || words[1] != nil {
		x.hasDecreased = true
		return false
	}
	keys, floor := words[0], int64(math.MinInt64)
	if x.count > 0 {
		floor = x.last
	}
	stays := isNonDecreasing(keys, floor)
	x.hasDecreased = x.hasDecreased || !stays || x.hasLast && keys[0] < x.last
	return stays
}

func (x *index) insertOrdered(keys []int64, ids []int32) {
	w := &x.words[0]
	values := memory.Extend(w.values, x.count+len(ids))
	if x.count == 0 {
		x.mode, w.used, values[0], x.count = ordered, true, keys[0], 1
	}
	id := x.count - 1
	last := values[id]
	for i, key := range keys[:len(ids)] {
		id += vector.Bit(key != last)
		values[id], ids[i], last = key, int32(id), key
	}
	x.count, x.last, x.hasLast, w.values = id+1, last, true, values[:id+1]
}

// isNonDecreasing reports whether no key is less than the one before it, nor the first less than floor.
func isNonDecreasing(keys []int64, floor int64) bool {
	for _, key := range keys {
		if key < floor {
			return false
		}
		floor = key
	}
	return true
}

package aggregate

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	sampledRows   = 96
	leastRunShare = 3 // runs are worth finding if one row in this many repeats the one before
)

// runs finds neighbouring rows with the same keys, as a join leaves them, so that only the first is looked up.
// It compares codes and spans, not what they stand for, so it may miss some.
type runs struct {
	starts []bool
	heads  []int32
	taken  vector.Batch
}

// collapse returns the first row of each run, or nil if the runs are short.
func (r *runs) collapse(keys *vector.Batch) *vector.Batch {
	if keys.Len < 2*sampledRows || len(keys.Columns) == 0 || !r.find(keys, sampledRows) || !r.find(keys, keys.Len) {
		return nil
	}
	return r.taken.Take(keys, r.heads)
}

func (r *runs) find(keys *vector.Batch, n int) bool {
	r.starts = memory.ExtendZero(r.starts[:0], n)
	r.starts[0] = true
	for _, v := range keys.Columns {
		if v.Dict != nil {
			markChanges(r.starts, v.Codes)
			continue
		}
		if len(v.Nulls) > 0 {
			markChanges(r.starts, v.Nulls)
		}
		switch v.Class {
		case vector.Ints:
			markChanges(r.starts, v.Ints)
		case vector.Floats:
			markChanges(r.starts, v.Floats)
		case vector.Strings:
			markChanges(r.starts, v.Spans)
		default:
			return false
		}
	}
	r.heads = vector.Where(r.heads, r.starts, true)
	return len(r.heads) <= n-n/leastRunShare
}

func markChanges[T comparable](starts []bool, values []T) {
	flags, last := memory.Bytes(starts), values[0]
	for i, x := range values[:len(flags)] {
		flags[i] |= byte(vector.Bit(x != last))
		last = x
	}
}

// spread gives each row the group of its run, reusing groups.
func (r *runs) spread(groups, ofRuns []int32) []int32 {
	groups = memory.Resize(groups, len(r.starts))
	run := -1
	for i, starts := range r.starts {
		run += vector.Bit(starts)
		groups[i] = ofRuns[run]
	}
	return groups
}

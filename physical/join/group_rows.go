package join

import (
	"iter"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

// groupRows fills starts and byKey from each row's key id. The rows of a key stay in their order.
//
// This is a counting sort. A team first divides the rows among buckets of neighboring ids, and then sorts each bucket.
func (t *Table) groupRows(team parallel.Team, ids []int32) {
	t.startRoom = parallel.Zeros(team, t.startRoom, t.keys.Len()+1)
	t.starts, t.byKey = t.startRoom, memory.Extend(t.byKey[:0], len(ids))
	if !team.Helps(len(ids)) {
		oneRun := func(yield func([]int32, []int32) bool) { yield(ids, vector.AllRows(len(ids))) }
		t.lists = sortBucket(t, 0, t.keys.Len(), 0, oneRun)
		return
	}
	shift := parallel.ShiftFor(t.keys.Len())
	buckets := parallel.Divide(team, len(ids), shift, func(from int, keys []uint64) {
		for i, id := range ids[from : from+len(keys)] {
			keys[i] = uint64(id)
		}
	})
	var measured [parallel.BucketCount]listSizes
	team.Each(len(measured), func(b int) {
		endID := min((b+1)<<shift, t.keys.Len())
		measured[b] = sortBucket(t, b<<shift, endID, buckets.RowsBefore(b), buckets.Runs(b))
	})
	for _, lists := range measured {
		t.lists.count += lists.count
		t.lists.longest = max(t.lists.longest, lists.longest)
	}
}

// listSizes describes the lists of rows that share a key. There may be fewer of them than ids, which can have gaps.
type listSizes struct {
	count   int
	longest int32
}

// sortBucket places the rows whose ids lie in a range, from start on in byKey. It sets the ends of those keys, and
// measures their lists. runs yields the ids with their rows.
func sortBucket[ID int32 | uint64](t *Table, firstID, endID int, start int32, runs iter.Seq2[[]ID, []int32]) (lists listSizes) {
	next := t.starts[1:] // It holds each key's count, then the place for its next row, and so at last its end.
	for ids := range runs {
		for _, id := range ids {
			next[id]++
		}
	}
	at := start
	for id := firstID; id < endID; id++ {
		lists.count += vector.Bit(next[id] > 0)
		lists.longest = max(lists.longest, next[id])
		next[id], at = at, at+next[id]
	}
	for ids, rows := range runs {
		for i, id := range ids {
			t.byKey[next[id]] = rows[i]
			next[id]++
		}
	}
	return lists
}

package join

import (
	"math/bits"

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
		t.lists = t.sortBucket(ids, bucket{rows: vector.AllRows(len(ids)), endID: t.keys.Len()})
		return
	}
	buckets := divideByID(team, ids, t.keys.Len())
	measured := make([]listSizes, len(buckets))
	team.Each(len(buckets), func(b int) { measured[b] = t.sortBucket(ids, buckets[b]) })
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

// bucket is the rows whose ids lie in a range.
type bucket struct {
	rows           []int32
	firstID, endID int
	start          int32 // of its rows in byKey
}

// sortBucket places a bucket's rows, sets the ends of its keys, and measures their lists.
func (t *Table) sortBucket(ids []int32, b bucket) (lists listSizes) {
	next := t.starts[1:] // It holds each key's count, then the place for its next row, and so at last its end.
	for _, row := range b.rows {
		next[ids[row]]++
	}
	at := b.start
	for id := b.firstID; id < b.endID; id++ {
		lists.count += vector.Bit(next[id] > 0)
		lists.longest = max(lists.longest, next[id])
		next[id], at = at, at+next[id]
	}
	for _, row := range b.rows {
		t.byKey[next[ids[row]]] = row
		next[ids[row]]++
	}
	return lists
}

// divideByID makes up to 256 buckets, in each of which the rows ascend.
func divideByID(team parallel.Team, ids []int32, idCount int) []bucket {
	const bucketBits = 8
	shift := max(bits.Len(uint(idCount))-bucketBits, 0)
	places := parallel.Map(team, len(ids), func(from, to int) (counts [1 << bucketBits]int32) {
		for _, id := range ids[from:to] {
			counts[uint8(id>>shift)]++
		}
		return counts
	})
	rows := memory.Uncleared[int32](len(ids), len(ids))
	buckets := make([]bucket, (idCount-1)>>shift+1)
	var at int32
	for b := range buckets {
		start := at
		for chunk := range places {
			places[chunk][b], at = at, at+places[chunk][b]
		}
		buckets[b] = bucket{rows: rows[start:at], firstID: b << shift, endID: min((b+1)<<shift, idCount), start: start}
	}
	team.Chunks(len(ids), func(from, to int) {
		next := &places[from/parallel.ChunkRows]
		for row := from; row < to; row++ {
			b := uint8(ids[row] >> shift)
			rows[next[b]] = int32(row)
			next[b]++
		}
	})
	return buckets
}

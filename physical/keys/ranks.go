package keys

import (
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// ranks gives ids to a fixed set of integer keys, with a bitmap over their range and a running count for each 32
// values. A key's rank, which is the number of smaller keys, is a perfect hash: nothing collides, and nearby keys
// share a cache line.
type ranks struct {
	low    int64
	blocks []rankBlock // the last is empty, and answers for values out of range
	ids    []int32     // by rank; nil if the keys arrived in order, so that a rank is an id
	count  int
}

// rankBlock covers 32 values.
type rankBlock struct {
	present uint32
	before  int32
}

const (
	smallestRanked = 1 << 16 // a narrower range indexes an array that stays in the cache
	sparsestRanked = 256     // values of the range for each row; a hash table is smaller past this
	// Keys out of order jump about the bitmap, and need an array of ids as well.
	densestUnordered, sparsestUnordered = 4, 32
)

// newRanks sets ids to the id of each key, or returns nil if another layout suits them better.
func newRanks(keys []int64, ids []int32) *ranks {
	low, high := vector.Extremes(keys)
	span, ordered := uint64(high-low), isNonDecreasing(keys, low)
	gap := span / uint64(len(keys))
	if span < smallestRanked || gap > sparsestRanked || !ordered && (gap < densestUnordered || gap > sparsestUnordered) {
		return nil
	}
	r := &ranks{low: low, blocks: memory.Make[rankBlock](int(span/32+2), int(span/32+2))}
	for _, key := range keys {
		r.blocks[uint64(key-low)/32].present |= 1 << (uint64(key-low) % 32)
	}
	for i := range r.blocks {
		r.blocks[i].before = int32(r.count)
		r.count += bits.OnesCount32(r.blocks[i].present)
	}
	r.find(keys, ids)
	if !ordered {
		r.numberByArrival(ids)
	}
	return r
}

// numberByArrival turns the ranks of the rows into ids.
func (r *ranks) numberByArrival(rows []int32) {
	r.ids = memory.Make[int32](r.count, r.count)
	memory.Fill(r.ids, -1)
	var next int32
	for i, rank := range rows {
		if r.ids[rank] < 0 {
			r.ids[rank] = next
			next++
		}
		rows[i] = r.ids[rank]
	}
}

func (r *ranks) find(keys []int64, ids []int32) {
	blocks, low, last := r.blocks, r.low, uint64(len(r.blocks)-1)
	for i, key := range keys[:len(ids)] {
		offset := uint64(key - low)
		block := blocks[min(offset/32, last)]
		upToKey := block.present << (31 - offset%32)
		ids[i] = (block.before + int32(bits.OnesCount32(upToKey)) - 1) | ^(int32(upToKey) >> 31)
	}
	if byRank := r.ids; byRank != nil {
		for i, rank := range ids {
			ids[i] = byRank[max(rank, 0)] | rank>>31
		}
	}
}

func (r *ranks) size() int64 { return int64(8*len(r.blocks) + 4*len(r.ids)) }

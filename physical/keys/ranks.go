package keys

import (
	"math/bits"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
)

// ranks gives ids to a fixed set of integer keys, with a bitmap over their range and a running count for each 32
// values. A key's rank, which is the number of smaller keys, is a perfect hash: nothing collides, and nearby keys
// share a cache line.
type ranks struct {
	low    int64
	blocks []rankBlock // the last is empty, and answers for values out of range
	ids    []int32     // by rank, plus 1; nil if the keys arrived in order, so that a rank is an id
	count  int
}

// rankBlock covers 32 values. Its low half has a bit for each, and its high half counts the keys before them.
type rankBlock = uint64

const (
	smallestRanked = 1 << 16 // a narrower range indexes an array that stays in the cache
	sparsestRanked = 256     // values of the range for each row; a hash table is smaller past this
	// Keys out of order jump about the bitmap, and need an array of ids as well.
	densestUnordered, sparsestUnordered = 4, 32
)

// newRanks sets ids to the id of each key, or returns nil if another layout suits them better.
func newRanks(team parallel.Team, keys []int64, ids []int32) *ranks {
	low, high, ordered := rangeOf(team, keys)
	span := uint64(high - low)
	gap := span / uint64(len(keys))
	if span < smallestRanked || gap > sparsestRanked || !ordered && (gap < densestUnordered || gap > sparsestUnordered) {
		return nil
	}
	r := &ranks{low: low, blocks: parallel.Zeros[rankBlock](team, nil, int(span/32+2))}
	setBits(team, r.blocks, len(keys), ordered, func(from int, positions []uint64) {
		for i, key := range keys[from : from+len(positions)] {
			offset := uint64(key - low)
			positions[i] = offset/32*64 + offset%32
		}
	})
	r.countKeys(team)
	team.Chunks(len(keys), func(from, to int) { r.find(keys[from:to], ids[from:to]) })
	switch {
	case ordered:
	case team.Helps(len(keys)):
		r.numberByRow(team, ids)
	default:
		r.numberByArrival(ids)
	}
	return r
}

// countKeys gives each block its running count.
func (r *ranks) countKeys(team parallel.Team) {
	befores := parallel.Map(team, len(r.blocks), func(from, to int) (count int) {
		for _, block := range r.blocks[from:to] {
			count += bits.OnesCount64(block)
		}
		return count
	})
	r.count = parallel.Offsets(befores)
	team.Chunks(len(r.blocks), func(from, to int) {
		before := befores[from/parallel.ChunkRows]
		for i, block := range r.blocks[from:to] {
			r.blocks[from+i] |= uint64(before) << 32
			before += bits.OnesCount64(block)
		}
	})
}

// numberByRow turns the ranks of the rows into ids as Table.BuildShared gives them.
func (r *ranks) numberByRow(team parallel.Team, rows []int32) {
	r.ids = parallel.Zeros[int32](team, nil, r.count)
	fillArray(team, r.ids, rows, func(from int, keys []uint64) {
		for i, rank := range rows[from : from+len(keys)] {
			keys[i] = uint64(rank)
		}
	})
}

// numberByArrival turns the ranks of the rows into ids.
func (r *ranks) numberByArrival(rows []int32) {
	r.ids = memory.Make[int32](r.count, r.count)
	var count int32
	for i, rank := range rows {
		if r.ids[rank] == 0 {
			count++
			r.ids[rank] = count
		}
		rows[i] = r.ids[rank] - 1
	}
}

func (r *ranks) find(keys []int64, ids []int32) {
	blocks, low, last := r.blocks, r.low, uint64(len(r.blocks)-1)
	for i, key := range keys[:len(ids)] {
		offset := uint64(key - low)
		block := blocks[min(offset/32, last)]
		upToKey := uint32(block) << (31 - offset%32)
		ids[i] = (int32(block>>32) + int32(bits.OnesCount32(upToKey)) - 1) | ^(int32(upToKey) >> 31)
	}
	if byRank := r.ids; byRank != nil {
		for i, rank := range ids {
			ids[i] = (byRank[max(rank, 0)] - 1) | rank>>31
		}
	}
}

func (r *ranks) size() int64 { return int64(8*len(r.blocks) + 4*len(r.ids)) }

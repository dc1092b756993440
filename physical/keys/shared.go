package keys

import (
	"math/bits"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

// BuildShared is [Table.Build] for a new table of many rows, which a team inserts at the same time.
//
// The members cannot agree on a count of the keys so far, so a key's id is the number of whichever of its rows claims
// its slot first, by compare-and-swap. Ids then have gaps where keys repeat, and Len is only a bound on them. In return
// the table needs no copy of the keys: it reads them from columns, which must not change. It can never be reset.
func (t *Table) BuildShared(team parallel.Team, columns []*vector.Vector, n int) (ids []int32) {
	words := make([][]int64, 2*len(columns))
	for i, c := range t.columns {
		flat := vector.Flatten(team, columns[i])
		if c.interner != nil {
			words[2*i] = c.interner.internShared(team, flat)
		} else {
			words[2*i], words[2*i+1] = c.encodeShared(team, flat)
		}
	}
	ids = memory.Uncleared[int32](n, n)
	t.index.count = n
	if t.isInterned() {
		team.Chunks(n, func(from, to int) { narrow(ids[from:to], words[0][from:to]) })
		return ids
	}
	if len(words) == 2 && words[1] == nil {
		if t.ranks = newRanks(team, words[0], ids); t.ranks != nil {
			return ids
		}
	}
	t.index.buildShared(team, words, ids)
	return ids
}

// encodeShared gives the words and the NULL flags of a whole flat column that needs no interner.
func (c *column) encodeShared(team parallel.Team, v *vector.Vector) (words, nulls []int64) {
	if v.Class == vector.Ints && len(v.Nulls) == 0 {
		return v.Ints[:v.Len], nil
	}
	words = memory.Uncleared[int64](v.Len, v.Len)
	if v.HasNull() {
		nulls = parallel.Zeros[int64](team, nil, v.Len)
	}
	encode := func(from, to int, insert bool) {
		var part vector.Vector
		part.Slice(v, from, to)
		partWords, partNulls := new(encoder).encode(c, &part, insert)
		copy(words[from:], partWords[:to-from])
		if partNulls != nil {
			copy(nulls[from:], partNulls)
		}
	}
	encode(0, min(v.Len, vector.BatchRows), true) // This settles the word that stands for NULL.
	team.Chunks(v.Len, func(from, to int) { encode(from, to, false) })
	return words, nulls
}

// internShared fills an empty interner with a whole flat column, and gives each row's id.
func (in *interner) internShared(team parallel.Team, v *vector.Vector) []int64 {
	in.values, in.keys, in.isShared = v, v, true
	if v.Class != vector.Strings {
		in.keys = vector.Concat(team, parallel.Map(team, v.Len, func(from, to int) *vector.Vector { return keyBytes(v, from, to) }))
	}
	in.slots = parallel.Zeros[uint64](team, nil, 1<<bits.Len(uint(2*v.Len-1)))
	ids := memory.Uncleared[int64](v.Len, v.Len)
	team.Chunks(v.Len, func(from, to int) {
		for ; from < to; from += prefetchRows {
			in.claimAll(from, ids[from:min(from+prefetchRows, to)])
		}
	})
	return ids
}

// keyBytes gives the bytes by which some rows are compared.
func keyBytes(v *vector.Vector, from, to int) *vector.Vector {
	keys := vector.New(types.Binary, 0)
	var key []byte
	for row := from; row < to; row++ {
		key = vector.AppendKey(key[:0], v, row)
		keys.AppendBytes(key)
	}
	return keys
}

// claimAll sets ids for the rows from first on. It hashes them all before it probes, so that cache misses overlap.
func (in *interner) claimAll(first int, ids []int64) {
	var hashes [prefetchRows]uint64
	for i := range ids {
		hashes[i] = hashBytes(in.keys.Bytes(first + i))
	}
	var sum uint64
	for _, hash := range hashes[:len(ids)] {
		sum += atomic.LoadUint64(&in.slots[int(hash>>32)&(len(in.slots)-1)])
	}
	vector.Keep(sum)
	for i := range ids {
		ids[i] = int64(in.claim(int32(first+i), hashes[i]))
	}
}

func (in *interner) claim(row int32, hash uint64) (id int32) {
	if in.values.IsNull(int(row)) {
		if atomic.LoadInt32(&in.null) < 0 {
			atomic.CompareAndSwapInt32(&in.null, -1, row)
		}
		return atomic.LoadInt32(&in.null)
	}
	mask := len(in.slots) - 1
	for at := int(hash>>32) & mask; ; at = (at + 1) & mask {
		slot := &in.slots[at]
		if atomic.LoadUint64(slot) == 0 && atomic.CompareAndSwapUint64(slot, 0, hash>>32<<32|uint64(row+1)) {
			return row
		}
		taken := atomic.LoadUint64(slot)
		if other := int32(taken) - 1; taken>>32 == hash>>32 && in.keys.Text(int(other)) == in.keys.Text(int(row)) {
			return other
		}
	}
}

// buildShared lays an empty index out for all the rows of words, which it keeps, and sets each row's id.
func (x *index) buildShared(team parallel.Team, words [][]int64, ids []int32) {
	ranges := make([][]int64, len(words))
	for j, values := range words {
		if values != nil {
			low, high := extremes(team, values)
			ranges[j] = []int64{low, high}
			x.words[j] = word{used: true, values: values}
		}
	}
	x.count, x.rows, x.final = 0, len(ids), true
	x.plan(team, ranges, len(ids))
	x.count = len(ids)
	team.Chunks(len(ids), func(from, to int) {
		var keys [prefetchRows]uint64
		part := make([][]int64, len(words))
		for ; from < to; from += prefetchRows {
			n := min(prefetchRows, to-from)
			x.pack(sliceWords(part, words, from, from+n), keys[:n])
			if x.mode == direct {
				claimElements(x.array, keys[:n], int32(from), ids[from:from+n])
			} else {
				x.claimSlots(words, keys[:n], int32(from), ids[from:from+n])
			}
		}
	})
}

// claimElements sets the ids of the rows from first on, whose keys index an array of ids plus 1.
func claimElements[Key int32 | uint64](array []int32, keys []Key, first int32, ids []int32) {
	var sum int32
	for _, key := range keys {
		sum += atomic.LoadInt32(&array[key])
	}
	vector.Keep(uint64(sum))
	for i, key := range keys {
		element := &array[key]
		if atomic.LoadInt32(element) == 0 {
			atomic.CompareAndSwapInt32(element, 0, first+int32(i)+1)
		}
		ids[i] = atomic.LoadInt32(element) - 1
	}
}

// claimSlots is claimElements for a hash table.
func (x *index) claimSlots(words [][]int64, keys []uint64, first int32, ids []int32) {
	var sum int32
	for _, key := range keys {
		sum += atomic.LoadInt32(&x.slots[x.homeSlot(key)].id)
	}
	vector.Keep(uint64(sum))
	for i, key := range keys {
		ids[i] = x.claimSlot(words, key, first+int32(i))
	}
}

func (x *index) claimSlot(words [][]int64, key uint64, row int32) (id int32) {
	for at := x.homeSlot(key); ; at = (at + 1) & (len(x.slots) - 1) {
		s := &x.slots[at]
		if atomic.LoadInt32(&s.id) == 0 && atomic.CompareAndSwapInt32(&s.id, 0, row+1) {
			atomic.StoreUint64(&s.key, key)
			return row
		}
		// A key of 0 may be one that the slot's owner has yet to store, so only the words can tell.
		other, otherKey := atomic.LoadInt32(&s.id)-1, atomic.LoadUint64(&s.key)
		isExact := otherKey != 0 && x.mode == packed
		if otherKey == key && isExact || (otherKey == key || otherKey == 0) && x.equal(words, int(row), other) {
			return other
		}
	}
}

// extremes is [vector.Extremes] for a long list.
func extremes(team parallel.Team, values []int64) (low, high int64) {
	if !team.Helps(len(values)) {
		return vector.Extremes(values)
	}
	ends := make([]int64, 2*parallel.ChunksOf(len(values)))
	team.Chunks(len(values), func(from, to int) {
		at := 2 * (from / parallel.ChunkRows)
		ends[at], ends[at+1] = vector.Extremes(values[from:to])
	})
	return vector.Extremes(ends)
}

// bitSetter sets bits in words that other goroutines set bits in too. It writes a word once for each run of bits in
// it, because an atomic write is slow.
type bitSetter struct {
	word *uint64
	bits uint64
}

func (s *bitSetter) set(word *uint64, bits uint64) {
	if word != s.word {
		s.flush()
		s.word, s.bits = word, 0
	}
	s.bits |= bits
}

// flush must follow the last set.
func (s *bitSetter) flush() {
	if s.word != nil && atomic.LoadUint64(s.word)&s.bits != s.bits {
		atomic.OrUint64(s.word, s.bits)
	}
}

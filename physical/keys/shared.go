package keys

import (
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
)

// BuildShared is [Table.Build] for a new table of many rows, which a team inserts at the same time.
//
// Each member fills regions of the table that are its own (see [parallel.Buckets]). The members cannot agree on a count
// of the keys so far, so a key's id is the number of its first row. Ids then have gaps where keys repeat, and Len is only
// a bound on them. In return the table needs no copy of the keys: it reads them from columns, which must not change.
// It can never be reset.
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
	if v.HasNull() {
		in.null = int32(slices.Index(v.Nulls, true))
	}
	buckets := parallel.Divide(team, v.Len, 32+parallel.ShiftFor(len(in.slots)), func(from int, hashes []uint64) {
		for i := range hashes {
			hashes[i] = hashBytes(in.keys.Bytes(from + i))
		}
		numberRows(ids[from:from+len(hashes)], from)
	})
	fillSlots(team, buckets, len(in.slots), func(hashes []uint64, rows []int32, end int) int {
		return in.insertRows(hashes, rows, end, ids)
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

// insertRows is an inserter. It changes the ids of the rows whose values have come before.
func (in *interner) insertRows(hashes []uint64, rows []int32, end int, ids []int64) (inserted int) {
	slots, mask := in.slots, len(in.slots)-1
	for i, hash := range hashes {
		row := int(rows[i])
		if in.values.IsNull(row) {
			ids[row] = int64(in.null)
			continue
		}
		for at := int(hash>>32) & mask; ; at = (at + 1) & mask {
			if slots[at] == 0 {
				slots[at] = hash>>32<<32 | uint64(row+1)
				break
			}
			if first := int(uint32(slots[at])) - 1; slots[at]>>32 == hash>>32 && in.keys.Text(first) == in.keys.Text(row) {
				ids[row] = int64(first)
				break
			}
			if at+1 == end {
				return i
			}
		}
	}
	return len(hashes)
}

// buildShared lays an empty index out for all the rows of words, which it keeps, and sets each row's id.
func (x *index) buildShared(team parallel.Team, words [][]int64, ids []int32) {
	ranges := make([][]int64, len(words))
	for j, values := range words {
		if values != nil {
			low, high, _ := rangeOf(team, values)
			ranges[j] = []int64{low, high}
			x.words[j] = word{used: true, values: values}
		}
	}
	x.count, x.rows, x.final = 0, len(ids), true
	x.plan(team, ranges, len(ids))
	x.count = len(ids)
	keysOf := func(from int, keys []uint64) {
		x.pack(sliceWords(make([][]int64, len(words)), words, from, from+len(keys)), keys)
	}
	if x.mode == direct {
		fillArray(team, x.array, ids, keysOf)
		return
	}
	buckets := parallel.Divide(team, len(ids), int(x.shift)+parallel.ShiftFor(len(x.slots)), func(from int, keys []uint64) {
		keysOf(from, keys)
		numberRows(ids[from:from+len(keys)], from)
	})
	fillSlots(team, buckets, len(x.slots), func(keys []uint64, rows []int32, end int) int {
		return x.insertRows(words, keys, rows, end, ids)
	})
}

// insertRows is an inserter. It changes the ids of the rows whose keys have come before.
func (x *index) insertRows(words [][]int64, keys []uint64, rows []int32, end int, ids []int32) (inserted int) {
	slots, mask := x.slots, len(x.slots)-1
	for i, key := range keys {
		row := rows[i]
		for at := x.homeSlot(key); ; at = (at + 1) & mask {
			s := &slots[at]
			if s.id == 0 {
				*s = slot{key, row + 1}
				break
			}
			if s.key == key && (x.mode == packed || x.equal(words, int(row), s.id-1)) {
				ids[row] = s.id - 1
				break
			}
			if at+1 == end {
				return i
			}
		}
	}
	return len(keys)
}

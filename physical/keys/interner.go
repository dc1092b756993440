package keys

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// interner gives an id to each distinct value that does not fit in a word, such as a string. The id then stands for
// the value in the index.
type interner struct {
	values   *vector.Vector
	keys     *vector.Vector // the bytes that are compared: values itself for strings
	slots    []uint64       // 32 bits of hash, then the id plus 1
	null     int32          // NULL's id, or -1
	id       uint64         // the DictID of values while it has idLen rows
	idLen    int
	isShared bool // values is a column that the interner does not own; see Table.BuildShared
}

const fewestSlots = 64

// seed may differ between processes, since no hash leaves its interner.
var seed = maphash.MakeSeed()

func newInterner(t types.Type) *interner {
	in := &interner{values: vector.New(t, 0), slots: make([]uint64, fewestSlots), null: -1}
	in.keys = in.values
	if in.values.Class != vector.Strings {
		in.keys = vector.New(types.Binary, 0)
	}
	return in
}

func (in *interner) reset() {
	in.values.Reset(in.values.Type, 0)
	in.keys.Reset(in.keys.Type, 0)
	clear(in.slots)
	in.null, in.id = -1, 0
}

func (in *interner) size() int64 {
	if in.isShared {
		return 8 * int64(len(in.slots))
	}
	return in.values.Size() + 24*int64(in.values.Len)
}

// dictID returns the DictID of the interned values, or 0 if they are many. An id invites operators to compute
// something for every entry, which pays only for a small dictionary.
func (in *interner) dictID() uint64 {
	if in.values.Len > vector.BatchRows {
		return 0
	}
	if in.id == 0 || in.idLen != in.values.Len {
		in.id, in.idLen = vector.NewDictID(), in.values.Len
	}
	return in.id
}

// lookup gives the id of a row of a flat vector, or -1 if it is new and insert is false.
func (in *interner) lookup(v *vector.Vector, row int, insert bool, scratch *[]byte) int32 {
	switch {
	case v.IsNull(row):
		if in.null < 0 && insert {
			in.null = int32(in.values.Len)
			in.values.AppendNulls(1)
			in.keys.Grow(in.values.Len - in.keys.Len)
		}
		return in.null
	case v.Class == vector.Strings:
		return in.probe(v.Bytes(row), hashBytes(v.Bytes(row)), insert)
	}
	*scratch = vector.AppendKey((*scratch)[:0], v, row)
	id := in.probe(*scratch, hashBytes(*scratch), insert)
	if int(id) == in.values.Len {
		in.values.AppendRow(v, row)
	}
	return id
}

// lookupAll hashes all the strings before it probes, so that cache misses overlap.
func (in *interner) lookupAll(v *vector.Vector, words []int64, insert bool, scratch *[]byte) {
	if v.Class != vector.Strings {
		for i := range words {
			words[i] = int64(in.lookup(v, i, insert, scratch))
		}
		return
	}
	vector.PrefetchStrings(v.Data, v.Spans)
	for i := range words {
		if s := v.Spans[i]; s.Len() < 8 && s.Offset()+8 <= len(v.Data) {
			words[i] = int64(hashShort(binary.LittleEndian.Uint64(v.Data[s.Offset():]), s.Len()))
		} else {
			words[i] = int64(hashBytes(v.Bytes(i)))
		}
	}
	for from := 0; from < len(words); from += prefetchRows {
		in.lookupHashed(v, from, words[from:min(from+prefetchRows, len(words))], insert, scratch)
	}
}

// lookupHashed replaces the hashes of some strings with their ids. It first settles the strings that are known, and then
// the others, because a branch between the two would often be mispredicted.
func (in *interner) lookupHashed(v *vector.Vector, first int, words []int64, insert bool, scratch *[]byte) {
	var ids [prefetchRows]int32
	var rows [prefetchRows]uint8
	in.findByHash(words, &ids)
	n := 0
	for i := range words {
		rows[uint8(n)] = uint8(i)
		n += vector.Bit(ids[uint8(i)] >= 0)
	}
	spans := v.Spans[first : first+len(words)]
	unsettled := in.confirm(&ids, rows[:n], v.Data, spans)
	if len(v.Nulls) > 0 {
		for i, null := range v.Nulls[first : first+len(words)] {
			ids[uint8(i)] |= -int32(vector.Bit(null))
			unsettled = unsettled || null
		}
	}
	n = 0
	if insert || unsettled {
		for i := range words {
			rows[uint8(n)] = uint8(i)
			n += vector.Bit(ids[uint8(i)] < 0)
		}
	}
	for _, i := range rows[:n] {
		if row := first + int(i); v.IsNull(row) {
			ids[i] = in.lookup(v, row, insert, scratch)
		} else {
			ids[i] = in.probe(v.Bytes(row), uint64(words[i]), insert)
		}
	}
	for i := range words {
		words[i] = int64(ids[uint8(i)])
	}
}

// confirm compares the strings at some rows with those that their ids stand for. Where they differ, which means that
// their hashes collide, it sets the id to -1 and reports so.
func (in *interner) confirm(ids *[prefetchRows]int32, rows []uint8, data []byte, spans []vector.Span) (collided bool) {
	var known [prefetchRows]vector.Span
	for _, row := range rows {
		known[row] = in.keys.Spans[ids[row]]
	}
	knownData := in.keys.Data
	if len(in.slots) > cachedSlots && len(knownData) > 0 {
		var sum byte
		for _, row := range rows {
			sum += knownData[min(known[row].Offset(), len(knownData)-1)] + knownData[min(known[row].End(), len(knownData)-1)]
		}
		vector.Keep(uint64(sum))
	}
	for _, row := range rows {
		a, b := known[row], spans[row]
		if string(knownData[a.Offset():a.End()]) != string(data[b.Offset():b.End()]) {
			ids[row], collided = -1, true
		}
	}
	return collided
}

// findByHash finds the first id with each hash, or -1. Its loops have no branches
// on what they load, so that the cache misses overlap.
func (in *interner) findByHash(hashes []int64, ids *[prefetchRows]int32) {
	var open [prefetchRows]uint8
	for i := range hashes {
		open[uint8(i)] = uint8(i)
	}
	slots, mask := in.slots, len(in.slots)-1
	if len(slots) > cachedSlots {
		var sum uint64
		for _, hash := range hashes {
			sum += slots[int(hash>>32)&mask]
		}
		vector.Keep(sum)
	}
	for step, n := 0, len(hashes); n > 0; step++ {
		left := open[:n]
		n = 0
		for _, i := range left {
			high := uint64(hashes[i]) >> 32
			slot := slots[(int(high)+step)&mask]
			ids[i], open[uint8(n)] = int32(slot)-1, i
			n += vector.Bit(slot>>32 != high) & vector.Bit(slot != 0)
		}
	}
}

// expect sizes an empty interner for the given number of values. It caps the size, because the values may prove to
// repeat.
func (in *interner) expect(values int) {
	if size := 1 << bits.Len(uint(2*min(values, largestReused))); size > len(in.slots) {
		in.slots = memory.Make[uint64](size, size)
	}
}

func (in *interner) probe(key []byte, hash uint64, insert bool) int32 {
	mask := len(in.slots) - 1
	at := int(hash>>32) & mask
	for ; in.slots[at] != 0; at = (at + 1) & mask {
		if slot := in.slots[at]; slot>>32 == hash>>32 && bytes.Equal(in.keys.Bytes(int(uint32(slot))-1), key) {
			return int32(slot) - 1
		}
	}
	if !insert {
		return -1
	}
	id := in.keys.AppendBytes(key)
	in.slots[at] = hash>>32<<32 | uint64(id+1)
	if 2*id > mask {
		in.grow()
	}
	return int32(id)
}

func (in *interner) grow() {
	old := in.slots
	in.slots = memory.Make[uint64](2*len(old), 2*len(old))
	mask := len(in.slots) - 1
	for _, slot := range old {
		if slot != 0 {
			at := int(slot>>32) & mask
			for in.slots[at] != 0 {
				at = (at + 1) & mask
			}
			in.slots[at] = slot
		}
	}
}

func hashBytes(b []byte) uint64 {
	if len(b) >= 8 {
		return maphash.Bytes(seed, b)
	}
	var word [8]byte
	copy(word[:], b)
	return hashShort(binary.LittleEndian.Uint64(word[:]), len(b))
}

func hashShort(word uint64, n int) uint64 { return vector.Mix(word&(1<<(8*n&63)-1) | uint64(n)<<56) }

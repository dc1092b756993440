package keys

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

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
	var candidates [prefetchRows]int32
	for from := 0; from < len(words); from += prefetchRows {
		hashes := words[from:min(from+prefetchRows, len(words))]
		in.findByHash(hashes, &candidates)
		for i, hash := range hashes {
			switch id := candidates[uint8(i)]; {
			case v.IsNull(from + i):
				hashes[i] = int64(in.lookup(v, from+i, insert, scratch))
			case id < 0 && !insert, id >= 0 && in.keys.Text(int(id)) == v.Text(from+i):
				hashes[i] = int64(id)
			default:
				hashes[i] = int64(in.probe(v.Bytes(from+i), uint64(hash), insert))
			}
		}
	}
}

// findByHash finds the first id with each hash, or -1, and loads its bytes. Its loops have no branches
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
	if len(slots) > cachedSlots && len(in.keys.Data) > 0 {
		in.prefetchKeys(ids[:len(hashes)])
	}
}

func (in *interner) prefetchKeys(ids []int32) {
	var spans [prefetchRows]vector.Span
	for i, id := range ids {
		spans[uint8(i)] = in.keys.Spans[max(id, 0)]
	}
	data, sum := in.keys.Data, byte(0)
	for _, s := range spans[:len(ids)] {
		sum += data[min(s.Offset(), len(data)-1)] + data[min(s.End(), len(data)-1)]
	}
	vector.Keep(uint64(sum))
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
		return xxh3.Hash(b)
	}
	var word [8]byte
	copy(word[:], b)
	return hashShort(binary.LittleEndian.Uint64(word[:]), len(b))
}

func hashShort(word uint64, n int) uint64 { return vector.Mix(word&(1<<(8*n&63)-1) | uint64(n)<<56) }

package keys

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// interner numbers values that do not fit a word.
type interner struct {
	values *vector.Vector
	keys   *vector.Vector // the bytes that are compared: values itself for strings
	slots  []uint64       // 32 bits of hash, then the id plus 1
	null   int32          // NULL's id, or -1
	id     uint64         // the DictID of values while it has idLen rows
	idLen  int
}

const fewestSlots = 64

func newInterner(t types.Type) *interner {
	in := &interner{values: vector.New(t, 0), slots: make([]uint64, fewestSlots), null: -1}
	if in.keys = in.values; in.values.Class != vector.Strings {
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

func (in *interner) size() int64 { return in.values.Size() + 24*int64(in.values.Len) }

// dictID marks the values as a lasting dictionary only if they are few: working through many would not pay.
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
		return in.probe(v.Bytes(row), xxh3.Hash(v.Bytes(row)), insert)
	}
	*scratch = vector.AppendKey((*scratch)[:0], v, row)
	id := in.probe(*scratch, xxh3.Hash(*scratch), insert)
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
	v.TouchStrings()
	for i := range words {
		words[i] = int64(xxh3.Hash(v.Bytes(i)))
	}
	for from := 0; from < len(words); from += touchedRows {
		hashes := words[from:min(from+touchedRows, len(words))]
		if len(in.slots) > cachedSlots {
			in.touch(hashes)
		}
		for i, hash := range hashes {
			if v.IsNull(from + i) {
				hashes[i] = int64(in.lookup(v, from+i, insert, scratch))
			} else {
				hashes[i] = int64(in.probe(v.Bytes(from+i), uint64(hash), insert))
			}
		}
	}
}

// touch loads the slots of some hashes, then the spans that they lead to, then the bytes, each in a
// loop without branches, so that the cache misses overlap.
func (in *interner) touch(hashes []int64) {
	var room [touchedRows]uint64
	loaded, matches := room[:len(hashes)], 0
	for i, hash := range hashes {
		loaded[i] = in.slots[int(hash>>32)&(len(in.slots)-1)]
	}
	for i, slot := range loaded {
		loaded[matches] = slot
		matches += vector.Bit(slot>>32 == uint64(hashes[i])>>32) & vector.Bit(slot != 0)
	}
	loaded = loaded[:matches]
	for i, slot := range loaded {
		loaded[i] = uint64(in.keys.Spans[uint32(slot)-1].Offset())
	}
	var sum byte
	for _, offset := range loaded {
		if offset < uint64(len(in.keys.Data)) {
			sum += in.keys.Data[offset]
		}
	}
	vector.Keep(uint64(sum))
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

package vector

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Mix spreads the bits of x.
func Mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// Hasher hashes rows. A hash depends on the values alone, never on their encoding or the process.
type Hasher struct {
	flat Vector
	key  []byte

	dictID  uint64
	entries []uint64 // the word of each entry of that dictionary
}

// Add mixes each row of v into hashes.
func (h *Hasher) Add(hashes []uint64, v *Vector) {
	if v.Dict != nil && v.DictID != 0 && v.Dict.Class >= Strings && (v.DictID == h.dictID || v.Dict.Len <= 4*v.Len) {
		h.addCoded(hashes, v)
		return
	}
	v = v.Flat(&h.flat)
	if v.Class == Ints && len(v.Nulls) == 0 {
		for i, x := range v.Ints[:len(hashes)] {
			hashes[i] = combine(hashes[i], uint64(x))
		}
		return
	}
	for i := range hashes {
		hashes[i] = combine(hashes[i], h.word(v, i))
	}
}

func (h *Hasher) addCoded(hashes []uint64, v *Vector) {
	if v.DictID != h.dictID {
		h.dictID, h.entries = v.DictID, h.entries[:0]
		for i := range v.Dict.Len {
			h.entries = append(h.entries, h.word(v.Dict, i))
		}
	}
	for i, code := range v.Codes[:len(hashes)] {
		hashes[i] = combine(hashes[i], h.entries[code])
	}
}

// PrefetchStrings loads the first byte of each string into the cache. Its loop has no branches, so the cache misses
// overlap, which they could not do in the work that follows.
func PrefetchStrings(data []byte, spans []Span) {
	const cached = 256 << 10
	if len(data) < cached {
		return
	}
	var sum byte
	for _, s := range spans {
		sum += data[min(s.Offset(), len(data)-1)]
	}
	Keep(uint64(sum))
}

// Keep stops the compiler from dropping the loads that made its argument.
//
//go:noinline
func Keep(uint64) {}

func combine(hash, word uint64) uint64 {
	return Mix(bits.RotateLeft64(hash, 29)*0xbf58476d1ce4e5b9 + word)
}

func (h *Hasher) word(v *Vector, i int) uint64 {
	switch {
	case v.IsNull(i):
		return 0x6e756c6c
	case v.Class == Strings:
		return xxh3.Hash(v.Bytes(i))
	case v.Class == Floats:
		return uint64(OrderedBits(v.Floats[i]))
	case v.Class == Ints || v.Class == Wides && v.Wides[i].IsInt64():
		return v.Decimal(i).Lo
	default:
		h.key = AppendKey(h.key[:0], v, i)
		return xxh3.Hash(h.key)
	}
}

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
}

// Add mixes each row of v into hashes.
func (h *Hasher) Add(hashes []uint64, v *Vector) {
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

func combine(hash, word uint64) uint64 { return Mix(bits.RotateLeft64(hash, 29) + Mix(word)) }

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

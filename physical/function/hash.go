package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Encodings)
	digest := func(f func(dst []byte, r *row) []byte) rule {
		return total(types.String, texts(f), types.Binary, types.Int)
	}
	scalar("md5", "col", "is the MD5 digest, in hexadecimal", digest(func(dst []byte, r *row) []byte {
		sum := md5.Sum(r.bytes(0))
		return hex.AppendEncode(dst, sum[:])
	}))
	scalar("sha1 sha", "col", "is the SHA-1 digest, in hexadecimal", digest(func(dst []byte, r *row) []byte {
		sum := sha1.Sum(r.bytes(0))
		return hex.AppendEncode(dst, sum[:])
	}))
	scalar("sha2", "col, bits", "is the SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal; 0 means 256", digest(sha2))
	scalar("crc32", "col", "is the CRC-32 checksum",
		total(types.Long, ints(func(r *row) int64 { return int64(crc32.ChecksumIEEE(r.bytes(0))) }), types.Binary))
	scalar("hash", "cols...", "is Spark's 32-bit Murmur3 hash of the arguments", hashOf(types.Int, murmurHasher))
	scalar("xxhash64", "cols...", "is Spark's 64-bit xxHash of the arguments", hashOf(types.Long, xxHasher))
}

func sha2(dst []byte, r *row) []byte {
	switch r.int(1) {
	case 224:
		sum := sha256.Sum224(r.bytes(0))
		return hex.AppendEncode(dst, sum[:])
	case 0, 256:
		sum := sha256.Sum256(r.bytes(0))
		return hex.AppendEncode(dst, sum[:])
	case 384:
		sum := sha512.Sum384(r.bytes(0))
		return hex.AppendEncode(dst, sum[:])
	case 512:
		sum := sha512.Sum512(r.bytes(0))
		return hex.AppendEncode(dst, sum[:])
	}
	r.null()
	return dst
}

const hashSeed = 42

// hasher feeds values to a hash function in Spark's way: each one's hash is the next one's seed.
type hasher struct {
	hash   func(data []byte, seed uint64) uint64
	number func(x int64, size int, seed uint64) uint64 // hash of the low 4 or 8 bytes, lowest first
}

var murmurHasher, xxHasher = &hasher{murmur3, murmur3Number}, &hasher{xxHash, xxHashNumber}

//go:noinline
func hashOf(result types.Type, h *hasher) rule {
	return seesNulls(safe(func(b *binding) (types.Type, step) {
		for i, t := range b.types {
			if t.Holds(types.KindMap) || t.Holds(types.KindVariant) {
				b.mismatch(i, "a value without maps or variants")
			}
		}
		return result, func(r *row) {
			h.rows(r.Out.Ints, r.Args)
			if result.Kind == types.KindInt {
				for i, x := range r.Out.Ints {
					r.Out.Ints[i] = int64(int32(x))
				}
			}
		}
	}))
}

func (h *hasher) rows(out []int64, columns []*vector.Vector) {
	for i := range out {
		out[i] = hashSeed
	}
	for _, v := range columns {
		if v.Class == vector.Ints && v.Type.Precision <= decimal.MaxNarrow && len(v.Nulls) == 0 {
			size := max(bitsOf(v.Type)/8, 4)
			for i, x := range v.Ints[:len(out)] {
				if h == murmurHasher && size == 8 { // inlined by hand, since a call would cost as much
					out[i] = int64(murmurFinish(murmurMix(murmurMix(uint32(out[i]), uint32(x)), uint32(x>>32)), 8))
				} else {
					out[i] = int64(h.number(x, size, uint64(out[i])))
				}
			}
			continue
		}
		for i, seed := range out {
			out[i] = int64(h.value(v, i, uint64(seed)))
		}
	}
}

func (h *hasher) value(v *vector.Vector, i int, seed uint64) uint64 {
	switch t := &v.Type; {
	case v.IsNull(i):
		return seed
	case v.Class == vector.Strings:
		return h.hash(v.Bytes(i), seed)
	case v.Class == vector.Bools:
		return h.number(int64(vector.Bit(v.Bools[i])), 4, seed)
	case v.Class == vector.Floats:
		x := v.Floats[i] + 0 // adding 0 turns -0 into 0
		if isNaN(x) {
			x = math.Float64frombits(0x7ff8 << 48)
		}
		if t.Kind == types.KindFloat {
			return h.number(int64(math.Float32bits(float32(x))), 4, seed)
		}
		return h.number(int64(math.Float64bits(x)), 8, seed)
	case t.Kind == types.KindInterval:
		months, days, micros := v.Wides[i].Calendar()
		return h.number(int64(months), 4, h.number(int64(days), 4, h.number(micros, 8, seed)))
	case t.Precision > decimal.MaxNarrow:
		x := v.Decimal(i)
		shortest := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(x.Hi)), x.Lo)
		for len(shortest) > 1 && int8(shortest[0]) == int8(shortest[1])>>7 {
			shortest = shortest[1:]
		}
		return h.hash(shortest, seed)
	case !t.IsNested():
		return h.number(v.Decimal(i).Int64(), max(bitsOf(*t)/8, 4), seed)
	}
	rows := vector.MakeSpan(i, 1)
	if v.Class == vector.Lists {
		rows = v.Spans[i]
	}
	for j := rows.Offset(); j < rows.End(); j++ {
		for _, child := range v.Children {
			seed = h.value(child, j, seed)
		}
	}
	return seed
}

// murmur3 differs from the standard one as Spark's does: each byte after the last word is a word of its own.
func murmur3(data []byte, seed uint64) uint64 {
	h := uint32(seed)
	rest := data
	for ; len(rest) >= 4; rest = rest[4:] {
		h = murmurMix(h, binary.LittleEndian.Uint32(rest))
	}
	for _, c := range rest {
		h = murmurMix(h, uint32(int8(c)))
	}
	return murmurFinish(h, len(data))
}

func murmur3Number(x int64, size int, seed uint64) uint64 {
	h := murmurMix(uint32(seed), uint32(x))
	if size == 8 {
		h = murmurMix(h, uint32(x>>32))
	}
	return murmurFinish(h, size)
}

func murmurMix(h, word uint32) uint32 {
	return bits.RotateLeft32(h^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
}

func murmurFinish(h uint32, size int) uint64 {
	h ^= uint32(size)
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return uint64(h ^ h>>16)
}

func xxHash(data []byte, seed uint64) uint64 {
	var d xxhash.Digest
	d.ResetWithSeed(seed)
	_, _ = d.Write(data) // it never fails
	return d.Sum64()
}

func xxHashNumber(x int64, size int, seed uint64) uint64 {
	const p1, p2, p3, p4, p5 = 0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9, 0x85ebca77c2b2ae63, 0x27d4eb2f165667c5
	h := seed + p5 + uint64(size)
	if size == 8 {
		h = bits.RotateLeft64(h^bits.RotateLeft64(uint64(x)*p2, 31)*p1, 27)*p1 + p4
	} else {
		h = bits.RotateLeft64(h^uint64(uint32(x))*p1, 23)*p2 + p3
	}
	h = (h ^ h>>33) * p2
	h = (h ^ h>>29) * p3
	return h ^ h>>32
}

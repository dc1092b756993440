package function

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	aggregate("approx_count_distinct", "col, [relativeError]",
		"estimates the number of distinct values, by default with a standard error of 5%", func(b *binding) Aggregate {
			relativeError := b.constant(1, types.Double, vector.Value{Float: 0.05}).Float
			indexBits := math.Ceil(2 * math.Log2(1.106/relativeError))
			if !(indexBits >= 4 && indexBits <= 24) {
				b.refuse("INVALID_PARAMETER_VALUE", "needs a relative error from 0.0003 to 0.39")
			}
			return Aggregate{Result: types.Long, State: types.Binary, New: func() Accumulator {
				return withoutNulls(&hyperLogLog{indexBits: int(indexBits)})
			}}
		})
}

// hyperLogLog is HyperLogLog with Spark's hash and registers, so that small counts agree with Spark's.
type hyperLogLog struct {
	indexBits int
	hashes    []int64
	registers []byte // for each group and index, the most leading zeros in a hash, plus one
}

func (s *hyperLogLog) group(g int) []byte { return s.registers[g<<s.indexBits : (g+1)<<s.indexBits] }

func (s *hyperLogLog) Resize(n int) { s.registers = memory.ExtendZero(s.registers, n<<s.indexBits) }

func (s *hyperLogLog) Size() int64 { return int64(len(s.registers)) }

func (s *hyperLogLog) Update(groups []int32, args []*vector.Vector) error {
	s.hashes = memory.Resize(s.hashes, len(groups))
	xxHasher.rows(s.hashes, args[:1])
	for i, g := range groups {
		h := uint64(s.hashes[i])
		register := &s.group(int(g))[h>>(64-s.indexBits)]
		*register = max(*register, byte(bits.LeadingZeros64(h<<s.indexBits|1<<(s.indexBits-1))+1))
	}
	return nil
}

func (s *hyperLogLog) Merge(groups []int32, states *vector.Vector) error {
	for i, g := range groups {
		registers := s.group(int(g))
		for others := states.Bytes(i); len(others) >= 8; registers, others = registers[8:], others[8:] {
			x := binary.LittleEndian.Uint64(registers)
			y := binary.LittleEndian.Uint64(others)
			kept := ((x | highs) - y) & highs >> 7 * 0xff // where x is no less, since no register reaches 128
			binary.LittleEndian.PutUint64(registers, x&kept|y&^kept)
		}
	}
	return nil
}

func (s *hyperLogLog) State(from, to int, out *vector.Vector) error {
	out.Reset(types.Binary, to-from)
	for i := range out.Len {
		out.SetBytes(i, s.group(from+i))
	}
	return nil
}

func (s *hyperLogLog) Result(from, to int, out *vector.Vector) error {
	out.Reset(types.Long, to-from)
	for i := range out.Ints {
		out.Ints[i] = int64(math.Round(estimateDistinct(s.group(from + i))))
	}
	return nil
}

// estimateDistinct counts by the empty registers while those are many. After that it uses Ertl's
// estimator (arXiv:1702.01284), which needs no table of biases.
func estimateDistinct(registers []byte) float64 {
	m := float64(len(registers))
	empty, sum := float64(bytes.Count(registers, []byte{0})), 0.0
	if linear := m * math.Log(m/empty); linear <= 0.8*m {
		return linear
	}
	for _, zeros := range registers {
		sum += 1 / float64(uint64(1)<<zeros)
	}
	for x, weight := empty/m, m; x > 1e-18; weight *= 2 {
		x *= x
		sum += x * weight
	}
	return 0.7213 / (1 + 1.079/m) * m * m / sum
}

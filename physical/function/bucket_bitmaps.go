package function

import (
	"bytes"
	"math/bits"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Spark's bitmap functions count distinct integers. They cut the integers into buckets, each with a bitmap of a fixed size.
const (
	bucketBytes = 4096
	bucketBits  = 8 * bucketBytes
)

func init() {
	scalar := family(Numbers)
	scalar("bitmap_bucket_number", "col", "is the number of the bitmap that holds an integer", total(types.Long, ints(func(r *row) int64 {
		if n := r.int(0); n > 0 {
			return 1 + (n-1)/bucketBits
		}
		return r.int(0) / bucketBits
	}), types.Long))
	scalar("bitmap_bit_position", "col", "is an integer's place within its bitmap", total(types.Long, ints(func(r *row) int64 {
		if n := r.int(0); n > 0 {
			return (n - 1) % bucketBits
		}
		return -r.int(0) % bucketBits
	}), types.Long))
	scalar("bitmap_count", "bitmap", "counts the bits that are set", total(types.Long, ints(func(r *row) (count int64) {
		for _, b := range r.bytes(0) {
			count += int64(bits.OnesCount8(b))
		}
		return count
	}), types.Binary))
	aggregate("bitmap_construct_agg", "position", "is the bitmap with the given bits set", bucketBitmaps(types.Long, false))
	aggregate("bitmap_or_agg", "bitmap", "is the union of bitmaps", bucketBitmaps(types.Binary, false))
	aggregate("bitmap_and_agg", "bitmap", "is the intersection of bitmaps", bucketBitmaps(types.Binary, true))
}

func bucketBitmaps(input types.Type, intersects bool) aggregateRule {
	return func(b *binding) Aggregate {
		b.from(0, input)
		return Aggregate{
			Result: types.Binary, State: types.Binary, Exact: true,
			New: func() Accumulator { return withoutNulls(&bucketBitmapAccumulator{intersects: intersects}) },
		}
	}
}

// bucketBitmapAccumulator holds a bitmap for each group, one after another.
type bucketBitmapAccumulator struct {
	bitmaps    []byte
	intersects bool
}

func (m *bucketBitmapAccumulator) group(g int) []byte { return m.bitmaps[g*bucketBytes:][:bucketBytes] }

func (m *bucketBitmapAccumulator) Resize(n int) {
	added := n*bucketBytes - len(m.bitmaps)
	if added <= 0 {
		m.bitmaps = m.bitmaps[:n*bucketBytes]
		return
	}
	var identity byte
	if m.intersects {
		identity = 0xff
	}
	m.bitmaps = append(m.bitmaps, bytes.Repeat([]byte{identity}, added)...)
}

func (m *bucketBitmapAccumulator) Size() int64 { return int64(len(m.bitmaps)) }

func (m *bucketBitmapAccumulator) Update(groups []int32, args []*vector.Vector) error {
	if args[0].Class != vector.Ints {
		return m.Merge(groups, args[0])
	}
	for i, g := range groups {
		position := args[0].Ints[i]
		if position < 0 || position >= bucketBits {
			return fault.New("INVALID_BITMAP_POSITION", "a bitmap has no position %d; get positions from bitmap_bit_position", position)
		}
		m.group(int(g))[position/8] |= 1 << (position % 8)
	}
	return nil
}

func (m *bucketBitmapAccumulator) Merge(groups []int32, bitmaps *vector.Vector) error {
	for i, g := range groups {
		own, other := m.group(int(g)), bitmaps.Bytes(i)
		other = other[:min(len(other), bucketBytes)]
		if m.intersects {
			for j, b := range other {
				own[j] &= b
			}
			clear(own[len(other):])
			continue
		}
		for j, b := range other {
			own[j] |= b
		}
	}
	return nil
}

func (m *bucketBitmapAccumulator) State(from, to int, out *vector.Vector) error {
	out.Reset(types.Binary, to-from)
	for i := range out.Len {
		out.SetBytes(i, m.group(from+i))
	}
	return nil
}

func (m *bucketBitmapAccumulator) Result(from, to int, out *vector.Vector) error {
	return m.State(from, to, out)
}

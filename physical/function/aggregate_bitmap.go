package function

import (
	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// RowBitmap is the aggregate with which DELETE, UPDATE and MERGE gather the positions of the rows
// that they change in a file. It takes a bigint, and gives a portable 64-bit roaring bitmap.
const RowBitmap = "shoal_row_bitmap"

func init() {
	builtin[RowBitmap] = &Function{Name: RowBitmap, Params: "position", Deterministic: true, Aggregate: bindRowBitmap}
}

func bindRowBitmap(_ *Env, args []Arg) (Aggregate, error) {
	if len(args) != 1 || !args[0].Type.IsIntegral() {
		return Aggregate{}, fault.New("DATATYPE_MISMATCH", "%s takes one whole number", RowBitmap)
	}
	return Aggregate{
		Args: []types.Type{types.Long}, Result: types.Binary, State: types.Binary, Exact: true, Safe: true,
		New: func() Accumulator { return withoutNulls(new(bitmaps)) },
	}, nil
}

// bitmaps keeps a set of positions for each group. Its state and its result are the same encoding.
type bitmaps struct {
	sets []*roaring64.Bitmap
	size int64 // a running estimate, as measuring a bitmap is not cheap
	run  []uint64
}

func (b *bitmaps) Resize(n int) {
	if n == 0 {
		clear(b.sets)
		b.sets, b.size = b.sets[:0], 0
	}
	for len(b.sets) < n {
		b.sets = append(b.sets, roaring64.New())
	}
}

// Update adds a run of rows of one group at a time. A scan yields a file's rows together, so runs are long.
func (b *bitmaps) Update(groups []int32, args []*vector.Vector) error {
	const bytesPerPosition = 2 // in a sparse container; a dense one takes less
	positions := args[0].Ints
	for start := 0; start < len(groups); start += len(b.run) {
		b.run = b.run[:0]
		for i := start; i < len(groups) && groups[i] == groups[start]; i++ {
			b.run = append(b.run, uint64(positions[i]))
		}
		b.sets[groups[start]].AddMany(b.run)
	}
	b.size += bytesPerPosition * int64(len(groups))
	return nil
}

func (b *bitmaps) Merge(groups []int32, states *vector.Vector) error {
	for i, group := range groups {
		partial := roaring64.New()
		if err := partial.UnmarshalBinary(states.Bytes(i)); err != nil {
			return err
		}
		b.sets[group].Or(partial)
		b.size += int64(len(states.Bytes(i)))
	}
	return nil
}

func (b *bitmaps) State(from, to int, out *vector.Vector) error {
	out.Reset(types.Binary, to-from)
	for i, set := range b.sets[from:to] {
		set.RunOptimize()
		encoded, err := set.ToBytes()
		if err != nil {
			return err
		}
		out.SetBytes(i, encoded)
	}
	return nil
}

func (b *bitmaps) Result(from, to int, out *vector.Vector) error { return b.State(from, to, out) }

func (b *bitmaps) Size() int64 {
	const bytesPerSet = 256
	return b.size + bytesPerSet*int64(len(b.sets))
}

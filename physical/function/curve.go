package function

import (
	"math/bits"
	"sort"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Curve is the function that clustering sorts by. It takes keys, each followed by a constant array of
// ascending cuts. A key's rank is the number of cuts below it, and the result is the place of the ranks on a Hilbert curve.
const Curve = "shoal_curve"

func init() { builtin[Curve] = &Function{Name: Curve, Params: "keysAndCuts...", Scalar: bindCurve} }

// rememberedBits is the size of the largest grid whose cells' places are kept.
const rememberedBits = 20

type curve struct {
	cuts   []*vector.Vector
	bits   int // of each rank
	places []int32
	ranks  []uint32
}

func bindCurve(_ *Env, args []Arg) (Scalar, error) {
	var shape curve
	var taken []types.Type
	for i := 1; i < len(args); i += 2 {
		if args[i].Const == nil || !args[i].Type.Equal(types.Array(args[i-1].Type)) {
			break
		}
		taken = append(taken, args[i-1].Type, args[i].Type)
		cuts := vector.Of(args[i-1].Type, args[i].Const.Items...)
		shape.cuts, shape.bits = append(shape.cuts, cuts), max(shape.bits, bits.Len(uint(cuts.Len)), 1)
	}
	if len(args) == 0 || len(args) != 2*len(shape.cuts) || shape.bits*len(shape.cuts) > 63 {
		return Scalar{}, fault.New("DATATYPE_MISMATCH", "%s takes keys, each with a short constant array of its type", Curve)
	}
	return Scalar{Args: taken, Result: types.Long, SeesNulls: true, Safe: true, NewKernel: func() Kernel {
		own := shape
		return own.run
	}}, nil
}

func (k *curve) run(c *Call) error {
	cells := c.Out.Ints[:c.Len]
	clear(cells)
	k.ranks = memory.Resize(k.ranks, c.Len)
	for i, cuts := range k.cuts {
		rankAll(k.ranks, c.Args[2*i], cuts)
		for row, rank := range k.ranks {
			cells[row] = cells[row]<<k.bits | int64(rank)
		}
	}
	size := k.bits * len(k.cuts)
	if k.places == nil && size <= rememberedBits {
		k.places = make([]int32, 1<<size)
	}
	for row, cell := range cells {
		if k.places == nil {
			cells[row] = k.place(cell)
			continue
		}
		if k.places[cell] == 0 {
			k.places[cell] = int32(k.place(cell))
		}
		cells[row] = int64(k.places[cell])
	}
	return nil
}

func rankAll(ranks []uint32, keys, cuts *vector.Vector) {
	if n := cuts.Len; keys.Class == vector.Ints && cuts.Class == vector.Ints && n&(n+1) == 0 {
		// All rows take each step of the search together, so that their loads overlap.
		clear(ranks)
		for step := uint32(n+1) / 2; step > 0; step /= 2 {
			cuts := cuts.Ints[step-1:]
			for row, key := range keys.Ints[:len(ranks)] {
				ranks[row] += step & -uint32(vector.Bit(cuts[ranks[row]] < key))
			}
		}
	} else {
		for row := range ranks {
			ranks[row] = uint32(sort.Search(n, func(i int) bool { return vector.Compare(cuts, i, keys, row) >= 0 }))
		}
	}
	for row, null := range keys.Nulls {
		if null {
			ranks[row] = 0
		}
	}
}

// place follows J. Skilling, "Programming the Hilbert curve" (2004).
func (k *curve) place(cell int64) (place int64) {
	var room [63]int64
	axes := room[:len(k.cuts)]
	for i := range axes {
		axes[i] = cell >> (k.bits * (len(axes) - 1 - i)) & (1<<k.bits - 1)
	}
	for bit := k.bits - 1; bit > 0; bit-- {
		below := int64(1)<<bit - 1
		for i := range axes {
			set := -(axes[i] >> bit & 1)
			swapped := (axes[0] ^ axes[i]) & below &^ set
			axes[0] ^= below&set | swapped
			axes[i] ^= swapped
		}
	}
	for bit := k.bits - 1; bit >= 0; bit-- {
		for _, axis := range axes {
			place = place<<1 | (place^axis>>bit)&1 // interleaves, and undoes the Gray code
		}
	}
	return place
}

package function

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	aggregate("histogram_numeric", "col, bins", "estimates a histogram, as an array of each bin's centre x and height y", histogram)
}

func histogramOf(centre types.Type) types.Type {
	return types.Array(types.Struct(types.Field{Name: "x", Type: centre}, types.Field{Name: "y", Type: types.Double}))
}

func histogram(b *binding) Aggregate {
	centre := b.number(0)
	most := b.constant(1, types.Int, vector.Null)
	if most.Null || most.Int < 2 {
		b.mismatch(1, "a number of bins from 2")
	}
	return Aggregate{Result: histogramOf(centre), State: histogramOf(types.Double), OrderSensitive: true, New: func() Accumulator {
		return withoutNulls(&histogramAccumulator{env: b.env, centre: centre, mostBins: int(most.Int)})
	}}
}

// histogramAccumulator keeps Ben-Haim and Tom-Tov's streaming histogram for each group. Each value starts as
// a bin of its own, and whenever there are too many, the two nearest bins become one.
// It keeps more bins than were asked for until the end, so that a group of few values does not depend on their order.
type histogramAccumulator struct {
	env      *Env
	centre   types.Type
	mostBins int
	groups   [][]bin // each is sorted by centre
	binCount int
}

// leastKeptBins is how many bins a group may have before any are merged.
const leastKeptBins = 256

type bin struct{ centre, height float64 }

func (h *histogramAccumulator) Resize(n int) {
	h.groups = memory.ExtendZero(h.groups, n)
	if n == 0 {
		h.binCount = 0
	}
}

func (h *histogramAccumulator) Size() int64 { return int64(24*len(h.groups) + 32*h.binCount) }

func (h *histogramAccumulator) add(g int32, added bin) {
	bins := h.groups[g]
	at, found := slices.BinarySearchFunc(bins, added.centre, func(b bin, x float64) int { return cmp.Compare(b.centre, x) })
	if found {
		bins[at].height += added.height
		return
	}
	bins = slices.Insert(bins, at, added)
	if len(bins) > max(h.mostBins, leastKeptBins) {
		bins = mergeNearest(bins)
	} else {
		h.binCount++
	}
	h.groups[g] = bins
}

func mergeNearest(bins []bin) []bin {
	gap := func(i int) float64 { return bins[i+1].centre - bins[i].centre }
	nearest := 0
	for i := range len(bins) - 1 {
		if gap(i) < gap(nearest) {
			nearest = i
		}
	}
	left, right := bins[nearest], bins[nearest+1]
	height := left.height + right.height
	bins[nearest] = bin{left.centre*(left.height/height) + right.centre*(right.height/height), height}
	return slices.Delete(bins, nearest+1, nearest+2)
}

func (h *histogramAccumulator) Update(groups []int32, args []*vector.Vector) error {
	values := args[0]
	for i, g := range groups {
		var x float64
		switch {
		case values.Type.IsFloating():
			x = values.Floats[i]
		case values.Type.IsIntegral():
			x = float64(values.Ints[i])
		default:
			x = decimal.Float(values.Decimal(i), int(values.Type.Scale), 64)
		}
		h.add(g, bin{x, 1})
	}
	return nil
}

func (h *histogramAccumulator) Merge(groups []int32, states *vector.Vector) error {
	parts := states.Children[0].Children
	for i, g := range groups {
		for j := states.Spans[i].Offset(); j < states.Spans[i].End(); j++ {
			h.add(g, bin{parts[0].Floats[j], parts[1].Floats[j]})
		}
	}
	return nil
}

func (h *histogramAccumulator) State(from, to int, out *vector.Vector) error {
	return h.write(types.Double, math.MaxInt, from, to, out)
}

func (h *histogramAccumulator) Result(from, to int, out *vector.Vector) error {
	return h.write(h.centre, h.mostBins, from, to, out)
}

func (h *histogramAccumulator) write(centre types.Type, mostBins, from, to int, out *vector.Vector) error {
	out.Reset(histogramOf(centre), 0)
	for _, bins := range h.groups[from:to] {
		bins = slices.Clone(bins)
		for len(bins) > mostBins {
			bins = mergeNearest(bins)
		}
		list := vector.Value{Null: len(bins) == 0}
		for _, b := range bins {
			x, err := CastValue(h.env, vector.Value{Float: b.centre}, types.Double, centre)
			if err != nil {
				return err
			}
			list.Items = append(list.Items, vector.Value{Items: []vector.Value{x, {Float: b.height}}})
		}
		out.AppendValue(list)
	}
	return nil
}

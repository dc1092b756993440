package function

import (
	"cmp"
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
type histogramAccumulator struct {
	env      *Env
	centre   types.Type
	mostBins int
	groups   []histogramGroup
	binCount int
}

type histogramGroup struct {
	bins []bin // sorted by centre
	ties javaRandom
}

type bin struct{ centre, height float64 }

// javaRandom is the state of Java's linear congruential generator, with which Spark breaks ties between gaps.
type javaRandom uint64

const (
	javaMultiplier            = 0x5deece66d
	firstTie       javaRandom = 31183 ^ javaMultiplier // Spark's seed
)

func (r *javaRandom) bits(n int) uint64 {
	*r = (*r*javaMultiplier + 11) & (1<<48 - 1)
	return uint64(*r) >> (48 - n)
}

func (r *javaRandom) float() float64 { return float64(r.bits(26)<<27+r.bits(27)) / (1 << 53) }

func (h *histogramAccumulator) Resize(n int) {
	h.groups = memory.ExtendZero(h.groups, n)
	if n == 0 {
		h.binCount = 0
	}
}

func (h *histogramAccumulator) Size() int64 { return int64(32*len(h.groups) + 32*h.binCount) }

func (h *histogramAccumulator) add(group *histogramGroup, added bin) {
	if len(group.bins) == 0 {
		group.ties = firstTie
	}
	at, found := slices.BinarySearchFunc(group.bins, added.centre, func(b bin, x float64) int { return cmp.Compare(b.centre, x) })
	if found {
		group.bins[at].height += added.height
		return
	}
	group.bins = slices.Insert(group.bins, at, added)
	h.binCount++
}

func (h *histogramAccumulator) trim(group *histogramGroup) {
	for len(group.bins) > h.mostBins {
		group.mergeNearest()
		h.binCount--
	}
}

func (g *histogramGroup) mergeNearest() {
	nearest, smallest, tied := 0, g.bins[1].centre-g.bins[0].centre, 1.0
	for i := 1; i < len(g.bins)-1; i++ {
		if gap := g.bins[i+1].centre - g.bins[i].centre; gap < smallest {
			nearest, smallest, tied = i, gap, 1
		} else if gap == smallest {
			tied++
			if g.ties.float() <= 1/tied {
				nearest = i
			}
		}
	}
	left, right := g.bins[nearest], g.bins[nearest+1]
	height := left.height + right.height
	g.bins[nearest] = bin{left.centre*(left.height/height) + right.centre/height*right.height, height}
	g.bins = slices.Delete(g.bins, nearest+1, nearest+2)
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
		h.add(&h.groups[g], bin{x, 1})
		h.trim(&h.groups[g])
	}
	return nil
}

func (h *histogramAccumulator) Merge(groups []int32, states *vector.Vector) error {
	parts := states.Children[0].Children
	for i, g := range groups {
		for j := states.Spans[i].Offset(); j < states.Spans[i].End(); j++ {
			h.add(&h.groups[g], bin{parts[0].Floats[j], parts[1].Floats[j]})
		}
		h.trim(&h.groups[g])
	}
	return nil
}

func (h *histogramAccumulator) State(from, to int, out *vector.Vector) error {
	return h.write(types.Double, from, to, out)
}

func (h *histogramAccumulator) Result(from, to int, out *vector.Vector) error {
	return h.write(h.centre, from, to, out)
}

func (h *histogramAccumulator) write(centre types.Type, from, to int, out *vector.Vector) error {
	out.Reset(histogramOf(centre), 0)
	for _, group := range h.groups[from:to] {
		list := vector.Value{Null: len(group.bins) == 0}
		for _, b := range group.bins {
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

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
	centre := b.types[0]
	if !centre.IsDatetime() {
		centre = b.numberOrInterval(0)
	}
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
// The first values of a group wait in their order, so that a small group's result does not depend on partial steps.
type histogramAccumulator struct {
	env      *Env
	centre   types.Type
	mostBins int
	groups   []histogramGroup
	binCount int
}

type histogramGroup struct {
	waiting []bin
	bins    []bin // sorted by centre; there are none while values wait
	ties    javaRandom
}

const mostWaiting = 256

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

func (h *histogramAccumulator) Size() int64 { return int64(56*len(h.groups) + 32*h.binCount) }

func (h *histogramAccumulator) add(g int32, added bin) {
	group := &h.groups[g]
	h.binCount -= len(group.bins) + len(group.waiting)
	group.waiting = append(group.waiting, added)
	if len(group.bins) > 0 || len(group.waiting) > mostWaiting {
		group.settle(h.mostBins)
	}
	h.binCount += len(group.bins) + len(group.waiting)
}

// settle puts the values that wait into bins.
func (g *histogramGroup) settle(mostBins int) {
	if len(g.bins) == 0 {
		g.ties = firstTie
	}
	for _, added := range g.waiting {
		at, found := slices.BinarySearchFunc(g.bins, added.centre, func(b bin, x float64) int { return cmp.Compare(b.centre, x) })
		if found {
			g.bins[at].height += added.height
			continue
		}
		g.bins = slices.Insert(g.bins, at, added)
		if len(g.bins) > mostBins {
			g.mergeNearest()
		}
	}
	g.waiting = g.waiting[:0]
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
		case values.Type.Kind == types.KindDecimal:
			x = decimal.Float(values.Decimal(i), int(values.Type.Scale), 64)
		default:
			x = float64(values.Ints[i])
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
	return h.write(types.Double, h.groups[from:to], out)
}

func (h *histogramAccumulator) Result(from, to int, out *vector.Vector) error {
	settled := slices.Clone(h.groups[from:to]) // A group with values that wait has no bins yet, so none are shared.
	for i := range settled {
		settled[i].settle(h.mostBins)
	}
	return h.write(h.centre, settled, out)
}

func (h *histogramAccumulator) write(centre types.Type, groups []histogramGroup, out *vector.Vector) error {
	out.Reset(histogramOf(centre), 0)
	for _, group := range groups {
		bins := slices.Concat(group.bins, group.waiting)
		list := vector.Value{Null: len(bins) == 0}
		for _, b := range bins {
			x, err := h.valueOf(b.centre, centre)
			if err != nil {
				return err
			}
			list.Items = append(list.Items, vector.Value{Items: []vector.Value{x, {Float: b.height}}})
		}
		out.AppendValue(list)
	}
	return nil
}

func (h *histogramAccumulator) valueOf(centre float64, t types.Type) (vector.Value, error) {
	if t.IsNumeric() {
		return CastValue(h.env, vector.Value{Float: centre}, types.Double, t)
	}
	return vector.Value{Int: saturate(centre)}, nil
}

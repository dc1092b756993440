package function

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	aggregate("product", "col", "multiplies numbers, as doubles", func(b *binding) Aggregate {
		return product(b.as(0, types.Double), true)
	})
}

// product multiplies doubles or bigints. Unless it skips NULLs, one of them makes the result NULL.
func product(t types.Type, skipsNulls bool) Aggregate {
	return Aggregate{Result: t, State: tuple(t, types.Boolean), Safe: t.IsFloating(), New: func() Accumulator {
		return &productAccumulator{t: t, skipsNulls: skipsNulls}
	}}
}

type productAccumulator struct {
	t          types.Type
	skipsNulls bool
	groups     []runningProduct
}

// runningProduct uses the one of its numbers that has the result's type.
type runningProduct struct {
	float             float64
	whole             int64
	hasValue, sawNull bool
}

func (p *productAccumulator) Resize(n int) {
	before := len(p.groups)
	p.groups = memory.Extend(p.groups, n)
	for g := before; g < n; g++ {
		p.groups[g] = runningProduct{float: 1, whole: 1}
	}
}

func (p *productAccumulator) Size() int64 { return 24 * int64(len(p.groups)) }

func (p *productAccumulator) Update(groups []int32, args []*vector.Vector) error {
	return p.multiply(groups, args[0], args[0].Nulls)
}

func (p *productAccumulator) Merge(groups []int32, states *vector.Vector) error {
	return p.multiply(groups, states.Children[0], states.Children[1].Bools)
}

func (p *productAccumulator) multiply(groups []int32, factors *vector.Vector, sawNull []bool) error {
	for i, g := range groups {
		group := &p.groups[g]
		group.sawNull = group.sawNull || len(sawNull) > 0 && sawNull[i]
		if factors.IsNull(i) {
			continue
		}
		group.hasValue = true
		if factors.Class == vector.Floats {
			group.float *= factors.Floats[i]
			continue
		}
		group.whole = wholeProduct(group.whole, factors.Ints[i])
	}
	return nil
}

// overflowedProduct stands for a product past 64 bits. It is no error yet, since a later factor may be 0.
const overflowedProduct = math.MinInt64

func wholeProduct(x, y int64) int64 {
	if exact := decimal.Product(x, y); exact.IsInt64() {
		return exact.Int64()
	}
	return overflowedProduct
}

func (p *productAccumulator) State(from, to int, out *vector.Vector) error {
	out.Reset(tuple(p.t, types.Boolean), to-from)
	for i, group := range p.groups[from:to] {
		out.Children[1].Bools[i] = group.sawNull
	}
	p.write(from, to, out.Children[0])
	return nil
}

func (p *productAccumulator) Result(from, to int, out *vector.Vector) error {
	p.write(from, to, out)
	for i, group := range p.groups[from:to] {
		if group.whole == overflowedProduct && !out.IsNull(i) {
			return fault.New("ARITHMETIC_OVERFLOW", "a product overflows bigint; cast the values to double")
		}
	}
	return nil
}

func (p *productAccumulator) write(from, to int, out *vector.Vector) {
	out.Reset(p.t, to-from)
	for i, group := range p.groups[from:to] {
		switch {
		case !group.hasValue || group.sawNull && !p.skipsNulls:
			out.SetNull(i)
		case out.Class == vector.Floats:
			out.Floats[i] = group.float
		default:
			out.Ints[i] = group.whole
		}
	}
}

package vector

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// Compare orders row i of a and row j of b, of one type, as Spark does: NULL comes first,
// NaN is last and equal to itself, and -0 equals 0.
func Compare(a *Vector, i int, b *Vector, j int) int {
	a, i = a.Entry(i)
	b, j = b.Entry(j)
	if x, y := a.IsNull(i), b.IsNull(j); x || y {
		return compareBools(y, x)
	}
	switch max(a.Class, b.Class) {
	case Bools:
		return compareBools(a.Bools[i], b.Bools[j])
	case Ints:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case Floats:
		return CompareFloats(a.Floats[i], b.Floats[j])
	case Wides:
		return a.Decimal(i).Compare(b.Decimal(j))
	case Strings:
		return bytes.Compare(a.Bytes(i), b.Bytes(j))
	case Lists:
		x, y := a.Spans[i], b.Spans[j]
		for k := range min(x.Len(), y.Len()) {
			if order := compareChildren(a, x.Offset()+k, b, y.Offset()+k); order != 0 {
				return order
			}
		}
		return cmp.Compare(x.Len(), y.Len())
	default:
		return compareChildren(a, i, b, j)
	}
}

func compareChildren(a *Vector, i int, b *Vector, j int) int {
	for c, child := range a.Children {
		if order := Compare(child, i, b.Children[c], j); order != 0 {
			return order
		}
	}
	return 0
}

func compareBools(x, y bool) int { return cmp.Compare(Bool(x).Int, Bool(y).Int) }

// CompareFloats puts NaN above everything.
func CompareFloats(x, y float64) int { return cmp.Compare(-y, -x) }

// CompareValues is Compare for two values of type t.
func CompareValues(t types.Type, x, y Value) int {
	switch {
	case x.Null || y.Null:
		return compareBools(y.Null, x.Null)
	case !t.IsScalar():
		return Compare(Of(t, x), 0, Of(t, y), 0)
	default: // the fields that t does not use are zero in both
		return cmp.Or(cmp.Compare(x.Int, y.Int), CompareFloats(x.Float, y.Float), x.Wide.Compare(y.Wide), strings.Compare(x.Text, y.Text))
	}
}

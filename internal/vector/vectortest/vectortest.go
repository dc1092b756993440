// Package vectortest makes random vectors, for property tests.
package vectortest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Types covers every storage class.
var Types = []types.Type{
	types.Boolean, types.Long, types.Long, types.Date, types.Double, types.String, types.String, types.Decimal(12, 2), types.Decimal(38, 4),
	types.Array(types.String),
	types.Struct(types.Field{Name: "a", Type: types.Int}, types.Field{Name: "b", Type: types.Array(types.Double)}),
}

// Source draws one column's values.
type Source struct {
	*rand.Rand
	Type      types.Type
	Distinct  int64 // about how many values there are
	Stride    int64 // between neighbouring integers
	NullShare float64
}

// NewSource picks a type and a distribution.
func NewSource(r *rand.Rand) Source {
	return Source{
		Rand: r, Type: Types[r.IntN(len(Types))], Distinct: 1 << r.IntN(14),
		Stride: []int64{1, 1, -3, 1 << 20, 1<<61 + 1}[r.IntN(5)], NullShare: []float64{0, 0, 0.001, 0.3}[r.IntN(4)],
	}
}

// Value draws a value of type t.
func (s Source) Value(t types.Type) (x vector.Value) {
	if s.Float64() < s.NullShare {
		return vector.Null
	}
	n := s.Int64N(s.Distinct) - s.Distinct/3
	switch t.Kind {
	case types.KindBoolean:
		x.Int = n & 1
	case types.KindDouble:
		x.Float = float64(n) / 4
		if n%7 == 1 {
			x.Float = []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)}[s.IntN(4)]
		}
	case types.KindString:
		x.Text = strings.Repeat("a shared prefix ",
			int(n&3)) + strconv.Itoa(int(n / 16))[int(n>>2&1):] + strings.Repeat("\x00", int(n>>3&1))
	case types.KindDecimal:
		x.Wide = vector.Wide(n)
		if t.Precision > 18 && n%500 == 3 {
			x.Wide.Hi = n
		}
	case types.KindArray:
		for range s.IntN(3) {
			x.Items = append(x.Items, s.Value(t.Element()))
		}
	case types.KindStruct:
		for _, f := range t.Fields {
			x.Items = append(x.Items, s.Value(f.Type))
		}
	default:
		x.Int = n * s.Stride
	}
	return x
}

// Vector draws n rows, flat or as a dictionary.
func (s Source) Vector(n int) *vector.Vector {
	flat := vector.New(s.Type, 0)
	for range n {
		flat.AppendValue(s.Value(s.Type))
	}
	if s.IntN(2) == 0 {
		return flat
	}
	coded := new(vector.Vector)
	for i := range coded.ResetDictionary(flat, uint64(s.IntN(2))*vector.NewDictID(), n) {
		coded.Codes[i] = s.Int32N(int32(n))
	}
	return coded
}

// Batch draws n rows of several columns.
func Batch(sources []Source, n int) *vector.Batch {
	batch := &vector.Batch{Len: n}
	for _, s := range sources {
		batch.Columns = append(batch.Columns, s.Vector(n))
	}
	return batch
}

// Sources picks one to three columns.
func Sources(r *rand.Rand) (sources []Source, schema types.Schema) {
	for i := range 1 + r.IntN(3) {
		sources = append(sources, NewSource(r))
		schema = append(schema, types.Field{Name: "c" + strconv.Itoa(i), Type: sources[i].Type})
	}
	return sources, schema
}

// Key formats a row so that equal rows, and only they, have equal keys.
func Key(batch *vector.Batch, row int) string {
	var key []byte
	for _, column := range batch.Columns {
		key = vector.AppendKey(key, column, row)
	}
	return string(key)
}

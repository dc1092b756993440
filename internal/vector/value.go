package vector

import "github.com/shoal-engine/shoal/dataframe/types"

// Value is one value outside a vector: a literal, a statistic, a partition's key. It is plain data,
// its type is known from elsewhere, and it has no place in a loop over many rows.
type Value struct {
	Null  bool    `msgpack:",omitempty"`
	Int   int64   `msgpack:",omitempty"` // class Ints but for decimals; booleans as 0 or 1
	Float float64 // not omitted when empty, which would lose -0
	Wide  Int128  // every decimal, and calendar intervals
	Text  string  `msgpack:",omitempty"` // string, binary
	Items []Value `msgpack:",omitempty"` // elements, fields, a map's keys and values in turn, or a variant's Parts
}

// Null is the NULL of every type.
var Null = Value{Null: true}

// Bool makes a boolean value.
func Bool(b bool) Value {
	if b {
		return Value{Int: 1}
	}
	return Value{}
}

// Value copies row i out of any vector.
func (v *Vector) Value(i int) Value {
	v, i = v.Entry(i)
	switch {
	case v.IsNull(i):
		return Null
	case v.Type.Kind == types.KindDecimal || v.Class == Wides:
		return Value{Wide: v.Decimal(i)}
	}
	var x Value
	switch v.Class {
	case Bools:
		x = Bool(v.Bools[i])
	case Ints:
		x.Int = v.Ints[i]
	case Floats:
		x.Float = v.Floats[i]
	case Strings:
		x.Text = string(v.Bytes(i))
	case Lists:
		for j := v.Spans[i].Offset(); j < v.Spans[i].End(); j++ {
			for _, child := range v.Children {
				x.Items = append(x.Items, child.Value(j))
			}
		}
	case Structs:
		for _, child := range v.Children {
			x.Items = append(x.Items, child.Value(i))
		}
	}
	return x
}

// Set stores x in row i of a flat vector.
func (v *Vector) Set(i int, x Value) {
	if x.Null {
		v.SetNull(i)
		return
	}
	if len(v.Nulls) > 0 {
		v.Nulls[i] = false
	}
	if v.Type.Kind == types.KindDecimal || v.Class == Wides {
		v.SetDecimal(i, x.Wide)
		return
	}
	switch v.Class {
	case Bools:
		v.Bools[i] = x.Int != 0
	case Ints:
		v.Ints[i] = x.Int
	case Floats:
		v.Floats[i] = x.Float
	case Strings:
		v.SetText(i, x.Text)
	case Lists:
		start := v.Children[0].Len
		for j, item := range x.Items {
			v.Children[j%len(v.Children)].AppendValue(item)
		}
		v.EndList(i, start)
	case Structs:
		for j, child := range v.Children {
			child.Set(i, x.Items[j])
		}
	}
}

// AppendValue adds x as a new row.
func (v *Vector) AppendValue(x Value) { v.Set(v.Grow(1), x) }

// Of makes a flat vector of the given values.
func Of(t types.Type, values ...Value) *Vector {
	v := New(t, len(values))
	for i, x := range values {
		v.Set(i, x)
	}
	return v
}

var zeroCodes [BatchRows]int32

// Repeat makes v n copies of the first row of the flat vector one, whose dictionary id is id.
func (v *Vector) Repeat(one *Vector, id uint64, n int) {
	if n > len(zeroCodes) {
		clear(v.ResetDictionary(one, id, n))
		return
	}
	*v = Vector{Type: one.Type, Len: n, Dict: one, DictID: id, Codes: zeroCodes[:n:n], borrowed: borrowsAll}
}

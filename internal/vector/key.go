package vector

import (
	"bytes"
	"encoding/binary"
	"math"
)

// OrderedBits maps a float to an integer that orders and equates as Compare does.
func OrderedBits(x float64) int64 {
	if x != x {
		return math.MaxInt64
	}
	b := int64(math.Float64bits(x + 0)) // adding 0 turns -0 into 0
	return b ^ int64(uint64(b>>63)>>1)
}

// FromOrderedBits undoes OrderedBits.
func FromOrderedBits(b int64) float64 {
	if b == math.MaxInt64 {
		return math.NaN()
	}
	return math.Float64frombits(uint64(b ^ int64(uint64(b>>63)>>1)))
}

// AppendKey appends bytes for row i of any vector that order and equate as Compare does.
// No key is a prefix of another of its type, so keys can be joined. A NULL is the byte 0,
// and every other key starts with 1.
func AppendKey(key []byte, v *Vector, i int) []byte {
	v, i = v.Entry(i)
	if v.IsNull(i) {
		return append(key, 0)
	}
	key = append(key, 1)
	switch {
	case v.Class == Wides || v.Type.Precision > 0:
		x := v.Decimal(i)
		return binary.BigEndian.AppendUint64(appendSigned(key, x.Hi), x.Lo)
	case v.Class == Bools:
		return append(key, byte(Bool(v.Bools[i]).Int))
	case v.Class == Ints:
		return appendSigned(key, v.Ints[i])
	case v.Class == Floats:
		return appendSigned(key, OrderedBits(v.Floats[i]))
	case v.Class == Strings:
		return appendEscaped(key, v.Bytes(i))
	case v.Class == Lists:
		for j := v.Spans[i].Offset(); j < v.Spans[i].End(); j++ {
			key = appendChildKeys(append(key, 1), v, j)
		}
		return append(key, 0)
	default:
		return appendChildKeys(key, v, i)
	}
}

// appendEscaped ends a string with two zeros, and puts 0xff after each zero within it.
func appendEscaped(key, text []byte) []byte {
	for {
		zero := bytes.IndexByte(text, 0)
		if zero < 0 {
			return append(append(key, text...), 0, 0)
		}
		key = append(append(key, text[:zero+1]...), 0xff)
		text = text[zero+1:]
	}
}

func appendChildKeys(key []byte, v *Vector, i int) []byte {
	for _, child := range v.Children {
		key = AppendKey(key, child, i)
	}
	return key
}

func appendSigned(key []byte, x int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(x)^1<<63)
}

// SortKey is one term of an ORDER BY, on a column of a batch.
type SortKey struct {
	Column     int
	Descending bool
	NullsLast  bool
}

// AppendSortKey appends bytes for one row of b that order as keys say.
func AppendSortKey(key []byte, b *Batch, row int, keys []SortKey) []byte {
	for _, k := range keys {
		start := len(key)
		key = AppendKey(key, b.Columns[k.Column], row)
		if key[start] == 0 && k.NullsLast {
			key[start] = 2
		}
		for i := start + 1; k.Descending && i < len(key); i++ {
			key[i] = ^key[i]
		}
	}
	return key
}

// CompareRows orders row i of a and row j of b as keys say.
func CompareRows(a *Batch, i int, b *Batch, j int, keys []SortKey) int {
	for _, k := range keys {
		x, xi := a.Columns[k.Column].Entry(i)
		y, yj := b.Columns[k.Column].Entry(j)
		order := Compare(x, xi, y, yj)
		if order == 0 {
			continue
		}
		if null := x.IsNull(xi) || y.IsNull(yj); null && k.NullsLast || !null && k.Descending {
			return -order
		}
		return order
	}
	return 0
}

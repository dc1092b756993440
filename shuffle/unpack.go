package shuffle

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// unpacked is a reader's buffers for one column.
type unpacked struct {
	vector        vector.Vector
	ints, lengths []int64
	floats        []float64
	parts         []unpacked // of the children
	children      []*vector.Vector
}

// unpack gives the rows in [from, to). They are valid until u is used again.
func (c *packedColumn) unpack(t types.Type, from, to int, u *unpacked) *vector.Vector {
	v := &u.vector
	if c.dict != nil {
		widen(v.ResetDictionary(c.dict, c.dictID, to-from), &c.values, from)
		return v
	}
	*v = vector.Vector{Codes: v.Codes, Type: t, Class: c.class, Len: to - from, Nulls: memory.View[bool](c.nulls.rows(from, to))}
	switch c.class {
	case vector.Bools:
		v.Bools = memory.View[bool](c.values.rows(from, to))
	case vector.Floats:
		v.Floats = c.values.floats(from, to, &u.floats)
	case vector.Wides:
		v.Wides = memory.View[vector.Int128](c.values.rows(from, to))
	case vector.Ints:
		v.Ints = c.values.integers(from, to, &u.ints)
	case vector.Strings:
		c.unpackStrings(from, to, u)
	case vector.Structs:
		c.unpackChildren(t, from, to, u)
	case vector.Lists:
		start, end := c.unpackSpans(from, to, u)
		c.unpackChildren(t, start, end, u)
	}
	return v
}

func (c *packedColumn) unpackChildren(t types.Type, from, to int, u *unpacked) {
	u.parts = memory.ExtendZero(u.parts, len(c.children))
	u.children = u.children[:0]
	for i := range c.children {
		u.children = append(u.children, c.children[i].unpack(vector.Parts(t)[i].Type, from, to, &u.parts[i]))
	}
	u.vector.Children = u.children
}

func (l *packedArray) rows(from, to int) []byte { return l.data[from*l.width : to*l.width] }

func (l *packedArray) floats(from, to int, buffer *[]float64) []float64 {
	if l.width == 8 {
		return memory.View[float64](l.rows(from, to))
	}
	doubles := memory.Resize(*buffer, to-from)
	for i, x := range memory.View[float32](l.rows(from, to)) {
		doubles[i] = float64(x)
	}
	*buffer = doubles
	return doubles
}

func (l *packedArray) integers(from, to int, buffer *[]int64) []int64 {
	*buffer = memory.Resize(*buffer, to-from)
	widen(*buffer, l, from)
	return *buffer
}

func widen[V int32 | int64](dst []V, l *packedArray, from int) {
	data, base := l.rows(from, from+len(dst)), V(l.base)
	switch l.width {
	case 0:
		for i := range dst {
			dst[i] = base
		}
	case 1:
		widenFrom(dst, memory.View[uint8](data), base)
	case 2:
		widenFrom(dst, memory.View[uint16](data), base)
	case 4:
		widenFrom(dst, memory.View[uint32](data), base)
	default:
		widenFrom(dst, memory.View[uint64](data), base)
	}
}

func widenFrom[T unsigned, V int32 | int64](dst []V, src []T, base V) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] = V(x) + base
	}
}

package shuffle

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// packedColumn is a column of a stored block. Its integers take only the bytes that their range
// needs, which makes a typical table a third of its size in vectors.
type packedColumn struct {
	class  vector.Class
	nulls  packedArray
	values packedArray

	// The payload of strings is text, and that of lists is their elements. It lies in the order of the rows,
	// so the lengths say where each row's begins.
	lengths packedArray
	marks   []int // where the payload begins after each markRows rows; a short column may have none
	text    []byte

	sharedValues
	children []packedColumn // a struct's fields, or a list's elements
}

// sharedValues are what many rows of a column point at, if it has such. They stay in memory when the rows are spilled.
type sharedValues struct {
	dict       *vector.Vector // the column's values are its codes
	dictID     uint64
	sharedText []byte // a few strings, in place of the column's own text; its values are their offsets
}

func (s *sharedValues) isShared() bool { return s.dict != nil || s.sharedText != nil }

func (c *packedColumn) hasChildren() bool {
	return c.class == vector.Structs || c.class == vector.Lists
}

// packedArray holds width bytes for each row. Integers are stored as their difference from base (frame of reference).
type packedArray struct {
	width int
	base  int64
	data  []byte
}

// packer copies columns in a given order of rows.
type packer struct {
	rows     []int32
	spans    []vector.Span // of the rows
	numbers  []int64
	singles  []float32
	elements *packer // for the elements of lists
	bytes    int64   // taken by what it has packed
}

func (p *packer) column(v *vector.Vector) packedColumn {
	p.bytes += int64(unsafe.Sizeof(packedColumn{}))
	if v.Dict != nil {
		return p.codes(v)
	}
	c := packedColumn{class: v.Class}
	if v.HasNull() {
		c.nulls = packRaw(p, v.Nulls)
	}
	switch v.Class {
	case vector.Bools:
		c.values = packRaw(p, v.Bools)
	case vector.Floats:
		c.values = p.floats(v.Floats)
	case vector.Wides:
		c.values = packRaw(p, v.Wides)
	case vector.Ints:
		c.values = p.integers(v.Ints, p.rows)
	case vector.Strings:
		p.strings(&c, v)
	case vector.Structs:
		for _, child := range v.Children {
			c.children = append(c.children, p.column(child))
		}
	case vector.Lists:
		p.lists(&c, v)
	}
	return c
}

// codesOf gives a column, as yet without rows, that holds codes of a dictionary.
func codesOf(dict *vector.Vector, id uint64) packedColumn {
	return packedColumn{sharedValues: sharedValues{dict: dict, dictID: id}, values: packedArray{width: widthFor(uint64(dict.Len))}}
}

func (p *packer) codes(v *vector.Vector) packedColumn {
	c := codesOf(v.Dict, v.DictID)
	if !vector.IsPermanent(v.DictID) {
		p.bytes += v.Dict.Size()
	}
	c.values.data = p.allocate(c.values.width * len(p.rows))
	narrow(&c.values, v.Codes, p.rows)
	return c
}

func (p *packer) allocate(bytes int) []byte {
	p.bytes += int64(bytes)
	words := (bytes + 7) / 8
	return memory.Bytes(memory.Uncleared[uint64](words, words))[:bytes]
}

func packRaw[T any](p *packer, values []T) packedArray {
	l := packedArray{width: int(unsafe.Sizeof(values[0]))}
	l.data = p.allocate(l.width * len(p.rows))
	vector.Gather(memory.View[T](l.data), values, p.rows)
	return l
}

// floats takes four bytes for each value if that loses nothing, as for the type float and what is cast from it.
func (p *packer) floats(values []float64) packedArray {
	p.singles = memory.Resize(p.singles, len(values))
	for i, x := range values {
		single := float32(x)
		if math.Float64bits(float64(single)) != math.Float64bits(x) {
			return packRaw(p, values)
		}
		p.singles[i] = single
	}
	return packRaw(p, p.singles)
}

func (p *packer) integers(values []int64, rows []int32) packedArray {
	if len(rows) == 0 { // Lists may all be empty.
		return packedArray{}
	}
	low, high := vector.Extremes(values)
	l := packedArray{base: low, width: widthFor(uint64(high - low))}
	l.data = p.allocate(l.width * len(rows))
	narrow(&l, values, rows)
	return l
}

func widthFor(largest uint64) int {
	return [...]int{0, 1, 2, 4, 4, 8, 8, 8, 8}[(bits.Len64(largest)+7)/8]
}

func narrow[V int32 | int64](l *packedArray, values []V, rows []int32) {
	base := V(l.base)
	switch l.width {
	case 1:
		narrowTo(memory.View[uint8](l.data), values, rows, base)
	case 2:
		narrowTo(memory.View[uint16](l.data), values, rows, base)
	case 4:
		narrowTo(memory.View[uint32](l.data), values, rows, base)
	case 8:
		narrowTo(memory.View[uint64](l.data), values, rows, base)
	}
}

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func narrowTo[T unsigned, V int32 | int64](dst []T, values []V, rows []int32, base V) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = T(values[row] - base)
	}
}

package shuffle

import (
	"math/bits"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// packedColumn is a column of a stored block. Its integers take only the bytes that their range
// needs, which makes a typical table a third of its size in vectors.
type packedColumn struct {
	class   vector.Class
	nulls   packedArray
	values  packedArray // for strings, their offsets in text
	lengths packedArray

	text       []byte
	textStart  int  // the offset of text's first byte
	sharedText bool // text is a few strings that all rows point at, and stays in memory when the rest is spilled

	dict   *vector.Vector // if set, values are its codes; it is never spilled
	dictID uint64

	fields []packedColumn
	lists  *vector.Vector // arrays and maps are kept as they are
}

// packedArray holds width bytes for each row. Integers are stored as their difference from base (frame of reference).
type packedArray struct {
	width int
	base  int64
	data  []byte
}

// packer copies columns in a given order of rows.
type packer struct {
	rows             []int32
	copiesText       bool // no column may have shared text
	offsets, lengths []int64
	bytes            int64 // taken by what it has packed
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
		c.values = packRaw(p, v.Floats)
	case vector.Wides:
		c.values = packRaw(p, v.Wides)
	case vector.Ints:
		c.values = p.integers(v.Ints, p.rows)
	case vector.Strings:
		p.strings(&c, v)
	case vector.Structs:
		for _, child := range v.Children {
			c.fields = append(c.fields, p.column(child))
		}
	default:
		c.lists = vector.New(v.Type, 0)
		c.lists.AppendRows(v, p.rows)
		p.bytes += c.lists.Size()
	}
	return c
}

// codesOf gives a column, as yet without rows, that holds codes of a dictionary.
func codesOf(dict *vector.Vector, id uint64) packedColumn {
	return packedColumn{dict: dict, dictID: id, values: packedArray{width: widthFor(uint64(dict.Len))}}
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

func (p *packer) integers(values []int64, rows []int32) packedArray {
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

// largestSharedText is small because it is never spilled.
const largestSharedText = 16 << 10

func (p *packer) strings(c *packedColumn, v *vector.Vector) {
	n, total := len(p.rows), 0
	p.offsets = memory.Resize(p.offsets, n)
	p.lengths = memory.Resize(p.lengths, n)
	offsets, lengths := p.offsets[:n], p.lengths[:n]
	for i, row := range p.rows {
		span := v.Spans[row]
		offsets[i], lengths[i] = int64(span.Offset()), int64(span.Len())
		total += span.Len()
	}
	c.sharedText = !p.copiesText && len(v.Data) <= min(largestSharedText, total/2)
	if c.sharedText {
		c.text = append(p.allocate(len(v.Data))[:0], v.Data...)
	} else {
		c.text = p.allocate(total + vector.ShortString)
		at := 0
		for i, from := range offsets {
			if i%prefetchRows == 0 {
				prefetch(v.Data, offsets[i:min(i+prefetchRows, n)])
			}
			vector.MoveString(c.text, at, v.Data, int(from), int(lengths[i]))
			offsets[i], at = int64(at), at+int(lengths[i])
		}
		clear(c.text[total:])
	}
	inOrder := vector.AllRows(n)
	c.values, c.lengths = p.integers(offsets, inOrder), p.integers(lengths, inOrder)
}

const prefetchRows = 128

// prefetch loads the first bytes of some strings in a short loop, so that many cache misses overlap.
func prefetch(text []byte, offsets []int64) {
	var sum byte
	for _, offset := range offsets {
		if uint64(offset) < uint64(len(text)) {
			sum += text[offset]
		}
	}
	vector.Keep(uint64(sum))
}

// unpacked is a reader's buffers for one column.
type unpacked struct {
	vector        vector.Vector
	ints, lengths []int64
	fields        []unpacked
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
		v.Floats = memory.View[float64](c.values.rows(from, to))
	case vector.Wides:
		v.Wides = memory.View[vector.Int128](c.values.rows(from, to))
	case vector.Ints:
		v.Ints = c.values.integers(from, to, &u.ints)
	case vector.Strings:
		offsets := c.values.integers(from, to, &u.ints)
		v.Spans = memory.View[vector.Span](memory.Bytes(offsets))
		v.Data = c.text
		for i, length := range c.lengths.integers(from, to, &u.lengths) {
			v.Spans[i] = vector.MakeSpan(int(offsets[i])-c.textStart, int(length))
		}
	case vector.Structs:
		u.fields = memory.ExtendZero(u.fields, len(c.fields))
		u.children = u.children[:0]
		for i := range c.fields {
			u.children = append(u.children, c.fields[i].unpack(vector.Parts(t)[i].Type, from, to, &u.fields[i]))
		}
		v.Children = u.children
	default:
		v.Slice(c.lists, from, to)
	}
	return v
}

func (l *packedArray) rows(from, to int) []byte { return l.data[from*l.width : to*l.width] }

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

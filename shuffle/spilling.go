package shuffle

import (
	"encoding/binary"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/spill"
	"github.com/shoal-engine/shoal/internal/vector"
)

// spill writes a block's segments one after another, so that any run of them is one read, and
// keeps only what says how to unpack them. It returns the bytes written, in buffer.
func (b *block) spill(file *spill.File, buffer []byte) ([]byte, error) {
	b.offsets = make([]int64, len(b.starts))
	for s := range len(b.starts) - 1 {
		for c := 0; c < len(b.columns) && b.starts[s] < b.starts[s+1]; c++ {
			buffer = b.columns[c].appendRows(buffer, int(b.starts[s]), int(b.starts[s+1]))
		}
		b.offsets[s+1] = int64(len(buffer))
	}
	start, err := file.Append(buffer)
	for s := range b.offsets {
		b.offsets[s] += start
	}
	b.outline.add(b.columns)
	b.columns = nil
	return buffer, err
}

func (c *packedColumn) arrays() [3]*packedArray {
	return [...]*packedArray{&c.nulls, &c.values, &c.lengths}
}

func (c *packedColumn) hasOwnText() bool { return c.class == vector.Strings && !c.sharedText }

func (c *packedColumn) appendRows(dst []byte, from, to int) []byte {
	for _, l := range c.arrays() {
		dst = appendAligned(dst, l.rows(from, to))
	}
	for i := range c.fields {
		dst = c.fields[i].appendRows(dst, from, to)
	}
	switch {
	case c.hasOwnText():
		start := c.values.at(from) - c.textStart
		end := c.values.at(to-1) + c.lengths.at(to-1) - c.textStart
		dst = appendSized(dst, c.text[start:end])
	case c.class == vector.Lists:
		part := vector.New(c.lists.Type, 0)
		part.AppendRange(c.lists, from, to)
		dst = part.Encode(dst)
	}
	return dst
}

func (l *packedArray) at(row int) int {
	var one [1]int64
	buffer := one[:]
	return int(l.integers(row, row+1, &buffer)[0])
}

func appendAligned(dst, data []byte) []byte {
	return append(append(dst, data...), make([]byte, -len(data)&7)...)
}

func cutAligned(src *[]byte, n int) []byte {
	data := (*src)[:n]
	*src = (*src)[n+-n&7:]
	return data
}

// appendSized appends data after its length.
func appendSized(dst, data []byte) []byte {
	return appendAligned(binary.NativeEndian.AppendUint64(dst, uint64(len(data))), data)
}

func cutSized(src *[]byte) []byte {
	size := binary.NativeEndian.Uint64(cutAligned(src, 8))
	return cutAligned(src, int(size))
}

// restore gives the column of the n rows that appendRows has put at the front of src, and moves src past them.
func (c packedColumn) restore(t types.Type, n int, src *[]byte) packedColumn {
	for _, l := range c.arrays() {
		l.data = cutAligned(src, n*l.width)
	}
	fields := c.fields
	c.fields = nil
	for i, field := range fields {
		c.fields = append(c.fields, field.restore(vector.Parts(t)[i].Type, n, src))
	}
	switch {
	case c.hasOwnText():
		c.text = cutSized(src)
		c.textStart = c.values.at(0)
	case c.class == vector.Lists:
		c.lists = new(vector.Vector)
		*src = c.lists.Decode(t, *src)
	}
	return c
}

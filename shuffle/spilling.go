package shuffle

import (
	"encoding/binary"
	"slices"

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

func (c *packedColumn) hasOwnText() bool { return c.class == vector.Strings && c.sharedText == nil }

func (c *packedColumn) hasPayload() bool { return c.hasOwnText() || c.class == vector.Lists }

// appendRows appends the rows in [from, to), in the form that spill files and parcels have.
func (c *packedColumn) appendRows(dst []byte, from, to int) []byte {
	for _, l := range c.arrays() {
		dst = appendAligned(dst, l.rows(from, to))
	}
	if c.hasPayload() {
		from, to = c.payloadStart(from), c.payloadStart(to)
	}
	if c.hasOwnText() {
		return appendSized(dst, c.text[from:to])
	}
	if c.class == vector.Lists {
		dst = appendWord(dst, to-from)
	}
	for i := range c.children {
		dst = c.children[i].appendRows(dst, from, to)
	}
	return dst
}

func appendWord(dst []byte, n int) []byte { return binary.NativeEndian.AppendUint64(dst, uint64(n)) }

func cutWord(src *[]byte) int { return int(binary.NativeEndian.Uint64(cutAligned(src, 8))) }

func appendAligned(dst, data []byte) []byte {
	return append(append(dst, data...), make([]byte, -len(data)&7)...)
}

func cutAligned(src *[]byte, n int) []byte {
	data := (*src)[:n]
	*src = (*src)[n+-n&7:]
	return data
}

// appendSized appends data after its length.
func appendSized(dst, data []byte) []byte { return appendAligned(appendWord(dst, len(data)), data) }

func cutSized(src *[]byte) []byte { return cutAligned(src, cutWord(src)) }

// restore gives the column of the n rows that appendRows has put at the front of src, and moves src past them.
func (c packedColumn) restore(n int, src *[]byte) packedColumn {
	for _, l := range c.arrays() {
		l.data = cutAligned(src, n*l.width)
	}
	if n > vector.BatchRows && c.hasPayload() { // It will be read in several batches.
		c.marks, _ = marksOf(c.lengths.integers(0, n, new([]int64)))
	}
	if c.hasOwnText() {
		c.text = cutSized(src)
	}
	if c.class == vector.Lists {
		n = cutWord(src)
	}
	c.children = slices.Clone(c.children)
	for i, child := range c.children {
		c.children[i] = child.restore(n, src)
	}
	return c
}

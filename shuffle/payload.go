package shuffle

import (
	"slices"
	"unsafe"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	// largestSharedText is small because it is never spilled.
	largestSharedText = 16 << 10
	// markRows weighs the room that marks take against the lengths that must be added up to find a row's payload.
	markRows = 32
	// prefetchRows is how many strings are loaded into the cache together.
	prefetchRows = 128
)

// lengths packs the lengths of a string or list column, and gives their sum. It leaves the rows' spans in p.spans.
func (p *packer) lengths(c *packedColumn, v *vector.Vector) (total int) {
	p.spans = memory.Resize(p.spans, len(p.rows))
	vector.Gather(p.spans, v.Spans, p.rows)
	p.numbers = memory.Resize(p.numbers, len(p.rows))
	for i, span := range p.spans {
		p.numbers[i] = int64(span.Len())
	}
	c.lengths = p.integers(p.numbers, vector.AllRows(len(p.rows)))
	c.marks, total = marksOf(p.numbers)
	p.bytes += int64(len(c.marks)) * int64(unsafe.Sizeof(total))
	return total
}

func marksOf(lengths []int64) (marks []int, total int) {
	marks = make([]int, len(lengths)/markRows)
	for m := range marks {
		total += sum(lengths[m*markRows : (m+1)*markRows])
		marks[m] = total
	}
	return marks, total + sum(lengths[len(marks)*markRows:])
}

func sum(lengths []int64) (total int) {
	for _, length := range lengths {
		total += int(length)
	}
	return total
}

func (p *packer) strings(c *packedColumn, v *vector.Vector) {
	total := p.lengths(c, v)
	if total > 0 && len(v.Data) <= min(largestSharedText, total/2) {
		p.sharedStrings(c, v)
		return
	}
	c.text = p.allocate(total + vector.ShortString)
	at := 0
	for group := range slices.Chunk(p.spans, prefetchRows) {
		vector.PrefetchStrings(v.Data, group)
		for _, span := range group {
			vector.MoveString(c.text, at, v.Data, span.Offset(), span.Len())
			at += span.Len()
		}
	}
	clear(c.text[total:])
}

func (p *packer) sharedStrings(c *packedColumn, v *vector.Vector) {
	c.marks = nil
	c.sharedText = append(p.allocate(len(v.Data))[:0], v.Data...)
	for i, span := range p.spans {
		p.numbers[i] = int64(span.Offset())
	}
	c.values = p.integers(p.numbers, vector.AllRows(len(p.rows)))
}

func (p *packer) lists(c *packedColumn, v *vector.Vector) {
	total := p.lengths(c, v)
	if p.elements == nil {
		p.elements = new(packer)
	}
	rows := memory.Resize(p.elements.rows, total)[:0]
	for _, span := range p.spans {
		for element := span.Offset(); element < span.End(); element++ {
			rows = append(rows, int32(element))
		}
	}
	p.elements.rows = rows
	p.elements.bytes = 0
	for _, child := range v.Children {
		c.children = append(c.children, p.elements.column(child))
	}
	p.bytes += p.elements.bytes
}

// payloadStart is where a row's text or elements begin. The row may be the one after the last.
func (c *packedColumn) payloadStart(row int) (start int) {
	passed := min(row/markRows, len(c.marks))
	if passed > 0 {
		start = c.marks[passed-1]
	}
	var buffer [markRows]int64
	for at := passed * markRows; at < row; at += markRows {
		lengths := buffer[:min(markRows, row-at)]
		widen(lengths, &c.lengths, at)
		start += sum(lengths)
	}
	return start
}

// unpackSpans sets the spans of the rows in [from, to), counted from start, which is where their payload begins.
func (c *packedColumn) unpackSpans(from, to int, u *unpacked) (start, end int) {
	lengths := c.lengths.integers(from, to, &u.lengths)
	spans := memory.View[vector.Span](memory.Bytes(lengths))
	total := 0
	for i, length := range lengths {
		spans[i] = vector.MakeSpan(total, int(length))
		total += int(length)
	}
	u.vector.Spans = spans
	start = c.payloadStart(from)
	return start, start + total
}

func (c *packedColumn) unpackStrings(from, to int, u *unpacked) {
	v := &u.vector
	if c.sharedText == nil {
		start, end := c.unpackSpans(from, to, u)
		v.Data = c.text[start:min(end+vector.ShortString, len(c.text))] // The spare bytes let the last strings be moved quickly.
		return
	}
	offsets := c.values.integers(from, to, &u.ints)
	v.Spans = memory.View[vector.Span](memory.Bytes(offsets))
	v.Data = c.sharedText
	for i, length := range c.lengths.integers(from, to, &u.lengths) {
		v.Spans[i] = vector.MakeSpan(int(offsets[i]), int(length))
	}
}

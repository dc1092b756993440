package parquet

import (
	"cmp"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// An encoder that gets fewer rows than smallBatchRows in each call is probably one of many, each for a table partition.
// Its pages are then made shorter, because the open pages of all those encoders are in memory at once.
const (
	smallBatchRows   = 512
	shortPageEntries = 8<<10 - smallBatchRows
	shortPageBytes   = 96 << 10
)

// encoder turns batches into one row group at a time, in memory and apart from any file.
//
// Nested columns are shredded into leaves with definition and repetition levels, and each leaf has a
// [columnWriter]. The row group's offsets are those that it would have as the first in a file, and the
// [packer] shifts them. Any bloom filters follow the row group in the chunk's Data, and the page indexes
// travel in its Meta. One worker at a time uses an encoder.
type encoder struct {
	layout      *layout
	columns     []columnWriter
	rows, calls int64
	view        vector.Batch
}

func (l *layout) NewEncoder() format.Encoder {
	e := &encoder{layout: l, columns: make([]columnWriter, len(l.schema.leaves))}
	for i, leaf := range l.schema.leaves {
		c := &e.columns[i]
		c.layout, c.leaf = l, leaf
		c.values = (&numberWriter{column: c})
		if leaf.physical >= meta.ByteArray {
			c.values = &bytesWriter{column: c}
		}
		if l.blooms[i] != nil {
			c.bloom = &bloomWriter{bloomSettings: l.blooms[i]}
		}
	}
	return e
}

func (e *encoder) Add(batch *vector.Batch, rows []int32) error {
	if rows != nil {
		for part := range slices.Chunk(rows, vector.BatchRows) {
			if err := e.add(batch, len(part), part); err != nil {
				return err
			}
		}
		return nil
	}
	if batch.Len <= vector.BatchRows {
		return e.add(batch, batch.Len, nil)
	}
	for at := 0; at < batch.Len; at += vector.BatchRows {
		if err := e.Add(e.view.Slice(batch, at, min(batch.Len, at+vector.BatchRows)), nil); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) add(batch *vector.Batch, n int, rows []int32) error {
	s := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)
	s.err = nil
	e.rows += int64(n)
	for i, column := range e.layout.schema.root.children {
		v := batch.Columns[i]
		if column.leaf != nil {
			e.columns[column.leaf.index].addFlat(s, v, n, rows)
		} else {
			e.shred(s, column, v, s.topEntries(selection(rows, n)), 0)
		}
	}
	// Pages end only here, between rows, as the page index requires.
	var pending int64
	mostEntries, mostBytes := pageEntries, pageBytes
	e.calls++
	if e.rows < smallBatchRows*e.calls {
		mostEntries, mostBytes = shortPageEntries, shortPageBytes
	}
	for i := range e.columns {
		c := &e.columns[i]
		if c.entries >= mostEntries || c.values.pending() >= mostBytes {
			c.endPage(s, e.rows)
		}
		pending += c.pending()
	}
	for i := 0; pending > e.layout.maxPending && i < len(e.columns); i++ {
		e.columns[i].endPage(s, e.rows)
	}
	return s.err
}

// entry is one position in a leaf's levels, on its way down a nested column.
type entry struct {
	row                    int32 // in the present node's vector, or -1 below a NULL or an empty list
	definition, repetition uint8
}

func (s *scratch) topEntries(rows []int32) []entry {
	s.top = memory.Resize(s.top, len(rows))
	for i, row := range rows {
		s.top[i] = entry{row: row}
	}
	return s.top
}

// shred passes the entries that reach a node on to its leaves.
func (e *encoder) shred(s *scratch, n *node, v *vector.Vector, above []entry, depth int) {
	if depth == len(s.depths) {
		s.depths = append(s.depths, nil)
	}
	entries := append(s.depths[depth][:0], above...)
	if v.Dict != nil {
		for i, at := range entries {
			if at.row >= 0 {
				entries[i].row = v.Codes[at.row]
			}
		}
		v = v.Dict
	}
	if v.Len > 0 && !define(entries, v.Nulls, n.defined) {
		s.err = fault.New("NULL_MAP_KEY", "a map in column %q has a NULL key", n.firstLeaf().path[0])
		return
	}
	s.depths[depth] = entries
	if n.leaf != nil {
		e.columns[n.leaf.index].addNested(s, v, entries)
	} else if !n.isStruct() {
		entries = appendElements(s.elements[:0], entries, v.Spans, n)
		s.elements, s.depths[depth] = s.depths[depth], entries
	}
	for i, child := range n.children {
		e.shred(s, child, v.Children[i], entries, depth+1)
	}
}

// define raises the entries that are not NULL to a level, and stops the others. It fails if a
// NULL is at that level already, as then the node is required.
func define(entries []entry, nulls []bool, level uint8) bool {
	misplaced := 0
	for i := range entries {
		at := &entries[i]
		reached, null := vector.Bit(at.row >= 0), 0
		if len(nulls) > 0 {
			null = reached & vector.Bit(nulls[max(at.row, 0)])
		}
		misplaced |= null & vector.Bit(at.definition == level)
		at.row |= -int32(null)
		at.definition += (level - at.definition) & -uint8(reached&^null)
	}
	return misplaced == 0
}

// appendElements gives each list an entry for each element, or one that stops if it has none.
func appendElements(elements, lists []entry, spans []vector.Span, list *node) []entry {
	for _, at := range lists {
		if at.row < 0 || spans[at.row].Len() == 0 {
			elements = append(elements, entry{-1, at.definition, at.repetition})
			continue
		}
		span, repetition := spans[at.row], at.repetition
		for row := span.Offset(); row < span.End(); row++ {
			elements = append(elements, entry{int32(row), list.defined + 1, repetition})
			repetition = list.repeats
		}
	}
	return elements
}

// Size is roughly an upper bound, since it counts the values of unfinished pages as if they would not compress.
func (e *encoder) Size() int64 {
	const footerShare = 150
	var size int64
	for i := range e.columns {
		c := &e.columns[i]
		size += int64(c.stored+c.values.dictionarySize()+c.index.size+footerShare) + c.pending()
		size += c.bloomSize()
	}
	return size
}

func (e *encoder) Held() int64 {
	var held int
	for i := range e.columns {
		c := &e.columns[i]
		held += c.stored*3/2 + cap(c.definitions) + cap(c.repetitions) + c.values.held() + c.bloom.held()
	}
	return int64(held)
}

// Finish returns the buffers to the pool, so that the next encoder needs no fresh memory.
func (e *encoder) Finish(chunk *format.Chunk) error {
	s := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)
	s.err = nil
	size := 0
	for i := range e.columns {
		c := &e.columns[i]
		c.last = true
		c.endPage(s, e.rows)
		size += c.stored + c.values.dictionarySize() + int(c.bloomSize())
	}
	group := rowGroup{Rows: e.rows, Offset: int64(len(magic)), Columns: make([]columnChunk, len(e.columns))}
	chunk.Rows = e.rows
	chunk.Data = memory.Resize(chunk.Data, size+size/16)[:0]
	e.rows, e.calls = 0, 0
	indexes := make([]encodedIndex, len(e.columns))
	for i := range e.columns {
		chunk.Data, indexes[i] = e.columns[i].finish(s, chunk.Data, &group.Columns[i].Meta)
		group.Bytes += group.Columns[i].Meta.Bytes
	}
	group.CompressedSize = int64(len(chunk.Data))
	if err := cmp.Or(e.appendBloomFilters(chunk, &group), s.err); err != nil {
		return err
	}
	return setMeta(chunk, &group, indexes)
}

func (e *encoder) appendBloomFilters(chunk *format.Chunk, group *rowGroup) (err error) {
	for i := range e.columns {
		if e.columns[i].bloom == nil {
			continue
		}
		start, m := len(chunk.Data), &group.Columns[i].Meta
		if chunk.Data, err = e.columns[i].bloom.finish(chunk.Data); err != nil {
			return err
		}
		m.BloomOffset, m.BloomLength = int64(len(magic)+start), int32(len(chunk.Data)-start)
	}
	return nil
}

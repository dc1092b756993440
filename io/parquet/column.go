package parquet

import (
	"errors"
	"slices"
	"sync"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// If fewer than one row in this many is wanted, dictionary codes are unpacked one at a time.
const sparse = 8

// columnReader reads one leaf column, a column chunk at a time and forwards only.
//
// It walks page headers, or follows the offset index, to the page of a wanted row, loads that page alone, and decodes
// only the wanted rows. An "entry" is one position in the definition and repetition levels: a value, a NULL or an empty
// list. The result may point into the page, and lasts until the next read. One worker owns each columnReader.
type columnReader struct {
	boundLeaf
	nested bool // the levels of the entries read are kept

	chunk      *columnMeta
	stream     pageStream
	ref        pageRef
	first, end int64 // the entries of the chunk that ref holds
	loaded     bool
	locateErr  error
	page       page
	dictionary dictionary
	converter  converter

	// Where the leaf repeats: the next entry of the page, and the rows that began before it.
	entry int
	begun int64

	// What the last read gave.
	values                   *vector.Vector
	definitions, repetitions []byte

	coded, joined, flat, blank vector.Vector
	codes, spread, shifted     []int32
	ranks                      []int32
	nulls, wanted              []bool
	spans                      []vector.Span
}

var columnReaderPool = sync.Pool{New: func() any { return new(columnReader) }}

func (c *columnReader) release() {
	c.page.release()
	c.stream.ahead.release()
	c.dictionary.body.release()
	c.chunk, c.stream = nil, pageStream{}
	columnReaderPool.Put(c)
}

func (c *columnReader) open(chunk *columnMeta) {
	c.chunk = chunk
	c.first = 0
	c.end = 0
	c.loaded = false
	c.entry = 0
	c.begun = 0
	c.converter.leaf, c.converter.want = c.leaf, c.want
	c.dictionary.found, c.dictionary.entries = false, nil
	c.ref, c.locateErr = pageRef{}, nil
	c.stream.open(chunk)
}

// seek reads the page that holds an entry, and no other.
func (c *columnReader) seek(entry int64) error {
	if err := c.locate(entry); err != nil || c.loaded {
		return err
	}
	err := c.page.load(&c.stream, &c.ref, c.leaf)
	c.loaded = err == nil
	return err
}

// locate finds the page that holds an entry. An error is kept for the next call, because preloadPage ignores it.
func (c *columnReader) locate(entry int64) error {
	if c.locateErr == nil {
		c.locateErr = c.walkTo(entry)
	}
	return c.locateErr
}

func (c *columnReader) walkTo(entry int64) (err error) {
	for entry >= c.end && err == nil {
		err = c.nextPage()
	}
	return err
}

// nextPage reads the next page's header.
func (c *columnReader) nextPage() error {
	if err := c.stream.advance(&c.ref); err != nil {
		return err
	}
	c.loaded = false
	switch c.ref.Type {
	case meta.DictionaryPage:
		if c.dictionary.found {
			return errors.New("it has two dictionary pages")
		}
		c.dictionary.found, c.dictionary.ref = true, c.ref
		c.dictionary.head = append(c.dictionary.head[:0], c.stream.buffered(c.ref.offset)...)
	case meta.DataPage, meta.DataPageV2:
		c.first, c.end = c.end, c.end+int64(c.ref.values())
		if c.end > c.chunk.Values {
			return errors.New("its pages hold more values than the footer states")
		}
	}
	return nil
}

// jumpTo passes over the pages before the one that holds a row, without reading their headers. It needs the offset index.
func (c *columnReader) jumpTo(row int64) error {
	pages := c.stream.pages
	target := pages[pages.pageOf(row)]
	if target.FirstRowIndex == 0 || target.Offset <= c.stream.next {
		return nil
	}
	// Whatever lies before the first data page is the dictionary.
	for c.stream.next < pages[0].Offset {
		if err := c.nextPage(); err != nil {
			return err
		}
	}
	// A leaf that repeats finds its rows by their levels, so it does not matter that its skipped entries go uncounted.
	if c.leaf.maxRepetition == 0 {
		c.end = target.FirstRowIndex
	}
	c.stream.next = target.Offset
	c.first, c.loaded = c.end, false
	c.entry, c.begun = 0, target.FirstRowIndex
	return nil
}

// read decodes the n rows from start, or those at start plus rows, which are not empty.
func (c *columnReader) read(start int64, n int, rows []int32) error {
	c.values = nil
	c.definitions = c.definitions[:0]
	c.repetitions = c.repetitions[:0]
	if c.stream.pages != nil {
		if err := c.jumpTo(start); err != nil {
			return err
		}
	}
	if c.leaf.maxRepetition > 0 {
		return c.readRepeated(start, n, rows)
	}
	at, end := start, start+int64(n)
	if rows != nil {
		end = start + int64(rows[len(rows)-1]) + 1
	}
	for at < end {
		if rows != nil {
			at = start + int64(rows[0])
		}
		if err := c.seek(at); err != nil {
			return err
		}
		from, to, here := max(start, c.first), min(end, c.end), rows
		if rows != nil && (from > start || to < end) {
			count, _ := slices.BinarySearch(rows, int32(to-start))
			c.shifted = memory.Resize(c.shifted, count)
			for i, row := range rows[:count] {
				c.shifted[i] = row - int32(from-start)
			}
			here, rows = c.shifted, rows[count:]
		}
		piece, err := c.decode(int(from-c.first), int(to-from), here)
		if err != nil {
			return err
		}
		at = to
		if at == end && c.values == nil {
			c.values = piece
		} else {
			c.join(piece)
		}
	}
	return nil
}

// readRepeated finds rows by their repetition levels, as a row may even span pages.
func (c *columnReader) readRepeated(start int64, n int, rows []int32) error {
	if err := c.skipRows(start, nil); err != nil {
		return err
	}
	// For each row of the window, counted from 1: whether it is wanted.
	c.wanted = c.wanted[:0]
	if rows != nil {
		n = int(rows[len(rows)-1]) + 1
		c.wanted = memory.ExtendZero(c.wanted, n+1)
		for _, row := range rows {
			c.wanted[row+1] = true
		}
	}
	return c.skipRows(start+int64(n), func(from, to int) error {
		levels, entries := c.page.repetitions[from:to], []int32(nil)
		if rows == nil {
			c.repetitions = append(c.repetitions, levels...)
		} else {
			c.shifted = memory.Resize(c.shifted, len(levels))
			row, count := int(c.begun-start), 0
			for i, level := range levels {
				row += vector.Bit(level == 0)
				c.shifted[count] = int32(i)
				count += vector.Bit(c.wanted[row])
			}
			entries = c.shifted[:count]
			if count == 0 {
				return nil
			}
			c.repetitions = memory.Extend(c.repetitions, len(c.repetitions)+count)
			vector.Gather(c.repetitions[len(c.repetitions)-count:], levels, entries)
		}
		if len(c.repetitions) > vector.MaxSpan {
			return vector.ErrTooLong
		}
		piece, err := c.decode(from, to-from, entries)
		if err != nil {
			return err
		}
		if c.values == nil && to < len(c.page.repetitions) {
			c.values = piece
		} else {
			c.join(piece)
		}
		return nil
	})
}

// skipRows moves to the start of a row. If visit is set, it is called with the entries passed in each page.
func (c *columnReader) skipRows(row int64, visit func(from, to int) error) error {
	for {
		if c.first+int64(c.entry) == c.end {
			// With an offset index, every page begins a row, so the next page need not be read to see where a row ends.
			if c.end == c.chunk.Values || c.stream.pages != nil && c.begun == row {
				break
			}
			if err := c.seek(c.end); err != nil {
				return err
			}
			c.entry = 0
			if (c.first == 0 || c.stream.pages != nil) && c.page.repetitions[0] != 0 {
				return errors.New("a page that must begin a row begins in the middle of one")
			}
		}
		to, passed := skipRows(c.page.repetitions, c.entry, int(row-c.begun))
		if visit != nil && to > c.entry {
			if err := visit(c.entry, to); err != nil {
				return err
			}
		}
		c.entry, c.begun = to, c.begun+int64(passed)
		if to < len(c.page.repetitions) {
			break
		}
	}
	if c.begun < row {
		return errors.New("its values end before its rows do")
	}
	return nil
}

// join copies a piece out of its page, to the end of what is being read.
func (c *columnReader) join(piece *vector.Vector) {
	switch {
	case c.values == nil && piece.Dict != nil:
		c.joined.ResetDictionary(piece.Dict, piece.DictID, 0)
	case c.values == nil:
		c.joined.Reset(c.want, 0)
	case c.joined.Dict != nil && piece.Dict == nil:
		c.flat.Reset(c.want, 0)
		c.flat.Append(&c.joined)
		c.joined, c.flat = c.flat, c.joined
	}
	c.values = &c.joined
	if c.joined.Dict == nil {
		c.joined.Append(piece)
		return
	}
	// The piece's dictionary is the same one, though it may since have gained its NULL.
	c.joined.Codes = append(c.joined.Codes, piece.Codes...)
	c.joined.Len = c.joined.Len + piece.Len
	c.joined.DictID = piece.DictID
}

// decode gives the page's n entries that start at from, or those at from plus rows.
func (c *columnReader) decode(from, n int, rows []int32) (*vector.Vector, error) {
	p, count := &c.page, n
	if rows != nil {
		count = len(rows)
	}
	if c.nested {
		at := len(c.definitions)
		c.definitions = memory.Extend(c.definitions, at+count)
		if p.definitions == nil {
			memory.Fill(c.definitions[at:], c.leaf.maxDefinition)
		} else if rows == nil {
			copy(c.definitions[at:], p.definitions[from:])
		} else {
			vector.Gather(c.definitions[at:], p.definitions[from:], rows)
		}
	}
	first := p.valuesBefore(from, c.leaf)
	values := p.valuesBefore(from+n, c.leaf) - first
	switch {
	case values == 0 || c.want.Kind == types.KindNull:
		c.blank.Reset(c.want, 0)
		c.blank.AppendNulls(count)
		return &c.blank, nil
	case values == n:
		return c.decodeValues(first, n, rows)
	}
	c.ranks, c.nulls = memory.Resize(c.ranks, n), memory.Resize(c.nulls, n)
	ranks, nulls := c.ranks[:n], c.nulls[:n]
	rankLevels(ranks, nulls, p.definitions[from:from+n], c.leaf.maxDefinition, rows)
	v, err := c.decodeValues(first, values, ranks[:count])
	if err != nil {
		return nil, err
	}
	if v.Dict == nil {
		v.Nulls = nulls[:count]
		return v, nil
	}
	nullCode := c.dictionary.nullCode()
	codes := v.Codes[:count]
	for i, null := range nulls[:count] {
		codes[i] += (nullCode - codes[i]) & -int32(vector.Bit(null))
	}
	v.DictID = c.dictionary.id
	return v, nil
}

// decodeValues is like decode, but its positions count only values that are not NULL, and its rows may repeat.
func (c *columnReader) decodeValues(from, n int, rows []int32) (*vector.Vector, error) {
	var spans []vector.Span
	switch p := &c.page; p.form {
	case fixedValues:
		return c.converter.fixed(p.data, from, n, rows)
	case dictionaryCodes:
		return c.decodeCodes(from, n, rows)
	case spannedValues:
		spans = p.spans[from : from+n]
	default:
		c.spans = memory.Resize(c.spans, n)
		spans = c.spans
		if p.walk(spans, from) != nil {
			return nil, errShortPage
		}
	}
	if rows != nil {
		c.converter.spans = memory.Resize(c.converter.spans, len(rows))
		vector.Gather(c.converter.spans, spans, rows)
		spans = c.converter.spans
	}
	return c.converter.byteArrays(c.page.data, spans)
}

// gather picks rows that never descend, and repeat only in a page with NULLs.
func gather[T any](dst, src []T, rows []int32, mayRepeat bool) {
	if mayRepeat {
		vector.Gather(dst, src, rows)
	} else {
		vector.Narrow(dst, src, rows)
	}
}

func (c *columnReader) decodeCodes(from, n int, rows []int32) (v *vector.Vector, err error) {
	d, runs := &c.dictionary, &c.page.codes
	if d.entries == nil {
		if err := d.load(&c.stream, c.boundLeaf, c.chunk); err != nil {
			return nil, err
		}
	}
	switch {
	case rows == nil:
		c.codes = memory.Resize(c.codes, n)
		err = runs.read(c.codes, from)
	case len(rows)*sparse < n:
		c.codes = memory.Resize(c.codes, len(rows))
		err = runs.pick(c.codes, from, rows)
	default:
		c.spread = memory.Resize(c.spread, n)
		c.codes = memory.Resize(c.codes, len(rows))
		err = runs.read(c.spread, from)
		gather(c.codes, c.spread, rows, c.page.definitions != nil)
	}
	if err != nil {
		return nil, err
	}
	if !allBelow(c.codes, runs.width, d.size) {
		return nil, errors.New("a page points past the end of its dictionary")
	}
	c.coded = vector.Vector{Type: c.want, Len: len(c.codes), Codes: c.codes, Dict: d.entries, DictID: d.id}
	return &c.coded, nil
}

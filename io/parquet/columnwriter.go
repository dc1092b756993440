package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A page ends once it has reached either of these, so that it is encoded and read within the CPU's cache.
const (
	pageEntries = 16_000
	pageBytes   = 192 << 10
)

const (
	maxDictionaryEntries = 1 << 15
	maxDictionaryBytes   = 1 << 20
)

// tooManyDistinct predicts from a chunk's first values whether it has more distinct ones than a dictionary can hold or pay
// for. It compares with the number to expect if the values were drawn at random from exactly that many choices.
func (c *columnWriter) tooManyDistinct(distinct, values int) bool {
	choices := min(maxDictionaryEntries, c.layout.groupRows())
	expected := -float64(choices) * math.Expm1(-float64(values)/float64(choices))
	return values >= choices/16 && float64(distinct) > expected
}

// valueWriter encodes the values of a leaf, without its NULLs.
type valueWriter interface {
	// add takes the given rows of v, or its first n. None is NULL.
	add(s *scratch, v *vector.Vector, n int, rows []int32)
	// appendPage encodes the values added since the last page.
	appendPage(s *scratch, page []byte) ([]byte, meta.Encoding)
	// endBounds follows appendPage if the page had any value, and bounds the page's values.
	endBounds() valueBounds
	// finish ends the chunk. It gives the PLAIN entries of the dictionary that pages have used, if any.
	finish(s *scratch, stats *statistics) (dictionary []byte, entries int)
	pending() int // the most bytes that the next page's values can take
	dictionarySize() int
	held() int
}

// scratch is what encoding needs only for the length of one call.
type scratch struct {
	err                     error // the call's first
	page, compressed, plain []byte
	header                  bytes.Buffer
	rows, codes             []int32
	top, elements           []entry
	depths                  [][]entry
	spans                   []vector.Span
	lengths                 []int64
	seen                    []byte
	decimals                vector.Vector
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// columnWriter builds one leaf's column chunk. It gathers levels, hands values to its valueWriter, and compresses
// each page as soon as it is full. The dictionary page is complete only at the end, and is then put in front.
type columnWriter struct {
	layout *layout
	leaf   *leaf
	values valueWriter
	bloom  *bloomWriter // nil unless the column has bloom filters

	// The page that is being filled. It has no definitions while every entry is a value.
	entries                  int
	pageNulls, firstRow      int64
	definitions, repetitions buffer // of int32
	last                     bool   // it is the chunk's last page

	// The chunk so far.
	pages               []buffer
	stored              int // their bytes
	total, nulls, bytes int64
	encodings           []meta.Encoding
	index               indexWriter
}

func (c *columnWriter) pending() int64 {
	return int64(c.values.pending() + (len(c.definitions)+len(c.repetitions))/8)
}

// bloomSize is the most that the chunk's bloom filter can take.
func (c *columnWriter) bloomSize() int64 {
	if c.bloom == nil {
		return 0
	}
	// The values of the open page and of the dictionary may not have reached the filter yet.
	return c.bloom.sizeWith(c.entries + c.values.dictionarySize()/4)
}

func (c *columnWriter) addFlat(s *scratch, v *vector.Vector, n int, rows []int32) {
	nulls := v.Nulls
	if v.Dict != nil {
		nulls = v.Dict.Nulls
	}
	if len(nulls) == 0 {
		if len(c.definitions) > 0 {
			memory.Fill(grown[int32](&c.definitions, n), 1)
		}
		c.entries += n
		c.values.add(s, v, n, rows)
		return
	}
	s.rows = memory.Resize(s.rows, n)
	levels, present, count := c.growDefinitions(n), s.rows, 0
	for i, row := range selection(rows, n) {
		at := row
		if v.Dict != nil {
			at = v.Codes[row]
		}
		level := 1 - vector.Bit(nulls[at])
		levels[i], present[count] = int32(level), row
		count += level
	}
	c.addPresent(s, v, n, present[:count])
}

func (c *columnWriter) addNested(s *scratch, v *vector.Vector, entries []entry) {
	levels := c.growDefinitions(len(entries))
	s.rows = memory.Resize(s.rows, len(entries))
	present, count := s.rows, 0
	for i, at := range entries {
		levels[i], present[count] = int32(at.definition), at.row
		count += vector.Bit(at.row >= 0)
	}
	if c.leaf.maxRepetition > 0 {
		levels = grown[int32](&c.repetitions, len(entries))
		for i, at := range entries {
			levels[i] = int32(at.repetition)
		}
	}
	c.addPresent(s, v, len(entries), present[:count])
}

func (c *columnWriter) growDefinitions(n int) []int32 {
	if len(c.definitions) == 0 {
		memory.Fill(grown[int32](&c.definitions, c.entries), int32(c.leaf.maxDefinition))
	}
	return grown[int32](&c.definitions, n)
}

func (c *columnWriter) addPresent(s *scratch, v *vector.Vector, entries int, present []int32) {
	c.entries += entries
	c.pageNulls += int64(entries - len(present))
	if len(present) > 0 {
		c.values.add(s, v, len(present), present)
	}
}

// endPage stores the page that is being filled. The chunk has so many rows by now, and all of them are whole.
func (c *columnWriter) endPage(s *scratch, rows int64) {
	if c.entries == 0 {
		return
	}
	page := s.page[:0]
	if c.leaf.maxRepetition > 0 {
		page = appendLevels(page, memory.View[int32](c.repetitions), c.entries, c.leaf.maxRepetition)
	}
	page = appendLevels(page, memory.View[int32](c.definitions), c.entries, c.leaf.maxDefinition)
	var encoding meta.Encoding
	s.page, encoding = c.values.appendPage(s, page)
	if !slices.Contains(c.encodings, encoding) {
		c.encodings = append(c.encodings, encoding)
	}
	header, body := c.finishPage(s, s.page, pageHeader{Type: meta.DataPage, V1: dataPageHeader{
		Values: int32(c.entries), Encoding: encoding, DefinitionEncoding: meta.RLE, RepetitionEncoding: meta.RLE,
	}})
	var room buffer
	room.resize(len(header) + len(body))
	copy(room[copy(room, header):], body)

	var bounds valueBounds
	if c.pageNulls < int64(c.entries) {
		bounds = c.values.endBounds()
	}
	location := meta.PageLocation{Offset: int64(c.stored), CompressedPageSize: int32(len(room)), FirstRowIndex: c.firstRow}
	c.index.addPage(location, int64(c.entries), c.pageNulls, bounds)

	c.pages, c.stored = append(c.pages, room), c.stored+len(room)
	c.total += int64(c.entries)
	c.nulls += c.pageNulls
	c.entries, c.pageNulls, c.firstRow = 0, 0, rows
	c.definitions = c.definitions[:0]
	c.repetitions = c.repetitions[:0]
}

// appendLevels writes n levels after their length. With none given, all are at the limit.
func appendLevels(page []byte, levels []int32, n int, limit uint8) []byte {
	at, width := len(page), bits.Len8(limit)
	page = append(page, 0, 0, 0, 0)
	if len(levels) == 0 {
		page = appendRepeatedRun(page, int32(limit), n, width)
	} else {
		page = appendHybrid(page, levels, width)
	}
	binary.LittleEndian.PutUint32(page[at:], uint32(len(page)-at-4))
	return page
}

// finishPage compresses a page and completes its header.
func (c *columnWriter) finishPage(s *scratch, page []byte, h pageHeader) (header, body []byte) {
	if len(page) > math.MaxInt32/2 {
		s.err = fault.New("EXCEED_LIMIT_LENGTH", "a few rows of column %q take over 1 GB, which no Parquet page can hold", c.leaf.name())
		return nil, nil
	}
	body = c.compress(s, page)
	h.Size, h.CompressedSize, h.CRC = int32(len(page)), int32(len(body)), int32(crc32.ChecksumIEEE(body))
	s.header.Reset()
	if err := thrift.NewEncoder(compact.NewWriter(&s.header)).Encode(&h); err != nil {
		s.err = err
	}
	c.bytes += int64(s.header.Len() + len(page))
	return s.header.Bytes(), body
}

func (c *columnWriter) compress(s *scratch, data []byte) []byte {
	if c.layout.codec == meta.Uncompressed {
		return data
	}
	var err error
	if s.compressed, err = compress(c.layout.codec, s.compressed, data); err != nil {
		s.err = err
	}
	return s.compressed
}

// finish appends the chunk, whose last page has ended, to a row group's bytes, and describes it.
func (c *columnWriter) finish(s *scratch, data []byte, m *columnMeta) ([]byte, encodedIndex) {
	start := len(data)
	*m = columnMeta{Type: c.leaf.physical, Path: c.leaf.path, Codec: c.layout.codec, Values: c.total}
	m.Statistics.Nulls = thrift.New(c.nulls)
	if dictionary, entries := c.values.finish(s, &m.Statistics); entries > 0 {
		if len(c.encodings) == 1 {
			m.Statistics.Distinct = int64(entries)
		}
		header, body := c.finishPage(s, dictionary, pageHeader{
			Type: meta.DictionaryPage, Dictionary: thrift.New(meta.DictionaryPageHeader{NumValues: int32(entries), Encoding: meta.Plain}),
		})
		data = append(append(data, header...), body...)
		m.DictionaryOffset = int64(len(magic) + start)
		if !slices.Contains(c.encodings, meta.Plain) {
			c.encodings = append(c.encodings, meta.Plain)
		}
	}
	m.DataOffset = int64(len(magic) + len(data))
	for i := range c.pages {
		data = append(data, c.pages[i]...)
		c.pages[i].release()
	}
	m.Encodings = append(c.encodings, meta.RLE)
	m.Bytes = c.bytes
	m.CompressedSize = int64(len(data) - start)
	index, err := c.index.finish(m.DataOffset)
	if err != nil {
		s.err = err
	}
	release(&c.definitions, &c.repetitions)
	*c = columnWriter{layout: c.layout, leaf: c.leaf, values: c.values, bloom: c.bloom, pages: c.pages[:0]}
	return data, index
}

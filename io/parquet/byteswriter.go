package parquet

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// bytesWriter encodes strings, binary and long decimals, with a dictionary for as long as that pays.
type bytesWriter struct {
	column *columnWriter

	plain      bool // the dictionary has been given up
	dictionary bytesDictionary
	coded      int    // the values looked up in it
	used       int    // its entries that finished pages refer to
	codes      buffer // of int32, for the next page

	text    buffer // the next page's plain values, end to end
	lengths buffer // of int32; unused if text has length prefixes

	page, chunk bytesBounds // of the page that is being filled, and of the finished ones
}

func (w *bytesWriter) add(s *scratch, v *vector.Vector, n int, rows []int32) {
	if w.column.leaf.width > 0 {
		v, rows = s.bigEndian(v, selection(rows, n), w.column.leaf.width), nil
	}
	if v.Dict != nil && v.DictID != 0 && !w.plain && w.dictionary.remaps(v, n) {
		w.tryCodes(s, v, n, rows, w.dictionary.remap(grown[int32](&w.codes, n), v, rows))
		return
	}
	spans, data := s.spansOf(v, n, rows)
	if w.plain {
		w.addPlain(spans, data)
		return
	}
	w.tryCodes(s, v, n, rows, w.dictionary.code(grown[int32](&w.codes, n), spans, data))
}

// tryCodes keeps the last n codes if all were found and the dictionary still pays. Otherwise the page turns plain.
func (w *bytesWriter) tryCodes(s *scratch, v *vector.Vector, n int, rows []int32, found bool) {
	// The share of distinct values is judged only on a chunk's first page, and not
	// at all if the input has a small dictionary, which proves that there are few.
	w.coded += n
	judge := w.coded-n < pageEntries && (v.Dict == nil || v.Dict.Len > maxDictionaryEntries/2)
	if found && (!judge || !w.column.tooManyDistinct(w.dictionary.len(), w.coded)) {
		return
	}
	w.codes = w.codes[:len(w.codes)-4*n]
	w.fallBackToPlain(s)
	w.addPlain(s.spansOf(v, n, rows))
}

func (w *bytesWriter) fallBackToPlain(s *scratch) {
	codes := memory.View[int32](w.codes)
	s.spans = memory.Resize(s.spans, len(codes))
	vector.Gather(s.spans, w.dictionary.spans(), codes)
	w.addPlain(s.spans, w.dictionary.page)
	w.dictionary.keep(w.used)
	w.plain = true
	w.codes.release()
}

func (s *scratch) spansOf(v *vector.Vector, n int, rows []int32) ([]vector.Span, []byte) {
	if v.Dict == nil && rows == nil {
		return v.Spans[:n], v.Data
	}
	s.spans = memory.Resize(s.spans, n)
	if v.Dict == nil {
		vector.Gather(s.spans, v.Spans, rows)
		return s.spans, v.Data
	}
	for i, row := range selection(rows, n) {
		s.spans[i] = v.Dict.Spans[v.Codes[row]]
	}
	return s.spans, v.Dict.Data
}

// bigEndian converts decimals to the form in which Parquet stores them, in width bytes each.
func (s *scratch) bigEndian(v *vector.Vector, rows []int32, width int) *vector.Vector {
	out := &s.decimals
	out.Spans = memory.Resize(out.Spans, len(rows))
	out.Data = memory.Resize(out.Data, 16*len(rows))
	for i, row := range rows {
		flat, at := v.Entry(int(row))
		x, room := flat.Decimal(at), out.Data[16*i:16*i+16]
		binary.BigEndian.PutUint64(room, uint64(x.Hi))
		binary.BigEndian.PutUint64(room[8:], x.Lo)
		out.Spans[i] = vector.MakeSpan(16*i+16-width, width)
	}
	return out
}

// hasLengthPrefixes reports whether each value follows its own length, as PLAIN has it for values of varying size.
func (w *bytesWriter) hasLengthPrefixes() bool {
	return w.column.leaf.width == 0 && !w.column.layout.deltas
}

// addPlain adds values to the page without a dictionary, already in the form that the page will have.
func (w *bytesWriter) addPlain(spans []vector.Span, data []byte) {
	vector.PrefetchStrings(data, spans) // After a sort they lie far apart.
	w.page.widen(w.column.leaf, spans, data)
	w.column.bloom.addBytes(spans, data)
	total := 0
	for _, span := range spans {
		total += span.Len()
	}
	// MoveString may write past a string's end, which the buffer's padding has room for.
	if w.hasLengthPrefixes() {
		total += 4 * len(spans)
		dst, at := w.text.grow(total)[:total+vector.ShortString], 0
		for _, span := range spans {
			binary.LittleEndian.PutUint32(dst[at:], uint32(span.Len()))
			vector.MoveString(dst, at+4, data, span.Offset(), span.Len())
			at += 4 + span.Len()
		}
		return
	}
	lengths := grown[int32](&w.lengths, len(spans))
	dst, at := w.text.grow(total)[:total+vector.ShortString], 0
	for i, span := range spans {
		lengths[i] = int32(span.Len())
		vector.MoveString(dst, at, data, span.Offset(), span.Len())
		at += span.Len()
	}
}

func (w *bytesWriter) appendPage(s *scratch, page []byte) ([]byte, meta.Encoding) {
	codes := memory.View[int32](w.codes)
	if w.column.last && w.used == 0 && len(codes) > 0 && w.dictionary.len() > len(codes)*9/10 {
		w.fallBackToPlain(s)
	} else if len(codes) > 0 {
		w.page.widen(w.column.leaf, w.usedEntries(s, codes), w.dictionary.page)
		w.codes, w.used = w.codes[:0], w.dictionary.len()
		return appendCodes(page, codes, w.used), meta.RLEDictionary
	}
	text, lengths := w.text, memory.View[int32](w.lengths)
	w.text, w.lengths = w.text[:0], w.lengths[:0]
	if w.hasLengthPrefixes() || w.column.leaf.width > 0 || len(lengths) == 0 {
		return append(page, text...), meta.Plain
	}
	return append(appendDeltas[int32](page, load(&s.lengths, lengths, nil)), text...), meta.DeltaLengthByteArray
}

// usedEntries lists the entries of the dictionary that a page's codes refer to, each once.
func (w *bytesWriter) usedEntries(s *scratch, codes []int32) []vector.Span {
	const codesBetweenChecks = 512
	entries := w.dictionary.spans()
	s.seen = memory.Resize(s.seen, len(entries))
	seen := s.seen
	clear(seen)
	for some := range slices.Chunk(codes, codesBetweenChecks) {
		for _, code := range some {
			seen[code] = 1
		}
		// A page mostly uses all of a small dictionary within its first few values.
		if bytes.IndexByte(seen, 0) < 0 {
			return entries
		}
	}
	s.spans = memory.Resize(s.spans, len(entries))
	used, count := s.spans, 0
	for code, span := range entries {
		used[count] = span
		count += int(seen[code])
	}
	return used[:count]
}

func (w *bytesWriter) endBounds() valueBounds {
	w.chunk.cover(w.column.leaf, &w.page)
	w.page.hasValue = false
	return w.page.encode(w.column.leaf)
}

func (w *bytesWriter) finish(s *scratch, stats *statistics) ([]byte, int) {
	d := &w.dictionary
	if w.chunk.hasValue {
		bounds := w.chunk.encode(w.column.leaf)
		stats.Min, stats.Max = bounds.low, bounds.high
		stats.MinExact, stats.MaxExact = thrift.New(len(w.chunk.low) <= longestBound), thrift.New(len(w.chunk.high) <= longestBound)
	}
	w.column.bloom.addBytes(d.spans(), d.page)
	s.plain = append(s.plain[:0], d.page...)
	if w.column.leaf.width > 0 {
		s.plain = s.plain[:0]
		for _, span := range d.spans() {
			s.plain = append(s.plain, d.page[span.Offset():span.End()]...)
		}
	}
	entries := d.len()
	release(&w.codes, &w.text, &w.lengths, &d.page, &d.entries, &d.slots, &d.remapped)
	*w = bytesWriter{column: w.column}
	return s.plain, entries
}

func (w *bytesWriter) pending() int        { return len(w.codes)/2 + len(w.text) + len(w.lengths) }
func (w *bytesWriter) dictionarySize() int { return len(w.dictionary.page) }
func (w *bytesWriter) held() int {
	d := &w.dictionary
	return cap(w.codes) + cap(w.text) + cap(w.lengths) + cap(d.page) + cap(d.entries) + cap(d.slots) + cap(d.remapped)
}

package parquet

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const longestBound = 64 // bytes of a string in statistics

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

	bounded   bool
	low, high []byte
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
	if found && (!judge || !tooManyDistinct(w.dictionary.len(), w.coded)) {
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
	w.bound(spans, data)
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

// bound widens the chunk's bounds to cover some values.
func (w *bytesWriter) bound(spans []vector.Span, data []byte) {
	if len(spans) == 0 {
		return
	}
	low, high := w.low, w.high
	if !w.bounded {
		low = data[spans[0].Offset():spans[0].End()]
		high, w.bounded = low, true
	}
	if w.column.leaf.width > 0 {
		low, high = boundDecimals(spans, data, low, high)
	} else {
		low, high = boundStrings(spans, data, low, high)
	}
	// One byte more than a statistic keeps is enough to order it, and to know that it was cut.
	w.low = append(w.low[:0], low[:min(len(low), longestBound+1)]...)
	w.high = append(w.high[:0], high[:min(len(high), longestBound+1)]...)
}

// boundStrings compares whole values only where their first eight bytes leave a doubt.
func boundStrings(spans []vector.Span, data, low, high []byte) ([]byte, []byte) {
	lowPrefix, highPrefix := prefixOf(low), prefixOf(high)
	for _, span := range spans {
		if from := span.Offset(); from+8 <= len(data) {
			prefix := binary.BigEndian.Uint64(data[from:]) &^ (^uint64(0) >> (8 * min(8, span.Len())))
			if prefix > lowPrefix && prefix < highPrefix {
				continue
			}
		}
		if x := data[span.Offset():span.End()]; bytes.Compare(x, high) > 0 {
			high, highPrefix = x, prefixOf(x)
		} else if bytes.Compare(x, low) < 0 {
			low, lowPrefix = x, prefixOf(x)
		}
	}
	return low, high
}

func prefixOf(b []byte) uint64 {
	var padded [8]byte
	copy(padded[:], b)
	return binary.BigEndian.Uint64(padded[:])
}

// boundDecimals orders numbers of one width, above eight bytes, by their first and last words.
func boundDecimals(spans []vector.Span, data, low, high []byte) ([]byte, []byte) {
	words := func(b []byte) (int64, uint64) {
		return int64(binary.BigEndian.Uint64(b)), binary.BigEndian.Uint64(b[len(b)-8:])
	}
	lowHead, lowTail := words(low)
	highHead, highTail := words(high)
	for _, span := range spans {
		x := data[span.Offset():span.End()]
		if head, tail := words(x); head > highHead || head == highHead && tail > highTail {
			high, highHead, highTail = x, head, tail
		} else if head < lowHead || head == lowHead && tail < lowTail {
			low, lowHead, lowTail = x, head, tail
		}
	}
	return low, high
}

func (w *bytesWriter) appendPage(s *scratch, page []byte) ([]byte, meta.Encoding) {
	codes := memory.View[int32](w.codes)
	if w.column.last && w.used == 0 && len(codes) > 0 && w.dictionary.len() > len(codes)*9/10 {
		w.fallBackToPlain(s)
	} else if len(codes) > 0 {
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

func (w *bytesWriter) finish(s *scratch, stats *statistics) ([]byte, int) {
	d := &w.dictionary
	w.bound(d.spans(), d.page)
	if w.bounded {
		isText := w.column.leaf.naturalType.Kind == types.KindString
		stats.Min, stats.Max = append([]byte{}, shortened(w.low, isText)...), upperBound(w.high, isText)
		stats.MinExact, stats.MaxExact = thrift.New(len(w.low) <= longestBound), thrift.New(len(w.high) <= longestBound)
	}
	s.plain = append(s.plain[:0], d.page...)
	if w.column.leaf.width > 0 {
		s.plain = s.plain[:0]
		for _, span := range d.spans() {
			s.plain = append(s.plain, d.page[span.Offset():span.End()]...)
		}
	}
	entries := d.len()
	release(&w.codes, &w.text, &w.lengths, &d.page, &d.entries, &d.slots, &d.remapped)
	*w = bytesWriter{column: w.column, low: w.low, high: w.high}
	return s.plain, entries
}

func shortened(b []byte, isText bool) []byte {
	end := min(len(b), longestBound)
	for isText && end > 0 && end < len(b) && !utf8.RuneStart(b[end]) {
		end--
	}
	return b[:end]
}

// upperBound is a short value that is no less than any that begins with b, or nil if there is none.
func upperBound(b []byte, isText bool) []byte {
	if len(b) <= longestBound {
		return append([]byte{}, b...)
	}
	for b = slices.Clone(shortened(b, isText)); len(b) > 0; {
		last, size := utf8.DecodeLastRune(b)
		switch {
		case !isText || last == utf8.RuneError && size == 1:
			size = 1
			if b[len(b)-1] < 255 {
				b[len(b)-1]++
				return b
			}
		case utf8.ValidRune(last + 1):
			return utf8.AppendRune(b[:len(b)-size], last+1)
		}
		b = b[:len(b)-size]
	}
	return nil
}

func (w *bytesWriter) pending() int        { return len(w.codes)/2 + len(w.text) + len(w.lengths) }
func (w *bytesWriter) dictionarySize() int { return len(w.dictionary.page) }
func (w *bytesWriter) held() int {
	d := &w.dictionary
	return cap(w.codes) + cap(w.text) + cap(w.lengths) + cap(d.page) + cap(d.entries) + cap(d.slots) + cap(d.remapped)
}

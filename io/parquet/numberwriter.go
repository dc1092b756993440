package parquet

import (
	"math"
	"math/bits"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// trialValues is how many values of a chunk's first page the encodings are compared on.
const trialValues = 1024

// numberWriter encodes booleans, integers and the bits of floats.
//
// It chooses the encoding at a chunk's first page, by trying each on a sample. If a dictionary later
// grows past the size at which it pays, the rest of the chunk falls back to the other encoding.
type numberWriter struct {
	column *columnWriter
	values buffer // of int64, for the next page

	started           bool
	low, high         int64 // of the chunk; of floats, as vector.OrderedBits
	pageLow, pageHigh int64 // the same of the last page
	usesDictionary    bool
	deltas            bool // pages without the dictionary are DELTA_BINARY_PACKED, and not PLAIN
	dictionary        numberDictionary
}

func (w *numberWriter) isFloat() bool {
	return w.column.leaf.physical == meta.Float || w.column.leaf.physical == meta.Double
}

func (w *numberWriter) add(s *scratch, v *vector.Vector, n int, rows []int32) {
	dst := grown[int64](&w.values, n)
	var codes []int32
	if v.Dict != nil {
		v, codes = v.Dict, v.Codes
		if rows == nil {
			rows, codes = codes[:n], nil
		}
	}
	src := v.Ints
	switch v.Class {
	case vector.Floats:
		src = memory.View[int64](memory.Bytes(v.Floats))
	case vector.Bools, vector.Wides:
		for i, row := range selection(rows, n) {
			if codes != nil {
				row = codes[row]
			}
			if v.Class == vector.Bools {
				dst[i] = int64(memory.Bytes(v.Bools)[row])
			} else {
				dst[i] = v.Wides[row].Int64()
			}
		}
		return
	}
	switch {
	case codes != nil:
		for i, row := range rows[:len(dst)] {
			dst[i] = src[codes[row]]
		}
	case rows != nil:
		vector.Gather(dst, src, rows)
	default:
		copy(dst, src)
	}
}

func (w *numberWriter) appendPage(s *scratch, page []byte) ([]byte, meta.Encoding) {
	values, first := memory.View[int64](w.values), !w.started
	w.values = w.values[:0]
	if len(values) == 0 {
		return page, meta.Plain
	}
	if first {
		w.started, w.low, w.high = true, math.MaxInt64, math.MinInt64
		w.choose(s, values)
	}
	w.pageLow, w.pageHigh = w.extremes(values)
	w.low, w.high = min(w.low, w.pageLow), max(w.high, w.pageHigh)
	if w.usesDictionary {
		s.codes = memory.Resize(s.codes, len(values))
		w.usesDictionary = w.code(s.codes, values, first)
		if w.usesDictionary {
			return appendCodes(page, s.codes, w.dictionary.len()), meta.RLEDictionary
		}
	}
	w.column.bloom.addIntegers(values, w.column.leaf.width)
	if w.deltas {
		return w.appendDeltas(page, values), meta.DeltaBinaryPacked
	}
	return w.appendPlain(page, values), meta.Plain
}

func (w *numberWriter) extremes(values []int64) (low, high int64) {
	if !w.isFloat() {
		return vector.Extremes(values)
	}
	low, high = math.MaxInt64, math.MinInt64
	for _, x := range memory.View[float64](memory.Bytes(values)) {
		ordered := vector.OrderedBits(x)
		low, high = min(low, ordered), max(high, ordered)
	}
	return low, high
}

func (w *numberWriter) endBounds() valueBounds { return w.encodeBounds(w.pageLow, w.pageHigh) }

// encodeBounds gives no bounds for floats with a NaN. Readers differ on where NaN sorts, so any bounds would lose rows in some.
func (w *numberWriter) encodeBounds(low, high int64) valueBounds {
	if w.isFloat() {
		if high == vector.OrderedBits(math.NaN()) {
			return valueBounds{}
		}
		// The format asks for zeros of the signs that cover both.
		low = int64(math.Float64bits(-(0 - vector.FromOrderedBits(low))))
		high = int64(math.Float64bits(vector.FromOrderedBits(high)))
	}
	return valueBounds{w.appendPlain(nil, []int64{low}), w.appendPlain(nil, []int64{high})}
}

// choose tries the encodings on a sample. It then limits the dictionary to the number of entries
// at which the dictionary and its codes would be as large as the best other encoding.
func (w *numberWriter) choose(s *scratch, values []int64) {
	l, sample := w.column.leaf, values[:min(len(values), trialValues)]
	w.usesDictionary, w.deltas = false, false
	if l.physical == meta.Boolean || len(values) < 16 {
		return
	}
	s.plain = w.appendPlain(s.plain[:0], sample)
	size := len(w.column.compress(s, s.plain))
	if w.column.layout.deltas && !w.isFloat() {
		// Deltas are several times faster to write and to read than a codec, so they may cost a little more.
		s.plain = w.appendDeltas(s.plain[:0], sample)
		if deltas := len(w.column.compress(s, s.plain)); deltas < size+size/16 {
			w.deltas, size = true, deltas
		}
	}
	rows := w.column.layout.groupRows()
	if w.column.last {
		rows = len(values)
	}
	// A dictionary may cost one bit more for each value, because readers then filter and group once for each entry.
	allowed, limit := 8*float64(size)/float64(len(sample))+1, 0
	for width := 0; 1<<width <= maxDictionaryEntries && float64(width) < allowed; width++ {
		limit = max(limit, min(1<<width, int((allowed-float64(width))*float64(rows)/float64(8*l.width))))
	}
	w.usesDictionary, w.dictionary.limit = limit > 0, limit
}

// code looks up a page's values. If the dictionary would outgrow its limit, it is left as it was.
func (w *numberWriter) code(codes []int32, values []int64, first bool) bool {
	d, span := &w.dictionary, uint64(w.high-w.low)
	if w.isFloat() {
		span = math.MaxUint64
	}
	before, head := d.len(), min(len(values), 2*trialValues)
	d.prepare(span, len(values))
	if d.code(codes[:head], values[:head]) && (!first || !w.column.tooManyDistinct(d.len(), head)) && d.code(codes[head:], values[head:]) {
		return true
	}
	d.entries = d.entries[:8*before]
	d.slots.release()
	if before == 0 {
		d.entries.release()
	}
	return false
}

func (w *numberWriter) appendDeltas(page []byte, values []int64) []byte {
	if w.column.leaf.physical == meta.Int32 {
		return appendDeltas[int32](page, values)
	}
	return appendDeltas[int64](page, values)
}

func (w *numberWriter) appendPlain(page []byte, values []int64) []byte {
	at := len(page)
	switch w.column.leaf.physical {
	case meta.Boolean:
		for eight := range slices.Chunk(values, 8) {
			var packed byte
			for i, x := range eight {
				packed |= byte(x) << (i & 7)
			}
			page = append(page, packed)
		}
	case meta.Int32:
		page = memory.Extend(page, at+4*len(values))
		dst := memory.View[int32](page[at:])
		for i, x := range values {
			dst[i] = int32(x)
		}
	case meta.Float:
		page = memory.Extend(page, at+4*len(values))
		dst := memory.View[float32](page[at:])
		for i, x := range values {
			dst[i] = float32(math.Float64frombits(uint64(x)))
		}
	default:
		page = append(page, memory.Bytes(values)...)
	}
	return page
}

func (w *numberWriter) finish(s *scratch, stats *statistics) ([]byte, int) {
	if w.started {
		bounds := w.encodeBounds(w.low, w.high)
		stats.Min, stats.Max = bounds.low, bounds.high
	}
	w.column.bloom.addIntegers(memory.View[int64](w.dictionary.entries), w.column.leaf.width)
	entries := w.dictionary.len()
	s.plain = w.appendPlain(s.plain[:0], memory.View[int64](w.dictionary.entries))
	release(&w.values, &w.dictionary.entries, &w.dictionary.slots)
	*w = numberWriter{column: w.column}
	return s.plain, entries
}

func (w *numberWriter) pending() int        { return plainSize(w.column.leaf, len(w.values)/8) }
func (w *numberWriter) dictionarySize() int { return plainSize(w.column.leaf, w.dictionary.len()) }
func (w *numberWriter) held() int {
	return cap(w.values) + cap(w.dictionary.entries) + cap(w.dictionary.slots)
}

// numberDictionary numbers distinct values. While their range is narrow, a value's low bits are its slot.
type numberDictionary struct {
	entries buffer // of int64
	slots   buffer // of uint16: a code plus one, or 0
	direct  bool
	limit   int
}

const (
	maxDirectSpan = 1 << 16
	goldenRatio   = 0x9E3779B97F4A7C15
)

func (d *numberDictionary) len() int { return len(d.entries) / 8 }

// prepare makes room for n more values, all within span of each other and of the entries.
func (d *numberDictionary) prepare(span uint64, n int) {
	most := min(d.limit, d.len()+n)
	size, direct := 2<<bits.Len(uint(most)), false
	if span < min(maxDirectSpan, uint64(16*max(n, size))) {
		size, direct = 1<<bits.Len64(span), true
	}
	if direct == d.direct && size <= len(d.slots)/2 {
		return
	}
	clear(d.slots.resize(2 * size))
	d.direct = direct
	slots := memory.View[uint16](d.slots)
	for code, x := range memory.View[int64](d.entries) {
		slot := uint64(x)
		if !direct {
			slot = slot * goldenRatio >> 40
		}
		for slots[slot&uint64(size-1)] != 0 {
			slot++
		}
		slots[slot&uint64(size-1)] = uint16(code + 1)
	}
}

func (d *numberDictionary) code(codes []int32, values []int64) bool {
	slots := memory.View[uint16](d.slots)
	entries := memory.View[int64](d.entries)
	mask := uint64(len(slots) - 1)
	codes = codes[:len(values)]
	if d.direct {
		for i, x := range values {
			slot := &slots[uint64(x)&mask]
			if *slot == 0 && !d.insert(slot, x) {
				return false
			}
			codes[i] = int32(*slot) - 1
		}
		return true
	}
	for i, x := range values {
		at := uint64(x) * goldenRatio >> 40
		for slots[at&mask] != 0 && entries[slots[at&mask]-1] != x {
			at++
		}
		slot := &slots[at&mask]
		if *slot == 0 {
			if !d.insert(slot, x) {
				return false
			}
			entries = memory.View[int64](d.entries)
		}
		codes[i] = int32(*slot) - 1
	}
	return true
}

func (d *numberDictionary) insert(slot *uint16, x int64) bool {
	if d.len() == d.limit {
		return false
	}
	grown[int64](&d.entries, 1)[0] = x
	*slot = uint16(d.len())
	return true
}

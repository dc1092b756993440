package write

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// rowSizes holds the unencoded size of each row of a batch, so that wide rows can be given to an encoder a few at a
// time.
type rowSizes struct {
	fixed    int64   // of every row
	variable []int64 // and of each
	total    int64
}

// smallDictionary is the most bytes of entries that are simply counted against every row.
const smallDictionary = 128

func (w *rowSizes) measure(batch *vector.Batch) {
	w.fixed, w.variable = 0, memory.Resize(w.variable, batch.Len)
	clear(w.variable)
	for _, v := range batch.Columns {
		w.add(v)
	}
	w.total = w.fixed * int64(batch.Len)
	for _, size := range w.variable {
		w.total += size
	}
}

func (w *rowSizes) add(v *vector.Vector) {
	w.fixed += 8
	switch entries, _ := v.Entry(0); {
	case entries.Class < vector.Strings:
	case v.Dict != nil && entries.Class == vector.Strings && len(entries.Data) <= smallDictionary:
		w.fixed += int64(len(entries.Data) / min(entries.Len, 4))
	case v.Dict != nil && entries.Class == vector.Strings:
		for i, code := range v.Codes[:len(w.variable)] {
			w.variable[i] += int64(entries.Spans[code].Len())
		}
	case v.Dict == nil && v.Class == vector.Structs:
		for _, child := range v.Children {
			w.add(child)
		}
	case v.Dict == nil && v.Class == vector.Strings:
		w.addSpans(v.Spans, 1)
	case v.Dict == nil && len(v.Children) == 1 && v.Children[0].Class < vector.Strings:
		w.addSpans(v.Spans, 8)
	default:
		for i := range w.variable {
			w.variable[i] += rowSize(v.Entry(i))
		}
	}
}

func (w *rowSizes) addSpans(spans []vector.Span, width int64) {
	for i, span := range spans[:len(w.variable)] {
		w.variable[i] += width * int64(span.Len())
	}
}

func rowSize(v *vector.Vector, row int) (size int64) {
	switch {
	case v.Class < vector.Strings || v.IsNull(row):
		return 8
	case v.Class == vector.Strings:
		return int64(4 + v.Spans[row].Len())
	}
	span := vector.MakeSpan(row, 1)
	if v.Class == vector.Lists {
		span = v.Spans[row]
	}
	for _, child := range v.Children {
		if child.Class < vector.Strings {
			size += 8 * int64(span.Len())
			continue
		}
		for i := span.Offset(); i < span.End(); i++ {
			size += rowSize(child, i)
		}
	}
	return size
}

// fitting counts the leading rows whose sizes add up to at most limit. It is at least 1.
func (w *rowSizes) fitting(rows []int32, limit int64) int {
	if w.total <= limit {
		return len(rows)
	}
	for i, row := range rows {
		limit -= w.fixed + w.variable[row]
		if limit < 0 {
			return max(1, i)
		}
	}
	return len(rows)
}

package parquet

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

const longestBound = 64 // bytes of a string in statistics

// bytesBounds tracks the least and the greatest of a leaf's strings, binary values or long decimals.
type bytesBounds struct {
	hasValue  bool
	low, high []byte
}

// widen makes the bounds cover some values.
func (b *bytesBounds) widen(l *leaf, spans []vector.Span, data []byte) {
	if len(spans) == 0 {
		return
	}
	low, high := b.low, b.high
	if !b.hasValue {
		low = data[spans[0].Offset():spans[0].End()]
		high, b.hasValue = low, true
	}
	if l.width > 0 {
		low, high = boundDecimals(spans, data, low, high)
	} else {
		low, high = boundStrings(spans, data, low, high)
	}
	// One byte more than a statistic keeps is enough to order it, and to know that it was cut.
	b.low = append(b.low[:0], low[:min(len(low), longestBound+1)]...)
	b.high = append(b.high[:0], high[:min(len(high), longestBound+1)]...)
}

// cover makes the bounds cover other ones, which have a value.
func (b *bytesBounds) cover(l *leaf, other *bytesBounds) {
	for _, value := range [][]byte{other.low, other.high} {
		b.widen(l, []vector.Span{vector.MakeSpan(0, len(value))}, value)
	}
}

// encode copies the bounds, and shortens those that are long.
func (b *bytesBounds) encode(l *leaf) valueBounds {
	isText := l.naturalType.Kind == types.KindString
	return valueBounds{append([]byte{}, shortened(b.low, isText)...), upperBound(b.high, isText)}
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

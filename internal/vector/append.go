package vector

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// Append copies all of src to the end of v, which is flat and owns its storage.
func (v *Vector) Append(src *Vector) { v.AppendRange(src, 0, src.Len) }

// AppendRange copies src's rows from up to to.
func (v *Vector) AppendRange(src *Vector, from, to int) {
	if src.Dict != nil {
		v.AppendRows(src.Dict, src.Codes[from:to])
		return
	}
	at := v.grow(src, to-from)
	if len(src.Nulls) > 0 {
		copy(v.MakeNulls()[at:], src.Nulls[from:to])
	}
	switch v.Class {
	case Bools:
		copy(v.Bools[at:], src.Bools[from:to])
	case Ints:
		copy(v.Ints[at:], src.Ints[from:to])
	case Floats:
		copy(v.Floats[at:], src.Floats[from:to])
	case Wides:
		for i := range to - from {
			v.Wides[at+i] = src.Decimal(from + i)
		}
	case Strings, Lists:
		copy(v.Spans[at:], src.Spans[from:to])
		v.copyPayload(src, v.Spans[at:])
	case Structs:
		for i, child := range v.Children {
			child.AppendRange(src.Children[i], from, to)
		}
	}
}

// AppendRows copies the given rows of src.
func (v *Vector) AppendRows(src *Vector, rows []int32) {
	if src.Dict != nil {
		var codes [256]int32
		for ; len(rows) > 0; rows = rows[min(len(rows), len(codes)):] {
			n := min(len(rows), len(codes))
			Gather(codes[:], src.Codes, rows[:n])
			v.appendFlatRows(src.Dict, codes[:n])
		}
		return
	}
	v.appendFlatRows(src, rows)
}

func (v *Vector) appendFlatRows(src *Vector, rows []int32) {
	at := v.grow(src, len(rows))
	if len(src.Nulls) > 0 {
		v.appendNullFlags(at, src.Nulls, rows)
	}
	switch v.Class {
	case Bools:
		Gather(v.Bools[at:], src.Bools, rows)
	case Ints:
		Gather(v.Ints[at:], src.Ints, rows)
	case Floats:
		Gather(v.Floats[at:], src.Floats, rows)
	case Wides:
		for i, row := range rows {
			v.Wides[at+i] = src.Decimal(int(row))
		}
	case Strings, Lists:
		Gather(v.Spans[at:], src.Spans, rows)
		v.copyPayload(src, v.Spans[at:])
	case Structs:
		for i, child := range v.Children {
			child.appendFlatRows(src.Children[i], rows)
		}
	}
}

// appendNullFlags leaves v without flags for as long as it can: a dictionary often has a NULL that no row uses.
func (v *Vector) appendNullFlags(at int, nulls []bool, rows []int32) {
	for i, row := range rows {
		if nulls[row] {
			Gather(v.MakeNulls()[at+i:], nulls, rows[i:])
			return
		}
	}
}

// AppendRow copies one row of src.
func (v *Vector) AppendRow(src *Vector, row int) { v.AppendRange(src, row, row+1) }

// AppendNulls adds n NULL rows.
func (v *Vector) AppendNulls(n int) {
	at := v.Grow(n)
	memory.Fill(v.MakeNulls()[at:], true)
}

// Grow adds n rows of zeros or empty values for the caller to set, and returns the first one's position.
func (v *Vector) Grow(n int) int {
	at := v.grow(v, n)
	switch v.Class {
	case Ints:
		clear(v.Ints[at:])
	case Floats:
		clear(v.Floats[at:])
	case Wides:
		clear(v.Wides[at:])
	case Strings, Lists:
		clear(v.Spans[at:])
	case Structs:
		for _, child := range v.Children {
			child.Grow(n)
		}
	default:
		if v.Type.Kind == types.KindNull {
			memory.Fill(v.MakeNulls()[at:], true)
		}
	}
	return at
}

// grow lengthens the top-level storage, in a class that can hold src's values. The caller must set every new row.
func (v *Vector) grow(src *Vector, n int) int {
	if src.Class == Wides {
		v.Widen()
	}
	at := v.Len
	v.Len += n
	v.coded = nil
	if len(v.Nulls) > 0 {
		v.Nulls = memory.ExtendZero(v.Nulls, v.Len)
	}
	switch v.Class {
	case Bools:
		v.Bools = memory.Extend(v.Bools, v.Len)
	case Ints:
		v.Ints = memory.Extend(v.Ints, v.Len)
	case Floats:
		v.Floats = memory.Extend(v.Floats, v.Len)
	case Wides:
		v.Wides = memory.Extend(v.Wides, v.Len)
	case Strings, Lists:
		v.Spans = memory.Extend(v.Spans, v.Len)
	}
	return at
}

// Extent gives the range in which some spans lie, and the sum of their lengths. The range means nothing if the sum is 0.
func Extent(spans []Span) (low, high, total int) {
	low = math.MaxInt
	for _, s := range spans {
		if s.Len() > 0 { // The offset of an empty span means nothing.
			low, high = min(low, s.Offset()), max(high, s.End())
			total += s.Len()
		}
	}
	return low, high, total
}

// copyPayload copies what spans cover in src, and points them at the copy.
func (v *Vector) copyPayload(src *Vector, spans []Span) {
	low, high, total := Extent(spans)
	switch {
	case total == 0:
		clear(spans)
	case v.Class == Lists:
		v.copyElements(src, spans)
	case high-low <= total+total/4+4*len(spans):
		// One copy serves: the strings lie together, as in a page or a small dictionary.
		at := len(v.Data)
		v.Data = memory.Extend(v.Data, at+high-low)
		copy(v.Data[at:], src.Data[low:high])
		shift := Span(at-low) << 28
		for i, s := range spans {
			if s.Len() == 0 {
				s = -shift
			}
			spans[i] = s + shift
		}
	default:
		v.copyStrings(src.Data, spans, total)
	}
}

func (v *Vector) copyStrings(src []byte, spans []Span, total int) {
	at := len(v.Data)
	data := memory.Extend(v.Data, at+total+ShortString)
	for i, s := range spans {
		MoveString(data, at, src, s.Offset(), s.Len())
		spans[i] = MakeSpan(at, s.Len())
		at += s.Len()
	}
	v.Data = data[:at]
}

// ShortString is the room that MoveString needs after the string's place.
const ShortString = 48

// MoveString copies n bytes, and perhaps some that follow: a move of fixed size is much cheaper than a call.
func MoveString(dst []byte, at int, src []byte, from, n int) {
	if n > ShortString || from+ShortString > len(src) {
		copy(dst[at:], src[from:from+n])
		return
	}
	moved := *(*[ShortString]byte)(src[from:])
	*(*[ShortString]byte)(dst[at:]) = moved
}

// copyElements copies each long run of elements as a range, and gathers the short ones, for which a call each would cost too much.
func (v *Vector) copyElements(src *Vector, spans []Span) {
	const longRun = 32
	gathered := make([]int32, 0, min(2*(len(spans)-1), BatchRows))
	flush := func() {
		for c := 0; c < len(v.Children) && len(gathered) > 0; c++ {
			v.Children[c].AppendRows(src.Children[c], gathered)
		}
		gathered = gathered[:0]
	}
	at := v.Children[0].Len
	for i := 0; i < len(spans); {
		from, to := spans[i].Offset(), spans[i].Offset()
		for ; i < len(spans) && (spans[i].Offset() == to || spans[i].Len() == 0); i++ {
			length := spans[i].Len()
			spans[i] = MakeSpan(at, length)
			at, to = at+length, to+length
		}
		if to-from >= longRun || to > math.MaxInt32 || len(spans) == 1 {
			flush()
			for c, child := range v.Children {
				child.AppendRange(src.Children[c], from, to)
			}
			continue
		}
		for element := from; element < to; element++ {
			gathered = append(gathered, int32(element))
		}
		if len(gathered) >= BatchRows {
			flush()
		}
	}
	flush()
}

// Clone is a flat copy of v that shares nothing with it.
func (v *Vector) Clone() *Vector {
	clone := New(v.Type, 0)
	clone.Append(v)
	return clone
}

// Truncate keeps the first n rows of a flat vector that is not a struct.
func (v *Vector) Truncate(n int) { v.grow(v, n-v.Len) }

// AppendBytes adds a row to a string or binary vector, and returns its position.
func (v *Vector) AppendBytes(b []byte) int {
	row, start := v.Len, len(v.Data)
	if row == cap(v.Spans) || start+len(b) > cap(v.Data) || len(v.Nulls) > 0 {
		v.grow(v, 1)
		v.Data = memory.Extend(v.Data, start+len(b))
	}
	v.Len, v.Spans, v.Data = row+1, v.Spans[:row+1], v.Data[:start+len(b)]
	copy(v.Data[start:], b)
	v.EndBytes(row, start)
	return row
}

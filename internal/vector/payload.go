package vector

// BatchBytes is about the most payload that an operator should copy at once. Payload is the contents of strings,
// arrays and maps. A batch may stand for far more of it than it holds, since the rows that a join or an explode
// repeats all point at one value. So whatever copies rows takes them in parts, as RowsWithin says.
const BatchBytes = 4 << 20

// RowsFor is the most rows that an operator should make at once of so many columns. It is BatchRows for up to 256.
func RowsFor(columns int) int {
	const mostValues = 1 << 20
	return min(max(mostValues/max(columns, 1), 1), BatchRows)
}

// RowsWithin is how many rows of b, starting at from, have at most limit bytes of payload. It is at least 1,
// and no more than most.
func (b *Batch) RowsWithin(from, most int, limit int64) int {
	n := min(most, b.Len-from)
	for ; n > 1; n = (n + 1) / 2 {
		left := limit
		for _, column := range b.Columns {
			left -= column.PayloadSize(from, from+n, left)
		}
		if left >= 0 {
			break
		}
	}
	return n
}

// PayloadSize is the payload of the rows from up to to, counted anew for each row that repeats a value.
// It may stop counting once it has passed limit.
func (v *Vector) PayloadSize(from, to int, limit int64) (size int64) {
	switch {
	case v.Dict != nil:
		return v.Dict.entriesPayloadSize(v.Codes[from:to], limit)
	case v.Class == Strings:
		for _, span := range v.Spans[from:to] {
			size += int64(span.Len())
		}
	case v.Class == Lists:
		for i := from; i < to && size <= limit; {
			// Spans that follow each other are measured together.
			start, end := v.Spans[i].Offset(), v.Spans[i].End()
			for i++; i < to && v.Spans[i].Offset() == end; i++ {
				end = v.Spans[i].End()
			}
			for _, child := range v.Children {
				if start < end {
					size += int64(end-start)*child.rowWidth() + child.PayloadSize(start, end, limit-size)
				}
			}
		}
	case v.Class == Structs:
		for _, child := range v.Children {
			size += child.PayloadSize(from, to, limit-size)
		}
	}
	return size
}

func (v *Vector) entriesPayloadSize(codes []int32, limit int64) (size int64) {
	switch v.Class {
	case Strings:
		for _, code := range codes {
			size += int64(v.Spans[code].Len())
		}
	case Lists, Structs:
		for i := 0; i < len(codes) && size <= limit; i++ {
			size += v.PayloadSize(int(codes[i]), int(codes[i])+1, limit-size)
		}
	}
	return size
}

// rowWidth is the bytes that each row of a flat vector takes besides its payload.
func (v *Vector) rowWidth() int64 {
	width := int64(classWidth[v.Class])
	if v.Class == Structs {
		for _, child := range v.Children {
			width += child.rowWidth()
		}
	}
	return width
}

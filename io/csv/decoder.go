package csv

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// decoder turns one column's cells into a vector, a batch at a time. A tight loop for each type first takes the
// values in their plainest form, such as 12.5 or 2024-01-31. The values that this fast path declines go to parse,
// which knows every format that the column may have. A decoder belongs to one reader, and keeps its vector.
type decoder struct {
	field    types.Field
	position int // among the open file's fields, or -1 if the file lacks the column
	out      vector.Vector
	picked   vector.Vector

	parse    textfile.Parser // nil for a string column that needs no check
	fastPath bool            // false where a plain value may mean something else, as 12.000 does with a decimal comma
	zone     civil.Zone
	rescues  bool // a date with a time of day is rescued, rather than cut to the day

	// These serve a column whose format each file decides for itself; see per_file.go.
	detectsMark  bool
	fileFormat   evidence // 0 until a value of the open file has needed it
	allowsGroups bool     // the open file has shown that commas stand between thousands
}

// newDecoder makes a decoder that follows the options alone.
func (o *options) newDecoder(f types.Field) *decoder {
	d := &decoder{field: f, parse: o.Parser(f.Type), zone: civil.In(o.Zone), rescues: o.Rescues, fastPath: o.PatternOf(f.Type) == nil}
	switch f.Type.Kind {
	case types.KindString:
		d.parse = nil
	case types.KindTimestampNTZ:
		d.zone = civil.In(nil)
	case types.KindFloat, types.KindDouble:
		d.parse = o.withNonFinite(d.parse)
	}
	switch {
	case o.decimalComma && isFractional(f.Type):
		d.fastPath, d.parse = false, withDecimalMark(d.parse, ',')
	case o.decimalGiven && !o.decimalComma && f.Type.IsNumeric():
		d.parse = withDecimalMark(d.parse, '.')
	}
	return d
}

// withNonFinite lets a parser of floats take the options' words for NaN and the infinities.
func (o *options) withNonFinite(parse textfile.Parser) textfile.Parser {
	return func(s []byte, out *vector.Vector, row int) bool {
		if f, ok := o.parseNonFinite(text.Trim(s)); ok {
			out.Floats[row] = f
			return true
		}
		return parse(s, out, row)
	}
}

// withDecimalMark lets a parser of plain numbers take the given decimal mark, and the other mark between thousands.
func withDecimalMark(parse textfile.Parser, mark byte) textfile.Parser {
	room := make([]byte, 0, 64)
	return func(s []byte, out *vector.Vector, row int) bool {
		plain, ok := toPlainNumber(room, text.Trim(s), mark)
		return ok && parse(plain, out, row)
	}
}

// newInferredDecoder reads the format that the evidence chose. If the evidence came
// from a sample, it also refuses any value that would have led to another choice.
func (o *options) newInferredDecoder(f types.Field, e evidence) *decoder {
	t, valueFormat := e.resolve()
	d := o.newDecoder(f)
	if sameValues := t.Equal(f.Type) || isFractional(t) && isFractional(f.Type); !sameValues {
		return d
	}
	switch {
	case valueFormat == asCommaDouble && !o.decimalGiven:
		d.fastPath, d.parse = false, withDecimalMark(d.parse, ',')
	case valueFormat.has(anyGrouped) && !o.decimalGiven:
		d.parse = withDecimalMark(d.parse, '.')
	case valueFormat.has(anyDate):
		d.fastPath = true
		d.parse = func(s []byte, out *vector.Vector, row int) bool {
			date, ok := splitDate(text.Trim(s))
			return ok && d.storeDate(date, valueFormat, out, row)
		}
	}
	if !o.guessed || e.isText() {
		return d
	}
	if valueFormat == asDouble && e.has(asCommaDouble) {
		d.fastPath = false // The sample had no decimal mark, so a later 12.000 must be looked at.
	}
	parse := d.parse
	d.parse = func(s []byte, out *vector.Vector, row int) bool {
		otherType, otherFormat := e.add(o, s).resolve()
		return otherType.Kind == t.Kind && otherFormat == valueFormat && (parse == nil || parse(s, out, row))
	}
	return d
}

func (d *decoder) storeDate(date dateParts, valueFormat evidence, out *vector.Vector, row int) bool {
	m, ok := date.moment(valueFormat)
	switch d.field.Type.Kind {
	case types.KindDate:
		out.Ints[row] = civil.FloorDiv(m.Wall, civil.Day)
		return ok && (!d.rescues || m.Wall%civil.Day == 0)
	case types.KindTimestamp:
		out.Ints[row] = m.Instant(&d.zone)
	default:
		out.Ints[row] = m.Wall
	}
	return ok
}

// decode fills out, and appends the positions of the cells that do not fit, which it makes NULL.
func (d *decoder) decode(t *tokenizer, rows []int32, c *cells, mismatches []int32) []int32 {
	out := &d.out
	out.Reset(d.field.Type, len(rows))
	if d.position < 0 {
		for i := range out.MakeNulls() {
			out.Nulls[i] = true
		}
		return mismatches
	}
	isString := d.field.Type.Kind == types.KindString
	t.gather(c, rows, d.position, isString || d.field.Type.Kind == types.KindBinary)
	out.Nulls = append(out.Nulls[:0], c.nulls...)
	if d.field.Type.Kind == types.KindNull {
		out.Reset(d.field.Type, len(rows))
	}
	if isString {
		out.Spans, c.spans = c.spans, out.Spans
		if d.parse == nil {
			return mismatches
		}
		c.spans = append(c.spans[:0], out.Spans...)
	}
	first := len(mismatches)
	mismatches = d.decodeFast(t.text.Data[:t.textEnd], c.spans, mismatches)
	kept := mismatches[:first]
	for _, i := range mismatches[first:] {
		value := t.value(c.spans[i])
		if out.Class != vector.Strings && len(text.Trim(value)) == 0 {
			out.SetNull(int(i))
		} else if !d.parse(value, out, int(i)) {
			out.SetNull(int(i))
			kept = append(kept, i)
		}
	}
	return kept
}

// decodeFast takes the plainest values in a tight loop for each type, and appends the positions of the
// other values that are not empty. Data is padded. A cell that lies beyond it has been unescaped, and is not plain.
func (d *decoder) decodeFast(data []byte, spans []vector.Span, declined []int32) []int32 {
	t, out := d.field.Type, &d.out
	switch {
	case d.fastPath && t.IsIntegral():
		return fastIntegers(data, spans, out.Ints, uint(64-t.Bits()), declined)
	case d.fastPath && t.Kind == types.KindDouble:
		return fastDoubles(data, spans, out.Floats, declined)
	case d.fastPath && t.Kind == types.KindDate:
		return fastDates(data, spans, out.Ints, declined)
	}
	for i, span := range spans {
		if span.Len() > 0 && (!d.fastPath || span.End() >= len(data) || !d.fastValue(data, span, i)) {
			declined = append(declined, int32(i))
		}
	}
	return declined
}

// fastIntegers parses whole numbers of a type that leaves the top spareBits of an int64 unused.
func fastIntegers(data []byte, spans []vector.Span, out []int64, spareBits uint, declined []int32) []int32 {
	out = out[:len(spans)]
	for i, span := range spans {
		at, n := span.Offset(), span.Len()
		if at >= len(data) {
			declined = append(declined, int32(i))
			continue
		}
		w := textfile.Word(data, at)
		x := textfile.Digits(w, n)
		plain := textfile.DigitCount(w) == n && (byte(w) != '0' || n == 1) && n < 8
		if !plain {
			var scale, end int
			x, scale, end = textfile.Number(data, at)
			plain = end == at+n && scale == 0
		}
		out[i] = x
		if n > 0 && (!plain || x<<(spareBits&63)>>(spareBits&63) != x) {
			declined = append(declined, int32(i))
		}
	}
	return declined
}

func fastDoubles(data []byte, spans []vector.Span, out []float64, declined []int32) []int32 {
	out = out[:len(spans)]
	for i, span := range spans {
		if span.Len() == 0 {
			continue
		}
		at, n := span.Offset(), span.Len()
		if at < len(data) {
			// Up to eight bytes with a point inside are one word of digits, once the point is squeezed out.
			w := textfile.Word(data, at)
			point := textfile.DigitCount(w)
			whole := uint64(1)<<(8*point&63) - 1
			if digits := w&whole | w>>8&^whole; byte(w>>(8*point&63)) == '.' && point > 0 && n <= 8 && point < n &&
				textfile.DigitCount(digits) == n-1 && (point == 1 || byte(w) != '0') {
				out[i] = textfile.Double(textfile.Digits(digits, n-1), n-1-point)
				continue
			}
			if f, end := textfile.Fraction(data, at); end == span.End() {
				out[i] = f
				continue
			}
			if x, scale, end := textfile.Number(data, at); end == span.End() {
				out[i] = textfile.Double(x, scale)
				continue
			}
		}
		declined = append(declined, int32(i))
	}
	return declined
}

func fastDates(data []byte, spans []vector.Span, out []int64, declined []int32) []int32 {
	out = out[:len(spans)]
	for i, span := range spans {
		ok := span.Len() == 0
		if span.Len() == len("2024-02-29") && span.Offset() < len(data) {
			out[i], ok = textfile.Date(data, span.Offset())
		}
		if !ok {
			declined = append(declined, int32(i))
		}
	}
	return declined
}

func (d *decoder) fastValue(data []byte, span vector.Span, row int) (ok bool) {
	switch t := &d.field.Type; t.Kind {
	case types.KindBoolean:
		value := data[span.Offset():span.End()]
		d.out.Bools[row] = string(value) == "true"
		return d.out.Bools[row] || string(value) == "false"
	case types.KindTimestamp, types.KindTimestampNTZ:
		d.out.Ints[row], ok = textfile.Timestamp(data, span.Offset(), span.End(), &d.zone)
	case types.KindDecimal:
		x, scale, end := textfile.Number(data, span.Offset())
		// Its length bounds its digits, which the type must have room for.
		shift := int(t.Scale) - scale
		ok = end == span.End() && shift >= 0 && span.Len()+shift <= min(int(t.Precision), len(textfile.Pow10))
		if ok {
			d.out.Ints[row] = x * textfile.Pow10[shift]
		}
	}
	return ok
}

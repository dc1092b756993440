package csv

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// decoder turns one column's cells into a vector.
type decoder struct {
	field    types.Field
	position int // among the file's fields, or -1
	out      vector.Vector
	picked   vector.Vector

	parse textfile.Parser // takes any spelling that is allowed; nil for a string that needs no check
	quick bool            // the plainest spelling means what it usually does
	zone  civil.Zone

	byFile bool     // the spelling is each file's own
	order  evidence // of day and month in the open file, once a value has needed it
}

// newDecoder makes the decoder for a declared column.
func (o *options) newDecoder(f types.Field) *decoder {
	d := &decoder{field: f, zone: civil.In(o.Zone), quick: o.PatternOf(f.Type) == nil}
	parse := o.Parser(f.Type)
	switch d.parse = parse; {
	case f.Type.Kind == types.KindString:
		d.parse = nil
	case f.Type.Kind == types.KindTimestampNTZ:
		d.zone = civil.In(nil)
	case isFraction(f.Type):
		d.quick, d.parse = !o.decimalComma, o.numberParser(f.Type, o.decimalComma)
	}
	if o.decimalGiven && !o.decimalComma && f.Type.IsNumeric() {
		d.parse = ungrouping(d.parse)
	}
	return d
}

// ungrouping lets a parser of numbers take commas between thousands.
func ungrouping(parse textfile.Parser) textfile.Parser {
	room := make([]byte, 0, 64)
	return func(s []byte, out *vector.Vector, row int) bool {
		return parse(withoutGroups(room, text.Trim(s)), out, row)
	}
}

func (o *options) numberParser(t types.Type, decimalComma bool) textfile.Parser {
	parse := o.Parser(t)
	var plain []byte
	return func(s []byte, out *vector.Vector, row int) (ok bool) {
		if f, ok := o.special(text.Trim(s)); ok && t.IsFloating() {
			out.Floats[row] = f
			return true
		}
		if !decimalComma {
			return parse(s, out, row)
		}
		plain, ok = withDecimalPoint(plain[:0], text.Trim(s))
		return ok && parse(plain, out, row)
	}
}

// newInferredDecoder reads the spelling that the evidence chose. If that came from
// a sample, it also refuses any value that would have led to another choice.
func (o *options) newInferredDecoder(f types.Field, e evidence) *decoder {
	t, spelling := e.resolve()
	d := o.newDecoder(f)
	if !t.Equal(f.Type) {
		return d
	}
	switch spelling {
	case asCommaDouble:
		d.quick, d.parse = false, o.numberParser(t, true)
	case asGroupedLong, asGroupedDouble:
		d.parse = ungrouping(d.parse)
	case asPlainDate, asDayFirst, asMonthFirst:
		d.quick, d.parse = true, func(s []byte, out *vector.Vector, row int) bool {
			date, ok := splitDate(text.Trim(s))
			return ok && d.storeDate(date, spelling, out, row)
		}
	}
	if parse := d.parse; o.guessed && e&anything != 0 {
		d.parse = func(s []byte, out *vector.Vector, row int) bool {
			other, otherSpelling := e.with(o, s).resolve()
			return other.Kind == t.Kind && otherSpelling == spelling && (parse == nil || parse(s, out, row))
		}
	}
	return d
}

func (d *decoder) storeDate(date spelledDate, spelling evidence, out *vector.Vector, row int) bool {
	m, ok := date.moment(spelling)
	switch d.field.Type.Kind {
	case types.KindDate:
		out.Ints[row] = civil.FloorDiv(m.Wall, civil.Day)
	case types.KindTimestamp:
		out.Ints[row] = m.Instant(&d.zone)
	default:
		out.Ints[row] = m.Wall
	}
	return ok
}

// decode fills out, and appends the positions of the cells that do not fit, which it makes NULL.
func (d *decoder) decode(t *table, rows []int32, c *cells, misfits []int32) []int32 {
	out := &d.out
	out.Reset(d.field.Type, len(rows))
	if d.position < 0 {
		for i := range out.MakeNulls() {
			out.Nulls[i] = true
		}
		return misfits
	}
	isString := d.field.Type.Kind == types.KindString
	t.gather(c, rows, d.position, isString || d.field.Type.Kind == types.KindBinary)
	if out.Nulls = append(out.Nulls[:0], c.nulls...); d.field.Type.Kind == types.KindNull {
		out.Reset(d.field.Type, len(rows))
	}
	if isString {
		out.Spans, c.spans = c.spans, out.Spans
		if d.parse == nil {
			return misfits
		}
		c.spans = append(c.spans[:0], out.Spans...)
	}
	first := len(misfits)
	misfits = d.decodeQuickly(t.text.Data[:t.textEnd], c.spans, misfits)
	kept := misfits[:first]
	for _, i := range misfits[first:] {
		value := t.text.Data[c.spans[i].Offset():c.spans[i].End()]
		if out.Class != vector.Strings && len(text.Trim(value)) == 0 {
			out.SetNull(int(i))
		} else if !d.parse(value, out, int(i)) {
			out.SetNull(int(i))
			kept = append(kept, i)
		}
	}
	return kept
}

// decodeQuickly takes the plainest values in a tight loop for each type, and appends the positions of the
// others that are not empty. Data is padded, and a cell that lies beyond it has been rewritten and is not plain.
func (d *decoder) decodeQuickly(data []byte, spans []vector.Span, others []int32) []int32 {
	t, out := d.field.Type, &d.out
	switch quick := d.quick; {
	case quick && t.IsIntegral():
		return quickIntegers(data, spans, out.Ints, uint(64-t.Bits()), others)
	case quick && t.Kind == types.KindDouble:
		return quickDoubles(data, spans, out.Floats, others)
	case quick && t.Kind == types.KindDate:
		return quickDates(data, spans, out.Ints, others)
	}
	for i, span := range spans {
		if span.Len() > 0 && (!d.quick || span.End() >= len(data) || !d.quickValue(data, span, i)) {
			others = append(others, int32(i))
		}
	}
	return others
}

func quickIntegers(data []byte, spans []vector.Span, out []int64, spareBits uint, others []int32) []int32 {
	out = out[:len(spans)]
	for i, span := range spans {
		at, n := span.Offset(), span.Len()
		if at >= len(data) {
			others = append(others, int32(i))
			continue
		}
		w := textfile.Word(data, at)
		x, plain := textfile.Digits(w, n), textfile.DigitCount(w) == n && (byte(w) != '0' || n == 1) && n < 8
		if !plain {
			var scale, end int
			x, scale, end = textfile.Number(data, at)
			plain = end == at+n && scale == 0
		}
		if out[i] = x; n > 0 && (!plain || x<<(spareBits&63)>>(spareBits&63) != x) {
			others = append(others, int32(i))
		}
	}
	return others
}

func quickDoubles(data []byte, spans []vector.Span, out []float64, others []int32) []int32 {
	out = out[:len(spans)]
	for i, span := range spans {
		if span.Len() == 0 {
			continue
		}
		if at, n := span.Offset(), span.Len(); at < len(data) {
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
		others = append(others, int32(i))
	}
	return others
}

func quickDates(data []byte, spans []vector.Span, out []int64, others []int32) []int32 {
	out = out[:len(spans)]
	for i, span := range spans {
		ok := span.Len() == 0
		if span.Len() == len("2024-02-29") && span.Offset() < len(data) {
			out[i], ok = textfile.Date(data, span.Offset())
		}
		if !ok {
			others = append(others, int32(i))
		}
	}
	return others
}

func (d *decoder) quickValue(data []byte, span vector.Span, row int) (ok bool) {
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
		if ok = end == span.End() && shift >= 0 && span.Len()+shift <= min(int(t.Precision), len(textfile.Pow10)); ok {
			d.out.Ints[row] = x * textfile.Pow10[shift]
		}
	}
	return ok
}

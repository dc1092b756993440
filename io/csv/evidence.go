package csv

import (
	"bytes"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
)

// evidence is the state of type inference for one column, as a set of bits. It starts with a bit for each
// format that the column might have, and each value clears the formats that it does not fit. Other bits,
// named saw, record what at least one value had. The order of the values does not matter, so splits are
// examined in parallel and merged. Only a column's own values count: no column affects another.
type evidence uint32

// The formats.
const (
	asBoolean evidence = 1 << iota
	asLong
	asDouble
	asCommaDouble   // 1.234,5
	asGroupedLong   // 1,234
	asGroupedDouble // 1,234.5
	asDatePattern   // as the option dateFormat says
	asTimePattern   // as the option timestampFormat says
	asPlainDate     // with the year first, or with the month's name
	asDayFirst
	asMonthFirst

	sawValue
	sawTime
	sawMark         // a number with a point or a comma in it
	sawDecimalComma // a number like 3,5 or 1 234, which is no list and no address such as 10.100.200.250
	sawGrouping     // a number like 1,234.5, whose commas can only stand between thousands
	formatPerFile   // the files agree on the type, but each has its own format

	anyFormat  = sawValue - 1
	anyGrouped = asGroupedLong | asGroupedDouble
	anyNumber  = asLong | asDouble | asCommaDouble | anyGrouped
	anyPattern = asDatePattern | asTimePattern
	anyDate    = asPlainDate | asDayFirst | asMonthFirst
)

// candidates returns the evidence before any value, in a file with the given separator.
func (o *options) candidates(separator string) evidence {
	e := anyFormat &^ anyPattern
	switch {
	case !o.inferTypes:
		return 0
	case o.decimalComma:
		e = e&^(asDouble|anyGrouped) | sawDecimalComma
	case o.decimalGiven:
		e = e&^asCommaDouble | sawGrouping
	case separator != ";": // Spreadsheets use semicolons where the decimal mark is a comma.
		e &^= asCommaDouble
	}
	if o.Date != nil {
		e = e&^(asDayFirst|asMonthFirst) | asDatePattern
	}
	if o.Timestamp != nil {
		e |= asTimePattern
	}
	if !o.preferDate {
		e = e&^asDatePattern | sawTime
	}
	return e
}

// has reports whether any of the given bits is set.
func (e evidence) has(bits evidence) bool { return e&bits != 0 }

// merge keeps the formats that both sets of values fit, and what either set saw.
func (e evidence) merge(other evidence) evidence { return e&other&anyFormat | (e|other)&^anyFormat }

// isText reports whether the values have ruled out every format, so that no further value matters.
func (e evidence) isText() bool { return !e.has(anyFormat) }

// fitsBothMarks reports whether the values are numbers with either decimal mark, but not the same numbers, as 12.000 is.
func (e evidence) fitsBothMarks() bool {
	return e.has(sawMark) && e.has(asCommaDouble) && e.has(asDouble|asGroupedDouble)
}

// allowsFastPath reports whether values that the fast parsers accept can tell nothing new. The
// parsers know no patterns, and would pass over the decimal point that rules out a decimal comma.
func (e evidence) allowsFastPath() bool {
	return !e.has(anyPattern) && (e.has(asLong) || !e.has(asCommaDouble))
}

// resolve picks a type and its format. The format is 0 for a string.
func (e evidence) resolve() (types.Type, evidence) {
	dateType := types.Date
	if e.has(sawTime) {
		dateType = types.Timestamp
	}
	switch {
	case !e.has(sawValue), e.fitsBothMarks():
		return types.String, 0
	case e.has(asBoolean):
		return types.Boolean, asBoolean
	case e.has(asLong):
		return types.Long, asLong
	case e.has(asDouble):
		return types.Double, asDouble
	case e.has(asCommaDouble) && e.has(sawDecimalComma):
		return types.Double, asCommaDouble
	case e.has(asGroupedLong) && e.has(sawGrouping):
		return types.Long, asGroupedLong
	case e.has(asGroupedDouble) && e.has(sawGrouping):
		return types.Double, asGroupedDouble
	case e.has(asDatePattern):
		return types.Date, asDatePattern
	case e.has(asTimePattern):
		return types.Timestamp, asTimePattern
	case e.has(asPlainDate):
		return dateType, asPlainDate
	case e&anyDate == asDayFirst, e&anyDate == asMonthFirst:
		return dateType, e & anyDate
	}
	return types.String, 0
}

// add returns the evidence after one more value.
func (e evidence) add(o *options, value []byte) evidence {
	value = text.Trim(value)
	if len(value) == 0 {
		return e
	}
	fits := sawValue
	if e.has(asBoolean) && (bytes.EqualFold(value, []byte("true")) || bytes.EqualFold(value, []byte("false"))) {
		fits |= asBoolean
	}
	if e.has(anyNumber) {
		fits |= o.numberFormats(value)
	}
	if e.has(asDatePattern) {
		if _, ok := o.Date.ParseDate(value); ok {
			fits |= asDatePattern
		}
	}
	if e.has(asTimePattern) {
		if _, ok := o.Timestamp.Parse(value); ok {
			fits |= asTimePattern
		}
	}
	if e.has(anyDate) {
		fits |= dateFormats(value)
	}
	return e.merge(fits)
}

// isValue reports whether a cell is a number, a date or a boolean, in any format.
func isValue(cell string) bool {
	return (anyFormat &^ anyPattern).add(&options{}, []byte(cell)).has(anyFormat)
}

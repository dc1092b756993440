package csv

import (
	"bytes"
	"math"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
)

// evidence is what a column's values have shown: the spellings that all of them fit, and what any of them had.
type evidence uint32

// The spellings.
const (
	asBoolean evidence = 1 << iota
	asLong
	asDouble
	asCommaDouble   // 1.234,5
	asGroupedLong   // 1,234
	asGroupedDouble // 1,234.5
	asDatePattern
	asTimePattern
	asPlainDate // with the year first, or with the month's name
	asDayFirst
	asMonthFirst

	sawValue
	sawTime
	sawDecimalComma // one that could not be between thousands
	sawMark         // a point or a comma, in a number that asCommaDouble fits
	sawGrouping     // a comma that can only be between thousands, and not in a list or before decimals
	byFile          // each file has its own spelling of the type

	anything   = sawValue - 1
	anyGrouped = asGroupedLong | asGroupedDouble
	anyDate    = asPlainDate | asDayFirst | asMonthFirst
)

// candidates is the evidence before any value.
func (o *options) candidates(h *head) evidence {
	e := anything &^ (asDatePattern | asTimePattern)
	switch {
	case !o.inferTypes:
		return 0
	case o.decimalComma:
		e = e&^(asDouble|anyGrouped) | sawDecimalComma
	case o.decimalGiven:
		e = e&^asCommaDouble | sawGrouping
	case h.separator != ";":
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

func (e evidence) and(o evidence) evidence { return e&o&anything | (e|o)&^anything }

// asText is the evidence after a value that fits no spelling. No other value changes it.
func (e evidence) asText() evidence { return e&^anything | sawValue }

// resolve picks a type and its spelling, which is 0 for a string.
func (e evidence) resolve() (types.Type, evidence) {
	moment := types.Date
	if e&sawTime != 0 {
		moment = types.Timestamp
	}
	switch {
	case e&sawValue == 0:
	case e&asBoolean != 0:
		return types.Boolean, asBoolean
	case e&asLong != 0:
		return types.Long, asLong
	case e&asDouble != 0:
		return types.Double, asDouble
	case e&asCommaDouble != 0 && e&sawDecimalComma != 0:
		return types.Double, asCommaDouble
	case e&asGroupedLong != 0 && e&sawGrouping != 0:
		return types.Long, asGroupedLong
	case e&asGroupedDouble != 0 && e&sawGrouping != 0:
		return types.Double, asGroupedDouble
	case e&asDatePattern != 0:
		return types.Date, asDatePattern
	case e&asTimePattern != 0:
		return types.Timestamp, asTimePattern
	case e&asPlainDate != 0:
		return moment, asPlainDate
	case e&anyDate == asDayFirst, e&anyDate == asMonthFirst:
		return moment, e & anyDate
	}
	return types.String, 0
}

// settleMarks decides the columns whose numbers, such as 12.000 or 12,000, can be read both ways. They follow the other
// columns if those agree on the decimal mark, and otherwise stay text. It reports whether there were any.
func settleMarks(columns []column) (found bool) {
	var points, commas, groups bool
	for _, c := range columns {
		groups = groups || c.evidence&(asGroupedDouble|sawGrouping) == asGroupedDouble|sawGrouping
		points = points || c.evidence&(asDouble|asCommaDouble) == asDouble
		commas = commas || c.evidence&(asCommaDouble|sawDecimalComma) == asCommaDouble|sawDecimalComma
	}
	for i := range columns {
		e := &columns[i].evidence
		if *e&anyGrouped != 0 && *e&(asLong|asDouble|sawGrouping|sawDecimalComma) == 0 {
			if found = true; groups && !commas {
				*e |= sawGrouping
			}
		}
		if *e&(asCommaDouble|sawMark|sawDecimalComma) != asCommaDouble|sawMark {
			continue
		}
		if found = true; commas && !points {
			*e = *e&^asDouble | sawDecimalComma
		} else if commas || !points {
			*e &^= asDouble
		}
	}
	return found
}

// with adds one value to the evidence.
func (e evidence) with(o *options, value []byte) evidence {
	if value = text.Trim(value); len(value) == 0 {
		return e
	}
	fits := sawValue
	if e&asBoolean != 0 && (bytes.EqualFold(value, []byte("true")) || bytes.EqualFold(value, []byte("false"))) {
		fits |= asBoolean
	}
	if e&(asLong|asDouble|asCommaDouble|anyGrouped) != 0 {
		fits |= o.numberFits(value, e)
	}
	if e&asDatePattern != 0 {
		if _, ok := o.Date.ParseDate(value); ok {
			fits |= asDatePattern
		}
	}
	if e&asTimePattern != 0 {
		if _, ok := o.Timestamp.Parse(value); ok {
			fits |= asTimePattern
		}
	}
	if e&anyDate != 0 {
		fits |= dateFits(value)
	}
	return e.and(fits)
}

// numberFits leaves as text what would not survive as a number: 00123, +4722334455, and long whole numbers as doubles.
func (o *options) numberFits(value []byte, wanted evidence) evidence {
	const phoneDigits = 7
	if _, ok := o.special(value); ok {
		return asDouble | asCommaDouble | asGroupedDouble
	}
	unsigned := value
	if value[0] == '-' || value[0] == '+' {
		unsigned = value[1:]
	}
	whole := leadingDigits(unsigned)
	switch {
	case whole > 1 && unsigned[0] == '0', len(unsigned) == 0, value[0] == '+' && whole >= phoneDigits:
		return 0
	case whole == len(unsigned):
		n, ok := text.ParseInt(value)
		if !ok {
			return 0
		} else if n > 1<<53 || n < -1<<53 {
			return asLong | asGroupedLong
		}
		return asLong | asDouble | asCommaDouble | anyGrouped
	}
	var fits evidence
	if isDecimalNumber(value) {
		fits = asDouble | asGroupedDouble
	} else if plain := withoutGroups(nil, value); len(plain) < len(value) {
		if fits = o.numberFits(bytes.TrimPrefix(plain, []byte("+")), 0) & anyGrouped; bytes.IndexByte(plain, '.') >= 0 {
			fits |= sawGrouping
		}
	}
	if wanted&asCommaDouble != 0 {
		if _, ok := parseCommaDouble(value); ok {
			if fits |= asCommaDouble; bytes.ContainsAny(value, ".,") {
				fits |= sawMark
			}
			if bytes.ContainsAny(value, groupSpaces) {
				fits |= sawDecimalComma
			}
			if at := bytes.IndexByte(unsigned, ','); at >= 0 && (len(unsigned)-at != len(",000") || at > 3 || unsigned[0] == '0') {
				fits |= sawDecimalComma
			}
		}
	}
	return fits
}

func isDecimalNumber(value []byte) bool {
	for _, c := range value {
		if c-'0' > 9 && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' {
			return false
		}
	}
	f, ok := text.ParseDouble(value)
	return ok && !math.IsInf(f, 0)
}

func leadingDigits(b []byte) int {
	for i, c := range b {
		if c-'0' > 9 {
			return i
		}
	}
	return len(b)
}

// special reads NaN and the infinities, as the options or as Java and Python spell them.
func (o *options) special(value []byte) (float64, bool) {
	switch string(value) {
	case o.specials[0], "NaN", "nan":
		return math.NaN(), true
	case o.specials[1], "Infinity", "inf":
		return math.Inf(1), true
	case o.specials[2], "-Infinity", "-inf":
		return math.Inf(-1), true
	}
	return 0, false
}

// withoutGroups writes -1,234.5 as -1234.5, in dst. It returns any value whose commas are not between thousands as it is.
func withoutGroups(dst, value []byte) []byte {
	rest := bytes.TrimLeft(value, "+-")
	first := leadingDigits(rest)
	if first == 0 || first > 3 || rest[0] == '0' {
		return value
	}
	rest = rest[first:]
	dst = append(dst, value[:len(value)-len(rest)]...)
	for ; len(rest) > 0 && rest[0] == ',' && leadingDigits(rest[1:]) == 3; rest = rest[4:] {
		dst = append(dst, rest[1:4]...)
	}
	if len(rest) > 0 && (rest[0] != '.' || leadingDigits(rest[1:]) != len(rest)-1) {
		return value
	}
	return append(dst, rest...)
}

// groupSpaces are the unbreakable spaces that some spreadsheets put between thousands.
const groupSpaces = "\u00a0\u202f"

// withDecimalPoint writes -1.234,5 as -1234.5. A point, or one of groupSpaces, must stand before three digits.
func withDecimalPoint(dst, value []byte) ([]byte, bool) {
	if bytes.ContainsAny(value, groupSpaces) && bytes.IndexByte(value, '.') < 0 {
		for _, space := range groupSpaces {
			value = bytes.ReplaceAll(value, []byte(string(space)), []byte("."))
		}
	}
	fraction := false
	for i, c := range value {
		switch {
		case c == '.' && (fraction || i == 0 || value[0] == '0' || leadingDigits(value[i+1:]) != 3):
			return nil, false
		case c == ',':
			dst, fraction = append(dst, '.'), true
		case c != '.':
			dst = append(dst, c)
		}
	}
	return dst, true
}

func parseCommaDouble(value []byte) (float64, bool) {
	var room [32]byte
	plain, ok := withDecimalPoint(room[:0], value)
	if !ok || !isDecimalNumber(plain) {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(plain), 64)
	return f, err == nil
}

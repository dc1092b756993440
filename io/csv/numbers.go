package csv

import (
	"bytes"
	"math"

	"github.com/shoal-engine/shoal/internal/text"
)

// numberFormats returns the evidence of one value that is not empty. A value that would not survive as a number
// fits no format: a code such as 00123, a phone number such as +4722334455, or a whole number too long for its type.
func (o *options) numberFormats(value []byte) evidence {
	const phoneDigits = 7
	if _, ok := o.parseNonFinite(value); ok {
		return asDouble | asCommaDouble | asGroupedDouble
	}
	unsigned := withoutSign(value)
	whole := leadingDigits(unsigned)
	switch {
	case len(unsigned) == 0, whole > 1 && unsigned[0] == '0', value[0] == '+' && whole >= phoneDigits:
		return 0
	case whole == len(unsigned):
		return wholeNumberFormats(value)
	case !bytes.ContainsAny(value, ".,"+groupSpaces):
		if isDecimalNumber(value) { // such as 1e3
			return asDouble | asCommaDouble | asGroupedDouble
		}
		return 0
	}
	fits := sawMark
	var room [48]byte
	if isDecimalNumber(value) {
		fits |= asDouble | asGroupedDouble
	} else if plain, ok := toPlainNumber(room[:0], value, '.'); ok && isDecimalNumber(plain) {
		if bytes.IndexByte(plain, '.') >= 0 {
			fits |= asGroupedDouble | sawGrouping
		} else {
			fits |= wholeNumberFormats(plain) & anyGrouped
		}
	}
	if plain, ok := toPlainNumber(room[:0], value, ','); ok && isDecimalNumber(plain) {
		fits |= asCommaDouble
		if bytes.ContainsAny(value, ","+groupSpaces) {
			fits |= sawDecimalComma
		}
	}
	return fits
}

func wholeNumberFormats(value []byte) evidence {
	const largestExactDouble = 1 << 53
	n, ok := text.ParseInt(value)
	switch {
	case !ok:
		return 0
	case n > largestExactDouble || n < -largestExactDouble:
		return asLong | asGroupedLong
	}
	return anyNumber
}

// isDecimalNumber reports whether a value is a finite double in digits, without Java's suffixes and hexadecimal forms.
func isDecimalNumber(value []byte) bool {
	for _, c := range value {
		if c-'0' > 9 && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return false
		}
	}
	f, ok := text.ParseDouble(value)
	return ok && !math.IsInf(f, 0)
}

func withoutSign(value []byte) []byte {
	if len(value) > 0 && (value[0] == '-' || value[0] == '+') {
		return value[1:]
	}
	return value
}

func leadingDigits(b []byte) int {
	for i, c := range b {
		if c-'0' > 9 {
			return i
		}
	}
	return len(b)
}

// parseNonFinite reads NaN and the infinities, as the options name them or as Java and Python write them.
func (o *options) parseNonFinite(value []byte) (float64, bool) {
	switch string(value) {
	case o.nan, "NaN", "nan":
		return math.NaN(), true
	case o.infinity, "Infinity", "inf":
		return math.Inf(1), true
	case o.negativeInfinity, "-Infinity", "-inf":
		return math.Inf(-1), true
	}
	return 0, false
}

// groupSpaces are the no-break spaces that spreadsheets put between thousands in some languages with a decimal comma.
const groupSpaces = "\u00a0\u202f"

var groupMarks = map[byte][]string{'.': {","}, ',': {".", "\u00a0", "\u202f"}}

// toPlainNumber appends a number that has the given decimal mark to dst, with a decimal point and no marks between
// thousands: -1.234,5 and -1,234.5 both become -1234.5. It fails if a mark is out of place, and checks nothing else.
func toPlainNumber(dst, value []byte, decimalMark byte) ([]byte, bool) {
	rest := withoutSign(value)
	first := leadingDigits(rest)
	mayHaveGroups := first >= 1 && first <= 3 && rest[0] != '0'
	rest = rest[first:]
	dst = append(dst, value[:len(value)-len(rest)]...)
	if mayHaveGroups && len(rest) > 0 && rest[0] != decimalMark {
		for _, mark := range groupMarks[decimalMark] {
			for bytes.HasPrefix(rest, []byte(mark)) && leadingDigits(rest[len(mark):]) == 3 {
				dst = append(dst, rest[len(mark):len(mark)+3]...)
				rest = rest[len(mark)+3:]
			}
		}
	}
	if len(rest) > 0 && rest[0] == decimalMark {
		dst = append(dst, '.')
		rest = rest[1:]
	}
	for _, c := range rest {
		if c == '.' || c == ',' {
			return nil, false
		}
	}
	return append(dst, rest...), true
}

package text

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Parser returns a function that reads s into a row of a flat vector as CAST does, and reports
// whether it could. The function serves one goroutine. It is nil for nested types.
func Parser(t types.Type, zone *time.Location) func(s []byte, out *vector.Vector, row int) bool {
	switch t.Kind {
	case types.KindBoolean:
		return func(s []byte, out *vector.Vector, row int) (ok bool) {
			out.Bools[row], ok = ParseBool(s)
			return ok
		}
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		unusedBits := 64 - t.Bits()
		return func(s []byte, out *vector.Vector, row int) bool {
			n, ok := ParseInt(s)
			out.Ints[row] = n
			return ok && n<<unusedBits>>unusedBits == n
		}
	case types.KindDecimal:
		return func(s []byte, out *vector.Vector, row int) bool {
			x, err := decimal.Parse(Trim(s), t)
			out.SetDecimal(row, x)
			return err == nil
		}
	case types.KindFloat, types.KindDouble:
		size := t.Bits()
		return func(s []byte, out *vector.Vector, row int) (ok bool) {
			out.Floats[row], ok = parseFloating(s, size)
			return ok
		}
	case types.KindString, types.KindBinary:
		return func(s []byte, out *vector.Vector, row int) bool {
			out.SetBytes(row, s)
			return true
		}
	case types.KindDate:
		return intoInts(ParseDate)
	case types.KindTimestamp:
		clock := civil.In(zone)
		return intoInts(func(s []byte) (int64, bool) {
			m, ok := ParseMoment(s)
			return m.Instant(&clock), ok
		})
	case types.KindTimestampNTZ:
		return intoInts(ParseTimestampNTZ)
	case types.KindYearMonth, types.KindDayTime:
		return intoInts(func(s []byte) (int64, bool) { return parseTypedInterval(view(Trim(s)), t) })
	case types.KindInterval:
		return func(s []byte, out *vector.Vector, row int) bool {
			x, ok := ParseInterval(view(s))
			out.Wides[row] = x.Calendar()
			return ok
		}
	default:
		return nil
	}
}

func intoInts(parse func([]byte) (int64, bool)) func([]byte, *vector.Vector, int) bool {
	return func(s []byte, out *vector.Vector, row int) (ok bool) {
		out.Ints[row], ok = parse(s)
		return ok
	}
}

// view returns s as a string without copying it. The string must not outlive a change to s.
func view(s []byte) string { return unsafe.String(unsafe.SliceData(s), len(s)) }

// Trim drops the spaces and control characters around s, as casts do.
func Trim(s []byte) []byte {
	for len(s) > 0 && (s[0] <= ' ' || s[0] == 0x7f) {
		s = s[1:]
	}
	for n := len(s) - 1; n >= 0 && (s[n] <= ' ' || s[n] == 0x7f); n-- {
		s = s[:n]
	}
	return s
}

// ParseBool reads true, t, yes, y, 1 and their opposites, in any letter case.
func ParseBool(s []byte) (value, ok bool) {
	switch strings.ToLower(view(Trim(s))) {
	case "true", "t", "yes", "y", "1":
		return true, true
	case "false", "f", "no", "n", "0":
		return false, true
	}
	return false, false
}

// ParseInt reads a whole number of 64 bits.
func ParseInt(s []byte) (int64, bool) {
	var n int64
	for _, c := range s {
		c -= '0'
		if c > 9 {
			return parseAnyInt(s)
		}
		n = n*10 + int64(c)
	}
	if len(s) > decimal.MaxNarrow {
		return parseAnyInt(s)
	}
	return n, len(s) > 0
}

// parseAnyInt does without strconv, whose errors are costly where most of a column is not a number.
func parseAnyInt(s []byte) (int64, bool) {
	c := cursor{rest: Trim(s)}
	sign := c.sign()
	var n uint64
	for _, digit := range c.rest {
		digit -= '0'
		if digit > 9 || n > math.MaxInt64/10 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	return sign * int64(n), len(c.rest) > 0 && n <= math.MaxInt64+uint64(vector.Bit(sign < 0))
}

// ParseDouble reads a number as Java does, and also inf and nan in any letter case.
func ParseDouble(s []byte) (float64, bool) { return parseFloating(s, 64) }

func parseFloating(s []byte, size int) (float64, bool) {
	if f, ok := parseShortDouble(s); ok && size == 64 {
		return f, true
	}
	s = Trim(s)
	if n := len(s) - 1; n > 0 && (s[n]|0x20 == 'd' || s[n]|0x20 == 'f') && s[n-1] <= '9' {
		s = s[:n]
	}
	f, err := strconv.ParseFloat(view(s), size)
	return f, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(view(s), "_")
}

// parseShortDouble reads digits and perhaps a point, in up to 19 bytes.
func parseShortDouble(s []byte) (float64, bool) {
	sign := 1.0
	if len(s) > 0 && s[0] == '-' {
		sign, s = -1, s[1:]
	}
	if len(s) == 0 || len(s) > 19 {
		return 0, false
	}
	var n uint64
	scale := 0
	for i, c := range s {
		if c-'0' <= 9 {
			n = n*10 + uint64(c-'0')
		} else if c != '.' || scale > 0 || i == len(s)-1 {
			return 0, false
		} else {
			scale = len(s) - 1 - i
		}
	}
	return sign * decimal.Double(n, scale), true
}

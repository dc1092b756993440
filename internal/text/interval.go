package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

// UnitSize is the length of an interval's unit: in months up to Month, and then in microseconds.
func UnitSize(u types.Unit) int64 {
	return [...]int64{12, 1, civil.Day, civil.Hour, civil.Minute, civil.Second}[u]
}

// separators[u] stands before unit u where that is not the first.
const separators = " -  ::"

func appendInterval(dst []byte, x int64, t types.Type) []byte {
	dst = append(dst, "INTERVAL '"...)
	rest := uint64(x)
	if x < 0 {
		dst, rest = append(dst, '-'), -rest
	}
	for u := t.From; u <= t.To; u++ {
		if u > t.From {
			dst = append(dst, separators[u])
		}
		size, width := uint64(UnitSize(u)), 1
		if u >= types.Hour {
			width = 2
		}
		dst, rest = decimal.AppendPadded(dst, rest/size, width), rest%size
	}
	if t.To == types.Second {
		dst = appendFraction(dst, int64(rest))
	}
	return append(append(dst, '\''), strings.ToUpper(strings.TrimPrefix(t.String(), "interval"))...)
}

func appendCalendarInterval(dst []byte, x vector.Int128) []byte {
	months, days, micros := x.Calendar()
	amounts := [...]int64{int64(months / 12), int64(months % 12), int64(days), micros / civil.Hour, micros / civil.Minute % 60}
	for u, n := range amounts {
		if n != 0 {
			dst = append(append(append(strconv.AppendInt(dst, n, 10), ' '), types.Unit(u).String()...), "s "...)
		}
	}
	micros %= civil.Minute
	if micros == 0 && x != (vector.Int128{}) {
		return dst[:len(dst)-1]
	}
	if micros < 0 {
		dst, micros = append(dst, '-'), -micros
	}
	return append(appendFraction(strconv.AppendInt(dst, micros/civil.Second, 10), micros%civil.Second), " seconds"...)
}

// ParseIntervalFields reads the quoted part of INTERVAL '1 02:03' DAY TO MINUTE, given that type,
// as months or microseconds.
func ParseIntervalFields(s string, t types.Type) (int64, bool) {
	c := cursor{rest: Trim([]byte(s))}
	sign := c.sign()
	total := decimal.Product(c.number(1, decimal.MaxNarrow), UnitSize(t.From))
	for u := t.From + 1; u <= t.To; u++ {
		separated := c.skip(separators[u])
		part := c.number(1, 2) * UnitSize(u)
		total, c.failed = total.Add(vector.Wide(part)), c.failed || !separated || part >= UnitSize(u-1)
	}
	if t.To == types.Second && c.skip('.') {
		total = total.Add(vector.Wide(c.fraction(1, 9)))
	}
	if sign < 0 {
		total = total.Neg()
	}
	x := total.Int64()
	return x, c.done() && total.IsInt64() && (t.Kind == types.KindDayTime || x == int64(int32(x)))
}

// parseTypedInterval reads the fields alone, or the whole literal that Append writes.
func parseTypedInterval(s string, t types.Type) (int64, bool) {
	parts := strings.Split(strings.ToLower(s), "'")
	if len(parts) != 3 {
		return ParseIntervalFields(s, t)
	}
	head := strings.TrimSpace(parts[0])
	x, ok := ParseIntervalFields(parts[1], t)
	if strings.HasSuffix(head, "-") {
		x = -x
	}
	return x, ok && strings.Join(strings.Fields(strings.TrimRight(head, "+-")+parts[2]), " ") == t.String()
}

// Interval is a sum of units, such as "1 month 2 hours".
type Interval struct {
	Months, Days, Micros int64
	From, To             types.Unit // the largest and the smallest unit named
}

// Calendar is x as a value of types.Interval.
func (x Interval) Calendar() vector.Int128 {
	return vector.CalendarInterval(int32(x.Months), int32(x.Days), x.Micros)
}

// Typed is x as a year-month or day-time interval, if it is only one of those and fits.
func (x Interval) Typed() (t types.Type, value int64, ok bool) {
	if x.To <= types.Month {
		return types.Type{Kind: types.KindYearMonth, From: x.From, To: x.To}, x.Months, true
	}
	value, ok = civil.Micros(x.Days, x.Micros)
	return types.Type{Kind: types.KindDayTime, From: x.From, To: x.To}, value, ok && x.From >= types.Day
}

// ParseInterval reads numbers with units, from years down to microseconds, perhaps after "interval".
func ParseInterval(s string) (Interval, bool) {
	c := cursor{rest: []byte(strings.ToLower(s))}
	c.spaces()
	if c.skipWord("interval") && !c.spaces() {
		return Interval{}, false
	}
	x := Interval{From: types.Second}
	for {
		sign := c.sign()
		c.spaces()
		digits := c.digits()
		n, fraction := c.number(0, decimal.MaxNarrow), int64(0)
		hasPoint := c.skip('.')
		if hasPoint {
			fraction = c.fraction(1-min(digits, 1), 9)
		}
		spaced := c.spaces()
		unit, size := c.unit()
		if c.failed || !spaced || digits == 0 && !hasPoint || hasPoint && size != civil.Second {
			return x, false
		}
		field, limit := &x.Micros, int64(math.MaxInt64)
		if unit <= types.Month {
			field, limit = &x.Months, math.MaxInt32
		} else if unit == types.Day {
			field, limit = &x.Days, math.MaxInt32
		}
		sum := decimal.Product(sign*n, size).Add(vector.Wide(sign * fraction)).Add(vector.Wide(*field))
		*field = sum.Int64()
		if !sum.IsInt64() || *field > limit || *field < -limit-1 {
			return x, false
		}
		x.From, x.To = min(x.From, unit), max(x.To, unit)
		spaced = c.spaces()
		if c.done() || !spaced {
			return x, c.done()
		}
	}
}

func (c *cursor) spaces() bool {
	before := len(c.rest)
	for len(c.rest) > 0 && c.rest[0] <= ' ' {
		c.rest = c.rest[1:]
	}
	return len(c.rest) < before
}

// unit reads a unit's name, and gives its size in months, days or microseconds.
func (c *cursor) unit() (types.Unit, int64) {
	for _, u := range [...]struct {
		name string
		unit types.Unit
		size int64
	}{
		{"year", types.Year, 12}, {"month", types.Month, 1}, {"week", types.Day, 7}, {"day", types.Day, 1},
		{"hour", types.Hour, civil.Hour}, {"minute", types.Minute, civil.Minute}, {"second", types.Second, civil.Second},
		{"millisecond", types.Second, civil.Milli}, {"microsecond", types.Second, 1},
	} {
		if c.skipWord(u.name) {
			c.skip('s')
			return u.unit, u.size
		}
	}
	c.failed = true
	return 0, 0
}

package text

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/settings"
)

// AppendDate writes days since 1970 as 2024-02-29.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := civil.Date(days)
	dst = append(appendYear(dst, year, 4), '-')
	dst = append(appendTwoDigits(dst, month), '-')
	return appendTwoDigits(dst, day)
}

// AppendTimestamp writes microseconds since 1970 as 2024-02-29 13:45:56.78, on the zone's clock.
func AppendTimestamp(dst []byte, micros int64, zone *time.Location) []byte {
	clock := civil.In(zone)
	wall := clock.Wall(micros)
	dst = append(AppendDate(dst, civil.FloorDiv(wall, civil.Day)), ' ')
	wall = civil.FloorMod(wall, civil.Day)
	dst = append(appendTwoDigits(dst, wall/civil.Hour), ':')
	dst = append(appendTwoDigits(dst, wall/civil.Minute%60), ':')
	return appendFraction(appendTwoDigits(dst, wall/civil.Second%60), wall%civil.Second)
}

func appendYear(dst []byte, year int64, width int) []byte {
	switch {
	case year < 0:
		dst, year = append(dst, '-'), -year
	case width == 4 && year <= 9999:
		return appendTwoDigits(appendTwoDigits(dst, year/100), year%100)
	case width >= 4 && year >= decimal.Pow10(width).Int64():
		dst = append(dst, '+')
	}
	return decimal.AppendPadded(dst, uint64(year), width)
}

func appendTwoDigits(dst []byte, n int64) []byte {
	tens := byte(uint32(n) * 103 >> 10) // This is n/10 for any n below 100.
	return append(dst, '0'+tens, '0'+byte(n)-10*tens)
}

func appendFraction(dst []byte, micros int64) []byte {
	if micros == 0 {
		return dst
	}
	return bytes.TrimRight(decimal.AppendPadded(append(dst, '.'), uint64(micros), 6), "0")
}

// Moment is a time as it was written: a wall clock, and perhaps an offset or a region.
type Moment struct {
	Wall   int64 // microseconds since 1970 on that clock
	Zoned  bool  // whether the text gave an offset or a region
	offset int64
	region *time.Location
}

// Instant places m in time, in the given zone unless it has its own.
func (m Moment) Instant(zone *civil.Zone) int64 {
	switch {
	case m.region != nil:
		own := civil.In(m.region)
		return own.Instant(m.Wall)
	case m.Zoned:
		return m.Wall - m.offset
	default:
		return zone.Instant(m.Wall)
	}
}

// cursor reads text from left to right. A failure is sticky, so a parser can read all of its
// fields and check done once at the end. After a failure, what the methods return means nothing.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) skip(b byte) bool {
	if len(c.rest) == 0 || c.rest[0] != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// skipWord reads word in any letter case, if it comes next.
func (c *cursor) skipWord(word string) bool {
	if len(c.rest) < len(word) || !strings.EqualFold(view(c.rest[:len(word)]), word) {
		return false
	}
	c.rest = c.rest[len(word):]
	return true
}

func (c *cursor) sign() int64 {
	if !c.skip('+') && c.skip('-') {
		return -1
	}
	return 1
}

// digits counts the digits that come next, and does not read them.
func (c *cursor) digits() int {
	n := 0
	for n < len(c.rest) && c.rest[n]-'0' <= 9 {
		n++
	}
	return n
}

// number reads a whole number of between least and most digits.
func (c *cursor) number(least, most int) (n int64) {
	i := 0
	for ; i < most && i < len(c.rest) && c.rest[i]-'0' <= 9; i++ {
		n = n*10 + int64(c.rest[i]-'0')
	}
	c.rest, c.failed = c.rest[i:], c.failed || i < least
	return n
}

// fraction reads up to most digits after a point, as microseconds.
func (c *cursor) fraction(least, most int) int64 {
	n := min(c.digits(), most)
	c.failed = c.failed || n < least
	kept := min(n, 6)
	micros := c.number(0, kept) * decimal.Pow10(6-kept).Int64()
	c.rest = c.rest[n-kept:]
	return micros
}

func (c *cursor) done() bool { return !c.failed && len(c.rest) == 0 }

// date reads a year and perhaps its month and day. Only a whole date may have more after it.
func (c *cursor) date(yearDigits int) int64 {
	year, month, day := c.sign()*c.number(4, yearDigits), int64(1), int64(1)
	whole := false
	if c.skip('-') {
		month, whole = c.number(1, 2), c.skip('-')
		if whole {
			day = c.number(1, 2)
		}
	}
	days, ok := civil.ValidDays(year, month, day)
	c.failed = c.failed || !ok || !whole && len(c.rest) > 0
	return days
}

// ParseDate reads 2024-02-29, 2024-2-9, 2024-02 or 2024 as days since 1970.
// It ignores whatever follows a whole date and a space or a T.
func ParseDate(s []byte) (int64, bool) {
	if len(s) == 10 && s[4] == '-' && s[7] == '-' {
		a := s[0] - '0'
		b := s[1] - '0'
		c := s[2] - '0'
		d := s[3] - '0'
		e := s[5] - '0'
		f := s[6] - '0'
		g := s[8] - '0'
		h := s[9] - '0'
		if max(a, b, c, d, e, f, g, h) <= 9 {
			return civil.ValidDays(int64(a*10+b)*100+int64(c*10+d), int64(e*10+f), int64(g*10+h))
		}
	}
	c := cursor{rest: Trim(s)}
	days := c.date(7)
	return days, !c.failed && (c.done() || c.skip(' ') || c.skip('T'))
}

// ParseTimestamp reads what ParseMoment does, as microseconds since 1970.
func ParseTimestamp(s []byte, zone *time.Location) (int64, bool) {
	m, ok := ParseMoment(s)
	clock := civil.In(zone)
	return m.Instant(&clock), ok
}

// ParseTimestampNTZ is ParseTimestamp for a wall clock: it ignores any zone in s.
func ParseTimestampNTZ(s []byte) (int64, bool) {
	m, ok := ParseMoment(s)
	return m.Wall, ok
}

// ParseMoment reads a date, and as much as there is of a time and a zone: 2024-02-29T13:45:56.78+01:00.
func ParseMoment(s []byte) (m Moment, ok bool) {
	c := cursor{rest: Trim(s)}
	days := c.date(6)
	var hour, minute, second, micros int64
	if c.skip(' ') || c.skip('T') {
		hour = c.number(1, 2)
		if c.skip(':') {
			minute = c.number(1, 2)
			if c.skip(':') {
				second = c.number(1, 2)
				if c.skip('.') {
					micros = c.fraction(0, len(s))
				}
				if len(c.rest) > 0 && !c.failed {
					c.zone(&m, Trim(c.rest))
					c.rest = nil
				}
			}
		}
	}
	m.Wall, ok = civil.Micros(days, hour*civil.Hour+minute*civil.Minute+second*civil.Second+micros)
	return m, ok && c.done() && hour < 24 && minute < 60 && second < 60
}

// zone gives m the zone of the given name.
func (c *cursor) zone(m *Moment, name []byte) {
	m.Zoned = true
	common := cursor{rest: name}
	m.offset = common.offset(true, true)
	if common.done() {
		return
	}
	var err error
	if m.region, err = ParseZone(string(name)); err != nil {
		c.failed = true
	}
}

// offset reads Z, +01, +0130 or, with colons, +01:30.
func (c *cursor) offset(colons, zulu bool) int64 {
	if zulu && c.skip('Z') {
		return 0
	}
	c.failed = c.failed || len(c.rest) == 0 || c.rest[0] != '+' && c.rest[0] != '-'
	sign, offset := c.sign(), c.number(2, 2)*civil.Hour
	for _, unit := range [...]int64{civil.Minute, civil.Second} {
		if colons && !c.skip(':') || !colons && c.digits() < 2 {
			break
		}
		n := c.number(2, 2)
		offset, c.failed = offset+n*unit, c.failed || n > 59
	}
	c.failed = c.failed || offset > 18*civil.Hour
	return sign * offset
}

// ParseZone reads a region, an offset, or one of Java's three-letter names such as PST.
func ParseZone(name string) (*time.Location, error) {
	return settings.ParseZone(cmp.Or(shortZone(name), name))
}

func shortZone(name string) string {
	const all = " ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo" +
		" AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns" +
		" CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris" + //nolint:misspell // a zone
		" IET=America/Indiana/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia NET=Asia/Yerevan" +
		" NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico" +
		" PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh EST=-05:00 MST=-07:00 HST=-10:00 "
	if len(name) != 3 {
		return ""
	}
	_, after, _ := strings.Cut(all, " "+name+"=")
	region, _, _ := strings.Cut(after, " ")
	return region
}

package csv

import (
	"bytes"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
)

// dateParts is a date in one of the common formats, with a four-digit year.
type dateParts struct {
	year, month, day int64
	ordered          bool   // month and day are known; otherwise they stand as written, and may be the other way round
	clock            []byte // what follows the date
}

// splitDate reads 2024-01-31, 2024/1/31, 31.01.2024, 1/31/2024, 31 Jan 2024, 31-Jan-2024 and January 31, 2024.
func splitDate(s []byte) (d dateParts, ok bool) {
	var parts [3]int64
	var digits [3]int // 0 for a month's name
	var between [2]byte
	for i := range parts {
		n := leadingDigits(s)
		digits[i] = n
		if n > 4 {
			return d, false
		} else if n > 0 {
			parts[i], _ = text.ParseInt(s[:n])
		} else {
			parts[i], n = monthName(s)
			if n == 0 {
				return d, false
			}
		}
		s = s[n:]
		if i < len(between) {
			s = bytes.TrimPrefix(s, []byte(","))
			if len(s) == 0 || strings.IndexByte("-/. ", s[0]) < 0 {
				return d, false
			}
			between[i], s = s[0], s[1:]
		}
	}
	isShort := func(i int) bool { return digits[i] == 1 || digits[i] == 2 }
	switch {
	case between[0] != between[1] || between[0] == ' ' && digits[0] > 0 && digits[1] > 0:
		return d, false
	case digits[0] == 4 && isShort(1) && isShort(2): // With points it needs all its digits, since 2024.1.2 is a version.
		return dateParts{parts[0], parts[1], parts[2], true, s}, between[0] != '.' || digits[1]+digits[2] == 4
	case digits[2] != 4:
		return d, false
	case isShort(0) && digits[1] == 0:
		return dateParts{parts[2], parts[1], parts[0], true, s}, true
	}
	namesMonth := digits[0] == 0
	plausibleYear := parts[2] >= 1800 && parts[2] < 2200 // 1.2.3456 is more likely a version.
	return dateParts{parts[2], parts[0], parts[1], namesMonth, s}, digits[0] <= 2 && isShort(1) && (namesMonth || plausibleYear)
}

// monthName reads an English month, whole or as three letters, and gives its length.
func monthName(s []byte) (month int64, length int) {
	for length < len(s) && s[length]|0x20-'a' < 26 {
		length++
	}
	for m := time.January; m <= time.December && length >= 3; m++ {
		if name := m.String(); (length == 3 || length == len(name)) && strings.EqualFold(name[:length], string(s[:length])) {
			return int64(m), length
		}
	}
	return 0, 0
}

// moment reads the date in the given format, and its time of day if it has one.
func (d dateParts) moment(valueFormat evidence) (text.Moment, bool) {
	if !d.ordered && valueFormat == asDayFirst {
		d.month, d.day = d.day, d.month
	}
	days, ok := civil.ValidDays(d.year, d.month, d.day)
	ok = ok && (d.ordered || valueFormat != asPlainDate)
	if !ok || len(d.clock) == 0 {
		return text.Moment{Wall: days * civil.Day}, ok
	}
	clock, half := d.clock[1:], byte(0)
	if n := len(clock); n > 2 && clock[n-1]|0x20 == 'm' && (clock[n-2]|0x20 == 'a' || clock[n-2]|0x20 == 'p') {
		clock, half = bytes.TrimSpace(clock[:n-2]), clock[n-2]|0x20
	}
	hourDigits := leadingDigits(clock)
	if d.clock[0] != ' ' && d.clock[0] != 'T' || hourDigits == 0 || !bytes.HasPrefix(clock[hourDigits:], []byte(":")) ||
		leadingDigits(clock[hourDigits+1:]) != 2 || len(bytes.TrimLeft(clock, "0123456789:.+- ZUTCGM")) > 0 {
		return text.Moment{}, false
	}
	var room [64]byte
	m, ok := text.ParseMoment(append(append(text.AppendDate(room[:0], days), ' '), clock...))
	hour, _ := text.ParseInt(clock[:hourDigits])
	if half != 0 {
		ok = ok && hour >= 1 && hour <= 12
		if hour == 12 {
			m.Wall -= 12 * civil.Hour
		}
		if half == 'p' {
			m.Wall += 12 * civil.Hour
		}
	}
	return m, ok
}

// dateFormats returns the evidence of one value as a date or a timestamp.
func dateFormats(value []byte) (fits evidence) {
	d, ok := splitDate(value)
	if !ok {
		return 0
	}
	if len(d.clock) > 0 {
		fits = sawTime
	}
	if _, ok := d.moment(asPlainDate); ok {
		return fits | anyDate
	}
	for _, order := range []evidence{asDayFirst, asMonthFirst} {
		if _, ok := d.moment(order); ok {
			fits |= order
		}
	}
	return fits
}

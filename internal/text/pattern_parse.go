package text

import (
	"bytes"
	"time"

	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
)

// ParseDate reads all of s as days since 1970, and ignores any time in it.
func (p *Pattern) ParseDate(s []byte) (int64, bool) {
	m, ok := p.Parse(s)
	return civil.FloorDiv(m.Wall, civil.Day), ok
}

// ParseTimestamp reads all of s as microseconds since 1970, in the given zone unless s has one.
func (p *Pattern) ParseTimestamp(s []byte, zone *time.Location) (int64, bool) {
	m, ok := p.Parse(s)
	clock := civil.In(zone)
	return m.Instant(&clock), ok
}

// Parse reads all of s. Fields that the pattern lacks are those of 1970-01-01 00:00:00.
func (p *Pattern) Parse(s []byte) (Moment, bool) {
	r := patternParser{cursor: cursor{rest: s}}
	r.section(p.parts)
	days, dateOK := r.days()
	clock, clockOK := r.clock()
	wall, fits := civil.Micros(days, clock)
	r.moment.Wall = wall
	return r.moment, r.done() && dateOK && clockOK && fits
}

// slot names one field of a date or a time, which several pattern letters may fill.
type slot uint8

const (
	slotEra slot = iota
	slotYear
	slotMonth
	slotDay
	slotYearDay
	slotAMPM
	slotHour
	slotHour12
	slotMinute
	slotSecond
	slotMicros
	slots
)

var slotRanges = [slots][2]int64{
	slotMonth: {1, 12}, slotDay: {1, 31}, slotHour: {0, 23}, slotMinute: {0, 59}, slotSecond: {0, 59},
}

// patternParser is the state of one call of Parse: the rest of the text, and the fields that have been read.
// It is a plain value, so an optional section that fails is undone by restoring a copy.
type patternParser struct {
	cursor
	values [slots]int32
	seen   uint16
	moment Moment
}

// section reads parts up to the bracket that closes them, and returns how many that took.
func (r *patternParser) section(parts []part) int {
	for i := 0; i < len(parts); i++ {
		switch f, s := &parts[i], r.rest; {
		case len(f.literal) == 1 && len(s) > 0 && s[0] == f.literal[0]:
			r.rest = s[1:]
		case f.twoDigitSlot != 0 && len(s) > 1 && s[0]-'0' <= 9 && s[1]-'0' <= 9:
			r.rest = s[2:]
			r.set(f.twoDigitSlot, int64(s[0]-'0')*10+int64(s[1]-'0'), slotRanges[f.twoDigitSlot][0], slotRanges[f.twoDigitSlot][1])
		case f.letter == ']':
			return i + 1
		case f.letter == '[':
			before := *r
			i += r.section(parts[i+1:])
			if r.failed {
				*r = before
			}
		case !r.failed:
			r.field(f)
		}
	}
	return len(parts)
}

// set stores a field. It fails if the value is out of range, or contradicts an earlier value of that field.
func (r *patternParser) set(s slot, n, least, most int64) {
	r.failed = r.failed || n < least || n > most || r.get(s, n) != n
	r.values[s], r.seen = int32(n), r.seen|1<<s
}

func (r *patternParser) get(s slot, otherwise int64) int64 {
	if r.seen&(1<<s) == 0 {
		return otherwise
	}
	return int64(r.values[s])
}

func (r *patternParser) field(f *part) {
	switch f.letter {
	case 0:
		r.failed = !r.skipWord(f.literal)
	case 'G':
		r.set(slotEra, r.oneOf(eraNames[f.count/4]), 0, 1)
	case 'y':
		r.set(slotYear, r.year(f), -3e5, 3e5)
	case 'M', 'L':
		r.set(slotMonth, r.month(f), 1, 12)
	case 'd':
		r.set(slotDay, r.value(f), 1, 31)
	case 'D':
		r.set(slotYearDay, r.value(f), 1, 366)
	case 'a':
		r.set(slotAMPM, r.oneOf(amPMNames), 0, 1)
	case 'H':
		r.set(slotHour, r.value(f), 0, 23)
	case 'k':
		r.set(slotHour, fromOne(r.value(f), 24), 0, 23)
	case 'K':
		r.set(slotHour12, r.value(f), 0, 11)
	case 'h':
		r.set(slotHour12, fromOne(r.value(f), 12), 0, 11)
	case 'm':
		r.set(slotMinute, r.value(f), 0, 59)
	case 's':
		r.set(slotSecond, r.value(f), 0, 59)
	case 'S':
		r.set(slotMicros, r.fraction(1, f.count), 0, civil.Second)
	case 'V', 'z':
		r.namedZone(f)
	case 'O', 'X', 'x', 'Z':
		r.moment.Zoned = true
		if colons, gmt, zulu := f.offsetStyle(); gmt {
			r.namedZone(f)
		} else {
			before := len(r.rest)
			r.moment.offset = r.offset(colons, zulu)
			r.failed = r.failed || before-len(r.rest) == len("+01") && (f.count > 1 || f.letter == 'Z')
		}
	default:
		r.failed = true
	}
}

// fromOne turns an hour of a clock that counts from 1 to last into one that counts from 0.
func fromOne(hour, last int64) int64 {
	if hour < 1 || hour > last {
		return -1
	}
	return hour % last
}

func (r *patternParser) value(f *part) int64 {
	switch {
	case f.count == 1 || f.letter == 'y' && f.count == 3:
		return r.number(f.count, min(r.digits()-f.reserve, decimal.MaxNarrow))
	case f.letter == 'D':
		return r.number(f.count, 3)
	default:
		return r.number(f.count, f.count)
	}
}

func (r *patternParser) year(f *part) int64 {
	switch {
	case f.count == 2:
		return 2000 + r.value(f)
	case r.skip('-'):
		return -r.number(f.count, min(r.digits()-f.reserve, decimal.MaxNarrow))
	case f.count >= 4 && r.skip('+'):
		return r.number(f.count+1, min(r.digits()-f.reserve, decimal.MaxNarrow))
	default:
		return r.value(f)
	}
}

func (r *patternParser) month(f *part) int64 {
	if f.count <= 2 {
		return r.value(f)
	}
	for month := time.January; month <= time.December; month++ {
		if r.skipWord(f.shorten(month.String())) {
			return int64(month)
		}
	}
	return -1
}

func (r *patternParser) oneOf(names []string) int64 {
	for i, name := range names {
		if r.skipWord(name) {
			return int64(i)
		}
	}
	return -1
}

func (r *patternParser) namedZone(f *part) {
	const nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/_+-:"
	name := r.rest[:len(r.rest)-len(bytes.TrimLeft(r.rest, nameCharacters))]
	for _, z := range namedZones {
		if f.letter == 'z' && (f.count == 4 && r.skipWord(z.long) || len(name) == len(z.short) && r.skipWord(z.short)) {
			r.zone(&r.moment, []byte(z.region))
			return
		}
	}
	r.zone(&r.moment, name)
	r.rest = r.rest[len(name):]
}

func (r *patternParser) days() (int64, bool) {
	year := r.get(slotYear, 1970)
	if r.get(slotEra, 1) == 0 {
		year = 1 - year
	}
	if yearDay := r.get(slotYearDay, 0); yearDay > 0 {
		days := civil.Days(year, 1, yearDay)
		y, month, day := civil.Date(days)
		return days, y == year && r.get(slotMonth, month) == month && r.get(slotDay, day) == day
	}
	return civil.ValidDays(year, r.get(slotMonth, 1), r.get(slotDay, 1))
}

func (r *patternParser) clock() (int64, bool) {
	hour := r.get(slotHour, r.get(slotAMPM, 0)*12+r.get(slotHour12, 0))
	clock := hour*civil.Hour + r.get(slotMinute, 0)*civil.Minute + r.get(slotSecond, 0)*civil.Second + r.get(slotMicros, 0)
	return clock, r.get(slotAMPM, hour/12) == hour/12 && r.get(slotHour12, hour%12) == hour%12
}

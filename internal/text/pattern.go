package text

import (
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Pattern is one of Java's date patterns, such as "dd/MM/yyyy HH:mm", compiled into a list of parts that both
// formatting and parsing step through. Package time cannot stand in for it: its layouts lack optional sections,
// quarters and Java's rules for adjacent numbers. A Pattern does not change, so goroutines may share it.
type Pattern struct {
	source string
	parts  []part
	hasEra bool

	resolution int64
}

// part is a run of one letter, literal text (letter 0), or a bracket of an optional section.
type part struct {
	letter       byte
	count        int
	literal      string
	reserve      int  // digits to leave for the numbers that follow with nothing between
	twoDigitSlot slot // unless 0, the field is this slot's value in two digits
}

var twoDigitSlots = [256]slot{'M': slotMonth, 'd': slotDay, 'H': slotHour, 'm': slotMinute, 's': slotSecond}

// maxRepeats is how often a letter may be repeated.
func maxRepeats(letter byte) int {
	for most, letters := range [...]string{1: "aF", 2: "dHhKkmsV", 3: "D", 4: "GMLEQqzO", 5: "XxZ", 6: "y", 9: "S"} {
		if strings.IndexByte(letters, letter) >= 0 {
			return most
		}
	}
	return 0
}

// CompilePattern reads a pattern. Some patterns can only format, so call CanParse before parsing with one.
func CompilePattern(source string) (*Pattern, error) {
	p := &Pattern{source: source, resolution: civil.Day}
	depth := 0
	for rest := source; rest != ""; {
		next, n := part{letter: rest[0]}, 1
		switch c := rest[0]; {
		case c == '\'':
			next.literal, n = quoted(rest)
			if n == 0 {
				return nil, p.invalid("a quote is not closed")
			}
			next.letter = 0
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case strings.IndexByte("YWwuec", c) >= 0:
			return nil, p.changedSinceSpark2("week-based letters such as %q are not supported; use y for the year, or EXTRACT", c)
		case c|0x20 >= 'a' && c|0x20 <= 'z' || strings.IndexByte("]{}#", c) >= 0:
			n = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			if n > maxRepeats(c) || c == 'V' && n != 2 || c == 'O' && n != 1 && n != 4 {
				return nil, p.refuse(rest[:n], "is not a field")
			}
			next.count, p.hasEra = n, p.hasEra || c == 'G'
			p.resolution = min(p.resolution, resolutionOf(c))
			if n == 2 {
				next.twoDigitSlot = twoDigitSlots[c]
			}
		default:
			next = part{literal: rest[:1]}
		}
		p.parts, rest = append(p.parts, next), rest[n:]
	}
	for ; depth > 0; depth-- {
		p.parts = append(p.parts, part{letter: ']'})
	}
	for i := len(p.parts) - 2; i >= 0; i-- {
		if after := p.parts[i+1]; after.isNumber() && (after.count > 1 || after.letter == 'S') {
			p.parts[i].reserve = after.count + after.reserve
		}
	}
	return p, nil
}

// quoted reads 'text' from the start of s. Two quotes stand for one. n is 0 if it does not end.
func quoted(s string) (literal string, n int) {
	for n = 1; n < len(s); n++ {
		if strings.HasPrefix(s[n:], "''") {
			n++
		} else if s[n] == '\'' {
			if n == 1 {
				return "'", 2
			}
			return strings.ReplaceAll(s[1:n], "''", "'"), n + 1
		}
	}
	return "", 0
}

func (f part) isNumber() bool {
	return strings.IndexByte("ydDFHhKkmsS", f.letter) >= 0 || f.count <= 2 && strings.IndexByte("MLQq", f.letter) >= 0
}

func (p *Pattern) invalid(why string) error {
	return fault.New("INVALID_DATETIME_PATTERN", "in the pattern %q, %s", p.source, why)
}

func (p *Pattern) changedSinceSpark2(format string, letter byte) error {
	return fault.New("INCONSISTENT_BEHAVIOR_CROSS_VERSION", "in the pattern %q, "+format, p.source, letter)
}

// refuse returns the error for a run of letters. As in Spark, its class depends on whether Spark 2 knew the letter.
func (p *Pattern) refuse(run, why string) error {
	if strings.IndexByte("GyMLdkHmsSEDFahKzZ]{}#", run[0]) >= 0 {
		return p.changedSinceSpark2("%c"+run[1:]+" "+why, run[0])
	}
	return p.invalid(run + " " + why + "; put plain text in single quotes")
}

// CanParse refuses a pattern with fields that can only be written.
func (p *Pattern) CanParse() error {
	for _, f := range p.parts {
		if strings.IndexByte("EFQq", f.letter) >= 0 {
			return p.refuse(string(f.letter), "can be written but not parsed")
		}
	}
	return nil
}

// AppendDate writes days since 1970.
func (p *Pattern) AppendDate(dst []byte, days int64) []byte {
	return p.append(dst, days, 0, 0, time.UTC)
}

// Resolution is the finest unit that the pattern shows, in microseconds, such as an hour for "yyyy-MM-dd HH".
// Wall times within one such unit give the same text, if their zone offsets are equal.
func (p *Pattern) Resolution() int64 { return p.resolution }

func resolutionOf(letter byte) int64 {
	switch letter {
	case 'a', 'H', 'h', 'K', 'k':
		return civil.Hour
	case 'm':
		return civil.Minute
	case 's':
		return civil.Second
	case 'S', 'z': // A zone may change its name at any time, and keep its offset.
		return 1
	default:
		return civil.Day
	}
}

// AppendTimestamp writes microseconds since 1970, on the zone's clock.
func (p *Pattern) AppendTimestamp(dst []byte, micros int64, zone *time.Location) []byte {
	clock := civil.In(zone)
	offset := clock.Offset(micros)
	wall := micros + offset
	return p.append(dst, civil.FloorDiv(wall, civil.Day), civil.FloorMod(wall, civil.Day), offset, clock.Location())
}

func (p *Pattern) append(dst []byte, days, clock, offset int64, zone *time.Location) []byte {
	year, month, day := civil.Date(days)
	era, hour := 1, clock/civil.Hour
	if p.hasEra && year < 1 {
		era, year = 0, 1-year
	}
	seconds := uint32(uint64(clock) / civil.Second)
	values := [slots]uint8{
		slotMonth: uint8(month), slotDay: uint8(day),
		slotHour: uint8(hour), slotMinute: uint8(seconds / 60 % 60), slotSecond: uint8(seconds % 60),
	}
	for i := range p.parts {
		f := &p.parts[i]
		if f.twoDigitSlot != 0 {
			dst = appendTwoDigits(dst, int64(values[f.twoDigitSlot]))
			continue
		}
		if len(f.literal) == 1 {
			dst = append(dst, f.literal[0])
			continue
		}
		switch f.letter {
		case 0:
			dst = append(dst, f.literal...)
		case 'G':
			dst = append(dst, eraNames[f.count/4][era]...)
		case 'y':
			if f.count == 2 {
				dst = appendTwoDigits(dst, max(year, -year)%100)
			} else {
				dst = appendYear(dst, year, f.count)
			}
		case 'Q', 'q':
			dst = f.appendNamed(dst, (month+2)/3, quarterNames[f.count/4][(month-1)/3])
		case 'M', 'L':
			dst = f.appendNamed(dst, month, f.shorten(time.Month(month).String()))
		case 'E':
			dst = append(dst, f.shorten(time.Weekday((civil.Weekday(days)+1)%7).String())...)
		case 'd':
			dst = f.appendNumber(dst, day)
		case 'D':
			dst = f.appendNumber(dst, civil.YearDay(days))
		case 'F':
			dst = f.appendNumber(dst, (day-1)%7+1)
		case 'a':
			dst = append(dst, amPMNames[hour/12]...)
		case 'H':
			dst = f.appendNumber(dst, hour)
		case 'k':
			dst = f.appendNumber(dst, (hour+23)%24+1)
		case 'K':
			dst = f.appendNumber(dst, hour%12)
		case 'h':
			dst = f.appendNumber(dst, (hour+11)%12+1)
		case 'm':
			dst = f.appendNumber(dst, int64(values[slotMinute]))
		case 's':
			dst = f.appendNumber(dst, int64(values[slotSecond]))
		case 'S':
			dst = f.appendNumber(dst, clock%civil.Second*1000/decimal.Pow10(9-f.count).Int64())
		case 'V':
			dst = append(dst, zone.String()...)
		case 'z':
			abbreviation, _ := time.UnixMicro(days*civil.Day + clock - offset).In(zone).Zone()
			dst = append(dst, zoneName(abbreviation, offset, f.count == 4)...)
		case 'O', 'X', 'x', 'Z':
			dst = f.appendOffset(dst, offset/civil.Second)
		}
	}
	return dst
}

var (
	eraNames     = [2][]string{{"BC", "AD"}, {"Before Christ", "Anno Domini"}}
	quarterNames = [2][]string{{"Q1", "Q2", "Q3", "Q4"}, {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}}
	amPMNames    = []string{"AM", "PM"}
)

func (f *part) shorten(name string) string {
	if f.count < 4 {
		return name[:3]
	}
	return name
}

func (f *part) appendNumber(dst []byte, n int64) []byte {
	if f.count == 2 && n < 100 {
		return appendTwoDigits(dst, n)
	}
	return decimal.AppendPadded(dst, uint64(n), f.count)
}

func (f *part) appendNamed(dst []byte, n int64, name string) []byte {
	if f.count > 2 {
		return append(dst, name...)
	}
	return f.appendNumber(dst, n)
}

// offsetStyle says how a field writes an offset: +01:00 or +0100, after GMT or not, and Z for zero or not.
func (f *part) offsetStyle() (colons, gmt, zulu bool) {
	gmt = f.letter == 'O' || f.letter == 'Z' && f.count == 4
	colons = gmt || f.count == 5 || f.count == 3 && f.letter != 'Z'
	zulu = f.letter == 'X' || f.letter == 'Z' && f.count == 5
	return colons, gmt, zulu
}

func (f *part) appendOffset(dst []byte, seconds int64) []byte {
	colons, gmt, zulu := f.offsetStyle()
	if gmt {
		dst = append(dst, "GMT"...)
	}
	switch {
	case seconds == 0 && gmt:
		return dst
	case seconds == 0 && zulu:
		return append(dst, 'Z')
	case seconds < 0:
		dst, seconds = append(dst, '-'), -seconds
	default:
		dst = append(dst, '+')
	}
	short, width := f.count == 1 && f.letter != 'Z', 2
	if short && gmt {
		width = 1
	}
	dst = decimal.AppendPadded(dst, uint64(seconds/3600), width)
	for i, n := range [...]int64{seconds / 60 % 60, seconds % 60} {
		if i == 0 && short && n == 0 || i == 1 && (n == 0 || f.count < 4 && !gmt) {
			break
		}
		if colons {
			dst = append(dst, ':')
		}
		dst = appendTwoDigits(dst, n)
	}
	return dst
}

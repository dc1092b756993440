package textfile

import (
	"encoding/base64"
	"strconv"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Parser reads s into a row of a flat vector, and reports whether it could. It serves one goroutine.
type Parser func(s []byte, out *vector.Vector, row int) bool

// Parser reads a type that is not nested as CAST does, but binary as Base64, and dates by the options' patterns.
func (c *Common) Parser(t types.Type) Parser {
	switch pattern := c.PatternOf(t); {
	case t.Kind == types.KindNull:
		return func([]byte, *vector.Vector, int) bool { return false }
	case t.Kind == types.KindBinary:
		return func(s []byte, out *vector.Vector, row int) bool {
			start := len(out.Data)
			var err error
			out.Data, err = base64.StdEncoding.AppendDecode(out.Data, s)
			out.EndBytes(row, start)
			return err == nil
		}
	case pattern == nil && t.IsDatetime():
		// CAST would take a spreadsheet's day number, such as 45322, for a year.
		parse := text.Parser(t, c.Zone)
		keepsTimes := c.Rescues && t.Kind == types.KindDate
		return func(s []byte, out *vector.Vector, row int) bool {
			s = text.Trim(s)
			_, isNumber := text.ParseInt(s)
			if isNumber && len(s) > len("2024") || keepsTimes && !isWholeDay(s) {
				return false
			}
			return parse(s, out, row)
		}
	case pattern == nil:
		return text.Parser(t, c.Zone)
	default:
		return func(s []byte, out *vector.Vector, row int) (ok bool) {
			s = text.Trim(s)
			switch t.Kind {
			case types.KindDate:
				out.Ints[row], ok = pattern.ParseDate(s)
			case types.KindTimestamp:
				out.Ints[row], ok = pattern.ParseTimestamp(s, c.Zone)
			default:
				var m text.Moment
				m, ok = pattern.Parse(s)
				out.Ints[row] = m.Wall
			}
			return ok
		}
	}
}

// isWholeDay reports whether s is a date, with no time of day but midnight. CAST to a date drops whatever follows the date.
func isWholeDay(s []byte) bool {
	m, ok := text.ParseMoment(s)
	return ok && m.Wall%civil.Day == 0
}

// PatternOf is the pattern that the options give for a type, or nil.
func (c *Common) PatternOf(t types.Type) *text.Pattern {
	switch t.Kind {
	case types.KindDate:
		return c.Date
	case types.KindTimestamp:
		return c.Timestamp
	case types.KindTimestampNTZ:
		return c.TimestampNoZone
	default:
		return nil
	}
}

// Appender writes a row of a flat vector that is not NULL there.
type Appender func(dst []byte, v *vector.Vector, row int) []byte

// isoPatterns are Spark's, and the same with the microseconds that Spark's would lose.
var isoPatterns = sync.OnceValue(func() map[types.Kind][2]*text.Pattern {
	compile := func(end string) *text.Pattern {
		p, _ := text.CompilePattern("yyyy-MM-dd'T'HH:mm:ss." + end)
		return p
	}
	return map[types.Kind][2]*text.Pattern{
		types.KindTimestamp:    {compile("SSSXXXXX"), compile("SSSSSSXXXXX")},
		types.KindTimestampNTZ: {compile("SSS"), compile("SSSSSS")},
	}
})

// Appender formats a type that is not nested, so that Parser reads the same value back.
func (c *Common) Appender(t types.Type) Appender {
	zone, pattern := c.Zone, c.PatternOf(t)
	switch {
	case t.IsIntegral():
		return func(dst []byte, v *vector.Vector, row int) []byte { return strconv.AppendInt(dst, v.Ints[row], 10) }
	case t.Kind == types.KindBinary:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return base64.StdEncoding.AppendEncode(dst, v.Bytes(row))
		}
	case t.Kind == types.KindDate && pattern != nil:
		return func(dst []byte, v *vector.Vector, row int) []byte { return pattern.AppendDate(dst, v.Ints[row]) }
	case t.Kind == types.KindTimestamp, t.Kind == types.KindTimestampNTZ:
		patterns := [2]*text.Pattern{pattern, pattern}
		if pattern == nil {
			patterns = isoPatterns()[t.Kind]
		}
		if t.Kind == types.KindTimestampNTZ {
			zone = time.UTC
		}
		return func(dst []byte, v *vector.Vector, row int) []byte {
			if v.Ints[row]%civil.Milli == 0 {
				return patterns[0].AppendTimestamp(dst, v.Ints[row], zone)
			}
			return patterns[1].AppendTimestamp(dst, v.Ints[row], zone)
		}
	default:
		return func(dst []byte, v *vector.Vector, row int) []byte { return text.Append(dst, v, row, zone) }
	}
}

package function

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
)

const defaultPattern = "yyyy-MM-dd HH:mm:ss"

func init() {
	scalar := family(Times)
	const parsed = "col, ['pattern']"
	scalar("date_format", "timestamp, 'pattern'", "writes a timestamp by a pattern such as yyyy-MM-dd HH:mm", dateFormat)
	scalar("from_unixtime", "seconds, ['pattern']", "writes the time so many seconds after the start of 1970",
		typed(types.String, formatting(civil.Second), types.Long, types.String))
	scalar("to_date", parsed, "reads a date, by a pattern or as a cast does", toDatetime(types.Date))
	scalar("to_timestamp to_timestamp_ltz", parsed, "reads a timestamp, by a pattern or as a cast does", toDatetime(types.Timestamp))
	scalar("to_timestamp_ntz", parsed, "reads a timestamp without a zone, by a pattern or as a cast does", toDatetime(types.TimestampNTZ))
	scalar("try_to_date", parsed, "is to_date, but NULL for text that does not match", try(toDatetime(types.Date)))
	scalar("try_to_timestamp", parsed, "is to_timestamp, but NULL for text that does not match", try(toDatetime(types.Timestamp)))
	scalar("to_unix_timestamp", parsed, "reads a time as seconds since 1970", unixTimestamp)
	scalar("unix_timestamp", "[col], ['pattern']", "reads a time, by default the present, as seconds since 1970", unixTimestamp, readsClock)
}

func dateFormat(b *binding) (types.Type, step) {
	b.from(0, types.Timestamp, types.String)
	b.safe = hasValidPattern(b, 1, text.CompilePattern)
	return types.String, formatting(1)
}

func parsingPattern(source string) (*text.Pattern, error) {
	p, err := text.CompilePattern(source)
	if err != nil {
		return nil, err
	}
	return p, p.CanParse()
}

// parsing reads the first argument by the pattern in the second, and converts the moment.
//
//go:noinline
func parsing(convert func(r *row, m text.Moment) int64) step {
	return compiled(1, defaultPattern, parsingPattern, func(pattern func(*row) (*text.Pattern, bool)) step {
		return ints(func(r *row) int64 {
			p, ok := pattern(r)
			if !ok {
				return 0
			}
			if m, ok := p.Parse(r.bytes(0)); ok {
				return convert(r, m)
			}
			r.null()
			if !r.lenient {
				r.fail("CANNOT_PARSE_TIMESTAMP",
					"%q is not a time in the pattern %q; use try_to_timestamp or try_to_date to get NULL instead",
					r.shown(0), r.textOr(1, defaultPattern))
			}
			return 0
		})
	})
}

func toDatetime(t types.Type) rule {
	return func(b *binding) (types.Type, step) {
		b.as(1, types.String)
		if !b.types[0].IsDatetime() && (b.has(1) || t.Kind != types.KindTimestamp || !b.types[0].IsNumeric()) {
			b.as(0, types.String)
		}
		if !b.has(1) || b.types[0].IsDatetime() {
			return castTo(t)(b)
		}
		return t, parsing(func(r *row, m text.Moment) int64 {
			switch {
			case t.Kind == types.KindTimestamp:
				return m.Instant(&r.zone)
			case t.Kind == types.KindTimestampNTZ:
				return m.Wall
			case m.Zoned:
				return civil.FloorDiv(r.zone.Wall(m.Instant(&r.zone)), civil.Day)
			default:
				return civil.FloorDiv(m.Wall, civil.Day)
			}
		})
	}
}

func unixTimestamp(b *binding) (types.Type, step) {
	b.as(1, types.String)
	switch {
	case !b.has(0):
		return types.Long, ints(func(r *row) int64 { return r.env.Now / civil.Second })
	case b.types[0].IsDatetime():
		b.timestamp(0)
		return types.Long, ints(func(r *row) int64 { return r.int(0) / civil.Second })
	default:
		b.exactly(0, types.String)
		return types.Long, parsing(func(r *row, m text.Moment) int64 { return m.Instant(&r.zone) / civil.Second })
	}
}

package database

import (
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/json"
)

// appender writes a row of a flat vector that is not NULL there. It serves one goroutine.
type appender = func(dst []byte, v *vector.Vector, row int) []byte

// postgresAppenders write each field's values as the text that PostgreSQL parses for its column.
func (w *write) postgresAppenders() []appender {
	appenders := make([]appender, len(w.Schema))
	for i, field := range w.Schema {
		if field.Type.Kind == types.KindArray && strings.HasSuffix(w.columns[i].Type, "[]") {
			appenders[i] = arrayAppender(field.Type, w.Zone)
		} else {
			appenders[i] = postgresAppender(field.Type, w.Zone)
		}
	}
	return appenders
}

func postgresAppender(t types.Type, zone *time.Location) appender {
	switch {
	case isJSON(t):
		return json.ValueAppender(t, zone)
	case isInterval(t):
		return appendInterval
	case t.Kind == types.KindBinary:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return hex.AppendEncode(append(dst, `\x`...), v.Bytes(row))
		}
	case t.Kind == types.KindDate:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return withEra(text.AppendDate(dst, v.Ints[row]), len(dst), v.Ints[row])
		}
	case t.Kind == types.KindTimestampNTZ:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return withEra(text.AppendTimestamp(dst, v.Ints[row], nil), len(dst), civil.FloorDiv(v.Ints[row], civil.Day))
		}
	case t.Kind == types.KindTimestamp:
		// A column without a zone ignores the offset, and so gets the time on the session's clock, as from Spark.
		clock := civil.In(zone)
		return func(dst []byte, v *vector.Vector, row int) []byte {
			offset := clock.Offset(v.Ints[row])
			wall := v.Ints[row] + offset
			return withEra(appendOffset(text.AppendTimestamp(dst, wall, nil), offset), len(dst), civil.FloorDiv(wall, civil.Day))
		}
	}
	return func(dst []byte, v *vector.Vector, row int) []byte { return text.Append(dst, v, row, nil) }
}

// appendOffset writes +01, or +05:30:00 for an offset that is not a whole number of hours.
func appendOffset(dst []byte, micros int64) []byte {
	sign := byte('+')
	if micros < 0 {
		sign, micros = '-', -micros
	}
	dst = decimal.AppendPadded(append(dst, sign), uint64(micros/civil.Hour), 2)
	if micros%civil.Hour == 0 {
		return dst
	}
	dst = decimal.AppendPadded(append(dst, ':'), uint64(micros/civil.Minute%60), 2)
	return decimal.AppendPadded(append(dst, ':'), uint64(micros/civil.Second%60), 2)
}

var firstDay, lastDay = civil.Days(1, 1, 1), civil.Days(9999, 12, 31)

// withEra mends the date that begins at dst[start]. PostgreSQL takes no sign before a year, and calls the year 0 "1 BC".
func withEra(dst []byte, start int, days int64) []byte {
	if days >= firstDay && days <= lastDay {
		return dst
	}
	_, afterYear, _ := strings.Cut(string(dst[start+1:]), "-")
	year, _, _ := civil.Date(days)
	if year < 1 {
		return fmt.Appendf(dst[:start], "%04d-%s BC", 1-year, afterYear)
	}
	return fmt.Appendf(dst[:start], "%d-%s", year, afterYear)
}

// appendInterval gives each part its own sign, so that the server's IntervalStyle cannot change the meaning.
func appendInterval(dst []byte, v *vector.Vector, row int) []byte {
	var months, days int32
	var micros int64
	switch v.Type.Kind {
	case types.KindYearMonth:
		months = int32(v.Ints[row])
	case types.KindDayTime:
		days, micros = int32(v.Ints[row]/civil.Day), v.Ints[row]%civil.Day
	default:
		months, days, micros = v.Wides[row].Calendar()
	}
	dst = fmt.Appendf(dst, "%+d months %+d days ", months, days)
	if micros >= 0 {
		dst = append(dst, '+')
	}
	return append(decimal.Append(dst, vector.Wide(micros), 6), " seconds"...)
}

// arrayAppender writes {"a","b",NULL}, and an array of arrays as one of several dimensions.
func arrayAppender(t types.Type, zone *time.Location) appender {
	element := quotedElement(postgresAppender(t.Element(), zone))
	if t.Element().Kind == types.KindArray {
		element = arrayAppender(t.Element(), zone)
	}
	return func(dst []byte, v *vector.Vector, row int) []byte {
		dst = append(dst, '{')
		for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
			if i > v.Spans[row].Offset() {
				dst = append(dst, ',')
			}
			if v.Children[0].IsNull(i) {
				dst = append(dst, "NULL"...)
			} else {
				dst = element(dst, v.Children[0], i)
			}
		}
		return append(dst, '}')
	}
}

func quotedElement(value appender) appender {
	var plain []byte
	return func(dst []byte, v *vector.Vector, row int) []byte {
		plain = value(plain[:0], v, row)
		dst = append(dst, '"')
		for _, b := range plain {
			if b == '"' || b == '\\' {
				dst = append(dst, '\\')
			}
			dst = append(dst, b)
		}
		return append(dst, '"')
	}
}

package function

import (
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// These rules read their last argument, so that extract can use them too.
var (
	yearField = safe(func(b *binding) (types.Type, step) {
		b.as(b.last(), types.Date)
		return types.Int, func(r *row) {
			out := r.Out.Ints
			for i, days := range r.Args[b.last()].Ints[:len(out)] {
				out[i], _, _ = civil.Date(days)
			}
		}
	})
	quarterField   = dateField(func(days int64) int64 { return (monthOf(days) + 2) / 3 })
	monthField     = dateField(monthOf)
	dayField       = dateField(func(days int64) int64 { _, _, day := civil.Date(days); return day })
	weekField      = dateField(func(days int64) int64 { _, week := civil.Week(days); return week })
	dayOfYearField = dateField(civil.YearDay)
	dayOfWeekField = dateField(func(days int64) int64 { return civil.Weekday(days+1) + 1 })
	hourField      = timeField(types.Int, civil.Hour)
	minuteField    = timeField(types.Int, civil.Minute)
)

func init() {
	scalar := family(Times)
	scalar("year", "date", "is the year of a date", yearField)
	scalar("quarter", "date", "is the quarter of a date, from 1 to 4", quarterField)
	scalar("month", "date", "is the month of a date, from 1 to 12", monthField)
	scalar("day dayofmonth", "date", "is the day of the month", dayField)
	scalar("dayofyear", "date", "is the day of the year, from 1", dayOfYearField)
	scalar("dayofweek", "date", "is the day of the week, from 1 for Sunday", dayOfWeekField)
	scalar("weekday", "date", "is the day of the week, from 0 for Monday", dateField(civil.Weekday))
	scalar("weekofyear", "date", "is the ISO week", weekField)
	scalar("hour", "timestamp", "is the hour of a timestamp", hourField)
	scalar("minute", "timestamp", "is the minute of a timestamp", minuteField)
	scalar("second", "timestamp", "is the whole second of a timestamp", timeField(types.Int, civil.Second))
	scalar("dayname", "date", "names the day of the week in three letters", total(types.String, texts(func(dst []byte, r *row) []byte {
		return append(dst, time.Weekday(civil.Weekday(r.int(0) + 1)).String()[:3]...)
	}), types.Date))
	scalar("monthname", "date", "names the month in three letters", total(types.String, texts(func(dst []byte, r *row) []byte {
		return append(dst, time.Month(monthOf(r.int(0))).String()[:3]...)
	}), types.Date))
	scalar("extract date_part datepart", "'field', source",
		"takes a field, such as YEAR, DOW or SECOND, from a date, a timestamp or an interval", extract)
}

func monthOf(days int64) int64 {
	_, month, _ := civil.Date(days)
	return month
}

//go:noinline
func dateField(f func(days int64) int64) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.as(b.last(), types.Date)
		return types.Int, func(r *row) {
			out := r.Out.Ints
			for i, days := range r.Args[b.last()].Ints[:len(out)] {
				out[i] = f(days)
			}
		}
	})
}

// timeField counts the hours of the day, the minutes of the hour, or the seconds or microseconds of the minute.
//
//go:noinline
func timeField(t types.Type, unit int64) rule {
	return safe(func(b *binding) (types.Type, step) {
		k := b.last()
		b.timestamp(k)
		return t, func(r *row) {
			zone, out := r.clock(k), r.Out.Ints
			for i, instant := range r.Args[k].Ints[:len(out)] {
				out[i] = zone.Wall(instant)
			}
			switch unit {
			case civil.Hour:
				countUnits(out, civil.Day, civil.Hour)
			case civil.Minute:
				countUnits(out, civil.Hour, civil.Minute)
			case civil.Second:
				countUnits(out, civil.Minute, civil.Second)
			default:
				countUnits(out, civil.Minute, 1)
			}
		}
	})
}

// countUnits replaces each wall time with a field of it, such as the hours (unit) that have passed of its day (period).
// The compiler inlines it, and turns the divisions by constants into multiplications.
func countUnits(walls []int64, period, unit int64) {
	for i, wall := range walls {
		walls[i] = int64(uint64(civil.FloorMod(wall, period)) / uint64(unit))
	}
}

var secondsType = types.Decimal(8, 6)

func extract(b *binding) (types.Type, step) {
	if b.args[0].Const == nil {
		b.refuse("NON_FOLDABLE_ARGUMENT", "needs a constant field")
	}
	name := b.constant(0, types.String, vector.Null)
	if name.Null {
		return types.Double, allNull
	}
	field := strings.ToUpper(name.Text)
	if unit, ok := unitNamed(field); ok && b.types[1].IsInterval() {
		return intervalField(b, unit)
	} else if ok {
		return [...]rule{yearField, monthField, dayField, hourField, minuteField, timeField(secondsType, 1)}[unit](b)
	}
	switch {
	case b.types[1].IsInterval():
	case field == "YEAROFWEEK":
		return dateField(func(days int64) int64 { year, _ := civil.Week(days); return year })(b)
	case field == "QUARTER" || field == "QTR":
		return quarterField(b)
	case field == "WEEK" || field == "W" || field == "WEEKS":
		return weekField(b)
	case field == "DAYOFWEEK" || field == "DOW":
		return dayOfWeekField(b)
	case field == "DAYOFWEEK_ISO" || field == "DOW_ISO":
		return dateField(func(days int64) int64 { return civil.Weekday(days) + 1 })(b)
	case field == "DOY":
		return dayOfYearField(b)
	}
	b.refuse("INVALID_EXTRACT_FIELD", "cannot take %s from a value of type %s", field, b.types[1])
	return types.Int, nil
}

func unitNamed(name string) (types.Unit, bool) {
	switch name {
	case "YEAR", "Y", "YEARS", "YR", "YRS":
		return types.Year, true
	case "MONTH", "MON", "MONS", "MONTHS":
		return types.Month, true
	case "DAY", "D", "DAYS":
		return types.Day, true
	case "HOUR", "H", "HOURS", "HR", "HRS":
		return types.Hour, true
	case "MINUTE", "M", "MIN", "MINS", "MINUTES":
		return types.Minute, true
	case "SECOND", "S", "SEC", "SECONDS", "SECS":
		return types.Second, true
	}
	return 0, false
}

func intervalField(b *binding, unit types.Unit) (types.Type, step) {
	if t := b.types[1]; t.Kind != types.KindInterval && (unit < t.From || unit > t.To) {
		b.refuse("INVALID_EXTRACT_FIELD", "cannot take %s from a value of type %s", unit, t)
	}
	result := [...]types.Type{types.Int, types.Byte, types.Int, types.Byte, types.Byte, secondsType}[unit]
	return result, ints(func(r *row) int64 {
		p := r.period(1, 1)
		switch unit {
		case types.Year:
			return p.months / 12
		case types.Month:
			return p.months % 12
		case types.Day:
			return p.days + p.micros/civil.Day
		case types.Second:
			return p.micros % civil.Minute
		default:
			return p.micros % text.UnitSize(unit-1) / text.UnitSize(unit)
		}
	})
}

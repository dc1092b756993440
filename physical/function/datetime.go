package function

import (
	"math"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Times)
	date, timestamp, str := types.Date, types.Timestamp, types.String
	scalar("current_date curdate", "", "is the date on which the statement began",
		total(date, ints(func(r *row) int64 { return civil.FloorDiv(r.zone.Wall(r.env.Now), civil.Day) })), readsClock)
	scalar("current_timestamp now", "", "is the time at which the statement began",
		total(timestamp, ints(func(r *row) int64 { return r.env.Now })), readsClock)
	scalar("localtimestamp", "", "is the wall-clock time at which the statement began",
		total(types.TimestampNTZ, ints(func(r *row) int64 { return r.zone.Wall(r.env.Now) })), readsClock)
	scalar("current_timezone", "", "is the session's time zone",
		total(str, texts(func(dst []byte, r *row) []byte { return append(dst, r.zone.Location().String()...) })))

	scalar("date_add dateadd", "['unit'], date, days",
		"adds days to a date; with a unit first, it is timestampadd", func(b *binding) (types.Type, step) {
			if b.has(2) {
				return timestampAdd(b)
			}
			return date, addDays(b, 0, 1, 1)
		})
	scalar("date_sub", "date, days", "subtracts days from a date",
		func(b *binding) (types.Type, step) { return date, addDays(b, 0, 1, -1) })
	scalar("datediff date_diff", "['unit'], end, start",
		"counts the days from start to end; with a unit first, it is timestampdiff", func(b *binding) (types.Type, step) {
			if b.has(2) {
				return timestampDiff(b)
			}
			return total(types.Int, ints(func(r *row) int64 { return wrap(r.int(0)-r.int(1), 32) }), date)(b)
		})
	scalar("timestampadd", "'unit', count, timestamp", "adds so many units, from YEAR down to MICROSECOND", timestampAdd)
	scalar("timestampdiff timediff", "'unit', start, end", "counts the whole units from start to end", timestampDiff)
	scalar("add_months", "date, months", "adds months, and stops at the end of a shorter month",
		typed(date, ints(func(r *row) int64 {
			return r.narrowed(vector.Wide(civil.AddMonths(r.int(0), r.int(1))), "plus months")
		}), date, types.Int))
	scalar("months_between", "end, start, [roundOff]",
		"counts months, with a fraction in months of 31 days, rounded to 8 places unless roundOff is false",
		total(types.Double, floats(monthsBetween), timestamp, timestamp, types.Boolean))
	scalar("last_day", "date", "is the last day of a date's month", total(date, ints(func(r *row) int64 {
		year, month, day := civil.Date(r.int(0))
		return r.int(0) - day + civil.MonthDays(year, month)
	}), date))
	scalar("next_day", "date, 'weekday'", "is the first later date that falls on a weekday such as Mon", typed(date, nextDay, date, str))
	scalar("trunc", "date, 'unit'", "cuts a date back to the start of its YEAR, QUARTER, MONTH or WEEK",
		total(date, compiled(1, "", truncationUnit, func(unit func(*row) (period, bool)) step {
			return ints(func(r *row) int64 {
				p, _ := unit(r)
				if p.months == 0 && p.days <= 1 {
					r.null()
				}
				return truncateDate(r.int(0), p)
			})
		}), date, str))
	scalar("date_trunc", "'unit', timestamp", "cuts a timestamp back to the start of a unit, from YEAR down to MICROSECOND",
		safe(truncateTimestamps))

	scalar("unix_date", "date", "counts the days since 1970", sinceEpoch(date, types.Int, 1))
	scalar("unix_seconds", "timestamp", "counts the seconds since 1970", sinceEpoch(timestamp, types.Long, civil.Second))
	scalar("unix_millis", "timestamp", "counts the milliseconds since 1970", sinceEpoch(timestamp, types.Long, civil.Milli))
	scalar("unix_micros", "timestamp", "counts the microseconds since 1970", sinceEpoch(timestamp, types.Long, 1))
	scalar("timestamp_ntz_to_long", "timestamp", "", sinceEpoch(types.TimestampNTZ, types.Long, civil.Second)) // for pandas
	scalar("date_from_unix_date", "days", "is the date so many days after the start of 1970", total(date, unchanged, types.Int))
	scalar("timestamp_seconds", "seconds", "is the time so many seconds after the start of 1970", func(b *binding) (types.Type, step) {
		if b.number(0).IsFloating() {
			return timestamp, ints(func(r *row) int64 {
				if !isFinite(r.float(0)) {
					r.null()
				}
				return saturate(r.float(0) * civil.Second)
			})
		}
		return timestamp, fromEpoch(6)
	})
	scalar("timestamp_millis", "milliseconds",
		"is the time so many milliseconds after the start of 1970", func(b *binding) (types.Type, step) {
			b.integral(0)
			return timestamp, fromEpoch(3)
		})
	scalar("timestamp_micros", "microseconds",
		"is the time so many microseconds after the start of 1970", func(b *binding) (types.Type, step) {
			b.integral(0)
			return timestamp, unchanged
		})
}

// timeUnit is the length of a unit in upper case, or zero if there is no such unit.
func timeUnit(name string) period {
	switch name {
	case "YEAR":
		return period{months: 12}
	case "QUARTER":
		return period{months: 3}
	case "MONTH":
		return period{months: 1}
	case "WEEK":
		return period{days: 7}
	case "DAY":
		return period{days: 1}
	case "HOUR":
		return period{micros: civil.Hour}
	case "MINUTE":
		return period{micros: civil.Minute}
	case "SECOND":
		return period{micros: civil.Second}
	case "MILLISECOND":
		return period{micros: civil.Milli}
	case "MICROSECOND":
		return period{micros: 1}
	}
	return period{}
}

func truncationUnit(name string) (period, error) {
	name = strings.ToUpper(name)
	switch name {
	case "YYYY", "YY":
		name = "YEAR"
	case "MON", "MM":
		name = "MONTH"
	case "DD":
		name = "DAY"
	}
	return timeUnit(name), nil
}

func truncateDate(days int64, unit period) int64 {
	switch {
	case unit.months == 1:
		_, _, day := civil.Date(days)
		return days - day + 1
	case unit.months > 0:
		year, month, _ := civil.Date(days)
		return civil.Days(year, month-(month-1)%unit.months, 1)
	case unit.days > 1:
		return days - civil.Weekday(days)
	default:
		return days
	}
}

func truncateTimestamps(b *binding) (types.Type, step) {
	b.from(0, types.String, types.Timestamp)
	zone := civil.In(b.env.Zone)
	if offset, fixed := zone.Fixed(); fixed && b.args[0].Const != nil {
		if unit, _ := truncationUnit(b.args[0].Const.Text); unit != (period{}) {
			return types.Timestamp, func(r *row) { truncateAll(r.Out.Ints, r.Args[1].Ints, offset, unit) }
		}
	}
	return types.Timestamp, compiled(0, "", truncationUnit, func(unit func(*row) (period, bool)) step {
		return ints(func(r *row) int64 {
			p, _ := unit(r)
			return r.truncate(r.int(1), p)
		})
	})
}

// truncateAll is truncate in a zone whose offset never changes.
func truncateAll(out, instants []int64, offset int64, unit period) {
	if unit.micros > 0 {
		for i, instant := range instants[:len(out)] {
			out[i] = instant - civil.FloorMod(instant+offset, unit.micros)
		}
		return
	}
	for i, instant := range instants[:len(out)] {
		days := civil.FloorDiv(instant+offset, civil.Day)
		if unit.days != 1 {
			days = truncateDate(days, unit)
		}
		out[i] = days*civil.Day - offset
	}
}

func (r *row) truncate(instant int64, unit period) int64 {
	wall := r.zone.Wall(instant)
	switch {
	case unit == period{}:
		r.null()
		return 0
	case unit.micros > 0:
		return r.zone.Move(instant, wall-civil.FloorMod(wall, unit.micros))
	case unit.days == 1:
		return r.zone.Move(instant, wall-civil.FloorMod(wall, civil.Day))
	default:
		return r.zone.Instant(truncateDate(civil.FloorDiv(wall, civil.Day), unit) * civil.Day)
	}
}

// unit reads the first argument, which names a unit.
func (b *binding) unit() period {
	name := strings.ToUpper(b.constant(0, types.String, vector.Null).Text)
	unit := timeUnit(strings.TrimSuffix(name, "OFYEAR"))
	if unit == (period{}) {
		b.refuse("INVALID_PARAMETER_VALUE", "needs a unit from YEAR down to MICROSECOND, but was given %q", name)
	}
	return unit
}

func timestampAdd(b *binding) (types.Type, step) {
	unit := b.unit()
	b.as(1, types.Long)
	return b.timestamp(2), ints(func(r *row) int64 {
		n := r.int(1)
		micros := decimal.Product(n, unit.micros)
		if !micros.IsInt64() || unit.micros == 0 && wrap(n, 32) != n {
			r.outOfTime()
			return 0
		}
		return r.advance(r.clock(2), r.int(2), period{n * unit.months, n * unit.days, micros.Int64()})
	})
}

func timestampDiff(b *binding) (types.Type, step) {
	unit := b.unit()
	b.from(1, types.Timestamp)
	return types.Long, ints(func(r *row) int64 {
		start, end := r.wall(1), r.wall(2)
		if unit.months == 0 {
			return (end - start) / (unit.days*civil.Day + unit.micros)
		}
		endDay := civil.FloorDiv(end, civil.Day)
		endClock := civil.FloorMod(end, civil.Day)
		startClock := civil.FloorMod(start, civil.Day)
		startDay := civil.FloorDiv(start, civil.Day)
		if endDay > startDay && endClock < startClock {
			endDay--
		} else if endDay < startDay && endClock > startClock {
			endDay++
		}
		// With 32 steps to a month, the division drops a month whose day has not been reached.
		packed := func(days int64) int64 {
			year, month, day := civil.Date(days)
			return (year*12+month)*32 + day
		}
		return (packed(endDay) - packed(startDay)) / 32 / unit.months
	})
}

func monthsBetween(r *row) float64 {
	var months, seconds, days [2]int64
	bothLast := true
	for k := range 2 {
		today := civil.FloorDiv(r.wall(k), civil.Day)
		year, month, day := civil.Date(today)
		months[k], days[k], seconds[k] = year*12+month, day, (r.int(k)-r.zone.Instant(today*civil.Day))/civil.Second
		bothLast = bothLast && day == civil.MonthDays(year, month)
	}
	between := float64(months[0] - months[1])
	if days[0] == days[1] || bothLast {
		return between
	}
	const daySeconds = civil.Day / civil.Second
	between += float64((days[0]-days[1])*daySeconds+seconds[0]-seconds[1]) / (31 * daySeconds)
	if r.has(2) && !r.bool(2) {
		return between
	}
	return math.Floor(between*1e8+0.5) / 1e8
}

// weekdayNamed is -1 if there is no such day.
func weekdayNamed(given string) (time.Weekday, error) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); strings.EqualFold(given, name) ||
			strings.EqualFold(given, name[:3]) || strings.EqualFold(given, name[:2]) {
			return day, nil
		}
	}
	return -1, nil
}

var nextDay = compiled(1, "", weekdayNamed, func(weekday func(*row) (time.Weekday, bool)) step {
	return ints(func(r *row) int64 {
		day, _ := weekday(r)
		if day < 0 {
			r.fail("ILLEGAL_DAY_OF_WEEK", "%q is not a day of the week", r.text(1))
		}
		return r.int(0) + 1 + civil.FloorMod(int64(day)-civil.Weekday(r.int(0)+2), 7)
	})
})

//go:noinline
func sinceEpoch(from, to types.Type, unit int64) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.exactly(0, from)
		return to, ints(func(r *row) int64 { return civil.FloorDiv(r.int(0), unit) })
	})
}

// fromEpoch reads an exact number of units, each ten to the power digits microseconds long.
//
//go:noinline
func fromEpoch(digits int) step {
	slow := ints(func(r *row) int64 {
		micros, ok := decimal.Shift(r.decimal(0), digits-r.scale(0), decimal.Down)
		if !ok || !micros.IsInt64() {
			r.outOfTime()
		}
		return micros.Int64()
	})
	return func(r *row) {
		if shift := digits - r.scale(0); shift < 0 || r.Args[0].Class != vector.Ints || !shiftInts(r.Out.Ints, r.Args[0].Ints, shift) {
			slow(r)
		}
	}
}

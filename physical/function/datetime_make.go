package function

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Times)
	const fields = "year, month, day, hour, minute, second"
	integer, timestamp, str := types.Int, types.Timestamp, types.String
	scalar("make_date", "year, month, day", "makes a date from its fields", typed(types.Date, ints(makeDate), integer))
	scalar("make_timestamp make_timestamp_ltz", fields+", ['zone']", "makes a timestamp from its fields", makeTimestamp(timestamp))
	scalar("make_timestamp_ntz", fields, "makes a timestamp without a zone from its fields", makeTimestamp(types.TimestampNTZ))
	scalar("try_make_timestamp try_make_timestamp_ltz", fields+", ['zone']",
		"is make_timestamp, but NULL for a time that does not exist", try(makeTimestamp(timestamp)))
	scalar("try_make_timestamp_ntz", fields, "is make_timestamp_ntz, but NULL for a time that does not exist",
		try(makeTimestamp(types.TimestampNTZ)))
	scalar("make_ym_interval", "[years], [months]", "makes a year-month interval",
		typed(types.YearMonth, ints(func(r *row) int64 {
			return r.intervalLength(vector.Wide(12*r.intOr(0, 0) + r.intOr(1, 0)))
		}), integer))
	scalar("make_dt_interval", "[days], [hours], [minutes], [seconds]", "makes a day-time interval", func(b *binding) (types.Type, step) {
		b.fieldsAndSeconds(3, 18)
		return types.DayTime, ints(func(r *row) int64 {
			return r.intervalLength(decimal.Product(r.intOr(0, 0), civil.Day).Add(r.elapsed(1)))
		})
	})
	const intervalFields = "[years], [months], [weeks], [days], [hours], [minutes], [seconds]"
	scalar("make_interval", intervalFields, "makes an interval of months, days and time", makeInterval)
	scalar("try_make_interval", intervalFields, "is make_interval, but NULL on overflow", try(makeInterval))

	scalar("from_utc_timestamp", "timestamp, 'zone'", "moves a time in UTC to what the zone's clock then shows",
		typed(timestamp, inZones(func(r *row, zone zoneAt) int64 { return zone(1).Wall(r.int(0)) }), timestamp, str))
	scalar("to_utc_timestamp", "timestamp, 'zone'", "moves a time on the zone's clock to what it then is in UTC",
		typed(timestamp, inZones(func(r *row, zone zoneAt) int64 { return zone(1).Instant(r.int(0)) }), timestamp, str))
	scalar("convert_timezone", "['fromZone'], 'toZone', timestamp",
		"moves a wall-clock time from one zone, by default the session's, to another",
		func(b *binding) (types.Type, step) {
			k := b.last()
			b.as(0, str)
			b.as(k-1, str)
			return b.as(k, types.TimestampNTZ), inZones(func(r *row, zone zoneAt) int64 {
				return zone(k - 1).Wall(zone(k - 2).Instant(r.int(k)))
			})
		})
}

// fieldsAndSeconds coerces n ints and then a number of seconds.
func (b *binding) fieldsAndSeconds(n, precision int) {
	for i := range n {
		b.as(i, types.Int)
	}
	seconds := types.Decimal(precision, 6)
	if b.has(n) {
		b.as(n, seconds)
		b.cast(n, seconds)
	}
}

// elapsed adds up the hours, minutes and seconds that start at argument k.
func (r *row) elapsed(k int) decimal.Int {
	micros := decimal.Product(r.intOr(k, 0)*60+r.intOr(k+1, 0), civil.Minute)
	if r.has(k + 2) {
		return micros.Add(r.decimal(k + 2))
	}
	return micros
}

func (r *row) intervalLength(x decimal.Int) int64 {
	if x != vector.Wide(wrap(x.Int64(), bitsOf(r.Out.Type))) {
		r.fail("INTERVAL_ARITHMETIC_OVERFLOW", "the interval is too long")
	}
	return x.Int64()
}

func makeDate(r *row) int64 {
	days, ok := civil.ValidDays(r.int(0), r.int(1), r.int(2))
	if !ok {
		r.fail("DATETIME_FIELD_OUT_OF_BOUNDS", "there is no date %d-%02d-%02d", r.int(0), r.int(1), r.int(2))
	}
	return days
}

func makeTimestamp(t types.Type) rule {
	return func(b *binding) (types.Type, step) {
		b.fieldsAndSeconds(5, 16)
		b.as(6, types.String)
		return t, inZones(func(r *row, zone zoneAt) int64 {
			days := makeDate(r)
			hour := uint64(r.int(3))
			minute := uint64(r.int(4))
			micros := r.decimal(5).Lo
			if micros > civil.Minute && micros < civil.Minute+civil.Second {
				r.fail("INVALID_FRACTION_OF_SECOND", "second 60 may not have a fraction")
			} else if hour > 23 || minute > 59 || micros > civil.Minute {
				r.fail("DATETIME_FIELD_OUT_OF_BOUNDS", "there is no time %d:%02d:%s", r.int(3), r.int(4), r.shown(5))
			}
			wall := r.micros(days, r.elapsed(3).Int64())
			if t.Kind == types.KindTimestampNTZ {
				return wall
			}
			return zone(6).Instant(wall)
		})
	}
}

// zoneAt gives the zone that argument k names, or the session's if there is no such argument.
type zoneAt func(k int) *civil.Zone

//go:noinline
func inZones(f func(r *row, zone zoneAt) int64) step {
	return perWorker(func() step {
		var zones [7]memo[*civil.Zone] // by argument
		for k := range zones {
			zones[k].compile = namedZone
		}
		return func(r *row) {
			zone := func(k int) *civil.Zone {
				if k >= 0 && r.has(k) {
					if z, ok := zones[k].get(r, k, ""); ok {
						return z
					}
				}
				return &r.zone
			}
			for r.next() {
				r.Out.Ints[r.i] = f(r, zone)
			}
		}
	})
}

func namedZone(name string) (*civil.Zone, error) {
	location, err := text.ParseZone(name)
	if err != nil {
		return nil, fault.New("INVALID_TIMEZONE", "%q is unknown: %w", name, err)
	}
	return new(civil.In(location)), nil
}

func makeInterval(b *binding) (types.Type, step) {
	b.fieldsAndSeconds(6, 18)
	return types.Interval, each(func(r *row) {
		r.setPeriod(12*r.intOr(0, 0)+r.intOr(1, 0), 7*r.intOr(2, 0)+r.intOr(3, 0), r.elapsed(4))
	})
}

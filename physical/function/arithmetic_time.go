package function

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func isTemporal(t types.Type) bool { return t.IsDatetime() || t.IsInterval() }

var dayInterval = types.Type{Kind: types.KindDayTime, From: types.Day, To: types.Day}

// temporal binds arithmetic on dates, timestamps and intervals.
func (op operator) temporal(b *binding) (types.Type, step) {
	x, y := b.types[0], b.types[1]
	additive := op == '+' || op == '-'
	switch {
	case (op == '*' || op == '/') && x.IsInterval():
		return op.scaleInterval(b, 0, 1)
	case op == '*' && y.IsInterval():
		return op.scaleInterval(b, 1, 0)
	case !additive:
	case x.IsInterval() && (y.Kind == x.Kind || y.Kind == types.KindNull) || y.IsInterval() && x.Kind == types.KindNull:
		if t := b.common(0, 1); t.Kind != types.KindInterval {
			return t, op.onInts
		}
		return types.Interval, each(op.onCalendarIntervals)
	case y.IsInterval() || op == '+' && x.IsDatetime():
		return op.move(b, 0, 1)
	case op == '+':
		return op.move(b, 1, 0)
	case x.Kind == types.KindDate && y.IsIntegral():
		return op.move(b, 0, 1)
	case x.Kind == types.KindDate && !y.IsDatetime() || y.Kind == types.KindDate && (x.Kind == y.Kind || !x.IsDatetime()):
		b.from(0, types.Date)
		return dayInterval, ints(func(r *row) int64 { return r.narrowed(decimal.Product(r.int(0)-r.int(1), civil.Day), "-") })
	case b.common(0, 1).IsDatetime():
		return types.DayTime, ints(func(r *row) int64 {
			return r.narrowed(vector.Wide(r.wall(0)).Add(vector.Wide(r.wall(1)).Neg()), "-")
		})
	}
	b.refuseOperands()
	return x, nil
}

func (op operator) sign() int64 {
	if op == '-' {
		return -1
	}
	return 1
}

// move binds the sum of a point in time, which is argument at, and a length, which is argument by.
func (op operator) move(b *binding, at, by int) (types.Type, step) {
	if b.kind(by) == types.KindNull {
		b.cast(by, types.DayTime)
	}
	point, length, sign := b.types[at], b.types[by], op.sign()
	switch {
	case point.Kind == types.KindDate && length.IsIntegral():
		return types.Date, addDays(b, at, by, sign)
	case !length.IsInterval() || !point.IsDatetime() && (point.Kind != types.KindString || length.Kind == types.KindYearMonth):
		b.refuseOperands()
		return point, nil
	case point.Kind == types.KindString:
		return point, texts(func(dst []byte, r *row) []byte {
			instant, ok := text.ParseTimestamp(r.bytes(at), r.env.Zone)
			if !ok {
				r.fail("CAST_INVALID_INPUT", "%q is not a timestamp", r.shown(at))
			}
			return text.AppendTimestamp(dst, r.advance(&r.zone, instant, r.period(by, sign)), r.env.Zone)
		})
	case point.Kind == types.KindDate && (length.Kind != types.KindDayTime || length.To == types.Day):
		return point, ints(func(r *row) int64 {
			p, days := r.period(by, sign), r.int(at)
			if p.micros != 0 {
				r.fail("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "cannot add %s to a date; cast it to a timestamp", r.shown(by))
			}
			if p.months != 0 {
				days = civil.AddMonths(days, p.months)
			}
			return r.narrowed(vector.Wide(days+p.days), string(op))
		})
	default:
		general := ints(func(r *row) int64 { return r.advance(r.clock(at), r.int(at), r.period(by, sign)) })
		return b.timestamp(at), func(r *row) {
			out, points, lengths := r.Out.Ints, r.Args[at].Ints, r.Args[by].Ints
			if _, fixed := r.clock(at).Fixed(); !fixed || length.Kind != types.KindDayTime ||
				magnitude(points)|magnitude(lengths) >= 1<<61 {
				general(r)
				return
			}
			for i := range out { // all days are of one length, and nothing overflows
				out[i] = points[i] + sign*lengths[i]
			}
		}
	}
}

func addDays(b *binding, at, by int, sign int64) step {
	b.as(at, types.Date)
	if b.kind(by) == types.KindString && b.args[by].Const != nil {
		b.cast(by, types.Int)
	}
	if b.integral(by).Kind == types.KindLong {
		b.mismatch(by, "int")
	}
	b.safe = true
	return func(r *row) {
		out := r.Out.Ints
		days := r.Args[by].Ints[:len(out)]
		for i, date := range r.Args[at].Ints[:len(out)] {
			out[i] = int64(int32(date + sign*days[i]))
		}
	}
}

// period is an interval of any kind.
type period struct{ months, days, micros int64 }

func (r *row) period(k int, sign int64) period {
	switch r.Args[k].Type.Kind {
	case types.KindYearMonth:
		return period{months: sign * r.int(k)}
	case types.KindDayTime:
		return period{days: sign * (r.int(k) / civil.Day), micros: sign * (r.int(k) % civil.Day)}
	default:
		months, days, micros := r.decimal(k).Calendar()
		return period{sign * int64(months), sign * int64(days), sign * micros}
	}
}

// clock is the zone in which argument k is read: none but a timestamp has one.
func (r *row) clock(k int) *civil.Zone {
	if r.Args[k].Type.Kind == types.KindTimestamp {
		return &r.zone
	}
	return &r.utc
}

// wall reads a date or a timestamp of either kind as microseconds on the session's clock.
func (r *row) wall(k int) int64 {
	if r.Args[k].Type.Kind != types.KindDate {
		return r.clock(k).Wall(r.int(k))
	}
	return r.micros(r.int(k), 0)
}

// micros joins a day and a time of day, or fails the row.
func (r *row) micros(days, clock int64) int64 {
	micros, ok := civil.Micros(days, clock)
	if !ok {
		r.outOfTime()
	}
	return micros
}

func (r *row) outOfTime() {
	r.fail("DATETIME_OVERFLOW", "the result is outside the range of timestamps")
}

// advance adds months and days on the zone's wall clock, and then the rest as elapsed time.
func (r *row) advance(zone *civil.Zone, instant int64, p period) int64 {
	if p.months != 0 || p.days != 0 {
		wall := zone.Wall(instant)
		days := civil.FloorDiv(wall, civil.Day)
		if p.months != 0 {
			days = civil.AddMonths(days, p.months)
		}
		instant = zone.Move(instant, r.micros(days+p.days, civil.FloorMod(wall, civil.Day)))
	}
	if !vector.Wide(instant).Add(vector.Wide(p.micros)).IsInt64() {
		r.outOfTime()
	}
	return instant + p.micros
}

func (op operator) onCalendarIntervals(r *row) {
	x, y := r.period(0, 1), r.period(1, op.sign())
	r.setPeriod(x.months+y.months, x.days+y.days, vector.Wide(x.micros).Add(vector.Wide(y.micros)))
}

func (r *row) setPeriod(months, days int64, micros decimal.Int) {
	if wrap(months, 32) != months || wrap(days, 32) != days || !micros.IsInt64() {
		r.fail("ARITHMETIC_OVERFLOW", "the interval is too long")
	}
	r.Out.Wides[r.i] = vector.CalendarInterval(int32(months), int32(days), micros.Int64())
}

// scaleInterval binds an interval times, or over, a number.
func (op operator) scaleInterval(b *binding, interval, number int) (types.Type, step) {
	apply := func(r *row, x int64) float64 {
		if op == '*' {
			return float64(x) * r.float(number)
		}
		return float64(x) / r.float(number)
	}
	divisor := func(r *row, nonzero bool) bool {
		if op == '/' && !nonzero {
			r.fail("INTERVAL_DIVIDED_BY_ZERO", "an interval is divided by zero; use try_divide to get NULL instead")
		}
		return op == '*' || nonzero
	}
	if b.kind(interval) == types.KindInterval {
		b.as(number, types.Double)
		return types.Interval, each(func(r *row) {
			p := r.period(interval, 1)
			if divisor(r, r.float(number) != 0) {
				days, fraction := math.Modf(apply(r, p.days))
				micros := math.Round(apply(r, p.micros) + fraction*civil.Day)
				r.setPeriod(saturate(apply(r, p.months)), saturate(days), vector.Wide(saturate(micros)))
			}
		})
	}
	t := types.DayTime
	if b.kind(interval) == types.KindYearMonth {
		t = types.YearMonth
	}
	if b.number(number).IsFloating() {
		return t, ints(func(r *row) int64 {
			f := math.Round(apply(r, r.int(interval)))
			if divisor(r, r.float(number) != 0) && !(math.Abs(f) < math.MaxInt64) {
				r.overflow(string(op))
			}
			return r.narrowed(vector.Wide(saturate(f)), string(op))
		})
	}
	whole := types.Decimal(types.MaxPrecision, 0)
	return t, ints(func(r *row) int64 {
		x, ok := r.decimal(interval), true
		n := r.decimal(number)
		if op == '*' {
			x, ok = decimal.Mul(x, n, r.scale(number), whole)
		} else if divisor(r, n != decimal.Int{}) {
			x, ok = decimal.Div(x, 0, n, r.scale(number), whole)
		}
		if !ok {
			r.overflow(string(op))
		}
		return r.narrowed(x, string(op))
	})
}

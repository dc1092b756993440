package function

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Casts)
	for _, t := range []types.Type{
		types.Boolean, types.Byte, types.Short, types.Int, types.Long, types.Float, types.Double,
		types.Decimal(10, 0), types.String, types.Binary, types.Date, types.Timestamp,
	} {
		name, _, _ := strings.Cut(t.String(), "(")
		scalar(name, "col", "casts a value to "+t.String(), castTo(t))
	}
}

func castTo(t types.Type) rule {
	return func(b *binding) (types.Type, step) {
		b.reject(CheckCast(b.types[0], t, b.lenient))
		if b.err != nil {
			return t, nil
		}
		b.safe = b.lenient || alwaysCasts(b.types[0], t)
		return t, castStep(b.types[0], t)
	}
}

// CheckCast says why a cast is refused, if it is.
func CheckCast(from, to types.Type, try bool) error {
	if !CanCast(from, to) || try && from.Kind == types.KindMap && to.Kind == types.KindMap && !alwaysCasts(from.Key(), to.Key()) {
		return fault.New("DATATYPE_MISMATCH", "cannot cast %s to %s", from, to)
	}
	return nil
}

// BindCast binds CAST, or TRY_CAST, which gives NULL for a value that does not convert.
func BindCast(env *Env, from, to types.Type, try bool) (Scalar, error) {
	b := &binding{env: env, types: []types.Type{from}, lenient: try}
	return b.finish(castTo(to)(b))
}

// CastValue casts one value.
func CastValue(env *Env, x vector.Value, from, to types.Type) (vector.Value, error) {
	if x.Null || from.Equal(to) {
		return x, nil
	}
	cast, err := BindCast(env, from, to, false)
	if err != nil {
		return x, err
	}
	c := Call{Len: 1, Args: []*vector.Vector{vector.Of(from, x)}, Out: vector.New(to, 1)}
	err = cast.NewKernel()(&c)
	return c.Out.Value(0), err
}

// alwaysCasts reports whether every value of one type converts to the other.
func alwaysCasts(from, to types.Type) bool {
	switch {
	case from.Kind == types.KindNull || from.Equal(to) || to.Kind == types.KindString:
		return true
	case from.Kind == types.KindVariant || to.Kind == types.KindVariant:
		return false
	case to.Kind == types.KindBinary:
		return true
	case from.IsNested():
		return partsPass(from, to, alwaysCasts)
	case from.IsExact() && to.Kind == types.KindDecimal:
		from = asDecimal(from)
		return wholeDigits(to) >= wholeDigits(from)+vector.Bit(to.Scale < from.Scale)
	case from.IsIntegral() && to.IsIntegral():
		return from.IntegerFitsIn(to)
	default:
		return from.IsNumeric() && (to.IsFloating() || to.Kind == types.KindBoolean) || from.IsDatetime() && to.Kind == types.KindDate
	}
}

func castStep(from, to types.Type) step {
	switch {
	case from.Kind == types.KindNull:
		return allNull
	case from.Equal(to) || vector.ClassOf(from) == vector.Strings && vector.ClassOf(to) == vector.Strings:
		return unchanged
	case from.Kind == types.KindVariant:
		return castFromVariant()
	case to.Kind == types.KindVariant:
		return castToVariant()
	case to.Kind == types.KindString:
		return texts(func(dst []byte, r *row) []byte { return text.Append(dst, r.Args[0], r.i, r.env.Zone) })
	case from.Kind == types.KindString:
		return parseAs(to)
	case from.IsNested():
		return castParts(to)
	case from.IsDatetime() && to.Kind == types.KindDate:
		return func(r *row) {
			zone, out := r.clock(0), r.Out.Ints
			for i, instant := range r.Args[0].Ints[:len(out)] {
				out[i] = civil.FloorDiv(zone.Wall(instant), civil.Day)
			}
		}
	case from.IsDatetime() && to.IsDatetime():
		return castDatetimes
	case isANSIInterval(from) && isANSIInterval(to):
		return ints(func(r *row) int64 { return r.int(0) - r.int(0)%text.UnitSize(to.To) })
	case to.Kind == types.KindBoolean && from.IsFloating():
		return bools(func(r *row) bool { return r.float(0) != 0 })
	case to.Kind == types.KindBoolean:
		return func(r *row) {
			for i := range r.Out.Bools {
				r.Out.Bools[i] = r.Args[0].Decimal(i) != decimal.Int{}
			}
		}
	case from.Kind == types.KindTimestamp && to.Kind == types.KindLong:
		return func(r *row) {
			for i, micros := range r.Args[0].Ints {
				r.Out.Ints[i] = civil.FloorDiv(micros, civil.Second)
			}
		}
	case from.IsFloating():
		return castFloating(to)
	case to.IsFloating():
		return castToFloating
	case from.Kind == types.KindBoolean && to.IsIntegral():
		return func(r *row) {
			for i, flag := range r.Args[0].Bools {
				r.Out.Ints[i] = int64(vector.Bit(flag))
			}
		}
	default:
		return castExact
	}
}

// shown formats argument k for a message.
func (r *row) shown(k int) string {
	const most = 100
	s := text.Append(nil, r.Args[k], r.i, r.env.Zone)
	if len(s) > most {
		s = append(bytes.ToValidUTF8(s[:most], nil), "..."...)
	}
	return string(s)
}

func (r *row) castFails(class string) {
	if r.lenient {
		r.null()
		return
	}
	value, advice := r.shown(0), "use try_cast to get NULL instead"
	if slices.Contains(missingValueMarks, strings.ToLower(strings.TrimSpace(value))) {
		advice = fmt.Sprintf("if it marks a missing value in a CSV file, read that with the option nullValue = '%s'; or else %s", value, advice)
	}
	r.fail(class, "the %s %q cannot be cast to %s; %s", r.Args[0].Type, value, r.Out.Type, advice)
}

// missingValueMarks are what R, spreadsheets and database dumps write for NULL. One of them keeps a whole column of CSV text.
var missingValueMarks = []string{"na", "n/a", "n.a.", "#n/a", "<na>", "null", "(null)", "none", "nil", `\n`, "-", "--", "?", ".", "missing"}

//go:noinline
func parseAs(t types.Type) step {
	return perWorker(func() step {
		var parse func([]byte, *vector.Vector, int) bool
		return func(r *row) {
			if parse == nil {
				parse = text.Parser(t, r.env.Zone)
			}
			for r.next() {
				if s := r.bytes(0); !parse(s, r.Out, r.i) && (t.Kind != types.KindTimestamp || !parse(r.onToday(s), r.Out, r.i)) {
					r.null()
					if t.Kind != types.KindInterval && !r.lenient {
						r.castFails(parseFault(s, t))
					}
				}
			}
		}
	})
}

// onToday puts today's date before s, since a time alone casts to that time today.
func (r *row) onToday(s []byte) []byte {
	s = text.Trim(s)
	if len(s) < 3 || s[0] != 'T' && s[1] != ':' && s[2] != ':' {
		return nil
	}
	r.buffer = append(text.AppendDate(r.buffer[:0], civil.FloorDiv(r.zone.Wall(r.env.Now), civil.Day)), 'T')
	return append(r.buffer, bytes.TrimPrefix(s, []byte("T"))...)
}

func parseFault(s []byte, t types.Type) string {
	if isANSIInterval(t) {
		return "INVALID_INTERVAL_FORMAT"
	}
	if t.Kind == types.KindDecimal {
		if _, err := decimal.Parse(text.Trim(s), types.Decimal(types.MaxPrecision, 0)); err == nil {
			return "NUMERIC_VALUE_OUT_OF_RANGE"
		} else if errors.Is(err, decimal.ErrRange) {
			return "NUMERIC_OUT_OF_SUPPORTED_RANGE"
		}
	}
	return "CAST_INVALID_INPUT"
}

func castDatetimes(r *row) {
	in, out := r.Args[0], r.Out
	const safeDays = 1 << 26
	if offset, fixed := r.zone.Fixed(); fixed && (in.Type.Kind != types.KindDate || magnitude(in.Ints) < safeDays) {
		unit := int64(1)
		if in.Type.Kind == types.KindDate {
			unit = civil.Day
		}
		offset *= int64(vector.Bit(in.Type.Kind == types.KindTimestamp) - vector.Bit(out.Type.Kind == types.KindTimestamp))
		for i, x := range in.Ints[:len(out.Ints)] {
			out.Ints[i] = x*unit + offset
		}
		return
	}
	for r.next() {
		out.Ints[r.i] = r.wall(0)
		if out.Type.Kind == types.KindTimestamp {
			out.Ints[r.i] = r.zone.Instant(out.Ints[r.i])
		}
	}
}

// saturate converts as Java does: NaN is 0, and what is out of range is the nearest end.
func saturate(f float64) int64 {
	switch {
	case f < math.MaxInt64 && f > math.MinInt64:
		return int64(f)
	case f > 0:
		return math.MaxInt64
	case f < 0:
		return math.MinInt64
	default:
		return 0
	}
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func castFloating(to types.Type) step {
	switch to.Kind {
	case types.KindFloat, types.KindDouble:
		return func(r *row) {
			copy(r.Out.Floats, r.Args[0].Floats)
			roundFloats(r.Out)
		}
	case types.KindDecimal:
		factor := math.Pow10(int(to.Scale))
		limit := math.Pow10(int(to.Precision))
		return decimals(func(r *row) (decimal.Int, bool) {
			if whole, ok := decimal.Nearest(r.float(0) * factor); ok && math.Abs(whole) < limit {
				return vector.Wide(int64(whole)), true
			}
			if !isFinite(r.float(0)) {
				r.null()
				return decimal.Int{}, true
			}
			return decimal.FromFloat(r.float(0), to)
		})
	}
	unit, bits := 1.0, bitsOf(to)
	if to.Kind == types.KindTimestamp {
		unit = civil.Second
	}
	checked := ints(func(r *row) int64 {
		f := r.float(0) * unit
		n := saturate(f)
		if unit != 1 && !isFinite(r.float(0)) {
			r.castFails("CAST_INVALID_INPUT")
		} else if !(math.Abs(f) <= math.MaxInt64) || wrap(n, bits) != n {
			r.castFails("CAST_OVERFLOW")
		}
		return n
	})
	return func(r *row) {
		out, limit := r.Out.Ints, math.Ldexp(1, bits-1)
		for i, f := range r.Args[0].Floats[:len(out)] {
			f *= unit
			if !(f < limit && f > -limit) {
				checked(r)
				return
			}
			out[i] = int64(f)
		}
	}
}

// roundFloats rounds a vector of type float to 32 bits.
func roundFloats(v *vector.Vector) {
	if v.Type.Kind == types.KindFloat {
		for i, f := range v.Floats {
			v.Floats[i] = float64(float32(f))
		}
	}
}

// exact reads argument k as a decimal: a boolean is 0 or 1, a timestamp is in seconds, and an interval in its last unit.
func (r *row) exact(k int) (x decimal.Int, scale int) {
	switch t := &r.Args[k].Type; {
	case t.Kind == types.KindBoolean:
		return vector.Wide(int64(vector.Bit(r.bool(k)))), 0
	case t.Kind == types.KindTimestamp || t.To == types.Second:
		return r.decimal(k), 6
	case isANSIInterval(*t):
		return vector.Wide(r.int(k) / text.UnitSize(t.To)), 0
	default:
		return r.decimal(k), int(t.Scale)
	}
}

func castToFloating(r *row) {
	in, out := r.Args[0], r.Out
	divisor := math.Pow10(int(in.Type.Scale))
	if in.Type.IsExact() && in.Class == vector.Ints {
		isDouble := out.Type.Kind == types.KindDouble
		if divisor == 1 && (isDouble || magnitude(in.Ints) < 1<<53) {
			for i, x := range in.Ints[:len(out.Floats)] {
				out.Floats[i] = float64(x)
			}
			roundFloats(out)
			return
		}
		// A double has over twice the bits of a float, so a quotient of floats may be rounded twice.
		if m := magnitude(in.Ints); isDouble && divisor <= 1e22 && m < 1<<53 || divisor <= 1e10 && m < 1<<24 {
			for i, x := range in.Ints[:len(out.Floats)] {
				out.Floats[i] = float64(x) / divisor
			}
			roundFloats(out)
			return
		}
	}
	for r.next() {
		x, scale := r.exact(0)
		out.Floats[r.i] = decimal.Float(x, scale, out.Type.Bits())
	}
}

// magnitude cheaply finds a bound m such that every value lies between -m-1 and m.
func magnitude(values []int64) int64 {
	var m int64
	for _, x := range values {
		m |= x ^ x>>63
	}
	return m
}

// scaleUp casts a batch of narrow exact numbers at once, if no digit is dropped and all surely fit.
func scaleUp(in, out *vector.Vector) bool {
	shift := int(out.Type.Scale) - int(in.Type.Scale)
	if !in.Type.IsExact() || !out.Type.IsExact() || in.Class != vector.Ints || shift < 0 || shift > decimal.MaxNarrow {
		return false
	}
	if shift == 0 && alwaysCasts(in.Type, out.Type) {
		copy(out.Ints, in.Ints)
		return true
	}
	limit, factor := int64(1)<<(bitsOf(out.Type)-2)*2-1, decimal.Pow10(shift).Int64()
	if p := int(out.Type.Precision); p > 0 && p <= decimal.MaxNarrow {
		limit = decimal.Pow10(p).Int64() - 2
	}
	var m int64
	for i, x := range in.Ints[:len(out.Ints)] {
		m |= x ^ x>>63
		out.Ints[i] = x * factor
	}
	return m <= limit/factor-int64(vector.Bit(shift > 0))
}

// widenUp is scaleUp for products that pass 64 bits.
func widenUp(in, out *vector.Vector) bool {
	shift := int(out.Type.Scale) - int(in.Type.Scale)
	if !in.Type.IsExact() || out.Type.Precision <= decimal.MaxNarrow || in.Class != vector.Ints ||
		shift < 0 || shift > decimal.MaxNarrow || !alwaysCasts(in.Type, out.Type) {
		return false
	}
	out.Widen()
	factor := decimal.Pow10(shift).Int64()
	for i, x := range in.Ints[:len(out.Wides)] {
		out.Wides[i] = decimal.Product(x, factor)
	}
	return true
}

// castExact casts among booleans, integers, decimals, timestamps and intervals.
func castExact(r *row) {
	to, mode := r.Out.Type, decimal.HalfUp
	if to.IsIntegral() {
		mode = decimal.Down
	}
	if scaleUp(r.Args[0], r.Out) || widenUp(r.Args[0], r.Out) || dropDigits(r.Args[0], r.Out, mode) {
		return
	}
	for r.next() {
		x, scale := r.exact(0)
		if to.Kind != types.KindDecimal {
			r.Out.Ints[r.i] = r.castToInt64(x, scale)
		} else if x, ok := decimal.Convert(x, scale, to); ok {
			r.Out.SetDecimal(r.i, x)
		} else {
			r.castFails("NUMERIC_VALUE_OUT_OF_RANGE")
		}
	}
}

func (r *row) castToInt64(x decimal.Int, scale int) int64 {
	from, to := &r.Args[0].Type, &r.Out.Type
	var ok bool
	switch {
	case to.Kind == types.KindTimestamp:
		x, ok = decimal.Shift(x, 6-scale, decimal.Down)
		if from.IsIntegral() && !x.IsInt64() {
			return math.MaxInt64 ^ x.Hi>>63
		}
	case isANSIInterval(*to):
		x, ok = decimal.Mul(x, vector.Wide(text.UnitSize(to.To)), scale, types.Decimal(types.MaxPrecision, 0))
	case from.Kind == types.KindTimestamp:
		x, ok = decimal.Shift(x, -scale, decimal.Floor)
	default:
		x, ok = decimal.Shift(x, -scale, decimal.Down)
	}
	if n := x.Int64(); !ok || !x.IsInt64() || wrap(n, bitsOf(*to)) != n {
		r.castFails("CAST_OVERFLOW")
	}
	return x.Int64()
}

// castParts casts the fields or elements of a nested type, but none that lie under a NULL.
func castParts(to types.Type) step {
	return perWorker(func() step {
		casters := make([]caster, len(to.Fields))
		taken := make([]vector.Vector, len(to.Fields))
		return func(r *row) {
			in := r.Args[0]
			if to.Kind != types.KindStruct {
				r.flatten(0, r.Out.Spans)
			}
			for c, out := range r.Out.Children {
				if to.Kind == types.KindStruct {
					taken[c].Take(in.Children[c], vector.AllRows(r.Len))
					taken[c].AddNulls(r.Out.Nulls)
				} else {
					taken[c].Take(in.Children[c], r.picks)
				}
				casters[c].cast(r, &taken[c], to.Fields[c].Type, out)
			}
		}
	})
}

// caster runs a cast inside another kernel.
type caster struct{ kernel Kernel }

func (c *caster) cast(r *row, in *vector.Vector, to types.Type, out *vector.Vector) {
	if c.kernel == nil {
		bound, err := BindCast(r.env, in.Type, to, r.lenient)
		if r.abort(err) {
			return
		}
		c.kernel = bound.NewKernel()
	}
	out.Reset(to, in.Len)
	out.AddNulls(in.Nulls)
	r.abort(c.kernel(&Call{Len: in.Len, Args: []*vector.Vector{in}, Out: out}))
}

// flatten lists in picks the elements of the lists in argument k, and sets spans to where each row's lie.
func (r *row) flatten(k int, spans []vector.Span) {
	r.picks = r.picks[:0]
	for r.next() {
		spans[r.i] = vector.MakeSpan(len(r.picks), r.span(k).Len())
		r.picks = appendRange(r.picks, r.span(k))
	}
}

func appendRange(picks []int32, s vector.Span) []int32 {
	for j := s.Offset(); j < s.End(); j++ {
		picks = append(picks, int32(j))
	}
	return picks
}

package structs

import (
	"database/sql/driver"
	"encoding"
	"math"
	"math/big"
	"reflect"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

// plainEncoder is how a Go kind is stored when nothing says otherwise.
type plainEncoder struct {
	column types.Type
	encode encodeFunc
}

var plainEncoders = map[reflect.Kind]plainEncoder{
	reflect.Int: {types.Long, encodeInts[int]}, reflect.Int8: {types.Byte, encodeInts[int8]},
	reflect.Int16: {types.Short, encodeInts[int16]}, reflect.Int32: {types.Int, encodeInts[int32]},
	reflect.Int64: {types.Long, encodeInts[int64]}, reflect.Uint8: {types.Short, encodeInts[uint8]},
	reflect.Uint16: {types.Int, encodeInts[uint16]}, reflect.Uint32: {types.Long, encodeInts[uint32]},
	reflect.Uint:    {types.Decimal(20, 0), encodeEach(setUnsigned[uint])},
	reflect.Uint64:  {types.Decimal(20, 0), encodeEach(setUnsigned[uint64])},
	reflect.Float32: {types.Float, encodeFloats[float32]}, reflect.Float64: {types.Double, encodeFloats[float64]},
	reflect.Bool:   {types.Boolean, encodeEach(func(x *bool, out *vector.Vector, i int) error { out.Bools[i] = *x; return nil })},
	reflect.String: {types.String, encodeStrings},
}

func encodeInts[T integer](c pointers, out *vector.Vector) error {
	encodeNumbers[T](c, out, out.Ints)
	return nil
}

func encodeFloats[T float32 | float64](c pointers, out *vector.Vector) error {
	encodeNumbers[T](c, out, out.Floats)
	return nil
}

func encodeNumbers[From integer | float32 | float64, To int64 | float64](c pointers, out *vector.Vector, values []To) {
	for i, p := range c.at {
		if p == nil {
			out.SetNull(i)
		} else {
			values[i] = To(*cell[From](c, i))
		}
	}
}

func encodeStrings(c pointers, out *vector.Vector) error {
	total := 0
	for i, p := range c.at {
		if p != nil {
			total += len(*cell[string](c, i))
		}
	}
	if cap(out.Data) < total {
		out.Data = make([]byte, 0, total)
	}
	for i, p := range c.at {
		if p == nil {
			out.SetNull(i)
		} else {
			out.SetText(i, *cell[string](c, i))
		}
	}
	return nil
}

func setUnsigned[T uint | uint64](x *T, out *vector.Vector, i int) error {
	out.SetDecimal(i, vector.Int128{Lo: uint64(*x)})
	return nil
}

// encodeEach is for values that cost more than a call.
func encodeEach[T any](set func(x *T, out *vector.Vector, row int) error) encodeFunc {
	return encodeCells(func(c pointers, out *vector.Vector, i int) error { return set(cell[T](c, i), out, i) })
}

func encodeCells(set func(c pointers, out *vector.Vector, row int) error) encodeFunc {
	return func(c pointers, out *vector.Vector) error {
		for i, p := range c.at {
			if p == nil {
				out.SetNull(i)
			} else if err := set(c, out, i); err != nil {
				return err
			}
		}
		return nil
	}
}

// encodeValue compiles a type that is not nested.
func encodeValue(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	if declared != nil && declared.IsNested() {
		return types.Null, nil, typeMismatch(t, *declared, at)
	}
	plain, known := plainEncoders[t.Kind()]
	switch {
	case t == timeType:
		plain = plainEncoder{types.Timestamp, encodeEach(setTime)}
		if declared != nil && declared.IsDatetime() {
			plain.column = *declared
		}
	case t == durationType && (declared == nil || !declared.IsIntegral()):
		plain = plainEncoder{types.DayTime, encodeEach(func(x *time.Duration, out *vector.Vector, i int) error {
			out.Ints[i] = x.Microseconds()
			return nil
		})}
	case t == ratType || t == bigIntType:
		return encodeBig(t, declared, at)
	case implements[driver.Valuer](t) || t.Kind() == reflect.Interface && declared != nil:
		return encodeDynamic(t, declared, at)
	case isTextMarshaler(t) && (declared == nil || declared.Kind != types.KindBinary || !isBytes(t)):
		plain = plainEncoder{types.String, encodeCells(func(c pointers, out *vector.Vector, i int) error {
			formatted, err := c.value(t, i).Addr().Interface().(encoding.TextMarshaler).MarshalText()
			out.SetBytes(i, formatted)
			return refused(at, err)
		})}
	case isBytes(t):
		plain = plainEncoder{types.Binary, encodeCells(func(c pointers, out *vector.Vector, i int) error {
			if b := c.value(t, i).Bytes(); b == nil {
				out.SetNull(i)
			} else {
				out.SetBytes(i, b)
			}
			return nil
		})}
	case !known:
		return types.Null, nil, fault.New("ENCODER_NOT_FOUND",
			"%s is a %s, which has no column type; name one in its tag, or leave it out with `shoal:\"-\"`", at.name, t)
	}
	if declared == nil || declared.Equal(plain.column) {
		return plain.column, plain.encode, nil
	}
	return *declared, func(c pointers, out *vector.Vector) error {
		natural := vector.New(plain.column, out.Len)
		convert := newConverter(*declared, at)
		err := plain.encode(c, natural)
		for i := 0; i < out.Len && err == nil; i++ {
			err = convert(natural, i, out, i)
		}
		return err
	}, nil
}

func refused(at typePath, err error) error {
	if err == nil {
		return nil
	}
	return fault.New("CAST_INVALID_INPUT", "%s: %w", at.name, err)
}

// setTime stores an instant, or the date or the clock that x shows in its own zone.
func setTime(x *time.Time, out *vector.Vector, i int) error {
	seconds := x.Unix()
	if out.Type.Kind != types.KindTimestamp {
		_, offset := x.Zone()
		seconds += int64(offset)
	}
	if limit := int64(math.MaxInt64 / 1_000_000); seconds >= limit || seconds <= -limit {
		return fault.New("DATETIME_OVERFLOW", "the time %s does not fit %s", x, out.Type)
	}
	out.Ints[i] = seconds*1_000_000 + int64(x.Nanosecond()/1000)
	if out.Type.Kind == types.KindDate {
		out.Ints[i] = civil.FloorDiv(seconds, 86_400)
	}
	return nil
}

// newConverter returns a function that converts single values to a declared type. Where there is no direct conversion,
// it formats the value as text and parses that.
func newConverter(to types.Type, at typePath) func(from *vector.Vector, i int, out *vector.Vector, row int) error {
	parse := text.Parser(to, nil)
	var formatted []byte
	return func(from *vector.Vector, i int, out *vector.Vector, row int) error {
		ok := true
		switch {
		case from.IsNull(i):
			out.SetNull(row)
		case from.Type.IsFloating() && to.Kind == types.KindDecimal:
			var x decimal.Int
			x, ok = decimal.FromFloat(from.Floats[i], to)
			out.SetDecimal(row, x)
		case from.Type.IsIntegral() && to.IsIntegral():
			unused := 64 - to.Bits()
			out.Ints[row], ok = from.Ints[i], from.Ints[i]<<unused>>unused == from.Ints[i]
		case from.Type.Equal(to):
			out.Set(row, from.Value(i))
		default:
			formatted = text.Append(formatted[:0], from, i, nil)
			ok = parse(formatted, out, row)
		}
		if !ok {
			return fault.New("CAST_INVALID_INPUT", "%s is %q, which does not fit %s", at.name, text.Append(nil, from, i, nil), to)
		}
		return nil
	}
}

func encodeBig(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	column := types.Decimal(types.MaxPrecision, 0)
	if declared != nil {
		column = *declared
	} else if t == ratType {
		column.Scale = 18
	}
	if column.Kind != types.KindDecimal {
		return types.Null, nil, typeMismatch(t, column, at)
	}
	return column, encodeCells(func(c pointers, out *vector.Vector, i int) error {
		var x *big.Rat
		if t == ratType {
			x = cell[big.Rat](c, i)
		} else {
			x = new(big.Rat).SetInt(cell[big.Int](c, i))
		}
		unscaled, ok := decimal.Ratio(new(big.Int).Mul(x.Num(), decimal.Big(vector.Wide(1), int(column.Scale))), x.Denom(), column)
		if !ok {
			return fault.New("NUMERIC_VALUE_OUT_OF_RANGE", "%s is %s, which does not fit %s", at.name, x.RatString(), column)
		}
		out.SetDecimal(i, unscaled)
		return nil
	}), nil
}

// encodeDynamic compiles a Valuer or an interface, whose type is known only for each single value.
func encodeDynamic(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	column := types.String
	if declared != nil {
		column = *declared
	} else if sample, _ := zeroValue(t); sample != nil {
		var err error
		if column, _, err = Literal(sample); err != nil {
			return types.Null, nil, err
		}
	}
	return column, func(c pointers, out *vector.Vector) error {
		var natural vector.Vector
		convert := newConverter(column, at)
		return encodeCells(func(c pointers, out *vector.Vector, i int) (err error) {
			x := c.value(t, i).Interface()
			if valuer, ok := c.value(t, i).Addr().Interface().(driver.Valuer); ok {
				if x, err = valuer.Value(); err != nil {
					return refused(at, err)
				}
			}
			if moment, ok := x.(time.Time); ok && column.IsDatetime() {
				return setTime(&moment, out, i)
			}
			literalType, value, err := Literal(x)
			if err != nil {
				return err
			}
			natural.Reset(literalType, 1)
			natural.Set(0, value)
			return convert(&natural, 0, out, i)
		})(c, out)
	}, nil
}

// zeroValue calls Value on a Valuer's zero value, to learn which type it stores. Not every Valuer can answer that.
func zeroValue(t reflect.Type) (x driver.Value, err error) {
	defer fault.Recover(&err)
	return reflect.New(t).Interface().(driver.Valuer).Value()
}

package structs

import (
	"cmp"
	"database/sql"
	"encoding"
	"math"
	"math/big"
	"reflect"
	"time"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// fitFunc is a decodeFunc that returns the first row which does not fit, or allFit.
type fitFunc func(v *vector.Vector, rows []int32, c pointers) int32

const allFit = -1

var integerDecoders = map[reflect.Kind]fitFunc{
	reflect.Int: decodeInts[int], reflect.Int8: decodeInts[int8], reflect.Int16: decodeInts[int16],
	reflect.Int32: decodeInts[int32], reflect.Int64: decodeInts[int64],
	reflect.Uint: decodeInts[uint], reflect.Uint8: decodeInts[uint8], reflect.Uint16: decodeInts[uint16],
	reflect.Uint32: decodeInts[uint32], reflect.Uint64: decodeInts[uint64],
}

// decodeValue compiles a type that is not nested.
func decodeValue(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	if decode := decodeByMethod(t, from, at); decode != nil {
		return decode, nil
	}
	fit := chooseFit(t, from, at.zone)
	if fit == nil {
		return nil, fault.New("CANNOT_UP_CAST_DATATYPE",
			"%s is %s, which cannot go into a %s; cast it, or change the Go type", at.name, from, t)
	}
	return func(v *vector.Vector, rows []int32, c pointers) error {
		if row := fit(v, rows, c); row != allFit {
			return fault.New("CAST_OVERFLOW", "%s is %s, which does not fit a %s", at.name, appendText(nil, v, int(row), at.zone), t)
		}
		return nil
	}, nil
}

// decodeByMethod is nil unless the type reads itself.
func decodeByMethod(t reflect.Type, from types.Type, at typePath) decodeFunc {
	var set func(target any, v *vector.Vector, row int) error
	switch {
	case implements[sql.Scanner](t):
		set = func(target any, v *vector.Vector, row int) error {
			return target.(sql.Scanner).Scan(Natural(v, row, at.zone))
		}
	case isTextMarshaler(t) && from.Kind == types.KindString:
		set = func(target any, v *vector.Vector, row int) error {
			return target.(encoding.TextUnmarshaler).UnmarshalText(v.Bytes(row))
		}
	default:
		return nil
	}
	return func(v *vector.Vector, rows []int32, c pointers) error {
		for i, row := range rows {
			if err := set(c.value(t, i).Addr().Interface(), v, int(row)); err != nil {
				return refused(at, err)
			}
		}
		return nil
	}
}

func chooseFit(t reflect.Type, from types.Type, zone *time.Location) fitFunc {
	exact := from.IsIntegral() || from.Kind == types.KindDecimal
	switch kind := t.Kind(); {
	case t == anyType:
		return decodeEach(func(v *vector.Vector, row int) (any, bool) { return Natural(v, row, zone), true })
	case t == anyMap && from.Kind == types.KindStruct:
		return decodeEach(func(v *vector.Vector, row int) (map[string]any, bool) {
			fields := Natural(v, row, zone).(map[string]any)
			return fields, len(fields) == len(v.Children)
		})
	case t == anySlice && from.Kind == types.KindStruct:
		return decodeEach(func(v *vector.Vector, row int) ([]any, bool) {
			fields := make([]any, len(v.Children))
			for i, child := range v.Children {
				fields[i] = Natural(child, row, zone)
			}
			return fields, true
		})
	case t == timeType && from.IsDatetime():
		return decodeEach(func(v *vector.Vector, row int) (time.Time, bool) { return timeOf(from.Kind, v.Ints[row], zone), true })
	case t == durationType && from.Kind == types.KindDayTime:
		return decodeEach(func(v *vector.Vector, row int) (time.Duration, bool) {
			return time.Duration(v.Ints[row]) * time.Microsecond, fitsDuration(v.Ints[row])
		})
	case t == ratType && exact:
		unit := decimal.Big(vector.Wide(1), int(from.Scale))
		return decodeEach(func(v *vector.Vector, row int) (big.Rat, bool) {
			return *new(big.Rat).SetFrac(decimal.Big(v.Decimal(row), 0), unit), true
		})
	case t == bigIntType && exact:
		return decodeEach(func(v *vector.Vector, row int) (big.Int, bool) {
			x, ok := decimalAsInteger(v, row)
			return *decimal.Big(x, 0), ok
		})
	case kind == reflect.Bool && from.Kind == types.KindBoolean:
		return decodeEach(func(v *vector.Vector, row int) (bool, bool) { return v.Bools[row], true })
	case integerDecoders[kind] != nil && (exact || from.Kind == types.KindYearMonth):
		return integerDecoders[kind]
	case kind == reflect.Float32 && from.IsNumeric():
		return decodeFloats[float32]
	case kind == reflect.Float64 && from.IsNumeric():
		return decodeFloats[float64]
	case kind == reflect.String && !from.IsNested():
		return func(v *vector.Vector, rows []int32, c pointers) int32 { return decodeStrings(v, rows, c, zone) }
	case isBytes(t) && vector.ClassOf(from) == vector.Strings && kind == reflect.Slice:
		return decodeEach(func(v *vector.Vector, row int) ([]byte, bool) { return append([]byte{}, v.Bytes(row)...), true })
	case isBytes(t) && from.Kind == types.KindBinary:
		return func(v *vector.Vector, rows []int32, c pointers) int32 {
			for i, row := range rows {
				copy(unsafe.Slice(cell[byte](c, i), t.Len()), v.Bytes(int(row)))
				if v.Spans[row].Len() != t.Len() {
					return row
				}
			}
			return allFit
		}
	}
	return nil
}

// decodeEach is for values that cost more than a call.
func decodeEach[T any](get func(v *vector.Vector, row int) (x T, fits bool)) fitFunc {
	return func(v *vector.Vector, rows []int32, c pointers) int32 {
		for i, row := range rows {
			x, fits := get(v, int(row))
			if !fits {
				return row
			}
			*cell[T](c, i) = x
		}
		return allFit
	}
}

func decodeInts[T integer](v *vector.Vector, rows []int32, c pointers) int32 {
	if v.Class == vector.Ints && v.Type.Scale == 0 {
		for i, row := range rows {
			x := v.Ints[row]
			if int64(T(x)) != x || T(x) < 0 != (x < 0) {
				return row
			}
			*cell[T](c, i) = T(x)
		}
		return allFit
	}
	for i, row := range rows {
		x, ok := decimalAsInteger(v, int(row))
		narrow, sign := T(x.Lo), int64(0)
		if narrow < 0 {
			sign = -1
		}
		if !ok || uint64(narrow) != x.Lo || x.Hi != sign {
			return row
		}
		*cell[T](c, i) = narrow
	}
	return allFit
}

// decimalAsInteger is a decimal as an integer, if it has no fraction.
func decimalAsInteger(v *vector.Vector, row int) (decimal.Int, bool) {
	scale := int(v.Type.Scale)
	x, _ := decimal.Shift(v.Decimal(row), -scale, decimal.HalfUp)
	return x, decimal.Compare(x, 0, v.Decimal(row), scale) == 0
}

// decodeFloats gives the nearest float. Only a bigint that it would change, or a number too large, does not fit.
func decodeFloats[T float32 | float64](v *vector.Vector, rows []int32, c pointers) int32 {
	for i, row := range rows {
		var x T
		switch {
		case v.Class == vector.Floats:
			x = T(v.Floats[row])
			if math.IsInf(float64(x), 0) && !math.IsInf(v.Floats[row], 0) {
				return row
			}
		case v.Type.Kind == types.KindDecimal:
			x = T(decimal.Float(v.Decimal(int(row)), int(v.Type.Scale), 8*int(unsafe.Sizeof(x))))
		default:
			x = T(v.Ints[row])
			if x >= math.MaxInt64 || int64(x) != v.Ints[row] {
				return row
			}
		}
		*cell[T](c, i) = x
	}
	return allFit
}

// decodeStrings puts the strings of a batch in one allocation.
func decodeStrings(v *vector.Vector, rows []int32, c pointers, zone *time.Location) int32 {
	if v.Class != vector.Strings {
		formatted := vector.New(types.String, len(rows))
		for i, row := range rows {
			start := len(formatted.Data)
			formatted.Data = appendText(formatted.Data, v, int(row), zone)
			formatted.EndBytes(i, start)
		}
		v, rows = formatted, vector.AllRows(len(rows))
	}
	total := 0
	for _, row := range rows {
		total += v.Spans[row].Len()
	}
	if len(v.Data) <= total { // as with a dictionary, whose entries the rows then share
		all := string(v.Data)
		for i, row := range rows {
			*cell[string](c, i) = all[v.Spans[row].Offset():v.Spans[row].End()]
		}
		return allFit
	}
	all := make([]byte, 0, total)
	for i, row := range rows {
		if b := v.Bytes(int(row)); len(b) > 0 {
			all = append(all, b...)
			*cell[string](c, i) = unsafe.String(&all[len(all)-len(b)], len(b))
		}
	}
	return allFit
}

// appendText is CAST AS STRING, but for decimals, which never get an exponent.
func appendText(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	if v.Type.Kind == types.KindDecimal {
		return decimal.Append(dst, v.Decimal(row), int(v.Type.Scale))
	}
	return text.Append(dst, v, row, zone)
}

func fitsDuration(micros int64) bool { return micros*1000/1000 == micros }

// timeOf puts an instant in zone. A date is its midnight in UTC, and a timestamp_ntz that clock in UTC.
func timeOf(kind types.Kind, x int64, zone *time.Location) time.Time {
	switch kind {
	case types.KindDate:
		return time.Unix(x*86_400, 0).UTC()
	case types.KindTimestamp:
		return time.UnixMicro(x).In(cmp.Or(zone, time.UTC))
	default:
		return time.UnixMicro(x).UTC()
	}
}

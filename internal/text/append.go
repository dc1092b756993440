// Package text formats and parses values exactly as Spark does, for casts, text files, folder names and the terminal.
// Formatters append to a buffer, and parsers report failure with a boolean, so that neither allocates for each value.
// A nil zone is UTC.
package text

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Append writes a row of any vector as CAST AS STRING does. A NULL is "null", and a variant is its JSON.
func Append(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	v, row = v.Entry(row)
	if v.IsNull(row) {
		return append(dst, "null"...)
	}
	switch v.Type.Kind {
	case types.KindBoolean:
		return strconv.AppendBool(dst, v.Bools[row])
	case types.KindDecimal:
		return decimal.Append(dst, v.Decimal(row), int(v.Type.Scale))
	case types.KindFloat:
		return AppendFloat(dst, v.Floats[row])
	case types.KindDouble:
		return AppendDouble(dst, v.Floats[row])
	case types.KindString, types.KindBinary:
		return append(dst, v.Bytes(row)...)
	case types.KindDate:
		return AppendDate(dst, v.Ints[row])
	case types.KindTimestamp:
		return AppendTimestamp(dst, v.Ints[row], zone)
	case types.KindTimestampNTZ:
		return AppendTimestamp(dst, v.Ints[row], nil)
	case types.KindYearMonth, types.KindDayTime:
		return appendInterval(dst, v.Ints[row], v.Type)
	case types.KindInterval:
		return appendCalendarInterval(dst, v.Wides[row])
	case types.KindArray:
		return append(appendItems(append(dst, '['), v, v.Spans[row], "", zone), ']')
	case types.KindMap:
		return append(appendItems(append(dst, '{'), v, v.Spans[row], " -> ", zone), '}')
	case types.KindStruct:
		return append(appendItems(append(dst, '{'), v, vector.MakeSpan(row, 1), ", ", zone), '}')
	case types.KindVariant:
		return AppendVariant(dst, variant.At(v, row), zone)
	default:
		return strconv.AppendInt(dst, v.Ints[row], 10)
	}
}

// Value is Append for one value of type t.
func Value(t types.Type, x vector.Value, zone *time.Location) string {
	return string(Append(nil, vector.Of(t, x), 0, zone))
}

func appendItems(dst []byte, v *vector.Vector, rows vector.Span, between string, zone *time.Location) []byte {
	for i := rows.Offset(); i < rows.End(); i++ {
		if i > rows.Offset() {
			dst = append(dst, ", "...)
		}
		for c, child := range v.Children {
			if c > 0 {
				dst = append(dst, between...)
			}
			dst = Append(dst, child, i, zone)
		}
	}
	return dst
}

// AppendDouble writes f as Java does: 1.0, 1.0E7, NaN, -Infinity.
func AppendDouble(dst []byte, f float64) []byte { return appendFloating(dst, f, 64) }

// AppendFloat is AppendDouble with only the digits that 32 bits need.
func AppendFloat(dst []byte, f float64) []byte { return appendFloating(dst, f, 32) }

func appendFloating(dst []byte, f float64, size int) []byte {
	start := len(dst)
	switch magnitude := math.Abs(f); {
	case magnitude >= 1e-3 && magnitude < 1e7 || f == 0:
		dst = strconv.AppendFloat(dst, f, 'f', -1, size)
		if f == math.Trunc(f) {
			dst = append(dst, ".0"...)
		}
		return dst
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	if magnitude := math.Abs(f); magnitude < 1<<63 && f == math.Trunc(f) {
		return appendWhole(append(dst, "-"[:vector.Bit(f < 0)]...), uint64(magnitude), size)
	}
	dst = strconv.AppendFloat(dst, f, 'E', -1, size)
	if bytes.IndexByte(dst[start:], '.') < 0 {
		dst = strconv.AppendFloat(dst[:start], f, 'E', 1, size)
	}
	mark := bytes.LastIndexByte(dst, 'E') + 1
	exponent, _ := ParseInt(dst[mark:])
	return strconv.AppendInt(dst[:mark], exponent, 10)
}

// appendWhole writes a large whole number as Java 17 does. Java does not write the shortest digits that
// read back the same. It drops only the digits that are below a quarter of the value's last significant bit.
func appendWhole(dst []byte, n uint64, size int) []byte {
	significantBits := 53
	if size == 32 {
		significantBits = 24
	}
	unit := uint64(1)
	for slack := uint64(1) << max(bits.Len64(n)-significantBits-2, 0); slack >= 10; slack /= 10 {
		unit *= 10
	}
	var buffer [20]byte
	digits := strconv.AppendUint(buffer[:0], (n+unit/2)/unit*unit, 10)
	fraction := digits[1:max(2, len(bytes.TrimRight(digits, "0")))]
	return strconv.AppendInt(append(append(append(dst, digits[0], '.'), fraction...), 'E'), int64(len(digits)-1), 10)
}

package vector

import (
	"cmp"
	"math/bits"
)

// Int128 is a signed integer in two's complement.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Wide extends x to 128 bits.
func Wide(x int64) Int128 { return Int128{uint64(x), x >> 63} }

// IsInt64 reports whether x fits 64 bits.
func (x Int128) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// Int64 is x's low half.
func (x Int128) Int64() int64 { return int64(x.Lo) }

// Add wraps around on overflow.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Int128{lo, x.Hi + y.Hi + int64(carry)}
}

// Neg is -x.
func (x Int128) Neg() Int128 { return Int128{^x.Lo, ^x.Hi}.Add(Int128{Lo: 1}) }

// Compare gives -1, 0 or 1.
func (x Int128) Compare(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// CalendarInterval packs a value of types.Interval.
func CalendarInterval(months, days int32, micros int64) Int128 {
	return Int128{Lo: uint64(micros), Hi: int64(months)<<32 | int64(uint32(days))}
}

// Calendar unpacks a value of types.Interval.
func (x Int128) Calendar() (months, days int32, micros int64) {
	return int32(x.Hi >> 32), int32(x.Hi), int64(x.Lo)
}

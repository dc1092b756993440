// Package variant reads and builds values in the Variant binary encoding, which Parquet, Delta Lake and Spark share
// (VariantEncoding.md in apache/parquet-format).
//
// A variant is two byte strings. The metadata is a dictionary of the keys of all its objects. The value is a tree
// whose objects and arrays begin with a table of offsets, so that a [Path] reaches a part without reading the rest.
// A vector of variants has the two strings as its children.
//
// Stored variants are not checked in advance, since that would cost more than most queries do. Instead each access
// checks the bytes that it uses, and panics with [ErrMalformed], which fault.Recover turns into the statement's error.
package variant

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// The limits on one variant, which are Spark's.
const (
	MaxSize  = 128 << 20 // of its value, and of its metadata
	MaxDepth = 1000      // of arrays and objects
)

var (
	// ErrMalformed says that a variant's bytes do not follow the encoding.
	ErrMalformed = fault.New("MALFORMED_VARIANT", "a variant is damaged: its bytes do not follow the Variant encoding")
	// ErrTooDeep says that a variant passes MaxDepth.
	ErrTooDeep = fault.New("VARIANT_SIZE_LIMIT", "a variant nests deeper than the limit of %d levels", MaxDepth)
	// ErrTooLarge says that a variant passes MaxSize.
	ErrTooLarge = fault.New("VARIANT_SIZE_LIMIT", "a variant is larger than the limit of %d MB", MaxSize>>20)
)

// Kind is the type of a value, without the width in which it is stored.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Boolean
	Integer
	Decimal
	Float
	Double
	String
	Binary
	Date
	Timestamp
	TimestampNTZ
	Time
	UUID
	Array
	Object
)

// A value's first byte has one of these basic types in its two low bits.
const (
	basicPrimitive = iota
	basicShortString
	basicObject
	basicArray

	basicMask      = 3
	maxShortString = 63
)

// The first bytes of the primitive values.
const (
	headNull = iota << 2
	headTrue
	headFalse
	headInt8
	headInt16
	headInt32
	headInt64
	headDouble
	headDecimal4
	headDecimal8
	headDecimal16
	headDate
	headTimestamp
	headTimestampNTZ
	headFloat
	headBinary
	headString
	headTime
	headTimestampNanos
	headTimestampNTZNanos
	headUUID
)

// primitives has the kind of each primitive type, and how many bytes follow its first.
// For binary and long strings those bytes are the length of the rest.
var primitives = [...]struct {
	kind  Kind
	width uint8
}{
	{Null, 0}, {Boolean, 0}, {Boolean, 0}, {Integer, 1}, {Integer, 2}, {Integer, 4}, {Integer, 8}, {Double, 8},
	{Decimal, 5}, {Decimal, 9}, {Decimal, 17}, {Date, 4}, {Timestamp, 8}, {TimestampNTZ, 8}, {Float, 4},
	{Binary, 4}, {String, 4}, {Time, 8}, {Timestamp, 8}, {TimestampNTZ, 8}, {UUID, 16},
}

// Value is a variant, or a part of one. It borrows its bytes. The zero Value stands for a part that does not exist.
//
// It holds the bytes as strings, because Go keeps a struct of four words in registers but copies one of two slices
// through memory, which would take most of the time of following a path.
type Value struct {
	encoded string // starts with the value, and may go on past its end
	keys    string // the metadata
}

func borrow(data, metadata []byte) Value {
	return Value{unsafe.String(unsafe.SliceData(data), len(data)), unsafe.String(unsafe.SliceData(metadata), len(metadata))}
}

func (v Value) data() []byte     { return unsafe.Slice(unsafe.StringData(v.encoded), len(v.encoded)) }
func (v Value) metadata() []byte { return unsafe.Slice(unsafe.StringData(v.keys), len(v.keys)) }

// Of makes a Value of its two encoded parts.
func Of(value, metadata []byte) Value {
	const versionMask, version = 0x0f, 1
	if len(value) == 0 || len(metadata) == 0 || metadata[0]&versionMask != version {
		panic(ErrMalformed)
	}
	return borrow(value, metadata)
}

// At is a row of a flat vector of variants, which must not be NULL.
func At(v *vector.Vector, row int) Value {
	return Of(v.Children[0].Bytes(row), v.Children[1].Bytes(row))
}

// Exists is false for the zero Value, which has no other methods.
func (v Value) Exists() bool { return len(v.encoded) > 0 }

// Kind says which of the other methods apply.
func (v Value) Kind() Kind {
	switch head := v.encoded[0]; {
	case head&basicMask == basicShortString:
		return String
	case head&basicMask == basicObject:
		return Object
	case head&basicMask == basicArray:
		return Array
	case head > headUUID:
		panic(ErrMalformed)
	default:
		return primitives[head>>2].kind
	}
}

// cut is b[from:to], for positions that came from the encoded bytes.
func cut(b []byte, from, to int) []byte {
	if from > to || to > len(b) {
		panic(ErrMalformed)
	}
	return b[from:to]
}

// unsignedAt reads the i-th of some little-endian numbers of one to four bytes.
func unsignedAt(b []byte, i, width int) int {
	if width == 1 {
		return int(b[i])
	}
	n := 0
	for shift, c := range b[i*width:][:width] {
		n |= int(c) << (8 * shift)
	}
	return n
}

// signed reads a little-endian number of one, two, four or eight bytes.
func signed(b []byte) int64 {
	switch len(b) {
	case 1:
		return int64(int8(b[0]))
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(b)))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(b)))
	default:
		return int64(binary.LittleEndian.Uint64(b))
	}
}

// fixed is the bytes of fixed width that follow a primitive's first.
func (v Value) fixed() []byte { return cut(v.data(), 1, 1+int(primitives[v.encoded[0]>>2].width)) }

// size is the number of bytes that the value takes.
func (v Value) size() int {
	switch kind := v.Kind(); {
	case kind == Array || kind == Object:
		var c container
		c.open(v.data())
		return c.size
	case v.encoded[0]&basicMask == basicShortString:
		return 1 + len(v.Bytes())
	case kind == String || kind == Binary:
		return 1 + len(v.fixed()) + len(v.Bytes())
	default:
		return 1 + len(v.fixed())
	}
}

// Bool is the value of a Boolean.
func (v Value) Bool() bool { return v.encoded[0] == headTrue }

// Int is the value of an Integer, the days of a Date, or the microseconds of a Timestamp, a TimestampNTZ or a Time.
func (v Value) Int() int64 {
	n := signed(v.fixed())
	if v.encoded[0] >= headTimestampNanos {
		return civil.FloorDiv(n, 1000)
	}
	return n
}

// Float is the value of a Float or a Double.
func (v Value) Float() float64 {
	if v.encoded[0] == headFloat {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(v.fixed())))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(v.fixed()))
}

// Decimal is the value of a Decimal. As in Spark, it has no zeros at the end of its fraction.
func (v Value) Decimal() (unscaled decimal.Int, scale int) {
	b := v.fixed()
	scale = int(b[0])
	if scale > types.MaxPrecision {
		panic(ErrMalformed)
	}
	if v.encoded[0] != headDecimal16 {
		n := signed(b[1:])
		for scale > 0 && n%10 == 0 {
			n /= 10
			scale--
		}
		return vector.Wide(n), scale
	}
	unscaled = decimal.Int{Lo: binary.LittleEndian.Uint64(b[1:]), Hi: signed(b[9:])}
	if !decimal.Fits(unscaled, types.MaxPrecision) {
		panic(ErrMalformed)
	}
	for scale > 0 {
		shorter, _ := decimal.Shift(unscaled, -1, decimal.Down)
		if decimal.Compare(shorter, 0, unscaled, 1) != 0 {
			break
		}
		unscaled = shorter
		scale--
	}
	return unscaled, scale
}

// Bytes is the contents of a String, a Binary or a UUID.
func (v Value) Bytes() []byte {
	switch head := v.encoded[0]; {
	case head&basicMask == basicShortString:
		return cut(v.data(), 1, 1+int(head>>2))
	case head == headUUID:
		return v.fixed()
	default:
		const start = 5
		return cut(v.data(), start, start+int(binary.LittleEndian.Uint32(v.fixed())))
	}
}

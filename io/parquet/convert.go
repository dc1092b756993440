package parquet

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	microsPerDay = 86_400_000_000
	julianEpoch  = 2_440_588 // the Julian day of 1970-01-01
)

// converter turns a leaf's plain values into a vector of the wanted type. The vector may point
// into the bytes that it came from, and lasts until the next call.
type converter struct {
	leaf *leaf
	want types.Type
	out  vector.Vector // only a view: the buffers below own the memory

	bools  []bool
	ints   []int64
	floats []float64
	wides  []vector.Int128
	spans  []vector.Span
}

// fixed converts n values of a fixed width that start at position from, or only those at from plus rows.
func (c *converter) fixed(data []byte, from, n int, rows []int32) (*vector.Vector, error) {
	width, count := c.leaf.width, n
	if rows != nil {
		count = len(rows)
	}
	if c.leaf.physical == meta.Boolean {
		c.bools = memory.Resize(c.bools, count)
		for i, row := range selection(rows, n) {
			bit := uint(from + int(row))
			c.bools[i] = data[bit/8]>>(bit%8)&1 != 0
		}
		c.out = vector.Vector{Type: c.want, Len: count, Class: vector.Bools, Bools: c.bools}
		return &c.out, nil
	}
	data = data[from*width : (from+n)*width]
	switch c.leaf.physical {
	case meta.Int32:
		if c.leaf.unsigned {
			return c.integers(load(&c.ints, memory.View[uint32](data), rows))
		}
		return c.integers(load(&c.ints, memory.View[int32](data), rows))
	case meta.Int64:
		if rows == nil {
			return c.integers(memory.View[int64](data))
		}
		c.ints = memory.Resize(c.ints, count)
		vector.Gather(c.ints, memory.View[int64](data), rows)
		return c.integers(c.ints)
	case meta.Float:
		return c.floating(load(&c.floats, memory.View[float32](data), rows)), nil
	case meta.Double:
		if rows == nil {
			return c.floating(memory.View[float64](data)), nil
		}
		c.floats = memory.Resize(c.floats, count)
		vector.Gather(c.floats, memory.View[float64](data), rows)
		return c.floating(c.floats), nil
	case meta.Int96:
		c.ints = memory.Resize(c.ints, count)
		for i, row := range selection(rows, n) {
			value := data[12*int(row):]
			day := int64(int32(binary.LittleEndian.Uint32(value[8:]))) - julianEpoch
			c.ints[i] = day*microsPerDay + int64(binary.LittleEndian.Uint64(value))/1000
		}
		return c.integers(c.ints)
	}
	c.spans = memory.Resize(c.spans, count)
	for i, row := range selection(rows, n) {
		c.spans[i] = vector.MakeSpan(int(row)*width, width)
	}
	return c.byteArrays(data, c.spans)
}

func selection(rows []int32, n int) []int32 {
	if rows == nil {
		return vector.AllRows(n)
	}
	return rows
}

func load[To int64 | float64, From int32 | uint32 | int64 | float32](room *[]To, src []From, rows []int32) []To {
	if rows == nil {
		*room = memory.Resize(*room, len(src))
		dst := (*room)[:len(src)]
		for i, x := range src {
			dst[i] = To(x)
		}
		return dst
	}
	*room = memory.Resize(*room, len(rows))
	dst := (*room)[:len(rows)]
	for i, row := range rows {
		dst[i] = To(src[row])
	}
	return dst
}

func (c *converter) floating(values []float64) *vector.Vector {
	c.out = vector.Vector{Type: c.want, Len: len(values), Class: vector.Floats, Floats: values}
	return &c.out
}

var errTimeRange = fault.New("DATETIME_OVERFLOW", "a time does not fit in 64 bits of microseconds")

// integers gives stored integers their meaning. It never changes values, which may be a page.
func (c *converter) integers(values []int64) (*vector.Vector, error) {
	var ok bool
	switch natural := c.leaf.naturalType; {
	case c.want.Kind == types.KindDouble:
		return c.floating(load(&c.floats, values, nil)), nil
	case c.want.Kind == types.KindDecimal:
		return c.decimals(values), nil
	case c.leaf.unit == nanos:
		c.ints = memory.Resize(c.ints, len(values))
		for i, x := range values {
			c.ints[i] = x/1000 + (x%1000)>>63
		}
		values, ok = c.ints, true
	case c.leaf.unit == millis:
		values, ok = c.multiplied(values, 1000)
	case natural.Kind == types.KindDate && c.want.Kind != types.KindDate:
		values, ok = c.multiplied(values, microsPerDay)
	default:
		ok = true
	}
	if !ok {
		return nil, errTimeRange
	}
	perDay := int64(microsPerDay)
	if c.leaf.julian {
		if c.want.Kind == types.KindDate {
			perDay = 1
		}
		c.ints = memory.Resize(c.ints, len(values))
		values = fromJulian(c.ints, values, perDay)
	}
	c.out = vector.Vector{Type: c.want, Len: len(values), Class: vector.Ints, Ints: values}
	return &c.out, nil
}

// multiplied fails, and changes nothing, if a product would overflow.
func (c *converter) multiplied(values []int64, factor int64) ([]int64, bool) {
	limit := math.MaxInt64 / factor
	for _, x := range values {
		if x > limit || x < -limit {
			return nil, false
		}
	}
	c.ints = memory.Resize(c.ints, len(values))
	for i, x := range values {
		c.ints[i] = x * factor
	}
	return c.ints, true
}

func (c *converter) decimals(values []int64) *vector.Vector {
	fits, unsigned := true, c.leaf.unsigned && c.leaf.physical == meta.Int64
	for i := 0; unsigned && fits && i < len(values); i++ {
		fits = values[i] >= 0
	}
	narrow := values
	if digits := int(c.want.Scale - c.leaf.naturalType.Scale); digits > 18 {
		fits = false
	} else if digits > 0 && fits {
		narrow, fits = c.multiplied(values, int64(math.Pow10(digits)))
	}
	if fits {
		c.out = vector.Vector{Type: c.want, Len: len(values), Class: vector.Ints, Ints: narrow}
		return &c.out
	}
	c.wides = memory.Resize(c.wides, len(values))
	for i, x := range values {
		c.wides[i] = vector.Wide(x)
		if unsigned {
			c.wides[i].Hi = 0
		}
	}
	return c.wideDecimals()
}

func (c *converter) wideDecimals() *vector.Vector {
	for range c.want.Scale - c.leaf.naturalType.Scale {
		for i, x := range c.wides {
			carry, low := bits.Mul64(x.Lo, 10)
			c.wides[i] = vector.Int128{Lo: low, Hi: x.Hi*10 + int64(carry)}
		}
	}
	c.out = vector.Vector{Type: c.want, Len: len(c.wides), Class: vector.Wides, Wides: c.wides}
	return &c.out
}

// byteArrays converts the values that spans cover in data.
func (c *converter) byteArrays(data []byte, spans []vector.Span) (*vector.Vector, error) {
	switch c.leaf.naturalType.Kind {
	case types.KindDecimal:
		return c.bigEndianDecimals(data, spans)
	case types.KindFloat:
		c.floats = memory.Resize(c.floats, len(spans))
		for i, span := range spans {
			c.floats[i] = halfFloat(binary.LittleEndian.Uint16(data[span.Offset():]))
		}
		return c.floating(c.floats), nil
	case types.KindInterval:
		c.wides = memory.Resize(c.wides, len(spans))
		for i, span := range spans {
			parts := memory.View[uint32](data[span.Offset():span.End()])
			c.wides[i] = vector.CalendarInterval(int32(parts[0]), int32(parts[1]), int64(parts[2])*1000)
		}
		c.out = vector.Vector{Type: c.want, Len: len(spans), Class: vector.Wides, Wides: c.wides}
	default:
		c.out = vector.Vector{Type: c.want, Len: len(spans), Class: vector.Strings, Spans: spans, Data: data}
	}
	return &c.out, nil
}

func (c *converter) bigEndianDecimals(data []byte, spans []vector.Span) (*vector.Vector, error) {
	c.ints = memory.Resize(c.ints, len(spans))
	for i, span := range spans {
		if size := span.Len(); size > 0 && size <= 8 && span.Offset()+8 <= len(data) {
			c.ints[i] = int64(binary.BigEndian.Uint64(data[span.Offset():])) >> (64 - 8*size)
			continue
		}
		x, ok := bigEndian(data[span.Offset():span.End()])
		c.ints[i] = x.Int64()
		if ok && x.IsInt64() {
			continue
		}
		c.wides = memory.Resize(c.wides, len(spans))
		for j, span := range spans {
			c.wides[j], ok = bigEndian(data[span.Offset():span.End()])
			if !ok {
				return nil, errors.New("a decimal has more than 38 digits")
			}
		}
		return c.wideDecimals(), nil
	}
	return c.decimals(c.ints), nil
}

// bigEndian reads a two's complement integer of any length, if it fits.
func bigEndian(b []byte) (vector.Int128, bool) {
	var full [16]byte
	if len(b) > 0 && int8(b[0]) < 0 {
		full = [16]byte{255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255}
	}
	for ; len(b) > 16; b = b[1:] {
		if b[0] != full[0] || (b[1]^full[0])&0x80 != 0 {
			return vector.Int128{}, false
		}
	}
	copy(full[16-len(b):], b)
	return vector.Int128{Hi: int64(binary.BigEndian.Uint64(full[:])), Lo: binary.BigEndian.Uint64(full[8:])}, true
}

func halfFloat(h uint16) float64 {
	exponent, fraction := int(h>>10&31), float64(h&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		return math.NaN()
	}
	if h>>15 != 0 {
		return -x
	}
	return x
}

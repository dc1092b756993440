package variant

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Builder encodes one variant after another, and keeps its buffers. The zero Builder is ready, and serves one goroutine.
//
// Add one value and call Finish. An array or an object is Begin, then Element or Field before each of its values, and
// then End. The builder keeps its first error for Finish.
//
// A container's header comes before its items but depends on their sizes. So headers are kept apart from the scalars,
// and Finish interleaves the two. Each byte is thus copied once, however deep it lies.
type Builder struct {
	scalars    []byte
	headers    []byte
	placements []placement     // of the headers, in the order in which their containers began
	open       []openContainer // from the outermost
	items      []item          // of all the open containers
	keys       keyTable
	err        error
}

// placement says that headers[from:to] stands before scalars[at].
type placement struct{ at, from, to int }

type openContainer struct {
	kind      Kind
	start     int // the builder's size when it began
	firstItem int
	placement int
}

type item struct {
	key   *key // nil in an array
	start int  // the builder's size when it began
}

// size counts the bytes so far, but for the headers of the open containers.
func (b *Builder) size() int { return len(b.scalars) + len(b.headers) }

// Err is the first error since the last Finish or Reset. A caller may use it to give up early.
func (b *Builder) Err() error { return b.err }

func (b *Builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Null adds the variant null, which is JSON's null.
func (b *Builder) Null() { b.scalars = append(b.scalars, headNull) }

// Bool adds a boolean.
func (b *Builder) Bool(x bool) {
	if x {
		b.scalars = append(b.scalars, headTrue)
	} else {
		b.scalars = append(b.scalars, headFalse)
	}
}

// appendNumber appends the low bytes of x, of which there are at most eight.
func appendNumber(dst []byte, x uint64, width int) []byte {
	return binary.LittleEndian.AppendUint64(dst, x)[:len(dst)+width]
}

func (b *Builder) primitive(head byte, x uint64) {
	b.scalars = appendNumber(append(b.scalars, head), x, int(primitives[head>>2].width))
}

// Int adds an integer, in the fewest bytes that hold it.
func (b *Builder) Int(x int64) {
	switch x {
	case int64(int8(x)):
		b.primitive(headInt8, uint64(x))
	case int64(int16(x)):
		b.primitive(headInt16, uint64(x))
	case int64(int32(x)):
		b.primitive(headInt32, uint64(x))
	default:
		b.primitive(headInt64, uint64(x))
	}
}

// Double adds a floating-point number of 64 bits.
func (b *Builder) Double(x float64) { b.primitive(headDouble, math.Float64bits(x)) }

// Decimal adds an exact number of at most 38 digits.
func (b *Builder) Decimal(unscaled decimal.Int, scale int) {
	switch {
	case scale <= 9 && decimal.Fits(unscaled, 9):
		b.scalars = appendNumber(append(b.scalars, headDecimal4, byte(scale)), unscaled.Lo, 4)
	case scale <= 18 && decimal.Fits(unscaled, 18):
		b.scalars = appendNumber(append(b.scalars, headDecimal8, byte(scale)), unscaled.Lo, 8)
	default:
		b.scalars = appendNumber(append(b.scalars, headDecimal16, byte(scale)), unscaled.Lo, 8)
		b.scalars = appendNumber(b.scalars, uint64(unscaled.Hi), 8)
	}
}

// String adds UTF-8 text.
func (b *Builder) String(s []byte) {
	if len(s) <= maxShortString {
		b.scalars = append(append(b.scalars, byte(len(s))<<2|basicShortString), s...)
		return
	}
	b.long(headString, s)
}

// Binary adds bytes.
func (b *Builder) Binary(s []byte) { b.long(headBinary, s) }

func (b *Builder) long(head byte, s []byte) {
	if b.size()+len(s) > MaxSize {
		b.fail(ErrTooLarge)
		return
	}
	b.primitive(head, uint64(len(s)))
	b.scalars = append(b.scalars, s...)
}

// UUID adds the 16 bytes of a UUID.
func (b *Builder) UUID(id [16]byte) { b.scalars = append(append(b.scalars, headUUID), id[:]...) }

// Date adds a date, in days since 1970.
func (b *Builder) Date(days int64) { b.primitive(headDate, uint64(days)) }

// Timestamp adds an instant, in microseconds since 1970.
func (b *Builder) Timestamp(micros int64) { b.primitive(headTimestamp, uint64(micros)) }

// Time adds a time of day, in microseconds since midnight.
func (b *Builder) Time(micros int64) { b.primitive(headTime, uint64(micros)) }

// Begin starts an Array or an Object.
func (b *Builder) Begin(kind Kind) {
	if len(b.open) >= MaxDepth {
		b.fail(ErrTooDeep)
	}
	b.open = append(b.open, openContainer{kind: kind, start: b.size(), firstItem: len(b.items), placement: len(b.placements)})
	b.placements = append(b.placements, placement{at: len(b.scalars)})
}

// Element announces the next value of the open array.
func (b *Builder) Element() { b.addItem(nil) }

// Field announces the next value of the open object.
func (b *Builder) Field(name []byte) { b.addItem(b.keys.intern(name)) }

func (b *Builder) addItem(k *key) {
	// Each item takes a few bytes in its container's header too.
	const perItem = 3
	if b.size()+perItem*len(b.items) > MaxSize {
		b.fail(ErrTooLarge)
	}
	b.items = append(b.items, item{key: k, start: b.size()})
}

// widthOf is the number of bytes that hold n.
func widthOf(n int) int { return (bits.Len(uint(n)|1) + 7) / 8 }

// End closes the innermost array or object.
func (b *Builder) End() {
	c := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	items := b.items[c.firstItem:]
	b.items = b.items[:c.firstItem]

	size := b.size() - c.start
	offsetWidth := widthOf(size)
	large := vector.Bit(len(items) > math.MaxUint8)
	flags, idWidth := large<<2|(offsetWidth-1), 0
	basic := basicArray
	if c.kind == Object {
		idWidth = widthOf(b.sortFields(items))
		flags, basic = large<<4|(idWidth-1)<<2|(offsetWidth-1), basicObject
	}

	header := append(b.headers, byte(flags<<2|basic))
	header = appendNumber(header, uint64(len(items)), 1+3*large)
	if c.kind == Object {
		for _, field := range items {
			header = appendNumber(header, uint64(field.key.id), idWidth)
		}
	}
	for _, item := range items {
		header = appendNumber(header, uint64(item.start-c.start), offsetWidth)
	}
	header = appendNumber(header, uint64(size), offsetWidth)
	b.placements[c.placement].from = len(b.headers)
	b.placements[c.placement].to = len(header)
	b.headers = header
}

// sortFields orders an object's fields by their keys, which must differ, and returns the highest id among those.
func (b *Builder) sortFields(fields []item) (highestID int) {
	slices.SortFunc(fields, func(x, y item) int {
		if x.key.prefix != y.key.prefix {
			return cmp.Compare(x.key.prefix, y.key.prefix)
		}
		return strings.Compare(x.key.name, y.key.name)
	})
	for i, field := range fields {
		highestID = max(highestID, field.key.id)
		if i > 0 && field.key == fields[i-1].key && b.err == nil {
			b.err = fault.New("VARIANT_DUPLICATE_KEY", "an object has the key %.100q twice", field.key.name)
		}
	}
	return highestID
}

// Value adds a copy of another variant, or of a part of one.
func (b *Builder) Value(v Value) {
	kind := v.Kind()
	if kind != Array && kind != Object {
		b.scalars = append(b.scalars, v.data()[:v.size()]...)
		return
	}
	b.Begin(kind)
	for name, item := range v.Items() {
		if b.err != nil {
			break
		}
		if kind == Object {
			b.Field(name)
		} else {
			b.Element()
		}
		b.Value(item)
	}
	b.End()
}

// Row adds a row of a flat vector, in which NULL becomes the variant null. Structs, and maps with
// string keys, become objects. The vector's type must hold no interval.
func (b *Builder) Row(v *vector.Vector, row int) {
	if v.IsNull(row) {
		b.Null()
		return
	}
	switch v.Type.Kind {
	case types.KindBoolean:
		b.Bool(v.Bools[row])
	case types.KindDecimal:
		b.Decimal(v.Decimal(row), int(v.Type.Scale))
	case types.KindFloat:
		b.primitive(headFloat, uint64(math.Float32bits(float32(v.Floats[row]))))
	case types.KindDouble:
		b.Double(v.Floats[row])
	case types.KindString:
		b.String(v.Bytes(row))
	case types.KindBinary:
		b.Binary(v.Bytes(row))
	case types.KindDate:
		b.Date(v.Ints[row])
	case types.KindTimestamp:
		b.Timestamp(v.Ints[row])
	case types.KindTimestampNTZ:
		b.primitive(headTimestampNTZ, uint64(v.Ints[row]))
	case types.KindVariant:
		b.Value(At(v, row))
	case types.KindArray:
		b.Begin(Array)
		for i := v.Spans[row].Offset(); i < v.Spans[row].End() && b.err == nil; i++ {
			b.Element()
			b.Row(v.Children[0], i)
		}
		b.End()
	case types.KindMap:
		b.Begin(Object)
		for i := v.Spans[row].Offset(); i < v.Spans[row].End() && b.err == nil; i++ {
			b.Field(v.Children[0].Bytes(i))
			b.Row(v.Children[1], i)
		}
		b.End()
	case types.KindStruct:
		b.Begin(Object)
		for i, child := range v.Children {
			b.Field([]byte(v.Type.Fields[i].Name))
			b.Row(child, row)
		}
		b.End()
	default:
		b.Int(v.Ints[row])
	}
}

// Finish stores the variant in a row of a flat vector, unless there was an error, and resets the builder.
func (b *Builder) Finish(out *vector.Vector, row int) error {
	defer b.Reset()
	if b.size() > MaxSize || b.keys.textSize > MaxSize {
		b.fail(ErrTooLarge)
	}
	if b.err != nil {
		return b.err
	}
	values, metadata := out.Children[0], out.Children[1]
	start, copied := len(values.Data), 0
	for _, p := range b.placements {
		values.Data = append(values.Data, b.scalars[copied:p.at]...)
		values.Data = append(values.Data, b.headers[p.from:p.to]...)
		copied = p.at
	}
	values.Data = append(values.Data, b.scalars[copied:]...)
	values.EndBytes(row, start)

	encoded := b.keys.metadata()
	if row > 0 && bytes.Equal(encoded, metadata.Bytes(row-1)) {
		metadata.Spans[row] = metadata.Spans[row-1]
	} else {
		metadata.SetBytes(row, encoded)
	}
	return nil
}

// Reset drops the variant that is being built.
func (b *Builder) Reset() {
	b.scalars = b.scalars[:0]
	b.headers = b.headers[:0]
	b.placements = b.placements[:0]
	b.open = b.open[:0]
	b.items = b.items[:0]
	b.keys.reset()
	b.err = nil
}

// Package vector holds columns in memory: the form in which every layer passes rows.
//
// There are few storage classes, so that each kernel is written once. All integers, dates
// (days), timestamps and day-time intervals (microseconds) and year-month intervals (months)
// are int64. Floats are float64, rounded through float32. A decimal is its unscaled value:
// int64 while every value of the vector fits, whatever the precision, and Int128 otherwise.
package vector

import (
	"sync/atomic"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
)

// Class says which of a flat vector's slices holds its values.
type Class uint8

// The storage classes.
const (
	Bools   Class = iota // boolean, and void, whose rows are all NULL
	Ints                 // see the package comment
	Floats               // float, double
	Wides                // decimals past int64, and calendar intervals
	Strings              // string, binary: Spans into Data
	Lists                // array, map: Spans into Children (the elements, or the keys and the values)
	Structs              // struct, variant: one child for each of its Parts, each of Len rows
)

// ClassOf is the class in which a vector of type t starts. Decimals may widen from there.
func ClassOf(t types.Type) Class {
	switch t.Kind {
	case types.KindNull, types.KindBoolean:
		return Bools
	case types.KindFloat, types.KindDouble:
		return Floats
	case types.KindInterval:
		return Wides
	case types.KindString, types.KindBinary:
		return Strings
	case types.KindArray, types.KindMap:
		return Lists
	case types.KindStruct, types.KindVariant:
		return Structs
	default:
		return Ints
	}
}

// variantParts are the two byte strings that encode a variant. Package variant reads and builds them.
var variantParts = []types.Field{
	{Name: "value", Type: types.Binary, NotNull: true},
	{Name: "metadata", Type: types.Binary, NotNull: true},
}

// Parts describes the children of a vector of type t. The caller must not change them.
func Parts(t types.Type) []types.Field {
	if t.Kind == types.KindVariant {
		return variantParts
	}
	return t.Fields
}

// Span is a range of bytes or of child rows: 36 bits of offset and 28 of length.
// Spans may overlap, repeat and come in any order.
type Span uint64

// MaxSpan is the longest string, in bytes, and the longest array.
const MaxSpan = 1<<28 - 1

// MakeSpan covers length items from offset. The length must not exceed MaxSpan.
func MakeSpan(offset, length int) Span { return Span(offset)<<28 | Span(length) }

// Offset is where the span starts.
func (s Span) Offset() int { return int(s >> 28) }

// Len is the span's length.
func (s Span) Len() int { return int(s & MaxSpan) }

// End is one past the span's last item.
func (s Span) End() int { return s.Offset() + s.Len() }

// Vector is a column of Len rows, either flat or a dictionary.
//
// In a flat vector the slice that Class names has Len values. The value under a NULL is
// arbitrary but safe to read: a span there is in range. Children are always flat.
//
// In a dictionary vector row i is row Codes[i] of Dict, which is flat and holds the NULLs too.
// Only Type, Len, Codes, Dict and DictID mean anything. A constant is a dictionary of one row.
//
// A vector either owns its storage or is a view of another vector's. Reset and the Append methods give it storage of
// its own, which it reuses from batch to batch. Alias, Slice and Take make views, which share some or all of the
// source's storage and are valid only while that is unchanged. Clone makes a copy that may be kept. Any number of
// goroutines may read a vector that nobody changes.
type Vector struct {
	Type  types.Type
	Len   int
	Class Class

	Nulls    []bool // empty where no row is NULL, else one for each row
	Bools    []bool
	Ints     []int64
	Floats   []float64
	Wides    []Int128
	Spans    []Span
	Data     []byte
	Children []*Vector

	Codes []int32
	Dict  *Vector
	// DictID, unless 0, promises that all vectors with this id have dictionaries with the same
	// contents, so that work on the entries may be kept from one batch to the next.
	DictID uint64

	borrowed borrowing
	coded    *codedForm
	form     *Vector // storage for a coded form that Take makes
}

// codedForm is the dictionary vector that a flat one was expanded from. It does not hold for a copy.
type codedForm struct{ flat, form *Vector }

// borrowing says which storage belongs to another vector, and must not be written or reused.
type borrowing uint8

const (
	borrowsNothing borrowing = iota
	borrowsPayload           // Data, or a list's Children
	borrowsAll
)

var lastDictID atomic.Uint64

// NewDictID returns an id that no dictionary has had.
func NewDictID() uint64 { return lastDictID.Add(1) }

const permanent = 1 << 63

// NewPermanentDictID is NewDictID for a dictionary whose memory is never reused, so that anyone may keep it.
func NewPermanentDictID() uint64 { return NewDictID() | permanent }

// IsPermanent reports whether id came from NewPermanentDictID.
func IsPermanent(id uint64) bool { return id >= permanent }

// SharesCodes reports whether two vectors, of one length, are dictionaries with the very same codes.
func (v *Vector) SharesCodes(other *Vector) bool {
	return v.Dict != nil && other.Dict != nil && unsafe.SliceData(v.Codes) == unsafe.SliceData(other.Codes)
}

// New makes a flat vector of n zero values.
func New(t types.Type, n int) *Vector {
	v := new(Vector)
	v.Reset(t, n)
	return v
}

// Reset makes v a flat vector of n rows, none NULL, reusing its buffers. Numbers and booleans are
// arbitrary; strings and lists are empty. Reset(t, 0) starts a vector that is built by appending.
func (v *Vector) Reset(t types.Type, n int) {
	v.reshape(t, ClassOf(t), n)
	switch v.Class {
	case Strings:
		clear(v.Spans)
	case Lists:
		clear(v.Spans)
		for i, child := range v.ownChildren() {
			child.Reset(t.Fields[i].Type, 0)
		}
	case Structs:
		for i, child := range v.ownChildren() {
			child.Reset(Parts(t)[i].Type, n)
		}
	default:
		if t.Kind == types.KindNull {
			memory.Fill(v.MakeNulls(), true)
		}
	}
}

// reshape sizes the top-level storage, and leaves children and contents to the caller.
func (v *Vector) reshape(t types.Type, class Class, n int) {
	v.dropBorrowed()
	v.Type = t
	v.Class = class
	v.Len = n
	v.Dict = nil
	v.DictID = 0
	v.coded = nil
	v.Nulls, v.Data = v.Nulls[:0], v.Data[:0]
	switch class {
	case Bools:
		v.Bools = memory.Resize(v.Bools, n)
	case Ints:
		v.Ints = memory.Resize(v.Ints, n)
	case Floats:
		v.Floats = memory.Resize(v.Floats, n)
	case Wides:
		v.Wides = memory.Resize(v.Wides, n)
	case Strings, Lists:
		v.Spans = memory.Resize(v.Spans, n)
	}
}

func (v *Vector) dropBorrowed() {
	switch v.borrowed {
	case borrowsPayload:
		v.Data, v.Children, v.borrowed = nil, nil, borrowsNothing
	case borrowsAll:
		*v = Vector{}
	}
}

func (v *Vector) ownChildren() []*Vector {
	n := len(Parts(v.Type))
	for len(v.Children) < n {
		v.Children = append(v.Children, new(Vector))
	}
	v.Children = v.Children[:n]
	return v.Children
}

// ResetDictionary makes v a dictionary vector of n rows, and returns its codes for the caller to fill.
func (v *Vector) ResetDictionary(dict *Vector, id uint64, n int) []int32 {
	v.dropBorrowed()
	v.Type = dict.Type
	v.Len = n
	v.Dict = dict
	v.DictID = id
	v.Nulls = v.Nulls[:0]
	v.Codes = memory.Resize(v.Codes, n)
	return v.Codes
}

// Alias makes v a read-only view of all of src.
func (v *Vector) Alias(src *Vector) {
	*v = *src
	v.borrowed = borrowsAll
}

// SharePayload lets v's spans point into src's Data or Children. Nothing may be added to them through v.
func (v *Vector) SharePayload(src *Vector) {
	v.Data, v.Children = src.Data, src.Children
	v.borrowed = max(v.borrowed, borrowsPayload)
}

// Entry returns the flat vector and the position that hold row i of any vector.
func (v *Vector) Entry(i int) (*Vector, int) {
	if v.Dict != nil {
		return v.Dict, int(v.Codes[i])
	}
	return v, i
}

// IsNull reports whether row i of a flat vector is NULL.
func (v *Vector) IsNull(i int) bool { return len(v.Nulls) > 0 && v.Nulls[i] }

// MakeNulls returns Nulls with one flag for each row, clearing them if there were none.
func (v *Vector) MakeNulls() []bool {
	v.coded = nil
	if len(v.Nulls) == 0 {
		v.Nulls = memory.ExtendZero(v.Nulls, v.Len)
	}
	return v.Nulls
}

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.MakeNulls()[i] = true }

// Bytes is row i of a flat string or binary vector.
func (v *Vector) Bytes(i int) []byte {
	s := v.Spans[i]
	return v.Data[s.Offset():s.End():s.End()]
}

// Text is Bytes as a string, without a copy: it lasts only as long as the vector's contents.
func (v *Vector) Text(i int) string {
	b := v.Bytes(i)
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// SetBytes copies b into row i.
func (v *Vector) SetBytes(i int, b []byte) {
	start := len(v.Data)
	v.Data = append(v.Data, b...)
	v.EndBytes(i, start)
}

// SetText copies s into row i.
func (v *Vector) SetText(i int, s string) {
	start := len(v.Data)
	v.Data = append(v.Data, s...)
	v.EndBytes(i, start)
}

// EndBytes makes row i all that has been appended to Data since start.
func (v *Vector) EndBytes(i, start int) { v.Spans[i] = checkedSpan(start, len(v.Data)) }

// EndList makes row i all that has been appended to the children since start.
func (v *Vector) EndList(i, start int) { v.Spans[i] = checkedSpan(start, v.Children[0].Len) }

// ErrTooLong is the panic, recovered at the task's edge, for a value past MaxSpan.
var ErrTooLong = fault.New("EXCEED_LIMIT_LENGTH", "a string or array is longer than the limit of %d", MaxSpan)

func checkedSpan(start, end int) Span {
	if end-start > MaxSpan {
		panic(ErrTooLong)
	}
	return MakeSpan(start, end-start)
}

// Decimal is the unscaled value in row i of a flat decimal vector of either class.
func (v *Vector) Decimal(i int) Int128 {
	if v.Class == Wides {
		return v.Wides[i]
	}
	return Wide(v.Ints[i])
}

// SetDecimal stores an unscaled value, and widens the vector if it must.
func (v *Vector) SetDecimal(i int, x Int128) {
	if v.Class == Ints && x.IsInt64() {
		v.Ints[i] = x.Int64()
		return
	}
	v.Widen()
	v.Wides[i] = x
}

// Widen moves a decimal vector's values from Ints to Wides.
func (v *Vector) Widen() {
	if v.Class == Wides {
		return
	}
	v.Class, v.Wides = Wides, memory.Resize(v.Wides, v.Len)
	for i, x := range v.Ints {
		v.Wides[i] = Wide(x)
	}
}

// Size is the number of bytes that v's rows take, without a dictionary's entries.
func (v *Vector) Size() int64 {
	if v.Dict != nil {
		return 4 * int64(v.Len)
	}
	size := int64(len(v.Nulls) + v.Len*classWidth[v.Class])
	switch v.Class {
	case Strings:
		size += int64(len(v.Data))
	case Lists, Structs:
		for _, child := range v.Children {
			size += child.Size()
		}
	}
	return size
}

var classWidth = [...]int{Bools: 1, Ints: 8, Floats: 8, Wides: 16, Strings: 8, Lists: 8, Structs: 0}

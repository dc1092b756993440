package arrowconv

import (
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

var errTooLarge = fault.New("EXCEED_LIMIT_LENGTH", "one column of a batch passes Arrow's limit of 2^31 bytes or elements")

// Record copies a batch into a record, which lives on Go's heap. The schema comes from Schema.
func Record(schema *arrow.Schema, batch *vector.Batch) (arrow.RecordBatch, error) {
	columns := make([]arrow.Array, len(batch.Columns))
	for i, column := range batch.Columns {
		data, err := export(schema.Field(i).Type, column)
		if err != nil {
			return nil, err
		}
		columns[i] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(schema, columns, int64(batch.Len)), nil
}

func export(t arrow.DataType, v *vector.Vector) (arrow.ArrayData, error) {
	return exportField(t, v, nil)
}

// exportField converts one field of a struct column. nullsAbove marks the rows in which an enclosing struct is NULL,
// whose values are cleared like those under the field's own NULLs.
func exportField(t arrow.DataType, v *vector.Vector, nullsAbove []bool) (arrow.ArrayData, error) {
	if t.ID() == arrow.NULL {
		return array.NewData(t, v.Len, []*arrowmemory.Buffer{nil}, nil, v.Len, 0), nil
	}
	v = v.Flat(new(vector.Vector))
	validity, nulls := validityOf(v)
	buffers := []*arrowmemory.Buffer{validity}
	var hidden vector.Vector
	hidden.AddNulls(nullsAbove)
	hidden.AddNulls(v.Nulls)
	var children []arrow.ArrayData
	var err error
	switch v.Class {
	case vector.Strings:
		offsets, total := offsetsOf(v)
		if total > math.MaxInt32 {
			return nil, errTooLarge
		}
		data := make([]byte, total)
		for i := range v.Len {
			copy(data[offsets[i]:offsets[i+1]], v.Bytes(i))
		}
		buffers = append(buffers, bufferOf(offsets), bufferOf(data))
	case vector.Lists:
		offsets, total := offsetsOf(v)
		if total > math.MaxInt32 {
			return nil, errTooLarge
		}
		buffers = append(buffers, bufferOf(offsets))
		children = make([]arrow.ArrayData, 1)
		children[0], err = export(t.(arrow.ListLikeType).Elem(), elementsOf(v, offsets))
	case vector.Structs:
		children = make([]arrow.ArrayData, len(v.Children))
		for i := 0; i < len(children) && err == nil; i++ {
			children[i], err = exportField(t.(*arrow.StructType).Field(i).Type, v.Children[i], hidden.Nulls)
		}
	case vector.Bools:
		buffers = append(buffers, fixedValues(v))
	default:
		buffers = append(buffers, clearedUnderNulls(fixedValues(v), hidden.Nulls))
	}
	if err != nil {
		return nil, err
	}
	return array.NewData(t, v.Len, buffers, children, nulls, 0), nil
}

// validityOf gives a flat vector's bitmap of the rows that are not NULL, or nil if none is NULL.
func validityOf(v *vector.Vector) (validity *arrowmemory.Buffer, nulls int) {
	validity, validRows := packBits(v.Nulls, false)
	if validRows == len(v.Nulls) {
		return nil, 0
	}
	return validity, len(v.Nulls) - validRows
}

// offsetsOf lays the spans end to end, with nothing under a NULL.
func offsetsOf(v *vector.Vector) (offsets []int32, total int) {
	offsets = make([]int32, v.Len+1)
	for i, span := range v.Spans[:v.Len] {
		if !v.IsNull(i) {
			total += span.Len()
		}
		offsets[i+1] = int32(total)
	}
	return offsets, total
}

// elementsOf puts a list's elements, or a map's entries as structs, in the order of offsets.
func elementsOf(v *vector.Vector, offsets []int32) *vector.Vector {
	rows := make([]int32, 0, offsets[v.Len])
	for i, span := range v.Spans[:v.Len] {
		for j := range offsets[i+1] - offsets[i] {
			rows = append(rows, int32(span.Offset())+j)
		}
	}
	source := v.Children[0]
	if v.Type.Kind == types.KindMap {
		source = &vector.Vector{Type: types.Struct(v.Type.Fields...), Class: vector.Structs, Len: source.Len, Children: v.Children}
	}
	elements := new(vector.Vector)
	elements.Take(source, rows)
	return elements
}

func fixedValues(v *vector.Vector) *arrowmemory.Buffer {
	switch v.Type.Kind {
	case types.KindBoolean:
		bits, _ := packBits(v.Bools[:v.Len], true)
		return bits
	case types.KindByte:
		return narrowed[int8](v.Ints[:v.Len])
	case types.KindShort:
		return narrowed[int16](v.Ints[:v.Len])
	case types.KindInt, types.KindDate, types.KindYearMonth:
		return narrowed[int32](v.Ints[:v.Len])
	case types.KindFloat:
		return narrowed[float32](v.Floats[:v.Len])
	case types.KindDouble:
		return bufferOf(slices.Clone(v.Floats[:v.Len]))
	case types.KindDecimal:
		values := make([]vector.Int128, v.Len) // laid out as Arrow's decimal128
		for i := range values {
			values[i] = v.Decimal(i)
		}
		return bufferOf(values)
	case types.KindInterval:
		values := make([]arrow.MonthDayNanoInterval, v.Len)
		for i := range values {
			months, days, micros := v.Wides[i].Calendar()
			values[i] = arrow.MonthDayNanoInterval{Months: months, Days: days, Nanoseconds: micros * 1000}
		}
		return bufferOf(values)
	default:
		return bufferOf(slices.Clone(v.Ints[:v.Len]))
	}
}

// clearedUnderNulls zeroes the values of NULL rows. They may hold those of other rows, which the reader must not see.
func clearedUnderNulls(values *arrowmemory.Buffer, nulls []bool) *arrowmemory.Buffer {
	data, width := values.Bytes(), values.Len()/max(len(nulls), 1)
	for row, null := range nulls {
		if null {
			clear(data[row*width : (row+1)*width])
		}
	}
	return values
}

func narrowed[To, From number](values []From) *arrowmemory.Buffer {
	return bufferOf(convert(make([]To, len(values)), values))
}

func bufferOf[T any](values []T) *arrowmemory.Buffer {
	return arrowmemory.NewBufferBytes(memory.Bytes(values))
}

// packBits sets a bit for each flag that equals set, and counts them.
func packBits(flags []bool, set bool) (*arrowmemory.Buffer, int) {
	bits, count := make([]byte, (len(flags)+7)/8), 0
	for i, flag := range flags {
		if flag == set {
			bits[i/8] |= 1 << (i % 8)
			count++
		}
	}
	return bufferOf(bits), count
}

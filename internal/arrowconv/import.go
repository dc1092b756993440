package arrowconv

import (
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// FromRecord copies a record, of any length, into a batch of flat vectors.
// It fails unless the record's types are those of schema.
func FromRecord(schema types.Schema, record arrow.RecordBatch) (batch *vector.Batch, err error) {
	defer fault.Recover(&err)
	found, err := FromSchema(record.Schema())
	if err != nil {
		return nil, err
	}
	matches := len(found) == len(schema)
	for i := 0; matches && i < len(found); i++ {
		matches = arrow.TypeEqual(Type(found[i].Type), Type(schema[i].Type))
	}
	if !matches {
		return nil, fault.New("ARROW_TYPE_MISMATCH", "an Arrow record has the columns (%s) where (%s) are expected", found, schema)
	}
	batch = &vector.Batch{Len: int(record.NumRows())}
	for i, column := range record.Columns() {
		batch.Columns = append(batch.Columns, fromArray(schema[i].Type, column))
	}
	return batch, nil
}

func fromArray(t types.Type, a arrow.Array) *vector.Vector {
	switch a := a.(type) {
	case array.ExtensionArray:
		return fromArray(t, a.Storage())
	case *array.Dictionary:
		return expand(fromArray(t, a.Dictionary()), a, a.GetValueIndex)
	case *array.RunEndEncoded:
		return expand(fromArray(t, a.Values()), a, a.GetPhysicalIndex)
	}
	v := vector.New(t, a.Len())
	if a.NullN() > 0 && t.Kind != types.KindNull {
		for i := range v.MakeNulls() {
			v.Nulls[i] = a.IsNull(i)
		}
	}
	if strings, ok := a.(interface{ ValueBytes() []byte }); ok && a.Len() > 0 {
		v.Data = make([]byte, 0, len(strings.ValueBytes()))
	}
	switch a := a.(type) {
	case array.ListLike:
		fillLists(v, a)
	case *array.Struct:
		for i, field := range vector.Parts(t) {
			at := i
			if t.Kind == types.KindVariant { // Its parts come in either order.
				at, _ = a.DataType().(*arrow.StructType).FieldIdx(field.Name)
			}
			child := fromArray(field.Type, a.Field(at))
			for row, null := range v.Nulls {
				if null {
					child.SetNull(row)
				}
			}
			v.Children[i] = child
		}
	case interface{ Value(int) string }:
		eachValue(v, func(i int) { v.SetText(i, a.Value(i)) })
	case interface{ Value(int) []byte }:
		eachValue(v, func(i int) { v.SetBytes(i, a.Value(i)) })
	default:
		fillFixed(v, a)
	}
	return v
}

func expand(entries *vector.Vector, a arrow.Array, entry func(row int) int) *vector.Vector {
	v := vector.New(entries.Type, 0)
	for i := range a.Len() {
		if a.IsNull(i) {
			v.AppendNulls(1)
		} else {
			v.AppendRow(entries, entry(i))
		}
	}
	return v
}

func eachValue(v *vector.Vector, set func(row int)) {
	for i := range v.Len {
		if !v.IsNull(i) {
			set(i)
		}
	}
}

// fillLists converts only the elements in use: a slice of a long array still has all of them.
func fillLists(v *vector.Vector, a array.ListLike) {
	low, high := int64(a.ListValues().Len()), int64(0)
	eachValue(v, func(i int) {
		start, end := a.ValueOffsets(i)
		low, high = min(low, start), max(high, end)
	})
	low = min(low, high)
	eachValue(v, func(i int) {
		start, end := a.ValueOffsets(i)
		if end-start > vector.MaxSpan {
			panic(vector.ErrTooLong)
		}
		v.Spans[i] = vector.MakeSpan(int(start-low), int(end-start))
	})
	elements := array.NewSlice(a.ListValues(), low, high)
	defer elements.Release()
	if v.Type.Kind == types.KindMap {
		v.Children = fromArray(types.Struct(v.Type.Fields...), elements).Children
	} else {
		v.Children[0] = fromArray(v.Type.Element(), elements)
	}
}

func fillFixed(v *vector.Vector, a arrow.Array) {
	switch a := a.(type) {
	case *array.Boolean:
		eachValue(v, func(i int) { v.Bools[i] = a.Value(i) })
	case *array.Int8:
		convert(v.Ints, a.Int8Values())
	case *array.Int16:
		convert(v.Ints, a.Int16Values())
	case *array.Int32:
		convert(v.Ints, a.Int32Values())
	case *array.Int64:
		copy(v.Ints, a.Int64Values())
	case *array.Uint8:
		convert(v.Ints, a.Uint8Values())
	case *array.Uint16:
		convert(v.Ints, a.Uint16Values())
	case *array.Uint32:
		convert(v.Ints, a.Uint32Values())
	case *array.Uint64:
		eachValue(v, func(i int) { v.SetDecimal(i, vector.Int128{Lo: a.Value(i)}) })
	case *array.Float16:
		eachValue(v, func(i int) { v.Floats[i] = float64(a.Value(i).Float32()) })
	case *array.Float32:
		convert(v.Floats, a.Float32Values())
	case *array.Float64:
		copy(v.Floats, a.Float64Values())
	case *array.Decimal32:
		convert(v.Ints, a.Values())
	case *array.Decimal64:
		convert(v.Ints, a.Values())
	case *array.Decimal128:
		eachValue(v, func(i int) { v.SetDecimal(i, vector.Int128{Lo: a.Value(i).LowBits(), Hi: a.Value(i).HighBits()}) })
	case *array.Decimal256:
		eachValue(v, func(i int) {
			words := a.Value(i).Array()
			v.SetDecimal(i, vector.Int128{Lo: words[0], Hi: int64(words[1])})
		})
	default:
		fillTimes(v, a)
	}
}

func fillTimes(v *vector.Vector, a arrow.Array) {
	switch a := a.(type) {
	case *array.Date32:
		convert(v.Ints, a.Date32Values())
	case *array.Date64:
		eachValue(v, func(i int) { v.Ints[i] = floorDivide(int64(a.Value(i)), 86_400_000) })
	case *array.Timestamp:
		fillMicros(v, a, a.TimestampValues())
	case *array.Duration:
		fillMicros(v, a, a.DurationValues())
	case *array.Time32:
		fillMicros(v, a, a.Time32Values())
	case *array.Time64:
		fillMicros(v, a, a.Time64Values())
	case *array.MonthInterval:
		convert(v.Ints, a.MonthIntervalValues())
	case *array.MonthDayNanoInterval:
		eachValue(v, func(i int) {
			x := a.Value(i)
			v.Wides[i] = vector.CalendarInterval(x.Months, x.Days, x.Nanoseconds/1000)
		})
	}
}

func fillMicros[T number](v *vector.Vector, a arrow.Array, values []T) {
	convert(v.Ints, values)
	unit := a.DataType().(arrow.TemporalWithUnit).TimeUnit().Multiplier()
	switch factor := int64(unit / time.Microsecond); factor {
	case 0:
		eachValue(v, func(i int) { v.Ints[i] = floorDivide(v.Ints[i], 1000) })
	case 1:
	default:
		eachValue(v, func(i int) {
			if v.Ints[i]*factor/factor != v.Ints[i] {
				panic(fault.New("DATETIME_OVERFLOW", "the Arrow %s value %d does not fit in microseconds", a.DataType(), v.Ints[i]))
			}
			v.Ints[i] *= factor
		})
	}
}

func floorDivide(x, by int64) int64 { return x/by + x%by>>63 }

type number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~float32 | ~float64
}

func convert[To, From number](dst []To, src []From) []To {
	for i, x := range src {
		dst[i] = To(x)
	}
	return dst
}

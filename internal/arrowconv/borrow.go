package arrowconv

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// The functions here convert rows that are only passing through, as those of a shuffle are. Where a vector and an Arrow
// array lay their values out alike, they share that memory. All else is copied, as by [Record] and [FromRecord].

// largestLentDictionary is the most entries of a dictionary that is worth sending along with each batch.
const largestLentDictionary = 1024

func hasSmallDictionary(v *vector.Vector) bool {
	return v.Dict != nil && v.Dict.Class == vector.Strings && v.Dict.Len <= largestLentDictionary
}

// SchemaLike is [Schema], but the strings that have small dictionaries in a sample of the rows are dictionary-encoded.
func SchemaLike(schema types.Schema, sample *vector.Batch) *arrow.Schema {
	fields := arrowFields(schema)
	for i, column := range sample.Columns {
		if hasSmallDictionary(column) {
			fields[i].Type = &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: fields[i].Type}
		}
	}
	return arrow.NewSchema(fields, nil)
}

// Lend is [Record], but the record is valid only while the batch is unchanged. The schema may come from [SchemaLike].
func Lend(schema *arrow.Schema, batch *vector.Batch) (arrow.RecordBatch, error) {
	return recordOf(schema, batch, lend)
}

func lend(t arrow.DataType, v *vector.Vector) (arrow.ArrayData, error) {
	if coded, ok := t.(*arrow.DictionaryType); ok {
		return lendCodes(coded, v)
	}
	var values []*arrowmemory.Buffer
	switch id := t.ID(); {
	case v.Dict != nil, v.Class != vector.Strings && v.HasNull(): // Only a copy can be cleared under its NULLs.
	case id == arrow.INT64 || id == arrow.TIMESTAMP:
		values = append(values, bufferOf(v.Ints[:v.Len]))
	case id == arrow.FLOAT64:
		values = append(values, bufferOf(v.Floats[:v.Len]))
	case v.Class == vector.Strings:
		if offsets, text, ok := adjoiningStrings(v); ok {
			values = append(values, bufferOf(offsets), bufferOf(text))
		}
	}
	if values == nil {
		return export(t, v)
	}
	validity, nulls := validityOf(v)
	return array.NewData(t, v.Len, append([]*arrowmemory.Buffer{validity}, values...), nil, nulls, 0), nil
}

// lendCodes copies the entries, because Arrow's writer keeps them to compare with those of the next batch.
func lendCodes(t *arrow.DictionaryType, v *vector.Vector) (arrow.ArrayData, error) {
	entries, codes := v, vector.AllRows(v.Len)
	if hasSmallDictionary(v) {
		entries, codes = v.Dict, v.Codes[:v.Len]
	}
	dictionary, err := export(t.ValueType, entries)
	if err != nil {
		return nil, err
	}
	return array.NewDataWithDictionary(t, v.Len, []*arrowmemory.Buffer{nil, bufferOf(codes)}, 0, 0, dictionary.(*array.Data)), nil
}

// adjoiningStrings gives a flat vector's strings in Arrow's form, if they lie end to end already.
func adjoiningStrings(v *vector.Vector) (offsets []int32, text []byte, ok bool) {
	offsets = make([]int32, v.Len+1)
	end := 0
	for i, span := range v.Spans[:v.Len] {
		if span.Len() > 0 && span.Offset() != end {
			return nil, nil, false
		}
		end += span.Len()
		offsets[i+1] = int32(end)
	}
	return offsets, v.Data[:end], end == int(offsets[v.Len])
}

// Viewer turns the records that [Lend] has made back into batches. It trusts them, and keeps its buffers between calls.
type Viewer struct {
	batch vector.Batch
	own   []vector.Vector
}

// View gives a batch that is valid until the next call, and only while the record's memory is unchanged.
func (w *Viewer) View(schema types.Schema, record arrow.RecordBatch) (batch *vector.Batch, err error) {
	defer fault.Recover(&err)
	w.own = memory.ExtendZero(w.own, len(schema))
	w.batch.Len, w.batch.Columns = int(record.NumRows()), w.batch.Columns[:0]
	for i, field := range schema {
		w.batch.Columns = append(w.batch.Columns, view(field.Type, record.Column(i), &w.own[i]))
	}
	return &w.batch, nil
}

// view fills in v if it can share a's memory, and otherwise returns a new vector.
func view(t types.Type, a arrow.Array, v *vector.Vector) *vector.Vector {
	n := a.Len()
	*v = vector.Vector{Type: t, Len: n, Class: vector.ClassOf(t), Nulls: v.Nulls[:0], Spans: v.Spans[:0]}
	switch a := a.(type) {
	case *array.Dictionary:
		v.Codes = a.Indices().(*array.Int32).Int32Values()
		v.Dict, v.DictID = fromArray(t, a.Dictionary()), vector.NewDictID()
	case *array.Int64:
		v.Ints = a.Int64Values()
	case *array.Timestamp:
		v.Ints = memory.View[int64](memory.Bytes(a.TimestampValues()))
	case *array.Float64:
		v.Floats = a.Float64Values()
	case interface {
		ValueOffsets() []int32
		ValueBytes() []byte
	}:
		offsets := a.ValueOffsets()
		v.Spans, v.Data = memory.Resize(v.Spans, n), a.ValueBytes()
		for i := range v.Spans {
			v.Spans[i] = vector.MakeSpan(int(offsets[i]-offsets[0]), int(offsets[i+1]-offsets[i]))
		}
	default:
		return fromArray(t, a)
	}
	if a.NullN() > 0 {
		v.Nulls = memory.Resize(v.Nulls, n)
		for i := range v.Nulls {
			v.Nulls[i] = a.IsNull(i)
		}
	}
	return v
}

// Package structs moves Go values into vectors and back.
//
// Reflection only compiles a plan for a type. The plan then runs a loop for each field over all
// rows, through pointers and offsets. Plans hold no state, so they are safe for concurrent use.
package structs

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// pointers locates one Go value in each row of a batch. Row i's value, called its cell, is at at[i] plus offset. A nil
// at[i] means that the row has no value. A struct's field has the same at as the struct, and a larger offset.
type pointers struct {
	at     []unsafe.Pointer
	offset uintptr
}

func cell[T any](c pointers, i int) *T { return (*T)(unsafe.Add(c.at[i], c.offset)) }

func (c pointers) value(t reflect.Type, i int) reflect.Value {
	return reflect.NewAt(t, unsafe.Add(c.at[i], c.offset)).Elem()
}

func (c pointers) field(offset uintptr) pointers { return pointers{c.at, c.offset + offset} }

func elementsOf(slice reflect.Value) pointers {
	return pointers{
		at: appendElements(make([]unsafe.Pointer, 0, slice.Len()), slice.UnsafePointer(), slice.Len(), slice.Type().Elem().Size()),
	}
}

func appendElements(at []unsafe.Pointer, first unsafe.Pointer, n int, size uintptr) []unsafe.Pointer {
	for i := range uintptr(n) {
		at = append(at, unsafe.Add(first, i*size))
	}
	return at
}

// Encoder copies Go values of one type into a column.
type Encoder struct {
	Type   types.Type
	goType reflect.Type
	encode encodeFunc
}

// NewEncoder finds the column type for t.
func NewEncoder(t reflect.Type) (*Encoder, error) {
	column, encode, err := compileEncoder(t, nil, typePath{name: t.String()})
	if err != nil {
		return nil, err
	}
	return &Encoder{column, t, encode}, nil
}

// Encode makes out the elements of a slice of the encoder's Go type.
func (e *Encoder) Encode(slice reflect.Value, out *vector.Vector) (err error) {
	defer fault.Recover(&err)
	checkElementType(slice, e.goType)
	out.Reset(e.Type, slice.Len())
	return e.encode(elementsOf(slice), out)
}

// checkElementType guards the pointer arithmetic against a slice of another type.
func checkElementType(slice reflect.Value, t reflect.Type) {
	if slice.Kind() != reflect.Slice || slice.Type().Elem() != t {
		panic(fault.New("INTERNAL_ERROR", "a %s is not a slice of %s", slice.Type(), t))
	}
}

// isRow reports whether the fields of t, or of what it points to, are columns.
func isRow(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && !isSingleValue(t)
}

// schema gives a struct's fields as columns, and any other type as one column, "value".
func (e *Encoder) schema() types.Schema {
	if isRow(e.goType) {
		return e.Type.Fields
	}
	return types.Schema{{Name: "value", Type: e.Type}}
}

// ToBatches copies a slice's elements into rows of SchemaOf their type. A nil pointer is a row of NULLs.
func ToBatches(slice reflect.Value) (types.Schema, []*vector.Batch, error) {
	e, err := NewEncoder(slice.Type().Elem())
	if err != nil {
		return nil, nil, err
	}
	var batches []*vector.Batch
	for at := 0; at < slice.Len(); at += vector.BatchRows {
		v := new(vector.Vector)
		if err := e.Encode(slice.Slice(at, min(slice.Len(), at+vector.BatchRows)), v); err != nil {
			return nil, nil, err
		}
		batch := &vector.Batch{Len: v.Len, Columns: []*vector.Vector{v}}
		if isRow(e.goType) {
			batch.Columns = v.Children
		}
		batches = append(batches, batch)
	}
	return e.schema(), batches, nil
}

// Decoder copies a column into Go values of one type. They share no memory with the column.
type Decoder struct {
	Nullable bool // the Go type can hold NULL
	goType   reflect.Type
	decode   decodeFunc
}

// NewDecoder checks that a column of type from suits t. Timestamps come out in zone.
func NewDecoder(t reflect.Type, from types.Type, zone *time.Location) (*Decoder, error) {
	decode, err := compileDecoder(t, from, typePath{name: "a value", zone: zone})
	if err != nil {
		return nil, err
	}
	return &Decoder{isNullable(t), t, decode}, nil
}

// Decode overwrites the first v.Len elements of a slice of the decoder's Go type.
func (d *Decoder) Decode(v *vector.Vector, slice reflect.Value) (err error) {
	defer fault.Recover(&err)
	checkElementType(slice, d.goType)
	slice = slice.Slice(0, v.Len)
	slice.Clear()
	return d.decode(v, vector.AllRows(v.Len), elementsOf(slice))
}

// RowDecoder copies rows into Go values.
type RowDecoder struct {
	decoder Decoder
	row     types.Type // void if the rows' one column is the value
}

// NewRowDecoder suits a struct, a pointer to one, []any, map[string]any, or, for one column, its value.
func NewRowDecoder(t reflect.Type, schema types.Schema, zone *time.Location) (*RowDecoder, error) {
	d := &RowDecoder{decoder: Decoder{goType: t}}
	var err error
	switch {
	case isRow(t) || t == anySlice || t == anyMap:
		d.row = types.Struct(schema...)
		d.decoder.decode, err = compileDecoder(t, d.row, typePath{zone: zone})
		if err == nil || len(schema) != 1 || schema[0].Type.Kind != types.KindStruct {
			return d, err
		}
		// The struct may be meant for the one column, rather than for the row.
		if decode, notMeant := compileDecoder(t, schema[0].Type, typePath{zone: zone}.column(schema[0].Name)); notMeant == nil {
			return &RowDecoder{decoder: Decoder{goType: t, decode: decode}}, nil
		}
	case len(schema) == 1:
		d.decoder.decode, err = compileDecoder(t, schema[0].Type, typePath{zone: zone}.column(schema[0].Name))
	default:
		err = fault.New("UNSUPPORTED_DESERIALIZER.FIELD_NUMBER_MISMATCH",
			"a %s holds one column, and there are %d (%s); use a struct, or select one", t, len(schema), schema)
	}
	return d, err
}

// Append adds a batch's rows to a settable slice. After an error the slice has its old length.
func (d *RowDecoder) Append(slice reflect.Value, batch *vector.Batch) error {
	v := &vector.Vector{Type: d.row, Class: vector.Structs, Len: batch.Len, Children: batch.Columns}
	if d.row.Kind == types.KindNull {
		v = batch.Columns[0]
	}
	at := slice.Len()
	if slice.Cap() < at+batch.Len {
		slice.Grow(max(at, batch.Len)) // append's own growth, a quarter at a time, would copy the rows five times
	}
	if err := d.decoder.Decode(v, slice.Slice(at, at+batch.Len)); err != nil {
		return err
	}
	slice.SetLen(at + batch.Len)
	return nil
}

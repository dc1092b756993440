package structs

import (
	"database/sql"
	"reflect"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// decodeFunc sets each cell, which exists and is zero, to its row of v.
type decodeFunc func(v *vector.Vector, rows []int32, c pointers) error

// compileDecoder builds the decoder of a Go type. It handles dictionaries and NULLs itself, so that the decoders of
// single types see only non-NULL values in flat vectors.
func compileDecoder(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	var decode decodeFunc
	scans := !isSQLNull(t) && implements[sql.Scanner](t)
	if scans || from.Kind != types.KindNull {
		var err error
		if decode, err = compileValues(t, from, at); err != nil {
			return nil, err
		}
	}
	nullable := isNullable(t)
	return func(v *vector.Vector, rows []int32, c pointers) error {
		if v.Dict != nil {
			codes := make([]int32, len(rows))
			vector.Gather(codes, v.Codes, rows)
			v, rows = v.Dict, codes
		}
		if len(v.Nulls) > 0 && !scans {
			present := make([]int32, 0, len(rows))
			places := make([]unsafe.Pointer, 0, len(rows))
			for i, row := range rows {
				if !v.Nulls[row] {
					present, places = append(present, row), append(places, c.at[i])
				} else if !nullable {
					return fault.New("NOT_NULL_ASSERT_VIOLATION",
						"%s is NULL, which a %s cannot hold; use *%[2]s or sql.Null[%[2]s]", at.name, t)
				}
			}
			rows, c.at = present, places
		}
		if len(rows) == 0 {
			return nil
		}
		return decode(v, rows, c)
	}, nil
}

func compileValues(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	switch kind := t.Kind(); {
	case from.Kind == types.KindVariant:
		return decodeVariant(t, at), nil
	case kind == reflect.Pointer && t.Elem() != t:
		return decodePointer(t.Elem(), from, at)
	case isSQLNull(t):
		decode, err := compileDecoder(t.Field(0).Type, from, at)
		valid := t.Field(1).Offset
		return func(v *vector.Vector, rows []int32, c pointers) error {
			for i := range rows {
				*cell[bool](c.field(valid), i) = true
			}
			return decode(v, rows, c)
		}, err
	case implements[sql.Scanner](t):
	case from.Kind == types.KindStruct && kind == reflect.Struct:
		return decodeStruct(t, from, at)
	case from.Kind == types.KindArray && (kind == reflect.Slice || kind == reflect.Array):
		return decodeList(t, from, at)
	case from.Kind == types.KindMap && kind == reflect.Map:
		return decodeMap(t, from, at)
	}
	return decodeValue(t, from, at)
}

func makeSlice(element reflect.Type, n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(element), n, n)
}

func decodePointer(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	decode, err := compileDecoder(t, from, at)
	return func(v *vector.Vector, rows []int32, c pointers) error {
		targets := elementsOf(makeSlice(t, len(rows))) // one allocation serves the batch
		for i, target := range targets.at {
			*cell[unsafe.Pointer](c, i) = target
		}
		return decode(v, rows, targets)
	}, err
}

func decodeStruct(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	fields, err := fieldsOf(t)
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(fields))
	decoders := make([]decodeFunc, len(fields))
	for i, f := range fields {
		if columns[i], err = f.find(t, from.Fields); err != nil {
			return nil, err
		}
		column := from.Fields[columns[i]]
		if decoders[i], err = compileDecoder(f.Type, column.Type, at.column(column.Name)); err != nil {
			return nil, err
		}
	}
	return func(v *vector.Vector, rows []int32, c pointers) error {
		for i, decode := range decoders {
			if err := decode(v.Children[columns[i]], rows, c.field(fields[i].Offset)); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// elementRows lists the rows of v's children that some of its own cover.
func elementRows(v *vector.Vector, rows []int32) []int32 {
	var elements []int32
	for _, row := range rows {
		for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
			elements = append(elements, int32(i))
		}
	}
	return elements
}

func decodeList(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	decode, err := compileDecoder(t.Elem(), from.Element(), at.column("element"))
	size := t.Elem().Size()
	if t.Kind() == reflect.Array {
		return func(v *vector.Vector, rows []int32, c pointers) error {
			var places []unsafe.Pointer
			for i, row := range rows {
				if n := v.Spans[row].Len(); n != t.Len() {
					return fault.New("CAST_OVERFLOW", "%s has %d elements, which do not fit a %s", at.name, n, t)
				}
				places = appendElements(places, unsafe.Add(c.at[i], c.offset), t.Len(), size)
			}
			return decode(v.Children[0], elementRows(v, rows), pointers{at: places})
		}, err
	}
	return func(v *vector.Vector, rows []int32, c pointers) error {
		elements := elementRows(v, rows)
		all, start := makeSlice(t.Elem(), len(elements)+1), uintptr(0) // the spare one keeps an empty last slice inside it
		for i, row := range rows {
			n := v.Spans[row].Len()
			*cell[sliceHeader](c, i) = sliceHeader{unsafe.Add(all.UnsafePointer(), start*size), n, n}
			start += uintptr(n)
		}
		return decode(v.Children[0], elements, elementsOf(all.Slice(0, len(elements))))
	}, err
}

type sliceHeader struct {
	first            unsafe.Pointer
	length, capacity int
}

func decodeMap(t reflect.Type, from types.Type, at typePath) (decodeFunc, error) {
	decodeKeys, err := compileDecoder(t.Key(), from.Key(), at.column("key"))
	if err != nil {
		return nil, err
	}
	decodeValues, err := compileDecoder(t.Elem(), from.Value(), at.column("value"))
	return func(v *vector.Vector, rows []int32, c pointers) error {
		entries := elementRows(v, rows)
		keys := makeSlice(t.Key(), len(entries))
		values := makeSlice(t.Elem(), len(entries))
		if err := decodeKeys(v.Children[0], entries, elementsOf(keys)); err != nil {
			return err
		}
		if err := decodeValues(v.Children[1], entries, elementsOf(values)); err != nil {
			return err
		}
		next := 0
		for i, row := range rows {
			m := reflect.MakeMapWithSize(t, v.Spans[row].Len())
			for range v.Spans[row].Len() {
				m.SetMapIndex(keys.Index(next), values.Index(next))
				next++
			}
			c.value(t, i).Set(m)
		}
		return nil
	}, err
}

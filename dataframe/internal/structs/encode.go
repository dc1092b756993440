package structs

import (
	"database/sql/driver"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// encodeFunc fills out, which has been reset to a row for each cell. A missing cell is NULL.
type encodeFunc func(c pointers, out *vector.Vector) error

// compileEncoder gives t's column type, which is declared if that is set.
func compileEncoder(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	if slices.Contains(at.within, t) {
		return types.Null, nil, fault.New("CIRCULAR_CLASS_REFERENCE",
			"%s contains itself, so it has no column type; leave that field out with the tag `shoal:\"-\"`", t)
	}
	at.within = append(slices.Clip(at.within), t)
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return encodeThrough(t.Elem(), declared, at, func(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) })
	case isSQLNull(t):
		valid := t.Field(1).Offset
		return encodeThrough(t.Field(0).Type, declared, at, func(p unsafe.Pointer) unsafe.Pointer {
			if !*(*bool)(unsafe.Add(p, valid)) {
				return nil
			}
			return p
		})
	case isStoredAsVariant(t, declared):
		return types.Variant, encodeVariant(t, at), nil
	case implements[driver.Valuer](t) || isTextMarshaler(t) || isBytes(t) && (declared == nil || declared.Kind != types.KindArray):
	case kind == reflect.Struct:
		return encodeStruct(t, declared, at)
	case kind == reflect.Slice || kind == reflect.Array:
		return encodeList(t, declared, at)
	case kind == reflect.Map:
		return encodeMap(t, declared, at)
	}
	return encodeValue(t, declared, at)
}

func typeMismatch(t reflect.Type, declared types.Type, at typePath) error {
	return fault.New("DATATYPE_MISMATCH", "%s is a %s, which cannot be stored as %s", at.name, t, declared)
}

// encodeThrough encodes what follow finds in each cell, which is nil for NULL.
func encodeThrough(
	t reflect.Type, declared *types.Type, at typePath, follow func(unsafe.Pointer) unsafe.Pointer,
) (types.Type, encodeFunc, error) {
	column, encode, err := compileEncoder(t, declared, at)
	return column, func(c pointers, out *vector.Vector) error {
		inner := make([]unsafe.Pointer, len(c.at))
		for i, p := range c.at {
			if p != nil {
				inner[i] = follow(unsafe.Add(p, c.offset))
			}
		}
		return encode(pointers{at: inner}, out)
	}, err
}

func encodeStruct(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	fields, err := fieldsOf(t)
	if err != nil {
		return types.Null, nil, err
	}
	if declared != nil && (declared.Kind != types.KindStruct || len(declared.Fields) != len(fields)) {
		return types.Null, nil, typeMismatch(t, *declared, at)
	}
	columns := make([]types.Field, len(fields))
	encoders := make([]encodeFunc, len(fields))
	for i, f := range fields {
		columns[i].Name = f.columnName()
		if declared != nil {
			columns[i].Name = declared.Fields[i].Name
			f.declared = &declared.Fields[i].Type
		}
		at.name = "the field " + t.String() + "." + f.Name
		if columns[i].Type, encoders[i], err = compileEncoder(f.Type, f.declared, at); err != nil {
			return types.Null, nil, err
		}
	}
	return types.Struct(columns...), func(c pointers, out *vector.Vector) error {
		for i, p := range c.at {
			if p == nil {
				out.SetNull(i)
			}
		}
		for i, encode := range encoders {
			if err := encode(c.field(fields[i].Offset), out.Children[i]); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// encodeParts compiles the element of a list, or the key and the value of a map.
func encodeParts(
	t reflect.Type, kind types.Kind, declared *types.Type, at typePath, parts ...reflect.Type,
) ([]types.Type, []encodeFunc, error) {
	if declared != nil && declared.Kind != kind {
		return nil, nil, typeMismatch(t, *declared, at)
	}
	columns := make([]types.Type, len(parts))
	encoders := make([]encodeFunc, len(parts))
	for i, part := range parts {
		var want *types.Type
		if declared != nil {
			want = &declared.Fields[i].Type
		}
		var err error
		if columns[i], encoders[i], err = compileEncoder(part, want, at); err != nil {
			return nil, nil, err
		}
	}
	return columns, encoders, nil
}

func setSpan(out *vector.Vector, row, offset, length int) {
	if length > vector.MaxSpan {
		panic(vector.ErrTooLong)
	}
	out.Spans[row] = vector.MakeSpan(offset, length)
}

func encodeChild(encode encodeFunc, c pointers, child *vector.Vector) error {
	child.Reset(child.Type, len(c.at))
	return encode(c, child)
}

func encodeList(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	columns, encoders, err := encodeParts(t, types.KindArray, declared, at, t.Elem())
	if err != nil {
		return types.Null, nil, err
	}
	size, isArray := t.Elem().Size(), t.Kind() == reflect.Array
	return types.Array(columns[0]), func(c pointers, out *vector.Vector) error {
		var elements []unsafe.Pointer
		for i, p := range c.at {
			var first unsafe.Pointer
			var n int
			if p != nil && isArray {
				first, n = unsafe.Add(p, c.offset), t.Len()
			} else if p != nil {
				header := *cell[[]byte](c, i) // every slice has the same header
				first, n = unsafe.Pointer(unsafe.SliceData(header)), len(header)
			}
			if first == nil {
				out.SetNull(i)
			}
			setSpan(out, i, len(elements), n)
			elements = appendElements(elements, first, n, size)
		}
		return encodeChild(encoders[0], pointers{at: elements}, out.Children[0])
	}, nil
}

func encodeMap(t reflect.Type, declared *types.Type, at typePath) (types.Type, encodeFunc, error) {
	columns, encoders, err := encodeParts(t, types.KindMap, declared, at, t.Key(), t.Elem())
	if err != nil {
		return types.Null, nil, err
	}
	return types.Map(columns[0], columns[1]), func(c pointers, out *vector.Vector) error {
		total := 0
		for i, p := range c.at {
			if p == nil || c.value(t, i).IsNil() {
				out.SetNull(i)
				continue
			}
			setSpan(out, i, total, c.value(t, i).Len())
			total += out.Spans[i].Len()
		}
		keys := reflect.MakeSlice(reflect.SliceOf(t.Key()), total, total)
		values := reflect.MakeSlice(reflect.SliceOf(t.Elem()), total, total)
		var entry reflect.MapIter
		for i, span := range out.Spans {
			if span.Len() > 0 {
				entry.Reset(c.value(t, i))
			}
			for j := span.Offset(); j < span.End() && entry.Next(); j++ {
				keys.Index(j).SetIterKey(&entry)
				values.Index(j).SetIterValue(&entry)
			}
		}
		// Entries go in the order of their keys, so that equal maps give equal columns.
		unsorted := vector.New(columns[0], total)
		keyCells := elementsOf(keys)
		valueCells := elementsOf(values)
		if err := encoders[0](keyCells, unsorted); err != nil {
			return err
		}
		order := slices.Clone(vector.AllRows(total))
		if err := sortKeys(order, unsorted, out.Spans, at); err != nil {
			return err
		}
		out.Children[0].AppendRows(unsorted, order)
		vector.Gather(keyCells.at, valueCells.at, order)
		return encodeChild(encoders[1], keyCells, out.Children[1])
	}, nil
}

func sortKeys(order []int32, keys *vector.Vector, maps []vector.Span, at typePath) error {
	if keys.HasNull() {
		return fault.New("NULL_MAP_KEY", "%s has a nil key", at.name)
	}
	compare := func(a, b int32) int { return vector.Compare(keys, int(a), keys, int(b)) }
	for _, span := range maps {
		entries := order[span.Offset():span.End()]
		slices.SortFunc(entries, compare)
		for i := 1; i < len(entries); i++ {
			if compare(entries[i-1], entries[i]) == 0 {
				return fault.New("DUPLICATED_MAP_KEY", "%s has two keys that are equal as %s", at.name, keys.Type)
			}
		}
	}
	return nil
}

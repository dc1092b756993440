package structs

import (
	"database/sql/driver"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Literal types one Go value as a column of them would be typed. An int is the exception: as in
// SQL text and PySpark, it is an int if it fits one, and otherwise a bigint.
func Literal(x any) (types.Type, vector.Value, error) {
	switch x := x.(type) {
	case nil:
		return types.Null, vector.Null, nil
	case string:
		return types.String, vector.Value{Text: x}, nil
	case int64:
		return types.Long, vector.Value{Int: x}, nil
	case float64:
		return types.Double, vector.Value{Float: x}, nil
	case int:
		if x >= math.MinInt32 && x <= math.MaxInt32 {
			return types.Int, vector.Value{Int: int64(x)}, nil
		}
	case []any:
		return mixedList(x)
	}
	t := reflect.TypeOf(x)
	if valuer, ok := x.(driver.Valuer); ok && t.Kind() != reflect.Pointer && !isSQLNull(t) {
		stored, err := valuer.Value()
		if _, again := stored.(driver.Valuer); err != nil || !again {
			column, value, unsuitable := Literal(stored)
			if err != nil {
				unsuitable = refused(typePath{name: t.String()}, err)
			}
			return column, value, unsuitable
		}
	}
	e, err := NewEncoder(t)
	if err != nil {
		return types.Null, vector.Null, err
	}
	var v vector.Vector
	if err := e.Encode(reflect.Append(reflect.MakeSlice(reflect.SliceOf(t), 0, 1), reflect.ValueOf(x)), &v); err != nil {
		return types.Null, vector.Null, err
	}
	return e.Type, v.Value(0), nil
}

// mixedList needs elements of one type, though integers may differ in width and any may be nil.
func mixedList(items []any) (types.Type, vector.Value, error) {
	element, list := types.Null, vector.Value{}
	for _, item := range items {
		t, value, err := Literal(item)
		switch {
		case err != nil:
			return types.Null, vector.Null, err
		case element.Kind == types.KindNull, element.IntegerFitsIn(t):
			element = t
		case t.Kind != types.KindNull && !t.Equal(element) && (!t.IsIntegral() || !element.IsIntegral()):
			return types.Null, vector.Null, fault.New("DATATYPE_MISMATCH.DATA_DIFF_TYPES", "a slice holds both %s and %s", element, t)
		}
		list.Items = append(list.Items, value)
	}
	return types.Array(element), list, nil
}

// Natural is a row of any vector as the Go value that suits it best: nil, bool, int64, float64,
// string, []byte, time.Time, time.Duration, []any or map[string]any. A decimal is its exact digits
// as a string. An interval that a Duration cannot hold, and a map's key, are formatted as in SQL.
func Natural(v *vector.Vector, row int, zone *time.Location) any {
	v, row = v.Entry(row)
	switch t := v.Type; {
	case v.IsNull(row):
		return nil
	case t.Kind == types.KindBoolean:
		return v.Bools[row]
	case t.IsIntegral():
		return v.Ints[row]
	case t.IsFloating():
		return v.Floats[row]
	case t.Kind == types.KindDecimal:
		return string(decimal.Append(nil, v.Decimal(row), int(t.Scale)))
	case t.Kind == types.KindString:
		return string(v.Bytes(row))
	case t.Kind == types.KindBinary:
		return append([]byte{}, v.Bytes(row)...)
	case t.IsDatetime():
		return timeOf(t.Kind, v.Ints[row], zone)
	case t.Kind == types.KindDayTime && fitsDuration(v.Ints[row]):
		return time.Duration(v.Ints[row]) * time.Microsecond
	case t.Kind == types.KindVariant:
		return naturalVariant(variant.At(v, row), zone, 0)
	case t.Kind == types.KindArray:
		items := slices.Grow([]any{}, v.Spans[row].Len())
		for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
			items = append(items, Natural(v.Children[0], i, zone))
		}
		return items
	case t.Kind == types.KindMap:
		entries := make(map[string]any, v.Spans[row].Len())
		for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
			entries[string(appendText(nil, v.Children[0], i, zone))] = Natural(v.Children[1], i, zone)
		}
		return entries
	case t.Kind == types.KindStruct:
		fields := make(map[string]any, len(t.Fields))
		for i, field := range t.Fields {
			fields[field.Name] = Natural(v.Children[i], row, zone)
		}
		return fields
	}
	return string(appendText(nil, v, row, zone))
}

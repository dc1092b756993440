package structs

import (
	"reflect"
	"sync"
)

// Size estimates the bytes of memory that a slice of rows holds. The rows' type must be one that [ToBatches] takes.
func Size(rows reflect.Value) int64 { return indirectSize(rows) }

// indirectSize counts what a value points to.
func indirectSize(v reflect.Value) (size int64) {
	switch v.Kind() {
	case reflect.String:
		return int64(v.Len())
	case reflect.Pointer:
		if !v.IsNil() {
			return int64(v.Type().Elem().Size()) + indirectSize(v.Elem())
		}
	case reflect.Slice:
		item := v.Type().Elem()
		size = int64(v.Len()) * int64(item.Size())
		for i := 0; i < v.Len() && item.Kind() > reflect.Complex128; i++ { // The lower kinds are plain numbers.
			size += indirectSize(v.Index(i))
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			size += int64(v.Type().Key().Size()+v.Type().Elem().Size()) + indirectSize(entry.Key()) + indirectSize(entry.Value())
		}
	case reflect.Struct:
		for _, i := range storedFields(v.Type()) {
			size += indirectSize(v.Field(i))
		}
	}
	return size
}

var storedFieldsByType sync.Map

// storedFields lists the positions of the fields that become columns. It remembers them, as Size runs for every row.
func storedFields(t reflect.Type) (positions []int) {
	if known, found := storedFieldsByType.Load(t); found {
		return known.([]int)
	}
	for i := 0; i < t.NumField() && (isRow(t) || isSQLNull(t)); i++ {
		if f := t.Field(i); f.Tag.Get("shoal") != "-" && (f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct) {
			positions = append(positions, i)
		}
	}
	storedFieldsByType.Store(t, positions)
	return positions
}

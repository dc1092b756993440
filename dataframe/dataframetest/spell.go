package dataframetest

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// spell writes a Go value so that equal data reads alike, whatever its pointers and time zones.
func spell(v reflect.Value) string {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return "NULL"
	}
	if spelled, ok := spellByMethod(v); ok {
		return spelled
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return spell(v.Elem())
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', 12, 64)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, spell(key)+": "+spell(value))
		}
		slices.Sort(parts)
	case reflect.Struct:
		for field, value := range v.Fields() {
			parts = append(parts, field.Name+": "+spell(value))
		}
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// spellByMethod spells the types whose fields are not their data.
func spellByMethod(v reflect.Value) (string, bool) {
	if !v.CanInterface() {
		return "", false
	}
	switch value := v.Interface().(type) {
	case time.Time:
		return value.UTC().Format(time.RFC3339Nano), true
	case driver.Valuer:
		plain, err := value.Value()
		return spell(reflect.ValueOf(plain)), err == nil
	}
	return "", false
}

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

// formatValue writes a Go value so that equal data reads alike, whatever its pointers and time zones.
func formatValue(v reflect.Value) string {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return "NULL"
	}
	if formatted, ok := formatByMethod(v); ok {
		return formatted
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return formatValue(v.Elem())
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', 12, 64)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, formatValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, formatValue(key)+": "+formatValue(value))
		}
		slices.Sort(parts)
	case reflect.Struct:
		for field, value := range v.Fields() {
			parts = append(parts, field.Name+": "+formatValue(value))
		}
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// formatByMethod formats the types whose fields are not their data.
func formatByMethod(v reflect.Value) (string, bool) {
	if !v.CanInterface() {
		return "", false
	}
	switch value := v.Interface().(type) {
	case time.Time:
		return value.UTC().Format(time.RFC3339Nano), true
	case driver.Valuer:
		plain, err := value.Value()
		return formatValue(reflect.ValueOf(plain)), err == nil
	}
	return "", false
}

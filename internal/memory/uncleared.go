package memory

import (
	"reflect"
	"strings"
	"unsafe"
)

// smallestUncleared is the size from which Go gives a slice pages of its own.
const smallestUncleared = 32<<10 + 1

// Uncleared is [Make] for a caller that writes each element before anything reads it. Until then the elements hold
// whatever the process had in that memory, which must never become a value, not even one under a NULL.
//
// Clearing a large slice costs a pass over it and a fault for each of its pages, all on one core. Without that, spare
// capacity takes no memory, and workers that fill parts of one slice share its faults.
func Uncleared[T any](length, capacity int) []T {
	size := capacity * int(unsafe.Sizeof(*new(T)))
	if size < smallestUncleared || !isNumeric(reflect.TypeFor[T]()) {
		return Make[T](length, capacity)
	}
	// A Builder is the standard library's only way to allocate without clearing. Its string is never used as one,
	// and an allocation of this size begins on a page, so it is aligned for any T.
	var builder strings.Builder
	builder.Grow(size)
	builder.WriteByte(0)
	bytes := unsafe.Slice(unsafe.StringData(builder.String()), size)
	if size >= hugePage {
		adviseHuge(bytes)
	}
	return View[T](bytes)[:length]
}

// isNumeric reports whether any bytes make a valid value of a type, which is not so for booleans and pointers.
func isNumeric(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64
	}
	for field := range t.Fields() {
		if !isNumeric(field.Type) {
			return false
		}
	}
	return true
}

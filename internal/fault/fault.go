// Package fault holds the one error type that users see, with Spark's error classes.
package fault

import (
	"errors"
	"fmt"
	"reflect"
)

// Error is a failure of a query. It says what failed, where, and what to do.
//
// Users know it as dataframe.Error. That type has the same fields, so a pointer to either converts to the other.
type Error struct {
	Class   string // Spark's error class, such as DIVIDE_BY_ZERO
	Site    string // the caller's file and line, or a place in SQL text; may be empty
	Message string
	Cause   error // may be nil
}

// New makes an Error. A %w in format becomes its cause.
func New(class, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Class: class, Message: err.Error(), Cause: errors.Unwrap(err)}
}

// Unsupported refuses a feature by name.
func Unsupported(format string, args ...any) *Error {
	return New("UNSUPPORTED_FEATURE", format+" is not supported", args...)
}

// From returns err as an Error, giving it class if it has none. It may be changed freely.
func From(err error, class string) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		duplicate := *known
		return &duplicate
	}
	return &Error{Class: class, Message: err.Error(), Cause: err}
}

func (e *Error) Error() string {
	if e.Site == "" {
		return fmt.Sprintf("[%s] %s", e.Class, e.Message)
	}
	return fmt.Sprintf("[%s] %s: %s", e.Class, e.Site, e.Message)
}

func (e *Error) Unwrap() error { return e.Cause }

// Is lets errors.Is match a [Category].
func (e *Error) Is(target error) bool {
	category, ok := target.(*Category)
	return ok && category.contains(e.Class)
}

// As lets errors.As treat an Error and a dataframe.Error as each other. This package lies below dataframe and cannot
// name that type, so it asks whether the pointer converts.
func (e *Error) As(target any) bool {
	slot, pointer := reflect.ValueOf(target).Elem(), reflect.ValueOf(e)
	if slot.Kind() != reflect.Pointer || !pointer.CanConvert(slot.Type()) {
		return false
	}
	slot.Set(pointer.Convert(slot.Type()))
	return true
}

// Recover, when deferred, turns a panic into *err, so that one query cannot end its host.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		*err = New("INTERNAL_ERROR", "%v (in %s)", cause, panicSite())
	}
}

package dataframe

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
)

// Error is what every action fails with. Test for the common kinds with [errors.Is] and a value such as
// [ErrTableNotFound], and get at the fields with [errors.As].
type Error struct {
	Class   string // Spark's error class, such as DIVIDE_BY_ZERO
	Site    string // the line of Go or the place in SQL that caused it; may be empty
	Message string // what failed, and what to do about it
	Cause   error  // the error behind it, such as the one that a UDF returned; may be nil
}

// Error gives the class in brackets, the site and the message.
func (e *Error) Error() string { return (*fault.Error)(e).Error() }

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// Is matches this package's Err values by the error's class. A missing path, table or schema also matches
// [fs.ErrNotExist], and one that is in the way matches [fs.ErrExist].
func (e *Error) Is(target error) bool {
	internal := (*fault.Error)(e)
	switch target {
	case fs.ErrNotExist:
		return internal.Is(ErrPathNotFound) || internal.Is(ErrTableNotFound) || internal.Is(ErrSchemaNotFound)
	case fs.ErrExist:
		return internal.Is(ErrAlreadyExists)
	case ErrCommitUnknown: // Delta has one class for all failed commits, and marks these by their cause.
		return internal.Is(target) || errors.Is(e.Cause, delta.ErrUnknownOutcome)
	}
	return internal.Is(target)
}

// As lets the engine recognise an Error that comes back to it, as from a UDF. Programs call [errors.As].
func (e *Error) As(target any) bool { return (*fault.Error)(e).As(target) }

// These are the kinds of failure that a program may want to handle. Each is a target for [errors.Is], and matches every
// [Error] of the classes that it lists. A cancelled action matches its context's error.
var (
	ErrPathNotFound     = fault.NewCategory("path not found", "PATH_NOT_FOUND")
	ErrTableNotFound    = fault.NewCategory("table or view not found", "TABLE_OR_VIEW_NOT_FOUND", "DELTA_TABLE_NOT_FOUND")
	ErrSchemaNotFound   = fault.NewCategory("schema not found", "SCHEMA_NOT_FOUND")
	ErrFunctionNotFound = fault.NewCategory("function not found", "UNRESOLVED_ROUTINE", "ROUTINE_NOT_FOUND")
	ErrColumnNotFound   = fault.NewCategory("column not found",
		"UNRESOLVED_COLUMN", "COLUMN_NOT_FOUND", "FIELD_NOT_FOUND", "UNRESOLVED_USING_COLUMN_FOR_JOIN")
	ErrVersionNotFound = fault.NewCategory("table version not found",
		"DELTA_VERSION_NOT_FOUND", "DELTA_TIMESTAMP_GREATER_THAN_COMMIT", "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION")
	ErrAlreadyExists = fault.NewCategory("already exists",
		"PATH_ALREADY_EXISTS", "LOCATION_ALREADY_EXISTS", "TABLE_OR_VIEW_ALREADY_EXISTS",
		"TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "SCHEMA_ALREADY_EXISTS", "ROUTINE_ALREADY_EXISTS")

	ErrSyntax = fault.NewCategory("syntax error",
		"PARSE_SYNTAX_ERROR", "PARSE_EMPTY_STATEMENT", "INVALID_SQL_SYNTAX", "UNCLOSED_BRACKETED_COMMENT", "TRAILING_COMMA_IN_SELECT")
	ErrTypeMismatch = fault.NewCategory("type mismatch", "DATATYPE_MISMATCH", "INCOMPATIBLE_COLUMN_TYPE", "INCOMPATIBLE_DATA_FOR_TABLE")
	ErrUnsupported  = fault.NewCategory("unsupported feature",
		"UNSUPPORTED_FEATURE", "DELTA_UNSUPPORTED_FEATURES_FOR_READ", "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE")

	ErrDivideByZero = fault.NewCategory("division by zero", "DIVIDE_BY_ZERO", "REMAINDER_BY_ZERO", "INTERVAL_DIVIDED_BY_ZERO")
	ErrOverflow     = fault.NewCategory("overflow",
		"ARITHMETIC_OVERFLOW", "CAST_OVERFLOW", "NUMERIC_VALUE_OUT_OF_RANGE", "DATETIME_OVERFLOW", "INTERVAL_ARITHMETIC_OVERFLOW")
	ErrMalformedValue = fault.NewCategory("malformed value", "CAST_INVALID_INPUT", "CANNOT_PARSE_TIMESTAMP", "MALFORMED_RECORD_IN_PARSING")
	ErrConstraint     = fault.NewCategory("constraint violated",
		"DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES", "NOT_NULL_ASSERT_VIOLATION")

	// ErrConflict says that another writer got in the way. The statement may be run again.
	ErrConflict = fault.NewCategory("conflict with another writer",
		"DELTA_CONCURRENT_APPEND", "DELTA_CONCURRENT_DELETE_READ", "DELTA_CONCURRENT_DELETE_DELETE", "DELTA_CONCURRENT_TRANSACTION",
		"DELTA_METADATA_CHANGED", "CONCURRENT_WRITE")
	// ErrCommitUnknown says that a write may or may not have taken effect. Look at the table before you run it again.
	ErrCommitUnknown = fault.NewCategory("the commit's outcome is unknown", "COMMIT_STATE_UNKNOWN")

	ErrMemoryLimit   = fault.NewCategory("memory limit exceeded", "MEMORY_LIMIT_EXCEEDED")
	ErrSessionClosed = fault.NewCategory("session closed", "SESSION_CLOSED")
)

const (
	packagePath  = "github.com/shoal-engine/shoal/dataframe"
	notebookPath = "github.com/shoal-engine/shoal/cmd/shoal/internal/"
)

// caller is the innermost line of the user's own code.
func caller() logical.Site {
	var callers [12]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "reflect.") || strings.HasPrefix(frame.Function, notebookPath) {
			break // A notebook's cell has no compiled line.
		}
		if strings.HasPrefix(frame.Function, "golang.org/x/sync/errgroup.") {
			break // Work that the library has started by itself has no line of the user.
		}
		if !isLibraryFunction(frame.Function) {
			return logical.Site{File: filepath.Base(frame.File), Line: int32(frame.Line)}
		}
	}
	return logical.Site{}
}

// isLibraryFunction reports whether a function is in one of the packages that users call.
func isLibraryFunction(name string) bool {
	return slices.ContainsFunc([]string{".", "/functions.", "/dataframetest.", "/backfill."}, func(subpackage string) bool {
		return strings.HasPrefix(name, packagePath+subpackage)
	})
}

// located returns err as an *Error that names a line of Go, before any place in SQL that it names.
func located(err error, site logical.Site) error {
	if err == nil {
		return nil
	}
	class := "EXECUTION_FAILED"
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		class = "OPERATION_CANCELED"
	}
	e := fault.From(err, class)
	e.Message = sql.RedactMessage(e.Message)
	switch {
	case e.Site == "":
		e.Site = site.String()
	case site.Line > 0 && strings.HasPrefix(e.Site, "line "):
		e.Site = site.String() + ": " + e.Site
	}
	return (*Error)(e)
}

// misuse is an error in how the user called the builder.
func misuse(format string, args ...any) error {
	return located(fault.New("INVALID_PARAMETER_VALUE", format, args...), caller())
}

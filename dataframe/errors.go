package dataframe

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Error is what every action fails with. Its Class is Spark's error class, such as DIVIDE_BY_ZERO,
// its Site is the line of Go or the place in SQL that caused it, its Message says the rest,
// and it unwraps to its cause.
type Error = fault.Error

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
	return e
}

// misuse is an error in how the user called the builder.
func misuse(format string, args ...any) error {
	return located(fault.New("INVALID_PARAMETER_VALUE", format, args...), caller())
}

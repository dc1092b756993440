package fault

import (
	"errors"
	"slices"
)

// HasClass reports whether err is, or wraps, an Error of one of the given classes.
func HasClass(err error, classes ...string) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(classes, known.Class)
}

package fault

import (
	"errors"
	"slices"
	"strings"
)

// HasClass reports whether err is, or wraps, an Error of one of the given classes.
func HasClass(err error, classes ...string) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(classes, known.Class)
}

// Category is a target for errors.Is, which matches every Error of certain classes.
type Category struct {
	description string
	classes     []string
}

// NewCategory groups classes. Each includes its subclasses, as DATATYPE_MISMATCH includes DATATYPE_MISMATCH.DATA_DIFF_TYPES.
func NewCategory(description string, classes ...string) error { return &Category{description, classes} }

func (c *Category) Error() string { return c.description }

func (c *Category) contains(class string) bool {
	mainClass, _, _ := strings.Cut(class, ".")
	return slices.Contains(c.classes, mainClass)
}

package dataframe

import (
	"cmp"
	"math"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// The edges of a window's frame. Any other negative number precedes the row, and a positive one follows it.
const (
	UnboundedPreceding int64 = math.MinInt64
	CurrentRow         int64 = 0
	UnboundedFollowing int64 = math.MaxInt64
)

// WindowSpec says which rows a window function sees. The zero WindowSpec is all of them.
type WindowSpec struct {
	spec logical.WindowSpec
	err  error
}

// Window starts a window: Window().PartitionBy("shop").OrderBy("day").
func Window() WindowSpec { return WindowSpec{} }

// PartitionBy keeps rows with different keys apart.
func (w WindowSpec) PartitionBy(keys ...any) WindowSpec {
	partitionBy, err := terms(columns(keys))
	w.spec.PartitionBy, w.err = partitionBy, cmp.Or(w.err, err)
	return w
}

// OrderBy orders each partition. The frame then ends with the row's peers, unless another is set.
func (w WindowSpec) OrderBy(keys ...any) WindowSpec {
	orderBy, err := terms(columns(keys))
	w.spec.OrderBy, w.err = orderBy, cmp.Or(w.err, err)
	return w
}

// RowsBetween frames rows by their distance from the row, both edges included.
func (w WindowSpec) RowsBetween(start, end int64) WindowSpec {
	w.spec.Frame = &logical.Frame{Start: logical.BoundAt(start), End: logical.BoundAt(end)}
	return w
}

// RangeBetween frames rows by the distance of their order key from the row's, both edges included.
func (w WindowSpec) RangeBetween(start, end int64) WindowSpec {
	w.spec.Frame = &logical.Frame{Range: true, Start: logical.BoundAt(start), End: logical.BoundAt(end)}
	return w
}

// Over computes an aggregate or a window function over a window.
func (c Column) Over(w WindowSpec) Column {
	if w.err != nil {
		return Column{err: w.err}
	}
	return c.changeCall("Over", func(call *logical.Term) { call.Over = &w.spec })
}

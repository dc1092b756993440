package vector

import (
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/memory"
)

// Take makes v the given rows of src. A dictionary stays one, and strings and lists still
// point into src, so v lasts only as long as src's contents.
func (v *Vector) Take(src *Vector, rows []int32) {
	if src.Dict != nil {
		Gather(v.ResetDictionary(src.Dict, src.DictID, len(rows)), src.Codes, rows)
		v.Type = src.Type
		return
	}
	v.reshape(src.Type, src.Class, len(rows))
	if len(src.Nulls) > 0 {
		v.Nulls = memory.Resize(v.Nulls, len(rows))
		Gather(v.Nulls, src.Nulls, rows)
	}
	switch src.Class {
	case Bools:
		Gather(v.Bools, src.Bools, rows)
	case Ints:
		Gather(v.Ints, src.Ints, rows)
	case Floats:
		Gather(v.Floats, src.Floats, rows)
	case Wides:
		Gather(v.Wides, src.Wides, rows)
	case Strings, Lists:
		Gather(v.Spans, src.Spans, rows)
		v.SharePayload(src)
	case Structs:
		for i, child := range v.ownChildren() {
			child.TakeChild(src.Children[i], rows)
		}
	}
}

// TakeChild is Take for a struct's field or a list's elements. The result stays flat, but remembers a dictionary
// that src was expanded from.
func (v *Vector) TakeChild(src *Vector, rows []int32) {
	coded := src.Coded()
	if coded == src || src.Class != Strings {
		v.Take(src, rows)
		return
	}
	form := v.form
	if form == nil || v.borrowed == borrowsAll {
		form = new(Vector)
	}
	form.Take(coded, rows)
	v.Expand(form)
	v.form = form
}

// Flat returns v if it is flat, and otherwise expands it into scratch.
func (v *Vector) Flat(scratch *Vector) *Vector {
	if v.Dict == nil {
		return v
	}
	scratch.Take(v.Dict, v.Codes)
	scratch.Type = v.Type
	return scratch
}

// Expand makes v the flat form of a dictionary vector, as a struct's field must be. It remembers the dictionary
// vector, which [Vector.Coded] returns.
func (v *Vector) Expand(dictionary *Vector) {
	dictionary.Flat(v)
	v.coded = &codedForm{v, dictionary}
}

// Coded is the dictionary vector that v was expanded from, or else v.
func (v *Vector) Coded() *Vector {
	if v.coded != nil && v.coded.flat == v {
		return v.coded.form
	}
	return v
}

// Slice makes v a read-only view of src's rows from up to to.
func (v *Vector) Slice(src *Vector, from, to int) {
	v.Alias(src)
	v.Len = to - from
	if src.Dict != nil {
		v.Codes = v.Codes[from:to]
		return
	}
	if len(v.Nulls) > 0 {
		v.Nulls = v.Nulls[from:to]
	}
	switch v.Class {
	case Bools:
		v.Bools = v.Bools[from:to]
	case Ints:
		v.Ints = v.Ints[from:to]
	case Floats:
		v.Floats = v.Floats[from:to]
	case Wides:
		v.Wides = v.Wides[from:to]
	case Strings, Lists:
		v.Spans = v.Spans[from:to]
	case Structs:
		fields := make([]*Vector, len(v.Children))
		for i, child := range v.Children {
			fields[i] = new(Vector)
			fields[i].Slice(child, from, to)
		}
		v.Children = fields
	}
}

// Gather sets dst[i] to src[rows[i]]. Inlined, its loop would share registers with its caller's variables.
//
//go:noinline
func Gather[T any](dst, src []T, rows []int32) {
	dst = dst[:len(rows)]
	i := 0
	for ; i < len(rows)-7; i += 8 {
		d, r := (*[8]T)(dst[i:i+8]), (*[8]int32)(rows[i:i+8])
		d[0] = src[r[0]]
		d[1] = src[r[1]]
		d[2] = src[r[2]]
		d[3] = src[r[3]]
		d[4] = src[r[4]]
		d[5] = src[r[5]]
		d[6] = src[r[6]]
		d[7] = src[r[7]]
	}
	for ; i < len(rows); i++ {
		dst[i] = src[rows[i]]
	}
}

// Narrow is Gather for rows that strictly ascend. Where few are left out, it copies whole runs.
func Narrow[T any](dst, src []T, rows []int32) {
	const run = 32
	if len(rows) > run && int(rows[len(rows)-1]-rows[0]) < len(rows)+len(rows)/run {
		for ; len(rows) >= run; dst, rows = dst[run:], rows[run:] {
			if rows[run-1]-rows[0] == run-1 {
				copy(dst[:run], src[rows[0]:])
			} else {
				Gather(dst, src, rows[:run])
			}
		}
	}
	Gather(dst, src, rows)
}

var ascending atomic.Pointer[[]int32]

// largestKept is the length of the longest selection that AllRows caches.
const largestKept = 1 << 20

// AllRows is the selection 0, 1, ... n-1. It must not be changed.
func AllRows(n int) []int32 {
	if kept := ascending.Load(); kept != nil && n <= len(*kept) {
		return (*kept)[:n:n]
	}
	rows := make([]int32, max(n, min(2*n, largestKept), BatchRows))
	for i := range rows {
		rows[i] = int32(i)
	}
	if len(rows) <= largestKept {
		ascending.Store(&rows)
	}
	return rows[:n:n]
}

// Extremes is the least and the greatest of some values.
func Extremes(values []int64) (low, high int64) {
	low, high = values[0], values[0]
	for ; len(values) >= 4; values = values[4:] {
		// Few values widen the range, so these branches are well predicted.
		if span := uint64(high - low); uint64(values[0]-low) > span || uint64(values[1]-low) > span ||
			uint64(values[2]-low) > span || uint64(values[3]-low) > span {
			low = min(low, values[0], values[1], values[2], values[3])
			high = max(high, values[0], values[1], values[2], values[3])
		}
	}
	for _, x := range values {
		low, high = min(low, x), max(high, x)
	}
	return low, high
}

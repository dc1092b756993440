package vector

import (
	"bytes"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// Bit is 1 for true and 0 for false. It compiles to no branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Where lists the positions of flags that equal want, reusing rows.
func Where(rows []int32, flags []bool, want bool) []int32 {
	rows = memory.Resize(rows, len(flags))
	n := 0
	for i, flag := range flags {
		rows[n] = int32(i)
		n += Bit(flag == want)
	}
	return rows[:n]
}

// True lists the rows of a boolean vector that are true, and so not NULL, reusing rows.
func (v *Vector) True(rows []int32) []int32 {
	if v.Dict == nil && len(v.Nulls) == 0 {
		return Where(rows, v.Bools, true)
	}
	rows = memory.Resize(rows, v.Len)
	n := 0
	switch {
	case v.Dict == nil:
		nulls := v.Nulls[:len(v.Bools)]
		for i, flag := range v.Bools {
			rows[n] = int32(i)
			n += Bit(flag) &^ Bit(nulls[i])
		}
	case len(v.Dict.Nulls) == 0:
		flags := v.Dict.Bools
		for i, code := range v.Codes {
			rows[n] = int32(i)
			n += Bit(flags[code])
		}
	default:
		flags, nulls := v.Dict.Bools, v.Dict.Nulls
		for i, code := range v.Codes {
			rows[n] = int32(i)
			n += Bit(flags[code]) &^ Bit(nulls[code])
		}
	}
	return rows[:n]
}

// AddNulls also makes NULL each row that nulls marks.
func (v *Vector) AddNulls(nulls []bool) {
	if len(nulls) == 0 {
		return
	}
	if len(v.Nulls) == 0 {
		v.Nulls = append(v.Nulls, nulls...)
		return
	}
	dst := memory.Bytes(v.Nulls)
	for i, null := range memory.Bytes(nulls)[:len(dst)] {
		dst[i] |= null
	}
}

// Recode makes v a view of src's codes over another dictionary of the same length.
func (v *Vector) Recode(src, dict *Vector, id uint64) {
	*v = Vector{Type: dict.Type, Len: src.Len, Codes: src.Codes, Dict: dict, DictID: id, borrowed: borrowsAll}
}

// Pick makes b a view of some of src's columns, and returns b. b must not be used with Take or Slice.
func (b *Batch) Pick(src *Batch, columns []int) *Batch {
	b.Len, b.Columns = src.Len, b.Columns[:0]
	for _, c := range columns {
		b.Columns = append(b.Columns, src.Columns[c])
	}
	return b
}

// HasNull reports whether a flat vector has a NULL row.
func (v *Vector) HasNull() bool { return bytes.IndexByte(memory.Bytes(v.Nulls), 1) >= 0 }

// Types lists the types of b's columns.
func (b *Batch) Types() []types.Type {
	all := make([]types.Type, len(b.Columns))
	for i, column := range b.Columns {
		all[i] = column.Type
	}
	return all
}

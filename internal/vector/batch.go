package vector

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
)

// BatchRows is the most rows that operators pass each other at once.
const BatchRows = 4096

// Batch is a set of rows, stored as one Vector for each column. It may have rows and no columns, as under count(*).
//
// A batch that is passed between operators is borrowed: the producer owns it and will overwrite it, so a consumer must
// not change it, and must copy the rows that it wants to keep.
type Batch struct {
	Len     int
	Columns []*Vector
}

// NewBatch makes an empty batch that is built by appending.
func NewBatch(schema types.Schema) *Batch {
	b := &Batch{Columns: make([]*Vector, len(schema))}
	for i, field := range schema {
		b.Columns[i] = New(field.Type, 0)
	}
	return b
}

// Reset empties a batch that is built by appending, and keeps its buffers.
func (b *Batch) Reset() {
	b.Len = 0
	for _, column := range b.Columns {
		column.Reset(column.Type, 0)
	}
}

// Append copies all of src to the end of b.
func (b *Batch) Append(src *Batch) { b.AppendRange(src, 0, src.Len) }

// AppendRange copies src's rows from up to to.
func (b *Batch) AppendRange(src *Batch, from, to int) {
	b.Len += to - from
	for i, column := range b.Columns {
		column.AppendRange(src.Columns[i], from, to)
	}
}

// AppendRows copies the given rows of src.
func (b *Batch) AppendRows(src *Batch, rows []int32) {
	b.Len += len(rows)
	for i, column := range b.Columns {
		column.AppendRows(src.Columns[i], rows)
	}
}

// Take makes b the given rows of src, as Vector.Take does, and returns b.
func (b *Batch) Take(src *Batch, rows []int32) *Batch {
	for i, column := range b.resize(len(src.Columns), len(rows)) {
		if from := src.Columns[i]; i > 0 && from.SharesCodes(src.Columns[i-1]) {
			column.Recode(b.Columns[i-1], from.Dict, from.DictID)
		} else {
			column.Take(from, rows)
		}
	}
	return b
}

// Slice makes b a read-only view of src's rows from up to to, and returns b.
func (b *Batch) Slice(src *Batch, from, to int) *Batch {
	for i, column := range b.resize(len(src.Columns), to-from) {
		column.Slice(src.Columns[i], from, to)
	}
	return b
}

func (b *Batch) resize(columns, rows int) []*Vector {
	for len(b.Columns) < columns {
		b.Columns = append(b.Columns, new(Vector))
	}
	b.Len, b.Columns = rows, b.Columns[:columns]
	return b.Columns
}

// Clone is a flat copy of b that shares nothing with it.
func (b *Batch) Clone() *Batch {
	clone := &Batch{Len: b.Len, Columns: make([]*Vector, len(b.Columns))}
	for i, column := range b.Columns {
		clone.Columns[i] = column.Clone()
	}
	return clone
}

// Size is the sum of the columns' sizes.
func (b *Batch) Size() int64 {
	var size int64
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// Expect reserves capacity for a total of rows rows, assuming that they are as wide as those which b already has.
func (b *Batch) Expect(rows int) {
	for _, column := range b.Columns {
		if n := column.Len; n > 0 && n < rows && column.Dict == nil && column.Class != Structs {
			bytes := len(column.Data)
			column.Data = memory.Extend(column.Data, min(bytes*rows/n*9/8, bytes+64*rows))[:bytes]
			column.grow(column, rows-n)
			column.Truncate(n)
		}
	}
}

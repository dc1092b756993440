package parquet

import (
	"bytes"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/io/format"
)

// valueBounds are the least and the greatest of some values, in the form that statistics have.
// A bound is nil if there is no valid one, as for floats among which is a NaN.
type valueBounds struct{ low, high []byte }

// indexWriter gathers the page index of one column chunk. That has two parts: the offset index says where each page
// lies and which row it begins with, and the column index has each page's bounds and its count of NULLs.
type indexWriter struct {
	offsets meta.OffsetIndex // counted from the first data page
	bounds  meta.ColumnIndex
	// The format cannot say that one page's bounds are unknown, so a chunk with such a page gets no column index.
	unbounded bool
	size      int // about the bytes that both parts will take
}

// addPage records a page that has so many entries, of which so many are not values.
func (w *indexWriter) addPage(location meta.PageLocation, entries, nulls int64, bounds valueBounds) {
	const bytesBesideBounds = 20
	allNull := nulls == entries
	if !allNull && (bounds.low == nil || bounds.high == nil) {
		w.unbounded = true
	}
	w.offsets.PageLocations = append(w.offsets.PageLocations, location)
	w.bounds.NullPages = append(w.bounds.NullPages, allNull)
	w.bounds.NullCounts = append(w.bounds.NullCounts, nulls)
	w.bounds.MinValues = append(w.bounds.MinValues, bounds.low)
	w.bounds.MaxValues = append(w.bounds.MaxValues, bounds.high)
	w.size += bytesBesideBounds + len(bounds.low) + len(bounds.high)
}

// finish encodes the index of a chunk whose first data page is at dataOffset.
func (w *indexWriter) finish(dataOffset int64) (index encodedIndex, err error) {
	shiftPages(&w.offsets, dataOffset)
	index.offsets, err = thrift.Marshal(&compact, &w.offsets)
	if err == nil && !w.unbounded {
		index.bounds, err = thrift.Marshal(&compact, &w.bounds)
	}
	return index, err
}

func shiftPages(offsets *meta.OffsetIndex, by int64) {
	for i := range offsets.PageLocations {
		offsets.PageLocations[i].Offset += by
	}
}

// encodedIndex is a column chunk's column index, which may be empty, and its offset index, as Thrift.
type encodedIndex struct{ bounds, offsets []byte }

// shift moves the pages that the index points at.
func (index *encodedIndex) shift(by int64) error {
	if by == 0 {
		return nil
	}
	var offsets meta.OffsetIndex
	_, err := decodeThrift(index.offsets, &offsets)
	if err == nil {
		shiftPages(&offsets, by)
		index.offsets, err = thrift.Marshal(&compact, &offsets)
	}
	return err
}

// setMeta fills in a chunk's Meta: the row group's metadata, and then the page index of each of its columns.
// The metadata gets the lengths of the indexes. Their offsets are not known until the file is closed.
func setMeta(chunk *format.Chunk, group *rowGroup, indexes []encodedIndex) error {
	for i, index := range indexes {
		c := &group.Columns[i]
		c.ColumnIndexOffset, c.ColumnIndexLength = 0, int32(len(index.bounds))
		c.OffsetIndexOffset, c.OffsetIndexLength = 0, int32(len(index.offsets))
	}
	out := bytes.NewBuffer(chunk.Meta[:0])
	err := thrift.NewEncoder(compact.NewWriter(out)).Encode(group)
	for _, index := range indexes {
		out.Write(index.bounds)
		out.Write(index.offsets)
	}
	chunk.Meta = out.Bytes()
	return err
}

var errForeignGroup = errors.New("a row group does not belong in this Parquet file")

// parseMeta undoes setMeta. The results refer to data.
func parseMeta(data []byte) (group rowGroup, indexes []encodedIndex, err error) {
	n, err := decodeThrift(data, &group)
	if err != nil {
		return group, nil, err
	}
	rest := data[n:]
	for i := range group.Columns {
		middle := int(group.Columns[i].ColumnIndexLength)
		end := middle + int(group.Columns[i].OffsetIndexLength)
		if middle < 0 || end < middle || end > len(rest) {
			return group, nil, errForeignGroup
		}
		indexes = append(indexes, encodedIndex{bounds: rest[:middle], offsets: rest[middle:end]})
		rest = rest[end:]
	}
	return group, indexes, nil
}

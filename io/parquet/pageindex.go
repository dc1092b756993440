package parquet

import (
	"io"
	"slices"
	"sort"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/io/format"
)

// rowRange is the rows from start up to end.
type rowRange struct{ start, end int64 }

// pageIndex is what a file says of each page of a column chunk.
type pageIndex struct {
	pages  []meta.PageLocation
	bounds meta.ColumnIndex
}

func (f *footer) maySkipPages(group int, request format.Request) bool {
	hasIndex := func(c columnChunk) bool { return c.ColumnIndexLength > 0 }
	return request.MayMatch != nil && slices.ContainsFunc(f.groups[group].Columns, hasIndex)
}

// matchingRanges finds the parts of a row group in which the page indexes allow a match. They are
// counted from its first row.
func (f *footer) matchingRanges(source io.ReaderAt, group int, b *binding, request format.Request) []rowRange {
	rows := f.groups[group].Rows
	whole := []rowRange{{0, rows}}
	if !f.maySkipPages(group, request) {
		return whole
	}
	// Only the columns that the filter asks about have their indexes read.
	indexes := map[int]*pageIndex{}
	var ranges []rowRange
	for start := int64(0); start < rows; {
		end := rows
		matches := request.MayMatch(func(column int) format.Stats {
			index, known := indexes[column]
			if !known {
				index = f.readPageIndex(source, group, b.columns[column])
				indexes[column] = index
			}
			if index == nil {
				return f.groupStats(nil, group, b.columns[column])
			}
			next := sort.Search(len(index.pages), func(i int) bool { return index.pages[i].FirstRowIndex > start })
			if next < len(index.pages) {
				end = min(end, index.pages[next].FirstRowIndex)
			}
			return f.pageStats(index, next-1, b.columns[column])
		})
		if last := len(ranges) - 1; matches && last >= 0 && ranges[last].end == start {
			ranges[last].end = end
		} else if matches {
			ranges = append(ranges, rowRange{start, end})
		}
		start = end
	}
	return ranges
}

// readPageIndex gives nil for an index that is missing, damaged or of no use.
func (f *footer) readPageIndex(source io.ReaderAt, group int, column *boundColumn) *pageIndex {
	if column.source == nil || column.source.leaf == nil {
		return nil
	}
	chunk := &f.groups[group].Columns[column.source.leaf.index]
	var offsets meta.OffsetIndex
	if !readIndex(source, f, chunk.OffsetIndexOffset, chunk.OffsetIndexLength, &offsets) {
		return nil
	}
	index := &pageIndex{pages: offsets.PageLocations}
	n := len(offsets.PageLocations)
	if n < 2 || index.pages[0].FirstRowIndex != 0 ||
		!readIndex(source, f, chunk.ColumnIndexOffset, chunk.ColumnIndexLength, &index.bounds) {
		return nil
	}
	for i := 1; i < n; i++ {
		if index.pages[i].FirstRowIndex <= index.pages[i-1].FirstRowIndex {
			return nil
		}
	}
	if len(index.bounds.NullPages) != n || len(index.bounds.MinValues) != n || len(index.bounds.MaxValues) != n {
		return nil
	}
	return index
}

func readIndex[T any](source io.ReaderAt, f *footer, offset int64, length int32, into *T) bool {
	data, err := readRange(source, f.file, offset, int64(length))
	if err == nil {
		_, err = decodeThrift(data, into)
	}
	return err == nil
}

func (f *footer) pageStats(index *pageIndex, page int, column *boundColumn) format.Stats {
	l, bounds := column.source.leaf, &index.bounds
	counted := len(bounds.NullCounts) == len(index.pages)
	if bounds.NullPages[page] {
		// Some writers also flag a page for which they have no bounds, such as one that is all NaN.
		allNull := counted && page+1 < len(index.pages) &&
			bounds.NullCounts[page] == index.pages[page+1].FirstRowIndex-index.pages[page].FirstRowIndex
		return format.Stats{AllNull: allNull}
	}
	stats := f.bounds(l, column.want, bounds.MinValues[page], bounds.MaxValues[page])
	stats.NoNulls = l.maxDefinition == 0 || counted && bounds.NullCounts[page] == 0
	return stats
}

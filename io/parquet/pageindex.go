package parquet

import (
	"io"
	"math"
	"slices"
	"sort"
	"sync"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/io/format"
)

const (
	// smallestIndexedRead is the fewest wanted bytes of a remote row group for which its page indexes are worth a request.
	smallestIndexedRead = 256 << 10
	largestIndexRegion  = 8 << 20
)

// rowRange is the rows from start up to end.
type rowRange struct{ start, end int64 }

// pageLocations is a column chunk's offset index: where each data page lies, and which row it begins with.
type pageLocations []meta.PageLocation

// pageOf finds the page that holds a row.
func (p pageLocations) pageOf(row int64) int {
	return sort.Search(len(p), func(i int) bool { return p[i].FirstRowIndex > row }) - 1
}

// pageIndex is what a file says of each page of a column chunk.
type pageIndex struct {
	pages  pageLocations
	bounds meta.ColumnIndex
	rows   int64 // of the chunk
}

func (index *pageIndex) rowsOf(page int) rowRange {
	if page+1 == len(index.pages) {
		return rowRange{index.pages[page].FirstRowIndex, index.rows}
	}
	return rowRange{index.pages[page].FirstRowIndex, index.pages[page+1].FirstRowIndex}
}

func (f *footer) maySkipPages(group int, b *binding, request format.Request) bool {
	columns := f.groups[group].Columns
	hasIndex := func(c columnChunk) bool { return c.ColumnIndexLength > 0 }
	if request.MayMatch == nil || !slices.ContainsFunc(columns, hasIndex) {
		return false
	}
	var wanted int64
	for _, l := range b.leaves {
		wanted += columns[l.leaf.index].Meta.CompressedSize
	}
	return wanted >= smallestIndexedRead || !isRemote(f.file.Path)
}

// matchingRanges finds the parts of a row group in which the page indexes allow a match. They are
// counted from its first row.
func (f *footer) matchingRanges(source io.ReaderAt, group int, b *binding, request format.Request) []rowRange {
	rows := f.groups[group].Rows
	if !f.maySkipPages(group, b, request) {
		return []rowRange{{0, rows}}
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
			page := index.pages.pageOf(start)
			end = min(end, index.rowsOf(page).end)
			return f.pageStats(index, page, b.columns[column])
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
	index := &pageIndex{pages: f.readPageLocations(source, group, column.source.leaf), rows: f.groups[group].Rows}
	n := len(index.pages)
	if n == 0 || !readIndex(source, f, chunk.ColumnIndexOffset, chunk.ColumnIndexLength, &index.bounds) {
		return nil
	}
	if len(index.bounds.NullPages) != n || len(index.bounds.MinValues) != n || len(index.bounds.MaxValues) != n {
		return nil
	}
	return index
}

// readPageLocations gives nil for an offset index that is missing or damaged, or that lists only one page.
func (f *footer) readPageLocations(source io.ReaderAt, group int, l *leaf) pageLocations {
	chunk := &f.groups[group].Columns[l.index]
	var offsets meta.OffsetIndex
	if !readIndex(source, f, chunk.OffsetIndexOffset, chunk.OffsetIndexLength, &offsets) || len(offsets.PageLocations) < 2 {
		return nil
	}
	pages, start := offsets.PageLocations, chunk.Meta.start()
	first, last := pages[0], pages[len(pages)-1]
	if first.FirstRowIndex != 0 || last.FirstRowIndex >= f.groups[group].Rows ||
		first.Offset < start || last.Offset >= start+chunk.Meta.CompressedSize {
		return nil
	}
	for i, page := range pages[1:] {
		before := pages[i]
		if page.FirstRowIndex <= before.FirstRowIndex || before.CompressedPageSize <= 0 ||
			page.Offset != before.Offset+int64(before.CompressedPageSize) {
			return nil
		}
	}
	return pageLocations(pages)
}

func readIndex[T any](source io.ReaderAt, f *footer, offset int64, length int32, into *T) bool {
	data, err := f.readIndexBytes(source, offset, length)
	if err == nil {
		_, err = decodeThrift(data, into)
	}
	return err == nil
}

// indexRegion is the bytes of a remote file that hold all its page indexes, so that they cost one request.
type indexRegion struct {
	once   sync.Once
	offset int64
	data   []byte // nil if the indexes lie far apart, or could not be read
}

// readIndexBytes reads one column index or offset index. The caller must not change the result.
func (f *footer) readIndexBytes(source io.ReaderAt, offset int64, length int32) ([]byte, error) {
	if length == 0 {
		return nil, nil
	}
	if isRemote(f.file.Path) {
		region := &f.indexes
		region.once.Do(func() { region.offset, region.data = f.readIndexRegion(source) })
		if at := offset - region.offset; offset >= region.offset && length > 0 && int64(length) <= int64(len(region.data))-at {
			return region.data[at:][:length:length], nil
		}
	}
	return readRange(source, f.file, offset, int64(length))
}

func (f *footer) readIndexRegion(source io.ReaderAt) (start int64, data []byte) {
	start, end := int64(math.MaxInt64), int64(0)
	cover := func(offset int64, length int32) {
		if offset > 0 && length > 0 {
			start, end = min(start, offset), max(end, offset+int64(length))
		}
	}
	for i := range f.groups {
		for _, c := range f.groups[i].Columns {
			cover(c.ColumnIndexOffset, c.ColumnIndexLength)
			cover(c.OffsetIndexOffset, c.OffsetIndexLength)
		}
	}
	if end-start > largestIndexRegion {
		return 0, nil
	}
	data, err := readRange(source, f.file, start, end-start)
	if err != nil {
		return 0, nil
	}
	return start, data
}

func (f *footer) pageStats(index *pageIndex, page int, column *boundColumn) format.Stats {
	l, bounds := column.source.leaf, &index.bounds
	counted := len(bounds.NullCounts) == len(index.pages)
	if bounds.NullPages[page] {
		// Some writers also flag a page for which they have no bounds, such as one that is all NaN.
		rows := index.rowsOf(page)
		return format.Stats{AllNull: counted && bounds.NullCounts[page] == rows.end-rows.start}
	}
	stats := f.bounds(l, column.want, bounds.MinValues[page], bounds.MaxValues[page])
	stats.NoNulls = l.maxDefinition == 0 || counted && bounds.NullCounts[page] == 0
	return stats
}

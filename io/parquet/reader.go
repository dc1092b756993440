package parquet

import (
	"fmt"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// shortestCut is the fewest rows for which a window ends early, at the edge of a page.
const shortestCut = vector.BatchRows / 4

// reader is one worker's format.Reader.
//
// It moves through a split one row group at a time, and through a row group in windows of up to a batch of rows.
// The ranges of rows that the page indexes rule out are skipped. Each leaf column has a [columnReader], which
// does nothing until Column asks for it, so a page without wanted rows is never read or decompressed.
type reader struct {
	in      format.Input
	request format.Request

	file    lazyFile
	footer  *footer
	binding *binding
	leaves  []*columnReader // one for each of the binding's
	outputs []output        // one for each column
	scratch buffer
	cache   *pageCache // the footer's, while this reader shares pages with others

	split  rowRange   // what is left of it after this row group, in rows of the file
	group  int        // -1 before the first
	ranges []rowRange // what is left of the row group, in its own rows
	window rowRange   // in the row group's rows

	windowRows int64 // the most that a window of this row group has
}

// output holds the vector of a column that is nested, or that the file lacks.
type output struct {
	null     *vector.Vector
	nullID   uint64
	vector   vector.Vector
	assembly assembly
}

func (r *reader) Open(split format.Split) error {
	if r.footer == nil || r.footer.file.Path != split.File.Path {
		if err := r.openFile(split.File); err != nil {
			r.footer, r.split, r.ranges = nil, rowRange{}, nil
			return fileError(split.File.Path, "", err)
		}
	}
	if split.Start < 0 || split.End > r.footer.rows() {
		return fileError(split.File.Path, "", store.ErrChanged)
	}
	r.split, r.ranges = rowRange{split.Start, split.End}, nil
	return nil
}

func (r *reader) openFile(file store.Entry) error {
	r.file.close()
	r.leavePageCache()
	f, err := loadFooter(r.file.ctx, r.in, file)
	if err != nil {
		return err
	}
	if r.footer == nil || r.footer.schema != f.schema {
		if r.binding, err = bind(f.schema, r.request.Columns); err != nil {
			return err
		}
		r.assignLeaves()
	}
	r.file.entry, r.footer, r.group = f.file, f, -1
	return nil
}

func (r *reader) assignLeaves() {
	r.releaseLeaves()
	for _, l := range r.binding.leaves {
		c := columnReaderPool.Get().(*columnReader)
		c.boundLeaf = l
		c.nested = len(l.leaf.path) > 1 || l.leaf.maxRepetition > 0
		c.stream.source, c.stream.compressed = &r.file, &r.scratch
		r.leaves = append(r.leaves, c)
	}
	if r.outputs == nil {
		r.outputs = make([]output, len(r.request.Columns))
	}
}

func (r *reader) releaseLeaves() {
	for _, c := range r.leaves {
		c.release()
	}
	r.leaves = r.leaves[:0]
}

func (r *reader) Next() (first int64, rows int, err error) {
	for len(r.ranges) == 0 {
		if r.split.start >= r.split.end {
			return 0, 0, nil
		}
		r.enterGroup()
	}
	left := &r.ranges[0]
	r.window = rowRange{left.start, min(left.end, left.start+r.windowRows)}
	for _, c := range r.leaves {
		// Values that lie in one page need no copy.
		if c.loaded && c.page.form != dictionaryCodes && c.leaf.maxRepetition == 0 && c.end >= r.window.start+shortestCut {
			r.window.end = min(r.window.end, c.end)
		}
	}
	left.start = r.window.end
	if left.start == left.end {
		r.ranges = r.ranges[1:]
	}
	return r.footer.firsts[r.group] + r.window.start, int(r.window.end - r.window.start), nil
}

// enterGroup moves to the split's next row group.
func (r *reader) enterGroup() {
	f := r.footer
	group := f.groupAt(r.split.start)
	first := f.firsts[group]
	part := rowRange{r.split.start - first, min(r.split.end, f.firsts[group+1]) - first}
	r.file.prefetch = nil
	matches := f.matchingRanges(&r.file, group, r.binding, r.request)
	// A later part of the same row group carries on, with its dictionaries and its place among the pages.
	if group != r.group || part.start < r.window.end {
		r.openChunks(group, matches)
	}
	r.group = group
	r.window = rowRange{part.start, part.start}
	r.split.start = first + part.end
	r.windowRows = r.rowsPerWindow()
	r.joinPageCache(part, f.groups[group].Rows)
	for _, match := range matches {
		match = (rowRange{max(match.start, part.start), min(match.end, part.end)})
		if match.start < match.end {
			r.ranges = append(r.ranges, match)
		}
	}
	if len(r.ranges) > 0 && isRemote(f.file.Path) {
		r.prefetchChunks()
	}
}

// openChunks starts each leaf on a row group. A leaf gets its offset index where walking over unwanted pages would be
// slow: in a remote file each header is a request, and the pages of a list must be decompressed to count their rows.
func (r *reader) openChunks(group int, matches []rowRange) {
	f := r.footer
	skipsPages := len(matches) > 0 && !f.isWhole(group, matches)
	mayFilter := len(matches) > 0 && f.maySkipPages(group, r.binding, r.request)
	for _, c := range r.leaves {
		c.open(&f.groups[group].Columns[c.leaf.index].Meta)
		if skipsPages && isRemote(f.file.Path) || mayFilter && c.leaf.maxRepetition > 0 {
			c.stream.pages = f.readPageLocations(&r.file, group, c.leaf)
		}
	}
}

func (f *footer) isWhole(group int, ranges []rowRange) bool {
	return len(ranges) == 1 && ranges[0] == rowRange{0, f.groups[group].Rows}
}

// rowsPerWindow makes windows shorter where the row group's rows are very wide or their values very long.
func (r *reader) rowsPerWindow() int64 {
	group := &r.footer.groups[r.group]
	var bytes int64
	for _, c := range r.leaves {
		bytes += group.Columns[c.leaf.index].Meta.Bytes
	}
	rowBytes := max(bytes/max(group.Rows, 1), 1)
	return min(max(2*vector.BatchBytes/rowBytes, 1), int64(vector.RowsFor(len(r.leaves))))
}

// prefetchChunks has the wanted pages of this row group fetched, and the later row groups of the split that will be read whole.
func (r *reader) prefetchChunks() {
	f := r.footer
	var wanted []store.Range
	for _, c := range r.leaves {
		wanted = appendPageRanges(wanted, c.chunk, c.stream.pages, r.ranges)
	}
	for group := r.group + 1; f.firsts[group] < r.split.end; group++ {
		if f.groups[group].Rows == 0 || !f.isWhole(group, f.matchingRanges(&r.file, group, r.binding, r.request)) {
			continue
		}
		for _, c := range r.leaves {
			wanted = appendPageRanges(wanted, &f.groups[group].Columns[c.leaf.index].Meta, nil, nil)
		}
	}
	r.file.prefetch = wanted
}

// appendPageRanges appends the bytes of a chunk that hold some rows, with its dictionary. Without pages, that is all of them.
func appendPageRanges(wanted []store.Range, chunk *columnMeta, pages pageLocations, rows []rowRange) []store.Range {
	if pages == nil {
		return append(wanted, store.Range{Offset: chunk.start(), Length: chunk.CompressedSize})
	}
	wanted = append(wanted, store.Range{Offset: chunk.start(), Length: pages[0].Offset - chunk.start()})
	for _, part := range rows {
		start, end := pages[pages.pageOf(part.start)].Offset, chunk.start()+chunk.CompressedSize
		if after := pages.pageOf(part.end-1) + 1; after < len(pages) {
			end = pages[after].Offset
		}
		wanted = append(wanted, store.Range{Offset: start, Length: end - start})
	}
	return wanted
}

func (r *reader) Column(column int, rows []int32) (*vector.Vector, error) {
	b := r.binding.columns[column]
	out := &r.outputs[column]
	n := int(r.window.end - r.window.start)
	count := n
	if len(rows) == n {
		rows = nil
	} else if rows != nil {
		count = len(rows)
	}
	if b.source == nil || count == 0 {
		if out.null == nil {
			out.null, out.nullID = vector.Of(b.want, vector.Null), vector.NewDictID()
		}
		out.vector.Repeat(out.null, out.nullID, count)
		return &out.vector, nil
	}
	for _, c := range r.leaves[b.first:b.end] {
		if err := c.read(r.window.start, n, rows); err != nil {
			return nil, r.failure(c.leaf, err)
		}
	}
	if b.source.leaf != nil {
		return r.leaves[b.first].values, nil
	}
	v, err := out.assembly.build(b, r.leaves, 0, 0, count)
	if err != nil {
		return nil, r.failure(r.leaves[b.first].leaf, err)
	}
	return v, nil
}

func (r *reader) Summary() (func(column int) format.Stats, int64) {
	stats := func(column int) format.Stats { return r.footer.groupStats(nil, r.group, r.binding.columns[column]) }
	return stats, r.footer.firsts[r.group+1]
}

func (r *reader) failure(l *leaf, err error) error {
	return fileError(r.footer.file.Path, fmt.Sprintf(", row group %d, column %q", r.group, l.name()), err)
}

func (r *reader) Close() error {
	r.file.close()
	r.leavePageCache()
	r.releaseLeaves()
	r.scratch.release()
	r.footer = nil
	return nil
}

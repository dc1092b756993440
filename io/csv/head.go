package csv

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

// head is what the first rows of a file say about it: its dialect, the names of its columns, and where its data
// starts. Each file has its own head. A head does not change once it is read, so the file's splits share it.
type head struct {
	dialect
	names             []string
	firstRow          []string // the header as it is written, or the first row of data
	headerStart       int
	dataStart         int
	trailingSeparator bool // the last column has no name, as when a separator ends each row
	keepEmptyRows     bool
	mayHaveTotals     bool
	hasComma          bool // there is a comma in the first HeadSize bytes
}

// headOf returns the head of the file in which a source has just opened a split.
func (o *options) headOf(ctx context.Context, in format.Input, source *textfile.Source) (*head, error) {
	if source.Split.Start == 0 && !source.EndsEarly() {
		return o.readHead(source)
	}
	key := fmt.Sprint("csv head:", source.Split.File.Path, in.Options)
	return format.Cached(cmp.Or(in.Cache, &o.ownCache), key, func() (*head, error) {
		whole := textfile.NewSource(context.WithoutCancel(ctx), in, o.Charset)
		defer whole.Close()
		if err := whole.Open(textfile.Whole(source.Split.File)); err != nil {
			return nil, err
		}
		return o.readHead(whole)
	})
}

// readHead reads the head from a source that stands at the start of its file.
func (o *options) readHead(source *textfile.Source) (*head, error) {
	// Spark and Shoal write no titles, units or totals, and an empty row of theirs is a row of NULLs.
	generated := strings.HasPrefix(store.Base(source.Split.File.Path), "part-")
	sample, err := o.sniffSource(source, o.header && !o.skipRowsGiven && !generated)
	if err != nil {
		return nil, err
	}
	h := &head{
		dialect:       sample.dialect,
		keepEmptyRows: o.keepEmptyRows || generated && !o.emptyGiven,
		dataStart:     len(sample.text),
		hasComma:      bytes.IndexByte(sample.text, ',') >= 0,
	}
	if len(sample.rows) == 0 {
		return h, nil
	}
	if err := h.takeNames(source, sample.rows, o.header); err != nil || !o.header || generated {
		return h, err
	}
	h.mayHaveTotals = o.totalsRow != keepRow
	return h, o.checkUnits(source, h, sample.rows[1:])
}

// takeNames names the columns after the first of the rows, or by their positions if that row is no header.
func (h *head) takeNames(source *textfile.Source, rows []sampleRow, isHeader bool) error {
	first := rows[0]
	if err := source.CheckUTF8(first.start, first.end); err != nil {
		return err
	}
	if len(first.cells) > MaxColumns {
		return source.Malformed(first.start, 0, "there are more than the limit of %d columns", MaxColumns)
	}
	h.firstRow = first.cells
	h.headerStart = first.start
	h.dataStart = first.start
	names := make([]string, len(first.cells))
	if isHeader {
		if first.problem > strayQuote {
			return source.Malformed(first.start, 0, "%s", first.problem.explain(source.Data[first.start:first.end]))
		}
		h.dataStart = first.next
		copy(names, first.cells)
		lacksTrailing := func(r sampleRow) bool { return !r.hasTrailingSeparator(len(first.cells)) }
		if len(rows) > 1 && !slices.ContainsFunc(rows[1:], lacksTrailing) {
			names = append(names, "")
		}
		h.trailingSeparator = len(names) > 1 && names[len(names)-1] == ""
	} else if h.keepEmptyRows && strings.Trim(string(source.Data[:first.start]), "\r\n"+h.separator) == "" {
		h.dataStart = 0 // The empty rows above the first value are data too.
	}
	h.names = uniqueNames(names)
	return nil
}

// uniqueNames adds its position to a name that is repeated, and calls a column without a name _c0, _c1
// and so on, as Spark does. If such a new name is taken, underscores follow it.
func uniqueNames(written []string) []string {
	uses := map[string]int{}
	for _, name := range written {
		uses[strings.ToLower(name)]++
	}
	names, taken := make([]string, len(written)), map[string]bool{}
	for i, name := range written {
		if name == "" {
			name = "_c" + strconv.Itoa(i)
		} else if uses[strings.ToLower(name)] > 1 {
			name += strconv.Itoa(i)
		}
		for taken[strings.ToLower(name)] || name != written[i] && uses[strings.ToLower(name)] > 0 {
			name += "_"
		}
		names[i] = name
		taken[strings.ToLower(name)] = true
	}
	return names
}

// findRow guesses where a row starts in text from the middle of the file, or returns -1. A line break may lie
// inside a quoted field, and the quotes after such a break are out of step. So findRow tries each break in turn,
// and takes the first after which the quotes are in order and most rows have the header's width.
func (h *head) findRow(window []byte) int {
	const tries = 20
	var l line
	start := nextLine(window, 0)
	for try := 0; start < len(window) && try < tries; try++ {
		rows, fitting, at := 0, 0, start
		for ; at < len(window); at = l.next {
			h.read(&l, window, at, false)
			if l.problem > strayQuote || l.problem == strayQuote && hasQuotedTail(window, &l, h.quote) {
				break
			}
			if l.end > l.start && len(l.fields) > 0 {
				rows++
				if len(l.fields) == len(h.names) {
					fitting++
				}
			}
		}
		switch {
		case at < len(window) && l.problem != truncated:
			start = l.next // All the text before here may lie inside one quoted field.
		case fitting > rows/2:
			return start
		default:
			start = nextLine(window, start)
		}
	}
	return -1
}

// hasQuotedTail reports whether an unquoted field ends in a quote, as the tail of a quoted field does.
func hasQuotedTail(text []byte, l *line, quote byte) bool {
	return slices.ContainsFunc(l.fields, func(f field) bool { return !f.quoted && f.end > f.start && text[f.end-1] == quote })
}

// nextLine returns the position after the next line break, or the end of the text.
func nextLine(text []byte, at int) int {
	length := bytes.IndexAny(text[at:], "\r\n")
	if length < 0 {
		return len(text)
	}
	if bytes.HasPrefix(text[at+length:], []byte("\r\n")) {
		length++
	}
	return at + length + 1
}

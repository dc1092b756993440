package csv

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

// headRows is how many rows decide a file's dialect and where its header is.
const headRows = 40

// separators stand in order of preference: a comma is the likelier to be part of a value.
var separators = []string{"\t", ";", ",", "|"}

// head is what the first rows of a file say about it.
type head struct {
	dialect
	names         []string
	firstRow      []string // the header as it is written, or the first row of data
	headerStart   int
	dataStart     int
	spare         bool // the last column has no name
	keepEmptyRows bool
	mayHaveTotals bool
	hasComma      bool // anywhere in the first HeadSize bytes
}

// row is a line of the head that is not blank.
type row struct {
	line
	cells      []string
	filled     int  // cells that are not empty
	spaced     bool // a space follows its first separator, as in "Smith, John"
	afterBlank bool // an empty row stands before it
}

// reading is the head as one dialect sees it.
type reading struct {
	dialect
	rows     []row // from the header on
	complete bool  // more text would not change them
}

func (o *options) readHead(source *textfile.Source) (*head, error) {
	// Spark and Shoal write no titles, and a row of theirs that is empty is a row of NULLs.
	generated := strings.HasPrefix(store.Base(source.Split.File.Path), "part-")
	for size := textfile.HeadSize; ; size *= 4 {
		if err := source.Fill(min(size, textfile.MaxRecord)); err != nil {
			return nil, err
		}
		text := source.Data[:min(size, len(source.Data))]
		if first, _, _ := bytes.Cut(text[:min(len(text), 100)], []byte("\n")); bytes.Count(first, []byte{0}) > len(first)/4 && o.separator != "\x00" {
			return nil, source.Malformed(0, 0, "this is not UTF-8 text; set the option encoding, for instance to UTF-16LE")
		}
		best := o.detect(text, source.EOF && len(text) == len(source.Data), o.header && !o.skipRowsGiven && !generated)
		if !best.complete && size < textfile.MaxRecord {
			continue
		}
		h := &head{dialect: best.dialect, keepEmptyRows: o.keepEmptyRows || generated && !o.emptyGiven, dataStart: len(text)}
		h.hasComma = bytes.IndexByte(text, ',') >= 0
		if len(best.rows) == 0 && !best.complete {
			return nil, source.Advance(0) // which refuses so long a row
		} else if len(best.rows) == 0 {
			return h, nil
		}
		if err := h.takeNames(source, best.rows, o.header); err != nil || !o.header || generated {
			return h, err
		}
		h.mayHaveTotals = o.totalsRow != keepRow
		return h, o.checkUnits(source, h, best.rows[1:])
	}
}

func (h *head) takeNames(source *textfile.Source, rows []row, isHeader bool) error {
	first := rows[0]
	if err := source.CheckUTF8(first.start, first.end); err != nil {
		return err
	}
	if len(first.cells) > MaxColumns {
		return source.Malformed(first.start, 0, "there are more than the limit of %d columns", MaxColumns)
	}
	h.firstRow, h.headerStart, h.dataStart, h.names = first.cells, first.start, first.start, make([]string, len(first.cells))
	if isHeader {
		if first.flaw > strayQuote {
			return source.Malformed(first.start, 0, "%s", first.flaw.explain(source.Data[first.start:first.end]))
		}
		h.dataStart = first.next
		copy(h.names, first.cells)
		if len(rows) > 1 && !slices.ContainsFunc(rows[1:], func(r row) bool { return !r.hasSpareAfter(len(first.cells)) }) {
			h.names = append(h.names, "")
		}
		h.spare = len(h.names) > 1 && h.names[len(h.names)-1] == ""
	} else if h.keepEmptyRows && strings.Trim(string(source.Data[:first.start]), "\r\n"+h.separator) == "" {
		h.dataStart = 0
	}
	uses := map[string]int{}
	for _, name := range h.names {
		uses[strings.ToLower(name)]++
	}
	taken := map[string]bool{}
	for i, name := range h.names {
		if name == "" {
			name = "_c" + strconv.Itoa(i)
		} else if uses[strings.ToLower(name)] > 1 {
			name += strconv.Itoa(i) // as Spark does
		}
		for taken[strings.ToLower(name)] || name != h.names[i] && uses[strings.ToLower(name)] > 0 {
			name += "_"
		}
		h.names[i], taken[strings.ToLower(name)] = name, true
	}
	return nil
}

func (r *row) hasSpareAfter(width int) bool { return len(r.cells) == width+1 && r.cells[width] == "" }

// detect picks the dialect under which the most rows have the header's width.
func (o *options) detect(text []byte, final, mayHaveTitle bool) reading {
	at, d := 0, o.dialect
	for range o.skipRows {
		if at == len(text) {
			break
		}
		at = nextLine(text, at)
	}
	candidates := separators
	if rest, ok := bytes.CutPrefix(bytes.TrimPrefix(text[at:nextLine(text, at)], []byte(`"`)), []byte("sep=")); ok && len(rest) > 1 &&
		!isLineBreak(rest[0]) && rest[0] != '"' && rest[0] < 0x80 && len(bytes.Trim(rest[1:], "\"\r\n"+string(rest[:1]))) == 0 {
		candidates, at = []string{string(rest[:1])}, nextLine(text, at) // Excel's way to name the separator
	}
	if d.separator != "" {
		candidates = []string{d.separator}
	}
	var best reading
	for _, d.separator = range candidates {
		if len(candidates) == 1 || d.separator == "," || bytes.Contains(text[at:], []byte(d.separator)) {
			if r := o.readWith(d, text, at, final, mayHaveTitle); best.separator == "" || r.beats(&best) {
				best = r
			}
		}
	}
	return best
}

func nextLine(text []byte, at int) int {
	end := bytes.IndexAny(text[at:], "\r\n")
	if end < 0 {
		return len(text)
	} else if bytes.HasPrefix(text[at+end:], []byte("\r\n")) {
		end++
	}
	return at + end + 1
}

// readWith also tries backslash escapes, as Spark writes them, and a space after each separator.
func (o *options) readWith(d dialect, text []byte, at int, final, mayHaveTitle bool) reading {
	r := d.readRows(text, at, final, mayHaveTitle)
	if !o.escapeGiven && r.isFlawed() && bytes.Contains(text, []byte{'\\', d.quote}) {
		escaping := d
		escaping.escape = '\\'
		if escaped := escaping.readRows(text, at, final, mayHaveTitle); !escaped.isFlawed() && escaped.agreement() >= r.agreement() {
			r = escaped
		}
	}
	if !o.trimGiven && o.header && len(r.rows) > 0 && len(r.rows[0].fields) > 1 && bytes.Contains(text[r.rows[0].start:r.rows[0].end], []byte(d.separator+" ")) {
		d = r.dialect
		d.trimLeft = true
		if trimmed := d.readRows(text, at, final, mayHaveTitle); len(trimmed.rows) > 0 &&
			!slices.ContainsFunc(trimmed.rows[0].fields[1:], func(f field) bool { return text[f.start-1] != ' ' }) {
			r = trimmed
		}
	}
	return r
}

func (d *dialect) readRows(text []byte, at int, final, mayHaveTitle bool) reading {
	r, afterBlank := reading{dialect: *d}, false
	var l line
	var value []byte
	for at < len(text) && len(r.rows) < headRows {
		if d.read(&l, text, at, final); l.flaw == cutShort {
			break
		}
		next := row{line: l, cells: make([]string, len(l.fields)), afterBlank: afterBlank}
		for i, f := range l.fields {
			if value = d.appendValue(value[:0], text, f); !f.quoted {
				value = bytes.TrimSpace(value)
			}
			if next.cells[i] = string(value); len(value) > 0 || f.quoted && !mayHaveTitle {
				next.filled++
			}
		}
		if at, afterBlank = l.next, next.filled == 0; !afterBlank {
			next.fields, next.spaced = slices.Clone(l.fields), len(l.fields) > 1 && l.fields[1].end > l.fields[1].start && text[l.fields[1].start] == ' '
			r.rows = append(r.rows, next)
		}
	}
	if r.complete = final || len(r.rows) > 1; mayHaveTitle {
		r.rows = r.rows[titleRows(r.rows):]
	}
	return r
}

func (r *reading) isFlawed() bool {
	return slices.ContainsFunc(r.rows, func(x row) bool { return x.flaw > strayQuote })
}

// agreement is the share of rows that have the header's width, and 0 for a single column.
func (r *reading) agreement() float64 {
	if len(r.rows) == 0 || len(r.rows[0].cells) == 1 || r.rows[0].flaw > strayQuote {
		return 0
	}
	agreeing, width := 0, len(r.rows[0].cells)
	for _, x := range r.rows {
		if x.flaw <= strayQuote && (len(x.cells) == width || x.hasSpareAfter(width)) {
			agreeing++
		}
	}
	return float64(agreeing) / float64(len(r.rows))
}

func (r *reading) beats(o *reading) bool {
	switch mine, theirs := r.agreement(), o.agreement(); {
	case mine == 0 && theirs == 0:
		return r.separator == ","
	case mine > 0 && theirs > 0 && r.rows[0].start != o.rows[0].start && min(mine, theirs) > 0.5:
		return r.rows[0].start < o.rows[0].start // a header is sooner believed than a title
	case mine != theirs:
		return mine > theirs
	}
	return len(r.rows[0].cells) > len(o.rows[0].cells)
}

// titleRows counts the rows above the header: titles, export details and names of groups, which fill less of the table's width.
// A header that is taken for a title would lose a row silently, so the row that follows must look like one.
func titleRows(rows []row) int {
	width := usualWidth(rows)
	isTitle := func(r row) bool { return len(r.cells) < width || r.filled <= (width+1)/2 && r.cells[0] != "" }
	at := slices.IndexFunc(rows, func(r row) bool { return !isTitle(r) })
	// Export details may be padded to the table's width; then an empty row sets the table off.
	if gap := slices.IndexFunc(rows, func(r row) bool { return r.filled > 2 }); width > 2 && gap > 0 && rows[gap].afterBlank && rows[0].cells[0] != "" {
		at = gap
	}
	if width < 2 || at <= 0 || len(rows[at].cells) != width {
		return 0
	}
	header, words := rows[at], 0
	overValues := false
	for i, cell := range header.cells {
		switch {
		case cell == "" && (i == 0 || i == width-1), isYear(cell):
		case cell == "" || isValue(cell) || slices.Contains(header.cells[:i], cell):
			return 0
		default:
			words++
			below := slices.DeleteFunc(slices.Clone(rows[at+1:]), func(r row) bool { return len(r.cells) != width || r.cells[i] == "" })
			overValues = overValues || len(below) > 0 && !slices.ContainsFunc(below, func(r row) bool { return !isValue(r.cells[i]) })
		}
	}
	isProse := !slices.ContainsFunc(rows[:at], func(r row) bool { return r.filled > 1 }) && (strings.ContainsAny(rows[0].cells[0], " :#") || len(rows[0].cells) > 2)
	if words > 0 && header.filled > 1 && (overValues || header.afterBlank || isProse && !header.spaced) {
		return at
	}
	return 0
}

// usualWidth is the commonest number of cells among the later rows, and the greater of equals.
func usualWidth(rows []row) (width int) {
	counts := map[int]int{}
	for _, r := range rows[len(rows)/2:] {
		n := len(r.cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

func isYear(cell string) bool {
	year, err := strconv.Atoi(cell)
	return err == nil && year >= 1900 && year < 2100
}

// isValue reports whether a cell is a number, a date or a boolean.
func isValue(cell string) bool {
	return (anything&^(asDatePattern|asTimePattern)).with(&options{}, []byte(cell))&anything != 0
}

// findRow guesses where a row starts in text from the middle of the file. It tries each line break in turn, and
// believes the first after which the quotes stand right, as they do not after one inside a quoted field.
func (h *head) findRow(window []byte) int {
	const tries = 20
	var l line
	for start, try := nextLine(window, 0), 0; start < len(window) && try < tries; try++ {
		rows, fitting, at := 0, 0, start
		for ; at < len(window); at = l.next {
			if h.read(&l, window, at, false); l.flaw > strayQuote || l.flaw == strayQuote && closesField(window, &l, h.quote) {
				break
			}
			if l.end > l.start && len(l.fields) > 0 {
				if rows++; len(l.fields) == len(h.names) {
					fitting++
				}
			}
		}
		switch {
		case at < len(window) && l.flaw != cutShort:
			start = l.next // all before here may lie inside one quoted field
		case fitting > rows/2:
			return start
		default:
			start = nextLine(window, start)
		}
	}
	return -1
}

// closesField reports whether an unquoted field ends in a quote, as the tail of a quoted one does.
func closesField(text []byte, l *line, quote byte) bool {
	return slices.ContainsFunc(l.fields, func(f field) bool { return !f.quoted && f.end > f.start && text[f.end-1] == quote })
}

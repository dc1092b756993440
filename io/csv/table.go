package csv

import (
	"bytes"
	"fmt"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// table cuts a split into rows and fields, a buffer at a time. Text that is not
// RFC 4180 is first written again as that, so that all else has one form to deal with.
type table struct {
	source  *textfile.Source
	options *options
	mode    textfile.Mode
	head    *head
	width   int

	keepsOrigins bool // the text of malformed rows is wanted

	index
	text      vector.Vector // only its Data: the indexed text, and then values that had to be rewritten
	textEnd   int
	hasQuotes []bool                // by column
	quoting   dialect               // of text
	rows      []int32               // the position in marks just before each row
	malformed map[int32]vector.Span // the text of those rows that are kept though malformed

	to        int                   // how much of the source's buffer has been cut
	regular   []byte                // the rewritten text, where that was needed
	rewritten bool                  // text is regular
	flaws     map[int32]flaw        // by the row's position in regular
	comments  map[int32]bool        // likewise
	origins   map[int32]vector.Span // likewise, each row's place in the source's buffer
	scratch   []byte
	ended     bool
}

// start begins a split that the source has just opened.
func (t *table) start(h *head, dataStart, width int) {
	t.head, t.width, t.to, t.rows, t.ended = h, width, 0, t.rows[:0], false
	if t.source.Split.Start == 0 {
		t.to = dataStart
	}
}

// advance cuts the next buffer, which may have no rows, unless the split has ended or is past limit.
func (t *table) advance(limit int64) (more bool, err error) {
	s := t.source
	if t.rows = t.rows[:0]; t.ended {
		return false, nil
	}
	for t.to > len(s.Data) { // a head that is longer than the first buffer
		if t.to -= len(s.Data); s.EOF {
			t.to = len(s.Data)
		} else if err := s.Advance(len(s.Data)); err != nil {
			return false, err
		}
	}
	if err := s.Advance(t.to); err != nil {
		return false, err
	}
	if t.ended = len(s.Data) == 0 || s.Offset() >= limit; t.ended {
		return false, nil
	}
	clear(t.flaws)
	clear(t.comments)
	clear(t.malformed)
	if t.rewritten = !t.head.isRegular() || !t.cutRegular(); t.rewritten {
		if err := t.cutIrregular(); err != nil {
			return false, err
		}
	}
	if err := s.CheckUTF8(0, t.to); err != nil {
		return false, err
	}
	t.hasQuotes = memory.Resize(t.hasQuotes, t.width)
	t.markQuoted(t.hasQuotes)
	if err := t.findRows(); err != nil {
		return false, err
	}
	return true, t.checkTotals()
}

func (t *table) cutRegular() bool {
	data := t.source.Data
	end := len(data)
	if !t.source.EOF && data[end-1] == '\r' {
		end-- // its \n may be yet to come
	}
	t.text.Data, t.quoting = data[:len(data)+textfile.Padding], t.head.dialect
	if !t.build(t.text.Data, 0, end, t.head.separator[0], t.head.quote) || t.source.EOF && t.inside != 0 {
		return false
	}
	t.to = int(t.marks[t.breaks[len(t.breaks)-1]]) + 1
	if t.source.EOF && t.to < end {
		t.marks, t.breaks, t.to = append(t.marks, int32(end)), append(t.breaks, int32(len(t.marks))), end
	}
	t.textEnd = len(t.text.Data)
	return true
}

func (t *table) cutIrregular() error {
	data, out := t.source.Data, t.regular[:0]
	if t.flaws == nil {
		t.flaws, t.comments, t.origins = map[int32]flaw{}, map[int32]bool{}, map[int32]vector.Span{}
	}
	clear(t.origins)
	var l line
	for t.to = 0; t.to < len(data); t.to = l.next {
		switch t.head.read(&l, data, t.to, t.source.EOF); {
		case l.flaw == cutShort:
			data = nil
			l.next = t.to
			continue
		case l.flaw == openQuote && t.source.EndsEarly():
			return t.source.WrongGuess("a split ends inside a quoted field")
		case l.flaw > strayQuote:
			t.flaws[int32(len(out))] = l.flaw
		case len(l.fields) == 0 && t.head.keepEmptyRows:
			t.comments[int32(len(out))] = true
		}
		if t.keepsOrigins {
			t.origins[int32(len(out))] = vector.MakeSpan(l.start, l.end-l.start)
		}
		out = t.head.appendRegular(out, data, &l, &t.scratch)
	}
	t.regular = append(out, make([]byte, textfile.Padding)...)
	t.text.Data, t.textEnd, t.quoting = t.regular, len(t.regular), dialect{separator: ",", quote: '"'}
	t.build(t.regular, 0, len(out), ',', '"')
	return nil
}

// findRows keeps the lines that are rows, and deals with malformed ones as the mode says.
func (t *table) findRows() error {
	rows, marks, width, clean := memory.Resize(t.rows, len(t.breaks)), t.marks, int32(t.width), len(t.flaws) == 0
	n, before := 0, t.breaks[0]
	for _, last := range t.breaks[1:] {
		length := marks[last] - marks[before]
		if last-before == width && length > width && clean && (width > 1 || t.text.Data[marks[before]+1] > ' ') {
			rows[n] = before
			n++
		} else if length > 1 || width == 1 && t.head.keepEmptyRows {
			row, err := t.oddRow(before, last)
			if err != nil {
				return err
			} else if row >= 0 {
				rows[n] = row
				n++
			}
		}
		before = last
	}
	t.rows = rows[:n]
	return nil
}

// oddRow decides on a line that may be blank or malformed. It returns the row to use, or -1.
func (t *table) oddRow(before, last int32) (int32, error) {
	start, end := int(t.marks[before])+1, int(t.marks[last])
	text, count, flaw := t.text.Data[start:end], int(last-before), t.flaws[int32(start)]
	isEmpty := len(bytes.Trim(text, " \t"+t.quoting.separator)) == 0
	switch {
	case isEmpty && (!t.head.keepEmptyRows || count != t.width || t.comments[int32(start)]):
		return -1, nil
	case start == end && start > 0 && t.text.Data[start-1] == '\r' && t.text.Data[start] == '\n':
		return -1, nil
	case flaw == noFlaw && count == t.width:
		return before, nil
	case flaw == noFlaw && count == t.width-1 && t.head.spare:
		return t.padded(before, count), nil
	case t.mode == textfile.DropMalformed:
		return -1, nil
	case t.mode == textfile.Permissive:
		row := t.padded(before, count)
		t.markMalformed(row, vector.MakeSpan(start, end-start))
		return row, nil
	}
	text = t.original(start, end)
	if flaw != noFlaw {
		return 0, t.failure(start, "%s", flaw.explain(text))
	}
	return 0, t.failure(start, "the row has %d fields where %d are expected, with the separator %q: %s; quote values that hold the separator, or set the option sep, skipRows or mode",
		count, t.width, t.head.separator, textfile.Excerpt(text))
}

func (f flaw) explain(row []byte) string {
	if f == openQuote {
		return fmt.Sprintf("a quote is never closed, in %s; if quotes are plain text, set the option quote to ''", textfile.Excerpt(row))
	}
	return fmt.Sprintf("text follows a closing quote, in %s; double the quotes inside a field, or set the option escape or quote", textfile.Excerpt(row))
}

// padded gives a row marks of its own, for as many fields as the table has. Those that it lacks are empty.
func (t *table) padded(before int32, count int) int32 {
	row := int32(len(t.marks))
	if count >= t.width {
		return before
	}
	t.marks = append(t.marks, t.marks[before:int(before)+count+1]...)
	for range t.width - count {
		t.marks = append(t.marks, t.marks[len(t.marks)-1]+1)
	}
	return row
}

func (t *table) markMalformed(row int32, text vector.Span) {
	if t.malformed == nil {
		t.malformed = map[int32]vector.Span{}
	}
	if _, known := t.malformed[row]; !known {
		t.malformed[row] = text
	}
}

// asWritten gives a row's span in text, with the spelling that the file has.
func (t *table) asWritten(row vector.Span) vector.Span {
	if !t.rewritten {
		return row
	}
	origin, at := t.origins[int32(row.Offset())], len(t.text.Data)
	t.text.Data = append(t.text.Data, t.source.Data[origin.Offset():origin.End()]...)
	return vector.MakeSpan(at, origin.Len())
}

// original is the first line of a row as the file has it.
func (t *table) original(start, end int) []byte {
	if !t.rewritten {
		return t.text.Data[start:end]
	}
	at := 0
	for range textfile.CountLines(t.text.Data[:start]) {
		at = nextLine(t.source.Data, at)
	}
	return bytes.TrimRight(t.source.Data[at:nextLine(t.source.Data, at)], "\r\n")
}

func (t *table) failure(at int, message string, args ...any) error {
	return t.source.Malformed(0, textfile.CountLines(t.text.Data[:at]), message, args...)
}

// cells are the values of one column in some rows. A NULL is empty.
type cells struct {
	spans []vector.Span
	nulls []bool // empty if there are none
}

func (c *cells) setNull(i int) {
	if len(c.nulls) == 0 {
		c.nulls = memory.ExtendZero(c.nulls, len(c.spans))
	}
	c.spans[i], c.nulls[i] = 0, true
}

// gather finds a column's values, without their quotes. Only in a column of strings is "" not NULL.
func (t *table) gather(c *cells, rows []int32, column int, isString bool) {
	c.spans, c.nulls = memory.Resize(c.spans, len(rows)), c.nulls[:0]
	spans, data := c.spans, t.text.Data
	if anyEmpty := spansOf(spans, rows, t.marks[column:]); anyEmpty {
		c.nulls = memory.Resize(c.nulls, len(spans))
		for i, span := range spans {
			c.nulls[i] = span.Len() == 0
			spans[i] = vector.MakeSpan(min(span.Offset(), t.textEnd-textfile.Padding), span.Len()) // a padded row's may lie beyond
		}
	}
	if t.hasQuotes[column] {
		for i, span := range spans {
			if data[span.Offset()] == t.quoting.quote && span.Len() > 0 {
				if spans[i] = t.unquote(span.Offset(), span.End()); span.Len() == 2 && !isString {
					c.setNull(i)
				}
			}
		}
	}
	if null := t.options.null; null != "" {
		for i, span := range spans {
			if span.Len() == len(null) && string(t.text.Data[span.Offset():span.End()]) == null {
				c.setNull(i)
			}
		}
	}
}

func spansOf(spans []vector.Span, rows, marks []int32) (anyEmpty bool) {
	spans = spans[:len(rows)]
	var negative int
	for i, row := range rows {
		start, end := int(marks[row])+1, int(marks[row+1])
		spans[i], negative = vector.MakeSpan(start, end-start), negative|(end-start-1)
	}
	return negative < 0
}

func (t *table) unquote(start, end int) vector.Span {
	at := len(t.text.Data)
	switch {
	case end-start == 2 && t.options.empty != "":
		t.text.Data = append(t.text.Data, t.options.empty...)
	case t.doubled && bytes.IndexByte(t.text.Data[start+1:end-1], t.quoting.quote) >= 0:
		t.text.Data = t.quoting.appendValue(t.text.Data, t.text.Data, field{start, end, true})
	default:
		return vector.MakeSpan(start+1, end-start-2)
	}
	return vector.MakeSpan(at, len(t.text.Data)-at)
}

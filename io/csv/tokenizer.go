package csv

import (
	"bytes"
	"fmt"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// tokenizer cuts a split into rows and fields, a buffer at a time. It copies no field: a row is a position in the
// index's delimiters, and gather turns one column of some rows into spans of the text. A buffer that is not
// RFC 4180 is first rewritten to be so, which leaves one form for all later steps. Rows of the wrong width are
// dealt with here, as the mode says. A tokenizer serves one goroutine, and its rows last until the next advance.
type tokenizer struct {
	source  *textfile.Source
	options *options
	mode    textfile.Mode
	head    *head
	width   int // the number of fields in a row

	keepsOrigins bool // the text of malformed rows is wanted

	index
	text      vector.Vector // only its Data is used: the indexed text, and then the values that had to be unescaped
	textEnd   int
	hasQuotes []bool                // by column
	quoting   dialect               // of text
	rows      []int32               // the position in delimiters just before each row
	malformed map[int32]vector.Span // the text of the rows that are kept though they are malformed

	consumed int // how much of the source's buffer the rows cover
	ended    bool

	// These describe a buffer that was rewritten. The maps are keyed by a row's position in standard.
	rewritten bool
	standard  []byte
	problems  map[int32]rowProblem
	comments  map[int32]bool
	origins   map[int32]vector.Span // each row's place in the source's buffer
	scratch   []byte
}

// value returns the text that a span of gather covers.
func (t *tokenizer) value(span vector.Span) []byte { return t.text.Data[span.Offset():span.End()] }

// start begins a split that the source has just opened.
func (t *tokenizer) start(h *head, dataStart, width int) {
	t.head = h
	t.width = width
	t.consumed = 0
	t.rows = t.rows[:0]
	t.ended = false
	if t.source.Split.Start == 0 {
		t.consumed = dataStart
	}
}

// advance cuts the next buffer, which may have no rows, unless the split has ended or is past limit.
func (t *tokenizer) advance(limit int64) (more bool, err error) {
	s := t.source
	t.rows = t.rows[:0]
	if t.ended {
		return false, nil
	}
	for t.consumed > len(s.Data) { // The text above the data may be longer than the first buffer.
		t.consumed -= len(s.Data)
		if s.EOF {
			t.consumed = len(s.Data)
		} else if err := s.Advance(len(s.Data)); err != nil {
			return false, err
		}
	}
	if err := s.Advance(t.consumed); err != nil {
		return false, err
	}
	t.ended = len(s.Data) == 0 || s.Offset() >= limit
	if t.ended {
		return false, nil
	}
	clear(t.problems)
	clear(t.comments)
	clear(t.malformed)
	t.rewritten = !t.head.isStandard() || !t.indexStandard()
	if t.rewritten {
		if err := t.indexRewritten(); err != nil {
			return false, err
		}
	}
	if err := s.CheckUTF8(0, t.consumed); err != nil {
		return false, err
	}
	t.hasQuotes = memory.Resize(t.hasQuotes, t.width)
	t.markQuoted(t.hasQuotes)
	if err := t.findRows(); err != nil {
		return false, err
	}
	return true, t.checkTotals()
}

// indexStandard indexes the buffer as it is, and reports whether it was RFC 4180.
func (t *tokenizer) indexStandard() bool {
	data := t.source.Data
	end := len(data)
	if !t.source.EOF && data[end-1] == '\r' {
		end-- // The \n of a \r\n may be in the next buffer.
	}
	t.text.Data = data[:len(data)+textfile.Padding]
	t.quoting = t.head.dialect
	if !t.build(t.text.Data, 0, end, t.head.separator[0], t.head.quote) || t.source.EOF && t.inside != 0 {
		return false
	}
	t.consumed = int(t.delimiters[t.lineEnds[len(t.lineEnds)-1]]) + 1
	if t.source.EOF && t.consumed < end {
		// The last row has no line break after it.
		t.lineEnds = append(t.lineEnds, int32(len(t.delimiters)))
		t.delimiters = append(t.delimiters, int32(end))
		t.consumed = end
	}
	t.textEnd = len(t.text.Data)
	return true
}

// indexRewritten rewrites the whole rows of the buffer as RFC 4180, and indexes that text.
func (t *tokenizer) indexRewritten() error {
	data, out := t.source.Data, t.standard[:0]
	if t.problems == nil {
		t.problems = map[int32]rowProblem{}
		t.comments = map[int32]bool{}
		t.origins = map[int32]vector.Span{}
	}
	clear(t.origins)
	var l line
	for t.consumed = 0; t.consumed < len(data); t.consumed = l.next {
		t.head.read(&l, data, t.consumed, t.source.EOF)
		switch {
		case l.problem == truncated:
			data = nil
			l.next = t.consumed
			continue
		case l.problem == unclosedQuote && t.source.EndsEarly():
			return t.source.WrongGuess("a split ends inside a quoted field")
		case l.problem > strayQuote:
			t.problems[int32(len(out))] = l.problem
		case len(l.fields) == 0 && t.head.keepEmptyRows:
			t.comments[int32(len(out))] = true
		}
		if t.keepsOrigins {
			t.origins[int32(len(out))] = vector.MakeSpan(l.start, l.end-l.start)
		}
		out = t.head.appendStandard(out, data, &l, &t.scratch)
	}
	t.standard = append(out, make([]byte, textfile.Padding)...)
	t.text.Data = t.standard
	t.textEnd = len(t.standard)
	t.quoting = dialect{separator: ",", quote: '"'}
	t.build(t.standard, 0, len(out), ',', '"')
	return nil
}

// findRows keeps the lines that are rows, and deals with malformed ones as the mode says.
func (t *tokenizer) findRows() error {
	rows := memory.Resize(t.rows, len(t.lineEnds))
	delimiters := t.delimiters
	width := int32(t.width)
	clean := len(t.problems) == 0
	n, before := 0, t.lineEnds[0]
	for _, last := range t.lineEnds[1:] {
		length := delimiters[last] - delimiters[before]
		if last-before == width && length > width && clean && (width > 1 || t.text.Data[delimiters[before]+1] > ' ') {
			rows[n] = before
			n++
		} else if length > 1 || width == 1 && t.head.keepEmptyRows {
			row, err := t.checkRow(before, last)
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

// checkRow decides on a line that may be blank or malformed. It returns the row to use, or -1.
func (t *tokenizer) checkRow(before, last int32) (int32, error) {
	start, end := int(t.delimiters[before])+1, int(t.delimiters[last])
	text := t.text.Data[start:end]
	count := int(last - before)
	problem := t.problems[int32(start)]
	isEmpty := len(bytes.Trim(text, " \t"+t.quoting.separator)) == 0
	switch {
	case isEmpty && (!t.head.keepEmptyRows || count != t.width || t.comments[int32(start)]):
		return -1, nil
	case start == end && start > 0 && t.text.Data[start-1] == '\r' && t.text.Data[start] == '\n':
		return -1, nil
	case problem == noProblem && count == t.width:
		return before, nil
	case problem == noProblem && count == t.width-1 && t.head.trailingSeparator:
		return t.padded(before, count), nil
	case t.mode == textfile.DropMalformed:
		return -1, nil
	case t.mode == textfile.Permissive:
		row := t.padded(before, count)
		t.markMalformed(row, vector.MakeSpan(start, end-start))
		return row, nil
	}
	text = t.original(start, end)
	if problem != noProblem {
		return 0, t.failure(start, "%s", problem.explain(text))
	}
	return 0, t.failure(start, "the row has %d fields where %d are expected, with the separator %q: %s; "+
		"quote values that hold the separator, or set the option sep, skipRows or mode",
		count, t.width, t.head.separator, textfile.Excerpt(text))
}

func (f rowProblem) explain(row []byte) string {
	if f == unclosedQuote {
		return fmt.Sprintf("a quote is never closed, in %s; if quotes are plain text, set the option quote to ''",
			textfile.Excerpt(row))
	}
	return fmt.Sprintf("text follows a closing quote, in %s; double the quotes inside a field, or set the option escape or quote",
		textfile.Excerpt(row))
}

// padded gives a row delimiters of its own, for as many fields as the table has. Those that it lacks are empty.
func (t *tokenizer) padded(before int32, count int) int32 {
	row := int32(len(t.delimiters))
	if count >= t.width {
		return before
	}
	t.delimiters = append(t.delimiters, t.delimiters[before:int(before)+count+1]...)
	for range t.width - count {
		t.delimiters = append(t.delimiters, t.delimiters[len(t.delimiters)-1]+1)
	}
	return row
}

func (t *tokenizer) markMalformed(row int32, text vector.Span) {
	if t.malformed == nil {
		t.malformed = map[int32]vector.Span{}
	}
	if _, known := t.malformed[row]; !known {
		t.malformed[row] = text
	}
}

// asWritten gives a row's span in text, as the file has the row and not as it was rewritten.
func (t *tokenizer) asWritten(row vector.Span) vector.Span {
	if !t.rewritten {
		return row
	}
	origin, at := t.origins[int32(row.Offset())], len(t.text.Data)
	t.text.Data = append(t.text.Data, t.source.Data[origin.Offset():origin.End()]...)
	return vector.MakeSpan(at, origin.Len())
}

// original is the first line of a row as the file has it.
func (t *tokenizer) original(start, end int) []byte {
	if !t.rewritten {
		return t.text.Data[start:end]
	}
	at := 0
	for range textfile.CountLines(t.text.Data[:start]) {
		at = nextLine(t.source.Data, at)
	}
	return bytes.TrimRight(t.source.Data[at:nextLine(t.source.Data, at)], "\r\n")
}

func (t *tokenizer) failure(at int, message string, args ...any) error {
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
func (t *tokenizer) gather(c *cells, rows []int32, column int, isString bool) {
	c.spans, c.nulls = memory.Resize(c.spans, len(rows)), c.nulls[:0]
	spans, data := c.spans, t.text.Data
	if anyEmpty := spansOf(spans, rows, t.delimiters[column:]); anyEmpty {
		c.nulls = memory.Resize(c.nulls, len(spans))
		for i, span := range spans {
			c.nulls[i] = span.Len() == 0
			// The missing fields of a padded row may start beyond the text.
			spans[i] = vector.MakeSpan(min(span.Offset(), t.textEnd-textfile.Padding), span.Len())
		}
	}
	if t.hasQuotes[column] {
		for i, span := range spans {
			if data[span.Offset()] == t.quoting.quote && span.Len() > 0 {
				spans[i] = t.unquote(span.Offset(), span.End())
				if span.Len() == 2 && !isString {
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

func spansOf(spans []vector.Span, rows, delimiters []int32) (anyEmpty bool) {
	spans = spans[:len(rows)]
	var negative int
	for i, row := range rows {
		start, end := int(delimiters[row])+1, int(delimiters[row+1])
		spans[i], negative = vector.MakeSpan(start, end-start), negative|(end-start-1)
	}
	return negative < 0
}

func (t *tokenizer) unquote(start, end int) vector.Span {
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

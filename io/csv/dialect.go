package csv

import (
	"bytes"
)

// dialect is how a file separates and quotes its fields. A character is 0 if the file does not use it.
// Its methods are the general parser, which takes a byte at a time. They read the first rows of
// each file, and any text that the fast index in masks.go cannot handle because it is not RFC 4180.
type dialect struct {
	separator              string
	quote, escape, comment byte
	trimLeft, trimRight    bool
}

// field is a range of text, which includes any quotes.
type field struct {
	start, end int
	quoted     bool
}

// rowProblem is what is wrong with a row's quoting. A greater value is worse.
type rowProblem uint8

const (
	noProblem  rowProblem = iota
	strayQuote            // inside an unquoted field, as in 5" nail: it is plain text
	textAfterQuote
	unclosedQuote
	truncated // the buffer ends before the row does
)

// line is one row of text.
type line struct {
	fields     []field // none for a comment
	start, end int     // without the line break
	next       int
	problem    rowProblem
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

func (d *dialect) isBlank(c byte) bool { return (c == ' ' || c == '\t') && c != d.separator[0] }

func (d *dialect) endsField(text []byte, at int) bool {
	return at == len(text) || isLineBreak(text[at]) ||
		text[at] == d.separator[0] && len(text)-at >= len(d.separator) && string(text[at:at+len(d.separator)]) == d.separator
}

// read fills l with the row that starts at a position. Final says that no more text follows.
func (d *dialect) read(l *line, text []byte, at int, final bool) {
	*l = line{fields: l.fields[:0], start: at}
	if d.comment != 0 && text[at] == d.comment {
		for at < len(text) && !isLineBreak(text[at]) {
			at++
		}
	} else {
		for at = d.readField(l, text, at, final); at < len(text) && !isLineBreak(text[at]); {
			if len(l.fields) > MaxColumns+1 {
				l.fields = l.fields[:MaxColumns+1] // The row will be refused, so more fields would only take memory.
			}
			at = d.readField(l, text, at+len(d.separator), final)
		}
	}
	l.end, l.next = at, min(at+1, len(text))
	if at+1 < len(text) && text[at] == '\r' && text[at+1] == '\n' {
		l.next++
	} else if !final && (at == len(text) || at+1 == len(text) && text[at] == '\r') {
		l.problem = truncated
	}
}

// readField adds the field that starts at a position to l, and returns where the field ends.
func (d *dialect) readField(l *line, text []byte, at int, final bool) int {
	for d.trimLeft && at < len(text) && d.isBlank(text[at]) {
		at++
	}
	start := at
	if d.quote != 0 && at < len(text) && text[at] == d.quote {
		end := d.closingQuote(text, at+1) + 1
		for at = end; at > 0 && !d.endsField(text, at) && d.isBlank(text[at]); {
			at++
		}
		switch {
		case !final && (end == 0 || at+len(d.separator) > len(text)) && (end == 0 || !d.endsField(text, at)):
			return len(text)
		case end == 0:
			l.problem = max(l.problem, unclosedQuote)
		case d.endsField(text, at):
			l.fields = append(l.fields, field{start, end, true})
			return at
		case d.separator == "\t": // Files with tabs are seldom quoted, and may hold text like: "Hello," she said
			l.problem = max(l.problem, strayQuote)
		default:
			l.problem = max(l.problem, textAfterQuote)
		}
	}
	for at = start; !d.endsField(text, at); at++ {
		if text[at] == d.quote && d.quote != 0 {
			l.problem = max(l.problem, strayQuote)
		}
	}
	end := at
	for d.trimRight && end > start && d.isBlank(text[end-1]) {
		end--
	}
	l.fields = append(l.fields, field{start: start, end: end})
	return at
}

// escapes reports whether text[at] makes the next character plain, inside quotes.
func (d *dialect) escapes(text []byte, at int) bool {
	return at+1 < len(text) && (text[at] == d.quote && text[at+1] == d.quote ||
		d.escape != 0 && text[at] == d.escape && (text[at+1] == d.quote || text[at+1] == d.escape))
}

func (d *dialect) closingQuote(text []byte, at int) int {
	for ; at < len(text); at++ {
		if c := text[at]; c != d.quote && c != d.escape {
			continue
		} else if d.escapes(text, at) {
			at++
		} else if c == d.quote {
			return at
		}
	}
	return -1
}

// appendValue appends a field's value, without its quotes and escapes.
func (d *dialect) appendValue(dst, text []byte, f field) []byte {
	if !f.quoted {
		return append(dst, text[f.start:f.end]...)
	}
	inside := text[f.start+1 : f.end-1]
	for at := 0; at < len(inside); at++ {
		if d.escapes(inside, at) {
			at++
		}
		dst = append(dst, inside[at])
	}
	return dst
}

// isStandard reports whether the dialect is RFC 4180 but for its choice of characters.
func (d *dialect) isStandard() bool {
	return len(d.separator) == 1 && d.separator[0] != 0 && d.quote != 0 &&
		d.escape == 0 && d.comment == 0 && !d.trimLeft && !d.trimRight
}

// appendStandard writes a row again as RFC 4180, with the same line breaks.
func (d *dialect) appendStandard(dst, text []byte, l *line, scratch *[]byte) []byte {
	for i, f := range l.fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		value := text[f.start:f.end]
		if f.quoted {
			*scratch = d.appendValue((*scratch)[:0], text, f)
			value = *scratch
		}
		if f.quoted || bytes.IndexByte(value, ',') >= 0 || bytes.IndexByte(value, '"') >= 0 {
			dst = appendQuoted(dst, value, '"', '"')
		} else {
			dst = append(dst, value...)
		}
	}
	return append(dst, '\n')
}

func appendQuoted(dst, value []byte, quote, escape byte) []byte {
	dst = append(dst, quote)
	if bytes.IndexByte(value, quote) < 0 && (escape == quote || bytes.IndexByte(value, escape) < 0) {
		return append(append(dst, value...), quote)
	}
	for _, c := range value {
		if c == quote || c == escape {
			dst = append(dst, escape)
		}
		dst = append(dst, c)
	}
	return append(dst, quote)
}

package json

import (
	"bytes"

	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// longestToken bounds the tokens that fail as a whole, such as -Infinity. A syntax
// error this close to the end of a buffer may only mean that the token is cut short.
const longestToken = 16

// records steps through the objects of a split, which follow one another or stand in arrays. The reader and the
// inferrer both embed it. They call seek to find the next record, parse that record in place, and call refill once
// the buffer has no whole record left. A record that the buffer cuts short fails to parse, and is parsed again
// after the refill; recoverFrom tells that apart from a real syntax error.
type records struct {
	scanner
	source    *textfile.Source
	at        int  // in source.Data
	checked   int  // the text before this is known to be UTF-8
	inArray   bool // an array of records is open
	wantComma bool
	anyValue  bool // a record may be any value, so an array is one record
}

// start begins at the source's first byte. A split from the middle of an array must be told so.
func (r *records) start(source *textfile.Source, inArray bool) {
	r.source, r.inArray, r.wantComma = source, inArray, false
	r.rewind()
}

func (r *records) rewind() {
	r.at = 0
	r.checked = 0
	r.data = r.source.Data[:len(r.source.Data)+textfile.Padding]
}

// refill drops the records that have been read, and reports whether there is more text.
func (r *records) refill() (bool, error) {
	err := r.source.Advance(r.at)
	if err != nil {
		return false, err
	}
	r.rewind()
	if len(r.source.Data) > 0 {
		return true, nil
	}
	if r.inArray && !r.source.EndsEarly() {
		return false, r.source.Malformed(0, 0, "the file ends before its array is closed")
	}
	return false, nil
}

// seek moves to the next record, and reports whether the buffer has the start of one.
func (r *records) seek() bool {
	for ; ; r.at++ {
		r.at = r.space(r.at)
		switch c := r.data[r.at]; {
		case r.at == len(r.source.Data):
			return false
		case c == '[' && !r.inArray && !r.anyValue:
			r.inArray, r.wantComma = true, false
		case c == ']' && r.inArray:
			r.inArray, r.wantComma = false, false
		case c == ',' && r.wantComma:
			r.wantComma = false
		default:
			return true
		}
	}
}

// opensRecord reports whether a record starts where seek stopped.
func (r *records) opensRecord() bool {
	switch {
	case r.wantComma:
		r.fail(r.at, "a comma or ]")
	case r.data[r.at] != '{' && !r.anyValue:
		r.fail(r.at, "an object")
	default:
		return true
	}
	return false
}

// endOfValue checks the end of a record that is no object. A number at the end of the buffer may be cut short,
// and one that text follows, as in 2024-01-31, is not a record.
func (r *records) endOfValue(end int) int {
	if end < 0 || r.data[r.at] == '{' || isSpace(r.data[end]) || end == len(r.source.Data) && r.source.EOF {
		return end
	}
	if r.data[r.at] == '[' && end < len(r.source.Data) {
		return end
	}
	return r.fail(end, "the end of the line")
}

// moveTo steps over the record that ends at a position.
func (r *records) moveTo(end int) { r.at, r.wantComma = end, r.inArray }

// recoverFrom deals with a syntax error in the record at r.at. It passes over the record's first line,
// and returns that; or nil if the buffer only needs more text.
func (r *records) recoverFrom(mode textfile.Mode) (line []byte, err error) {
	text := r.source.Data
	nearEnd := r.failedAt+longestToken > len(text)
	lineEnd := bytes.IndexAny(text[r.at:], "\r\n")
	switch {
	case !r.source.EOF && (nearEnd || lineEnd < 0 && mode != textfile.FailFast && !r.inArray):
		return nil, nil
	case r.inArray && nearEnd && r.source.EndsEarly():
		return nil, r.source.WrongGuess("a split ends inside a record")
	case mode == textfile.FailFast || r.inArray: // In an array there is no way to tell where the next record starts.
		return nil, r.syntaxError()
	case lineEnd < 0:
		lineEnd = len(text) - r.at
	}
	line = text[r.at : r.at+lineEnd]
	r.at += lineEnd
	return line, nil
}

func (r *records) syntaxError() error {
	text, at, found := r.source.Data, r.failedAt, "the end of the text"
	if at < len(text) {
		rest, _, _ := bytes.Cut(text[at:], []byte("\n"))
		found = "the end of the line"
		if len(bytes.TrimSpace(rest)) > 0 {
			found = textfile.Excerpt(rest)
		}
	}
	if at < len(text) && text[at] == 0 && at < 4 {
		return r.source.Malformed(at, 0, "this is not UTF-8 text; set the option encoding, for instance to UTF-16LE")
	}
	// A line that was cut short fails only on the next one, and is itself the one to name.
	if at >= len(text) || text[at] == '{' && at > r.at && text[at-1] == '\n' {
		at = r.at
	}
	record, _, _ := bytes.Cut(text[r.at:], []byte("\n"))
	return r.source.Malformed(at, 0, "expected %s but found %s, in the record %s", r.expected, found, textfile.Excerpt(record))
}

// checkText makes sure that the records read so far are UTF-8.
func (r *records) checkText() error {
	from := r.checked
	r.checked = r.at
	return r.source.CheckUTF8(from, r.at)
}

// isArray reports whether the text at the head of a file starts an array.
func isArray(head []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n"), []byte("[")) }

// findBoundaries is a textfile.BoundaryFinder.
func (o *options) findBoundaries(head *textfile.Source) (int, func([]byte) int, error) {
	if isArray(head.Data) && o.VariantColumn == "" {
		return bytes.IndexByte(head.Data, '[') + 1, findElement, nil
	}
	return 0, findLine, nil
}

// findLine looks for "}", a line break and "{", which valid JSON has only between records.
func findLine(window []byte) int {
	for at := 0; ; {
		next := bytes.Index(window[at:], []byte("\n{"))
		if next < 0 {
			return -1
		}
		at += next + 1
		if bytes.HasSuffix(bytes.TrimRight(window[:at], " \t\r\n"), []byte("}")) {
			return at
		}
	}
}

// findElement guesses where a record of the file's array starts. It takes the first object
// that further objects follow up to the window's end, since an inner array is seldom that long.
func findElement(window []byte) int {
	const tries = 200
	s := scanner{data: window[:len(window)+textfile.Padding]}
	for at, try := 0, 0; try < tries; try++ {
		next := bytes.IndexByte(window[at:], '{')
		if next < 0 {
			break
		}
		start, count := at+next, 0
		end, more := start, bytes.HasSuffix(bytes.TrimRight(window[:start], " \t\r\n"), []byte(","))
		for ; more && s.data[end] == '{'; count++ {
			end, more = s.following(s.skip(end, 0), ']')
		}
		if count > 2 && (end == len(window) && more || end < 0 && s.failedAt+longestToken > len(window)) {
			return start
		}
		at = max(start+1, end)
	}
	return -1
}

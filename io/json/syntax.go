package json

import (
	"bytes"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 1000

// scanner checks JSON's syntax. Its methods take a position and return the one after what they read,
// or -1 after a failure. Zeros follow the text and are never valid, so nothing needs to look for its end.
type scanner struct {
	data     []byte // with the padding
	failedAt int
	expected string
}

func (s *scanner) fail(at int, expected string) int {
	s.failedAt, s.expected = at, expected
	return -1
}

func (s *scanner) space(at int) int {
	for s.data[at] <= ' ' && isSpace(s.data[at]) {
		at++
	}
	return at
}

// closerOf returns } for {, and ] for [. In ASCII each stands two places after its opening bracket.
func closerOf(opener byte) byte { return opener + 2 }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// specialBytes looks at eight bytes of a string at once. The lowest bit that is set in its
// result lies in the first byte that is a quote, a backslash or a control character.
func specialBytes(w uint64) uint64 {
	const ones = textfile.Ones
	return ((w ^ 2*ones - 0x21*ones) | (w ^ '\\'*ones - ones)) &^ w & (0x80 * ones)
}

// text reads a string from its opening quote.
func (s *scanner) text(at int) (end int, escaped bool) {
	data := s.data
	for at++; ; {
		found := specialBytes(textfile.Word(data, at))
		if found == 0 {
			at += 8
			continue
		}
		at += bits.TrailingZeros64(found) >> 3
		switch {
		case data[at] == '"':
			return at + 1, escaped
		case data[at] != '\\':
			return s.fail(at, "a closing quote"), false
		case unescapes[data[at+1]] != 0:
			at += 2
		case codeUnit(data[at:]) >= 0:
			at += len(`\u0000`)
		default:
			return s.fail(at, `an escape such as \n or \u00e9`), false
		}
		escaped = true
	}
}

var unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// codeUnit reads \uXXXX, or gives -1.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// unescape appends what the inside of a checked string stands for. Half a surrogate pair becomes U+FFFD.
func unescape(dst, b []byte) []byte {
	for {
		at := bytes.IndexByte(b, '\\')
		if at < 0 {
			return append(dst, b...)
		}
		dst, b = append(dst, b[:at]...), b[at:]
		if b[1] != 'u' {
			dst, b = append(dst, unescapes[b[1]]), b[2:]
			continue
		}
		r := codeUnit(b)
		b = b[6:]
		if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, codeUnit(b))
			if r != utf8.RuneError {
				b = b[6:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
}

// key reads a name and its colon, and stops at the value. Only a name with escapes is a copy.
func (s *scanner) key(at int) (name []byte, next int) {
	if s.data[at] != '"' {
		return nil, s.fail(at, "a key in double quotes")
	}
	end, escaped := s.text(at)
	if end < 0 {
		return nil, -1
	}
	name = s.data[at+1 : end-1]
	if escaped {
		name = unescape(nil, name)
	}
	end = s.space(end)
	if s.data[end] != ':' {
		return nil, s.fail(end, "a colon")
	}
	return name, s.space(end + 1)
}

// first enters an object or an array, and stops at its first item, or after it if it is empty.
func (s *scanner) first(at int, closer byte) (next int, more bool) {
	at = s.space(at + 1)
	if s.data[at] == closer {
		return at + 1, false
	}
	return at, true
}

// following moves from the end of an item, which may have failed, to the next item or past the closing bracket.
func (s *scanner) following(at int, closer byte) (next int, more bool) {
	if at < 0 {
		return -1, false
	}
	at = s.space(at)
	switch s.data[at] {
	case ',':
		return s.space(at + 1), true
	case closer:
		return at + 1, false
	}
	return s.fail(at, "a comma or "+string(closer)), false
}

func (s *scanner) digits(at int) int {
	if s.data[at]-'0' > 9 {
		return s.fail(at, "a digit")
	}
	for s.data[at]-'0' <= 9 {
		at++
	}
	return at
}

func (s *scanner) number(at int) int {
	if s.data[at] == '-' {
		at++
	}
	if s.data[at] == '0' {
		at++
	} else {
		at = s.digits(at)
	}
	if at >= 0 && s.data[at] == '.' {
		at = s.digits(at + 1)
	}
	if at < 0 || s.data[at]|0x20 != 'e' {
		return at
	}
	at++
	if s.data[at] == '+' || s.data[at] == '-' {
		at++
	}
	return s.digits(at)
}

// words are JSON's, and those that Python and Spark write for numbers that JSON lacks.
var words = [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"}

// skip reads any value.
func (s *scanner) skip(at, depth int) int {
	switch c := s.data[at]; {
	case c == '"':
		at, _ = s.text(at)
		return at
	case c-'0' <= 9 || c == '-' && s.data[at+1] != 'I':
		return s.number(at)
	case c == '{' || c == '[':
		if depth >= MaxDepth {
			return s.fail(at, "a nesting depth within the limit of "+strconv.Itoa(MaxDepth))
		}
		closer := closerOf(c)
		at, more := s.first(at, closer)
		for more {
			if c == '{' {
				_, at = s.key(at)
				if at < 0 {
					return -1
				}
			}
			at, more = s.following(s.skip(at, depth+1), closer)
		}
		return at
	}
	for _, word := range words {
		if string(s.data[at:at+len(word)]) == word {
			return at + len(word)
		}
	}
	return s.fail(at, "a value")
}

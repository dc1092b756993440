package json

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// These options are for JSON in a string column. Files must be valid JSON.
var (
	commentsOption     = looseSyntax("allowComments")
	bareKeysOption     = looseSyntax("allowUnquotedFieldNames")
	leadingZerosOption = looseSyntax("allowNumericLeadingZeros")
	anyEscapeOption    = looseSyntax("allowBackslashEscapingAnyCharacter")
)

func looseSyntax(name string) *format.Option {
	return &format.Option{Name: name, Use: format.Read, Default: "false", Values: format.Boolean}
}

// looseness says what a Document accepts beyond JSON. It always takes single quotes, and control characters in strings.
type looseness struct{ comments, bareKeys, leadingZeros, anyEscape bool }

// loosenessOf reads options that have been checked.
func loosenessOf(options format.Options) looseness {
	given := textfile.OptionParser{Values: options}
	return looseness{
		comments: given.Bool(commentsOption), bareKeys: given.Bool(bareKeysOption),
		leadingZeros: given.Bool(leadingZerosOption), anyEscape: given.Bool(anyEscapeOption),
	}
}

// appendStrict rewrites what l accepts as JSON has it.
func (l looseness) appendStrict(dst, s []byte) []byte {
	for len(s) > 0 {
		switch c := s[0]; {
		case c == '"' || c == '\'':
			dst, s = l.appendString(dst, s)
		case l.comments && bytes.HasPrefix(s, []byte("//")):
			_, s, _ = bytes.Cut(s, []byte("\n"))
			dst = append(dst, ' ')
		case l.comments && bytes.HasPrefix(s, []byte("/*")):
			_, s, _ = bytes.Cut(s[2:], []byte("*/"))
			dst = append(dst, ' ')
		case isWordByte(c):
			dst, s = l.appendWord(dst, s)
		default:
			dst, s = append(dst, c), s[1:]
		}
	}
	return dst
}

// appendString rewrites the string that s starts with, and also returns what follows it.
func (l looseness) appendString(dst, s []byte) (_, rest []byte) {
	dst = append(dst, '"')
	for i := 1; i < len(s); i++ {
		c := s[i]
		if c == s[0] {
			return append(dst, '"'), s[i+1:]
		}
		if c == '\\' && i+1 < len(s) {
			i++
			c = s[i]
			if c != '\'' && (!l.anyEscape || strings.IndexByte(`"\/bfnrtu`, c) >= 0) {
				dst = append(dst, '\\', c)
				continue
			}
		}
		if c < ' ' || c == '"' {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst, nil
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c >= utf8.RuneSelf || strings.IndexByte("_$@#+-.", c) >= 0
}

// appendWord is appendString for a number, a constant or a key without quotes.
func (l looseness) appendWord(dst, s []byte) (_, rest []byte) {
	end := 0
	for end < len(s) && isWordByte(s[end]) {
		end++
	}
	word, rest := s[:end], s[end:]
	if l.bareKeys && bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(":")) {
		return append(append(append(dst, '"'), word...), '"'), rest
	}
	if word[0] == '-' {
		dst, word = append(dst, '-'), word[1:]
	}
	for l.leadingZeros && len(word) > 1 && word[0] == '0' && word[1] >= '0' && word[1] <= '9' {
		word = word[1:]
	}
	return append(dst, word...), rest
}

package function

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// view is b as a string, without a copy.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// offsetOf is where character n of s starts, counting from 0, or else the end of s.
func offsetOf(s string, n int64) int {
	if n >= int64(len(s)) {
		return len(s)
	}
	i := 0
	for ; n > 0 && i < len(s); n-- {
		for i++; i < len(s) && !utf8.RuneStart(s[i]); {
			i++
		}
	}
	return i
}

func countCharacters(s string) int64 { return int64(utf8.RuneCountInString(s)) }

// appendCased changes the 26 letters from first on to the other case, and leaves all but ASCII to the library.
func appendCased(dst []byte, s string, first byte, caser func(language.Tag, ...cases.Option) cases.Caser) []byte {
	start := len(dst)
	dst = append(dst, s...)
	var all byte
	for i, c := range dst[start:] {
		var change byte
		if c-first < 26 {
			change = 'a' - 'A'
		}
		dst[start+i], all = c^change, all|c
	}
	if all < utf8.RuneSelf {
		return dst
	}
	return append(dst[:start], caser(language.Und).String(strings.ToValidUTF8(s, "\uFFFD"))...)
}

func appendLower(dst []byte, s string) []byte { return appendCased(dst, s, 'A', cases.Lower) }

func appendUpper(dst []byte, s string) []byte { return appendCased(dst, s, 'a', cases.Upper) }

// appendTitle capitalises what follows each space, and lowers the rest.
func appendTitle(dst []byte, s string) []byte {
	for word := range strings.SplitAfterSeq(s, " ") {
		start := len(dst)
		if first, size := utf8.DecodeRuneInString(word); first >= utf8.RuneSelf && size > 0 {
			lower := appendLower(nil, word)
			dst = append(append(dst, cases.Title(language.Und).String(word[:size])...), lower[len(appendLower(nil, word[:size])):]...)
		} else if dst = appendLower(dst, word); size > 0 && dst[start]-'a' < 26 {
			dst[start] -= 'a' - 'A'
		}
	}
	return dst
}

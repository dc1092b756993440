package function

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/shoal-engine/shoal/internal/vector"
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

// ones has a 1 in each byte, and highs has each byte's top bit, for work on eight bytes at once.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// countCharacters counts the bytes that do not continue a character.
func countCharacters(s string) int64 {
	n, rest := len(s), unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(rest) >= 8; rest = rest[8:] {
		w := binary.LittleEndian.Uint64(rest)
		n -= int(w &^ (w << 1) & highs >> 7 * ones >> 56)
	}
	for _, c := range rest {
		n -= vector.Bit(!utf8.RuneStart(c))
	}
	return int64(n)
}

// appendCased changes the 26 letters from first on to the other case, and leaves all but ASCII to the library.
func appendCased(dst []byte, s string, first uint64, caser func(language.Tag, ...cases.Option) cases.Caser) []byte {
	start := len(dst)
	dst = binary.LittleEndian.AppendUint64(append(dst, s...), 0)
	var all uint64
	for rest := dst[start:]; len(rest) >= 8; rest = rest[8:] {
		w := binary.LittleEndian.Uint64(rest)
		letters := (w + (0x80-first)*ones) &^ (w + (0x80-first-26)*ones) & highs
		binary.LittleEndian.PutUint64(rest, w^letters>>2)
		all |= w
	}
	if all&highs == 0 {
		return dst[:start+len(s)]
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

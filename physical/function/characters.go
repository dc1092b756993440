package function

import (
	"encoding/binary"
	"strings"
	"unicode"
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

// isSurelyASCII tests all the bytes between a vector's first and last string at once, if the strings lie close together.
func isSurelyASCII(v *vector.Vector) bool {
	low, high, total := vector.Extent(v.Spans[:v.Len])
	if total == 0 {
		return true
	}
	if high-low > 4*total {
		return false
	}
	var all uint64
	rest := v.Data[low:high]
	for ; len(rest) >= 16; rest = rest[16:] {
		all |= binary.LittleEndian.Uint64(rest) | binary.LittleEndian.Uint64(rest[8:])
	}
	for _, c := range rest {
		all |= uint64(c)
	}
	return all&highs == 0
}

// byteSet tells which bytes are of some kind.
type byteSet [256]bool

func byteSetOf(holds func(c byte) bool) *byteSet {
	var set byteSet
	for c := range set {
		set[c] = holds(byte(c))
	}
	return &set
}

// leading counts the bytes at the start of s that are in the set.
func (set *byteSet) leading(s string) (n int) {
	for n < len(s) && set[s[n]] {
		n++
	}
	return n
}

// letterCase is a change to upper or to lower case.
type letterCase struct {
	first   uint64          // of the 26 ASCII letters that change
	simple  func(rune) rune // right for all characters but the special ones
	special func(rune) bool // those that become several, or depend on their neighbours
	full    func(language.Tag, ...cases.Option) cases.Caser
}

var (
	lowerCase = letterCase{'A', unicode.ToLower, func(c rune) bool { return c == 'İ' || c == 'Σ' }, cases.Lower}
	upperCase = letterCase{'a', unicode.ToUpper, func(c rune) bool {
		return c == 'ß' || c == 'ŉ' || c == 'ǰ' || c == 'ΐ' || c == 'ΰ' ||
			c == 'և' || c >= 0x1e96 && c <= 0x1e9a || c>>8 == 0x1f || c>>8 == 0xfb
	}, cases.Upper}
)

func (to *letterCase) append(dst []byte, s string) []byte {
	start := len(dst)
	dst = binary.LittleEndian.AppendUint64(append(dst, s...), 0)
	var all uint64
	for rest := dst[start:]; len(rest) >= 8; rest = rest[8:] {
		w := binary.LittleEndian.Uint64(rest)
		low := w &^ highs
		letters := (low + (0x80-to.first)*ones) &^ (low + (0x80-to.first-26)*ones) &^ w & highs
		binary.LittleEndian.PutUint64(rest, w^letters>>2)
		all |= w
	}
	if all&highs == 0 {
		return dst[:start+len(s)]
	}
	dst = dst[:start]
	for _, c := range s {
		switch {
		case c < utf8.RuneSelf:
			dst = append(dst, byte(c)^byte(vector.Bit(uint64(c)-to.first < 26)<<5))
		case to.special(c):
			return append(dst[:start], to.full(language.Und).String(string([]rune(s)))...)
		default:
			dst = utf8.AppendRune(dst, to.simple(c))
		}
	}
	return dst
}

func appendLower(dst []byte, s string) []byte { return lowerCase.append(dst, s) }

func appendUpper(dst []byte, s string) []byte { return upperCase.append(dst, s) }

// appendTitle capitalises what follows each space, and lowers the rest.
func appendTitle(dst []byte, s string) []byte {
	if countCharacters(s) == int64(len(s)) && utf8.ValidString(s) {
		start, before := len(dst), byte(' ')
		dst = appendLower(dst, s)
		for i, c := range dst[start:] {
			dst[start+i], before = c^byte(vector.Bit(before == ' ')&vector.Bit(c-'a' < 26)<<5), c
		}
		return dst
	}
	for word := range strings.SplitAfterSeq(s, " ") {
		start := len(dst)
		if first, size := utf8.DecodeRuneInString(word); first >= utf8.RuneSelf && size > 0 {
			lower := appendLower(nil, word)
			dst = append(append(dst, cases.Title(language.Und).String(word[:size])...), lower[len(appendLower(nil, word[:size])):]...)
		} else {
			dst = appendLower(dst, word)
			if size > 0 && dst[start]-'a' < 26 {
				dst[start] -= 'a' - 'A'
			}
		}
	}
	return dst
}

// appendReversed moves eight characters at once for as long as they are ASCII.
func appendReversed(dst, s []byte) []byte {
	for end := len(s); end > 0; {
		if end >= 8 {
			if w := binary.BigEndian.Uint64(s[end-8:]); w&highs == 0 {
				dst, end = binary.LittleEndian.AppendUint64(dst, w), end-8
				continue
			}
		}
		start := end - 1
		for start > 0 && !utf8.RuneStart(s[start]) {
			start--
		}
		dst = append(dst, s[start])
		if end-start > 1 {
			dst = append(dst, s[start+1:end]...)
		}
		end = start
	}
	return dst
}

package function

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Strings)
	str, integer := types.String, types.Int
	scalar("length len char_length character_length", "str", "counts the characters of a string, or the bytes of a binary",
		measure(characterLengths))
	scalar("octet_length", "str", "counts bytes", measure(byteLengths))
	scalar("bit_length", "str", "counts bits", measure(ints(func(r *row) int64 { return 8 * int64(r.span(0).Len()) })))
	scalar("upper ucase", "str", "converts to upper case", rewrite(appendUpper))
	scalar("lower lcase", "str", "converts to lower case", rewrite(appendLower))
	scalar("initcap", "str", "capitalises each word and lowers the rest", rewrite(appendTitle))
	scalar("soundex", "str", "is the Soundex code of a name", rewrite(appendSoundex))
	scalar("quote", "str", "wraps a string in single quotes, with a backslash before each one inside",
		rewrite(func(dst []byte, s string) []byte {
			return append(appendReplaced(append(dst, '\''), s, "'", `\'`), '\'')
		}))
	scalar("ascii", "str", "is the code point of the first character, or 0", total(integer, ints(func(r *row) int64 {
		c, size := utf8.DecodeRuneInString(r.text(0))
		return int64(c) * int64(min(size, 1))
	}), str))
	scalar("char chr", "code", "is the character whose code is the argument modulo 256", total(str, texts(func(dst []byte, r *row) []byte {
		if r.int(0) < 0 {
			return dst
		}
		return utf8.AppendRune(dst, rune(r.int(0)&0xff))
	}), types.Long))

	scalar("substring substr", "str, pos, [length]", "takes characters from pos, which counts from 1, or from the end if negative",
		cut(func(s string, r *row) string { return r.substring(s, r.int(1), r.intOr(2, math.MaxInt32)) }))
	scalar("left", "str, length", "takes the first characters", cut(func(s string, r *row) string { return r.substring(s, 1, r.int(1)) }))
	scalar("right", "str, length", "takes the last characters", total(str, parts(0, func(s string, r *row) string {
		return s[offsetOf(s, countCharacters(s)-r.int(1)):]
	}), str, integer))
	scalar("substring_index", "str, 'delimiter', count",
		"takes what comes before the count-th delimiter, or after it, counting from the end, if count is negative",
		total(str, parts(0, substringIndex), str, str, integer))
	scalar("split_part", "str, 'delimiter', part",
		"takes one of the parts between delimiters, counting from 1, or from the end if negative",
		typed(str, parts(0, splitPart), str, str, integer))
	scalar("trim", "['characters'], str", "drops spaces, or the given characters, from both ends", trim(strings.Trim))
	scalar("ltrim", "['characters'], str", "drops spaces, or the given characters, from the start", trim(strings.TrimLeft))
	scalar("rtrim", "['characters'], str", "drops spaces, or the given characters, from the end", trim(strings.TrimRight))
	scalar("btrim", "str, ['characters']", "drops spaces, or the given characters, from both ends",
		total(str, parts(0, func(s string, r *row) string { return strings.Trim(s, r.textOr(1, " ")) }), str))

	scalar("contains", "str, 'part'", "tells whether str contains part", search(strings.Contains))
	scalar("startswith", "str, 'prefix'", "tells whether str starts with prefix", search(strings.HasPrefix))
	scalar("endswith", "str, 'suffix'", "tells whether str ends with suffix", search(strings.HasSuffix))
	scalar("instr", "str, 'part'", "is where part first occurs, counting from 1, or 0",
		total(integer, ints(func(r *row) int64 { return locate(r.text(0), r.text(1), 1) }), str))
	scalar("locate position", "'part', str, [pos]", "is where part first occurs at or after pos, counting from 1, or 0",
		seesNulls(total(integer, ints(func(r *row) int64 {
			if r.has(2) && r.isNull(2) {
				return 0
			}
			if r.isNull(0) || r.isNull(1) {
				r.null()
			}
			return locate(r.text(1), r.text(0), r.intOr(2, 1))
		}), str, str, integer)))
	scalar("find_in_set", "'item', list", "is the place of item in a comma-separated list, counting from 1, or 0",
		total(integer, ints(findInSet), str))
	scalar("levenshtein", "left, right, [threshold]",
		"is the edit distance, or -1 if that is above threshold", total(integer, ints(func(r *row) int64 {
			if d := int64(fault.Distance([]rune(r.text(0)), []rune(r.text(1)))); d <= r.intOr(2, d) {
				return d
			}
			return -1
		}), str, str, integer))
	scalar("luhn_check", "str", "tells whether a string of digits passes Luhn's check", total(types.Boolean, bools(luhnCheck), str))

	scalar("concat", "[cols...]", "joins strings, binaries or arrays", concat)
	scalar("concat_ws", "'separator', [cols...]", "joins strings and arrays of strings with a separator, and skips NULLs", concatSeparated)
	scalar("elt", "index, cols...", "is the argument at index, counting from 1", elt)
	scalar("repeat", "str, count", "repeats a string", typed(str, texts(func(dst []byte, r *row) []byte {
		return r.appendRepeated(dst, r.text(0), r.int(1))
	}), str, integer), sizedBy(1))
	scalar("space", "count", "is so many spaces", typed(str, texts(func(dst []byte, r *row) []byte {
		return r.appendRepeated(dst, " ", r.int(0))
	}), integer), sizedBy(0))
	scalar("lpad", "str, length, ['pad']", "pads at the start, or cuts, to a length", pad(true), sizedBy(1))
	scalar("rpad", "str, length, ['pad']", "pads at the end, or cuts, to a length", pad(false), sizedBy(1))
	scalar("replace", "str, 'search', ['replacement']", "replaces every occurrence of search",
		total(str, texts(func(dst []byte, r *row) []byte {
			return appendReplaced(dst, r.text(0), r.text(1), r.textOr(2, ""))
		}), str))
	scalar("translate", "str, 'from', 'to'",
		"replaces each character of from with the one at its place in to, or drops it", total(str, translate, str))
	scalar("overlay", "str, 'replacement', pos, [length]", "writes replacement over the characters from pos", overlay)
	scalar("mask", "str, ['upper'], ['lower'], ['digit'], ['other']",
		"hides letters and digits behind X, x and n, or the given characters; NULL keeps a kind", mask)
}

func (b *binding) stringOrBinary(i int) types.Type { return b.as(i, types.String, types.Binary) }

// stringsOrBinaries makes the given arguments strings, unless all of them are binaries.
func (b *binding) stringsOrBinaries(first, end int) types.Type {
	t := types.Binary
	for i := first; i < end; i++ {
		if b.kind(i) != types.KindBinary {
			t = types.String
		}
	}
	for i := first; i < end; i++ {
		b.as(i, t)
	}
	return t
}

//go:noinline
func measure(lengths step) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.stringOrBinary(0)
		return types.Int, lengths
	})
}

func byteLengths(r *row) {
	for i, s := range r.Args[0].Spans[:r.Len] {
		r.Out.Ints[i] = int64(s.Len())
	}
}

func characterLengths(r *row) {
	if r.Args[0].Type.Kind == types.KindBinary || isSurelyASCII(r.Args[0]) {
		byteLengths(r)
		return
	}
	for r.next() {
		r.Out.Ints[r.i] = countCharacters(r.text(0))
	}
}

//go:noinline
func rewrite(f func(dst []byte, s string) []byte) rule {
	return total(types.String, texts(func(dst []byte, r *row) []byte { return f(dst, r.text(0)) }), types.String)
}

//go:noinline
func cut(f func(s string, r *row) string) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.from(1, types.Int)
		return b.stringOrBinary(0), parts(0, f)
	})
}

//go:noinline
func search(test func(s, part string) bool) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.stringsOrBinaries(0, 2)
		return types.Boolean, bools(func(r *row) bool { return test(r.text(0), r.text(1)) })
	})
}

//go:noinline
func trim(f func(s, characters string) string) rule {
	return safe(func(b *binding) (types.Type, step) {
		b.from(0, types.String)
		if b.has(1) {
			return types.String, parts(1, func(s string, r *row) string { return f(s, r.text(0)) })
		}
		return types.String, parts(0, func(s string, _ *row) string { return f(s, " ") })
	})
}

// length counts characters, or bytes if the first argument is a binary.
func (r *row) length(s string) int64 {
	if r.Args[0].Type.Kind == types.KindBinary {
		return int64(len(s))
	}
	return countCharacters(s)
}

// offset is offsetOf in the units of length.
func (r *row) offset(s string, n int64) int {
	if r.Args[0].Type.Kind == types.KindBinary {
		return int(max(0, min(n, int64(len(s)))))
	}
	return offsetOf(s, n)
}

func (r *row) substring(s string, pos, length int64) string {
	if pos < 0 {
		pos += r.length(s)
		length += min(pos, 0)
	} else {
		pos--
	}
	s = s[r.offset(s, pos):]
	return s[:r.offset(s, length)]
}

func substringIndex(s string, r *row) string {
	delimiter, count := r.text(1), r.int(2)
	if delimiter == "" || count == 0 {
		return ""
	}
	if count > 0 {
		at := -1
		for ; count > 0; count-- {
			next := strings.Index(s[at+1:], delimiter)
			if next < 0 {
				return s
			}
			at += 1 + next
		}
		return s[:at]
	}
	at := len(s) - len(delimiter) + 1
	for ; count < 0; count++ {
		at = strings.LastIndex(s[:at+len(delimiter)-1], delimiter)
		if at < 0 {
			return s
		}
	}
	return s[at+len(delimiter):]
}

func splitPart(s string, r *row) string {
	delimiter, n := r.text(1), r.int(2)
	switch {
	case n == 0:
		r.zeroIndex()
	case delimiter == "" && n*n == 1:
		return s
	case delimiter == "":
		return ""
	case n < 0:
		n += int64(strings.Count(s, delimiter)) + 2
	}
	for part := range strings.SplitSeq(s, delimiter) {
		n--
		if n == 0 {
			return part
		}
	}
	return ""
}

func (r *row) zeroIndex() {
	r.abort(fault.New("INVALID_INDEX_OF_ZERO", "there is no index 0; count from 1, or from -1 for the last"))
}

func locate(s, part string, pos int64) int64 {
	start := offsetOf(s, pos-1)
	switch at := strings.Index(s[start:], part); {
	case pos < 1 || at < 0:
		return 0
	case part == "":
		return 1
	default:
		return countCharacters(s[:start+at]) + 1
	}
}

func findInSet(r *row) int64 {
	var n int64
	for item := range strings.SplitSeq(r.text(1), ",") {
		n++
		if item == r.text(0) {
			return n
		}
	}
	return 0
}

func luhnCheck(r *row) bool {
	s, sum := r.text(0), 0
	for i := range len(s) {
		digit := int(s[len(s)-1-i] - '0')
		if digit > 9 {
			return false
		}
		digit <<= i & 1
		sum += digit/10 + digit%10
	}
	return s != "" && sum%10 == 0
}

func appendSoundex(dst []byte, s string) []byte {
	const codes, silent = "01230127022455012623017202", '7'
	if s == "" || s[0]|0x20-'a' >= 26 {
		return append(dst, s...)
	}
	end, last := len(dst)+4, codes[s[0]|0x20-'a']
	dst = append(dst, s[0]&^0x20)
	for i := 1; i < len(s) && len(dst) < end; i++ {
		code := byte('0')
		if letter := s[i] | 0x20 - 'a'; letter < 26 {
			code = codes[letter]
		}
		if code == silent {
			continue
		}
		if code != '0' && code != last {
			dst = append(dst, code)
		}
		last = code
	}
	return append(dst, "000"[:end-len(dst)]...)
}

func concat(b *binding) (types.Type, step) {
	b.safe = true
	for _, t := range b.types {
		if t.Kind == types.KindArray {
			b.common(0, 1)
			return b.array(0), lists(concatLists)
		}
	}
	if !b.has(0) {
		return types.String, func(*row) {}
	}
	return b.stringsOrBinaries(0, len(b.args)), texts(func(dst []byte, r *row) []byte {
		for _, arg := range r.Args {
			dst = append(dst, arg.Bytes(r.i)...)
		}
		return dst
	})
}

func concatLists(r *row) {
	for k, arg := range r.Args {
		for c, child := range r.Out.Children {
			child.AppendRange(arg.Children[c], r.span(k).Offset(), r.span(k).End())
		}
	}
}

func concatSeparated(b *binding) (types.Type, step) {
	b.seesNulls, b.safe = true, true
	b.as(0, types.String)
	for i := 1; b.has(i); i++ {
		b.as(i, types.String, types.Array(types.String))
	}
	return types.String, texts(func(dst []byte, r *row) []byte {
		if r.isNull(0) {
			r.null()
		}
		var separator []byte
		add := func(v *vector.Vector, i int) {
			if !v.IsNull(i) {
				dst, separator = append(append(dst, separator...), v.Bytes(i)...), r.bytes(0)
			}
		}
		for _, arg := range r.Args[1:] {
			if arg.Class == vector.Strings {
				add(arg, r.i)
				continue
			}
			for j := arg.Spans[r.i].Offset(); j < arg.Spans[r.i].End() && !arg.IsNull(r.i); j++ {
				add(arg.Children[0], j)
			}
		}
		return dst
	})
}

func elt(b *binding) (types.Type, step) {
	b.seesNulls = true
	b.as(0, types.Int)
	return b.stringsOrBinaries(1, len(b.args)), choose(func(r *row) int {
		if r.isNull(0) {
			return -1
		}
		if n := int(r.int(0)); n >= 1 && r.has(n) {
			return n
		}
		r.fail("INVALID_ARRAY_INDEX", "elt was given the index %d for %d choices", r.int(0), len(r.Args)-1)
		return -1
	})
}

func (r *row) appendRepeated(dst []byte, s string, n int64) []byte {
	for ok := s != "" && r.fitsLength(n*int64(len(s))); ok && n > 0; n-- {
		dst = append(dst, s...)
	}
	return dst
}

//go:noinline
func pad(before bool) rule {
	return func(b *binding) (types.Type, step) {
		t, blank := types.String, " "
		if b.kind(0) == types.KindBinary && (!b.has(2) || b.kind(2) == types.KindBinary) {
			t, blank = types.Binary, "\x00"
		}
		b.from(0, t, types.Int, t)
		return t, texts(func(dst []byte, r *row) []byte {
			s, filler := r.text(0), r.textOr(2, blank)
			missing := r.int(1) - r.length(s)
			if missing <= 0 || filler == "" {
				return append(dst, s[:r.offset(s, r.int(1))]...)
			}
			if !before {
				dst, s = append(dst, s...), ""
			}
			size := max(r.length(filler), 1)
			dst = append(r.appendRepeated(dst, filler, missing/size), filler[:r.offset(filler, missing%size)]...)
			return append(dst, s...)
		})
	}
}

func appendReplaced(dst []byte, s, search, replacement string) []byte {
	for start := len(dst); search != "" && len(dst)-start <= vector.MaxSpan; {
		before, after, found := strings.Cut(s, search)
		if !found {
			break
		}
		dst, s = append(append(dst, before...), replacement...), after
	}
	return append(dst, s...)
}

var translate = compiled(1, "", func(from string) (*[utf8.RuneSelf]bool, error) {
	var changes [utf8.RuneSelf]bool
	for c := range changes {
		changes[c] = strings.IndexByte(from, byte(c)) >= 0
	}
	return &changes, nil
}, func(table func(*row) (*[utf8.RuneSelf]bool, bool)) step {
	return texts(func(dst []byte, r *row) []byte {
		from, to := r.text(1), r.text(2)
		changes, _ := table(r)
		for _, c := range r.text(0) {
			if c < utf8.RuneSelf && !changes[c] {
				dst = append(dst, byte(c))
			} else if at := strings.IndexRune(from, c); at < 0 {
				dst = utf8.AppendRune(dst, c)
			} else {
				rest := to[offsetOf(to, countCharacters(from[:at])):]
				dst = append(dst, rest[:offsetOf(rest, 1)]...)
			}
		}
		return dst
	})
})

func overlay(b *binding) (types.Type, step) {
	b.safe = true
	b.from(2, types.Int)
	if b.stringOrBinary(0).Kind != b.stringOrBinary(1).Kind {
		b.mismatch(1, b.types[0].String())
	}
	return b.types[0], texts(func(dst []byte, r *row) []byte {
		s, pos, length := r.text(0), r.int(2), r.intOr(3, -1)
		if length < 0 {
			length = r.length(r.text(1))
		}
		dst = append(append(dst, r.substring(s, 1, pos-1)...), r.text(1)...)
		return append(dst, r.substring(s, pos+length, math.MaxInt32)...)
	})
}

func mask(b *binding) (types.Type, step) {
	b.seesNulls, b.safe = true, true
	b.exactly(0, types.String)
	covers := [...]vector.Value{{Text: "X"}, {Text: "x"}, {Text: "n"}, vector.Null}
	for i := range covers {
		covers[i] = b.constant(i+1, types.String, covers[i])
		if !covers[i].Null && countCharacters(covers[i].Text) != 1 {
			b.mismatch(i+1, "one character")
		}
	}
	return types.String, texts(func(dst []byte, r *row) []byte {
		if r.isNull(0) {
			r.null()
		}
		for _, c := range r.text(0) {
			cover := &covers[3]
			switch {
			case unicode.IsUpper(c):
				cover = &covers[0]
			case unicode.IsLower(c):
				cover = &covers[1]
			case unicode.IsDigit(c):
				cover = &covers[2]
			}
			dst = append(dst, cover.Text...)
			if cover.Null {
				dst = utf8.AppendRune(dst, c)
			}
		}
		return dst
	})
}

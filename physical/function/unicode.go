package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shoal-engine/shoal/dataframe/types"
)

func init() {
	scalar := family(Strings)
	str := types.String
	scalar("is_valid_utf8", "str", "tells whether a string is valid UTF-8",
		total(types.Boolean, bools(func(r *row) bool { return utf8.Valid(r.bytes(0)) }), str))
	scalar("make_valid_utf8", "str", "puts U+FFFD in place of each broken sequence of UTF-8", total(str, texts(repairUTF8), str))
	scalar("validate_utf8", "str", "gives a string unchanged, and fails if it is not valid UTF-8", typed(str, parts(0, validUTF8), str))
	scalar("try_validate_utf8", "str", "is validate_utf8, but NULL for a string that is not valid",
		try(total(str, parts(0, validUTF8), str)))
	scalar("sentences", "str, ['language'], ['country']", "splits text into sentences of words, by Unicode's rules for any language",
		seesNulls(total(types.Array(types.Array(str)), lists(splitSentences), str)))
}

func repairUTF8(dst []byte, r *row) []byte {
	dst, _, _ = transform.Append(utf.UTF8.NewDecoder(), dst, r.bytes(0)) // this decoder replaces, and never fails
	return dst
}

func validUTF8(s string, r *row) string {
	if !utf8.ValidString(s) {
		r.fail("INVALID_UTF8_STRING", "%q is not valid UTF-8; use make_valid_utf8, or try_validate_utf8 to get NULL", r.shown(0))
	}
	return s
}

func splitSentences(r *row) {
	if r.isNull(0) {
		r.null()
		return
	}
	sentences := r.Out.Children[0]
	words := sentences.Children[0]
	for rest := r.text(0); rest != ""; {
		var sentence string
		sentence, rest, _ = uniseg.FirstSentenceInString(rest, -1)
		start := words.Len
		for sentence != "" {
			var word string
			word, sentence = firstWord(sentence)
			if startsWithLetterOrDigit(word) {
				words.SetText(words.Grow(1), word)
			}
		}
		sentences.EndList(sentences.Grow(1), start)
	}
}

// firstWord cuts off a word, a mark or a space. As in Java, a hyphen between letters does not end a word.
func firstWord(s string) (word, rest string) {
	word, rest, _ = uniseg.FirstWordInString(s, -1)
	for {
		last, _ := utf8.DecodeLastRuneInString(word)
		after, hyphenated := strings.CutPrefix(rest, "-")
		next, _ := utf8.DecodeRuneInString(after)
		if !hyphenated || !unicode.IsLetter(last) || !unicode.IsLetter(next) {
			return word, rest
		}
		_, rest, _ = uniseg.FirstWordInString(after, -1)
		word = s[:len(s)-len(rest)]
	}
}

func startsWithLetterOrDigit(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

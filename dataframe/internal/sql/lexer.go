package sql

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

type tokenKind uint8

const (
	endToken      tokenKind = iota
	wordToken               // a keyword or a plain name
	quotedToken             // a name in backticks
	stringToken             // with its quotes
	numberToken             // with its suffix
	symbolToken             // an operator, a mark, or any other character
	unclosedToken           // the rest of the text, from a quote or a comment that never ends
)

type token struct {
	kind         tokenKind
	line, column int32
	start        int
	text         string // as written
	key          string // a word in upper case, or a symbol
}

func (t *token) end() int { return t.start + len(t.text) }

func (t *token) site() logical.Site { return logical.Site{Line: t.line, Column: t.column} }

// lex cuts text into tokens, the last of which is an endToken. It never fails: the parser judges them.
func lex(text string) []token {
	tokens := make([]token, 0, len(text)/4+1)
	line, column, inHint := int32(1), int32(1), false
	for at := len(text) - len(strings.TrimPrefix(text, "\ufeff")); at < len(text); {
		kind, size := scan(text[at:], inHint,
			len(tokens) > 0 && (tokens[len(tokens)-1].key == "SELECT" || tokens[len(tokens)-1].key == "*/"))
		t := token{kind: kind, line: line, column: column, start: at, text: text[at : at+size]}
		switch kind {
		case wordToken:
			t.key = strings.ToUpper(t.text)
		case symbolToken:
			t.key = t.text
			inHint = t.key == "/*+" || inHint && t.key != "*/"
		}
		if kind != endToken {
			tokens = append(tokens, t)
		}
		for _, r := range t.text {
			column++
			if r == '\n' {
				line, column = line+1, 1
			}
		}
		at += size
	}
	return append(tokens, token{line: line, column: column, start: len(text)})
}

var longSymbols = []string{"<=>", ">>>", "<<", ">>", "<=", ">=", "<>", "!=", "==", "!<", "!>", "||", "|>", "->", "=>", "::"}

// scan measures the token at the start of s. Spaces and comments are of kind endToken.
func scan(s string, inHint, hintMayStart bool) (tokenKind, int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case unicode.IsSpace(r):
		return endToken, size
	case strings.HasPrefix(s, "--"):
		comment, _, _ := strings.Cut(s, "\n")
		return endToken, len(comment)
	case hintMayStart && strings.HasPrefix(s, "/*+"):
		return symbolToken, 3
	case inHint && strings.HasPrefix(s, "*/"):
		return symbolToken, 2
	case strings.HasPrefix(s, "/*"):
		return scanComment(s)
	case r == '`':
		return scanQuoted(s, quotedToken, 0, false)
	case r == '\'' || r == '"':
		return scanQuoted(s, stringToken, 0, true)
	case (r == 'r' || r == 'R') && len(s) > 1 && (s[1] == '\'' || s[1] == '"'):
		return scanQuoted(s, stringToken, 1, false)
	}
	if size := numberLength(s); size > 0 {
		return numberToken, size
	}
	if isWordRune(r) {
		return wordToken, len(s) - len(strings.TrimLeftFunc(s, isWordRune))
	}
	for _, symbol := range longSymbols {
		if strings.HasPrefix(s, symbol) {
			return symbolToken, len(symbol)
		}
	}
	return symbolToken, size
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func scanComment(s string) (tokenKind, int) {
	depth := 0
	for i := 0; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			depth, i = depth-1, i+1
			if depth == 0 {
				return endToken, i + 1
			}
		}
	}
	return unclosedToken, len(s)
}

func scanQuoted(s string, kind tokenKind, prefix int, escapes bool) (tokenKind, int) {
	for i := prefix + 1; i < len(s); i++ {
		switch {
		case escapes && s[i] == '\\', prefix == 0 && s[i] == s[0] && i+1 < len(s) && s[i+1] == s[0]:
			i++
		case s[i] == s[prefix]:
			return kind, i + 1
		}
	}
	return unclosedToken, len(s)
}

// numberLength is 0 unless s starts with a number that is not the start of a name, such as 1st.
func numberLength(s string) int {
	digits := func(at int) int {
		for at < len(s) && s[at] >= '0' && s[at] <= '9' {
			at++
		}
		return at
	}
	end := digits(0)
	whole := end
	if end < len(s) && s[end] == '.' {
		end = digits(end + 1)
	}
	if whole == 0 && end < 2 {
		return 0
	}
	if end+1 < len(s) && s[end]|0x20 == 'e' {
		exponent := end + 1
		if s[exponent] == '+' || s[exponent] == '-' {
			exponent++
		}
		if after := digits(exponent); after > exponent {
			end = after
		}
	}
	suffix := s[end : len(s)-len(strings.TrimLeftFunc(s[end:], isWordRune))]
	switch strings.ToUpper(suffix) {
	case "", "L", "S", "Y", "D", "F", "BD":
		return end + len(suffix)
	}
	return 0
}

// unquote gives the value of a string or a quoted name.
func unquote(text string) string {
	quote, body := text[0], text[1:len(text)-1]
	switch quote {
	case '`':
		return strings.ReplaceAll(body, "``", "`")
	case 'r', 'R':
		return body[1:]
	}
	value := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '\\':
			var size int
			value, size = appendEscape(value, body[i+1:])
			i += size
		case quote:
			value, i = append(value, quote), i+1
		default:
			value = append(value, body[i])
		}
	}
	return string(value)
}

// appendEscape reads what follows a backslash, and says how long that was.
func appendEscape(value []byte, s string) ([]byte, int) {
	code := func(from, to, base int) (rune, bool) {
		if to > len(s) {
			return 0, false
		}
		n, err := strconv.ParseUint(s[from:to], base, 31)
		return rune(n), err == nil
	}
	if r, ok := code(1, 5, 16); ok && s[0] == 'u' {
		if low, ok := code(7, 11, 16); ok && s[5:7] == `\u` && utf16.IsSurrogate(r) {
			return utf8.AppendRune(value, utf16.DecodeRune(r, low)), 11
		}
		return utf8.AppendRune(value, r), 5
	}
	if r, ok := code(1, 9, 16); ok && s[0] == 'U' {
		return utf8.AppendRune(value, r), 9
	}
	if r, ok := code(0, 3, 8); ok && s[0] <= '1' {
		return utf8.AppendRune(value, r), 3
	}
	if s[0] == '%' || s[0] == '_' { // LIKE still needs their backslash
		return append(value, '\\', s[0]), 1
	}
	if i := strings.IndexByte("0bnrtZ", s[0]); i >= 0 {
		return append(value, "\x00\b\n\r\t\x1a"[i]), 1
	}
	return append(value, s[0]), 1
}

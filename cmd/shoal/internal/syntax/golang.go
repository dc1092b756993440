package syntax

import (
	"go/scanner"
	"go/token"
	"strings"
)

// GoToken is a token of Go, and its place in the source.
type GoToken struct {
	token.Token
	Start, End int
}

// Nesting is 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t GoToken) Nesting() int {
	switch t.Token {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// GoTokens lists the tokens of source, without comments, and reports whether it ends inside one or inside a raw string.
func GoTokens(source string) (tokens []GoToken, open bool) { return scanGo(source, 0) }

func scanGo(source string, mode scanner.Mode) (tokens []GoToken, open bool) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, []byte(source), func(_ token.Position, message string) {
		open = open || strings.HasPrefix(message, "raw string") || strings.HasPrefix(message, "comment not")
	}, mode)
	for {
		position, kind, literal := s.Scan()
		if kind == token.EOF {
			return tokens, open
		}
		start := file.Offset(position)
		if kind.IsOperator() && kind != token.SEMICOLON {
			literal = kind.String()
		}
		tokens = append(tokens, GoToken{kind, start, min(start+len(literal), len(source))})
	}
}

// goComplete is true where Go would end a statement, or where more lines could not help.
func goComplete(source string) bool {
	tokens, open := GoTokens(source)
	depth := 0
	for _, t := range tokens {
		depth += t.Nesting()
		if depth < 0 || t.Token == token.ILLEGAL {
			return true
		}
	}
	return !open && depth == 0 && (len(tokens) == 0 || tokens[len(tokens)-1].Token == token.SEMICOLON)
}

// Receiver is the chain of names and calls with which source ends, such as df.Filter(x).Limit(3).
func Receiver(source string) string {
	tokens, _ := GoTokens(source + ".")
	tokens = tokens[:max(0, len(tokens)-1)]
	start, depth := len(source), 0
	for i := len(tokens) - 1; i >= 0; i-- {
		t := tokens[i]
		if depth == 0 && t.Token != token.IDENT && t.Token != token.PERIOD && t.Nesting() >= 0 {
			break
		}
		depth, start = depth-t.Nesting(), t.Start
	}
	return strings.TrimSpace(source[min(start, len(source)):])
}

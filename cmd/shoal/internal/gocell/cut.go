package gocell

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
)

type pieceKind int

const (
	statementPiece pieceKind = iota
	declarationPiece
	importPiece
	packagePiece // of a pasted file; it is ignored
)

// piece is the source of a unit. It starts with a line directive, so that errors name places in the cell.
type piece struct {
	kind pieceKind
	text string
	last bool // of its cell
}

// splitCell splits a cell where statements give way to declarations, or those to statements.
func splitCell(source, file string, line int) []piece {
	tokens, _ := syntax.GoTokens(source)
	var pieces []piece
	var starts []int
	depth, atStart := 0, true
	for i, t := range tokens {
		if atStart && t.Token != token.SEMICOLON {
			if kind := kindOf(tokens[i:]); len(pieces) == 0 || pieces[len(pieces)-1].kind != kind {
				pieces = append(pieces, piece{kind: kind})
				starts = append(starts, t.Start)
			}
		}
		depth += t.Nesting()
		atStart = depth == 0 && t.Token == token.SEMICOLON
	}
	starts = append(starts, len(source))
	for i := range pieces {
		before := source[:starts[i]]
		place := token.Position{
			Filename: file, Line: line + strings.Count(before, "\n"), Column: len(before) - strings.LastIndex(before, "\n"),
		}
		pieces[i].text = withLineDirective(place, source[starts[i]:starts[i+1]])
		pieces[i].last = i == len(pieces)-1
	}
	return pieces
}

func withLineDirective(place token.Position, text string) string {
	return fmt.Sprintf("/*line %s*/%s", place, text)
}

func kindOf(tokens []syntax.GoToken) pieceKind {
	switch tokens[0].Token {
	case token.PACKAGE:
		return packagePiece
	case token.IMPORT:
		return importPiece
	case token.TYPE, token.CONST:
		return declarationPiece
	case token.FUNC:
		if declaresFunction(tokens[1:]) {
			return declarationPiece
		}
	}
	return statementPiece
}

// declaresFunction tells "name" and "(receiver) name(" from the parameters and the result of a literal.
func declaresFunction(afterFunc []syntax.GoToken) bool {
	depth := 0
	for i, t := range afterFunc {
		depth += t.Nesting()
		if depth == 0 {
			rest := afterFunc[i+1:]
			return i == 0 || len(rest) > 1 && rest[0].Token == token.IDENT && rest[1].Token == token.LPAREN
		}
	}
	return false
}

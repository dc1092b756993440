// Package syntax knows enough of SQL and Go to tell them apart, to see where a cell ends, and to colour it.
package syntax

import (
	"bufio"
	"errors"
	"go/token"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe"
)

// Language is what a cell is written in.
type Language int

// The languages.
const (
	Go Language = iota
	SQL
	Magic // a line such as %tables, or another shell's command such as .tables
)

// Part is a stretch of a cell in one language.
type Part struct {
	Language Language
	Text     string // without %sql or %go
	Offset   int    // of Text in the cell
}

// Detector tells languages apart.
type Detector struct {
	// IsGoName reports whether a name is defined in Go, so that a variable may be called values. It may be nil.
	IsGoName func(string) bool
}

// Detect takes all of text as one part.
func (d Detector) Detect(text string) Part {
	code := skipComments(text)
	if rest, ok := strings.CutPrefix(code, "%"); ok {
		rest = strings.TrimPrefix(rest, "%") // Jupyter's habit
		word := leadingWord(rest)
		if language, forced := map[string]Language{"sql": SQL, "go": Go}[word]; forced {
			return Part{language, rest[len(word):], len(text) - len(rest) + len(word)}
		}
		return Part{Magic, code, len(text) - len(code)}
	}
	if d.isForeignCommand(code) {
		return Part{Magic, code, len(text) - len(code)}
	}
	if strings.HasPrefix(strings.TrimSpace(text), "--") && code == "" || d.looksLikeSQL(code) {
		return Part{SQL, text, 0}
	}
	return Part{Go, text, 0}
}

func (d Detector) isGoName(word string) bool { return d.IsGoName != nil && d.IsGoName(word) }

// isForeignCommand is true of what users of other shells type, such as .tables, \d and help. None of it is SQL or Go.
func (d Detector) isForeignCommand(code string) bool {
	if rest, dotted := strings.CutPrefix(code, "."); dotted {
		first, _ := utf8.DecodeRuneInString(rest)
		return unicode.IsLower(first)
	}
	word := strings.TrimRight(code, "; \t\r\n")
	return strings.HasPrefix(code, `\`) || word == "?" || strings.EqualFold(word, "help") && !d.isGoName(word)
}

// isMisspeltSQL is true of a statement such as SELEC * FROM t, which should get SQL's message and not Go's. It starts with
// a word that Go does not know, and has two words or literals in a row where Go cannot have them.
func (d Detector) isMisspeltSQL(text string) bool {
	code := skipComments(text)
	word := leadingWord(code)
	if word == "" || d.isGoName(word) || strings.IndexFunc(code, unicode.IsSpace) != len(word) {
		return false
	}
	tokens, _ := GoTokens(code)
	depth := 0
	for i, t := range tokens {
		depth += t.Nesting()
		switch {
		case depth > 0:
		case t.IsKeyword() || t.Token == token.ASSIGN || t.Token == token.DEFINE || t.Token == token.SEMICOLON:
			return false
		case i > 0 && t.IsLiteral() && tokens[i-1].IsLiteral():
			return true
		}
	}
	return false
}

// opensWithMisspeltKeyword is true of a cell whose first line is only a word in capitals, such as SELEC, that Go does not know.
func (d Detector) opensWithMisspeltKeyword(text string) bool {
	first, rest, _ := strings.Cut(skipComments(text), "\n")
	word := strings.TrimSpace(first)
	inCapitals := len(word) > 2 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsUpper(r) })
	return inCapitals && !d.isGoName(word) && strings.TrimSpace(rest) != ""
}

func (d Detector) looksLikeSQL(code string) bool {
	code = strings.TrimLeft(code, "( \t\r\n")
	word := leadingWord(code)
	after := code[len(word):]
	next := strings.TrimSpace(after)
	upper := strings.ToUpper(word)
	switch {
	case !slices.Contains(strings.Fields(statementWords), upper):
		// Two words in a row are not Go, so a misspelt statement gets SQL's message.
		return word != "" && !token.IsKeyword(word) && strings.HasPrefix(after,
			" ") && leadingWord(next) != "" && strings.HasSuffix(next, ";")
	case d.isGoName(word) && leadingWord(next) == "" && !strings.HasSuffix(next, ";"):
		return false
	case strings.HasPrefix(after, "("):
		return upper == "SELECT" || upper == "VALUES" || upper == "FROM"
	case strings.HasPrefix(next, ":") && !strings.HasPrefix(next, ":="):
		return true // SELECT :name
	}
	return !strings.HasPrefix(after, ".") && strings.IndexAny(next, ":=,[{") != 0 && !strings.HasPrefix(next, "+=")
}

// Complete reports whether text is ready to run, or else wants another line.
func (d Detector) Complete(text string) bool {
	_, complete := d.Split(text)
	return complete
}

// Split cuts text, which may be several pasted cells, where its language changes. Lines of Go stay together.
func (d Detector) Split(text string) (parts []Part, complete bool) {
	start, end, complete := 0, 0, true
	for line := range strings.Lines(text) {
		end += len(line)
		if end < len(text) && !mayEndCell(line) {
			continue
		}
		part := d.Detect(text[start:end])
		complete = part.complete()
		if !complete && end < len(text) {
			continue
		}
		// Only now is a misspelt statement taken for SQL, so that the terminal does not wait for its semicolon.
		isUnforcedGo := part.Language == Go && part.Offset == 0
		if isUnforcedGo && (d.isMisspeltSQL(part.Text) || len(parts) == 0 && d.opensWithMisspeltKeyword(text[start:])) {
			part.Language = SQL
		}
		part.Offset += start
		last := len(parts) - 1
		switch {
		case last >= 0 && part.Language == Go && parts[last].Language == Go && parts[last].Offset+len(parts[last].Text) == part.Offset:
			parts[last].Text = text[parts[last].Offset:end]
		case !complete || skipComments(part.Text) != "":
			parts = append(parts, part)
		}
		start = end
	}
	return parts, complete
}

// Statements yields the SQL statements of a part, each with its offset in the cell.
func (p Part) Statements() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		rest := p.Text
		for _, statement := range dataframe.SplitStatements(p.Text) {
			// A comment before the statement may hold the same text.
			if code := skipComments(strings.TrimLeft(rest, "; \t\r\n")); strings.HasPrefix(code, statement) {
				rest = code
			}
			rest = rest[strings.Index(rest, statement):]
			if !yield(p.Offset+len(p.Text)-len(rest), statement) {
				return
			}
			rest = rest[len(statement):]
		}
	}
}

func (p Part) complete() bool {
	switch {
	case p.Language == Magic:
		return true
	case p.Offset > 0 && skipComments(p.Text) == "":
		return false // only %sql or %go so far
	case p.Language == Go:
		return goComplete(p.Text)
	}
	// A cell is asked about after each line, so one that the last cannot have ended need not be read again.
	text := strings.TrimSpace(skipComments(p.Text))
	if last := text[strings.LastIndexByte(text, '\n')+1:]; last != "" && !strings.Contains(last, ";") && !strings.Contains(last, "*/") {
		return false
	}
	statements := dataframe.SplitStatements(p.Text + "\nnext")
	return len(statements) > 0 && statements[len(statements)-1] == "next"
}

// mayEndCell is false of most lines of a long list, which spares reading the cell again for each.
func mayEndCell(line string) bool {
	return !strings.HasSuffix(strings.TrimSpace(line), ",") || strings.Contains(line,
		"--") || strings.Contains(line, "//") || strings.HasPrefix(line, "%")
}

// skipComments drops the space and the whole comments, of either language, before the first code.
func skipComments(text string) string {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		switch {
		case strings.HasPrefix(text, "--"), strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*") && strings.Contains(text, "*/"):
			_, text, _ = strings.Cut(text, "*/")
		default:
			return text
		}
	}
}

// IsWordRune is true of the characters of a name.
func IsWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func leadingWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, IsWordRune))]
}

// Cells yields each cell of a stream as soon as its last line has come.
func (d Detector) Cells(stream io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		lines := bufio.NewReader(stream)
		var cell strings.Builder
		for {
			line, err := lines.ReadString('\n')
			if err != nil && !errors.Is(err, io.EOF) {
				yield("", err)
				return
			}
			cell.WriteString(strings.TrimPrefix(line, "\ufeff"))
			if err == nil && !mayEndCell(line) {
				continue
			}
			part := d.Detect(cell.String())
			if err == nil && !part.complete() {
				continue
			}
			if skipComments(part.Text) != "" && !yield(cell.String(), nil) || err != nil {
				return
			}
			cell.Reset()
		}
	}
}

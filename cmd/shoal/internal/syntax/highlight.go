package syntax

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"sync"
)

const statementWords = `ALTER ANALYZE BEGIN CACHE CALL CLEAR COMMENT COMMIT CONVERT COPY CREATE DECLARE DELETE DESC DESCRIBE DROP EXECUTE
EXPLAIN FROM FSCK GRANT INSERT LOAD MERGE MSCK OPTIMIZE REFRESH REORG REPLACE RESET RESTORE REVOKE ROLLBACK SELECT SET SHOW
SUMMARIZE TABLE TRUNCATE UNCACHE UPDATE USE VACUUM VALUES WITH`

const otherWords = `ALL AND ANTI AS ASC BETWEEN BIGINT BINARY BOOLEAN BY CASE CAST COLUMNS CROSS CUBE CURRENT DATE DECIMAL DETAIL
DISTINCT DOUBLE ELSE END EXCEPT EXISTS FALSE FILTER FLOAT FOLLOWING FULL FUNCTION FUNCTIONS GROUP GROUPING HAVING HISTORY IF ILIKE
IN INNER INT INTERSECT INTERVAL INTO IS JOIN LATERAL LEFT LIKE LIMIT LOCATION MATCHED NOT NULL NULLS OF OFFSET ON OPTIONS OR ORDER
OUTER OVER OVERWRITE PARTITION PARTITIONED PIVOT PRECEDING QUALIFY RECURSIVE RETAIN RIGHT RLIKE ROLLUP ROW ROWS SEMI SETS STRING
TABLES TABLESAMPLE TBLPROPERTIES TEMP TEMPORARY THEN TIMESTAMP TRUE UNBOUNDED UNION UNPIVOT USING VERSION VIEW VIEWS WHEN WHERE
WINDOW ZORDER`

// Keywords lists SQL's keywords in order, in capitals.
var Keywords = sync.OnceValue(func() []string {
	return slices.Sorted(strings.FieldsSeq(statementWords + " " + otherWords))
})

// StatementKeywords lists the keywords that start a SQL statement, in capitals.
func StatementKeywords() []string { return strings.Fields(statementWords) }

// Class is the kind of a span.
type Class int

// The classes.
const (
	Name Class = iota
	Keyword
	String // or a name in backticks
	Number
	Comment
)

// Span is a stretch of text of one class.
type Span struct {
	Class      Class
	Start, End int
}

// Spans lists the names, keywords, literals and comments of text, in order.
func (d Detector) Spans(text string) (spans []Span) {
	parts, _ := d.Split(text)
	for _, part := range parts {
		for _, span := range part.Spans() {
			spans = append(spans, Span{span.Class, part.Offset + span.Start, part.Offset + span.End})
		}
	}
	return spans
}

// Spans counts from the start of the part's text.
func (p Part) Spans() []Span {
	switch p.Language {
	case Go:
		return goSpans(p.Text)
	case SQL:
		return sqlSpans(p.Text)
	}
	return []Span{{Keyword, 0, 1 + len(leadingWord(p.Text[1:]))}}
}

func goSpans(text string) (spans []Span) {
	classes := map[token.Token]Class{
		token.IDENT: Name, token.STRING: String, token.CHAR: String, token.COMMENT: Comment,
		token.INT: Number, token.FLOAT: Number, token.IMAG: Number,
	}
	tokens, _ := scanGo(text, scanner.ScanComments)
	for _, t := range tokens {
		if class, ok := classes[t.Token]; ok {
			spans = append(spans, Span{class, t.Start, t.End})
		} else if t.IsKeyword() {
			spans = append(spans, Span{Keyword, t.Start, t.End})
		}
	}
	return spans
}

func sqlSpans(text string) (spans []Span) {
	for at := 0; at < len(text); {
		class, length := sqlSpan(text[at:])
		if length > 0 {
			spans = append(spans, Span{class, at, at + length})
		}
		at += max(length, 1)
	}
	return spans
}

// sqlSpan measures the span with which text starts, if there is one.
func sqlSpan(text string) (Class, int) {
	through := func(end string) int {
		if at := strings.Index(text[2:], end); at >= 0 {
			return 2 + at + len(end)
		}
		return len(text)
	}
	word := leadingWord(text)
	switch first := text[0]; {
	case strings.HasPrefix(text, "--"):
		return Comment, len(strings.TrimSuffix(text[:through("\n")], "\n"))
	case strings.HasPrefix(text, "/*"):
		return Comment, through("*/")
	case first == '\'' || first == '"' || first == '`':
		end := 1
		for ; end < len(text) && text[end] != first; end++ {
			if text[end] == '\\' && first != '`' {
				end++
			}
		}
		return String, min(end+1, len(text))
	case '0' <= first && first <= '9':
		return Number, len(word)
	}
	if _, found := slices.BinarySearch(Keywords(), strings.ToUpper(word)); found {
		return Keyword, len(word)
	}
	return Name, len(word)
}

package sql_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
)

// What statements mean is tested through the files in dataframe/testdata/sql.

func TestSplit(t *testing.T) {
	for script, want := range map[string][]string{
		"\ufeffSELECT 1;;\n SELECT 2 ; -- done;":  {"SELECT 1", "SELECT 2"},
		`SELECT ';', "\";", r'\'; SELECT 2`:       {`SELECT ';', "\";", r'\'`, "SELECT 2"},
		"SELECT `a;b` /* ; /* ; */ ; */; USE x":   {"SELECT `a;b` /* ; /* ; */ ; */", "USE x"},
		"SELECT /*+ COALESCE(1) */ 1; SELECT 'a;": {"SELECT /*+ COALESCE(1) */ 1", "SELECT 'a;"},
		"/* nothing */": nil,
	} {
		if got := sql.Split(script); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestErrorsShowThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT 'é',\n  größe +* FROM t)": "[PARSE_SYNTAX_ERROR] line 2, column 18: expected the end of the statement at: )",
		"SELECT CASE WHEN a THEN 1":       "[PARSE_SYNTAX_ERROR] line 1, column 26: expected END, but the statement ends",
		"SELECT 'abc\ndef":                "[PARSE_SYNTAX_ERROR] line 1, column 8: this quote is never closed: 'abc",
		"SELECT 1 /* abc":                 "[UNCLOSED_BRACKETED_COMMENT] line 1, column 10",
		"SELECT a COLLATE de FROM t":      "[UNSUPPORTED_FEATURE] line 1, column 10: COLLATE is not supported",
		"GRANT SELECT ON t TO x":          "the statement GRANT is not supported",
	} {
		if _, err := sql.Parse(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, level := range []string{"(", "NOT ", "- ", "f(", "CASE WHEN ", "x -> ", "a["} {
		_, err := sql.Parse("SELECT "+strings.Repeat(level, 100*sql.MaxNesting)+"x", nil)
		if err == nil || !strings.Contains(err.Error(), "TOO_COMPLEX") {
			t.Errorf("%q: got %v", level, err)
		}
	}
}

func TestSetTakesItsValueAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"SET warehouse = s3://a-b/c d;":   "s3://a-b/c d",
		"SET warehouse=/tmp/a--b -- note": "/tmp/a--b",
		"SET warehouse = 'a;b'":           "a;b",
		"SET warehouse =":                 "",
	} {
		statement, err := sql.Parse(text, nil)
		if set, ok := statement.(*sql.Set); !ok || set.Key != "warehouse" || *set.Value != want {
			t.Errorf("%s: got %v, %v", text, statement, err)
		}
	}
}

func TestParseColumn(t *testing.T) {
	for name, want := range map[string][]string{
		"order id": {"order id"}, "t.a.b": {"t", "a", "b"}, "t.`a.b```": {"t", "a.b`"},
		"`a`b": {"`a`b"}, "t.*": {"t"}, "*": nil, "`*`": {"*"},
	} {
		got := sql.ParseColumn(name)
		if !slices.Equal(got.Path, want) || (got.Kind == logical.StarTerm) != strings.HasSuffix(name, "*") {
			t.Errorf("%s: got %q, of kind %d", name, got.Path, got.Kind)
		}
	}
}

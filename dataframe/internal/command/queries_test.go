package command_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func TestExplainAnalyzeShowsEachQueryOfAStatement(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id, 0L AS n FROM range(100)")
	const merge = "MERGE INTO {t} t USING range(90, 110) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1"
	queries := strings.Split(l.rows("EXPLAIN ANALYZE "+merge), "Query ")[1:]
	if len(queries) != 3 {
		t.Fatalf("got %d queries, want 3:\n%s", len(queries), queries)
	}
	for i, operator := range []string{"Join", "shoal_row_bitmap", "Write"} {
		if !strings.Contains(queries[i], operator) {
			t.Errorf("want %s in query %s", operator, queries[i])
		}
	}
	l.want("SELECT sum(n) FROM {t}", "10")
}

func TestExplainOfARowChangePointsToExplainAnalyze(t *testing.T) {
	s := dataframetest.Session(t)
	if _, err := s.Exec(t.Context(), "CREATE TABLE t AS SELECT 1 AS id"); err != nil {
		t.Fatal(err)
	}
	_, err := s.Exec(t.Context(), "EXPLAIN DELETE FROM t WHERE id = 1")
	if err == nil || !strings.Contains(err.Error(), "EXPLAIN ANALYZE shows it, but also changes the table") {
		t.Errorf("got %v", err)
	}
	dataframetest.Equal(t, s.Table("t"), []int{1})
}

// largeCSV writes a column n of ones, far more than a sample covers, with one other value in their midst.
func largeCSV(t *testing.T, other string) string {
	path := filepath.ToSlash(filepath.Join(t.TempDir(), "n.csv"))
	ones := strings.Repeat("1,some text to fill the line\n", 200_000)
	put(t, path, "n,note\n"+ones+ones[:len(ones)/5]+other+",x\n"+ones)
	return "csv.`" + path + "`"
}

// runCounting returns a query's first value, and how often the query was started.
func runCounting(t *testing.T, text string) (value string, starts int, err error) {
	s := dataframetest.Session(t, dataframe.OnQuery(func(q dataframe.QueryState) { starts = int(q.ID) }))
	value, err = dataframe.First[string](t.Context(), s.SQL(text))
	return value, starts, err
}

func TestAFailureOverRightlyGuessedTypesIsNotRunAgain(t *testing.T) {
	_, starts, err := runCounting(t, "SELECT string(max(1 div (n - 1))) FROM "+largeCSV(t, "2"))
	wantClass(t, err, "DIVIDE_BY_ZERO")
	if starts != 1 {
		t.Errorf("the query was started %d times", starts)
	}
}

// The very first rows overflow a bigint, long before the scan meets the value that makes the column a double.
func TestAFailureThatAWrongGuessCausedIsRunAgain(t *testing.T) {
	value, starts, err := runCounting(t, "SELECT string(max(n + 9223372036854775807) > 0) FROM "+largeCSV(t, "1e0"))
	if value != "true" || starts != 2 || err != nil {
		t.Errorf("got %q and the error %v after %d starts", value, err, starts)
	}
}

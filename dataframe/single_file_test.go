package dataframe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got := string(must(os.ReadFile(path))(t)); got != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestCopyToKeepsTheRowsInOrder(t *testing.T) {
	s, dir := dataframetest.Session(t), t.TempDir()
	const rows = "SELECT id, concat('row ', id) AS label FROM range(120000) ORDER BY id DESC"
	for _, name := range []string{"a.csv", "a.tsv.gz", "a.jsonl.zst", "new/a.parquet"} {
		path := filepath.Join(dir, name)
		written := must(s.Exec(t.Context(), "COPY ("+rows+") TO ?", path))(t).Written()
		if size := must(os.Stat(path))(t).Size(); written.Rows != 120000 || written.Files != 1 || written.Bytes != size {
			t.Errorf("%s has %d bytes, and the report is: %v", name, size, written)
		}
		if back := s.SQL(fmt.Sprintf("SELECT CAST(id AS BIGINT) id, label FROM '%s'", path)); csvOf(t, back) != csvOf(t, s.SQL(rows)) {
			t.Errorf("%s has other rows", name)
		}
	}
}

func TestOneFileSuitsAReader(t *testing.T) {
	s := dataframetest.Session(t)
	t.Chdir(t.TempDir())
	exec(t, s, "CREATE TEMP VIEW v AS SELECT '=1+2' AS note, array(1) AS list, CAST(NULL AS INT) AS nothing",
		"COPY v TO 'v.json'", "COPY v TO 'v.txt' WITH (FORMAT csv, HEADER false, DELIMITER '|', escapeFormulas false)",
		"COPY (SELECT nothing FROM v) TO 'null.csv'", "COPY (SELECT * FROM v WHERE false) TO 'none.csv' (HEADER)",
		"COPY (SELECT * FROM v WHERE false) TO 'none.parquet'")
	if report := must(s.Table("v").Write().File(t.Context(), "v.csv"))(t); report.Guarded != 1 {
		t.Errorf("got the report %v", report)
	}
	wantFile(t, "v.csv", "note,list,nothing\n'=1+2,[1],\n")
	wantFile(t, "v.txt", "=1+2|[1]|\n")
	wantFile(t, "v.json", `{"note":"=1+2","list":[1],"nothing":null}`+"\n")
	wantFile(t, "null.csv", "nothing\n\"\"\n")
	wantFile(t, "none.csv", "note,list,nothing\n")
	wantCSV(t, s.Read().Parquet("none.parquet"), "note,list,nothing")
}

func TestOneFileReplacesAnotherOnlyWhenAskedAndWhole(t *testing.T) {
	s := dataframetest.Session(t)
	t.Chdir(t.TempDir())
	exec(t, s, "COPY (SELECT 1 AS n) TO 'out/r.csv'", "CREATE TABLE delta.`lake` AS SELECT 1 AS n")
	const failsLate = "SELECT 1 / (300000 - id) AS n FROM range(400000)"
	for statement, class := range map[string]string{
		"COPY (SELECT 2) TO 'out/r.csv'":                      "PATH_ALREADY_EXISTS",
		"COPY (" + failsLate + ") TO 'out/r.csv' (OVERWRITE)": "DIVIDE_BY_ZERO",
		"COPY (" + failsLate + ") TO 'out/new.csv'":           "DIVIDE_BY_ZERO",
		"COPY (SELECT 2) TO 'out' (FORMAT csv, OVERWRITE)":    "INVALID_PATH",
		"COPY (SELECT 2) TO 'out/r.xlsx'":                     "INVALID_PATH",
		"COPY (SELECT 2) TO 'out/r.csv.bz2'":                  "INVALID_OPTION_VALUE",
		"COPY (SELECT 2) TO 'out/r.parquet' (HEADER)":         "INVALID_OPTIONS",
		"COPY (SELECT 1 a, 2 a) TO 'out/r.json'":              "COLUMN_ALREADY_EXISTS",
		"COPY (SELECT 2) TO 'lake/_delta_log/1.json'":         "DELTA_INVALID_FORMAT",
	} {
		_, err := s.Exec(t.Context(), statement)
		wantError(t, err, class)
	}
	must(s.Range(5).Write().Mode(dataframe.Ignore).File(t.Context(), "out/r.csv"))(t)
	wantFile(t, "out/r.csv", "n\n1\n")
	if left := must(os.ReadDir("out"))(t); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
	exec(t, s, "COPY (SELECT n + 1 AS n FROM 'out/r.csv') TO 'out/r.csv' (OVERWRITE true)")
	wantFile(t, "out/r.csv", "n\n2\n")
}

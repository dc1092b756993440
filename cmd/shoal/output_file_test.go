package main

import (
	"os"
	"strings"
	"testing"
)

func TestOutputWritesTheLastResultToOneFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		args         []string
		status       int
		note, report string
	}{
		{[]string{"-e", "DECLARE n = 1; SELECT n, '=A1' AS f", "--output", "r.csv"}, 0, "put ' before 1", "n,f\n1,'=A1\n"},
		{[]string{"-e", "CREATE TABLE t AS SELECT 2 AS n; FROM t", "-o", "r.csv"}, 2, "--overwrite", "n,f\n1,'=A1\n"},
		{[]string{"-e", "FROM t", "-o", "r.csv", "--overwrite"}, 1, "TABLE_OR_VIEW_NOT_FOUND", "n,f\n1,'=A1\n"},
		{[]string{"-e", "SET a=1", "-o", "r.csv", "--overwrite"}, 1, "no column", "n,f\n1,'=A1\n"},
		{[]string{"-e", "SELECT 1", "-o", "r.csv", "--overwrite", "--format", "jsonl"}, 2, "does not fit", "n,f\n1,'=A1\n"},
		{[]string{"-e", "SELECT '=A1' AS f", "-o", "r.csv", "--overwrite", "--formula-guard=false"}, 0, "1 row", "f\n=A1\n"},
	} {
		got := shoal(t.Context(), "", append([]string{"sql"}, c.args...)...)
		report, _ := os.ReadFile("r.csv")
		if got.status != c.status || got.stdout != "" || !strings.Contains(got.stderr, c.note) || string(report) != c.report {
			t.Errorf("%q gave %+v and the file %q", c.args, got, report)
		}
	}
}

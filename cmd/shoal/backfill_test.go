package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// A backfill resumes only if its fingerprint equals the stored one, and that hashes the analyzed plan. If a release
// changed it, an interrupted UPDATE would start over and change some rows twice. These are the values of format version 1.
func TestBackfillFingerprintsAreStable(t *testing.T) {
	const interval = "t.day >= :start AND t.day < :end"
	for want, job := range map[string]string{
		"1264540490282": "SELECT :start AS day, sum(id) AS n, named_struct('a', 1, 'b', " +
			"'x') AS s FROM range(5) WHERE id IN (SELECT id FROM range(3))",
		"1868419985280": "UPDATE t SET n = n + 1, s.a = CASE WHEN n > 0 THEN 1 END WHERE " + interval,
		"1266448348888": "UPDATE t SET n = (SELECT max(id) FROM range(3)), s = named_struct('b', 'y', 'a', 2) WHERE " + interval,
		"2071312101601": "MERGE INTO t USING (SELECT :start AS day, 7L AS n, named_struct('b', 'y', 'a', 2) AS s) u ON t.day = u.day AND " + interval +
			" WHEN MATCHED AND u.n > 7 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
	} {
		t.Chdir(t.TempDir())
		const create = "CREATE TABLE t LOCATION 't' AS SELECT DATE '2024-01-01' AS day, 0L AS n, named_struct('a', 1, 'b', 'x') AS s"
		if got := shoal(t.Context(), "", "sql", "-e", create); got.status != 0 {
			t.Fatalf("got %+v", got)
		}
		got := shoal(t.Context(), job, "backfill", "-f", "-", "--table", "t",
			"--column", "day", "--from", "2024-01-01", "--to", "2024-01-01")
		commit, err := os.ReadFile("t/_delta_log/00000000000000000001.json")
		if got.status != 0 || err != nil {
			t.Fatalf("%s gave %+v, %v", job, got, err)
		}
		version := regexp.MustCompile(`"txn":\{[^}]*"version":(\d+)`).FindSubmatch(commit)
		if version == nil || string(version[1]) != want {
			t.Errorf("%s stored %q, want %s", job, version, want)
		}
	}
}

func TestBackfillTakesParametersAndVariables(t *testing.T) {
	t.Chdir(t.TempDir())
	backfill := func(job string, flags ...string) (status int, stderr string) {
		got := shoal(t.Context(), job, append([]string{"backfill", "-f", "-", "--table", "./t",
			"--column", "day", "--from", "2024-01-01", "--to", "2024-01-02"}, flags...)...)
		return got.status, got.stderr
	}
	const job = `DECLARE factor INT = :factor; CREATE TEMP VIEW rates_eu AS SELECT 10 AS rate, :note AS note;
		SELECT :start AS day, rate * factor AS n, note FROM IDENTIFIER('rates_' || :region)`
	if status, stderr := backfill(job, "--param", "factor=2", "--param", "region=eu", "--param", "note=it's"); status != 0 {
		t.Fatal(stderr)
	}
	wantRows(t, "SELECT sum(n) AS n, max(note) AS note FROM delta.`t`", "n,note 40,it's")
	for want, args := range map[string][]string{
		"interval's own":   {"SELECT :start AS day", "--param", "start=1"},
		"region":           {"SELECT :start AS day, :region AS note"},
		"give a variable ": {"DECLARE now = current_timestamp(); SELECT :start AS day WHERE :start < now"},
	} {
		if status, stderr := backfill(args[0], args[1:]...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%q gave %d, %s", args, status, stderr)
		}
	}
}

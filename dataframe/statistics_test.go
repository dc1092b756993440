package dataframe_test

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestFiltersThatStatisticsSettle(t *testing.T) {
	s := engineSession(t, "write.target_file_size=64KB")
	const rows = `(SELECT id, IF(id BETWEEN 9000 AND 9002, NULL, int(id DIV 5000)) AS step, IF(id = 30000, double('NaN'), id) AS x,
		lpad(id, 90, '0') AS text, id > 20000 AS late FROM range(60000))`
	table := fmt.Sprintf("parquet.`%s`", filepath.Join(t.TempDir(), "t"))
	exec(t, s, "CREATE TABLE "+table+" USING parquet AS "+rows)
	for _, filter := range []string{
		"id >= 777 AND id < 50001", "step IS NOT NULL", "step < 9L", "step != 3",
		"NOT (step > 4 OR late)", "step = 1 OR id > 40000", "late",
		"x < 55000", "x > 5", "text >= lpad(4000, 90, '0')", "step IS NULL OR step < 100",
		"id > 5 OR step > NULL", "id > 5 AND step != NULL",
	} {
		for _, query := range []string{
			"SELECT id FROM %s WHERE %s",
			"SELECT late, count(step), count(text, x), sum(x) FILTER (WHERE id < 9) FROM %s WHERE %s GROUP BY 1",
		} {
			if got, want := fingerprint(t, s, fmt.Sprintf(query, table, filter)), fingerprint(t,
				s, fmt.Sprintf(query, rows, filter)); got != want {
				t.Errorf("%s with %s gave %s, want %s", query, filter, got, want)
			}
		}
	}
}

func TestExtremesFromStatisticsKeepTheAnswers(t *testing.T) {
	on := engineSession(t, "write.target_file_size=128KB")
	off := engineSession(t, "adaptive.extremes=false")
	const rows = `SELECT id, id % 3 AS part, IF(id > 9000, NULL, -id) AS rare, int(NULL) AS never, date_add('2020-01-01', int(hash(id) % 9999)) AS day,
		IF(id = 77777, double('NaN'), hash(id) / 7) AS x, decimal(id) * 1e15BD AS wide, repeat('z', IF(id % 50000 = 7, 300, 1)) || id % 10 AS text FROM range(150000)`
	for _, format := range []string{"parquet", "delta"} {
		table := fmt.Sprintf("%s.`%s`", format, filepath.Join(t.TempDir(), "t"))
		exec(t, on, fmt.Sprintf("CREATE TABLE %s USING %s PARTITIONED BY (part) AS %s", table, format, rows))
		if format == "delta" {
			exec(t, on, "DELETE FROM "+table+" WHERE id IN (0, 149999)")
		}
		for _, column := range []string{"id", "part", "rare", "never", "day", "x", "wide", "text"} {
			for _, calls := range []string{"min(%[1]s), count(*)", "max(%[1]s)", "max(%[1]s), min(id), count(%[1]s)"} {
				query := "SELECT " + fmt.Sprintf(calls, column) + " FROM " + table
				if got, want := csvOf(t, on.SQL(query)), csvOf(t, off.SQL(query)); got != want {
					t.Errorf("%s gave %s, want %s", query, got, want)
				}
			}
		}
	}
}

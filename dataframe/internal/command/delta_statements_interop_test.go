//go:build interop

package command_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/delta"
)

// outputOf gives a program's standard output.
func outputOf(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(output)
}

func wantDeltaRSFilters(t *testing.T, dirs ...string) {
	t.Helper()
	if faults := outputOf(t, "python", append([]string{"testdata/with_delta_rs.py", "filter"}, dirs...)...); faults != "" {
		t.Error(faults)
	}
}

func TestTablesThatDeltaRSWrote(t *testing.T) {
	written := t.TempDir()
	outputOf(t, "python", "testdata/with_delta_rs.py", "write", written)
	copyOf := func(t *testing.T, name string) lake {
		l := newLake(t)
		check(t, os.CopyFS(l.dir, os.DirFS(filepath.Join(written, name))))
		return l
	}

	t.Run("a mapping mode without the protocol", func(t *testing.T) {
		for _, name := range []string{"mapping-name", "mapping-id"} {
			for _, change := range [][]string{
				{"ALTER TABLE {t} ADD COLUMNS (z INT)"},
				{"ALTER TABLE {t} SET TBLPROPERTIES ('owner.team' = 'x')"},
				{"DELETE FROM {t}", "RESTORE {t} TO VERSION AS OF 1"},
				{"MERGE WITH SCHEMA EVOLUTION INTO {t} t USING (SELECT 9 AS id, 9 AS z) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *"},
				{"ALTER TABLE {t} SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
					"ALTER TABLE {t} RENAME COLUMN id TO k", "ALTER TABLE {t} RENAME COLUMN k TO id"},
			} {
				l := copyOf(t, name)
				l.exec(change...)
				l.want("SELECT id, s.a FROM {t} ORDER BY id", "1,1 2,2")
				if s := l.snapshot(); !s.MapsColumns() && s.Protocol.MinReaderVersion != 1 {
					t.Errorf("%s raised the protocol to %v", change, s.Protocol)
				}
			}
		}
	})

	t.Run("timestamp partitions are in UTC", func(t *testing.T) {
		var dirs []string
		for _, name := range []string{"timestamps", "timestamps-checkpointed"} {
			for _, rewrite := range []string{"SELECT 1", "OPTIMIZE {t}", "UPDATE {t} SET id = 0 WHERE id = 1"} {
				l := copyOf(t, name)
				l.exec("SET TIME ZONE 'America/Denver'", rewrite)
				l.want("SELECT unix_seconds(p), count(*) FROM {t} GROUP BY 1", "1714867200,4")
				l.exec("SET TIME ZONE 'Asia/Tokyo'")
				l.want("SELECT count(*) FROM {t} WHERE p = '2024-05-05 09:00:00'", "4")
				dirs = append(dirs, l.dir)
			}
		}
		wantDeltaRSFilters(t, dirs...)
	})

	t.Run("decimal bounds", func(t *testing.T) {
		l := copyOf(t, "decimals")
		for _, id := range []string{
			"18446744073709551615", "-18446744073709551616", "9223372036854775808",
			"1" + strings.Repeat("0", 36) + "1", "99999999999999999", "0",
		} {
			l.want("SELECT id FROM {t} WHERE id = "+id, id)
			l.want("SELECT id FROM {t} WHERE fraction = CAST('"+id+"e-10' AS DECIMAL(38, 10))", id)
			l.exec("MERGE INTO {t} t USING (SELECT " + id + "BD AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)")
		}
		l.want("SELECT count(*) FROM {t}", "6")
	})

	t.Run("converted files", func(t *testing.T) {
		var dirs []string
		for _, clause := range []string{"", " NO STATISTICS"} {
			l := copyOf(t, "parquet")
			l.exec("CONVERT TO DELTA parquet.`{dir}`" + clause)
			l.want("SELECT x FROM {t} WHERE x > 100 ORDER BY x", "Infinity NaN")
			hasBounds := func(f *delta.File) bool { return strings.Contains(f.Stats, `"maxValues":{"id":5,"x":1.5,"at":`) }
			if slices.ContainsFunc(l.snapshot().Files, hasBounds) != (clause == "") {
				t.Errorf("with %q, the first file's statistics are %s", clause, l.snapshot().Files[0].Stats)
			}
			dirs = append(dirs, l.dir)
		}
		wantDeltaRSFilters(t, dirs...)
	})
}

func TestDeltaRSFiltersByShoalsStatistics(t *testing.T) {
	var dirs []string
	for _, values := range []string{
		"(TIMESTAMP'9999-12-31 23:59:59.999999'), (TIMESTAMP'0001-01-01 00:00:00')",
		"(TIMESTAMP_NTZ'9999-12-31 23:59:59.999999'), (TIMESTAMP_NTZ'1969-12-31 23:59:59.999999')",
		"(DATE'9999-12-31'), (DATE'0001-01-01')",
		"(double('nan')), (1.5D), (-1D), (NULL)",
		"(double('inf')), (double('-inf')), (0D)",
		"(float('inf')), (float(0.1))",
		"(float('nan')), (float(0.1))",
		"(repeat('\U0010ffff', 30)), ('a')",
		"(repeat('é', 99)), ('')",
		"(18446744073709551615), (-1)",
	} {
		l := newLake(t, "CREATE TABLE {t} AS SELECT 1 AS id, x FROM VALUES "+values+" v(x)")
		dirs = append(dirs, l.dir)
	}
	wantDeltaRSFilters(t, dirs...)
}

func TestOlderReadersReadTheDefaultEncodings(t *testing.T) {
	// The columns have too many distinct values for a dictionary, or few, or few at first and then many.
	const rows = `SELECT id, int(id * 7) AS small, IF(id % 9 = 0, NULL, id * 1000003) AS sparse, id / 4 AS x, id % 2 = 0 AS flag,
		timestamp_micros(1700000000000000 + id * 1000001) AS at, md5(string(id)) AS text, string(id % 5) AS few,
		string(IF(id < 20000, id % 5, id)) AS mixed FROM range(70000)`
	l := newLake(t, "CREATE TABLE {t} AS "+rows, "DELETE FROM {t} WHERE id % 1000 = 1", "CREATE TABLE parquet.`{dir}-plain` AS "+rows)
	files := must(filepath.Glob(l.dir + "-plain/*.parquet"))(t)
	for _, f := range l.snapshot().Files {
		files = append(files, l.snapshot().Table.Locate(f.Path))
	}
	python := must(filepath.EvalSymlinks(must(exec.LookPath("python-older-readers"))(t)))(t)
	t.Setenv("PATH", filepath.Dir(python)+string(filepath.ListSeparator)+os.Getenv("PATH")) // Spark finds its own folder through python.
	output := t.TempDir()
	outputOf(t, python, append([]string{"testdata/older_readers.py", output}, files...)...)
	want := l.session.SQL(rows + " UNION ALL " + rows + " WHERE id % 1000 <> 1")
	for _, reader := range []string{"fastparquet", "spark"} {
		dataframetest.EqualFrames(t, l.session.Read().Schema(must(want.Schema(t.Context()))(t)).JSON(filepath.Join(output, reader)), want)
	}
}

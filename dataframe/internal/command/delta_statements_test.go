package command_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	peer "github.com/parquet-go/parquet-go"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/io/delta"
)

// These tests run SQL, and look at the log and the files that it leaves.

// editCommit makes a commit look as if another engine had written it. It gives a session that has not read the old one.
func (l lake) editCommit(version int, oldAndNew ...string) lake {
	path := fmt.Sprintf("%s/_delta_log/%020d.json", l.dir, version)
	check(l, os.WriteFile(path, []byte(strings.NewReplacer(oldAndNew...).Replace(string(must(os.ReadFile(path))(l)))), 0o600))
	return lakeAt(l.T, l.dir)
}

func (l lake) footer(f *delta.File) *meta.FileMetaData {
	file := must(os.Open(l.snapshot().Table.Locate(f.Path)))(l)
	defer file.Close()
	return must(peer.OpenFile(file, f.Size))(l).Metadata()
}

func TestEveryRewriteKeepsTheTablesCodecAndEncodings(t *testing.T) {
	const rows = "SELECT id, id * 1001 AS n FROM range(5000)"
	for want, create := range map[string][]string{
		"SNAPPY PLAIN":               {"CREATE TABLE {t} AS " + rows},
		"GZIP DELTA_BINARY_PACKED":   {"SET write.parquet_version = v2", "SET write.compression = gzip", "CREATE TABLE {t} AS " + rows},
		"ZSTD DELTA_BINARY_PACKED":   {"CREATE TABLE {t} OPTIONS (compression 'zstd', 'parquet.writer.version' 'v2') AS " + rows},
		"SNAPPY DELTA_BINARY_PACKED": {"CREATE TABLE {t} TBLPROPERTIES ('delta.parquet.format.version' = '2.12.0') AS " + rows},
		"UNCOMPRESSED PLAIN": {"SET write.parquet_version = v2", "CREATE TABLE {t} TBLPROPERTIES " +
			"('delta.parquet.compression.codec' = 'UNCOMPRESSED', 'delta.parquet.format.version' = '1.0.0') AS " + rows},
	} {
		l := newLake(t, create...)
		for _, statement := range []string{
			"INSERT INTO {t} " + rows, "DELETE FROM {t} WHERE id = 1", "UPDATE {t} SET n = n + 1 WHERE id = 2",
			"INSERT INTO {t} " + rows, "OPTIMIZE {t}",
			"MERGE INTO {t} t USING range(3) s ON t.id = s.id WHEN MATCHED THEN DELETE", "OPTIMIZE {t} ZORDER BY (id)",
		} {
			l.exec(statement)
			for _, f := range l.snapshot().Files {
				// A row group of a few rows is PLAIN in either version.
				largest := slices.MaxFunc(l.footer(f).RowGroups, func(a, b meta.RowGroup) int { return int(a.NumRows - b.NumRows) })
				chunk := largest.Columns[1].MetaData
				encoding := meta.Plain
				if slices.Contains(chunk.Encoding, meta.DeltaBinaryPacked) {
					encoding = meta.DeltaBinaryPacked
				}
				if got := fmt.Sprint(chunk.Codec, " ", encoding); got != want {
					t.Errorf("after %s, a file is %s, want %s", statement, got, want)
				}
			}
		}
	}
}

func TestStatsColumnsFollowRenamesAndDrops(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (a INT, s STRUCT<x: INT, y: INT>, `c,d` INT, e INT) TBLPROPERTIES "+
		"('delta.columnMapping.mode' = 'name', 'delta.dataSkippingStatsColumns' = 'A, s.x, `c,d`')")
	for _, step := range [][2]string{
		{"RENAME COLUMN e TO f", "A, s.x, `c,d`"},
		{"RENAME COLUMN a TO `a 2`", "`a 2`,s.x,`c,d`"},
		{"RENAME COLUMN s TO r", "`a 2`,r.x,`c,d`"},
		{"DROP COLUMN `c,d`", "`a 2`,r.x"},
	} {
		l.exec("ALTER TABLE {t} " + step[0])
		if got := l.snapshot().Property(delta.StatsColumns); got != step[1] {
			t.Errorf("after %s, the property is %s, want %s", step[0], got, step[1])
		}
	}
	l.exec("INSERT INTO {t} VALUES (1, named_struct('x', 2, 'y', 3), 4)")
	s := l.snapshot()
	renamed := s.Files[0].Statistics(s.Columns[0].PhysicalName())
	unlisted := s.Files[0].Statistics(s.Columns[2].PhysicalName())
	if renamed.Max != "1" || unlisted.Max != "" {
		t.Errorf("the statistics are %s", s.Files[0].Stats)
	}
}

func TestAPartitionedTableIsNeverClustered(t *testing.T) {
	l := newLake(t)
	for _, step := range []struct {
		statement string
		clustered bool
	}{
		{"CREATE TABLE {t} (id INT, p INT) CLUSTER BY (id)", true},
		{"CREATE OR REPLACE TABLE {t} PARTITIONED BY (p) AS SELECT 1 AS id, 2 AS p", false},
		{"RESTORE {t} TO VERSION AS OF 0", true},
		{"RESTORE {t} TO VERSION AS OF 1", false},
	} {
		l.exec(step.statement)
		s := l.snapshot()
		_, hasDomain := s.Domains["delta.clustering"]
		if slices.Contains(s.Protocol.Features(), "clustering") != step.clustered || hasDomain != step.clustered {
			t.Errorf("after %s, the features are %v and the domains %v", step.statement, s.Protocol.Features(), s.Domains)
		}
	}
	l.want("SELECT * FROM {t}", "1,2")
}

func TestVoidColumnsStayOutOfFiles(t *testing.T) {
	withVoids := func(columns string) lake {
		return newLake(t, "CREATE TABLE {t} ("+columns+")").editCommit(0, `\"short\"`, `\"void\"`)
	}
	l := withVoids("v SMALLINT, id INT, s STRUCT<w: SMALLINT, n: INT>")
	l.exec("INSERT INTO {t} VALUES (NULL, 1, named_struct('w', NULL, 'n', 5)), (NULL, 2, NULL), (NULL, 3, NULL)",
		"DELETE FROM {t} WHERE id = 3", "ALTER TABLE {t} ADD COLUMNS (z INT)")
	l.want("SELECT v, id, s IS NULL, s.w, s.n, z FROM {t} ORDER BY id", ",1,false,,5, ,2,true,,,")
	var stored []string
	for _, chunk := range l.footer(l.snapshot().Files[0]).RowGroups[0].Columns {
		stored = append(stored, strings.Join(chunk.MetaData.PathInSchema, "."))
	}
	if !slices.Equal(stored, []string{"id", "s.n"}) {
		t.Errorf("the file holds %v", stored)
	}
	for _, columns := range []string{"id INT, x ARRAY<SMALLINT>", "id INT, x STRUCT<w: SMALLINT>", "id SMALLINT, x SMALLINT"} {
		withVoids(columns).refuses("INSERT INTO {t} VALUES (NULL, NULL)", "DELTA_CANNOT_WRITE_VOID")
	}
}

// Spark writes a timestamp partition in its session's zone, and does not say which that was.
func TestARewriteKeepsATimestampPartitionOfUnknownZone(t *testing.T) {
	const local = "2024-05-05 00:00:00"
	for _, rewrite := range []string{
		"OPTIMIZE {t}", "OPTIMIZE {t} ZORDER BY (id)", "UPDATE {t} SET id = 9 WHERE id = 1", "DELETE FROM {t} WHERE id = 1",
		"MERGE INTO {t} t USING range(2) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = 9",
	} {
		rows := "SELECT id, TIMESTAMP'" + local + "' AS p FROM range(3)"
		l := newLake(t, "CREATE TABLE {t} PARTITIONED BY (p) AS "+rows, "INSERT INTO {t} "+rows)
		for version := range 2 {
			l = l.editCommit(version, `"2024-05-05T00:00:00.000000Z"`, `"`+local+`"`, `"Shoal"`, `"Apache-Spark/3.5.1 Delta-Lake/3.2.0"`)
		}
		l.exec("SET TIME ZONE 'America/Denver'", rewrite)
		l.want("SELECT DISTINCT string(p) FROM {t}", local)
		for _, f := range l.snapshot().Files {
			if f.PartitionValues["p"] != local {
				t.Errorf("after %s, a file is in the partition %s", rewrite, f.PartitionValues["p"])
			}
		}

		// The new file is in the same partition only if Spark's zone was Denver's too.
		l.exec("INSERT INTO {t} " + rows)
		l.refuses("OPTIMIZE {t}", "DELTA_AMBIGUOUS_PARTITION_VALUE")
		l.exec("ALTER TABLE {t} SET TBLPROPERTIES ('shoal.partitionTimeZone' = 'America/Denver')", "SET TIME ZONE 'UTC'", "OPTIMIZE {t}")
		l.want("SELECT DISTINCT string(p) FROM {t}", "2024-05-05 06:00:00")
	}
}

func TestTheEngineOfACommitOutlastsACheckpoint(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} PARTITIONED BY (p) AS SELECT 1 AS id, TIMESTAMP'2024-05-05' AS p").
		editCommit(0, `"2024-05-05T00:00:00.000000Z"`, `"2024-05-05 00:00:00"`, `"Shoal"`, `"delta-rs:py-1.5.0"`)
	check(t, l.snapshot().Checkpoint(t.Context()))
	l.exec("SET TIME ZONE 'America/Denver'")
	l.want("SELECT string(p) FROM {t}", "2024-05-04 18:00:00")
}

func TestDecimalBoundsThatWereClampedToInt64(t *testing.T) {
	const high, low = "18446744073709551615", "-18446744073709551615"
	l := newLake(t, "CREATE TABLE {t} (id DECIMAL(20, 0))", "INSERT INTO {t} VALUES ("+high+"), ("+low+")").
		editCommit(1, low, "-9223372036854775808", high, "9223372036854775807")
	for _, id := range []string{high, low} {
		l.want("SELECT id FROM {t} WHERE id = "+id, id)
	}
}

func TestFilesWithNaNAreStillSkipped(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT 7 AS id, double('nan') AS x")
	f := l.snapshot().Files[0]
	if strings.Contains(f.Stats, `"maxValues"`) || f.Statistics("id").Max != "7" || f.Statistics("x").Max != "" {
		t.Errorf("the statistics are %s", f.Stats)
	}
}

// bloomColumns lists the positions of the columns that have bloom filters, which must be the same in all row groups.
func (l lake) bloomColumns() string {
	var all []string
	for _, f := range l.snapshot().Files {
		for _, group := range l.footer(f).RowGroups {
			var filtered []int
			for i := range group.Columns {
				if group.Columns[i].MetaData.BloomFilterOffset > 0 {
					filtered = append(filtered, i)
				}
			}
			all = append(all, fmt.Sprint(filtered))
		}
	}
	return strings.Join(slices.Compact(all), " ")
}

func TestATableKeepsItsBloomFilters(t *testing.T) {
	const rows = "SELECT id, named_struct('x', id, 'y', 'v' || id) AS s FROM range(5000)"
	l := newLake(t, "CREATE TABLE {t} OPTIONS ('parquet.bloom.filter.enabled#ID' 'true') "+
		"TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS "+rows)
	for _, step := range [][2]string{
		{"INSERT INTO {t} " + rows, "[0]"},
		{"ALTER TABLE {t} SET TBLPROPERTIES ('parquet.bloom.filter.enabled#s.Y' = 'true')", "[0]"},
		{"OPTIMIZE {t}", "[0 2]"},
		{"ALTER TABLE {t} RENAME COLUMN s TO r", "[0 2]"},
		{"ALTER TABLE {t} UNSET TBLPROPERTIES ('parquet.bloom.filter.enabled#id')", "[0 2]"},
		{"DELETE FROM {t} WHERE id % 2 = 1", "[2]"},
	} {
		l.exec(step[0])
		if got := l.bloomColumns(); got != step[1] {
			t.Errorf("after %s, the columns %s have bloom filters, want %s", step[0], got, step[1])
		}
	}
	l.refuses("ALTER TABLE {t} SET TBLPROPERTIES ('parquet.bloom.filter.fpp' = 'low')", "INVALID_OPTION_VALUE")
}

func TestColumnsThatDatabricksHasMarkedGetBloomFilters(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (a STRING, b BIGINT)")
	l = l.editCommit(0, `\"long\",\"nullable\":true,\"metadata\":{}`,
		`\"long\",\"nullable\":true,\"metadata\":{\"delta.bloomFilter.enabled\":true,\"delta.bloomFilter.fpp\":0.1}`)
	l.exec("INSERT INTO {t} VALUES ('x', 1)")
	if got := l.bloomColumns(); got != "[1]" {
		t.Errorf("the columns %s have bloom filters", got)
	}
}

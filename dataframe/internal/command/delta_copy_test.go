package command_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

const (
	smallTarget = 256 << 10
	smallFiles  = "'delta.targetFileSize' = '256kb'"
	// variedRows has a column of each kind whose statistics or levels a copy could get wrong.
	variedRows = `SELECT id, id % 2 AS p, md5(string(id)) AS s, IF(id % 5000 = 77, double('nan'), id / 7) AS d,
		IF(id % 3 = 0, NULL, CAST(id * 1.25 AS DECIMAL(30, 2))) AS amount, timestamp_seconds(id) AS ts,
		array(id, NULL) AS list, named_struct('a', id % 9) AS nested FROM range(20000)`
)

// copiedGroups runs a statement, and returns the number of row groups that it copied as bytes.
func (l lake) copiedGroups(statement string) int64 {
	l.Helper()
	return must(l.table.Exec(l.Context(), l.fill(statement)))(l).Commit.Metrics["numCopiedRowGroups"]
}

// changeWithCopies runs random statements on a table, and on a twin that encodes every row again. It calls after with each version.
func changeWithCopies(l lake, seed uint64, after func(version int64)) {
	random := rand.New(rand.NewPCG(seed, 2))
	layout := []string{"", "PARTITIONED BY (p) "}[seed%2] + withProperties(smallFiles, []string{feed, byName}[seed/2%2])
	twin := newLake(l.T, "SET adaptive.enabled = false", "CREATE TABLE {t} AS "+variedRows)
	l.exec("CREATE TABLE {t} " + layout + " AS " + variedRows)
	var copied int64
	for step := range sized(4, 20) {
		id := random.IntN(20000)
		statement := []string{
			fmt.Sprintf("DELETE FROM {t} WHERE id BETWEEN %d AND %d", id, id+random.IntN(1500)),
			fmt.Sprintf("UPDATE {t} SET p = 1 - p, s = 'new' WHERE id IN (%d, %d)", id, random.IntN(20000)),
			fmt.Sprintf("MERGE INTO {t} t USING range(%d, %d) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET amount = -1 "+
				"WHEN NOT MATCHED THEN INSERT (id, p) VALUES (s.id, 0)", id, id+9),
		}[step%3]
		before := l.snapshot()
		copied += l.copiedGroups(statement)
		twin.exec(statement)
		// The filters skip files and row groups by their statistics.
		for _, where := range []string{"true", fmt.Sprint("id > ", id), "isnan(d)", "d > 1e9", "amount IS NULL", "s = 'new'"} {
			digest := "SELECT count(*), sum(hash(id, p, s, d, amount, ts, list, nested)) FROM {t} WHERE " + where
			l.want(digest, twin.rows(digest))
		}
		l.want("SELECT count(*) FROM {t}", twin.rows("SELECT count(*) FROM {t}"))
		remainders := 0
		for _, f := range l.snapshot().Without(before) {
			if f.Size > smallTarget*11/10 {
				l.Errorf("%s has %d bytes", f.Path, f.Size)
			} else if f.Size < smallTarget*8/10 {
				remainders++
			}
		}
		if remainders > int(1+seed%2) {
			l.Errorf("%s left %d small files", statement, remainders)
		}
		after(l.snapshot().Version)
	}
	if copied == 0 {
		l.Error("no row group was copied")
	}
}

func TestRandomChangesWithCopiedRowGroups(t *testing.T) {
	for seed := range uint64(4) {
		changeWithCopies(newLake(t), seed, func(int64) {})
	}
}

func TestOnlyRowGroupsThatShoalWouldWriteAreCopied(t *testing.T) {
	for _, c := range []struct {
		copies bool
		before []string
	}{
		{true, nil},
		{true, []string{"ALTER TABLE {t} SET " + withProperties("'delta.parquet.format.version' = '2.12.0'")}},
		{false, []string{"SET write.compression = zstd"}},
		{false, []string{"ALTER TABLE {t} ADD COLUMN more INT"}},
		{false, []string{"ALTER TABLE {t} SET " + withProperties(byName)}},
		{false, []string{"ALTER TABLE {t} SET " + withProperties(rowIDs)}},
		{false, []string{"ALTER TABLE {t} SET " + withProperties("'delta.targetFileSize' = '32kb'")}},
		{false, []string{"SET write.parquet_version = v2", "INSERT OVERWRITE {t} SELECT * FROM {t}", "SET write.parquet_version = v1"}},
		{false, []string{
			"ALTER TABLE {t} SET " + withProperties(vectors), "DELETE FROM {t} WHERE id % 50 = 1",
			"ALTER TABLE {t} UNSET TBLPROPERTIES ('delta.enableDeletionVectors')",
		}},
	} {
		l := newLake(t, "CREATE TABLE {t} "+withProperties(smallFiles)+" AS SELECT id, md5(string(id)) AS s FROM range(7000)")
		l.exec(c.before...)
		want := l.rows("SELECT count(*), sum(hash(id, s)) FROM {t} WHERE id != 5")
		if copied := l.copiedGroups("DELETE FROM {t} WHERE id = 5"); copied > 0 != c.copies {
			t.Errorf("after %q, %d row groups were copied", c.before, copied)
		}
		l.want("SELECT count(*), sum(hash(id, s)) FROM {t}", want)
	}
}

func TestCopiedRowGroupsHoldNoDeletedValue(t *testing.T) {
	l := newLake(t, "SET write.compression = none", "SET delta.retention_check = false",
		"CREATE TABLE {t} "+withProperties(smallFiles)+" AS SELECT id, IF(id = 3000, 'secret', md5(string(id))) AS s FROM range(5000)")
	if l.copiedGroups("DELETE FROM {t} WHERE id = 3000") == 0 {
		t.Error("no row group was copied")
	}
	l.exec("VACUUM {t} RETAIN 0 HOURS")
	if slices.ContainsFunc(l.dataFiles(), func(path string) bool { return bytes.Contains(must(os.ReadFile(path))(t), []byte("secret")) }) {
		t.Error("a file still holds the value")
	}
}

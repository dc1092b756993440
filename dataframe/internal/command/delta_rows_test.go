package command_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func (l lake) glob(pattern string) []string { return must(filepath.Glob(l.dir + "/" + pattern))(l) }

// wantChanges checks the feed in the range that some arguments of table_changes give, as version:type:id.
func (l lake) wantChanges(bounds, want string) {
	l.Helper()
	l.want("SELECT concat_ws(':', _commit_version, _change_type, id) AS c FROM table_changes('{dir}', "+bounds+") ORDER BY c", want)
}

func age(t *testing.T, by time.Duration, paths ...string) {
	for _, path := range paths {
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
	}
}

func TestVectorsShareAFileUntilNoneIsNeeded(t *testing.T) {
	l := newLake(t, "SET delta.retention_check = false",
		"CREATE TABLE {t} PARTITIONED BY (p) "+withProperties(vectors)+" AS SELECT id, id % 2 AS p FROM range(10000)",
		"DELETE FROM {t} WHERE id < 9990")
	for _, f := range l.snapshot().Files {
		if f.DeletionVector.Cardinality != 4995 || !strings.Contains(f.Stats, `"numRecords":5000,"tightBounds":false`) {
			t.Errorf("got %+v with %s", f.DeletionVector, f.Stats)
		}
	}
	for _, p := range []string{"0", "1"} {
		if files := l.glob("deletion_vector_*.bin"); len(files) != 1 {
			t.Errorf("the vectors are in %v", files)
		}
		l.exec("REORG TABLE {t} WHERE p = "+p+" APPLY (PURGE)", "VACUUM {t} RETAIN 0 HOURS")
		l.want("SELECT count(*), min(id) FROM {t}", "10,9990")
	}
	if files := l.glob("deletion_vector_*.bin"); len(files) != 0 {
		t.Errorf("VACUUM left %v", files)
	}
	l.refuses("REORG TABLE {t} WHERE id = 1 APPLY (PURGE)", "DELTA_NON_PARTITION_COLUMN_REFERENCE")
}

func TestVectorsThatShareAFileAreReadTogether(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} PARTITIONED BY (p) "+withProperties(vectors)+" AS SELECT id, id % 20 AS p FROM range(100)",
		"DELETE FROM {t} WHERE id < 30")
	var reads atomic.Int64
	check(t, l.through(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if c.Op == "ReadAt" && strings.HasSuffix(c.Path, ".bin") {
			reads.Add(1)
		}
		return nil
	}}, "CREATE TABLE delta.`{dir}-sum` AS SELECT min(id) AS least, count(id) AS n FROM {t}"))
	l.want("SELECT * FROM delta.`{dir}-sum`", "30,70")
	if reads.Load() != 1 {
		t.Errorf("the vectors of 20 files took %d reads", reads.Load())
	}
}

func TestFeaturesOnFilesWithoutStatistics(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id FROM range(4)")
	first := l.glob("_delta_log/*0.json")[0]
	put(t, first, strings.ReplaceAll(string(must(os.ReadFile(first))(t)), `"stats"`, `"unknown"`))
	l = lakeAt(t, l.dir)
	l.exec("ALTER TABLE {t} SET "+withProperties(vectors, feed, rowIDs), "INSERT INTO {t} VALUES (4)", "UPDATE {t} SET id = 9 WHERE id = 1")
	l.want("SELECT id, _metadata.row_id, _metadata.row_commit_version FROM {t} ORDER BY id", "0,0,1 2,2,1 3,3,1 4,4,2 9,1,3")
	l.wantChanges("1", "2:insert:4 3:update_postimage:9 3:update_preimage:1")
}

func TestErasureLeavesNoTrace(t *testing.T) {
	l := newLake(t, "SET delta.retention_check = false", "SET write.compression = none",
		"CREATE TABLE {t} (id INT, name STRING, pets ARRAY<STRUCT<age: INT, name: STRING>>) "+withProperties(vectors, feed, rowIDs, byName),
		"INSERT INTO {t} VALUES (1, 'secret', NULL), (2, 'b', NULL)",
		"INSERT INTO {t} VALUES (3, 'c', array(named_struct('age', 1, 'name', 'secret')))",
		"DELETE FROM {t} WHERE id = 1", "ALTER TABLE {t} DROP COLUMN pets.element.name")
	killed := must(store.Local.Create(t.Context(), l.dir+"/_change_data/never.parquet", store.Replace))(t)
	defer killed.Abort()
	put(t, l.glob("_change_data/.*.tmp")[0], "secret")

	must(l.table.Purge(t.Context()))(t)
	if report := must(l.table.Purge(t.Context()))(t); !report.Commit.Skipped {
		t.Error("a second purge rewrote files")
	}
	l.exec("VACUUM {t} RETAIN 0 HOURS")
	l.want(allIDs, "2 3")
	check(t, filepath.WalkDir(l.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(path, "_delta_log") &&
			bytes.Contains(must(os.ReadFile(path))(t), []byte("secret")) {
			t.Errorf("%s still holds the data", path)
		}
		return err
	}))
}

func TestVacuumSparesWhatIsRecent(t *testing.T) {
	const month, temporary = 30 * 24 * time.Hour, ".ABCDEFGHIJKLMNOPQRSTUVWXY2.tmp"
	l := newLake(t, "CREATE TABLE {t} "+withProperties(feed)+" AS SELECT id FROM range(3)", "DELETE FROM {t} WHERE id = 1")
	spared := []string{"/.notes.tmp", "/_other/" + temporary, "/nested/" + temporary, "/nested/_delta_log/" + temporary}
	for _, name := range append([]string{"/" + temporary, "/_delta_log/" + temporary}, spared...) {
		put(t, l.dir+name, "x")
		age(t, month, l.dir+name)
	}
	put(t, l.dir+"/_change_data/"+temporary, "a running write")
	changeData := l.glob("_change_data/*.parquet")
	age(t, month, changeData...)
	vacuum := func() string { return strings.ReplaceAll(fmt.Sprint(must(l.table.Vacuum(t.Context()))(t)), l.dir, "") }
	if got := vacuum(); got != "[/"+temporary+" /_delta_log/"+temporary+"]" {
		t.Errorf("VACUUM deleted %s", got)
	}
	l.wantChanges("1", "1:delete:1")

	age(t, month, l.glob("_delta_log/*.json")...)
	if got := vacuum(); got != "[/_change_data/"+filepath.Base(changeData[0])+"]" {
		t.Errorf("VACUUM deleted %s", got)
	}
	if _, err := dataframe.Collect[int64](t.Context(), l.table.Changes(1, 1).SelectExpr("id")); err == nil {
		t.Error("the feed was read without its files")
	}
}

func TestTheFeedHasTheRowsThatWereStored(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} "+withProperties(feed, rowIDs)+" AS SELECT id, '' AS s FROM range(9000)",
		"UPDATE {t} SET s = uuid() WHERE id % 2 = 0", "UPDATE {t} SET s = uuid() WHERE rand() < 0.5 AND id % 2 = 1")
	const stored, reported = "SELECT id, s FROM {t} WHERE s != ''", "SELECT id, s FROM table_changes('{dir}', 1) WHERE s != ''"
	l.want("SELECT count(*) FROM (("+stored+" EXCEPT ALL "+reported+") UNION ALL ("+reported+" EXCEPT ALL "+stored+"))", "0")
	l.want("SELECT count_if(_metadata.row_id = id) FROM {t}", "9000")
}

func TestRangesOfTheFeed(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} "+withProperties(feed)+" AS SELECT 0 AS id",
		"INSERT INTO {t} VALUES (1)", "INSERT INTO {t} VALUES (2)")
	for day, path := range l.glob("_delta_log/*.json") {
		check(t, os.Chtimes(path, time.Time{}, time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC)))
	}
	l.wantChanges("1, 99", "1:insert:1 2:insert:2")
	l.wantChanges("'2024-01-02T00:00:00Z', '2024-01-02T00:00:00Z'", "1:insert:1")
	l.wantChanges("'2020-01-01', TIMESTAMP'2024-01-02T12:00:00Z'", "0:insert:0 1:insert:1")
	l.wantChanges("'2024-01-02T00:00:01Z'", "2:insert:2")
	l.want("SELECT id, unix_seconds(_commit_timestamp) FROM {t} WITH (readChangeFeed = true, startingVersion = 2)", "2,1704240000")
	for from, class := range map[string]string{
		"table_changes('{dir}', 3)":            "DELTA_CDC_START_VERSION_AFTER_LATEST",
		"table_changes('{dir}', '2030-01-01')": "DELTA_CDC_START_VERSION_AFTER_LATEST",
		"table_changes('{dir}', -1)":           "DELTA_INVALID_CDC_RANGE",
		"table_changes('{dir}', NULL)":         "DELTA_TABLE_CHANGES_INVALID_ARGUMENT",
		"table_changes('{dir}', 'yesteryear')": "INVALID_OPTION",
		"{t} WITH (readChangeFeed = true)":     "DELTA_NO_START_FOR_CDC_READ",
		"{t} WITH (startingVersion = 1)":       "INVALID_OPTIONS",
		"table_changes('{dir}/elsewhere', 0)":  "DELTA_TABLE_NOT_FOUND",
	} {
		_, err := l.sql("SELECT * FROM " + from).Schema(t.Context())
		wantClass(t, err, class)
	}
	l.refuses("ALTER TABLE {t} ADD COLUMN _change_type STRING", "DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS")
}

func TestTheFeedAcrossChangesOfColumns(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} "+withProperties(feed, "'delta.enableTypeWidening' = 'true'")+" AS SELECT 1 AS id, 'x' AS a",
		"ALTER TABLE {t} ADD COLUMN b INT", "ALTER TABLE {t} ALTER COLUMN id TYPE BIGINT")
	l.want("SELECT typeof(id), a, b IS NULL FROM table_changes('{dir}', 0, 0)", "bigint,x,true")
	l.exec("ALTER TABLE {t} SET "+withProperties(byName), "ALTER TABLE {t} RENAME COLUMN a TO c", "UPDATE {t} SET c = 'y'")
	l.want("SELECT c FROM table_changes('{dir}', 0) ORDER BY c", "x x y")
	l.exec("ALTER TABLE {t} DROP COLUMN c")
	l.wantChanges("0", "0:insert:1 5:update_postimage:1 5:update_preimage:1")

	l.exec("CREATE OR REPLACE TABLE {t} "+withProperties(feed)+" AS SELECT 'z' AS id", "INSERT INTO {t} VALUES ('w')")
	_, err := l.table.Changes(7, -1).Schema(t.Context())
	wantClass(t, err, "DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_SCHEMA_CHANGE")
	l.wantChanges("0, 1", "0:insert:1")
	l.wantChanges("8", "8:insert:w")
}

func TestRowIDsInRaces(t *testing.T) {
	const tracked = "SELECT _metadata.row_id AS r, _metadata.row_commit_version FROM {t} ORDER BY r"
	l := newLake(t, "CREATE TABLE {t} AS SELECT 0L AS id")
	check(t, l.losingTo("ALTER TABLE {t} SET "+withProperties(rowIDs), "INSERT INTO {t} VALUES (1)", "OPTIMIZE {t}"))
	l.want(tracked, "0,3 1,3")
	check(t, l.losingTo("INSERT INTO {t} VALUES (4)", "INSERT INTO {t} VALUES (2)", "INSERT INTO {t} VALUES (3)"))
	l.want(tracked, "0,3 1,3 2,4 3,5 4,6")

	// RESTORE never lowers the high-water mark, even to a version from before row tracking.
	l.exec("RESTORE {t} TO VERSION AS OF 2", "ALTER TABLE {t} SET "+withProperties(rowIDs), "INSERT INTO {t} VALUES (5)")
	l.want("SELECT count(DISTINCT _metadata.row_id), max(_metadata.row_id) FROM {t}", "3,5")
}

func TestFeedAndRowIDsOfChangesThatLoseToAppends(t *testing.T) {
	const merge = "MERGE INTO {t} t USING (VALUES (1), (5), (9)) s(id) ON t.id = s.id " +
		"WHEN MATCHED THEN UPDATE SET id = -t.id WHEN NOT MATCHED THEN INSERT *"
	const updates = "2:update_postimage:-1 2:update_postimage:-5 2:update_preimage:1 2:update_preimage:5"
	for _, properties := range []string{withProperties(feed, rowIDs), withProperties(feed, rowIDs, vectors), withProperties(feed)} {
		for _, c := range []struct{ statement, changes string }{
			{"DELETE FROM {t} WHERE id IN (1, 5)", "2:delete:1 2:delete:5"},
			{"UPDATE {t} SET id = -id WHERE id IN (1, 5)", updates},
			{merge, "2:insert:9 " + updates},
			{strings.Replace(merge, "(1), ", "", 1), "2:insert:9 2:update_postimage:-5 2:update_preimage:5"},
		} {
			l := newLake(t, "CREATE TABLE {t} "+properties+" AS SELECT id FROM range(3)")
			check(t, l.losingTo(c.statement, "INSERT INTO {t} VALUES (5), (6)"))
			l.wantChanges("2", c.changes)
			if strings.Contains(properties, rowIDs) {
				l.want("SELECT abs(id), _metadata.row_id FROM {t} WHERE id != 9 "+
					"EXCEPT ALL SELECT id, _metadata.row_id FROM {t} VERSION AS OF 1", "")
				l.want("SELECT count(*) - count(DISTINCT _metadata.row_id) FROM {t}", "0")
			}
		}
	}
}

func TestFeedAndRowIDsWithComputedColumnsAndClones(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} (id BIGINT, k BIGINT GENERATED ALWAYS AS IDENTITY, twice BIGINT GENERATED ALWAYS AS (id * 2)) "+
		withProperties(feed, rowIDs, vectors), "INSERT INTO {t} (id) VALUES (1), (2), (3)",
		"MERGE INTO {t} t USING range(3, 6) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET id = 7 WHEN NOT MATCHED THEN "+
			"INSERT (id) VALUES (s.id)")
	l.want("SELECT id, k, twice FROM table_changes('{dir}', 2) WHERE _change_type != 'update_preimage' ORDER BY id",
		l.rows("SELECT * FROM {t} WHERE id > 3 ORDER BY id"))
	for _, depth := range []string{"SHALLOW", "DEEP"} {
		clone := lakeAt(t, l.dir+depth)
		clone.exec("CREATE TABLE {t} "+depth+" CLONE delta.`"+l.dir+"`",
			"DELETE FROM {t} WHERE id = 1", "UPDATE {t} SET id = 8 WHERE id = 7")
		clone.want("SELECT count(*), count(DISTINCT _metadata.row_id), sum(twice) FROM {t}", "4,4,38")
		clone.wantChanges("1", "1:delete:1 2:update_postimage:8 2:update_preimage:7")
	}
}

func TestALostChangeLeavesNoFiles(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} "+withProperties(vectors, feed)+" AS SELECT id FROM range(4)")
	failing := &storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if c.Op == "Create" && strings.Contains(c.Path, "_change_data") {
			return storetest.ErrInjected
		}
		return nil
	}}
	if err := l.through(failing, "UPDATE {t} SET id = 9 WHERE id = 0"); err == nil || len(l.glob("*.*")) != 1 {
		t.Errorf("got the error %v and the files %v", err, l.glob("*.*"))
	}
	wantClass(t, l.losingTo("DELETE FROM {t} WHERE id = 1", "DELETE FROM {t} WHERE id = 2"), "DELTA_CONCURRENT")
	l.want(allIDs, "0 1 3")
	if files := append(l.glob("*.bin"), l.glob("_change_data/*")...); len(files) != 2 {
		t.Errorf("got the files %v, want the winner's two", files)
	}
}

func TestAnIncrementalJobAppliesEachChangeOnce(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id FROM range(3)")
	log := l.session.Delta(l.dir + "-log")
	copyChanges := func(changes *dataframe.Frame) (dataframe.Change, error) {
		return changes.SelectExpr("concat_ws(':', _commit_version, _change_type, id) AS c").Write(), nil
	}
	run := func(step func(*dataframe.Frame) (dataframe.Change, error)) error {
		_, err := log.ApplyChanges(t.Context(), "copy", l.table, step)
		return err
	}
	wantLog := func(want string) {
		t.Helper()
		l.want("SELECT c FROM delta.`{dir}-log` ORDER BY c", want)
	}
	wantClass(t, run(copyChanges), "DELTA_MISSING_CHANGE_DATA")
	l.exec("ALTER TABLE {t} SET "+withProperties(feed), "DELETE FROM {t} WHERE id = 0")
	check(t, run(copyChanges))
	check(t, run(func(*dataframe.Frame) (dataframe.Change, error) { return nil, errors.New("nothing has changed") }))
	wantLog("2:insert:1 2:insert:2")

	l.exec("DELETE FROM {t} WHERE id = 1")
	if err := run(func(*dataframe.Frame) (dataframe.Change, error) { return nil, fs.ErrClosed }); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v, want the job's error", err)
	}
	wantClass(t, run(func(changes *dataframe.Frame) (dataframe.Change, error) {
		check(t, run(copyChanges)) // another instance gets in first
		return copyChanges(changes)
	}), "DELTA_CONCURRENT_TRANSACTION")
	wantLog("2:insert:1 2:insert:2 3:delete:1")

	must(log.Restore(t.Context(), 0))(t)
	if run(func(changes *dataframe.Frame) (dataframe.Change, error) {
		return l.table.As("t").Merge(changes.As("s"), fn.Expr("t.id = s.id")).WhenMatchedDelete(), nil
	}) == nil {
		t.Error("the job could merge into another table than its target")
	}
	check(t, run(copyChanges))
	wantLog("2:insert:1 2:insert:2 3:delete:1")

	check(t, os.RemoveAll(l.dir))
	l.exec("CREATE TABLE {t} " + withProperties(feed) + " AS SELECT 7L AS id")
	wantClass(t, run(copyChanges), "DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE")
}

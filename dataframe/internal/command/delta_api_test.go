package command_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

type part struct {
	ID   int64
	Name string
	Qty  int32
}

func (l lake) parts(rows ...part) *dataframe.Frame { return dataframe.FromSlice(l.session, rows) }

const allParts = "SELECT * FROM {t} ORDER BY id"

func TestBuilders(t *testing.T) {
	l, ctx := newLake(t), t.Context()
	must(l.table.Append(ctx, l.parts(part{1, "bolt", 10}, part{2, "nut", 20}, part{3, "cog", 30})))(t)
	must(l.table.Update(ctx, fn.Col("id").Eq(1), dataframe.Assignments{"qty": fn.Expr("qty + 1")}))(t)
	must(l.table.Delete(ctx, fn.Col("name").Eq("nut")))(t)
	l.want(allParts, "1,bolt,11 3,cog,30")

	source := l.parts(part{1, "BOLT", 0}, part{4, "pin", 4})
	target := l.table.As("t")
	report := must(target.Merge(source, fn.Col("t.id").Eq(source.Col("id"))).WhenMatchedUpdateAll().WhenNotMatchedInsertAll().
		WhenNotMatchedBySourceUpdate(dataframe.Assignments{"name": fn.Lit("old")}, fn.Expr("qty > 5"), fn.Expr("qty < 50")).Exec(ctx))(t)
	l.want(allParts, "1,BOLT,0 3,old,30 4,pin,4")
	if c := report.Commit; c.Version != 3 || c.Metrics["numTargetRowsUpdated"] != 2 || report.Files != 1 {
		t.Errorf("got %+v in %d files", c, report.Files)
	}
	_, err := target.Merge(source.As("s"), fn.Col("t.id").Eq("s.id")).WhenMatchedDelete().Exec(ctx)
	wantClass(t, err, "AMBIGUOUS_REFERENCE")
	_, err = target.Delete(ctx, dataframe.Column{})
	wantClass(t, err, "INVALID_PARAMETER_VALUE")

	must(l.table.UserMetadata("undo").Restore(ctx, 2))(t)
	l.want(allParts, "1,bolt,11 3,cog,30")
	history := must(l.table.History(ctx, 2))(t)
	if len(history) != 2 || history[0].UserMetadata != "undo" || history[1].Operation != "MERGE" {
		t.Errorf("got the history %+v", history)
	}
	must(l.table.RestoreTo(ctx, history[1].Time))(t)
	l.want(allParts, "1,BOLT,0 3,old,30 4,pin,4")
	l.want("SELECT count(*) FROM {t} TIMESTAMP AS OF '"+history[0].Time.Format(time.RFC3339Nano)+"'", "2")
	if detail := l.rows("DESCRIBE DETAIL {t}"); !strings.Contains(detail, l.dir) ||
		!strings.HasPrefix(l.rows("DESCRIBE HISTORY {t} LIMIT 1"), "5,") {
		t.Errorf("got the detail %s", detail)
	}
}

func TestSchemaIsEnforcedAndEvolvesOnRequest(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT 1L AS id, named_struct('a', 1) AS s")
	appendOf := func(query string, options ...string) error {
		w := l.sql(query).Write().Mode(dataframe.Append)
		for _, option := range options {
			w = w.Option(option, true)
		}
		_, err := w.Delta(t.Context(), l.dir)
		return err
	}
	wantClass(t, appendOf("SELECT 2 AS id, 1 AS extra"), "DELTA_SCHEMA_MISMATCH")
	wantClass(t, appendOf("SELECT named_struct('b', 1) AS s"), "DELTA_SCHEMA_MISMATCH")
	wantClass(t, appendOf("SELECT 2.5D AS id", "mergeSchema"), "DELTA_FAILED_TO_MERGE_FIELDS")
	check(t, appendOf("SELECT 2 AS ID"))
	check(t, appendOf("SELECT 'x' AS extra, named_struct('b', 'y') AS s, 3 AS id", "mergeSchema"))
	l.want("SELECT id, s.a, s.b, extra FROM {t} ORDER BY id", "1,1,, 2,,, 3,,y,x")
	must(l.sql("SELECT true AS ok").Write().Mode(dataframe.Overwrite).Option("overwriteSchema", true).Delta(t.Context(), l.dir))(t)
	l.want("SELECT * FROM {t}", "true")
}

func TestOnce(t *testing.T) {
	l, ctx := newLake(t), t.Context()
	together(t, 4, func(int) error { // every instance of the service sends every batch
		own := lakeAt(t, l.dir)
		for batch := range int64(12) {
			if _, err := own.table.Once("feed", batch).Append(ctx, own.parts(part{ID: batch})); err != nil {
				return err
			}
		}
		return nil
	})
	l.want("SELECT count(*), count(DISTINCT id) FROM {t}", "12,12")
	if got := must(lakeAt(t, l.dir).table.AppVersion(ctx, "feed"))(t); got != 11 || len(l.dataFiles()) != 12 {
		t.Errorf("the application is at %d, with %d files", got, len(l.dataFiles()))
	}
	_, err := l.table.Once("feed", 20).After(10).Append(ctx, l.parts(part{ID: 20}))
	wantClass(t, err, "DELTA_CONCURRENT_TRANSACTION")
	must(l.table.Once("feed", 20).After(11).Append(ctx, l.parts(part{ID: 20})))(t)

	add := l.table.As("t").Merge(l.parts(part{ID: 20}).As("s"), fn.Expr("t.id = s.id")).
		WhenMatchedUpdate(dataframe.Assignments{"qty": fn.Expr("t.qty + 1")}).Once("counter", 0)
	if must(add.Exec(ctx))(t).Commit.Skipped || !must(add.Exec(ctx))(t).Commit.Skipped {
		t.Error("the merge did not happen exactly once")
	}
	l.want("SELECT count(*), sum(qty) FROM {t}", "13,1")
	_, err = l.parts(part{}).Write().Once("feed", 1).Parquet(ctx, t.TempDir())
	wantClass(t, err, "UNSUPPORTED_FEATURE")
}

func TestExpect(t *testing.T) {
	l, ctx := newLake(t), t.Context()
	write := func(rows ...part) error {
		_, err := l.parts(rows...).Write().Mode(dataframe.Append).Expect("positive", fn.Expr("min(qty) > 0")).
			Expect("unique", fn.Expr("count(*) = count(DISTINCT id)")).Delta(ctx, l.dir)
		return err
	}
	wantClass(t, write(part{1, "a", 1}, part{1, "b", 1}), "EXPECTATION_FAILED")
	check(t, write(part{1, "a", 1}, part{2, "b", 2}))
	check(t, write())
	merge := l.table.As("t").Merge(l.parts(part{1, "a", 5}).As("s"), fn.Expr("t.id = s.id")).
		WhenMatchedUpdate(dataframe.Assignments{"qty": fn.Expr("t.qty - s.qty")})
	_, err := merge.Expect("in stock", fn.Expr("min(qty) >= 0")).Exec(ctx)
	wantClass(t, err, "EXPECTATION_FAILED")
	l.want(allParts, "1,a,1 2,b,2")
	if len(l.dataFiles()) != 1 {
		t.Errorf("the refused writes left files behind: %v", l.dataFiles())
	}
	must(merge.Expect("one row", fn.Expr("count(*) = 1")).Exec(ctx))(t)
}

func TestOnlyFilesWithChangedRowsAreRewritten(t *testing.T) {
	for _, statement := range []string{
		"DELETE FROM {t} WHERE id * 2 = 10", "UPDATE {t} SET id = -1 WHERE id * 2 = 10",
		"MERGE INTO {t} t USING range(4, 6) s ON t.id = s.id WHEN MATCHED AND s.id = 5 THEN DELETE",
	} {
		l := newLake(t, "CREATE TABLE {t} AS SELECT * FROM range(0, 10, 2)", "INSERT INTO {t} SELECT * FROM range(1, 10, 2)")
		before := l.snapshot()
		l.exec(statement)
		if len(before.Without(l.snapshot())) != 1 {
			t.Errorf("%s did not replace exactly one file", statement)
		}
	}
}

func TestCountAndSkippingNeedOnlyTheLog(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} PARTITIONED BY (p) AS SELECT id, id div 10 AS p FROM range(30)")
	for _, path := range l.dataFiles()[:2] {
		check(t, os.Remove(path))
	}
	l.want("SELECT count(*) FROM {t}", "30")
	l.want("SELECT sum(id) FROM {t} WHERE p = 2", "245")
	l.want("SELECT p FROM {t} WHERE id = 25", "2")
	l.want("DELETE FROM {t} WHERE p = 0", "10")
	l.refuses("SELECT sum(id) FROM {t}", "FAILED_READ_FILE")
}

func TestMergeComputesItsSourceOnce(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id, 0 AS n FROM range(5000)")
	l.exec(`MERGE INTO {t} t USING (SELECT id, 1 AS n FROM range(10000) WHERE hash(uuid()) > 0) s ON t.id = s.id
		WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`)
	l.want("SELECT count(*) = count(DISTINCT id), count_if(id < 5000), sum(n) BETWEEN 4500 AND 5500 FROM {t}", "true,5000,true")
}

func TestCreatingRefusesForeignFiles(t *testing.T) {
	l := newLake(t, "CREATE TABLE parquet.`{dir}` PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(4)")
	l.refuses("CREATE TABLE {t} AS SELECT 1 AS id", "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION")
	_, err := l.table.Append(t.Context(), l.parts(part{}))
	wantClass(t, err, "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION")
	put(t, l.dir+"/old/a.parquet", "x")
	l.refuses("CONVERT TO DELTA parquet.`{dir}`", "DELTA_CONVERT")
	check(t, os.RemoveAll(l.dir+"/old"))
	l.exec("CONVERT TO DELTA parquet.`{dir}` PARTITIONED BY (p STRING)", "CONVERT TO DELTA parquet.`{dir}`")
	l.want("SELECT id, typeof(p) FROM {t} WHERE id > 2", "3,string")
	if stats := l.snapshot().Files[0].Statistics("id"); stats.Min != "0" || stats.Max != "2" {
		t.Errorf("got the statistics %+v", stats)
	}
}

func TestDropDeletesOnlyWarehouseTables(t *testing.T) {
	l := newLake(t, "CREATE TABLE outside LOCATION '{dir}' AS SELECT 1 AS id", "DROP TABLE outside", "CREATE TABLE again LOCATION '{dir}'")
	l.want("SELECT * FROM again", "1")
	l.refuses("CREATE TABLE other (name STRING) LOCATION '{dir}'", "DELTA_CREATE_TABLE_SCHEME_MISMATCH")
	l.refuses("CREATE TABLE typo LOCATION '{dir}x'", "DELTA_TABLE_NOT_FOUND")
	l.exec("CREATE TABLE own AS SELECT 1 AS id")
	dir := must(l.session.DeltaByName("own").Snapshot(t.Context()))(t).Table.Dir()
	l.exec("DROP TABLE own")
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the table's folder is still there: %v", err)
	}
	l.exec("CREATE TABLE own AS SELECT 'new' AS name") // the session must not remember the old log
	l.want("SELECT * FROM own", "new")
}

func TestVacuumTakesOnlyItsOwnGarbage(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} PARTITIONED BY (_p) AS SELECT id, id % 2 AS _p FROM range(4)", "DELETE FROM {t} WHERE _p = 0",
		"CREATE TABLE delta.`{dir}/inner` AS SELECT 1 AS id")
	outside := filepath.Join(t.TempDir(), "a.parquet")
	spared := []string{outside, l.dir + "/notes.txt", l.dir + "/_hidden/a.parquet"}
	for _, path := range append(spared, l.dir+"/stray.parquet") {
		put(t, path, "x")
	}
	check(t, os.Symlink(filepath.Dir(outside), l.dir+"/link"))
	check(t, os.Symlink(outside, l.dir+"/link.parquet"))
	if gone := must(l.table.Vacuum(t.Context()))(t); len(gone) > 0 {
		t.Errorf("the default retention took %v", gone)
	}
	l.exec("SET delta.retention_check=false")
	if listed := l.rows("VACUUM {t} RETAIN 0 HOURS DRY RUN"); strings.Count(listed, ".parquet") != 2 {
		t.Errorf("the dry run lists %s", listed)
	}
	l.want("SELECT count(id) FROM {t} VERSION AS OF 0", "4")
	l.exec("VACUUM {t} RETAIN 0 HOURS")
	for _, path := range append(spared, l.dir+"/link.parquet") {
		must(os.Stat(path))(t)
	}
	l.want("SELECT sum(id) FROM (SELECT id FROM {t} UNION ALL SELECT id FROM delta.`{dir}/inner`)", "5")
	l.refuses("SELECT count(*) FROM {t} VERSION AS OF 0", "DELTA_FILE_NOT_FOUND")
	l.refuses("RESTORE {t} TO VERSION AS OF 0", "DELTA_FILE_NOT_FOUND")
}

func TestAStarInAChangeHasOnlyTheUsersColumns(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id, 'a' AS s FROM range(3)")
	const merge = "MERGE INTO {t} t USING (SELECT id, IF(id = 2, 'b', 'a') AS s FROM range(3)) x "
	l.want(merge+"ON t.id = x.id WHEN MATCHED AND hash(t.*) <> hash(x.*) THEN UPDATE SET *", "1,1,0,0")
	l.want(merge+"ON struct(t.*) = struct(x.*) WHEN NOT MATCHED THEN INSERT *", "0,0,0,0")
	l.exec("UPDATE {t} SET s = concat_ws('-', *) WHERE id = 1")
	l.want("SELECT s FROM {t} ORDER BY id", "a 1-a b")
	if err := l.try("DELETE FROM {t} WHERE missing"); err == nil || !strings.HasSuffix(err.Error(), "The columns are id, s.") {
		t.Errorf("got the error %v", err)
	}
}

// An empty name in place of the true one would make the first statement delete every row.
func TestAChangeDoesNotMistakeARowsFile(t *testing.T) {
	l := newLake(t, "CREATE TABLE {t} AS SELECT id, 'a' AS s FROM range(3)")
	l.refuses("DELETE FROM {t} WHERE input_file_name() NOT LIKE '%.parquet'", "UNSUPPORTED_FEATURE")
	l.refuses("UPDATE {t} SET s = input_file_name()", "UNSUPPORTED_FEATURE")
	l.refuses("MERGE INTO {t} t USING {t} s ON false WHEN NOT MATCHED THEN INSERT VALUES (9, input_file_name())", "UNSUPPORTED_FEATURE")
	l.want("DELETE FROM {t} WHERE id IN (SELECT id FROM {t} WHERE id > 1 AND input_file_name() LIKE '%.parquet')", "1")
	l.exec("MERGE INTO {t} t USING (SELECT id, input_file_name() AS s FROM {t}) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *")
	l.want("SELECT count(*) FROM {t} WHERE s LIKE '%.parquet'", "2")
}

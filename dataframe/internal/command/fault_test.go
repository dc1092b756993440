package command_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// failsEveryCall is set by the tag interop. Without it, only some of the calls that publish something fail, and a few others.
var failsEveryCall bool

// change is a statement on the table t, which holds the ids 0, 1 and 2 unless the statement makes it.
type change struct{ name, statement, after string }

const (
	unchanged = "0 1 2"
	noTable   = "TABLE_OR_VIEW_NOT_FOUND"
)

// anyTablesChanges are those that every format takes.
var anyTablesChanges = []change{
	{"append", "INSERT INTO t VALUES (8, 0), (9, 2)", "0 1 2 8 9"},
	{"overwrite", "INSERT OVERWRITE t SELECT id + 7, p FROM t", "7 8 9"},
	{"overwrite a partition", "INSERT OVERWRITE t PARTITION (p = 0) VALUES (8)", "1 8"},
	{"truncate", "TRUNCATE TABLE t", ""},
	{"replace", "CREATE OR REPLACE TABLE t AS SELECT 8L AS id", "8"},
	{"drop", "DROP TABLE t", noTable},
}

func TestStorageFailuresOfDeltaTables(t *testing.T) {
	source := t.TempDir()
	put(t, source+"/a.csv", "id,p\n2,0\n")
	load := "COPY INTO t FROM '" + source + "' FILEFORMAT = CSV"
	// The next commit also writes a checkpoint and cleans the log, and an append compacts.
	template := newWarehouse(t,
		"CREATE TABLE t (id BIGINT, p BIGINT) PARTITIONED BY (p) TBLPROPERTIES ('delta.checkpointInterval' = '2', "+
			"'delta.logRetentionDuration' = 'interval 0 hours')",
		"INSERT INTO t VALUES (0, 0), (1, 1), (6, 1)", load, "DELETE FROM t WHERE id = 6")
	put(t, source+"/b.csv", "id,p\n8,0\n")
	failInTurn(t, template, unchanged, append([]change{
		{"replace where", "INSERT INTO t REPLACE WHERE id > 1 VALUES (8, 0)", "0 1 8"},
		{"delete", "DELETE FROM t WHERE id = 0", "1 2"},
		{"update", "UPDATE t SET id = 8 WHERE id = 0", "1 2 8"},
		{
			"merge", "MERGE INTO t USING range(2, 4) s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT " +
				"VALUES (s.id, 0)", "0 1 3",
		},
		{"load", load, "0 1 2 8"},
		{"load and skip bad files", load + " FORMAT_OPTIONS ('ignoreCorruptFiles' = 'true')", "0 1 2 8"},
		{"restore", "RESTORE t TO VERSION AS OF 2", "0 1 2 6"},
		{"alter", "ALTER TABLE t ALTER COLUMN id SET NOT NULL", unchanged},
		{"optimize", "OPTIMIZE t", unchanged},
		{"zorder", "OPTIMIZE t ZORDER BY id", unchanged},
		{"vacuum", "VACUUM t RETAIN 0 HOURS", unchanged},
	}, anyTablesChanges...))
}

func TestStorageFailuresWithVectorsFeedAndRowIDs(t *testing.T) {
	template := newWarehouse(t, "CREATE TABLE t (id BIGINT, p BIGINT) PARTITIONED BY (p) "+withProperties(vectors, feed, rowIDs),
		"INSERT INTO t VALUES (0, 0), (1, 1), (2, 0), (6, 0)", "DELETE FROM t WHERE id = 6")
	failInTurn(t, template, unchanged, []change{
		{"delete", "DELETE FROM t WHERE id = 0", "1 2"},
		{"update", "UPDATE t SET id = 8 WHERE id = 0", "1 2 8"},
		{"replace where", "INSERT INTO t REPLACE WHERE id > 1 VALUES (8, 0)", "0 1 8"},
		{"restore", "RESTORE t TO VERSION AS OF 1", "0 1 2 6"},
		{"purge", "REORG TABLE t APPLY (PURGE)", unchanged},
		{"vacuum", "VACUUM t RETAIN 0 HOURS", unchanged},
	})
}

func TestStorageFailuresWithSidecarsIdentitiesAndClones(t *testing.T) {
	const properties = ` TBLPROPERTIES ('delta.checkpointPolicy' = 'v2', 'delta.enableInCommitTimestamps' = 'true',
		'delta.checkpointInterval' = '1', 'delta.logRetentionDuration' = 'interval 0 hours')`
	template := newWarehouse(t, "CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 0), n BIGINT)"+properties,
		"INSERT INTO t (n) SELECT id FROM range(3)",
		"CREATE TABLE source TBLPROPERTIES ('delta.enableDeletionVectors' = 'true') AS SELECT id FROM range(7, 10)",
		"DELETE FROM source WHERE id = 7")
	failInTurn(t, template, unchanged, []change{
		{"append", "INSERT INTO t (n) VALUES (7)", "0 1 2 3"},
		{"delete", "DELETE FROM t WHERE id = 0", "1 2"},
		{"replace by a clone", "CREATE OR REPLACE TABLE t DEEP CLONE source", "8 9"},
	})
	failInTurn(t, newWarehouse(t), noTable, []change{
		{"deep clone", "CREATE TABLE t DEEP CLONE delta.`" + template.dir + "/source`", "8 9"},
		{"shallow clone", "CREATE TABLE t SHALLOW CLONE delta.`" + template.dir + "/source`", "8 9"},
	})
}

func TestStorageFailuresWhileCopyingRowGroups(t *testing.T) {
	// The hashes make each row a row group of its own.
	template := newWarehouse(t, "CREATE TABLE t "+withProperties("'delta.targetFileSize' = '64kb'")+
		" AS SELECT id, array_join(transform(sequence(1, 200), i -> md5(id || '.' || i)), '') AS s FROM range(3)")
	trial := newWarehouse(t)
	check(t, os.CopyFS(trial.dir, os.DirFS(template.dir)))
	trial.table = trial.session.DeltaByName("t")
	if trial.copiedGroups("DELETE FROM t WHERE id = 0") != 2 {
		t.Fatal("the DELETE does not copy the other rows")
	}
	failInTurn(t, template, unchanged, []change{{"delete", "DELETE FROM t WHERE id = 0", "1 2"}})
}

func TestStorageFailuresOfPlainTables(t *testing.T) {
	template := newWarehouse(t, "CREATE TABLE t USING parquet PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(3)")
	failInTurn(t, template, unchanged, append([]change{{"convert", "CONVERT TO DELTA t", unchanged}}, anyTablesChanges...))
	failInTurn(t, newWarehouse(t, "CREATE TABLE t USING csv AS SELECT id FROM range(3)"), unchanged, []change{
		{"append unpartitioned", "INSERT INTO t VALUES (8)", "0 1 2 8"},
		{"overwrite unpartitioned", "INSERT OVERWRITE t VALUES (8)", "8"},
	})
}

func TestStorageFailuresOfTheCatalog(t *testing.T) {
	failInTurn(t, newWarehouse(t), noTable, []change{
		{"create Delta", "CREATE TABLE t AS SELECT 8L AS id", "8"},
		{"create JSON", "CREATE TABLE t USING json AS SELECT 8L AS id", "8"},
		{"create view", "CREATE VIEW t AS SELECT 8L AS id", "8"},
	})
	failInTurn(t, newWarehouse(t, "CREATE VIEW t AS SELECT id FROM range(3)"), unchanged, []change{
		{"replace view", "CREATE OR REPLACE VIEW t AS SELECT 8L AS id", "8"},
		{"drop view", "DROP VIEW t", noTable},
	})
}

// newWarehouse is a lake whose folder is its warehouse.
func newWarehouse(t *testing.T, statements ...string) lake {
	dir := t.TempDir()
	l := lake{
		T: t, dir: filepath.ToSlash(dir),
		session: must(dataframe.Open(t.Context(), dataframe.Set("warehouse", dir), dataframe.Set("delta.retention_check", "false")))(t),
	}
	t.Cleanup(func() { check(t, l.session.Close()) })
	l.exec(statements...)
	return l
}

// state is the ids in t, or the class of the error that reading them gives.
func (l lake) state() string {
	ids, err := dataframe.Collect[string](l.Context(), l.sql("SELECT string(id) FROM t ORDER BY id"))
	if failure, ok := errors.AsType[*dataframe.Error](err); ok && failure.Class == noTable {
		return noTable
	} else if err != nil {
		return err.Error()
	}
	if err := l.checkFeedAddsUp(); err != nil {
		return err.Error()
	}
	return strings.Join(ids, " ")
}

// checkFeedAddsUp replays the change data feed of t, if t still has a whole one.
func (l lake) checkFeedAddsUp() error {
	changeFiles := must(filepath.Glob(l.dir + "/t/_change_data/*/*.parquet"))(l)
	if len(changeFiles) == 0 {
		return nil
	}
	_, err := dataframe.Collect[string](l.Context(), l.sql(`
		SELECT string(raise_error('the feed does not add up for the id ' || id)) FROM (
			SELECT id, IF(_change_type IN ('insert', 'update_postimage'), 1, -1) AS n FROM table_changes('t', 0)
			UNION ALL SELECT id, -1 FROM t)
		GROUP BY id HAVING sum(n) != 0`))
	return err
}

// failInTurn fails each storage call of each change in three ways. The table must then be the old one or the
// new one as the statement said, the error must name the cause, and the statement must succeed when it is run again.
func failInTurn(t *testing.T, template lake, before string, changes []change) {
	faults := map[string]func(store.Store, int) *storetest.Faulty{
		"fail": storetest.FailAt, "crash": storetest.CrashAt, "lose": storetest.LoseReplyAt,
	}
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			attempt := func(files store.Store) (lake, error) {
				l := newWarehouse(t)
				check(t, os.CopyFS(l.dir, os.DirFS(template.dir)))
				return l, l.through(files, c.statement, "warehouse", l.dir,
					"delta.retention_check", "false", "delta.auto_compact_files", "3")
			}
			var mutex sync.Mutex
			var chosen []storetest.Call
			_, err := attempt(&storetest.Faulty{Store: store.Local, Before: func(call storetest.Call) error {
				if failsEveryCall || call.Op == "Commit" && !strings.HasSuffix(call.Path,
					".parquet") || call.Number%64 == len(c.statement)%64 {
					mutex.Lock()
					defer mutex.Unlock()
					chosen = append(chosen, call)
				}
				return nil
			}})
			check(t, err)
			t.Logf("%d calls", len(chosen))
			for name, inject := range faults {
				for _, call := range chosen {
					l, err := attempt(inject(store.Local, call.Number))
					got, want := l.state(), before
					switch {
					case err == nil:
						want = c.after
					case strings.Contains(err.Error(), "CATALOG_UPDATE_FAILED"): // it says that it is half done
						want = c.after
						if strings.Contains(got, "is a Delta table") {
							got = l.rows("SELECT id FROM delta.`{dir}/t` ORDER BY id")
						}
					case got == c.after && (name == "crash" || c.after == noTable):
						want = got // only a process that has lost its storage for good may be unsure, and DROP frees the name first
					}
					if got != want || err != nil && !strings.Contains(err.Error(), storetest.ErrInjected.Error()) {
						t.Errorf("%s at %v: the statement gave %v, and the table has %s", name, call, err, got)
					}
					if got != c.after || before == c.after || strings.HasPrefix(c.statement, "COPY") {
						if err := l.try(c.statement); err != nil || l.state() != c.after {
							t.Errorf("%s at %v: the next run gave %v", name, call, cmp.Or(err, errors.New(l.state())))
						}
					}
				}
			}
		})
	}
}

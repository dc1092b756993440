package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

// failAtEachCall runs a statement on copies of a warehouse, with each storage call failing in each of three ways.
// It passes on whether the statement must have taken effect, and whether it must have had none.
func failAtEachCall(t *testing.T, template lake, statement string, inspect func(l lake, isDone, isUndone bool)) {
	for name, inject := range map[string]func(store.Store, int) *storetest.Faulty{
		"fail": storetest.FailAt, "crash": storetest.CrashAt, "lose": storetest.LoseReplyAt,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for call, hasFailed := 0, true; hasFailed && !t.Failed(); call++ {
				l, files := newWarehouse(t), inject(store.Local, call)
				check(t, os.CopyFS(l.dir, os.DirFS(template.dir)))
				err := l.through(files, statement, "warehouse", l.dir)
				hasFailed = files.Calls() > call
				l.ageJournals()
				inspect(l, err == nil, err != nil && name != "crash" && !strings.Contains(err.Error(), "CATALOG_UPDATE_FAILED"))
				if t.Failed() {
					t.Logf("call %d of %s failed, which gave %v", call, statement, err)
				}
			}
		})
	}
}

// ageJournals spares the next writer its wait for an earlier one that may still be alive.
func (l lake) ageJournals() {
	past := time.Now().Add(-time.Hour)
	for _, journal := range append(l.glob("_shoal/renames/*"), l.glob("s.db/t/_shoal/write-*")...) {
		check(l, os.Chtimes(journal, past, past))
	}
}

func TestARenamedTableAlwaysHasOneName(t *testing.T) {
	for _, kind := range []string{"TABLE a USING delta", "TABLE a USING parquet", "VIEW a"} {
		t.Run(kind, func(t *testing.T) {
			template := newWarehouse(t, "CREATE SCHEMA s", "CREATE "+kind+" AS SELECT 1 AS id")
			failAtEachCall(t, template, "ALTER TABLE a RENAME TO s.b", func(l lake, isDone, isUndone bool) {
				name, free := l.rows("SELECT table_schema || '.' || table_name FROM information_schema.tables"), "default.a"
				switch {
				case name == "default.a" && !isDone:
					free = "s.b"
				case name != "s.b" || isUndone:
					l.Fatalf("the table's names are %q", name)
				}
				l.refuses("DESCRIBE "+free, noTable)
				l.exec("CREATE TABLE "+free+" USING parquet AS SELECT 2 AS id", "DROP TABLE "+free)
				l.want("SELECT id FROM "+name, "1")
			})
		})
	}
}

func TestAReplacedTableHasItsOldOrItsNewColumnsAndRows(t *testing.T) {
	for _, formats := range [][2]string{{"delta", "delta"}, {"parquet", "parquet"}, {"csv", "json"}} {
		t.Run(formats[0], func(t *testing.T) {
			template := newWarehouse(t, "CREATE SCHEMA s", "CREATE TABLE s.t USING "+formats[0]+" AS SELECT '007' AS old")
			replace := "CREATE OR REPLACE TABLE s.t USING " + formats[1] + " AS SELECT '01' AS a, 2 AS b"
			failAtEachCall(t, template, replace, func(l lake, isDone, isUndone bool) {
				switch rows := l.rows("SELECT * FROM s.t"); {
				case rows == "007" && !isDone:
					l.exec("INSERT OVERWRITE s.t VALUES ('08')")
					l.want("SELECT old FROM s.t", "08")
				case rows == "01,2" && !isUndone:
					l.exec("INSERT OVERWRITE s.t VALUES ('03', 4)")
					l.want("SELECT a, b FROM s.t", "03,4")
				default:
					l.Errorf("the table holds %q", rows)
				}
			})
		})
	}
}

func TestDropSchemaCanBeRunAgainAfterAFailure(t *testing.T) {
	create := []string{"CREATE SCHEMA s", "CREATE TABLE s.t USING csv AS SELECT 1 AS id", "CREATE FUNCTION s.f() RETURN 1"}
	failAtEachCall(t, newWarehouse(t, create...), "DROP SCHEMA s CASCADE", func(l lake, _, _ bool) {
		l.exec("DROP SCHEMA IF EXISTS s CASCADE")
		l.exec(create...)
		l.want("SELECT id + s.f() FROM s.t", "2")
	})
}

func TestARenameThatWasTakenForDeadLeavesOneName(t *testing.T) {
	l := newWarehouse(t, "CREATE TABLE a AS SELECT 1 AS id")
	var once sync.Once
	stalling := &storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if c.Op == "Create" && filepath.Base(c.Path) == "b.json" {
			once.Do(func() {
				l.ageJournals()
				l.exec("CREATE OR REPLACE TABLE a AS SELECT 2 AS id")
			})
		}
		return nil
	}}
	wantClass(t, l.through(stalling, "ALTER TABLE a RENAME TO b", "warehouse", l.dir), noTable)
	l.want("SHOW TABLES", "default,a,false")
	l.want("SELECT id FROM a", "2")
}

func TestOneOfSeveralRacingRenamesWins(t *testing.T) {
	l := newWarehouse(t, "CREATE TABLE a AS SELECT 1 AS id")
	var renames sync.WaitGroup
	for _, name := range []string{"b", "c", "d", "e"} {
		renames.Go(func() { _ = l.try("ALTER TABLE a RENAME TO " + name) })
	}
	renames.Wait()
	l.want("SELECT count(*), count_if(table_name = 'a') FROM information_schema.tables", "1,0")
}

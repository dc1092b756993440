package tabletest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/io/store"
)

// transactionTests are for the formats whose tables are [table.Transactional].
var transactionTests = map[string]func(*fixture){
	"DeleteUpdateMerge":                 deleteUpdateMerge,
	"RandomChangesMatchAModel":          randomChangesMatchAModel,
	"ConstraintsAndReplaceWhere":        constraintsAndReplaceWhere,
	"ListsFilesByTheFilter":             listsFilesByTheFilter,
	"CommitsOnlyWhatChanges":            commitsOnlyWhatChanges,
	"CommitsExactlyOnce":                commitsExactlyOnce,
	"ConcurrentCommitsAreSerializable":  concurrentCommitsAreSerializable,
	"AFailedTransactionLeavesNoChanges": aFailedTransactionLeavesNoChanges,
}

// createWeek makes the table that most of these tests use, with one file in each of two partitions.
func (f *fixture) createWeek() {
	f.create("id bigint, day string", "PARTITIONED BY (day)")
	f.exec("INSERT INTO t VALUES (1, 'mon'), (2, 'mon'), (3, 'tue')")
}

func (f *fixture) transact(st *session.Statement, prepare func(table.Transaction) error) (session.Result, error) {
	return f.open(st).(table.Transactional).Transact("TEST", prepare)
}

func deleteUpdateMerge(f *fixture) {
	f.createWeek()
	f.want("UPDATE t SET day = 'wed' WHERE id = 2", "1")
	f.want("DELETE FROM t WHERE day = 'tue'", "1")
	f.want("SELECT * FROM t", "1,mon 2,wed")
	f.want(`MERGE INTO t USING (VALUES (2, 'thu'), (4, 'fri')) s(id, day) ON t.id = s.id
		WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE`, "3,1,1,1")
	f.want("SELECT * FROM t", "2,thu 4,fri")

	const twice = "MERGE INTO t USING (VALUES (2, 1), (2, 2)) s(id, n) ON t.id = s.id "
	const ambiguous = "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE"
	f.refuses(twice+"WHEN MATCHED THEN UPDATE SET id = n", ambiguous)
	f.refuses(twice+"WHEN MATCHED AND n = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET id = n", ambiguous)
	f.want(twice+"WHEN MATCHED THEN DELETE", "1,0,1,0")
	f.want("SELECT * FROM t", "4,fri")

	// The rows that a random condition removes must be the very ones that it adds again.
	f.exec("INSERT OVERWRITE t SELECT id, 'mon' FROM range(500)")
	updated := f.result("UPDATE t SET day = 'tue' WHERE rand() < 0.5")
	f.want("SELECT count(*), count(DISTINCT id), count_if(day = 'tue') FROM t", "500,500,"+updated)
}

func randomChangesMatchAModel(f *fixture) {
	const ids, steps = 60, 25
	f.create("id bigint, n bigint, part bigint", "PARTITIONED BY (part)")
	model := map[int]int{} // n by id
	random := rand.New(rand.NewPCG(1, 2))
	for step := range steps {
		low := random.IntN(ids)
		high := low + random.IntN(ids/2)
		var statement string
		var apply func(id int)
		switch random.IntN(4) {
		case 0:
			statement = fmt.Sprintf("DELETE FROM t WHERE id >= %d AND id < %d", low, high)
			apply = func(id int) { delete(model, id) }
		case 1:
			statement = fmt.Sprintf("UPDATE t SET n = n + 1 WHERE id IN (SELECT id FROM range(%d, %d))", low, high)
			apply = func(id int) {
				if _, exists := model[id]; exists {
					model[id]++
				}
			}
		default:
			statement = fmt.Sprintf(`MERGE INTO t USING (SELECT id, %d AS n, id %% 3 AS part FROM range(%d, %d)) s ON t.id = s.id
				WHEN MATCHED AND t.n %% 2 = 1 THEN DELETE
				WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *`, step, low, high)
			apply = func(id int) {
				if model[id]%2 == 1 {
					delete(model, id)
				} else {
					model[id] = step
				}
			}
		}
		f.exec(statement)
		for id := low; id < high; id++ {
			apply(id)
		}
		var want []string
		for id, n := range model {
			want = append(want, fmt.Sprintf("%d,%d,%d", id, n, id%3))
		}
		slices.Sort(want)
		if got := f.result("SELECT * FROM t"); got != strings.Join(want, " ") {
			f.Fatalf("after %s\n got %s\nwant %s", statement, got, want)
		}
	}
}

func constraintsAndReplaceWhere(f *fixture) {
	f.create("id bigint, n bigint NOT NULL", "")
	f.exec("INSERT INTO t VALUES (1, 1), (2, 2)", "INSERT INTO t REPLACE WHERE id > 1 VALUES (3, 3)")
	f.refuses("INSERT INTO t REPLACE WHERE id > 1 VALUES (0, 0)", "DELTA_REPLACE_WHERE_MISMATCH")
	f.refuses("UPDATE t SET n = NULL WHERE id = 1", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED")
	f.refuses("MERGE INTO t USING range(9) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
		"DELTA_NOT_NULL_CONSTRAINT_VIOLATED")
	f.want("SELECT * FROM t", "1,1 3,3")
}

func listsFilesByTheFilter(f *fixture) {
	f.createWeek()
	st := f.begin(session.Options{})
	_, err := f.transact(st, func(tx table.Transaction) error {
		where, err := sql.ParseExpr("day = 'tue'")
		f.check(err)
		files, wholeFiles, err := dml.In(st, tx).SelectFiles(sql.Target{}, where)
		f.check(err)
		if len(files) != 1 || !wholeFiles {
			f.Fatalf("got %d files for one partition, and wholeFiles is %t", len(files), wholeFiles)
		}
		partition, err := files[0].Partition()
		f.check(err)
		if rows, known := files[0].Rows(); partition.Values[0].Text != "tue" || known && rows != 1 {
			f.Errorf("got a file of %d rows in the partition %v", rows, partition.Values)
		}
		return nil
	})
	f.check(err)
}

func commitsOnlyWhatChanges(f *fixture) {
	f.createWeek()
	commitOf := func(statement string) *dataframe.Committed {
		result, err := f.session.Exec(f.Context(), statement)
		f.check(err)
		return result.Written().Commit
	}
	nothing := commitOf("DELETE FROM t WHERE id % 9 = 8")
	something := commitOf("DELETE FROM t WHERE id = 1")
	if !nothing.Skipped || something.Skipped || something.Version <= nothing.Version || something.Metrics["numDeletedRows"] != 1 {
		f.Errorf("got %+v for no change, and then %+v", nothing, something)
	}
}

func commitsExactlyOnce(f *fixture) {
	f.create("id bigint", "")
	for _, version := range []int64{1, 1, 2, 1} {
		write := f.session.Range(version, version+1).Write().Mode(dataframe.Append).Once("app", version)
		_, err := write.SaveAsTable(f.Context(), "t")
		f.check(err)
	}
	f.want("SELECT * FROM t", "1 2")
}

// Each statement pins the table, a rival then commits, and the statement runs on its stale version.
// It must end as if it had run after the rival, or else fail and change nothing. A case without
// afterRival must not fail.
func concurrentCommitsAreSerializable(f *fixture) {
	cases := []struct{ statement, rival, afterBoth, afterRival string }{
		// A blind append, and a change to other rows than the rival's, must both succeed.
		{"INSERT INTO {path} VALUES (4, 'mon')", "DELETE FROM t WHERE id = 1", "2 3 4", ""},
		{"DELETE FROM {path} WHERE day = 'mon' AND id = 1", "INSERT INTO t VALUES (4, 'tue')", "2 3 4", ""},
		// These depend on what the rival changes.
		{"DELETE FROM {path} WHERE day = 'mon'", "INSERT INTO t VALUES (4, 'mon')", "3", "1 2 3 4"},
		{"UPDATE {path} SET id = 5 WHERE id = 1", "DELETE FROM t WHERE id = 2", "3 5", "1 3"},
		{"INSERT INTO {path} SELECT max(id) + 1, 'mon' FROM {format}.`{location}/../t`", "INSERT INTO t VALUES (4, 'tue')",
			"1 2 3 4 5", "1 2 3 4"},
		{"DELETE FROM {path} WHERE day = 'mon' AND id < (SELECT count(*) FROM {format}.`{location}/`)", "DELETE FROM t WHERE id = 3",
			"2", "1 2"},
	}
	f.create("id bigint, day string", "PARTITIONED BY (day)")
	for _, c := range cases {
		f.exec("INSERT OVERWRITE t VALUES (1, 'mon'), (2, 'mon'), (3, 'tue')")
		st := f.begin(session.Options{})
		f.plan(st, "SELECT * FROM {path}")
		f.exec(c.rival)
		statement, err := sql.Parse(f.expand(c.statement), nil)
		f.check(err)
		_, err = command.Run(st, statement)
		want := c.afterBoth
		if err != nil {
			want = c.afterRival
		}
		if got := f.result("SELECT id FROM t"); got != want {
			f.Errorf("%s, which lost to %s, ended with the error %v\n got %s\nwant %s", c.statement, c.rival, err, got, want)
		}
	}
}

func aFailedTransactionLeavesNoChanges(f *fixture) {
	f.createWeek()
	storedFiles := func() int {
		files, err := store.Default.List(f.Context(), f.location, store.ListOptions{Recursive: true})
		f.check(err)
		return len(files)
	}
	before, failure := storedFiles(), errors.New("the statement failed")
	st := f.begin(session.Options{})
	_, err := f.transact(st, func(tx table.Transaction) error {
		files, err := tx.Files(nil)
		f.check(err)
		tx.RemoveFiles(files)
		_, err = tx.Append(f.plan(st, "SELECT 9L AS id, 'sun' AS day"), nil)
		f.check(err)
		return failure
	})
	if !errors.Is(err, failure) || storedFiles() != before {
		f.Errorf("got the error %v, and %d files where there were %d", err, storedFiles(), before)
	}
	f.want("SELECT id FROM t", "1 2 3")
}

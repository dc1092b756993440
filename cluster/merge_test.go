package cluster_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

var mergeRows = flag.Int64("merge-rows", 500_000, "the size of the table in TestMergeRunsOnTheExecutors; its source is a tenth of that")

const upsert = "MERGE INTO target t USING %s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"

// createTarget makes a table of several files, with the ids below rows.
func createTarget(t *testing.T, s *dataframe.Session, rows int64) {
	const create = "CREATE TABLE target AS SELECT /*+ REPARTITION(8) */ id, 0L AS version, concat('old ', id) AS note FROM range(%d)"
	must(s.Exec(t.Context(), fmt.Sprintf(create, rows)))(t)
}

func TestMergeRunsOnTheExecutors(t *testing.T) {
	var reports []*dataframe.Report
	watch := dataframe.OnQuery(func(q dataframe.QueryState) {
		if q.Done && q.Label == "merge" {
			reports = append(reports, q.Report)
		}
	})
	f := newFleet(t, 2)
	// With the default for this setting, the driver would take any stage that is small enough.
	s := f.session(watch, dataframe.Set("cluster.driver_stage_size", defaultOf(t, "cluster.driver_stage_size")))
	eventually(t, "both executors are known", func() bool { return len(must(s.Executors(t.Context()))(t)) == 2 })
	rows, changes := *mergeRows, *mergeRows/10
	createTarget(t, s, rows)
	// Half of the source's ids are in the target, spread over all its files.
	const source = "CREATE TABLE source AS SELECT id * 20 AS id, 1L AS version, md5(string(id)) AS note FROM range(%d)"
	must(s.Exec(t.Context(), fmt.Sprintf(source, changes)))(t)

	result := must(s.Exec(dataframe.WithLabel(t.Context(), "merge"), fmt.Sprintf(upsert, "source")))(t)

	type counts struct{ NumUpdatedRows, NumInsertedRows int64 }
	dataframetest.Equal(t, result, []counts{{changes / 2, changes / 2}})
	type totals struct{ N, IDs, Changed int64 }
	after := s.SQL("SELECT count(*) AS n, count(DISTINCT id) AS ids, sum(version) AS changed FROM target")
	dataframetest.Equal(t, after, []totals{{rows + changes/2, rows + changes/2, changes}})

	if len(reports) != 3 {
		t.Fatalf("the MERGE ran %d queries, want the join, the aggregate and the write", len(reports))
	}
	checked := map[string]bool{}
	for _, report := range reports {
		if report.Rows > 100 {
			t.Errorf("%d rows came to the driver, want a few for each file:\n%s", report.Rows, report)
		}
		for _, stage := range report.Stages {
			for _, operator := range []string{"Join", "Write"} {
				if !strings.Contains(stage.Plan(), operator) || stage.RowsIn < changes {
					continue
				}
				checked[operator] = true
				used := executorsIn(&dataframe.Report{Stages: []dataframe.StageReport{stage}})
				if used["driver"] || len(used) != 2 {
					t.Errorf("stage %d ran on %v, want both executors and not the driver:\n%s", stage.ID, used, report)
				}
			}
		}
	}
	if len(checked) != 2 {
		t.Errorf("found only the stages of %v in:\n%s", checked, reports)
	}
	eventually(t, "the executors have freed the changed rows", func() bool { return f.metric("shuffle_outputs") == 0 })
}

func defaultOf(t *testing.T, setting string) string {
	return must(dataframetest.Session(t).Setting(setting))(t)
}

// The source is random, so its rows cannot be computed again after the positions to remove have been taken from them.
func TestMergeStartsOverWhenItsChangedRowsAreLost(t *testing.T) {
	const rows = 200_000
	f := newFleet(t, 3)
	ended := 0
	loseExecutor := sync.OnceFunc(func() { f.fullest().Close() })
	s := f.session(dataframe.OnQuery(func(q dataframe.QueryState) {
		if q.Done && q.Label == "merge" {
			ended++
			if ended == 3 { // The source has been kept, joined, and searched for positions.
				loseExecutor()
			}
		}
	}))
	eventually(t, "all executors are known", func() bool { return len(must(s.Executors(t.Context()))(t)) == 3 })
	createTarget(t, s, rows)
	const source = "(SELECT /*+ REPARTITION(12) */ id, 1L AS version, uuid() AS note FROM range(%d) WHERE rand() < 0.5)"

	result := must(s.Exec(dataframe.WithLabel(t.Context(), "merge"), fmt.Sprintf(upsert, fmt.Sprintf(source, rows))))(t)

	if ended != 8 {
		t.Errorf("the MERGE ran %d queries, want four in each of two attempts", ended)
	}
	updated := must(dataframe.First[int64](t.Context(), result.Select("num_updated_rows")))(t)
	type totals struct{ N, IDs, Changed int64 }
	after := s.SQL("SELECT count(*) AS n, count(DISTINCT id) AS ids, sum(version) AS changed FROM target")
	dataframetest.Equal(t, after, []totals{{rows, rows, updated}})
}

func TestAMergeOnExecutorsFinishesBesideAppends(t *testing.T) {
	s := newFleet(t, 2).session()
	must(s.Exec(t.Context(), "CREATE TABLE target (k BIGINT GENERATED ALWAYS AS IDENTITY, id BIGINT, version BIGINT)"))(t)
	must(s.Exec(t.Context(), "INSERT INTO target (id, version) SELECT id, 0 FROM range(0, 20000, 1, 4)"))(t)
	const appends = 10
	appended := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < appends && err == nil; i++ {
			_, err = s.Exec(t.Context(), "INSERT INTO target (id, version) VALUES (0, 0)")
		}
		appended <- err
	}()
	// The source is not repeatable, so it stays on the executors for each round of new files.
	_, err := s.Exec(t.Context(), fmt.Sprintf(upsert, "(SELECT id * 2 AS id, 1 + floor(rand()) AS version FROM range(15000))"))
	if err := errors.Join(err, <-appended); err != nil {
		t.Fatal(err)
	}
	type totals struct{ N, Keys, Changed int64 }
	after := s.SQL("SELECT count(*) AS n, count(DISTINCT k) AS keys, sum(version) FILTER (WHERE id > 0) AS changed FROM target")
	dataframetest.Equal(t, after, []totals{{25000 + appends, 25000 + appends, 14999}})
}

func TestVectorsFeedAndRowIDsOnTheExecutors(t *testing.T) {
	s := newFleet(t, 2).session()
	eventually(t, "both executors are known", func() bool { return len(must(s.Executors(t.Context()))(t)) == 2 })
	createTarget(t, s, 40_000)
	for _, statement := range []string{
		`ALTER TABLE target SET TBLPROPERTIES ('delta.enableDeletionVectors' = 'true',
			'delta.enableChangeDataFeed' = 'true', 'delta.enableRowTracking' = 'true')`,
		fmt.Sprintf(upsert, "(SELECT id * 20 AS id, 1L AS version, uuid() AS note FROM range(4000))"),
		"DELETE FROM target WHERE id % 100 = 1",
		"REORG TABLE target APPLY (PURGE)",
	} {
		must(s.Exec(t.Context(), statement))(t)
	}
	type count struct {
		Kind string
		N    int64
	}
	dataframetest.Equal(t, s.SQL(`
		SELECT _change_type AS kind, count(*) AS n FROM table_changes('target', 1) GROUP BY 1
		UNION ALL SELECT 'stored as reported', count(*) FROM target JOIN table_changes('target', 1) USING (id, note)
		UNION ALL SELECT 'ids', count(DISTINCT _metadata.row_id) FROM target
		UNION ALL SELECT 'kept ids', count(*) FROM (SELECT id, _metadata.row_id FROM target
			INTERSECT SELECT id, _metadata.row_id FROM target VERSION AS OF 1)`),
		[]count{
			{"update_preimage", 2000}, {"update_postimage", 2000}, {"insert", 2000}, {"delete", 400},
			{"stored as reported", 4000}, {"ids", 41_600}, {"kept ids", 39_600},
		})
}

func TestRowGroupsAreCopiedOnTheExecutors(t *testing.T) {
	s := newFleet(t, 2).session()
	eventually(t, "both executors are known", func() bool { return len(must(s.Executors(t.Context()))(t)) == 2 })
	must(s.Exec(t.Context(), `CREATE TABLE target PARTITIONED BY (p) TBLPROPERTIES ('delta.targetFileSize' = '256kb')
		AS SELECT id, id % 2 AS p, md5(string(id)) AS note FROM range(40000)`))(t)
	report := must(s.DeltaByName("target").Exec(t.Context(), "UPDATE target SET note = 'new' WHERE id % 9001 = 0"))(t)
	if copied := report.Commit.Metrics["numCopiedRowGroups"]; copied == 0 {
		t.Error("no row group was copied")
	}
	want := s.SQL("SELECT id, id % 2 AS p, IF(id % 9001 = 0, 'new', md5(string(id))) AS note FROM range(40000)")
	dataframetest.EqualFrames(t, s.SQL("SELECT * FROM target"), want)
}

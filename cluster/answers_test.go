package cluster_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
)

func TestAnswersAreThoseOfOneProcess(t *testing.T) {
	dir := t.TempDir()
	local := dataframetest.Session(t)
	must(local.SQL("SELECT id, id % 7 AS p, md5(string(id)) AS s FROM range(30000)").
		Repartition(3).Write().PartitionBy("p").Parquet(t.Context(), dir))(t)
	files := "parquet.`" + dir + "`"
	queries := map[string]string{
		"order of units": "SELECT id FROM range(0, 50000, 1, 37) WHERE id % 11 = 0",
		"limit":          "SELECT id FROM range(0, 9000000000, 1, 900000) WHERE id % 7 = 0 LIMIT 5000 OFFSET 11",
		"global":         "SELECT count(*), sum(id), min(string(id)), count(DISTINCT id % 100) FROM range(0, 50000, 1, 9)",
		"sort":           "SELECT id * 7919 % 100003 AS k FROM range(0, 100000, 1, 9) ORDER BY k DESC",
		"window":         "SELECT id, sum(id) OVER (PARTITION BY id % 50 ORDER BY id) FROM range(0, 40000, 1, 9) ORDER BY id",
		"one window":     "SELECT id, sum(id) OVER (ORDER BY id), rank() OVER (ORDER BY id DIV 3) FROM range(0, 90000, 1, 9) ORDER BY id",
		"group top-K": "SELECT * FROM (SELECT id, rank() OVER (PARTITION BY id % 9 ORDER BY id DESC) AS r FROM range(0, " +
			"40000, 1, 9)) WHERE r <= 2 ORDER BY id",
		"full join":    "SELECT * FROM range(0, 30000, 2, 5) a FULL JOIN range(0, 30000, 3, 5) b ON a.id = b.id ORDER BY 1, 2",
		"without keys": "SELECT * FROM range(0, 300, 2, 5) a FULL JOIN range(0, 400, 3, 5) b ON a.id > b.id + 290 ORDER BY 1, 2",
		"skew": "SELECT count(*), sum(b.id) FROM range(0, 200000, 1, 8) a JOIN range(0, 5000, 1, " +
			"3) b ON if(a.id % 9 > 0, 1, a.id) = b.id",
		"scans in union": fmt.Sprintf("SELECT id, s FROM %[1]s WHERE p < 3 UNION ALL SELECT id, 'r' FROM range(0, 9, 1, "+
			"3) UNION ALL SELECT -id, s FROM %[1]s WHERE p > 4 ORDER BY 1, 2", files),
		"join keys": fmt.Sprintf("SELECT p, max(s) FROM %s JOIN VALUES (2), (5) AS v(k) ON p = k GROUP BY p ORDER BY p", files),
		"seeded":    "SELECT rand(7) FROM range(0, 100, 1, 10)",
		"recursion": "WITH RECURSIVE r(n) AS (SELECT id FROM range(0, 6, 1, " +
			"3) UNION ALL SELECT n + 6 FROM r WHERE n < 20) SELECT * FROM r ORDER BY n",
		"no columns": "SELECT count(*) FROM (SELECT /*+ REPARTITION(5) */ 1 FROM range(0, 10000, 1, 4))",
		"every type": `SELECT /*+ REPARTITION(3) */ id AS n, id % 2 = 0, tinyint(id), float(id / 3), double('nan'), -0.0d, id * 1234567890123456789012.5, decimal(id),
			binary(string(id)), date_add(date'0001-01-01', int(id)), timestamp_micros(id), timestamp_ntz'9999-12-31 23:59:59', NULL,
			make_ym_interval(int(id)), make_dt_interval(int(id)), array(make_interval(0, 0, 0, 0, 1), make_interval(1, 2, 0, 3, int(id) * 1000000)),
			if(id % 3 = 0, NULL, array(named_struct('a', id, 'm', map(string(id), array(NULL, 1.5))), NULL)) FROM range(0, 60, 1, 4) ORDER BY n`,
	}
	f := newFleet(t, 3)
	for name, options := range map[string][]dataframe.Option{
		"plain": nil,
		"not adaptive": {
			dataframe.Set("adaptive.enabled", "false"), dataframe.Set("shuffle.partitions", "7"),
			dataframe.Set("cluster.compression", "zstd"),
		},
		"small": {
			dataframe.Set("join.broadcast_limit", "0"),
			dataframe.Set("adaptive.partition_size", "64KB"), dataframe.Set("cluster.fan_in", "2"),
			dataframe.Set("cluster.compression", "lz4"), dataframe.Set("cluster.driver_stage_size", "4MB"), dataframe.Set("memory", "2MB"),
		},
	} {
		s := f.session(options...)
		for query, text := range queries {
			t.Run(name+"/"+query, func(t *testing.T) { sameAsLocal(t, s, text) })
		}
	}
	eventually(t, "the executors let go of everything", func() bool { return f.metric("shuffle_outputs")+f.metric("queries") == 0 })
}

func TestExecutorsSpillWithinTheirOwnBudget(t *testing.T) {
	f := &fleet{t: t, memory: "1MB"}
	f.add(store.Default)
	f.add(store.Default)
	s := f.session()
	sameAsLocal(t, s, "SELECT max(n), sum(n * length(s)) FROM (SELECT s, row_number() OVER (ORDER BY s) AS n FROM (SELECT "+
		"md5(string(id)) AS s FROM range(0, 100000, 1, 8)))")
	wantInReport(t, s, "computed in ranges")
	if f.metric("spilled_bytes_total") == 0 {
		t.Error("nothing was spilled")
	}
}

func TestAwkwardDataGivesTheSameAnswersOnTwoExecutors(t *testing.T) {
	f := &fleet{t: t, memory: "1MB"}
	f.add(store.Default)
	f.add(store.Default)
	s := f.session(dataframe.Set("memory", "1MB"))
	const rows = "(SELECT id, CASE id % 10 WHEN 0 THEN id WHEN 1 THEN 7 END AS k, md5(string(id)) AS s FROM range(0, 60000, 1, 8))"
	for name, query := range map[string]string{
		"NULL keys": "SELECT count(*), max(a.s), count(b.s) FROM ROWS_ a FULL JOIN (SELECT * FROM ROWS_ WHERE k IS " +
			"DISTINCT FROM 7) b ON a.k = b.k",
		"heavy key":    "SELECT count(*), max(a.s) FROM ROWS_ a ANTI JOIN ROWS_ b ON a.k <=> b.k AND a.s < b.s",
		"NOT IN":       "SELECT count(*), max(s) FROM ROWS_ WHERE k NOT IN (SELECT id * 4 FROM ROWS_)",
		"NULL in IN":   "SELECT count(*), count(found) FROM (SELECT id IN (SELECT nullif(id * 4, 40) FROM ROWS_) AS found FROM ROWS_)",
		"range join":   "SELECT count(*), max(a.s), max(b.s) FROM ROWS_ a LEFT JOIN ROWS_ b ON a.id BETWEEN b.id * 2 AND b.id * 2 + 2",
		"large groups": "SELECT median(id * 7919 % 1000003), percentile(id, array(0.1, 0.9)), mode(id DIV 2) FROM range(0, 300000, 1, 8)",
		"constants": "SELECT sum(map(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 10, 2, 20, 3, 30, 4)[int(k)]), " +
			"count_if(array_contains(sequence(1L, 999L), k)) FROM ROWS_",
		"frames": `SELECT sum(n * id), max(l), sum(r) FROM (SELECT id, count(k) OVER (ORDER BY id * 7919 % 60013 RANGE 9000 PRECEDING) AS n,
			lag(k, 50) IGNORE NULLS OVER (ORDER BY id) AS l, rank() OVER (ORDER BY k) AS r FROM ROWS_)`,
	} {
		t.Run(name, func(t *testing.T) { sameAsLocal(t, s, strings.ReplaceAll(query, "ROWS_", rows)) })
	}
	eventually(t, "the executors let go of everything", func() bool { return f.metric("shuffle_outputs")+f.metric("queries") == 0 })
}

func TestAResultStreams(t *testing.T) {
	f := newFleet(t, 2)
	next := int64(0)
	for id, err := range dataframe.Rows[int64](t.Context(), f.session().SQL("SELECT id FROM range(0, 100000000000, 1, 1000000)")) {
		if err != nil || id != next {
			t.Fatal(id, err)
		}
		next++
		if next == 200_000 {
			break
		}
	}
	eventually(t, "the work stops", func() bool { return f.metric("tasks_running")+f.metric("shuffle_outputs") == 0 })
}

func TestRequestsDoNotGrowWithPartitionsOrTasks(t *testing.T) {
	f := newFleet(t, 3)
	s := f.session(dataframe.Set("shuffle.partitions", "5000"))
	report := must(s.SQL("SELECT id % 20000, count(*) FROM range(0, 100000, 1, 50) GROUP BY 1").Run(t.Context()))(t)
	if requests, slices := f.metric("shuffle_requests_total"), report.Stages[1].Tasks; requests > 3*slices || slices > 20 {
		t.Errorf("%d requests for %d slices", requests, slices)
	}

	before := f.metric("shuffle_requests_total")
	s = f.session(dataframe.Set("shuffle.partitions", "2000"), dataframe.Set("adaptive.coalesce", "false"))
	must(s.SQL("SELECT sum(n) FROM (SELECT count(*) AS n FROM range(0, 100000, 1, 50) GROUP BY id % 20000)").Run(t.Context()))(t)
	if requests := f.metric("shuffle_requests_total") - before; requests > 1000 {
		t.Errorf("%d requests for 2,000 small slices", requests)
	}

	before = f.metric("shuffle_requests_total")
	s = f.session(dataframe.Set("adaptive.join_keys", "false"))
	must(s.SQL("SELECT * FROM range(0, 100000, 1, 50) a JOIN range(10) b ON a.id = b.id + 1000000").Run(t.Context()))(t)
	if requests := f.metric("shuffle_requests_total") - before; requests > 2 {
		t.Errorf("a broadcast to the two other executors took %d requests", requests)
	}
}

func TestTheRootSeesABoundedFanIn(t *testing.T) {
	s := newFleet(t, 3).session(dataframe.Set("cluster.fan_in", "3"))
	for query, rowsEach := range map[string]int64{
		"SELECT avg(id), count(*), sort_array(collect_set(id % 3)) FROM range(0, 9000, 1, 300)": 1,
		"SELECT id FROM range(0, 9000, 1, 300) ORDER BY id % 1000, id LIMIT 4":                  4,
	} {
		sameAsLocal(t, s, query)
		wantInReport(t, s, "intermediate merges")
		if stages := s.LastReport().Stages; stages[len(stages)-1].RowsIn > 3*rowsEach {
			t.Error(s.LastReport())
		}
	}
}

func TestFiftyExecutors(t *testing.T) {
	if testing.Short() {
		t.Skip("too heavy for the race detector")
	}
	t.Parallel()
	start, f := time.Now(), newFleet(t, 50)
	eventually(t, "each knows all the others", func() bool { return f.metric("members") == 50*50 })
	t.Log("they found each other in", time.Since(start))
	s := f.session()
	if listed := must(s.Executors(t.Context()))(t); len(listed) != 50 {
		t.Fatalf("%d executors are listed", len(listed))
	}
	sameAsLocal(t, s, "SELECT count(*), sum(n * k) FROM (SELECT id % 50000 AS k, count(*) AS n FROM range(0, 400000, 1, 2000) GROUP BY k)")
	if used := len(executorsIn(s.LastReport())); used < 25 {
		t.Errorf("only %d executors took part", used)
	} else {
		t.Logf("%d executors took part, in %s", used, s.LastReport().Elapsed)
	}
}

// sizesBelow lists the sizes of all the files in each folder, by name.
func sizesBelow(t *testing.T, dir string) map[string][]int64 {
	sizes := map[string][]int64{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.Contains(entry.Name(), "probe") {
			t.Error("left behind: ", path)
		}
		if err == nil && strings.HasSuffix(path, ".parquet") {
			sizes[filepath.Dir(path)] = append(sizes[filepath.Dir(path)], must(entry.Info())(t).Size())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sizes
}

func TestWritesKeepTheirSizes(t *testing.T) {
	const target = 1 << 20
	s := newFleet(t, 3).session(dataframe.Set("write.target_file_size", "1MB"))
	rows := s.SQL("SELECT id, if(id % 10 < 8, NULL, id % 7) AS p, md5(string(id)) AS s FROM range(0, 500000, 1, 60)")
	for name, writer := range map[string]dataframe.Writer{
		"plain": rows.Write(), "partitioned": rows.Write().PartitionBy("p"), "sorted": rows.OrderBy("s").Write(),
		"sorted and partitioned": rows.OrderBy("s").Write().PartitionBy("p"),
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "out")
			must(writer.Parquet(t.Context(), dir))(t)
			for folder, sizes := range sizesBelow(t, dir) {
				slices.Sort(sizes)
				if sizes[len(sizes)-1] > target*11/10 || len(sizes) > 1 && sizes[1] < target*9/10 {
					t.Errorf("%s has files of %v bytes", folder, sizes)
				}
				if strings.HasPrefix(name, "sorted") {
					keys := must(dataframe.Collect[string](t.Context(), s.Read().Parquet(folder).Select("s")))(t)
					if !slices.IsSorted(keys) {
						t.Errorf("the files of %s are out of order", folder)
					}
				}
			}
			dataframetest.Equal(t, s.SQL("SELECT count(DISTINCT id) + count(*) + count(p) FROM parquet.`"+dir+"`"), []int64{1_100_000})
			if attempts := attemptsThatStored(t, dir); name == "sorted" && len(attempts) < 3 {
				t.Errorf("the files were stored by the tasks %v alone", attempts)
			}
		})
	}
	dir := filepath.Join(t.TempDir(), "out")
	must(rows.Repartition(5).Write().Parquet(t.Context(), dir))(t)
	if files := sizesBelow(t, dir)[dir]; len(files) != 5 {
		t.Errorf("Repartition(5) wrote %d files", len(files))
	}
}

// attemptsThatStored lists the attempts at tasks that wrote a folder's files, whose names end with them.
func attemptsThatStored(t *testing.T, dir string) (attempts []string) {
	for _, path := range must(filepath.Glob(dir + "/*.parquet"))(t) {
		attempts = append(attempts, path[strings.LastIndexByte(path, '-'):])
	}
	return slices.Compact(attempts)
}

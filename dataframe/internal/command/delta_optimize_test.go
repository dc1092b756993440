package command_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/delta"
)

const megabyte = 1 << 20

func bytesOf(files []*delta.File) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

// noise has rows of about 32 bytes that do not compress.
func noise(from, to int) string {
	return fmt.Sprintf("SELECT id, xxhash64(id, 1) AS a, xxhash64(id, 2) AS b, xxhash64(id, 3) AS c, xxhash64(id, "+
		"4) AS d FROM range(%d, %d)", from, to)
}

func TestOptimizePacksToTheTarget(t *testing.T) {
	files := sized(100, 1000)
	fileSize := sized(megabyte/16, megabyte)
	target := int64(sized(megabyte, 128*megabyte))
	rows := files * fileSize / 32
	l := newLake(t, fmt.Sprint("SET write.target_file_size=", target))
	must(l.table.Append(t.Context(), l.sql(noise(0, rows)).Repartition(files)))(t)
	if got := len(l.snapshot().Files); got != files {
		t.Fatalf("the hinted write has %d files", got)
	}
	const digest = "SELECT count(*), bit_xor(xxhash64(id, a, b, c, d)) FROM {t}"
	before := l.rows(digest)
	report := must(l.table.Optimize(t.Context()))(t)
	t.Logf("%d files became %v", files, report.FileSizes)
	for i, size := range slices.Sorted(slices.Values(report.FileSizes)) {
		if size > target+target/10 || i > 0 && size < target-target/10 {
			t.Errorf("a file has %d bytes", size)
		}
	}
	l.want(digest, before)
	if len(l.snapshot().Files) != report.Files || !must(l.table.Optimize(t.Context()))(t).Commit.Skipped {
		t.Error("the first run left files, or the second changed something")
	}
}

func (l lake) filesRead(condition string) int64 {
	return must(l.sql("SELECT * FROM {t} WHERE " + condition).DryRun(l.Context()))(l).Scans[0].Files
}

func TestClustering(t *testing.T) {
	rows, target := sized(100_000, 1_800_000), sized(megabyte/12, megabyte)
	for _, how := range [][2]string{{"CLUSTER BY (x, y)", ""}, {"", "ZORDER BY (x, y)"}} {
		// One key is skewed, and the other is text.
		fill := func(from, to int) string {
			return "SELECT *, CAST(pow(pmod(a, 1000), 2) AS BIGINT) AS x, CAST(pmod(b, 50000) AS STRING) AS y FROM (" +
				noise(from, to) + ")"
		}
		l := newLake(t, fmt.Sprintf("CREATE TABLE {t} %s TBLPROPERTIES ('delta.targetFileSize' = '%d') AS %s",
			how[0], target, fill(0, rows)), "OPTIMIZE {t} "+how[1])
		clustered := l.snapshot()
		var most int64
		for i := range 40 {
			most = max(most, l.filesRead(fmt.Sprint("x = ", 625*i*i)), l.filesRead(fmt.Sprintf("y = '%d'", 1249*i)))
		}
		t.Logf("%s%s: a point filter reads at most %d of %d files", how[0], how[1], most, len(clustered.Files))
		if len(clustered.Files) < 64 || most > int64(len(clustered.Files))/4 {
			t.Error("the table is not well clustered")
		}
		l.exec("OPTIMIZE {t} " + how[1])
		if l.snapshot().Version != clustered.Version {
			t.Error("a second run changed the table")
		}
		if how[0] == "" {
			continue
		}
		l.exec("INSERT INTO {t} " + fill(rows, rows+rows/100))
		grown := l.snapshot()
		l.exec("OPTIMIZE {t}")
		share := float64(bytesOf(grown.Without(l.snapshot()))) / float64(bytesOf(grown.Files))
		t.Logf("after 1%% more rows, OPTIMIZE rewrote %.1f%% of the bytes", 100*share)
		if share == 0 || share >= 0.1 {
			t.Error("it should rewrite the new rows alone")
		}
		l.exec("ALTER TABLE {t} CLUSTER BY (c)", "OPTIMIZE {t} FULL")
		l.want("SELECT count(DISTINCT id) = count(*), count(*) FROM {t}", fmt.Sprint("true,", rows+rows/100))
		if read := l.filesRead("c = 0"); read > 1 || l.snapshot().Files[0].ClusteringProvider != "liquid" {
			t.Errorf("after OPTIMIZE FULL, a point filter reads %d files", read)
		}
	}
}

func TestFrequentAppendsDoNotPileUp(t *testing.T) {
	appends := sized(130, 1000)
	l, most := newLake(t, "CREATE TABLE {t} AS "+noise(0, 0)), 0
	took := make([]time.Duration, appends)
	for i := range appends {
		start := time.Now()
		l.exec("INSERT INTO {t} " + noise(257*i, 257*(i+1)))
		took[i], most = time.Since(start), max(most, len(l.snapshot().Files))
	}
	l.want("SELECT count(*), count(DISTINCT id) FROM {t}", fmt.Sprintf("%d,%[1]d", 257*appends))
	var rewritten int64
	for _, c := range must(l.table.History(t.Context(), -1))(t) {
		if c.Operation == "OPTIMIZE" {
			rewritten += must(strconv.ParseInt(c.Metrics["numAddedBytes"], 10, 64))(t)
		}
	}
	median := func(times []time.Duration) time.Duration { return slices.Sorted(slices.Values(times))[len(times)/2] }
	s := l.snapshot()
	t.Logf("%d live files, and never over %d; compaction wrote %.1f times the table; an append took %v around the tenth, and %v at the end",
		len(s.Files), most, float64(rewritten)/float64(bytesOf(s.Files)), median(took[5:16]), median(took[appends-11:]))
	if most >= 50 || rewritten > 4*bytesOf(s.Files) {
		t.Error("there are too many files, or they are rewritten too often")
	}
}

func TestAutoCompactionLeavesHintedWritesAlone(t *testing.T) {
	l := newLake(t, "SET delta.auto_compact_files=3", "CREATE TABLE {t} AS SELECT /*+ REPARTITION(5) */ * FROM range(50)")
	for range 3 {
		l.exec("INSERT INTO {t} VALUES (1)")
	}
	if got := len(l.snapshot().Files); got != 6 {
		t.Errorf("got %d files, want the five and one more", got)
	}
}

func TestChangesWithinATinyBudget(t *testing.T) {
	l := newLake(t, "SET memory=2MB", "CREATE TABLE {t} AS "+noise(0, 150_000),
		"MERGE INTO {t} t USING ("+noise(50_000,
			200_000)+") s ON t.id = s.id WHEN MATCHED THEN UPDATE SET a = 0 WHEN NOT MATCHED THEN INSERT *",
		"OPTIMIZE {t} ZORDER BY (b, c, d)")
	l.want("SELECT count(*), count(DISTINCT id), count_if(a = 0) FROM {t}", "200000,200000,100000")
}

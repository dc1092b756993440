package dataframe_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

const endless = 1 << 50

func TestStructsAndArrowComeBackAsTheyWentIn(t *testing.T) {
	type order struct {
		ID      int64
		Placed  time.Time
		Total   string `shoal:"total,decimal(18,2)"`
		Note    sql.Null[string]
		Tags    []string
		Address *struct{ City string }
	}
	s := dataframetest.Session(t)
	orders := []order{
		{1, dataframetest.Now, "10.50", sql.Null[string]{V: "gift", Valid: true}, []string{"a"}, &struct{ City string }{"Faro"}},
		{ID: 2, Placed: dataframetest.Now, Total: "0.00"},
	}
	f := dataframe.FromSlice(s, orders)
	dataframetest.EqualInOrder(t, f, orders)
	for _, f := range []*dataframe.Frame{f, f.Limit(0)} {
		var records []arrow.RecordBatch
		for record, err := range f.Records(t.Context()) {
			records = append(records, must(record, err)(t))
		}
		dataframetest.EqualFrames(t, s.FromArrow(records[0].Schema(), records...), f)
	}
	_, err := dataframe.Collect[struct{ Absent int }](t.Context(), f)
	wantError(t, err, "", "Absent")
	if _, err := dataframe.First[order](t.Context(), f.Limit(0)); !errors.Is(err, dataframe.ErrNoRows) {
		t.Errorf("First of no rows gave %v", err)
	}
}

func TestLeavingTheLoopStopsTheQuery(t *testing.T) {
	next := int64(0)
	for id, err := range dataframe.Rows[int64](t.Context(), dataframetest.Session(t).Range(endless)) {
		if must(id, err)(t) != next {
			t.Fatalf("got row %d, want %d", id, next)
		}
		next++
		if next == 10_000 {
			break
		}
	}
}

func TestAPanicInTheLoopIsTheCallers(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "mine" {
			t.Errorf("recovered %v", cause)
		}
	}()
	for id, err := range dataframe.Rows[int64](t.Context(), dataframetest.Session(t).Range(endless)) {
		must(id, err)(t)
		panic("mine")
	}
}

func TestCancellingOrClosingStopsAnAction(t *testing.T) {
	s := dataframetest.Session(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := s.Range(endless).Filter("id % 7 = 0").Count(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	time.AfterFunc(20*time.Millisecond, func() { _ = s.Close() })
	wantError(t, failure(t, s.Range(endless)), "SESSION_CLOSED")
}

func TestArgumentsAreValues(t *testing.T) {
	s := dataframetest.Session(t)
	wantCSV(t, s.SQL("SELECT :text AS a, :n + 1 AS b", sql.Named("text", "x' OR 'y"), sql.Named("n", 2)), "a,b x' OR 'y,3")
	wantCSV(t, must(s.Exec(t.Context(), "SELECT ? AS a, ? AS b", nil, 1.5))(t), "a,b ,1.5")
	_, err := s.Exec(t.Context(), "SELECT 1 / 0")
	wantError(t, err, "DIVIDE_BY_ZERO")
}

func TestAFrameCanBeSharedBetweenGoroutines(t *testing.T) {
	base := dataframetest.Session(t).Range(1000).WithColumn("k", fn.Col("id").Mod(8)).Cache()
	var group sync.WaitGroup
	for k := range 8 {
		group.Go(func() {
			if n, err := base.Filter(fn.Col("k").Eq(k)).NA().Drop().Count(t.Context()); n != 125 {
				t.Errorf("counted %d rows: %v", n, err)
			}
		})
	}
	group.Wait()
}

func TestCacheComputesOnceAndSpills(t *testing.T) {
	for _, memory := range []string{"1GB", "200KB"} {
		s := dataframetest.Session(t, dataframe.Set("memory", memory))
		var calls atomic.Int64
		counted := dataframe.Func("counted", func(n int64) string { calls.Add(1); return fmt.Sprint(n) })
		must(0, s.Register(counted))(t)
		cached := s.Range(50_000).Select(counted.Call("id").As("n")).Cache()
		must(0, cached.CreateTempView("cached"))(t)
		wantCSV(t, s.SQL("SELECT sum(bigint(n)) AS n FROM cached WHERE n IN (SELECT n FROM cached)"), "n 1249975000")
		wantCSV(t, cached.Offset(49_998), "n 49998 49999")
		cached.Unpersist()
		must(cached.Count(t.Context()))(t)
		if calls.Load() != 100_000 {
			t.Errorf("with %s the function ran %d times, want once a row before Unpersist and once after", memory, calls.Load())
		}
	}
}

func TestAWrongGuessIsNeverSeen(t *testing.T) {
	var text strings.Builder
	text.WriteString("id,code\n")
	for i := range 400_000 {
		code := "1.50"
		if i == 390_000 {
			code = "n/a"
		}
		fmt.Fprintf(&text, "%d,%s\n", i, code)
	}
	path := writeFile(t, "codes.csv", text.String())
	read := func() *dataframe.Frame { return dataframetest.Session(t).Read().CSV(path) }
	if plan := must(read().Filter("code = 1").Explain(t.Context()))(t); !strings.Contains(plan, "code = 1.0") {
		t.Fatalf("the sample was enough, so nothing is tested:\n%s", plan)
	}
	wantCSV(t, read().Limit(1), "id,code 0,1.50")
	wantCSV(t, read().Filter("id = 7"), "id,code 7,1.50")
	wantCSV(t, read().Filter("code = 'n/a'"), "id,code 390000,n/a")
	wantCSV(t, read().GroupBy("code").Count().OrderBy("code"), "code,count 1.50,399999 n/a,1")
	if codes := must(dataframe.Collect[string](t.Context(), read().Select("code")))(t); len(codes) != 400_000 || codes[0] != "1.50" {
		t.Errorf("got %d codes, the first %q", len(codes), codes[0])
	}
	if report := must(read().Write().Parquet(t.Context(), filepath.Join(t.TempDir(), "out")))(t); report.Rows != 400_000 {
		t.Errorf("wrote %d rows", report.Rows)
	}
}

func TestHintsFixTheNumberOfFiles(t *testing.T) {
	s := dataframetest.Session(t)
	daily := s.Range(100_000).GroupBy(fn.Col("id").Mod(257).As("day")).Count()
	must(0, daily.CreateTempView("daily"))(t)
	path := filepath.Join(t.TempDir(), "daily")
	write := func(f *dataframe.Frame) int {
		report := must(f.Write().Mode(dataframe.Overwrite).Parquet(t.Context(), path))(t)
		dataframetest.EqualFrames(t, s.Read().Parquet(path), daily)
		if onDisk := must(filepath.Glob(filepath.Join(path, "*.parquet")))(t); len(onDisk) != report.Files || report.Rows != 257 {
			t.Errorf("%d files are there, after: %s", len(onDisk), report)
		}
		return report.Files
	}
	got := []int{
		write(daily), write(daily.RepartitionBy("day")), write(daily.Rebalance()), write(daily.Repartition(7)),
		write(daily.Repartition(3, "day").SortWithinPartitions("day")), write(s.SQL("SELECT /*+ REPARTITION(7) */ * FROM daily")),
	}
	exec(t, s, "SET adaptive.enabled = false")
	got = append(got, write(daily.Coalesce(1)), write(s.SQL("SELECT /*+ COALESCE(1) */ * FROM daily")), min(write(daily), 101))
	if want := []int{1, 1, 1, 7, 3, 7, 1, 1, 101}; !slices.Equal(got, want) {
		t.Errorf("got %v files, want %v", got, want)
	}
}

func TestSaveModesAndTables(t *testing.T) {
	s, path := dataframetest.Session(t), filepath.Join(t.TempDir(), "out")
	w := sales(s).Write().PartitionBy("shop")
	must(w.JSON(t.Context(), path))(t)
	_, err := w.JSON(t.Context(), path)
	wantError(t, err, "PATH_ALREADY_EXISTS")
	must(w.Mode(dataframe.Ignore).JSON(t.Context(), path))(t)
	must(w.Mode("append").JSON(t.Context(), path))(t)
	wantCSV(t, s.Read().JSON(path).GroupBy("shop").Count().OrderBy("shop"), "shop,count east,2 north,4 south,4")

	must(s.Range(2).Write().Format("parquet").SaveAsTable(t.Context(), "numbers"))(t)
	must(s.Range(5, 6).ToDF("other").Write().InsertInto(t.Context(), "numbers"))(t)
	dataframetest.Equal(t, s.Table("numbers"), []int{0, 1, 5})
}

func TestDryRunAndReportCountWhatIsScanned(t *testing.T) {
	s, path := dataframetest.Session(t), filepath.Join(t.TempDir(), "out")
	must(s.Range(10_000).SelectExpr("id", "uuid() AS wide", "id % 4 AS part").Write().PartitionBy("part").Parquet(t.Context(), path))(t)
	all := s.Read().Parquet(path)
	narrow := all.Filter("part = 1").Select("id")
	whole := must(all.DryRun(t.Context()))(t)
	part := must(narrow.DryRun(t.Context()))(t)
	if part.Bytes == 0 || part.Bytes > whole.Bytes/8 {
		t.Errorf("one column of one partition costs %s, and everything %s", part, whole)
	}
	report := must(narrow.Run(t.Context()))(t)
	if scan := report.Scans[0]; report.Rows != 2500 || scan.Bytes != part.Bytes || scan.FilesSkipped != 3 || s.LastReport() != report {
		t.Errorf("the dry run said %s, and the report:\n%s", part, report)
	}
}

func TestSettingsComeFromTheEnvironmentOnlyWhenAsked(t *testing.T) {
	t.Chdir(filepath.Dir(writeFile(t, "shoal.yaml", "shuffle:\n  partitions: 3\ntime_zone: Asia/Seoul\nmemory: 1GB\n")))
	t.Setenv("SHOAL_TIME_ZONE", "Europe/Lisbon")
	t.Setenv("SHOAL_UNKNOWN", "ignored")
	read := func(options ...dataframe.Option) (values []string) {
		s := dataframetest.Session(t, options...)
		for _, key := range []string{"spark.sql.shuffle.partitions", "time_zone", "memory"} {
			values = append(values, must(s.Setting(key))(t))
		}
		return values
	}
	if got := append(read(), read(dataframe.Set("memory", "2GB"), dataframe.FromEnvironment())...); !slices.Equal(got,
		[]string{"200", "UTC", "0", "3", "Europe/Lisbon", "2GB"}) {
		t.Errorf("got the settings %q", got)
	}
	_, err := dataframe.Open(t.Context(), dataframe.Set("shuffle.partition", "1"))
	wantError(t, err, "SQL_CONF_NOT_FOUND", `"shuffle.partitions"`)
}

func TestCollectKeepsManyRowsInOrder(t *testing.T) {
	ids := must(dataframe.Collect[int](t.Context(), dataframetest.Session(t).Range(200_001)))(t)
	for i, id := range ids {
		if id != i {
			t.Fatalf("row %d is %d", i, id)
		}
	}
	if len(ids) != 200_001 {
		t.Errorf("got %d rows", len(ids))
	}
}

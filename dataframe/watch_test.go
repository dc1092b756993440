package dataframe_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// endedStatements opens a session, and collects its statements as they end.
func endedStatements(t *testing.T, options ...dataframe.Option) (*dataframe.Session, *[]dataframe.StatementState) {
	ended := new([]dataframe.StatementState)
	watch := dataframe.OnStatement(func(s dataframe.StatementState) {
		if s.Done {
			*ended = append(*ended, s)
		}
	})
	return dataframetest.Session(t, append(options, watch)...), ended
}

func TestWatchersHearOfEachStatementOnce(t *testing.T) {
	s, ended := endedStatements(t)
	ctx := t.Context()
	tables, _ := s.Exec(ctx, "SHOW TABLES")
	_, _ = tables.CollectTable(ctx)
	_, _ = s.Exec(ctx, "SELEC 1")
	_, _ = s.SQL("SELECT 1 +").Count(ctx)
	_, _ = s.SQL("SELECT nope").Schema(ctx)
	_, _ = s.Tables(ctx)
	_, _ = s.Range(3).Cache().Count(ctx)
	_, _ = s.Read().CSV("nowhere").Write().Parquet(ctx, t.TempDir()+"/out")

	var got []string
	for _, state := range *ended {
		label := regexp.MustCompile(`go:\d+`).ReplaceAllString(state.Label, "go:N")
		got = append(got, fmt.Sprintf("%s, %s, %d queries", label, state.Status(), len(state.Queries)))
	}
	want := []string{
		"SHOW TABLES, done, 0 queries",
		"SELEC 1, failed, 0 queries",
		"watch_test.go:N: SELECT 1 +, failed, 0 queries",
		"watch_test.go:N, done, 2 queries",
		"watch_test.go:N, failed, 0 queries",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestAStatementThatItsReaderAbandonsStillEnds(t *testing.T) {
	s, ended := endedStatements(t)
	func() {
		defer func() { _ = recover() }()
		for id, err := range dataframe.Rows[int64](t.Context(), s.Range(10)) {
			panic(fmt.Sprint("the reader's own fault, at ", id, err))
		}
	}()
	if len(*ended) != 1 || (*ended)[0].Status() != "failed" || (*ended)[0].Queries[0].Status() != "failed" {
		t.Errorf("got %+v", *ended)
	}
}

func TestACancelledStatementSaysWhy(t *testing.T) {
	s, ended := endedStatements(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	for _, err := range dataframe.Rows[int64](ctx, s.Range(1e12)) {
		if err == nil {
			cancel(errors.New("the client hung up"))
		}
	}
	state := (*ended)[0]
	if state.Status() != "cancelled" || !strings.Contains(state.Err.Error(), "the client hung up") || len(state.Queries[0].Report.Unfinished) != 1 {
		t.Errorf("got %+v", state)
	}
}

func TestTheMedianTaskOfAnEvenCount(t *testing.T) {
	report, err := dataframetest.Session(t).SQL("SELECT * FROM range(0, 100000, 1, 2)").Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if stage := report.Stages[0]; stage.Tasks != 2 || stage.Median != (stage.Timeline[0].Elapsed+stage.Timeline[1].Elapsed)/2 {
		t.Errorf("got %+v", stage)
	}
}

func TestLogsAndKeptReportsHoldNoSecret(t *testing.T) {
	var kept strings.Builder
	dir := filepath.Join(t.TempDir(), "reports")
	logger := slog.New(slog.NewJSONHandler(&kept, &slog.HandlerOptions{Level: slog.LevelDebug}))
	s, ended := endedStatements(t, dataframe.Logger(logger), dataframe.Set("reports.dir", dir))
	const signed = "'https://127.0.0.1:1/a.csv?X-Amz-Signature=hunter2'"
	statements := []string{
		"SELECT * FROM range(9) WHERE string(id) = " + signed, // in a plan
		"SELECT " + signed,               // as a column's name
		"SELECT int(" + signed + ")",     // in a task's error
		"SELECT * FORM " + signed + " x", // in a syntax error
		"CREATE TABLE t USING nothing OPTIONS (url 'jdbc:postgresql://ann:hunter2@127.0.0.1:1/shop', password 'hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS password 'hunter2'",
		"SET cluster.secret = hunter2",
		"SET db_password = 'hunter2'",
	}
	for _, text := range statements {
		_, _ = s.Exec(t.Context(), text)
	}
	reports, err := dataframe.KeptReports(t.Context(), dir)
	if err != nil || len(reports) != len(statements) {
		t.Fatalf("got %v, %v", reports, err)
	}
	for i, report := range reports {
		live := (*ended)[len(statements)-1-i]
		read, err := report.Read(t.Context())
		if err != nil || read.ID != live.ID || read.Label != live.Label || fmt.Sprint(read.Err) != fmt.Sprint(live.Err) {
			t.Errorf("read %+v, %v\nwant %+v", read, err, live)
		}
		if n := strings.Count(kept.String(), `"query_id":"`+live.ID); n != 2 {
			t.Errorf("%s has %d records", live.Label, n)
		}
		contents, _ := os.ReadFile(report.Path)
		kept.Write(contents)
	}
	for line := range strings.Lines(kept.String()) {
		if strings.Contains(line, "hunter2") {
			t.Error(line)
		}
	}
}

func TestAFolderThatCannotKeepReportsIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := dataframe.Open(t.Context(), dataframe.Set("reports.dir", file)); err == nil || !strings.Contains(err.Error(), "reports.dir") {
		t.Errorf("got %v", err)
	}
}

func TestASessionLogsOnlyIfAsked(t *testing.T) {
	var logged strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelDebug})))
	_, _ = dataframetest.Session(t).Exec(t.Context(), "SELECT 1 / id FROM range(2)")
	if logged.Len() > 0 {
		t.Error(logged.String())
	}
}

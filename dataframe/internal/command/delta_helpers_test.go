package command_test

import (
	"errors"
	"flag"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

var full = flag.Bool("full", false, "run the Delta tests at their full sizes, which takes minutes")

func sized(quick, whole int) int {
	if *full {
		return whole
	}
	return quick
}

// lake is a session and a table's folder. In its SQL, {t} stands for the table and {dir} for its folder.
type lake struct {
	*testing.T
	session *dataframe.Session
	dir     string
	table   dataframe.DeltaTable
	options session.Options // of the statements that run through other storage
}

func newLake(t *testing.T, statements ...string) lake {
	t.Helper()
	l := lakeAt(t, filepath.ToSlash(filepath.Join(t.TempDir(), "t")))
	l.exec(statements...)
	return l
}

func lakeAt(t *testing.T, dir string) lake {
	s := dataframetest.Session(t)
	return lake{T: t, session: s, dir: dir, table: s.Delta(dir)}
}

func (l lake) fill(text string) string {
	return strings.NewReplacer("{t}", "delta.`"+l.dir+"`", "{dir}", l.dir).Replace(text)
}

func (l lake) try(statement string) error {
	_, err := l.session.Exec(l.Context(), l.fill(statement))
	return err
}

func (l lake) exec(statements ...string) {
	l.Helper()
	for _, statement := range statements {
		if err := l.try(statement); err != nil {
			l.Fatalf("%s: %v", statement, err)
		}
	}
}

func (l lake) sql(text string) *dataframe.Frame { return l.session.SQL(l.fill(text)) }

// rows is a statement's result as CSV, without the header and with spaces between the lines.
func (l lake) rows(statement string) string {
	l.Helper()
	var out strings.Builder
	result := must(l.session.Exec(l.Context(), l.fill(statement)))(l)
	must(result.Print(l.Context(), &out, dataframe.PrintOptions{Format: "csv"}))(l)
	return strings.Join(strings.Split(strings.TrimSpace(out.String()), "\n")[1:], " ")
}

func (l lake) want(statement, want string) {
	l.Helper()
	if got := l.rows(statement); got != want {
		l.Errorf("%s\n got %s\nwant %s", statement, got, want)
	}
}

func (l lake) refuses(statement, class string) {
	l.Helper()
	wantClass(l, l.try(statement), class)
}

func (l lake) snapshot() *delta.Snapshot { return must(l.table.Snapshot(l.Context()))(l) }

func (l lake) dataFiles() (paths []string) {
	for _, entry := range must(store.Default.List(l.Context(), l.dir, store.ListOptions{Recursive: true}))(l) {
		if strings.HasSuffix(entry.Path, ".parquet") && !strings.Contains(entry.Path, "_delta_log") {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// through runs a statement in a new session whose storage is s.
func (l lake) through(s store.Store, statement string, settings ...string) error {
	state := session.New(nil, &command.Native{Files: s})
	for i := 0; i < len(settings); i += 2 {
		check(l, state.Set(settings[i], settings[i+1]))
	}
	st := state.Begin(l.Context(), l.options)
	defer st.End(nil)
	_, err := command.Run(st, must(sql.Parse(l.fill(statement), nil))(l))
	return err
}

func isCommit(c storetest.Call) bool {
	return c.Op == "Commit" && strings.Contains(c.Path, "_delta_log") && strings.HasSuffix(c.Path, ".json")
}

// losingTo runs a statement, and lets rivals commit just before it first tries to.
func (l lake) losingTo(statement string, rivals ...string) error {
	var once sync.Once
	return l.through(&storetest.Faulty{Store: store.Local, Before: func(c storetest.Call) error {
		if isCommit(c) {
			once.Do(func() { l.exec(rivals...) })
		}
		return nil
	}}, statement)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantClass(t testing.TB, err error, class string) {
	t.Helper()
	if failure, ok := errors.AsType[*dataframe.Error](err); class == "" && err != nil ||
		class != "" && (!ok || !strings.HasPrefix(failure.Class, class)) {
		t.Errorf("got the error %v, want the class %q", err, class)
	}
}

func put(t testing.TB, path, contents string) {
	t.Helper()
	check(t, store.WriteFile(t.Context(), store.Local, path, []byte(contents), store.Replace))
}

// together runs n goroutines, and fails the test if any of them fails.
func together(t testing.TB, n int, work func(i int) error) {
	t.Helper()
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return work(i) })
	}
	check(t, group.Wait())
}

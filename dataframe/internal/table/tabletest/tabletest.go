// Package tabletest is the conformance kit for table formats. A format's own test calls [Run]:
//
//	func TestConformance(t *testing.T) { tabletest.Run(t, "delta") }
package tabletest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Run checks that a registered table format keeps the contract of package table. The tests of
// transactions run only if the format says that it has them.
func Run(t *testing.T, formatName string) {
	tests := maps.Clone(tableTests)
	if table.IsTransactional(formatName) {
		maps.Copy(tests, transactionTests)
	} else {
		tests["RefusesWhatNeedsTransactions"] = refusesWhatNeedsTransactions
	}
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		t.Run(name, func(t *testing.T) {
			location := filepath.ToSlash(filepath.Join(t.TempDir(), "t"))
			tests[name](&fixture{T: t, session: dataframetest.Session(t), format: formatName, location: location})
		})
	}
}

// fixture is a session, and a location at which there is no table yet. In its SQL, {path} stands for
// the table at that location, {location} for the location, and {format} for the format's name.
type fixture struct {
	*testing.T
	session  *dataframe.Session
	format   string
	location string
}

func (f *fixture) expand(statement string) string {
	path := f.format + ".`" + f.location + "`"
	return strings.NewReplacer("{path}", path, "{location}", f.location, "{format}", f.format).Replace(statement)
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) exec(statements ...string) {
	f.Helper()
	for _, statement := range statements {
		f.result(statement)
	}
}

// create makes the table t at the fixture's location. clauses follow its USING.
func (f *fixture) create(columns, clauses string) {
	f.Helper()
	f.exec("CREATE TABLE t (" + columns + ") USING {format} " + clauses + " LOCATION '{location}'")
}

// result runs a statement, and returns its rows as CSV without a header, sorted and parted by spaces.
func (f *fixture) result(statement string) string {
	f.Helper()
	var out strings.Builder
	rows, err := f.session.Exec(f.Context(), f.expand(statement))
	if err == nil {
		_, err = rows.Print(f.Context(), &out, dataframe.PrintOptions{Format: "csv"})
	}
	if err != nil {
		f.Fatalf("%s: %v", statement, err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")[1:]
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

func (f *fixture) want(statement, want string) {
	f.Helper()
	if got := f.result(statement); got != want {
		f.Errorf("%s\n got %s\nwant %s", statement, got, want)
	}
}

func (f *fixture) refuses(statement, class string) {
	f.Helper()
	if _, err := f.session.Exec(f.Context(), f.expand(statement)); !fault.HasClass(err, class) {
		f.Errorf("%s\n got the error %v\nwant the class %s", statement, err, class)
	}
}

// begin starts a statement in another session, for calling the contract directly.
func (f *fixture) begin(options session.Options) *session.Statement {
	st := session.New(nil, &command.Native{Files: store.Default}).Begin(f.Context(), options)
	f.Cleanup(func() { st.End(nil) })
	return st
}

func (f *fixture) open(st *session.Statement) table.Table {
	f.Helper()
	opened, err := table.Open(st, &catalog.Entry{Format: f.format, Location: f.location})
	f.check(err)
	return opened
}

// plan analyzes a query.
func (f *fixture) plan(st *session.Statement, text string) *logical.Node {
	f.Helper()
	statement, err := sql.Parse(f.expand(text), nil)
	f.check(err)
	result, err := command.Run(st, statement)
	f.check(err)
	return result.Plan
}

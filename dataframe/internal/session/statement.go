package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/function"
)

// Statement is the state of one running statement. It sees the session as that was when the
// statement began, one clock, and one version of each table: the first look at a table pins it, so
// a self join cannot read two versions. A Statement serves one goroutine.
type Statement struct {
	Context context.Context
	Session *Session
	Options
	Settings  settings.Values
	Functions *function.Env
	Files     format.Input // without options
	// Exact has the types of text files inferred from all their rows, and not from a sample.
	Exact bool
	// InDefinition is set by [Statement.EnterDefinition].
	InDefinition bool

	// Analysis records these.
	Sources          []Source        // the files and tables that the statement reads
	NamedTables      map[string]bool // the lower-case names of the persistent tables and views that it reads
	UsedClockLiteral bool            // one of its constants is a word such as 'today'

	state     state
	entries   map[catalog.Identifier]*catalog.Entry
	functions map[catalog.Identifier]*sql.CreateFunction
	scans     map[string]*logical.Node
	pinned    *cacheSet
	queries   *queries
}

// queries is what a statement's queries share with those of its nested statements.
type queries struct {
	job     *adaptive.Job // nil until the first query runs
	reports []*adaptive.Report
}

// Source is some files or a table, as a statement found them.
type Source struct {
	*logical.Read
	Plan *logical.Node
}

// Begin starts a statement. If it runs any query, the caller must end it with [Statement.End].
func (s *Session) Begin(ctx context.Context, options Options) *Statement {
	now := s.snapshot()
	now.views = s.GlobalViews.addTo(now.views)
	options.DefaultNamespace = cmp.Or(options.DefaultNamespace, now.namespace)
	functions := function.NewEnv(now.settings, s.Clock().UnixMicro(), rand.Int64(), now.goFunctions)
	functions.Context = ctx
	return &Statement{
		Context:     ctx,
		Session:     s,
		Options:     options,
		Settings:    now.settings,
		Functions:   functions,
		Files:       format.Input{Store: s.Backend.Store(), Zone: functions.Zone, Cache: new(format.Cache)},
		NamedTables: map[string]bool{},
		state:       now,
		entries:     map[catalog.Identifier]*catalog.Entry{},
		functions:   map[catalog.Identifier]*sql.CreateFunction{},
		scans:       map[string]*logical.Node{},
		pinned:      new(cacheSet),
		queries:     new(queries),
	}
}

// End frees whatever the statement's queries still hold, in this process and on executors.
// The executors log the outcome, which is nil after a success.
func (st *Statement) End(outcome error) {
	if st.queries.job != nil {
		st.queries.job.Close(outcome)
		st.queries.job = nil
	}
}

// Job returns the one job in which all the statement's queries run, so that a query can read what
// an earlier one left on the executors. The first call opens it on the given cluster.
func (st *Statement) Job(on cluster.Cluster) *adaptive.Job {
	if st.queries.job == nil {
		st.queries.job = adaptive.NewJob(st.Context, on)
	}
	return st.queries.job
}

// Nested starts a statement that does some work on behalf of st, such as a compaction after a
// write. It has st's settings, tracker and job, and ends with st. It sees all tables afresh, and has
// no commit options.
func (st *Statement) Nested() *Statement {
	nested := st.Session.Begin(st.Context, Options{Tracker: st.Tracker, DefaultNamespace: st.DefaultNamespace})
	nested.Settings, nested.queries = st.Settings, st.queries
	return nested
}

// Scan returns a plan that reads some files or a table. However often the statement asks, they are
// listed and described only once, but each plan has columns of its own.
func (st *Statement) Scan(read *logical.Read) (*logical.Node, error) {
	request := fmt.Sprintf("%q %q %q %q", strings.ToLower(read.Format), read.Paths, read.Options, read.Schema.String())
	key := fmt.Sprint(request, st.Exact)
	if scan := st.scans[key]; scan != nil {
		again, _ := logical.Refresh(scan)
		return again, nil
	}
	scan, err := st.Session.Backend.Scan(st, read)
	if err != nil {
		return nil, err
	}
	scan.Walk(func(n *logical.Node) {
		if files, ok := n.Op.(*logical.Files); ok {
			files.Read = request
		}
	})
	st.scans[key] = scan
	st.Sources = append(st.Sources, Source{read, scan})
	return scan, nil
}

// Unpin lets the statement see the newest version of all tables, for another attempt after a conflict.
func (st *Statement) Unpin() {
	st.pinned = new(cacheSet)
	clear(st.scans)
}

// Analyzed passes a plan to the statement's guard, if it has one.
func (st *Statement) Analyzed(n *logical.Node) error {
	if st.Guard == nil {
		return nil
	}
	return st.Guard(st, n)
}

// AddReport records a query that the statement has run. A query that never started has a nil report.
func (st *Statement) AddReport(report *adaptive.Report) {
	if report != nil {
		st.queries.reports = append(st.queries.reports, report)
	}
}

// Reports lists the queries that the statement has run so far, in order.
func (st *Statement) Reports() []*adaptive.Report { return st.queries.reports }

// SQLFunction is nil if there is no temporary function in SQL of that name.
func (st *Statement) SQLFunction(name string) *sql.CreateFunction {
	return st.state.sqlFunctions[strings.ToLower(name)]
}

// UserFunctions lists the names of the session's functions, in Go, SQL and Python.
func (st *Statement) UserFunctions() []string {
	names := slices.Collect(maps.Keys(st.state.goFunctions))
	names = slices.AppendSeq(names, maps.Keys(st.state.sqlFunctions))
	return slices.AppendSeq(names, maps.Keys(st.state.pythonFunctions))
}

// AddGoFunction enters a function that a term carries among the statement's own, and returns its name there. A function
// that the session has registered keeps its plain name, by which executors know it.
func (st *Statement) AddGoFunction(f *function.Function) string {
	if registered := st.Functions.User[f.Name]; registered != nil && registered.UniqueName == f.UniqueName {
		return f.Name
	}
	if st.Functions.User[f.UniqueName] == nil {
		st.addFunction(f.UniqueName, f)
	}
	return f.UniqueName
}

// addFunction replaces the Env and does not change it, since the statement's earlier queries may still hold the old one.
func (st *Statement) addFunction(name string, f *function.Function) {
	env := *st.Functions
	env.User = withEntry(env.User, name, f)
	st.Functions = &env
}

package backfill

import (
	"cmp"
	"context"
	stdsql "database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
)

// arguments are the values of the script's parameters in one interval.
func (r *run) arguments(in Interval) []any {
	start, end := in.Bounds()
	return r.withParams(stdsql.Named("start", start), stdsql.Named("end", end))
}

func (r *run) withParams(args ...any) []any {
	for name, value := range r.Params {
		args = append(args, stdsql.Named(name, value))
	}
	return args
}

// readScript runs the statements that set the session up, and keeps the last one for the intervals.
func (r *run) readScript(ctx context.Context) error {
	statements := dataframe.SplitStatements(r.SQL)
	if len(statements) == 0 {
		return invalid("the SQL holds no statement")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		if name == "start" || name == "end" {
			return invalid(":start and :end are the interval's own, and cannot be given a value")
		}
		r.substituted += fmt.Sprintf("%q=%q", name, r.Params[name])
	}
	last := statements[len(statements)-1]
	for _, text := range statements[:len(statements)-1] {
		if err := r.setUp(ctx, text); err != nil {
			return err
		}
	}
	variables := session.Of(r.session).Begin(ctx, session.Options{}).SessionVariables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		r.substituted += fmt.Sprintf("%q=%#v", name, *variables[name].Value.Value)
	}
	parsed, usesInterval, err := r.parse(ctx, last)
	switch parsed := parsed.(type) {
	case *sql.Select:
		r.Rows = func(s *dataframe.Session, in Interval) *dataframe.Frame { return s.SQL(last, r.arguments(in)...) }
		return nil
	case *sql.Update:
		r.statement, r.changed = last, parsed.Table
	case *sql.Merge:
		r.statement, r.changed = last, parsed.Table
	default:
		return cmp.Or(err, invalid("the last statement must be a query, an UPDATE or a MERGE"))
	}
	if !usesInterval {
		return invalid("the statement uses neither :start nor :end, so each interval would change the same rows again")
	}
	return nil
}

// setUp runs one of the statements before the last.
func (r *run) setUp(ctx context.Context, text string) error {
	parsed, usesInterval, err := r.parse(ctx, text)
	if err != nil {
		return err
	} else if usesInterval {
		return invalid("only the last statement can use :start and :end, as the others run once; make the view a WITH clause")
	}
	switch parsed.(type) {
	case *sql.DeclareVariable, *sql.SetVariable:
		// A variable is a constant by the time that an interval reads it, so its use of the clock shows only here.
		options := session.Options{Checks: session.Checks{Guard: checkNoClock}}
		return query.Statement(ctx, session.Of(r.session), options, func(st *session.Statement) error {
			_, err := command.Run(st, parsed)
			return err
		})
	}
	if !changesOnlySession(parsed) {
		return invalid("only temporary views and functions, variables, USE, and SET for anything but the time zone, " +
			"may come before the last statement")
	}
	_, err = r.session.Exec(ctx, text, r.withParams()...)
	return err
}

// parse reads one statement of the script, with the session's variables as they are now.
func (r *run) parse(ctx context.Context, written string) (statement sql.Statement, usesInterval bool, err error) {
	text, err := r.session.Substitute(written, r.withParams(stdsql.Named("start", time.Time{}), stdsql.Named("end", time.Time{}))...)
	if err != nil {
		return nil, false, err
	}
	if text != written {
		r.substituted += text
	}
	params := map[string]*logical.Term{}
	for name, value := range r.Params {
		params[name] = logical.Constant(types.String, vector.Value{Text: value})
	}
	st := session.Of(r.session).Begin(ctx, session.Options{})
	if parsed, err := analyzer.Parse(st, text, params); err == nil {
		return parsed.Statement, false, nil
	}
	anyDay := sql.ParseColumn("day")
	params["start"], params["end"] = anyDay, anyDay
	parsed, err := analyzer.Parse(st, text, params)
	return parsed.Statement, true, err
}

func changesOnlySession(statement sql.Statement) bool {
	switch statement := statement.(type) {
	case *sql.CreateView:
		return statement.Temporary
	case *sql.CreateFunction:
		return statement.Temporary
	case *sql.Use, *sql.Cache, *sql.Uncache, *sql.Refresh:
		return true
	case *sql.Set:
		// The range has been read in the zone that the session had.
		declared, _ := settings.Find(statement.Key) // a variable is no setting
		return declared.Name != settings.TimeZone.Name
	default:
		return false
	}
}

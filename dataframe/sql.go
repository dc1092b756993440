package dataframe

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/shell"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// SQL builds the frame of a query, and runs nothing. An argument is a [database/sql.Named] value
// for :name, or a plain value for the next ?. Arguments are always values, and never SQL text.
// A slice gives IN its items, as in id IN (?).
// Each ${name} in the text is replaced first, as [Session.Substitute] describes.
func (s *Session) SQL(text string, args ...any) *Frame {
	statement, _, err := s.parse(text, args)
	selection, isQuery := statement.(*sql.Select)
	if err == nil && !isQuery {
		err = fault.New("NOT_A_QUERY", "SQL takes a query; run any other statement with Exec")
	}
	if err != nil {
		failed := s.failed(err)
		failed.text = text
		return failed
	}
	return &Frame{session: s, query: s.state.Pin(selection.Query), text: text}
}

// Exec runs any one statement, with arguments as for [Session.SQL]. The frame holds its result,
// which for most statements has no columns.
func (s *Session) Exec(ctx context.Context, text string, args ...any) (*Frame, error) {
	statement, options, err := s.submit(ctx, text, args)
	if err != nil {
		return s.failed(err), located(err, caller())
	}
	result, err := s.execute(ctx, statement, options)
	return result, located(err, caller())
}

// Statement is Exec for a shell: it leaves a query to the actions of the frame that it returns, so
// that the rows need not fit in memory, and its errors name no line of Go.
func (s *Session) Statement(ctx context.Context, text string, args ...any) (*Frame, error) {
	statement, options, err := s.submit(ctx, text, args)
	if err != nil {
		return s.failed(err), err
	}
	if selection, isQuery := statement.(*sql.Select); isQuery {
		return &Frame{session: s, query: s.state.Pin(selection.Query), fromShell: true, text: text}, nil
	}
	result, err := s.execute(ctx, statement, options)
	result.fromShell = true
	return result, located(err, logical.Site{})
}

// DryRun says what a statement would scan, and stores nothing. It does carry out one that changes
// only the session, such as SET or CREATE TEMPORARY VIEW, since later statements depend on it.
func (s *Session) DryRun(ctx context.Context, text string, args ...any) (Cost, error) {
	statement, options, err := s.submit(ctx, text, args)
	if err != nil {
		return Cost{}, err
	}
	scanned, carryOut, err := shell.DryRun(statement)
	if carryOut {
		_, err = s.execute(ctx, statement, options)
	}
	if scanned == nil {
		return Cost{}, err
	}
	return (&Frame{session: s, query: scanned, fromShell: true, text: text}).DryRun(ctx)
}

// SplitStatements cuts a script at the semicolons outside quotes and comments, and drops empty statements.
func SplitStatements(script string) []string { return sql.Split(script) }

// Redact masks the secrets in SQL, for a program that shows or keeps the text: the passwords
// among options and in URLs, and the query strings of https:// paths.
func Redact(text string) string { return sql.Redact(text) }

// RedactLog masks whatever looks like a secret in any text, such as a plan or an error message, as Shoal's own logs do.
// It would rather mask too much, so unlike [Redact] it also masks the value in WHERE password = 'x'.
func RedactLog(text string) string { return querylog.Redact(text) }

// submit parses a statement that is about to run. Those who watch the session hear of one that cannot be parsed.
func (s *Session) submit(ctx context.Context, text string, args []any) (sql.Statement, session.Options, error) {
	statement, substituted, err := s.parse(text, args)
	options := session.Options{Text: substituted, Description: text}
	if err != nil {
		return nil, options, s.refuse(ctx, options, err)
	}
	return statement, options, nil
}

// execute runs a statement and keeps its result.
func (s *Session) execute(ctx context.Context, statement sql.Statement, options session.Options) (*Frame, error) {
	rows, written := new(plan.Values), (*WriteReport)(nil)
	source := &logical.Source{Op: rows}
	err := s.statement(ctx, options, func(st *session.Statement) error {
		result, err := command.Run(st, statement)
		if result.Report != nil || result.Commit != nil || result.Exported != nil {
			written = reportOf(result)
		}
		if err != nil || result.Plan == nil {
			return err
		}
		source.Schema = result.Plan.Schema()
		if values, ok := result.Plan.Op.(*plan.Values); ok {
			rows.Batches = values.Batches
			return nil
		}
		_, err = query.Run(st, result.Plan, func(batch *vector.Batch) error {
			rows.Batches = append(rows.Batches, batch.Clone())
			return nil
		})
		return err
	})
	if err != nil {
		return s.failed(err), err
	}
	return &Frame{session: s, query: logical.NewQuery(source), written: written}, nil
}

// Written returns the report of the statement that produced f. It is nil if that statement changed no table.
func (f *Frame) Written() *WriteReport { return f.written }

// CreateTempView names the frame in SQL for the rest of the session. The name must be free.
func (f *Frame) CreateTempView(name string) error { return f.createView(name, false) }

// CreateOrReplaceTempView names the frame in SQL for the rest of the session.
func (f *Frame) CreateOrReplaceTempView(name string) error { return f.createView(name, true) }

func (f *Frame) createView(name string, replace bool) error {
	if err := f.Err(); err != nil {
		return err
	}
	return located(f.session.state.CreateView(name, f.query, replace), caller())
}

// DropTempView removes a temporary view, and reports whether there was one.
func (s *Session) DropTempView(name string) bool { return s.state.DropView(name) }

// CreateGlobalTempView names the frame global_temp.name, which is the same from every schema. The name must be free.
func (f *Frame) CreateGlobalTempView(name string) error {
	return f.createView(catalog.GlobalNamespace+"."+name, false)
}

// CreateOrReplaceGlobalTempView names the frame global_temp.name.
func (f *Frame) CreateOrReplaceGlobalTempView(name string) error {
	return f.createView(catalog.GlobalNamespace+"."+name, true)
}

// DropGlobalTempView removes global_temp.name, and reports whether there was such a view.
func (s *Session) DropGlobalTempView(name string) bool { return s.state.DropGlobalView(name) }

package page

import (
	"cmp"
	_ "embed"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"size": dataframe.FormatSize, "count": count, "duration": duration, "plural": plural,
		// A statement's label and errors come masked. Its reports do not, and they repeat the statement's literals.
		"redact": dataframe.RedactLog,
	}).Parse(markup))
})

// document is what the template draws.
type document struct {
	Style      template.CSS
	Statements []*statement // the newest first
	Shown      []*statement
	Folder     string
	Problems   []string

	// A saved file has none of these, since it neither links to a server nor has a script.
	Token   string
	Script  template.JS
	Nonce   string
	Version string
	Wanted  string // the ID in the address; without one, the page follows the newest statement
}

func newDocument(l listing) document {
	d := document{Style: template.CSS(style), Folder: l.folder, Problems: l.problems}
	for _, state := range l.statements {
		state.Label = cmp.Or(state.Label, "An action of the Go API")
		if !state.Done {
			state.Elapsed = time.Since(state.Start)
		}
		d.Statements = append(d.Statements, &statement{StatementState: state})
	}
	return d
}

// statement is a statement as the template sees it. The details are methods, so only shown statements pay for them.
type statement struct {
	dataframe.StatementState
	Current   bool
	CanCancel bool
}

func (s *statement) Title() string { return shorten(strings.Join(strings.Fields(s.Label), " "), 90) }

// Status is also that of the last query if that stopped early, since "done" would suggest that all rows were read.
func (s *statement) Status() string {
	if last := len(s.Queries) - 1; s.Done && s.Err == nil && last >= 0 && s.Queries[last].StoppedEarly {
		return s.Queries[last].Status()
	}
	return s.StatementState.Status()
}

// Runs lists the statement's queries. A run that was given up with a lost executor counts as a query that was restarted.
func (s *statement) Runs() (runs []*query) {
	for _, state := range s.Queries {
		state.Report = cmp.Or(state.Report, &dataframe.Report{Start: state.Start})
		for _, lost := range state.Report.LostRuns {
			run := dataframe.QueryState{Start: state.Start, Schema: state.Schema, TargetFileSize: state.TargetFileSize, Done: true}
			run.Report, run.Elapsed = (*dataframe.Report)(lost.Report), lost.Report.Elapsed
			run.Restarted, run.RestartReason = true, lost.Cause
			runs = append(runs, &query{QueryState: run})
		}
		if !state.Done {
			state.Elapsed = time.Since(state.Start)
		}
		runs = append(runs, &query{QueryState: state})
	}
	for i, q := range runs {
		q.Number = s.QueriesOmitted + i + 1
		q.HasSiblings = len(runs) > 1
		q.HasOwnError = q.Err != nil && (s.Err == nil || s.Err.Error() != q.Err.Error())
	}
	return runs
}

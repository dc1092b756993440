package command

import (
	"fmt"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

func explain(st *session.Statement, s *sql.Explain) (result session.Result, err error) {
	var explanation string
	if s.Analyze {
		explanation, result.Commit, err = explainRun(st, s.Statement)
	} else {
		explanation, err = explainPlan(st, s.Statement)
	}
	shown := newListing("plan")
	for line := range strings.Lines(explanation) {
		shown.add(strings.TrimSuffix(line, "\n"))
	}
	result.Plan = shown.result().Plan
	return result, err
}

// explainPlan shows the plan of a statement's query.
func explainPlan(st *session.Statement, statement sql.Statement) (string, error) {
	var source *logical.Query
	switch s := statement.(type) {
	case *sql.Select:
		source = s.Query
	case *sql.CopyTo:
		source = s.Query
	case *sql.Insert:
		source = s.Query
	case *sql.CreateTable:
		source = s.Query
	case *sql.Merge, *sql.Update, *sql.Delete:
		return "", fault.New("UNSUPPORTED_FEATURE", "EXPLAIN of MERGE, UPDATE or DELETE is not supported, because the plan "+
			"depends on the rows that change; EXPLAIN ANALYZE shows it, but also changes the table")
	}
	if source == nil {
		return "", fault.Unsupported("EXPLAIN of a statement that has no query")
	}
	plan, err := analyzer.Plan(st, source)
	if err != nil {
		return "", err
	}
	return query.Explain(st, plan)
}

// explainRun runs a statement, with all its effects, and shows what each of its queries measured.
func explainRun(st *session.Statement, statement sql.Statement) (string, *session.Commit, error) {
	result, err := Run(st, statement)
	if _, isQuery := statement.(*sql.Select); isQuery && err == nil {
		_, err = query.Run(st, result.Plan, nil)
	}
	reports := st.Reports()
	switch {
	case err != nil:
		return "", nil, err
	case len(reports) == 0:
		return "The statement ran no query.", result.Commit, nil
	case len(reports) == 1:
		return reports[0].String(), result.Commit, nil
	}
	sections := make([]string, len(reports))
	for i, report := range reports {
		sections[i] = fmt.Sprintf("Query %d of %d: %s\n", i+1, len(reports), strings.TrimSuffix(report.String(), "\n"))
	}
	return strings.Join(sections, "\n"), result.Commit, nil
}

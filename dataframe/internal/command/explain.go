package command

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

func explain(st *catalog.Statement, s *sql.Explain) (Result, error) {
	describe := explainPlan
	if s.Analyze {
		describe = explainRun
	}
	text, err := describe(st, s.Statement)
	plan := newListing("plan")
	for line := range strings.Lines(text) {
		plan.add(strings.TrimSuffix(line, "\n"))
	}
	return plan.result(), err
}

// explainPlan shows the plan of a statement's query.
func explainPlan(st *catalog.Statement, statement sql.Statement) (string, error) {
	var source *logical.Query
	switch s := statement.(type) {
	case *sql.Select:
		source = s.Query
	case *sql.Insert:
		source = s.Query
	case *sql.CreateTable:
		source = s.Query
	}
	if source == nil {
		return "", fault.Unsupported("EXPLAIN of a statement that has no query")
	}
	plan, err := analyze(st, source)
	if err != nil {
		return "", err
	}
	return query.Explain(st, plan)
}

// explainRun runs a statement, with all its effects, and tells what was measured.
func explainRun(st *catalog.Statement, statement sql.Statement) (string, error) {
	result, err := Run(st, statement)
	if err == nil && result.Report == nil && result.Plan != nil {
		result.Report, err = query.Run(st, result.Plan, nil)
	}
	if err != nil || result.Report == nil {
		return "The statement ran no query.", err
	}
	return result.Report.String(), nil
}

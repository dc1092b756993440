package analyzer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
)

// Plan is Analyze for a caller that needs only the plan, and not the names in its scope.
func Plan(st *session.Statement, query *logical.Query) (*logical.Node, error) {
	scope, err := Analyze(st, query)
	if err != nil {
		return nil, err
	}
	return scope.Plan, nil
}

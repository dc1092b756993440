// Package dml changes the rows of any transactional table: it implements DELETE, UPDATE, MERGE and
// writes against [table.Transaction], together with constraints, defaults and schema evolution.
//
// Each statement is one or more ordinary queries and then a commit, so it runs on a cluster and
// spills like any query. Error classes keep Delta's names whatever the format, as programs match on them.
package dml

import (
	"errors"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Change applies statements to one transaction. It checks and converts rows, and leaves storing them
// to the table's format. Like the transaction, it lasts for one attempt and serves one goroutine.
type Change struct {
	st     *session.Statement
	tx     table.Transaction
	record table.Record
	// extender is tx, if that can be extended to concurrent appends and the statement is one that does so.
	extender table.Extender
}

// In returns the Change for a transaction.
func In(st *session.Statement, tx table.Transaction) Change {
	return Change{st: st, tx: tx, record: tx.Record()}
}

const mostRestarts = 3

// transact runs work in a transaction on a named table, and shows some counts as its result.
func transact(
	st *session.Statement, name []string, operation string, work func(Change) error, counts ...table.Count,
) (session.Result, error) {
	target, err := table.OpenAs[table.Transactional](st, name, operation)
	if err != nil {
		return session.Result{}, err
	}
	prepare := func(tx table.Transaction) error {
		c := In(st, tx)
		c.extender, _ = tx.(table.Extender)
		return work(c)
	}
	result, err := target.Transact(operation, prepare)
	// Materialized rows that were lost with an executor might come out differently a second time, so
	// all that was derived from them must go too. The failed transaction has taken that with it.
	for restarts := 0; restarts < mostRestarts && errors.Is(err, adaptive.ErrKeptRowsLost); restarts++ {
		result, err = target.Transact(operation, prepare)
	}
	if err != nil {
		return session.Result{}, err
	}
	return table.WithCounts(result, counts...), nil
}

// analyzeOver analyzes a query whose input is a plan that has been analyzed already.
func analyzeOver(st *session.Statement, rows *logical.Node, build func(input *logical.Query) *logical.Query) (*logical.Node, error) {
	placeholder := &plan.External{Label: "rows"}
	root, err := analyzer.Plan(st, build(logical.NewQuery(&logical.Source{Op: placeholder, Schema: rows.Schema()})))
	if err != nil {
		return nil, err
	}
	return root.Transform(func(n *logical.Node) *logical.Node {
		if n.Op == logical.Op(placeholder) {
			return logical.NewProject(rows, n.Columns, rows.Columns)
		}
		return n
	}), nil
}

// resolveCondition resolves a term that must be a boolean. A nil term gives a nil expression.
func resolveCondition(st *session.Statement, term *logical.Term, scope *logical.Scope) (*logical.Expr, error) {
	if term == nil {
		return nil, nil
	}
	e, err := analyzer.Expr(st, term, scope)
	if err != nil {
		return nil, err
	}
	return asCondition(e)
}

// asCondition fails unless e is a boolean or NULL.
func asCondition(e *logical.Expr) (*logical.Expr, error) {
	switch {
	case e.Type.Kind == types.KindNull:
		return logical.NewNull(types.Boolean), nil
	case e.Type.Kind != types.KindBoolean:
		return nil, fault.New("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", "a condition must be a boolean, not %s", e.Type)
	}
	return e, nil
}

// formatCondition shows a condition, which may be nil, in the table's history.
func formatCondition(e *logical.Expr) string {
	if e == nil {
		return "true"
	} else if e.Contains((*logical.Expr).IsSubquery) {
		return "a condition with a subquery"
	}
	return e.Lower(func(logical.ID) int { return 0 }).String()
}

func textTerm(s string) *logical.Term { return logical.Constant(types.String, vector.Value{Text: s}) }

func boolTerm(b bool) *logical.Term { return logical.Constant(types.Boolean, vector.Bool(b)) }

func intTerm(n int) *logical.Term { return logical.Constant(types.Int, vector.Value{Int: int64(n)}) }

func fieldTerm(of *logical.Term, name string) *logical.Term {
	return &logical.Term{Kind: logical.FieldTerm, Name: name, Args: []*logical.Term{of}}
}

func lambdaTerm(parameters []string, body *logical.Term) *logical.Term {
	return &logical.Term{Kind: logical.LambdaTerm, Path: parameters, Args: []*logical.Term{body}}
}

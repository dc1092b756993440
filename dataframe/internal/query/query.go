// Package query runs an analyzed plan on the session's back end. [Engine] is the part of Shoal's own
// back end that does so: it takes the plan through the optimizer and the planner to package adaptive.
package query

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Run runs a plan. emit, which may be nil, borrows each batch of the result in order.
// An error for which [NeedsExactTypes] holds comes before any batch.
func Run(st *session.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	n, err := prepare(st, n)
	if err != nil {
		return nil, err
	}
	report, err := st.Session.Backend.Run(st, n, emit)
	st.AddReport(report)
	return report, err
}

// Explain shows how a plan would run.
func Explain(st *session.Statement, n *logical.Node) (string, error) {
	n = hideCaches(n)
	if err := st.Analyzed(n); err != nil {
		return "", err
	}
	return st.Session.Backend.Explain(st, CacheManagerOf(st.Session).hide(st, n))
}

// DryRun says what a plan would scan. It counts nothing for a cached frame.
func DryRun(st *session.Statement, n *logical.Node) ([]adaptive.Scan, error) {
	n = hideCaches(n)
	if err := st.Analyzed(n); err != nil {
		return nil, err
	}
	return st.Session.Backend.DryRun(st, CacheManagerOf(st.Session).hide(st, n))
}

// materializer is a back end that can keep a query's rows. Only one that changes tables itself needs to.
type materializer interface {
	materialize(st *session.Statement, n *logical.Node) (*plan.Kept, *adaptive.Report, error)
	release(st *session.Statement, kept *plan.Kept)
}

// Materialize runs a plan, and returns a plan by which the statement's later queries can read those
// rows. The rows stay in the processes that computed them, and spill like a shuffle, until release
// is called. If some are lost and cannot be computed again, a reader fails with [adaptive.ErrKeptRowsLost].
func Materialize(st *session.Statement, n *logical.Node) (rows *logical.Node, release func(), err error) {
	backend, ok := st.Session.Backend.(materializer)
	if !ok {
		return nil, nil, fault.Unsupported("keeping the rows of a query on this back end")
	}
	if n, err = prepare(st, n); err != nil {
		return nil, nil, err
	}
	kept, report, err := backend.materialize(st, n)
	st.AddReport(report)
	if err != nil {
		return nil, nil, err
	}
	return &logical.Node{Op: kept, Columns: logical.NewColumns(n.Schema())}, func() { backend.release(st, kept) }, nil
}

// prepare shows a plan that is about to run to the statement's guard, and puts cached rows in place of their queries.
func prepare(st *session.Statement, n *logical.Node) (*logical.Node, error) {
	n, err := FillCaches(st, n)
	if err != nil {
		return nil, err
	}
	if err := st.Analyzed(n); err != nil {
		return nil, err
	}
	return CacheManagerOf(st.Session).use(st, n, nil)
}

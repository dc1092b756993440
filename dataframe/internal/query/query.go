// Package query runs an analyzed plan on the session's back end. [Engine] is the part of Shoal's own
// back end that does so: it takes the plan through the optimizer and the planner to package adaptive.
package query

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Run runs a plan. emit, which may be nil, borrows each batch of the result in order.
// An error for which [NeedsExactTypes] holds comes before any batch.
func Run(st *session.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	n, err := FillCaches(st, n)
	if err != nil {
		return nil, err
	}
	if err := st.Analyzed(n); err != nil {
		return nil, err
	}
	report, err := st.Session.Backend.Run(st, n, emit)
	if report != nil {
		st.AddReport(report)
	}
	return report, err
}

// Explain shows how a plan would run.
func Explain(st *session.Statement, n *logical.Node) (string, error) {
	n = hideCaches(n)
	if err := st.Analyzed(n); err != nil {
		return "", err
	}
	return st.Session.Backend.Explain(st, n)
}

// DryRun says what a plan would scan. It counts nothing for a cached frame.
func DryRun(st *session.Statement, n *logical.Node) ([]adaptive.Scan, error) {
	n = hideCaches(n)
	if err := st.Analyzed(n); err != nil {
		return nil, err
	}
	return st.Session.Backend.DryRun(st, n)
}

// Materialize computes a plan once, and returns a plan that the statement's later queries can use
// to read those rows. They are kept, on disk if need be, until release is called.
func Materialize(st *session.Statement, n *logical.Node) (kept *logical.Node, release func(), err error) {
	cache := NewCache(func(st *session.Statement, emit func(*vector.Batch) error) error {
		_, err := Run(st, n, emit)
		return err
	})
	return &logical.Node{Op: cache, Columns: logical.NewColumns(n.Schema())}, cache.Clear, nil
}

package session

import (
	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Visibility says when a statement is logged, kept, and shown to those who watch its session.
type Visibility int

// The values of Visibility.
const (
	// Visible is for what a user asks for.
	Visible Visibility = iota
	// VisibleIfEventful is for a statement that is repeated all day. It shows if it runs a query or fails.
	VisibleIfEventful
	// VisibleIfItQueries is for a look at names and columns, as when a notebook completes a word.
	VisibleIfItQueries
	// Hidden is for reading the rows that an earlier statement has returned.
	Hidden
)

// Track begins to follow a statement, which a call of cancel stops.
type Track func(s *Session, options Options, cancel func(reason string)) Tracker

// Tracker follows one statement, through all its attempts.
type Tracker interface {
	// Origin describes the statement to a cluster.
	Origin() *cluster.Origin
	// StartQuery is called as each query starts. It returns nil if nobody wants to hear more of that query.
	StartQuery(root *plan.Node) QueryWatcher
	// End takes the reports of the last attempt's queries, and nil or the statement's error.
	End(reports []*adaptive.Report, outcome error)
}

// QueryWatcher follows one query.
type QueryWatcher interface {
	Progress(adaptive.Progress)
	End(*adaptive.Report, error)
}

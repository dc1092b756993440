package query

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Statement runs work as one statement of a session. If the types that were guessed for a text file
// prove wrong, it runs work again with exact ones.
func Statement(ctx context.Context, s *session.Session, options session.Options, work func(*session.Statement) error) error {
	attempt := func(exact bool) error {
		st := s.Begin(ctx, options)
		defer st.End()
		st.Exact = exact
		return withNullValueHint(st, work(st))
	}
	err := attempt(false)
	if NeedsExactTypes(err) {
		err = attempt(true)
	}
	return err
}

// Collect runs a plan whose result is small, and returns its rows.
func Collect(st *session.Statement, n *logical.Node) (*vector.Batch, error) {
	rows := vector.NewBatch(n.Schema())
	_, err := Run(st, n, func(batch *vector.Batch) error {
		rows.Append(batch)
		return nil
	})
	return rows, err
}

package catalog

import (
	"context"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Remote is another engine, which has the files and the lasting tables, and runs analyzed plans.
// Settings, temporary views and temporary functions stay in the session.
type Remote interface {
	// Open and Table give a leaf that has the columns of some files, or of a table or a view.
	Open(st *Statement, read *logical.Read) (*logical.Node, error)
	Table(st *Statement, path []string, options format.Options) (*logical.Node, error)
	Tables(st *Statement) ([]Listing, error)
	// Run and Explain are those of package query.
	Run(st *Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error)
	Explain(st *Statement, n *logical.Node) (string, error)
	Close() error
}

// UseRemote hands the session's work to remote. It also takes the store away, so that
// nothing which was meant for the server's files can touch those of this machine.
func (s *Session) UseRemote(remote Remote) { s.Remote, s.Store = remote, noStore{} }

type noStore struct{}

func (noStore) refusal() error {
	return fault.Unsupported("a call that works on a table's files or log directly, on Spark,")
}

func (s noStore) Open(context.Context, string) (store.File, error) { return nil, s.refusal() }
func (s noStore) Stat(context.Context, string) (store.Entry, error) {
	return store.Entry{}, s.refusal()
}
func (s noStore) Rename(context.Context, string, string) error { return s.refusal() }
func (s noStore) Delete(context.Context, string) error         { return s.refusal() }

func (s noStore) List(context.Context, string, store.ListOptions) ([]store.Entry, error) {
	return nil, s.refusal()
}

func (s noStore) Create(context.Context, string, store.CreateMode) (store.Writer, error) {
	return nil, s.refusal()
}

package sparkconnect

import (
	"context"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Store implements session.Backend. The session's paths are the server's, so the store refuses
// every call: nothing that was meant for the server's files can touch those of this machine.
func (*backend) Store() store.Store { return noStore{} }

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

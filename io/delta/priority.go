package delta

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/io/store"
)

const (
	priorityRenewal = 5 * time.Second
	priorityExpiry  = 30 * time.Second
)

func (t *Table) priorityFolder() string { return store.Join(t.dir, "_shoal", "priority") }

// ClaimPriority asks compactions, in any process, to hold back until release is called. A change
// that has lost to one does this so as not to lose again. It is only a courtesy: commits are safe without it.
func (t *Table) ClaimPriority(ctx context.Context) (release func()) {
	path := store.Join(t.priorityFolder(), uuid.NewString())
	renew := func() { _ = store.WriteFile(ctx, t.store, path, []byte(`{"version":1}`), store.Replace) }
	renew()
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(priorityRenewal):
				renew()
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), priorityRenewal)
		defer cancel()
		_ = t.store.Delete(ctx, path) // or else it expires
	}
}

// HasPriorityClaim reports whether a compaction should hold back.
func (t *Table) HasPriorityClaim(ctx context.Context) bool {
	claims, _ := t.store.List(ctx, t.priorityFolder(), store.ListOptions{})
	return slices.ContainsFunc(claims, func(claim store.Entry) bool { return time.Since(claim.Modified).Abs() < priorityExpiry })
}

package delta

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/io/store"
)

const (
	priorityRenewal = 5 * time.Second
	priorityExpiry  = 30 * time.Second
)

func (t *Table) priorityFolder() string { return store.Join(t.dir, "_shoal", "priority") }

// Priority ranks the writers of a table. A compaction holds back while a higher one has a claim.
type Priority int

// The ranks.
const (
	NoPriority       Priority = iota
	OptimizePriority          // of a compaction that a user asked for, and that has lost to another
	ChangePriority            // of a change to rows that has lost to a compaction
)

// ClaimPriority asks the compactions of lower rank, in any process, to hold back until release is
// called. It is only a courtesy: commits are safe without it.
func (t *Table) ClaimPriority(ctx context.Context, rank Priority) (release func()) {
	path := store.Join(t.priorityFolder(), strconv.Itoa(int(rank))+"-"+uuid.NewString())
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

// IsOutranked reports whether a compaction of a rank should hold back.
func (t *Table) IsOutranked(ctx context.Context, own Priority) bool {
	claims, _ := t.store.List(ctx, t.priorityFolder(), store.ListOptions{})
	return slices.ContainsFunc(claims, func(claim store.Entry) bool {
		rank, _ := strconv.Atoi(store.Base(claim.Path)[:1])
		return Priority(rank) > own && time.Since(claim.Modified).Abs() < priorityExpiry
	})
}

package delta

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	priorityRenewal = 5 * time.Second
	priorityExpiry  = 30 * time.Second
)

func priorityFolder(t *deltalog.Table) string { return store.Join(t.Dir(), "_shoal", "priority") }

// A priority orders the writers of a table, so that compactions cannot starve the others. A writer
// that has lost to a compaction leaves a claim in the table's folder, and a compaction holds back
// while there is a claim of higher priority than its own.
type priority int

const (
	noPriority       priority = iota
	optimizePriority          // of a compaction that a user asked for, and that has lost to another
	changePriority            // of a change to rows that has lost to a compaction
)

// claimPriority asks the compactions of lower priority, in any process, to hold back until release is
// called. It is only a courtesy: commits are safe without it.
func (tx *transaction) claimPriority(own priority) (release func()) {
	ctx, files := tx.st.Context, tx.st.Files.Store
	path := store.Join(priorityFolder(tx.base.Table), strconv.Itoa(int(own))+"-"+uuid.NewString())
	renew := func() { _ = store.WriteFile(ctx, files, path, []byte(`{"version":1}`), store.Replace) }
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
		_ = files.Delete(ctx, path) // If this fails, the claim expires.
	}
}

// isOutranked reports whether a compaction should hold back.
func (tx *transaction) isOutranked() bool {
	claims, _ := tx.st.Files.Store.List(tx.st.Context, priorityFolder(tx.base.Table), store.ListOptions{})
	return slices.ContainsFunc(claims, func(claim store.Entry) bool {
		other, _ := strconv.Atoi(store.Base(claim.Path)[:1])
		return priority(other) > tx.priority && time.Since(claim.Modified).Abs() < priorityExpiry
	})
}

package command

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	priorityRenewal = 5 * time.Second
	priorityExpiry  = 30 * time.Second
)

func priorityFolder(t *delta.Table) string { return store.Join(t.Dir(), "_shoal", "priority") }

// A rank orders the writers of a table. A compaction holds back while a higher one has a claim.
type rank int

const (
	noPriority       rank = iota
	optimizePriority      // of a compaction that a user asked for, and that has lost to another
	changePriority        // of a change to rows that has lost to a compaction
)

// claimPriority asks the compactions of lower rank, in any process, to hold back until release is
// called. It is only a courtesy: commits are safe without it.
func (a *attempt) claimPriority(own rank) (release func()) {
	ctx, files := a.st.Context, a.st.Session.Store
	path := store.Join(priorityFolder(a.Base.Table), strconv.Itoa(int(own))+"-"+uuid.NewString())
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
		_ = files.Delete(ctx, path) // or else it expires
	}
}

// isOutranked reports whether a compaction should hold back.
func (a *attempt) isOutranked() bool {
	claims, _ := a.st.Session.Store.List(a.st.Context, priorityFolder(a.Base.Table), store.ListOptions{})
	return slices.ContainsFunc(claims, func(claim store.Entry) bool {
		other, _ := strconv.Atoi(store.Base(claim.Path)[:1])
		return rank(other) > a.priority && time.Since(claim.Modified).Abs() < priorityExpiry
	})
}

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

// A priority orders the writers of a table, so that compactions and appends cannot starve the others. A writer
// that keeps losing leaves a claim in the table's folder. A compaction holds back while there is a claim of
// higher priority than its own, and an append pauses for the highest.
type priority int

const (
	noPriority       priority = iota
	optimizePriority          // of a compaction that a user asked for, and that has lost to another
	changePriority            // of a change to rows that has lost to a compaction
	starvedPriority           // of a change that appends keep getting ahead of
)

const (
	lossesBeforeStarving = 2
	longestAppendPause   = 2 * time.Second
)

// claim is the priority that an operation has claimed so far. All its attempts share it.
type claim struct {
	priority priority
	withdraw func() // nil for noPriority
}

func (c *claim) release() {
	if c.withdraw != nil {
		c.withdraw()
	}
}

// claimPriority asks the writers of lower priority, in any process, to hold back until the operation
// ends. It is only a courtesy: commits are safe without it.
func (tx *transaction) claimPriority(own priority) {
	if own > tx.claim.priority {
		raised := claim{own, tx.publishClaim(own)}
		tx.claim.release()
		*tx.claim = raised
	}
}

func (tx *transaction) publishClaim(own priority) (withdraw func()) {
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
func (tx *transaction) isOutranked() bool { return tx.isClaimedAbove(tx.claim.priority) }

func (tx *transaction) isClaimedAbove(own priority) bool {
	claims, _ := tx.st.Files.Store.List(tx.st.Context, priorityFolder(tx.base.Table), store.ListOptions{})
	return slices.ContainsFunc(claims, func(claim store.Entry) bool {
		other, _ := strconv.Atoi(store.Base(claim.Path)[:1])
		return priority(other) > own && time.Since(claim.Modified).Abs() < priorityExpiry
	})
}

// yieldToStarved delays the commit of a blind append, so that a starving change finds a gap for its own.
func (tx *transaction) yieldToStarved() {
	const poll = 20 * time.Millisecond
	isBlindAppend := tx.log.Reads == nil && len(tx.log.Remove) == 0 && len(tx.log.Add) > 0
	if !isBlindAppend || !tx.base.Exists() || tx.claim.priority == starvedPriority {
		return
	}
	deadline := time.Now().Add(longestAppendPause)
	for tx.st.Context.Err() == nil && time.Now().Before(deadline) && tx.isClaimedAbove(changePriority) {
		time.Sleep(poll)
	}
}

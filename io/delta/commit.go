package delta

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// ErrUnknownOutcome is the cause of a commit's error if it may yet have taken effect, so that its files must stay.
var ErrUnknownOutcome = errors.New("the commit may or may not have taken effect")

// resolveTimeout limits the search for a commit's outcome, which goes on even if the caller has cancelled.
const resolveTimeout = 30 * time.Second

// Commit makes the transaction the next version that it does not conflict with, and returns that version.
//
// It tries to create the log file of the version after Base. If another writer has won that version, it checks
// the winner for a [Conflict], and tries the next version. Rows that the winners have added go to the transaction's
// Extend, if it has one. At the table's interval Commit then writes a checkpoint and cleans the log; a failure of
// those is no error.
func (t *Table) Commit(ctx context.Context, tx *Transaction) (int64, error) {
	if err := tx.check(); err != nil {
		return 0, err
	}
	next := attempt{id: uuid.NewString(), version: tx.Base.Version + 1, readVersion: tx.Base.Version}
	checker := newConflictChecker(tx)
	for ; ; next.version++ {
		winner, err := t.try(ctx, checker, &next)
		if err != nil {
			return 0, err
		}
		if winner == nil || gjson.Get(winner.info, "txnId").Str == next.id {
			if err := t.confirm(ctx, tx, next.version); err != nil {
				return 0, err
			}
			t.maintain(ctx, tx, next.version)
			return next.version, nil
		}
		if conflict := checker.check(winner); conflict != nil {
			return 0, t.worstConflict(ctx, checker, conflict)
		}
		next.winners = append(next.winners, winner)
	}
}

// attempt is a try at one version. A commit's contents depend on it, so each attempt encodes them anew.
type attempt struct {
	id          string // is the same for all the attempts of one commit
	version     int64
	readVersion int64     // the newest version whose rows the transaction has taken into account
	winners     []*commit // all that were made since the transaction's base
	timestamp   int64
	adds        []action // with the row ids that the version gives them
}

// try writes the transaction as one version, or else returns the commit that holds that version.
func (t *Table) try(ctx context.Context, checker *conflictChecker, a *attempt) (_ *commit, err error) {
	tx := checker.tx
	if len(a.winners) > 0 {
		// A writer that has lost one version has probably lost the next too, and reading is cheaper than writing.
		if winner, err := t.readCommit(ctx, a.version); !errors.Is(err, fs.ErrNotExist) {
			return winner, err
		}
	}
	// This is the end of the log, so all the files that have been added so far are examined in one go.
	if added := checker.takeAdded(); len(added) > 0 {
		if err := tx.Extend(added); err != nil {
			return nil, err
		}
		if err := tx.check(); err != nil {
			return nil, err
		}
		checker.noteRemoved()
		a.readVersion = a.version - 1
	}
	if a.timestamp, err = t.commitTimestamp(ctx, tx, a); err != nil {
		return nil, err
	}
	if a.adds, err = t.addActions(ctx, tx, a); err != nil {
		return nil, err
	}
	data, err := tx.encode(a)
	if err != nil {
		return nil, err
	}
	return t.claim(ctx, tx.Base, a.version, data)
}

// worstConflict looks past a conflict that callers retry by themselves, which
// they must not do if a later commit has changed rows.
func (t *Table) worstConflict(ctx context.Context, checker *conflictChecker, conflict *Conflict) error {
	for version := conflict.Winner.Version + 1; conflict.Kind == ConcurrentCompact || conflict.Kind == ConcurrentIdentity; version++ {
		winner, err := t.readCommit(ctx, version)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return err
		}
		if later := checker.check(winner); later != nil {
			conflict = later
		}
	}
	return conflict.asError()
}

// claim writes a version, or else returns the commit that holds it. After a lost reply, that may be the caller's own.
func (t *Table) claim(ctx context.Context, base *Snapshot, version int64, data []byte) (*commit, error) {
	taken, err := t.wasWritten(ctx, base, version)
	if err != nil {
		return nil, err
	}
	if base.Exists() {
		if exists, err := t.stillExists(ctx, base); err != nil {
			return nil, err
		} else if !exists {
			return nil, base.expiredConflict()
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var failure error
	if !taken {
		failure = store.WriteFile(ctx, t.store, t.commitPath(version), data, store.Exclusive)
		if failure == nil {
			return nil, nil
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), resolveTimeout)
	defer cancel()
	switch winner, err := t.readCommit(ctx, version); {
	case errors.Is(err, fs.ErrNotExist) && (taken || errors.Is(failure, fs.ErrExist)):
		return nil, base.expiredConflict()
	case err == nil || taken:
		return winner, err
	}
	return nil, fault.New("DELTA_COMMIT_FAILED", "%w",
		fmt.Errorf("cannot write version %d of %s: %w; %w", version, t.dir, failure, ErrUnknownOutcome))
}

// maintain writes a checkpoint and cleans the log, if this version is due for that.
func (t *Table) maintain(ctx context.Context, tx *Transaction, version int64) {
	if version == 0 || version%int64(tx.definition().number(CheckpointInterval)) != 0 {
		return
	}
	if s, err := t.Latest(ctx); err == nil && s.Checkpoint(ctx) == nil {
		_ = s.CleanLog(ctx) // The next checkpoint tries again.
	}
}

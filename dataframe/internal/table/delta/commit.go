package delta

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// operation is a statement that changes a table: some queries, and then a commit.
type operation struct {
	name    string         // for the table's history
	options format.Options // of a write; some are about its commit
	// prepare runs the queries and fills in the transaction. It is called again after a lost commit.
	prepare func(*transaction) error

	mayCreate  bool // there need not be a table yet
	keepsFiles bool // no auto-compaction follows
	bestEffort bool // give up after losing to a compaction
	// retries, if set, names more conflicts that are cause for another attempt. See shouldRetry.
	retries func(*deltalog.Conflict) bool
	// takesTurns is for an operation that is expected to conflict with others of its session, and to retry.
	takesTurns bool
}

// errNothingToDo, from prepare, ends an operation without a commit.
var errNothingToDo = errors.New("there is nothing to commit")

// restartsForAppends is how often a change that cannot be extended to appended rows runs again for them.
const restartsForAppends = 2

// Transact implements [table.Transactional].
func (t *Table) Transact(name string, prepare func(table.Transaction) error) (session.Result, error) {
	restarts := 0
	return resultOf(t.run(operation{
		name:    name,
		prepare: func(tx *transaction) error { return prepare(tx) },
		retries: func(conflict *deltalog.Conflict) bool {
			if conflict.Kind != deltalog.ConcurrentAppend {
				return false
			}
			restarts++
			return restarts <= restartsForAppends
		},
	}))
}

func resultOf(tx *transaction, err error) (session.Result, error) {
	if err != nil {
		return session.Result{}, err
	}
	return tx.result(), nil
}

// run carries out an operation, and returns its last transaction.
func (t *Table) run(op operation) (*transaction, error) {
	options, err := commitOptions(t.st, op.options)
	if err != nil {
		return nil, err
	}
	tx, err := t.retry(op, options)
	if err == nil && tx.committed && len(tx.log.Add) > 0 && !tx.log.Rearranges && !op.keepsFiles {
		t.autoCompact(tx)
	}
	return tx, err
}

// commitOptions adds to the statement's options those that Delta takes as options of a write.
func commitOptions(st *session.Statement, write format.Options) (session.CommitOptions, error) {
	options := st.Commit
	options.UserMetadata = cmp.Or(options.UserMetadata, userMetadataOption.Text(write))
	if id, given := txnAppIDOption.Text(write), txnVersionOption.Text(write); id+given != "" {
		version, err := strconv.ParseInt(given, 10, 64)
		if err != nil || id == "" {
			return options, fault.New("DELTA_INVALID_IDEMPOTENT_WRITES_OPTIONS",
				"txnAppId and txnVersion go together, and the latter is a whole number")
		}
		options.App = &session.AppVersion{AppID: id, Version: version}
	}
	return options, nil
}

// retry makes attempts until one commits, or fails in a way that the user must hear of.
func (t *Table) retry(op operation, options session.CommitOptions) (*transaction, error) {
	var carried *stagedFiles
	var identityLosses int64
	claimed := new(claim)
	defer claimed.release()
	for losses := 0; ; losses++ {
		tx := newTransaction(t.st, op.name, options)
		tx.carried = carried
		tx.claim = claimed
		tx.identityLosses = identityLosses
		err := t.attempt(op, tx, losses)
		if tx.committed || errors.Is(err, deltalog.ErrUnknownOutcome) {
			return tx, err
		}
		conflict, lost := errors.AsType[*deltalog.Conflict](err)
		if !lost || !op.shouldRetry(tx, conflict) {
			tx.abort(nil)
			return tx, err
		}
		carried = tx.reusable
		tx.abort(carried)
		// The first loss leaves no gap, so that writers who only rarely meet keep their values dense.
		if conflict.Kind == deltalog.ConcurrentIdentity && losses > 0 {
			identityLosses++
		}
		// Rows that cost a whole attempt are worth a pause at once.
		isStarving := losses >= lossesBeforeStarving || conflict.Kind == deltalog.ConcurrentAppend
		switch {
		case conflict.Kind == deltalog.ConcurrentCompact && tx.log.Rearranges:
			tx.claimPriority(optimizePriority)
		case conflict.Kind == deltalog.ConcurrentCompact:
			tx.claimPriority(changePriority)
		case isStarving && gjson.Get(conflict.Winner.Info, "isBlindAppend").Bool():
			tx.claimPriority(starvedPriority)
		}
		backOff(losses)
		t.st.Unpin()
	}
}

func (op operation) shouldRetry(tx *transaction, conflict *deltalog.Conflict) bool {
	switch {
	case tx.options.Retry:
		return true
	case !tx.base.Exists(): // Another writer has created the table, and the statement now applies to that one.
		return true
	case conflict.Kind == deltalog.ConcurrentApp: // The next attempt finds out whether its work is done.
		return true
	case conflict.Kind == deltalog.ConcurrentIdentity: // The next attempt takes fresh values.
		return true
	case conflict.Kind == deltalog.ConcurrentCompact && !op.bestEffort: // No row has changed.
		return true
	}
	return op.retries != nil && op.retries(conflict)
}

// backOff pauses for a random time, so that writers who collided do not collide again.
func backOff(losses int) {
	const step, mostSteps = 5 * time.Millisecond, 20
	time.Sleep(rand.N(time.Duration(min(losses, mostSteps))*step + 1))
}

// attempt prepares a transaction on the pinned version, and commits it unless it changes nothing.
func (t *Table) attempt(op operation, tx *transaction, losses int) error {
	ctx := t.st.Context
	if op.takesTurns || tx.options.Retry {
		turns := int64(1)
		if losses > 0 {
			turns = allTurns
		}
		if err := t.log.turns.Acquire(ctx, turns); err != nil {
			return err
		}
		defer t.log.turns.Release(turns)
	}
	base, err := t.pinned()
	if err != nil {
		return err
	} else if !base.Exists() && !op.mayCreate {
		return noTable(t.log.Dir())
	}
	tx.begin(base)
	err = cmp.Or(base.CheckWritable(), tx.advanceApp())
	if err == nil {
		err = op.prepare(tx)
	}
	if errors.Is(err, errNothingToDo) || err == nil && tx.isEmpty() {
		return nil
	} else if err != nil {
		return err
	}
	if err := tx.complete(); err != nil {
		return err
	}
	tx.yieldToStarved()
	version, err := t.log.Commit(ctx, &tx.log)
	if errors.Is(err, errNothingToDo) {
		return nil
	} else if err == nil {
		tx.version, tx.committed = version, true
	}
	return err
}

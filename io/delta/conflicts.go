package delta

import (
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/internal/fault"
)

// ConflictKind says what another writer did. Its value is Delta's error class.
type ConflictKind string

// The kinds of conflicts.
const (
	MetadataChanged   ConflictKind = "DELTA_METADATA_CHANGED"
	ConcurrentApp     ConflictKind = "DELTA_CONCURRENT_TRANSACTION"
	ConcurrentAppend  ConflictKind = "DELTA_CONCURRENT_APPEND"
	ConcurrentDelete  ConflictKind = "DELTA_CONCURRENT_DELETE_READ"
	ConcurrentCompact ConflictKind = "DELTA_CONCURRENT_DELETE_DELETE" // it only rearranged files that this change removes
)

// Conflict is the cause of the error of a commit that lost to another. Nothing has been committed.
type Conflict struct {
	Kind   ConflictKind
	Winner Commit
}

// Error says which commit won.
func (c *Conflict) Error() string {
	did := map[ConflictKind]string{
		MetadataChanged: "changed the table's definition", ConcurrentApp: "came from the same application",
		ConcurrentAppend: "added rows that this change would have read", ConcurrentDelete: "removed rows that this change read",
		ConcurrentCompact: "compacted files that this change rewrites",
	}
	return fmt.Sprintf("a concurrent %s (version %d) %s; nothing was changed, so run it again",
		c.Winner.Operation, c.Winner.Version, did[c.Kind])
}

func (c *Conflict) asError() error { return fault.New(string(c.Kind), "%w", c) }

// expiredConflict is the error for a snapshot whose version is no longer in the log.
func (s *Snapshot) expiredConflict() error {
	return (&Conflict{MetadataChanged, Commit{Version: s.Version, Operation: "DROP or log clean-up"}}).asError()
}

// conflictChecker holds a transaction against each commit that was made since its base, in order.
type conflictChecker struct {
	tx *Transaction
	// The files that the transaction has read, and those that it removes. They are known
	// by path alone, because a new deletion vector also changes what a file holds.
	read, removed map[string]bool
}

// check gives the conflict between the transaction and a commit that came first, or nil.
func (c *conflictChecker) check(winner *commit) *Conflict {
	kind := c.classify(winner)
	if kind == "" {
		return nil
	}
	return &Conflict{kind, parseInfo(winner.version, winner.info)}
}

func (c *conflictChecker) classify(winner *commit) (kind ConflictKind) {
	tx := c.tx
	if winner.protocol != nil || winner.metadata != nil || tx.Definition != nil && len(winner.domains) > 0 {
		return MetadataChanged
	}
	for _, app := range winner.apps {
		if slices.ContainsFunc(tx.Apps, func(own AppVersion) bool { return own.AppID == app.AppID }) {
			return ConcurrentApp
		}
	}
	if tx.Reads != nil && slices.ContainsFunc(winner.adds, func(f *File) bool { return f.DataChange && tx.Reads(f) }) {
		return ConcurrentAppend
	}
	if c.read == nil && len(winner.removes) > 0 {
		c.findFiles()
	}
	moved := false
	for _, remove := range winner.removes {
		switch path := unescape(remove.Path); {
		case !c.read[path]:
		case remove.DataChange:
			return ConcurrentDelete
		case c.removed[path]:
			kind, moved = ConcurrentCompact, true
		default:
			moved = true
		}
	}
	if moved {
		// A compaction has moved rows that the transaction read into these files.
		for _, f := range winner.adds {
			c.read[unescape(f.Path)] = true
		}
	}
	return kind
}

func (c *conflictChecker) findFiles() {
	c.read, c.removed = map[string]bool{}, map[string]bool{}
	for _, f := range c.tx.Remove {
		c.read[unescape(f.Path)], c.removed[unescape(f.Path)] = true, true
	}
	if c.tx.Reads == nil {
		return
	}
	for _, f := range c.tx.Base.Files {
		if c.tx.Reads(f) {
			c.read[unescape(f.Path)] = true
		}
	}
}

package delta

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
)

// ConflictKind says what another writer did. Its value is Delta's error class.
type ConflictKind string

// The kinds of conflicts.
const (
	MetadataChanged    ConflictKind = "DELTA_METADATA_CHANGED"
	ConcurrentIdentity ConflictKind = "DELTA_METADATA_CHANGED.IDENTITY" // it only gave out identity values
	ConcurrentApp      ConflictKind = "DELTA_CONCURRENT_TRANSACTION"
	ConcurrentAppend   ConflictKind = "DELTA_CONCURRENT_APPEND"
	ConcurrentDelete   ConflictKind = "DELTA_CONCURRENT_DELETE_READ"
	ConcurrentCompact  ConflictKind = "DELTA_CONCURRENT_DELETE_DELETE" // it only rearranged files that this change removes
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
		ConcurrentCompact: "compacted files that this change rewrites", ConcurrentIdentity: "gave out identity values",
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
//
// It also follows the files that those commits add and that the transaction would have read, through any
// compactions, so that the transaction can be extended to them.
type conflictChecker struct {
	tx *Transaction
	// The files that the transaction has read, and those that it removes. They are known
	// by path alone, because a new deletion vector also changes what a file holds.
	read, removed map[string]bool
	// added has the live files with rows that the transaction would have read, and has not seen.
	added map[string]*File
	// mustExtend says that the isolation level does not let the transaction ignore all those rows.
	mustExtend bool
}

func newConflictChecker(tx *Transaction) *conflictChecker {
	return &conflictChecker{tx: tx, added: map[string]*File{}}
}

// check gives the conflict between the transaction and a commit that came first, or nil.
func (c *conflictChecker) check(winner *commit) *Conflict {
	kind := c.classify(winner)
	if kind == "" {
		return nil
	}
	return &Conflict{Kind: kind, Winner: parseInfo(winner.version, winner.info)}
}

func (c *conflictChecker) classify(winner *commit) ConflictKind {
	tx := c.tx
	configures := slices.ContainsFunc(winner.domains, func(d Domain) bool { return d.Domain != rowTrackingDomain })
	if winner.protocol != nil || tx.Definition != nil && configures {
		return MetadataChanged
	}
	var ofMetadata ConflictKind
	if winner.metadata != nil {
		ofMetadata = tx.checkMetadata(winner)
	}
	if ofMetadata == MetadataChanged {
		return MetadataChanged
	}
	for _, app := range winner.apps {
		if slices.ContainsFunc(tx.Apps, func(own AppVersion) bool { return own.AppID == app.AppID }) {
			return ConcurrentApp
		}
	}
	if c.read == nil && len(winner.removes) > 0 {
		c.findFiles()
	}
	c.followAdded(winner)
	if c.mustExtend && tx.Extend == nil {
		return ConcurrentAppend
	}
	kind := c.checkRemoved(winner)
	if kind == "" && tx.enablesRowTracking() && len(winner.adds)+len(winner.removes) > 0 {
		return ConcurrentCompact // It numbers every file, so it must run again on the present ones.
	}
	// Callers retry a conflict over identity values by themselves, so it must not hide one over rows.
	return cmp.Or(kind, ofMetadata)
}

// followAdded brings the set of added files up to date with a commit.
func (c *conflictChecker) followAdded(winner *commit) {
	if c.tx.Reads == nil {
		return
	}
	moved := false
	for _, remove := range winner.removes {
		if path := unescape(remove.Path); c.added[path] != nil {
			delete(c.added, path)
			moved = true
		}
	}
	mayIgnore := c.tx.isolationLevel() == writeSerializable && gjson.Get(winner.info, "isBlindAppend").Bool()
	for _, f := range winner.adds {
		if (f.DataChange || moved) && c.tx.Reads(f) {
			c.added[unescape(f.Path)] = f
			c.mustExtend = c.mustExtend || f.DataChange && !mayIgnore
		}
	}
}

func (c *conflictChecker) checkRemoved(winner *commit) (kind ConflictKind) {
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

// takeAdded returns the files to which the transaction must be extended, and counts them as read from now on.
// If there are any, they include those that the isolation level would have let it ignore. A compaction
// may have mixed the two kinds, and an append must be seen whole or not at all.
func (c *conflictChecker) takeAdded() (files []*File) {
	if !c.mustExtend {
		return nil
	}
	if c.read == nil {
		c.findFiles()
	}
	for _, path := range slices.Sorted(maps.Keys(c.added)) {
		files = append(files, c.added[path])
		c.read[path] = true
	}
	clear(c.added)
	c.mustExtend = false
	return files
}

func (c *conflictChecker) findFiles() {
	c.read = map[string]bool{}
	c.noteRemoved()
	if c.tx.Reads == nil {
		return
	}
	for _, f := range c.tx.Base.Files {
		if c.tx.Reads(f) {
			c.read[unescape(f.Path)] = true
		}
	}
}

func (c *conflictChecker) noteRemoved() {
	c.removed = map[string]bool{}
	for _, f := range c.tx.Remove {
		c.read[unescape(f.Path)], c.removed[unescape(f.Path)] = true, true
	}
}

package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Renamer is a [Catalog] whose entries can change their names.
type Renamer interface {
	// Rename gives an entry a name that must be free. At every moment, and after a crash, the entry
	// has exactly one of its two names. A table's files stay where they are.
	Rename(ctx context.Context, entry *Entry, to Identifier) error
}

// renameJournal records a rename in progress. No store can change two files at once, so a rename takes four steps:
//
//  1. It creates the journal exclusively, under the old name. That keeps other renames of the entry out.
//  2. It creates the new entry exclusively, with the journal's ID. That is the commit: from then on,
//     whoever reads the old entry finds the journal and the new entry, and takes the old one for gone.
//  3. It deletes the old entry.
//  4. It deletes the journal.
//
// A writer of either name waits for those steps, and finishes them itself if the renamer seems to have died.
type renameJournal struct {
	Version     int    `json:"version"`
	ID          string `json:"id"`
	Namespace   string `json:"schema"`
	Name        string `json:"name"`
	ToNamespace string `json:"toSchema"`
	ToName      string `json:"toName"`
}

func (j *renameJournal) from() Identifier { return Identifier{j.Namespace, j.Name} }

func (j *renameJournal) to() Identifier { return Identifier{j.ToNamespace, j.ToName} }

func (w warehouse) journalDir() string { return store.Join(w.root, privateDir, "renames") }

func (w warehouse) journalPath(from Identifier) string {
	return store.Join(w.journalDir(), from.Namespace+"."+from.Name+".json")
}

func (w warehouse) Rename(ctx context.Context, entry *Entry, to Identifier) error {
	from := entry.Identifier
	if err := w.awaitRenames(ctx, from, to); err != nil {
		return err
	}
	journal := &renameJournal{recordVersion, rand.Text(), from.Namespace, from.Name, to.Namespace, to.Name}
	if err := writeRecord(ctx, w.files, w.journalPath(from), journal, false); errors.Is(err, fs.ErrExist) {
		return changedMeanwhile(from)
	} else if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // Stopping now would only keep other writers waiting.
	err := w.commitRename(ctx, journal, entry.Location)
	_ = w.finishRename(ctx, journal) // The outcome is settled, and the next writer can tidy up.
	return err
}

// commitRename creates the new entry. location is that of the table which the caller means.
func (w warehouse) commitRename(ctx context.Context, journal *renameJournal, location string) error {
	entry, err := w.readEntry(ctx, journal.from())
	if err != nil {
		return err
	} else if entry == nil || entry.Location != location {
		return changedMeanwhile(journal.from())
	}
	if entry.Managed {
		entry.Folder = folderOf(entry)
		if err := w.mark(ctx, renamedMarker, entry); err != nil {
			return err
		}
	}
	entry.Identifier, entry.RenameID = journal.to(), journal.ID
	if err := w.writeEntry(ctx, *entry, false); err != nil {
		return err
	}
	return w.undoIfAbandoned(ctx, journal, location)
}

// undoIfAbandoned takes a commit back if it came so late that another writer had taken the renamer for dead, and
// removed the journal. The old name then still counts, and two names must never own one folder.
func (w warehouse) undoIfAbandoned(ctx context.Context, journal *renameJournal, location string) error {
	if isOpen, err := w.isOpen(ctx, journal); isOpen || err != nil {
		return nil // The rename has committed, and nothing speaks against it.
	}
	if old, _ := w.readEntry(ctx, journal.from()); old == nil || old.Location != location {
		return nil // The other writer has finished the rename.
	}
	return cmp.Or(w.files.Delete(ctx, w.entryPath(journal.to())), changedMeanwhile(journal.from()))
}

// isOpen reports whether a journal is still in place.
func (w warehouse) isOpen(ctx context.Context, journal *renameJournal) (bool, error) {
	stored, err := readRecord[renameJournal](ctx, w.files, w.journalPath(journal.from()))
	return stored != nil && stored.ID == journal.ID, err
}

// finishRename completes a rename that has committed, and abandons any other.
func (w warehouse) finishRename(ctx context.Context, journal *renameJournal) error {
	committed, err := w.hasCommitted(ctx, journal)
	if err != nil {
		return err
	}
	// If another writer has finished it already, the old name may have a new entry.
	if isOpen, err := w.isOpen(ctx, journal); !isOpen {
		return err
	}
	if committed {
		if err := w.files.Delete(ctx, w.entryPath(journal.from())); err != nil {
			return err
		}
	}
	return w.files.Delete(ctx, w.journalPath(journal.from()))
}

func (w warehouse) hasCommitted(ctx context.Context, journal *renameJournal) (bool, error) {
	if CheckName(journal.ToNamespace) != nil || CheckName(journal.ToName) != nil {
		return false, fault.New("CORRUPTED_CATALOG_ENTRY", "%s names no table", w.journalPath(journal.from()))
	}
	renamed, err := w.readEntry(ctx, journal.to())
	return renamed != nil && renamed.RenameID == journal.ID, err
}

// isRenamed reports whether the entry of a name is only what an unfinished rename has left.
func (w warehouse) isRenamed(ctx context.Context, id Identifier) (bool, error) {
	journal, err := readRecord[renameJournal](ctx, w.files, w.journalPath(id))
	if journal == nil {
		return false, err
	}
	return w.hasCommitted(ctx, journal)
}

// awaitRenames returns once the renames from and to the given names have been finished.
func (w warehouse) awaitRenames(ctx context.Context, names ...Identifier) error {
	pending, err := w.listRecords(ctx, w.journalDir())
	if err != nil {
		return err
	}
	for _, name := range pending {
		journal, err := readRecord[renameJournal](ctx, w.files, store.Join(w.journalDir(), name+".json"))
		if err != nil {
			return err
		}
		for _, id := range names {
			if journal == nil || id != journal.from() && id != journal.to() {
				continue
			}
			if err := w.awaitRename(ctx, journal); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitRename gives a renamer some time, and then takes it for dead.
func (w warehouse) awaitRename(ctx context.Context, journal *renameJournal) error {
	const pause = 20 * time.Millisecond
	patience := 20 * time.Second
	if store.IsLocal(w.root) {
		patience = 5 * time.Second
	}
	for start := time.Now(); ; {
		file, err := w.files.Stat(ctx, w.journalPath(journal.from()))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		if max(time.Since(file.Modified), time.Since(start)) > patience { // The store's clock may be ahead.
			return w.finishRename(ctx, journal)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// CheckUnmoved fails if an entry's name no longer stands for the same files. A statement that has loaded
// the entry must ask before it replaces or drops it, as those files may now belong to another name.
func CheckUnmoved(ctx context.Context, tables Catalog, entry *Entry) error {
	stored, err := tables.Load(ctx, entry.Identifier)
	if err == nil && (stored == nil || stored.Location != entry.Location) {
		return changedMeanwhile(entry.Identifier)
	}
	return err
}

func changedMeanwhile(id Identifier) error {
	return fault.New("TABLE_OR_VIEW_NOT_FOUND", "another statement has just renamed or dropped %q", id)
}

package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// A marker is an empty file that explains a managed table's folder for which the catalog has no entry of the same
// name. Its kind is the folder under _shoal that holds it.
const (
	// The table is being created or dropped. After a crash, this tells the warehouse's own leftovers from others' files.
	unnamedMarker = "unnamed"
	// The folder belongs to a table that has been renamed, even if it is empty.
	renamedMarker = "renamed"
)

func (w warehouse) markerPath(kind string, entry *Entry) string {
	return store.Join(w.root, privateDir, kind, folderOf(entry))
}

// needsMarker is false for a folder with a random name, which no later table will want.
func needsMarker(entry *Entry) bool { return !strings.Contains(entry.Folder, "-") }

func (w warehouse) mark(ctx context.Context, kind string, entry *Entry) error {
	if !needsMarker(entry) {
		return nil
	}
	return store.WriteFile(ctx, w.files, w.markerPath(kind, entry), nil, store.Replace)
}

func (w warehouse) CreateManaged(ctx context.Context, entry *Entry, isLeftover LeftoverTest, create func() error) error {
	isTaken, err := w.isTaken(ctx, entry, isLeftover)
	if err != nil {
		return err
	} else if isTaken {
		entry.Folder = folderOf(entry) + "-" + strings.ToLower(rand.Text()[:8])
		entry.Location = store.Join(w.root, entry.Folder)
	}
	return w.whileUnnamed(ctx, entry, create)
}

// isTaken reports whether a new table must leave the folder of its name to the warehouse's own files. Those may be a
// renamed table's, or their writer may be slow rather than dead, and about to record them. It fails for others' files.
func (w warehouse) isTaken(ctx context.Context, entry *Entry, isLeftover LeftoverTest) (bool, error) {
	if _, err := w.files.Stat(ctx, w.markerPath(renamedMarker, entry)); !errors.Is(err, fs.ErrNotExist) {
		return true, err
	}
	occupied := w.checkVacant(ctx, entry, isLeftover)
	if occupied == nil {
		return false, nil
	}
	if _, err := w.files.Stat(ctx, w.markerPath(unnamedMarker, entry)); err != nil {
		return true, occupied
	}
	return true, nil
}

// checkVacant makes sure that a later DROP deletes only what the table itself has stored.
func (w warehouse) checkVacant(ctx context.Context, entry *Entry, isLeftover LeftoverTest) error {
	files, err := w.files.List(ctx, entry.Location, store.ListOptions{Recursive: true})
	for _, file := range files {
		if below, _ := store.Rel(entry.Location, file.Path); !isLeftover(below, file) {
			return fault.New("LOCATION_ALREADY_EXISTS", "cannot make the table %q, because its folder already holds %s; "+
				"move that away, or adopt the folder with LOCATION", entry.Name, file.Path)
		}
	}
	return err
}

// whileUnnamed keeps the table's marker in place during work, and afterwards if work failed and left files.
func (w warehouse) whileUnnamed(ctx context.Context, entry *Entry, work func() error) error {
	if !needsMarker(entry) {
		return work()
	}
	if err := w.mark(ctx, unnamedMarker, entry); err != nil {
		return err
	}
	err := work()
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		left, listErr := w.files.List(ctx, entry.Location, store.ListOptions{Recursive: true})
		if len(left) > 0 || listErr != nil {
			return err
		}
	}
	_ = w.files.Delete(ctx, w.markerPath(unnamedMarker, entry)) // A marker that stays does no harm.
	return err
}

package catalog

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// While a managed table is being created or dropped, and once it has been renamed, its folder has
// files but the catalog has no entry of the folder's name. An empty marker file in _shoal/unnamed
// says so. The marker tells the warehouse's own files from those that someone else put there.
func (w warehouse) markerPath(entry *Entry) string {
	return store.Join(w.root, privateDir, "unnamed", folderOf(entry))
}

// needsMarker is false for a folder with a random name, which no later table will want.
func needsMarker(entry *Entry) bool { return !strings.Contains(entry.Folder, "-") }

func (w warehouse) mark(ctx context.Context, entry *Entry) error {
	if !needsMarker(entry) {
		return nil
	}
	return store.WriteFile(ctx, w.files, w.markerPath(entry), nil, store.Replace)
}

func (w warehouse) CreateManaged(ctx context.Context, entry *Entry, isLeftover LeftoverTest, create func() error) error {
	if occupied := w.checkVacant(ctx, entry, isLeftover); occupied != nil {
		if _, err := w.files.Stat(ctx, w.markerPath(entry)); err != nil {
			return occupied
		}
		// The files are the warehouse's own, but must stay: they may be a renamed table's, or their writer
		// may be slow rather than dead, and about to record them. The new table gets a folder beside them.
		entry.Folder = folderOf(entry) + "-" + strings.ToLower(rand.Text()[:8])
		entry.Location = store.Join(w.root, entry.Folder)
	}
	return w.whileUnnamed(ctx, entry, create)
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
	if err := w.mark(ctx, entry); err != nil {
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
	_ = w.files.Delete(ctx, w.markerPath(entry)) // A marker that stays does no harm.
	return err
}

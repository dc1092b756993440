package catalog

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// While a managed table is being created or dropped, its folder has files but the catalog has no
// entry for them. An empty marker file in _shoal/unnamed says so. After a crash, the marker tells
// the warehouse's own leftovers from files that someone else put there.
func (w warehouse) markerPath(entry *Entry) string {
	return store.Join(w.root, privateDir, "unnamed", entry.Name)
}

func (w warehouse) CreateManaged(ctx context.Context, entry *Entry, isLeftover LeftoverTest, create func() error) error {
	if occupied := w.checkVacant(ctx, entry, isLeftover); occupied != nil {
		if _, err := w.files.Stat(ctx, w.markerPath(entry)); err != nil {
			return occupied
		}
		// The files are the warehouse's own, but must stay: their writer may be slow rather than dead,
		// and about to record them. The new table gets a folder beside them.
		entry.Folder = entry.Name + "-" + strings.ToLower(rand.Text()[:8])
		entry.Location = store.Join(store.Dir(entry.Location), entry.Folder)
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
	if entry.Folder != "" { // No later table will want a folder with a random name.
		return work()
	}
	marker := w.markerPath(entry)
	if err := store.WriteFile(ctx, w.files, marker, nil, store.Replace); err != nil {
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
	_ = w.files.Delete(ctx, marker) // A marker that stays does no harm.
	return err
}

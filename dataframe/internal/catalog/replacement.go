package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Replacement lets a table of plain files change its rows and its columns in one step, though the
// folder holds the one and the catalog the other. The entry gets its Replacement before the folder's
// write commits, and that commit then decides which of the two definitions counts.
type Replacement struct {
	// FilePrefix starts the names of the write's files, of which there is at least one.
	FilePrefix string `json:"filePrefix"`
	Entry      Entry  `json:"entry"`
}

// Current returns the definition that counts: that of the entry's Replacement if its write has
// committed, and otherwise the entry's own.
func (e *Entry) Current(ctx context.Context, files store.Store) (*Entry, error) {
	if e == nil || e.Replacement == nil {
		return e, nil
	}
	listing, err := folder.List(ctx, format.Input{Store: files}, []string{e.Location}, nil)
	if err != nil && !fault.HasClass(err, "PATH_NOT_FOUND") {
		return nil, err
	}
	isNew := func(file store.Entry) bool { return strings.HasPrefix(store.Base(file.Path), e.Replacement.FilePrefix) }
	current := *e
	current.Replacement = nil
	if err == nil && slices.ContainsFunc(listing.Entries(), isNew) {
		current = e.Replacement.Entry
		current.Identifier, current.Folder, current.Location = e.Identifier, e.Folder, e.Location
		current.Unsaved = true
	}
	return &current, nil
}

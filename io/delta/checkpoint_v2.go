package delta

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/io/store"
)

// A V2 checkpoint keeps its file actions in sidecars, which are Parquet files in a folder of their own.
// Shoal gives it the classic name. Then only one of two racing writers succeeds, and a reader that
// lacks the feature still finds the protocol that tells it so.

const sidecarFolder = "_sidecars"

func (d *Definition) wantsV2Checkpoints() bool {
	return strings.EqualFold(d.Property(checkpointPolicy), "v2")
}

func (t *Table) sidecarPath(s sidecar) string { return locate(t.inLog(sidecarFolder), s.Path) }

// writeV2Checkpoint writes the sidecars first, in parallel, so that no checkpoint ever names a missing one.
// After a failure they stay for the log's clean-up, because the checkpoint may yet have been written.
func (s *Snapshot) writeV2Checkpoint(ctx context.Context, path string) (actions int, err error) {
	t := s.Table
	parts := (len(s.Files) + len(s.Tombstones) + checkpointGroupRows - 1) / checkpointGroupRows
	sidecars, counts := make([]store.Entry, parts), make([]int, parts)
	err = store.Each(counts, func(i, _ int) (err error) {
		path := t.inLog(sidecarFolder + "/" + uuid.NewString() + ".parquet")
		counts[i], err = t.writeActions(ctx, path, metadataColumn, func(add addAction) {
			s.eachFileAction(add, partOf(s.Files, i, parts), partOf(s.Tombstones, i, parts))
		})
		if err == nil {
			sidecars[i], err = t.store.Stat(ctx, path)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	actions, err = t.writeActions(ctx, path, len(checkpointSchema()), func(add addAction) {
		add(checkpointMetadataColumn, number(s.Version))
		s.eachTableAction(add)
		for _, file := range sidecars {
			add(sidecarColumn, value{Text: store.Base(file.Path)}, number(file.Size), number(file.Modified.UnixMilli()))
		}
	})
	for _, count := range counts {
		actions += count
	}
	return actions, err
}

// partOf cuts items into equal parts, and returns one of them.
func partOf[T any](items []T, part, parts int) []T {
	return items[len(items)*part/parts : len(items)*(part+1)/parts]
}

// sidecarGrace protects the sidecars of a checkpoint that is still being written.
const sidecarGrace = 24 * time.Hour

// cleanSidecars deletes the old sidecars that no checkpoint names. oldest is when the oldest checkpoint was written.
func (t *Table) cleanSidecars(ctx context.Context, oldest time.Time) error {
	sidecars, err := t.store.List(ctx, t.inLog(sidecarFolder), store.ListOptions{})
	if err != nil {
		return err
	}
	// Checkpoints may share sidecars, so all must be read. That waits until a day's worth can go.
	isOverdue := func(file store.Entry) bool { return oldest.Sub(file.Modified) > sidecarGrace }
	if !slices.ContainsFunc(sidecars, isOverdue) {
		return nil
	}
	named, err := t.namedSidecars(ctx)
	if err != nil {
		return err
	}
	return store.Each(sidecars, func(_ int, file store.Entry) error {
		if file.IsDir || named[store.Base(file.Path)] || time.Since(file.Modified) < sidecarGrace {
			return nil
		}
		return t.store.Delete(ctx, file.Path)
	})
}

// namedSidecars is the set of the names of the sidecars that the log's checkpoints refer to.
func (t *Table) namedSidecars(ctx context.Context) (map[string]bool, error) {
	l, err := t.list(ctx, 0)
	if err != nil {
		return nil, err
	}
	found := make([][]sidecar, len(l.checkpoints))
	err = store.Each(l.checkpoints, func(i int, parts []logFile) error {
		if len(parts) > 1 { // A checkpoint in several parts is a classic one.
			return nil
		}
		var top actions
		err := t.readParts(ctx, []store.Entry{parts[0].Entry}, &top)
		found[i] = top.sidecars
		if errors.Is(err, fs.ErrNotExist) { // Another writer has just cleaned it.
			return nil
		}
		return err
	})
	named := map[string]bool{}
	for _, s := range slices.Concat(found...) {
		named[store.Base(t.sidecarPath(s))] = true
	}
	return named, err
}

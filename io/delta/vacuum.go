package delta

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// VacuumOptions say what [Table.Vacuum] keeps.
type VacuumOptions struct {
	Retain *time.Duration // nil is the table's delta.deletedFileRetentionDuration
	Unsafe bool           // allows a shorter time than that, which can delete the files of a running write
	DryRun bool
}

// Vacuum deletes the data files that no version within the retention needs, and returns them. It deletes only Parquet
// files, deletion vectors and killed writers' temporary files. It follows no link, and spares hidden folders and nested tables.
func (t *Table) Vacuum(ctx context.Context, options VacuumOptions) ([]store.Entry, error) {
	began := time.Now()
	s, err := t.Latest(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := s.retention(options); err != nil {
		return nil, err
	}
	entries, err := t.store.List(ctx, t.dir, store.ListOptions{Recursive: true})
	if err != nil {
		return nil, err
	}
	// The log is read again, so that a listed file whose commit came during the listing is known.
	if s, err = t.Latest(ctx); err != nil {
		return nil, err
	}
	retention, err := s.retention(options)
	if err != nil {
		return nil, err
	}
	expired := began.Add(-retention)
	usage, err := s.usage(ctx, expired)
	if err != nil {
		return nil, err
	}
	garbage := slices.DeleteFunc(s.dataFiles(entries), func(e store.Entry) bool {
		needed, tracked := usage.byPath[e.Path]
		name := store.Base(e.Path)
		return needed || usage.absolute[name] || !tracked && (usage.names[name] || !e.Modified.Before(expired))
	})
	if garbage, err = t.spareRetainedChanges(ctx, garbage, expired); err != nil {
		return nil, err
	}
	if options.DryRun {
		return garbage, nil
	}
	if err := store.Each(garbage, func(_ int, e store.Entry) error { return t.store.Delete(ctx, e.Path) }); err != nil {
		return nil, err
	}
	t.removeEmptyFolders(ctx, garbage)
	return garbage, nil
}

func (s *Snapshot) retention(options VacuumOptions) (time.Duration, error) {
	least, err := s.Period(DeletedFileRetention)
	if err = cmp.Or(s.CheckWritable(), err); err != nil || options.Retain == nil {
		return least, err
	}
	if *options.Retain < 0 || *options.Retain < least && !options.Unsafe {
		return 0, fault.New("DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT",
			"a retention under the table's %g hours can delete files that a running "+
				"query or write needs; if none is running, set delta.retention_check to false", least.Hours())
	}
	return *options.Retain, nil
}

// fileUsage says which of the files that the log knows are still needed.
type fileUsage struct {
	byPath map[string]bool
	// The bare names of the needed ones, since a listing may spell a path otherwise than the log: in
	// another letter case on some disks, or through a link where the log's path is absolute.
	names, absolute map[string]bool
}

func (f fileUsage) note(path string, needed, absolute bool) {
	f.byPath[path] = f.byPath[path] || needed
	if needed {
		name := store.Base(path)
		f.names[name] = true
		if absolute {
			f.absolute[name] = true
		}
	}
}

func (s *Snapshot) usage(ctx context.Context, expired time.Time) (_ fileUsage, err error) {
	t := s.Table
	usage := fileUsage{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	note := func(uri string, dv *DeletionVector, needed bool) {
		deleted, failed := t.vectorPath(dv)
		err = cmp.Or(err, failed)
		usage.note(t.Locate(uri), needed, isAbsolute(uri))
		if deleted != "" {
			usage.note(deleted, needed, dv.StorageType == "p")
		}
	}
	for _, f := range s.Files {
		note(f.Path, f.DeletionVector, true)
	}
	dropped, failed := s.droppedTombstones(ctx, expired)
	for _, r := range slices.Concat(s.Tombstones, dropped) {
		note(r.Path, r.DeletionVector, r.DeletionTimestamp > expired.UnixMilli())
	}
	return usage, cmp.Or(err, failed)
}

// droppedTombstones reads from the commits the tombstones that checkpoints no longer keep.
// They matter only for a retention that is longer than the table's own.
func (s *Snapshot) droppedTombstones(ctx context.Context, expired time.Time) ([]*Tombstone, error) {
	own, _ := s.Period(DeletedFileRetention)
	dropped := time.Now().Add(-own)
	if dropped.Sub(expired) < time.Minute {
		return nil, nil
	}
	return collectSince(ctx, s.Table, expired, func(c *commit) []*Tombstone { return c.removes })
}

// spareRetainedChanges takes out of garbage the change data files of the versions within the retention.
// Such a file is older than its commit, and no snapshot lists it.
func (t *Table) spareRetainedChanges(ctx context.Context, garbage []store.Entry, expired time.Time) ([]store.Entry, error) {
	isChangeData := func(e store.Entry) bool { return strings.HasPrefix(e.Path, t.dir+"/"+ChangeDataFolder+"/") }
	if !slices.ContainsFunc(garbage, isChangeData) {
		return garbage, nil
	}
	changes, err := collectSince(ctx, t, expired, func(c *commit) []*File { return c.changes })
	needed := map[string]bool{}
	for _, f := range changes {
		needed[store.Base(t.Locate(f.Path))] = true
	}
	return slices.DeleteFunc(garbage, func(e store.Entry) bool { return needed[store.Base(e.Path)] }), err
}

// collectSince gathers some actions from each commit that was made since a time.
func collectSince[T any](ctx context.Context, t *Table, since time.Time, pick func(*commit) []T) ([]T, error) {
	l, err := t.list(ctx, 0)
	if err != nil {
		return nil, err
	}
	commits := slices.DeleteFunc(l.commits, func(f logFile) bool { return f.Modified.Before(since) })
	found := make([][]T, len(commits))
	err = store.Each(commits, func(i int, file logFile) error {
		c, err := t.readCommit(ctx, file.version)
		if err == nil {
			found[i] = pick(c)
		}
		return err
	})
	return slices.Concat(found...), err
}

// temporaryName matches the name that a file on disk has while it is being written.
var temporaryName = regexp.MustCompile(`^\.[A-Z2-7]{26,}\.tmp$`)

// dataFiles keeps the entries that could be the table's own data.
func (s *Snapshot) dataFiles(entries []store.Entry) []store.Entry {
	dir, nested := s.Table.dir, map[string]bool{}
	for _, e := range entries {
		if at := strings.LastIndex(e.Path, "/"+logFolder+"/"); at > len(dir) {
			nested[e.Path[:at]] = true
		}
	}
	return slices.DeleteFunc(entries, func(e store.Entry) bool {
		name := store.Base(e.Path)
		isData := strings.HasSuffix(name, ".parquet") || strings.HasPrefix(name, "deletion_vector_") && strings.HasSuffix(name, ".bin")
		path := e.Path
		if temporaryName.MatchString(name) { // Its own name is hidden, so only its folders count.
			isData, path = true, strings.TrimSuffix(store.Dir(path), "/"+logFolder)
		}
		for ; isData && len(path) > len(dir); path = store.Dir(path) {
			name := store.Base(path)
			hidden := name[0] == '.' || name[0] == '_' && name != ChangeDataFolder && !strings.Contains(name, "=")
			isData = !hidden && !nested[path]
		}
		return !isData || e.IsLink || e.IsDir
	})
}

func (t *Table) removeEmptyFolders(ctx context.Context, deleted []store.Entry) {
	if !store.IsLocal(t.dir) {
		return
	}
	for _, e := range deleted {
		dir := store.Dir(e.Path)
		for len(dir) > len(t.dir) && t.store.Delete(ctx, dir) == nil { // one that holds anything stays
			dir = store.Dir(dir)
		}
	}
}

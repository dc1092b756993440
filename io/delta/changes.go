package delta

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// ChangeDataFolder, below a table's own folder, holds its change data files.
const ChangeDataFolder = "_change_data"

// The columns that the change data feed has after the table's own. A change data file stores only the first.
const (
	ChangeTypeColumn      = "_change_type"
	CommitVersionColumn   = "_commit_version"
	CommitTimestampColumn = "_commit_timestamp"
)

// ChangeType says what happened to a row.
type ChangeType string

// The values of [ChangeTypeColumn].
const (
	Insert          ChangeType = "insert"
	Delete          ChangeType = "delete"
	UpdatePreimage  ChangeType = "update_preimage"
	UpdatePostimage ChangeType = "update_postimage"
)

// Change is some rows of one file, which one commit changed.
type Change struct {
	File *File
	Type ChangeType // empty for a change data file, which has the type of each row
	// Rows has the positions of the changed rows. If it is nil, all changed that the file's deletion vector leaves.
	Rows *roaring64.Bitmap

	Version int64
	Time    time.Time
}

// Feed is the changes of a range of versions, oldest first.
type Feed struct {
	Definition *Definition // by which all the files can be read
	Changes    []Change
}

// Feed lists the changes from one version to another, both included. An end past the snapshot's version stands for that.
//
// The feed has the snapshot's columns. It has those of the last version in the range if the table
// maps its columns, or if the snapshot's columns cannot hold that version's rows.
func (s *Snapshot) Feed(ctx context.Context, start, end int64) (*Feed, error) {
	switch {
	case start < 0 || end < start:
		return nil, fault.New("DELTA_INVALID_CDC_RANGE", "there are no versions from %d to %d", start, end)
	case start > s.Version:
		return nil, fault.New("DELTA_CDC_START_VERSION_AFTER_LATEST",
			"the changes cannot start at version %d, as the newest is %d", start, s.Version)
	}
	reader, err := s.Table.newFeedReader(ctx, start)
	if err != nil {
		return nil, err
	}
	commits := make([]*commit, min(end, s.Version)-start+1)
	err = store.Each(commits, func(i int, _ *commit) (err error) {
		if commits[i], err = s.Table.readCommit(ctx, start+int64(i)); errors.Is(err, fs.ErrNotExist) {
			return fault.New("DELTA_VERSION_NOT_FOUND", "the log of %s no longer has version %d", s.Table.dir, start+int64(i))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	feed := new(Feed)
	var steps []fileStep
	for _, c := range commits {
		more, err := reader.read(c)
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	feed.Definition = &reader.state.Definition
	if !s.MapsColumns() && s.canRead(feed.Definition, false) {
		feed.Definition = &s.Definition
	}
	if err := feed.Definition.CheckFeedColumns(); err != nil {
		return nil, err
	}
	feed.Changes, err = s.Table.resolve(ctx, steps)
	return feed, err
}

// ImpliedChanges lists the changes that a reader infers from added and removed files, in a commit without change data files.
func (t *Table) ImpliedChanges(ctx context.Context, added, removed []*File) ([]Change, error) {
	return t.resolve(ctx, impliedSteps(added, removed))
}

// fileStep is a change whose rows are not known yet, if the commit only gave the file another deletion vector.
type fileStep struct {
	Change
	before *File // the file with its earlier vector; otherwise nil
}

func impliedSteps(added, removed []*File) (steps []fileStep) {
	gone := make(map[string]*File, len(removed))
	for _, f := range removed {
		gone[unescape(f.Path)] = f
	}
	for _, f := range added {
		steps = append(steps, fileStep{Change{File: f, Type: Insert}, gone[unescape(f.Path)]})
		delete(gone, unescape(f.Path))
	}
	for _, f := range removed {
		if gone[unescape(f.Path)] != nil {
			steps = append(steps, fileStep{Change: Change{File: f, Type: Delete}})
		}
	}
	return steps
}

// resolve compares the deletion vectors of each step that has two. A RESTORE can bring rows back as well as delete them.
func (t *Table) resolve(ctx context.Context, steps []fileStep) ([]Change, error) {
	changes := make([][]Change, len(steps))
	err := store.Each(steps, func(i int, step fileStep) error {
		if step.before == nil {
			changes[i] = []Change{step.Change}
			return nil
		}
		before, err := t.DeletedRows(ctx, step.before)
		if err != nil {
			return err
		}
		after, err := t.DeletedRows(ctx, step.File)
		if err != nil {
			return err
		}
		deleted, restored := step.Change, step.Change
		deleted.Type, deleted.Rows = Delete, roaring64.AndNot(after, before)
		restored.Type, restored.Rows = Insert, roaring64.AndNot(before, after)
		changes[i] = slices.DeleteFunc([]Change{deleted, restored}, func(c Change) bool { return c.Rows.IsEmpty() })
		return nil
	})
	return slices.Concat(changes...), err
}

// feedReader follows a table through consecutive commits.
type feedReader struct {
	state *Snapshot           // has the definition so far, and no files
	files map[fileKey]*File   // a remove action may say less of a file than the action that added it
	times map[int64]time.Time // of the log's files, by version
}

func (t *Table) newFeedReader(ctx context.Context, start int64) (*feedReader, error) {
	log, err := t.timeline(ctx)
	if err != nil {
		return nil, err
	}
	base := t.Empty()
	if start > 0 {
		// If the log begins at start, that version itself is the best that is known of the one before.
		if base, err = t.At(ctx, min(start, max(start-1, log.first()))); err != nil {
			return nil, err
		}
	}
	r := &feedReader{
		state: &Snapshot{Table: t, Version: base.Version, Definition: base.Definition},
		files: make(map[fileKey]*File, len(base.Files)),
		times: make(map[int64]time.Time, len(log.commits)),
	}
	for _, f := range base.Files {
		r.files[f.key()] = f
	}
	for _, file := range log.commits {
		r.times[file.version] = file.Modified
	}
	return r, nil
}

// read returns the changes of the next commit.
func (r *feedReader) read(c *commit) (steps []fileStep, err error) {
	if err := r.redefine(c); err != nil {
		return nil, err
	}
	if !r.state.Enabled(ChangeDataFeed) {
		return nil, fault.New("DELTA_MISSING_CHANGE_DATA",
			"the changes of version %d were not recorded; start from a version in which the property %s is true",
			c.version, ChangeDataFeed)
	}
	withChangeData := actions{info: c.info, adds: slices.Concat(c.adds, c.changes), removes: c.removes}
	r.state.PartitionZones().tagFiles(&commit{actions: withChangeData})

	var added, removed []*File
	for _, remove := range c.removes {
		if remove.DataChange {
			removed = append(removed, r.fileOf(remove))
		}
		delete(r.files, remove.key())
	}
	for _, add := range c.adds {
		if add.DataChange {
			added = append(added, add)
		}
		r.files[add.key()] = add
	}
	for _, f := range c.changes {
		steps = append(steps, fileStep{Change: Change{File: f}})
	}
	if steps == nil {
		steps = impliedSteps(added, removed)
	}

	at := r.times[c.version]
	if stamp := parseInfo(c.version, c.info).Time; !stamp.IsZero() {
		at = stamp
	}
	for i := range steps {
		steps[i].Version, steps[i].Time = c.version, at
	}
	return steps, nil
}

func (r *feedReader) fileOf(remove *Tombstone) *File {
	if f := r.files[remove.key()]; f != nil {
		return f
	}
	return &File{Path: remove.Path, PartitionValues: remove.PartitionValues, Size: remove.Size, DeletionVector: remove.DeletionVector}
}

// redefine applies a commit's definition, and fails if earlier rows cannot be read by it.
func (r *feedReader) redefine(c *commit) error {
	if c.metadata == nil && c.protocol == nil {
		return nil
	}
	before := r.state
	after, err := before.after([]*commit{{version: c.version, actions: actions{protocol: c.protocol, metadata: c.metadata}}})
	if err != nil {
		return err
	}
	r.state = after
	onlyAlters := len(c.adds)+len(c.removes) == 0
	if before.Exists() && !after.canRead(&before.Definition, onlyAlters) {
		return fault.New("DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_SCHEMA_CHANGE",
			"version %d replaced the table's columns or partitions; read the changes before it and those after it separately", c.version)
	}
	return nil
}

// canRead reports whether the files of an earlier definition give their right values under d. With
// mayDrop, d may have dropped some of their columns.
func (d *Definition) canRead(earlier *Definition, mayDrop bool) bool {
	samePartitions := slices.Equal(d.Partitions().PhysicalNames(), earlier.Partitions().PhysicalNames())
	return samePartitions && d.Columns.canRead(earlier.Columns, mayDrop && earlier.MapsColumns())
}

func (all Columns) canRead(earlier Columns, mayDrop bool) bool {
	names := all.PhysicalNames()
	for _, old := range earlier {
		at := slices.Index(names, old.PhysicalName())
		if at < 0 && mayDrop && all.Index(old.Name) < 0 {
			continue
		} else if at < 0 {
			return false
		}
		c := all[at]
		holdsType := c.Type.Equal(old.Type) || (&Column{Type: old.Type}).Widen(c.Type) == nil
		if !holdsType || !c.Children.canRead(old.Children, mayDrop) {
			return false
		}
	}
	return true
}

// CheckFeedColumns refuses a table that has a column with the name of one of the change data feed's.
func (d *Definition) CheckFeedColumns() error {
	for _, name := range []string{ChangeTypeColumn, CommitVersionColumn, CommitTimestampColumn} {
		if d.Columns.Index(name) >= 0 {
			return fault.New("DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS",
				"the change data feed needs the name of the column %s; rename the column, or set %s to false", name, ChangeDataFeed)
		}
	}
	return nil
}

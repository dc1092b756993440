package folder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Mode says what a write does about the files that a folder already has.
type Mode uint8

// The modes.
const (
	ErrorIfExists Mode = iota
	Ignore
	Append
	Overwrite
	OverwritePartitions // replaces only the partitions that get new rows
)

const (
	abandonedAfter = 24 * time.Hour // after this long without a change, a staging folder's writer is presumed dead
	emptyMark      = "-empty."      // in the name of a file that only carries a schema
	successMarker  = "_SUCCESS"
)

// Target says where and how to write.
type Target struct {
	Dir         string // as the user wrote it
	Format      string
	Mode        Mode
	PartitionBy []string
	// Clear has OverwritePartitions also replace, whether or not they get new rows, the
	// partitions in which all these columns have these values. NULL is "".
	Clear map[string]string
	// Padded names the partition columns whose values are the same with and without spaces at their end.
	Padded []string
	// MarksSuccess has the write end by making the empty file _SUCCESS, for which schedulers and later jobs wait.
	MarksSuccess bool
}

// unpadded is a partition column's value as it is compared.
func (t *Target) unpadded(column, value string) string {
	if slices.ContainsFunc(t.Padded, func(padded string) bool { return strings.EqualFold(padded, column) }) {
		return strings.TrimRight(value, " ")
	}
	return value
}

// clears reports whether a file lies in one of the partitions that Clear names.
func (t *Target) clears(name string) bool {
	columns, values := partitionsIn(folderOf(name))
	for column, value := range t.Clear {
		at := slices.IndexFunc(columns, func(c string) bool { return strings.EqualFold(c, column) })
		if at < 0 || t.unpadded(column, values[at]) != t.unpadded(column, value) {
			return false
		}
	}
	return len(t.Clear) > 0
}

// Write is a write in progress. Begin makes one. Tasks then put their files under Staging, where no reader looks,
// in their partitions' folders and with names that start with Prefix. Commit publishes those files all at once
// through a journal (see journal.go), and Abort discards them. Only the driver holds a Write, in one goroutine.
type Write struct {
	Dir     string // canonical
	Staging string
	Prefix  string
	Skipped bool // the mode is Ignore and the folder has files: there is nothing to do

	store     store.Store
	target    Target
	id        string
	seen      map[string]bool // the data files at Begin
	isNew     bool            // Dir did not exist
	journaled bool            // a journal may name the staged files, which are then no longer ours to delete
}

// Begin checks that the write may go ahead, and finishes any that was interrupted. Call it before
// the query's inputs are listed if they may include the target, and defer Abort.
func Begin(ctx context.Context, s store.Store, target Target) (*Write, error) {
	if target.Dir == "" {
		return nil, fault.New("INVALID_PATH", "the path to write to is empty")
	}
	dir, err := store.Canonical(target.Dir)
	if err != nil {
		return nil, err
	}
	id := uuid.NewString()
	w := &Write{
		Dir: dir, Staging: stagingPath(dir, id), Prefix: "part-" + id,
		store: s, target: target, id: id, seen: map[string]bool{},
	}
	entry, err := s.Stat(ctx, dir)
	w.isNew = errors.Is(err, fs.ErrNotExist)
	if err != nil && !w.isNew {
		return nil, err
	}
	if err == nil && !entry.IsDir {
		w.Skipped = target.Mode == Ignore
		if w.Skipped {
			return w, nil
		}
		return nil, fault.New("PATH_ALREADY_EXISTS", "%s is a file, and a write makes a folder of files; choose another path", dir)
	}
	if err := refuseDelta(ctx, s, dir, enclosingFolders(dir)); err != nil {
		return nil, err
	}
	existing, _, err := w.inspect(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range existing {
		w.seen[name] = true
	}
	return w, nil
}

// enclosingFolders lists dir and all above it, also by way of links.
func enclosingFolders(dir string) []string {
	all := []string{dir}
	for i := 0; i < len(all); i++ {
		next := []string{store.Dir(all[i])}
		if store.IsLocal(dir) {
			if resolved, err := filepath.EvalSymlinks(all[i]); err == nil {
				next = append(next, filepath.ToSlash(resolved))
			}
		}
		for _, p := range next {
			if !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

// inspect finishes any interrupted write, and checks that the mode allows this one. It returns
// the folder's data files of the target's format, and the number of the folder's last write.
func (w *Write) inspect(ctx context.Context) (existing []string, last uint64, err error) {
	v, err := takeSnapshot(ctx, w.store, w.Dir, nil)
	if err != nil {
		return nil, 0, err
	}
	for _, j := range v.pending {
		if err := j.finish(ctx, w.store); err != nil {
			return nil, 0, err
		}
	}
	foreign := v.links
	for _, f := range v.files {
		below, ok := store.Rel(w.Dir, f.name)
		names := strings.Split(below, "/")
		switch at := slices.IndexFunc(names, IsHidden); {
		case !ok:
		case at >= 0 && names[at] == deltaLog && isInLog(f.name):
			return nil, 0, deltaError(w.Dir, store.Join(w.Dir, names[:at]...))
		case at >= 0:
		case writtenFormatOf(below) != strings.ToLower(w.target.Format) || !arePartitions(names[:len(names)-1]):
			foreign = append(foreign, f.name)
		default:
			existing = append(existing, below)
		}
	}
	return existing, v.head, w.checkMode(existing, foreign)
}

// checkMode applies the mode to the folder's files. The foreign files are those that are not the table's own.
func (w *Write) checkMode(existing, foreign []string) error {
	switch mode := w.target.Mode; {
	case len(existing)+len(foreign) == 0:
	case mode == ErrorIfExists:
		return fault.New("PATH_ALREADY_EXISTS", "%s already has files; set the mode to overwrite or append", w.Dir)
	case mode == Ignore:
		w.Skipped = true
	case mode != Append && len(foreign) > 0:
		return fault.New("UNSUPPORTED_OVERWRITE.PATH",
			"will not overwrite %s: it holds %s, which is not one of a table's %s files; "+
				"move that away, or write to a folder of its own", w.Dir, foreign[0], w.target.Format)
	case mode != Overwrite:
		if at := slices.IndexFunc(foreign, w.isPartOfOtherTable); at >= 0 {
			return fault.New("CONFLICTING_DIRECTORY_STRUCTURES",
				"will not add %s files to %s: it holds %s, and a folder of two formats can be read as neither",
				w.target.Format, w.Dir, foreign[at])
		}
		for _, name := range existing {
			if columns, _ := partitionsIn(folderOf(name)); !isPlaceholder(name) && !sameColumns(columns, w.target.PartitionBy) {
				return fault.New("CONFLICTING_PARTITION_COLUMN_NAMES",
					"%s is partitioned by %v, and this write by %v", w.Dir, columns, w.target.PartitionBy)
			}
		}
	}
	return nil
}

// isPartOfOtherTable is true of a file that Shoal or Spark wrote into the target in another format.
func (w *Write) isPartOfOtherTable(file string) bool {
	below, _ := store.Rel(w.Dir, file)
	names, found := strings.Split(below, "/"), writtenFormatOf(file)
	return found != "" && !strings.EqualFold(found, w.target.Format) && strings.HasPrefix(store.Base(file), "part-") &&
		arePartitions(names[:len(names)-1])
}

func arePartitions(folders []string) bool {
	return !slices.ContainsFunc(folders, func(name string) bool { return !isPartition(name) })
}

// writtenFormatOf is FormatOf, but also knows the files that a write of text makes. Other .txt files may hold anything.
func writtenFormatOf(name string) string {
	if base := path.Base(name); strings.HasPrefix(base, "part-") && strings.Contains(base+".", ".txt.") {
		return cmp.Or(FormatOf(name), "text")
	}
	return FormatOf(name)
}

// FormatOf names the format that a file's extension stands for, or is "".
func FormatOf(name string) string {
	name = strings.ToLower(store.WithoutQuery(name))
	switch path.Ext(name) {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2":
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	switch path.Ext(name) {
	case ".parquet", ".parq", ".pq":
		return "parquet"
	case ".csv", ".tsv":
		return "csv"
	case ".json", ".jsonl", ".ndjson":
		return "json"
	}
	return ""
}

func isPlaceholder(name string) bool {
	id, _, marked := strings.Cut(strings.TrimPrefix(name, "part-"), emptyMark)
	return marked && uuid.Validate(id) == nil
}

// StageEmpty stages the file that carries the schema of a result with no rows, and returns its name
// for Commit. It is published only if the folder would have no other file, and later writes remove it.
func (w *Write) StageEmpty(ctx context.Context, layout format.Layout) (string, error) {
	name := w.Prefix + emptyMark + strings.TrimPrefix(layout.Extension(), ".")
	file, err := w.store.Create(ctx, store.Join(w.Staging, name), store.Replace)
	if err != nil {
		return "", err
	}
	defer file.Abort()
	if _, err := layout.NewPacker(file).Close(); err != nil {
		return "", err
	}
	return name, file.Commit()
}

// Commit publishes the given files, whose paths are relative to Staging, and drops any others there.
func (w *Write) Commit(ctx context.Context, files []string) error {
	if w.Skipped {
		return nil
	}
	for range maxAttempts {
		existing, last, err := w.inspect(ctx)
		if err != nil || w.Skipped {
			return err
		}
		j, err := w.plan(existing, files)
		if err != nil {
			return err
		}
		if missing, err := w.firstMissing(ctx, j.Add); err != nil {
			return err
		} else if missing != "" {
			return fault.New("TASK_WRITE_FAILED", "the staged file %s has vanished; %s is unchanged", j.staged(missing), w.Dir)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		j.number = last + 1
		ctx := context.WithoutCancel(ctx) // from here on, stopping would only leave the outcome in doubt
		if won, err := w.tryCommit(ctx, j); err != nil {
			return err
		} else if won {
			return w.publish(ctx, j)
		}
	}
	return fault.New("CONCURRENT_WRITE",
		"other writers keep getting to %s first; use a Delta table for data that is written this often", w.Dir)
}

// plan makes the journal that adds the staged files and removes the existing files that they replace.
func (w *Write) plan(existing, files []string) (*journal, error) {
	j := &journal{Version: journalVersion, ID: w.id, Add: slices.Clone(files), dir: w.Dir}
	// Other writers escape more characters, so partitions are compared by value.
	partition := func(name string) string {
		columns, values := partitionsIn(folderOf(name))
		for i, column := range columns {
			values[i] = w.target.unpadded(column, values[i])
		}
		return strings.Join(values, "\x00")
	}
	written := map[string]bool{}
	for _, name := range files {
		written[partition(name)] = !isPlaceholder(name)
	}
	for _, name := range existing {
		replaced := w.target.Mode == Overwrite
		if w.target.Mode == OverwritePartitions {
			replaced = len(w.target.PartitionBy) == 0 || written[partition(name)] || w.target.clears(name)
		}
		if replaced && !w.seen[name] {
			return nil, fault.New("CONCURRENT_WRITE",
				"another writer added %s while this overwrite ran; nothing was changed", store.Join(w.Dir, name))
		}
		if replaced || isPlaceholder(name) && len(files) > 0 {
			j.Remove = append(j.Remove, name)
		}
	}
	if len(j.Remove) < len(existing) {
		j.Add = slices.DeleteFunc(j.Add, isPlaceholder)
	}
	return j, nil
}

// firstMissing names one of the files that is not in Staging, if there is one.
func (w *Write) firstMissing(ctx context.Context, files []string) (string, error) {
	entries, err := w.store.List(ctx, w.Staging, store.ListOptions{Recursive: true})
	if err != nil {
		return "", err
	}
	byPath := func(e store.Entry, path string) int { return strings.Compare(e.Path, path) }
	for _, name := range files {
		if _, found := slices.BinarySearchFunc(entries, store.Join(w.Staging, name), byPath); !found {
			return name, nil
		}
	}
	return "", nil
}

// tryCommit tries to make j the folder's next journal. The store's answer does not settle whether it did:
// a reply can be lost, and an old number can be free again because later writers have deleted its journal.
func (w *Write) tryCommit(ctx context.Context, j *journal) (won bool, err error) {
	data, err := json.Marshal(j)
	if err != nil {
		return false, err
	}
	w.journaled = true
	createErr := store.WriteFile(ctx, w.store, j.path(), data, store.Exclusive)
	err = retry(func() (err error) {
		won, err = w.ownsJournal(ctx, j, createErr == nil)
		return err
	})
	if err != nil {
		return false, fault.New("COMMIT_STATE_UNKNOWN",
			"cannot tell whether the write to %s took effect; read the folder before trying again: %w", w.Dir, err)
	}
	if !won && createErr != nil && !errors.Is(createErr, fs.ErrExist) {
		w.journaled = !store.IsLocal(w.Dir) // a request that timed out may still arrive
		return false, createErr
	}
	w.journaled = won
	return won, nil
}

// ownsJournal reads the folder's state to find out whether j is the committed write of its number.
func (w *Write) ownsJournal(ctx context.Context, j *journal, created bool) (bool, error) {
	h, err := readHead(ctx, w.store, w.Dir)
	switch {
	case err != nil:
		return false, err
	case h.number == j.number && created:
		return true, nil
	case h.number == j.number && h.pending:
		stored, err := readJournal(ctx, w.store, h)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		} else if stored.ID != "" {
			return stored.ID == j.ID, nil
		}
	}
	// That number's write is finished, or there is none. The listing cannot tell which, since later writers may have
	// deleted the journals while it ran. Either way, the write was ours only if someone has moved our files.
	missing, err := w.firstMissing(ctx, j.Add)
	return missing != "", err
}

func (w *Write) publish(ctx context.Context, j *journal) error {
	if err := retry(func() error { return j.finish(ctx, w.store) }); err != nil {
		return fault.New("COMMIT_NOT_FINISHED", "the write to %s is committed and must not be repeated, "+
			"but not all of its files are in place; "+
			"Shoal reads the new rows, and the next write finishes the job: %w", w.Dir, err)
	}
	w.cleanUp(ctx, j.number)
	if w.target.MarksSuccess {
		return w.markSuccess(ctx)
	}
	return nil
}

func (w *Write) markSuccess(ctx context.Context) error {
	marker := store.Join(w.Dir, successMarker)
	if err := retry(func() error { return store.WriteFile(ctx, w.store, marker, nil, store.Replace) }); err != nil {
		return fault.New("COMMIT_NOT_FINISHED",
			"the write to %s is committed and must not be repeated, but its file %s could not be made: %w", w.Dir, successMarker, err)
	}
	return nil
}

func retry(do func() error) (err error) {
	for range 3 {
		if err = do(); err == nil {
			break
		}
	}
	return err
}

// cleanUp deletes old journals and what dead writers have staged. Failures are left for the next write.
func (w *Write) cleanUp(ctx context.Context, newest uint64) {
	entries, _ := w.store.List(ctx, store.Join(w.Dir, stateFolder), store.ListOptions{})
	isRecent := func(e store.Entry) bool { return time.Since(e.Modified) < abandonedAfter }
	for _, e := range entries {
		// The last journal but one stays, so that a listing that misses the newest still finds one.
		if number := journalNumber(e.Path); number > 0 && number+1 < newest {
			_ = w.store.Delete(ctx, e.Path)
		} else if e.IsDir && !e.IsLink && strings.HasPrefix(store.Base(e.Path), stagingPrefix) && !isRecent(e) {
			staged, err := w.store.List(ctx, e.Path, store.ListOptions{Recursive: true})
			if err != nil || len(staged) == 0 && !store.IsLocal(e.Path) || slices.ContainsFunc(staged, isRecent) {
				continue
			}
			if h, err := readHead(ctx, w.store, w.Dir); err == nil && !h.pending {
				_ = store.DeleteAll(ctx, w.store, e.Path)
			}
		}
	}
}

// Abort discards what is staged, even if ctx has ended. It does nothing to a committed write.
func (w *Write) Abort(ctx context.Context) {
	if w.journaled {
		return
	}
	ctx = context.WithoutCancel(ctx)
	if store.DeleteAll(ctx, w.store, w.Staging) != nil || !w.isNew || !store.IsLocal(w.Dir) {
		return
	}
	// The write made the folder, so the folder goes too. Deleting fails if another writer has put something there.
	if w.store.Delete(ctx, store.Dir(w.Staging)) == nil {
		_ = w.store.Delete(ctx, w.Dir)
	}
}

package delta

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Commit is one entry of a table's history. Its writer may have left out anything but the version and the time.
type Commit struct {
	Version      int64
	Time         time.Time
	Operation    string
	Parameters   map[string]string
	Metrics      map[string]string
	UserMetadata string
	Engine       string
	Info         string // all of the commitInfo action, as JSON
}

func parseInfo(version int64, info string) Commit {
	fields := gjson.Parse(info).Map()
	texts := func(object gjson.Result) map[string]string {
		all := map[string]string{}
		for key, value := range object.Map() {
			all[key] = value.String()
		}
		return all
	}
	c := Commit{
		Version: version, Operation: cmp.Or(fields["operation"].Str, "commit"),
		Parameters: texts(fields["operationParameters"]), Metrics: texts(fields["operationMetrics"]),
		UserMetadata: fields["userMetadata"].String(), Engine: cmp.Or(fields["engineInfo"].Str, fields["clientVersion"].Str), Info: info,
	}
	if stamp := fields["inCommitTimestamp"]; stamp.Exists() {
		c.Time = time.UnixMilli(stamp.Int())
	}
	return c
}

func (t *Table) readInfo(ctx context.Context, version int64) (Commit, error) {
	data, err := store.ReadFile(ctx, t.store, t.commitPath(version))
	for line := range bytes.Lines(data) {
		if info := gjson.GetBytes(line, "commitInfo"); info.Exists() {
			return parseInfo(version, info.Raw), nil
		}
	}
	return parseInfo(version, ""), err
}

// timeline lists the log with the times of its commits made to ascend, as clocks may not.
func (t *Table) timeline(ctx context.Context) (*listing, error) {
	l, err := t.list(ctx, 0)
	if err == nil && l.last() < 0 {
		err = t.noTable()
	}
	var last int64
	for i := range l.commits {
		last = max(last+1, l.commits[i].Modified.UnixMilli())
		l.commits[i].Modified = time.UnixMilli(last)
	}
	return l, err
}

// History lists the commits that the log still has, newest first: at most limit, unless that is negative.
func (t *Table) History(ctx context.Context, limit int) ([]Commit, error) {
	l, err := t.timeline(ctx)
	if err != nil {
		return nil, err
	}
	slices.Reverse(l.commits)
	if limit >= 0 {
		l.commits = l.commits[:min(limit, len(l.commits))]
	}
	history := make([]Commit, len(l.commits))
	return history, store.Each(l.commits, func(i int, file logFile) (err error) {
		history[i], err = t.readInfo(ctx, file.version)
		if history[i].Time.IsZero() {
			history[i].Time = file.Modified
		}
		if errors.Is(err, fs.ErrNotExist) { // cleaned up just now
			return nil
		}
		return err
	})
}

// VersionAt finds the version that was current at a time. Unless orLatest is set, a time past the
// newest commit is an error, since the answer could still change.
func (t *Table) VersionAt(ctx context.Context, at time.Time, orLatest bool) (int64, error) {
	latest, err := t.Latest(ctx)
	if err != nil {
		return 0, err
	}
	l, err := t.timeline(ctx)
	if err != nil {
		return 0, err
	}
	commits := slices.DeleteFunc(slices.Clone(l.commits), func(f logFile) bool { return f.version < l.first() })
	if len(commits) == 0 {
		return 0, fault.New("DELTA_NO_COMMITS_FOUND", "the log of %s has no commits to tell the time by", t.dir)
	}
	// A table that tells the time in its commits does so from some version on.
	stamped := len(commits)
	if latest.hasCommitTimestamps() {
		from, _ := strconv.ParseInt(latest.Property(enablementVersion), 10, 64)
		stamped = sort.Search(len(commits), func(i int) bool { return commits[i].version >= from })
	}
	timeOf := func(i int) time.Time {
		if i < stamped {
			return commits[i].Modified
		}
		info, failed := t.readInfo(ctx, commits[i].version)
		err = cmp.Or(err, failed)
		return info.Time
	}
	low, high := 0, stamped
	if stamped < len(commits) && !timeOf(stamped).After(at) {
		low, high = stamped, len(commits)
	}
	i := low + sort.Search(high-low, func(i int) bool { return timeOf(low + i).After(at) }) - 1
	show := func(moment time.Time) string { return moment.In(at.Location()).Format("2006-01-02 15:04:05.000") }
	switch {
	case err != nil:
		return 0, err
	case i < 0:
		return 0, fault.New("DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION",
			"the timestamp %s is before the table's earliest version, of %s", show(at), show(timeOf(0)))
	case i == len(commits)-1 && !orLatest && at.After(timeOf(i)):
		return 0, fault.New("DELTA_TIMESTAMP_GREATER_THAN_COMMIT",
			"the timestamp %s is after the table's latest version, of %s; give that time, or none", show(at), show(timeOf(i)))
	}
	return commits[i].version, err
}

// CheckFiles fails if VACUUM has deleted a file of the snapshot. Those that present has too are taken for granted.
func (s *Snapshot) CheckFiles(ctx context.Context, present *Snapshot) error {
	t := s.Table
	return store.Each(s.Without(present), func(_ int, f *File) error {
		deleted, err := t.vectorPath(f.DeletionVector)
		for _, path := range []string{t.Locate(f.Path), deleted} {
			if path == "" || err != nil {
				continue
			}
			if _, err = t.store.Stat(ctx, path); errors.Is(err, fs.ErrNotExist) {
				return fault.New("DELTA_FILE_NOT_FOUND",
					"version %d can no longer be read: its file %s is gone, as happens after VACUUM", s.Version, path)
			}
		}
		return err
	})
}

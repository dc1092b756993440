package delta

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/io/store"
)

// listing is what the log's folder holds, oldest first.
type listing struct {
	commits     []logFile
	checkpoints [][]logFile // only complete ones, each as its parts
	all         []logFile
}

// logFile is a file in the log's folder whose name starts with a version.
type logFile struct {
	store.Entry
	version int64
}

// list reads the log's folder from a version on. It knows these names:
//
//	VERSION.json                           a commit
//	VERSION.checkpoint.parquet             a checkpoint
//	VERSION.checkpoint.UUID.EXTENSION      a checkpoint of the second format, as JSON or Parquet
//	VERSION.checkpoint.PART.PARTS.parquet  one part of a checkpoint
func (t *Table) list(ctx context.Context, from int64) (*listing, error) {
	entries, err := t.store.List(ctx, t.dir+"/"+logFolder, store.ListOptions{After: t.inLog(fmt.Sprintf("%020d", from))})
	l, partial := new(listing), map[string][]logFile{}
	for _, entry := range entries {
		words := strings.Split(store.Base(entry.Path), ".")
		version, err := strconv.ParseInt(words[0], 10, 64)
		if err != nil || len(words[0]) != versionDigits || len(words) < 2 || entry.IsDir {
			continue
		}
		file, extension := logFile{entry, version}, words[len(words)-1]
		l.all = append(l.all, file)
		switch {
		case len(words) == 2 && extension == "json":
			l.commits = append(l.commits, file)
		case words[1] != "checkpoint" || entry.Size == 0 || extension != "parquet" && extension != "json":
		case len(words) == 5:
			key := words[0] + words[3]
			partial[key] = append(partial[key], file)
			if fmt.Sprintf("%010d", len(partial[key])) == words[3] {
				l.checkpoints = append(l.checkpoints, partial[key])
			}
		default:
			l.checkpoints = append(l.checkpoints, []logFile{file})
		}
	}
	return l, err
}

// last is the newest version, or -1.
func (l *listing) last() int64 {
	if n := len(l.commits); n > 0 {
		return max(l.commits[n-1].version, l.lastCheckpoint())
	}
	return l.lastCheckpoint()
}

// lastCheckpoint is the version of the newest checkpoint, or -1.
func (l *listing) lastCheckpoint() int64 {
	if n := len(l.checkpoints); n > 0 {
		return l.checkpoints[n-1][0].version
	}
	return -1
}

// first is the oldest version that can be rebuilt.
func (l *listing) first() int64 {
	if len(l.checkpoints) == 0 || len(l.commits) > 0 && l.commits[0].version == 0 {
		return 0
	}
	return l.checkpoints[0][0].version
}

func (l *listing) hasCommit(version int64) bool {
	return slices.ContainsFunc(l.commits, func(f logFile) bool { return f.version == version })
}

func (l *listing) equal(other *listing) bool {
	return slices.EqualFunc(l.all, other.all, func(a, b logFile) bool { return a.Path == b.Path })
}

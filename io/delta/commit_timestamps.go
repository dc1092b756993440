package delta

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// A table with in-commit timestamps keeps the time of each version in the commit itself. Time travel
// then survives a copy of the table, which changes the modification times of the log's files.

// These properties say from where on a table has had the timestamps. One that has had them from the start has neither.
const (
	enablementVersion   = "delta.inCommitTimestampEnablementVersion"
	enablementTimestamp = "delta.inCommitTimestampEnablementTimestamp"
)

func (d *Definition) hasCommitTimestamps() bool {
	return d.Enabled(inCommitTimestamps) && slices.Contains(d.Protocol.WriterFeatures, "inCommitTimestamp")
}

// stampOf is the in-commit timestamp of a commit, or 0.
func stampOf(c *commit) int64 { return gjson.Get(c.info, "inCommitTimestamp").Int() }

// commitTimestamp is the time of an attempt. In-commit timestamps must ascend, even if clocks do not.
func (t *Table) commitTimestamp(ctx context.Context, tx *Transaction, a *attempt) (int64, error) {
	now := time.Now().UnixMilli()
	if a.version == 0 || !tx.definition().hasCommitTimestamps() {
		return now, nil
	}
	previous := tx.Base.timestamp
	if n := len(a.winners); n > 0 {
		previous = stampOf(a.winners[n-1])
	}
	if previous == 0 || !tx.Base.hasCommitTimestamps() {
		var err error
		if previous, err = t.readTimestamp(ctx, a.version-1); err != nil {
			return 0, err
		}
	}
	return max(now, previous+1), nil
}

// readTimestamp gives a version's in-commit timestamp, or else the modification time of its file.
// It is 0 if the log no longer has that file.
func (t *Table) readTimestamp(ctx context.Context, version int64) (int64, error) {
	info, err := t.readInfo(ctx, version)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil || !info.Time.IsZero() {
		return info.Time.UnixMilli(), err
	}
	file, err := t.store.Stat(ctx, t.commitPath(version))
	return file.Modified.UnixMilli(), err
}

// metadataWithEnablement gives the transaction's new metadata the true start of the in-commit timestamps.
// That belongs to the table's history, so it does not follow a definition that is restored, replaced or cloned.
func (tx *Transaction) metadataWithEnablement(a *attempt) Metadata {
	metadata := tx.Definition.Metadata
	configuration := maps.Clone(metadata.Configuration)
	metadata.Configuration = configuration
	delete(configuration, enablementVersion)
	delete(configuration, enablementTimestamp)
	switch {
	case a.version == 0 || !tx.Definition.hasCommitTimestamps():
	case !tx.Base.hasCommitTimestamps():
		configuration[enablementVersion] = strconv.FormatInt(a.version, 10)
		configuration[enablementTimestamp] = strconv.FormatInt(a.timestamp, 10)
	case tx.Base.Property(enablementVersion) != "":
		configuration[enablementVersion] = tx.Base.Property(enablementVersion)
		configuration[enablementTimestamp] = tx.Base.Property(enablementTimestamp)
	}
	return metadata
}

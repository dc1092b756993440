package delta

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

const restoreOperation = "RESTORE"

// Vacuum implements [table.Vacuumer].
func (t *Table) Vacuum(s *sql.Vacuum) (dir string, paths []string, err error) {
	options := deltalog.VacuumOptions{Retain: s.Retain, DryRun: s.DryRun, Unsafe: !settings.DeltaRetentionCheck.Get(t.st.Settings)}
	deleted, err := t.log.Vacuum(t.st.Context, options)
	for _, file := range deleted {
		paths = append(paths, file.Path)
	}
	return t.log.Dir(), paths, err
}

// Restore implements [table.Versioned].
func (t *Table) Restore(version, timestamp string) (session.Result, error) {
	tx, err := t.run(operation{name: restoreOperation, keepsFiles: true, prepare: func(tx *transaction) error {
		past, err := t.asOf(version, timestamp, true)
		if err != nil {
			return err
		}
		return tx.restore(past)
	}})
	if err != nil {
		return session.Result{}, err
	}
	return table.WithCounts(tx.result(),
		table.CountOf("table_size_after_restore", "tableSizeAfterRestore"),
		table.CountOf("num_of_files_after_restore", "numOfFilesAfterRestore"),
		table.CountOf("num_removed_files", "numRemovedFiles"),
		table.CountOf("num_restored_files", "numAddedFiles"),
		table.CountOf("removed_files_size", "numRemovedBytes"),
		table.CountOf("restored_files_size", "numAddedBytes")), nil
}

func (tx *transaction) restore(past *deltalog.Snapshot) error {
	tx.DependOn(nil)
	tx.log.Add, tx.log.Remove = past.Without(tx.base), tx.base.Without(past)
	tx.log.Parameters["version"] = strconv.FormatInt(past.Version, 10)
	tx.log.Metrics["tableSizeAfterRestore"] = totalSize(past.Files)
	tx.log.Metrics["numOfFilesAfterRestore"] = int64(len(past.Files))
	if err := tx.rewindApps(past); err != nil {
		return err
	}
	d := past.Edit()
	d.KeepIdentityMarks(&tx.base.Definition)
	d.ContinueFrom(&tx.base.Definition)
	tx.redefine(d)
	return d.Settle(nil)
}

const historyColumns = `version bigint, timestamp timestamp, userId string, userName string, operation string,
	operationParameters map<string,string>, readVersion bigint, isolationLevel string, isBlindAppend boolean,
	operationMetrics map<string,string>, userMetadata string, engineInfo string`

// History implements [table.Versioned].
func (t *Table) History(limit int) (result session.Result, err error) {
	history, err := t.log.History(t.st.Context, limit)
	if err != nil {
		return result, err
	}
	rows := make([][]vector.Value, len(history))
	for i, commit := range history {
		info := gjson.Parse(commit.Info).Map()
		readVersion, isBlind := info["readVersion"], info["isBlindAppend"]
		rows[i] = []vector.Value{
			{Int: commit.Version},
			{Int: commit.Time.UnixMicro()},
			table.TextOrNull(info["userId"].Str),
			table.TextOrNull(info["userName"].Str),
			{Text: commit.Operation},
			textMap(commit.Parameters),
			{Int: readVersion.Int(), Null: readVersion.Type != gjson.Number},
			table.TextOrNull(info["isolationLevel"].Str),
			{Int: isBlind.Int(), Null: !isBlind.IsBool()},
			textMap(commit.Metrics),
			table.TextOrNull(commit.UserMetadata),
			table.TextOrNull(commit.Engine),
		}
	}
	result.Plan, err = table.Rows(historyColumns, rows...)
	return result, err
}

const detailColumns = `format string, id string, name string, description string, location string, createdAt timestamp,
	lastModified timestamp, partitionColumns array<string>, clusteringColumns array<string>, numFiles bigint,
	sizeInBytes bigint, properties map<string,string>, minReaderVersion int, minWriterVersion int, tableFeatures array<string>`

// Detail implements [table.Detailer].
func (t *Table) Detail() (result session.Result, err error) {
	latest, err := t.log.Latest(t.st.Context)
	if err != nil {
		return result, err
	}
	last, err := t.log.History(t.st.Context, 1)
	if err != nil {
		return result, err
	}
	metadata, modified := latest.Metadata, vector.Null
	if len(last) > 0 {
		modified = vector.Value{Int: last[0].Time.UnixMicro()}
	}
	result.Plan, err = table.Rows(detailColumns, []vector.Value{
		{Text: Name},
		{Text: metadata.ID},
		table.TextOrNull(cmp.Or(t.entry.Name, metadata.Name)),
		table.TextOrNull(metadata.Description),
		{Text: t.log.Dir()},
		{Int: time.UnixMilli(metadata.CreatedTime).UnixMicro(), Null: metadata.CreatedTime == 0},
		modified,
		textList(metadata.PartitionColumns),
		textList(dottedNames(latest.Clustering)),
		{Int: int64(len(latest.Files))},
		{Int: totalSize(latest.Files)},
		textMap(metadata.Configuration),
		{Int: int64(latest.Protocol.MinReaderVersion)},
		{Int: int64(latest.Protocol.MinWriterVersion)},
		textList(slices.Sorted(slices.Values(latest.Protocol.Features()))),
	})
	return result, err
}

func textList(items []string) (list vector.Value) {
	for _, item := range items {
		list.Items = append(list.Items, vector.Value{Text: item})
	}
	return list
}

func textMap(entries map[string]string) (m vector.Value) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		m.Items = append(m.Items, vector.Value{Text: key}, vector.Value{Text: entries[key]})
	}
	return m
}

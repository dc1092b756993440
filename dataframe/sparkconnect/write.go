package sparkconnect

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

const insertInto = pb.WriteOperation_SaveTable_TABLE_SAVE_METHOD_INSERT_INTO

var saveModes = map[sql.SaveMode]pb.WriteOperation_SaveMode{
	sql.ErrorIfExists: pb.WriteOperation_SAVE_MODE_ERROR_IF_EXISTS, sql.Append: pb.WriteOperation_SAVE_MODE_APPEND,
	sql.Overwrite: pb.WriteOperation_SAVE_MODE_OVERWRITE, sql.Ignore: pb.WriteOperation_SAVE_MODE_IGNORE,
}

// write carries out the builder's write.
func (b *backend) write(st *session.Statement, w sql.Write) (session.Result, error) {
	report := &adaptive.Report{Start: time.Now()}
	defer b.end(report)
	st.AddReport(report)
	operation, err := b.writeOperation(st, w)
	if err != nil {
		return session.Result{}, err
	}
	isFolder := operation.Path != "" && !table.IsTransactional(operation.Format)
	var before, after map[string]int64
	if isFolder {
		if before, err = b.checkFolder(st, operation, w.Mode); err != nil {
			return session.Result{}, err
		}
	}
	write := func(st *session.Statement, rows *relation) (err error) {
		report.Rows, err = b.writeCounting(st, *operation, rows)
		return err
	}
	err = b.writeSafely(st, w, operation, len(before) > 0, write)
	if err == nil && isFolder {
		after, _ = b.list(st, escapeGlob(operation.Path)) // the write stands even if its files cannot be counted
	}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if _, old := before[path]; !old {
			report.Files = append(report.Files, plan.WrittenFile{Path: path, Size: after[path]})
		}
	}
	return session.Result{Report: report}, err
}

// writeSafely has write store the rows of w's query, in the steps of a [change].
func (b *backend) writeSafely(
	st *session.Statement, w sql.Write, operation *writeOperation, folderHasFiles bool, write func(*session.Statement, *relation) error,
) error {
	c := change{overwrites: w.Mode == sql.Overwrite, request: identify(st, w), write: write}
	c.analyze = func() (*relation, *requestBuilder, error) {
		d := newRequestBuilder(st)
		rows, _, err := d.rowsOf(w.Query)
		return rows, d, err
	}
	trial := func(rows *relation) writeOperation {
		trial := *operation
		trial.Input = rows
		return trial
	}
	if operation.Table == nil {
		if !table.IsTransactional(operation.Format) {
			c.findCopy = func() (safetyCopy, error) { return folderCopy(operation.Path) }
		}
		if folderHasFiles {
			c.target = allFilesIn(escapeGlob(operation.Path))
		}
		c.rehearse = func(rows *relation) error { return b.trialWriteFolder(st, trial(rows)) }
		return b.apply(st, c)
	}
	t, err := b.describeTable(st, w.Table)
	if err != nil {
		return err
	}
	// Spark drops a table that is saved in another format, whatever its own format is.
	if !t.commitsAtomically() || !w.ByPosition && operation.Format != t.provider {
		c.findCopy = func() (safetyCopy, error) { return b.tableCopy(st, w.Table) }
	}
	c.target = t.rows()
	c.rehearse = func(rows *relation) error { return b.trialWriteTable(st, t, trial(rows)) }
	return b.apply(st, c)
}

// writeCounting sends a write, and returns how many rows it stored.
func (b *backend) writeCounting(st *session.Statement, operation writeOperation, rows *relation) (count int64, err error) {
	name := uuid.NewString()
	counted := &pb.CollectMetrics{Input: rows, Name: name, Metrics: expressions("count(1) AS n")}
	operation.Input = &relation{
		Common:  &pb.RelationCommon{PlanId: new(int64(logical.NewID()))},
		RelType: &pb.Relation_CollectMetrics{CollectMetrics: counted},
	}
	err = b.send(st, operation.plan(), func(response *pb.ExecutePlanResponse) error {
		for _, observed := range response.GetObservedMetrics() {
			if values := observed.GetValues(); len(values) > 0 && observed.GetName() == name {
				count = values[0].GetLong()
			}
		}
		return nil
	})
	return count, err
}

func (b *backend) sendWrite(st *session.Statement, operation *writeOperation) error {
	return b.send(st, operation.plan(), ignore)
}

func overwritesDynamically(st *session.Statement, operation *writeOperation) bool {
	mode, given := operation.Options["partitionoverwritemode"]
	if !given {
		mode = settings.PartitionOverwrite.Get(st.Settings)
	}
	return strings.EqualFold(mode, "dynamic") && len(operation.PartitionBy) > 0
}

// writeOperation describes a write, all but its rows.
func (b *backend) writeOperation(st *session.Statement, w sql.Write) (_ *writeOperation, err error) {
	operation := &writeOperation{
		Format: w.Format, Path: w.Path, Mode: saveModes[w.Mode], PartitionBy: w.PartitionBy, ClusterBy: w.ClusterBy,
	}
	if w.ReplaceWhere != nil || w.Options["replacewhere"] != "" || st.Commit.App != nil || w.Options["txnappid"] != "" {
		// Any other format would ignore them, and so replace all rows or repeat some.
		operation.Format = cmp.Or(w.Format, table.DefaultFormat)
		if w.ByPosition || !table.IsTransactional(operation.Format) {
			return nil, sparksql.Unsupported("ReplaceWhere or Once with InsertInto, or with a format other than Delta,")
		}
	}
	if w.Table != nil {
		switch at := table.AtPath(w.Table); {
		case at != nil && !w.ByPosition:
			operation.Format, operation.Path = at.Format, at.Location
		case w.ByPosition:
			operation.Table = &pb.WriteOperation_SaveTable{SaveMethod: insertInto}
		default:
			operation.Table = &pb.WriteOperation_SaveTable{SaveMethod: pb.WriteOperation_SaveTable_TABLE_SAVE_METHOD_SAVE_AS_TABLE}
		}
	}
	if operation.Table != nil {
		operation.Table.TableName, err = b.target(st, w.Table)
	} else {
		operation.Path, err = b.path(operation.Path)
	}
	if err != nil {
		return nil, err
	}
	if operation.Options, err = b.writeOptions(st, operation.Format, operation.Table != nil, w.Options); err != nil {
		return nil, err
	}
	if w.ReplaceWhere != nil {
		operation.Options["replacewhere"], err = newRequestBuilder(st).condition(w.Query, w.ReplaceWhere)
	}
	return operation, err
}

// writeOptions adds Shoal's defaults and the commit options. A table keeps its options, and is read by them too.
func (b *backend) writeOptions(st *session.Statement, name string, isTable bool, given format.Options) (format.Options, error) {
	options := b.withDefaults(name, writeDefaults, given)
	if isTable {
		options = b.withDefaults(name, readDefaults, options)
		for _, key := range []string{"timestampformat", "timestampntzformat"} {
			if name != "" && given[key] == "" && options[key] != "" { // so that other writers' files still read
				options[key] = strings.NewReplacer(".SSSSSS", "[.SSSSSS]", "XXX", "[XXX]").Replace(options[key])
			}
		}
	}
	if st.Commit.After != nil || st.Commit.Expectations != nil {
		return nil, sparksql.Unsupported("a write with After or Expect")
	}
	if app := st.Commit.App; app != nil {
		options["txnappid"], options["txnversion"] = app.AppID, strconv.FormatInt(app.Version, 10)
	}
	if st.Commit.UserMetadata != "" {
		options["usermetadata"] = st.Commit.UserMetadata
	}
	return options, nil
}

// escapeGlob returns the pattern that matches exactly one path. Spark's readers treat a path as a glob, although its
// writers do not.
func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path)
}

// allFilesIn has a row for each file below the folders that match a pattern, but for hidden and empty ones.
func allFilesIn(dir string) *relation {
	return filesOf(&logical.Files{
		Format: "binaryFile", Files: []plan.File{{Entry: store.Entry{Path: dir}}},
		Options: format.Options{"recursivefilelookup": "true"},
	})
}

// list gives the sizes of the files that [allFilesIn] finds.
func (b *backend) list(st *session.Statement, dir string) (map[string]int64, error) {
	_, rows, err := b.collect(st, selecting("path, length", allFilesIn(dir), ""))
	if fault.HasClass(err, "PATH_NOT_FOUND") {
		return nil, nil
	}
	sizes := map[string]int64{}
	for _, row := range rows {
		sizes[row[0].Text] = row[1].Int
	}
	return sizes, err
}

// checkNotDelta refuses to take a Delta table for plain Parquet, as a server without Delta would.
func (b *backend) checkNotDelta(st *session.Statement, name, dir string) error {
	if table.IsTransactional(name) || folder.FormatOf(dir) != "" && !strings.HasSuffix(dir, "/") {
		return nil
	}
	log, err := b.list(st, strings.TrimSuffix(dir, "/")+"/_delta_log")
	if len(log) > 0 {
		return fault.New("DELTA_INVALID_FORMAT", "%q is a Delta table, so use the format delta, and not %s", dir, name)
	}
	return err
}

// checkFolder lists what a folder holds before a write, and keeps an overwrite from deleting files of another kind.
func (b *backend) checkFolder(st *session.Statement, w *writeOperation, mode sql.SaveMode) (map[string]int64, error) {
	files, err := b.list(st, escapeGlob(w.Path))
	if err != nil {
		return nil, err
	}
	if err := b.checkNotDelta(st, w.Format, escapeGlob(w.Path)+"/"); err != nil || mode != sql.Overwrite {
		return files, err
	}
	for dir := strings.TrimRight(w.Path, "/"); strings.Contains(store.Base(dir), "=") && strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndex(dir, "/")]
		if err := b.checkNotDelta(st, w.Format, escapeGlob(dir)+"/"); err != nil {
			return nil, err
		}
	}
	name := store.Base(strings.TrimRight(w.Path, "/"))
	for path := range files {
		dir := path[:strings.LastIndex(path, "/")]
		for strings.Contains(store.Base(dir), "=") && store.Base(dir) != name {
			dir = dir[:strings.LastIndex(dir, "/")]
		}
		if folder.FormatOf(path) != w.Format || store.Base(dir) != name {
			return nil, fault.New("UNSUPPORTED_OVERWRITE",
				"%q holds %s, which an overwrite as %s must not delete; move it away, or write elsewhere", w.Path, path, w.Format)
		}
	}
	return files, nil
}

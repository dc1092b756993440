package sparkconnect

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

var saveModes = map[command.Mode]string{
	command.ErrorIfExists: "SAVE_MODE_ERROR_IF_EXISTS", command.Append: "SAVE_MODE_APPEND",
	command.Overwrite: "SAVE_MODE_OVERWRITE", command.Ignore: "SAVE_MODE_IGNORE",
}

// Write implements command.Remote.
func (b *backend) Write(st *catalog.Statement, w command.Write) (command.Result, error) {
	report := &adaptive.Report{Start: time.Now()}
	defer b.end(report)
	operation, err := b.writeOperation(st, w)
	if err != nil {
		return command.Result{}, err
	}
	isFolder := operation.Path != "" && operation.Format != catalog.Delta
	var before, after map[string]int64
	if isFolder {
		if before, err = b.checkFolder(st, operation, w.Mode); err != nil {
			return command.Result{}, err
		}
	}
	if w.Mode == command.Overwrite && operation.Format != catalog.Delta && (!isFolder || len(before) > 0) {
		var forget func()
		if operation.Input, forget, err = b.computeFirst(st, operation.Input); err != nil {
			return command.Result{}, err
		}
		defer forget()
		if err := b.rehearse(st, w, *operation); err != nil {
			return command.Result{}, err
		}
		st = uninterrupted(st)
	}
	operation.Input = &relation{
		Common:         &relationCommon{PlanID: int64(logical.NewID())},
		CollectMetrics: &collectMetrics{Input: operation.Input, Name: uuid.NewString(), Metrics: expressions("count(1) AS n")},
	}
	err = b.send(st, planMessage{Command: &commandMessage{Write: operation}}, func(response protoreflect.Message) error {
		for observed, i := field(response, "observed_metrics").List(), 0; i < observed.Len(); i++ {
			metric := observed.Get(i).Message()
			if values := field(metric, "values").List(); values.Len() > 0 && field(metric, "name").String() == operation.Input.CollectMetrics.Name {
				report.Rows = field(values.Get(0).Message(), "long").Int()
			}
		}
		return nil
	})
	if err == nil && isFolder {
		after, _ = b.list(st, literally(operation.Path)) // the write stands even if its files cannot be counted
	}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if _, old := before[path]; !old {
			report.Files = append(report.Files, plan.WrittenFile{Path: path, Size: after[path]})
		}
	}
	return command.Result{Report: report}, err
}

func (b *backend) writeOperation(st *catalog.Statement, w command.Write) (_ *writeOperation, err error) {
	operation := &writeOperation{Format: w.Format, Path: w.Path, Mode: saveModes[w.Mode], PartitionBy: w.PartitionBy, ClusterBy: w.ClusterBy}
	if w.ReplaceWhere != nil || w.Options["replacewhere"] != "" || st.Commit.App != nil || w.Options["txnappid"] != "" {
		// Any other format would ignore them, and so replace all rows or repeat some.
		if operation.Format = cmp.Or(w.Format, catalog.Delta); w.ByPosition || operation.Format != catalog.Delta {
			return nil, sparksql.Unsupported("ReplaceWhere or Once with InsertInto, or with a format other than Delta,")
		}
	}
	if w.Table != nil {
		switch at := catalog.AtPath(w.Table); {
		case at != nil && !w.ByPosition:
			operation.Format, operation.Path = at.Format, at.Location
		case w.ByPosition:
			operation.Table = &saveTable{Method: "TABLE_SAVE_METHOD_INSERT_INTO"}
		default:
			operation.Table = &saveTable{Method: "TABLE_SAVE_METHOD_SAVE_AS_TABLE"}
		}
	}
	if operation.Table != nil {
		operation.Table.Name, err = b.target(st, w.Table)
	} else {
		operation.Path, err = b.path(operation.Path)
	}
	if err != nil {
		return nil, err
	}
	if operation.Options, err = writeOptions(st, operation.Format, operation.Table != nil, w.Options); err != nil {
		return nil, err
	}
	d := newDraft(st)
	rows, err := d.analyze(w.Query)
	if err != nil {
		return nil, err
	}
	text, err := d.Query(rows)
	if operation.Input = d.finish(text); err == nil && w.ReplaceWhere != nil {
		operation.Options["replacewhere"], err = newDraft(st).condition(w.Query, w.ReplaceWhere)
	}
	return operation, err
}

// writeOptions adds Shoal's defaults and the commit's wishes. A table keeps its options, and is read by them too.
func writeOptions(st *catalog.Statement, name string, isTable bool, given format.Options) (format.Options, error) {
	options, err := withDefaults(name, writeDefaults, given)
	if err == nil && isTable {
		options, err = withDefaults(name, readDefaults, options)
		for _, key := range []string{"timestampformat", "timestampntzformat"} {
			if name != "" && given[key] == "" && options[key] != "" { // so that other writers' files still read
				options[key] = strings.NewReplacer(".SSSSSS", "[.SSSSSS]", "XXX", "[XXX]").Replace(options[key])
			}
		}
	}
	if err != nil {
		return nil, err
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

// literally is the pattern that matches just one path. To Spark's readers a path is a pattern, but not to its writers.
func literally(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path)
}

// list gives the sizes of the files below the folders that match a pattern, but for hidden and empty ones.
func (b *backend) list(st *catalog.Statement, dir string) (map[string]int64, error) {
	files := &logical.Files{
		Format: "binaryFile", Files: []plan.File{{Entry: store.Entry{Path: dir}}},
		Options: format.Options{"recursivefilelookup": "true"},
	}
	_, rows, err := b.collect(st, selecting("path, length", filesOf(files), ""))
	if hasClass(err, "PATH_NOT_FOUND") {
		return nil, nil
	}
	sizes := map[string]int64{}
	for _, row := range rows {
		sizes[row[0].Text] = row[1].Int
	}
	return sizes, err
}

// checkNotDelta refuses to take a Delta table for plain Parquet, as a server without Delta would.
func (b *backend) checkNotDelta(st *catalog.Statement, name, dir string) error {
	if name == catalog.Delta || folder.FormatOf(dir) != "" && !strings.HasSuffix(dir, "/") {
		return nil
	}
	log, err := b.list(st, strings.TrimSuffix(dir, "/")+"/_delta_log")
	if len(log) > 0 {
		return fault.New("DELTA_INVALID_FORMAT", "%q is a Delta table, so use the format delta, and not %s", dir, name)
	}
	return err
}

// checkFolder lists what a folder holds before a write, and keeps an overwrite from deleting files of another kind.
func (b *backend) checkFolder(st *catalog.Statement, w *writeOperation, mode command.Mode) (map[string]int64, error) {
	files, err := b.list(st, literally(w.Path))
	if err != nil {
		return nil, err
	}
	if err := b.checkNotDelta(st, w.Format, literally(w.Path)+"/"); err != nil || mode != command.Overwrite {
		return files, err
	}
	for dir := strings.TrimRight(w.Path, "/"); strings.Contains(store.Base(dir), "=") && strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndex(dir, "/")]
		if err := b.checkNotDelta(st, w.Format, literally(dir)+"/"); err != nil {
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
			return nil, fault.New("UNSUPPORTED_OVERWRITE", "%q holds %s, which an overwrite as %s must not delete; move it away, or write elsewhere", w.Path, path, w.Format)
		}
	}
	return files, nil
}

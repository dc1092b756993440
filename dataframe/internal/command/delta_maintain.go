package command

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/physical/expr"
)

// runDelta carries out the statements that only Delta tables have.
func runDelta(st *catalog.Statement, statement sql.Statement) (Result, error) {
	switch s := statement.(type) {
	case *sql.Delete:
		return deleteRows(st, s)
	case *sql.Update:
		return update(st, s)
	case *sql.Merge:
		return merge(st, s)
	case *sql.AlterTable:
		return Result{}, alterTable(st, s)
	case *sql.Convert:
		return Result{}, convert(st, s)
	case *sql.CopyInto:
		return copyInto(st, s)
	case *sql.Optimize:
		return optimize(st, s)
	case *sql.Vacuum:
		return vacuum(st, s)
	case *sql.Restore:
		return restore(st, s.To)
	case *sql.DescribeHistory:
		return describeHistory(st, s)
	case *sql.DescribeDetail:
		return describeDetail(st, s)
	}
	return Result{}, fault.Unsupported("the statement %T", statement)
}

// DeltaLog finds the log of a Delta table by its name.
func DeltaLog(st *catalog.Statement, name []string, statement string) (*catalog.DeltaLog, error) {
	location, err := deltaLocation(st, name, statement)
	if err != nil {
		return nil, err
	}
	return st.Session.DeltaLog(location)
}

// Vacuum returns the table's folder, and the files that it has deleted there or would.
func Vacuum(st *catalog.Statement, s *sql.Vacuum) (dir string, paths []string, err error) {
	log, err := DeltaLog(st, s.Table, "VACUUM")
	if err != nil {
		return "", nil, err
	}
	deleted, err := log.Vacuum(st.Context, delta.VacuumOptions{Retain: s.Retain, DryRun: s.DryRun, Unsafe: !settings.DeltaRetentionCheck.Get(st.Settings)})
	for _, file := range deleted {
		paths = append(paths, file.Path)
	}
	return log.Dir(), paths, err
}

func vacuum(st *catalog.Statement, s *sql.Vacuum) (Result, error) {
	dir, paths, err := Vacuum(st, s)
	if !s.DryRun {
		paths = []string{dir}
	}
	return showNames("path", paths, ""), err
}

func constantText(st *catalog.Statement, term *logical.Term) (string, error) {
	if term == nil {
		return "", nil
	}
	e, err := analyzer.Expr(st, term.CastTo(types.String), nil)
	if err != nil {
		return "", err
	} else if e.Contains((*logical.Expr).IsSubquery) {
		return "", fault.Unsupported("a subquery after AS OF")
	}
	value, err := expr.Constant(st.Functions, e.Lower(nil))
	return value.Text, err
}

func restore(st *catalog.Statement, to *logical.Table) (Result, error) {
	version, err := constantText(st, to.Version)
	if err != nil {
		return Result{}, err
	}
	timestamp, err := constantText(st, to.Timestamp)
	if err != nil {
		return Result{}, err
	}
	a, err := deltaChange{operation: "RESTORE", prepare: func(a *attempt) error {
		then, err := st.SnapshotAsOf(a.Base.Table, version, timestamp, true)
		if err != nil {
			return err
		}
		a.Parameters["version"] = strconv.FormatInt(then.Version, 10)
		a.Reads, a.Add, a.Remove, a.Definition = everyFile, then.Without(a.Base), a.Base.Without(then), then.Edit()
		a.Metrics["tableSizeAfterRestore"], a.Metrics["numOfFilesAfterRestore"] = totalSize(then.Files), int64(len(then.Files))
		if err := a.rewindApps(then); err != nil {
			return err
		}
		a.Definition.ContinueFrom(&a.Base.Definition)
		return a.Definition.Settle(nil)
	}}.runOn(st, to.Path)
	if err != nil {
		return Result{}, err
	}
	return a.counts([]string{"table_size_after_restore", "tableSizeAfterRestore"}, []string{"num_of_files_after_restore", "numOfFilesAfterRestore"},
		[]string{"num_removed_files", "numRemovedFiles"}, []string{"num_restored_files", "numAddedFiles"},
		[]string{"removed_files_size", "numRemovedBytes"}, []string{"restored_files_size", "numAddedBytes"}), nil
}

// rowsOf is a result whose columns are spelled as in SQL.
func rowsOf(columns string, rows ...[]vector.Value) (Result, error) {
	schema, err := types.ParseSchema(columns)
	if err != nil {
		return Result{}, err
	}
	return Result{Plan: logical.NewValues(schema, rows...)}, nil
}

func textOrNull(s string) vector.Value { return vector.Value{Text: s, Null: s == ""} }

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

func describeHistory(st *catalog.Statement, s *sql.DescribeHistory) (Result, error) {
	log, err := DeltaLog(st, s.Table, "DESCRIBE HISTORY")
	if err != nil {
		return Result{}, err
	}
	history, err := log.History(st.Context, s.Limit)
	if err != nil {
		return Result{}, err
	}
	rows := make([][]vector.Value, len(history))
	for i, c := range history {
		info := gjson.Parse(c.Info).Map()
		read, blind := info["readVersion"], info["isBlindAppend"]
		rows[i] = []vector.Value{
			{Int: c.Version}, {Int: c.Time.UnixMicro()}, textOrNull(info["userId"].Str), textOrNull(info["userName"].Str), {Text: c.Operation}, textMap(c.Parameters),
			{Int: read.Int(), Null: read.Type != gjson.Number}, textOrNull(info["isolationLevel"].Str), {Int: blind.Int(), Null: !blind.IsBool()},
			textMap(c.Metrics), textOrNull(c.UserMetadata), textOrNull(c.Engine),
		}
	}
	return rowsOf(`version bigint, timestamp timestamp, userId string, userName string, operation string, operationParameters map<string,string>,
		readVersion bigint, isolationLevel string, isBlindAppend boolean, operationMetrics map<string,string>, userMetadata string, engineInfo string`, rows...)
}

func describeDetail(st *catalog.Statement, d *sql.DescribeDetail) (Result, error) {
	log, err := DeltaLog(st, d.Table, "DESCRIBE DETAIL")
	if err != nil {
		return Result{}, err
	}
	s, err := log.Latest(st.Context)
	if err != nil {
		return Result{}, err
	}
	last, err := log.History(st.Context, 1)
	if err != nil {
		return Result{}, err
	}
	m, name, modified := s.Metadata, s.Metadata.Name, vector.Null
	if len(last) > 0 {
		modified = vector.Value{Int: last[0].Time.UnixMicro()}
	}
	if catalog.AtPath(d.Table) == nil {
		name = d.Table[len(d.Table)-1]
	}
	return rowsOf(`format string, id string, name string, description string, location string, createdAt timestamp, lastModified timestamp,
		partitionColumns array<string>, clusteringColumns array<string>, numFiles bigint, sizeInBytes bigint, properties map<string,string>,
		minReaderVersion int, minWriterVersion int, tableFeatures array<string>`, []vector.Value{
		{Text: catalog.Delta}, {Text: m.ID}, textOrNull(name), textOrNull(m.Description), {Text: log.Dir()},
		{Int: time.UnixMilli(m.CreatedTime).UnixMicro(), Null: m.CreatedTime == 0}, modified,
		textList(m.PartitionColumns), textList(spellPaths(s.Clustering)), {Int: int64(len(s.Files))}, {Int: totalSize(s.Files)}, textMap(m.Configuration),
		{Int: int64(s.Protocol.MinReaderVersion)}, {Int: int64(s.Protocol.MinWriterVersion)}, textList(slices.Sorted(slices.Values(s.Protocol.Features()))),
	})
}

// withLog fills in what a Delta table keeps in its log and others keep in the catalog.
func withLog(st *catalog.Statement, table *catalog.Table) (*catalog.Table, error) {
	if table.Format != catalog.Delta {
		return table, nil
	}
	s, err := snapshotAt(st, table.Location)
	if err != nil {
		return nil, err
	} else if !s.Exists() {
		return nil, catalog.NoDeltaTable(table.Location)
	}
	filled := *table
	filled.Properties, filled.Comment = s.Metadata.Configuration, s.Metadata.Description
	for i, field := range declaredFields(s.Columns) {
		filled.Columns = append(filled.Columns, catalog.Column{Name: field.Name, Type: catalog.SpellDeclared(field), Comment: s.Columns[i].Text(delta.CommentKey)})
	}
	return &filled, nil
}

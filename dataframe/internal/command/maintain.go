package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/expr"
)

// Each of these statements needs one of the optional interfaces of package table.

func alterTable(st *session.Statement, s *sql.AlterTable) (session.Result, error) {
	if entry, err := table.Find(st, s.Table); err != nil {
		return session.Result{}, err
	} else if entry != nil && !st.IsTemporaryView(s.Table) {
		if entry.IsView() {
			return session.Result{}, alterView(st, *entry, s)
		} else if s.View {
			return session.Result{}, notAView(s.Table)
		}
	}
	target, err := table.OpenAs[table.Alterer](st, s.Table, "ALTER TABLE")
	if err != nil {
		return session.Result{}, err
	}
	return target.Alter(s)
}

func optimize(st *session.Statement, s *sql.Optimize) (session.Result, error) {
	target, err := table.OpenAs[table.Optimizer](st, s.Table, s.Keyword())
	if err != nil {
		return session.Result{}, err
	}
	return target.Optimize(s)
}

// Vacuum returns the table's folder, and the files that it has deleted there, or would in a dry run.
func Vacuum(st *session.Statement, s *sql.Vacuum) (dir string, paths []string, err error) {
	target, err := table.OpenAs[table.Vacuumer](st, s.Table, "VACUUM")
	if err != nil {
		return "", nil, err
	}
	return target.Vacuum(s)
}

func vacuum(st *session.Statement, s *sql.Vacuum) (session.Result, error) {
	dir, paths, err := Vacuum(st, s)
	if !s.DryRun {
		paths = []string{dir}
	}
	return showNames("path", paths, ""), err
}

func restore(st *session.Statement, to *logical.Table) (session.Result, error) {
	version, err := constantText(st, to.Version)
	if err != nil {
		return session.Result{}, err
	}
	timestamp, err := constantText(st, to.Timestamp)
	if err != nil {
		return session.Result{}, err
	}
	target, err := table.OpenAs[table.Versioned](st, to.Path, "RESTORE")
	if err != nil {
		return session.Result{}, err
	}
	return target.Restore(version, timestamp)
}

// constantText evaluates what follows AS OF. It is empty for a nil term.
func constantText(st *session.Statement, term *logical.Term) (string, error) {
	if term == nil {
		return "", nil
	}
	value, err := evaluate(st, term.CastTo(types.String), "after AS OF")
	return value.Text, err
}

// evaluate computes a term that uses no column. place says where it stands, for errors.
func evaluate(st *session.Statement, term *logical.Term, place string) (vector.Value, error) {
	e, err := analyzer.Expr(st, term, nil)
	if err != nil {
		return vector.Null, err
	} else if e.Contains((*logical.Expr).IsSubquery) {
		return vector.Null, fault.Unsupported("a subquery %s", place)
	}
	return expr.Constant(st.Functions, e.Lower(nil))
}

func describeHistory(st *session.Statement, s *sql.DescribeHistory) (session.Result, error) {
	target, err := table.OpenAs[table.Versioned](st, s.Table, "DESCRIBE HISTORY")
	if err != nil {
		return session.Result{}, err
	}
	return target.History(s.Limit)
}

func describeDetail(st *session.Statement, s *sql.DescribeDetail) (session.Result, error) {
	target, err := table.OpenAs[table.Detailer](st, s.Table, "DESCRIBE DETAIL")
	if err != nil {
		return session.Result{}, err
	}
	return target.Detail()
}

// Load loads the source files that a table has not had yet, in one commit.
func Load(st *session.Statement, load table.Load) (*table.Loaded, error) {
	if err := checkLoadOptions(&load.CopyInto); err != nil {
		return nil, err
	}
	load.SkipBad = load.SkipBad || table.SkipBadOption.Bool(load.FormatOptions)
	if entry := table.AtPath(load.Table); entry != nil && load.Create {
		if err := checkWritePath(st, entry.Location); err != nil {
			return nil, err
		}
	}
	target, err := table.OpenAs[table.Loader](st, load.Table, "COPY INTO")
	if err != nil {
		return nil, err
	}
	return target.Load(load)
}

func copyInto(st *session.Statement, s *sql.CopyInto) (session.Result, error) {
	loaded, err := Load(st, table.Load{CopyInto: *s})
	if err != nil {
		return session.Result{}, err
	}
	rows := vector.Value{Int: loaded.Commit.Metrics["numOutputRows"]}
	skipped := vector.Value{Int: int64(len(loaded.Bad))}
	columns := "num_affected_rows bigint, num_inserted_rows bigint, num_skipped_corrupt_files bigint"
	row := []vector.Value{rows, rows, skipped}
	if len(loaded.Nested) > 0 { // Otherwise the result has exactly the columns that it has on Databricks.
		columns += ", skipped_subfolders string"
		row = append(row, vector.Value{Text: describeSkipped(loaded.Nested)})
	}
	loaded.Plan, err = table.Rows(columns, row)
	return loaded.Result, err
}

// describeSkipped names the subfolders whose files a load has left out, and says how to load them.
func describeSkipped(files []store.Entry) string {
	const mostNamed = 10
	var folders []string
	for _, file := range files {
		folders = append(folders, store.Dir(file.Path))
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	names := strings.Join(folders[:min(len(folders), mostNamed)], ", ")
	if len(folders) > mostNamed {
		names += fmt.Sprintf(" and %d more", len(folders)-mostNamed)
	}
	return names + " (not named key=value; the format option recursiveFileLookup loads such subfolders)"
}

// convert writes the new format's metadata first, and then points the catalog's entry at that format.
func convert(st *session.Statement, s *sql.Convert) (session.Result, error) {
	source, err := table.Get(st, s.Table)
	if err != nil {
		return session.Result{}, err
	} else if source.IsView() {
		return session.Result{}, fault.New("DELTA_CONVERT_NON_PARQUET_TABLE", "%q is a view, which cannot be converted", source.Name)
	}
	converted := *source
	converted.Format = s.To
	converted.Options = nil
	converted.Columns = nil
	converted.PartitionBy = nil
	converted.Properties = nil
	target, err := table.Open(st, &converted)
	if err != nil {
		return session.Result{}, err
	}
	converter, ok := target.(table.Converter)
	if !ok {
		return session.Result{}, fault.Unsupported("converting a table to %s", s.To)
	}
	result, err := converter.Convert(source, s)
	if err != nil || source.Name == "" || source.Format == converted.Format {
		return result, err
	}
	if err := st.Save(converted, true); err != nil {
		return result, unrecorded(source, err)
	}
	return result, nil
}

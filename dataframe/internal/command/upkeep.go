package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Each statement lists a table's files afresh, and takes its statistics from those files or from the table's log. So
// REFRESH and ANALYZE have nothing to store or to forget. They check the names that they are given.

func tableQuery(name []string) *logical.Query { return logical.NewQuery(&logical.Table{Path: name}) }

func refresh(st *session.Statement, s *sql.Refresh) error {
	if s.Function != nil {
		found, err := FindFunction(st, s.Function)
		if found == nil && err == nil {
			return noFunction(strings.Join(s.Function, "."))
		}
		return err
	}
	if s.Table == nil {
		return nil
	}
	_, err := analyzer.Schema(st, tableQuery(s.Table))
	return err
}

func analyze(st *session.Statement, s *sql.Analyze) error {
	if s.Table == nil {
		_, err := st.Namespace(s.Schema)
		return err
	}
	columns, err := Columns(st, s.Table)
	if err != nil {
		return err
	}
	var names, partitionNames []string
	for _, column := range columns {
		names = append(names, strings.ToLower(column.Name))
		if column.Partition {
			partitionNames = append(partitionNames, strings.ToLower(column.Name))
		}
	}
	for _, path := range s.Columns {
		if !slices.Contains(names, strings.ToLower(path[0])) {
			return fault.New("COLUMN_NOT_FOUND", "the table has no column %q%s", path[0], fault.DidYouMean(path[0], names))
		}
	}
	for _, given := range s.Partition {
		if !slices.Contains(partitionNames, strings.ToLower(given.Column)) {
			return fault.New("NON_PARTITION_COLUMN", "the table is not partitioned by %q", given.Column)
		}
	}
	return nil
}

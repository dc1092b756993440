package command

import (
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

// createOrClone has a table's format carry out a CREATE TABLE.
func createOrClone(st *session.Statement, target table.Table, s *sql.CreateTable, replace bool) (session.Result, error) {
	if s.Clone == nil {
		return target.Create(s, replace)
	}
	cloner, ok := target.(table.Cloner)
	source := s.Clone.Source
	switch {
	case !ok:
		return session.Result{}, fault.Unsupported("CLONE for a table of this format")
	case s.Columns != nil || s.Keys != nil || s.Checks != nil || s.Query != nil || s.PartitionBy != nil || s.ClusterBy != nil || source.Options != nil:
		return session.Result{}, fault.New("INVALID_SQL_SYNTAX", "a clone takes its columns, its layout and its rows from its source")
	}
	version, err := constantText(st, source.Version)
	if err != nil {
		return session.Result{}, err
	}
	timestamp, err := constantText(st, source.Timestamp)
	if err != nil {
		return session.Result{}, err
	}
	return cloner.Clone(s, version, timestamp)
}

package shell

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
)

// DryRun says what a dry run of a script does with one statement. It estimates the cost of scanned,
// unless that is nil. It carries the statement out if that changes only the session, since later
// statements depend on it.
func DryRun(statement sql.Statement) (scanned *logical.Query, carryOut bool, err error) {
	switch s := statement.(type) {
	case *sql.Select:
		return s.Query, false, nil
	case *sql.CopyTo:
		return s.Query, false, nil
	case *sql.Insert:
		return s.Query, false, nil
	case *sql.CreateTable:
		return s.Query, false, nil
	case *sql.CreateView:
		return nil, s.Temporary, nil
	case *sql.CreateFunction:
		return nil, s.Temporary, nil
	case *sql.Cache:
		return nil, true, nil
	case *sql.CreateSchema, *sql.AlterSchema, *sql.DropSchema, *sql.DescribeSchema, *sql.ShowCreate, *sql.Uncache, *sql.Refresh, *sql.Analyze:
		return nil, false, nil
	case *sql.Use, *sql.Set, *sql.Reset, *sql.DeclareVariable, *sql.SetVariable, *sql.DropVariable:
		return nil, true, nil
	case *sql.Drop, *sql.Describe, *sql.Show, *sql.DescribeHistory, *sql.DescribeDetail:
		return nil, false, nil
	}
	return nil, false, fault.Unsupported("a dry run of this statement")
}

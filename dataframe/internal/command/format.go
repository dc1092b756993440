package command

import (
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
)

// defaultFormat is that of a named table whose statement gives none.
const defaultFormat = catalog.Delta

// tableFormat changes the tables of one format. Reading them is up to a [catalog.Opener].
type tableFormat interface {
	// definition says what the table at its location is like. It is nil if there is none yet.
	definition(st *catalog.Statement, table *catalog.Table) (*definition, error)
	// create makes the table, or with replace puts it in place of the one at its location. It fills in
	// what the catalog is to remember. With neither columns nor a query it adopts the table that is there.
	create(st *catalog.Statement, table *catalog.Table, s *sql.CreateTable, replace bool) (*adaptive.Report, error)
	// write changes the table's rows, all at once or not at all.
	write(st *catalog.Statement, table *catalog.Table, c change) (*adaptive.Report, error)
}

// tableFormats has those that are more than a folder of files. Each adds itself from init.
var tableFormats = map[string]tableFormat{}

func formatNamed(name string) (tableFormat, error) {
	if special := tableFormats[name]; special != nil {
		return special, nil
	}
	_, err := format.Lookup(name)
	return plainFolder{}, err
}

// definition is what an INSERT must fit.
type definition struct {
	schema      types.Schema
	partitionBy []string
	defaults    map[string]*logical.Term // by the columns' names in schema
}

// change is a write of a query's rows.
type change struct {
	// rows analyzes the query. It is called once the table is ready, since the query may read the table.
	rows        func() (*logical.Node, error)
	mode        Mode
	partitionBy []string
	clusterBy   []string
	options     format.Options

	// What an Overwrite replaces, if not all.
	dynamic      bool              // the partitions that get new rows
	partition    map[string]string // the partitions with these values, as CAST spells them; "" is NULL
	replaceWhere *logical.Term
}

func overwritesDynamically(st *catalog.Statement, options format.Options) bool {
	if mode, given := options["partitionoverwritemode"]; given {
		return strings.EqualFold(mode, "dynamic")
	}
	return settings.PartitionOverwrite.Get(st.Settings) == "dynamic"
}

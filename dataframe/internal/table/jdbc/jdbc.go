// Package jdbc is the table format of a table in PostgreSQL, with the options of Spark's JDBC source.
// It puts package io/database behind the contract of package table.
package jdbc

import (
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/io/format"
)

func init() {
	table.Register("jdbc", jdbcFormat{})
	table.Register("org.apache.spark.sql.jdbc", jdbcFormat{})
	table.Register("postgresql", jdbcFormat{})
}

type jdbcFormat struct{}

func (jdbcFormat) Transactional() bool { return false }

// Options implements [table.OptionDeclarer].
func (jdbcFormat) Options(string) format.OptionList { return database.JDBCOptions }

var errPath = fault.New("INVALID_OPTIONS", "a table in a database has no path; give the options url and dbtable")

func (jdbcFormat) Open(st *session.Statement, entry *catalog.Entry) (table.Table, error) {
	if entry.Location != "" {
		return nil, errPath
	}
	return remoteTable{st, entry}, nil
}

func (jdbcFormat) Scan(st *session.Statement, read *logical.Read) (*logical.Node, error) {
	if strings.Join(read.Paths, "") != "" {
		return nil, errPath
	}
	query, err := queryOf(read.Options)
	if err != nil {
		return nil, err
	}
	query.Declared = append(query.Declared, read.Schema...)
	if query.DB, err = connect(st, read.Options); err != nil {
		return nil, err
	}
	source, err := database.Open(st.Context, query)
	if err != nil {
		return nil, err
	}
	return &logical.Node{Op: External(source), Columns: logical.NewColumns(source.Schema)}, nil
}

// queryOf reads the options that say what to read.
func queryOf(options format.Options) (query database.Query, err error) {
	name, hasName := database.TableOption.Lookup(options)
	text, hasText := database.QueryOption.Lookup(options)
	if hasName == hasText {
		return query, fault.New("INVALID_OPTIONS", "reading a database needs one of the options dbtable and query")
	} else if hasName {
		text = "SELECT * FROM " + name
	}
	query = database.Query{SQL: text, SplitBy: database.SplitOption.Text(options), Postgres: true}
	parts := database.PartsOption.Text(options)
	if query.Connections, err = strconv.Atoi(parts); err != nil || query.Connections < 1 {
		return query, database.PartsOption.Invalid(parts, "a whole number above 0")
	}
	if declared, given := database.CustomSchemaOption.Lookup(options); given {
		query.Declared, err = types.ParseSchema(declared)
	}
	return query, err
}

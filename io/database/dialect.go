package database

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// dialect is what a write must know of a database's SQL.
type dialect uint8

const (
	standardDialect dialect = iota
	postgresDialect
	mysqlDialect
)

// dialectOf asks the database what it is. One that has no function version is taken to follow the standard.
func dialectOf(ctx context.Context, db *sql.DB, conn *sql.Conn) (dialect, error) {
	if strings.Contains(strings.ToLower(fmt.Sprintf("%T", db.Driver())), "mysql") { // Its version is only a number.
		return mysqlDialect, nil
	}
	var version string
	err := conn.QueryRowContext(ctx, "SELECT version()").Scan(&version)
	if err != nil && conn.PingContext(ctx) != nil {
		return 0, failure(err)
	} else if strings.HasPrefix(version, "PostgreSQL") {
		return postgresDialect, nil
	}
	return standardDialect, nil
}

func (d dialect) quote(name string) string {
	quote := `"`
	if d == mysqlDialect {
		quote = "`"
	}
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}

// placeholder stands for a statement's nth argument, counted from 1.
func (d dialect) placeholder(n int) string {
	if d == postgresDialect {
		return "$" + strconv.Itoa(n)
	}
	return "?"
}

// clear is the statement that removes a table's rows within a transaction. PostgreSQL's TRUNCATE
// refuses a table that others refer to, where a DELETE might cascade to their rows.
func (d dialect) clear(table string) string {
	if d == postgresDialect {
		return "TRUNCATE TABLE " + table
	}
	return "DELETE FROM " + table
}

// typeName is the type that a new table gives to a column.
func (d dialect) typeName(t types.Type) string {
	name := typeNames[t.Kind]
	switch {
	case t.Kind == types.KindDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case d == postgresDialect && isFlatArray(t):
		return d.typeName(t.Element()) + "[]"
	case d == postgresDialect && isJSON(t):
		return "JSONB"
	case d == postgresDialect && t.Kind == types.KindBinary:
		return "BYTEA"
	case d == postgresDialect && isInterval(t):
		return "INTERVAL"
	case d == mysqlDialect && strings.HasPrefix(name, "TIMESTAMP"):
		return "DATETIME(6)"
	case name == "":
		return "TEXT"
	}
	return name
}

var typeNames = map[types.Kind]string{
	types.KindBoolean: "BOOLEAN", types.KindByte: "SMALLINT", types.KindShort: "SMALLINT", types.KindInt: "INTEGER",
	types.KindLong: "BIGINT", types.KindFloat: "REAL", types.KindDouble: "DOUBLE PRECISION", types.KindBinary: "BLOB",
	types.KindDate: "DATE", types.KindTimestamp: "TIMESTAMP WITH TIME ZONE", types.KindTimestampNTZ: "TIMESTAMP",
}

// isJSON reports whether a type's values are written as JSON, where the database has no arrays of their kind.
func isJSON(t types.Type) bool { return !t.IsScalar() }

func isFlatArray(t types.Type) bool { return t.Kind == types.KindArray && !isJSON(t.Element()) }

func isInterval(t types.Type) bool {
	return t.Kind == types.KindYearMonth || t.Kind == types.KindDayTime || t.Kind == types.KindInterval
}

const namePart = `(?:[\pL_][\pL\pN_$]*|"[^"\\\x00]+"(?:"[^"\\\x00]*")*)`

var tableName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^` + namePart + `(?:\.` + namePart + `){0,2}$`)
})

// IsTableName reports whether some text is a table's name in SQL and nothing else, so that a statement may hold it as it is.
func IsTableName(text string) bool { return tableName().MatchString(text) }

func checkTableName(text string) error {
	if IsTableName(text) {
		return nil
	}
	return fault.New("INVALID_IDENTIFIER", `%q is not the name of a table to write; write it as in SQL: sales.orders or "Order Lines"`, text)
}

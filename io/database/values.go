package database

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func typeOf(c *sql.ColumnType, arrays bool) types.Type {
	name, _, _ := strings.Cut(strings.ToUpper(c.DatabaseTypeName()), "(")
	// PostgreSQL names an array after its element. The elements of BYTEA and BOX have a notation of their own.
	if element, isArray := strings.CutPrefix(name, "_"); arrays && isArray && element != "BYTEA" && element != "BOX" {
		return types.Array(scalarType(element, c))
	}
	return scalarType(name, c)
}

// scalarType goes by the database's name for a type. A name that means
// different sizes in different databases gets the largest, and an unknown one is text.
func scalarType(name string, c *sql.ColumnType) types.Type {
	switch name {
	case "BOOL", "BOOLEAN":
		return types.Boolean
	case "INT2", "SMALLINT", "TINYINT":
		return types.Short
	case "INT4", "MEDIUMINT", "UNSIGNED TINYINT", "UNSIGNED SMALLINT", "UNSIGNED MEDIUMINT":
		return types.Int
	case "INT", "INTEGER", "INT8", "BIGINT", "UNSIGNED INT", "OID":
		return types.Long
	case "UNSIGNED BIGINT":
		return types.Decimal(20, 0)
	case "FLOAT4":
		return types.Float
	case "FLOAT8", "FLOAT", "REAL", "DOUBLE", "DOUBLE PRECISION":
		return types.Double
	case "NUMERIC", "DECIMAL", "NUMBER":
		const longest = 1000 // drivers give 0 or some huge number for a type without a precision
		precision, scale, known := c.DecimalSize()
		if !known || precision <= 0 || precision > longest {
			return types.Decimal(types.MaxPrecision, 18) // as in Spark
		} else if precision <= types.MaxPrecision && scale >= 0 && scale <= precision {
			return types.Decimal(int(precision), int(scale))
		}
	case "DATE":
		return types.Date
	case "TIMESTAMPTZ", "DATETIMEOFFSET", "TIMESTAMP WITH TIME ZONE":
		return types.Timestamp
	case "TIMESTAMP", "DATETIME", "DATETIME2", "SMALLDATETIME":
		return types.TimestampNTZ
	case "BYTEA", "BLOB", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB", "BINARY", "VARBINARY", "IMAGE", "UNIQUEIDENTIFIER":
		return types.Binary
	}
	return types.String
}

// cell is a sql.Scanner that appends each value to a vector.
type cell struct {
	field   types.Field
	out     *vector.Vector
	parse   func([]byte, *vector.Vector, int) bool
	scratch []byte
}

func newCell(f types.Field, out *vector.Vector) *cell {
	if f.Type.Kind == types.KindArray {
		return &cell{field: f, out: out, parse: arrayParser(text.Parser(f.Type.Element(), time.UTC))}
	}
	return &cell{field: f, out: out, parse: text.Parser(f.Type, time.UTC)}
}

func (c *cell) Scan(value any) error {
	out, row, kind := c.out, c.out.Grow(1), c.field.Type.Kind
	switch v := value.(type) {
	case nil:
		out.SetNull(row)
		return nil
	case []byte:
		return c.fromText(v, row)
	case string:
		c.scratch = append(c.scratch[:0], v...)
		return c.fromText(c.scratch, row)
	case int64:
		if kind == types.KindLong || kind == types.KindInt && v == int64(int32(v)) {
			out.Ints[row] = v
			return nil
		}
	case float64:
		if kind == types.KindDouble {
			out.Floats[row] = v
			return nil
		}
	case time.Time:
		_, offset := v.Zone()
		wall := v.UnixMicro() + int64(offset)*civil.Second
		switch kind {
		case types.KindTimestamp:
			out.Ints[row] = v.UnixMicro()
		case types.KindTimestampNTZ:
			out.Ints[row] = wall
		case types.KindDate:
			out.Ints[row] = civil.FloorDiv(wall, civil.Day)
		default:
			return c.fromText(v.AppendFormat(nil, time.RFC3339Nano), row)
		}
		return nil
	}
	c.scratch = fmt.Append(c.scratch[:0], value)
	return c.fromText(c.scratch, row)
}

func (c *cell) fromText(value []byte, row int) error {
	if c.parse(value, c.out, row) {
		return nil
	}
	return fault.New("CAST_INVALID_INPUT",
		"the database's value %.100q in the column %s is not of type %s; declare another type for it",
		value, c.field.Name, c.field.Type)
}

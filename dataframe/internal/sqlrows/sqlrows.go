// Package sqlrows gives the result of a running query the form that database/sql wants from a driver.
package sqlrows

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"io"
	"iter"
	"reflect"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/database"
)

// Part is a batch of a result, which is borrowed until the next part is asked for. A result has at least one.
type Part struct {
	*vector.Batch
	Schema types.Schema
	Zone   *time.Location
}

// rows is a [driver.Rows]. The query goes on only as its rows are asked for.
type rows struct {
	next       func() (Part, error, bool)
	stop       func()
	part       Part
	row        int // the next one of the part
	converters []database.Converter
}

// Start waits for a result's first part, since only then are its types certain.
func Start(parts iter.Seq2[Part, error]) (driver.Rows, error) {
	r := new(rows)
	r.next, r.stop = iter.Pull2(parts)
	if err := r.advance(); err != nil {
		r.stop()
		return nil, err
	}
	for _, field := range r.part.Schema {
		r.converters = append(r.converters, database.NewConverter(field.Type, r.part.Zone))
	}
	return r, nil
}

func (r *rows) advance() error {
	part, err, more := r.next()
	if err != nil || !more {
		return cmp.Or(err, io.EOF)
	}
	r.part, r.row = part, 0
	return nil
}

func (r *rows) Next(into []driver.Value) error {
	for r.row == r.part.Len {
		if err := r.advance(); err != nil {
			return err
		}
	}
	for i, column := range r.part.Columns {
		into[i] = r.converters[i].Value(column, r.row)
	}
	r.row++
	return nil
}

func (r *rows) Close() error {
	r.stop()
	return nil
}

func (r *rows) Columns() []string { return r.part.Schema.Names() }

// ColumnTypeDatabaseTypeName has no parameters, as database/sql asks: DECIMAL, ARRAY.
func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	name := strings.ToUpper(r.part.Schema[i].Type.String())
	if end := strings.IndexAny(name, "(<"); end >= 0 {
		return name[:end]
	}
	return name
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.part.Schema[i].Type
	return int64(t.Precision), int64(t.Scale), t.Kind == types.KindDecimal
}

// ColumnTypeScanType can hold NULL, as any column may.
func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	switch t := r.part.Schema[i].Type; {
	case t.Kind == types.KindBoolean:
		return reflect.TypeFor[sql.NullBool]()
	case t.IsIntegral():
		return reflect.TypeFor[sql.NullInt64]()
	case t.IsFloating():
		return reflect.TypeFor[sql.NullFloat64]()
	case t.IsDatetime():
		return reflect.TypeFor[sql.NullTime]()
	case t.Kind == types.KindBinary:
		return reflect.TypeFor[[]byte]()
	}
	return reflect.TypeFor[sql.NullString]()
}

package database

import (
	"cmp"
	"database/sql/driver"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/json"
)

// Converter turns the values of one type into those of database/sql. It serves one goroutine.
type Converter func(flat *vector.Vector, row int) driver.Value

// Value converts a row of any vector. The result may be kept.
func (convert Converter) Value(column *vector.Vector, row int) driver.Value {
	if v, at := column.Entry(row); !v.IsNull(at) {
		return convert(v, at)
	}
	return nil
}

// NewConverter makes text of a decimal or an interval, and JSON of a nested value.
func NewConverter(t types.Type, zone *time.Location) Converter {
	switch {
	case t.Kind == types.KindBoolean:
		return func(v *vector.Vector, row int) driver.Value { return v.Bools[row] }
	case t.IsIntegral():
		return func(v *vector.Vector, row int) driver.Value { return v.Ints[row] }
	case t.IsFloating():
		return func(v *vector.Vector, row int) driver.Value { return v.Floats[row] }
	case t.Kind == types.KindBinary:
		return func(v *vector.Vector, row int) driver.Value { return append([]byte{}, v.Bytes(row)...) }
	case t.Kind == types.KindDate:
		return func(v *vector.Vector, row int) driver.Value { return time.Unix(v.Ints[row]*86_400, 0).UTC() }
	case t.Kind == types.KindTimestampNTZ:
		return func(v *vector.Vector, row int) driver.Value { return time.UnixMicro(v.Ints[row]).UTC() }
	case t.Kind == types.KindTimestamp:
		return func(v *vector.Vector, row int) driver.Value {
			return time.UnixMicro(v.Ints[row]).In(cmp.Or(zone, time.UTC))
		}
	case isJSON(t):
		return asString(json.ValueAppender(t, zone))
	}
	return asString(func(dst []byte, v *vector.Vector, row int) []byte { return text.Append(dst, v, row, zone) })
}

func asString(value appender) Converter {
	var scratch []byte
	return func(v *vector.Vector, row int) driver.Value {
		scratch = value(scratch[:0], v, row)
		return string(scratch)
	}
}

package structs

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
	shoaljson "github.com/shoal-engine/shoal/io/json"
)

var rawJSONType = reflect.TypeFor[json.RawMessage]()

// isStoredAsVariant reports whether a Go type's column is a variant, by its tag or by default.
func isStoredAsVariant(t reflect.Type, declared *types.Type) bool {
	if declared != nil {
		return declared.Kind == types.KindVariant
	}
	return t == anyMap || t == rawJSONType
}

// encodeVariant stores any Go type as a variant. A nil map, slice or interface is NULL.
func encodeVariant(t reflect.Type, at typePath) encodeFunc {
	canBeNil := slices.Contains([]reflect.Kind{reflect.Map, reflect.Slice, reflect.Interface}, t.Kind())
	return func(c pointers, out *vector.Vector) error {
		var e variantEncoder
		return encodeCells(func(c pointers, out *vector.Vector, i int) error {
			value := c.value(t, i)
			if canBeNil && value.IsNil() || t == rawJSONType && value.Len() == 0 {
				out.SetNull(i)
				return nil
			}
			return refused(at, cmp.Or(e.add(value.Interface()), e.builder.Finish(out, i)))
		})(c, out)
	}
}

type variantEncoder struct {
	builder variant.Builder
	parser  shoaljson.VariantParser
}

// add adds a Go value. One of a type that it does not know is stored as encoding/json writes it.
func (e *variantEncoder) add(value any) error {
	b := &e.builder
	switch x := value.(type) {
	case nil:
		b.Null()
	case bool:
		b.Bool(x)
	case int:
		b.Int(int64(x))
	case int64:
		b.Int(x)
	case float64:
		b.Double(x)
	case string:
		b.String([]byte(x))
	case []byte:
		b.Binary(x)
	case time.Time:
		b.Timestamp(x.UnixMicro())
	case json.RawMessage:
		if len(x) > 0 {
			return e.parser.Add(b, x)
		}
		b.Null()
	case []any:
		b.Begin(variant.Array)
		for _, item := range x {
			b.Element()
			if err := e.addItem(item); err != nil {
				return err
			}
		}
		b.End()
	case map[string]any:
		b.Begin(variant.Object)
		for _, key := range slices.Sorted(maps.Keys(x)) { // so that equal maps give equal bytes
			b.Field([]byte(key))
			if err := e.addItem(x[key]); err != nil {
				return err
			}
		}
		b.End()
	default:
		encoded, err := json.Marshal(x)
		if err != nil {
			return err
		}
		return e.parser.Add(b, encoded)
	}
	return nil
}

// addItem is add for a value in a container. It stops at the builder's limits, and so at a map that holds itself.
func (e *variantEncoder) addItem(value any) error {
	if err := e.builder.Err(); err != nil {
		return err
	}
	return e.add(value)
}

// decodeVariant compiles the decoder of any Go type from a variant.
func decodeVariant(t reflect.Type, at typePath) decodeFunc {
	return func(v *vector.Vector, rows []int32, c pointers) error {
		for i, row := range rows {
			if v.IsNull(int(row)) { // which only a sql.Scanner is shown
				continue
			}
			if err := setFromVariant(c.value(t, i), variant.At(v, int(row)), at.zone); err != nil {
				return refused(at, err)
			}
		}
		return nil
	}
}

// setFromVariant sets a zero Go value. A type that is not a variant's own is filled as encoding/json would fill it.
func setFromVariant(target reflect.Value, v variant.Value, zone *time.Location) error {
	t := target.Type()
	switch {
	case t == rawJSONType:
		target.SetBytes(text.AppendVariant(nil, v, zone))
		return nil
	case t.Kind() == reflect.String && v.Kind() != variant.String && !implements[sql.Scanner](t):
		target.SetString(string(text.AppendVariant(nil, v, zone)))
		return nil
	case v.Kind() == variant.Null && isNullable(t):
		return nil
	case v.Kind() == variant.Null:
		return fmt.Errorf("a %s cannot hold JSON's null; use *%[1]s", t)
	case t.Kind() == reflect.Pointer && t.Elem() != t:
		target.Set(reflect.New(t.Elem()))
		return setFromVariant(target.Elem(), v, zone)
	}
	natural := naturalVariant(v, zone, 0)
	if reflect.TypeOf(natural).AssignableTo(t) {
		target.Set(reflect.ValueOf(natural))
		return nil
	}
	if scanner, ok := target.Addr().Interface().(sql.Scanner); ok {
		if kind := v.Kind(); kind == variant.Array || kind == variant.Object {
			natural = text.AppendVariant(nil, v, zone) // as a database gives a JSON column
		}
		return scanner.Scan(natural)
	}
	encoded, err := json.Marshal(natural)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, target.Addr().Interface())
}

// naturalVariant is Natural for a variant. A decimal is a float64 if that is written
// with the very same digits, and otherwise a json.Number, so that no digit is lost.
func naturalVariant(v variant.Value, zone *time.Location, depth int) any {
	switch v.Kind() {
	case variant.Null:
		return nil
	case variant.Boolean:
		return v.Bool()
	case variant.Integer:
		return v.Int()
	case variant.Float, variant.Double:
		return v.Float()
	case variant.Decimal:
		unscaled, scale := v.Decimal()
		digits := string(decimal.Append(nil, unscaled, scale))
		if f := decimal.Float(unscaled, scale, 64); strconv.FormatFloat(f, 'f', -1, 64) == digits {
			return f
		}
		return json.Number(digits)
	case variant.String:
		return string(v.Bytes())
	case variant.Binary:
		return append([]byte{}, v.Bytes()...)
	case variant.Date:
		return timeOf(types.KindDate, v.Int(), zone)
	case variant.Timestamp:
		return timeOf(types.KindTimestamp, v.Int(), zone)
	case variant.TimestampNTZ:
		return timeOf(types.KindTimestampNTZ, v.Int(), zone)
	case variant.Array:
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, naturalVariant(item, zone, variant.Deeper(depth)))
		}
		return items
	case variant.Object:
		fields := map[string]any{}
		for key, item := range v.Items() {
			fields[string(key)] = naturalVariant(item, zone, variant.Deeper(depth))
		}
		return fields
	default:
		return string(text.AppendVariantScalar(nil, v, zone))
	}
}

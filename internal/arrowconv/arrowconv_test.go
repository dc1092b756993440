package arrowconv_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

func spelled(v *vector.Vector) string {
	rows := make([]string, v.Len)
	for i := range rows {
		rows[i] = "NULL"
		if !v.Value(i).Null {
			rows[i] = text.Value(v.Type, v.Value(i), nil)
		}
	}
	return v.Type.String() + ": " + strings.Join(rows, " | ")
}

func TestBothWays(t *testing.T) {
	entry := arrow.StructOf(arrow.Field{Name: "a", Type: arrow.PrimitiveTypes.Int8, Nullable: true})
	for _, c := range []struct {
		arrow      arrow.DataType
		json, want string
	}{
		{arrow.Null, `null`, "void: NULL"},
		{arrow.FixedWidthTypes.Boolean, `true, false`, "boolean: true | false"},
		{arrow.PrimitiveTypes.Uint8, `255`, "smallint: 255"},
		{arrow.PrimitiveTypes.Int32, `-5`, "int: -5"},
		{arrow.PrimitiveTypes.Uint64, `"18446744073709551615"`, "decimal(20,0): 18446744073709551615"},
		{arrow.FixedWidthTypes.Float16, `1.5`, "float: 1.5"},
		{arrow.PrimitiveTypes.Float64, `0.1`, "double: 0.1"},
		{
			&arrow.Decimal128Type{Precision: 38, Scale: 1}, `"-1.5", "123456789012345678901234.5"`,
			"decimal(38,1): -1.5 | 123456789012345678901234.5",
		},
		{arrow.BinaryTypes.StringView, `"", "é"`, "string:  | é"},
		{arrow.BinaryTypes.LargeBinary, `"YQ=="`, "binary: a"},
		{arrow.FixedWidthTypes.Date64, `"1969-12-31"`, "date: 1969-12-31"},
		{arrow.FixedWidthTypes.Timestamp_ns, `-1`, "timestamp: 1969-12-31 23:59:59.999999"},
		{&arrow.TimestampType{Unit: arrow.Second}, `60`, "timestamp_ntz: 1970-01-01 00:01:00"},
		{arrow.FixedWidthTypes.Duration_ms, `1000`, "interval day to second: INTERVAL '0 00:00:01' DAY TO SECOND"},
		{arrow.FixedWidthTypes.MonthDayNanoInterval, `{"months": 1, "days": -2, "nanoseconds": 0}`, "interval: 1 months -2 days"},
		{
			&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String},
			`"a", "b", "a"`, "string: a | b | a",
		},
		{arrow.FixedSizeListOf(2, arrow.PrimitiveTypes.Int64), `[1, null]`, "array<bigint>: [1, null]"},
		{arrow.ListOf(entry), `[], [{"a": 1}, null]`, "array<struct<a:tinyint>>: [] | [{1}, null]"},
		{
			arrow.MapOf(arrow.BinaryTypes.String, entry), `[{"key": "k", "value": {"a": null}}]`,
			"map<string,struct<a:tinyint>>: {k -> {null}}",
		},
	} {
		whole, _, err := array.FromJSON(memory.DefaultAllocator, c.arrow, strings.NewReader(fmt.Sprintf("[%s, null, %[1]s, null]", c.json)))
		if err != nil {
			t.Fatal(c.arrow, err)
		}
		half := array.NewSlice(whole, int64(whole.Len()/2), int64(whole.Len()))
		record := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "x", Type: c.arrow}}, nil), []arrow.Array{half}, -1)
		schema, err := arrowconv.FromSchema(record.Schema())
		for range 2 {
			var batch *vector.Batch
			if err == nil {
				batch, err = arrowconv.FromRecord(schema, record)
			}
			if err != nil {
				t.Fatal(c.arrow, err)
			}
			flat := batch.Columns[0]
			if got := spelled(flat); got != c.want+" | NULL" {
				t.Errorf("%s gave %s, want %s", record.Schema().Field(0).Type, got, c.want)
			}
			batch.Columns[0] = &vector.Vector{Type: flat.Type, Len: flat.Len, Dict: flat, Codes: vector.AllRows(flat.Len)}
			record, err = arrowconv.Record(arrowconv.Schema(schema), batch)
		}
		if _, err := arrowconv.FromRecord(types.Schema{{Name: "x", Type: types.YearMonth}}, record); err == nil {
			t.Errorf("%s passes for another type", c.arrow)
		}
	}
}

func TestNothingLeavesUnderANull(t *testing.T) {
	schema := types.Schema{{Name: "x", Type: types.Long}}
	v := vector.New(types.Long, 2)
	v.Ints[0], v.Ints[1] = 1, 0x5ec2e7
	v.MakeNulls()[1] = true
	record, err := arrowconv.Record(arrowconv.Schema(schema), &vector.Batch{Len: 2, Columns: []*vector.Vector{v}})
	if err != nil {
		t.Fatal(err)
	}
	if values := record.Column(0).(*array.Int64).Int64Values(); values[0] != 1 || values[1] != 0 {
		t.Errorf("the values are %v", values)
	}
}

func TestNothingLeavesUnderANullStruct(t *testing.T) {
	inner := types.Struct(types.Field{Name: "x", Type: types.Long})
	schema := types.Schema{{Name: "outer", Type: types.Struct(types.Field{Name: "inner", Type: inner})}}
	v := vector.New(schema[0].Type, 2)
	copy(v.Children[0].Children[0].Ints, []int64{1, 0x5ec2e7})
	v.MakeNulls()[1] = true
	record, err := arrowconv.Record(arrowconv.Schema(schema), &vector.Batch{Len: 2, Columns: []*vector.Vector{v}})
	if err != nil {
		t.Fatal(err)
	}
	leaf := record.Column(0).(*array.Struct).Field(0).(*array.Struct).Field(0)
	if values := leaf.(*array.Int64).Int64Values(); values[0] != 1 || values[1] != 0 {
		t.Errorf("got the values %v", values)
	}
}

package parquet

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

const createdBy = "shoal version 0.1.0" // in the form that Spark must see before it trusts statistics

// layout is what all files of one write have in common.
type layout struct {
	schema     *schema
	footer     writtenFooter // without row groups
	footerSize int64
	codec      meta.CompressionCodec
	extension  string
	blooms     []*bloomSettings // for each leaf; nil for one without bloom filters
	deltas     bool             // the DELTA encodings may be used
	maxPending int64            // of an encoder's bytes that wait to fill their pages
}

type writtenFooter struct {
	Version      int32                            `thrift:"1,required"`
	Schema       thrift.Slice[meta.SchemaElement] `thrift:"2,required"`
	Rows         int64                            `thrift:"3,required"`
	RowGroups    thrift.Slice[rowGroup]           `thrift:"4,required"`
	KeyValues    thrift.Slice[optionalValue]      `thrift:"5,optional"`
	CreatedBy    string                           `thrift:"6,optional"`
	ColumnOrders thrift.Slice[meta.ColumnOrder]   `thrift:"7,optional"`
}

// NewLayout takes the options of writing that [Format.Options] lists. The default is the first
// version's encodings, because fastparquet misreads the DELTA ones and Spark 3.3 refuses some.
func (Format) NewLayout(out format.Output) (format.Layout, error) {
	l, err := newLayout(out)
	if err != nil {
		return nil, err
	}
	return l, nil
}

func newLayout(out format.Output) (*layout, error) {
	l := &layout{maxPending: cmp.Or(out.ChunkSize/3, math.MaxInt64)}
	switch name := strings.ToLower(cmp.Or(compressionOption.Text(out.Options), out.Compression, "snappy")); name {
	case "snappy":
		l.codec, l.extension = meta.Snappy, ".snappy.parquet"
	case "zstd":
		l.codec, l.extension = meta.Zstd, ".zstd.parquet"
	case "gzip":
		l.codec, l.extension = meta.Gzip, ".gz.parquet"
	case "none", "uncompressed":
		l.codec, l.extension = meta.Uncompressed, ".parquet"
	default:
		return nil, fault.New("CODEC_NOT_AVAILABLE",
			"Parquet cannot be written with the codec %q; use snappy, zstd, gzip or uncompressed", name)
	}
	switch version := strings.ToLower(cmp.Or(writerVersionOption.Text(out.Options), out.ParquetVersion, "v1")); version {
	case "v2", "parquet_2_0":
		l.deltas = true
	case "v1", "parquet_1_0":
	default:
		return nil, fault.New("INVALID_OPTIONS", "parquet.writer.version is v1 or v2, not %q", version)
	}
	if err := l.setSchema(out.Schema); err != nil {
		return nil, err
	}
	return l, l.chooseBlooms(out.Options)
}

// groupRows guesses at the rows of a row group, over which the size of a dictionary is spread.
// A group of very many columns is full after fewer rows than usual.
func (l *layout) groupRows() int {
	const fewest, usual = 2048, 120_000
	return int(min(max(l.maxPending/int64(len(l.schema.leaves)), fewest), usual))
}

func (l *layout) Extension() string { return l.extension }

func (l *layout) setSchema(columns types.Schema) error {
	root := meta.SchemaElement{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}
	elements, err := appendFields([]meta.SchemaElement{root}, columns, "")
	if err != nil {
		return err
	}
	spark, err := json.Marshal(sparkTypeOf(types.Struct(columns...)))
	if err != nil {
		return err
	}
	l.footer = writtenFooter{Version: 1, Schema: elements, RowGroups: []rowGroup{}, CreatedBy: createdBy}
	hints := sparkHints([]optionalValue{{sparkSchemaKey, string(spark)}})
	if hints.schema != "" {
		l.footer.KeyValues = []optionalValue{{sparkSchemaKey, hints.schema}}
	}
	if l.schema, err = parseSchema(elements, hints); err != nil {
		return fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "this cannot be written as Parquet: %w", err)
	}
	for range l.schema.leaves {
		l.footer.ColumnOrders = append(l.footer.ColumnOrders, meta.ColumnOrder{Value: &meta.TypeDefinedOrder{}})
	}
	empty, err := thrift.Marshal(&compact, &l.footer)
	l.footerSize = int64(len(empty))
	return err
}

func appendFields(elements []meta.SchemaElement, fields []types.Field, prefix string) ([]meta.SchemaElement, error) {
	if len(fields) == 0 {
		return nil, fault.New("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "Parquet cannot hold a table or a struct that has no columns")
	}
	seen := make(map[string]bool, len(fields))
	for _, field := range fields {
		if seen[strings.ToLower(field.Name)] {
			return nil, fault.New("COLUMN_ALREADY_EXISTS", "two columns are named %q; rename one to write them", prefix+field.Name)
		}
		seen[strings.ToLower(field.Name)] = true
		var err error
		if elements, err = appendField(elements, field, meta.Optional, prefix+field.Name); err != nil {
			return nil, err
		}
	}
	return elements, nil
}

func appendField(
	elements []meta.SchemaElement, field types.Field, repetition meta.FieldRepetitionType, name string,
) ([]meta.SchemaElement, error) {
	t := field.Type
	e := meta.SchemaElement{Name: field.Name, FieldID: field.ID, RepetitionType: thrift.New(repetition)}
	repeated := meta.SchemaElement{RepetitionType: thrift.New(meta.Repeated), NumChildren: thrift.New(int32(len(t.Fields)))}
	switch t.Kind {
	case types.KindInterval:
		return nil, fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
			"Parquet cannot hold column %q, a calendar interval; use a year-month or day-time interval", name)
	case types.KindStruct:
		e.NumChildren = repeated.NumChildren
		return appendFields(append(elements, e), t.Fields, name+".")
	case types.KindVariant:
		parts := vector.Parts(t)
		e.NumChildren = thrift.New(int32(len(parts)))
		e.LogicalType.Value = &meta.VariantType{SpecificationVersion: 1}
		elements = append(elements, e)
		for _, part := range parts {
			elements = append(elements,
				meta.SchemaElement{Name: part.Name, Type: thrift.New(meta.ByteArray), RepetitionType: thrift.New(meta.Required)})
		}
		return elements, nil
	case types.KindArray:
		item := t.Fields[0]
		e.NumChildren, repeated.Name, item.Name = thrift.New[int32](1), "list", "element"
		annotate(&e, &meta.ListType{}, deprecated.List)
		return appendField(append(elements, e, repeated), item, meta.Optional, name)
	case types.KindMap:
		key, value := t.Fields[0], t.Fields[1]
		e.NumChildren, repeated.Name, key.Name, value.Name = thrift.New[int32](1), "key_value", "key", "value"
		annotate(&e, &meta.MapType{}, deprecated.Map)
		elements, err := appendField(append(elements, e, repeated), key, meta.Required, name)
		if err != nil {
			return nil, err
		}
		return appendField(elements, value, meta.Optional, name)
	}
	e.Type = thrift.New(describeLeaf(&e, t))
	return append(elements, e), nil
}

func annotate(e *meta.SchemaElement, logical meta.LogicalTypeValue, converted deprecated.ConvertedType) {
	e.LogicalType.Value, e.ConvertedType = logical, thrift.New(converted)
}

// describeLeaf annotates e as Spark would, and returns its physical type.
func describeLeaf(e *meta.SchemaElement, t types.Type) meta.Type {
	unit := meta.TimeUnit{Value: &meta.MicroSeconds{}}
	switch t.Kind {
	case types.KindNull:
		e.LogicalType.Value = &meta.NullType{}
	case types.KindBoolean:
		return meta.Boolean
	case types.KindByte:
		annotate(e, &meta.IntType{BitWidth: 8, IsSigned: true}, deprecated.Int8)
	case types.KindShort:
		annotate(e, &meta.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16)
	case types.KindDate:
		annotate(e, &meta.DateType{}, deprecated.Date)
	case types.KindLong, types.KindDayTime:
		return meta.Int64
	case types.KindFloat:
		return meta.Float
	case types.KindDouble:
		return meta.Double
	case types.KindString:
		annotate(e, &meta.StringType{}, deprecated.UTF8)
		return meta.ByteArray
	case types.KindBinary:
		return meta.ByteArray
	case types.KindTimestamp:
		annotate(e, &meta.TimestampType{IsAdjustedToUTC: true, Unit: unit}, deprecated.TimestampMicros)
		return meta.Int64
	case types.KindTimestampNTZ:
		e.LogicalType.Value = &meta.TimestampType{Unit: unit}
		return meta.Int64
	case types.KindDecimal:
		e.Precision, e.Scale = thrift.New(int32(t.Precision)), thrift.New(int32(t.Scale))
		annotate(e, &meta.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}, deprecated.Decimal)
		if t.Precision > 18 {
			e.TypeLength = thrift.New(int32(math.Ceil((float64(t.Precision)*math.Log2(10) + 1) / 8)))
			return meta.FixedLenByteArray
		}
		if t.Precision > 9 {
			return meta.Int64
		}
	}
	return meta.Int32
}

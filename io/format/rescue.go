package format

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// The options with which files are read without a schema that fits all their values.
var (
	RescuedColumn = &Option{
		Name: "rescuedDataColumn", Use: Reading, Support: ShoalOnly, NeedsValue: true,
		Doc: "Adds a string column of this name, which [keeps as JSON](variant.md#rescued-data) the values that do not fit the schema.",
	}
	VariantColumn = &Option{
		Name: "singleVariantColumn", Use: Reading, NeedsValue: true,
		Doc: "Reads each record whole, as a [variant](variant.md#whole-records) in a column of this name.",
	}
	RescuedCodes = &Option{
		Name: "rescuedCodeColumns", Use: Reading, Support: ShoalOnly,
		Doc: "Names integer columns, one on each line, in which a code such as `01234` is rescued rather than read as a " +
			"number. A load sets this itself for the columns whose type it inferred.",
	}
)

// WithoutRescued is a schema without its column of rescued data, which is not read from the files.
func WithoutRescued(schema types.Schema, options Options) types.Schema {
	if at := RescuedPosition(schema, options); at >= 0 {
		return slices.Delete(slices.Clone(schema), at, at+1)
	}
	return schema
}

// RescuedPosition finds the column of rescued data in a schema, or gives -1.
func RescuedPosition(schema types.Schema, options Options) int {
	name, given := RescuedColumn.Lookup(options)
	if !given {
		return -1
	}
	return schema.Index(name)
}

// WithRescued adds the column of rescued data to a schema, if the options ask for one and the schema lacks it.
func WithRescued(schema types.Schema, options Options) (types.Schema, error) {
	name, given := RescuedColumn.Lookup(options)
	if !given {
		return schema, nil
	}
	at := schema.Index(name)
	if at < 0 {
		return append(slices.Clip(schema), types.Field{Name: name, Type: types.String}), nil
	}
	if schema[at].Type.Kind != types.KindString {
		return nil, fault.New("INVALID_SCHEMA", "the column %s, for rescued data, must be a string and not %s", name, schema[at].Type)
	}
	return schema, nil
}

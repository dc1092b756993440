package csv

import (
	"bytes"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/json"
)

// variantRows makes an object of each row, for the option singleVariantColumn.
type variantRows struct {
	out     *decoder // of that column, which reads no field
	columns []cells
	builder variant.Builder
	numbers json.VariantParser
}

// decodeVariants fills the variant column. The keys are the open file's own names.
func (r *reader) decodeVariants(window []int32) error {
	v, names := r.variants, r.head.names
	for len(v.columns) < len(names) {
		v.columns = append(v.columns, cells{})
	}
	for position := range names {
		r.gather(&v.columns[position], window, position, true)
	}
	v.out.out.Reset(types.Variant, len(window))
	for row := range window {
		v.builder.Begin(variant.Object)
		for position, name := range names {
			column := &v.columns[position]
			isNull := len(column.nulls) > 0 && column.nulls[row]
			if isNull && r.head.trailingSeparator && position == len(names)-1 {
				continue
			}
			v.builder.Field([]byte(name))
			if cell := r.value(column.spans[row]); isNull {
				v.builder.Null()
			} else if !r.options.inferTypes || !v.addTyped(cell) {
				v.builder.String(cell)
			}
		}
		v.builder.End()
		if err := v.builder.Finish(&v.out.out, row); err != nil {
			return err
		}
	}
	return nil
}

// addTyped adds a cell that is plainly a boolean, a date or an exact number. A code such as 007 is none of those.
func (v *variantRows) addTyped(cell []byte) bool {
	if isTrue := bytes.EqualFold(cell, []byte("true")); isTrue || bytes.EqualFold(cell, []byte("false")) {
		v.builder.Bool(isTrue)
		return true
	}
	if len(cell) == len("2024-02-29") {
		var padded [textfile.Padding]byte
		copy(padded[:], cell)
		if days, isDate := textfile.Date(padded[:], 0); isDate {
			v.builder.Date(days)
			return true
		}
	}
	return v.numbers.AddExactNumber(&v.builder, cell)
}

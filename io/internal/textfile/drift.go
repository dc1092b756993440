package textfile

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

// AppendMember writes a key and its string value, with the comma that follows each member of rescued data.
func AppendMember(dst []byte, key string, value []byte) []byte {
	dst = append(text.AppendJSONString(dst, []byte(key)), ':')
	return append(text.AppendJSONString(dst, value), ',')
}

// EndRescued makes a row of the object that out.Data has from start on, which is a brace and then members.
// It adds the member that names the file. An object without members gives NULL.
func EndRescued(out *vector.Vector, row, start int, path string) {
	isEmpty := len(out.Data) == start+1
	out.MakeNulls()[row] = isEmpty
	if isEmpty {
		out.Data = out.Data[:start]
		return
	}
	out.Data = AppendMember(out.Data, "_file_path", []byte(path))
	out.Data[len(out.Data)-1] = '}'
	out.EndBytes(row, start)
}

// VariantSchema is the schema of files that are read with the option singleVariantColumn. Declared may be empty.
func (c *Common) VariantSchema(declared types.Schema) (types.Schema, error) {
	schema := types.Schema{{Name: c.VariantColumn, Type: types.Variant}, {Name: c.CorruptColumn, Type: types.String}}
	if len(declared) == 0 && c.Mode == Permissive {
		return schema, nil
	} else if len(declared) == 0 {
		return schema[:1], nil
	}
	fits := declared.Index(c.VariantColumn) >= 0
	for _, f := range declared {
		at := schema.Index(f.Name)
		fits = fits && at >= 0 && schema[at].Type.Equal(f.Type)
	}
	if !fits {
		return nil, fault.New("INVALID_SINGLE_VARIANT_COLUMN", "with the option %s, the schema must be %s, and may have %s; it is %s",
			format.VariantColumn.Name, schema[:1], schema[1:], declared)
	}
	return declared, nil
}

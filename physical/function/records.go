package function

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/csv"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/json"
)

func init() {
	scalar := family(Records)
	str := types.String
	asJSON := notation{json.Values{}, nil, true}
	asCSV := notation{csv.Values{}, format.Options{"delimiter": ",", "escape": `\`}, false}
	scalar("from_json", "json, 'schema', [options]",
		"reads JSON as a struct, an array, a map or a variant; what does not fit is NULL unless the option mode is FAILFAST", asJSON.read)
	scalar("to_json", "col, [options]", "writes a struct, an array, a map or a variant as JSON", asJSON.write)
	scalar("schema_of_json", "'json', [options]", "infers the type of a constant JSON text", asJSON.infer)
	scalar("from_csv", "csv, 'schema', [options]",
		"reads one row of CSV as a struct; what does not fit is NULL unless the option mode is FAILFAST", asCSV.read)
	scalar("to_csv", "col, [options]", "writes a struct as one row of CSV", asCSV.write)
	scalar("schema_of_csv", "'csv', [options]", "infers the struct type of a constant row of CSV", asCSV.infer)
	scalar("json_array_length", "json", "counts the elements of a JSON array, and is NULL for other text",
		total(types.Int, perWorker(func() step {
			var d json.Document
			return ints(func(r *row) (n int64) {
				if !d.Load(r.bytes(0)) || !d.Items('[', func([]byte) { n++ }) {
					r.null()
				}
				return n
			})
		}), str))
	scalar("json_object_keys", "json", "lists the keys of a JSON object, and is NULL for other text",
		total(types.Array(str), perWorker(func() step {
			var d json.Document
			return lists(func(r *row) {
				keys := r.Out.Children[0]
				if !d.Load(r.bytes(0)) || !d.Items('{', func(key []byte) { keys.SetBytes(keys.Grow(1), key) }) {
					r.null()
				}
			})
		}), str))
}

// codec is a file format's way with single values.
type codec interface {
	Options() format.OptionList
	Reader(in format.Input, t types.Type) (func(s []byte, out *vector.Vector, row int) bool, error)
	Writer(in format.Input, t types.Type) (func(dst []byte, v *vector.Vector, row int) []byte, error)
	TypeOf(in format.Input, s []byte) (types.Type, error)
}

type notation struct {
	codec
	defaults format.Options
	hasLists bool // whether an array, a map or a variant may stand at the top
}

// options reads the constant map in argument k, over the notation's defaults and then those given.
// It leaves out, and notes, an option that does not apply to the use.
func (n notation) options(b *binding, k int, use format.Use, defaults format.Options) format.Input {
	t, options := types.Map(types.String, types.String), format.Options{}
	maps.Copy(options, n.defaults)
	maps.Copy(options, defaults)
	if b.has(k) && (b.args[k].Const == nil || !b.types[k].Equal(t) && len(b.args[k].Const.Items) > 0 || b.kind(k) != t.Kind) {
		b.refuse("INVALID_OPTIONS", "needs a constant map of strings as its options, such as map('mode', 'FAILFAST')")
	}
	given := format.Options{}
	for pair := range slices.Chunk(b.constant(k, t, vector.Null).Items, 2) {
		given[strings.ToLower(pair[0].Text)] = pair[1].Text
	}
	operation := format.Operation{Use: use, Label: b.function.Name}
	b.badOption = n.Options().Check(given, operation)
	maps.Copy(options, n.Options().Accepted(given, operation))
	return format.Input{Options: options, Zone: b.env.Zone}
}

func (n notation) holds(t types.Type) bool {
	return t.Kind == types.KindStruct || n.hasLists && !t.IsScalar()
}

func hasOtherKeys(t types.Type) bool {
	return t.Kind == types.KindMap && t.Key().Kind != types.KindString ||
		slices.ContainsFunc(t.Fields, func(f types.Field) bool { return hasOtherKeys(f.Type) })
}

// schema reads argument k, which names a type or a list of columns.
func (b *binding) schema(k int) types.Type {
	if b.args[k].Const == nil || b.args[k].Const.Null || b.kind(k) != types.KindString {
		b.refuse("INVALID_SCHEMA", "needs a constant string as its schema, such as 'id BIGINT, name STRING'")
		return types.Null
	}
	t, err := types.Parse(b.args[k].Const.Text)
	if err != nil {
		columns, err := types.ParseSchema(b.args[k].Const.Text)
		b.reject(err)
		return types.Struct(columns...)
	}
	return t
}

func (n notation) read(b *binding) (types.Type, step) {
	b.exactly(0, types.String)
	t := b.schema(1)
	in := n.options(b, 2, format.Read, format.Options{"mode": "PERMISSIVE"})
	if !n.holds(t) || hasOtherKeys(t) {
		b.refuse("DATATYPE_MISMATCH", "cannot read a value of type %s", t)
	}
	mode := strings.ToUpper(in.Options["mode"])
	if mode == "DROPMALFORMED" {
		b.refuse("PARSE_MODE_UNSUPPORTED", "cannot drop rows; its mode is PERMISSIVE or FAILFAST")
	}
	_, err := n.Reader(in, t)
	b.reject(err)
	corrupt := slices.IndexFunc(t.Fields, func(f types.Field) bool {
		return f.Name == cmp.Or(in.Options["columnnameofcorruptrecord"], "_corrupt_record") && f.Type.Kind == types.KindString
	})
	return t, perWorker(func() step {
		read, _ := n.Reader(in, t)
		return each(func(r *row) {
			if fits := read(r.bytes(0), r.Out, r.i); !fits && mode == "FAILFAST" {
				r.fail("MALFORMED_RECORD_IN_PARSING", "%q does not fit %s", r.shown(0), t)
			} else if !fits && corrupt >= 0 {
				r.Out.Children[corrupt].Set(r.i, vector.Value{Text: r.text(0)})
			}
		})
	})
}

func (n notation) write(b *binding) (types.Type, step) {
	t := b.types[0]
	if !n.holds(t) {
		b.mismatch(0, "a struct")
	}
	in := n.options(b, 1, format.Write, format.Options{
		"timestampformat": "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "timestampntzformat": "yyyy-MM-dd'T'HH:mm:ss.SSS",
		"ignoreleadingwhitespace": "true", "ignoretrailingwhitespace": "true",
	})
	_, err := n.Writer(in, t)
	b.reject(err)
	return types.String, perWorker(func() step {
		write, _ := n.Writer(in, t)
		return texts(func(dst []byte, r *row) []byte { return write(dst, r.Args[0], r.i) })
	})
}

func (n notation) infer(b *binding) (types.Type, step) {
	sample := b.constant(0, types.String, vector.Null)
	if sample.Null || b.kind(0) != types.KindString {
		b.mismatch(0, "a string that is not NULL")
	}
	t, err := n.TypeOf(n.options(b, 1, format.Read, nil), []byte(sample.Text))
	b.reject(err)
	return types.String, always(vector.Value{Text: ddl(t)})
}

// ddl formats a type as Spark's SQL does.
func ddl(t types.Type) string {
	name := strings.ToUpper(t.String())
	if !t.IsNested() {
		return name
	}
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		parts[i] = ddl(f.Type)
		if t.Kind == types.KindStruct {
			parts[i] = quoteIfNeeded(f.Name) + ": " + parts[i]
		}
	}
	return name[:strings.IndexByte(name, '<')+1] + strings.Join(parts, ", ") + ">"
}

func quoteIfNeeded(name string) string {
	if name == "" || name[0] <= '9' || !isMadeOf(name, "_") {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return name
}

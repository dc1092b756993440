package function

import (
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/json"
)

const (
	// JSONPath names the function behind text:path. It is get_json_object, but .key matches in any letter case.
	JSONPath = "json_path"
	// JSONPaths names the function that follows several paths in one reading of a document. Its arguments are the
	// document and then, for each field of its result, the name of a function that FollowsJSONPath and its constant path.
	JSONPaths = "json_paths"
)

// pathSyntaxes has, for each function that follows one path, the reader of that path.
var pathSyntaxes = map[string]func(string) json.Path{
	"get_json_object": json.ParsePath,
	JSONPath:          json.ParsePathIgnoringCase,
	"json_field":      json.KeyPath,
}

// FollowsJSONPath reports whether a function takes a document and a path, and can be computed by JSONPaths.
func FollowsJSONPath(name string) bool { return pathSyntaxes[name] != nil }

func init() {
	scalar := family(Records)
	scalar("get_json_object", "json, 'path'", "takes what a path such as $.items[0].sku or $.items[*] leads to, as text", followPath)
	scalar(JSONPath, "json, 'path'", "", followPath)
	scalar("json_field", "json, 'key'", "", followPath)
	scalar(JSONPaths, "json, 'functionsAndPaths'...", "", followPaths)
}

func followPath(b *binding) (types.Type, step) {
	parse := pathSyntaxes[b.function.Name]
	if path := b.args[1].Const; path == nil || b.kind(1) != types.KindString {
		return total(types.String, followVaryingPath(parse), types.String, types.String)(b)
	}
	paths := []json.Path{parse(b.args[1].Const.Text)}
	outputs := func(r *row) []*vector.Vector { return []*vector.Vector{r.Out} }
	return total(types.String, followConstantPaths(paths, outputs), types.String, types.String)(b)
}

func followPaths(b *binding) (types.Type, step) {
	var paths []json.Path
	var fields []types.Field
	for k := 1; b.has(k); k += 2 {
		parse := pathSyntaxes[b.constant(k, types.String, vector.Null).Text]
		if parse == nil {
			b.mismatch(k, "the name of a function that follows a path")
			break
		}
		paths = append(paths, parse(b.constant(k+1, types.String, vector.Null).Text))
		fields = append(fields, types.Field{Name: strconv.Itoa(len(fields)), Type: types.String})
	}
	outputs := func(r *row) []*vector.Vector { return r.Out.Children }
	return total(types.Struct(fields...), followConstantPaths(paths, outputs), types.String)(b)
}

// followConstantPaths writes what each path leads to into the output of the same number.
//
//go:noinline
func followConstantPaths(paths []json.Path, outputs func(*row) []*vector.Vector) step {
	return perWorker(func() step {
		extractor := json.NewExtractor(paths...)
		return func(r *row) {
			outs := outputs(r)
			for r.next() {
				extractor.Start(r.bytes(0))
				for path, out := range outs {
					start, found := len(out.Data), false
					out.Data, found = extractor.Append(out.Data, path)
					out.EndBytes(r.i, start)
					if !found {
						out.SetNull(r.i)
					}
				}
			}
		}
	})
}

//go:noinline
func followVaryingPath(parse func(string) json.Path) step {
	return compiled(1, "", func(s string) (json.Path, error) { return parse(s), nil }, func(path func(*row) (json.Path, bool)) step {
		var d json.Document
		return texts(func(dst []byte, r *row) []byte {
			found := false
			if p, _ := path(r); p != nil {
				dst, found = d.Extract(dst, r.bytes(0), p)
			}
			if !found {
				r.null()
			}
			return dst
		})
	})
}

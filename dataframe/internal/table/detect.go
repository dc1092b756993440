package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
)

// DetectFormat finds the format of a file, a folder or a glob. A folder with a Delta log is a Delta table. Otherwise
// the files' names decide, and files without a known extension, such as Hive's, count as Parquet.
func DetectFormat(st *session.Statement, path string, options format.Options) (string, error) {
	// The log is looked for first, so that a large table's data files are not listed.
	if folder.IsDeltaTable(st.Context, st.Files.Store, path) {
		return "delta", nil
	}
	in := st.Files
	in.Options = options // Some options choose the files.
	listing, err := folder.List(st.Context, in, []string{path}, nil)
	if err != nil {
		return "", err
	}
	formats := map[string]bool{}
	for _, file := range listing.Files {
		if name := folder.FormatOf(file.Path); name != "" {
			formats[name] = true
		}
	}
	switch names := slices.Sorted(maps.Keys(formats)); len(names) {
	case 0:
		return "parquet", nil
	case 1:
		return names[0], nil
	default:
		return "", fault.New("UNABLE_TO_INFER_SCHEMA", "%s has files of several formats (%s); choose some with a glob, such as %s/*.%s",
			path, strings.Join(names, ", "), strings.TrimSuffix(path, "/"), names[0])
	}
}

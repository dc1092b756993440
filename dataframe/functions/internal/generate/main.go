// Command generate writes the Go wrappers and docs/functions.md from the table of functions.
// It runs in dataframe/functions.
package main

import (
	"cmp"
	"log"
	"os"
	"slices"

	"github.com/shoal-engine/shoal/physical/function"
)

func main() {
	files, err := generate()
	for path, content := range files {
		err = cmp.Or(err, os.WriteFile(path, content, 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() (map[string][]byte, error) {
	all := slices.DeleteFunc(append(function.All(), analyzerFunctions()...), func(f *function.Function) bool { return f.Doc == "" })
	slices.SortFunc(all, func(a, b *function.Function) int { return cmp.Compare(a.Name, b.Name) })
	source, err := wrappers(all)
	return map[string][]byte{"generated.go": source, "../../docs/functions.md": manual(all)}, err
}

// analyzerFunctions describes the functions that the analyzer rewrites, and that so have no kernel.
func analyzerFunctions() (all []*function.Function) {
	add := func(family string, entries ...[3]string) {
		for _, e := range entries {
			all = append(all, &function.Function{Name: e[0], Params: e[1], Doc: e[2], Family: family})
		}
	}
	add(function.Conditions,
		[3]string{"coalesce", "cols...", "is the first argument that is not NULL"},
		[3]string{"if", "condition, 'then', 'otherwise'", "is then if the condition is true, and else otherwise"},
		[3]string{"iff", "condition, 'then', 'otherwise'", "is then if the condition is true, and else otherwise"},
		[3]string{"ifnull", "col, otherwise", "replaces NULL"},
		[3]string{"nvl", "col, otherwise", "replaces NULL"},
		[3]string{"nvl2", "col, then, otherwise", "is then unless col is NULL, and else otherwise"},
		[3]string{"nullif", "col, other", "is col, or NULL if that equals other"},
		[3]string{"when", "condition, 'result'", "is CASE WHEN condition THEN result END"})
	add(function.Casts,
		[3]string{
			"cast", "col, 'type'", "converts a value, and is written CAST(col AS type); TRY_CAST gives NULL for one that does not fit",
		},
		[3]string{"typeof", "col", "names the type of a value"})
	add(function.Session,
		[3]string{"current_catalog", "", "names the catalog"},
		[3]string{"current_database", "", "names the current schema"},
		[3]string{"current_schema", "", "names the current schema"},
		[3]string{"input_file_name", "", "is the path of the file that the row came from"},
		[3]string{"input_file_block_start", "", "is 0 for a row of a file, since a file counts as one block, and else -1"},
		[3]string{"input_file_block_length", "", "is the size of the file that the row came from, or -1"},
		[3]string{"current_user", "", "names the account that runs the process"},
		[3]string{"session_user", "", "names the account that runs the process"},
		[3]string{"user", "", "names the account that runs the process"})
	add(function.Times,
		[3]string{
			"window", "timestamp, 'length', ['slide'], ['offset']",
			"is the struct of start and end of each window of time, such as 15 minutes, that holds a timestamp",
		},
		[3]string{
			"session_window", "timestamp, 'gap'",
			"as a grouping key, is the struct of start and end of a run of rows that each follow within a gap",
		},
		[3]string{"window_time", "window", "is the last microsecond of a window"})
	add(function.Aggregates,
		[3]string{"grouping", "col", "is 1 where a ROLLUP, CUBE or GROUPING SETS has left a column out, and else 0"},
		[3]string{"grouping_id", "[cols...]", "has a bit for each grouping column, set as by grouping"})
	add(windows,
		[3]string{"row_number", "", "numbers the rows of a partition from 1"},
		[3]string{"rank", "", "is 1 plus the number of rows that sort before this one"},
		[3]string{"dense_rank", "", "is rank without gaps after ties"},
		[3]string{"percent_rank", "", "is (rank - 1) / (rows - 1)"},
		[3]string{"cume_dist", "", "is the share of rows that sort before this one or tie with it"},
		[3]string{"ntile", "buckets", "divides a partition's rows into buckets of equal size, numbered from 1"},
		[3]string{"lag", "col, [offset], ['otherwise']", "is the value so many rows, by default one, before this one"},
		[3]string{"lead", "col, [offset], ['otherwise']", "is the value so many rows, by default one, after this one"},
		[3]string{"nth_value", "col, n", "is the value in the frame's nth row"})
	add(generators,
		[3]string{"explode", "col", "makes a row of each element of an array, or each entry of a map"},
		[3]string{"explode_outer", "col", "is explode, but with a row of NULLs where there would be none"},
		[3]string{"posexplode", "col", "is explode with each element's position, from 0"},
		[3]string{"posexplode_outer", "col", "is posexplode, but with a row of NULLs where there would be none"},
		[3]string{"inline", "array", "makes a row of each struct in an array"},
		[3]string{"inline_outer", "array", "is inline, but with a row of NULLs where there would be none"},
		[3]string{"json_tuple", "json, 'keys'...", "makes a row of the values of some keys of a JSON object"},
		[3]string{"stack", "rows, values...", "spreads values over so many rows"},
		[3]string{"range", "[start], end, [step]", "is a table of the bigints from start up to end, for use in FROM"})
	return all
}

package analyzer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
)

const readFiles = "read_files"

// readFiles is read_files(path, name => value, ...). A few names are the function's own, and the others are the
// options of the files' format. Unlike other reads, it rescues data and enters all subfolders unless it is told not to.
func (a *analyzer) readFiles(in *env, call *logical.Term) *logical.Scope {
	options := a.namedOptions(in, call)
	take := func(name string) string {
		value := options[strings.ToLower(name)]
		delete(options, strings.ToLower(name))
		return value
	}
	path := take("path")
	if path == "" {
		a.fail("WRONG_NUM_ARGS", "%s needs a path, as in %[1]s('landing/', format => 'json')", readFiles)
	}
	read := &logical.Read{Paths: []string{path}, Format: strings.ToLower(take("format")), Schema: a.columnList(take("schema")), Options: options}
	hints, evolution := a.columnList(take("schemaHints")), strings.ToLower(take("schemaEvolutionMode"))
	if evolution != "" && evolution != "none" && evolution != "rescue" {
		a.fail("INVALID_OPTION_VALUE", "the option schemaEvolutionMode is %q; it must be rescue or none", evolution)
	}
	if pattern := take("fileNamePattern"); pattern != "" {
		options["pathglobfilter"] = pattern
	}
	a.findFiles(read)

	fileFormat, err := format.Lookup(read.Format)
	a.check(err)
	canRescue := slices.Contains(fileFormat.Options(), format.RescuedColumn) && !format.VariantColumn.IsGiven(options)
	if canRescue && evolution != "none" && !format.RescuedColumn.IsGiven(options) {
		options[format.RescuedColumn.Key()] = "_rescued_data"
	}
	a.checkOptions(read.Format, options)
	if hints != nil {
		read.Schema = a.withHints(read, hints)
	}
	return a.read(read)
}

// namedOptions evaluates the arguments of read_files. Only the first may lack a name, and is then the path.
func (a *analyzer) namedOptions(in *env, call *logical.Term) format.Options {
	options := format.Options{}
	for i, arg := range call.Args {
		name := "path"
		if arg.Kind == logical.NamedArgTerm {
			name, arg = strings.ToLower(arg.Name), arg.Args[0]
		} else if i > 0 {
			a.fail("UNEXPECTED_POSITIONAL_ARGUMENT", "after its path, %s takes options by name, as in format => 'json'", readFiles)
		}
		if _, given := options[name]; given {
			a.fail("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "%s is given %s twice", readFiles, name)
		}
		value := a.evaluate(a.cast(a.expr(in, arg), types.String), "NON_FOLDABLE_ARGUMENT", "an argument of "+readFiles)
		if value.Null {
			a.fail("INVALID_OPTION_VALUE", "the argument %s of %s cannot be NULL", name, readFiles)
		}
		options[name] = value.Text
	}
	return options
}

// columnList parses columns with their types. It is nil for empty text.
func (a *analyzer) columnList(text string) types.Schema {
	if text == "" {
		return nil
	}
	schema, err := types.ParseSchema(text)
	a.check(err)
	return schema
}

// findFiles lists a read's files, to see whether it must enter subfolders and, unless it names one, what their format is.
func (a *analyzer) findFiles(read *logical.Read) {
	in := a.Files
	in.Options = read.Options
	listing, err := folder.List(a.Context, in, read.Paths, read.Schema)
	a.check(err)
	files := listing.Entries()
	if len(listing.Nested) > 0 && !folder.RecursiveFileLookup.IsGiven(read.Options) {
		if len(listing.Partitions) > 0 {
			a.fail("CONFLICTING_DIRECTORY_STRUCTURES", "%s has key=value folders, and %s in a folder of another kind; "+
				"give recursiveFileLookup => true to read all files, or false to read the partitions", read.Paths[0], listing.Nested[0].Path)
		}
		read.Options[folder.RecursiveFileLookup.Key()] = "true"
		files = append(files, listing.Nested...)
	}
	if read.Format != "" {
		return
	}
	formats := map[string]bool{}
	for _, file := range files {
		read.Format = folder.FormatOf(file.Path)
		formats[cmp.Or(read.Format, "unknown")] = true
	}
	if len(formats) != 1 || read.Format == "" {
		a.fail("UNABLE_TO_INFER_SCHEMA", "the names of the files in %s do not give one format (found: %s); name it, as in format => 'json'",
			read.Paths[0], cmp.Or(strings.Join(slices.Sorted(maps.Keys(formats)), ", "), "no files"))
	}
}

// withHints is the schema of a read, in which the hinted columns have the hinted types. Those that it lacks are added.
func (a *analyzer) withHints(read *logical.Read, hints types.Schema) types.Schema {
	probe := a.Nested()
	probe.Exact = true // A declared schema is not guessed again if a later row has another column.
	found, err := probe.Scan(read)
	a.check(err)
	schema := format.WithoutRescued(found.Schema(), read.Options)
	for _, hint := range hints {
		if at := schema.Index(hint.Name); at >= 0 {
			schema[at].Type = hint.Type
		} else {
			schema = append(schema, hint)
		}
	}
	return schema
}

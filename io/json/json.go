// Package json reads and writes JSON records: one to a line, one after another, or in an array.
package json

import (
	"cmp"
	"context"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

func init() { format.Register("json", Format{}) }

// Format is the format "json".
type Format struct{}

// What Describe tells readers.
const (
	schemaOption    = "shoal.schema" // how the schema came about, unless it was declared
	schemaGuessed   = "guessed"
	schemaExact     = "exact"
	undecidedOption = "shoal.undecided" // paths, one to a line, at which the sample had no value
)

type options struct {
	textfile.Common
	primitivesAsString bool
	inferred, guessed  bool
	undecided          map[string]bool
}

func parseOptions(in format.Input) (*options, error) {
	given := textfile.Options{Values: in.Options}
	o := &options{
		Common: given.Common(in.Zone), primitivesAsString: given.Flag("primitivesAsString", false),
		inferred: given.Has(schemaOption), guessed: in.Options[schemaOption] == schemaGuessed, undecided: map[string]bool{},
	}
	for path := range strings.Lines(in.Options[undecidedOption]) {
		o.undecided[strings.TrimSuffix(path, "\n")] = true
	}
	given.Refuse("prefersDecimal", "inferTimestamp", "dropFieldIfAllNull", "allowComments", "allowUnquotedFieldNames",
		"allowNumericLeadingZeros", "allowBackslashEscapingAnyCharacter", "allowUnquotedControlChars")
	return o, cmp.Or(given.Err, o.CanParse())
}

// startsInArray reports whether a split begins among the elements of its file's array.
func startsInArray(ctx context.Context, in format.Input, split format.Split) (bool, error) {
	if split.Start == 0 {
		return false, nil
	}
	return format.Cached(in.Cache, "json array:"+split.File.Path, func() (bool, error) {
		head := textfile.NewSource(ctx, in, nil)
		defer head.Close()
		err := head.Open(textfile.Whole(split.File))
		return isArray(head.Data), err
	})
}

// Describe implements format.Format.
func (Format) Describe(ctx context.Context, in format.Input, files []store.Entry, declared types.Schema) (format.Description, error) {
	o, err := parseOptions(in)
	if err != nil {
		return format.Description{}, err
	}
	type finding struct {
		file  string
		shape *shape
	}
	found, d, sampled, err := textfile.Survey(ctx, in, &o.Common, files, cut, func(s *textfile.Source, limit int64) (finding, int64, error) {
		inArray, err := startsInArray(ctx, in, s.Split)
		if err != nil {
			return finding{}, 0, err
		}
		root, rows, err := o.look(s, limit, inArray, len(declared) > 0)
		return finding{s.Split.File.Path, root}, rows, err
	})
	delete(d.Options, schemaOption)
	delete(d.Options, undecidedOption)
	if d.Schema = declared; err != nil || len(declared) > 0 {
		return d, err
	}
	root, file, apart := &shape{}, &shape{}, false
	for i, f := range found {
		if file.merge(f.shape); i+1 == len(found) || found[i+1].file != f.file {
			root.merge(file)
			file, apart = &shape{}, apart || file.joinCases()
		}
	}
	joined := !apart && root.joinCases() // keys that one file tells apart by case stay apart
	var undecided []string
	d.Schema, d.Options[schemaOption] = root.resolve("", &undecided).Fields, schemaExact
	switch {
	case sampled && (len(d.Schema) == 0 || joined):
		in.Options = d.Options
		in.Options[format.Exact] = "true"
		return Format{}.Describe(ctx, in, files, nil)
	case len(d.Schema) == 0:
		return d, fault.New("UNABLE_TO_INFER_SCHEMA", "%s has no JSON record with a key; declare a schema to read it", textfile.Name(files))
	case sampled:
		d.Guessed, d.Options[schemaOption], d.Options[undecidedOption] = true, schemaGuessed, strings.Join(undecided, "\n")
	}
	return d, nil
}

// Split implements format.Format.
func (Format) Split(ctx context.Context, in format.Input, file store.Entry, _ format.Request) ([]format.Split, format.Skipped, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, format.Skipped{}, err
	}
	splits, err := textfile.Split(ctx, in, &o.Common, file, cut)
	return splits, format.Skipped{}, err
}

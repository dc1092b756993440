// Package json reads and writes JSON records: one to a line, one after another, or in an array.
//
// A scanner checks the syntax in place (syntax.go), and steps from record to record (records.go). A tree of
// nodes mirrors the columns that a query wants (node.go), and the decoder parses each value straight into its
// node's vector (decode.go). Type inference walks the same records, and builds a tree of shapes (infer.go).
// The SQL functions on JSON strings use the same scanner (values.go and path.go).
package json

import (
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

// startsInArray reports whether a split begins among the elements of its file's array.
func startsInArray(ctx context.Context, in format.Input, split format.Split) (bool, error) {
	if split.Start == 0 || format.VariantColumn.IsGiven(in.Options) {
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
func (Format) Describe(
	ctx context.Context, in format.Input, files []store.Entry, declared types.Schema,
) (format.Description, error) {
	o, err := parseOptions(in)
	if err != nil {
		return format.Description{}, err
	}
	if o.VariantColumn != "" {
		if declared, err = o.VariantSchema(declared); err != nil {
			return format.Description{}, err
		}
	}
	infer := func(source *textfile.Source, limit int64) (*shape, int64, error) {
		inArray, err := startsInArray(ctx, in, source.Split)
		if err != nil {
			return nil, 0, err
		}
		return o.inferSplit(source, limit, inArray, len(declared) > 0)
	}
	perSplit, d, sampled, err := textfile.Sample(ctx, in, &o.Common, files, o.findBoundaries, infer)
	delete(d.Options, schemaKey)
	delete(d.Options, undecidedKey)
	if err != nil || len(declared) > 0 {
		d.Schema = declared
		return d, err
	}
	root := &shape{}
	for _, found := range perSplit {
		root.merge(found)
	}
	// A record outside the sample may have both of two keys that were merged, or more digits than a decimal has.
	needsAllRecords := root.mergeCaseVariants() || o.prefersDecimal
	var undecided []string
	d.Schema = root.resolve("", &undecided).Fields
	d.Options[schemaKey] = schemaExact
	switch {
	case sampled && (len(d.Schema) == 0 || needsAllRecords):
		in.Options = d.Options
		in.Options[format.Exact] = "true"
		return Format{}.Describe(ctx, in, files, nil)
	case len(d.Schema) == 0:
		return d, fault.New("UNABLE_TO_INFER_SCHEMA",
			"%s has no JSON record with a key; declare a schema to read it", textfile.Name(files))
	case sampled:
		d.Guessed = true
		d.Options[schemaKey], d.Options[undecidedKey] = schemaGuessed, strings.Join(undecided, "\n")
	}
	return d, nil
}

// Split implements format.Format.
func (Format) Split(
	ctx context.Context, in format.Input, file store.Entry, _ format.Request,
) ([]format.Split, format.Skipped, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, format.Skipped{}, err
	}
	splits, err := textfile.Split(ctx, in, &o.Common, file, o.findBoundaries)
	return splits, format.Skipped{}, err
}

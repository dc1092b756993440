// Package lines is the format "text", in which each line of a file is a row of one string column.
package lines

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

func init() { format.Register("text", Format{}) }

// Format is the format "text".
type Format struct{}

var (
	wholeTextOption = &format.Option{
		Name: "wholetext", Use: format.Reading, Default: "false", Values: format.Boolean,
		Doc: "Makes one row of each file.",
	}
	separatorOption = &format.Option{
		Name: "lineSep", Use: textfile.ReadWrite,
		Doc: "The text that ends a line. Without it, `\\n`, `\\r\\n` and `\\r` are all read, and `\\n` is written.",
	}
)

// Options implements format.Format.
func (Format) Options() format.OptionList {
	return slices.Concat(format.OptionList{wholeTextOption, separatorOption}, textfile.EncodingOptions)
}

// Capabilities implements format.Capable.
func (Format) Capabilities() format.Capabilities { return format.Capabilities{AnyFile: true} }

type options struct {
	textfile.Common
	wholeText bool
	separator []byte // nil for the three usual line ends
}

func parseOptions(values format.Options) (*options, error) {
	own := &textfile.OptionParser{Values: values}
	o := &options{wholeText: own.Bool(wholeTextOption)}
	if own.Has(separatorOption) {
		o.separator = []byte(textfile.UnescapeLineEnds(own.Text(separatorOption)))
		if len(o.separator) == 0 {
			own.Invalid(separatorOption, "one or more characters")
		}
	}
	// CSV and JSON allow only the usual line ends, so their parser is not shown this format's own.
	common := &textfile.OptionParser{Values: maps.Clone(values), Err: own.Err}
	delete(common.Values, separatorOption.Key())
	o.Common = common.Common(nil)
	return o, common.Err
}

func checkSchema(schema types.Schema) error {
	if len(schema) == 1 && schema[0].Type.Kind == types.KindString {
		return nil
	}
	return fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "text files have one column, of strings; this has %s", schema)
}

// Describe implements format.Format.
func (Format) Describe(_ context.Context, in format.Input, files []store.Entry, declared types.Schema) (format.Description, error) {
	const usualLine = 80
	d := format.Description{Schema: declared, Options: textfile.WithSureSplits(in.Options), Rows: int64(len(files))}
	if len(declared) == 0 {
		d.Schema = types.Schema{{Name: "value", Type: types.String}}
	}
	o, err := parseOptions(in.Options)
	if err != nil {
		return d, err
	}
	if !o.wholeText {
		for _, file := range files {
			d.Rows += file.Size / usualLine
		}
	}
	return d, checkSchema(d.Schema)
}

// Split implements format.Format.
func (Format) Split(ctx context.Context, in format.Input, file store.Entry, _ format.Request) ([]format.Split, format.Skipped, error) {
	o, err := parseOptions(in.Options)
	if err != nil {
		return nil, format.Skipped{}, err
	}
	separator := o.separator
	if separator == nil {
		separator = []byte("\n")
	}
	if o.wholeText || overlapsItself(separator) {
		return []format.Split{textfile.Whole(file)}, format.Skipped{}, nil
	}
	findLine := func(window []byte) int {
		if at := bytes.Index(window, separator); at >= 0 {
			return at + len(separator)
		}
		return -1
	}
	splits, err := textfile.Split(ctx, in, &o.Common, file, func(*textfile.Source) (int, func([]byte) int, error) {
		return 0, findLine, nil
	})
	return splits, format.Skipped{}, err
}

// overlapsItself is true of a separator such as ||, for which only the start of the file shows where ||| divides.
func overlapsItself(separator []byte) bool {
	for n := 1; n < len(separator); n++ {
		if bytes.HasSuffix(separator, separator[:n]) {
			return true
		}
	}
	return false
}

// NewLayout implements format.Writable. As in Spark, a NULL is an empty line.
func (Format) NewLayout(out format.Output) (format.Layout, error) {
	o, err := parseOptions(out.Options)
	if err == nil {
		err = checkSchema(out.Schema)
	}
	if err != nil {
		return nil, err
	}
	lineEnd := o.separator
	if lineEnd == nil {
		lineEnd = []byte("\n")
	}
	appendLines := func(dst []byte, batch *vector.Batch, rows []int32) []byte {
		for _, row := range rows {
			if v, at := batch.Columns[0].Entry(int(row)); !v.IsNull(at) {
				dst = append(dst, v.Bytes(at)...)
			}
			dst = append(dst, lineEnd...)
		}
		return dst
	}
	given := &textfile.OptionParser{Values: out.Options}
	return textfile.NewLayout(given, &o.Common, ".txt", nil, func() textfile.Lines { return appendLines })
}

// Package csv reads and writes delimited text.
//
// A read has three steps. The first rows of each file give its dialect and its header (head.go, sniff.go
// and title.go). A tokenizer then cuts the text into rows and fields with bit masks (tokenizer.go and
// masks.go). Last, a decoder for each column parses that column's fields into a vector (decoder.go).
// Type inference (describe.go and evidence.go) runs the same steps over a sample before the query is planned.
package csv

import (
	"context"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/store"
)

func init() { format.Register("csv", Format{}) }

// Capabilities implements format.Capable.
func (Format) Capabilities() format.Capabilities { return format.Capabilities{Positional: true} }

// Format is the format "csv".
type Format struct{}

// MaxColumns is the most columns that a file may have.
const MaxColumns = 20480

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

// findBoundaries is a textfile.BoundaryFinder.
func (o *options) findBoundaries(source *textfile.Source) (int, func([]byte) int, error) {
	h, err := o.readHead(source)
	if err != nil {
		return 0, nil, err
	}
	return h.dataStart, h.findRow, nil
}

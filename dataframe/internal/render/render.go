// Package render formats a query's result: as a table for people, or as CSV, JSON lines or Arrow for other programs.
package render

import (
	"io"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/csv"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/json"
)

// Options are dataframe.PrintOptions.
type Options struct {
	Format        string
	MaxRows       int
	MaxCellWidth  int
	GuardFormulas bool
}

// Printer writes one result as its batches arrive, and drops the rows beyond Options.MaxRows. It keeps no batch, and
// does not own the io.Writer. One goroutine calls Write for each batch and then Close.
type Printer struct {
	Rows int64

	maxRows int64
	cut     bool // there were more than maxRows
	stream  interface{ Write(*vector.Batch) error }
}

// New starts a result on w.
func New(w io.Writer, schema types.Schema, zone *time.Location, options Options) (p *Printer, err error) {
	p = &Printer{maxRows: int64(options.MaxRows)}
	out := format.Output{Schema: schema, Zone: zone}
	switch {
	case options.Format == "arrow":
		converted := arrowconv.Schema(schema)
		p.stream = arrowStream{converted, ipc.NewWriter(w, ipc.WithSchema(converted))}
	case len(schema) == 0:
	case options.Format == "table" || options.Format == "":
		p.stream = newTable(w, schema, zone, options.MaxCellWidth)
	case options.Format == "vertical":
		p.stream = newVertical(w, schema, zone, options.MaxCellWidth)
	case options.Format == "csv":
		out.Options = format.Options{"escapeformulas": strconv.FormatBool(options.GuardFormulas)}
		p.stream, err = csv.NewStream(w, out)
	case options.Format == "jsonl":
		out.Options = format.Options{"ignorenullfields": "false"}
		p.stream, err = json.NewStream(w, out)
	default:
		err = fault.New("INVALID_PARAMETER_VALUE", "no output format %q; want table, vertical, csv, jsonl or arrow", options.Format)
	}
	return p, err
}

// Write borrows a batch.
func (p *Printer) Write(batch *vector.Batch) error {
	if room := p.maxRows - p.Rows; p.maxRows > 0 && int64(batch.Len) > room {
		batch, p.cut = new(vector.Batch).Slice(batch, 0, int(room)), true
	}
	p.Rows += int64(batch.Len)
	if p.stream == nil {
		return nil
	}
	return p.stream.Write(batch)
}

// Close ends the result, and leaves the writer open.
func (p *Printer) Close() error {
	switch stream := p.stream.(type) {
	case arrowStream:
		return stream.writer.Close()
	case *table:
		return stream.close(p.Rows, p.cut)
	case *vertical:
		return stream.close(p.Rows, p.cut)
	}
	return nil
}

// Guarded counts the CSV cells that were escaped so that a spreadsheet does not run them as formulas.
func (p *Printer) Guarded() int64 {
	if stream, ok := p.stream.(*csv.Stream); ok {
		return stream.Guarded()
	}
	return 0
}

type arrowStream struct {
	schema *arrow.Schema
	writer *ipc.Writer
}

func (s arrowStream) Write(batch *vector.Batch) error {
	record, err := arrowconv.Record(s.schema, batch)
	if err != nil {
		return err
	}
	return s.writer.Write(record)
}

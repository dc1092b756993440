package dataframe

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"

	"github.com/shoal-engine/shoal/dataframe/internal/render"
)

// PrintOptions say how Print formats a frame.
type PrintOptions struct {
	Format        string // table (the default), vertical for a line to each value, csv, jsonl, or arrow for one IPC stream
	MaxRows       int    // 0 prints all; a table says if there were more
	MaxCellWidth  int    // in a table, longer text is cut; 0 cuts none
	GuardFormulas bool   // in csv, put ' before text that a spreadsheet would run as a formula
}

// Printed says what Print wrote.
type Printed struct {
	Rows    int64
	Guarded int64 // cells that GuardFormulas changed
}

// Print writes the frame's rows to w as they are computed. A table shows control characters as escapes.
// In the text formats, a frame without columns prints nothing.
func (f *Frame) Print(ctx context.Context, w io.Writer, options PrintOptions) (Printed, error) {
	if options.MaxRows > 0 {
		limited := f.Limit(options.MaxRows + 1)
		if f.Err() == nil {
			limited.fromShell = f.fromShell
		}
		f = limited
	}
	out := bufio.NewWriterSize(w, 64<<10)
	var printer *render.Printer
	err := f.each(ctx, func(result resultInfo) (_ batchSink, err error) {
		printer, err = render.New(out, result.schema, result.zone, render.Options(options))
		return printer.Write, err
	})
	if err != nil {
		return Printed{}, err
	}
	err = printer.Close()
	return Printed{printer.Rows, printer.Guarded()}, cmp.Or(err, out.Flush())
}

// Show prints the first 20 rows on standard output, as a table.
func (f *Frame) Show(ctx context.Context) error {
	_, err := f.Print(ctx, os.Stdout, PrintOptions{MaxRows: 20, MaxCellWidth: 40})
	return err
}

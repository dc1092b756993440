package cell

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/types"
)

const (
	previewRows     = 40
	mostPreviewRows = 100_000
	countedRows     = 10_000_000 // so that a look at a huge table does not read it all
)

// These two formats are for people. The others are for programs, and always have every row.
const (
	tableFormat    = "table"
	verticalFormat = "vertical"
)

var formats = []string{tableFormat, verticalFormat, "csv", "jsonl"}

// previews reports whether a result in a format is shown by its first and last rows.
func (e *Engine) previews(format string) bool {
	return e.rows > 0 && (format == tableFormat || format == verticalFormat)
}

// setFormat is %format.
func (e *Engine) setFormat(_ context.Context, argument string) error {
	switch format := strings.ToLower(argument); {
	case format == "":
		e.note("The format is " + e.Format)
	case slices.Contains(formats, format):
		e.Format = format
	default:
		return fmt.Errorf("%%format wants one of %s", strings.Join(formats, ", "))
	}
	return nil
}

// setRows is %rows.
func (e *Engine) setRows(_ context.Context, argument string) error {
	switch rows, err := strconv.Atoi(argument); {
	case argument == "" && e.rows == 0:
		e.note("A table shows all rows")
	case argument == "":
		e.note(fmt.Sprintf("A table shows up to %d rows", e.rows))
	case strings.EqualFold(argument, "all"):
		e.rows = 0
	case err == nil && rows >= 1 && rows <= mostPreviewRows:
		e.rows = rows
	default:
		return fmt.Errorf("%%rows wants a number from 1 to %d, or all", mostPreviewRows)
	}
	return nil
}

// vertical is %vertical, which shows one result in that format.
func (e *Engine) vertical(ctx context.Context, argument string) error {
	frame, err := e.source(ctx, argument)
	if err == nil {
		_, err = e.showFrame(ctx, frame, verticalFormat, e.rows)
	}
	return err
}

// showResult shows a frame, which then is "_" in both languages.
func (e *Engine) showResult(ctx context.Context, frame *dataframe.Frame) error {
	columns, err := e.showFrame(ctx, frame, e.Format, e.rows)
	if err != nil {
		return err
	}
	e.last, e.columns = frame, columns
	if e.golang != nil {
		e.golang.SetLast(frame)
	}
	return frame.CreateOrReplaceTempView(lastView)
}

// showList shows all the rows that a command has gathered.
func showList[Row any](ctx context.Context, e *Engine, rows []Row) error {
	_, err := e.showFrame(ctx, dataframe.FromSlice(e.Session, rows), e.Format, len(rows)+1)
	return err
}

// showFrame returns the frame's columns if it has made a preview, which keeps so many rows.
func (e *Engine) showFrame(ctx context.Context, frame *dataframe.Frame, format string, rows int) (types.Schema, error) {
	if !e.previews(format) {
		return nil, e.Print(ctx, frame, format)
	}
	preview, err := frame.Preview(ctx, rows, countedRows)
	e.flushStreams()
	if err != nil || len(preview.Schema) == 0 {
		return nil, err
	}
	if format == verticalFormat {
		e.showText(preview.Vertical())
		return preview.Schema, nil
	}
	width := e.display.Width()
	text := strings.TrimRight(preview.Text(width), "\n")
	if preview.ColumnsWithin(width) < len(preview.Schema) {
		text += "; %vertical shows them all"
	}
	e.show(ipynb.Output{Data: map[string]string{ipynb.Plain: text, ipynb.HTML: tableHTML(preview)}})
	return preview.Schema, nil
}

// printToDisplay is the Print of an engine that has no standard output of its own.
func (e *Engine) printToDisplay(ctx context.Context, frame *dataframe.Frame, format string) error {
	out := transform.NewWriter(stream{e, "stdout"}, runes.ReplaceIllFormed()) // which rejoins characters that a write has split
	defer out.Close()
	_, err := frame.Print(ctx, out, dataframe.PrintOptions{Format: format, GuardFormulas: true})
	return err
}

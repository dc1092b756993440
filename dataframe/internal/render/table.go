package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// measuredRows is how many rows set the columns' widths. A wider cell after them widens its column from there on.
const measuredRows = 1000

// table draws rows in a box, under their columns' names and types.
type table struct {
	w            io.Writer
	schema       types.Schema
	zone         *time.Location
	maxCellWidth int

	widths  []int
	pending [][]cell
	started bool
	buffer  []byte
}

type cell struct {
	text  string
	width int // on a terminal
}

func newTable(w io.Writer, schema types.Schema, zone *time.Location, maxCellWidth int) *table {
	t := &table{w: w, schema: schema, zone: zone, maxCellWidth: maxCellWidth, widths: make([]int, len(schema))}
	t.addRow(func(i int) string { return schema[i].Name })
	t.addRow(func(i int) string { return schema[i].Type.String() })
	return t
}

func (t *table) addRow(textOf func(column int) string) {
	row := make([]cell, len(t.schema))
	for i := range row {
		row[i] = newCell(textOf(i), t.maxCellWidth)
		t.widths[i] = max(t.widths[i], row[i].width)
	}
	t.pending = append(t.pending, row)
}

func (t *table) Write(batch *vector.Batch) error {
	for row := range batch.Len {
		t.addRow(func(i int) string { return t.formatValue(batch.Columns[i].Entry(row)) })
	}
	if len(t.pending) < measuredRows {
		return nil
	}
	return t.flush()
}

func (t *table) formatValue(v *vector.Vector, row int) string {
	switch {
	case v.IsNull(row):
		return "NULL"
	case v.Type.Kind == types.KindBinary:
		return fmt.Sprintf("[% X]", v.Bytes(row))
	}
	t.buffer = text.Append(t.buffer[:0], v, row, t.zone)
	return string(t.buffer)
}

func (t *table) flush() error {
	var out strings.Builder
	for i, row := range t.pending {
		heading := !t.started && i < 2
		if heading && i == 0 {
			out.WriteString(t.rule("┌", "┬", "┐"))
		}
		for column, c := range row {
			before, after := "", strings.Repeat(" ", t.widths[column]-c.width)
			if !heading && t.schema[column].Type.IsNumeric() {
				before, after = after, before
			}
			out.WriteString("│ " + before + c.text + after + " ")
		}
		out.WriteString("│\n")
		if heading && i == 1 {
			out.WriteString(t.rule("├", "┼", "┤"))
		}
	}
	t.pending, t.started = t.pending[:0], true
	_, err := io.WriteString(t.w, out.String())
	return err
}

func (t *table) rule(left, middle, right string) string {
	lines := make([]string, len(t.widths))
	for i, width := range t.widths {
		lines[i] = strings.Repeat("─", width+2)
	}
	return left + strings.Join(lines, middle) + right + "\n"
}

func (t *table) close(rows int64, cut bool) error {
	if err := t.flush(); err != nil {
		return err
	}
	_, err := io.WriteString(t.w, t.rule("└", "┴", "┘")+rowCount(rows, cut)+"\n")
	return err
}

func rowCount(rows int64, cut bool) string {
	count := strconv.FormatInt(rows, 10) + " rows"
	if rows == 1 {
		count = "1 row"
	}
	if cut {
		count = "the first " + count
	}
	return count
}

// newCell escapes control characters, which a terminal would interpret, and truncates the text to maxWidth unless that
// is 0.
func newCell(s string, maxWidth int) cell {
	c := cell{s, len(s)}
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		c.text = escape(s)
		c.width = uniseg.StringWidth(c.text)
	}
	if maxWidth <= 0 || c.width <= maxWidth {
		return c
	}
	end, width := 0, 0
	for letters := uniseg.NewGraphemes(c.text); letters.Next() && width+letters.Width() < maxWidth; width += letters.Width() {
		_, end = letters.Positions()
	}
	return cell{c.text[:end] + "…", width + 1}
}

func escape(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

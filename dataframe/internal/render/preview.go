package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	widestCell    = 400 // that a preview keeps
	narrowestCell = 20  // to which Text cuts a column before it leaves any out
	cellBorder    = 3   // "│ " and " "
)

// Preview holds the first and the last rows of a result, formatted and escaped as in a table.
type Preview struct {
	Schema     types.Schema
	Head, Tail [][]string // Tail is empty if the counting stopped
	Rows       int64
	More       bool // the counting stopped, and there are more than Rows

	headNulls, tailNulls [][]bool // which cells of Head and Tail are NULL, and not that text

	formatter table
	keep      int
	countTo   int64
}

// NewPreview keeps at most keep rows, and counts at most countTo.
func NewPreview(schema types.Schema, zone *time.Location, keep int, countTo int64) *Preview {
	return &Preview{Schema: schema, formatter: table{zone: zone}, keep: keep, countTo: countTo}
}

// AddToPreview adds the result's next batch, which it only borrows. It is not a method, because Preview is a public
// type and this is not part of its API.
func AddToPreview(p *Preview, batch *vector.Batch) {
	tail := p.keep / 2
	row := 0
	for ; row < batch.Len && len(p.Head) < p.keep-tail; row++ {
		cells, nulls := p.formatRow(batch, row)
		p.Head, p.headNulls = append(p.Head, cells), append(p.headNulls, nulls)
	}
	for row = max(row, batch.Len-tail); row < batch.Len; row++ {
		cells, nulls := p.formatRow(batch, row)
		p.Tail, p.tailNulls = append(p.Tail, cells), append(p.tailNulls, nulls)
	}
	surplus := max(0, len(p.Tail)-tail)
	p.Tail, p.tailNulls = p.Tail[surplus:], p.tailNulls[surplus:]
	p.Rows += int64(batch.Len)
	if p.Rows > p.countTo {
		p.Rows, p.More = p.countTo, true
		p.Tail, p.tailNulls = nil, nil
	}
}

func (p *Preview) formatRow(batch *vector.Batch, row int) (cells []string, nulls []bool) {
	for _, column := range batch.Columns {
		values, at := column.Entry(row)
		cells = append(cells, strings.Clone(newCell(p.formatter.formatValue(values, at), widestCell).text))
		nulls = append(nulls, values.IsNull(at))
	}
	return cells, nulls
}

// isWhole reports whether no row is left out.
func (p *Preview) isWhole() bool { return int64(len(p.Head)+len(p.Tail)) == p.Rows && !p.More }

// Lines gives the rows to show: the head, a row of dots if any are left out, and the tail.
func (p *Preview) Lines() [][]string {
	if p.isWhole() {
		return slices.Concat(p.Head, p.Tail)
	}
	return slices.Concat(p.Head, [][]string{slices.Repeat([]string{"⋮"}, len(p.Schema))}, p.Tail)
}

// Nulls says which cells of [Preview.Lines] are NULL, which their text does not tell from the string 'NULL'.
func (p *Preview) Nulls() [][]bool {
	if p.isWhole() {
		return slices.Concat(p.headNulls, p.tailNulls)
	}
	return slices.Concat(p.headNulls, [][]bool{make([]bool, len(p.Schema))}, p.tailNulls)
}

// Count says how many rows there are, and how many of them are shown.
func (p *Preview) Count() string {
	shown := len(p.Head) + len(p.Tail)
	switch {
	case p.More:
		return fmt.Sprintf("more than %d rows (%d shown)", p.Rows, shown)
	case int64(shown) < p.Rows:
		return fmt.Sprintf("%d rows (%d shown)", p.Rows, shown)
	case p.Rows == 1:
		return "1 row"
	}
	return fmt.Sprintf("%d rows", p.Rows)
}

// Vertical draws each row as a record, with a line for each column.
func (p *Preview) Vertical() string {
	var out strings.Builder
	records := newVertical(&out, p.Schema, nil, 0)
	for i, row := range p.Head {
		out.WriteString(records.record(int64(i+1), row))
	}
	if !p.isWhole() {
		out.WriteString("⋮\n")
	}
	for i, row := range p.Tail {
		out.WriteString(records.record(p.Rows-int64(len(p.Tail)-1-i), row))
	}
	return out.String() + p.Count() + "\n"
}

// ColumnsWithin is the number of columns that [Preview.Text] has room for.
func (p *Preview) ColumnsWithin(width int) int {
	columns, _ := fit(p.wholeTable().widths, width)
	return columns
}

// wholeTable holds all the lines, uncut, to measure them.
func (p *Preview) wholeTable() *table {
	whole := newTable(nil, p.Schema, nil, 0)
	for _, line := range p.Lines() {
		whole.addRow(func(i int) string { return line[i] })
	}
	return whole
}

// Text draws a table that is no wider than width. It cuts the widest columns first, and then leaves out the last.
func (p *Preview) Text(width int) string {
	var out strings.Builder
	whole := p.wholeTable()
	columns, cellWidth := fit(whole.widths, width)
	schema, count := p.Schema[:columns:columns], p.Count()
	if columns < len(p.Schema) {
		schema = append(schema, types.Field{Name: "…", Type: types.String})
		count += fmt.Sprintf(", %d columns (%d shown)", len(p.Schema), columns)
	}
	t := &table{w: &out, schema: schema, maxCellWidth: cellWidth, widths: make([]int, len(schema))}
	for _, row := range whole.pending {
		t.addRow(func(i int) string {
			if i == columns {
				return "…"
			}
			return row[i].text
		})
	}
	_ = t.flush() // a Builder takes everything
	return out.String() + t.rule("└", "┴", "┘") + count + "\n"
}

// fit finds how many columns there is room for, and the width to which their cells must be cut.
func fit(widths []int, room int) (columns, cellWidth int) {
	needed := func() int {
		total := 1
		for _, width := range widths[:columns] {
			total += min(width, cellWidth) + cellBorder
		}
		if columns < len(widths) {
			total += 1 + cellBorder
		}
		return total
	}
	for columns, cellWidth = len(widths), narrowestCell; columns > 1 && needed() > room; {
		columns--
	}
	for cellWidth = widestCell; cellWidth > 2 && needed() > room; {
		cellWidth--
	}
	return columns, cellWidth
}

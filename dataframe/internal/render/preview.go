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
		p.Head = append(p.Head, p.formatRow(batch, row))
	}
	for row = max(row, batch.Len-tail); row < batch.Len; row++ {
		p.Tail = append(p.Tail, p.formatRow(batch, row))
	}
	p.Tail = p.Tail[max(0, len(p.Tail)-tail):]
	p.Rows += int64(batch.Len)
	if p.Rows > p.countTo {
		p.Rows, p.More, p.Tail = p.countTo, true, nil
	}
}

func (p *Preview) formatRow(batch *vector.Batch, row int) []string {
	cells := make([]string, len(p.Schema))
	for i := range cells {
		cells[i] = strings.Clone(newCell(p.formatter.formatValue(batch.Columns[i].Entry(row)), widestCell).text)
	}
	return cells
}

// Lines gives the rows to show: the head, a row of dots if any are left out, and the tail.
func (p *Preview) Lines() [][]string {
	if int64(len(p.Head)+len(p.Tail)) == p.Rows && !p.More {
		return slices.Concat(p.Head, p.Tail)
	}
	return slices.Concat(p.Head, [][]string{slices.Repeat([]string{"⋮"}, len(p.Schema))}, p.Tail)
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

// Text draws a table that is no wider than width. It cuts the widest columns first, and then leaves out the last.
func (p *Preview) Text(width int) string {
	var out strings.Builder
	lines := p.Lines()
	whole := newTable(&out, p.Schema, nil, 0)
	for _, line := range lines {
		whole.addRow(func(i int) string { return line[i] })
	}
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

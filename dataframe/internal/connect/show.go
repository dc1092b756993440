package connect

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// preview is the first rows of a frame as text, under a row of the columns' names.
type preview struct {
	header  []string
	rows    [][]string
	hasMore bool
}

// preview runs a frame for its first n rows. Cells are cut to truncate characters, if that is above 0.
func (t *translator) preview(input *pb.Relation, n, truncate int32) preview {
	n = max(n, 0)
	schema, batch, err := steps.Collect(t.st, steps.Limit(t.query(input), int64(n)+1))
	check(err)
	p := preview{hasMore: batch.Len > int(n)}
	for _, field := range schema {
		p.header = append(p.header, controlEscapes.Replace(field.Name))
	}
	for row := range min(batch.Len, int(n)) {
		cells := make([]string, len(schema))
		for i, field := range schema {
			shown := prettyValue(field.Type, batch.Columns[i].Value(row), t.st.Functions.Zone)
			cells[i] = truncated(controlEscapes.Replace(strings.ToValidUTF8(shown, "\uFFFD")), int(truncate))
		}
		p.rows = append(p.rows, cells)
	}
	return p
}

var controlEscapes = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`, "\b", `\b`, "\v", `\v`, "\a", `\a`)

// prettyValue differs from a cast to string in how it writes NULL and binary values, at any depth.
func prettyValue(t types.Type, x vector.Value, zone *time.Location) string {
	switch {
	case x.Null:
		return "NULL"
	case t.Kind == types.KindBinary:
		return fmt.Sprintf("[% X]", x.Text)
	case !t.IsNested():
		return text.Value(t, x, zone)
	}
	var items []string
	for i, item := range x.Items {
		shown := prettyValue(t.Fields[i%len(t.Fields)].Type, item, zone)
		if t.Kind == types.KindMap && i%2 == 1 {
			items[len(items)-1] += " -> " + shown
		} else {
			items = append(items, shown)
		}
	}
	if t.Kind == types.KindArray {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// truncated cuts text to a length in UTF-16 units, which is how Spark counts.
func truncated(cell string, length int) string {
	const ellipsis = "..."
	units := utf16.Encode([]rune(cell))
	switch {
	case length <= 0 || len(units) <= length:
		return cell
	case length <= len(ellipsis):
		return string(utf16.Decode(units[:length]))
	}
	return string(utf16.Decode(units[:length-len(ellipsis)])) + ellipsis
}

// fullWidth has the characters that Spark takes to fill two columns of a terminal.
var fullWidth = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x1100, Hi: 0x115F, Stride: 1}, {Lo: 0x2E80, Hi: 0xA4CF, Stride: 1}, {Lo: 0xAC00, Hi: 0xD7A3, Stride: 1},
	{Lo: 0xF900, Hi: 0xFAFF, Stride: 1}, {Lo: 0xFE10, Hi: 0xFE19, Stride: 1}, {Lo: 0xFE30, Hi: 0xFE6F, Stride: 1},
	{Lo: 0xFF00, Hi: 0xFF60, Stride: 1}, {Lo: 0xFFE0, Hi: 0xFFE6, Stride: 1},
}}

func widthOf(cell string) (width int) {
	for _, r := range cell {
		width += utf16.RuneLen(r)
		if unicode.Is(fullWidth, r) {
			width++
		}
	}
	return width
}

const minColumnWidth = 3

// widest is the width of a column that holds the cells.
func widest(cells []string) int {
	width := minColumnWidth
	for _, cell := range cells {
		width = max(width, widthOf(cell))
	}
	return width
}

func padding(cell string, width int) string { return strings.Repeat(" ", width-widthOf(cell)) }

// show is the text of df.show.
func (t *translator) show(request *pb.ShowString) *logical.Query {
	p := t.preview(request.GetInput(), request.GetNumRows(), request.GetTruncate())
	if request.GetVertical() {
		return oneString("show_string", p.records())
	}
	return oneString("show_string", p.table(request.GetTruncate() > 0))
}

func (p preview) table(alignRight bool) string {
	widths := make([]int, len(p.header))
	dashes := make([]string, len(p.header))
	for i, name := range p.header {
		widths[i] = widest([]string{name})
		for _, row := range p.rows {
			widths[i] = max(widths[i], widthOf(row[i]))
		}
		dashes[i] = strings.Repeat("-", widths[i])
	}
	line := func(row []string) string {
		cells := make([]string, len(row))
		for i, cell := range row {
			if alignRight {
				cells[i] = padding(cell, widths[i]) + cell
			} else {
				cells[i] = cell + padding(cell, widths[i])
			}
		}
		return "|" + strings.Join(cells, "|") + "|\n"
	}
	rule := "+" + strings.Join(dashes, "+") + "+\n"
	var out strings.Builder
	out.WriteString(rule + line(p.header) + rule)
	for _, row := range p.rows {
		out.WriteString(line(row))
	}
	return out.String() + rule + p.footer()
}

// records shows each cell on a line of its own.
func (p preview) records() string {
	if len(p.rows) == 0 {
		return "(0 rows)"
	}
	nameWidth, cellWidth := widest(p.header), widest(slices.Concat(p.rows...))
	var out strings.Builder
	for number, row := range p.rows {
		title := fmt.Sprint("-RECORD ", number)
		out.WriteString(title + strings.Repeat("-", max(nameWidth+cellWidth+len("  |  ")-len(title), 0)) + "\n")
		for i, name := range p.header {
			fmt.Fprintf(&out, " %s%s | %s%s \n", name, padding(name, nameWidth), row[i], padding(row[i], cellWidth))
		}
	}
	return out.String() + p.footer()
}

func (p preview) footer() string {
	switch {
	case !p.hasMore:
		return ""
	case len(p.rows) == 1:
		return "only showing top 1 row"
	}
	return fmt.Sprintf("only showing top %d rows", len(p.rows))
}

// showHTML is the table that a notebook shows for a frame.
func (t *translator) showHTML(request *pb.HtmlString) *logical.Query {
	p := t.preview(request.GetInput(), request.GetNumRows(), request.GetTruncate())
	var out strings.Builder
	line := func(tag string, row []string) {
		out.WriteString("<tr>")
		for _, cell := range row {
			fmt.Fprintf(&out, "<%s>%s</%[1]s>", tag, html.EscapeString(cell))
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("<table border='1'>\n")
	line("th", p.header)
	for _, row := range p.rows {
		line("td", row)
	}
	out.WriteString("</table>\n")
	if p.hasMore {
		out.WriteString(p.footer() + "\n")
	}
	return oneString("html_string", out.String())
}

func oneString(name, value string) *logical.Query {
	return logical.NewQuery(&logical.Inline{Rows: [][]*logical.Term{{logical.String(value).As(name)}}})
}

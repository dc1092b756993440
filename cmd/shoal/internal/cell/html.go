package cell

import (
	"fmt"
	"html"
	"strings"

	"github.com/shoal-engine/shoal/dataframe"
)

// nullHTML looks unlike the string 'NULL'.
const nullHTML = `<i style="color:#888">NULL</i>`

// tableHTML draws a preview for Jupyter.
func tableHTML(p *dataframe.Preview) string {
	var out strings.Builder
	cell := func(tag string, column int, content string) {
		side := "left"
		if p.Schema[column].Type.IsNumeric() {
			side = "right"
		}
		fmt.Fprintf(&out, `<%s style="text-align:%s;white-space:pre-wrap">%s</%[1]s>`, tag, side, content)
	}
	// Without these classes, Jupyter would typeset the text between two dollar signs.
	out.WriteString(`<table class="tex2jax_ignore mathjax_ignore"><thead><tr>`)
	for i, field := range p.Schema {
		cell("th", i, html.EscapeString(field.Name)+`<br><small style="font-weight:normal">`+
			html.EscapeString(field.Type.String())+"</small>")
	}
	out.WriteString("</tr></thead><tbody>")
	nulls := p.Nulls()
	for row, line := range p.Lines() {
		out.WriteString("<tr>")
		for i, text := range line {
			if nulls[row][i] {
				cell("td", i, nullHTML)
			} else {
				cell("td", i, html.EscapeString(text))
			}
		}
		out.WriteString("</tr>")
	}
	return out.String() + "</tbody></table><small>" + p.Count() + "</small>"
}

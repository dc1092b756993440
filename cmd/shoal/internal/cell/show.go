package cell

import (
	"context"
	"fmt"
	"html"
	"reflect"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/types"
)

const (
	previewRows = 40
	countedRows = 10_000_000 // so that a look at a huge table does not read it all
	longestText = 20_000     // of a Go value
	keptBytes   = 1 << 20    // of what a cell prints, for saving
)

func (e *Engine) show(output ipynb.Output) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.display.Show(output)
	if output.Stream != "" {
		text, room := output.Data[ipynb.Plain], keptBytes-e.kept
		if room < 0 {
			return
		}
		e.kept += len(text)
		if len(text) > room {
			output = ipynb.Text(output.Stream,
				strings.ToValidUTF8(text[:room], "")+"\n… (the rest of what the cell printed is not saved)\n")
		}
	}
	e.outputs = append(e.outputs, output)
}

func (e *Engine) takeOutputs() []ipynb.Output {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	outputs := e.outputs
	e.outputs, e.kept = nil, 0
	return outputs
}

func (e *Engine) showText(text string) { e.show(ipynb.Text("", strings.TrimRight(text, "\n"))) }

// note shows what is not a result, and keeps it out of results that a program may be reading.
func (e *Engine) note(text string) {
	if e.Print == nil {
		e.showText(text)
	} else {
		e.show(ipynb.Text("stderr", strings.TrimRight(text, "\n")+"\n"))
	}
}

func (e *Engine) showValues(ctx context.Context, values []any) error {
	var texts []string
	for _, value := range values {
		if frame, ok := value.(*dataframe.Frame); ok && len(values) == 1 {
			return e.showResult(ctx, frame)
		}
		texts = append(texts, formatValue(value))
	}
	if len(texts) > 0 {
		e.showText(strings.Join(texts, ", "))
	}
	return nil
}

func formatValue(value any) string {
	if reflect.ValueOf(value).Kind() == reflect.Func {
		return fmt.Sprintf("%T", value)
	}
	text := fmt.Sprintf("%+v", value)
	if len(text) > longestText {
		return strings.ToValidUTF8(text[:longestText], "") + "…"
	}
	return text
}

// showResult shows a frame, which then is "_" in both languages.
func (e *Engine) showResult(ctx context.Context, frame *dataframe.Frame) error {
	columns, err := e.showFrame(ctx, frame, previewRows)
	if err != nil {
		return err
	}
	e.last, e.columns = frame, columns
	if e.golang != nil {
		e.golang.SetLast(frame)
	}
	return frame.CreateOrReplaceTempView(lastView)
}

func (e *Engine) showFrame(ctx context.Context, frame *dataframe.Frame, rows int) (columns types.Schema, err error) {
	if e.Print != nil {
		return nil, e.Print(ctx, frame)
	}
	preview, err := frame.Preview(ctx, rows, countedRows)
	e.flushStreams()
	if err != nil || len(preview.Schema) == 0 {
		return nil, err
	}
	e.show(ipynb.Output{Data: map[string]string{
		ipynb.Plain: strings.TrimRight(preview.Text(e.display.Width()), "\n"),
		ipynb.HTML:  tableHTML(preview),
	}})
	return preview.Schema, nil
}

func tableHTML(p *dataframe.Preview) string {
	var out strings.Builder
	cell := func(tag string, column int, content string) {
		side := "left"
		if p.Schema[column].Type.IsNumeric() {
			side = "right"
		}
		fmt.Fprintf(&out, `<%s style="text-align:%s">%s</%[1]s>`, tag, side, content)
	}
	// Without these classes, Jupyter would typeset the text between two dollar signs.
	out.WriteString(`<table class="tex2jax_ignore mathjax_ignore"><thead><tr>`)
	for i, field := range p.Schema {
		cell("th", i, html.EscapeString(field.Name)+`<br><small style="font-weight:normal">`+
			html.EscapeString(field.Type.String())+"</small>")
	}
	out.WriteString("</tr></thead><tbody>")
	for _, line := range p.Lines() {
		out.WriteString("<tr>")
		for i, text := range line {
			cell("td", i, html.EscapeString(text))
		}
		out.WriteString("</tr>")
	}
	return out.String() + "</tbody></table><small>" + p.Count() + "</small>"
}

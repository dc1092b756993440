package cell

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/dataframe"
)

const (
	longestText = 20_000  // of a Go value
	keptBytes   = 1 << 20 // of what a cell prints, for saving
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
	if e.previews(e.Format) {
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

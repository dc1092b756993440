package csv

import (
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// NewFileLayout implements [format.SingleFileWritable]. Such a file is likely to be opened in a spreadsheet,
// so formulas are escaped unless an option says otherwise. Nested values are written as JSON.
func (f Format) NewFileLayout(out format.Output) (format.Layout, error) {
	out.Options = f.Options().Override(format.Options{escapeFormulasOption.Key(): "true"}, out.Options)
	writer, layout, err := newWriter(out, true)
	return guardedLayout{layout, writer}, err
}

type guardedLayout struct {
	*textfile.Layout
	writer *writer
}

// Guarded implements [format.FormulaGuard].
func (l guardedLayout) Guarded() int64 { return l.writer.guarded.Load() }

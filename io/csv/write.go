package csv

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
	"github.com/shoal-engine/shoal/io/json"
)

// IsFormula reports whether a spreadsheet would run a text cell. A signed number, a phone
// number and a handle such as @name start as formulas do, but can call nothing.
func IsFormula(cell []byte) bool {
	cell = bytes.TrimLeftFunc(cell, func(r rune) bool { return r <= ' ' })
	if len(cell) < 2 {
		return false
	}
	rest := cell[1:]
	switch cell[0] {
	case '=':
		return true
	case '+', '-':
		return len(bytes.TrimLeft(rest, "0123456789 ().,-/%")) > 0 && !isDecimalNumber(cell)
	case '@':
		return bytes.ContainsAny(rest, "(|!=+&'\"[{")
	}
	return false
}

// Stream writes batches as CSV, with nested values as JSON.
type Stream struct {
	*textfile.Stream
	writer *writer
}

// NewStream writes the header to w. The option escapeFormulas puts an apostrophe before each cell that IsFormula.
func NewStream(w io.Writer, out format.Output) (*Stream, error) {
	writer, layout, err := newWriter(out, true)
	if err != nil {
		return nil, err
	}
	stream, err := layout.NewStream(w)
	return &Stream{stream, writer}, err
}

// Guarded counts the cells so far that were kept from running as formulas.
func (s *Stream) Guarded() int64 { return s.writer.guarded.Load() }

// NewLayout implements format.Writable.
func (Format) NewLayout(out format.Output) (format.Layout, error) {
	if at := slices.IndexFunc(out.Schema, func(f types.Field) bool { return !f.Type.IsScalar() }); at >= 0 {
		return nil, unsupportedType(out.Schema[at])
	} else if len(out.Schema) == 0 {
		return nil, fault.New("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "a CSV file needs at least one column")
	}
	_, layout, err := newWriter(out, false)
	return layout, err
}

// writer holds the options of one write, and makes the function that formats lines for each worker.
type writer struct {
	textfile.Common
	dialect
	schema          types.Schema
	quoteAll, guard bool
	decimalComma    bool
	null, empty     string
	needsQuotes     [256]bool
	guarded         atomic.Int64
}

func newWriter(out format.Output, isStream bool) (*writer, *textfile.Layout, error) {
	given := &textfile.OptionParser{Values: out.Options}
	w := &writer{
		Common: given.Common(out.Zone), dialect: parseDialect(given), schema: out.Schema,
		quoteAll: given.Bool(quoteAllOption), guard: given.Bool(escapeFormulasOption),
		null: given.Text(nullValueOption), empty: given.Text(emptyValueOption),
		decimalComma: given.Text(decimalSeparatorOption) == ",",
	}
	if w.quote == 0 {
		given.Invalid(quoteOption, "a character, or values that hold the separator would be garbled")
	}
	w.separator, w.escape = cmp.Or(w.separator, ","), cmp.Or(w.escape, w.quote)
	if isStream && len(w.schema) == 1 && w.null == "" {
		w.null = string([]byte{w.quote, w.quote}) // most readers skip a blank line
	}
	for _, c := range []byte(w.separator + "\r\n" + string([]byte{w.quote, w.escape, w.comment})) {
		w.needsQuotes[c] = true
	}
	// A table's options serve its readers too, so its files start with the lines that those will skip.
	const mostSkippedRows = 1_000_000
	skipped := given.Count(skipRowsOption)
	if skipped > mostSkippedRows {
		given.Invalid(skipRowsOption, "at most a million, for a table that is written")
	}
	header := bytes.Repeat([]byte(w.LineEnd), max(0, min(skipped, mostSkippedRows)))
	if given.Bool(headerOption) {
		for i, f := range w.schema {
			if i > 0 {
				header = append(header, w.separator...)
			}
			// Quotes keep a reader from detecting another separator in a name, or trimming it.
			quoted := strings.ContainsAny(f.Name, ",;|\t") || f.Name != strings.TrimSpace(f.Name) || strings.HasPrefix(f.Name, "sep=")
			header = w.appendText(header, []byte(f.Name), quoted)
		}
		header = append(header, w.LineEnd...)
	}
	layout, err := textfile.NewLayout(given, &w.Common, ".csv", header, w.newLines)
	return w, layout, err
}

func (w *writer) appendText(dst, value []byte, quoted bool) []byte {
	if w.guard && IsFormula(value) {
		w.guarded.Add(1)
		value = append([]byte{'\''}, value...)
	}
	return w.appendCell(dst, value, quoted)
}

func (w *writer) appendCell(dst, value []byte, quoted bool) []byte {
	if len(value) == 0 && w.empty != "" {
		return append(dst, w.empty...)
	}
	quoted = quoted || w.quoteAll || len(value) == 0 || len(w.schema) == 1 && value[0] <= ' '
	for i := 0; i < len(value) && !quoted; i++ {
		quoted = w.needsQuotes[value[i]]
	}
	if quoted {
		return appendQuoted(dst, value, w.quote, w.escape)
	}
	return append(dst, value...)
}

// formatter returns what writes a value that is not nested, before any quoting.
func (w *writer) formatter(t types.Type) textfile.Appender {
	plain := w.Appender(t)
	if !w.decimalComma || !isFractional(t) {
		return plain
	}
	return func(dst []byte, v *vector.Vector, row int) []byte {
		start := len(dst)
		dst = plain(dst, v, row)
		if point := bytes.IndexByte(dst[start:], '.'); point >= 0 {
			dst[start+point] = ','
		}
		return dst
	}
}

// appender returns what writes a value as a whole field.
func (w *writer) appender(t types.Type) textfile.Appender {
	if t.Kind == types.KindString {
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return w.appendText(dst, w.trimmed(v.Bytes(row)), false)
		}
	}
	formatValue := w.formatter(t)
	if t.IsNested() {
		formatValue = json.Appender(&w.Common, t, false)
	}
	isPlain := t.IsNumeric() && !w.decimalComma || t.Kind == types.KindDate && w.Date == nil
	if isPlain && !w.quoteAll && w.quote == '"' && slices.Contains(separators, w.separator) {
		return formatValue
	}
	var scratch []byte
	return func(dst []byte, v *vector.Vector, row int) []byte {
		scratch = formatValue(scratch[:0], v, row)
		return w.appendCell(dst, scratch, false)
	}
}

func (w *writer) newLines() textfile.Lines {
	appenders := make([]textfile.Appender, len(w.schema))
	for i, f := range w.schema {
		appenders[i] = w.appender(f.Type)
	}
	return func(dst []byte, batch *vector.Batch, rows []int32) []byte {
		for _, row := range rows {
			for i, column := range batch.Columns {
				if i > 0 && len(w.separator) == 1 {
					dst = append(dst, w.separator[0])
				} else if i > 0 {
					dst = append(dst, w.separator...)
				}
				if v, at := column.Entry(int(row)); v.IsNull(at) {
					dst = append(dst, w.null...)
				} else {
					dst = appenders[i](dst, v, at)
				}
			}
			dst = append(dst, w.LineEnd...)
		}
		return dst
	}
}

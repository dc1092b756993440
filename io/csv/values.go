package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// Values reads and writes one row of CSV in a string column, for from_csv, to_csv and schema_of_csv.
// It detects nothing: the options must give the separator.
type Values struct{}

// splitter returns what cuts a row into cells, of which those that are NULL are nil. They last until the next call.
func (o *options) splitter() func(s []byte) [][]byte {
	var l line
	var cells [][]byte
	buffer := []byte{}
	o.comment = 0
	return func(s []byte) [][]byte {
		cells, buffer = cells[:0], buffer[:0]
		o.read(&l, s, 0, true)
		for _, f := range l.fields {
			start := len(buffer)
			buffer = o.appendValue(buffer, s, f)
			cell := buffer[start:]
			if len(cell) == 0 && !f.quoted || len(cell) > 0 && string(cell) == o.null {
				cell = nil
			}
			cells = append(cells, cell)
		}
		return cells
	}
}

// Reader returns what reads s into a row of out, which is a struct of type t, and reports whether all of it fit.
// What does not fit is NULL. The function serves one goroutine.
func (Values) Reader(in format.Input, t types.Type) (func(s []byte, out *vector.Vector, row int) bool, error) {
	o, err := parseOptions(in)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(t.Fields, func(f types.Field) bool { return !f.Type.IsScalar() }); at >= 0 {
		return nil, unsupportedType(t.Fields[at])
	}
	split, parsers := o.splitter(), make([]textfile.Parser, len(t.Fields))
	for i, f := range t.Fields {
		parsers[i] = o.newDecoder(f).parse
		if parsers[i] == nil {
			parsers[i] = o.Parser(f.Type)
		}
	}
	return func(s []byte, out *vector.Vector, row int) bool {
		cells, fits := split(s), true
		for i, child := range out.Children {
			if t.Fields[i].Name == o.CorruptColumn {
				child.SetNull(row)
				continue
			}
			if len(cells) == 0 || cells[0] == nil || !parsers[i](cells[0], child, row) {
				child.SetNull(row)
				fits = fits && len(cells) > 0 && cells[0] == nil
			}
			cells = cells[min(1, len(cells)):]
		}
		return fits && len(cells) == 0
	}, nil
}

// Writer returns what appends a struct of type t that is not NULL. The function serves one goroutine.
func (Values) Writer(in format.Input, t types.Type) (func(dst []byte, v *vector.Vector, row int) []byte, error) {
	w, _, err := newWriter(format.Output{Schema: t.Fields, Options: in.Options, Zone: in.Zone}, false)
	if err != nil {
		return nil, err
	}
	w.needsQuotes[w.escape] = w.escape == w.quote
	appenders := make([]textfile.Appender, len(t.Fields))
	for i, f := range t.Fields {
		appenders[i] = w.formatter(f.Type)
		if f.Type.Kind == types.KindBinary {
			appenders[i] = func(dst []byte, v *vector.Vector, row int) []byte { return fmt.Appendf(dst, "[% X]", v.Bytes(row)) }
		}
	}
	var cell []byte
	return func(dst []byte, v *vector.Vector, row int) []byte {
		for i, child := range v.Children {
			if i > 0 {
				dst = append(dst, w.separator...)
			}
			if child.IsNull(row) {
				dst = append(dst, w.null...)
				continue
			}
			cell = appenders[i](cell[:0], child, row)
			dst = w.appendCell(dst, w.trimmed(cell), false)
		}
		return dst
	}, nil
}

func (d *dialect) trimmed(cell []byte) []byte {
	if d.trimLeft {
		cell = bytes.TrimLeft(cell, " \t\r\n")
	}
	if d.trimRight {
		cell = bytes.TrimRight(cell, " \t\r\n")
	}
	return cell
}

// TypeOf infers a struct from one row, with Spark's types: the narrowest number that holds each cell.
func (Values) TypeOf(in format.Input, s []byte) (types.Type, error) {
	o, err := parseOptions(in)
	if err != nil {
		return types.Null, err
	}
	var fields []types.Field
	for i, cell := range o.splitter()(s) {
		t, _ := (o.candidates(",") &^ anyGrouped).add(o, cell).resolve()
		digits := bytes.TrimLeft(cell, "+-0")
		if n, ok := text.ParseInt(cell); ok && n == int64(int32(n)) {
			t = types.Int
		} else if !ok && len(digits) > 0 && len(digits) <= types.MaxPrecision && leadingDigits(digits) == len(digits) {
			t = types.Decimal(len(digits), 0)
		}
		fields = append(fields, types.Field{Name: "_c" + strconv.Itoa(i), Type: t})
	}
	return types.Struct(fields...), nil
}

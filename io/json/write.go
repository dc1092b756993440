package json

import (
	"io"
	"math"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// Stream writes batches as JSON lines.
type Stream = textfile.Stream

// NewStream starts JSON lines on w. As in files, NULL fields are left out unless ignoreNullFields is false.
func NewStream(w io.Writer, out format.Output) (*Stream, error) {
	layout, err := newLayout(out)
	if err != nil {
		return nil, err
	}
	return layout.NewStream(w)
}

// NewLayout implements format.Writable.
func (Format) NewLayout(out format.Output) (format.Layout, error) { return newLayout(out) }

func newLayout(out format.Output) (*textfile.Layout, error) {
	o := &textfile.OptionParser{Values: out.Options}
	c := o.Common(out.Zone)
	skipNulls := o.Bool(ignoreNullFieldsOption)
	return textfile.NewLayout(o, &c, ".json", nil, func() textfile.Lines {
		object := objectAppender(&c, out.Schema, skipNulls)
		return func(dst []byte, batch *vector.Batch, rows []int32) []byte {
			for _, row := range rows {
				dst = append(object(dst, batch.Columns, int(row)), c.LineEnd...)
			}
			return dst
		}
	})
}

func objectAppender(c *textfile.Common, fields []types.Field, skipNulls bool) func([]byte, []*vector.Vector, int) []byte {
	keys := make([][]byte, len(fields))
	values := make([]textfile.Appender, len(fields))
	for i, f := range fields {
		keys[i], values[i] = append(text.AppendJSONString(nil, []byte(f.Name)), ':'), Appender(c, f.Type, skipNulls)
	}
	return func(dst []byte, columns []*vector.Vector, row int) []byte {
		dst = append(dst, '{')
		for i, column := range columns {
			if v, at := column.Entry(row); !skipNulls || !v.IsNull(at) {
				dst = append(appendOrNull(append(dst, keys[i]...), values[i], v, at), ',')
			}
		}
		return closeWith(dst, '}')
	}
}

func appendOrNull(dst []byte, value textfile.Appender, v *vector.Vector, row int) []byte {
	if v.IsNull(row) {
		return append(dst, "null"...)
	}
	return value(dst, v, row)
}

// closeWith puts a bracket in place of the last item's comma.
func closeWith(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

// ValueAppender is Appender with the default options, which keeps the fields that are NULL.
func ValueAppender(t types.Type, zone *time.Location) textfile.Appender {
	c := new(textfile.OptionParser).Common(zone)
	return Appender(&c, t, false)
}

// Appender formats values of any type as JSON. It serves one goroutine.
func Appender(c *textfile.Common, t types.Type, skipNulls bool) textfile.Appender {
	switch t.Kind {
	case types.KindStruct:
		object := objectAppender(c, t.Fields, skipNulls)
		return func(dst []byte, v *vector.Vector, row int) []byte { return object(dst, v.Children, row) }
	case types.KindArray:
		element := Appender(c, t.Element(), skipNulls)
		return func(dst []byte, v *vector.Vector, row int) []byte {
			dst = append(dst, '[')
			for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
				dst = append(appendOrNull(dst, element, v.Children[0], i), ',')
			}
			return closeWith(dst, ']')
		}
	case types.KindMap:
		key := quoted(c.Appender(t.Key()))
		value := Appender(c, t.Value(), skipNulls)
		return func(dst []byte, v *vector.Vector, row int) []byte {
			dst = append(dst, '{')
			for i := v.Spans[row].Offset(); i < v.Spans[row].End(); i++ {
				dst = append(appendOrNull(append(key(dst, v.Children[0], i), ':'), value, v.Children[1], i), ',')
			}
			return closeWith(dst, '}')
		}
	case types.KindString:
		return func(dst []byte, v *vector.Vector, row int) []byte { return text.AppendJSONString(dst, v.Bytes(row)) }
	case types.KindFloat, types.KindDouble:
		number, word := c.Appender(t), quoted(c.Appender(t))
		return func(dst []byte, v *vector.Vector, row int) []byte {
			if math.IsNaN(v.Floats[row]) || math.IsInf(v.Floats[row], 0) {
				return word(dst, v, row)
			}
			return number(dst, v, row)
		}
	case types.KindVariant, types.KindBoolean, types.KindByte, types.KindShort, types.KindInt, types.KindLong, types.KindDecimal:
		return c.Appender(t)
	default:
		return quoted(c.Appender(t))
	}
}

func quoted(formatValue textfile.Appender) textfile.Appender {
	var scratch []byte
	return func(dst []byte, v *vector.Vector, row int) []byte {
		scratch = formatValue(scratch[:0], v, row)
		return text.AppendJSONString(dst, scratch)
	}
}

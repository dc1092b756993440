package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// vertical draws each row as a record, for rows that are too wide for a table:
//
//	── row 1 ──
//	id   │ 7
//	city │ Oslo
type vertical struct {
	w            io.Writer
	formatter    table
	maxCellWidth int
	labels       []string // the columns' names, padded to one width
	rows         int64
}

func newVertical(w io.Writer, schema types.Schema, zone *time.Location, maxCellWidth int) *vertical {
	v := &vertical{w: w, formatter: table{zone: zone}, maxCellWidth: maxCellWidth}
	widest := 0
	for _, field := range schema {
		widest = max(widest, newCell(field.Name, 0).width)
	}
	for _, field := range schema {
		name := newCell(field.Name, 0)
		v.labels = append(v.labels, name.text+strings.Repeat(" ", widest-name.width)+" │ ")
	}
	return v
}

func (v *vertical) Write(batch *vector.Batch) error {
	values := make([]string, len(v.labels))
	for row := range batch.Len {
		for i := range values {
			values[i] = newCell(v.formatter.formatValue(batch.Columns[i].Entry(row)), v.maxCellWidth).text
		}
		v.rows++
		if _, err := io.WriteString(v.w, v.record(v.rows, values)); err != nil {
			return err
		}
	}
	return nil
}

func (v *vertical) record(number int64, values []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "── row %d ──\n", number)
	for i, value := range values {
		out.WriteString(v.labels[i])
		out.WriteString(value)
		out.WriteByte('\n')
	}
	return out.String()
}

func (v *vertical) close(rows int64, cut bool) error {
	_, err := io.WriteString(v.w, rowCount(rows, cut)+"\n")
	return err
}

//go:build interop

package sparkconnect

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Verbatim gives a function that has Spark run SQL of which Shoal has seen nothing.
func Verbatim(t *testing.T, address string) func(text string) (dataframe.Table, error) {
	values := settings.Values{settings.ShufflePartitions.Name: "1", settings.Adaptive.Name: "false"}
	remote, err := dial(t.Context(), address, values, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = remote.Close() })
	b, _ := remote.(*backend)
	return func(text string) (table dataframe.Table, err error) {
		err = b.records(session.New(values, b).Begin(t.Context(), session.Options{}),
			sqlOf(text), func(record arrow.RecordBatch) (err error) {
				for i := range int(record.NumRows()) {
					var row []any
					for _, column := range record.Columns() {
						row = append(row, column.GetOneForMarshal(i))
					}
					table.Rows = append(table.Rows, row)
				}
				table.Schema, err = arrowconv.FromSchema(record.Schema())
				return err
			})
		return table, err
	}
}

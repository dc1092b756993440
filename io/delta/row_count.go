package delta

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

// CountRows counts all of a file's rows, including the deleted ones. If the log does not say, it reads the file's footer.
func (t *Table) CountRows(ctx context.Context, f *File) (int64, error) {
	if records := gjson.Get(f.Stats, "numRecords"); records.Type == gjson.Number {
		return records.Int(), nil
	}
	described, err := t.describe(ctx, f)
	return described.Rows, err
}

// describe reads a data file's footer.
func (t *Table) describe(ctx context.Context, f *File) (format.Description, error) {
	in := format.Input{Store: t.store, Cache: new(format.Cache)}
	return parquet.Format{}.Describe(ctx, in, []store.Entry{{Path: t.Locate(f.Path), Size: f.Size}}, nil)
}

// loosenStats gives the statistics of a file that has a deletion vector. The protocol demands the number of all
// its rows, and a mark that the bounds may be those of deleted rows.
func loosenStats(stats string, rows int64) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(stats), &fields) != nil || fields == nil { // A file may do without the other statistics.
		fields = map[string]json.RawMessage{}
	}
	fields["numRecords"] = strconv.AppendInt(nil, rows, 10)
	fields["tightBounds"] = json.RawMessage("false")
	encoded, _ := json.Marshal(fields) // Every value has been parsed as JSON.
	return string(encoded)
}

package parquet_test

import (
	"testing"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
)

func TestAFileOfTheSameNameAndSizeIsReadByItsOwnFooter(t *testing.T) {
	const groups = 2000 // enough for a footer that is remembered
	schema := columns("id bigint")
	for _, id := range []int64{1, 2, 1} {
		batches := make([]*vector.Batch, groups)
		for i := range batches {
			batches[i] = counting(schema, 1, func(int, int) vector.Value { return vector.Value{Int: id} })
		}
		data, _ := encode(t, format.Output{Schema: schema, Compression: "none"}, batches...)
		in, entries := stored(data)
		// Another file's statistics would rule out every row group.
		if found := must(readAll(in, entries[0], lookup(schema, 0, vector.Value{Int: id}))); found.Len != groups {
			t.Errorf("found %d rows with the id %d, want %d", found.Len, id, groups)
		}
	}
}

package parquet_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
)

func TestRoundTrip(t *testing.T) {
	schema := columns(everyType)
	for seed, n := range []int{1, 2, 17, 257, 1000, 5000, 20_000, 50_000} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			out := format.Output{
				Schema: schema, Compression: []string{"gzip", "zstd", "none", "snappy"}[seed%4], ChunkSize: int64(seed%3) << 20,
			}
			if seed%3 != 2 {
				out.Options = format.Options{"parquet.writer.version": "v2"}
			}
			if seed%2 == 1 {
				out.Options = parquet.Format{}.Options().Override(out.Options, allBlooms)
			}
			source, want := randomBatch(random, schema, n), vector.NewBatch(schema)
			data, summaries := writeInPieces(t, random, out, source, want)
			in, entries := stored(data)
			described := must(parquet.Format{}.Describe(t.Context(), in, entries, nil))
			if described.Schema.String() != schema.String() || described.Rows != int64(want.Len) {
				t.Fatalf("%d rows of %s", described.Rows, described.Schema)
			}
			expectRows(t, random, data, schema, want)
			expectSummaries(t, summaries, schema, want)
		})
	}
}

// writeInPieces adds source to a file as selections, slices and dictionaries, and the same rows to want.
func writeInPieces(t *testing.T, random *rand.Rand, out format.Output, source, want *vector.Batch) ([]byte, []format.ColumnSummary) {
	layout := must(parquet.Format{}.NewLayout(out))
	var file bytes.Buffer
	var chunk format.Chunk
	encoder := layout.NewEncoder()
	packer := layout.NewPacker(&file)
	id := vector.NewDictID()
	for at := 0; at < source.Len; {
		end := min(source.Len, at+1+random.IntN(6000))
		piece := new(vector.Batch).Slice(source, at, end)
		for c := range piece.Columns {
			if random.IntN(3) == 0 {
				piece.Columns[c] = &vector.Vector{
					Type: out.Schema[c].Type, Len: end - at, Dict: source.Columns[c], DictID: id, Codes: vector.AllRows(end)[at:],
				}
			}
		}
		var rows []int32
		at = end
		if random.IntN(2) == 0 {
			rows = vector.AllRows(piece.Len)[piece.Len/10:]
		}
		check(t, encoder.Add(piece, rows))
		if rows == nil {
			rows = vector.AllRows(piece.Len)
		}
		want.AppendRows(piece, rows)
		if at == source.Len || random.IntN(12) == 0 {
			estimate := encoder.Size()
			check(t, encoder.Finish(&chunk))
			if chunk.Size() > 2*estimate {
				t.Errorf("a chunk of %d bytes was estimated at %d", chunk.Size(), estimate)
			}
			check(t, packer.Append(&chunk))
		}
	}
	estimate := packer.Size()
	summaries := must(packer.Close())
	if off := estimate - int64(file.Len()); max(off, -off) > 100+estimate/100 {
		t.Errorf("a file of %d bytes was estimated at %d", file.Len(), estimate)
	}
	return file.Bytes(), summaries
}

func expectSummaries(t *testing.T, summaries []format.ColumnSummary, schema types.Schema, want *vector.Batch) {
	if last := summaries[len(summaries)-1]; len(summaries) != 21 || strings.Join(last.Path, ".") != "pair.inner.y" {
		t.Fatalf("%d summaries, ending with %v", len(summaries), last.Path)
	}
	for _, summary := range summaries[:18] {
		v := want.Columns[schema.Index(summary.Path[0])]
		nulls := int64(0)
		hasNaN := false
		low, high := vector.Null, vector.Null
		for row := range v.Len {
			x := v.Value(row)
			hasNaN = hasNaN || math.IsNaN(x.Float)
			if x.Null {
				nulls++
				continue
			}
			if low.Null || vector.CompareValues(v.Type, x, low) < 0 {
				low = x
			}
			if vector.CompareValues(v.Type, x, high) > 0 {
				high = x
			}
		}
		bounded := !low.Null && !hasNaN
		below := vector.CompareValues(v.Type, summary.Min, low)
		above := vector.CompareValues(v.Type, summary.Max, high)
		if summary.Nulls != nulls || summary.HasMin != bounded || summary.HasMax != bounded ||
			bounded && (below > 0 || above < 0 || below < 0 && len(low.Text) <= 64 || above > 0 && len(high.Text) <= 64) {
			t.Errorf("summary %+v, want %d NULLs and %v to %v", summary, nulls, low, high)
		}
	}
}

func TestLongBoundsAreShortened(t *testing.T) {
	for _, c := range []struct{ kind, value, low, high string }{
		{"string", "a" + strings.Repeat("é", 40), "a" + strings.Repeat("é", 31), "a" + strings.Repeat("é", 30) + "ê"},
		{"string", "aaaa" + strings.Repeat("\U0010ffff", 20), "aaaa" + strings.Repeat("\U0010ffff", 15), "aaab"},
		{"binary", strings.Repeat("\xff", 70), strings.Repeat("\xff", 64), ""},
	} {
		schema := columns("x " + c.kind)
		_, summaries := encode(t, format.Output{Schema: schema},
			counting(schema, 1, func(int, int) vector.Value { return vector.Value{Text: c.value} }))
		if s := summaries[0]; s.Min.Text != c.low || s.Max.Text != c.high || s.HasMax != (c.high != "") {
			t.Errorf("%q is bounded by %+v", c.value, s)
		}
	}
}

func TestUnwritable(t *testing.T) {
	for class, out := range map[string]format.Output{
		"COLUMN_ALREADY_EXISTS": {Schema: types.Schema{{Name: "a", Type: types.Int}, {Name: "A", Type: types.Int}}},
		"UNSUPPORTED_DATA_TYPE": {Schema: types.Schema{{Name: "a", Type: types.Array(types.Interval)}}},
		"EMPTY_SCHEMA":          {Schema: types.Schema{{Name: "a", Type: types.Struct()}}},
		"CODEC_NOT_AVAILABLE":   {Schema: columns("a int"), Options: format.Options{"compression": "lzo"}},
	} {
		if _, err := (parquet.Format{}).NewLayout(out); err == nil || !strings.Contains(err.Error(), class) {
			t.Errorf("got %v, want %s", err, class)
		}
	}
}

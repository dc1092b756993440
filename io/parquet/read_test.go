package parquet_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	peer "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
)

// peerRow is written by parquet-go, in the encodings and types that Shoal's own writer does not use.
type peerRow struct {
	ID       int64    `parquet:"id,delta"`
	Prefixed string   `parquet:"prefixed,delta"`
	Coded    *string  `parquet:"coded,dict"`
	Split    float64  `parquet:"split,split"`
	Even     bool     `parquet:"even"`
	Unsigned uint64   `parquet:"unsigned"`
	Nanos    int64    `parquet:"nanos,timestamp(nanosecond)"`
	Bare     []int32  `parquet:"bare"`
	Words    []string `parquet:"words,list"`
}

const peerSchema = "id bigint, prefixed string, coded string, split double, even boolean, unsigned decimal(20,0), " +
	"nanos timestamp, bare array<int>, words array<string>"

func peerFile(t testing.TB, n int, options ...peer.WriterOption) ([]byte, *vector.Batch) {
	rows, want := make([]peerRow, n), vector.NewBatch(columns(peerSchema))
	want.Len = n
	for i := range rows {
		row := peerRow{
			ID: int64(2 * i), Prefixed: fmt.Sprintf("key-%06d", i), Split: float64(i) / 3,
			Even: i%2 == 0, Unsigned: -uint64(i), Nanos: int64(i)*1000 - 1,
		}
		coded, bare, words := vector.Null, vector.Value{}, vector.Value{}
		if i%7 > 0 {
			row.Coded = new(fmt.Sprint(i % 5))
			coded = vector.Value{Text: *row.Coded}
		}
		for j := range i % 4 {
			row.Bare = append(row.Bare, int32(-j))
			bare.Items = append(bare.Items, vector.Value{Int: int64(-j)})
			row.Words, words.Items = append(row.Words, fmt.Sprint(i+j)), append(words.Items, vector.Value{Text: fmt.Sprint(i + j)})
		}
		rows[i] = row
		for c, x := range []vector.Value{
			{Int: row.ID}, {Text: row.Prefixed}, coded, {Float: row.Split}, vector.Bool(row.Even),
			{Wide: vector.Int128{Lo: row.Unsigned}}, {Int: int64(i) - 1}, bare, words,
		} {
			want.Columns[c].AppendValue(x)
		}
	}
	var file bytes.Buffer
	check(t, peer.Write(&file, rows, options...))
	return file.Bytes(), want
}

var peerCodecs = []compress.Codec{&peer.Uncompressed, &peer.Snappy, &peer.Gzip, &peer.Brotli, &peer.Zstd, &peer.Lz4Raw}

func TestAnotherWritersFiles(t *testing.T) {
	for i, codec := range peerCodecs {
		for version := 1; version <= 2; version++ {
			data, want := peerFile(t, 9000, peer.Compression(codec), peer.DataPageVersion(version),
				peer.PageBufferSize(3000<<i), peer.MaxRowsPerRowGroup(7000))
			in, entries := stored(data)
			if got := must(parquet.Format{}.Describe(t.Context(), in, entries, nil)).Schema.String(); got != peerSchema {
				t.Fatal(got)
			}
			expectRows(t, rand.New(rand.NewPCG(uint64(i), 2)), data, columns(peerSchema), want)
		}
	}
}

func TestSparksJulianDates(t *testing.T) {
	type row struct {
		Day int32 `parquet:"day,date"`
	}
	for version, want := range map[string]string{
		"2.4.8": "0001-01-01 1582-10-04 1582-10-15 ", "4.0.0": "0000-12-30 1582-10-14 1582-10-15 ",
	} {
		var file bytes.Buffer
		check(t, peer.Write(&file, []row{{-719164}, {-141428}, {-141427}}, peer.KeyValueMetadata("org.apache.spark.version", version)))
		in, entries := stored(file.Bytes())
		var got []byte
		for row, days := 0, must(readAll(in, entries[0], format.Request{Columns: columns("day date")})).Columns[0]; row < days.Len; row++ {
			got = append(text.Append(got, days, row, nil), ' ')
		}
		if string(got) != want {
			t.Errorf("Spark %s: %s", version, got)
		}
	}
}

func TestSkipping(t *testing.T) {
	data, _ := peerFile(t, 30_000, peer.PageBufferSize(4000),
		peer.MaxRowsPerRowGroup(10_000), peer.BloomFilters(peer.SplitBlockFilter(20, "id")))
	in, entries := stored(data)
	for id, most := range map[int64]int{30_000: 1000, 30_001: 0, -1: 0} {
		got := must(readAll(in, entries[0], format.Request{Columns: columns("ID bigint, words array<string>"),
			MayMatch: func(stats func(int) format.Stats) bool {
				s := stats(0)
				return s.Min.Int <= id && id <= s.Max.Int && (s.MayContain == nil || s.MayContain(vector.Value{Int: id}))
			}}))
		if ids := got.Columns[0].Ints; got.Len > most || most > 0 && (got.Len == 0 || ids[0] > id || ids[got.Len-1] < id) {
			t.Errorf("looking for %d gave %d rows", id, got.Len)
		}
	}
}

func TestOnlyWantedPagesAreRead(t *testing.T) {
	schema := columns("a bigint, b bigint")
	const n = 600_000
	data, _ := encode(t, format.Output{Schema: schema}, counting(schema, n, func(row, _ int) vector.Value {
		return vector.Value{Int: int64(vector.Mix(uint64(row)))}
	}))
	in, entries := stored(data)
	if splits, _, _ := (parquet.Format{}).Split(t.Context(), in, entries[0], format.Request{Columns: schema}); len(splits) != 2 {
		t.Errorf("a huge row group gave %d splits", len(splits))
	}
	counter := in.Store.(*files)
	counter.read = 0
	if got := must(readAll(in, entries[0], format.Request{})); got.Len != n || counter.read > 0 {
		t.Errorf("counting gave %d rows, and read %d bytes", got.Len, counter.read)
	}
	check(t, scan(in, entries[0], format.Request{Columns: schema}, func(r format.Reader, first int64, rows int) error {
		if first+int64(rows) == n && must(r.Column(1, []int32{int32(rows - 1)})).Value(0).Int != int64(vector.Mix(n-1)) {
			t.Error("the last row is wrong")
		}
		return nil
	}))
	if counter.read > len(data)/20 {
		t.Errorf("one value cost %d of %d bytes", counter.read, len(data))
	}

	entries[0].Path = "s3://bucket/file"
	counter.data[entries[0].Path] = data
	must(readAll(in, entries[0], format.Request{Columns: schema[1:]}))
	if ranges := counter.prefetched; len(ranges) != 1 || ranges[0].Length > int64(len(data)/2) || ranges[0].Offset < 8*n {
		t.Errorf("prefetched %v", ranges)
	}
}

func TestNoByteIsReadTwice(t *testing.T) {
	data, _ := peerFile(t, 9000, peer.PageBufferSize(700), peer.MaxRowsPerRowGroup(4000))
	in, entries := stored(data)
	described := must(parquet.Format{}.Describe(t.Context(), in, entries, nil))
	counter := in.Store.(*files)
	counter.read = 0
	must(readAll(in, entries[0], format.Request{Columns: described.Schema}))
	pages := 0
	for _, group := range must(peer.OpenFile(bytes.NewReader(data), int64(len(data)))).Metadata().RowGroups {
		pages += int(group.TotalCompressedSize)
	}
	if counter.read != pages {
		t.Errorf("%d bytes were read for %d of pages", counter.read, pages)
	}
}

func TestDictionariesAreKept(t *testing.T) {
	schema := columns("full string, holed string")
	data, _ := encode(t, format.Output{Schema: schema}, counting(schema, 50_000, func(row, c int) vector.Value {
		return vector.Value{Null: c == 1 && row == 40_000, Text: fmt.Sprint(row % 3)}
	}))
	in, entries := stored(data)
	ids := map[uint64]bool{}
	check(t, scan(in, entries[0], format.Request{Columns: schema}, func(r format.Reader, _ int64, _ int) error {
		for c := range schema {
			v := must(r.Column(c, nil))
			ids[v.DictID] = true
			if v.Dict == nil || v.Dict.Len != 3+c {
				return fmt.Errorf("column %d has the dictionary %v", c, v.Dict)
			}
		}
		return nil
	}))
	if len(ids) != 2 {
		t.Errorf("two chunks gave %d dictionaries", len(ids))
	}
}

func oneRow(t *testing.T, ddl string, ids bool, values ...vector.Value) []byte {
	schema := columns(ddl)
	for i := 0; ids && i < len(schema); i++ {
		schema[i].ID = int32(i + 1)
	}
	data, _ := encode(t, format.Output{Schema: schema}, counting(schema, 1, func(_, c int) vector.Value { return values[c] }))
	return data
}

func TestMatchingColumns(t *testing.T) {
	point := vector.Value{Items: []vector.Value{{Int: 1}, {Text: "p"}}}
	in, entries := stored(oneRow(t, "n int, d decimal(18,2), day date, points array<struct<x:int,y:string>>, nothing void", true,
		vector.Value{Int: -7}, vector.Value{Wide: vector.Wide(-1e17)}, vector.Value{Int: 1},
		vector.Value{Items: []vector.Value{point, vector.Null}}, vector.Null))
	for ddl, want := range map[string]string{
		"N bigint":                       "-7",
		"n double":                       "-7.0",
		"n decimal(12,2)":                "-7.00",
		"d decimal(30,5)":                "-1000000000000000.00000",
		"day timestamp_ntz":              "1970-01-02 00:00:00",
		"points array<struct<Y:string>>": "[{p}, null]",
		"points array<struct<z:int>>":    "[{null}, null]",
		"nothing array<string>":          "NULL",
		"absent string":                  "NULL",
		"n smallint":                     `/data/0.parquet: column "n" is int, which cannot be read as smallint`,
		"d decimal(18,3)":                "DATA_TYPE_MISMATCH",
		"points array<struct<y:int>>":    `"points.element.y" is string`,
	} {
		got := "NULL"
		if batch, err := readAll(in, entries[0], format.Request{Columns: columns(ddl)}); err != nil {
			got = err.Error()
		} else if !batch.Columns[0].IsNull(0) {
			got = string(text.Append(nil, batch.Columns[0], 0, nil))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", ddl, got, want)
		}
	}
	byID := columns("renamed int, n int")
	byID[0].ID, byID[1].ID = 1, 99
	if got := must(readAll(in, entries[0], format.Request{Columns: byID})); got.Columns[0].Value(0).Int != -7 || !got.Columns[1].IsNull(0) {
		t.Errorf("by id: %v, %v", got.Columns[0].Value(0), got.Columns[1].Value(0))
	}
}

func TestMergingSchemas(t *testing.T) {
	null := vector.Null
	first := oneRow(t, "a int, b void, s struct<x:decimal(5,2)>", false, null, null, null)
	in, entries := stored(first, oneRow(t, "S struct<y:date,x:decimal(6,0)>, c float, b string, A bigint", false, null, null, null, null))
	if got := must(parquet.Format{}.Describe(t.Context(), in, entries,
		nil)).Schema.String(); got != "a bigint, b string, s struct<x:decimal(8,2),y:date>, c float" {
		t.Error(got)
	}
	in, entries = stored(first, oneRow(t, "a string", false, null))
	if _, err := (parquet.Format{}).Describe(t.Context(), in, entries, nil); err == nil ||
		!strings.Contains(err.Error(), `1.parquet: column "a" is string`) {
		t.Error(err)
	}
}

func TestEstimates(t *testing.T) {
	schema := columns("id bigint, kind string, spread int")
	var groups []*vector.Batch
	for g := range 4 {
		groups = append(groups, counting(schema, 10_000, func(row, c int) vector.Value {
			return []vector.Value{{Int: int64(g*10_000 + row)}, {Text: fmt.Sprint(row % 7)}, {Int: int64(row * 7919 % 9000)}}[c]
		}))
	}
	data, _ := encode(t, format.Output{Schema: schema}, groups...)
	in, entries := stored(data)
	got := must(parquet.Format{}.Describe(t.Context(), in, entries, nil)).Columns
	if got[0].Distinct != 40_000 || got[0].Max.Int != 39_999 || !got[0].NoNulls || got[1].Distinct != 7 || got[2].Distinct != 9000 {
		t.Errorf("%+v", got)
	}
}

func TestWorkersShareASmallFilesPages(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	schema := columns("n bigint, text string, twice double, pair struct<a:date,b:string>")
	want := randomBatch(random, schema, 100_000)
	data, _ := encode(t, format.Output{Schema: schema}, want)
	in, entries := stored(data, nil) // with two files, reads are not counted
	request := format.Request{Columns: schema, Files: 1}
	splits, _, err := parquet.Format{}.Split(t.Context(), in, entries[0], request)
	check(t, err)
	if len(splits) < 4 {
		t.Fatalf("%d splits", len(splits))
	}
	var next, seen atomic.Int64
	var workers errgroup.Group
	for range 3 {
		workers.Go(func() error {
			r := must(parquet.Format{}.NewReader(t.Context(), in, request))
			defer r.Close()
			for i := next.Add(1) - 1; i < int64(len(splits)); i = next.Add(1) - 1 {
				if err := r.Open(splits[i]); err != nil {
					return err
				}
				for first, n, _ := r.Next(); n > 0; first, n, _ = r.Next() {
					for c := range schema {
						got := must(r.Column(c, nil))
						for row := range n {
							if vector.Compare(got, row, want.Columns[c], int(first)+row) != 0 {
								return fmt.Errorf("row %d of column %d is %v", int(first)+row, c, got.Value(row))
							}
						}
					}
					seen.Add(int64(n))
				}
			}
			return nil
		})
	}
	check(t, workers.Wait())
	if seen.Load() != int64(want.Len) {
		t.Errorf("%d rows, want %d", seen.Load(), want.Len)
	}
}

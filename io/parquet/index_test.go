package parquet_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	peer "github.com/parquet-go/parquet-go"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

var allBlooms = format.Options{"parquet.bloom.filter.enabled": "true"}

// clusteredBatch has stretches of different character in each column, and each stretch of scalars is sorted. So pages
// have narrow bounds, and some have only NULLs or only one value.
func clusteredBatch(random *rand.Rand, schema types.Schema, n int) *vector.Batch {
	batch := vector.NewBatch(schema)
	for batch.Len < n {
		stretch := randomBatch(random, schema, min(n-batch.Len, 1+random.IntN(n/2)))
		for c, v := range stretch.Columns {
			order := slices.Clone(vector.AllRows(stretch.Len))
			if v.Type.IsScalar() {
				slices.SortFunc(order, func(a, b int32) int { return vector.Compare(v, int(a), v, int(b)) })
			}
			batch.Columns[c].AppendRows(v, order)
		}
		batch.Len += stretch.Len
	}
	return batch
}

// lookup asks for the rows in which a column has a value, which may be NULL. It trusts the statistics fully, even with NaN.
func lookup(schema types.Schema, column int, x vector.Value) format.Request {
	t := schema[column].Type
	return format.Request{Columns: schema, MayMatch: func(stats func(int) format.Stats) bool {
		s := stats(column)
		if x.Null {
			return !s.NoNulls
		}
		isOutside := s.HasMin && vector.CompareValues(t, x, s.Min) < 0 || s.HasMax && vector.CompareValues(t, x, s.Max) > 0
		return !s.AllNull && !isOutside && (s.MayContain == nil || s.MayContain(x))
	}}
}

// storedAt is stored for one file, under a path that may be a remote one.
func storedAt(path string, data []byte) (format.Input, store.Entry) {
	in, entries := stored(data)
	in.Store.(*files).data[path], entries[0].Path = data, path
	return in, entries[0]
}

// expectLookup checks that the value of one cell leads to all rows that have it, and that all columns line up there.
// It returns how many rows were skipped.
func expectLookup(t *testing.T, in format.Input, file store.Entry, schema types.Schema, want *vector.Batch, column, cell int) int {
	t.Helper()
	keys, offered := want.Columns[column], make([]bool, want.Len)
	check(t, scan(in, file, lookup(schema, column, keys.Value(cell)), func(r format.Reader, first int64, n int) error {
		for row := range n {
			offered[int(first)+row] = true
		}
		ends := slices.Compact([]int32{0, int32(n - 1)})
		for c := range schema {
			got, err := r.Column(c, ends)
			if err != nil {
				return err
			}
			for i, row := range ends {
				if at := int(first) + int(row); vector.Compare(got, i, want.Columns[c], at) != 0 {
					return fmt.Errorf("row %d of %s is %v, want %v", at, schema[c].Name, got.Value(i), want.Columns[c].Value(at))
				}
			}
		}
		return nil
	}))
	skipped := 0
	for row := range want.Len {
		if !offered[row] && vector.Compare(keys, row, keys, cell) == 0 {
			t.Fatalf("looking for %v in %s lost row %d", keys.Value(cell), schema[column].Name, row)
		}
		skipped += vector.Bit(!offered[row])
	}
	return skipped
}

func TestIndexesLoseNoRow(t *testing.T) {
	schema := columns(everyType)
	for seed := range 4 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 2))
			// A small chunk size ends the pages of all columns after each batch.
			out := format.Output{Schema: schema, ChunkSize: int64(seed%2) << 16, Options: format.Options{
				"parquet.bloom.filter.enabled": fmt.Sprint(seed >= 2), "parquet.writer.version": []string{"v1", "v2"}[seed/2],
				"parquet.bloom.filter.enabled#raw": "true",
			}}
			want := vector.NewBatch(schema)
			data, _ := writeInPieces(t, random, out, clusteredBatch(random, schema, 30_000), want)
			skipped, lookups := 0, 0
			for _, path := range []string{"/file", "s3://bucket/file"} {
				in, file := storedAt(path, data)
				for column := range slices.IndexFunc(schema, func(f types.Field) bool { return !f.Type.IsScalar() }) {
					for range 2 {
						skipped += expectLookup(t, in, file, schema, want, column, random.IntN(want.Len))
						lookups++
					}
				}
			}
			if skipped < lookups*want.Len/40 {
				t.Errorf("%d lookups skipped only %d rows", lookups, skipped)
			}
		})
	}
}

// awkwardColumns each have a value that bounds easily get wrong, in the second of three pages.
func awkwardColumns() (types.Schema, *vector.Batch) {
	schema := columns("nan double, zero float, long string, highest binary, empty string, absent int")
	return schema, counting(schema, 40_000, func(row, column int) vector.Value {
		usual := vector.Value{Int: int64(row), Float: float64(row + 1), Text: fmt.Sprintf("a%06d", row)}
		if column == 5 && row > 10_000 {
			return vector.Null
		} else if row != awkwardRow {
			return usual
		}
		return []vector.Value{
			{Float: math.NaN()}, {Float: math.Copysign(0, -1)}, {Text: "z" + strings.Repeat("é", 99)},
			{Text: strings.Repeat("\xff", 99)}, {},
		}[column]
	})
}

const awkwardRow = 20_000

func TestAwkwardValuesAreFound(t *testing.T) {
	schema, rows := awkwardColumns()
	data, _ := encode(t, format.Output{Schema: schema, Options: allBlooms}, rows)
	in, entries := stored(data)
	for column, field := range schema {
		expectLookup(t, in, entries[0], schema, rows, column, awkwardRow)
		// A chunk with a page that cannot be bounded has no column index.
		skipped := expectLookup(t, in, entries[0], schema, rows, column, 0)
		if isUnbounded := field.Name == "nan" || field.Name == "highest"; isUnbounded != (skipped == 0) {
			t.Errorf("looking for the first value of %s skipped %d rows", field.Name, skipped)
		}
	}
}

// keyedRows has a key that ascends, one that is scattered, and a list.
func keyedRows(from, to int) (types.Schema, *vector.Batch) {
	schema := columns("sorted bigint, scattered string, list array<bigint>")
	return schema, counting(schema, to-from, func(row, _ int) vector.Value {
		mixed := vector.Mix(uint64(from + row))
		return vector.Value{Int: int64(from + row), Text: fmt.Sprint(mixed), Items: []vector.Value{{Int: int64(mixed)}}}
	})
}

func TestALookupReadsLittle(t *testing.T) {
	const groups, rows = 4, 100_000
	var batches []*vector.Batch
	schema, all := keyedRows(0, groups*rows)
	for group := range groups {
		batches = append(batches, new(vector.Batch).Slice(all, group*rows, (group+1)*rows))
	}
	data, _ := encode(t, format.Output{Schema: schema, Options: format.Options{"parquet.bloom.filter.enabled#scattered": "true"}}, batches...)
	for _, path := range []string{"/file", "s3://bucket/file"} {
		// The page index finds a page, and the bloom filter a row group.
		for column, share := range []int{4 * groups, groups} {
			in, file := storedAt(path, data)
			expectLookup(t, in, file, schema, all, column, 2*rows+rows*9/10)
			counter := in.Store.(*files)
			fetched := 0
			for _, r := range counter.prefetched {
				fetched += int(r.Length)
			}
			if max(counter.read, fetched) > len(data)/share+len(data)/50 {
				t.Errorf("a lookup by %s in %s read %d and fetched %d of %d bytes", schema[column].Name, path, counter.read, fetched, len(data))
			}
		}
	}
}

func TestCopiedRowGroupsKeepTheirIndexes(t *testing.T) {
	schema, first := keyedRows(0, 40_000)
	_, second := keyedRows(40_000, 90_000)
	out := format.Output{Schema: schema, Options: allBlooms}
	data, _ := encode(t, out, first, second)
	in, entries := stored(data)
	layout := must(parquet.Format{}.NewLayout(out))
	var copied bytes.Buffer
	packer := layout.NewPacker(&copied)
	for _, group := range slices.Backward(must(parquet.Format{}.CopyableChunks(t.Context(), in, entries[0], out))) {
		var chunk format.Chunk
		check(t, layout.(chunkReader).ReadChunk(t.Context(), in, group, &chunk))
		check(t, packer.Append(&chunk))
	}
	must(packer.Close())
	if want, _ := encode(t, out, second, first); !bytes.Equal(copied.Bytes(), want) {
		t.Error("the copy differs from a file that was written in its order")
	}

	data, _ = encode(t, format.Output{Schema: schema}, first, second)
	in, entries = stored(data)
	if groups := must(parquet.Format{}.CopyableChunks(t.Context(), in, entries[0], out)); len(groups) > 0 {
		t.Error("row groups without bloom filters were offered to a write that needs them")
	}
}

type chunkReader interface {
	ReadChunk(ctx context.Context, in format.Input, from format.Split, chunk *format.Chunk) error
}

func TestBloomFilterOptions(t *testing.T) {
	schema := columns("Id bigint, few int, price double, s struct<a:string,b:int>, tags array<string>")
	rows := counting(schema, 10_000, func(row, column int) vector.Value {
		if column == 1 {
			row %= 3
		}
		x := vector.Value{Int: int64(row), Text: fmt.Sprint(row)}
		return vector.Value{Int: x.Int, Items: []vector.Value{x, x}}
	})
	// The wanted text has the bytes of each leaf's filter.
	for given, want := range map[string]string{
		"":                                 "[0 0 0 0 0 0]",
		"enabled=true":                     "[16384 32 0 16384 16384 16384]",
		"enabled=true enabled#s=false":     "[16384 32 0 0 0 16384]",
		"enabled#id=true enabled#s.b=true": "[16384 0 0 0 16384 0]",
		"enabled#tags.list.element=true":   "[0 0 0 0 0 16384]",
		"expected.ndv#id=5 fpp#id=0.0001":  "[32768 0 0 0 0 0]",
		"enabled#id=true max.bytes=5000":   "[4096 0 0 0 0 0]",
	} {
		options := format.Options{}
		for option := range strings.FieldsSeq(given) {
			key, value, _ := strings.Cut(option, "=")
			options["parquet.bloom.filter."+key] = value
		}
		check(t, parquet.Format{}.Options().Check(options, format.Operation{Use: format.Write}))
		data, _ := encode(t, format.Output{Schema: schema, Options: options}, rows)
		var sizes []int64
		for _, chunk := range must(peer.OpenFile(bytes.NewReader(data), int64(len(data)))).RowGroups()[0].ColumnChunks() {
			sizes = append(sizes, 0)
			if filter := chunk.BloomFilter(); filter != nil {
				sizes[len(sizes)-1] = filter.Size()
			}
		}
		if fmt.Sprint(sizes) != want {
			t.Errorf("%q gave filters of %v bytes, want %s", given, sizes, want)
		}
	}
	bad := format.Options{"parquet.bloom.filter.enabled": "true", "parquet.bloom.filter.fpp": "5"}
	if _, err := (parquet.Format{}).NewLayout(format.Output{Schema: schema, Options: bad}); err == nil {
		t.Error("a false positive rate of 5 was accepted")
	}
}

package parquet_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
	"github.com/shoal-engine/shoal/io/store"
)

// files is a read-only store in memory, which counts what is read.
type files struct {
	store.Store
	data       map[string][]byte
	mutex      sync.Mutex
	read       int
	prefetched []store.Range
}

type openFile struct {
	*bytes.Reader
	owner *files
}

func (f *files) Open(_ context.Context, path string) (store.File, error) {
	return openFile{bytes.NewReader(f.data[path]), f}, nil
}

func (f openFile) ReadAt(p []byte, offset int64) (int, error) {
	f.owner.mutex.Lock()
	defer f.owner.mutex.Unlock()
	f.owner.read += len(p)
	return f.Reader.ReadAt(p, offset)
}

func (f openFile) Prefetch(ranges []store.Range) {
	f.owner.prefetched = append(f.owner.prefetched, ranges...)
}

func (openFile) Close() error { return nil }

func stored(contents ...[]byte) (format.Input, []store.Entry) {
	s := &files{data: map[string][]byte{}}
	var entries []store.Entry
	for i, data := range contents {
		path := fmt.Sprintf("/data/%d.parquet", i)
		s.data[path], entries = data, append(entries, store.Entry{Path: path, Size: int64(len(data))})
	}
	return format.Input{Store: s, Cache: new(format.Cache)}, entries
}

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func columns(ddl string) types.Schema { return must(types.ParseSchema(ddl)) }

// encode writes a file with a row group for each batch.
func encode(t testing.TB, out format.Output, groups ...*vector.Batch) ([]byte, []format.ColumnSummary) {
	t.Helper()
	layout := must(parquet.Format{}.NewLayout(out))
	var file bytes.Buffer
	var chunk format.Chunk
	encoder, packer := layout.NewEncoder(), layout.NewPacker(&file)
	for _, batch := range groups {
		check(t, encoder.Add(batch, nil))
		check(t, encoder.Finish(&chunk))
		check(t, packer.Append(&chunk))
	}
	summaries := must(packer.Close())
	return file.Bytes(), summaries
}

// scan calls each at every window of a file.
func scan(in format.Input, file store.Entry, request format.Request, each func(r format.Reader, first int64, n int) error) error {
	splits, _, err := parquet.Format{}.Split(context.Background(), in, file, request)
	if err != nil {
		return err
	}
	r := must(parquet.Format{}.NewReader(context.Background(), in, request))
	defer r.Close()
	for _, split := range splits {
		if err := r.Open(split); err != nil {
			return err
		}
		for first, n, err := r.Next(); n > 0 || err != nil; first, n, err = r.Next() {
			if err == nil {
				err = each(r, first, n)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func readAll(in format.Input, file store.Entry, request format.Request) (*vector.Batch, error) {
	all := vector.NewBatch(request.Columns)
	return all, scan(in, file, request, func(r format.Reader, _ int64, n int) error {
		all.Len += n
		for c, column := range all.Columns {
			v, err := r.Column(c, nil)
			if err != nil {
				return err
			}
			column.Append(v)
		}
		return nil
	})
}

// expectRows reads random rows of random columns in each window, and compares them with want.
func expectRows(t *testing.T, random *rand.Rand, data []byte, schema types.Schema, want *vector.Batch) {
	t.Helper()
	in, entries := stored(data)
	for _, whole := range []bool{true, false} {
		seen := 0
		check(t, scan(in, entries[0], format.Request{Columns: schema}, func(r format.Reader, first int64, n int) error {
			seen += n
			for _, c := range random.Perm(len(schema)) {
				rows, share := []int32{}, []float64{0, 0.001, 0.05, 0.6}[random.IntN(4)]
				for row := range int32(n) {
					if whole || random.Float64() < share {
						rows = append(rows, row)
					}
				}
				if len(rows) == 0 && random.IntN(4) > 0 {
					continue
				}
				got, err := r.Column(c, rows)
				if err != nil {
					return err
				}
				if got.Len != len(rows) || !got.Type.Equal(schema[c].Type) {
					return fmt.Errorf("%s has %d rows of %s, want %d", schema[c:c+1], got.Len, got.Type, len(rows))
				}
				for i, row := range rows {
					if at := int(first) + int(row); vector.Compare(got, i, want.Columns[c], at) != 0 {
						return fmt.Errorf("row %d of %s is %v, want %v", at, schema[c:c+1], got.Value(i), want.Columns[c].Value(at))
					}
				}
			}
			return nil
		}))
		if seen != want.Len {
			t.Fatalf("%d rows, want %d", seen, want.Len)
		}
	}
}

const everyType = `flag boolean, tiny tinyint, small smallint, medium int, big bigint, single float, twice double,
	text string, raw binary, day date, moment timestamp, wall timestamp_ntz, d9 decimal(9,2), d18 decimal(18,4),
	d20 decimal(20,0), d38 decimal(38,10), months interval year to month, span interval day to second,
	list array<int>, lists array<array<string>>, pair struct<a:string,inner:struct<x:double,y:decimal(25,2)>>,
	entries map<string,array<struct<k:date,v:boolean>>>`

// randomBatch gives each column stretches of different character, so that encodings are tried and given up.
func randomBatch(random *rand.Rand, schema types.Schema, n int) *vector.Batch {
	batch := vector.NewBatch(schema)
	batch.Len = n
	for _, v := range batch.Columns {
		for v.Len < n {
			distinct := []uint64{1, 3, 300, 20_000, 1 << 62}[random.IntN(5)]
			nulls, run, wide := []float64{0, 0, 0.01, 0.5, 1}[random.IntN(5)], 1+random.IntN(2)*random.IntN(70), random.IntN(2) == 0
			for end := min(n, v.Len+1+random.IntN(2*n)); v.Len < end; {
				x := randomValue(random, v.Type, distinct, nulls, wide)
				for range min(run, end-v.Len) {
					v.AppendValue(x)
				}
			}
		}
	}
	return batch
}

func randomValue(random *rand.Rand, t types.Type, distinct uint64, nulls float64, wide bool) (x vector.Value) {
	if random.Float64() < nulls {
		return vector.Null
	}
	n := int64(random.Uint64N(distinct)) - 2
	if wide {
		n = int64(vector.Mix(uint64(n)))
	}
	switch t.Kind {
	case types.KindBoolean:
		x.Int = n & 1
	case types.KindByte:
		x.Int = int64(int8(n))
	case types.KindShort:
		x.Int = int64(int16(n))
	case types.KindInt, types.KindYearMonth:
		x.Int = int64(int32(n))
	case types.KindDate:
		x.Int = n % 100_000
	case types.KindLong:
		x.Int = n
	case types.KindTimestamp, types.KindTimestampNTZ, types.KindDayTime:
		x.Int = n % 4e15
	case types.KindFloat, types.KindDouble:
		x.Float = float64(float32(n) / 4)
		if wide && n%100 == 0 {
			x.Float = []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)}[n>>20&3]
		}
	case types.KindDecimal:
		x.Wide = vector.Wide(n)
		if t.Precision <= 18 {
			x.Wide = vector.Wide(n % decimal.Pow10(int(t.Precision)).Int64())
		} else if wide {
			x.Wide = decimal.Product(n, decimal.Pow10(min(18, int(t.Precision)-19)).Int64())
		}
	case types.KindString, types.KindBinary:
		if n != 0 {
			x.Text = strings.Repeat("é", int(uint64(n)%3*uint64(n)%40)) + fmt.Sprint(n)
		}
	case types.KindStruct:
		for _, field := range t.Fields {
			x.Items = append(x.Items, randomValue(random, field.Type, distinct, nulls, wide))
		}
	default:
		for i := range random.IntN(4) {
			if t.Kind == types.KindMap {
				x.Items = append(x.Items, vector.Value{Text: fmt.Sprint(i)})
			}
			x.Items = append(x.Items, randomValue(random, t.Fields[len(t.Fields)-1].Type, distinct, nulls, wide))
		}
	}
	return x
}

// counting makes columns whose row i holds value(i, column).
func counting(schema types.Schema, n int, value func(row, column int) vector.Value) *vector.Batch {
	batch := vector.NewBatch(schema)
	batch.Len = n
	for c, v := range batch.Columns {
		for row := range n {
			v.AppendValue(value(row, c))
		}
	}
	return batch
}

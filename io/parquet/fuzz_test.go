package parquet_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	peer "github.com/parquet-go/parquet-go"

	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/parquet"
)

func sampleFiles(t testing.TB) [][]byte {
	var samples [][]byte
	for i, codec := range peerCodecs {
		data, _ := peerFile(t, 40, peer.Compression(codec), peer.DataPageVersion(1+i%2), peer.BloomFilters(peer.SplitBlockFilter(8, "id")))
		samples = append(samples, data)
	}
	random, schema := rand.New(rand.NewPCG(5, 5)), columns(everyType)
	for i := range schema {
		out := format.Output{Schema: schema[i : i+1], Compression: "none", ParquetVersion: []string{"v1", "v2"}[i%2]}
		data, _ := encode(t, out, randomBatch(random, schema[i:i+1], 150))
		samples = append(samples, data)
	}
	for _, data := range samples {
		dropChecksums(data)
	}
	return samples
}

// dropChecksums zeroes the checksums in page headers, which would otherwise turn most damage away unseen.
func dropChecksums(data []byte) {
	const nextInt32 = 0x15 // the field header before each of a page's type, two sizes and checksum
	for start := range data {
		at, fields, checksum := start, 0, 0
		for ; fields < 4 && at < len(data) && data[at] == nextInt32; fields++ {
			at++
			for checksum = at; at < len(data) && data[at] >= 0x80; {
				at++
			}
			at++
		}
		if fields == 4 && at-checksum >= 4 && at < len(data) && data[start+1] <= 6 {
			copy(data[checksum:at], append(slices.Repeat([]byte{0x80}, at-checksum-1), 0))
		}
	}
}

var errEnough = errors.New("enough rows")

// readAnything fails unless a file gives sound vectors, or an error with its name.
func readAnything(t *testing.T, data []byte) (err error) {
	in, entries := stored(data)
	described, err := parquet.Format{}.Describe(context.Background(), in, entries, nil)
	request := format.Request{Columns: described.Schema, MayMatch: func(stats func(int) format.Stats) bool {
		for c := range described.Schema {
			if s := stats(c); s.MayContain != nil {
				s.MayContain(s.Min)
			}
		}
		return true
	}}
	for _, rows := range [][]int32{nil, {0}} {
		if err != nil {
			break
		}
		err = scan(in, entries[0], request, func(r format.Reader, first int64, n int) error {
			for c := range described.Schema {
				v, err := r.Column(c, rows)
				if err != nil {
					return err
				}
				if rows == nil && v.Len != n {
					t.Fatalf("%d values for %d rows", v.Len, n)
				}
				for row := range v.Len {
					vector.AppendKey(nil, v, row)
				}
			}
			if first > 20_000 {
				return errEnough
			}
			return nil
		})
	}
	if err != nil && !errors.Is(err, errEnough) &&
		(!strings.Contains(err.Error(), entries[0].Path) || strings.Contains(err.Error(), "INTERNAL_ERROR")) {
		t.Fatalf("a bad error: %v", err)
	}
	return err
}

func FuzzRead(f *testing.F) {
	for _, data := range sampleFiles(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = readAnything(t, data) })
}

func TestDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	var before, after runtime.MemStats
	for _, sound := range sampleFiles(t) {
		check(t, readAnything(t, sound))
		if readAnything(t, sound[:random.IntN(len(sound))]) == nil {
			t.Error("a file that was cut short is read")
		}
		runtime.ReadMemStats(&before)
		for range 150 {
			data := slices.Clone(sound)
			copy(data[random.IntN(len(data)):], [][]byte{{byte(random.Uint32())}, {0}, {0xff, 0xff, 0xff, 0xff, 0x07}}[random.IntN(3)])
			_ = readAnything(t, data)
		}
		runtime.ReadMemStats(&after)
		if after.TotalAlloc-before.TotalAlloc > 500<<20 {
			t.Errorf("small damaged files took %d MB", (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

func TestChecksumsCatchDamage(t *testing.T) {
	data := oneRow(t, "a string", false, vector.Value{Text: "precious"})
	data[strings.Index(string(data), "precious")] ^= 1
	if err := readAnything(t, data); err == nil || !strings.Contains(err.Error(),
		`row group 0, column "a": a page does not match its checksum`) {
		t.Error(err)
	}
}

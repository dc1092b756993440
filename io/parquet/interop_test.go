//go:build interop

package parquet_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shoal-engine/shoal/io/format"
)

// TestOthersReadAndRewrite has pyarrow and Spark copy Shoal's files, and reads their copies back.
func TestOthersReadAndRewrite(t *testing.T) {
	dir, schema := t.TempDir(), columns(everyType)
	random := rand.New(rand.NewPCG(11, 11))
	want := randomBatch(random, schema, 40_000)
	second := randomBatch(random, schema, 3000)
	variants := map[string]format.Options{
		"snappy": {}, "zstd": {"compression": "zstd"}, "gzip": {"compression": "gzip"},
		"deltas": {"compression": "none", "parquet.writer.version": "v2"},
	}
	for name, options := range variants {
		data, _ := encode(t, format.Output{Schema: schema, Options: options}, want, second)
		check(t, os.WriteFile(filepath.Join(dir, name+".parquet"), data, 0o600))
	}
	want.Append(second)
	runPython(t, "testdata/rewrite.py", dir)
	copies := must(filepath.Glob(filepath.Join(dir, "*", "*.parquet")))
	if len(copies) != 2*len(variants) {
		t.Fatalf("the copies are %v", copies)
	}
	for _, path := range copies {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { expectRows(t, random, must(os.ReadFile(path)), schema, want) })
	}
}

// TestOthersUseTheIndexes has Spark, DuckDB and pyarrow filter files that have page indexes and bloom filters.
func TestOthersUseTheIndexes(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(12, 12))
	schema := columns(`flag boolean, tiny tinyint, medium int, big bigint, twice double, text string, raw binary, day date,
		wall timestamp_ntz, d9 decimal(9,2), d38 decimal(38,10), lists array<array<string>>, pair struct<a:string,b:int>`)
	out := format.Output{Schema: schema, Options: allBlooms, ChunkSize: 1 << 16}
	data, _ := encode(t, out, clusteredBatch(random, schema, 30_000), clusteredBatch(random, schema, 20_000))
	check(t, os.WriteFile(filepath.Join(dir, "clustered.parquet"), data, 0o600))

	schema, rows := awkwardColumns()
	data, _ = encode(t, format.Output{Schema: schema, Options: allBlooms}, rows)
	check(t, os.WriteFile(filepath.Join(dir, "awkward.parquet"), data, 0o600))
	runPython(t, "testdata/lookups.py", dir)
}

func runPython(t *testing.T, program, dir string) {
	t.Helper()
	script := exec.CommandContext(t.Context(), "python", program, dir)
	script.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

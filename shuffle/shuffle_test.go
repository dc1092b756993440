package shuffle_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
	"github.com/shoal-engine/shoal/shuffle"
)

func TestSlicesGiveEachRowOnceFromMemoryAndFromDisk(t *testing.T) {
	const partitions = 5
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 6))
		sources, schema := vectortest.Sources(r)
		spills := seed%2 == 0
		output := shuffle.NewOutput(shuffle.Layout{Schema: schema, Partitions: partitions},
			memory.Budget(vector.Bit(!spills)<<30), t.TempDir())
		var want [partitions][]string
		writer := output.NewWriter(shuffle.Partitioner{Partition: func(assigned []int32, batch *vector.Batch) []int32 {
			for row := range batch.Len {
				p := r.Int32N(partitions)
				assigned, want[p] = append(assigned, p), append(want[p], vectortest.Key(batch, row))
			}
			return assigned
		}}, 1<<30)
		for range 3 {
			must(t, writer.Add(vectortest.Batch(sources, 1+r.IntN(1<<r.IntN(11)))))
			must(t, writer.Flush())
		}
		stats := output.Finish()
		if !spills && stats.Spilled > 0 {
			t.Fatalf("seed %d: spilled %d bytes within the budget", seed, stats.Spilled)
		}
		for p := range partitions {
			whole := shuffle.Slice{From: p, To: p + 1}
			if got := read(t, output, whole); !slices.Equal(got, want[p]) || stats.Partitions[p].Rows != int64(len(got)) {
				t.Fatalf("seed %d: partition %d of %s has %d rows, want %d others", seed, p, schema, len(got), len(want[p]))
			}
			var pieces []string
			for whole.Pieces = 3; whole.Piece < 3; whole.Piece++ {
				pieces = append(pieces, read(t, output, whole)...)
			}
			if !slices.Equal(slices.Sorted(slices.Values(pieces)), slices.Sorted(slices.Values(want[p]))) {
				t.Fatalf("seed %d: the pieces of partition %d do not add up to it", seed, p)
			}
		}
		writer.Close()
		output.Close()
	}
	if memory.Used() != 0 {
		t.Errorf("%d bytes are still reserved", memory.Used())
	}
}

func read(t *testing.T, output *shuffle.Output, slice shuffle.Slice) (rows []string) {
	reader := shuffle.NewReader(output)
	must(t, reader.Start(slice))
	for {
		batch, err := reader.Next()
		must(t, err)
		if batch == nil {
			return rows
		}
		for row := range batch.Len {
			rows = append(rows, vectortest.Key(batch, row))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package shuffle_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
	"github.com/shoal-engine/shoal/shuffle"
)

func TestSlicesGiveEachRowOnceFromMemoryFromDiskAndInParcels(t *testing.T) {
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
		stream := &parcelStream{decoder: shuffle.NewDecoder(schema)}
		for p := range partitions {
			whole := shuffle.Slice{From: p, To: p + 1}
			if got := read(t, output, whole); !slices.Equal(got, want[p]) || stats.Partitions[p].Rows != int64(len(got)) {
				t.Fatalf("seed %d: partition %d of %s has %d rows, want %d others", seed, p, schema, len(got), len(want[p]))
			}
			if got := stream.read(t, output, whole); !slices.Equal(got, want[p]) {
				t.Fatalf("seed %d: the parcels of partition %d of %s have %d rows, want %d others", seed, p, schema, len(got), len(want[p]))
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

// parcelStream passes rows through the two ends of a connection.
type parcelStream struct {
	encoder shuffle.Encoder
	decoder *shuffle.Decoder
	bytes   int
}

func (s *parcelStream) read(t *testing.T, output *shuffle.Output, slice shuffle.Slice) (rows []string) {
	reader := shuffle.NewReader(output)
	must(t, reader.Start(slice))
	for {
		parcel, err := s.encoder.AppendNext(nil, reader)
		must(t, err)
		if len(parcel) == 0 {
			return rows
		}
		s.bytes += len(parcel)
		batch := s.decoder.Decode(parcel)
		for row := range batch.Len {
			rows = append(rows, vectortest.Key(batch, row))
		}
		clear(parcel) // A connection uses its buffer again.
	}
}

func TestADictionaryTravelsOnceForAllTheBlocksThatShareIt(t *testing.T) {
	const blocks, blockRows, entries = 20, 1000, 100
	schema := types.Schema{{Name: "country", Type: types.String}}
	output := shuffle.NewOutput(shuffle.Layout{Schema: schema}, 1<<30, t.TempDir())
	defer output.Close()
	writer := output.NewWriter(shuffle.Partitioner{}, 1<<30)
	defer writer.Close()
	for range blocks {
		dict := vector.New(types.String, 0)
		for entry := range entries {
			dict.AppendBytes(fmt.Appendf(nil, "the country with the number %d", entry))
		}
		column := new(vector.Vector)
		for row := range column.ResetDictionary(dict, vector.NewDictID(), blockRows) {
			column.Codes[row] = int32(row % entries)
		}
		must(t, writer.Add(&vector.Batch{Len: blockRows, Columns: []*vector.Vector{column}}))
		must(t, writer.Flush())
	}
	output.Finish()
	stream := &parcelStream{decoder: shuffle.NewDecoder(schema)}
	if !slices.Equal(stream.read(t, output, shuffle.Everything), read(t, output, shuffle.Everything)) {
		t.Fatal("the parcels hold other rows")
	}
	if rows := blocks * blockRows; stream.bytes > rows*3/2 {
		t.Errorf("%d rows took %d bytes", rows, stream.bytes)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

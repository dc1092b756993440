package transfer_test

import (
	"math/rand/v2"
	"net"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

const (
	partitions = 8
	taskRows   = 40_000
	tasks      = 4
)

// shuffled gives a stage of the numbers from 0, each in the partition of its remainder. Every other task's output is
// in the store that it returns, which another process would have.
func shuffled(t *testing.T) (reader physical.SliceReader, remote *transfer.Store) {
	identity, err := peer.NewIdentity(settings.Values{settings.ClusterSecret.Name: "a secret that is only for this test"})
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	stores := []*transfer.Store{transfer.NewStore(), transfer.NewStore()}
	t.Cleanup(identity.Serve(listener, stores[1]).Stop)
	stages := &transfer.Stages{Self: transfer.Holder{Name: "here"}, Store: stores[0], Dialer: identity.NewDialer()}
	t.Cleanup(stages.Dialer.Close)

	source := &transfer.Source{
		Schema: types.Schema{{Name: "n", Type: types.Long}}, By: plan.ByHash, Compression: "lz4",
		Holders: []transfer.Holder{stages.Self, {Name: "there", Address: listener.Addr().String()}},
	}
	for task := range tasks {
		holder, attempt := task%2, transfer.Attempt(task)
		stores[holder].Put(attempt, outputOf(t, source.Schema, task))
		t.Cleanup(func() { stores[holder].Drop(attempt) })
		source.Parts = append(source.Parts, transfer.Part{Holder: holder, Attempt: attempt, From: task, To: task + 1, Rows: taskRows})
	}
	reader = stages.Read(t.Context(), source)
	t.Cleanup(reader.Close)
	return reader, stores[1]
}

func outputOf(t *testing.T, schema types.Schema, task int) *shuffle.Output {
	output := shuffle.NewOutput(shuffle.Layout{Schema: schema, Partitions: partitions}, 1<<30, t.TempDir())
	writer := output.NewWriter(shuffle.Partitioner{Partition: func(assigned []int32, batch *vector.Batch) []int32 {
		for _, n := range batch.Columns[0].Ints {
			assigned = append(assigned, int32(n%partitions))
		}
		return assigned
	}}, 1<<30)
	defer writer.Close()
	numbers := vector.New(types.Long, taskRows)
	for i := range numbers.Ints {
		numbers.Ints[i] = int64(task*taskRows + i)
	}
	must(t, writer.Add(&vector.Batch{Len: taskRows, Columns: []*vector.Vector{numbers}}))
	must(t, writer.Flush())
	output.Finish()
	return output
}

// start begins a partition, and announces all the later ones.
func start(t *testing.T, reader physical.SliceReader, partition int) {
	var wanted []shuffle.Slice
	for p := partition; p < partitions; p++ {
		wanted = append(wanted, shuffle.Slice{From: p, To: p + 1})
	}
	must(t, reader.Start(wanted[0], wanted[1:]...))
}

func wantPartition(t *testing.T, reader physical.SliceReader, partition int) {
	t.Helper()
	var got, want []int64
	for n := partition; n < tasks*taskRows; n += partitions {
		want = append(want, int64(n))
	}
	for {
		batch, err := reader.Next()
		must(t, err)
		if batch == nil {
			break
		}
		got = append(got, batch.Columns[0].Ints...)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Fatalf("partition %d has %d rows, want %d others", partition, len(got), len(want))
	}
}

func TestAnnouncedSlicesTakeOneRequest(t *testing.T) {
	reader, remote := shuffled(t)
	for p := range partitions {
		start(t, reader, p)
		wantPartition(t, reader, p)
	}
	if requests := remote.Requests.Load(); requests != 1 {
		t.Errorf("%d requests, want 1", requests)
	}
}

func TestSlicesMayBeSkippedRepeatedAndAbandoned(t *testing.T) {
	reader, _ := shuffled(t)
	r := rand.New(rand.NewPCG(1, 2))
	partition := 0
	for range 200 {
		partition = (partition + []int{0, 1, 1, 1, 2}[r.IntN(5)]) % partitions
		start(t, reader, partition)
		if r.IntN(3) > 0 {
			wantPartition(t, reader, partition)
			continue
		}
		for range r.IntN(8) {
			_, err := reader.Next()
			must(t, err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

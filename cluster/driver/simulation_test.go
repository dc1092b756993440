package driver

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/shuffle"
)

var full = flag.Bool("full", false, "simulate 1,000 executors and 100,000 tasks")

const partitions = 200

// simulation is executors that finish each task at once. Orders are encoded and results decoded, as on a network.
type simulation struct {
	members          []peer.Member
	result           []byte
	tasks, bytesSent atomic.Int64
}

func (s *simulation) Members(context.Context, time.Duration) ([]peer.Member, error) {
	return s.members, nil
}

func (s *simulation) open(ctx context.Context, _ peer.Member) (stream, error) {
	return &simulated{s, ctx, make(chan protocol.Order, 4)}, nil
}

type simulated struct {
	*simulation
	ctx    context.Context
	orders chan protocol.Order
}

func (s *simulated) Send(order protocol.Order) error {
	encoded, err := peer.Encode(order)
	s.bytesSent.Add(int64(len(encoded)))
	if order.Hello != nil || order.Task != nil {
		s.orders <- order
	}
	return err
}

func (s *simulated) Receive() (reply protocol.Reply, err error) {
	select {
	case <-s.ctx.Done():
		err = s.ctx.Err()
	case <-time.After(protocol.Heartbeat):
	case order := <-s.orders:
		if order.Task != nil {
			s.tasks.Add(1)
			reply, err = peer.Decode[protocol.Reply](s.result)
			reply.Result.Attempt = order.Task.Attempt
		}
	}
	return reply, err
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

func TestSimulatedCluster(t *testing.T) {
	executors, tasks := 100, 5000
	if *full {
		executors, tasks = 1000, 100_000
	}
	s := &simulation{}
	for i := range executors {
		s.members = append(s.members, peer.Member{Name: fmt.Sprint(i), Address: fmt.Sprint("simulated ", i), Slots: 1, Memory: 1 << 30})
	}
	each := cluster.Outcome{
		Stats: shuffle.Stats{Rows: partitions, Bytes: partitions << 20}, Timeline: []cluster.TaskRun{{Start: time.Now()}},
	}
	for range partitions {
		each.Stats.Partitions = append(each.Stats.Partitions, shuffle.Size{Rows: 1, Bytes: 1 << 20})
	}
	s.result, _ = peer.Encode(protocol.Reply{Result: &protocol.Result{Outcome: each}})
	c := newCluster(s)
	c.mostUnits = 1

	numbers := &plan.Node{Op: &plan.Range{End: 1 << 40, Step: 1, Partitions: tasks}, Schema: types.Schema{{Name: "id", Type: types.Long}}}
	exchange := &plan.Exchange{By: plan.ByHash, Keys: []int{0}, Partitions: partitions}
	before := liveBytes()
	job := c.NewJob(t.Context())
	defer job.Close(nil)
	runner, err := job.Begin(t.Context(),
		cluster.Query{Plan: numbers, Functions: &function.Env{}, Settings: settings.Values{"cluster.timeout": "10m"}})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.End()

	var peak int64
	var paused time.Duration
	finished, start := 0, time.Now()
	outcome, err := runner.Run(t.Context(), cluster.Stage{Root: numbers.With(exchange, numbers), Finished: func() {
		finished++
		if finished == tasks {
			at := time.Now()
			peak, paused = liveBytes()-before, time.Since(at)
		}
	}})
	elapsed := time.Since(start) - paused
	if err != nil || outcome.Stats.Partitions[7].Rows != int64(tasks) || len(outcome.Timeline) != tasks {
		t.Fatalf("%d rows from %d tasks: %v", outcome.Stats.Rows, len(outcome.Timeline), err)
	}
	t.Logf("%d executors, %d tasks: %s and %d bytes for each", executors, s.tasks.Load(), elapsed/time.Duration(tasks), peak/int64(tasks))

	read := &plan.ShuffleRead{}
	for i := range executors {
		read.Slices = append(read.Slices, shuffle.Slice{From: i % partitions, To: i%partitions + 1})
	}
	sent, start := s.bytesSent.Load(), time.Now()
	if _, err := runner.Run(t.Context(), cluster.Stage{ID: 1, Root: numbers.With(exchange, numbers.With(read))}); err != nil {
		t.Fatal(err)
	}
	t.Logf("telling them all where that output is: %s, %s", time.Since(start), settings.FormatSize(s.bytesSent.Load()-sent))
}

func TestFunctionsOfAnotherBuildStayOnTheDriver(t *testing.T) {
	root, names := &plan.Node{Op: &plan.Range{}}, []string{"score"}
	if reason := needsDriver(root, userCode{goFunctions: names},
		[]peer.Member{{Functions: names, Build: "other"}}); !strings.Contains(reason, "score from another build") {
		t.Error(reason)
	}
	if reason := needsDriver(root, userCode{goFunctions: names},
		[]peer.Member{{Functions: names, Build: "other"}, {Functions: names, Build: peer.Build()}}); reason != "" {
		t.Error(reason)
	}
}

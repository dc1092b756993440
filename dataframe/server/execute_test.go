package server_test

import (
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
)

// endless runs until it is cancelled.
const endless = "SELECT max(hash(id)) FROM range(0, 1000000000000000, 1, 16)"

func TestAReattachedResultHasEachRowOnce(t *testing.T) {
	const count = 1_000_000 // several batches
	s := start(t)
	c := s.connect()
	request := c.request("SELECT id FROM range(" + strconv.Itoa(count) + ")")
	before := c.execute(request)
	rows := before.firstRows()

	after := s.reconnect(c).reattach(request, before.last().GetResponseId())
	rest, err := after.rest()
	check(t, err)
	if len(rest) == 0 || len(rows)+len(rest) != count || after.last().GetResultComplete() == nil {
		t.Fatalf("got %d rows and then %d, and last %v", len(rows), len(rest), after.last())
	}
	for i, row := range append(rows, rest...) {
		if row != strconv.Itoa(i) {
			t.Fatalf("row %d is %s", i, row)
		}
	}
}

func TestAWriteRunsOnceHoweverItsClientRetries(t *testing.T) {
	s := start(t)
	g := s.addGate()
	c := s.connect()
	c.want("CREATE TABLE t (id BIGINT) USING delta", "")
	request := c.request("INSERT INTO t SELECT gate(id) FROM range(3)")
	c.execute(request)
	<-g.entered

	c = s.reconnect(c)
	g.open()
	_, err := c.reattach(request, "").rest()
	check(t, err)
	_, err = c.execute(request).rest()
	check(t, err)
	check(t, c.release(request))
	// Clients send a plan again if its operation is not found, so a released one must not be reported so.
	_, err = c.reattach(request, "").rest()
	wantError(t, err, "OPERATION_ABANDONED")
	_, err = c.execute(request).rest()
	wantError(t, err, "OPERATION_ABANDONED")
	c.want("SELECT count(*) FROM t", "3")

	_, err = c.reattach(c.request("never sent"), "").rest()
	wantError(t, err, "OPERATION_NOT_FOUND")
}

func TestAQueryWhoseClientStaysAwayIsCancelled(t *testing.T) {
	s := start(t, dataframe.Set("serve.reattach_timeout", "1ms"))
	c := s.connect()
	request := c.request(endless)
	c.execute(request)
	s.awaitMetric("operations", 1)
	c = s.reconnect(c)
	s.awaitMetric("operations_failed_total", 1)
	_, err := c.reattach(request, "").rest()
	wantError(t, err, "OPERATION_ABANDONED")
}

func TestASlowReaderHoldsBackItsQueryAndNoOther(t *testing.T) {
	s := start(t)
	var computed atomic.Int64
	check(t, s.root.Register(dataframe.Func1("counted", func(x int64) int64 {
		computed.Add(1)
		return x
	})))
	c := s.connect()
	c.execute(c.request("SELECT counted(id), repeat('x', 1000) || id FROM range(0, 1000000000, 1, 1000)")).firstRows()

	other := s.connect()
	eventually(t, "the query rests while another runs", func() bool {
		before := computed.Load()
		other.want("SELECT count(DISTINCT id % 1000) FROM range(1000000)", "1000")
		return computed.Load() == before
	})
	if kilobytes := computed.Load(); kilobytes > 1<<20 {
		t.Errorf("the query has run %d KB ahead", kilobytes)
	}
}

func TestAResultCountsAgainstTheMemoryBudgetUntilItIsReleased(t *testing.T) {
	const rows, bytesPerRow = 500_000, 8
	s := start(t)
	c := s.connect()
	before := s.metric("memory_reserved_bytes")
	request := c.request("SELECT id FROM range(" + strconv.Itoa(rows) + ")")
	_, err := c.execute(request).rest()
	check(t, err)
	if held := s.metric("memory_reserved_bytes") - before; held < rows*bytesPerRow {
		t.Errorf("the kept result counts as %d bytes", held)
	}
	check(t, c.release(request))
	s.awaitMetric("memory_reserved_bytes", before)
}

func TestInterruptsChooseByIDAndTagWithinTheirSession(t *testing.T) {
	s := start(t)
	c, other := s.connect(), s.connect()
	requests := []*pb.ExecutePlanRequest{c.request(endless, "a"), c.request(endless, "a", "b"), c.request(endless)}
	var running []*responses
	for _, request := range requests {
		running = append(running, c.execute(request))
	}
	other.execute(other.request(endless, "b"))
	s.awaitMetric("operations", 4)

	for i, interrupt := range []*pb.InterruptRequest{
		{
			InterruptType: pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID,
			Interrupt:     &pb.InterruptRequest_OperationId{OperationId: requests[0].GetOperationId()},
		},
		{InterruptType: pb.InterruptRequest_INTERRUPT_TYPE_TAG, Interrupt: &pb.InterruptRequest_OperationTag{OperationTag: "b"}},
		{InterruptType: pb.InterruptRequest_INTERRUPT_TYPE_ALL},
	} {
		interrupt.SessionId = c.session
		response := new(pb.InterruptResponse)
		check(t, c.call("Interrupt", interrupt, response))
		if !slices.Equal(response.GetInterruptedIds(), []string{requests[i].GetOperationId()}) {
			t.Errorf("%v has interrupted %v", interrupt, response.GetInterruptedIds())
		}
		_, err := running[i].rest()
		wantError(t, err, "OPERATION_CANCELED")
	}
	if failed := s.metric("operations_failed_total"); failed != 3 {
		t.Errorf("%d operations have failed", failed)
	}
	c.want("SELECT 1", "1")
}

func TestProgressEndsWithAllStagesDone(t *testing.T) {
	c := start(t).connect()
	check(t, c.set("spark.connect.progress.reportInterval", "1ns"))
	running := c.execute(c.request("SELECT id % 3, count(*) FROM range(0, 100000, 1, 8) GROUP BY 1"))
	_, err := running.rest()
	check(t, err)
	var stages []*pb.ExecutePlanResponse_ExecutionProgress_StageInfo
	for _, response := range running.seen {
		if progress := response.GetExecutionProgress(); progress != nil {
			stages = progress.GetStages()
		}
	}
	if len(stages) < 2 {
		t.Fatalf("the last report has the stages %v", stages)
	}
	for _, stage := range stages {
		if !stage.GetDone() || stage.GetNumCompletedTasks() != stage.GetNumTasks() {
			t.Errorf("the last report has %v", stage)
		}
	}
}

// PySpark makes a call to release each response, which costs it more than a small query does.
func TestASmallResultTakesTwoResponses(t *testing.T) {
	c := start(t).connect()
	check(t, c.set("spark.connect.progress.reportInterval", "0s"))
	running := c.execute(c.request("SELECT 1"))
	_, err := running.rest()
	check(t, err)
	if len(running.seen) != 2 || running.seen[0].GetSchema() == nil || running.seen[0].GetArrowBatch() == nil {
		t.Errorf("the responses are %v", running.seen)
	}
}

package server

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/monitor"
)

type counters struct {
	operations         atomic.Int64 // those that have not been settled
	succeeded, failed  atomic.Int64
	refused, sentBytes atomic.Int64
}

func (c *counters) count(err error) {
	if err != nil {
		c.failed.Add(1)
	} else {
		c.succeeded.Add(1)
	}
}

// metrics shows nothing of any query or user.
func (s *server) metrics() []monitor.Metric {
	s.mutex.Lock()
	sessions := len(s.sessions)
	s.mutex.Unlock()
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	c := &s.counters
	return []monitor.Metric{
		monitor.Gauge("sessions", "Sessions that are open.", int64(sessions)),
		monitor.Gauge("operations", "Operations that are running, or whose results are still to be read.", c.operations.Load()),
		monitor.Counter("operations_finished_total", "Operations that succeeded.", c.succeeded.Load()),
		monitor.Counter("operations_failed_total", "Operations that failed or were cancelled.", c.failed.Load()),
		monitor.Counter("calls_refused_total", "Calls without the right token.", c.refused.Load()),
		monitor.Counter("result_bytes_total", "Bytes of rows sent to clients.", c.sentBytes.Load()),
		monitor.Gauge("memory_budget_bytes", "The budget past which work spills.", s.root.MemoryBudget()),
		monitor.Gauge("memory_reserved_bytes", "The part of the budget that is in use.", memory.Used()),
		monitor.Gauge("heap_live_bytes", "Go's heap after the last collection.", int64(heap[0].Value.Uint64())),
		monitor.Gauge("goroutines", "Goroutines in the process.", int64(runtime.NumGoroutine())),
	}
}

package executor

import (
	"net/http"
	"sync/atomic"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/monitor"
)

type counters struct {
	running                     atomic.Int64
	finished, failed            atomic.Int64
	busy, bytesIn, bytesSpilled atomic.Int64
}

func (c *counters) count(outcome cluster.Outcome, err error) {
	if err != nil {
		c.failed.Add(1)
		return
	}
	c.finished.Add(1)
	c.busy.Add(int64(outcome.Run))
	c.bytesIn.Add(outcome.BytesIn)
	c.bytesSpilled.Add(outcome.SpillBytes)
}

// Monitor serves /healthz, and /metrics in Prometheus's text format. It shows nothing of any query.
func (e *Executor) Monitor() http.Handler { return monitor.Handler(e.leaving.Load, e.metrics) }

func (e *Executor) metrics() []monitor.Metric {
	c := &e.counters
	return []monitor.Metric{
		monitor.Gauge("members", "Executors that this one knows, itself included.", int64(len(e.gossip.Members()))),
		monitor.Gauge("slots", "Workers that may run at once.", int64(e.self.Slots)),
		monitor.Gauge("queries", "Queries that are connected.", int64(len(e.runningJobs()))),
		monitor.Gauge("tasks_running", "Tasks that are running.", c.running.Load()),
		monitor.Counter("tasks_finished_total", "Tasks that succeeded.", c.finished.Load()),
		monitor.Counter("tasks_failed_total", "Tasks that failed or were cancelled.", c.failed.Load()),
		monitor.Counter("slot_milliseconds_total", "Time that finished tasks spent in slots.", c.busy.Load()/1e6),
		monitor.Gauge("memory_budget_bytes", "The budget past which work spills.", e.self.Memory),
		monitor.Gauge("memory_reserved_bytes", "The part of the budget that is in use.", memory.Used()),
		monitor.Counter("scanned_bytes_total", "Bytes read from files.", c.bytesIn.Load()),
		monitor.Counter("spilled_bytes_total", "Bytes spilled to disk.", c.bytesSpilled.Load()),
		monitor.Gauge("shuffle_outputs", "Tasks whose output is held.", int64(e.shuffleStore.Len())),
		monitor.Counter("shuffle_requests_total", "Requests for output from other processes.", e.shuffleStore.Requests.Load()),
		monitor.Counter("shuffle_sent_bytes_total", "Bytes sent in answer to those, after compression.", e.shuffleStore.BytesSent.Load()),
	}
}

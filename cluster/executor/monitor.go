package executor

import (
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/internal/memory"
)

type counters struct {
	queries, running            atomic.Int64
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
func (e *Executor) Monitor() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if e.leaving.Load() {
			http.Error(w, "leaving", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /metrics", e.writeMetrics)
	return mux
}

func (e *Executor) writeMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	c := &e.counters
	for _, m := range []struct {
		name, kind, help string
		value            int64
	}{
		{"members", "gauge", "Executors that this one knows, itself included.", int64(len(e.gossip.Members()))},
		{"slots", "gauge", "Workers that may run at once.", int64(e.self.Slots)},
		{"queries", "gauge", "Queries that are connected.", c.queries.Load()},
		{"tasks_running", "gauge", "Tasks that are running.", c.running.Load()},
		{"tasks_finished_total", "counter", "Tasks that succeeded.", c.finished.Load()},
		{"tasks_failed_total", "counter", "Tasks that failed or were cancelled.", c.failed.Load()},
		{"slot_milliseconds_total", "counter", "Time that finished tasks spent in slots.", c.busy.Load() / 1e6},
		{"memory_budget_bytes", "gauge", "The budget past which work spills.", e.self.Memory},
		{"memory_reserved_bytes", "gauge", "The part of the budget that is in use.", memory.Used()},
		{"scanned_bytes_total", "counter", "Bytes read from files.", c.bytesIn.Load()},
		{"spilled_bytes_total", "counter", "Bytes spilled to disk.", c.bytesSpilled.Load()},
		{"shuffle_outputs", "gauge", "Tasks whose output is held.", int64(e.shuffleStore.Len())},
		{"shuffle_requests_total", "counter", "Requests for output from other processes.", e.shuffleStore.Requests.Load()},
		{"shuffle_sent_bytes_total", "counter", "Bytes sent in answer to those, after compression.", e.shuffleStore.BytesSent.Load()},
	} {
		fmt.Fprintf(w, "# HELP shoal_%[1]s %[2]s\n# TYPE shoal_%[1]s %[3]s\nshoal_%[1]s %[4]d\n", m.name, m.help, m.kind, m.value)
	}
}

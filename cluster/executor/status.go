package executor

import (
	"context"
	"maps"
	"net"
	"slices"
	"time"

	grpcpeer "google.golang.org/grpc/peer"

	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/internal/memory"
)

func (e *Executor) runningJobs() []*job {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.Collect(maps.Keys(e.jobs))
}

func (e *Executor) status() protocol.Status {
	status := protocol.Status{BusySlots: e.slots.Busy(), MemoryUsed: memory.Used()}
	for _, j := range e.runningJobs() {
		query := j.query
		query.Elapsed += time.Since(j.helloAt)
		query.Tasks = int(j.running.Load())
		status.Queries = append(status.Queries, query)
	}
	return status
}

// cancel asks a query's driver to cancel it, and reports whether that driver is connected. Stopping only the tasks
// would not do, since the driver would run them again elsewhere.
func (e *Executor) cancel(call context.Context, id string) (asked bool) {
	reason := "cancelled through the cluster"
	if caller, ok := grpcpeer.FromContext(call); ok {
		host, _, _ := net.SplitHostPort(caller.Addr.String()) // The address of a TCP connection has both parts.
		reason += " by a request from " + host
	}
	for _, j := range e.runningJobs() {
		if j.query.ID == id && j.reply(protocol.Reply{Cancel: reason}) == nil {
			asked = true
		}
	}
	return asked
}

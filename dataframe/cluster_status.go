package dataframe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
)

// ClusterStatus is what a cluster is doing at one moment, for all its drivers.
type ClusterStatus struct {
	Executors []ExecutorStatus // by address
	Queries   []RunningQuery   // the oldest first
}

// ExecutorStatus is an executor with its load.
type ExecutorStatus struct {
	Executor
	BusySlots  int
	MemoryUsed int64    // of its budget, in bytes
	Tasks      int      // that are running; each may use all the slots
	Queries    []string // the IDs of those that are connected to it
	Err        error    // why it did not answer, in which case its load is unknown
}

// RunningQuery is a statement that is connected to a cluster's executors.
type RunningQuery struct {
	ID      string // as in [StatementState]
	Label   string // the start of its label, without secrets
	Driver  string // the host and the process that runs it
	Elapsed time.Duration
	Tasks   int // that are running on executors
}

var errNoCluster = fault.New("NO_CLUSTER", "the session has no cluster; open it with the option Cluster")

// ClusterStatus asks each executor of the session's cluster for its load and its queries.
func (s *Session) ClusterStatus(ctx context.Context) (status ClusterStatus, err error) {
	if s.cluster == nil {
		return status, errNoCluster
	}
	answers, err := s.cluster.Statuses(ctx)
	if err != nil {
		return status, err
	}
	positions := map[string]int{} // in status.Queries, by ID
	for _, answer := range answers {
		load := answer.Value
		executor := ExecutorStatus{Executor: executorOf(answer.Member), BusySlots: load.BusySlots, MemoryUsed: load.MemoryUsed, Err: answer.Err}
		for _, q := range load.Queries {
			executor.Tasks += q.Tasks
			executor.Queries = append(executor.Queries, q.ID)
			if at, isKnown := positions[q.ID]; isKnown {
				status.Queries[at].Tasks += q.Tasks
				continue
			}
			positions[q.ID] = len(status.Queries)
			status.Queries = append(status.Queries, RunningQuery(q))
		}
		slices.Sort(executor.Queries)
		status.Executors = append(status.Executors, executor)
	}
	slices.SortFunc(status.Queries, func(a, b RunningQuery) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	return status, nil
}

// CancelQuery cancels a statement that any driver is running on the session's cluster. It returns once the request is
// on its way to that driver, so a statement that is about to end may still succeed.
// It fails with QUERY_NOT_FOUND if no executor knows the ID.
func (s *Session) CancelQuery(ctx context.Context, id string) error {
	if s.cluster == nil {
		return errNoCluster
	}
	answers, err := s.cluster.Cancel(ctx, id)
	for _, answer := range answers {
		if answer.Value {
			return nil
		}
		err = cmp.Or(err, answer.Err)
	}
	if err != nil {
		return err
	}
	return fault.New("QUERY_NOT_FOUND", "no query with the id %q is running on the cluster; it may have ended", id)
}

package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, clusterCommand) }

func clusterCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cluster --join HOST:PORT",
		Short:   "Show a cluster's executors, their load and their queries, or cancel a query",
		Example: "  shoal cluster --join 10.0.0.1",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session, status, err := a.clusterStatus(cmd.Context())
			if err != nil {
				return err
			}
			if err := a.print(cmd.Context(), executorRows(session, status.Executors)); err != nil {
				return err
			}
			// The other formats are read by programs, which expect one kind of row.
			if a.format != "table" || len(status.Queries) == 0 {
				return nil
			}
			return a.print(cmd.Context(), queryRows(session, status.Queries))
		},
	}
	cmd.AddCommand(clusterQueriesCommand(a), clusterCancelCommand(a))
	return cmd
}

func clusterQueriesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "queries --join HOST:PORT",
		Short:   "List the queries that are running on a cluster, the oldest first",
		Example: "  shoal cluster queries --join 10.0.0.1 --format jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session, status, err := a.clusterStatus(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(cmd.Context(), queryRows(session, status.Queries))
		},
	}
}

func clusterCancelCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "cancel ID --join HOST:PORT",
		Short:   "Cancel a query that is running on a cluster",
		Example: "  shoal cluster cancel k3xq7mfa2bzd --join 10.0.0.1",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			session, err := a.openCluster(cmd.Context())
			if err != nil {
				return err
			}
			if err := session.CancelQuery(cmd.Context(), args[0]); err != nil {
				return err
			}
			a.note("The driver of %s has been told to cancel it.", args[0])
			return nil
		},
	}
}

func (a *app) openCluster(ctx context.Context) (*dataframe.Session, error) {
	if len(a.join) == 0 {
		return nil, misuse("--join must name one of the cluster's executors")
	}
	return a.open(ctx)
}

// clusterStatus asks the cluster what it is doing, and says which executors gave no answer.
func (a *app) clusterStatus(ctx context.Context) (*dataframe.Session, dataframe.ClusterStatus, error) {
	session, err := a.openCluster(ctx)
	if err != nil {
		return nil, dataframe.ClusterStatus{}, err
	}
	status, err := session.ClusterStatus(ctx)
	for _, executor := range status.Executors {
		if executor.Err != nil {
			a.note("%v", executor.Err)
		}
	}
	return session, status, err
}

// executorRows has NULL for the load of an executor that did not answer.
func executorRows(session *dataframe.Session, executors []dataframe.ExecutorStatus) *dataframe.Frame {
	type row struct {
		dataframe.Executor
		BusySlots  *int
		MemoryUsed *int64
		Queries    []string
	}
	rows := make([]row, len(executors))
	for i, e := range executors {
		rows[i].Executor = e.Executor
		if e.Err == nil {
			rows[i] = row{e.Executor, &e.BusySlots, &e.MemoryUsed, append([]string{}, e.Queries...)}
		}
	}
	return dataframe.FromSlice(session, rows)
}

func queryRows(session *dataframe.Session, queries []dataframe.RunningQuery) *dataframe.Frame {
	type row struct {
		ID      string
		Driver  string
		Seconds float64
		Tasks   int
		Label   string
	}
	rows := make([]row, len(queries))
	for i, q := range queries {
		oneLine := strings.Join(strings.Fields(q.Label), " ")
		rows[i] = row{q.ID, q.Driver, q.Elapsed.Round(100 * time.Millisecond).Seconds(), q.Tasks, oneLine}
	}
	return dataframe.FromSlice(session, rows)
}

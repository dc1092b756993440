package driver

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"golang.org/x/sync/errgroup"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/internal/querylog"
)

// unknownOrigin stands in where a query belongs to no statement.
var unknownOrigin = &cluster.Origin{
	Label: func() string { return "" }, Start: time.Now(), Logger: slog.New(slog.DiscardHandler), Cancel: func(string) {},
}

// processName tells an operator where to find this driver.
var processName = sync.OnceValue(func() string {
	host, _ := os.Hostname() // Without it, the process's number still helps.
	return fmt.Sprintf("%s (pid %d)", host, os.Getpid())
})

// describe says what the executors list and log for the job.
func (j *job) describe() protocol.Query {
	const longestLabel = 1000
	label := querylog.Shorten(j.origin.Label(), longestLabel)
	return protocol.Query{ID: j.origin.ID, Label: label, Driver: processName(), Elapsed: time.Since(j.origin.Start)}
}

// Answer is what one executor said, or why it said nothing.
type Answer[T any] struct {
	Member peer.Member
	Value  T
	Err    error
}

// Statuses asks every executor for its load and its queries.
func (c *Cluster) Statuses(ctx context.Context) ([]Answer[protocol.Status], error) {
	return askAll[protocol.Status](ctx, c, &flight.Action{Type: protocol.StatusAction})
}

// Cancel asks every executor to have a query's driver cancel it. The answer is true from those that have done so.
func (c *Cluster) Cancel(ctx context.Context, id string) ([]Answer[bool], error) {
	return askAll[bool](ctx, c, &flight.Action{Type: protocol.CancelAction, Body: []byte(id)})
}

// askAll fails only if no executor can list the others.
func askAll[T any](ctx context.Context, c *Cluster, action *flight.Action) ([]Answer[T], error) {
	const mostCalls = 64 // at one time, since each may need a TLS handshake
	members, err := c.Members(ctx)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer[T], len(members))
	var calls errgroup.Group
	calls.SetLimit(mostCalls)
	for i, member := range members {
		calls.Go(func() error {
			value, err := peer.Ask[T](ctx, c.dialer, member.Address, action)
			answers[i] = Answer[T]{member, value, err}
			return ctx.Err()
		})
	}
	return answers, calls.Wait()
}

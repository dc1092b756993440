// Package executor runs the tasks of any driver that holds the cluster's secret.
package executor

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"

	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/python"
)

// Config is all that an executor is told.
type Config struct {
	Bind, Advertise string
	Join            []string
	Settings        settings.Values // its secret, slots, memory and spill folder; the rest come with each query
	Functions       map[string]*function.Function
	Python          *python.Pool // nil if it runs no Python functions
	Store           store.Store
	Logger          *slog.Logger
}

func (c Config) listen() (_ *peer.Port, err error) {
	if c.Bind == "" {
		if c.Bind, err = peer.DefaultBind(c.Join); err != nil {
			return nil, err
		}
	}
	return peer.Listen(c.Bind, c.Advertise)
}

// Executor is a running member of a cluster. It gossips to know the other members, runs a job for each stream that
// a driver opens, and serves its shuffle store to any member. All jobs share its slots, in equal turns for each driver.
type Executor struct {
	config       Config
	self         peer.Member
	slots        *cluster.Slots
	shuffleStore *transfer.Store
	dialer       *peer.Dialer
	gossip       *peer.Gossip
	server       *grpc.Server

	stopJoining context.CancelFunc
	leaving     atomic.Bool
	counters    counters

	mutex   sync.Mutex
	drivers map[string]*share
	jobs    map[*job]bool
}

// share is one driver's part of the slots, for as long as it has jobs here.
type share struct {
	slots   *cluster.Slots
	queries int
}

// Start founds or joins a cluster. A seed that does not answer is tried again in the background;
// one that has another secret or version is an error.
func Start(ctx context.Context, config Config) (*Executor, error) {
	identity, err := peer.NewIdentity(config.Settings)
	if err != nil {
		return nil, err
	}
	port, err := config.listen()
	if err != nil {
		return nil, err
	}
	e := &Executor{config: config, shuffleStore: transfer.NewStore(), dialer: identity.NewDialer(), drivers: map[string]*share{}}
	e.jobs = map[*job]bool{}
	e.self = peer.Member{
		Name: strings.ToLower(rand.Text()[:12]), Address: port.Addr().String(), Version: identity.Version,
		Slots:     cmp.Or(settings.Slots.Get(config.Settings), runtime.GOMAXPROCS(0)),
		Memory:    int64(cluster.Query{Settings: config.Settings}.Budget()),
		Functions: slices.Sorted(maps.Keys(config.Functions)),
		Python:    config.Python != nil,
	}
	e.slots = cluster.NewSlots(e.self.Slots)
	if len(config.Functions) > 0 {
		e.self.Build = peer.Build()
	}
	if e.gossip, err = identity.NewGossip(port, e.self, e.dialer, config.Logger); err != nil {
		port.Close()
		return nil, err
	}
	e.server = identity.Serve(port, service{e.shuffleStore, e})
	joining, stop := context.WithCancel(context.WithoutCancel(ctx))
	e.stopJoining = stop
	if err := e.gossip.Join(ctx, config.Join); peer.IsRefusal(err) {
		e.Close()
		return nil, err
	} else if err != nil {
		config.Logger.Warn("cannot join yet, and will keep trying", slog.String("error", err.Error()))
	}
	go e.gossip.Rejoin(joining, config.Join)
	return e, nil
}

// Member describes the executor.
func (e *Executor) Member() peer.Member { return e.self }

// Drain leaves the cluster, finishes the running tasks, serves their output until it is no longer
// needed or cluster.drain has passed, and closes the executor.
func (e *Executor) Drain() {
	const poll = 10 * time.Millisecond
	e.leaving.Store(true)
	e.stopJoining()
	e.gossip.Leave()
	patience := settings.ClusterDrain.Get(e.config.Settings)
	for busy := time.Now(); e.counters.running.Load() > 0 || e.shuffleStore.Len() > 0 && time.Since(busy) < patience; time.Sleep(poll) {
		if e.counters.running.Load() > 0 {
			busy = time.Now()
		}
	}
	time.Sleep(5 * poll) // for the last results to leave the socket; a task whose result does not is run again
	e.Close()
}

// Close stops at once, as a crash would.
func (e *Executor) Close() {
	e.stopJoining()
	e.server.Stop()
	e.gossip.Close()
	e.dialer.Close()
}

// admit lists a job, and gives it its driver's share of the slots.
func (e *Executor) admit(j *job, driver string) (slots *cluster.Slots, leave func()) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	s := e.drivers[driver]
	if s == nil {
		s = &share{slots: e.slots.Share()}
		e.drivers[driver] = s
	}
	s.queries++
	e.jobs[j] = true
	return s.slots, func() {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		delete(e.jobs, j)
		s.queries--
		if s.queries == 0 {
			delete(e.drivers, driver)
		}
	}
}

// service is the executor's side of Flight: DoGet serves shuffles, DoAction answers questions, DoExchange runs a job.
type service struct {
	*transfer.Store
	executor *Executor
}

func (s service) DoAction(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	switch action.Type {
	case peer.MembersAction:
		return peer.Answer(stream, s.executor.gossip.Members())
	case protocol.StatusAction:
		return peer.Answer(stream, s.executor.status())
	case protocol.CancelAction:
		return peer.Answer(stream, s.executor.cancel(stream.Context(), string(action.Body)))
	}
	return fmt.Errorf("no action %q", action.Type)
}

func (s service) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	return s.executor.serve(stream)
}

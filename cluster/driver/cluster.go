// Package driver runs stages on a cluster's executors. It assigns tasks, keeps track of where their output is,
// and recovers from executors that die or lag.
//
// A job has a link to each executor. A stage runs in rounds: one round assigns all its unfinished tasks, and a new
// round is needed only if some of the stage's input is lost. Lost output is computed again from its lineage, which
// is the plan and the inputs of the stage that made it, but only if that stage is proven to be repeatable.
package driver

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/cluster/transfer"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// listEvery is how old a list of executors may be.
const listEvery = 500 * time.Millisecond

// network is the driver's way to the executors, which a simulation replaces.
type network interface {
	Members(ctx context.Context, maxAge time.Duration) ([]peer.Member, error)
	// open starts a job's stream, which lasts as long as ctx.
	open(ctx context.Context, member peer.Member) (stream, error)
}

type stream interface {
	Send(protocol.Order) error
	Receive() (protocol.Reply, error)
}

type flightNetwork struct {
	*peer.Directory
	dialer *peer.Dialer
}

func (n flightNetwork) open(ctx context.Context, member peer.Member) (stream, error) {
	client, err := n.dialer.Client(member.Address)
	if err != nil {
		return nil, err
	}
	call, err := client.DoExchange(ctx)
	return protocol.Stream[protocol.Order, protocol.Reply]{Flight: call}, err
}

// Cluster is one driver's connection to the executors. It is safe for concurrent use.
type Cluster struct {
	name         string
	host         string
	identity     *peer.Identity
	dialer       *peer.Dialer
	network      network
	shuffleStore *transfer.Store // the output of the stages that ran here
	lastAttempt  atomic.Uint64
	mostUnits    int // in a task, for each slot

	// disconnecting is held for reading by each closed job that is still telling its executors so.
	disconnecting sync.RWMutex

	mutex   sync.Mutex
	known   []peer.Member
	server  *grpc.Server
	address string
	closed  bool
}

// Connect fails unless one of the seeds answers.
func Connect(ctx context.Context, values settings.Values, seeds []string) (*Cluster, error) {
	identity, err := peer.NewIdentity(values)
	if err != nil {
		return nil, err
	}
	dialer := identity.NewDialer()
	c := newCluster(flightNetwork{peer.NewDirectory(dialer, seeds), dialer})
	c.identity, c.dialer = identity, dialer
	members, err := c.Members(ctx)
	if err == nil && len(members) == 0 {
		err = fault.New("CLUSTER_UNREACHABLE", "the cluster's last executor is leaving")
	}
	if err == nil {
		c.host, err = peer.Facing(members[0].Address)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	for _, member := range members {
		dialer.Warm(member.Address)
	}
	return c, nil
}

func newCluster(n network) *Cluster {
	c := &Cluster{name: "driver " + rand.Text(), network: n, shuffleStore: transfer.NewStore(), mostUnits: 128}
	c.lastAttempt.Store(mathrand.Uint64())
	return c
}

// Members lists the live executors.
func (c *Cluster) Members(ctx context.Context) ([]peer.Member, error) { return c.list(ctx, 0) }

// list gives the executors. If it fails, it gives the last list that it had, with the error.
func (c *Cluster) list(ctx context.Context, maxAge time.Duration) ([]peer.Member, error) {
	members, err := c.network.Members(ctx, maxAge)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err == nil {
		c.known = members
	}
	return c.known, err
}

// listen serves the shuffle store, from the first time that an executor needs it.
func (c *Cluster) listen() (address string, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed {
		return "", net.ErrClosed
	}
	if c.server == nil {
		listener, err := net.Listen("tcp", net.JoinHostPort(c.host, "0"))
		if err != nil {
			return "", fault.New("CLUSTER_CANNOT_LISTEN", "the driver cannot serve its rows to the executors: %w", err)
		}
		c.server, c.address = c.identity.Serve(listener, c.shuffleStore), listener.Addr().String()
	}
	return c.address, nil
}

// Close ends all calls.
func (c *Cluster) Close() {
	c.disconnecting.Lock()
	defer c.disconnecting.Unlock()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closed = true
	c.dialer.Close()
	if c.server != nil {
		c.server.Stop()
	}
}

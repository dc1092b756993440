package peer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"
)

const (
	// DefaultPort is that of an address that names none.
	DefaultPort = "7946"
	// rejoinEvery mends a partition, which gossip gives up on after half a minute.
	rejoinEvery = time.Second
	// remembered is how many of the members that have gone are tried again.
	remembered = 64
)

// Member is what an executor says of itself.
type Member struct {
	Name      string // new at each start
	Address   string
	Slots     int
	Memory    int64
	Version   Version
	Build     string   // of its Go functions
	Functions []string // their names
	Python    bool     // it runs Python functions
	Abridged  bool     // the names did not fit in gossip, and must be asked for
}

// Gossip is an executor's knowledge of the others.
type Gossip struct {
	self   Member
	meta   []byte
	list   *memberlist.Memberlist
	dialer *Dialer
	logger *slog.Logger

	mutex   sync.Mutex
	members map[string]Member
	leaving map[string]bool // the members that have said goodbye, by name
	gone    []string        // addresses
}

// NewGossip founds a cluster of one.
func (id *Identity) NewGossip(port *Port, self Member, dialer *Dialer, logger *slog.Logger) (*Gossip, error) {
	g := &Gossip{self: self, dialer: dialer, logger: logger, members: map[string]Member{}, leaving: map[string]bool{}}
	var err error
	g.meta, err = Encode(self)
	if len(g.meta) > memberlist.MetaMaxSize {
		self.Functions, self.Abridged = nil, true
		g.meta, err = Encode(self)
	}
	if err != nil {
		return nil, err
	}
	config := memberlist.DefaultLANConfig()
	config.Name = self.Name
	config.Transport = port
	config.SecretKey = id.gossipKey
	config.Delegate = delegate{g}
	config.Events = delegate{g}
	config.LogOutput = io.Discard
	config.TCPTimeout = connectTimeout
	config.PushPullInterval = 10 * time.Second
	g.list, err = memberlist.Create(config)
	return g, err
}

// Members lists the live executors by address.
func (g *Gossip) Members() []Member {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return slices.SortedFunc(maps.Values(g.members), func(a, b Member) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Name, b.Name))
	})
}

// Join meets those of the seeds that are not members yet. It fails if there were some, and none could be met.
func (g *Gossip) Join(ctx context.Context, seeds []string) error {
	addresses, err := resolve(ctx, seeds)
	members := g.Members()
	failures := []error{err}
	for _, address := range addresses {
		if slices.ContainsFunc(members, func(m Member) bool { return m.Address == address }) {
			continue
		}
		// Gossip would drop a stranger in silence. A call says what is wrong.
		_, err := g.dialer.Members(ctx, address)
		if err == nil {
			_, err = g.list.Join([]string{address})
		}
		if err == nil {
			g.awaitListing(ctx, address)
			return nil
		}
		failures = append(failures, err)
	}
	if i := slices.IndexFunc(failures, IsRefusal); i >= 0 {
		return failures[i]
	}
	return errors.Join(failures...)
}

// awaitListing waits until a seed lists this executor. A seed answers a join before it takes the newcomer in, so a driver
// that asked it straight away would plan without this executor. A seed that fails here learns of it by gossip.
func (g *Gossip) awaitListing(ctx context.Context, seed string) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	isSelf := func(m Member) bool { return m.Name == g.self.Name }
	for {
		members, err := g.dialer.Members(ctx, seed)
		if err != nil || slices.ContainsFunc(members, isSelf) {
			return
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// resolve gives every address of each seed, in a random order.
func resolve(ctx context.Context, seeds []string) (addresses []string, failure error) {
	for _, seed := range seeds {
		host, port, _ := net.SplitHostPort(withPort(seed, DefaultPort)) // a bad one has no host to find
		ips, err := net.DefaultResolver.LookupHost(ctx, host)
		if err != nil {
			failure = Explain(seed, err)
		}
		for _, ip := range ips {
			addresses = append(addresses, net.JoinHostPort(ip, port))
		}
	}
	rand.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	return addresses, failure
}

// Rejoin keeps trying the seeds, and members that have gone, until ctx ends.
func (g *Gossip) Rejoin(ctx context.Context, seeds []string) {
	for known := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rejoinEvery):
		}
		// When many join at once some news is missed, and the routine comparison of lists is slow to come.
		members := g.Members()
		if len(members) > known {
			_, _ = g.list.Join([]string{members[rand.IntN(len(members))].Address}) // that one will still come
		}
		known = len(members)
		candidates := slices.Clone(seeds)
		g.mutex.Lock()
		if len(g.gone) > 0 {
			candidates = append(candidates, g.gone[rand.IntN(len(g.gone))])
		}
		g.mutex.Unlock()
		if err := g.Join(ctx, candidates); IsRefusal(err) {
			g.logger.Warn("cannot join", slog.String("error", err.Error()))
		}
	}
}

// Leave tells the others that this executor is going.
func (g *Gossip) Leave() {
	// memberlist does not tell its delegate whether a member has left or died, so a goodbye goes ahead.
	// Those who miss either message still notice the absence, and log it as a loss.
	for _, member := range g.Members() {
		_ = g.list.SendToAddress(memberlist.Address{Addr: member.Address, Name: member.Name}, []byte(g.self.Name))
	}
	_ = g.list.Leave(time.Second)
}

// Close stops gossiping, and closes the port.
func (g *Gossip) Close() { _ = g.list.Shutdown() } // it reports no error

// delegate keeps its own list, as memberlist changes its nodes in place.
type delegate struct{ *Gossip }

func (d delegate) NodeMeta(int) []byte                { return d.meta }
func (delegate) GetBroadcasts(int, int) [][]byte      { return nil }
func (delegate) LocalState(bool) []byte               { return nil }
func (delegate) MergeRemoteState([]byte, bool)        {}
func (d delegate) NotifyUpdate(node *memberlist.Node) { d.NotifyJoin(node) }

// NotifyMsg hears a goodbye, which is the name of a member that is about to leave.
func (d delegate) NotifyMsg(name []byte) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if _, isMember := d.members[string(name)]; isMember {
		d.leaving[string(name)] = true
	}
}

func (d delegate) NotifyJoin(node *memberlist.Node) {
	member, err := Decode[Member](node.Meta)
	if err != nil {
		return
	}
	if member.Name == d.self.Name {
		member = d.self
	} else {
		d.logger.Info("executor joined", slog.String("address", member.Address))
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.members[node.Name] = member
	d.gone = slices.DeleteFunc(d.gone, func(address string) bool { return address == member.Address })
}

func (d delegate) NotifyLeave(node *memberlist.Node) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if member, ok := d.members[node.Name]; ok && member.Name != d.self.Name {
		if d.leaving[node.Name] {
			d.logger.Info("executor left", slog.String("address", member.Address))
		} else {
			d.logger.Warn("executor lost", slog.String("address", member.Address))
		}
		d.gone = append(d.gone[max(0, len(d.gone)-remembered):], member.Address)
	}
	delete(d.members, node.Name)
	delete(d.leaving, node.Name)
}

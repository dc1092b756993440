package peer

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
)

const (
	// hedgeAfter is how long one executor has to answer before the next is asked too.
	hedgeAfter = 250 * time.Millisecond
	// spares is how many known executors are asked besides the seeds.
	spares = 8
)

// MembersAction is answered with the list of the members.
const MembersAction = "members"

// Members asks the executor at an address whom it knows.
func (d *Dialer) Members(ctx context.Context, address string) ([]Member, error) {
	return Ask[[]Member](ctx, d, address, &flight.Action{Type: MembersAction})
}

// Ask has the executor at an address carry out an action, and decodes its answer.
func Ask[T any](ctx context.Context, d *Dialer, address string, action *flight.Action) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	client, err := d.Client(address)
	if err != nil {
		return answer, Explain(address, err)
	}
	stream, err := client.DoAction(ctx, action)
	if err != nil {
		return answer, Explain(address, err)
	}
	result, err := stream.Recv()
	if err != nil {
		return answer, Explain(address, err)
	}
	return Decode[T](result.Body)
}

// Answer is the other end of Ask.
func Answer[T any](stream flight.FlightService_DoActionServer, answer T) error {
	body, err := Encode(answer)
	if err != nil {
		return err
	}
	return stream.Send(&flight.Result{Body: body})
}

// Directory lists a cluster's executors for a driver, which asks them and does not gossip itself.
type Directory struct {
	dialer *Dialer
	seeds  []string

	mutex   sync.Mutex
	members []Member
	asked   time.Time
}

// NewDirectory starts from the addresses of some executors.
func NewDirectory(dialer *Dialer, seeds []string) *Directory {
	d := &Directory{dialer: dialer}
	for _, seed := range seeds {
		d.seeds = append(d.seeds, withPort(seed, DefaultPort))
	}
	return d
}

// Members gives a read-only list that is at most maxAge old.
func (d *Directory) Members(ctx context.Context, maxAge time.Duration) ([]Member, error) {
	d.mutex.Lock()
	known, fresh := d.members, time.Since(d.asked) < maxAge
	d.mutex.Unlock()
	if fresh {
		return known, nil
	}
	addresses := slices.Clone(d.seeds)
	for _, i := range rand.Perm(len(known))[:min(len(known), spares)] {
		addresses = append(addresses, known[i].Address)
	}
	members, err := d.askAny(ctx, addresses)
	if err != nil {
		return nil, err
	}
	for i, member := range members {
		if member.Abridged {
			members[i] = d.allFunctionsOf(ctx, member, known)
		}
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.members, d.asked = members, time.Now()
	return members, nil
}

// askAny gives the first answer, or else the most telling error.
func (d *Directory) askAny(ctx context.Context, addresses []string) (_ []Member, failure error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		members []Member
		err     error
	}
	answers := make(chan answer, len(addresses))
	for asked, answered := 0, 0; answered < len(addresses); {
		if asked < len(addresses) {
			go func(address string) {
				members, err := d.dialer.Members(ctx, address)
				answers <- answer{members, err}
			}(addresses[asked])
			asked++
		}
		select {
		case a := <-answers:
			answered++
			if a.err == nil {
				return a.members, nil
			} else if failure == nil || IsRefusal(a.err) {
				failure = a.err
			}
		case <-time.After(hedgeAfter):
		}
	}
	return nil, failure
}

// allFunctionsOf finds all of a member's functions, in the last list or from the member itself.
func (d *Directory) allFunctionsOf(ctx context.Context, member Member, known []Member) Member {
	whole := func(m Member) bool { return m.Name == member.Name && !m.Abridged }
	if !slices.ContainsFunc(known, whole) {
		known, _ = d.dialer.Members(ctx, member.Address) // one that does not answer runs no functions
	}
	if i := slices.IndexFunc(known, whole); i >= 0 {
		return known[i]
	}
	return member
}

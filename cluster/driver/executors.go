package driver

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/internal/settings"
)

const (
	// relinkAfter is how long a job leaves an executor alone after losing it.
	relinkAfter = time.Second
	// shunFor is that time for one that others could not reach, or that refused the query.
	shunFor = 10 * time.Second
	// greetFor is how long a query waits for the slowest executor to check its paths. A later one checks before its first task.
	greetFor = time.Second
)

// connect links to every executor, and to those that join later. A job that needs none never calls it.
func (j *job) connect() {
	if j.links != nil {
		return
	}
	j.links = map[string]*link{}
	j.meet(j.members)
	go func() {
		for ticks := time.Tick(listEvery); ; {
			select {
			case <-j.ctx.Done():
				return
			case <-ticks:
			}
			if members, _ := j.list(j.ctx, listEvery/2); members != nil { // the old list serves if none answers
				j.events.put(event{members: members})
			}
		}
	}()
}

func (j *job) meet(members []peer.Member) {
	j.members = members
	for _, member := range members {
		if old := j.links[member.Name]; old != nil && (!old.lost || time.Now().Before(old.retryAt)) {
			continue
		}
		l, hello := &link{Member: member}, j.hello
		l.ctx, l.end = context.WithCancelCause(j.ctx)
		l.orders.open()
		hello.Executor = member.Name
		l.orders.put(protocol.Order{Hello: &hello})
		j.links[member.Name] = l
		go l.run(j.network, settings.ClusterTimeout.Get(j.query.Settings), &j.events)
	}
}

// greet waits for the executors to accept the query, and fails if one refuses.
func (j *job) greet(ctx context.Context) error {
	j.connect()
	waiting, deadline := len(j.links), time.After(greetFor)
	for waiting > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			return nil
		case <-j.events.filled:
		}
		for _, e := range j.events.take() {
			if e.reply.Refusal != nil {
				return e.reply.Refusal.Err()
			}
			if e.link != nil && !e.link.ready && !e.link.lost {
				waiting--
			}
			j.observe(e)
		}
	}
	return nil
}

// observe keeps the links up to date. It reports whether the event's link has just been lost.
func (j *job) observe(e event) (lost bool) {
	switch l := e.link; {
	case l == nil:
		j.meet(e.members)
	case l.lost:
	case e.reply.Refusal != nil:
		j.refusal = e.reply.Refusal.Err()
		j.giveUp(l, shunFor, j.refusal)
		return true
	case e.ended:
		j.giveUp(l, relinkAfter, nil)
		return true
	default:
		l.ready, l.leaving = true, e.reply.Leaving
	}
	return false
}

// giveUp ends a link, if it has not ended by itself.
func (j *job) giveUp(l *link, pause time.Duration, cause error) {
	l.end(cause)
	l.lost, l.retryAt, j.lastLoss = true, time.Now().Add(pause), context.Cause(l.ctx)
	if l.ready {
		j.note("lost an executor: %v", j.lastLoss)
	}
}

// note says something of the running stage, in the report.
func (j *job) note(format string, args ...any) {
	const mostNotes = 20
	if note := fmt.Sprintf(format, args...); len(j.notes) < mostNotes && !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}

package driver

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
)

// suspectAfter is the silence after which an executor gets no new tasks, and its own get second attempts.
const suspectAfter = 2 * time.Second

// link is a job's stream to one executor. Once it has ended, all that the executor held is gone;
// the same executor may come back through a new link.
type link struct {
	peer.Member
	ctx    context.Context
	end    context.CancelCauseFunc
	orders mailbox[protocol.Order]
	heard  atomic.Int64 // in nanoseconds since epoch

	// The job's mutex guards the rest.
	ready    bool      // the executor has accepted the job
	leaving  bool      // it wants no more tasks
	checked  int       // the ID of the last path check that it passed
	hasTasks bool      // it has been sent a task, and so may hold something of any stage
	lost     bool      // the job has given it up
	retryAt  time.Time // when a new link may replace a lost one
}

// epoch makes times monotonic.
var epoch = time.Now()

func (l *link) isSuspect() bool {
	return time.Since(epoch)-time.Duration(l.heard.Load()) > suspectAfter
}

// event is news of a link.
type event struct {
	link  *link
	reply protocol.Reply
	first bool // the reply says that the executor is ready
	ended bool // in place of a reply
}

// run carries the link's messages until it ends. No caller ever waits for the executor.
func (l *link) run(n network, timeout time.Duration, events *mailbox[event]) {
	defer events.put(event{link: l, ended: true})
	silence := time.AfterFunc(timeout, func() { l.end(fmt.Errorf("the executor at %s was silent for %s", l.Address, timeout)) })
	defer silence.Stop()
	s, err := n.open(l.ctx, l.Member)
	if err == nil {
		go l.sendAll(s)
	}
	for first, leaving := true, false; err == nil; first = false {
		var reply protocol.Reply
		if reply, err = s.Receive(); err != nil {
			break
		}
		silence.Reset(timeout)
		l.heard.Store(int64(time.Since(epoch)))
		isHeartbeat := reply == protocol.Reply{Leaving: leaving}
		if first || !isHeartbeat {
			events.put(event{link: l, reply: reply, first: first})
		}
		leaving = reply.Leaving
	}
	l.end(peer.Explain(l.Address, err))
}

func (l *link) sendAll(s stream) {
	for {
		select {
		case <-l.ctx.Done():
			return
		case <-l.orders.filled:
		}
		for _, order := range l.orders.take() {
			if s.Send(order) != nil {
				return // Receive says why
			}
		}
	}
}

// mailbox is a queue without a bound, so that a sender never waits. filled has a value whenever there may be items.
type mailbox[T any] struct {
	filled chan struct{}
	mutex  sync.Mutex
	items  []T
}

func (m *mailbox[T]) open() { m.filled = make(chan struct{}, 1) }

func (m *mailbox[T]) put(item T) {
	m.mutex.Lock()
	m.items = append(m.items, item)
	m.mutex.Unlock()
	select {
	case m.filled <- struct{}{}:
	default:
	}
}

func (m *mailbox[T]) take() (items []T) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	items, m.items = m.items, nil
	return items
}

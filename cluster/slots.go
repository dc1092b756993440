package cluster

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// turn is how long a worker keeps its slot while others wait.
const turn = 4 * time.Millisecond

// pool is a number of slots, which go to those who wait in order of arrival.
type pool struct {
	taken   chan struct{}
	waiting atomic.Int32
}

type poolKey struct {
	name string
	size int
}

// pools are shared by all the sessions of the process.
var pools sync.Map

func poolOf(name string, size int) *pool {
	p, ok := pools.Load(poolKey{name, size})
	if !ok {
		p, _ = pools.LoadOrStore(poolKey{name, size}, &pool{taken: make(chan struct{}, size)})
	}
	return p.(*pool)
}

// slotsFor finds a session's reservation, or the slots that are in none.
func slotsFor(values settings.Values) (*pool, error) {
	reservations := settings.Reservations.Get(values)
	if name := settings.Reservation.Get(values); name != "" {
		if reservations[name] == 0 {
			return nil, fault.New("INVALID_CONF_VALUE", "%s has no reservation %q", settings.Reservations.Name, name)
		}
		return poolOf("reservation "+name, reservations[name]), nil
	}
	slots := cmp.Or(settings.Slots.Get(values), runtime.GOMAXPROCS(0))
	for _, reserved := range reservations {
		slots -= reserved
	}
	return poolOf("shared", max(slots, 1)), nil
}

func (p *pool) size() int { return cap(p.taken) }

func (p *pool) acquire(ctx context.Context) bool {
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	select {
	case p.taken <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (p *pool) release() { <-p.taken }

// Admit waits until fewer than slots.max_queries queries run in the process. leave may be called more than once.
func Admit(ctx context.Context, values settings.Values) (leave func(), err error) {
	queries := poolOf("queries", settings.MaxQueries.Get(values))
	if !queries.acquire(ctx) {
		return nil, ctx.Err()
	}
	return sync.OnceFunc(queries.release), nil
}

// seat is one worker's claim on a pool. Once its context has ended it may hold no slot.
type seat struct {
	ctx         context.Context
	pool        *pool
	held        bool
	since       time.Time
	waited, ran time.Duration
}

func (s *seat) take() {
	start := time.Now()
	s.held = s.pool.acquire(s.ctx)
	s.since = time.Now()
	s.waited += s.since.Sub(start)
}

func (s *seat) leave() {
	if s.held {
		s.held, s.ran = false, s.ran+time.Since(s.since)
		s.pool.release()
	}
}

func (s *seat) wait(block func()) {
	s.leave()
	block()
	s.take()
}

func (s *seat) yield() error {
	if s.pool.waiting.Load() > 0 && time.Since(s.since) > turn {
		s.wait(func() {})
	}
	return s.ctx.Err()
}

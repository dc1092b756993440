package cluster

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/settings"
)

// timeSlice is how long a worker keeps its slot while others wait.
const timeSlice = 4 * time.Millisecond

// Slots is a pool of permits to run, one for each core by default. Workers get them in their order of arrival.
// It is safe for concurrent use.
type Slots struct {
	taken   chan struct{}
	waiting atomic.Int32
	parent  *Slots // set if this is a share of another pool
}

// NewSlots makes a pool.
func NewSlots(size int) *Slots { return &Slots{taken: make(chan struct{}, size)} }

// Share is one user's way into the pool. It may have all the slots while nobody else wants them, and
// otherwise as many turns as each other share, however many workers it has.
func (p *Slots) Share() *Slots { return &Slots{taken: make(chan struct{}, p.Size()), parent: p} }

type poolKey struct {
	name string
	size int
}

// pools are shared by all the sessions of the process.
var pools sync.Map

func poolOf(name string, size int) *Slots {
	p, ok := pools.Load(poolKey{name, size})
	if !ok {
		p, _ = pools.LoadOrStore(poolKey{name, size}, NewSlots(size))
	}
	return p.(*Slots)
}

// SlotsFor finds a session's reservation, or the slots that are in none.
func SlotsFor(values settings.Values) (*Slots, error) {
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

// Size is the number of slots.
func (p *Slots) Size() int { return cap(p.taken) }

// Busy is the number of slots that are taken at this moment.
func (p *Slots) Busy() int { return len(p.taken) }

// Team runs the parts of a step on these slots. Once ctx has ended, the remaining parts no longer wait for one.
func (p *Slots) Team(ctx context.Context) parallel.Team {
	return parallel.Team{Size: p.Size(), OnSlot: func(part func()) {
		if p.acquire(ctx) {
			defer p.release()
		}
		part()
	}}
}

func (p *Slots) acquire(ctx context.Context) bool {
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	select {
	case p.taken <- struct{}{}:
	case <-ctx.Done():
		return false
	}
	if p.parent != nil && !p.parent.acquire(ctx) {
		<-p.taken
		return false
	}
	return true
}

func (p *Slots) release() {
	if p.parent != nil {
		p.parent.release()
	}
	<-p.taken
}

func (p *Slots) isWanted() bool {
	return p.waiting.Load() > 0 || p.parent != nil && p.parent.isWanted()
}

// Admit waits until fewer than slots.max_queries queries run in the process. A tenant may have only half of those
// places, so that its long queries cannot keep all others waiting. leave may be called more than once.
func Admit(ctx context.Context, query Query) (leave func(), err error) {
	places := settings.MaxQueries.Get(query.Settings)
	queries := query.Tenant.shareOf(poolOf("queries", places), max(places/2, 1))
	if !queries.acquire(ctx) {
		return nil, ctx.Err()
	}
	return sync.OnceFunc(queries.release), nil
}

// slotLease is one worker's use of a pool: it takes a slot, gives it up to wait or to let others run, and counts
// the time. Once its context has ended, it may fail to get a slot, and the worker then only winds down.
type slotLease struct {
	ctx         context.Context
	pool        *Slots
	held        bool
	since       time.Time
	waited, ran time.Duration
}

func (s *slotLease) take() {
	start := time.Now()
	s.held = s.pool.acquire(s.ctx)
	s.since = time.Now()
	s.waited += s.since.Sub(start)
}

func (s *slotLease) leave() {
	if s.held {
		s.held, s.ran = false, s.ran+time.Since(s.since)
		s.pool.release()
	}
}

func (s *slotLease) wait(block func()) {
	s.leave()
	block()
	s.take()
}

func (s *slotLease) yield() error {
	if s.pool.isWanted() && time.Since(s.since) > timeSlice {
		s.wait(func() {})
	}
	return s.ctx.Err()
}

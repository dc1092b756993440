package python

import (
	"context"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
)

// idleLimit is how long an unused worker is kept. Starting one takes about a second, most of it for imports.
const idleLimit = 2 * time.Minute

// mostIdle bounds the unused workers of all sessions together, since each takes about 100 MB outside the memory budget.
func mostIdle() int { return max(64, 4*runtime.GOMAXPROCS(0)) }

// Pool keeps the workers of one process between calls. It is safe for concurrent use.
//
// A call never waits for a worker, because then a function that hangs would block other queries. The slots bound the
// number of workers instead: a query makes at most one call at a time on each slot, for each Python operator.
type Pool struct {
	interpreter string

	mutex  sync.Mutex
	idle   []*worker // the most recently used last
	closed bool
}

// NewPool makes a pool that starts workers with the given Python, a path or the name of a program.
// With no interpreter it returns nil, which is a pool that runs nothing.
func NewPool(interpreter string) (*Pool, error) {
	if interpreter == "" {
		return nil, nil
	}
	path, err := exec.LookPath(interpreter)
	if err != nil {
		return nil, fault.New("PYTHON_NOT_AVAILABLE", "cannot use %q as Python: %w", interpreter, err)
	}
	return &Pool{interpreter: path}, nil
}

// borrow gives the caller a worker of the session, which is killed if ctx ends before the caller has given it back.
func (p *Pool) borrow(ctx context.Context, session string, statement int64) (w *worker, err error) {
	if p == nil {
		return nil, ErrNoPython
	}
	w = p.takeIdle(session, statement)
	if w == nil {
		if w, err = startWorker(p.interpreter, session); err != nil {
			return nil, err
		}
	}
	w.stopWatching = context.AfterFunc(ctx, w.kill)
	return w, nil
}

// takeIdle prefers a worker that has already loaded the statement's functions.
func (p *Pool) takeIdle(session string, statement int64) *worker {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	best := -1
	for i, w := range p.idle {
		if w.session != session || w.hasExited() {
			continue
		}
		if best < 0 || w.statement == statement || p.idle[best].statement != statement {
			best = i
		}
	}
	if best < 0 {
		return nil
	}
	w := p.idle[best]
	w.idleTimer.Stop()
	p.idle = slices.Delete(p.idle, best, best+1)
	return w
}

// giveBack keeps a worker for later calls, unless it is in the middle of an exchange or has been killed.
func (p *Pool) giveBack(w *worker) {
	wasKilled := !w.stopWatching()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if wasKilled || w.busy || p.closed {
		w.kill()
		return
	}
	w.idleTimer = time.AfterFunc(idleLimit, func() {
		p.stopIdle(func(other *worker) bool { return other == w })
	})
	p.idle = append(p.idle, w)
	if len(p.idle) > mostIdle() {
		oldest := p.idle[0]
		p.idle = slices.Delete(p.idle, 0, 1)
		oldest.idleTimer.Stop()
		go oldest.stop()
	}
}

// stopIdle stops the idle workers that pass a test, and waits until they have exited.
func (p *Pool) stopIdle(test func(*worker) bool) {
	var stopping sync.WaitGroup
	defer stopping.Wait()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = slices.DeleteFunc(p.idle, func(w *worker) bool {
		if !test(w) {
			return false
		}
		w.idleTimer.Stop()
		stopping.Go(w.stop)
		return true
	})
}

// Close stops the idle workers, and each busy one when its call ends.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.mutex.Lock()
	p.closed = true
	p.mutex.Unlock()
	p.stopIdle(func(*worker) bool { return true })
}

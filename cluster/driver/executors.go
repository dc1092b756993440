package driver

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/cluster/protocol"
	"github.com/shoal-engine/shoal/internal/querylog"
)

const (
	// relinkAfter is how long a job leaves an executor alone after losing it.
	relinkAfter = time.Second
	// excludeFor is that time for an executor that others could not reach, or that refused the job.
	excludeFor = 10 * time.Second
	// pathCheckWait is how long a query waits for the slowest executor to check its paths.
	// An executor that takes longer still checks them before its first task.
	pathCheckWait = time.Second
)

// connect links to every executor, and to those that join later. A job that needs no executor never calls it.
func (j *job) connect() {
	if j.links != nil {
		return
	}
	j.links = map[string]*link{}
	j.setMembers(j.members)
	go j.watchMembers()
	go j.watchLinks()
}

// disconnect tells the executors how the statement ended, and each then ends its link. The caller does not wait
// for that, but Cluster.Close does, so that the news is sent even if the process is about to exit.
func (j *job) disconnect(outcome error) {
	if len(j.links) == 0 {
		j.endLinks()
		return
	}
	ending := querylog.EndingOf(outcome)
	var told []*link
	for _, l := range j.links {
		if !l.ready || !l.isSuspect() {
			l.orders.put(protocol.Order{End: &ending})
			told = append(told, l)
		}
	}
	j.disconnecting.RLock()
	go func() {
		defer j.disconnecting.RUnlock()
		defer j.endLinks()
		defer time.AfterFunc(suspectAfter, j.endLinks).Stop()
		for _, l := range told {
			<-l.ctx.Done()
		}
	}()
}

func (j *job) watchMembers() {
	for ticks := time.Tick(listEvery); ; {
		select {
		case <-j.ctx.Done():
			return
		case <-ticks:
		}
		members, _ := j.list(j.ctx, listEvery/2) // The old list serves if no executor answers.
		j.mutex.Lock()
		j.setMembers(members)
		j.mutex.Unlock()
	}
}

// setMembers takes in a list of executors. A connected job opens a link to each one that has none.
func (j *job) setMembers(members []peer.Member) {
	j.members = members
	if j.links == nil || j.ctx.Err() != nil {
		return
	}
	for _, member := range members {
		old := j.links[member.Name]
		if old != nil && (!old.lost || time.Now().Before(old.retryAt)) {
			continue
		}
		l := &link{Member: member}
		l.ctx, l.end = context.WithCancelCause(j.linksCtx)
		l.orders.open()
		hello := &protocol.Hello{Executor: member.Name, Driver: j.name + j.tenant.Name(), Query: j.describe()}
		l.orders.put(protocol.Order{Hello: hello, Checks: slices.Clone(j.checks)})
		j.links[member.Name] = l
		go l.run(j.network, j.silenceLimit, &j.events)
	}
}

// watchLinks keeps the links' state up to date, also between stages, and passes their news to the subscribers.
func (j *job) watchLinks() {
	for {
		select {
		case <-j.ctx.Done():
			return
		case <-j.events.filled:
		}
		j.mutex.Lock()
		for _, e := range j.events.take() {
			j.observe(e)
		}
		j.mutex.Unlock()
	}
}

func (j *job) observe(e event) {
	switch l := e.link; {
	case l.lost, j.ctx.Err() != nil:
	case e.reply.Cancel != "":
		j.origin.Cancel(e.reply.Cancel)
	case e.reply.Refusal != nil && e.reply.Checked > 0 && !j.isChecking(e.reply.Checked):
		// The executor checked the paths of a query that had already ended and removed its probe file.
		j.giveUp(l, relinkAfter, e.reply.Refusal.Err())
	case e.reply.Refusal != nil:
		j.refusal = e.reply.Refusal.Err()
		j.giveUp(l, excludeFor, j.refusal)
	case e.ended:
		j.giveUp(l, relinkAfter, nil)
	default:
		l.ready = true
		l.leaving = e.reply.Leaving
		l.checked = max(l.checked, e.reply.Checked)
		j.publish(e)
	}
}

func (j *job) isChecking(id int) bool {
	return slices.ContainsFunc(j.checks, func(check protocol.PathCheck) bool { return check.ID == id })
}

// giveUp ends a link, if it has not ended by itself, and tells the subscribers.
func (j *job) giveUp(l *link, pause time.Duration, cause error) {
	l.end(cause)
	l.lost = true
	l.retryAt = time.Now().Add(pause)
	j.lastLoss = context.Cause(l.ctx)
	if l.ready {
		j.note("lost an executor: %v", j.lastLoss)
	}
	if l.ready && !l.leaving {
		j.origin.Logger.Warn("executor lost", slog.String("address", l.Address), slog.String("error", querylog.Redact(j.lastLoss.Error())))
	}
	j.publish(event{link: l, ended: true})
}

// subscribe gives a mailbox that gets the news of all links until unsubscribe is called.
func (j *job) subscribe() (news *mailbox[event], unsubscribe func()) {
	news = new(mailbox[event])
	news.open()
	j.subscribers[news] = true
	return news, func() { delete(j.subscribers, news) }
}

func (j *job) publish(e event) {
	for news := range j.subscribers {
		news.put(e)
	}
}

// checkPaths has every executor check a query's paths, and fails if one of them refuses.
func (j *job) checkPaths(ctx context.Context, check protocol.PathCheck) error {
	news, unsubscribe := j.subscribe()
	defer unsubscribe()
	j.checks = append(j.checks, check)
	for _, l := range j.links {
		l.orders.put(protocol.Order{Checks: []protocol.PathCheck{check}})
	}
	j.connect()
	unchecked := slices.Collect(maps.Values(j.links))
	deadline := time.After(pathCheckWait)
	for timedOut := false; ; {
		unchecked = slices.DeleteFunc(unchecked, func(l *link) bool { return l.lost || l.checked >= check.ID })
		if len(unchecked) == 0 || timedOut || j.refusal != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), j.refusal)
		}
		j.unlocked(func() {
			select {
			case <-ctx.Done():
			case <-deadline:
				timedOut = true
			case <-news.filled:
			}
		})
	}
}

// note records a fault or a recovery, for the report of the next stage that ends.
func (j *job) note(format string, args ...any) {
	const mostNotes = 20
	if note := fmt.Sprintf(format, args...); len(j.notes) < mostNotes && !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}

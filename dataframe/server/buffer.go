package server

import (
	"context"
	"strconv"
	"sync"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/memory"
)

const (
	// unsentBytes is how far a query may get ahead of its client.
	unsentBytes = 8 << 20
	// keptBytes is how much of what was sent is kept until the client releases it. It is well above what a
	// connection can lose when it drops. Clients need not release anything, so the query cannot wait for that.
	keptBytes = 64 << 20
)

// responseBuffer carries an operation's responses from its goroutine to the call that sends them. It keeps those
// that were sent, so that a later call can resume after any of them. A response's ID is its number, from 0.
// It is safe for concurrent use.
type responseBuffer struct {
	mutex   sync.Mutex
	changed sync.Cond
	entries []bufferEntry
	held    memory.Reservation // for the entries, so that queries spill sooner while results wait for their clients
	first   int                // the number of entries[0]
	next    int                // the number of the response to send next
	size    int64              // of all responses so far
	reader  int                // counts the calls of read, of which only the latest may go on
	isEnded bool
	err     error // with which it ended
	isGone  bool
}

type bufferEntry struct {
	response *pb.ExecutePlanResponse
	offset   int64 // the size of all responses before it
}

func newResponseBuffer() *responseBuffer {
	b := new(responseBuffer)
	b.changed.L = &b.mutex
	return b
}

// change makes a change under the mutex, and wakes all who wait.
func (b *responseBuffer) change(change func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	change()
	b.changed.Broadcast()
}

// await waits until a condition holds or ctx ends. The caller has locked the mutex.
func (b *responseBuffer) await(ctx context.Context, condition func() bool) error {
	defer context.AfterFunc(ctx, func() { b.change(func() {}) })()
	for ctx.Err() == nil && !condition() {
		b.changed.Wait()
	}
	return ctx.Err()
}

// count is the number of responses so far.
func (b *responseBuffer) count() int { return b.first + len(b.entries) }

func (b *responseBuffer) offsetOf(number int) int64 {
	if number >= b.count() {
		return b.size
	}
	return b.entries[number-b.first].offset
}

// reserve counts the responses that are kept against the memory budget.
func (b *responseBuffer) reserve() { b.held.Resize(b.size - b.offsetOf(b.first)) }

// add appends a response and gives it its ID. It never waits.
func (b *responseBuffer) add(response *pb.ExecutePlanResponse) {
	const overhead = 256 // roughly the size of a response without rows
	b.change(func() {
		if b.isGone {
			return
		}
		response.ResponseId = strconv.Itoa(b.count())
		b.entries = append(b.entries, bufferEntry{response, b.size})
		b.size += int64(len(response.GetArrowBatch().GetData())) + overhead
		b.reserve()
	})
}

// awaitRoom waits until the client has nearly caught up.
func (b *responseBuffer) awaitRoom(ctx context.Context) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.await(ctx, func() bool { return b.size-b.offsetOf(b.next) < unsentBytes })
}

// end follows the last response. err is nil if the operation succeeded.
func (b *responseBuffer) end(err error) {
	b.change(func() {
		if !b.isGone {
			b.isEnded, b.err = true, err
		}
	})
}

func (b *responseBuffer) hasEnded() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.isEnded
}

// discard frees all responses. A reader that has not had them all fails with err.
func (b *responseBuffer) discard(err error) {
	b.change(func() {
		if !b.isEnded || b.next < b.count() {
			b.isEnded, b.err = true, err
		}
		b.isGone = true
		b.next = b.count()
		b.forgetBefore(b.next)
	})
}

// release frees the responses up to and including one that the client has read.
func (b *responseBuffer) release(id string) {
	if number, err := strconv.Atoi(id); err == nil {
		b.change(func() { b.forgetBefore(min(number+1, b.next)) })
	}
}

func (b *responseBuffer) forgetBefore(number int) {
	if surplus := number - b.first; surplus > 0 {
		clear(b.entries[:surplus])
		b.entries, b.first = b.entries[surplus:], number
		b.reserve()
	}
}

// read passes to send the responses that follow the one named after, or all if that is empty. It takes over from any
// earlier reader. If it gets to the end, its error is the operation's.
func (b *responseBuffer) read(ctx context.Context, after string, send func(*pb.ExecutePlanResponse) error) (isAtEnd bool, err error) {
	reader, err := b.seek(after)
	for err == nil {
		var response *pb.ExecutePlanResponse
		response, isAtEnd, err = b.take(ctx, reader)
		if response == nil {
			break
		}
		err = send(response)
	}
	return isAtEnd, err
}

func (b *responseBuffer) seek(after string) (reader int, err error) {
	last := -1
	if after != "" {
		last, err = strconv.Atoi(after)
	}
	b.change(func() {
		switch {
		case err != nil || last >= b.count():
			err = fault.New("INVALID_CURSOR.POSITION_NOT_FOUND", "the operation has no response %q", after)
		case last+1 < b.first:
			err = fault.New("INVALID_CURSOR.POSITION_NOT_AVAILABLE", "the responses that follow %q are no longer kept", after)
		default:
			b.next = last + 1
			b.reader++
			reader = b.reader
		}
	})
	return reader, err
}

// take waits for a reader's next response. It returns nil if the reader must stop.
func (b *responseBuffer) take(ctx context.Context, reader int) (_ *pb.ExecutePlanResponse, isAtEnd bool, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	err = b.await(ctx, func() bool { return b.reader != reader || b.next < b.count() || b.isEnded })
	switch {
	case err != nil:
		return nil, false, err
	case b.reader != reader:
		return nil, false, fault.New("INVALID_CURSOR.DISCONNECTED", "another call has attached to the operation")
	case b.next == b.count():
		return nil, true, b.err
	}
	response := b.entries[b.next-b.first].response
	for b.offsetOf(b.next)-b.offsetOf(b.first) > keptBytes {
		b.forgetBefore(b.first + 1)
	}
	b.next++
	b.changed.Broadcast()
	return response, false, nil
}

package dataframe

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/dataframe/internal/structs"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
)

// AppenderOptions say when an [Appender] commits. A zero field takes its default.
type AppenderOptions struct {
	// A batch is committed when it reaches one of these. The defaults are a million rows, 64 MB and one second.
	MaxRows  int
	MaxBytes int64
	MaxAge   time.Duration
	// RetryFor is how long a commit is tried again while storage or the cluster fails. The default is five minutes.
	RetryFor time.Duration
	// AppID names the position of the rows' source in the table. With it, rows are added by [Appender.AddAt].
	AppID string
}

// Appender gathers structs from any number of goroutines, and appends them to a Delta table in batches.
//
// It commits one batch while it fills the next. If that one is full too, callers wait. Each batch is
// committed once, also if storage loses a reply. A batch that cannot be committed stops the appender:
// all later calls give its error, and [Appender.Unwritten] hands the rows back.
//
// The appender copies each struct, but not what it points to. Leave a row's slices, maps and pointers
// unchanged until the row is durable.
type Appender[T any] struct {
	table   DeltaTable
	options AppenderOptions
	resumed int64 // the source's offset in the table when the appender started
	cancel  context.CancelFunc
	wake    chan struct{} // tells the committing goroutine to look at the state again
	stopped chan struct{} // is closed when that goroutine has ended

	mutex      sync.Mutex
	filling    *appendBatch[T]
	committing *appendBatch[T] // nil while no commit runs, unless the last one failed
	offset     int64           // of the last rows that were added
	closed     bool
	failure    error
}

// appendBatch is the rows of one commit.
type appendBatch[T any] struct {
	rows    []T
	bytes   int64
	offset  int64
	began   time.Time // when it was first added to; zero until then
	flushed bool
	taken   chan struct{} // is closed when it no longer takes rows
	receipt *Receipt
}

func newAppendBatch[T any](capacity int) *appendBatch[T] {
	return &appendBatch[T]{rows: make([]T, 0, capacity), taken: make(chan struct{}), receipt: &Receipt{done: make(chan struct{})}}
}

// Receipt tells when rows that were given to an [Appender] are durable.
type Receipt struct {
	done chan struct{}
	err  error
}

// Wait returns nil once the rows, and all that were added before them, are in the table.
func (r *Receipt) Wait(ctx context.Context) error {
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *Receipt) settle(err error) *Receipt {
	r.err = err
	close(r.done)
	return r
}

// NewAppender starts an appender, which must be closed before its session is. Its first commit makes the table
// if there is none. ctx limits only this call.
func NewAppender[T any](ctx context.Context, table DeltaTable, options AppenderOptions) (*Appender[T], error) {
	if options.MaxRows < 0 || options.MaxBytes < 0 || options.MaxAge < 0 || options.RetryFor < 0 || table.commit.App != nil {
		return nil, misuse("an appender takes no negative limit, and AppID in place of Once")
	}
	options.MaxRows, options.MaxBytes = cmp.Or(options.MaxRows, 1_000_000), cmp.Or(options.MaxBytes, 64<<20)
	options.MaxAge, options.RetryFor = cmp.Or(options.MaxAge, time.Second), cmp.Or(options.RetryFor, 5*time.Minute)
	if err := table.check(); err != nil {
		return nil, err
	} else if err := FromSlice[T](table.session, nil).Err(); err != nil {
		return nil, err
	}
	a := &Appender[T]{
		table: table, options: options, resumed: -1,
		wake: make(chan struct{}, 1), stopped: make(chan struct{}), filling: newAppendBatch[T](0),
	}
	if options.AppID != "" {
		var err error
		if a.resumed, err = table.AppVersion(ctx, options.AppID); err != nil && !fault.HasClass(err, "TABLE_OR_VIEW_NOT_FOUND") {
			return nil, err
		}
	}
	a.offset = a.resumed
	ctx, a.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go a.run(ctx)
	return a, nil
}

// StartOffset is the last offset that the table had for the AppID when the appender started, or -1.
// A service goes on reading its source after that.
func (a *Appender[T]) StartOffset() int64 { return a.resumed }

// Add adds rows, which all go into one commit. It waits while the appender is behind. If it gives an error, it has added none.
func (a *Appender[T]) Add(ctx context.Context, rows ...T) (*Receipt, error) {
	if a.options.AppID != "" {
		return nil, misuse("an appender with an AppID needs the offset of its rows; use AddAt")
	}
	return a.add(ctx, rows, -1)
}

// AddAt is Add for the rows at an offset of their source. The offset commits with the rows, so each row is
// appended exactly once across restarts: a call whose offset is not above [Appender.StartOffset] adds nothing.
// The offsets of other calls must ascend.
func (a *Appender[T]) AddAt(ctx context.Context, offset int64, rows ...T) (*Receipt, error) {
	switch {
	case a.options.AppID == "" || offset < 0:
		return nil, misuse("AddAt takes an offset from 0, and needs the option AppID")
	case offset <= a.resumed:
		return (&Receipt{done: make(chan struct{})}).settle(nil), nil
	}
	return a.add(ctx, rows, offset)
}

func (a *Appender[T]) add(ctx context.Context, rows []T, offset int64) (*Receipt, error) {
	bytes := structs.Size(reflect.ValueOf(rows))
	for {
		receipt, full, err := a.tryAdd(rows, bytes, offset)
		if full == nil {
			return receipt, err
		}
		select {
		case <-full.taken:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// tryAdd returns the batch to wait for if there is no room.
func (a *Appender[T]) tryAdd(rows []T, bytes, offset int64) (_ *Receipt, full *appendBatch[T], _ error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	batch := a.filling
	switch {
	case a.failure != nil:
		return nil, nil, a.failure
	case a.closed:
		return nil, nil, misuse("the appender is closed")
	case offset >= 0 && offset <= a.offset:
		return nil, nil, misuse("the offset %d came after %d, but offsets must ascend", offset, a.offset)
	case a.isFull(batch):
		return nil, batch, nil
	}
	batch.rows, batch.bytes = append(batch.rows, rows...), batch.bytes+bytes
	batch.offset, a.offset = offset, offset
	if batch.began.IsZero() {
		batch.began = time.Now()
		a.signal()
	} else if a.isFull(batch) {
		a.signal()
	}
	return batch.receipt, nil, nil
}

func (a *Appender[T]) isFull(batch *appendBatch[T]) bool {
	return len(batch.rows) >= a.options.MaxRows || batch.bytes >= a.options.MaxBytes
}

func (a *Appender[T]) signal() {
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// Flush commits the rows that have been added so far, and waits until they are durable.
func (a *Appender[T]) Flush(ctx context.Context) error {
	a.mutex.Lock()
	last := a.committing
	if !a.filling.began.IsZero() {
		last = a.filling
		last.flushed = true
		a.signal()
	}
	a.mutex.Unlock()
	if last == nil {
		return nil
	}
	return last.receipt.Wait(ctx)
}

// Close commits all the rows that have been added, and returns nil only once they are durable.
// If ctx ends first, Close gives up, and [Appender.Unwritten] has the rows.
func (a *Appender[T]) Close(ctx context.Context) error {
	a.mutex.Lock()
	a.closed = true
	a.mutex.Unlock()
	a.signal()
	defer a.cancel()
	defer context.AfterFunc(ctx, a.cancel)()
	<-a.stopped
	return a.failure
}

// Unwritten returns, in order, the rows that an appender which has failed did not make durable. If its error
// wraps [delta.ErrUnknownOutcome], the first batch of them may yet be in the table.
func (a *Appender[T]) Unwritten() []T {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.failure == nil {
		return nil
	}
	return append(append([]T{}, a.committing.rows...), a.filling.rows...)
}

// run commits one batch after another, until the appender is closed or fails.
func (a *Appender[T]) run(ctx context.Context) {
	defer close(a.stopped)
	// Without offsets, the batches are numbered under an id of their own, so that a retry cannot repeat one.
	ownID, stored := "appender-"+uuid.NewString(), a.resumed
	for batch := a.next(); batch != nil; batch = a.next() {
		appID, version := ownID, stored+1
		if a.options.AppID != "" {
			appID, version = a.options.AppID, batch.offset
		}
		var err error
		if len(batch.rows) > 0 || a.options.AppID != "" {
			err = a.commit(ctx, batch.rows, appID, version, stored)
			stored = version
		}
		a.finish(batch, err)
		if err != nil {
			return
		}
	}
}

// next waits until a batch is due, and takes it. It is nil once the appender is closed and empty.
func (a *Appender[T]) next() *appendBatch[T] {
	for {
		a.mutex.Lock()
		batch, closed := a.filling, a.closed
		isEmpty := batch.began.IsZero()
		left := a.options.MaxAge - time.Since(batch.began)
		isDue := !isEmpty && (closed || batch.flushed || left <= 0 || a.isFull(batch))
		if isDue {
			a.committing, a.filling = batch, newAppendBatch[T](len(batch.rows))
			close(batch.taken)
		}
		a.mutex.Unlock()
		switch {
		case isDue:
			return batch
		case closed:
			return nil
		case isEmpty:
			<-a.wake
		default:
			select {
			case <-a.wake:
			case <-time.After(left):
			}
		}
	}
}

func (a *Appender[T]) finish(batch *appendBatch[T], err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	batch.receipt.settle(err)
	if err == nil {
		a.committing = nil
		return
	}
	a.failure = err
	a.filling.receipt.settle(err)
	close(a.filling.taken)
}

// commit appends rows as an application's version, which must follow the stored one. It retries passing failures.
func (a *Appender[T]) commit(ctx context.Context, rows []T, appID string, version, stored int64) error {
	const longestPause = 5 * time.Second
	frame := FromSlice(a.table.session, rows)
	table := a.table.Once(appID, version)
	if a.options.AppID != "" {
		table = table.After(stored)
	}
	deadline := time.Now().Add(a.options.RetryFor)
	var doubt error // of an attempt that may have committed
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		_, err := table.Append(ctx, frame)
		if fault.HasClass(err, string(delta.ConcurrentApp)) {
			// Either an attempt whose reply was lost has committed, or another instance of the service is running.
			if now, failed := a.table.AppVersion(ctx, appID); failed != nil || now == version {
				err = failed
			}
		}
		if errors.Is(err, delta.ErrUnknownOutcome) {
			doubt = err
		}
		if err == nil {
			return nil
		} else if !isPassing(err) || time.Now().After(deadline) {
			return withDoubt(err, doubt)
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-ctx.Done():
			return withDoubt(err, doubt)
		}
	}
}

func withDoubt(err, doubt error) error {
	if doubt == nil || errors.Is(err, delta.ErrUnknownOutcome) {
		return err
	}
	return errors.Join(err, doubt)
}

// isPassing reports whether an error may come from storage or the cluster, and so may not recur.
func isPassing(err error) bool {
	return fault.HasClass(err, "EXECUTION_FAILED", "DELTA_COMMIT_FAILED", "DELTA_LOG_DAMAGED", "FAILED_READ_FILE", "TASK_WRITE_FAILED",
		"TASK_FAILED", "TASK_KEEPS_FAILING", "FETCH_FAILED", "NO_EXECUTORS", "EXECUTORS_KEEP_FAILING", "CLUSTER_UNREACHABLE")
}

package server

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// operation is one run of a plan. It has a goroutine of its own, so it outlasts the call that started it: a client
// whose connection drops attaches again and reads on.
type operation struct {
	id           string
	tags         []string
	reattachable bool
	responses    *responseBuffer
	cancel       context.CancelCauseFunc
	// settle tells a draining server that the client awaits no more. It may be called repeatedly.
	settle func()

	// The session's mutex guards these.
	readers   int
	abandoned *time.Timer // runs while there is no reader
}

var (
	errDraining    = status.Error(codes.Unavailable, "the server is stopping")
	errInterrupted = fault.New("OPERATION_CANCELED", "the operation has been interrupted")
	// Clients start a plan again if it is OPERATION_NOT_FOUND, so one that may have run must never be reported so.
	errAbandoned = fault.New("INVALID_HANDLE.OPERATION_ABANDONED",
		"the operation was released, or its client was away for longer than serve.reattach_timeout; any write of it may have finished")
)

func (c *clientSession) executePlan(r *pb.ExecutePlanRequest, stream grpc.ServerStream) error {
	if r.GetPlan().GetCompressedOperation() != nil {
		// Clients compress only if the server's conf invites it, and stop when they see this class.
		return fault.New("CONNECT_INVALID_PLAN.CANNOT_PARSE", "the server takes no compressed plans")
	}
	op, err := c.start(r)
	if err != nil {
		return err
	}
	return c.deliver(op, "", stream)
}

// start runs a plan. If the request repeats an earlier one, it returns that operation instead, so nothing runs twice.
func (c *clientSession) start(r *pb.ExecutePlanRequest) (*operation, error) {
	id := cmp.Or(r.GetOperationId(), uuid.NewString())
	if uuid.Validate(id) != nil {
		return nil, fault.New("INVALID_HANDLE.FORMAT", "an operation's ID must be a UUID")
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if op := c.operations[id]; op != nil {
		return op, nil
	}
	if _, wasDropped := c.dropped.get(id); wasDropped {
		return nil, errAbandoned
	}
	if len(c.operations) >= maxOperations {
		return nil, fault.New("TOO_MANY_OPERATIONS", "the session already has %d results that it has not read or released", maxOperations)
	}
	settle, err := c.admit()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(c.lifetime)
	op := &operation{id: id, tags: r.GetTags(), responses: newResponseBuffer(), cancel: cancel, settle: settle}
	out := &resultWriter{ctx: ctx, session: c, op: op}
	for _, option := range r.GetRequestOptions() {
		op.reattachable = op.reattachable || option.GetReattachOptions().GetReattachable()
		out.chunking = cmp.Or(option.GetResultChunkingOptions(), out.chunking)
	}
	c.operations[id] = op
	go func() {
		defer c.release()
		defer cancel(nil)
		err := c.run(ctx, r.GetPlan(), out)
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		c.server.counters.count(err)
		op.responses.end(err)
	}()
	return op, nil
}

// admit counts a new operation and holds the session for it, unless the server is draining.
func (c *clientSession) admit() (settle func(), err error) {
	s := c.server
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isDraining {
		return nil, errDraining
	}
	c.holders++
	s.unfinished.Add(1)
	s.counters.operations.Add(1)
	return sync.OnceFunc(func() {
		s.counters.operations.Add(-1)
		s.unfinished.Done()
	}), nil
}

func (c *clientSession) run(ctx context.Context, plan *pb.Plan, out *resultWriter) (err error) {
	defer fault.Recover(&err)
	progress := newProgressReporter(out, c.progressInterval())
	if err := c.plans.Execute(query.WithProgress(ctx, progress.update), plan, out); err != nil {
		return err
	}
	if err := out.finishRows(); err != nil {
		return err
	}
	progress.finish()
	if out.op.reattachable {
		complete := &pb.ExecutePlanResponse_ResultComplete_{ResultComplete: &pb.ExecutePlanResponse_ResultComplete{}}
		out.add(&pb.ExecutePlanResponse{ResponseType: complete})
	}
	return nil
}

func (c *clientSession) reattachExecute(r *pb.ReattachExecuteRequest, stream grpc.ServerStream) error {
	c.mutex.Lock()
	op := c.operations[r.GetOperationId()]
	_, wasDropped := c.dropped.get(r.GetOperationId())
	c.mutex.Unlock()
	switch {
	case wasDropped:
		return errAbandoned
	case op == nil:
		return fault.New("INVALID_HANDLE.OPERATION_NOT_FOUND", "the session has no operation %s", r.GetOperationId())
	case !op.reattachable:
		return fault.New("INVALID_CURSOR.NOT_REATTACHABLE", "the operation was not started as reattachable")
	}
	return c.deliver(op, r.GetLastResponseId(), stream)
}

// deliver sends the responses that follow the one named after, or all if that is empty.
func (c *clientSession) deliver(op *operation, after string, stream grpc.ServerStream) error {
	// Some clients never release a result. This is how long a draining server gives those to read its end.
	const readingTime = 5 * time.Second

	c.attach(op)
	defer c.detach(op)
	isAtEnd, err := op.responses.read(stream.Context(), after, func(response *pb.ExecutePlanResponse) error {
		c.server.counters.sentBytes.Add(int64(len(response.GetArrowBatch().GetData())))
		err := stream.SendMsg(response)
		if !op.reattachable {
			op.responses.release(response.GetResponseId())
		}
		return err
	})
	if !op.reattachable {
		c.drop(op)
	} else if isAtEnd {
		time.AfterFunc(readingTime, op.settle)
	}
	return err
}

func (c *clientSession) attach(op *operation) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	op.readers++
	if op.abandoned != nil {
		op.abandoned.Stop()
	}
}

func (c *clientSession) detach(op *operation) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	op.readers--
	if op.readers == 0 && c.operations[op.id] == op {
		op.abandoned = time.AfterFunc(settings.ServeReattachTimeout.Get(c.server.settings), func() { c.drop(op) })
	}
}

// drop cancels an operation if it is still running, and frees its result.
func (c *clientSession) drop(op *operation) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.operations[op.id] != op {
		return
	}
	delete(c.operations, op.id)
	c.dropped.put(op.id, struct{}{})
	if op.abandoned != nil {
		op.abandoned.Stop()
	}
	op.cancel(errAbandoned)
	op.responses.discard(errAbandoned)
	op.settle()
}

func (c *clientSession) listOperations() []*operation {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Collect(maps.Values(c.operations))
}

// releaseExecute succeeds for an operation or a session that is gone. Clients send their releases from other threads,
// so one may come after the last, or after the session's end.
func (s *server) releaseExecute(r *pb.ReleaseExecuteRequest, stream grpc.ServerStream) error {
	response := &pb.ReleaseExecuteResponse{SessionId: r.GetSessionId()}
	c, err := s.acquire(keyOf(r), observedID(r), mustExist)
	if err != nil {
		return stream.SendMsg(response)
	}
	defer c.release()
	response.ServerSideSessionId = c.serverID
	c.mutex.Lock()
	op := c.operations[r.GetOperationId()]
	c.mutex.Unlock()
	if op == nil {
		return stream.SendMsg(response)
	}
	response.OperationId = &op.id
	if until := r.GetReleaseUntil(); until != nil {
		op.responses.release(until.GetResponseId())
	} else {
		c.drop(op)
	}
	return stream.SendMsg(response)
}

func (c *clientSession) interrupt(_ context.Context, r *pb.InterruptRequest) (*pb.InterruptResponse, error) {
	response := &pb.InterruptResponse{SessionId: c.key.id, ServerSideSessionId: c.serverID}
	for _, op := range c.listOperations() {
		var isMeant bool
		switch r.GetInterruptType() {
		case pb.InterruptRequest_INTERRUPT_TYPE_ALL:
			isMeant = true
		case pb.InterruptRequest_INTERRUPT_TYPE_TAG:
			isMeant = slices.Contains(op.tags, r.GetOperationTag())
		case pb.InterruptRequest_INTERRUPT_TYPE_OPERATION_ID:
			isMeant = op.id == r.GetOperationId()
		}
		if isMeant && !op.responses.hasEnded() {
			op.cancel(errInterrupted)
			response.InterruptedIds = append(response.InterruptedIds, op.id)
		}
	}
	return response, nil
}

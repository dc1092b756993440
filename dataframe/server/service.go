package server

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
)

// request is a pointer to the message T, with which a client starts a call.
type request[T any] interface {
	*T
	proto.Message
	GetSessionId() string
	GetUserContext() *pb.UserContext
}

// service lists the protocol's methods. Each is declared as a stream, which is the same on the wire as a unary call.
func (s *server) service() *grpc.ServiceDesc {
	return &grpc.ServiceDesc{ServiceName: pb.Service, Streams: []grpc.StreamDesc{
		streaming(s, "ExecutePlan", openIfNew, (*clientSession).executePlan),
		streaming(s, "ReattachExecute", mustExist, (*clientSession).reattachExecute),
		unary(s, "Interrupt", openIfNew, (*clientSession).interrupt),
		unary(s, "AnalyzePlan", openIfNew, (*clientSession).analyzePlan),
		unary(s, "Config", openIfNew, (*clientSession).config),
		streaming(s, "AddArtifacts", openIfNew, (*clientSession).addArtifacts),
		unary(s, "ArtifactStatus", openIfNew, (*clientSession).artifactStatus),
		unary(s, "FetchErrorDetails", mustExist, (*clientSession).fetchErrorDetails),
		unary(s, "CloneSession", openIfNew, (*clientSession).cloneSession),
		method("ReleaseExecute", s.releaseExecute),
		method("ReleaseSession", s.releaseSession),
	}}
}

// method declares a call that begins with a request. Its errors and panics reach the client as Spark's exceptions.
func method[T any, R request[T]](name string, handle func(R, grpc.ServerStream) error) grpc.StreamDesc {
	call := func(stream grpc.ServerStream) (err error) {
		defer fault.Recover(&err)
		first := R(new(T))
		if err := receive(stream, first); err != nil {
			return err
		}
		return handle(first, stream)
	}
	return grpc.StreamDesc{
		StreamName: name, ServerStreams: true, ClientStreams: true,
		Handler: func(_ any, stream grpc.ServerStream) error { return statusOf(call(stream), nil) },
	}
}

// streaming declares a call that works within the session that its request names.
func streaming[T any, R request[T]](
	s *server, name string, mode openMode, handle func(*clientSession, R, grpc.ServerStream) error,
) grpc.StreamDesc {
	return method(name, func(first R, stream grpc.ServerStream) error {
		c, err := s.acquire(keyOf(first), observedID(first), mode)
		if err != nil {
			return err
		}
		defer c.release()
		if client, ok := proto.Message(first).(interface{ GetClientType() string }); ok {
			c.noteClientType(client.GetClientType())
		}
		return statusOf(handle(c, first, stream), c)
	})
}

// unary declares a call that has one response.
func unary[T any, R request[T], Response proto.Message](
	s *server, name string, mode openMode, handle func(*clientSession, context.Context, R) (Response, error),
) grpc.StreamDesc {
	return streaming(s, name, mode, func(c *clientSession, first R, stream grpc.ServerStream) error {
		response, err := handle(c, stream.Context(), first)
		if err != nil {
			return err
		}
		return stream.SendMsg(response)
	})
}

func keyOf[T any, R request[T]](r R) sessionKey {
	return sessionKey{user: r.GetUserContext().GetUserId(), id: r.GetSessionId()}
}

// observedID is the server's own ID for the session, if the client has learned it from an earlier response.
func observedID(r proto.Message) string {
	if observer, ok := r.(interface{ GetClientObservedServerSideSessionId() string }); ok {
		return observer.GetClientObservedServerSideSessionId()
	}
	return ""
}

// receive reads a call's next message, and decodes it only if it is within the limits.
func receive(stream grpc.ServerStream, message proto.Message) error {
	var undecoded emptypb.Empty // It keeps all fields as the bytes that they came in.
	if err := stream.RecvMsg(&undecoded); err != nil {
		return err
	}
	data := undecoded.ProtoReflect().GetUnknown()
	if err := checkLimits(data, message.ProtoReflect().Descriptor()); err != nil {
		return err
	}
	if err := proto.Unmarshal(data, message); err != nil {
		return fault.New("CONNECT_INVALID_PLAN.CANNOT_PARSE", "cannot read the request: %w", err)
	}
	return nil
}

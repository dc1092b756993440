package server

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
)

// statusBytes is how much of a message goes into a call's status, whose size clients limit to 8 KB.
// Clients get the whole message from FetchErrorDetails.
const statusBytes = 1024

// statusOf puts an error in the form from which Spark's clients raise an exception. c is nil outside any session.
func statusOf(err error, c *clientSession) error {
	if _, isStatus := err.(interface{ GRPCStatus() *status.Status }); isStatus || err == nil { // A wrapped status is of another connection.
		return err
	}
	class := "EXECUTION_FAILED"
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		class = "OPERATION_CANCELED"
	}
	e := exceptionOf(fault.From(err, class))
	hierarchy, _ := json.Marshal(e.hierarchy) // Strings always encode.
	info := &errdetails.ErrorInfo{
		Reason: e.hierarchy[0], Domain: "org.apache.spark",
		Metadata: map[string]string{"classes": string(hierarchy)},
	}
	// Given a class, a JVM client writes Spark's own message from its parameters, which Shoal's errors do not have.
	if c == nil || !c.isJVM.Load() {
		info.Metadata["errorClass"] = e.class
	}
	if e.sqlState != "" {
		info.Metadata["sqlState"] = e.sqlState
	}
	if c != nil {
		info.Metadata["errorId"] = c.remember(e)
	}
	message := e.message
	if len(message) > statusBytes {
		message = strings.ToValidUTF8(message[:statusBytes], "") + "..."
	}
	detailed, err := status.New(codes.Internal, message).WithDetails(info)
	if err != nil {
		return err
	}
	return detailed.Err()
}

// remember keeps a failure for FetchErrorDetails, and returns its ID.
func (c *clientSession) remember(failure exception) string {
	id := uuid.NewString()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.failures.put(id, failure)
	return id
}

func (c *clientSession) fetchErrorDetails(_ context.Context, r *pb.FetchErrorDetailsRequest) (*pb.FetchErrorDetailsResponse, error) {
	response := &pb.FetchErrorDetailsResponse{SessionId: c.key.id, ServerSideSessionId: c.serverID}
	c.mutex.Lock()
	e, found := c.failures.get(r.GetErrorId())
	c.mutex.Unlock()
	if !found {
		return response, nil
	}
	details := &pb.FetchErrorDetailsResponse_Error{ErrorTypeHierarchy: e.hierarchy, Message: e.message}
	if !c.isJVM.Load() {
		details.SparkThrowable = &pb.FetchErrorDetailsResponse_SparkThrowable{ErrorClass: &e.class, SqlState: &e.sqlState}
	}
	response.RootErrorIdx, response.Errors = new(int32(0)), append(response.Errors, details)
	return response, nil
}

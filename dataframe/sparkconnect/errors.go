package sparkconnect

import (
	"cmp"
	"context"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
)

// failure turns the error of a call into one with Spark's class, and without the token.
func (c *client) failure(ctx context.Context, session string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	reported := status.Convert(err)
	class, message := "SPARK_ERROR", reported.Message()
	switch reported.Code() {
	case codes.Unavailable, codes.DeadlineExceeded:
		class = "CONNECT_UNAVAILABLE"
		message = "cannot reach the Spark Connect server at " + c.server + ": " + message
	case codes.Unauthenticated, codes.PermissionDenied:
		class = "CONNECT_UNAUTHENTICATED"
		message = "the Spark Connect server at " + c.server + " wants another token: " + message
	case codes.Unimplemented:
		class = "CONNECT_UNAVAILABLE"
		message = c.server + " is not a Spark 4 Connect server: " + message
	default:
		details := detailsOf(reported)
		class, _, _ = strings.Cut(cmp.Or(details["errorClass"], leadingClass(message), class), ".") // the message keeps the subclass
		message = strings.TrimPrefix(withoutPosition(message), "["+class+"] ")
		if cause := c.rootCause(ctx, session, details["errorId"]); !strings.Contains(reported.Message(), cause) {
			message += " Caused by: " + cause
		}
	}
	if c.token != "" {
		message = strings.ReplaceAll(message, c.token, "(the token)")
	}
	return fault.New(class, "%s", message)
}

func detailsOf(reported *status.Status) map[string]string {
	for _, detail := range reported.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetMetadata()
		}
	}
	return nil
}

// leadingClass is for an error whose details were too long to be sent.
func leadingClass(message string) string {
	class, _, closed := strings.Cut(message, "] ")
	if class, opened := strings.CutPrefix(class, "["); opened && closed && class == strings.ToUpper(class) {
		return class
	}
	return ""
}

// withoutPosition leaves out where in the SQL or the plan it happened, since users wrote neither.
func withoutPosition(message string) string {
	message, _, _ = strings.Cut(message, " SQLSTATE: ")
	return strings.TrimSpace(message)
}

// rootCause is the message of the innermost exception, such as that which names a malformed row.
func (c *client) rootCause(ctx context.Context, session, errorID string) string {
	if errorID == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, cleanupTimeout)
	defer cancel()
	request := &pb.FetchErrorDetailsRequest{SessionId: session, UserContext: c.user, ClientType: &c.agent, ErrorId: errorID}
	details := new(pb.FetchErrorDetailsResponse)
	err := c.call(ctx, "FetchErrorDetails", request, details)
	chain := details.GetErrors()
	if err != nil || len(chain) < 2 {
		return ""
	}
	return withoutPosition(chain[len(chain)-1].GetMessage())
}

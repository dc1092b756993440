package sparkconnect

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/apache/spark-connect-go/spark/sparkerrors"
	"google.golang.org/grpc/codes"

	"github.com/shoal-engine/shoal/internal/fault"
)

// failure turns the error of a call into one with Spark's class, and without the token.
func (c *client) failure(ctx context.Context, session string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	reported := sparkerrors.FromRPCError(err)
	class, message := "SPARK_ERROR", reported.Message
	switch reported.Code {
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
		class, _, _ = strings.Cut(cmp.Or(reported.ErrorClass, leadingClass(message), class), ".") // the message keeps the subclass
		message = strings.TrimPrefix(withoutPosition(message), "["+class+"] ")
		if cause := c.rootCause(ctx, session, reported.ErrorId); !strings.Contains(reported.Message, cause) {
			message += " Caused by: " + cause
		}
	}
	if c.token != "" {
		message = strings.ReplaceAll(message, c.token, "(the token)")
	}
	return fault.New(class, "%s", message)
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
	details, err := c.call(ctx, "FetchErrorDetails", request{SessionID: session, ErrorID: errorID})
	if err != nil {
		return ""
	}
	chain := field(details, "errors").List()
	if chain.Len() < 2 {
		return ""
	}
	return withoutPosition(field(chain.Get(chain.Len()-1).Message(), "message").String())
}

func hasClass(err error, class string) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return ok && known.Class == class
}

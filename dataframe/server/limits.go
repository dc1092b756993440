package server

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/shoal-engine/shoal/internal/fault"
)

// What a client may ask of the server. docs/serve.md states these.
const (
	maxRequestBytes  = 128 << 20 // as in Spark
	maxPlanDepth     = 5000      // in messages, of which a DataFrame's step or an operator takes two
	maxPlanParts     = 4 << 20   // in messages, of which a literal takes two
	maxArtifactBytes = 1 << 30
	maxSessions      = 10_000
	maxOperations    = 1000 // in one session at a time
)

// checkLimits refuses a request that is too deep or has too many parts. It walks the encoded bytes and allocates
// nothing, since a decoded message can take fifty times the memory.
func checkLimits(data []byte, kind protoreflect.MessageDescriptor) error {
	parts := 0
	var walk func(data []byte, kind protoreflect.MessageDescriptor, depth int) error
	walk = func(data []byte, kind protoreflect.MessageDescriptor, depth int) error {
		parts++
		if depth > maxPlanDepth {
			return fault.New("CONNECT_INVALID_PLAN.PLAN_TOO_DEEP",
				"the plan is nested more than %d steps deep; cut it with checkpoint(), or combine steps", maxPlanDepth/2)
		}
		if parts > maxPlanParts {
			return fault.New("CONNECT_INVALID_PLAN.PLAN_SIZE_LARGER_THAN_MAX",
				"the plan has more than %d parts; pass long lists of values as a DataFrame", maxPlanParts/2)
		}
		for len(data) > 0 {
			number, wireType, length := protowire.ConsumeField(data)
			if length < 0 {
				return nil // The decoder will say what is wrong.
			}
			field := kind.Fields().ByNumber(number)
			if wireType == protowire.BytesType && field != nil && field.Message() != nil {
				_, _, tagLength := protowire.ConsumeTag(data)
				nested, _ := protowire.ConsumeBytes(data[tagLength:])
				if err := walk(nested, field.Message(), depth+1); err != nil {
					return err
				}
			}
			data = data[length:]
		}
		return nil
	}
	return walk(data, kind, 0)
}

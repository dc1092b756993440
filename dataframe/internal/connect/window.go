package connect

import (
	"math"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
)

func (t *translator) window(window *pb.Expression_Window) *logical.Term {
	spec := &logical.WindowSpec{PartitionBy: t.terms(window.GetPartitionSpec()), OrderBy: t.sortKeys(window.GetOrderSpec())}
	if frame := window.GetFrameSpec(); frame != nil {
		spec.Frame = &logical.Frame{
			Range: frame.GetFrameType() == pb.Expression_Window_WindowFrame_FRAME_TYPE_RANGE,
			Start: t.frameBound(frame.GetLower(), math.MinInt64),
			End:   t.frameBound(frame.GetUpper(), math.MaxInt64),
		}
	}
	function := t.term(window.GetWindowFunction())
	if function.Kind != logical.CallTerm || function.Over != nil {
		panic(fault.New("UNSUPPORTED_EXPR_FOR_WINDOW", "over must directly follow the call of an aggregate or window function"))
	}
	function.Over = spec
	return function
}

// frameBound translates one edge of a frame. Unbounded is the distance that stands for no bound on that side.
func (t *translator) frameBound(edge *pb.Expression_Window_WindowFrame_FrameBoundary, unbounded int64) logical.Bound {
	switch {
	case edge.GetUnbounded():
		return logical.BoundAt(unbounded)
	case edge.GetValue() == nil:
		return logical.BoundAt(0)
	}
	distance := t.term(edge.GetValue())
	if distance.Kind == logical.LiteralTerm && distance.Type.IsIntegral() {
		return logical.BoundAt(distance.Value.Int)
	}
	return logical.Bound{Offset: distance}
}

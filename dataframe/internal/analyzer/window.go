package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// windowFunctions are those that exist only over a window.
var windowFunctions = []string{"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead", "nth_value"}

func isWindowFunction(name string) bool { return slices.Contains(windowFunctions, name) }

// windowGroup is the calls that share a partitioning and an order.
type windowGroup struct {
	op      *logical.Window
	columns []*logical.Expr
}

func (b *block) usesWindow(e *logical.Expr) (uses bool) {
	if len(b.windows) > 0 {
		eachColumn(e, func(column *logical.Expr) {
			uses = uses || slices.ContainsFunc(b.windows, func(group *windowGroup) bool { return hasColumn(group.columns, column.ID) })
		})
	}
	return uses
}

func (b *block) windowNodes(node *logical.Node) *logical.Node {
	for _, group := range b.windows {
		node = over(node, group.op, group.columns...)
	}
	return node
}

// windowCall gives the column that stands for a call with OVER.
func (a *analyzer) windowCall(in *env, name string, term *logical.Term) *logical.Expr {
	b := in.block
	switch {
	case in.inAggregate:
		a.fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "an aggregate is given the window function %s; compute that in a subquery", name)
	case b == nil || in.noWindows:
		a.fail("UNSUPPORTED_EXPR_FOR_OPERATOR",
			"%s cannot use the window function %s; use QUALIFY, or compute it as a column first", in.clause, name)
	case term.Distinct:
		a.fail("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "%s cannot be DISTINCT over a window", name)
	}
	variables := in.variables
	in.variables = nil
	defer func() { in.variables = variables }()

	spec := b.windowSpec(term.Over, 0)
	a.specs[term] = spec
	window := &logical.Window{PartitionBy: a.exprs(in, spec.PartitionBy), OrderBy: a.sortKeys(in, spec.OrderBy)}
	for _, key := range window.PartitionBy {
		a.orderable(key)
	}
	call, result := a.windowFunction(in, name, term)
	if isWindowFunction(name) && len(spec.OrderBy) == 0 {
		a.fail("MISSING_ORDER_BY_FOR_WINDOW_FUNCTION", "the window of %s needs an ORDER BY", name)
	}
	if spec.Frame != nil && !a.allowsFrame(name, call, window, spec.Frame) {
		a.fail("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "%s has a frame of its own, so its window cannot give another", name)
	}
	if name == "lag" || name == "lead" {
		a.frame(window, &call, nil)
	} else {
		a.frame(window, &call, spec.Frame)
	}
	window.Calls = []logical.WindowCall{call}
	return b.addWindow((&logical.Node{Op: window}).MapExprs(b.inline), result)
}

// allowsFrame reports whether a call may be given a frame. One that has a frame of its own may only be given that again.
func (a *analyzer) allowsFrame(name string, call logical.WindowCall, window *logical.Window, frame *logical.Frame) bool {
	switch {
	case !isWindowFunction(name) || name == "nth_value":
		return true
	case name != "lag" && name != "lead":
		return frame.Start.Unbounded && frame.End == logical.Bound{}
	case frame.Range || frame.Start.Unbounded || frame.End.Unbounded:
		return false
	}
	distance := call.Args[1].Value.Int
	if name == "lag" {
		distance = -distance
	}
	return a.frameBound(window, false, frame.Start).Rows == distance && a.frameBound(window, false, frame.End).Rows == distance
}

// addWindow adds a Window of one call to the group that it fits, if it does not need another call's result.
func (b *block) addWindow(node *logical.Node, result types.Type) *logical.Expr {
	window, nested := node.Op.(*logical.Window), false
	node.EachExpr(func(e *logical.Expr) { nested = nested || b.usesWindow(e) })
	i := slices.IndexFunc(b.windows, func(group *windowGroup) bool {
		return !nested && slices.EqualFunc(group.op.PartitionBy, window.PartitionBy, (*logical.Expr).Equal) &&
			slices.EqualFunc(group.op.OrderBy, window.OrderBy, func(x, y logical.SortKey) bool {
				return x.Descending == y.Descending && x.NullsLast == y.NullsLast && x.Expr.Equal(y.Expr)
			})
	})
	if i < 0 {
		i = len(b.windows)
		b.windows = append(b.windows, &windowGroup{op: &logical.Window{PartitionBy: window.PartitionBy, OrderBy: window.OrderBy}})
	}
	group, call := b.windows[i], window.Calls[0]
	sameBound := func(x, y logical.FrameBound) bool {
		return x.Kind == y.Kind && x.Rows == y.Rows && x.Edge.Equal(y.Edge)
	}
	for j, other := range group.op.Calls {
		if sameCall(call.AggregateCall, other.AggregateCall) && call.IgnoreNulls == other.IgnoreNulls && call.Range == other.Range &&
			sameBound(call.Start, other.Start) && sameBound(call.End, other.End) {
			return group.columns[j]
		}
	}
	group.op.Calls, group.columns = append(group.op.Calls, call), append(group.columns, logical.NewColumn(call.Name, result))
	return group.columns[len(group.columns)-1]
}

// windowSpec fills in what a specification takes from a named window.
func (b *block) windowSpec(spec *logical.WindowSpec, depth int) *logical.WindowSpec {
	if spec.Base == "" {
		return spec
	}
	base := b.clause.Windows[strings.ToLower(spec.Base)]
	if base == nil || depth > len(b.clause.Windows) {
		b.fail("MISSING_WINDOW_SPECIFICATION", "the WINDOW clause does not define %q", spec.Base)
	}
	merged := *b.windowSpec(base, depth+1)
	if spec.PartitionBy != nil || spec.OrderBy != nil && merged.OrderBy != nil || spec.Frame != nil && merged.Frame != nil {
		b.fail("INVALID_SQL_SYNTAX", "a window that builds on %q can only add the order or the frame that it lacks", spec.Base)
	}
	if spec.OrderBy != nil {
		merged.OrderBy = spec.OrderBy
	}
	if spec.Frame != nil {
		merged.Frame = spec.Frame
	}
	return &merged
}

func (a *analyzer) windowFunction(in *env, name string, term *logical.Term) (logical.WindowCall, types.Type) {
	call := logical.WindowCall{AggregateCall: logical.AggregateCall{Name: name}, IgnoreNulls: term.IgnoreNulls}
	picks := slices.Contains([]string{"first", "last", "first_value", "last_value"}, name) && term.Filter == nil
	if !isWindowFunction(name) && !picks {
		if !a.isAggregate(name, term) {
			a.function(name)
			a.fail("UNSUPPORTED_EXPR_FOR_WINDOW", "%s is neither an aggregate nor a window function, so it takes no OVER", name)
		}
		aggregate, result := a.aggregateCall(in, name, term)
		return logical.WindowCall{AggregateCall: aggregate}, result
	}
	if term.Filter != nil || term.Within != nil {
		a.fail("INVALID_SQL_SYNTAX", "%s takes no FILTER or WITHIN GROUP", name)
	}
	args := a.exprs(in, term.Args)
	// count is the constant at position i, which is 1 if it is left out.
	count := func(i int, positive bool) *logical.Expr {
		if i >= len(args) {
			return integer(types.Int, 1)
		}
		n := a.constantInteger(args[i], "DATATYPE_MISMATCH", "the number that "+name+" takes")
		if positive && n <= 0 || n != int64(int32(n)) {
			a.fail("DATATYPE_MISMATCH", "%s cannot take the number %d", name, n)
		}
		return integer(types.Int, n)
	}
	ignoreNullsAt := func(i int) {
		a.checkCount(name, len(args), 1, i+1)
		if i < len(args) {
			call.IgnoreNulls = a.evaluate(a.boolean(args[i], name), "DATATYPE_MISMATCH", "ignoreNulls").Int != 0 || call.IgnoreNulls
		}
	}
	switch name {
	case "row_number":
		a.checkCount(name, len(args), 0, 0)
		return call, types.Int
	case "rank", "dense_rank": // As in Spark, the ranks ignore any arguments.
		return call, types.Int
	case "percent_rank":
		return call, types.Double
	case "cume_dist":
		a.checkCount(name, len(args), 0, 0)
		return call, types.Double
	case "ntile":
		a.checkCount(name, len(args), 0, 1)
		call.Args = []*logical.Expr{count(0, true)}
		return call, types.Int
	case "lag", "lead":
		ignoreNullsAt(3)
		otherwise := null(args[0].Type)
		if len(args) > 2 {
			if args[0].Type.IsNested() && args[2].Type.IsNested() {
				// The cast pairs the fields of structs by position, so their names must agree.
				a.commonType(function.CommonType, args[0].Type, args[2].Type, name)
			}
			otherwise = a.cast(args[2], args[0].Type)
		}
		call.Args = []*logical.Expr{args[0], count(1, false), otherwise}
	case "nth_value":
		a.checkCount(name, len(args), 2, 3)
		ignoreNullsAt(2)
		call.Args = []*logical.Expr{args[0], count(1, true)}
	default:
		ignoreNullsAt(1)
		call.Name = strings.TrimSuffix(name, "_value") + "_value"
		call.Args = args[:1]
	}
	return call, args[0].Type
}

// frame sets a call's frame, and may widen the window's order key to hold the edges of a RANGE.
func (a *analyzer) frame(window *logical.Window, call *logical.WindowCall, frame *logical.Frame) {
	if frame == nil {
		if len(window.OrderBy) > 0 {
			call.Range, call.End.Kind = true, plan.CurrentRow
		}
		return
	}
	if frame.Start.Unbounded && !frame.Start.Preceding || frame.End.Unbounded && frame.End.Preceding {
		a.fail("DATATYPE_MISMATCH", "a window frame cannot start at UNBOUNDED FOLLOWING or end at UNBOUNDED PRECEDING")
	}
	call.Range = frame.Range && (!frame.Start.Unbounded || !frame.End.Unbounded)
	if call.Range && len(window.OrderBy) == 0 {
		a.fail("DATATYPE_MISMATCH", "a RANGE frame needs an ORDER BY")
	}
	call.Start, call.End = a.frameBound(window, frame.Range, frame.Start), a.frameBound(window, frame.Range, frame.End)
	if frame.Start.Offset != nil && frame.End.Offset != nil && a.signedOffset(frame.Start) > a.signedOffset(frame.End) {
		a.fail("DATATYPE_MISMATCH", "the window frame starts after it ends")
	}
	for _, edge := range []*logical.Expr{call.Start.Edge, call.End.Edge} {
		key := &window.OrderBy
		if edge != nil && edge.Type.IsNumeric() {
			(*key)[0].Expr = a.cast((*key)[0].Expr, a.commonType(commonTypeByPosition, (*key)[0].Expr.Type, edge.Type, "a RANGE frame"))
		}
	}
	for _, bound := range []*logical.FrameBound{&call.Start, &call.End} {
		if bound.Edge != nil {
			bound.Edge = a.cast(bound.Edge, window.OrderBy[0].Expr.Type)
		}
	}
}

// signedOffset is only for comparing the two ends of a frame.
func (a *analyzer) signedOffset(bound logical.Bound) float64 {
	offset := a.expr(a.newEnv(nil, "a window frame"), bound.Offset)
	if offset.Type.IsNumeric() {
		offset = a.cast(offset, types.Double)
	}
	value := a.evaluate(offset, "DATATYPE_MISMATCH", "the offset of a frame")
	if bound.Preceding {
		return -value.Float - float64(value.Int)
	}
	return value.Float + float64(value.Int)
}

func (a *analyzer) frameBound(window *logical.Window, isRange bool, bound logical.Bound) logical.FrameBound {
	if bound.Unbounded {
		return logical.FrameBound{Kind: plan.Unbounded}
	} else if bound.Offset == nil {
		return logical.FrameBound{Kind: plan.CurrentRow}
	}
	offset := a.expr(a.newEnv(nil, "a window frame"), bound.Offset)
	if !isRange {
		rows := a.constantInteger(offset, "DATATYPE_MISMATCH", "the offset of a ROWS frame")
		if bound.Preceding {
			rows = -rows
		}
		return logical.FrameBound{Kind: plan.AtOffset, Rows: rows}
	}
	if len(window.OrderBy) != 1 {
		a.fail("DATATYPE_MISMATCH", "a RANGE frame with an offset needs exactly one ORDER BY key")
	}
	if a.evaluate(offset, "DATATYPE_MISMATCH", "the offset of a RANGE frame").Null {
		a.fail("DATATYPE_MISMATCH", "the offset of a RANGE frame cannot be NULL")
	}
	key, operator := window.OrderBy[0], "+"
	if bound.Preceding != key.Descending {
		operator = "-"
	}
	switch t := key.Expr.Type; {
	case t.IsIntegral() && offset.Type.IsNumeric():
		key.Expr, offset = a.cast(key.Expr, types.Long), a.cast(offset, types.Long)
	case t.IsFloating() && offset.Type.IsNumeric():
		offset = a.cast(offset, t)
	case t.Kind == types.KindDate && offset.Type.IsIntegral():
		offset = a.cast(offset, types.Int)
	case t.IsNumeric() != offset.Type.IsNumeric() || t.Kind == types.KindString || t.Kind == types.KindDate && offset.Type.To > types.Day:
		a.fail("DATATYPE_MISMATCH", "a RANGE frame over %s cannot have an offset of type %s", t, offset.Type)
	}
	return logical.FrameBound{Kind: plan.AtOffset, Edge: a.call(operator, key.Expr, offset)}
}

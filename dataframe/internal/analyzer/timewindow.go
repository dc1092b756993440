package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
)

// maxOverlap is the most sliding windows that one row may fall in.
const maxOverlap = 10_000

// timeWindow is a block's one call of window(time, length, slide, offset) or session_window(time, gap).
type timeWindow struct {
	args   []*logical.Expr
	column *logical.Expr
}

func isTimeWindow(term *logical.Term) bool {
	return term.Kind == logical.CallTerm && (strings.EqualFold(term.Name, "window") || strings.EqualFold(term.Name, "session_window"))
}

// findTimeWindow gives the block's input a column called window or session_window, if one of the terms
// calls that function. Each row then comes once for each window that it falls in.
func (b *block) findTimeWindow(terms ...*logical.Term) {
	for _, term := range terms {
		call := b.timeWindowCall(term)
		switch {
		case call == nil || b.timeWindow != nil:
		case strings.EqualFold(call.Name, "window"):
			b.addTimeWindow(call)
		default:
			b.addSessionWindow(call)
		}
	}
}

// timeWindowCall looks through aliases, fields and casts for the call of a time window. It is nil if there is none.
func (b *block) timeWindowCall(term *logical.Term) *logical.Term {
	for term.Kind == logical.AliasTerm || term.Kind == logical.FieldTerm || term.Kind == logical.CastTerm {
		term = term.Args[0]
	}
	if !isTimeWindow(term) || b.SQLFunction(term.Name) != nil {
		return nil
	}
	return term
}

// setTimeWindow makes rows the block's input, with one more column for the window that each of them is in.
func (b *block) setTimeWindow(name string, args []*logical.Expr, rows *logical.Node, start, end *logical.Expr) {
	window := b.structOf([]named{{name: "start", expr: start}, {name: "end", expr: end}})
	column := logical.NewColumn(name, window.Type)
	b.timeWindow = &timeWindow{args: args, column: column}
	attributes := append(slices.Clip(b.input.Attributes), &logical.Attribute{Column: column, Visibility: logical.QualifiedOnly})
	b.input = derive(b.input, extend(rows, []*logical.Expr{column}, []*logical.Expr{window}), attributes)
}

// windowTime is the last microsecond that lies within a window.
func (a *analyzer) windowTime(window *logical.Expr) *logical.Expr {
	fields := window.Type.Fields
	if !slices.Equal(types.Schema(fields).Names(), []string{"start", "end"}) || !fields[1].Type.IsDatetime() {
		a.fail("DATATYPE_MISMATCH", "window_time needs the result of window or session_window, but was given %s", window.Type)
	}
	return a.call("-", fieldOf(window, 1), integer(types.DayTime, 1))
}

func (b *block) addTimeWindow(term *logical.Term) {
	defer b.leave(b.enter(term.Site))
	args := b.exprs(b.newEnv(b.input, "window"), term.Args)
	b.checkCount("window", len(args), 2, 4)
	length := b.duration(args[1])
	slide, offset := length, int64(0)
	if len(args) > 2 {
		slide = b.duration(args[2])
	}
	if len(args) > 3 {
		offset = b.duration(args[3])
	}
	if slide <= 0 || slide > length || max(offset, -offset) >= slide {
		b.fail("DATATYPE_MISMATCH", "a window's slide must be more than 0 and at most its length, and its offset less than its slide")
	}
	overlap := (length + slide - 1) / slide
	if overlap > maxOverlap {
		b.unsupported("a row in more than %d sliding windows", maxOverlap)
	}

	// Windows are aligned to 1970-01-01 00:00: in UTC for a timestamp, and by the wall clock for a timestamp_ntz.
	at := args[0]
	if at.Type.Kind != types.KindTimestampNTZ {
		at = b.call("timestamp_micros", b.call("unix_micros", b.cast(at, types.Timestamp)))
	}
	span := func(micros *logical.Expr) *logical.Expr { return b.call("*", integer(types.DayTime, 1), micros) }
	micros, moment := b.call("timestampdiff", stringLiteral("MICROSECOND"),
		integer(types.TimestampNTZ, 0), at), func(micros *logical.Expr) *logical.Expr {
		return b.call("+", integer(types.TimestampNTZ, 0), span(micros))
	}
	if at.Type.Kind == types.KindTimestamp {
		micros, moment = at.Args[0], func(micros *logical.Expr) *logical.Expr { return b.call("timestamp_micros", micros) }
	}
	long := func(n int64) *logical.Expr { return integer(types.Long, n) }
	node := filter(b.input.Plan, b.call("isnotnull", args[0]))
	start := b.call("-", micros, b.call("pmod", b.call("-", micros, long(offset)), long(slide)))
	if overlap > 1 {
		back := logical.NewColumn("back", types.Long)
		node = over(node, &logical.Generate{Collection: b.call("sequence", long(0), long((overlap-1)*slide), long(slide))}, back)
		start = b.call("-", start, back)
		node = filter(node, b.call("<", micros, b.call("+", start, long(length))))
	}
	b.setTimeWindow("window", args, node, moment(start), moment(b.call("+", start, long(length))))
}

func (a *analyzer) duration(e *logical.Expr) int64 {
	value := a.evaluate(e, "DATATYPE_MISMATCH", "the duration of a window")
	if e.Type.Kind == types.KindDayTime {
		return value.Int
	}
	interval, ok := text.ParseInterval(value.Text)
	if !ok || interval.Months != 0 {
		a.fail("CANNOT_PARSE_INTERVAL", "%q is not a duration in weeks or smaller units, such as '10 minutes'", value.Text)
	}
	return interval.Days*text.UnitSize(types.Day) + interval.Micros
}

func (a *analyzer) timeWindowColumn(in *env, term *logical.Term) *logical.Expr {
	if in.block == nil || in.block.timeWindow == nil {
		a.unsupported("window(...) that is not a grouping key or a selected column")
	}
	window := in.block.timeWindow
	if !slices.EqualFunc(window.args, a.exprs(in, term.Args), (*logical.Expr).Equal) {
		a.unsupported("more than one window(...) in a query")
	}
	return window.column
}

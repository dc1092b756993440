package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// addSessionWindow assigns each row to a session, among the rows with the same other grouping keys. A row keeps its
// session open until its time plus the gap. A row that comes after every earlier row has expired starts a new session.
func (b *block) addSessionWindow(term *logical.Term) {
	defer b.leave(b.enter(term.Site))
	in := b.newEnv(b.input, "session_window")
	args := b.exprs(in, term.Args)
	b.checkCount("session_window", len(args), 2, 2)
	keys := b.sessionKeys(in)

	at, gap := args[0], args[1]
	if at.Type.Kind != types.KindTimestampNTZ {
		at = b.cast(at, types.Timestamp)
	}
	if !gap.Type.IsInterval() {
		gap = b.explicitCast("cast", gap, types.Interval)
	}
	time := logical.NewColumn("time", at.Type)
	expiry := logical.NewColumn("expiry", at.Type)
	rows := extend(b.input.Plan, []*logical.Expr{time, expiry}, []*logical.Expr{at, b.call("+", at, gap)})
	rows = filter(rows, b.call(">", expiry, time)) // as in Spark, a row without a time or a gap is in no session

	// latest adds a column with the greatest value in a frame that starts with the partition.
	latest := func(name string, value *logical.Expr, window logical.Window, call logical.WindowCall) *logical.Expr {
		call.AggregateCall = logical.AggregateCall{Name: "max", Args: []*logical.Expr{value}}
		window.Calls = []logical.WindowCall{call}
		column := logical.NewColumn(name, at.Type)
		rows = over(rows, &window, column)
		return column
	}
	inOrder := logical.Window{PartitionBy: keys, OrderBy: []logical.SortKey{{Expr: time}}}
	earlierRows := logical.WindowCall{End: logical.FrameBound{Kind: plan.AtOffset, Rows: -1}}
	openUntil := latest("open_until", expiry, inOrder, earlierRows)
	startsAt := b.conditional([]*logical.Expr{b.call("<=", time, openUntil), null(at.Type), time})
	upToSameTime := logical.WindowCall{Range: true, End: logical.FrameBound{Kind: plan.CurrentRow}}
	start := latest("start", startsAt, inOrder, upToSameTime)
	end := latest("end", expiry, logical.Window{PartitionBy: append(slices.Clip(keys), start)}, logical.WindowCall{})
	b.setTimeWindow("session_window", args, rows, start, end)
}

// sessionKeys resolves the grouping keys other than the session. The select list has not been resolved yet,
// so a key that is a position or an alias is looked up among the list's terms.
func (b *block) sessionKeys(in *env) (keys []*logical.Expr) {
	grouping := b.clause.GroupBy
	if grouping == nil || grouping.All || grouping.Sets != nil {
		b.unsupported("session_window that is not a key of a plain GROUP BY")
	}
	for _, term := range grouping.Keys {
		if grouping.Ordinals {
			if item, isPosition := position(b.analyzer, b.clause.Items, term, "GROUP_BY_POS_OUT_OF_RANGE"); isPosition {
				term = item
			}
		}
		term = b.aliasedItem(term)
		if b.timeWindowCall(term) == nil {
			keys = append(keys, b.groupableKey(b.expr(in, term)))
		}
	}
	return keys
}

// aliasedItem is the item of the select list that a name means, if the input has no such column. Otherwise it is the term.
func (b *block) aliasedItem(term *logical.Term) *logical.Term {
	if term.Kind != logical.NameTerm || len(term.Path) > 1 {
		return term
	}
	if column, _ := b.find(b.input.Attributes, term.Path); column != nil {
		return term
	}
	for _, item := range b.clause.Items {
		if item.Kind == logical.AliasTerm && strings.EqualFold(item.Path[0], term.Path[0]) {
			return item
		}
	}
	return term
}

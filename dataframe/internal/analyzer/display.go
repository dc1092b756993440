package analyzer

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
)

const lambdaVariable = "namedlambdavariable()"

// columnName is the name that Spark gives a selected term, which has been resolved.
func (a *analyzer) columnName(term *logical.Term) string {
	inner := term
	for inner.Kind == logical.CastTerm || inner.Kind == logical.CallTerm && len(inner.Args) == 1 && isCastFunction(inner.Name) {
		inner = inner.Args[0]
	}
	switch {
	case inner.Kind == logical.NameTerm && strings.HasSuffix(a.displayNames[inner], "()"): // current_date
		return a.display(term)
	case inner.Kind == logical.AliasTerm || inner.Kind == logical.NameTerm && (inner == term || a.displayNames[inner] == ""):
		return inner.Path[len(inner.Path)-1]
	case term.Kind == logical.FieldTerm && term.Args[0].Kind == logical.NameTerm:
		return term.Name
	case pathName(inner) != "":
		return pathName(inner)
	case isTimeWindow(term):
		return strings.ToLower(term.Name)
	}
	return a.display(term)
}

func isCastFunction(name string) bool {
	return slices.Contains([]string{
		"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "date", "timestamp", "binary", "string",
	}, name)
}

func (a *analyzer) display(term *logical.Term) string {
	a.countNode()
	switch term.Kind {
	case logical.NameTerm:
		return cmp.Or(a.displayNames[term], term.Path[len(term.Path)-1])
	case logical.StarTerm:
		return cmp.Or(a.displayNames[term], "*")
	case logical.LiteralTerm:
		return a.displayLiteral(a.expr(nil, term))
	case logical.TypedTerm:
		return a.displayLiteral(a.typedLiteral(term))
	case logical.CastTerm:
		if term.Type.IsNested() {
			return a.display(term.Args[0])
		}
		return fmt.Sprintf("%s(%s AS %s)", strings.ToUpper(term.Name), a.display(term.Args[0]), strings.ToUpper(term.Type.String()))
	case logical.CaseTerm:
		return a.displayCase(term.Args)
	case logical.FieldTerm:
		return a.display(term.Args[0]) + "." + term.Name
	case logical.UpdateFieldTerm:
		return a.displayUpdate(term)
	case logical.LambdaTerm:
		return "lambdafunction(" + a.display(term.Args[0]) + strings.Repeat(", "+lambdaVariable, len(term.Path)) + ")"
	case logical.AliasTerm:
		return a.display(term.Args[0]) + " AS " + term.Path[0]
	case logical.NamedArgTerm:
		return term.Name + " => " + a.display(term.Args[0])
	case logical.SortTerm:
		return a.displayOrder([]*logical.Term{term})
	case logical.SubqueryTerm:
		return "scalarsubquery(" + a.displayNames[term] + ")"
	case logical.ExistsTerm:
		return "exists(" + a.displayNames[term] + ")"
	case logical.InQueryTerm:
		return "(" + a.displayAll(term.Args, ", ") + " IN (listquery(" + a.displayNames[term] + ")))"
	}
	if f := a.pythonFunction(term); f != nil {
		return a.displayPython(f, term) + a.displayModifiers(term)
	}
	return a.displayCall(term) + a.displayModifiers(term)
}

func (a *analyzer) displayAll(terms []*logical.Term, separator string) string {
	shown := make([]string, len(terms))
	for i, term := range terms {
		shown[i] = a.display(term)
	}
	return strings.Join(shown, separator)
}

func (a *analyzer) displayLiteral(e *logical.Expr) string {
	if e.Value.Null {
		return "NULL"
	}
	rendered := text.Value(e.Type, *e.Value, a.Functions.Zone)
	switch e.Type.Kind {
	case types.KindDate, types.KindTimestamp, types.KindTimestampNTZ:
		return strings.ToUpper(e.Type.String()) + " '" + rendered + "'"
	case types.KindBinary:
		return "X'" + strings.ToUpper(hex.EncodeToString([]byte(rendered))) + "'"
	}
	return rendered
}

func (a *analyzer) displayCase(args []*logical.Term) string {
	shown := "CASE"
	for ; len(args) > 1; args = args[2:] {
		shown += " WHEN " + a.display(args[0]) + " THEN " + a.display(args[1])
	}
	if len(args) > 0 {
		shown += " ELSE " + a.display(args[0])
	}
	return shown + " END"
}

func (a *analyzer) displayModifiers(term *logical.Term) (shown string) {
	if term.Within != nil {
		shown += " WITHIN GROUP (ORDER BY " + a.displayWithin(term) + ")"
	}
	if term.Filter != nil {
		shown += " FILTER (WHERE " + a.display(term.Filter) + ")"
	}
	if term.Over != nil {
		shown += " OVER (" + a.displayWindow(term, a.specs[term]) + ")"
	}
	return shown
}

func (a *analyzer) displayOrder(keys []*logical.Term) string {
	shown := make([]string, len(keys))
	for i, key := range keys {
		direction, nulls := " ASC", " NULLS FIRST"
		if key.Descending {
			direction = " DESC"
		}
		if key.NullsLast {
			nulls = " NULLS LAST"
		}
		shown[i] = a.display(unsorted(key)) + direction + nulls
	}
	return strings.Join(shown, ", ")
}

func (a *analyzer) displayWindow(call *logical.Term, spec *logical.WindowSpec) (shown string) {
	if len(spec.PartitionBy) > 0 {
		shown += "PARTITION BY " + a.displayAll(spec.PartitionBy, ", ") + " "
	}
	if len(spec.OrderBy) > 0 {
		shown += "ORDER BY " + a.displayOrder(spec.OrderBy) + " "
	}
	frame, function := spec.Frame, strings.ToLower(call.Name)
	if function == "lag" || function == "lead" {
		offset := "1"
		if len(call.Args) > 1 {
			offset = a.display(call.Args[1])
		}
		if function == "lag" {
			offset = strings.TrimPrefix("-"+offset, "--")
		}
		return fmt.Sprintf("%sROWS BETWEEN %s FOLLOWING AND %[2]s FOLLOWING", shown, offset)
	}
	if frame == nil {
		ordered := len(spec.OrderBy) > 0
		frame = &logical.Frame{
			Range: ordered && (!isWindowFunction(function) || function == "cume_dist" || function == "nth_value"),
			Start: logical.Bound{Unbounded: true, Preceding: true}, End: logical.Bound{Unbounded: !ordered},
		}
	}
	bound := func(b logical.Bound) string {
		switch {
		case b.Unbounded && b.Preceding:
			return "UNBOUNDED PRECEDING"
		case b.Unbounded:
			return "UNBOUNDED FOLLOWING"
		case b.Offset == nil:
			return "CURRENT ROW"
		case b.Preceding:
			return a.display(b.Offset) + " PRECEDING"
		}
		return a.display(b.Offset) + " FOLLOWING"
	}
	unit := "ROWS"
	if frame.Range {
		unit = "RANGE"
	}
	return shown + unit + " BETWEEN " + bound(frame.Start) + " AND " + bound(frame.End)
}

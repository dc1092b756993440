package jdbc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/database"
	"github.com/shoal-engine/shoal/physical/plan"
)

const externalLabel = "database"

// External is the operator that reads a database's rows.
func External(source *database.Source) *plan.External { return external(source, externalLabel, nil) }

// external takes the conditions that the source has been narrowed by so far, for the label.
func external(source *database.Source, label string, earlier []string) *plan.External {
	op := &plan.External{Label: label, Parts: source.Parts(), Read: source.Read}
	if !source.CanNarrow() {
		return op
	}
	op.Narrow = func(columns []int, conditions []*plan.Expr) *plan.External {
		tests := slices.DeleteFunc(translateAll(source, conditions), func(test string) bool { return test == "" })
		narrowed, all := source.Narrow(columns, strings.Join(tests, " AND ")), slices.Concat(earlier, tests)
		label := externalLabel + " [" + strings.Join(narrowed.Schema.Names(), ", ") + "]"
		if len(all) > 0 {
			label += fmt.Sprintf(" where %.200s", strings.Join(all, " AND "))
		}
		return external(narrowed, label, all)
	}
	return op
}

func translateAll(source *database.Source, conditions []*plan.Expr) (tests []string) {
	for _, condition := range conditions {
		tests = append(tests, translate(source, condition))
	}
	return tests
}

// mirrored gives the comparison that means the same when its operands change places.
var mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

var nullTests = map[string]string{"isnull": "IS NULL", "isnotnull": "IS NOT NULL"}

// translate writes a condition that compares columns with constants in PostgreSQL's SQL. For any other it gives "".
func translate(source *database.Source, e *plan.Expr) string {
	if e.Kind == plan.And || e.Kind == plan.Or {
		tests := translateAll(source, e.Args)
		if slices.Contains(tests, "") {
			return ""
		} else if e.Kind == plan.And {
			return "(" + strings.Join(tests, " AND ") + ")"
		}
		return "(" + strings.Join(tests, " OR ") + ")"
	}
	operator, args := e.Name, e.Args
	isComparison := e.Kind == plan.Call && mirrored[operator] != ""
	if isComparison && args[0].Kind == plan.Literal {
		operator, args = mirrored[operator], []*plan.Expr{args[1], args[0]}
	}
	if len(args) == 0 {
		return ""
	}
	switch column, t := columnOf(args[0]), args[0].Type; {
	case column < 0:
		return ""
	case e.Kind == plan.In && len(e.Value.Items) > 0:
		return source.Comparison(column, "IN", t, e.Value.Items...)
	case e.Kind == plan.Call && nullTests[operator] != "":
		return source.Comparison(column, nullTests[operator], types.Null)
	case isComparison && args[1].Kind == plan.Literal:
		return source.Comparison(column, operator, args[1].Type, *args[1].Value)
	}
	return ""
}

// columnOf is the position of the column whose value an expression has, or -1.
func columnOf(e *plan.Expr) int {
	if e.Kind == plan.Cast && e.Args[0].Type.IsIntegral() && e.Type.Kind == types.KindLong {
		e = e.Args[0]
	}
	if e.Kind != plan.Column {
		return -1
	}
	return e.Index
}

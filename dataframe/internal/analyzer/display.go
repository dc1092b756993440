package analyzer

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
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
		return "*"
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

// defaultArgs are the arguments that Spark shows though they were left out, by the number that were given.
var defaultArgs = map[string][]string{
	"round": {1: "0"}, "bround": {1: "0"}, "substring": {2: "2147483647"}, "substr": {2: "2147483647"}, "split": {2: "-1"},
	"lag": {1: "1, NULL", 2: "NULL"}, "lead": {1: "1, NULL", 2: "NULL"}, "regexp_replace": {3: "1"}, "regexp_extract": {2: "1"},
	"regexp_extract_all": {2: "1"}, "sort_array": {1: "true"}, "lpad": {2: " "}, "rpad": {2: " "}, "locate": {2: "1"},
	"position": {2: "1"}, "percentile": {2: "1"}, "percentile_approx": {2: "10000"}, "approx_percentile": {2: "10000"},
	"months_between": {2: "true"}, "replace": {2: ""}, "overlay": {3: "-1"}, "listagg": {1: "NULL"}, "string_agg": {1: "NULL"},
	"from_unixtime": {1: "yyyy-MM-dd HH:mm:ss"}, "unix_timestamp": {1: "yyyy-MM-dd HH:mm:ss"}, "str_to_map": {1: ",, :", 2: ":"},
}

func (a *analyzer) displayCall(term *logical.Term) string {
	name, args := strings.ToLower(term.Name), term.Args
	arg := func(i int) string { return a.display(args[i]) }
	switch name {
	case "+", "-", "*", "/", "%", "div", "=", "<", "<=", ">", ">=", "<=>", "&", "|", "^", "<<", ">>", ">>>":
		return "(" + a.displayAll(args, " "+name+" ") + ")"
	case "and", "or":
		var shown strings.Builder
		all := operands(term)
		shown.WriteString(strings.Repeat("(", len(all)-1) + a.display(all[0]))
		for _, operand := range all[1:] {
			shown.WriteString(" " + strings.ToUpper(name) + " " + a.display(operand) + ")")
		}
		return shown.String()
	case "!=":
		return "(NOT (" + a.displayAll(args, " = ") + "))"
	case "not":
		return "(NOT " + arg(0) + ")"
	case "negative":
		return "(- " + arg(0) + ")"
	case "positive":
		return "(+ " + arg(0) + ")"
	case "~":
		return "~" + arg(0)
	case "isnull":
		return "(" + arg(0) + " IS NULL)"
	case "isnotnull":
		return "(" + arg(0) + " IS NOT NULL)"
	case "in":
		return "(" + arg(0) + " IN (" + a.displayAll(args[1:], ", ") + "))"
	case "like":
		return a.displayAll(args[:2], " LIKE ")
	case "getitem":
		if field, isField := a.displayNames[term]; isField {
			return arg(0) + "." + field
		}
		return arg(0) + "[" + arg(1) + "]"
	case "if":
		return "(IF(" + a.displayAll(args, ", ") + "))"
	case "extract":
		return "extract(" + a.displayAll(args, " FROM ") + ")"
	case "count":
		if !term.Distinct && args[0].Kind == logical.StarTerm && isCountOfRows(args) {
			return "count(1)"
		}
	case "trim", "ltrim", "rtrim":
		side := map[string]string{"trim": "BOTH", "ltrim": "LEADING", "rtrim": "TRAILING"}[name]
		if len(args) == 2 {
			return "TRIM(" + side + " " + a.displayAll(args, " FROM ") + ")"
		}
	case "first", "last", "first_value", "last_value", "any_value":
		args = args[:1]
	case "variant_get", "try_variant_get":
		args = args[:2]
	case sql.PathOperator:
		return a.displayPath(term)
	case "log":
		name = "LOG"
		if len(args) == 1 {
			return "LOG(E(), " + arg(0) + ")"
		}
	case "current_database":
		name = "current_schema"
	case "array_agg":
		name = "collect_list"
	case "rank", "dense_rank", "percent_rank", "rlike", "sqrt", "exp",
		"log10", "log2", "log1p", "expm1", "ceil", "floor", "cbrt", "pi", "e",
		"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh",
		"tanh", "degrees", "radians", "signum", "hypot", "power", "cot":
		name = strings.ToUpper(name)
	}
	shown := a.displayAll(args, ", ")
	if isCastFunction(name) {
		return shown
	}
	if defaults := defaultArgs[name]; len(args) < len(defaults) && len(args) > 0 {
		shown += ", " + defaults[len(args)]
	}
	if term.Distinct {
		shown = "DISTINCT " + shown
	}
	return name + "(" + shown + ")"
}

func (a *analyzer) displayModifiers(term *logical.Term) (shown string) {
	if term.Within != nil {
		shown += " WITHIN GROUP (ORDER BY " + strings.NewReplacer(" ASC NULLS FIRST",
			"", " NULLS LAST", "").Replace(a.displayOrder(term.Within)) + ")"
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

package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
)

// Spark names a column after the expression that it made of a call, which is not always the call as it was written.
// The tables here hold the differences.

// shownNames has the functions that Spark shows under another name.
var shownNames = map[string]string{
	"array_agg": "collect_list", "curdate": "current_date", "current_database": "current_schema", "dateadd": "date_add",
	"random": "rand", "to_varchar": "to_char",
}

// shownInCapitals lists the functions whose names Spark shows in upper case.
var shownInCapitals = strings.Fields(`acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot csc degrees dense_rank e exp expm1 hypot
	log log10 log1p log2 percent_rank pi power radians rank regexp regexp_like rlike sec signum sin sinh spark_partition_id sqrt tan tanh`)

// mostShown is how many arguments Spark shows, for the functions of which it hides some.
var mostShown = map[string]int{
	"uuid": 0, "rank": 0, "dense_rank": 0, "percent_rank": 0,
	"any_value": 1, "approx_count_distinct": 1, "first": 1, "first_value": 1, "last": 1, "last_value": 1, "mode": 1, "shuffle": 1,
	"from_csv": 1, "from_json": 1, "schema_of_csv": 1, "schema_of_json": 1, "to_csv": 1, "to_json": 1,
	"ilike": 2, "nth_value": 2, "variant_get": 2, "try_variant_get": 2, "lag": 3, "lead": 3, "try_make_timestamp": 6,
}

const (
	shownPattern   = "yyyy-MM-dd HH:mm:ss"
	shownSeconds   = "0.000000"
	shownParsedMap = "entries"
)

// These are the lambdas that Spark supplies. An _ stands for a parameter.
var (
	shownIdentity   = strings.ReplaceAll("lambdafunction(_, _)", "_", lambdaVariable)
	shownComparator = strings.ReplaceAll("lambdafunction((IF(((_ IS NULL) AND (_ IS NULL)), 0, (IF((_ IS NULL), 1, (IF((_ IS NULL), -1, "+
		"(IF((_ < _), -1, (IF((_ > _), 1, 0)))))))))), _, _)", "_", lambdaVariable)
)

// defaultArgs has, by position, the arguments that Spark shows though they were left out.
var defaultArgs = map[string][]string{
	"aes_decrypt": {2: "GCM", "DEFAULT", ""}, "try_aes_decrypt": {2: "GCM", "DEFAULT", ""}, "aes_encrypt": {2: "GCM", "DEFAULT", "", ""},
	"aggregate": {3: shownIdentity}, "reduce": {3: shownIdentity}, "array_sort": {1: shownComparator}, "sort_array": {1: "true"},
	"round": {1: "0"}, "bround": {1: "0"}, "lag": {1: "1", "NULL"}, "lead": {1: "1", "NULL"},
	"percentile": {2: "1"}, "percentile_approx": {2: "10000"}, "approx_percentile": {2: "10000"},
	"listagg": {1: "NULL"}, "string_agg": {1: "NULL"},

	"locate": {2: "1"}, "position": {2: "1"}, "lpad": {2: " "}, "rpad": {2: " "}, "mask": {1: "X", "x", "n", "NULL"},
	"overlay": {3: "-1"}, "replace": {2: ""}, "sentences": {1: "", ""}, "split": {2: "-1"}, "str_to_map": {1: ",", ":"},
	"substr": {2: "2147483647"}, "substring": {2: "2147483647"},
	"regexp_extract": {2: "1"}, "regexp_extract_all": {2: "1"}, "regexp_instr": {2: "0"}, "regexp_replace": {3: "1"},

	"from_unixtime": {1: shownPattern}, "to_unix_timestamp": {1: shownPattern}, "unix_timestamp": {"current_timestamp()", shownPattern},
	"months_between": {2: "true"}, "make_ym_interval": {"0", "0"}, "make_dt_interval": {"0", "0", "0", shownSeconds},
	"make_interval": {"0", "0", "0", "0", "0", "0", shownSeconds}, "try_make_interval": {"0", "0", "0", "0", "0", "0", shownSeconds},
}

// isMadeUpName reports whether a column's name looks like that of a call without an alias.
func isMadeUpName(name string) bool {
	return strings.Contains(name, "(") || strings.Contains(name, " LIKE ") || name == shownParsedMap
}

func (a *analyzer) displayCall(term *logical.Term) string {
	name := strings.ToLower(term.Name)
	switch name {
	case "and", "or":
		return a.displayChain(term)
	case sql.PathOperator:
		return a.displayPath(term)
	}
	args := make([]string, len(term.Args))
	for i, arg := range term.Args {
		args[i] = a.display(arg)
	}
	if term.Go != nil {
		return term.Go.Name + "(" + strings.Join(args, ", ") + ")"
	}
	if a.definedFunction(name) != nil || a.Functions.User[name] != nil {
		return name + "(" + strings.Join(args, ", ") + ")"
	}
	if field, isField := a.displayNames[term]; isField && name == "getitem" {
		return args[0] + "." + field
	}
	if shown, isOperator := displayOperator(name, args); isOperator {
		return shown
	}
	if shown, isSpecial := displaySpecial(name, term, args); isSpecial {
		return shown
	}
	return displayFunction(name, term, args)
}

// displayChain shows ANDs or ORs, nested to the left.
func (a *analyzer) displayChain(term *logical.Term) string {
	var shown strings.Builder
	all := operands(term)
	shown.WriteString(strings.Repeat("(", len(all)-1) + a.display(all[0]))
	for _, operand := range all[1:] {
		shown.WriteString(" " + strings.ToUpper(term.Name) + " " + a.display(operand) + ")")
	}
	return shown.String()
}

func displayOperator(name string, args []string) (string, bool) {
	switch name {
	case "+", "-", "*", "/", "%", "div", "=", "<", "<=", ">", ">=", "<=>", "&", "|", "^", "<<", ">>", ">>>":
		if len(args) == 1 {
			return "(" + name + " " + args[0] + ")", true
		}
		return "(" + strings.Join(args, " "+name+" ") + ")", true
	case "!=":
		return "(NOT (" + strings.Join(args, " = ") + "))", true
	case "not":
		return "(NOT " + args[0] + ")", true
	case "positive":
		return "(+ " + args[0] + ")", true
	case "~":
		return "~" + args[0], true
	case "isnull":
		return "(" + args[0] + " IS NULL)", true
	case "isnotnull":
		return "(" + args[0] + " IS NOT NULL)", true
	case "in":
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))", true
	case "like":
		if len(args) > 2 && args[2] != `\` {
			return args[0] + " LIKE " + args[1] + " ESCAPE '" + args[2] + "'", true
		}
		return args[0] + " LIKE " + args[1], true
	case "getitem":
		return args[0] + "[" + args[1] + "]", true
	}
	return "", false
}

// displaySpecial shows the calls that have a form of their own.
func displaySpecial(name string, term *logical.Term, args []string) (string, bool) {
	listed, from := strings.Join(args, ", "), strings.Join(args, " FROM ")
	switch name {
	case "if":
		return "(IF(" + listed + "))", true
	case "extract", "datepart":
		return name + "(" + from + ")", true
	case "count":
		return "count(1)", !term.Distinct && term.Args[0].Kind == logical.StarTerm && isCountOfRows(term.Args)
	case "trim", "ltrim", "rtrim":
		side := map[string]string{"trim": "BOTH", "ltrim": "LEADING", "rtrim": "TRAILING"}[name]
		return "TRIM(" + side + " " + from + ")", len(args) == 2
	case "ceil", "floor":
		return strings.ToUpper(name) + "(" + listed + ")", len(args) == 1
	case "log":
		return "LOG(E(), " + listed + ")", len(args) == 1
	case "convert_timezone":
		return name + "(current_timezone(), " + listed + ")", len(args) == 2
	case "assert_true":
		return name + "(" + listed + ", '" + listed + "' is not true!)", len(args) == 1
	case "from_json":
		return shownParsedMap, strings.HasPrefix(strings.ToUpper(args[1]), "MAP<")
	case "mode":
		if len(args) == 2 && args[1] == "true" {
			return "mode() WITHIN GROUP (ORDER BY " + args[0] + " DESC)", true
		}
	case "nth_value":
		return name + "(" + args[0] + ", " + args[1] + ") ignore nulls", term.IgnoreNulls || len(args) > 2 && args[2] == "true"
	}
	return listed, isCastFunction(name)
}

func displayFunction(name string, term *logical.Term, args []string) string {
	if most, hidesSome := mostShown[name]; hidesSome {
		args = args[:min(most, len(args))]
	}
	for defaults := defaultArgs[name]; len(args) < len(defaults); {
		args = append(args, defaults[len(args)])
	}
	if slices.Contains(shownInCapitals, name) {
		name = strings.ToUpper(name)
	} else if name == "string_agg" && term.Within != nil {
		name = "listagg"
	}
	shown := strings.Join(args, ", ")
	if term.Distinct {
		shown = "DISTINCT " + shown
	}
	return cmp.Or(shownNames[name], name) + "(" + shown + ")"
}

// displayWithin shows the order of an aggregate's rows.
func (a *analyzer) displayWithin(term *logical.Term) string {
	switch key := term.Within[0]; strings.ToLower(term.Name) {
	case "listagg", "string_agg":
		return a.displayOrder(term.Within)
	case "mode": // Spark shows the opposite direction.
		if key.Descending {
			return a.display(unsorted(key))
		}
		return a.display(unsorted(key)) + " DESC"
	}
	return strings.NewReplacer(" ASC NULLS FIRST", "", " NULLS LAST", "").Replace(a.displayOrder(term.Within))
}

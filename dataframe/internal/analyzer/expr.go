package analyzer

import (
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

func (a *analyzer) expr(in *env, term *logical.Term) *logical.Expr {
	if term.Kind == logical.LiteralTerm {
		return &logical.Expr{Kind: logical.Literal, Type: term.Type, Value: term.Value}
	}
	defer a.leave(a.enter(term.Site))
	switch term.Kind {
	case logical.NameTerm:
		return a.name(in, term)
	case logical.TypedTerm:
		return a.typedLiteral(term)
	case logical.CallTerm:
		if f := a.pythonFunction(term); f != nil {
			return a.pythonCall(in, f, term)
		}
		return a.callTerm(in, term)
	case logical.CastTerm:
		return a.explicitCast(term.Name, a.expr(in, term.Args[0]), term.Type)
	case logical.CaseTerm:
		return a.caseTerm(in, term.Args)
	case logical.FieldTerm:
		return a.field(a.expr(in, term.Args[0]), term.Name)
	case logical.UpdateFieldTerm:
		return a.updateFieldTerm(in, term)
	case logical.AliasTerm:
		return a.expr(in, term.Args[0])
	case logical.SubqueryTerm, logical.ExistsTerm, logical.InQueryTerm:
		return a.subquery(in, term)
	case logical.StarTerm:
		a.fail("INVALID_USAGE_OF_STAR_OR_REGEX", "* cannot stand here, in %s", in.clause)
	case logical.LambdaTerm:
		a.fail("INVALID_LAMBDA_FUNCTION_CALL", "a lambda can only be an argument of a higher-order function")
	case logical.TableTerm:
		a.fail("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "only a Python table function can take a table as an argument")
	case logical.NamedArgTerm:
		a.fail("NAMED_PARAMETERS_NOT_SUPPORTED", "the argument %q cannot be passed by name here", term.Name)
	}
	a.unsupported("a sort order in %s", in.clause)
	return nil
}

func (a *analyzer) exprs(in *env, terms []*logical.Term) []*logical.Expr {
	exprs := make([]*logical.Expr, len(terms))
	for i, term := range terms {
		exprs[i] = a.expr(in, term)
	}
	return exprs
}

// exprsWithStars resolves terms like exprs, and expands each star into its columns.
func (a *analyzer) exprsWithStars(in *env, terms []*logical.Term) []*logical.Expr {
	var exprs []*logical.Expr
	for _, term := range terms {
		if term.Kind != logical.StarTerm {
			exprs = append(exprs, a.expr(in, term))
			continue
		}
		for _, item := range a.starArgs(in, term) {
			exprs = append(exprs, item.expr)
		}
	}
	return exprs
}

// starArgs expands a star among a call's arguments, where the call's name shows the columns.
func (a *analyzer) starArgs(in *env, term *logical.Term) []named {
	items := a.star(in, term)
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.name
	}
	a.displayNames[term] = strings.Join(names, ", ")
	return items
}

// condition resolves a term that must be a boolean.
func (a *analyzer) condition(in *env, term *logical.Term) *logical.Expr {
	defer a.leave(a.enter(term.Site))
	e, class := a.expr(in, term), "DATATYPE_MISMATCH"
	if in.clause == joinCondition {
		class = "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE"
	}
	if e.Type.Kind != types.KindBoolean {
		a.fail(class, "%s needs a boolean, but was given %s", in.clause, e.Type)
	}
	return e
}

func (a *analyzer) boolean(e *logical.Expr, user string) *logical.Expr {
	if kind := e.Type.Kind; kind != types.KindBoolean && kind != types.KindNull && kind != types.KindString {
		a.fail("DATATYPE_MISMATCH", "%s needs a boolean, but was given %s", user, e.Type)
	}
	return a.cast(e, types.Boolean)
}

func (a *analyzer) sortKey(in *env, term *logical.Term) logical.SortKey {
	key := logical.SortKey{Descending: term.Descending, NullsLast: term.NullsLast}
	key.Expr = a.orderable(a.expr(in, unsorted(term)))
	return key
}

func (a *analyzer) sortKeys(in *env, terms []*logical.Term) []logical.SortKey {
	keys := make([]logical.SortKey, len(terms))
	for i, term := range terms {
		keys[i] = a.sortKey(in, term)
	}
	return keys
}

func unsorted(term *logical.Term) *logical.Term {
	if term.Kind == logical.SortTerm {
		return term.Args[0]
	}
	return term
}

func unaliased(term *logical.Term) *logical.Term {
	for term.Kind == logical.AliasTerm {
		term = term.Args[0]
	}
	return term
}

func (a *analyzer) orderable(e *logical.Expr) *logical.Expr {
	if !function.Orderable(e.Type) {
		a.fail("DATATYPE_MISMATCH", "cannot order values of type %s", e.Type)
	}
	return e
}

func stringLiteral(s string) *logical.Expr {
	return logical.NewLiteral(types.String, vector.Value{Text: s})
}

func integer(t types.Type, n int64) *logical.Expr { return logical.NewLiteral(t, vector.Value{Int: n}) }

func double(f float64) *logical.Expr { return logical.NewLiteral(types.Double, vector.Value{Float: f}) }

func null(t types.Type) *logical.Expr { return logical.NewLiteral(t, vector.Null) }

// resolveSpecialDatetime replaces Spark's special values (epoch, now, today, yesterday and tomorrow) with the date or
// time that they stand for. It returns other text unchanged.
func (a *analyzer) resolveSpecialDatetime(moment string) string {
	now := time.UnixMicro(a.Functions.Now).In(a.Functions.Zone)
	switch word := strings.ToLower(strings.TrimSpace(moment)); word {
	case "epoch":
		return "1970-01-01 00:00:00Z"
	case "now":
		a.UsedClockLiteral = true
		return now.Format("2006-01-02 15:04:05.999999Z07:00")
	case "yesterday", "today", "tomorrow":
		a.UsedClockLiteral = true
		return now.AddDate(0, 0, slices.Index([]string{"yesterday", "today", "tomorrow"}, word)-1).Format(time.DateOnly)
	}
	return moment
}

func (a *analyzer) typedLiteral(term *logical.Term) *logical.Expr {
	out := vector.New(term.Type, 1)
	parse := text.Parser(term.Type, a.Functions.Zone)
	if parse == nil || !parse([]byte(a.resolveSpecialDatetime(term.Name)), out, 0) {
		a.fail("INVALID_TYPED_LITERAL", "%q is not a valid %s", term.Name, term.Type)
	}
	return logical.NewLiteral(term.Type, out.Value(0))
}

func (a *analyzer) caseTerm(in *env, terms []*logical.Term) *logical.Expr {
	subject := subjectOf(terms)
	if subject == nil {
		return a.conditional(a.exprs(in, terms))
	}
	value, args := a.expr(in, subject), make([]*logical.Expr, len(terms))
	for i, term := range terms {
		if isCondition(i, terms) {
			term = term.Args[1]
		}
		args[i] = a.expr(in, term)
	}
	return a.let(value, func(value *logical.Expr) *logical.Expr {
		branches := slices.Clone(args)
		for i := 0; isCondition(i, args); i += 2 {
			branches[i] = a.call("=", value, args[i])
		}
		return a.conditional(branches)
	})
}

// subjectOf finds the x of CASE x WHEN, which the parser has put in each condition.
func subjectOf(terms []*logical.Term) (subject *logical.Term) {
	for i := 0; isCondition(i, terms); i += 2 {
		if t := terms[i]; t.Kind != logical.CallTerm || t.Name != "=" || len(t.Args) != 2 || i > 0 && t.Args[0] != subject {
			return nil
		}
		subject = terms[i].Args[0]
	}
	return subject
}

func isCondition[T any](i int, parts []T) bool { return i%2 == 0 && i < len(parts)-1 }

// conditional makes a CASE from conditions and results in turn, and perhaps an else.
func (a *analyzer) conditional(args []*logical.Expr) *logical.Expr {
	if len(args)%2 == 0 {
		args = append(args, null(types.Null))
	}
	result := types.Null
	for i, arg := range args {
		if !isCondition(i, args) {
			result = a.commonType(function.CommonType, result, arg.Type, "the branches of a condition")
		}
	}
	for i, arg := range args {
		switch {
		case !isCondition(i, args):
			args[i] = a.cast(arg, result)
		case arg.Type.Kind == types.KindString:
			a.fail("DATATYPE_MISMATCH", "a condition needs a boolean, but was given a string")
		default:
			args[i] = a.boolean(arg, "a condition")
		}
	}
	return &logical.Expr{Kind: logical.Case, Type: result, Args: args}
}

func (a *analyzer) coalesce(args ...*logical.Expr) *logical.Expr {
	args = a.unify(function.CommonType, args, "coalesce")
	if len(args) == 1 {
		return args[0]
	}
	return &logical.Expr{Kind: logical.Coalesce, Type: args[0].Type, Args: args}
}

func (a *analyzer) connective(kind logical.Kind, args []*logical.Expr) *logical.Expr {
	for i, arg := range args {
		args[i] = a.boolean(arg, "AND or OR")
	}
	if len(args) == 1 {
		return args[0]
	}
	return &logical.Expr{Kind: kind, Type: types.Boolean, Args: args}
}

// in tests the first of args against the others: the constants as one set, and the rest one by one.
func (a *analyzer) in(args []*logical.Expr) *logical.Expr {
	args = a.unify(commonTypeByPosition, a.padAlike(args), "IN")
	return a.let(a.orderable(args[0]), func(value *logical.Expr) *logical.Expr {
		var set []vector.Value
		var tests []*logical.Expr
		for _, item := range args[1:] {
			item = a.fold(item)
			if item.Kind == logical.Literal {
				set = append(set, *item.Value)
			} else {
				tests = append(tests, a.call("=", value, item))
			}
		}
		if len(set) > 0 {
			tests = slices.Insert(tests, 0,
				&logical.Expr{Kind: logical.In, Type: types.Boolean, Value: &vector.Value{Items: set}, Args: []*logical.Expr{value}})
		} else if len(tests) == 0 {
			return logical.NewBool(false)
		}
		return a.connective(logical.Or, tests)
	})
}

// maxRepeated is the most nodes that a rewrite repeats; nesting would otherwise double a term at each level.
const maxRepeated = 200

// let builds an expression that uses value more than once. If value is volatile or large, it is bound to a lambda's
// parameter, so that it is computed only once.
func (a *analyzer) let(value *logical.Expr, body func(*logical.Expr) *logical.Expr) *logical.Expr {
	size := 0
	isLarge := value.Contains(func(*logical.Expr) bool {
		size++
		return size > maxRepeated
	})
	if !isLarge && !value.IsVolatile(a.Functions) {
		return body(value)
	}
	variable := &logical.Expr{Kind: logical.Variable, Type: value.Type, Name: "value", ID: logical.NewID()}
	result := body(variable)
	if result.Contains((*logical.Expr).IsSubquery) {
		return body(value)
	}
	lambda := &logical.Expr{Kind: logical.Lambda, Type: result.Type, Args: []*logical.Expr{result, variable}}
	return a.call("getitem", a.call("transform", a.call("array", value), lambda), integer(types.Int, 0))
}

func (a *analyzer) subquery(in *env, term *logical.Term) *logical.Expr {
	values := a.exprs(in, term.Args)
	outer := a.outer
	a.outer, a.hasSubplans = in, true
	subquery := exactPlan(a.query(term.Query))
	a.outer, a.displayNames[term] = outer, strings.Join(namesOf(subquery.OuterColumns()), ", ")
	switch columns := subquery.Columns; {
	case term.Kind == logical.ExistsTerm:
		return &logical.Expr{Kind: logical.Exists, Type: types.Boolean, Plan: subquery}
	case term.Kind == logical.SubqueryTerm && len(columns) != 1:
		a.fail("INVALID_SUBQUERY_EXPRESSION", "a subquery that stands for a value must have one column, but this has %d", len(columns))
	case term.Kind == logical.SubqueryTerm:
		return &logical.Expr{Kind: logical.ScalarSubquery, Type: columns[0].Type, Plan: subquery}
	case len(columns) == 1 && len(values) > 1 && columns[0].Type.Kind == types.KindStruct:
		values = []*logical.Expr{a.expr(in, logical.Apply("struct", term.Args...))}
	case len(columns) != len(values):
		a.fail("DATATYPE_MISMATCH", "IN has %d values on its left, but its subquery has %d columns", len(values), len(columns))
	}
	columns := slices.Clone(subquery.Columns)
	for i := range values {
		pair := a.unify(commonTypeByPosition, []*logical.Expr{values[i], columns[i]}, "IN")
		values[i], columns[i] = a.orderable(pair[0]), pair[1]
	}
	return &logical.Expr{Kind: logical.InSubquery, Type: types.Boolean, Args: values, Plan: projectTo(subquery, columns)}
}

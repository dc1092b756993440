package connect

import (
	"cmp"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// term translates an expression.
func (t *translator) term(expression *pb.Expression) *logical.Term {
	switch e := expression.GetExprType().(type) {
	case *pb.Expression_Literal_:
		return literal(e.Literal)
	case *pb.Expression_UnresolvedAttribute_:
		return t.column(e.UnresolvedAttribute.GetUnparsedIdentifier(), e.UnresolvedAttribute.PlanId)
	case *pb.Expression_UnresolvedStar_:
		return t.column(cmp.Or(e.UnresolvedStar.GetUnparsedTarget(), "*"), e.UnresolvedStar.PlanId)
	case *pb.Expression_UnresolvedRegex_:
		matching := t.matchingColumns(e.UnresolvedRegex)
		if len(matching) != 1 {
			panic(fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "a pattern that matches %d columns cannot stand here", len(matching)))
		}
		return matching[0]
	case *pb.Expression_ExpressionString_:
		return must(sql.ParseExpr(e.ExpressionString.GetExpression()))
	case *pb.Expression_Alias_:
		return t.alias(e.Alias)
	case *pb.Expression_Cast_:
		return t.cast(e.Cast)
	case *pb.Expression_SortOrder_:
		return t.sortKey(e.SortOrder)

	case *pb.Expression_UnresolvedFunction_:
		function := e.UnresolvedFunction
		return call(function.GetFunctionName(), function.GetIsDistinct(), t.terms(function.GetArguments()))
	case *pb.Expression_CallFunction:
		return logical.Apply(e.CallFunction.GetFunctionName(), t.terms(e.CallFunction.GetArguments())...)
	case *pb.Expression_CommonInlineUserDefinedFunction:
		udf := e.CommonInlineUserDefinedFunction
		return t.pythonCall(t.pythonFunction(udf), udf.GetArguments())
	case *pb.Expression_NamedArgumentExpression:
		argument := e.NamedArgumentExpression
		return &logical.Term{Kind: logical.NamedArgTerm, Name: argument.GetKey(), Args: []*logical.Term{t.term(argument.GetValue())}}
	case *pb.Expression_LambdaFunction_:
		return t.lambda(e.LambdaFunction)
	case *pb.Expression_UnresolvedNamedLambdaVariable_:
		return lambdaVariable(e.UnresolvedNamedLambdaVariable)
	case *pb.Expression_Window_:
		return t.window(e.Window)

	case *pb.Expression_UnresolvedExtractValue_:
		return logical.Apply("getitem", t.term(e.UnresolvedExtractValue.GetChild()), t.term(e.UnresolvedExtractValue.GetExtraction()))
	case *pb.Expression_UpdateFields_:
		return t.updateField(e.UpdateFields)
	case *pb.Expression_SubqueryExpression:
		return t.subquery(e.SubqueryExpression)
	}
	panic(refused(expression, "expr_type"))
}

// terms translates a list, in which a pattern stands for any number of columns.
func (t *translator) terms(expressions []*pb.Expression) []*logical.Term {
	terms := make([]*logical.Term, 0, len(expressions))
	for _, expression := range expressions {
		if regex := expression.GetUnresolvedRegex(); regex != nil {
			terms = append(terms, t.matchingColumns(regex)...)
		} else {
			terms = append(terms, t.term(expression))
		}
	}
	return terms
}

// optionalTerm is nil for an expression that was left out.
func (t *translator) optionalTerm(expression *pb.Expression) *logical.Term {
	if expression == nil {
		return nil
	}
	return t.term(expression)
}

func (t *translator) column(name string, planID *int64) *logical.Term {
	term := sql.ParseColumn(name)
	term.Query = t.frame(planID, name)
	return term
}

func (t *translator) alias(alias *pb.Expression_Alias) *logical.Term {
	if len(alias.GetName()) == 0 {
		panic(invalid("an alias needs a name"))
	}
	term := t.term(alias.GetExpr()).As(alias.GetName()...)
	term.Metadata = alias.GetMetadata()
	return term
}

func (t *translator) cast(cast *pb.Expression_Cast) *logical.Term {
	var to types.Type
	if cast.GetType() != nil {
		to = logical.Plain(TypeOf(cast.GetType()))
	} else {
		to = must(types.Parse(cast.GetTypeStr()))
	}
	term := t.term(cast.GetExpr()).CastTo(to)
	if cast.GetEvalMode() == pb.Expression_Cast_EVAL_MODE_TRY {
		term.Name = "try_cast"
	}
	return term
}

func (t *translator) sortKey(order *pb.Expression_SortOrder) *logical.Term {
	key := ascending(t.term(order.GetChild()))
	key.Descending = order.GetDirection() == pb.Expression_SortOrder_SORT_DIRECTION_DESCENDING
	nulls := order.GetNullOrdering()
	key.NullsLast = nulls == pb.Expression_SortOrder_SORT_NULLS_LAST || key.Descending && nulls != pb.Expression_SortOrder_SORT_NULLS_FIRST
	return key
}

func (t *translator) sortKeys(order []*pb.Expression_SortOrder) (keys []*logical.Term) {
	for _, key := range order {
		keys = append(keys, t.sortKey(key))
	}
	return keys
}

func (t *translator) lambda(lambda *pb.Expression_LambdaFunction) *logical.Term {
	term := &logical.Term{Kind: logical.LambdaTerm, Args: []*logical.Term{t.term(lambda.GetFunction())}}
	for _, parameter := range lambda.GetArguments() {
		term.Path = append(term.Path, lambdaVariable(parameter).Path[0])
	}
	return term
}

func lambdaVariable(variable *pb.Expression_UnresolvedNamedLambdaVariable) *logical.Term {
	if len(variable.GetNameParts()) == 0 {
		panic(invalid("a lambda's parameter needs a name"))
	}
	return logical.Named(variable.GetNameParts()...)
}

func (t *translator) updateField(update *pb.Expression_UpdateFields) *logical.Term {
	term := &logical.Term{Kind: logical.UpdateFieldTerm, Path: sql.ParseColumn(update.GetFieldName()).Path}
	term.Args = append(term.Args, t.term(update.GetStructExpression()))
	if value := t.optionalTerm(update.GetValueExpression()); value != nil {
		term.Args = append(term.Args, value)
	}
	return term
}

var subqueryKinds = map[pb.SubqueryExpression_SubqueryType]logical.TermKind{
	pb.SubqueryExpression_SUBQUERY_TYPE_SCALAR: logical.SubqueryTerm,
	pb.SubqueryExpression_SUBQUERY_TYPE_EXISTS: logical.ExistsTerm,
	pb.SubqueryExpression_SUBQUERY_TYPE_IN:     logical.InQueryTerm,
}

func (t *translator) subquery(subquery *pb.SubqueryExpression) *logical.Term {
	if subquery.GetSubqueryType() == pb.SubqueryExpression_SUBQUERY_TYPE_TABLE_ARG {
		return t.tableArgument(subquery)
	}
	kind, known := subqueryKinds[subquery.GetSubqueryType()]
	if !known {
		panic(invalid("a subquery is of no known kind"))
	}
	values := t.terms(subquery.GetInSubqueryValues())
	if len(values) == 1 && values[0].Kind == logical.CallTerm && values[0].Name == "struct" {
		values = values[0].Args
	}
	return &logical.Term{Kind: kind, Query: t.referenced(subquery.GetPlanId()), Args: values}
}

// referenced translates the frame of a subquery. That is done where it is used, so it can name the frames around it.
func (t *translator) referenced(id int64) *logical.Query {
	relation := t.references[id]
	if relation == nil {
		panic(invalid("a subquery names the plan %d, which the request does not have or which names itself", id))
	}
	delete(t.references, id)
	defer func() { t.references[id] = relation }()
	return t.query(relation)
}

package analyzer

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/function"
)

func (a *analyzer) callTerm(in *env, term *logical.Term) *logical.Expr {
	name := strings.ToLower(term.Name)
	if term.Go != nil {
		name = a.AddGoFunction(term.Go)
	}
	if term.Over != nil {
		return a.windowCall(in, name, term)
	}
	defined := a.definedFunction(name)
	if defined == nil && a.isAggregate(name, term) {
		return a.aggregate(in, name, term)
	}
	if term.Distinct || term.Filter != nil || term.Within != nil || term.IgnoreNulls && !isWindowFunction(name) {
		a.fail("INVALID_SQL_SYNTAX", "%s is not an aggregate, so it takes no DISTINCT, FILTER, WITHIN GROUP or IGNORE NULLS", name)
	}
	if a.persistent && defined == nil && a.Functions.User[name] != nil {
		a.failTemporaryFunction(name)
	}
	if defined != nil {
		return a.sqlFunction(in, defined, term)
	}
	if a.Functions.User[name] == nil {
		if rewritten := a.rewrite(in, name, term); rewritten != nil {
			return rewritten
		}
	}
	f := a.function(name)
	if f.Lambda != nil {
		return a.call(name, a.higherOrderArgs(in, f, term.Args)...)
	}
	args := a.exprsWithStars(in, term.Args)
	if f.Volatile {
		if params := f.Parameters(); len(params) == len(args)+1 && params[len(args)].Name == "seed" {
			args = append(args, a.newSeed())
		}
	}
	return a.call(name, args...)
}

func (a *analyzer) function(name string) *function.Function {
	f := a.Functions.Lookup(name)
	switch {
	case f != nil:
	case isWindowFunction(name):
		a.fail("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "%s needs an OVER clause", name)
	case isGenerator(name):
		a.fail("UNSUPPORTED_GENERATOR",
			"%s makes rows, so it must be a whole item of a select list, or stand in FROM or LATERAL VIEW", name)
	default:
		a.refuseUnsupported(name)
		a.fail("UNRESOLVED_ROUTINE", "no function %q%s", name, fault.DidYouMean(name, append(FunctionNames(), a.UserFunctions()...)))
	}
	return f
}

// call applies a scalar function of the table, and coerces its arguments.
func (a *analyzer) call(name string, args ...*logical.Expr) *logical.Expr {
	if slices.Contains(comparisons, name) {
		args = a.padAlike(args)
	}
	var bound function.Scalar
	args = a.bind(args, func(known []function.Arg) (_ []types.Type, err error) {
		bound, err = a.function(name).Scalar(a.Functions, known)
		return bound.Args, err
	})
	if !a.inStoredText {
		a.check(bound.BadOption)
	}
	return logical.NewCall(name, bound.Result, args...)
}

// bind calls a function's type rule, and casts the arguments to the types that it asks for. Some rules need literals,
// so if the rule refuses the arguments it is called again with constant expressions folded.
func (a *analyzer) bind(args []*logical.Expr, rule func([]function.Arg) ([]types.Type, error)) []*logical.Expr {
	args = slices.Clone(args)
	wanted, err := rule(logical.DescribeArgs(args))
	if err != nil {
		for i, arg := range args {
			args[i] = a.fold(arg)
		}
		wanted, err = rule(logical.DescribeArgs(args))
	}
	a.check(err)
	for i, t := range wanted {
		if arg := args[i]; arg.Kind == logical.Lambda {
			args[i] = &logical.Expr{Kind: logical.Lambda, Type: t, Args: append([]*logical.Expr{a.cast(arg.Args[0], t)}, arg.Args[1:]...)}
		} else {
			args[i] = a.cast(arg, t)
		}
	}
	return args
}

func (a *analyzer) higherOrderArgs(in *env, f *function.Function, terms []*logical.Term) []*logical.Expr {
	args := make([]*logical.Expr, len(terms))
	for i, term := range terms {
		if term.Kind != logical.LambdaTerm {
			args[i] = a.expr(in, term)
			continue
		}
		params, err := f.Lambda(logical.DescribeArgs(args[:i]), len(term.Path))
		a.check(err)
		if len(params) != len(term.Path) {
			a.fail("INVALID_LAMBDA_FUNCTION_CALL", "the lambda of %s takes %d parameters, not %d", f.Name, len(params), len(term.Path))
		}
		a.checkDistinctNames(term.Path, "INVALID_LAMBDA_FUNCTION_CALL")
		parts := make([]*logical.Expr, 1+len(params))
		for j, t := range params {
			parts[1+j] = &logical.Expr{Kind: logical.Variable, Type: t, Name: term.Path[j], ID: logical.NewID()}
		}
		enclosing := in.variables
		in.variables = slices.Concat(enclosing, parts[1:])
		parts[0] = a.expr(in, term.Args[0])
		in.variables = enclosing
		args[i] = &logical.Expr{Kind: logical.Lambda, Type: parts[0].Type, Args: parts}
	}
	return args
}

func (a *analyzer) checkDistinctNames(names []string, class string) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			a.fail(class, "the name %q is given twice", name)
		}
		seen[strings.ToLower(name)] = true
	}
}

func (a *analyzer) checkCount(name string, given, least, most int) {
	if given < least {
		a.fail("WRONG_NUM_ARGS", "%s needs at least %d arguments, but was given %d", name, least, given)
	} else if given > most {
		a.fail("WRONG_NUM_ARGS", "%s takes at most %d arguments, but was given %d", name, most, given)
	}
}

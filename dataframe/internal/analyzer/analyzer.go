// Package analyzer turns what the user wrote into a typed plan, by Spark's rules. It resolves each name, adds the
// casts that ANSI mode implies, and lowers the language's conveniences to the few operators of package logical. It
// does so in one recursive pass, from the leaves up.
//
// Start reading at [analyzer.clause] for relations, [analyzer.expr] for expressions and [block] for SELECT.
//
// Inside the package an error unwinds the pass with a panic, as in go/parser. Each exported function recovers it, and
// returns it with its place in the user's text.
package analyzer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
)

// MaxDepth is how deeply clauses and operators may be nested, in SQL or through the Go API.
const MaxDepth = 10_000

// MaxSize is how many clauses and terms a query may have, counting each use of a view or an alias anew.
const MaxSize = 2_000_000

// analyzer holds the state of one pass over a query. Each of its methods takes an unresolved [logical.Query] or
// [logical.Term], and returns a [logical.Scope] or a [logical.Expr]. It reaches tables, views and functions through
// the statement.
//
// [run] makes a new analyzer for each pass, and only one goroutine uses it. It leaves the queries unchanged, apart
// from their cached schemas, so several statements may analyze one query at the same time.
type analyzer struct {
	*session.Statement
	outerContext

	site, goSite logical.Site // the place being analyzed, and the nearest enclosing place in a Go file
	depth, size  int
	expanding    []string // the views and functions that are being analyzed

	schemaOnly bool // no plan will run, so the cached scopes in Query.Known may be used
	metadata   bool // files offer their metadata columns
	// wantsMetadata says that the query names a metadata column, so that a pass without them does not count.
	wantsMetadata bool
	sawFiles      bool
	sawGuess      bool // some types come from a sample
	pin           *logical.Pinned
	sources       map[*logical.Source]*logical.Source // the results of Source.Resolve, which is called once for all passes
	hasSubplans   bool                                // the query has subqueries or common table expressions (CTEs)
	inStoredText  bool                                // the SQL comes from a view or a table, not from the statement
	seed          int64                               // the last that a random function was given

	// What resolving a term has found out, kept for making the default name of its column.
	displayNames map[*logical.Term]string
	specs        map[*logical.Term]*logical.WindowSpec

	shortNames map[logical.Site]string // if it is not nil, it collects the names for [ShortNames]
}

// outerContext is what a query can refer to besides its inputs. The body of a view or a function starts with an empty
// one, so that its meaning does not depend on where it is used.
type outerContext struct {
	outer      *env
	tables     *cte
	broadcast  []string // the relations that hints name
	persistent bool     // within a persistent view or function, which cannot see temporary things
}

// Analyze resolves a query.
func Analyze(st *session.Statement, query *logical.Query) (*logical.Scope, error) {
	return run(st, func(a *analyzer) *logical.Scope { return a.finish(a.query(query)) })
}

// AnalyzeView is Analyze for the query of a temporary view, which must not lead back to that view.
func AnalyzeView(st *session.Statement, name []string, query *logical.Query) (*logical.Scope, error) {
	return run(st, func(a *analyzer) *logical.Scope { return a.finish(a.view(temporaryKey(name), query, false)) })
}

// AnalyzePersistentView is Analyze for the query of a view that is to outlast the session.
func AnalyzePersistentView(st *session.Statement, name catalog.Identifier, query *logical.Query) (*logical.Scope, error) {
	return run(st, func(a *analyzer) *logical.Scope { return a.finish(a.view(persistentKey(name), query, true)) })
}

// ShortNames finds the places where a view's query names a table, a view or a stored function without its namespace.
func ShortNames(st *session.Statement, view *catalog.Entry) (map[logical.Site]string, error) {
	return run(st, func(a *analyzer) map[logical.Site]string {
		a.shortNames = map[logical.Site]string{}
		a.persistentView(view)
		return a.shortNames
	})
}

// noteName records the name at the present place for [ShortNames], unless that is inside another view or a function.
func (a *analyzer) noteName(path []string) {
	if a.shortNames != nil && len(path) == 1 && len(a.expanding) == 1 {
		a.shortNames[a.site] = path[0]
	}
}

// Schema finds a query's columns. The query remembers them, so asking after each step of a long chain is cheap.
func Schema(st *session.Statement, query *logical.Query) (types.Schema, error) {
	st.Exact = true
	return run(st, func(a *analyzer) types.Schema {
		a.schemaOnly = true
		scope := a.query(query)
		query.Known.Store(scope)
		return (&logical.Node{Columns: visibleColumns(scope)}).Schema()
	})
}

// Expr resolves a term that has no aggregate or window. A nil scope has no columns.
func Expr(st *session.Statement, term *logical.Term, scope *logical.Scope) (*logical.Expr, error) {
	return run(st, func(a *analyzer) *logical.Expr { return a.expr(a.newEnv(scope, "this place"), term) })
}

// StoredExpr is Expr for a term that a table has stored, whose options are not checked again.
func StoredExpr(st *session.Statement, term *logical.Term, scope *logical.Scope) (*logical.Expr, error) {
	return run(st, func(a *analyzer) *logical.Expr {
		a.inStoredText = true
		return a.expr(a.newEnv(scope, "this place"), term)
	})
}

// run analyzes in one pass where it can. The first pass leaves out two things that are costly and seldom needed:
// the files' metadata columns, and types found from all the rows of text files. If it reports that it lacked one, another pass has it.
func run[T any](st *session.Statement, analyze func(*analyzer) T) (T, error) {
	sources := map[*logical.Source]*logical.Source{}
	for metadata := false; ; {
		a := &analyzer{Statement: st, metadata: metadata, sources: sources, seed: st.Functions.Seed}
		a.displayNames = map[*logical.Term]string{}
		a.specs = map[*logical.Term]*logical.WindowSpec{}
		result, err := attempt(a, analyze)
		switch {
		case a.wantsMetadata && !metadata:
			metadata = true
		case err != nil && a.sawGuess && !st.Exact:
			st.Exact = true // the column or the type that the query counts on may lie beyond the sample
		default:
			return result, err
		}
	}
}

func attempt[T any](a *analyzer, analyze func(*analyzer) T) (result T, err error) {
	defer fault.Recover(&err)
	return analyze(a), nil
}

func (a *analyzer) fail(class, format string, args ...any) {
	a.check(fault.New(class, format, args...))
}

func (a *analyzer) unsupported(format string, args ...any) {
	a.check(fault.Unsupported(format, args...))
}

// check ends the analysis if there is an error.
func (a *analyzer) check(err error) {
	if err == nil {
		return
	}
	failure := fault.From(err, "FAILED_READ_FILE")
	if a.site.File == "" && a.goSite.File != "" && a.site.Line > 0 {
		failure.Site = a.goSite.String() + ", SQL " + a.site.String()
	} else if failure.Site == "" {
		failure.Site = a.site.String()
	}
	if len(a.expanding) > 0 {
		failure.Message += " (in " + a.expanding[len(a.expanding)-1] + ")"
	}
	panic(failure)
}

// place is where the analysis was before it entered a query or a term.
type place struct{ site, goSite logical.Site }

// enter records the place of a query or a term for error messages, and enforces MaxDepth and MaxSize. Pass its result
// to leave.
func (a *analyzer) enter(site logical.Site) place {
	before := place{a.site, a.goSite}
	if site.Line > 0 {
		a.site = site
		if site.File != "" {
			a.goSite = site
		}
	}
	a.depth++
	if a.depth > MaxDepth {
		a.fail("FAILED_TO_PARSE_TOO_COMPLEX", "the query is more than %d levels deep", MaxDepth)
	}
	a.countNode()
	return before
}

func (a *analyzer) countNode() {
	a.size++
	if a.size > MaxSize {
		a.fail("FAILED_TO_PARSE_TOO_COMPLEX", "the query has more than %d parts once its views and aliases are expanded", MaxSize)
	}
}

func (a *analyzer) leave(before place) {
	a.site, a.goSite, a.depth = before.site, before.goSite, a.depth-1
}

func (a *analyzer) query(q *logical.Query) *logical.Scope {
	if known := q.Known.Load(); known != nil && a.schemaOnly && a.outer == nil && a.tables == nil && !a.metadata {
		return known
	}
	defer a.leave(a.enter(q.Site))
	defer a.useSeedOf(q)()
	scope := a.clause(q)
	scope.Query = q
	return scope
}

// clause analyzes the top clause of q. The scope is new, so the caller may change it.
func (a *analyzer) clause(q *logical.Query) *logical.Scope {
	switch clause := q.Clause.(type) {
	case *logical.Table:
		return a.table(clause)
	case *logical.Read:
		a.checkOptions(clause.Format, clause.Options)
		read := *clause
		read.Options = table.WithDefaults(a.Settings, read.Format, format.Read, read.Options)
		return a.read(&read)
	case *logical.Source:
		return a.source(q, clause)
	case *logical.Inline:
		return a.inline(clause)
	case *logical.History:
		return a.history(clause)
	case *logical.Summarize:
		return a.summarize(q.Inputs[0])
	case *logical.TableFunction:
		return a.tableFunction(clause.Call)
	case *logical.MapInPython:
		return a.mapInPython(clause, q.Inputs)
	case *logical.Pinned:
		return a.pinned(clause, q.Inputs[0])
	case *logical.InNamespace:
		defer a.Within(clause.Name)()
		return a.passOn(q.Inputs[0])
	case *logical.With:
		return a.with(clause, func() *logical.Scope { return a.query(q.Inputs[0]) })
	case *logical.Select:
		return a.newSelect(q, clause).finish()
	case *logical.OrderBy:
		return a.orderBy(clause, q.Inputs[0])
	case *logical.Where:
		return a.whereOrHaving(clause.Condition, q.Inputs[0])
	case *logical.Hint:
		return a.hint(clause, func() *logical.Scope { return a.query(q.Inputs[0]) })
	case *logical.JoinWith:
		return a.join(clause, q.Inputs[0], q.Inputs[1])
	case *logical.SetOperation:
		inputs := make([]*logical.Scope, len(q.Inputs))
		for i, input := range q.Inputs {
			inputs[i] = a.query(input)
		}
		return a.setOperation(clause, inputs)
	}
	return a.unaryClause(q.Clause, a.query(q.Inputs[0]))
}

func (a *analyzer) unaryClause(clause logical.Clause, input *logical.Scope) *logical.Scope {
	switch clause := clause.(type) {
	case *logical.WithColumns:
		return a.withColumns(clause, input)
	case *logical.Rename:
		return a.rename(clause, input)
	case *logical.Drop:
		return a.drop(clause, input)
	case *logical.Conform:
		return a.conform(clause, input)
	case *logical.Observe:
		return a.observe(clause, input)
	case *logical.Alias:
		return a.alias(append(slices.Clip(clause.Prefix), clause.Name), clause.Columns, input)
	case *logical.DropDuplicates:
		return a.dropDuplicates(clause, input)
	case *logical.Slice:
		return a.slice(clause, input)
	case *logical.Sample:
		return a.sample(clause, input)
	case *logical.LateralView:
		return a.lateralView(clause, input)
	case *logical.Pivot:
		return a.pivot(clause, input)
	case *logical.Unpivot:
		return a.unpivot(clause, input)
	}
	a.unsupported("the clause %T", clause)
	return nil
}

// finish gives the scope whose plan has exactly the result's columns.
func (a *analyzer) finish(scope *logical.Scope) *logical.Scope {
	plan := exactPlan(scope)
	if a.hasSubplans {
		plan = unshareSingleUses(separateSubqueries(plan)).Transform(boundRecursion)
	}
	attributes := slices.DeleteFunc(slices.Clone(scope.Attributes), func(x *logical.Attribute) bool {
		return x.Visibility != logical.Visible
	})
	return &logical.Scope{Plan: plan, Attributes: attributes, Inputs: []*logical.Scope{scope}}
}

// separateSubqueries gives new column IDs to each further use of a subquery that a rewrite has duplicated, since an ID
// may be defined only once in a plan.
func separateSubqueries(plan *logical.Node) *logical.Node {
	seen := map[*logical.Node]bool{}
	return plan.Transform(func(n *logical.Node) *logical.Node {
		return n.MapSubqueries(func(subquery *logical.Node) *logical.Node {
			if seen[subquery] {
				subquery, _ = logical.Refresh(subquery)
			}
			seen[subquery] = true
			return subquery
		})
	})
}

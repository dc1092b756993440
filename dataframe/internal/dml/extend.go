package dml

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// What a DELETE or an UPDATE does to a row depends on no other row of the table. So if other writers append
// while it runs, it runs again over just their files, and adds the outcome to its transaction. The result is
// as if it had started after them. merge_extend.go does the same for MERGE.

// nowAndOnAppends has step run a plan over the chosen files, and again over those that others append before the commit.
func (r *rewrite) nowAndOnAppends(rows *logical.Node, step func(rows *logical.Node) error) error {
	if r.isExtensible(rows) {
		r.extender.OnAppends(func(added []table.File) error {
			r.files = added
			return step(reseeded(r.st.Functions, rows))
		})
	}
	return step(rows)
}

// reseeded gives a plan's random functions new seeds, which the analyzer has made their last arguments.
// With the old ones, uuid() would give new rows the values that it gave the first rows.
func reseeded(env *function.Env, root *logical.Node) *logical.Node {
	seeds := map[int64]*logical.Expr{} // The copies of one call must stay equal.
	reseed := func(e *logical.Expr) *logical.Expr {
		last := len(e.Args) - 1
		if e.Kind != logical.Call || last < 0 || env.User[e.Name] != nil {
			return e
		}
		seed := e.Args[last]
		if !strings.HasSuffix(env.Lookup(e.Name).Params, "[seed]") || seed.Kind != logical.Literal {
			return e
		}
		if seeds[seed.Value.Int] == nil {
			seeds[seed.Value.Int] = logical.NewLiteral(types.Long, vector.Value{Int: rand.Int64()})
		}
		call := *e
		call.Args = append(slices.Clone(e.Args[:last]), seeds[seed.Value.Int])
		return &call
	}
	return root.Transform(func(n *logical.Node) *logical.Node {
		return n.MapExprs(func(e *logical.Expr) *logical.Expr { return e.Transform(reseed) })
	})
}

// isExtensible reports whether a plan over the target may be run for some of the files at a time.
func (r *rewrite) isExtensible(rows *logical.Node) bool {
	if r.extender == nil || r.scansTableAgain(rows) {
		return false
	}
	spansFiles := func(e *logical.Expr) bool {
		if e.IsSubquery() {
			return !isRepeatable(r.st.Functions, e.Plan)
		}
		return e.Kind == logical.Call && e.Name == "monotonically_increasing_id"
	}
	return !hasExpr(rows, spansFiles)
}

// isRepeatable reports whether a plan is sure to give the same rows each time that one statement runs it.
func isRepeatable(env *function.Env, root *logical.Node) bool {
	repeatable := true
	dependsOnOrder := func(call logical.AggregateCall) bool {
		return !call.IsExact(env)
	}
	root.Walk(func(n *logical.Node) {
		switch op := n.Op.(type) {
		case *logical.Aggregate:
			repeatable = repeatable && !slices.ContainsFunc(op.Calls, dependsOnOrder)
		case *logical.Files, *plan.Values, *plan.Range, *plan.Kept, *query.Cache, *logical.Project, *logical.Filter,
			*logical.Generate, *logical.Join, *plan.Union, *logical.Sort, *logical.Exchange, *logical.Shared:
		default:
			repeatable = false
		}
	})
	mayVary := func(e *logical.Expr) bool {
		return e.Kind == logical.Call && !env.Lookup(e.Name).Deterministic
	}
	return repeatable && !hasExpr(root, mayVary)
}

// hasExpr reports whether any part of any expression of a plan, or of its subqueries, passes a test.
func hasExpr(root *logical.Node, test func(*logical.Expr) bool) (found bool) {
	root.Walk(func(n *logical.Node) {
		n.EachExpr(func(e *logical.Expr) { found = found || e.Contains(test) })
	})
	return found
}

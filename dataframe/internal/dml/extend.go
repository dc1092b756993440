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
			return !query.IsRepeatable(r.st.Functions, e.Plan)
		}
		return e.Kind == logical.Call && r.st.Functions.Lookup(e.Name).Positional
	}
	return !rows.HasExpr(spansFiles)
}

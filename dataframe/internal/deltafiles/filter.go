package deltafiles

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Filter tells from the log alone which files may hold rows that pass a condition. It serves one goroutine.
type Filter struct {
	// Exact says that all the rows of a file that may match do match.
	Exact bool

	scan                *Scan
	env                 *function.Env
	byPartition, byRows []*plan.Expr
	settled             map[string]bool
}

// IsRepeatable reports whether e gives the same for the same row each time.
func IsRepeatable(env *function.Env, e *logical.Expr) bool {
	return !e.Contains(func(e *logical.Expr) bool {
		return e.IsSubquery() || e.Kind == logical.Call && e.Name != "raise_class" && (env.User[e.Name] != nil || env.Lookup(e.Name).Volatile)
	})
}

// NewFilter uses the parts of the condition, which may be nil, that are about columns alone: those of the scan, in order.
func (s *Scan) NewFilter(env *function.Env, columns []*logical.Expr, condition *logical.Expr) *Filter {
	f := &Filter{Exact: true, scan: s, env: env, settled: map[string]bool{}}
	own := &logical.Node{Columns: columns[:len(s.definition.Columns)]}
	for _, conjunct := range condition.Conjuncts() {
		if !logical.SetOf(own.Columns...).Covers(conjunct) || !IsRepeatable(env, conjunct) {
			f.Exact = false
			continue
		}
		lowered := fold(env, conjunct).Lower(own.Position)
		if _, used := lowered.Compact(); slices.ContainsFunc(used, func(c int) bool { return s.Sources[c].Origin != plan.FromPartition }) {
			f.byRows, f.Exact = append(f.byRows, lowered), false
		} else {
			f.byPartition = append(f.byPartition, lowered)
		}
	}
	return f
}

// fold computes the constant parts, since only literals are held against statistics.
func fold(env *function.Env, e *logical.Expr) *logical.Expr {
	return e.Transform(func(e *logical.Expr) *logical.Expr {
		if e.Kind != logical.Call && e.Kind != logical.Cast || slices.ContainsFunc(e.Args, func(arg *logical.Expr) bool { return arg.Kind != logical.Literal }) {
			return e
		}
		if value, err := expr.Constant(env, e.Lower(nil)); err == nil {
			return logical.NewLiteral(e.Type, value)
		}
		return e
	})
}

// MayMatch is false only if no row of the file passes. Where the condition fails on a partition's
// values, the filter stops being Exact, and leaves the error to the query.
func (f *Filter) MayMatch(file *delta.File) bool {
	partition, err := f.scan.partitions.find(file)
	if err != nil {
		f.Exact = false
		return true
	}
	passes, known := f.settled[partition.key]
	if !known {
		passes = !slices.ContainsFunc(f.byPartition, func(e *plan.Expr) bool {
			value, err := expr.Constant(f.env, e.Substitute(func(column *plan.Expr) *plan.Expr {
				return plan.LiteralOf(column.Type, partition.values[f.scan.Sources[column.Index].Index])
			}))
			f.Exact = f.Exact && err == nil
			return err == nil && (value.Null || value.Int == 0)
		})
		f.settled[partition.key] = passes
	}
	return passes && expr.MayMatch(f.byRows, func(column int) format.Stats {
		if source := f.scan.Sources[column]; source.Origin == plan.FromPartition {
			return exactly(partition.values[source.Index])
		}
		return (&fileStats{file, f.scan.definition}).Column(column)
	})
}

// Select keeps the files that may match.
func (f *Filter) Select(files []*delta.File) []*delta.File {
	return slices.DeleteFunc(slices.Clone(files), func(file *delta.File) bool { return !f.MayMatch(file) })
}

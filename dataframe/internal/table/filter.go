package table

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Filter tells from a file's partition values and statistics whether it may hold rows that pass a
// condition. A nil Filter passes every file. A Filter serves one goroutine.
type Filter struct {
	// Sources are the columns to which the conditions refer by position.
	Sources []logical.FileColumn
	// ByPartition has the conjuncts that use only partition columns, and ByStats the other usable
	// ones. A format may use them to skip whole parts of its list of files.
	ByPartition, ByStats []*plan.Expr

	env        *function.Env
	exact      bool
	partitions map[string]bool // whether each partition seen so far passes, by its key
	closed     bool            // no other partition passes
}

// NewFilter uses those conjuncts of a condition, which may be nil, that are about the table's own
// columns alone. columns are the output of a scan, and sources say where each comes from.
func NewFilter(env *function.Env, sources []logical.FileColumn, columns []*logical.Expr, condition *logical.Expr) *Filter {
	f := &Filter{Sources: sources, env: env, exact: true, partitions: map[string]bool{}}
	var stored []*logical.Expr
	for i, source := range sources {
		if source.Origin == plan.FromData || source.Origin == plan.FromPartition {
			stored = append(stored, columns[i])
		}
	}
	usable := logical.SetOf(stored...)
	scan := &logical.Node{Columns: columns}
	isInFiles := func(column int) bool { return sources[column].Origin != plan.FromPartition }
	for _, conjunct := range condition.Conjuncts() {
		if !usable.Covers(conjunct) || !conjunct.IsDeterministic(env) || conjunct.CallsGoFunction(env) {
			f.exact = false
			continue
		}
		lowered := foldConstants(env, conjunct).Lower(scan.Position)
		if _, used := lowered.Compact(); slices.ContainsFunc(used, isInFiles) {
			f.ByStats = append(f.ByStats, lowered)
			f.exact = false
		} else {
			f.ByPartition = append(f.ByPartition, lowered)
		}
	}
	return f
}

// SamePartitions returns a filter that passes exactly the partitions which some files are in.
func SamePartitions(files []File) (*Filter, error) {
	f := &Filter{exact: true, partitions: map[string]bool{}, closed: true}
	for _, file := range files {
		partition, err := file.Partition()
		if err != nil {
			return nil, err
		}
		f.partitions[partition.Key] = true
	}
	return f, nil
}

// foldConstants computes the constant parts of e, since only literals are compared with statistics.
func foldConstants(env *function.Env, e *logical.Expr) *logical.Expr {
	isVariable := func(arg *logical.Expr) bool { return arg.Kind != logical.Literal }
	return e.Transform(func(e *logical.Expr) *logical.Expr {
		if e.Kind != logical.Call && e.Kind != logical.Cast || slices.ContainsFunc(e.Args, isVariable) {
			return e
		}
		if value, err := expr.Constant(env, e.Lower(nil)); err == nil {
			return logical.NewLiteral(e.Type, value)
		}
		return e
	})
}

// Exact reports whether all the rows match in each file that has passed so far.
func (f *Filter) Exact() bool { return f == nil || f.exact }

// MayMatch is false only if no row of the file passes. If the condition fails on a partition's
// values, the file passes and the filter stops being exact, which leaves the error to the query.
func (f *Filter) MayMatch(file File) bool {
	if f == nil {
		return true
	}
	partition, err := file.Partition()
	if f.closed {
		return f.partitions[partition.Key]
	} else if err != nil {
		f.exact = false
		return true
	}
	passes, seen := f.partitions[partition.Key]
	if !seen {
		passes = f.partitionMayMatch(partition.Values)
		f.partitions[partition.Key] = passes
	}
	return passes && expr.MayMatch(f.ByStats, func(column int) format.Stats {
		source := f.Sources[column]
		if source.Origin == plan.FromPartition {
			return StatsOf(partition.Values[source.Index])
		}
		return file.Column(source.Index)
	})
}

func (f *Filter) partitionMayMatch(values []vector.Value) bool {
	valueOf := func(column *plan.Expr) *plan.Expr {
		return plan.LiteralOf(column.Type, values[f.Sources[column.Index].Index])
	}
	for _, condition := range f.ByPartition {
		verdict, err := expr.Constant(f.env, condition.Substitute(valueOf))
		if err != nil {
			f.exact = false
		} else if verdict.Null || verdict.Int == 0 {
			return false
		}
	}
	return true
}

// StatsOf returns the statistics of a column that has one value in all rows.
func StatsOf(x vector.Value) format.Stats {
	return format.Stats{HasMin: !x.Null, HasMax: !x.Null, Min: x, Max: x, NoNulls: !x.Null, AllNull: x.Null}
}

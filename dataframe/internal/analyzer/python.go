package analyzer

import (
	"fmt"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/python"
)

// pythonFunction finds the Python function that a call carries or names. It is nil for any other call.
func (a *analyzer) pythonFunction(call *logical.Term) *python.Function {
	f := call.Python
	if f == nil {
		f = a.PythonFunction(call.Name)
	}
	if f != nil && a.persistent {
		a.fail("INVALID_TEMP_OBJ_REFERENCE", "a persistent view cannot use the Python function %s", f.Name)
	}
	return f
}

// pythonCall resolves a call of a scalar or aggregate function. It gives the statement an entry for the function, under
// a name that nothing else has, and from there on the call is like that of a Go function.
func (a *analyzer) pythonCall(in *env, f *python.Function, term *logical.Term) *logical.Expr {
	if f.Kind() != python.Scalar && f.Kind() != python.Aggregate {
		a.fail("NOT_A_SCALAR_FUNCTION", "the Python function %s gives rows, so it cannot be used as a column", f.Name)
	}
	call := *term
	var keywords []string
	call.Args, keywords = a.splitKeywords(f, term.Args)
	call.Name = a.AddPythonFunction(f.WithKeywords(keywords))
	result := a.callTerm(in, &call)
	a.specs[term] = a.specs[&call]
	return result
}

// splitKeywords takes the names off the arguments that are passed by name.
func (a *analyzer) splitKeywords(f *python.Function, args []*logical.Term) (values []*logical.Term, keywords []string) {
	for i, arg := range args {
		switch {
		case arg.Kind != logical.NamedArgTerm && i > 0 && keywords[i-1] != "":
			a.fail("UNEXPECTED_POSITIONAL_ARGUMENT", "%s is given an argument by position after one by name", f.Name)
		case arg.Kind != logical.NamedArgTerm:
			values, keywords = append(values, arg), append(keywords, "")
		case slices.Contains(keywords, arg.Name):
			a.fail("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "%s is given the argument %q twice", f.Name, arg.Name)
		case slices.ContainsFunc(values, func(value *logical.Term) bool { return value.Kind == logical.StarTerm }):
			a.unsupported("passing both * and a named argument to %s", f.Name)
		default:
			values, keywords = append(values, arg.Args[0]), append(keywords, arg.Name)
		}
	}
	return values, keywords
}

// mapInPython resolves mapInPandas, applyInPandas and their like.
func (a *analyzer) mapInPython(clause *logical.MapInPython, inputs []*logical.Query) *logical.Scope {
	f := clause.Function
	wanted := []python.Kind{python.PartitionMap, python.GroupMap, python.CogroupMap}[len(clause.Keys)]
	if f.Kind() != wanted || f.Result.Kind != types.KindStruct {
		a.fail("INVALID_PANDAS_UDF_PLACEMENT", "the Python function %s is not of the kind that this operation takes", f.Name)
	}
	op := &plan.PythonMap{Function: f, Grouped: len(clause.Keys) > 0}
	var keys, columns [][]*logical.Expr
	var plans []*logical.Node
	for i, query := range inputs {
		input := a.query(query)
		plans, columns = append(plans, input.Plan), append(columns, visibleColumns(input))
		if op.Grouped {
			keys = append(keys, a.groupKeys(input, clause.Keys[i]))
			op.Layout.Keys = len(keys[i])
		}
	}
	var rows *logical.Node
	if wanted == python.CogroupMap {
		rows = a.cogroupRows(plans, keys, columns)
	} else {
		op.Layout.Names = namesOf(columns[0])
		rows = projectTo(plans[0], append(slices.Concat(keys...), columns[0]...))
	}
	op.Width = len(rows.Columns)
	return scopeOf(&logical.Node{Op: op, Inputs: []*logical.Node{rows}, Columns: logical.NewColumns(f.Result.Fields)})
}

func (a *analyzer) groupKeys(input *logical.Scope, terms []*logical.Term) []*logical.Expr {
	keys := a.exprsWithStars(a.newEnv(input, "the keys of a Python function's groups"), terms)
	for _, key := range keys {
		a.orderable(key)
	}
	return keys
}

// cogroupRows unites two inputs. Each row has its keys, and two structs: one with its own columns, and a NULL for the other side.
func (a *analyzer) cogroupRows(plans []*logical.Node, keys, columns [][]*logical.Expr) *logical.Node {
	if len(keys[0]) != len(keys[1]) {
		a.fail("COGROUP_KEYS_MISMATCH", "cogroup needs as many keys on each side, but has %d and %d", len(keys[0]), len(keys[1]))
	}
	for k := range keys[0] {
		pair := a.unify(function.CommonType, []*logical.Expr{keys[0][k], keys[1][k]}, "cogroup")
		keys[0][k], keys[1][k] = pair[0], pair[1]
	}
	left, right := a.rowStruct(columns[0]), a.rowStruct(columns[1])
	return unionOf([]*logical.Node{
		projectTo(plans[0], append(keys[0], left, null(right.Type))),
		projectTo(plans[1], append(keys[1], null(left.Type), right)),
	})
}

func (a *analyzer) rowStruct(columns []*logical.Expr) *logical.Expr {
	fields := make([]named, len(columns))
	for i, column := range columns {
		fields[i] = named{name: column.Name, expr: column}
	}
	return a.structOf(fields)
}

// displayPython names a column that a Python function computes.
func (a *analyzer) displayPython(f *python.Function, term *logical.Term) string {
	return fmt.Sprintf("%s(%s)", f.Name, a.displayAll(term.Args, ", "))
}

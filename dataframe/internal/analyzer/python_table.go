package analyzer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/python"
)

// pythonTableCall is a call of a Python table function (a UDTF) while it is being resolved.
//
// The function is evaluated for each row of one input. That is its table argument if it has one, the left side of a
// lateral join, or else a single row.
type pythonTableCall struct {
	*analyzer
	op     *plan.PythonMap
	input  *logical.Scope
	args   []*logical.Expr
	table  *logical.Term // the table argument, if any
	schema types.Schema  // of the function's own columns
}

// pythonTable resolves a table function that is evaluated for each row of left, as a lateral view is.
func (a *analyzer) pythonTable(f *python.Function, view *logical.LateralView, left *logical.Scope) *logical.Scope {
	defer a.leave(a.enter(view.Call.Site))
	if f.Kind() != python.Table {
		a.fail("NOT_A_TABLE_FUNCTION", "the Python function %s gives a column, so it cannot be used as a table", f.Name)
	}
	terms, keywords := a.splitKeywords(f, view.Call.Args)
	kept := left.Plan.Columns
	c := &pythonTableCall{analyzer: a, input: left, schema: f.Result.Fields}
	c.op = &plan.PythonMap{Function: f.WithKeywords(keywords), Layout: python.Layout{Kept: len(kept), Outer: view.Outer}}
	c.resolveArguments(terms)
	if f.Result.Kind != types.KindStruct {
		c.analyzeInPython()
	}
	rows := c.inputRows(kept)

	own := logical.NewColumns(c.schema)
	if view.Columns != nil && len(view.Columns) != len(own) {
		a.fail("NUM_TABLE_VALUE_ALIASES_MISMATCH", "%s makes %d columns, but %d names are given", f.Name, len(own), len(view.Columns))
	}
	for i, name := range view.Columns {
		own[i] = renamed(own[i], name)
	}
	node := &logical.Node{Op: c.op, Inputs: []*logical.Node{rows}, Columns: slices.Concat(kept, own)}
	return derive(left, node, slices.Concat(left.Attributes, attributesOf(own, []string{cmp.Or(view.Name, f.Name)})))
}

func (c *pythonTableCall) resolveArguments(terms []*logical.Term) {
	in := c.newEnv(c.input, "a table function")
	for i, term := range terms {
		if term.Kind != logical.TableTerm {
			c.args = append(c.args, c.expr(in, term))
			continue
		}
		if c.table != nil || c.op.Layout.Kept > 0 {
			c.unsupported("a table argument beside another, or in a lateral join,")
		}
		c.table = term
		c.input = c.query(term.Query)
		c.args = append(c.args, c.rowStruct(visibleColumns(c.input)))
		c.op.Layout.TableArguments = []int{i}
	}
}

// analyzeInPython asks the function's analyze method for its schema, and for how it wants its table argument.
func (c *pythonTableCall) analyzeInPython() {
	args := make([]python.Argument, len(c.args))
	for i, arg := range c.args {
		args[i].Type = arg.Type
		if folded := c.fold(arg); folded.Kind == logical.Literal {
			args[i].Value = folded.Value
		}
	}
	f := c.op.Function
	analysis, err := f.Analyze(c.Functions.PythonCaller(), args, c.op.Layout.TableArguments)
	if err != nil {
		c.fail("TABLE_VALUED_FUNCTION_FAILED_TO_ANALYZE_IN_PYTHON", "%w", err)
	}
	result, err := types.Parse(analysis.Schema)
	c.check(err)
	c.schema = result.Fields
	f.Analysis = analysis.Pickle

	wantsGroups := analysis.SinglePartition || len(analysis.PartitionBy) > 0
	if c.table == nil && (wantsGroups || len(analysis.Select) > 0) {
		c.fail("TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INVALID", "the analyze method of %s describes a table argument, but there is none", f.Name)
	}
	if wantsGroups {
		c.takeGrouping(analysis)
	}
	if len(analysis.Select) > 0 {
		c.takeSelection(analysis)
	}
}

func (c *pythonTableCall) takeGrouping(analysis python.Analysis) {
	if c.table.Over != nil {
		c.fail("TABLE_VALUED_FUNCTION_REQUIRED_METADATA_INCOMPATIBLE_WITH_CALL",
			"%s partitions its table argument itself, so the call cannot", c.op.Function.Name)
	}
	spec := new(logical.WindowSpec)
	for _, text := range analysis.PartitionBy {
		spec.PartitionBy = append(spec.PartitionBy, c.parseExpr(text))
	}
	for _, key := range analysis.OrderBy {
		term := &logical.Term{Kind: logical.SortTerm, Descending: key.Descending, NullsLast: key.NullsLast}
		term.Args = []*logical.Term{c.parseExpr(key.Expr)}
		spec.OrderBy = append(spec.OrderBy, term)
	}
	c.table = &logical.Term{Kind: logical.TableTerm, Query: c.table.Query, Over: spec}
}

func (c *pythonTableCall) takeSelection(analysis python.Analysis) {
	in := c.newEnv(c.input, "the columns that a table function selects")
	var fields []named
	for _, item := range analysis.Select {
		term := c.parseExpr(item.Expr)
		value := c.expr(in, term)
		fields = append(fields, named{name: cmp.Or(item.Alias, c.columnName(term)), expr: value})
	}
	c.args[c.op.Layout.TableArguments[0]] = c.structOf(fields)
}

func (c *pythonTableCall) parseExpr(text string) *logical.Term {
	term, err := sql.ParseExpr(text)
	c.check(err)
	return term
}

// inputRows makes the operator's input: the kept columns, the keys, the arguments and the sort keys.
func (c *pythonTableCall) inputRows(kept []*logical.Expr) *logical.Node {
	var keys []*logical.Expr
	var order []logical.SortKey
	if c.table != nil && c.table.Over != nil {
		c.op.Grouped = true
		keys = c.groupKeys(c.input, c.table.Over.PartitionBy)
		order = c.sortKeys(c.newEnv(c.input, "the order of a table argument"), c.table.Over.OrderBy)
	}
	columns := slices.Concat(kept, keys, c.args)
	c.op.Layout.Keys = len(keys)
	c.op.Width = len(columns)
	for _, key := range order {
		c.op.Order = append(c.op.Order, plan.SortKey{Column: len(columns), Descending: key.Descending, NullsLast: key.NullsLast})
		columns = append(columns, key.Expr)
	}
	return projectTo(c.input.Plan, columns)
}

package command

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	sourceMark   = "__shoal_source"
	clauseColumn = "__shoal_clause"

	rowsUpdated  = "numTargetRowsUpdated"
	rowsDeleted  = "numTargetRowsDeleted"
	rowsInserted = "numTargetRowsInserted"
)

func merge(st *catalog.Statement, s *sql.Merge) (Result, error) {
	var ended [3]bool
	for _, c := range s.Clauses {
		if ended[c.When] {
			class := [...]string{"MATCHED", "NOT_MATCHED_BY_TARGET", "NOT_MATCHED_BY_SOURCE"}[c.When]
			return Result{}, fault.New("NON_LAST_"+class+"_CLAUSE_OMIT_CONDITION", "only the last clause of its kind may be without a condition")
		}
		ended[c.When] = c.Condition == nil
	}
	a, err := deltaChange{operation: "MERGE", prepare: func(a *attempt) error { return (&merging{Merge: s}).run(a) }}.runOn(st, s.Table)
	if err != nil {
		return Result{}, err
	}
	return a.counts([]string{"num_affected_rows", rowsUpdated, rowsDeleted, rowsInserted},
		[]string{"num_updated_rows", rowsUpdated}, []string{"num_deleted_rows", rowsDeleted}, []string{"num_inserted_rows", rowsInserted}), nil
}

// merging joins the source and the target once, and keeps the changes that this gives: for each,
// the new row, the number of its clause, and the position of the old row. So the source is computed once.
type merging struct {
	*sql.Merge
	*rewrite
	scopes  [3]*logical.Scope // what the clauses of each case can see
	old     []*logical.Expr   // the target's columns
	offered []*logical.Expr   // the source's
}

func (m *merging) has(when sql.MergeCase) bool {
	return slices.ContainsFunc(m.Clauses, func(c sql.MergeClause) bool { return c.When == when })
}

func (m *merging) run(a *attempt) error {
	if m.has(sql.Matched) || m.has(sql.NotMatchedBySource) {
		if err := a.checkRewritable(); err != nil {
			return err
		}
	}
	if m.rewrite = a.newRewrite(m.Target); m.Evolve || mergesSchema(a.st, nil) {
		if err := m.evolveTarget(); err != nil {
			return err
		}
		m.rewrite = a.newRewrite(m.Target)
	}
	joined, err := m.join()
	if err != nil {
		return err
	}
	changes, err := m.changes(joined)
	if err != nil {
		return err
	}
	if err := m.open(changes); err != nil {
		return err
	}
	changes, release := computedOnce(m.st, changes)
	defer release()
	if err := m.markChanged(changes); err != nil {
		return err
	}
	return m.writeChanged(changes)
}

// evolveTarget adds the source's columns that a clause stores.
func (m *merging) evolveTarget() error {
	source, err := analyze(m.st, m.Source)
	if err != nil {
		return err
	}
	return m.evolve(slices.DeleteFunc(source.Schema(), func(field types.Field) bool {
		return !slices.ContainsFunc(m.Clauses, func(c sql.MergeClause) bool {
			return c.All || slices.ContainsFunc(c.Set, func(s sql.Assignment) bool {
				return len(s.Column) > 0 && types.Schema{field}.Index(s.Column[len(s.Column)-1]) == 0
			})
		})
	}))
}

// join keeps the unmatched rows of a side only if a clause is for them, so that the source's keys can narrow the target's scan.
func (m *merging) join() (*logical.Node, error) {
	kind := [2][2]plan.JoinKind{{plan.Inner, plan.Right}, {plan.Left, plan.Full}}[vector.Bit(m.has(sql.NotMatchedBySource))][vector.Bit(m.has(sql.NotMatched))]
	marked := logical.NewQuery(&logical.WithColumns{Names: []string{sourceMark}, Terms: []*logical.Term{boolTerm(true)}}, m.Source)
	analyzed, err := analyzer.Analyze(m.st, logical.NewQuery(&logical.JoinWith{Kind: kind, On: m.On}, m.target(), marked))
	if err != nil {
		return nil, err
	}
	both, joined := analyzed.Inputs[0], analyzed.Plan
	m.scopes = [...]*logical.Scope{sql.Matched: both, sql.NotMatched: both.Inputs[1], sql.NotMatchedBySource: both.Inputs[0]}
	m.old, m.offered = joined.Columns[:len(m.scan.Schema)], joined.Columns[len(m.scan.Schema):]
	on := both.Plan.Op.(*logical.Join).Condition
	if m.Parameters["predicate"] = spellExpr(on); m.has(sql.NotMatchedBySource) {
		on = nil
	}
	m.choose(m.old, on)
	return joined, nil
}

func clauseNumber(i int) *logical.Expr {
	return logical.NewLiteral(types.Int, vector.Value{Int: int64(i)})
}

func (m *merging) changes(joined *logical.Node) (*logical.Node, error) {
	test := func(name string, e *logical.Expr) *logical.Expr { return logical.NewCall(name, types.Boolean, e) }
	row, mark := m.old[len(m.old)-1], m.offered[len(m.offered)-1]
	cases := [...]*logical.Expr{
		sql.Matched: logical.NewAnd(test("isnotnull", row), test("isnotnull", mark)), sql.NotMatched: test("isnull", row), sql.NotMatchedBySource: test("isnull", mark),
	}
	schema, clause := m.definition().Columns.Schema(), logical.NewColumn(clauseColumn, types.Int)
	var choice []*logical.Expr
	branches := make([][]*logical.Expr, len(schema))
	for i, c := range m.Clauses {
		applies, err := condition(m.st, c.Condition, m.scopes[c.When])
		if err != nil {
			return nil, err
		}
		// The condition must not be tried on rows of another case, on which it could fail.
		choice = append(choice, logical.NewCase(cases[c.When], cmp.Or(applies, logical.NewBool(true)), logical.NewBool(false)), clauseNumber(i))
		values, err := m.valuesOf(c)
		if err != nil {
			return nil, err
		}
		for j, value := range values {
			branches[j] = append(branches[j], logical.NewCall("=", types.Boolean, clause, clauseNumber(i)), value)
		}
	}
	decided := logical.NewProject(joined, append(slices.Clip(joined.Columns), clause),
		append(slices.Clip(joined.Columns), logical.NewCase(append(choice, logical.NewNull(types.Int))...)))
	values := make([]*logical.Expr, len(schema))
	for j, field := range schema {
		values[j] = m.choice(branches[j], field.Type)
	}
	tail := append([]*logical.Expr{clause}, positions(m.old)...)
	changed := logical.Over(decided, &logical.Filter{Condition: test("isnotnull", clause)})
	return logical.NewProject(changed, append(logical.NewColumns(schema), tail...), append(values, tail...)), nil
}

// choice is a column's value by clause. Where all clauses take the same column, as in an upsert, there is nothing to choose.
func (m *merging) choice(branches []*logical.Expr, t types.Type) *logical.Expr {
	if len(branches) == 0 {
		return logical.NewNull(t)
	}
	for i := 1; i < len(branches); i += 2 {
		if branches[i].Kind != logical.Column || !branches[i].Equal(branches[1]) {
			return logical.NewCase(append(branches, logical.NewNull(t))...)
		}
	}
	return branches[1]
}

// valuesOf gives the row that a clause stores, or nil if it deletes.
func (m *merging) valuesOf(c sql.MergeClause) ([]*logical.Expr, error) {
	columns, old, set := m.definition().Columns, m.old, c.Set
	if c.When == sql.NotMatched {
		old = nil
	}
	if c.Delete {
		return nil, nil
	}
	if len(set) > 0 && set[0].Column == nil {
		if len(set) != len(columns) {
			return nil, fault.New("INSERT_COLUMN_ARITY_MISMATCH", "INSERT has %d values, but the table has %d columns", len(set), len(columns))
		}
		set = slices.Clone(set)
		for i := range set {
			set[i].Column = []string{columns[i].Name}
		}
	}
	values, err := m.newValues(set, m.scopes[c.When], old)
	offered := (&logical.Node{Columns: m.offered[:len(m.offered)-1]}).Schema()
	if c.All && err == nil {
		err = checkDistinct(slices.DeleteFunc(offered.Names(), func(name string) bool { return columns.Index(name) < 0 }))
	}
	for i := 0; c.All && err == nil && i < len(columns); i++ {
		if at := offered.Index(columns[i].Name); at >= 0 {
			values[i], err = m.converted(columns[i], m.offered[at])
		} else if !m.Evolve && !mergesSchema(m.st, nil) {
			err = fault.New("DELTA_MERGE_UNRESOLVED_EXPRESSION", "* needs the column %q, which the source lacks%s", columns[i].Name, fault.DidYouMean(columns[i].Name, offered.Names()))
		}
	}
	return values, err
}

// markChanged notes the old rows that go, and counts what each clause does.
func (m *merging) markChanged(changes *logical.Node) error {
	matched := slices.DeleteFunc(slices.Clone(m.Clauses), func(c sql.MergeClause) bool { return c.When != sql.Matched })
	onlyDeletes := len(matched) == 1 && matched[0].Delete && matched[0].Condition == nil
	counts, tail := make([]int64, len(m.Clauses)), changes.Columns[len(changes.Columns)-3:]
	var flat [3]vector.Vector
	_, err := query.Run(m.st, logical.NewProject(changes, tail, tail), func(batch *vector.Batch) error {
		files, rows := batch.Columns[1].Flat(&flat[1]).Ints, batch.Columns[2].Flat(&flat[2]).Ints
		for i, clause := range batch.Columns[0].Flat(&flat[0]).Ints[:batch.Len] {
			if m.Clauses[clause].When == sql.NotMatched || m.mark(files[i], rows[i]) {
				counts[clause]++
			} else if !onlyDeletes {
				return fault.New("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
					"multiple source rows would change the same row of the table; keep one source row for each key")
			}
		}
		return nil
	})
	for _, metric := range []string{rowsUpdated, rowsDeleted, rowsInserted} {
		m.Metrics[metric] = 0
	}
	for i, c := range m.Clauses {
		switch {
		case c.Delete:
			m.Metrics[rowsDeleted] += counts[i]
		case c.When == sql.NotMatched:
			m.Metrics[rowsInserted] += counts[i]
		default:
			m.Metrics[rowsUpdated] += counts[i]
		}
	}
	return err
}

func (m *merging) writeChanged(changes *logical.Node) error {
	stores := []*logical.Term{logical.Named(clauseColumn), logical.Constant(types.Int, vector.Value{Int: -1})}
	for i, c := range m.Clauses {
		if !c.Delete {
			stores = append(stores, logical.Constant(types.Int, vector.Value{Int: int64(i)}))
		}
	}
	kept := logical.NewQuery(&logical.Source{Op: changes.Op, Schema: changes.Schema()})
	stored := logical.NewQuery(&logical.Where{Condition: logical.Apply("in", stores...)}, kept)
	if err := m.expect(logical.NewQuery(&logical.Alias{Name: m.name}, stored)); err != nil {
		return err
	}
	var added *logical.Node
	if m.Metrics[rowsUpdated]+m.Metrics[rowsInserted] > 0 {
		rows, err := analyze(m.st, stored)
		if err != nil {
			return err
		}
		added = firstColumns(rows, len(m.definition().Columns))
	}
	var err error
	m.Metrics["numTargetRowsCopied"], err = m.finish(added)
	m.Metrics["numTargetFilesAdded"], m.Metrics["numTargetFilesRemoved"] = int64(len(m.Add)), int64(len(m.Remove))
	return err
}

package dml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	clauseColumn = "__shoal_clause"

	mergeUpdated  = "numTargetRowsUpdated"
	mergeDeleted  = "numTargetRowsDeleted"
	mergeInserted = "numTargetRowsInserted"
)

// Merge carries out a MERGE.
func Merge(st *session.Statement, s *sql.Merge) (session.Result, error) {
	if err := checkReachable(s.Clauses); err != nil {
		return session.Result{}, err
	}
	attempt := new(merger)
	defer func() { attempt.releaseKept() }()
	work := func(c Change) error {
		attempt.releaseKept()
		attempt = &merger{Merge: s, used: logical.ColumnSet{}}
		return attempt.run(c)
	}
	return transact(st, s.Table, "MERGE", work,
		table.CountOf("num_affected_rows", mergeUpdated, mergeDeleted, mergeInserted),
		table.CountOf("num_updated_rows", mergeUpdated),
		table.CountOf("num_deleted_rows", mergeDeleted),
		table.CountOf("num_inserted_rows", mergeInserted))
}

// checkReachable refuses a clause that follows an unconditional one of its kind.
func checkReachable(clauses []sql.MergeClause) error {
	kinds := [...]string{
		sql.Matched: "MATCHED", sql.NotMatched: "NOT_MATCHED_BY_TARGET", sql.NotMatchedBySource: "NOT_MATCHED_BY_SOURCE",
	}
	var exhausted [len(kinds)]bool
	for _, clause := range clauses {
		if exhausted[clause.When] {
			return fault.New("NON_LAST_"+kinds[clause.When]+"_CLAUSE_OMIT_CONDITION",
				"only the last clause of its kind may be without a condition")
		}
		exhausted[clause.When] = clause.Condition == nil
	}
	return nil
}

// merger runs one attempt of a MERGE, as three queries:
//
//  1. The target is joined with the source. Each joined row to which a clause applies becomes a
//     change: the new row, the clause's number, and the old row's position. The changes are
//     materialized, so the source is computed only once, even if it is not deterministic.
//  2. An aggregate over the changes gives the positions to remove from each file, and the counts.
//  3. The transaction writes the new rows, and whatever it must copy from the touched files.
type merger struct {
	*sql.Merge
	*rewrite
	scopes        [3]*logical.Scope // what the clauses of each sql.MergeCase can see
	targetColumns []*logical.Expr   // in the join, with the position last
	sourceColumns []*logical.Expr   // in the join, with the marker last
	joinNode      *logical.Node
	used          logical.ColumnSet // the columns of the join that ON and the clauses refer to
	parts         []*mergePart      // that the transaction holds
	releases      []func()          // of the materialized rows
}

func (m *merger) has(when sql.MergeCase) bool {
	return slices.ContainsFunc(m.Clauses, func(clause sql.MergeClause) bool { return clause.When == when })
}

func (m *merger) run(c Change) error {
	if m.has(sql.Matched) || m.has(sql.NotMatchedBySource) {
		if err := c.tx.Allows(table.SingleRows); err != nil {
			return err
		}
	}
	if m.evolves(c.st) {
		if err := m.evolveTarget(c); err != nil {
			return err
		}
	}
	m.rewrite = c.newRewrite(m.Target)
	m.fillsMissingFields = m.evolves(c.st)
	joined, err := m.join()
	if err != nil {
		return err
	}
	changes, err := m.changes(joined)
	if err != nil {
		return err
	}
	if err := m.fillScan(changes); err != nil {
		return err
	}
	changes, err = m.prepareForAppends(changes)
	if err != nil {
		return err
	}
	changes, done, err := m.keepChanges(changes)
	if err != nil {
		return err
	}
	if err := m.checkStored(changes); err != nil {
		return err
	}
	if err := m.addPart(changes); err != nil {
		return err
	}
	return done(m.record.Metrics[mergeInserted])
}

// keepChanges fills in the computed columns of some changes, and materializes them. done is as for [Change.compute].
func (m *merger) keepChanges(changes *logical.Node) (_ *logical.Node, done func(int64) error, err error) {
	number := changes.Columns[len(m.columns)]
	omitted := func(column *table.Column) *logical.Expr {
		omits := func(clause sql.MergeClause) bool { return m.omits(clause, column) }
		if !slices.ContainsFunc(m.Clauses, omits) {
			return nil
		}
		return m.isOfClauses(number, omits)
	}
	if changes, done, err = m.compute(changes, omitted, logical.RowIndexColumn+" IS NULL"); err != nil {
		return nil, nil, err
	}
	changes, err = m.keep(changes)
	return changes, done, err
}

// omits reports whether a clause leaves it to the table to compute a column. An updated row keeps its identity.
func (m *merger) omits(clause sql.MergeClause, column *table.Column) bool {
	switch {
	case clause.Delete || column.Identity != nil && !isInsert(clause):
		return false
	case clause.All:
		return m.sourceSchema().Index(column.Name) < 0
	}
	return !m.gives(m.assignments(clause), column)
}

func (m *merger) sourceSchema() types.Schema {
	return (&logical.Node{Columns: m.sourceColumns[:len(m.sourceColumns)-1]}).Schema()
}

// assignments names the columns of an INSERT that has no list of them, and so goes by position.
func (m *merger) assignments(clause sql.MergeClause) []sql.Assignment {
	set := slices.Clone(clause.Set)
	for i := range set {
		if set[i].Column == nil {
			set[i].Column = []string{m.columns[i].Name}
		}
	}
	return set
}

// keep materializes rows until the attempt ends.
func (m *merger) keep(rows *logical.Node) (*logical.Node, error) {
	kept, release, err := query.Materialize(m.st, rows)
	if err == nil {
		m.releases = append(m.releases, release)
	}
	return kept, err
}

func (m *merger) releaseKept() {
	for _, release := range m.releases {
		release()
	}
}

// mergePart is some materialized changes that the transaction has been given. A MERGE has more than
// one only if it has been extended to concurrent appends.
type mergePart struct {
	files   []table.File // that the positions refer to
	changes *logical.Node
	revoke  func()
}

// addPart hands the transaction some changes to the files that the scan has been filled with.
func (m *merger) addPart(changes *logical.Node) (err error) {
	part := &mergePart{files: m.files, changes: changes}
	m.parts = append(m.parts, part)
	if m.extender == nil {
		return m.writeChanged(changes)
	}
	part.revoke, err = m.extender.Revocably(func() error { return m.writeChanged(changes) })
	return err
}

func (m *merger) evolves(st *session.Statement) bool { return m.Evolve || MergesSchema(st, nil) }

// evolveTarget adds to the table those of the source's columns that some clause stores.
func (m *merger) evolveTarget(c Change) error {
	source, err := analyzer.Plan(c.st, m.Source)
	if err != nil {
		return err
	}
	return c.Evolve(slices.DeleteFunc(source.Schema(), func(field types.Field) bool { return !m.stores(field.Name) }))
}

func (m *merger) stores(column string) bool {
	assigns := func(s sql.Assignment) bool {
		return len(s.Column) > 0 && strings.EqualFold(s.Column[len(s.Column)-1], column)
	}
	return slices.ContainsFunc(m.Clauses, func(clause sql.MergeClause) bool {
		return clause.All || slices.ContainsFunc(clause.Set, assigns)
	})
}

// joinKind keeps the unmatched rows of a side only if a clause is for them. The source's keys can
// then usually narrow the scan of the target.
func (m *merger) joinKind() plan.JoinKind {
	keepsTarget := m.has(sql.NotMatchedBySource)
	keepsSource := m.has(sql.NotMatched)
	switch {
	case keepsTarget && keepsSource:
		return plan.Full
	case keepsTarget:
		return plan.Left
	case keepsSource:
		return plan.Right
	}
	return plan.Inner
}

// join analyzes the join of the target and the source, and chooses the target's files.
func (m *merger) join() (*logical.Node, error) {
	marker := &logical.WithColumns{Names: []string{logical.HasSourceColumn}, Terms: []*logical.Term{boolTerm(true)}}
	join := &logical.JoinWith{Kind: m.joinKind(), On: m.On}
	analyzed, err := analyzer.Analyze(m.st, logical.NewQuery(join, m.target(), logical.NewQuery(marker, m.Source)))
	if err != nil {
		return nil, err
	}
	both, joined := analyzed.Inputs[0], analyzed.Plan
	m.scopes = [...]*logical.Scope{sql.Matched: both, sql.NotMatched: both.Inputs[1], sql.NotMatchedBySource: both.Inputs[0]}
	m.targetColumns = joined.Columns[:len(m.scan.Schema)]
	m.sourceColumns = joined.Columns[len(m.scan.Schema):]

	m.joinNode = both.Plan
	on := m.on()
	m.record.Parameters["predicate"] = formatCondition(on)
	if m.has(sql.NotMatchedBySource) { // Such a clause also changes rows that fail the condition.
		on = nil
	}
	_, err = m.chooseFiles(m.targetColumns, on)
	return joined, err
}

// on is the condition of the join.
func (m *merger) on() *logical.Expr { return m.joinNode.Op.(*logical.Join).Condition }

func clauseNumber(i int) *logical.Expr {
	return logical.NewLiteral(types.Int, vector.Value{Int: int64(i)})
}

// changes returns a plan with a row for each joined row that a clause applies to. It has the table's
// columns with their new values, then the number of that clause, and then the old row's position.
func (m *merger) changes(joined *logical.Node) (*logical.Node, error) {
	isNull := func(e *logical.Expr) *logical.Expr { return logical.NewCall("isnull", types.Boolean, e) }
	isNotNull := func(e *logical.Expr) *logical.Expr { return logical.NewCall("isnotnull", types.Boolean, e) }
	targetRow := m.targetColumns[len(m.targetColumns)-1]
	sourceRow := m.sourceColumns[len(m.sourceColumns)-1]
	isCase := [...]*logical.Expr{
		sql.Matched:            logical.NewAnd(isNotNull(targetRow), isNotNull(sourceRow)),
		sql.NotMatched:         isNull(targetRow),
		sql.NotMatchedBySource: isNull(sourceRow),
	}

	// Both of these collect the WHEN and THEN parts of a CASE.
	var clauseBranches []*logical.Expr
	valueBranches := make([][]*logical.Expr, len(m.columns))
	chosen := logical.NewColumn(clauseColumn, types.Int)
	for i, clause := range m.Clauses {
		condition, err := resolveCondition(m.st, clause.Condition, m.scopes[clause.When])
		if err != nil {
			return nil, err
		}
		// A CASE and not an AND, because the condition could fail on the rows of another kind of clause.
		applies := logical.NewCase(isCase[clause.When], cmp.Or(condition, logical.NewBool(true)), logical.NewBool(false))
		clauseBranches = append(clauseBranches, applies, clauseNumber(i))
		row, err := m.rowOf(clause)
		if err != nil {
			return nil, err
		}
		for j, value := range row {
			valueBranches[j] = append(valueBranches[j], logical.NewCall("=", types.Boolean, chosen, clauseNumber(i)), value)
		}
	}

	firstClause := logical.NewCase(append(clauseBranches, logical.NewNull(types.Int))...)
	passed := slices.Clip(joined.Columns)
	decided := logical.NewProject(joined, append(passed, chosen), append(passed, firstClause))
	changed := logical.Over(decided, &logical.Filter{Condition: isNotNull(chosen)})
	values := make([]*logical.Expr, len(m.columns))
	for j, column := range m.columns {
		values[j] = valueByClause(valueBranches[j], column.Type)
	}
	m.noteUsed(append(slices.Clip(values), firstClause))
	origin := append([]*logical.Expr{chosen}, positions(m.targetColumns)...)
	return logical.NewProject(changed, append(logical.NewColumns(m.columns.Schema()), origin...), append(values, origin...)), nil
}

// valueByClause builds the CASE that picks a column's new value. If all the clauses take the same
// source column, as in an upsert, it is simply that column.
func valueByClause(branches []*logical.Expr, t types.Type) *logical.Expr {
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

// rowOf returns the row that a clause stores, or nil if the clause deletes.
func (m *merger) rowOf(clause sql.MergeClause) ([]*logical.Expr, error) {
	if clause.Delete {
		return nil, nil
	}
	old, set := m.targetColumns, clause.Set
	if clause.When == sql.NotMatched {
		old = nil
	}
	if len(set) > 0 && set[0].Column == nil && len(set) != len(m.columns) {
		return nil, fault.New("INSERT_COLUMN_ARITY_MISMATCH",
			"INSERT has %d values, but the table has %d columns", len(set), len(m.columns))
	}
	row, err := m.newRow(m.assignments(clause), m.scopes[clause.When], old)
	if err != nil || !clause.All {
		return row, err
	}
	return row, m.takeSourceColumns(row, old)
}

// takeSourceColumns expands the * of UPDATE SET * and INSERT *: each column takes the source's column of its name.
// old is the row that is updated, or nil for an INSERT.
func (m *merger) takeSourceColumns(row, old []*logical.Expr) error {
	source := m.sourceSchema()
	used := slices.DeleteFunc(source.Names(), func(name string) bool { return m.columns.Index(name) < 0 })
	err := table.CheckDistinct(used)
	for i := 0; err == nil && i < len(m.columns); i++ {
		column := m.columns[i]
		at := source.Index(column.Name)
		if at < 0 && column.IsComputed() {
			continue
		} else if err := checkGivenIdentity(column, old != nil); err != nil {
			return err
		}
		switch {
		case at >= 0 && old != nil:
			row[i], err = m.replaceColumn(column, m.sourceColumns[at], old[i])
		case at >= 0:
			row[i], err = m.convert(column, m.sourceColumns[at])
		case !m.evolves(m.st):
			err = fault.New("DELTA_MERGE_UNRESOLVED_EXPRESSION",
				"* needs the column %q, which the source lacks%s", column.Name, fault.DidYouMean(column.Name, source.Names()))
		}
	}
	return err
}

// removeChanged notes the old rows that go, counts what the clauses do, and returns the number of rows to store.
// It fails if two source rows change one target row, unless the only thing that a match can do is delete.
func (m *merger) removeChanged(changes *logical.Node) (stored int64, err error) {
	matched := slices.DeleteFunc(slices.Clone(m.Clauses), func(clause sql.MergeClause) bool { return clause.When != sql.Matched })
	onlyDeletes := len(matched) == 1 && matched[0].Delete && matched[0].Condition == nil
	sets, err := m.findRows(changes, changes.Columns[len(m.columns)])
	if err != nil {
		return 0, err
	}
	counts := map[string]int64{mergeUpdated: 0, mergeDeleted: 0, mergeInserted: 0}
	for _, set := range sets {
		clause := m.Clauses[set.group]
		if clause.When == sql.NotMatched {
			counts[mergeInserted] += set.count
			continue
		}
		distinct := m.remove(set)
		if distinct < set.count && !onlyDeletes {
			return 0, fault.New("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
				"multiple source rows would change the same row of the table; keep one source row for each key")
		}
		if clause.Delete {
			counts[mergeDeleted] += distinct
		} else {
			counts[mergeUpdated] += distinct
		}
	}
	for name, count := range counts {
		m.record.Metrics[name] += count
	}
	return counts[mergeUpdated] + counts[mergeInserted], nil
}

// ofClauses keeps the changes whose clause passes a test.
func (m *merger) ofClauses(changes *logical.Node, test func(sql.MergeClause) bool) *logical.Node {
	return logical.Over(changes, &logical.Filter{Condition: m.isOfClauses(changes.Columns[len(m.columns)], test)})
}

// isOfClauses is the condition that a column has the number of a clause which passes a test.
func (m *merger) isOfClauses(number *logical.Expr, test func(sql.MergeClause) bool) *logical.Expr {
	condition := logical.NewBool(false)
	for i, clause := range m.Clauses {
		if test(clause) {
			isThis := logical.NewCall("=", types.Boolean, number, clauseNumber(i))
			condition = &logical.Expr{Kind: logical.Or, Type: types.Boolean, Args: []*logical.Expr{condition, isThis}}
		}
	}
	return condition
}

// storedRows gives the updated and inserted rows of some changes, and then their old positions.
func (m *merger) storedRows(changes *logical.Node) *logical.Node {
	rows := m.ofClauses(changes, func(clause sql.MergeClause) bool { return !clause.Delete })
	columns := slices.Concat(rows.Columns[:len(m.columns)], positions(rows.Columns))
	return logical.NewProject(rows, columns, columns)
}

// checkStored applies the statement's expectations to the updated and inserted rows of all its changes.
func (m *merger) checkStored(changes ...*logical.Node) error {
	if len(m.st.Commit.Expectations) == 0 {
		return nil
	}
	union := &logical.Node{Op: new(plan.Union), Columns: logical.NewColumns(m.scan.Schema)}
	for _, part := range changes {
		union.Inputs = append(union.Inputs, m.storedRows(part))
	}
	if len(changes) == 1 {
		union = union.Inputs[0]
	}
	return m.checkExpectations(union, m.name)
}

// writeChanged hands the removed rows, and the rows to store, to the transaction.
func (m *merger) writeChanged(changes *logical.Node) error {
	stored, err := m.removeChanged(changes)
	if err != nil {
		return err
	}
	var added *logical.Node
	if stored > 0 {
		added = m.storedRows(changes)
	}
	copied, err := m.apply(added)
	m.record.Metrics["numTargetRowsCopied"] += copied
	return err
}

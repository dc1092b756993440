package dml

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/physical/plan"
)

// mergeExtension brings a MERGE up to date with the files that other writers append while it runs.
// It reads no other file of the target, except to copy it. A new row can matter in two ways:
//
//   - A clause may apply to it. The new files are joined with the source, and those changes are one more part.
//   - It may match a source row that was going to be inserted. Each change carries the source's columns
//     that ON uses, so an anti join with the new files gives the inserts that remain.
type mergeExtension struct {
	*merger
	plan   *logical.Node   // yields the changes, with the keys
	keys   []*logical.Expr // the source's columns that ON uses, if the MERGE inserts
	source *logical.Node   // the source's rows, once they have been materialized
	// inserting is the part that holds the inserts. It is the first one until they are corrected.
	inserting *mergePart
}

func isInsert(clause sql.MergeClause) bool { return clause.When == sql.NotMatched }

func isNotInsert(clause sql.MergeClause) bool { return !isInsert(clause) }

// noteUsed records the columns that some expressions, or their subqueries, take from the join.
func (m *merger) noteUsed(exprs []*logical.Expr) {
	for _, e := range exprs {
		m.used.Add(e)
		e.Walk(func(e *logical.Expr) {
			if e.IsSubquery() {
				m.noteUsed(e.Plan.OuterColumns())
			}
		})
	}
}

// joining returns a plan of changes with another kind of join and another source.
func (m *merger) joining(changes *logical.Node, kind plan.JoinKind, source *logical.Node) *logical.Node {
	return changes.Transform(func(n *logical.Node) *logical.Node {
		if n.Op != m.joinNode.Op {
			return n
		}
		join := *n.Op.(*logical.Join)
		join.Kind = kind
		return &logical.Node{Op: &join, Inputs: []*logical.Node{n.Inputs[0], source}, Columns: n.Columns}
	})
}

// prepareForAppends sets up the extension if the MERGE allows one, and returns the plan to run in place of changes.
func (m *merger) prepareForAppends(changes *logical.Node) (*logical.Node, error) {
	source, env := m.joinNode.Inputs[1], m.st.Functions
	withoutSource := m.joining(changes, m.joinKind(), logical.NewValues(source.Schema()))
	if m.on() == nil || !m.on().IsDeterministic(env) || m.scansTableAgain(source) || !m.isExtensible(withoutSource) {
		return changes, nil
	}
	// A backfill stores a fingerprint of the first plan that its guard sees, so that must be the plain one.
	filled, err := query.FillCaches(m.st, changes)
	if err != nil {
		return nil, err
	} else if err := m.st.Analyzed(filled); err != nil {
		return nil, err
	}

	x := &mergeExtension{merger: m, plan: changes}
	m.extender.OnAppends(x.extend)
	m.noteUsed([]*logical.Expr{m.on()})
	if m.has(sql.NotMatched) {
		x.carryKeys()
	}
	if !slices.ContainsFunc(m.Clauses, isNotInsert) || query.IsRepeatable(env, source) {
		return x.plan, nil
	}
	// The source may be needed again, and might not give the same rows a second time.
	if err := x.keepSource(); err != nil {
		return nil, err
	}
	return m.joining(x.plan, m.joinKind(), x.source), nil
}

// carryKeys adds the keys to the changes, between the clause's number and the position.
func (x *mergeExtension) carryKeys() {
	inCondition := logical.SetOf(x.on())
	for _, column := range x.sourceColumns {
		if inCondition[column.ID] {
			x.keys = append(x.keys, column)
			delete(inCondition, column.ID)
		}
	}
	at, exprs := len(x.columns)+1, x.plan.Op.(*logical.Project).Exprs
	x.plan = logical.NewProject(x.plan.Inputs[0],
		slices.Insert(slices.Clone(x.plan.Columns), at, x.keys...), slices.Insert(slices.Clone(exprs), at, x.keys...))
}

// keepSource materializes those of the source's columns that the MERGE uses.
func (x *mergeExtension) keepSource() error {
	source := x.joinNode.Inputs[1]
	used := slices.DeleteFunc(slices.Clone(source.Columns), func(column *logical.Expr) bool { return !x.used[column.ID] })
	kept, err := x.keep(logical.NewProject(source, used, used))
	if err != nil {
		return err
	}
	values := make([]*logical.Expr, len(source.Columns))
	for i, column := range source.Columns {
		values[i] = logical.NewNull(column.Type)
		if at := slices.Index(used, column); at >= 0 {
			values[i] = kept.Columns[at]
		}
	}
	x.source = logical.NewProject(kept, source.Columns, values)
	return nil
}

// extend applies the MERGE to files that others have appended.
func (x *mergeExtension) extend(added []table.File) error {
	x.files = added
	if err := x.fillScan(x.plan); err != nil {
		return err
	}
	if slices.ContainsFunc(x.Clauses, isNotInsert) {
		if err := x.changeNewRows(); err != nil {
			return err
		}
	}
	if x.record.Metrics[mergeInserted] > 0 {
		if err := x.correctInserts(); err != nil {
			return err
		}
	}
	var changes []*logical.Node
	for _, part := range x.parts {
		changes = append(changes, part.changes)
	}
	return x.checkStored(changes...)
}

func (x *mergeExtension) changeNewRows() error {
	if x.source == nil {
		if err := x.keepSource(); err != nil {
			return err
		}
	}
	kind := plan.Inner
	if x.has(sql.NotMatchedBySource) {
		kind = plan.Left
	}
	changes, _, err := x.keepChanges(reseeded(x.st.Functions, x.joining(x.plan, kind, x.source)))
	if err != nil || countOf(changes) == 0 {
		return err
	}
	return x.addPart(changes)
}

// correctInserts drops the inserts of the source rows that match a new row. The first time, the inserts are
// in the same files as the other changes, so both are written again. From then on they are kept apart.
func (x *mergeExtension) correctInserts() error {
	if x.inserting == nil {
		x.inserting = x.parts[0]
	}
	stale := x.inserting
	remaining, err := x.keep(x.unmatched(x.ofClauses(stale.changes, isInsert)))
	if err != nil || countOf(remaining) == x.record.Metrics[mergeInserted] {
		return err
	}
	stale.revoke()
	x.parts = slices.DeleteFunc(x.parts, func(part *mergePart) bool { return part == stale })
	if len(stale.files) > 0 {
		if err := x.addPartFor(stale.files, x.ofClauses(stale.changes, isNotInsert)); err != nil {
			return err
		}
	}
	err = x.addPartFor(nil, remaining)
	x.inserting = x.parts[len(x.parts)-1]
	return err
}

func (x *mergeExtension) addPartFor(files []table.File, changes *logical.Node) error {
	x.files = files
	if err := x.fillScan(changes); err != nil {
		return err
	}
	return x.addPart(changes)
}

// unmatched keeps the changes whose keys match no row of the scan.
func (x *mergeExtension) unmatched(changes *logical.Node) *logical.Node {
	columns := slices.Clone(changes.Columns)
	copy(columns[len(x.columns)+1:], x.keys) // ON knows the keys by the source's columns.
	return &logical.Node{
		Op:      &logical.Join{Kind: plan.Anti, Condition: x.on()},
		Inputs:  []*logical.Node{logical.NewProject(changes, columns, changes.Columns), x.joinNode.Inputs[0]},
		Columns: columns,
	}
}

// countOf counts materialized rows.
func countOf(kept *logical.Node) int64 { return kept.Op.(*plan.Kept).Rows }

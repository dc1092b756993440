package dataframe

import (
	"cmp"
	"context"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
)

// Merge is a MERGE in the making. Its methods return a changed copy. A row goes to the first
// clause of its kind whose conditions, if it has any, are all true.
type Merge struct {
	table DeltaTable
	merge sql.Merge
	err   error
}

// Merge starts to change the table by how its rows match those of source.
func (t DeltaTable) Merge(source *Frame, on Column) Merge {
	condition, err := termOf(on)
	m := Merge{table: t, merge: sql.Merge{Target: t.target, On: condition}, err: cmp.Or(source.Err(), err)}
	if m.err == nil && source.session != t.session {
		m.err = misuse("the source and the table belong to different sessions")
	} else if m.err == nil {
		m.merge.Source = source.query
	}
	return m
}

func (m Merge) when(clause sql.MergeClause, set Assignments, conditions []Column) Merge {
	var err error
	if !clause.All && !clause.Delete {
		clause.Set, err = set.list()
	}
	for _, condition := range conditions {
		term, failed := termOf(condition)
		err = cmp.Or(err, failed)
		if clause.Condition != nil {
			term = logical.Apply("and", clause.Condition, term)
		}
		clause.Condition = term
	}
	m.merge.Clauses, m.err = append(slices.Clip(m.merge.Clauses), clause), cmp.Or(m.err, err)
	return m
}

// WhenMatchedUpdateAll gives each column of a matched row the source's value of that name.
func (m Merge) WhenMatchedUpdateAll(conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.Matched, All: true}, nil, conditions)
}

// WhenMatchedUpdate changes some columns of a matched row.
func (m Merge) WhenMatchedUpdate(set Assignments, conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.Matched}, set, conditions)
}

// WhenMatchedDelete removes a matched row.
func (m Merge) WhenMatchedDelete(conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.Matched, Delete: true}, nil, conditions)
}

// WhenNotMatchedInsertAll adds a source row that has no match.
func (m Merge) WhenNotMatchedInsertAll(conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.NotMatched, All: true}, nil, conditions)
}

// WhenNotMatchedInsert adds a row for a source row that has no match. Other columns take their defaults.
func (m Merge) WhenNotMatchedInsert(values Assignments, conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.NotMatched}, values, conditions)
}

// WhenNotMatchedBySourceUpdate changes a row of the table that has no match.
func (m Merge) WhenNotMatchedBySourceUpdate(set Assignments, conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.NotMatchedBySource}, set, conditions)
}

// WhenNotMatchedBySourceDelete removes a row of the table that has no match.
func (m Merge) WhenNotMatchedBySourceDelete(conditions ...Column) Merge {
	return m.when(sql.MergeClause{When: sql.NotMatchedBySource, Delete: true}, nil, conditions)
}

// WithSchemaEvolution adds to the table the source's new columns that a clause stores.
func (m Merge) WithSchemaEvolution() Merge {
	m.merge.Evolve = true
	return m
}

// Once makes the merge happen exactly once, as [Writer.Once] does.
func (m Merge) Once(appID string, version int64) Merge {
	m.table = m.table.Once(appID, version)
	return m
}

// After makes Once conditional, as [Writer.After] does.
func (m Merge) After(version int64) Merge {
	m.table = m.table.After(version)
	return m
}

// Expect is a quality gate, as [Writer.Expect] is, over the inserted and updated rows as they will be stored.
func (m Merge) Expect(name string, aggregate Column) Merge {
	m.table.commit.expect(name, aggregate)
	return m
}

// Exec carries out the merge.
func (m Merge) Exec(ctx context.Context) (*WriteReport, error) {
	if m.err == nil && len(m.merge.Clauses) == 0 {
		m.err = misuse("a merge needs at least one When clause")
	}
	return m.table.run(ctx, &m.merge, m.err)
}

package command

import (
	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

// dataFilePrefix tells the leavings of a table's first write from files that are someone else's.
const dataFilePrefix = "part-delta-"

// stagedRows are written files that no commit names yet.
type stagedRows struct {
	files  []*delta.File
	paths  []string
	rows   int64
	report *adaptive.Report
	under  delta.Metadata // that they were checked against
}

func targetFileSize(st *catalog.Statement, d *delta.Definition) int64 {
	if size, err := settings.ParseSize(d.Property(delta.TargetFileSize)); err == nil && size > 0 {
		return size
	}
	return settings.TargetFileSize.Get(st.Settings)
}

// stage writes rows that have the table's columns.
func (a *attempt) stage(rows *logical.Node, d *delta.Definition, options format.Options) (*stagedRows, error) {
	st, dir := a.st, a.Base.Table.Dir()
	op := &plan.Write{
		Format: "parquet", Options: format.Options{}, Dir: dir, Prefix: dataFilePrefix + uuid.NewString(), Stored: d.Columns.Stored(true),
		TargetSize: targetFileSize(st, d), Compression: settings.Compression.Get(st.Settings),
	}
	for _, key := range []string{"compression", "parquet.writer.version"} {
		op.Options[key] = options[key]
	}
	for _, name := range d.Metadata.PartitionColumns {
		op.PartitionBy = append(op.PartitionBy, d.Columns.Index(name))
	}
	report, err := query.Run(st, logical.Over(rows, op), nil)
	if err != nil {
		return nil, err
	}
	staged := &stagedRows{report: report, under: d.Metadata}
	for _, file := range report.Files {
		staged.paths, staged.rows = append(staged.paths, store.Join(dir, file.Path)), staged.rows+file.Rows
	}
	a.report, a.staged = report, append(a.staged, staged.paths...)
	staged.files, err = deltafiles.Describe(d, report.Files)
	return staged, err
}

// add writes rows that have the table's columns, and puts them in the commit.
func (a *attempt) add(rows *logical.Node) error {
	staged, err := a.stage(rows, a.definition(), nil)
	if err == nil {
		a.Add = append(a.Add, staged.files...)
	}
	return err
}

// scopeOver names a plan's columns.
func scopeOver(n *logical.Node) *logical.Scope {
	scope := &logical.Scope{Plan: n}
	for _, column := range n.Columns {
		scope.Attributes = append(scope.Attributes, &logical.Attribute{Column: column})
	}
	return scope
}

func textTerm(s string) *logical.Term { return logical.Constant(types.String, vector.Value{Text: s}) }

func boolTerm(b bool) *logical.Term { return logical.Constant(types.Boolean, vector.Bool(b)) }

// condition resolves a term that must be a boolean. A nil one stays nil.
func condition(st *catalog.Statement, term *logical.Term, scope *logical.Scope) (*logical.Expr, error) {
	if term == nil {
		return nil, nil
	}
	e, err := analyzer.Expr(st, term, scope)
	switch {
	case err != nil:
		return nil, err
	case e.Type.Kind == types.KindNull:
		return logical.NewNull(types.Boolean), nil
	case e.Type.Kind != types.KindBoolean:
		return nil, fault.New("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", "a condition must be a boolean, not %s", e.Type)
	}
	return e, nil
}

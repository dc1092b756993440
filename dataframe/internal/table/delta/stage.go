package delta

import (
	"cmp"
	"path"
	"reflect"
	"slices"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	dataFormat = "parquet"
	// dataFilePrefix tells the leftovers of a table's first write from files that are someone else's.
	dataFilePrefix = "part-delta-"
	// hintedTag marks the files whose number the user chose, which auto-compaction leaves alone.
	hintedTag = "shoal.hinted"
)

// stagedFiles have been written, but no commit names them yet.
type stagedFiles struct {
	files    []*deltalog.File
	paths    []string
	rows     int64
	report   *adaptive.Report
	metadata deltalog.Metadata // that their rows were checked against
}

func targetFileSize(st *session.Statement, d *deltalog.Definition) int64 {
	if size, err := settings.ParseSize(d.Property(deltalog.TargetFileSize)); err == nil && size > 0 {
		return size
	}
	return settings.TargetFileSize.Get(st.Settings)
}

// stage runs a query that writes rows, which have the columns of d, into the table's folder.
func (tx *transaction) stage(rows *logical.Node, d *deltalog.Definition, options format.Options) (*stagedFiles, error) {
	return tx.stageIn("", rows, d, options)
}

// stageIn is stage for a folder below the table's, or "". Any columns that rows have after those of d
// are hidden ones, such as row ids, and are stored under their own names. copies go into the same files as the rows.
func (tx *transaction) stageIn(
	folder string, rows *logical.Node, d *deltalog.Definition, options format.Options, copies ...plan.CopiedChunk,
) (*stagedFiles, error) {
	columns, err := d.WrittenColumns()
	if err != nil {
		return nil, err
	}
	hidden := rows.Schema()[len(d.Columns):]
	if rows, err = keepColumns(tx.st, rows, d.Columns, columns); err != nil {
		return nil, err
	}
	write := &plan.Write{
		Format:      dataFormat,
		Options:     d.ParquetOptions(options),
		Dir:         store.Join(tx.dir(), folder),
		Prefix:      dataFilePrefix + uuid.NewString(),
		Stored:      append(columns.Stored(true), hidden...),
		TargetSize:  targetFileSize(tx.st, d),
		Compression: settings.Compression.Get(tx.st.Settings),
		Copies:      copies,
	}
	for _, name := range d.Metadata.PartitionColumns {
		write.PartitionBy = append(write.PartitionBy, columns.Index(name))
	}
	report, err := query.Run(tx.st, logical.Over(withCopies(rows, len(copies)), write), nil)
	if err != nil {
		return nil, err
	}
	staged := &stagedFiles{report: report, metadata: d.Metadata}
	files := slices.Clone(report.Files)
	for i, file := range files {
		files[i].Path = path.Join(folder, file.Path)
		staged.paths = append(staged.paths, store.Join(write.Dir, file.Path))
		staged.rows += file.Rows
	}
	tx.written = append(tx.written, staged.paths...)
	if folder == "" {
		tx.report = cmp.Or(tx.report, report)
	}
	staged.files, err = addActions(d, files)
	return staged, err
}

// keepColumns leaves out of rows the columns, and the fields of structs, that are among all but not among kept.
func keepColumns(st *session.Statement, rows *logical.Node, all, kept deltalog.Columns) (*logical.Node, error) {
	schema := kept.Schema()
	if types.Struct(schema...).Equal(types.Struct(all.Schema()...)) {
		return rows, nil
	}
	values := make([]*logical.Expr, len(schema))
	for i, field := range schema {
		var err error
		if values[i], err = analyzer.KeepFields(st, rows.Columns[all.Index(field.Name)], field.Type); err != nil {
			return nil, err
		}
	}
	hidden := rows.Columns[len(all):]
	return logical.NewProject(rows, append(logical.NewColumns(schema), hidden...), append(values, hidden...)), nil
}

// restage is stage for rows that take the place of the files which the transaction removes.
func (tx *transaction) restage(rows *logical.Node, d *deltalog.Definition) (*stagedFiles, error) {
	return tx.restageIn("", rows, d)
}

func (tx *transaction) restageIn(
	folder string, rows *logical.Node, d *deltalog.Definition, copies ...plan.CopiedChunk,
) (*stagedFiles, error) {
	parser := tx.partitions()
	stored, err := parser.valuesToKeep(tx.log.Remove)
	if err != nil {
		return nil, err
	}
	staged, err := tx.stageIn(folder, rows, d, nil, copies...)
	if err != nil {
		return nil, err
	}
	for _, f := range staged.files {
		if values := stored[parser.key(f)]; values != nil {
			f.PartitionValues = values
		}
	}
	return staged, nil
}

// add writes rows that have the table's columns in place of the removed files, and puts the new files into the commit.
func (tx *transaction) add(rows *logical.Node, copies ...plan.CopiedChunk) error {
	staged, err := tx.restageIn("", rows, tx.definition, copies...)
	if err == nil {
		tx.log.Add = append(tx.log.Add, staged.files...)
	}
	return err
}

// Append uses the files of the previous attempt, if it left any and the definition is still the same.
func (tx *transaction) Append(rows *logical.Node, options format.Options) (_ table.Appended, err error) {
	staged := tx.carried
	if staged != nil && !reflect.DeepEqual(staged.metadata, tx.definition.Metadata) {
		tx.deleteFiles(staged.paths)
		staged, tx.carried = nil, nil
	}
	if staged == nil {
		if staged, err = tx.stage(rows, tx.definition, options); err != nil {
			return table.Appended{}, err
		}
	}
	if isHinted(rows) || !settings.Adaptive.Get(tx.st.Settings) {
		for _, f := range staged.files {
			f.Tags = map[string]string{hintedTag: "true"}
		}
	}
	if tx.log.Reads == nil && tx.log.Definition == nil { // The rows owe nothing to this version of the table.
		tx.reusable = staged
	}
	tx.log.Add = append(tx.log.Add, staged.files...)
	tx.report = staged.report
	return table.Appended{Files: tx.wrap(staged.files), Rows: staged.rows, Bytes: totalSize(staged.files)}, nil
}

// isHinted reports whether the user has fixed the number of tasks that write the rows.
func isHinted(rows *logical.Node) bool {
	switch op := rows.Op.(type) {
	case *logical.Exchange:
		return op.Partitions > 0
	case *plan.PythonMap:
		return !op.Grouped && isHinted(rows.Inputs[0])
	case *logical.Project, *logical.Filter, *logical.Generate, *logical.Sort, *plan.MapBatches, *plan.Limit:
		return isHinted(rows.Inputs[0])
	}
	return false
}

package command

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// plainFolder is the table format of a folder of Parquet, CSV or JSON files. The catalog remembers its columns.
type plainFolder struct{}

// isStaged reports whether a path below a table's folder belongs to a write that never finished.
func isStaged(below string) bool { return strings.HasPrefix(below, "_shoal/") }

func (plainFolder) definition(st *catalog.Statement, table *catalog.Table) (*definition, error) {
	if table.Columns != nil {
		return definitionInCatalog(table)
	}
	// A statement of its own, so that this listing is not the one that a query of the write reads by.
	look := st.Session.Begin(st.Context)
	look.Exact = true
	return definitionInFiles(look, table)
}

func definitionInCatalog(table *catalog.Table) (_ *definition, err error) {
	found := &definition{partitionBy: table.PartitionBy, defaults: map[string]*logical.Term{}}
	found.schema, err = table.Schema()
	for _, column := range table.Columns {
		if column.Default != "" && err == nil {
			found.defaults[column.Name], err = sql.ParseExpr(column.Default)
		}
	}
	return found, err
}

func definitionInFiles(st *catalog.Statement, table *catalog.Table) (*definition, error) {
	read, err := table.Read(nil)
	if err != nil {
		return nil, err
	}
	files, err := st.Open(read)
	if failure, ok := errors.AsType[*fault.Error](err); ok && (failure.Class == "PATH_NOT_FOUND" || failure.Class == "UNABLE_TO_INFER_SCHEMA") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	found := &definition{schema: files.Schema()}
	for _, source := range files.Op.(*logical.Files).Sources {
		if source.Origin == plan.FromPartition {
			found.partitionBy = append(found.partitionBy, source.Field.Name)
		}
	}
	return found, nil
}

func (f plainFolder) create(st *catalog.Statement, table *catalog.Table, s *sql.CreateTable, replace bool) (*adaptive.Report, error) {
	if s.ClusterBy != nil {
		return nil, fault.Unsupported("CLUSTER BY on a %s table", table.Format)
	}
	table.Properties = s.Properties
	if s.Query == nil && s.Columns == nil {
		return nil, f.adopt(st, table)
	}
	c := change{mode: ErrorIfExists, partitionBy: s.PartitionBy}
	if s.Query != nil {
		c.rows = func() (*logical.Node, error) {
			rows, err := analyze(st, s.Query)
			if err != nil {
				return nil, err
			}
			return rows, define(table, rows.Schema(), s)
		}
	} else {
		var schema types.Schema
		for _, column := range s.Columns {
			schema = append(schema, column.Field)
			if _, err := defaultValue(st, column.Default, column.Field); err != nil {
				return nil, err
			}
		}
		if err := define(table, schema, s); err != nil {
			return nil, err
		}
		if c.rows = noRows(schema); !table.Managed {
			c.mode = Ignore // the files that are there are the table's rows
		}
	}
	if replace {
		return f.replace(st, table, c)
	}
	return f.write(st, table, c)
}

func (f plainFolder) adopt(st *catalog.Statement, table *catalog.Table) error {
	found, err := f.definition(st, table)
	if err != nil {
		return err
	} else if found == nil {
		return fault.New("UNABLE_TO_INFER_SCHEMA", "there are no %s files in %s to take the columns from; declare them", table.Format, table.Location)
	}
	return define(table, found.schema, &sql.CreateTable{PartitionBy: found.partitionBy})
}

// replace has the catalog forget the old columns while the files change, so
// that a crash between the two steps cannot leave new files under old columns.
func (f plainFolder) replace(st *catalog.Statement, table *catalog.Table, c change) (*adaptive.Report, error) {
	c.mode = Overwrite
	if table.Name == "" {
		return f.write(st, table, c)
	}
	old, err := st.Get([]string{table.Name})
	if err != nil {
		return nil, err
	}
	return writeFolder(st, table, c, func(commit func() error) error {
		between := *old
		between.Columns, between.PartitionBy = nil, nil
		if err := st.Save(between, true); err != nil {
			return err
		}
		return commit()
	})
}

// define records a table's columns, with the partition columns last, as they are read.
func define(table *catalog.Table, schema types.Schema, s *sql.CreateTable) error {
	partitions, err := partitionPositions(schema, s.PartitionBy)
	if err != nil {
		return err
	}
	table.Columns, table.PartitionBy = nil, nil
	for _, i := range partitionsLast(schema, partitions) {
		column := catalog.ColumnOf(schema[i])
		if s.Columns != nil {
			column.Type, column.Comment, column.Default = catalog.SpellDeclared(schema[i]), s.Columns[i].Comment, s.Columns[i].DefaultText
		}
		table.Columns = append(table.Columns, column)
	}
	for _, i := range partitions {
		table.PartitionBy = append(table.PartitionBy, schema[i].Name)
	}
	return nil
}

func partitionsLast(schema types.Schema, partitions []int) []int {
	var order []int
	for i := range schema {
		if !slices.Contains(partitions, i) {
			order = append(order, i)
		}
	}
	return append(order, partitions...)
}

// partitionPositions checks that the schema can be written, partitioned by the named columns, and finds those.
func partitionPositions(schema types.Schema, names []string) ([]int, error) {
	if err := errors.Join(checkDistinct(schema.Names()), checkDistinct(names)); err != nil {
		return nil, err
	}
	positions := make([]int, len(names))
	for i, name := range names {
		if positions[i] = schema.Index(name); positions[i] < 0 {
			return nil, fault.New("PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA", "there is no column %q to partition by%s", name, fault.DidYouMean(name, schema.Names()))
		}
		if t := schema[positions[i]].Type; t.IsNested() || t.Kind == types.KindNull {
			return nil, fault.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "cannot partition by %q, which is of type %s", name, t)
		}
	}
	if len(names) == len(schema) {
		return nil, fault.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "the files need at least one column that is not a partition column")
	}
	return positions, nil
}

func (plainFolder) write(st *catalog.Statement, table *catalog.Table, c change) (*adaptive.Report, error) {
	return writeFolder(st, table, c, func(commit func() error) error { return commit() })
}

func folderTarget(table *catalog.Table, c change) folder.Target {
	modes := [...]folder.Mode{ErrorIfExists: folder.ErrorIfExists, Append: folder.Append, Overwrite: folder.Overwrite, Ignore: folder.Ignore}
	target := folder.Target{Dir: table.Location, Format: table.Format, Mode: modes[c.mode], PartitionBy: c.partitionBy}
	if c.mode == Overwrite && len(c.partitionBy) > 0 && (c.dynamic || len(c.partition) > 0) {
		if target.Mode = folder.OverwritePartitions; !c.dynamic {
			target.Clear = c.partition
		}
	}
	return target
}

// writeFolder stages the files, and then has publish commit them.
func writeFolder(st *catalog.Statement, table *catalog.Table, c change, publish func(commit func() error) error) (*adaptive.Report, error) {
	if c.replaceWhere != nil || c.options["replacewhere"] != "" {
		return nil, fault.Unsupported("REPLACE WHERE on a %s table", table.Format)
	}
	if st.Commit.App != nil {
		return nil, fault.Unsupported("writing a %s table exactly once", table.Format)
	}
	staged, err := folder.Begin(st.Context, st.Files.Store, folderTarget(table, c))
	if err != nil || staged.Skipped {
		return nil, err
	}
	defer staged.Abort(st.Context)
	rows, err := c.rows()
	if err != nil {
		return nil, err
	}
	declared, err := table.Schema()
	if err == nil {
		rows, err = withinLengths(st, rows, declared)
	}
	if err != nil {
		return nil, err
	}
	op := &plan.Write{
		Format: table.Format, Options: format.Options{}, Dir: staged.Staging, Prefix: staged.Prefix,
		TargetSize: settings.TargetFileSize.Get(st.Settings), Compression: settings.Compression.Get(st.Settings),
	}
	maps.Copy(op.Options, table.Options)
	maps.Copy(op.Options, c.options)
	delete(op.Options, "partitionoverwritemode")
	if op.PartitionBy, err = partitionPositions(rows.Schema(), c.partitionBy); err != nil {
		return nil, err
	}
	layout, err := schemaLayout(st, op, rows.Schema())
	if err != nil {
		return nil, err
	}
	report, err := query.Run(st, logical.Over(rows, op), nil)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, file := range report.Files {
		files = append(files, file.Path)
	}
	if len(files) == 0 {
		name, err := staged.StageEmpty(st.Context, layout)
		if err != nil {
			return nil, err
		}
		files = append(files, name)
	}
	return report, publish(func() error { return staged.Commit(st.Context, files) })
}

// schemaLayout is for the file that stands for an empty result. It has the partition columns too, as no folder names them.
func schemaLayout(st *catalog.Statement, op *plan.Write, schema types.Schema) (format.Layout, error) {
	found, _ := format.Lookup(op.Format)
	writable, ok := found.(format.Writable)
	if !ok {
		return nil, fault.Unsupported("writing %s", op.Format)
	}
	out := format.Output{Options: op.Options, Compression: op.Compression, Zone: st.Functions.Zone}
	for _, i := range partitionsLast(schema, op.PartitionBy) {
		out.Schema = append(out.Schema, schema[i])
	}
	return writable.NewLayout(out)
}

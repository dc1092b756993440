package command

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// deltaFormat is the table format of Delta Lake. The table's log, and not the catalog, remembers its columns.
type deltaFormat struct{}

func init() { tableFormats[catalog.Delta] = deltaFormat{} }

// hintedTag marks the files whose number the user chose, which auto-compaction leaves alone.
const hintedTag = "shoal.hinted"

func snapshotAt(st *catalog.Statement, location string) (*delta.Snapshot, error) {
	log, err := st.Session.DeltaLog(location)
	if err != nil {
		return nil, err
	}
	return st.Snapshot(log.Table)
}

func (deltaFormat) definition(st *catalog.Statement, table *catalog.Table) (*definition, error) {
	s, err := snapshotAt(st, table.Location)
	if err != nil || !s.Exists() {
		return nil, err
	}
	found := &definition{schema: s.Columns.Schema(), partitionBy: s.Partitions().Schema().Names(), defaults: map[string]*logical.Term{}}
	for _, c := range s.Columns {
		if c.Text(delta.DefaultKey) != "" && err == nil {
			found.defaults[c.Name], err = columnDefault(c)
		}
	}
	return found, err
}

func (deltaFormat) write(st *catalog.Statement, table *catalog.Table, c change) (_ *adaptive.Report, err error) {
	if spelled := c.options["replacewhere"]; spelled != "" {
		if c.replaceWhere, err = sql.ParseExpr(spelled); err != nil {
			return nil, err
		}
	}
	if c.replaceWhere != nil && c.mode != Overwrite {
		return nil, fault.New("INVALID_OPTIONS", "replaceWhere needs the mode overwrite")
	}
	replacesPart := c.replaceWhere != nil
	a, err := deltaChange{
		location: table.Location, operation: "WRITE", options: c.options, creates: true, takeTurns: replacesPart,
		prepare: func(a *attempt) error { return a.write(c) },
		survives: func(conflict *delta.Conflict) bool {
			// Two that each replace some rows may share a file. The loser then comes second.
			return c.mode == Append && conflict.Kind == delta.MetadataChanged ||
				replacesPart && conflict.Winner.Operation == "WRITE" && conflict.Winner.Parameters["predicate"] != ""
		},
	}.run(st)
	if err != nil {
		return nil, err
	}
	return a.report, nil
}

func (a *attempt) write(c change) error {
	switch exists := a.Base.Exists(); {
	case exists && c.mode == Ignore:
		return errNothingToDo
	case exists && c.mode == ErrorIfExists:
		return fault.New("PATH_ALREADY_EXISTS", "a Delta table already exists at %s; set the mode to append or overwrite", a.Base.Table.Dir())
	case c.mode == Overwrite:
		if err := a.Base.CheckRemovable(); err != nil {
			return err
		}
	}
	rows, err := c.rows()
	if err != nil {
		return err
	}
	if err := a.defineFor(rows, c); err != nil {
		return err
	}
	a.Parameters["mode"] = [...]string{ErrorIfExists: "ErrorIfExists", Append: "Append", Overwrite: "Overwrite", Ignore: "Ignore"}[c.mode]
	a.Parameters["partitionBy"] = asJSON(a.definition().Metadata.PartitionColumns)
	replaced := c.replacedRows(a.definition())
	var more []rule
	if replaced != nil {
		a.Parameters["predicate"] = a.spell(replaced)
		more = append(more, rule{replaced, "DELTA_REPLACE_WHERE_MISMATCH", "a new row is outside the rows that it is to replace, " + a.Parameters["predicate"]})
	}
	if err := a.append(rows, c.options, true, more...); err != nil {
		return err
	}
	report, readsItself := a.report, a.Reads != nil
	switch {
	case c.mode != Overwrite:
	case replaced != nil:
		err = a.delete(sql.Target{}, replaced)
	case c.dynamic && len(a.definition().Metadata.PartitionColumns) > 0:
		a.removeSamePartitions()
	default:
		a.Reads, a.Remove = everyFile, a.Base.Files
	}
	if a.report = report; readsItself {
		a.Reads = everyFile
	}
	return err
}

// defineFor makes the table, or changes its columns where the write asks for that.
func (a *attempt) defineFor(rows *logical.Node, c change) error {
	base, given := a.Base, rows.Schema()
	if !base.Exists() {
		return a.define(delta.ColumnsOf(given), &sql.CreateTable{PartitionBy: c.partitionBy, ClusterBy: c.clusterBy, Options: c.options})
	}
	if isSet(c.options, "overwriteschema") && c.mode == Overwrite {
		if c.replaceWhere != nil || c.dynamic {
			return fault.New("INVALID_OPTIONS", "overwriteSchema needs an overwrite of the whole table")
		}
		a.Definition = base.Edit()
		a.Definition.Columns, a.Definition.Metadata.PartitionColumns = delta.ColumnsOf(given), append([]string{}, c.partitionBy...)
		if err := clusterBy(a.Definition, columnPaths(c.clusterBy)); err != nil {
			return err
		}
		return a.Definition.Settle(nil)
	}
	if own := base.Metadata.PartitionColumns; len(c.partitionBy) > 0 && !slices.EqualFunc(c.partitionBy, own, strings.EqualFold) {
		return fault.New("CONFLICTING_PARTITION_COLUMN_NAMES", "the table is partitioned by %v, not %v", own, c.partitionBy)
	}
	if own := spellPaths(base.Clustering); len(c.clusterBy) > 0 && !slices.EqualFunc(c.clusterBy, own, strings.EqualFold) {
		return fault.New("DELTA_CLUSTERING_COLUMNS_MISMATCH", "the table is clustered by %v, not %v", own, c.clusterBy)
	}
	if mergesSchema(a.st, c.options) {
		return a.evolve(given)
	}
	return nil
}

// replacedRows is the condition of an overwrite that has one, or nil.
func (c change) replacedRows(d *delta.Definition) *logical.Term {
	replaced := c.replaceWhere
	if c.dynamic {
		return replaced
	}
	for _, name := range slices.Sorted(maps.Keys(c.partition)) {
		t := d.Columns[d.Columns.Index(name)].Type
		same := logical.Apply("=", logical.Named(name), textTerm(c.partition[name]).CastTo(t))
		if c.partition[name] == "" {
			same = logical.Apply("isnull", logical.Apply("nullif", logical.Named(name).CastTo(types.String), textTerm("")))
		}
		replaced = logical.Apply("and", cmp.Or(replaced, boolTerm(true)), same)
	}
	return replaced
}

// append matches rows to the table by name, checks them, and puts them in the commit.
func (a *attempt) append(rows *logical.Node, options format.Options, strict bool, more ...rule) (err error) {
	staged, readsItself, hinted := a.kept, a.readsTable(rows, nil), isHinted(rows) || !settings.Adaptive.Get(a.st.Settings)
	if staged != nil && !reflect.DeepEqual(staged.under, a.definition().Metadata) {
		discard(a.st, staged.paths, nil)
		staged = nil
	}
	if staged == nil {
		if rows, err = a.byName(rows, strict); err != nil {
			return err
		}
		if rows, err = a.checked(rows, more...); err != nil {
			return err
		}
		if staged, err = a.stage(rows, a.definition(), options); err != nil {
			return err
		}
		if err := a.expectOfFiles(staged.files); err != nil {
			return err
		}
	}
	for _, f := range staged.files {
		if hinted {
			f.Tags = map[string]string{hintedTag: "true"}
		}
	}
	if readsItself {
		a.Reads = everyFile
	} else if a.Definition == nil {
		a.keep = staged
	}
	a.Add, a.report = append(a.Add, staged.files...), staged.report
	a.Metrics["numFiles"], a.Metrics["numOutputRows"], a.Metrics["numOutputBytes"] = int64(len(staged.files)), staged.rows, totalSize(staged.files)
	return nil
}

// isHinted reports whether the user has fixed the number of tasks that write the rows.
func isHinted(rows *logical.Node) bool {
	switch op := rows.Op.(type) {
	case *logical.Exchange:
		return op.Partitions > 0
	case *logical.Project, *logical.Filter, *logical.Generate, *logical.Sort, *plan.MapBatches, *plan.Limit:
		return isHinted(rows.Inputs[0])
	}
	return false
}

// removeSamePartitions is a dynamic overwrite.
func (a *attempt) removeSamePartitions() {
	partitions, written := deltafiles.NewPartitions(a.definition(), a.st.Files.Zone), map[string]bool{}
	for _, f := range a.Add {
		written[partitions.Key(f)] = true
	}
	a.Reads = func(f *delta.File) bool { return written[partitions.Key(f)] }
	a.Remove = slices.DeleteFunc(slices.Clone(a.Base.Files), func(f *delta.File) bool { return !a.Reads(f) })
}

// spell shows a condition on the table's rows, for its history.
func (a *attempt) spell(term *logical.Term) string {
	e, err := condition(a.st, term, scopeOver(a.newScan().Node()))
	if err != nil {
		return "" // the query that uses it fails alike
	}
	return spellExpr(e)
}

func spellExpr(e *logical.Expr) string {
	if e == nil {
		return "true"
	} else if e.Contains((*logical.Expr).IsSubquery) {
		return "a condition with a subquery"
	}
	return e.Lower(func(logical.ID) int { return 0 }).String()
}

func asJSON[T []string | map[string]string](value T) string {
	spelled, _ := json.Marshal(value) // strings always can be
	return string(spelled)
}

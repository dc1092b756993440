package delta

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// ConstraintPrefix starts the property that holds a CHECK constraint, and its name follows.
const ConstraintPrefix = "delta.constraints."

const (
	clusteringDomain     = "delta.clustering"
	maxClusteringColumns = 4
)

// Definition is what a table is like, apart from its rows: its protocol, columns, layout and properties.
//
// The definition in a snapshot is shared, and must not be changed. To change a table, take a copy with
// [Definition.Edit], change that, complete it with [Definition.Settle], and commit it in a [Transaction].
type Definition struct {
	Protocol Protocol
	Metadata Metadata
	Columns  Columns // Metadata.SchemaString, parsed
	// Clustering has the path to each clustering column. It is nil if the table has never had any.
	Clustering []Columns

	// ignoresMapping says that the property for column mapping is set, but that the table does not use it.
	ignoresMapping bool
}

// Edit returns a copy to change, or a blank definition for a new table. [Definition.Settle] completes it.
func (d *Definition) Edit() *Definition {
	edited := &Definition{Protocol: d.Protocol, Metadata: d.Metadata, Columns: d.Columns.Clone()}
	m := &edited.Metadata
	m.PartitionColumns = append([]string{}, m.PartitionColumns...)
	m.Configuration = map[string]string{}
	maps.Copy(m.Configuration, d.Metadata.Configuration)
	if m.ID == "" {
		m.ID, m.CreatedTime, m.Format.Provider = uuid.NewString(), time.Now().UnixMilli(), "parquet"
	}
	if m.Format.Options == nil {
		m.Format.Options = map[string]string{}
	}
	if d.ignoresMapping {
		// Left in place, the property would take effect, and give the columns names that no file has.
		delete(m.Configuration, ColumnMapping)
	}
	edited.findClustering(d.clusteringConfiguration())
	return edited
}

// interpret fills in what follows from the metadata.
func (d *Definition) interpret(clustering string) error {
	root, err := parseColumn("", gjson.Parse(d.Metadata.SchemaString), gjson.Result{})
	if err != nil {
		return err
	} else if root.Type.Kind != types.KindStruct {
		return errors.New("the table's schema is not a struct")
	}
	d.Columns, d.ignoresMapping = root.Children, false
	d.ignoresMapping = d.MapsColumns() && !d.honorsMapping()
	if !d.MapsColumns() {
		d.Columns.Walk(func(c *Column) {
			delete(c.Metadata, physicalNameKey)
			delete(c.Metadata, columnIDKey)
		})
	}
	d.findClustering(clustering)
	for _, name := range d.Metadata.PartitionColumns {
		if _, err := d.Columns.Find(name); err != nil {
			return err
		}
	}
	return nil
}

// honorsMapping reports whether the protocol and the schema bear out the property for column mapping.
// delta-rs stores that property without acting on it, and writes files with the columns' own names.
func (d *Definition) honorsMapping() bool {
	p := d.Protocol
	supported := p.MinReaderVersion == 2 || slices.Contains(slices.Concat(p.ReaderFeatures, p.Features()), "columnMapping")
	return supported && d.Columns.contains(func(c *Column) bool { return c.Metadata[physicalNameKey] != nil })
}

func (d *Definition) findClustering(configuration string) {
	d.Clustering = nil
	if configuration == "" {
		return
	}
	d.Clustering = []Columns{}
	for _, stored := range gjson.Get(configuration, "clusteringColumns").Array() {
		var names []string
		for _, name := range stored.Array() {
			names = append(names, name.Str)
		}
		if path := d.Columns.findPhysical(names); path != nil {
			d.Clustering = append(d.Clustering, path)
		}
	}
}

func (d *Definition) clusteringConfiguration() string {
	if d.Clustering == nil {
		return ""
	}
	paths := [][]string{}
	for _, path := range d.Clustering {
		paths = append(paths, path.PhysicalNames())
	}
	encoded, _ := json.Marshal(paths) // Strings cannot fail to encode.
	return `{"clusteringColumns":` + string(encoded) + "}"
}

// Partitions are the partition columns, in their own order.
func (d *Definition) Partitions() Columns {
	columns := make(Columns, len(d.Metadata.PartitionColumns))
	for i, name := range d.Metadata.PartitionColumns {
		columns[i] = d.Columns[d.Columns.Index(name)]
	}
	return columns
}

// dataColumns are the columns that are not partition columns.
func (d *Definition) dataColumns() Columns {
	partitions := d.Partitions()
	return slices.DeleteFunc(slices.Clone(d.Columns), func(c *Column) bool { return slices.Contains(partitions, c) })
}

// MapsColumns reports whether files know columns by physical names, so that they can be renamed and dropped.
func (d *Definition) MapsColumns() bool {
	return d.mappingMode() == "name" || d.mappingMode() == "id"
}

func (d *Definition) mappingMode() string {
	if d.ignoresMapping {
		return "none"
	}
	return strings.ToLower(d.Property(ColumnMapping))
}

// MatchesByID reports whether readers must find columns by their Parquet field ids.
func (d *Definition) MatchesByID() bool { return d.mappingMode() == "id" }

// Constraints gives the conditions, in SQL and by name, that every row must make true.
func (d *Definition) Constraints() map[string]string {
	constraints := map[string]string{}
	for key, value := range d.Metadata.Configuration {
		if name, is := strings.CutPrefix(key, ConstraintPrefix); is {
			constraints[name] = value
		}
	}
	d.Columns.Walk(func(c *Column) {
		if invariant := c.Text(invariantKey); invariant != "" {
			constraints["invariant of "+c.Name] = gjson.Get(invariant, "expression.expression").Str
		}
	})
	return constraints
}

// Settle checks an edited definition, maps its new columns and raises its protocol as far as
// it must. base is the one whose files the table keeps, or nil.
func (d *Definition) Settle(base *Definition) error {
	if err := cmp.Or(checkColumns(d.Columns), d.checkLayout()); err != nil {
		return err
	}
	if base != nil && d.mappingMode() != base.mappingMode() && (base.MapsColumns() || d.MatchesByID()) {
		return fault.New("DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE", "%s can change only from none to name", ColumnMapping)
	}
	if d.MapsColumns() {
		d.mapColumns(base != nil && !base.MapsColumns())
	}
	if base != nil {
		d.followStatsColumns(base)
		d.followBloomColumns(base)
	}
	if d.Enabled(ChangeDataFeed) {
		if err := d.CheckFeedColumns(); err != nil {
			return err
		}
	}
	if err := d.settleRowTracking(base); err != nil {
		return err
	}
	if len(d.Metadata.PartitionColumns) > 0 {
		d.dropClustering()
	}
	d.Metadata.SchemaString = d.Columns.schemaString()
	if err := d.raiseProtocol(); err != nil {
		return err
	}
	return d.CheckWritable()
}

// dropClustering takes the feature from a table that was clustered and is now partitioned, as the protocol
// forbids the two together. The feature binds only writers, so earlier versions stay readable without it.
func (d *Definition) dropClustering() {
	d.Clustering = nil
	isClustering := func(name string) bool { return name == "clustering" }
	d.Protocol.WriterFeatures = slices.DeleteFunc(slices.Clone(d.Protocol.WriterFeatures), isClustering)
}

// checkColumns refuses repeated names, and new columns of types that Delta cannot hold.
func checkColumns(columns Columns) error {
	seen := map[string]bool{}
	for _, c := range columns {
		switch kind, name := c.Type.Kind, strings.ToLower(c.Name); {
		case seen[name]:
			return fault.New("COLUMN_ALREADY_EXISTS", "the table would have two columns named %q", c.Name)
		case c.storedName == "" && (kind == types.KindNull || c.Type.IsInterval() || kind == types.KindStruct && len(c.Children) == 0):
			return fault.New("DELTA_UNSUPPORTED_DATA_TYPES",
				"a Delta table cannot hold %q, which is of type %s; cast it", c.Name, c.Type)
		default:
			seen[name] = true
		}
		if err := checkColumns(c.Children); err != nil {
			return err
		}
	}
	return nil
}

func (d *Definition) checkLayout() error {
	partitions := d.Metadata.PartitionColumns
	for i, name := range partitions {
		path, err := d.Columns.Find(name)
		if err != nil {
			return err
		}
		partitions[i] = path[0].Name
		if !path[0].Type.IsScalar() || slices.Contains(partitions[:i], partitions[i]) {
			return fault.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "cannot partition by %q, which is nested, a variant or named twice", name)
		}
	}
	switch {
	case len(partitions) > 0 && len(partitions) == len(d.Columns):
		return fault.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "the files need at least one column that is not a partition column")
	case len(partitions) > 0 && len(d.Clustering) > 0:
		return fault.New("DELTA_CLUSTER_BY_WITH_PARTITIONED_BY", "a table cannot be both partitioned and clustered")
	case len(d.Clustering) > maxClusteringColumns:
		return fault.New("DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS",
			"a table can be clustered by at most %d columns", maxClusteringColumns)
	}
	return CheckOrderable(d.Clustering)
}

// CheckOrderable refuses to cluster by a column twice, or by one that has no bounds in the log.
func CheckOrderable(paths []Columns) error {
	for i, path := range paths {
		inCollection := slices.ContainsFunc(path[:len(path)-1], func(c *Column) bool { return c.Type.Kind != types.KindStruct })
		if c := path.Last(); inCollection || !hasBounds(c.Type) {
			return fault.New("DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED",
				"cannot cluster by %q, as the log keeps no bounds for %s", c.Name, c.Field().Type)
		} else if slices.ContainsFunc(paths[:i], func(other Columns) bool { return other.Last() == c }) {
			return fault.New("COLUMN_ALREADY_EXISTS", "cannot cluster by %q twice", c.Name)
		}
	}
	return nil
}

// mapColumns gives ids and physical names to the columns that lack them. A column that files may already
// hold keeps the name that it has there. With keepNames, all columns do.
func (d *Definition) mapColumns(keepNames bool) {
	columns := d.Columns
	last, _ := strconv.ParseInt(d.Property(maxColumnID), 10, 64)
	columns.Walk(func(c *Column) { last = max(last, gjson.ParseBytes(c.Metadata[columnIDKey]).Int()) })
	Columns{{Type: types.Struct(), Children: columns}}.Walk(func(parent *Column) {
		for _, c := range parent.Children {
			if parent.Type.Kind != types.KindStruct || c.Metadata[columnIDKey] != nil {
				continue
			}
			last++
			c.set(columnIDKey, strconv.AppendInt(nil, last, 10))
			newName := "col-" + uuid.NewString()
			if keepNames {
				newName = c.Name
			}
			c.SetText(physicalNameKey, cmp.Or(c.Text(physicalNameKey), c.storedName, newName))
		}
	})
	d.Metadata.Configuration[maxColumnID] = strconv.FormatInt(last, 10)
}

// ContinueFrom keeps what a table must not lose when d takes the place of present: its identity,
// its protocol, and the count of the column ids that it has used.
func (d *Definition) ContinueFrom(present *Definition) {
	d.Protocol, d.Metadata.ID = present.Protocol, cmp.Or(present.Metadata.ID, d.Metadata.ID)
	used, _ := strconv.Atoi(present.Property(maxColumnID))
	if own, _ := strconv.Atoi(d.Property(maxColumnID)); used > own {
		d.Metadata.Configuration[maxColumnID] = strconv.Itoa(used)
	}
	if d.Clustering == nil && present.Clustering != nil {
		d.Clustering = []Columns{}
	}
}

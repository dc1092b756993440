package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// The files that one clustering wrote are a cube, and say so under the tags that Delta for Spark uses.
const (
	cubeTag        = "ZCUBE_ID"
	cubeColumnsTag = "ZCUBE_ZORDER_BY"
	cubeCurveTag   = "ZCUBE_ZORDER_CURVE"

	optimizeOperation = "OPTIMIZE"
)

const (
	sizesType       = "struct<min:bigint,max:bigint,avg:double,totalFiles:bigint,totalSize:bigint>"
	optimizeColumns = `path string, metrics struct<numFilesAdded:bigint,numFilesRemoved:bigint,filesAdded:` + sizesType +
		`,filesRemoved:` + sizesType + `,partitionsOptimized:bigint,totalConsideredFiles:bigint,totalFilesSkipped:bigint>`
)

// Optimize implements [table.Optimizer].
func (t *Table) Optimize(s *sql.Optimize) (session.Result, error) {
	const mostLosses = 10
	losses := 0
	tx, err := t.run(operation{
		name:    s.Keyword(),
		prepare: func(tx *transaction) error { return tx.optimize(s) },
		retries: func(*deltalog.Conflict) bool {
			losses++
			return losses < mostLosses
		},
	})
	if err != nil {
		return session.Result{}, err
	}
	added := tx.log.Add
	removed := tx.log.Remove
	considered := tx.log.Metrics["totalConsideredFiles"]
	metrics := vector.Value{Items: []vector.Value{
		{Int: int64(len(added))}, {Int: int64(len(removed))}, sizesOf(added), sizesOf(removed),
		{Int: tx.log.Metrics["partitionsOptimized"]}, {Int: considered}, {Int: considered - int64(len(removed))},
	}}
	result := tx.result()
	result.Plan, err = table.Rows(optimizeColumns, []vector.Value{{Text: tx.dir()}, metrics})
	return result, err
}

func bySize(a, b *deltalog.File) int { return cmp.Compare(a.Size, b.Size) }

func sizesOf(files []*deltalog.File) vector.Value {
	if len(files) == 0 {
		return vector.Value{Items: []vector.Value{vector.Null, vector.Null, {}, {}, {}}}
	}
	total := totalSize(files)
	return vector.Value{Items: []vector.Value{
		{Int: slices.MinFunc(files, bySize).Size}, {Int: slices.MaxFunc(files, bySize).Size},
		{Float: float64(total) / float64(len(files))},
		{Int: int64(len(files))}, {Int: total},
	}}
}

func (tx *transaction) optimize(s *sql.Optimize) error {
	keys, err := tx.clusteringKeys(s)
	if err != nil {
		return err
	}
	considered, wholeFiles, err := tx.change().SelectFiles(sql.Target{Table: s.Table}, s.Where)
	if err != nil {
		return err
	} else if !wholeFiles {
		return fault.New("DELTA_NON_PARTITION_COLUMN_REFERENCE",
			"the WHERE of %s can use only partition columns, which are %v", s.Keyword(), tx.base.Metadata.PartitionColumns)
	}
	tx.log.Reads = nil // Rows that others add meanwhile do not matter to a compaction.
	tx.log.Rearranges = true
	tx.log.Metrics["totalConsideredFiles"] = int64(len(considered))
	target := targetFileSize(tx.st, &tx.base.Definition)
	columns := cubeKeys(keys)
	candidates := unwrap(considered)
	if s.Purge {
		tx.log.Parameters["applyPurge"] = "true"
		if candidates, err = tx.base.Purgeable(tx.st.Context, candidates); err != nil {
			return err
		}
	}
	for _, files := range tx.byPartition(candidates) {
		switch {
		case s.Purge:
		case len(keys) == 0:
			files = underfull(files, target)
		case s.ZOrderBy != nil && isOneCube(files, columns):
			files = nil
		case s.ZOrderBy == nil && !s.Full:
			files = notClustered(files, columns, target)
		}
		tx.log.Remove = append(tx.log.Remove, files...)
		tx.log.Metrics["partitionsOptimized"] += int64(min(len(files), 1))
	}
	if len(tx.log.Remove) == 0 {
		return errNothingToDo
	}
	if err := tx.rearrange(keys); err != nil {
		return err
	}
	for tx.isOutranked() { // This is false once the context has ended.
		time.Sleep(20 * time.Millisecond)
	}
	return nil
}

// clusteringKeys gives the columns to cluster by, if any.
func (tx *transaction) clusteringKeys(s *sql.Optimize) ([]deltalog.Columns, error) {
	d := &tx.base.Definition
	switch clustered := len(d.Clustering) > 0; {
	case s.Purge:
		return nil, nil
	case clustered && s.ZOrderBy != nil:
		return nil, fault.New("DELTA_CLUSTERING_WITH_ZORDER_BY",
			"a clustered table cannot take ZORDER BY; OPTIMIZE alone clusters it by %v", dottedNames(d.Clustering))
	case clustered:
		tx.log.Parameters["clusterBy"] = asJSON(dottedNames(d.Clustering))
		return d.Clustering, nil
	case s.Full:
		return nil, fault.New("DELTA_OPTIMIZE_FULL_NOT_SUPPORTED", "OPTIMIZE FULL is for a table that has clustering columns")
	case len(s.ZOrderBy) > mostCurveKeys:
		return nil, fault.New("DELTA_ZORDER_TOO_MANY_COLUMNS", "ZORDER BY takes at most %d columns", mostCurveKeys)
	}
	keys, err := findColumns(d, s.ZOrderBy)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if slices.Contains(d.Partitions(), key[0]) {
			return nil, fault.New("DELTA_ZORDERING_ON_PARTITION_COLUMN",
				"cannot ZORDER BY %q, which is a partition column", key[0].Name)
		}
	}
	tx.log.Parameters["zOrderBy"] = asJSON(dottedNames(keys))
	return keys, deltalog.CheckOrderable(keys)
}

// cubeKeys formats the keys for a cube's tag. It uses physical names, so that a cube outlasts a renaming.
func cubeKeys(keys []deltalog.Columns) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = strings.Join(key.PhysicalNames(), ".")
	}
	return asJSON(names)
}

// byPartition keeps each partition's files in the order of their age, and so their rows in the order in which they came.
func (tx *transaction) byPartition(files []*deltalog.File) [][]*deltalog.File {
	groups := groupFiles(files, tx.partitions().key)
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *deltalog.File) int {
			return cmp.Or(cmp.Compare(a.ModificationTime, b.ModificationTime), cmp.Compare(a.Path, b.Path))
		})
	}
	return groups
}

func groupFiles(files []*deltalog.File, keyOf func(*deltalog.File) string) (groups [][]*deltalog.File) {
	byKey := map[string][]*deltalog.File{}
	for _, f := range files {
		key := keyOf(f)
		byKey[key] = append(byKey[key], f)
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		groups = append(groups, byKey[key])
	}
	return groups
}

// underfull picks a partition's files that are short of the target or carry deleted rows. One remainder may stay.
func underfull(files []*deltalog.File, target int64) []*deltalog.File {
	isFull := func(f *deltalog.File) bool { return f.Size >= target-target/10 && f.DeletionVector == nil }
	files = slices.DeleteFunc(files, isFull)
	if len(files) == 1 && files[0].DeletionVector == nil {
		return nil
	}
	return files
}

func isOneCube(files []*deltalog.File, columns string) bool {
	return !slices.ContainsFunc(files, func(f *deltalog.File) bool {
		return f.Tags[cubeColumnsTag] != columns || f.Tags[cubeTag] != files[0].Tags[cubeTag] || f.DeletionVector != nil
	})
}

// notClustered picks the files that are in no cube, and the cubes that are small beside those. Each cube
// that stays is then more than twice the next, so there are few, and a row is rewritten only as the table doubles.
// Cubes on other columns wait for OPTIMIZE FULL.
func notClustered(files []*deltalog.File, columns string, target int64) (chosen []*deltalog.File) {
	var inCubes []*deltalog.File
	for _, f := range files {
		if f.Tags[cubeTag] == "" || f.DeletionVector != nil {
			chosen = append(chosen, f)
		} else if f.Tags[cubeColumnsTag] == columns {
			inCubes = append(inCubes, f)
		}
	}
	cubes := groupFiles(inCubes, func(f *deltalog.File) string { return f.Tags[cubeTag] })
	slices.SortStableFunc(cubes, func(a, b []*deltalog.File) int { return cmp.Compare(totalSize(a), totalSize(b)) })
	for _, cube := range cubes {
		if size := totalSize(cube); len(chosen) > 0 && (size <= 2*totalSize(chosen) || size < target-target/10) {
			chosen = append(chosen, cube...)
		}
	}
	return chosen
}

// rearrange writes the rows of the removed files again, clustered by any keys.
func (tx *transaction) rearrange(keys []deltalog.Columns) error {
	scan, err := tx.scanOf(tx.log.Remove)
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		return tx.add(logical.WithRowIDs(scan.Node()))
	}
	// Without adaptive execution, each of the sort's partitions would be a file.
	if tx.st.Settings, err = tx.st.Settings.With("adaptive.enabled", "true"); err != nil {
		return err
	}
	rows, err := tx.alongCurve(scan, keys)
	if err != nil {
		return err
	}
	// The new files need statistics on the keys, whatever the table's properties say.
	withBounds := tx.base.Definition
	withBounds.Clustering = keys
	staged, err := tx.restage(rows, &withBounds)
	if err != nil {
		return err
	}
	tags := map[string]string{cubeTag: uuid.NewString(), cubeColumnsTag: cubeKeys(keys), cubeCurveTag: "hilbert"}
	for _, f := range staged.files {
		f.Tags = tags
		if len(tx.base.Clustering) > 0 {
			f.ClusteringProvider = "liquid"
		}
	}
	tx.log.Add = staged.files
	return nil
}

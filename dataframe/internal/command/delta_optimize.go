package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
)

// The files that one clustering wrote are a cube, and say so under the tags that Delta for Spark uses.
const (
	cubeTag        = "ZCUBE_ID"
	cubeColumnsTag = "ZCUBE_ZORDER_BY"
	cubeCurveTag   = "ZCUBE_ZORDER_CURVE"

	optimizeOperation = "OPTIMIZE"
)

func optimize(st *catalog.Statement, s *sql.Optimize) (Result, error) {
	const mostLosses = 10
	losses := 0
	a, err := deltaChange{
		operation: optimizeOperation,
		prepare:   func(a *attempt) error { return a.optimize(s) },
		survives:  func(*delta.Conflict) bool { losses++; return losses < mostLosses },
	}.runOn(st, s.Table)
	if err != nil {
		return Result{}, err
	}
	const sizes = "struct<min:bigint,max:bigint,avg:double,totalFiles:bigint,totalSize:bigint>"
	considered := a.Metrics["totalConsideredFiles"]
	result, err := rowsOf(`path string, metrics struct<numFilesAdded:bigint,numFilesRemoved:bigint,filesAdded:`+sizes+`,filesRemoved:`+sizes+
		`,partitionsOptimized:bigint,totalConsideredFiles:bigint,totalFilesSkipped:bigint>`, []vector.Value{{Text: a.Base.Table.Dir()}, {Items: []vector.Value{
		{Int: int64(len(a.Add))}, {Int: int64(len(a.Remove))}, sizesOf(a.Add), sizesOf(a.Remove),
		{Int: a.Metrics["partitionsOptimized"]}, {Int: considered}, {Int: considered - int64(len(a.Remove))},
	}}})
	result.Report = a.report
	return result, err
}

func bySize(a, b *delta.File) int { return cmp.Compare(a.Size, b.Size) }

func sizesOf(files []*delta.File) vector.Value {
	if len(files) == 0 {
		return vector.Value{Items: []vector.Value{vector.Null, vector.Null, {}, {}, {}}}
	}
	total := totalSize(files)
	return vector.Value{Items: []vector.Value{
		{Int: slices.MinFunc(files, bySize).Size}, {Int: slices.MaxFunc(files, bySize).Size}, {Float: float64(total) / float64(len(files))},
		{Int: int64(len(files))}, {Int: total},
	}}
}

func (a *attempt) optimize(s *sql.Optimize) error {
	keys, err := a.orderOf(s)
	if err != nil {
		return err
	}
	r := a.newRewrite(sql.Target{Table: s.Table})
	chosen, err := r.where(s.Where)
	if err != nil {
		return err
	} else if !chosen.whole {
		return fault.New("DELTA_NON_PARTITION_COLUMN_REFERENCE", "the WHERE of OPTIMIZE can use only partition columns, which are %v", a.Base.Metadata.PartitionColumns)
	}
	a.Reads, a.Rearranges, a.Metrics["totalConsideredFiles"] = nil, true, int64(len(r.files))
	target, columns := targetFileSize(a.st, &a.Base.Definition), spellKeys(keys)
	for _, files := range a.byPartition(r.files) {
		switch {
		case len(keys) == 0:
			files = underfull(files, target)
		case s.ZOrderBy != nil && isOneCube(files, columns):
			files = nil
		case s.ZOrderBy == nil && !s.Full:
			files = notClustered(files, columns, target)
		}
		a.Remove = append(a.Remove, files...)
		a.Metrics["partitionsOptimized"] += int64(min(len(files), 1))
	}
	if len(a.Remove) == 0 {
		return errNothingToDo
	}
	if err := a.rearrange(keys); err != nil {
		return err
	}
	for a.isOutranked() { // which is false once the context has ended
		time.Sleep(20 * time.Millisecond)
	}
	return nil
}

// orderOf gives the columns to cluster by, if any.
func (a *attempt) orderOf(s *sql.Optimize) ([]delta.Columns, error) {
	d := &a.Base.Definition
	switch clustered := len(d.Clustering) > 0; {
	case clustered && s.ZOrderBy != nil:
		return nil, fault.New("DELTA_CLUSTERING_WITH_ZORDER_BY", "a clustered table cannot take ZORDER BY; OPTIMIZE alone clusters it by %v", spellPaths(d.Clustering))
	case clustered:
		a.Parameters["clusterBy"] = asJSON(spellPaths(d.Clustering))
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
			return nil, fault.New("DELTA_ZORDERING_ON_PARTITION_COLUMN", "cannot ZORDER BY %q, which is a partition column", key[0].Name)
		}
	}
	a.Parameters["zOrderBy"] = asJSON(spellPaths(keys))
	return keys, delta.CheckOrderable(keys)
}

// spellKeys uses physical names, so that a cube outlasts a renaming.
func spellKeys(keys []delta.Columns) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = strings.Join(key.PhysicalNames(), ".")
	}
	return asJSON(names)
}

// byPartition keeps each partition's files in the order of their age, and so their rows in the order in which they came.
func (a *attempt) byPartition(files []*delta.File) [][]*delta.File {
	partitions := deltafiles.NewPartitions(&a.Base.Definition, a.st.Files.Zone)
	groups := groupFiles(files, partitions.Key)
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *delta.File) int {
			return cmp.Or(cmp.Compare(a.ModificationTime, b.ModificationTime), cmp.Compare(a.Path, b.Path))
		})
	}
	return groups
}

func groupFiles(files []*delta.File, keyOf func(*delta.File) string) (groups [][]*delta.File) {
	byKey := map[string][]*delta.File{}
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
func underfull(files []*delta.File, target int64) []*delta.File {
	files = slices.DeleteFunc(files, func(f *delta.File) bool { return f.Size >= target-target/10 && f.DeletionVector == nil })
	if len(files) == 1 && files[0].DeletionVector == nil {
		return nil
	}
	return files
}

func isOneCube(files []*delta.File, columns string) bool {
	return !slices.ContainsFunc(files, func(f *delta.File) bool {
		return f.Tags[cubeColumnsTag] != columns || f.Tags[cubeTag] != files[0].Tags[cubeTag] || f.DeletionVector != nil
	})
}

// notClustered picks the files that are in no cube, and the cubes that are small beside those. Each cube
// that stays is then more than twice the next, so there are few, and a row is rewritten only as the table doubles.
// Cubes on other columns wait for OPTIMIZE FULL.
func notClustered(files []*delta.File, columns string, target int64) (chosen []*delta.File) {
	var inCubes []*delta.File
	for _, f := range files {
		if f.Tags[cubeTag] == "" || f.DeletionVector != nil {
			chosen = append(chosen, f)
		} else if f.Tags[cubeColumnsTag] == columns {
			inCubes = append(inCubes, f)
		}
	}
	cubes := groupFiles(inCubes, func(f *delta.File) string { return f.Tags[cubeTag] })
	slices.SortStableFunc(cubes, func(a, b []*delta.File) int { return cmp.Compare(totalSize(a), totalSize(b)) })
	for _, cube := range cubes {
		if size := totalSize(cube); len(chosen) > 0 && (size <= 2*totalSize(chosen) || size < target-target/10) {
			chosen = append(chosen, cube...)
		}
	}
	return chosen
}

// rearrange writes the rows of the removed files again, clustered by any keys.
func (a *attempt) rearrange(keys []delta.Columns) error {
	scan, err := a.scanOf(a.Remove)
	if err != nil {
		return err
	}
	if len(keys) == 0 {
		return a.add(scan.Node())
	}
	// Without adaptive execution, each of the sort's partitions would be a file.
	if a.st.Settings, err = a.st.Settings.With("adaptive.enabled", "true"); err != nil {
		return err
	}
	rows, err := a.alongCurve(scan, keys)
	if err != nil {
		return err
	}
	withBounds := a.Base.Definition // on the keys, whatever the table's properties say
	withBounds.Clustering = keys
	staged, err := a.stage(rows, &withBounds, nil)
	if err != nil {
		return err
	}
	tags := map[string]string{cubeTag: uuid.NewString(), cubeColumnsTag: spellKeys(keys), cubeCurveTag: "hilbert"}
	for _, f := range staged.files {
		if f.Tags = tags; len(a.Base.Clustering) > 0 {
			f.ClusteringProvider = "liquid"
		}
	}
	a.Add = staged.files
	return nil
}

// autoCompact packs the small files of the partitions that a commit has added to, once they are many.
// The commit stands whatever happens here.
func autoCompact(done *attempt) {
	mode := done.definition().Property(delta.AutoCompact)
	if strings.EqualFold(mode, "false") || !settings.DeltaAutoCompact.Get(done.st.Settings) {
		return
	}
	st := done.st.Session.Begin(done.st.Context)
	st.Settings = done.st.Settings
	_, _ = deltaChange{location: done.Base.Table.Dir(), operation: optimizeOperation, optional: true, prepare: func(a *attempt) error {
		a.Rearranges, a.Parameters["auto"] = true, "true"
		partitions, touched := deltafiles.NewPartitions(&a.Base.Definition, st.Files.Zone), map[string]bool{}
		for _, f := range done.Add {
			touched[partitions.Key(f)] = true
		}
		small := targetFileSize(st, &a.Base.Definition) / 2
		candidates := slices.DeleteFunc(slices.Clone(a.Base.Files), func(f *delta.File) bool {
			return f.Size >= small || f.Tags[hintedTag] != "" || f.Tags[cubeTag] != "" || !touched[partitions.Key(f)]
		})
		for _, files := range a.byPartition(candidates) {
			if len(files) >= settings.DeltaAutoCompactFiles.Get(st.Settings) {
				a.Remove = append(a.Remove, smallestTier(files)...)
			}
		}
		if len(a.Remove) == 0 || a.isOutranked() {
			return errNothingToDo
		}
		if err := a.rearrange(nil); err != nil || !a.isOutranked() {
			return err
		}
		return errNothingToDo
	}}.run(st)
}

// smallestTier leaves out the files that are larger than all smaller ones together, so that
// an append does not pay for rewriting what earlier compactions have gathered.
func smallestTier(files []*delta.File) []*delta.File {
	sorted := slices.SortedFunc(slices.Values(files), bySize)
	n, total := 0, int64(0)
	for ; n < len(sorted) && (n <= len(sorted)/2 || sorted[n].Size <= total); n++ {
		total += sorted[n].Size
	}
	return slices.DeleteFunc(files, func(f *delta.File) bool { return f.Size > sorted[n-1].Size })
}

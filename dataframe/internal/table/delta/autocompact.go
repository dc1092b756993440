package delta

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/internal/settings"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// autoCompact packs the small files of the partitions that a commit has added to, once they are many.
// The commit stands whatever happens here.
func (t *Table) autoCompact(committed *transaction) {
	isOff := strings.EqualFold(committed.definition.Property(deltalog.AutoCompact), "false")
	if isOff || !settings.DeltaAutoCompact.Get(t.st.Settings) {
		return
	}
	latest := &Table{st: t.st.Nested(), entry: t.entry, log: t.log}
	_, _ = latest.run(operation{name: optimizeOperation, bestEffort: true, prepare: func(tx *transaction) error {
		tx.log.Rearranges = true
		tx.log.Parameters["auto"] = "true"
		tx.log.Remove = tx.smallFilesBeside(committed.log.Add)
		if len(tx.log.Remove) == 0 || tx.isOutranked() {
			return errNothingToDo
		}
		if err := tx.rearrange(nil); err != nil || !tx.isOutranked() {
			return err
		}
		return errNothingToDo
	}})
}

// smallFilesBeside picks the files to compact in the partitions that some files were added to.
func (tx *transaction) smallFilesBeside(added []*deltalog.File) (chosen []*deltalog.File) {
	partitions, touched := tx.partitions(), map[string]bool{}
	for _, f := range added {
		touched[partitions.key(f)] = true
	}
	small := targetFileSize(tx.st, tx.definition) / 2
	candidates := slices.DeleteFunc(slices.Clone(tx.base.Files), func(f *deltalog.File) bool {
		return f.Size >= small || f.Tags[hintedTag] != "" || f.Tags[cubeTag] != "" || !touched[partitions.key(f)]
	})
	for _, files := range tx.byPartition(candidates) {
		if len(files) >= settings.DeltaAutoCompactFiles.Get(tx.st.Settings) {
			chosen = append(chosen, smallestTier(files)...)
		}
	}
	return chosen
}

// smallestTier leaves out the files that are larger than all smaller ones together, so that
// an append does not pay for rewriting what earlier compactions have gathered.
func smallestTier(files []*deltalog.File) []*deltalog.File {
	sorted := slices.SortedFunc(slices.Values(files), bySize)
	n, total := 0, int64(0)
	for ; n < len(sorted) && (n <= len(sorted)/2 || sorted[n].Size <= total); n++ {
		total += sorted[n].Size
	}
	return slices.DeleteFunc(files, func(f *deltalog.File) bool { return f.Size > sorted[n-1].Size })
}

package delta

import (
	"cmp"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/io/format"
)

// Clone implements [table.Cloner].
func (t *Table) Clone(s *sql.CreateTable, version, timestamp string) (session.Result, error) {
	t.entry.Options = nil // Those that matter become properties in the log.
	from, err := table.OpenAs[*Table](t.st, s.Clone.Source.Path, "CLONE")
	if err != nil {
		return session.Result{}, err
	}
	source, err := from.versionToRead(format.Options{table.VersionOption.Key(): version, table.TimestampOption.Key(): timestamp})
	if err != nil {
		return session.Result{}, err
	} else if source.Table.Dir() == t.log.Dir() {
		return session.Result{}, fault.New("DELTA_CLONE_AMBIGUOUS_TARGET",
			"a table cannot be a clone of itself; RESTORE goes back to an earlier version")
	}
	prepare := func(tx *transaction) error {
		switch {
		case !tx.base.Exists():
			if err := tx.refuseForeignFiles(); err != nil {
				return err
			}
		case s.IfNotExists:
			return errNothingToDo
		case !s.Replace:
			return catalog.AlreadyExists(tx.dir())
		}
		return tx.clone(source, s)
	}
	tx, err := t.run(operation{name: "CLONE", options: s.Options, mayCreate: true, keepsFiles: true, prepare: prepare})
	if err != nil {
		return session.Result{}, err
	}
	return table.WithCounts(tx.result(),
		table.CountOf("source_table_size", "sourceTableSize"),
		table.CountOf("source_num_of_files", "sourceNumOfFiles"),
		table.CountOf("num_removed_files", "numRemovedFiles"),
		table.CountOf("num_copied_files", "numCopiedFiles"),
		table.CountOf("removed_files_size", "numRemovedBytes"),
		table.CountOf("copied_files_size", "copiedFilesSize")), nil
}

func (tx *transaction) clone(source *deltalog.Snapshot, s *sql.CreateTable) error {
	d := source.CloneDefinition()
	d.Metadata.Description = cmp.Or(s.Comment, d.Metadata.Description)
	if err := cmp.Or(tx.Allows(table.WholeFiles), d.SetParquetOptions(s.Options), tx.replaceDefinition(d, s)); err != nil {
		return err
	}
	if d.MapsColumns() != source.MapsColumns() || d.MatchesByID() != source.MatchesByID() {
		return fault.New("DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE",
			"a clone has the %s of its source; change it afterwards with ALTER TABLE", deltalog.ColumnMapping)
	}
	files, err := tx.filesOfClone(source, s.Clone.Deep)
	if err != nil {
		return err
	}
	// A shallow clone that is made again already has some of the files, and a commit cannot both remove and add one.
	cloned := &deltalog.Snapshot{Files: files}
	tx.log.Add, tx.log.Remove = cloned.Without(tx.base), tx.base.Without(cloned)
	tx.DependOn(nil)

	tx.log.Parameters["source"] = source.Table.Dir()
	tx.log.Parameters["sourceVersion"] = strconv.FormatInt(source.Version, 10)
	tx.log.Parameters["isShallow"] = strconv.FormatBool(!s.Clone.Deep)
	tx.log.Metrics["sourceTableSize"] = totalSize(source.Files)
	tx.log.Metrics["sourceNumOfFiles"] = int64(len(source.Files))
	return tx.rewindApps(tx.base.Table.Empty())
}

func (tx *transaction) filesOfClone(source *deltalog.Snapshot, deep bool) ([]*deltalog.File, error) {
	if !deep {
		return source.SharedFiles()
	}
	files, written, err := tx.base.Table.CopyFiles(tx.st.Context, source, dataFilePrefix)
	tx.written = append(tx.written, written...)
	tx.log.Metrics["numCopiedFiles"], tx.log.Metrics["copiedFilesSize"] = int64(len(files)), totalSize(files)
	return files, err
}

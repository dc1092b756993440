package delta

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

const writeOperation = "WRITE"

var modeNames = [...]string{
	sql.ErrorIfExists: "ErrorIfExists", sql.Append: "Append", sql.Overwrite: "Overwrite", sql.Ignore: "Ignore",
}

// Write implements [table.Table].
func (t *Table) Write(w table.Write) (_ session.Result, err error) {
	if condition := table.ReplaceWhereOption.Text(w.Options); condition != "" {
		if w.ReplaceWhere != nil {
			return session.Result{}, fault.New("INVALID_OPTIONS", "give either ReplaceWhere or the option replaceWhere, not both")
		}
		if w.ReplaceWhere, err = sql.ParseExpr(condition); err != nil {
			return session.Result{}, err
		}
	}
	replacesSome := w.ReplaceWhere != nil
	if replacesSome && w.Mode != sql.Overwrite {
		return session.Result{}, fault.New("INVALID_OPTIONS", "replaceWhere needs the mode overwrite")
	}
	return resultOf(t.run(operation{
		name:       writeOperation,
		options:    w.Options,
		prepare:    func(tx *transaction) error { return tx.write(w) },
		mayCreate:  true,
		takesTurns: replacesSome,
		retries: func(conflict *deltalog.Conflict) bool {
			if w.Mode == sql.Append {
				return conflict.Kind == deltalog.MetadataChanged
			}
			// Two writes that each replace some rows may share a file. The loser then simply comes second.
			return replacesSome && conflict.Winner.Operation == writeOperation && conflict.Winner.Parameters["predicate"] != ""
		},
	}))
}

func (tx *transaction) write(w table.Write) error {
	switch exists := tx.base.Exists(); {
	case exists && w.Mode == sql.Ignore:
		return errNothingToDo
	case exists && w.Mode == sql.ErrorIfExists:
		return fault.New("PATH_ALREADY_EXISTS", "a Delta table already exists at %s; set the mode to append or overwrite", tx.dir())
	case w.Mode == sql.Overwrite:
		if err := tx.Allows(table.WholeFiles); err != nil {
			return err
		}
	}
	rows, err := w.Rows()
	if err != nil {
		return err
	}
	if err := tx.defineForWrite(rows.Schema(), w); err != nil {
		return err
	}
	tx.log.Parameters["mode"] = modeNames[w.Mode]
	tx.log.Parameters["partitionBy"] = asJSON(tx.definition.Metadata.PartitionColumns)
	return tx.change().Write(rows, w)
}

// defineForWrite makes the table, or changes its columns if the write asks for that.
func (tx *transaction) defineForWrite(given types.Schema, w table.Write) error {
	base := tx.base
	if !base.Exists() {
		layout := &sql.CreateTable{PartitionBy: w.PartitionBy, ClusterBy: w.ClusterBy, Options: w.Options}
		return tx.define(deltalog.ColumnsOf(given), layout)
	}
	if err := checkSameProperties(&base.Definition, w.Options); err != nil {
		return err
	}
	if overwriteSchemaOption.Bool(w.Options) && w.Mode == sql.Overwrite {
		if w.ReplaceWhere != nil || w.Dynamic {
			return fault.New("INVALID_OPTIONS", "overwriteSchema needs an overwrite of the whole table")
		}
		d := base.Edit()
		d.Columns = deltalog.ColumnsOf(given)
		d.Metadata.PartitionColumns = append([]string{}, w.PartitionBy...)
		if err := setClustering(d, columnPaths(w.ClusterBy)); err != nil {
			return err
		}
		tx.redefine(d)
		return d.Settle(nil)
	}
	if own := base.Metadata.PartitionColumns; len(w.PartitionBy) > 0 && !sameNames(w.PartitionBy, own) {
		return fault.New("CONFLICTING_PARTITION_COLUMN_NAMES", "the table is partitioned by %v, not %v", own, w.PartitionBy)
	}
	if own := dottedNames(base.Clustering); len(w.ClusterBy) > 0 && !sameNames(w.ClusterBy, own) {
		return fault.New("DELTA_CLUSTERING_COLUMNS_MISMATCH", "the table is clustered by %v, not %v", own, w.ClusterBy)
	}
	if dml.MergesSchema(tx.st, w.Options) {
		return tx.change().Evolve(given)
	}
	return nil
}

func sameNames(a, b []string) bool { return slices.EqualFunc(a, b, strings.EqualFold) }

func asJSON[T []string | map[string]string](value T) string {
	encoded, _ := json.Marshal(value) // Strings can always be encoded.
	return string(encoded)
}

package delta

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

const (
	rowTrackingFeature   = "rowTracking"
	rowTrackingDomain    = "delta.rowTracking"
	rowTrackingSuspended = "delta.rowTrackingSuspended"
	rowIDsPreservedTag   = "delta.rowTracking.preserved"

	// These properties name the hidden columns in which a rewritten row keeps its id and its commit version.
	rowIDColumn      = "delta.rowTracking.materializedRowIdColumnName"
	rowVersionColumn = "delta.rowTracking.materializedRowCommitVersionColumnName"
)

// RowNumbers give a file's rows their ids and commit versions, unless the file stores others.
// They are nil in a table without row tracking, and in a new file, which its commit numbers.
type RowNumbers struct {
	BaseRowID               *int64 `json:"baseRowId,omitempty"` // the id of the first row; the others count on from it
	DefaultRowCommitVersion *int64 `json:"defaultRowCommitVersion,omitempty"`
}

func (n RowNumbers) isComplete() bool { return n.BaseRowID != nil && n.DefaultRowCommitVersion != nil }

// RowTrackingColumns names the hidden columns in which a file can store its rows' ids and commit versions.
// A writer that copies a row must store both, and one that updates a row must store its id.
func (d *Definition) RowTrackingColumns() (id, version string, enabled bool) {
	id, version = d.Property(rowIDColumn), d.Property(rowVersionColumn)
	return id, version, d.Enabled(RowTracking) && id != "" && version != ""
}

// numbersRows reports whether new files need [RowNumbers]. The feature demands that even where the property is off.
func (d *Definition) numbersRows() bool {
	return slices.Contains(d.Protocol.WriterFeatures, rowTrackingFeature) && !d.Enabled(rowTrackingSuspended)
}

// settleRowTracking names the hidden columns. Names that base, which may be nil, has given them stay.
func (d *Definition) settleRowTracking(base *Definition) error {
	if !d.Enabled(RowTracking) {
		return nil
	} else if d.Enabled(rowTrackingSuspended) {
		return fault.New("DELTA_ROW_TRACKING_ILLEGAL_PROPERTY_COMBINATION",
			"%s cannot be true while %s is", RowTracking, rowTrackingSuspended)
	}
	base = cmp.Or(base, d)
	for key, prefix := range map[string]string{rowIDColumn: "_row-id-col-", rowVersionColumn: "_row-commit-version-col-"} {
		name := cmp.Or(d.Property(key), base.Property(key), prefix+uuid.NewString())
		if d.Columns.Index(name) >= 0 {
			return fault.New("DELTA_ADD_COLUMN_AT_RESERVED_NAME", "row tracking uses the column name %q", name)
		}
		d.Metadata.Configuration[key] = name
	}
	return nil
}

// enablesRowTracking reports whether the transaction must also number the files that the table already has.
func (tx *Transaction) enablesRowTracking() bool {
	return tx.definition().Enabled(RowTracking) && !tx.Base.Enabled(RowTracking)
}

// addActions returns the add actions for one attempt at a commit. If the table numbers its rows, each new file gets
// ids from above the highest that any earlier commit has used, and a last action records the new highest.
func (t *Table) addActions(ctx context.Context, tx *Transaction, a *attempt) (all []action, err error) {
	add := func(f File, dataChange bool) {
		f.DataChange = dataChange
		all = append(all, action{Add: &f})
	}
	for _, f := range tx.Add {
		add(*f, !tx.Rearranges)
	}
	if !tx.definition().numbersRows() {
		return all, nil
	}
	if tx.enablesRowTracking() {
		for _, f := range unseen(tx.Base.Files, keysOf(tx.Remove), 0) {
			if !f.isComplete() {
				add(*f, false)
			}
		}
	}

	var fresh []*File
	earlier := tx.earlierRowNumbers()
	for _, action := range all {
		f := action.Add
		if !f.isComplete() {
			f.RowNumbers = earlier[unescape(f.Path)]
		}
		if !f.isComplete() {
			fresh = append(fresh, f)
		}
	}
	counts := make([]int64, len(fresh))
	err = store.Each(fresh, func(i int, f *File) (err error) {
		counts[i], err = t.CountRows(ctx, f)
		return err
	})
	if err != nil || len(fresh) == 0 {
		return all, err
	}
	mark := highWaterMark(tx.Base, a.winners)
	for i, f := range fresh {
		f.RowNumbers = RowNumbers{BaseRowID: new(mark + 1), DefaultRowCommitVersion: new(a.version)}
		mark += counts[i]
	}
	configuration := fmt.Sprintf(`{"rowIdHighWaterMark":%d}`, mark)
	return append(all, action{Domain: &Domain{Domain: rowTrackingDomain, Configuration: configuration}}), nil
}

// earlierRowNumbers has the numbers of removed files, by path. A RESTORE to a version from before row
// tracking needs them, since a file that returns must keep the numbers that it has been given since.
func (tx *Transaction) earlierRowNumbers() map[string]RowNumbers {
	if tx.Definition == nil {
		return nil
	}
	earlier := map[string]RowNumbers{}
	for _, r := range tx.Base.Tombstones {
		if r.isComplete() {
			earlier[unescape(r.Path)] = r.RowNumbers
		}
	}
	for _, f := range tx.Remove {
		earlier[unescape(f.Path)] = f.RowNumbers
	}
	return earlier
}

// highWaterMark is the highest row id that a snapshot or the commits since have used, or -1.
func highWaterMark(base *Snapshot, since []*commit) int64 {
	domains := []Domain{base.Domains[rowTrackingDomain]}
	for _, c := range since {
		domains = append(domains, c.domains...)
	}
	highest := int64(-1)
	for _, domain := range domains {
		if mark := gjson.Get(domain.Configuration, "rowIdHighWaterMark"); domain.Domain == rowTrackingDomain && mark.Exists() {
			highest = max(highest, mark.Int())
		}
	}
	return highest
}

// tags are those of the commit's information. They tell readers whether they can rely on row ids across the commit.
func (tx *Transaction) tags() map[string]string {
	if !tx.definition().Enabled(RowTracking) {
		return nil
	}
	copiesNoRow := len(tx.Remove) == 0 || len(tx.Add) == 0
	return map[string]string{rowIDsPreservedTag: fmt.Sprint(copiesNoRow || tx.KeepsRowIDs)}
}

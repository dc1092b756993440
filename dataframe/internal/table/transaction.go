package table

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Transactional is a table that keeps a list of its files, and changes that list in atomic commits.
type Transactional interface {
	Table
	// Transact calls prepare with a transaction on the table's pinned version, and then commits it.
	// If the commit loses to another writer, the format decides whether to fail, or to unpin the
	// statement and call prepare again with a new transaction. It commits nothing if prepare changes
	// nothing, and it applies the statement's [session.CommitOptions], apart from the expectations.
	// operation names the statement in the table's history.
	Transact(operation string, prepare func(Transaction) error) (session.Result, error)
}

// Transaction is one attempt to change a table. Nobody else sees its changes until it commits, and
// its format deletes the files that it wrote if it does not. The commit must fail if another writer
// has meanwhile removed a file that this one removes, or changed rows that this one depends on.
//
// As a Snapshot, it lists the files of the version that it began on, under the definition that its
// commit will leave. Its methods may be called in any order, and more than once.
type Transaction interface {
	Snapshot

	// DependOn records that the outcome depends on the rows that pass a filter, including any that
	// other writers add. A nil filter stands for all rows. Without any call, the change is a blind append.
	DependOn(filter *Filter)
	// Allows fails if the table forbids a kind of removal, so that a statement can stop before it does any work.
	Allows(removal Removal) error

	// Append writes rows to new files of the table. The rows have exactly the table's columns, and
	// already fail on a broken constraint. options are those of the file format, and may be nil.
	Append(rows *logical.Node, options format.Options) (Appended, error)
	// RemoveFiles removes whole files.
	RemoveFiles(files []File)
	// ChangeRows removes single rows and adds others. The format chooses how: it may mark the rows as
	// deleted, or write their files again with the help of [RowChange.CopyOnWrite].
	// It returns the number of unchanged rows that it has copied.
	ChangeRows(change RowChange) (copied int64, err error)

	// Record returns what the table's history will say of the commit, for the caller to fill in.
	Record() Record
}

// Removal is a way in which a transaction takes rows out of a table.
type Removal uint8

// The kinds of removal.
const (
	WholeFiles Removal = iota
	SingleRows
)

// Appended describes the files that one call of Append wrote.
type Appended struct {
	Files       []File
	Rows, Bytes int64
}

// Record describes a commit for the table's history. Its maps belong to the transaction.
type Record struct {
	Operation  string
	Parameters map[string]string
	Metrics    map[string]int64
}

// RowChange is the effect of a DELETE, UPDATE or MERGE. An updated row is both removed and added.
type RowChange struct {
	// Files are those that the statement scanned. Some may lose no row.
	Files []ChangedFile
	// Added yields the new rows, and is nil if there are none. It has the table's columns, and then
	// the position of the row that each replaces: an index into Files, and a row of that file. Both
	// are NULL for an inserted row. So a format can tell inserts, updates and deletes apart.
	Added *logical.Node
}

// ChangedFile is a file together with the rows that it loses.
type ChangedFile struct {
	File    File
	Scanned plan.File         // as [Snapshot.Locate] gave it
	Removed *roaring64.Bitmap // positions in the file; nil if it loses none
}

// Touched lists the files that lose rows.
func (c RowChange) Touched() (files []File) {
	for _, file := range c.Files {
		if file.Removed != nil {
			files = append(files, file.File)
		}
	}
	return files
}

// CopyOnWrite returns the rows to write in place of the touched files: those of their rows that stay,
// and the added ones. They go into one write, so that the new files come out at the target size.
// rows is nil if there is nothing to write.
//
// If the table tracks rows, rows ends with the columns of [logical.WithRowIDs]. The format must then
// have put those in place of the added rows' positions.
func (c RowChange) CopyOnWrite(snapshot Snapshot) (rows *logical.Node, copied int64, err error) {
	survivors := NewScan(snapshot)
	for _, changed := range c.Files {
		if changed.Removed == nil || changed.Scanned.Rows == int64(changed.Removed.GetCardinality()) {
			continue
		}
		file, err := changed.withoutRemovedRows()
		if err != nil {
			return nil, 0, err
		}
		survivors.Op.Files = append(survivors.Op.Files, file)
		survivors.Op.Rows += file.Rows
	}
	staying := logical.WithRowIDs(survivors.Node())
	switch {
	case c.Added != nil:
		columns := slices.Clip(c.Added.Columns[:len(staying.Columns)])
		inputs := []*logical.Node{staying, logical.NewProject(c.Added, columns, columns)}
		rows = &logical.Node{Op: new(plan.Union), Inputs: inputs, Columns: logical.NewColumns(staying.Schema())}
	case len(survivors.Op.Files) > 0:
		rows = staying
	}
	return rows, survivors.Op.Rows, nil
}

// withoutRemovedRows returns the file for a scan that skips the removed rows, and any that were deleted earlier.
func (c ChangedFile) withoutRemovedRows() (plan.File, error) {
	file := c.Scanned
	if file.Rows > 0 { // Otherwise the number is unknown.
		file.Rows -= int64(c.Removed.GetCardinality())
	}
	deleted, err := c.AllDeleted()
	if err != nil {
		return file, err
	}
	deleted.RunOptimize()
	file.Deleted, err = deleted.ToBytes()
	return file, err
}

// AllDeleted returns the removed rows together with those that were deleted earlier.
func (c ChangedFile) AllDeleted() (*roaring64.Bitmap, error) {
	deleted := roaring64.New()
	if c.Scanned.Deleted != nil {
		if err := deleted.UnmarshalBinary(c.Scanned.Deleted); err != nil {
			return nil, err
		}
	}
	deleted.Or(c.Removed)
	return deleted, nil
}

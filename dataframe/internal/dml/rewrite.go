package dml

import (
	"cmp"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

// rewrite is the part that DELETE, UPDATE and MERGE share. They work in three steps:
//
//  1. The statement is analyzed over a scan that has no files yet, and its condition then chooses
//     the files that may hold matching rows.
//  2. A query finds the positions of the rows that go. It reads only the columns that decide that,
//     and an aggregate gathers the positions into one bitmap for each file.
//  3. The transaction is given the bitmaps and a plan of the new rows, and writes the files.
type rewrite struct {
	Change
	columns table.Columns
	name    string        // of the table in queries
	prefix  []string      // may stand before name
	scan    *table.Scan   // has the table's columns, and then each row's position
	filter  *table.Filter // that has chosen the files
	files   []table.File
	removed []*roaring64.Bitmap // for each of files; nil if it loses no row

	// fillsMissingFields lets an update give a struct that lacks some of its column's fields, as schema evolution does.
	fillsMissingFields bool
}

func (c Change) newRewrite(target sql.Target) *rewrite {
	name := cmp.Or(target.Alias, "target")
	var prefix []string
	if target.Alias == "" && len(target.Table) > 0 {
		name = target.Table[len(target.Table)-1]
		if id, err := c.st.Identifier(target.Table); err == nil {
			prefix = []string{catalog.Name, id.Namespace}
		}
	}
	return &rewrite{Change: c, columns: c.tx.Definition().Columns, name: name, prefix: prefix, scan: table.NewScan(c.tx).WithPositions()}
}

// target is the table as the statement's terms see it.
func (r *rewrite) target() *logical.Query {
	return logical.NewQuery(&logical.Alias{Name: r.name, Prefix: r.prefix}, r.scan.Query())
}

// selection is those of the target's rows that pass a WHERE.
type selection struct {
	scope      *logical.Scope
	condition  *logical.Expr // nil without a WHERE
	rows       *logical.Node
	wholeFiles bool // all the rows of the chosen files pass
}

// where resolves a WHERE, which may be nil, and chooses the files for it.
func (r *rewrite) where(term *logical.Term) (s selection, err error) {
	if s.scope, err = analyzer.Analyze(r.st, r.target()); err != nil {
		return s, err
	}
	if s.condition, err = resolveCondition(r.st, term, s.scope); err != nil {
		return s, err
	}
	s.rows = s.scope.Plan
	if s.condition != nil {
		s.rows = logical.Over(s.rows, &logical.Filter{Condition: s.condition})
	}
	r.record.Parameters["predicate"] = formatCondition(s.condition)
	s.wholeFiles, err = r.chooseFiles(s.rows.Columns, s.condition)
	return s, err
}

// SelectFiles lists the files that may hold rows which pass a WHERE, and reports whether all their rows do.
func (c Change) SelectFiles(target sql.Target, where *logical.Term) (files []table.File, wholeFiles bool, err error) {
	r := c.newRewrite(target)
	selected, err := r.where(where)
	return r.files, selected.wholeFiles, err
}

// chooseFiles picks the files in which rows may pass a condition on the scan's columns, and reports
// whether all their rows do.
func (r *rewrite) chooseFiles(columns []*logical.Expr, condition *logical.Expr) (wholeFiles bool, err error) {
	r.filter = table.NewFilter(r.st.Functions, r.scan.Op.Sources, columns, condition)
	r.tx.DependOn(r.filter)
	r.files, err = r.tx.Files(r.filter)
	return r.filter.Exact(), err
}

// fillScan gives the scan the chosen files, so that a plan which uses the scan can run.
func (r *rewrite) fillScan(user *logical.Node) error {
	r.dependOnOwnReads(user, r.scan.Op)
	r.removed = make([]*roaring64.Bitmap, len(r.files))
	return r.scan.Fill(r.files)
}

// scansTableAgain reports whether a plan reads the table other than through r's scan, as a subquery or a MERGE's source can.
func (r *rewrite) scansTableAgain(root *logical.Node) (found bool) {
	root.Walk(func(n *logical.Node) {
		scan, isScan := n.Op.(*logical.Files)
		found = found || isScan && scan != r.scan.Op && scan.Table == r.scan.Op.Table
	})
	return found
}

// positions returns the file and row columns, which come last in every plan over the target.
func positions(columns []*logical.Expr) []*logical.Expr { return columns[len(columns)-2:] }

// rowSet is some rows of one file.
type rowSet struct {
	group int // the value of the grouping column, if any
	file  int // -1 for rows that have no position
	rows  *roaring64.Bitmap
	count int64 // counts a row as often as it came
}

// findRows runs a plan whose last columns are positions, and gathers those by file and by an
// integer column, which may be nil. Only the bitmaps come back from the executors:
//
//	SELECT file, count(*), bitmap(row), group FROM rows GROUP BY file, group
func (r *rewrite) findRows(rows *logical.Node, group *logical.Expr) (sets []rowSet, err error) {
	position := positions(rows.Columns)
	keys := []*logical.Expr{position[0]}
	if group != nil {
		keys = append(keys, group)
	}
	calls := []logical.AggregateCall{{Name: "count"}, {Name: function.RowBitmap, Args: position[1:]}}
	var columns []*logical.Expr
	for _, key := range keys {
		columns = append(columns, logical.NewColumn(key.Name, key.Type))
	}
	columns = append(columns, logical.NewColumn("count", types.Long), logical.NewColumn("rows", types.Binary))
	grouped := &logical.Node{Op: &logical.Aggregate{Keys: keys, Calls: calls}, Inputs: []*logical.Node{rows}, Columns: columns}

	_, err = query.Run(r.st, grouped, func(batch *vector.Batch) error {
		counts, bitmaps := batch.Columns[len(keys)], batch.Columns[len(keys)+1]
		for i := range batch.Len {
			set := rowSet{file: -1, rows: roaring64.New(), count: counts.Value(i).Int}
			if file := batch.Columns[0].Value(i); !file.Null {
				set.file = int(file.Int)
			}
			if group != nil {
				set.group = int(batch.Columns[1].Value(i).Int)
			}
			if err := set.rows.UnmarshalBinary([]byte(bitmaps.Value(i).Text)); err != nil {
				return err
			}
			sets = append(sets, set)
		}
		return nil
	})
	return sets, err
}

// remove notes that some rows go, and returns how many of them had not been noted before.
func (r *rewrite) remove(set rowSet) int64 {
	if r.removed[set.file] == nil {
		r.removed[set.file] = roaring64.New()
	}
	removed := r.removed[set.file]
	before := removed.GetCardinality()
	removed.Or(set.rows)
	return int64(removed.GetCardinality() - before)
}

// removeRows notes that all the rows of a plan over the target go, and counts them.
func (r *rewrite) removeRows(rows *logical.Node) (count int64, err error) {
	sets, err := r.findRows(rows, nil)
	for _, set := range sets {
		count += r.remove(set)
	}
	return count, err
}

// keepTouchedFiles narrows the scan to the files that lose rows. It renumbers the files.
func (r *rewrite) keepTouchedFiles() {
	var files []table.File
	var scanned []plan.File
	var removed []*roaring64.Bitmap
	for i, rows := range r.removed {
		if rows != nil {
			files = append(files, r.files[i])
			scanned = append(scanned, r.scan.Op.Files[i])
			removed = append(removed, rows)
		}
	}
	r.files, r.removed = files, removed
	r.scan.SetFiles(scanned)
}

// apply hands the change to the transaction. added is as in [table.RowChange], but not yet checked.
func (r *rewrite) apply(added *logical.Node) (copied int64, err error) {
	inInterval, err := r.checkInterval()
	if err != nil {
		return 0, err
	}
	var change table.RowChange
	for i, file := range r.files {
		change.Files = append(change.Files, table.ChangedFile{File: file, Scanned: r.scan.Op.Files[i], Removed: r.removed[i]})
	}
	if added != nil {
		if change.Added, err = r.checked(added, inInterval...); err != nil {
			return 0, err
		}
	}
	return r.tx.ChangeRows(change)
}

package command

import (
	"cmp"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
	"github.com/shoal-engine/shoal/physical/plan"
)

// rewrite changes rows in two steps. One query finds the positions of those that go, and reads only
// the columns that decide it. Then the files that have any are scanned with those positions deleted,
// straight into the writer, along with the new rows.
type rewrite struct {
	*attempt
	scan  *deltafiles.Scan
	name  string // of the table in queries
	files []*delta.File
	gone  []*roaring64.Bitmap // for each of files; nil if it loses no row
}

func (a *attempt) newRewrite(target sql.Target) *rewrite {
	r := &rewrite{attempt: a, scan: a.newScan().WithPositions(), name: cmp.Or(target.Alias, "target")}
	if target.Alias == "" && len(target.Table) > 0 {
		r.name = target.Table[len(target.Table)-1]
	}
	return r
}

func (r *rewrite) target() *logical.Query {
	return logical.NewQuery(&logical.Alias{Name: r.name}, r.scan.Query())
}

// choose picks the files in which rows may pass a condition on the target's columns, and reports whether all their rows do.
func (r *rewrite) choose(columns []*logical.Expr, condition *logical.Expr) (whole bool) {
	filter := r.scan.NewFilter(r.st.Functions, columns, condition)
	r.Reads, r.files = filter.MayMatch, filter.Select(r.Base.Files)
	r.gone = make([]*roaring64.Bitmap, len(r.files))
	return filter.Exact
}

// open readies the scan for a plan that uses it.
func (r *rewrite) open(n *logical.Node) error {
	if r.readsTable(n, r.scan.Files) {
		r.Reads = everyFile
	}
	return r.scan.Fill(r.st.Context, r.files)
}

// positions are the last two of the target's columns.
func positions(columns []*logical.Expr) []*logical.Expr { return columns[len(columns)-2:] }

// eachPosition runs a plan over the target, and tells where its rows are.
func (r *rewrite) eachPosition(rows *logical.Node, visit func(file, row int64)) error {
	where := positions(rows.Columns)
	var files, places vector.Vector
	_, err := query.Run(r.st, logical.NewProject(rows, where, where), func(batch *vector.Batch) error {
		file, place := batch.Columns[0].Flat(&files).Ints, batch.Columns[1].Flat(&places).Ints
		for i := range batch.Len {
			visit(file[i], place[i])
		}
		return nil
	})
	return err
}

// markAll notes that the rows of a plan over the target go.
func (r *rewrite) markAll(rows *logical.Node) (count int64, err error) {
	err = r.eachPosition(rows, func(file, row int64) {
		r.mark(file, row)
		count++
	})
	return count, err
}

// mark reports whether the row had not been marked before.
func (r *rewrite) mark(file, row int64) bool {
	if r.gone[file] == nil {
		r.gone[file] = roaring64.New()
	}
	return r.gone[file].CheckedAdd(uint64(row))
}

// finish replaces the files that lose rows. added has the table's columns, and may be nil.
func (r *rewrite) finish(added *logical.Node) (copied int64, err error) {
	confined, err := r.checkConfined()
	if err != nil {
		return 0, err
	}
	carry := r.newScan()
	var touched []plan.File
	for i, gone := range r.gone {
		if gone == nil {
			continue
		}
		r.Remove = append(r.Remove, r.files[i])
		file := r.scan.Files.Files[i]
		if touched = append(touched, file); file.Rows > 0 {
			if file.Rows -= int64(gone.GetCardinality()); file.Rows == 0 {
				continue
			}
		}
		if earlier := roaring64.New(); file.Deleted != nil {
			if err := earlier.UnmarshalBinary(file.Deleted); err != nil {
				return 0, err
			}
			gone.Or(earlier)
		}
		gone.RunOptimize()
		if file.Deleted, err = gone.ToBytes(); err != nil {
			return 0, err
		}
		carry.Files.Files, carry.Rows = append(carry.Files.Files, file), carry.Rows+file.Rows
	}
	r.scan.Files.Files = touched // if added reads the target again, it finds rows only in these
	rows := carry.Node()
	if added != nil {
		if added, err = r.checked(added, confined...); err != nil {
			return 0, err
		}
		rows = &logical.Node{Op: new(plan.Union), Inputs: []*logical.Node{rows, added}, Columns: logical.NewColumns(carry.Schema)}
	} else if carry.Files.Files == nil {
		return 0, nil
	}
	return carry.Rows, r.add(rows)
}

// checkRewritable refuses to change single rows where that would need change data files.
func (a *attempt) checkRewritable() error {
	if a.Base.Enabled(delta.ChangeDataFeed) {
		return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "changing rows is not supported where the change data feed is on (changeDataFeed, %s)", delta.ChangeDataFeed)
	}
	return a.Base.CheckRemovable()
}

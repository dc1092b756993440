package adaptive

import (
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// Keys that are a larger share of their table leave too many rows to be worth holding.
	largestSharedKeys = 0.1
	smallestShared    = 1 << 15 // rows
	// Few keys may still match most of a skewed table. Past this share, its text is quicker to read again.
	largestSharedRows = 0.3
	// mostPaired bounds the search among a query's scans.
	mostPaired = 64
)

// sharedScan is one read of a table for several scans, which all want only the rows that match the same few keys,
// or the same filters.
// A query that compares rows with the total of their group is the usual case.
type sharedScan struct {
	scan     plan.Scan // all their columns, and the filters that they have in common
	column   int       // that the keys restrict
	keys     origin    // has no node if only filters restrict
	mostKeys float64
	users    int
	decided  bool
	rows     *stage // nil if the keys or their rows proved too many
}

// shareScans marks the scans that could share a read. It changes nodes that reuseIdentical has just made.
func (e *execution) shareScans(root *plan.Node) {
	if !e.enabled(settings.ShareScans) || !e.enabled(settings.PushJoinKeys) || e.identical == nil {
		return
	}
	r := e.findRestrictions(root)
	scans := r.scans[:min(len(r.scans), mostPaired)]
	for _, host := range scans {
		if len(r.of[host]) == 0 {
			r.shareFiltered(host, scans)
		}
		for _, by := range r.of[host] {
			for _, keys := range by.origins {
				if host.Op.(*plan.Scan).Shared == 0 {
					r.share(host, scans, by, keys)
				}
			}
		}
	}
}

// share offers to other scans the read of a host that nothing but the keys restricts, so that sharing reads no more rows.
func (r *restrictions) share(host *plan.Node, scans []*plan.Node, by restriction, keys origin) {
	op := host.Op.(*plan.Scan)
	s := &sharedScan{scan: *op, column: by.column, keys: keys, mostKeys: largestSharedKeys * smallestTable(r.lineage(nil, keys))}
	if keys.node.Rows == 0 || keys.node.Rows > s.mostKeys || !r.maySupply(keys) || !r.mayShare(op) ||
		!keys.node.Schema[keys.column].Type.Equal(op.Columns[by.column].Field.Type) || !r.onlyBy(host, by.join) {
		return
	}
	users := []*plan.Node{host}
	for _, guest := range scans {
		if join := r.joinByKeys(guest, s); join != nil && guest != host && s.admit(guest.Op.(*plan.Scan), r.onlyBy(guest, join)) {
			users = append(users, guest)
		}
	}
	if r.mark(s, users) {
		r.parents[keys.node] = 2 // so that it is kept
	}
}

// shareFiltered is share for a host that only its filters restrict.
func (r *restrictions) shareFiltered(host *plan.Node, scans []*plan.Node) {
	op := host.Op.(*plan.Scan)
	if len(op.Filters) == 0 || host.Rows > largestSharedRows*op.TableRows || !r.mayShare(op) || !r.runsWhole[host] {
		return
	}
	s, users := &sharedScan{scan: *op}, []*plan.Node{host}
	for _, guest := range scans {
		if other := guest.Op.(*plan.Scan); guest != host && r.runsWhole[guest] && r.mayShare(other) && s.admit(other, len(r.of[guest]) == 0) {
			users = append(users, guest)
		}
	}
	r.mark(s, users)
}

func (r *restrictions) mark(s *sharedScan, users []*plan.Node) bool {
	if s.users = len(users); s.users == 1 {
		return false
	}
	r.sharedScans = append(r.sharedScans, s)
	for _, user := range users {
		marked := *user.Op.(*plan.Scan)
		marked.Shared, user.Op = len(r.sharedScans), &marked
	}
	return true
}

// maySupply reports whether keys can be computed once and kept, without losing keys that were on their way into it.
func (r *restrictions) maySupply(keys origin) bool {
	switch keys.node.Op.(type) {
	case *plan.Values, *plan.Range, *plan.Previous:
		return false
	default:
		return !r.narrowed[keys.node]
	}
}

func (r *restrictions) mayShare(op *plan.Scan) bool {
	return format.CapabilitiesOf(op.Format).Columnar && op.Shared == 0 && op.TableRows >= smallestShared && !expr.IsVolatile(r.Functions, op.Filters...) &&
		!slices.ContainsFunc(op.Columns, func(c plan.ScanColumn) bool { return c.Field.Type.IsNested() })
}

func (r *restrictions) onlyBy(scan, join *plan.Node) bool {
	return !slices.ContainsFunc(r.of[scan], func(by restriction) bool { return by.join != join })
}

// joinByKeys finds the join that restricts a guest by the same keys, or nil.
func (r *restrictions) joinByKeys(guest *plan.Node, s *sharedScan) *plan.Node {
	op := guest.Op.(*plan.Scan)
	same := func(o origin) bool {
		return o == s.keys || o.column == s.keys.column && r.identical[o.node] == r.identical[s.keys.node] && r.maySupply(o) && isRepeatable(o.node)
	}
	for _, by := range r.of[guest] {
		if slices.ContainsFunc(by.origins, same) && reflect.DeepEqual(op.Columns[by.column], s.scan.Columns[s.column]) && r.mayShare(op) {
			return by.join
		}
	}
	return nil
}

// isRepeatable reports whether a plan without volatile functions surely gives the same rows each time.
func isRepeatable(root *plan.Node) bool {
	for node := range countParents(root) {
		switch node.Op.(type) {
		case *plan.Scan, *plan.Filter, *plan.Project, *plan.Join:
		default:
			return false
		}
	}
	return true
}

// smallestTable is the size of the table whose key the origins hold, or 0.
func smallestTable(origins []origin) (rows float64) {
	for _, o := range origins {
		if op, ok := o.node.Op.(*plan.Scan); ok && (rows == 0 || op.TableRows < rows) {
			rows = op.TableRows
		}
	}
	return rows
}

// admit adds a guest's columns, unless it would have read much less of them on its own.
func (s *sharedScan) admit(guest *plan.Scan, onlyByKeys bool) bool {
	common := len(s.scan.Filters)
	if len(guest.Filters) < common || !sameFiles(guest, &s.scan) {
		return false
	}
	joined := plan.Scan{Columns: slices.Clone(s.scan.Columns)}
	for c, column := range guest.Columns {
		if s.place(column) >= 0 {
			continue
		}
		readsLess := !onlyByKeys || len(guest.Filters) > common
		if readsLess && slices.Contains(guest.Output, c) || slices.ContainsFunc(joined.Columns, func(other plan.ScanColumn) bool {
			return other.Field.Name == column.Field.Name
		}) {
			return false
		}
		joined.Columns = append(joined.Columns, column)
	}
	own := s.scan.Columns
	if s.scan.Columns = joined.Columns; len(s.ownFilters(guest)) != len(guest.Filters)-common {
		s.scan.Columns = own
		return false
	}
	return true
}

// ownFilters is those of a user's that the shared read does not apply, over its columns.
func (s *sharedScan) ownFilters(user *plan.Scan) []*plan.Expr {
	own := s.rebase(user, user.Filters)
	for _, common := range s.scan.Filters {
		if at := slices.IndexFunc(own, func(e *plan.Expr) bool { return reflect.DeepEqual(e, common) }); at >= 0 {
			own = slices.Delete(own, at, at+1)
		}
	}
	return own
}

func sameFiles(a, b *plan.Scan) bool {
	return reflect.DeepEqual(a.Options, b.Options) && slices.EqualFunc(a.Files, b.Files, func(x, y plan.File) bool {
		return x.Entry == y.Entry && slices.Equal(x.Deleted, y.Deleted) && reflect.DeepEqual(x.Partition, y.Partition)
	})
}

func (s *sharedScan) place(column plan.ScanColumn) int {
	return slices.IndexFunc(s.scan.Columns, func(c plan.ScanColumn) bool { return reflect.DeepEqual(c, column) })
}

// rebase rewrites expressions over a user's columns as ones over the shared columns.
func (s *sharedScan) rebase(user *plan.Scan, exprs []*plan.Expr) (rebased []*plan.Expr) {
	for _, e := range exprs {
		rebased = append(rebased, e.Substitute(func(column *plan.Expr) *plan.Expr {
			moved := *column
			moved.Index = s.place(user.Columns[column.Index])
			return &moved
		}))
	}
	return rebased
}

// readShared returns a marked scan's fragment, or nil if it had better read on its own.
func (e *execution) readShared(node *plan.Node, op *plan.Scan) (*plan.Node, error) {
	s := e.sharedScans[op.Shared-1]
	if !s.decided {
		if err := e.runShared(s); err != nil {
			return nil, err
		}
	}
	if s.rows == nil {
		return nil, nil
	}
	fragment := e.readFreely(s.rows)
	if own := s.ownFilters(op); len(own) > 0 {
		fragment = fragment.With(&plan.Filter{Condition: &plan.Expr{Kind: plan.And, Type: types.Boolean, Args: own}}, fragment)
	}
	project := new(plan.Project)
	for i, c := range op.Output {
		field := node.Schema[i]
		project.Exprs = append(project.Exprs, &plan.Expr{Kind: plan.Column, Type: field.Type, Name: field.Name, Index: s.place(op.Columns[c])})
	}
	return node.With(project, fragment), nil
}

func (e *execution) runShared(s *sharedScan) error {
	s.decided = true // a user among the keys' own inputs reads on its own
	scan := s.scan
	node := &plan.Node{Op: &scan}
	scan.Output = nil
	for c, column := range scan.Columns {
		scan.Output, node.Schema = append(scan.Output, c), append(node.Schema, column.Field)
	}
	if s.keys.node != nil {
		if few, err := e.restrictShared(s, node); !few || err != nil {
			return err
		}
	}
	fragment, err := e.resolveScan(node, &scan)
	if err != nil {
		return err
	}
	if s.rows, err = e.gather(fragment); err != nil {
		return err
	}
	s.rows.pinned = true
	e.decide(s.rows, settings.ShareScans, "%s read once for %d scans, which want %d rows", scan.Label, s.users, s.rows.Rows)
	return nil
}

// restrictShared puts the keys into the shared scan, and reports whether they are few enough.
func (e *execution) restrictShared(s *sharedScan, node *plan.Node) (few bool, err error) {
	if _, err := e.resolve(s.keys.node); err != nil {
		return false, err
	}
	keys := e.computed[s.keys.node]
	if float64(keys.Rows) > s.mostKeys || keys.Bytes > e.sharedKeysLimit() {
		return false, nil
	}
	node.Op.(*plan.Scan).KeyFilters = []plan.KeyFilter{{Column: s.column, Stage: keys.id, Key: s.keys.column}}
	many, err := e.leavesMuchText(node, s.column)
	return !many, err
}

// leavesMuchText tries a shared scan's keys on a sample. Numbers alone cost too little to hold to be worth that.
func (e *execution) leavesMuchText(node *plan.Node, column int) (bool, error) {
	if !slices.ContainsFunc(node.Schema, func(f types.Field) bool { return vector.ClassOf(f.Type) == vector.Strings }) {
		return false, nil
	}
	sample, err := e.sampleOf(onlyColumns(node.Op.(*plan.Scan), []int{column}, node.Schema[column:column+1]))
	if sample == nil || err != nil {
		return false, err
	}
	left, err := e.gather(sample)
	if err != nil {
		return false, err
	}
	e.job.Release(left.id)
	var rows int64
	for _, split := range sample.Op.(*plan.Scan).Splits {
		rows += split.End - split.Start
	}
	return float64(left.Rows) > largestSharedRows*float64(rows), nil
}

func (e *execution) sharedKeysLimit() int64 {
	if shape := e.job.Shape(); !shape.Distributed {
		return shape.Memory / 12
	}
	return settings.BroadcastLimit.Get(e.Settings)
}

package rewrite

import (
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/physical/plan"
)

// scanGroup collects the scans that are to share one read.
type scanGroup struct {
	host    *plan.Scan
	columns []plan.ScanColumn // the host's, and then those that only guests have
	users   []*plan.Node
}

func newScanGroup(host *plan.Node) *scanGroup {
	op := host.Op.(*plan.Scan)
	return &scanGroup{host: op, columns: op.Columns, users: []*plan.Node{host}}
}

// admit adds a guest that has all of the host's filters, unless it would have read much less of its columns on its own.
// hasOtherKeys says that keys restrict the guest which do not restrict the host.
func (g *scanGroup) admit(guest *plan.Node, hasOtherKeys bool) {
	op := guest.Op.(*plan.Scan)
	ownFilters := len(op.Filters) - len(g.host.Filters)
	if ownFilters < 0 || !haveSameFiles(op, g.host) {
		return
	}
	readsFewerRows := hasOtherKeys || ownFilters > 0
	columns := slices.Clone(g.columns)
	for c, column := range op.Columns {
		if indexOfColumn(g.columns, column) >= 0 {
			continue
		}
		// The same field may be read with another type, and one read cannot yield both.
		nameIsTaken := slices.ContainsFunc(columns, func(other plan.ScanColumn) bool { return other.Field.Name == column.Field.Name })
		if nameIsTaken || readsFewerRows && slices.Contains(op.Output, c) {
			return
		}
		columns = append(columns, column)
	}
	if len(g.remainingFilters(op, columns)) == ownFilters {
		g.columns = columns
		g.users = append(g.users, guest)
	}
}

// remainingFilters gives those of a user's filters that the host lacks, over the given columns.
func (g *scanGroup) remainingFilters(user *plan.Scan, columns []plan.ScanColumn) []*plan.Expr {
	var filters []*plan.Expr
	for _, filter := range user.Filters {
		filters = append(filters, filter.Substitute(func(column *plan.Expr) *plan.Expr {
			moved := *column
			moved.Index = indexOfColumn(columns, user.Columns[column.Index])
			return &moved
		}))
	}
	for _, common := range g.host.Filters {
		if at := slices.IndexFunc(filters, func(e *plan.Expr) bool { return reflect.DeepEqual(e, common) }); at >= 0 {
			filters = slices.Delete(filters, at, at+1)
		}
	}
	return filters
}

// share completes a read, and points the group's scans at it. It does nothing if the host has found no guest.
func (g *scanGroup) share(read *plan.SharedRead) {
	if len(g.users) == 1 {
		return
	}
	whole := *g.host
	whole.Columns, whole.Output, whole.Counted = g.columns, nil, nil
	read.Scan = &plan.Node{Op: &whole}
	read.Users = len(g.users)
	for c, column := range g.columns {
		whole.Output = append(whole.Output, c)
		read.Scan.Schema = append(read.Scan.Schema, column.Field)
	}
	for _, user := range g.users {
		op := *user.Op.(*plan.Scan)
		op.Shared = &plan.SharedUse{Read: read, Filters: g.remainingFilters(&op, g.columns)}
		for _, c := range op.Output {
			op.Shared.Output = append(op.Shared.Output, indexOfColumn(g.columns, op.Columns[c]))
		}
		user.Op = &op
	}
}

func indexOfColumn(columns []plan.ScanColumn, column plan.ScanColumn) int {
	return slices.IndexFunc(columns, func(other plan.ScanColumn) bool { return reflect.DeepEqual(other, column) })
}

func haveSameFiles(a, b *plan.Scan) bool {
	return reflect.DeepEqual(a.Options, b.Options) && slices.EqualFunc(a.Files, b.Files, func(x, y plan.File) bool {
		return x.Entry == y.Entry && slices.Equal(x.Deleted, y.Deleted) && reflect.DeepEqual(x.Partition, y.Partition)
	})
}

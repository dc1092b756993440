package rewrite

import (
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	// largestSharedKeys is the largest share of their own table that keys may be. More would match too many rows to hold.
	largestSharedKeys = 0.1
	// LargestSharedRows is the largest share of a table that a shared read holds. More is quicker to read again.
	LargestSharedRows = 0.3
	// mostPairedScans bounds the search among a query's scans, which is quadratic.
	mostPairedScans = 64
)

// shareScans finds scans of one table that all want only the rows that match the same few join keys, or that pass
// the same filters, and gives them one plan.SharedRead. The adaptive rule of the same name runs that read if the keys
// really prove to be few. The usual case is a query that compares rows with the total of their group:
//
//	SELECT * FROM sales s JOIN parts p ON s.part = p.id
//	WHERE p.name = 'bolt' AND s.amount > (SELECT avg(amount) FROM sales WHERE part = p.id)
//
//	Join                                    Join
//	  Join                                    Join
//	    Scan sales                     =>       shared read 1: Scan sales where part is among the bolts' ids
//	    Scan parts where name = 'bolt'          Scan parts where name = 'bolt'
//	  Aggregate avg(amount) by part           Aggregate avg(amount) by part
//	    Scan sales                              shared read 1
//
// One scan is the host, whose filters the read applies. The others are guests, which may have more filters.
func shareScans(p *Plan) {
	r := findRestrictions(p)
	candidates := r.scans[:min(len(r.scans), mostPairedScans)]
	candidates = slices.DeleteFunc(candidates, func(node *plan.Node) bool { return !p.mayShare(node) })
	if len(candidates) < 2 {
		return
	}
	s := &scanSharer{restrictions: r, candidates: candidates, identical: p.identicalNodes()}
	for _, host := range candidates {
		if len(r.ofScan[host]) == 0 {
			s.shareByFilters(host)
		}
		for _, by := range r.ofScan[host] {
			for _, keys := range by.keySources {
				s.shareByKeys(host, by, keys)
			}
		}
	}
	for _, first := range candidates {
		s.shareByAnyFilter(first)
	}
}

func (p *Plan) mayShare(node *plan.Node) bool {
	op := node.Op.(*plan.Scan)
	isNested := func(c plan.ScanColumn) bool { return c.Field.Type.IsNested() }
	return format.CapabilitiesOf(op.Format).Columnar && op.TableRows >= p.thresholds.SharedScanRows &&
		!expr.IsVolatile(p.functions, op.Filters...) && !slices.ContainsFunc(op.Columns, isNested)
}

func isSharing(node *plan.Node) bool { return node.Op.(*plan.Scan).Shared != nil }

type scanSharer struct {
	*restrictions
	candidates []*plan.Node
	identical  map[*plan.Node]*plan.Node
}

// shareByFilters offers the read of a host that only its filters restrict to the other scans.
func (s *scanSharer) shareByFilters(host *plan.Node) {
	op := host.Op.(*plan.Scan)
	if isSharing(host) || len(op.Filters) == 0 || host.Rows > LargestSharedRows*op.TableRows || !s.runsWhole[host] {
		return
	}
	group := newScanGroup(host)
	for _, guest := range s.candidates {
		if guest != host && !isSharing(guest) && s.runsWhole[guest] {
			group.admit(guest, len(s.ofScan[guest]) > 0)
		}
	}
	group.share(new(plan.SharedRead))
}

// shareByAnyFilter makes one read for scans that take the same text columns and each keep a few rows, as the two
// sides of a self join often do. The read keeps the rows that pass any scan's filters. It pays because a page of
// text must be decompressed whole for the sake of one row.
func (s *scanSharer) shareByAnyFilter(first *plan.Node) {
	op := first.Op.(*plan.Scan)
	isText := func(f types.Field) bool { return vector.ClassOf(f.Type) == vector.Strings }
	if !slices.ContainsFunc(first.Schema, isText) {
		return
	}
	var users []*plan.Node
	var rows float64
	for _, node := range s.candidates {
		other := node.Op.(*plan.Scan)
		isAlike := reflect.DeepEqual(other.Columns, op.Columns) && slices.Equal(other.Output, op.Output) && haveSameFiles(other, op)
		if isAlike && !isSharing(node) && s.runsWhole[node] && len(other.Filters) > 0 {
			users = append(users, node)
			rows += node.Rows
		}
	}
	if len(users) < 2 || rows > LargestSharedRows*op.TableRows || s.haveOtherKeys(users) {
		return
	}
	anyFilter := &plan.Expr{Kind: plan.Or, Type: types.Boolean}
	for _, user := range users {
		anyFilter.Args = append(anyFilter.Args, allOf(user.Op.(*plan.Scan).Filters))
	}
	host := *op
	host.Filters = []*plan.Expr{anyFilter}
	group := &scanGroup{host: &host, columns: op.Columns, users: users}
	group.share(new(plan.SharedRead))
}

func allOf(conditions []*plan.Expr) *plan.Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return &plan.Expr{Kind: plan.And, Type: types.Boolean, Args: conditions}
}

// haveOtherKeys reports whether keys from beyond some scans restrict one of them, which might then skip most of its table.
func (s *scanSharer) haveOtherKeys(scans []*plan.Node) bool {
	for _, scan := range scans {
		for _, by := range s.ofScan[scan] {
			_, build := by.join.Op.(*plan.Join).Sides()
			source := by.join.Inputs[build.Input]
			for len(source.Inputs) == 1 {
				source = source.Inputs[0]
			}
			if !slices.Contains(scans, source) {
				return true
			}
		}
	}
	return false
}

// shareByKeys offers the read of a host that nothing but one join restricts to the scans that the same keys restrict.
// Sharing then reads no more rows than the host would have read alone.
func (s *scanSharer) shareByKeys(host *plan.Node, by restriction, keys nodeColumn) {
	if isSharing(host) || !s.maySupplyKeys(keys) || !s.isRestrictedOnlyBy(host, by.join) {
		return
	}
	column := host.Op.(*plan.Scan).Columns[by.column]
	mostKeys := largestSharedKeys * smallestTable(s.appendLineage(nil, keys))
	if keys.node.Rows == 0 || keys.node.Rows > mostKeys || !keys.node.Schema[keys.column].Type.Equal(column.Field.Type) {
		return
	}
	// A scan that the keys depend on cannot wait for them.
	neededByKeys := map[*plan.Node]bool{}
	addDependencies(neededByKeys, keys.node)
	if neededByKeys[host] {
		return
	}
	group := newScanGroup(host)
	for _, guest := range s.candidates {
		if guest == host || isSharing(guest) || neededByKeys[guest] {
			continue
		}
		if join := s.joinWithKeys(guest, column, keys); join != nil {
			group.admit(guest, !s.isRestrictedOnlyBy(guest, join))
		}
	}
	group.share(&plan.SharedRead{Keys: keys.node, KeyColumn: keys.column, ScanColumn: by.column, MostKeys: mostKeys})
}

func addDependencies(found map[*plan.Node]bool, node *plan.Node) {
	if found[node] {
		return
	}
	found[node] = true
	for _, input := range dependencies(node) {
		addDependencies(found, input)
	}
}

// maySupplyKeys reports whether a node can be computed once and stored, without losing other keys that would narrow it.
func (s *scanSharer) maySupplyKeys(keys nodeColumn) bool {
	return !isFreeToRepeat(keys.node) && !s.narrowed[keys.node]
}

// joinWithKeys finds the join that restricts a column of a guest to the given keys, or gives nil.
func (s *scanSharer) joinWithKeys(guest *plan.Node, column plan.ScanColumn, keys nodeColumn) *plan.Node {
	areSameKeys := func(other nodeColumn) bool {
		return other == keys ||
			other.column == keys.column && s.identical[other.node] == s.identical[keys.node] &&
				s.maySupplyKeys(other) && physical.IsRepeatable(s.functions, other.node)
	}
	for _, by := range s.ofScan[guest] {
		if slices.ContainsFunc(by.keySources, areSameKeys) && reflect.DeepEqual(guest.Op.(*plan.Scan).Columns[by.column], column) {
			return by.join
		}
	}
	return nil
}

// smallestTable gives the rows of the smallest table in a lineage, whose key the column probably is, or else 0.
func smallestTable(lineage []nodeColumn) (rows float64) {
	for _, c := range lineage {
		if op, ok := c.node.Op.(*plan.Scan); ok && (rows == 0 || op.TableRows < rows) {
			rows = op.TableRows
		}
	}
	return rows
}

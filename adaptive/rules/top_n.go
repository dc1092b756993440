package rules

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/plan"
)

// topN narrows the scan below a top-N in two steps. First it takes the top N of a sample of the row groups. No row of
// the result can come after the last of those, which gives the scan a filter. Then, if the table is wide, it finds
// the result's rows from the sort keys alone, and reads the other columns only there (late materialization).
//
//	SELECT * FROM events ORDER BY price DESC LIMIT 10
//
//	TopN 10 by price desc         TopN 10 by price desc
//	  Scan events            =>     Scan events where price >= 9950, at the 10 positions that stage 3 found
var topN = Rule{
	Setting:      settings.Rule("adaptive.top_n"),
	Needs:        []settings.Key[bool]{settings.PushJoinKeys},
	BeforeInputs: narrowTopNScan,
}

// fewestLateColumns is the fewest columns for which reading the keys first pays.
const fewestLateColumns = 3

func narrowTopNScan(c *Context, node *plan.Node) (*plan.Node, error) {
	op, ok := node.Op.(*plan.TopN)
	if !ok || op.Count == 0 {
		return node, nil
	}
	input, scanNode := node.Inputs[0], node.Inputs[0]
	project, _ := input.Op.(*plan.Project)
	if project != nil {
		scanNode = input.Inputs[0]
	}
	table, ok := scanNode.Op.(*plan.Scan)
	if !ok || !format.CapabilitiesOf(table.Format).Statistics || float64(op.Count)*c.Thresholds.TopNBoundRatio > scanNode.Rows {
		return node, nil
	}
	keys := keysInScan(op.Keys, project)
	if len(keys) == 0 || c.Rewritten.IsShared(input) || c.Rewritten.IsShared(scanNode) ||
		expr.IsVolatile(c.Functions, slices.Concat(table.Filters, input.Exprs())...) {
		return node, nil
	}

	table, err := boundBySample(c, scanNode, keys[0], op.Count)
	if err != nil {
		return nil, err
	}
	if len(table.Output) >= fewestLateColumns && float64(op.Count)*c.Thresholds.TopNKeysRatio <= scanNode.Rows {
		table, err = readKeysFirst(c, scanNode.With(table), keys, op)
		if err != nil {
			return nil, err
		}
	}
	narrowed := scanNode.With(table)
	if project != nil {
		narrowed = input.With(project, narrowed)
	}
	return node.With(op, narrowed), nil
}

// keysInScan gives the leading sort keys that the scan yields unchanged, as columns of the scan. project may be nil.
func keysInScan(keys []plan.SortKey, project *plan.Project) (leading []plan.SortKey) {
	if project == nil {
		return keys
	}
	for _, key := range keys {
		source := project.Exprs[key.Column]
		if source.Kind != plan.Column {
			break
		}
		key.Column = source.Index
		leading = append(leading, key)
	}
	return leading
}

// boundBySample gives a scan the filter that its key must not come after the last of a sample's top rows.
func boundBySample(c *Context, node *plan.Node, key plan.SortKey, count int64) (*plan.Scan, error) {
	table, field := node.Op.(*plan.Scan), node.Schema[key.Column]
	if class := vector.ClassOf(field.Type); class != vector.Ints && class != vector.Floats && class != vector.Strings {
		return table, nil
	}
	column := table.Output[key.Column]
	sample, err := planSample(c, onlyColumns(table, []int{column}, types.Schema{field}))
	if sample == nil || err != nil {
		return table, err
	}
	key.Column = 0
	top, s, err := c.Collect(sample.With(&plan.TopN{Keys: []plan.SortKey{key}, Count: count}, resolved(sample)))
	if err != nil || int64(top.Len) < count || top.Columns[0].IsNull(top.Len-1) {
		return table, err
	}

	value := &plan.Expr{Kind: plan.Column, Index: column, Name: field.Name, Type: field.Type}
	bound := plan.LiteralOf(field.Type, top.Columns[0].Value(top.Len-1))
	filter := predicate("<=", value, bound)
	if key.Descending {
		filter = predicate(">=", value, bound)
	}
	if !key.NullsLast {
		filter = &plan.Expr{Kind: plan.Or, Type: types.Boolean, Args: []*plan.Expr{predicate("isnull", value), filter}}
	}
	c.record(s, "a sample's top %d bounds the scan of %s", count, table.Label)
	bounded := *table
	bounded.Filters = append(slices.Clip(table.Filters), filter)
	return &bounded, nil
}

// readKeysFirst runs the top-N on some leading keys alone. It pushes the first key of the resulting rows into the scan,
// as a join would. If it has used all the keys, it pushes the rows' positions too.
func readKeysFirst(c *Context, node *plan.Node, keys []plan.SortKey, op *plan.TopN) (*plan.Scan, error) {
	table := node.Op.(*plan.Scan)
	if len(keys) < len(op.Keys) || len(table.Output) < len(keys)-1+fewestLateColumns {
		keys = keys[:1] // Every row that ties with a top row on this key will be read.
	}
	var columns []int // of the scan, which the first pass reads
	var schema types.Schema
	order := slices.Clone(keys)
	for i, key := range keys {
		order[i].Column = i
		columns = append(columns, table.Output[key.Column])
		schema = append(schema, node.Schema[key.Column])
	}
	filtered := *table
	pushed := []int{0} // the columns of the first pass that become key filters, the most selective first
	if len(keys) == len(op.Keys) {
		position := types.Field{Name: "position", Type: types.Long}
		for _, origin := range []plan.Origin{plan.FromFileIndex, plan.FromRowIndex} {
			pushed = slices.Insert(pushed, 0, len(columns))
			columns = append(columns, len(filtered.Columns))
			schema = append(schema, position)
			filtered.Columns = append(slices.Clip(filtered.Columns), plan.ScanColumn{Field: position, Origin: origin})
		}
	}
	firstPass, err := c.Resolve(onlyColumns(&filtered, columns, schema))
	if err != nil {
		return nil, err
	}
	top := firstPass.With(&plan.TopN{Keys: order, Count: op.Count}, resolved(firstPass))
	// A key filter never matches NULL, so it cannot be used if a top row's key is NULL. The count of rows shows that.
	s, err := c.Measure(top.With(&plan.Filter{Condition: predicate("isnotnull", plan.ColumnOf(schema, 0))}, top))
	if err != nil || s.Rows < op.Count {
		return table, err
	}
	c.record(s, "the top %d keys pushed into the scan of %s", s.Rows, table.Label)
	for _, key := range pushed {
		filtered.KeyFilters = append(slices.Clip(filtered.KeyFilters), plan.KeyFilter{Column: columns[key], Stage: s.ID, Key: key})
	}
	return &filtered, nil
}

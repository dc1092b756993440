// Package sparksql renders an analyzed plan as Spark SQL.
//
// The analyzer has already resolved every name and made every cast explicit, so each operator
// becomes one SELECT and each column is called c1, c2 and so on. What users wrote reaches the
// text only through [Name], [String] and [Type], which quote it.
//
// Inside the package a refusal unwinds with a panic; each exported method turns it into its error.
package sparksql

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

const (
	maxInlineRows = 100 // the most local rows that are rendered as VALUES
	maxNesting    = 24
)

// Renderer turns the plans and expressions of one statement into SQL text. It remembers the name that it has given
// each column, so that the pieces of a statement agree. Make one for each statement, and use it from one goroutine.
type Renderer struct {
	env  *function.Env
	view func(leaf *logical.Node) (string, error)

	columns map[logical.ID]string
	aliases int
	depth   int
	shared  map[logical.ID]string // the common tables that with has collected; nil outside it
	common  []string
}

// New makes a renderer. For each leaf that SQL cannot render, such as files or many local rows,
// view gives the name of a view that has the leaf's columns, by position.
func New(env *function.Env, view func(leaf *logical.Node) (string, error)) *Renderer {
	return &Renderer{env: env, view: view, columns: map[logical.ID]string{}}
}

// Query renders a plan, with exactly its result's names and types.
func (r *Renderer) Query(n *logical.Node) (text string, err error) {
	defer fault.Recover(&err)
	return r.with(func() string {
		return selectFrom(renderEach(n.Columns, func(c *logical.Expr) string {
			return cast(r.column(c), c.Type) + " AS " + Name(c.Name)
		}), r.source(n))
	}), nil
}

// Expr renders an expression whose columns have been given to [Renderer.Bind].
func (r *Renderer) Expr(e *logical.Expr) (text string, err error) {
	defer fault.Recover(&err)
	return r.expr(e), nil
}

// Bind has columns rendered by their own names, after the qualifier if there is one.
func (r *Renderer) Bind(columns []*logical.Expr, qualifier ...string) {
	for _, c := range columns {
		r.columns[c.ID] = Name(append(slices.Clip(qualifier), c.Name)...)
	}
}

func refuse(format string, args ...any) { panic(Unsupported(format, args...)) }

// Unsupported refuses by name what only Shoal's own engine can do.
func Unsupported(format string, args ...any) *fault.Error {
	return fault.Unsupported(format+" on Spark", args...)
}

func renderEach[T any](items []T, one func(T) string) []string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = one(item)
	}
	return rendered
}

func list(items []string) string { return strings.Join(items, ", ") }

func selectFrom(items []string, source string) string {
	if len(items) == 0 {
		items = []string{"1 AS nothing"} // rows may have no columns, but a SELECT may not
	}
	return "SELECT " + list(items) + " FROM " + source
}

func (r *Renderer) column(c *logical.Expr) string {
	if r.columns[c.ID] == "" {
		r.columns[c.ID] = "c" + strconv.Itoa(len(r.columns)+1)
	}
	return r.columns[c.ID]
}

func (r *Renderer) names(columns []*logical.Expr) []string { return renderEach(columns, r.column) }

// selectList lists the columns for a SELECT, each only once.
func (r *Renderer) selectList(columns []*logical.Expr) []string {
	return r.selectListAs(columns, r.names(columns))
}

// selectListAs is a select list that gives each column its value, once.
func (r *Renderer) selectListAs(columns []*logical.Expr, values []string) (items []string) {
	seen := map[logical.ID]bool{}
	for i, c := range columns {
		if seen[c.ID] {
			continue
		}
		seen[c.ID] = true
		if name := r.column(c); name == values[i] {
			items = append(items, name)
		} else {
			items = append(items, values[i]+" AS "+name)
		}
	}
	return items
}

func (r *Renderer) alias() string {
	r.aliases++
	return "shoal_" + strconv.Itoa(r.aliases)
}

// as follows a relation, and names its columns by position.
func (r *Renderer) as(columns []*logical.Expr) string {
	if len(columns) == 0 {
		return " AS " + r.alias()
	}
	return " AS " + r.alias() + "(" + list(r.names(columns)) + ")"
}

// with renders a query, and puts a WITH clause before it for the common tables that it has collected. Inside another
// call of with, it leaves them to the outer call.
func (r *Renderer) with(query func() string) string {
	if r.shared != nil {
		return query()
	}
	r.shared, r.common = map[logical.ID]string{}, nil
	text := query()
	r.shared = nil
	if len(r.common) == 0 {
		return text
	}
	return "WITH " + list(r.common) + " " + text
}

// positional is a query with exactly n's columns, in order, for a reader that does not go by name.
func (r *Renderer) positional(n *logical.Node) string {
	items := r.names(n.Columns)
	if len(r.selectList(n.Columns)) < len(items) {
		for i := range items {
			items[i] += " AS " + r.alias()
		}
	} else if _, exact := n.Op.(*logical.Project); exact {
		return r.query(n)
	}
	return selectFrom(items, r.source(n))
}

// source is what follows FROM, up to the end of any WHERE.
func (r *Renderer) source(n *logical.Node) string {
	if filter, ok := n.Op.(*logical.Filter); ok {
		return r.relation(n.Inputs[0]) + " WHERE " + r.condition(filter.Condition)
	}
	return r.relation(n)
}

// relation is one item of FROM.
func (r *Renderer) relation(n *logical.Node) string {
	switch op := n.Op.(type) {
	case *plan.Range:
		partitions := ""
		if op.Partitions > 0 {
			partitions = fmt.Sprint(", ", op.Partitions)
		}
		return fmt.Sprintf("range(%dL, %dL, %dL%s)%s", op.Start, op.End, op.Step, partitions, r.as(n.Columns))
	case *plan.Values:
		if rows, few := inlineRows(op, n.Columns); few {
			return "(" + rows + ")" + r.as(n.Columns)
		}
	case *plan.Previous:
		return recursionName(op.ID) + r.as(n.Columns)
	case *plan.Recursive:
		return fmt.Sprintf("(WITH RECURSIVE %[1]s MAX RECURSION LEVEL %[2]d AS (%[3]s UNION ALL %[4]s) SELECT * FROM %[1]s%[5]s)%[6]s",
			recursionName(op.ID), op.MaxRounds, r.positional(n.Inputs[0]), r.positional(n.Inputs[1]), recursionLimit(op), r.as(n.Columns))
	case *plan.Union:
		return "((" + strings.Join(renderEach(n.Inputs, r.positional), ") UNION ALL (") + "))" + r.as(n.Columns)
	case *logical.Shared:
		if r.shared[op.ID] == "" {
			r.shared[op.ID] = r.commonTable(r.positional(n.Inputs[0]))
		}
		return r.shared[op.ID] + r.as(n.Columns)
	}
	if len(n.Inputs) > 0 {
		return r.nested(n)
	}
	name, err := r.view(n)
	if err != nil {
		panic(fault.From(err, "FAILED_READ_FILE"))
	}
	// Rows that were sent as Arrow have lost the fields of their intervals.
	typed := renderEach(n.Columns, func(c *logical.Expr) string { return cast(r.column(c), c.Type) })
	return "(" + selectFrom(r.selectListAs(n.Columns, typed), Name(name)+r.as(n.Columns)) + ")"
}

// nested is n as a subquery or, where that would lie too deep for Spark's parser, as a common table.
func (r *Renderer) nested(n *logical.Node) string {
	defer func(depth int) { r.depth = depth }(r.depth)
	r.depth++
	if r.depth < maxNesting || !isUncorrelated(n) {
		return "(" + r.query(n) + ")"
	}
	r.depth = 0
	return r.commonTable(r.query(n))
}

func isUncorrelated(n *logical.Node) bool {
	recurses := false
	n.Walk(func(n *logical.Node) {
		_, previous := n.Op.(*plan.Previous)
		recurses = recurses || previous
	})
	return !recurses && len(n.OuterColumns()) == 0
}

func (r *Renderer) commonTable(query string) (name string) {
	name = r.alias()
	r.common = append(r.common, name+" AS ("+query+")")
	return name
}

func recursionName(id int) string { return "shoal_recursion_" + strconv.Itoa(id) }

func recursionLimit(op *plan.Recursive) string {
	if op.Enough == 0 {
		return ""
	}
	return fmt.Sprint(" LIMIT ", min(op.Enough, math.MaxInt32))
}

// inlineRows renders the rows as a query, if they are few.
func inlineRows(values *plan.Values, columns []*logical.Expr) (query string, few bool) {
	var rows []string
	for _, batch := range values.Batches {
		if len(rows)+batch.Len > maxInlineRows && len(columns) > 0 {
			return "", false
		}
		for row := range batch.Len {
			cells := make([]string, len(columns))
			for i, c := range columns {
				cells[i] = Literal(c.Type, batch.Columns[i].Value(row))
			}
			rows = append(rows, list(cells))
		}
	}
	switch {
	case len(columns) == 0 && len(rows) == 1:
		return "SELECT 1", true
	case len(columns) == 0:
		return fmt.Sprintf("SELECT 1 FROM range(%d)", len(rows)), true
	case len(rows) == 0:
		return "SELECT " + list(renderEach(columns, func(c *logical.Expr) string { return cast("NULL", c.Type) })) + " WHERE false", true
	case len(columns) == 1 && columns[0].Type.IsNested(): // VALUES would take a lone struct for a row
		return "SELECT col1 FROM VALUES (" + strings.Join(rows, ", 0), (") + ", 0)", true
	}
	return "VALUES (" + strings.Join(rows, "), (") + ")", true
}

// query is a SELECT that has n's columns under their names.
func (r *Renderer) query(n *logical.Node) string {
	switch op := n.Op.(type) {
	case *logical.Filter:
		return selectFrom(r.selectList(n.Columns), r.source(n))
	case *logical.Project:
		return selectFrom(r.selectListAs(n.Columns, r.exprs(op.Exprs)), r.source(n.Inputs[0]))
	case *logical.Aggregate:
		return r.aggregate(n, op)
	case *logical.Join:
		return r.join(n, op)
	case *logical.Window:
		return r.window(n, op)
	case *logical.Dedupe:
		return r.dedupe(n, op)
	case *logical.Exchange:
		return r.exchange(n, op)
	case *logical.Generate:
		return r.generate(n, op)
	case *logical.Expand:
		rows := renderEach(op.Projections, func(row []*logical.Expr) string { return "struct(" + list(r.numbered(row)) + ")" })
		return selectFrom(r.names(n.Columns), r.lateralView(n, "inline(array("+list(rows)+"))", n.Columns))
	case *logical.Sort:
		verb := " ORDER BY "
		if op.Local {
			verb = " SORT BY "
		}
		return selectFrom(r.selectList(n.Columns), r.source(n.Inputs[0])) + verb + r.sortKeys(op.Keys)
	case *plan.Limit:
		text := selectFrom(r.selectList(n.Columns), r.source(n.Inputs[0]))
		if op.Count >= 0 && op.Count+op.Offset <= math.MaxInt32 {
			text += fmt.Sprint(" LIMIT ", op.Count)
		} else if op.Count >= 0 && op.Count < math.MaxInt64/2 {
			text += fmt.Sprint(" LIMIT ", op.Count, "L") // which Spark refuses
		}
		if op.Offset > 0 {
			text += fmt.Sprint(" OFFSET ", op.Offset)
		}
		return text
	}
	refuse("%s", n.Op.Name())
	return ""
}

func (r *Renderer) numbered(row []*logical.Expr) []string {
	items := r.exprs(row)
	for i := range items {
		items[i] += " AS f" + strconv.Itoa(i)
	}
	return items
}

func (r *Renderer) lateralView(n *logical.Node, generator string, made []*logical.Expr) string {
	return r.relation(n.Inputs[0]) + " LATERAL VIEW " + generator + " " + r.alias() + " AS " + list(r.names(made))
}

func (r *Renderer) generate(n *logical.Node, op *logical.Generate) string {
	generator := "explode(" + r.expr(op.Collection) + ")"
	if op.Position {
		generator = "pos" + generator
	}
	if op.Outer {
		generator = "OUTER " + generator
	}
	return selectFrom(r.selectList(n.Columns), r.lateralView(n, generator, n.Columns[len(n.Inputs[0].Columns):]))
}

// sourceWithKeys renders a FROM clause that has input's columns, and computes each of keys as the corresponding one of
// columns.
func (r *Renderer) sourceWithKeys(input *logical.Node, keys, columns []*logical.Expr) string {
	if slices.EqualFunc(keys, columns, (*logical.Expr).Equal) {
		return r.source(input)
	}
	items := r.selectListAs(slices.Concat(input.Columns, columns), slices.Concat(r.names(input.Columns), r.exprs(keys)))
	return "(" + selectFrom(items, r.source(input)) + ")"
}

func (r *Renderer) aggregate(n *logical.Node, op *logical.Aggregate) string {
	keys := n.Columns[:len(op.Keys)]
	values := append(r.names(keys), renderEach(op.Calls, func(call logical.AggregateCall) string { return r.aggregateCall(call, "") })...)
	if len(values) == 0 {
		return "SELECT 1 AS nothing"
	}
	text := selectFrom(r.selectListAs(n.Columns, values), r.sourceWithKeys(n.Inputs[0], op.Keys, keys))
	if len(keys) > 0 {
		text += " GROUP BY " + list(r.selectList(keys))
	}
	return text
}

var joinKinds = map[plan.JoinKind]string{
	plan.Inner: "INNER", plan.Left: "LEFT", plan.Right: "RIGHT", plan.Full: "FULL", plan.Semi: "LEFT SEMI", plan.Anti: "LEFT ANTI",
}

func (r *Renderer) join(n *logical.Node, op *logical.Join) string {
	sides, hint := renderEach(n.Inputs, r.relation), ""
	if op.Lateral {
		sides[1] = "LATERAL (SELECT * FROM " + sides[1] + ")"
	} else if op.Broadcast != logical.Neither {
		side, name := &sides[op.Broadcast-logical.LeftSide], r.alias()
		*side, hint = "(SELECT * FROM "+*side+") AS "+name, "BROADCAST("+name+")"
	}
	condition := "true"
	if op.Condition != nil {
		condition = r.condition(op.Condition)
	}
	return hinted(hint, selectFrom(r.selectList(n.Columns), sides[0]+" "+joinKinds[op.Kind]+" JOIN "+sides[1]+" ON "+condition))
}

func hinted(hint, query string) string {
	if hint == "" {
		return query
	}
	return "SELECT /*+ " + hint + " */" + strings.TrimPrefix(query, "SELECT")
}

func (r *Renderer) exchange(n *logical.Node, op *logical.Exchange) string {
	name := "REPARTITION"
	switch {
	case op.By == plan.Gather:
		name = "COALESCE"
	case op.By == plan.ByRange:
		name = "REPARTITION_BY_RANGE"
	case op.By == plan.ByID:
		refuse("repartitioning by id")
	case op.Splittable:
		name = "REBALANCE"
	}
	var args []string
	if op.Partitions > 0 {
		args = append(args, strconv.Itoa(op.Partitions))
	}
	var keys, columns []*logical.Expr
	for _, key := range op.Keys {
		if op.By == plan.ByRange && (key.Descending || key.NullsLast) {
			refuse("repartitioning by a range that is not in the default order")
		}
		keys, columns = append(keys, key.Expr), append(columns, logical.NewColumn("key", key.Expr.Type))
	}
	args = append(args, r.names(columns)...)
	if len(args) > 0 {
		name += "(" + list(args) + ")"
	}
	// A hint names columns that its own SELECT yields.
	inner := hinted(name, selectFrom(r.selectList(slices.Concat(n.Columns, columns)), r.sourceWithKeys(n.Inputs[0], keys, columns)))
	return selectFrom(r.selectList(n.Columns), "("+inner+")")
}

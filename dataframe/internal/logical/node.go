package logical

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// Node is a resolved operator with its inputs.
//
// Expressions refer to columns by [ID], never by position or name, so a rule can move a node without renumbering
// anything. For that to work, the inputs of one node never share an ID; use [Refresh] to put a second copy of a
// subtree into a plan. A node is immutable and may have several parents. [Node.Transform] rewrites a plan.
type Node struct {
	Op      Op
	Inputs  []*Node
	Columns []*Expr // its output, each of kind Column. The root's names are the result's.
}

// Op is an operator: one of the pointer types in this file, or one of these from the physical plan.
//
//   - *plan.Range, *plan.Values, *plan.Kept, *plan.External, *plan.Previous, *plan.MapBatches, *plan.Union and
//     *plan.Recursive define new Columns, and take their inputs' columns by position.
//   - *plan.PythonMap takes its input's columns by position. Its kept columns keep their IDs, and the others are new.
//   - *plan.Limit passes on its input's columns.
//   - *plan.Write is always the root, and its Columns are those of its input.
type Op interface{ Name() string }

// Files reads a pinned list of files.
type Files struct {
	Label    string // the table or path, for plans
	Format   string
	Options  format.Options
	Declared types.Schema // as in plan.Scan
	Files    []plan.File
	Sources  []FileColumn // one for each of the node's Columns
	Rows     int64        // an estimate
	Guessed  bool         // the types come from a sample; see format.ErrWrongGuess

	// Read is equal for the scans that ask for the same paths with the same options, whichever files they find. It is
	// empty if a statement has chosen the files itself.
	Read string

	Table       TableID      // the table that the files belong to, if any
	RowTracking *RowTracking // nil unless the table gives its rows ids; see [WithRowIDs]
	// Lister, if set, stands in for Files until the plan has been optimized. See [ListFiles].
	Lister Lister
}

// FileColumn says where a column of Files comes from. Its Field has the column's type, but
// for the names of struct fields, which are those in the files.
type FileColumn struct {
	plan.ScanColumn
	Stats format.Stats // an estimate over all the files, for planning only
}

// Filter keeps the rows for which Condition is true.
type Filter struct{ Condition *Expr }

// Project computes Columns[i] as Exprs[i]. A column that is passed on keeps its ID.
type Project struct{ Exprs []*Expr }

// Expand yields each row once for each projection. It defines all its Columns anew.
type Expand struct{ Projections [][]*Expr }

// Generate yields a row for each element of an array or entry of a map: the input's
// columns, then the position if asked for, then the element, or the key and the value.
type Generate struct {
	Collection *Expr
	Position   bool
	Outer      bool // an empty or NULL collection gives one row of NULLs
}

// Aggregate yields the Keys, then a column for each call. A key that is a plain column keeps
// its ID. Without keys it yields exactly one row, and without calls it is DISTINCT.
type Aggregate struct {
	Keys  []*Expr
	Calls []AggregateCall
}

// AggregateCall applies an aggregate function.
type AggregateCall struct {
	Name     string
	Args     []*Expr // none for count(*)
	Distinct bool
	Filter   *Expr // may be nil
}

// Dedupe keeps, of the rows with equal Keys, the first by Order.
type Dedupe struct {
	Keys  []*Expr
	Order []SortKey // empty keeps any one
}

// Side is one input of a join.
type Side uint8

// The sides.
const (
	Neither Side = iota
	LeftSide
	RightSide
)

// Join yields the left columns, then the right ones; Semi and Anti only the left, and Mark the
// left and one new boolean. The analyzer makes no Mark or Single, which are the optimizer's.
type Join struct {
	Kind      plan.JoinKind
	Condition *Expr // may be nil
	Lateral   bool  // the right input may refer to the left's columns; Kind is Inner or Left
	NullAware bool  // as in plan.Join
	Broadcast Side  // the side that a hint chose to build
}

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Expr       *Expr
	Descending bool
	NullsLast  bool
}

// Sort orders all rows, or with Local the rows within each partition.
type Sort struct {
	Keys  []SortKey
	Local bool
}

// Window yields the input's columns, then one for each call.
type Window struct {
	PartitionBy []*Expr
	OrderBy     []SortKey
	Calls       []WindowCall
}

// WindowCall is as plan.WindowCall, and never Distinct. Optional arguments have been filled in.
type WindowCall struct {
	AggregateCall
	IgnoreNulls bool
	Range       bool
	Start, End  FrameBound
}

// FrameBound is as plan.FrameBound, with an expression for the edge of a RANGE frame.
type FrameBound struct {
	Kind plan.BoundKind
	Rows int64
	Edge *Expr // nil unless Kind is AtOffset in a RANGE frame
}

// Exchange is a user's repartitioning, as plan.Exchange.
type Exchange struct {
	By         plan.Distribution
	Keys       []SortKey // the direction counts only for ByRange
	Partitions int
	Splittable bool
}

// Shared is one use of a common table expression that is used several times. All uses have the same ID and the same
// input, which refers to no outer column. Each use gives that input's columns new IDs, by position. The optimizer
// either leaves it to be computed once, or replaces each use with a Project over a [Refresh] of the input.
type Shared struct {
	ID    ID
	Label string
}

// The operators' names.
func (*Files) Name() string     { return "Files" }
func (*Filter) Name() string    { return "Filter" }
func (*Project) Name() string   { return "Project" }
func (*Expand) Name() string    { return "Expand" }
func (*Generate) Name() string  { return "Generate" }
func (*Aggregate) Name() string { return "Aggregate" }
func (*Dedupe) Name() string    { return "Dedupe" }
func (*Join) Name() string      { return "Join" }
func (*Sort) Name() string      { return "Sort" }
func (*Window) Name() string    { return "Window" }
func (*Exchange) Name() string  { return "Exchange" }
func (*Shared) Name() string    { return "Shared" }

// Schema lists the names and types of the node's columns.
func (n *Node) Schema() types.Schema {
	schema := make(types.Schema, len(n.Columns))
	for i, column := range n.Columns {
		schema[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return schema
}

// Over puts an operator that passes its input's columns on, such as Filter or Sort, above input.
func Over(input *Node, op Op) *Node {
	return &Node{Op: op, Inputs: []*Node{input}, Columns: input.Columns}
}

// NewProject computes columns[i] as exprs[i].
func NewProject(input *Node, columns, exprs []*Expr) *Node {
	return &Node{Op: &Project{Exprs: exprs}, Inputs: []*Node{input}, Columns: columns}
}

// NewValues is a table of constants. With no columns and one row it is what SELECT 1 reads.
func NewValues(schema types.Schema, rows ...[]vector.Value) *Node {
	batch := vector.NewBatch(schema)
	batch.Len = len(rows)
	for _, row := range rows {
		for i, value := range row {
			batch.Columns[i].AppendValue(value)
		}
	}
	return &Node{Op: &plan.Values{Batches: []*vector.Batch{batch}}, Columns: NewColumns(schema)}
}

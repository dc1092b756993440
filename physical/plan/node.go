// Package plan is the physical plan: plain data that says what to run, and can cross a network.
//
// The planner builds a plan from the operators in this file. It places no exchanges other than
// the user's own; package adaptive adds them. Keys and arguments are input columns, so the planner
// puts a Project below an operator that needs computed ones. A Node with several parents is
// computed once.
package plan

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// Node is an operator with its inputs. A plan is a graph of nodes without cycles, in which a node may have several parents.
// Goroutines share plans, so a node and its operator are not changed once they are in use: With makes a changed copy.
type Node struct {
	Op     Op
	Schema types.Schema // of its output
	Inputs []*Node
	Rows   float64 // the planner's estimate; 0 if it has none
}

// Op is one of the pointer types in this package.
type Op interface {
	// Name is the operator's name in plans.
	Name() string
}

// Range yields one bigint column.
type Range struct {
	Start, End, Step int64
	Partitions       int // 0 lets the engine choose
}

// Values yields batches, of any length, that are in the driver's memory and never change.
type Values struct{ Batches []*vector.Batch }

// Kept yields the result of an earlier query of the same job, from the processes that computed it.
// Only adaptive.Job.Keep makes one.
type Kept struct {
	Stage int // whose output it is
	Rows  int64
}

// External yields rows from Go code in the driver, such as a database query.
type External struct {
	Label string
	Parts int
	// Cached says that the rows are those of a cached query. Plans then show the operator under Spark's name for it.
	Cached bool
	// Read passes one part's batches, of any length, to emit, which borrows them.
	Read func(ctx context.Context, part int, emit func(*vector.Batch) error) error `msgpack:"-"`
	// Narrow, unless it is nil, returns a source of only some columns. That source may also leave out
	// rows that fail one of the conditions, which refer to the columns of this one.
	Narrow func(columns []int, conditions []*Expr) *External `msgpack:"-"`
}

// Name is the operator's name in plans.
func (e *External) Name() string {
	if e.Cached {
		return "InMemoryTableScan"
	}
	return "External"
}

// MapBatches passes each batch through Go code in the driver.
type MapBatches struct {
	Map func(ctx context.Context, in *vector.Batch) (*vector.Batch, error) `msgpack:"-"`
}

// Filter keeps the rows for which Condition is true.
type Filter struct{ Condition *Expr }

// Project computes columns. Equal subexpressions are computed once.
type Project struct{ Exprs []*Expr }

// Expand yields each input row once for each projection, for grouping sets and unpivot.
type Expand struct{ Projections [][]*Expr }

// Generate yields a row for each element of an array or entry of a map: the Keep columns, then
// the position (an int) if asked for, then the element, or the key and the value.
type Generate struct {
	Column   int
	Keep     []int
	Position bool
	Outer    bool // an empty or NULL collection gives one row of NULLs
}

// Aggregate yields the Keys, then a column for each call. Without keys it yields exactly one row.
// Without calls it is DISTINCT. The planner has rewritten DISTINCT arguments away.
type Aggregate struct {
	Keys  []int
	Calls []AggregateCall
	Step  Step
}

// AggregateCall applies an aggregate function.
type AggregateCall struct {
	Name   string
	Args   []*Expr // each a Column or a Literal; none for count(*)
	Filter *Expr   // a boolean Column, or nil
	Search *Search // if set, the call makes one pass of a search for a percentile
}

// Search is a function.Search, which plans hold as plain data.
type Search struct {
	Progress []int64
	IsLast   bool
}

// Step says which part of an operator a node is, where the scheduler has cut the operator in two around a shuffle.
// The planner leaves it Whole.
type Step uint8

// The steps.
const (
	Whole Step = iota
	Partial
	Final
	Intermediate // of an Aggregate on a large cluster: merges partial results into fewer
)

// Dedupe keeps, of the rows with equal Keys, the first by Order: row_number() = 1.
type Dedupe struct {
	Keys  []int
	Order []SortKey // empty keeps any one
	Step  Step
}

// GroupTopK is a partial step below a Window. Among the rows with equal Keys, it may drop those that rank after Count.
type GroupTopK struct {
	Keys  []int
	Order []SortKey
	Count int
}

// JoinKind says which rows a join yields.
type JoinKind uint8

// The kinds of joins.
const (
	Inner  JoinKind = iota // without keys, a cross join
	Left                   // also left rows that have no match
	Right                  // also right rows that have no match
	Full                   // both
	Semi                   // left rows that have a match
	Anti                   // left rows that have none
	Mark                   // each left row once, with a boolean: whether it has a match
	Single                 // Left, but a second match is SCALAR_SUBQUERY_TOO_MANY_ROWS
)

// Join pairs the rows of two inputs that have equal keys and pass Condition.
type Join struct {
	Kind                JoinKind
	LeftKeys, RightKeys []int  // pairwise of one type
	NullSafe            []bool // for each key, whether NULL matches NULL; nil if none does
	Condition           *Expr  // over the left columns, then the right ones; may be nil
	// NullAware gives a Mark join with one key and no Condition the three-valued logic of IN.
	NullAware bool
	// BuildHasRows and BuildHasNull describe the whole right side of a Shuffled, NullAware join, since no unit sees all of it.
	BuildHasRows, BuildHasNull bool
	// Output picks from the left columns, then the right ones. In a Mark join the
	// mark stands in place of the right ones; Semi and Anti offer only the left.
	Output    []int
	BuildLeft bool // the left input is expected to be the smaller; any kind can build on either side
	Broadcast bool // a hint chose the build side
	Shuffled  bool // set by adaptive: the inputs are partitioned alike
}

// Sort orders all rows, or with Local the rows within each partition.
type Sort struct {
	Keys  []SortKey
	Local bool
}

// TopN yields the first Count rows by Keys, in order.
type TopN struct {
	Keys  []SortKey
	Count int64
	Step  Step
}

// Limit skips Offset rows and yields the next Count, or all if that is negative. It keeps the order.
type Limit struct {
	Count, Offset int64
	Step          Step
}

// Window yields the input's columns, then one for each call.
type Window struct {
	PartitionBy   []int
	OrderBy       []SortKey
	Calls         []WindowCall
	PartitionRows float64 // about how many rows a partition has
	// ReadsNeighbors is set by adaptive: the final step may load other units than its own. See window.Cut.
	ReadsNeighbors bool
	RankLimit      int  // unless 0, only rows of at most this rank are needed
	Step           Step // the final step has the partial one's whole output as a second input
}

// WindowCall is an aggregate over a frame, or one of row_number, rank, dense_rank, percent_rank,
// cume_dist, ntile(n), lag and lead (value, offset, default), nth_value(value, n), first_value and last_value.
type WindowCall struct {
	AggregateCall
	IgnoreNulls bool
	Range       bool // the frame is RANGE, not ROWS
	Start, End  FrameBound
}

// BoundKind is the form of a frame's edge.
type BoundKind uint8

// The forms of a frame's edge.
const (
	Unbounded BoundKind = iota
	CurrentRow
	AtOffset
)

// FrameBound is one edge of a window frame.
type FrameBound struct {
	Kind BoundKind
	Rows int64 // AtOffset in a ROWS frame: negative for PRECEDING
	// Column, for AtOffset in a RANGE frame, holds each row's edge: its order key with the
	// offset added or taken away, in the order key's type.
	Column int
}

// Union yields the rows of all its inputs, which have the same types.
type Union struct{}

// Recursive yields its first input, and then its second again and again, in which a Previous
// with the same ID stands for the rows of the round before, until a round yields none.
type Recursive struct {
	ID        int
	MaxRounds int
	Enough    int64 // unless 0, it may stop once it has this many rows
}

// Previous is the leaf that a Recursive feeds.
type Previous struct{ ID int }

// Distribution says how an exchange assigns rows to partitions.
type Distribution uint8

// The distributions.
const (
	Gather     Distribution = iota // the rows keep their order, and each unit of the input is a partition
	ByHash                         // of Keys
	ByRange                        // of Order
	RoundRobin                     // evenly
	ByID                           // the one key is a bigint that names the partition, modulo their number; NULL is 0
)

// Exchange ends a stage. The planner makes one only for a hint or a call such as Repartition:
// Coalesce(n) is Gather with Partitions set.
type Exchange struct {
	By         Distribution
	Keys       []int
	Order      []SortKey
	Partitions int      // fixed by the user, and no rule changes it; 0 leaves it to the engine
	Splittable bool     // equal keys need not stay together, as with Rebalance
	NullKeys   NullKeys // set by adaptive, for one side of a join
}

// NullKeys says what an exchange does with the rows that have a NULL in any of Columns.
type NullKeys struct {
	Columns   []int
	Drop      bool
	Partition int // where they go otherwise, if the exchange is ByHash
}

// The operators' names.
func (*Range) Name() string      { return "Range" }
func (*Values) Name() string     { return "Values" }
func (*Kept) Name() string       { return "Kept" }
func (*MapBatches) Name() string { return "MapBatches" }
func (*Filter) Name() string     { return "Filter" }
func (*Project) Name() string    { return "Project" }
func (*Expand) Name() string     { return "Expand" }
func (*Generate) Name() string   { return "Generate" }
func (*Aggregate) Name() string  { return "Aggregate" }
func (*Dedupe) Name() string     { return "Dedupe" }
func (*GroupTopK) Name() string  { return "GroupTopK" }
func (*Join) Name() string       { return "Join" }
func (*Sort) Name() string       { return "Sort" }
func (*TopN) Name() string       { return "TopN" }
func (*Limit) Name() string      { return "Limit" }
func (*Window) Name() string     { return "Window" }
func (*Union) Name() string      { return "Union" }
func (*Recursive) Name() string  { return "Recursive" }
func (*Previous) Name() string   { return "Previous" }
func (*Exchange) Name() string   { return "Exchange" }
func (*Scan) Name() string       { return "Scan" }
func (*Write) Name() string      { return "Write" }

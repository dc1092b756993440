package logical

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/python"
)

// Query is an unresolved relation: one clause, applied to its inputs. Each DataFrame holds one, and the pointer is
// that frame's identity, by which a column taken from the frame is resolved. A Query is immutable, apart from the
// atomic cache Known.
type Query struct {
	Clause Clause
	Inputs []*Query
	Site   Site
	// Seed, unless it is 0, stands in for the statement's seed within this query. Random functions that are given no seed
	// then have the same one each time that the query is analyzed, which is how a cached query is recognised.
	Seed int64

	// Known caches the analyzer's result from the last time that this query's schema was asked for.
	Known atomic.Pointer[Scope]
}

// Clause is one of the pointer types in this file. Each takes one input, unless it says otherwise.
type Clause interface{ clause() }

// NewQuery applies a clause to its inputs.
func NewQuery(clause Clause, inputs ...*Query) *Query { return &Query{Clause: clause, Inputs: inputs} }

// Seeded returns the query if it has a seed, and otherwise a copy with a random one.
func (q *Query) Seeded() *Query {
	if q.Seed != 0 {
		return q
	}
	return &Query{Clause: q.Clause, Inputs: q.Inputs, Site: q.Site, Seed: rand.Int64() | 1}
}

// Table is a common table, a view or a table by name, or format.`path`. It has no input.
type Table struct {
	// Path is a name, or a format and a location. The format is empty if it is to be found from the files.
	Path    []string
	Options format.Options
	// VERSION AS OF and TIMESTAMP AS OF, which reach a table's format as the options versionAsOf and timestampAsOf.
	Version, Timestamp *Term
}

// History is DESCRIBE HISTORY as a subquery: a table's newest commits, or all if Limit is negative. It has no input.
type History struct {
	Table []string
	Limit int
}

// Summarize gives one row of statistics for each column of its input.
type Summarize struct{}

// Read is files, folders or globs. It has no input.
type Read struct {
	Format  string
	Paths   []string
	Options format.Options
	Schema  types.Schema // if nil, the schema is inferred
	// OfTable says that Schema is a table's declaration, whose CHAR columns are padded.
	OfTable bool
}

// Source is a relation that Go code supplies. Its Op is a *plan.Values, *plan.Kept, *plan.External or *plan.Range,
// which have no input, or a *plan.MapBatches, which has one.
type Source struct {
	Op     Op
	Schema types.Schema
	// Declared is set for a table's files, and has the lengths of its CHAR columns.
	Declared types.Schema
	// Resolve, if set, is called during analysis to supply Op and Schema.
	Resolve func(context.Context) (Op, types.Schema, error)
}

// Pinned resolves its input against these temporary views, keyed by lower-case name, and in this namespace, in place of
// the session's current ones.
type Pinned struct {
	Views     map[string]*Query
	Namespace string
	Variables SessionVariables // likewise, unless it is nil
}

// InNamespace looks up the unqualified names of its input in this namespace, in place of the session's current one.
type InNamespace struct{ Name string }

// Inline is VALUES. It has no input.
type Inline struct{ Rows [][]*Term }

// TableFunction is range or a generator in FROM. It has no input.
type TableFunction struct{ Call *Term }

// Select computes Items, after grouping if it has a GroupBy or aggregates. Without an input it has one row.
type Select struct {
	Items    []*Term
	Distinct bool
	GroupBy  *Grouping
	Having   *Term
	Qualify  *Term
	Windows  map[string]*WindowSpec // by lower-case name
}

// Grouping is GROUP BY.
type Grouping struct {
	Keys     []*Term
	Sets     [][]int // positions in Keys, for grouping sets; see [Rollup] and [Cube]
	All      bool    // by every item that has no aggregate
	Ordinals bool    // an integer literal is a position among the items, as in SQL
}

// Where keeps the rows for which Condition is true.
type Where struct{ Condition *Term }

// WithColumns replaces the columns called Names, or adds them.
type WithColumns struct {
	Names    []string
	Terms    []*Term
	Existing bool     // it is an error to add one
	Metadata []string // nil, or for each column as in types.Field
}

// Rename renames the columns From that exist. If From is nil, To names all columns by position.
type Rename struct{ From, To []string }

// Drop leaves out the columns that exist among those that the NameTerms refer to.
type Drop struct {
	Columns []*Term
	// Strict reads each term as a select list does. Otherwise a plain name drops all the columns that have it.
	Strict bool
}

// Conform gives its input the columns of Schema. It matches them by name, and converts them as INSERT does.
type Conform struct{ Schema types.Schema }

// Observe passes its input on, and has aggregates computed over the rows that pass.
type Observe struct {
	Metrics []*Term
	// Watch is given the plan of the metrics, which is a Project over an Aggregate of the input. It returns a plan that
	// yields the input's columns under new IDs, or nil to leave the input as it is.
	Watch func(metrics *Node) (*Node, error)
}

// Alias qualifies the columns with Name, and renames them if Columns is set.
type Alias struct {
	Name    string
	Columns []string
	Prefix  []string // the catalog and the namespace that may stand before Name, if that is a table's own
}

// JoinWith joins two inputs. An inner join with no On or Using is a cross join.
type JoinWith struct {
	Kind    plan.JoinKind
	On      *Term
	Using   []string
	Natural bool
	Lateral bool
}

// SetKind is a way to combine the rows of several inputs.
type SetKind uint8

// The set operations.
const (
	Union SetKind = iota
	Intersect
	Except
)

// SetOperation combines two inputs, or for a Union by position any number.
type SetOperation struct {
	Kind         SetKind
	All          bool
	ByName       bool
	AllowMissing bool // with ByName, a column that one input lacks is NULL
}

// DropDuplicates keeps one row for each value of Columns, or of all columns if there are none.
type DropDuplicates struct{ Columns []string }

// OrderBy sorts all rows, or with Local those within each partition.
type OrderBy struct {
	Keys     []*Term
	Local    bool
	Ordinals bool // an integer literal is a position, and ALL is every column, as in SQL
}

// Slice is LIMIT and OFFSET, either of which may be nil.
type Slice struct{ Limit, Offset *Term }

// Sample keeps the rows whose random number from 0 up to 1 is from Lower up to Upper.
type Sample struct {
	Lower, Upper    float64
	Seed            *int64
	WithReplacement bool // each row comes Upper-Lower times on average
}

// Hint is a hint by its SQL name, in any letter case: repartition, repartition_by_range and rebalance
// take an optional count and then keys; repartition_by_id a count and a key; coalesce a count;
// broadcast the names of relations, or none
// for its whole input. An unknown hint does nothing.
type Hint struct {
	Name string
	Args []*Term
}

// LateralView adds the rows of a generator to each row.
type LateralView struct {
	Call    *Term
	Outer   bool
	Name    string
	Columns []string
}

// Pivot makes a column for each of Values and each aggregate.
type Pivot struct {
	GroupBy    []*Term
	Implicit   bool    // group by all columns that are not otherwise used, as in SQL
	Column     *Term   // a struct call for several
	Values     []*Term // constants, which may have aliases
	Aggregates []*Term
}

// Unpivot turns columns into rows, as SQL's UNPIVOT does.
type Unpivot struct {
	IDs          []*Term   // the columns to keep
	Implicit     bool      // keep all columns that are not in Values, as in SQL
	Values       [][]*Term // one term for each of ValueNames; nil means every column that is not in IDs
	Labels       []string  // for each of Values; nil or "" takes the columns' names
	VariableName string
	ValueNames   []string
	SkipNulls    bool
}

// MapInPython passes all the columns of its input through a Python function. With one list of Keys, the function takes
// a group at a time. With two there are two inputs, and it takes the groups of both that have equal keys.
type MapInPython struct {
	Function *python.Function
	Keys     [][]*Term
}

// With makes common tables known to its input.
type With struct {
	Tables    []CommonTable
	Recursive bool
}

// CommonTable is one entry of WITH.
type CommonTable struct {
	Name      string
	Columns   []string
	Query     *Query
	MaxRounds int // of a recursion; 0 takes the setting
}

func (*Table) clause()          {}
func (*Summarize) clause()      {}
func (*History) clause()        {}
func (*Read) clause()           {}
func (*Source) clause()         {}
func (*Pinned) clause()         {}
func (*InNamespace) clause()    {}
func (*Inline) clause()         {}
func (*TableFunction) clause()  {}
func (*Select) clause()         {}
func (*Where) clause()          {}
func (*WithColumns) clause()    {}
func (*Rename) clause()         {}
func (*Drop) clause()           {}
func (*Conform) clause()        {}
func (*Observe) clause()        {}
func (*Alias) clause()          {}
func (*JoinWith) clause()       {}
func (*SetOperation) clause()   {}
func (*DropDuplicates) clause() {}
func (*OrderBy) clause()        {}
func (*Slice) clause()          {}
func (*Sample) clause()         {}
func (*Hint) clause()           {}
func (*LateralView) clause()    {}
func (*Pivot) clause()          {}
func (*Unpivot) clause()        {}
func (*MapInPython) clause()    {}
func (*With) clause()           {}

// MaxGroupingSets is the most grouping sets that one GROUP BY may have.
const MaxGroupingSets = 4096

// Rollup lists the grouping sets of ROLLUP over n keys.
func Rollup(n int) [][]int {
	all := make([]int, n)
	sets := make([][]int, n+1)
	for i := range all {
		all[i] = i
		sets[i] = all[: n-i : n-i]
	}
	return sets
}

// Cube lists the grouping sets of CUBE over n keys, or stops once they are more than MaxGroupingSets.
func Cube(n int) [][]int {
	sets := [][]int{nil}
	for key := n - 1; key >= 0 && len(sets) <= MaxGroupingSets; key-- {
		with := make([][]int, len(sets))
		for i, set := range sets {
			with[i] = append([]int{key}, set...)
		}
		sets = append(with, sets...)
	}
	return sets
}

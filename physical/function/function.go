// Package function is the table of functions: each one's name, type rule and kernel, written once.
//
// The analyzer binds a call to learn its type and how to coerce its arguments. An executor binds it
// again, with the coerced arguments, to get the kernel. Both must arrive at the same result type.
//
// Operators are functions too: + - * / % div negative positive = != < <= > >= <=> not & | ^ ~
// isnull isnotnull like ilike rlike concat, and getitem for x[i].
package function

import (
	"context"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/python"
)

// Env is what functions may know of their statement. It is never changed once in use.
type Env struct {
	Zone *time.Location
	Now  int64                // microseconds since 1970, pinned when the statement began
	Seed int64                // for random functions that are given none; pinned likewise
	User map[string]*Function // the session's Go functions and the statement's Python functions, by lower-case name

	LastKeyWins bool // a map that is built with a repeated key keeps the last value, instead of failing

	// These are for a function that runs long or waits for another process. Each task and each worker has a copy of the Env with its own.
	Context context.Context
	Wait    func(block func()) // as in operator.Worker; nil outside a worker
}

// NewEnv makes an Env from a statement's settings and what it has pinned.
func NewEnv(values settings.Values, now, seed int64, user map[string]*Function) *Env {
	return &Env{
		Zone: settings.TimeZone.Get(values), Now: now, Seed: seed, User: user,
		LastKeyWins: settings.RepeatedMapKeys.Get(values) == "last_win",
	}
}

// Position tells a kernel where in a stage it runs.
type Position struct {
	Unit int
	// SourceUnit is Unit as counted within an input of a union, so that a seed gives that input the same values as when alone.
	SourceUnit int
	Epoch      int // changes whenever a unit starts, so that a kernel can reset its counter or generator
	// ExpandedBytes counts about the bytes that expanding calls have made. See Function.Expands.
	ExpandedBytes int64
}

// Arg is what is known of an argument before any row is seen.
type Arg struct {
	Type  types.Type    // of a lambda, its body's
	Const *vector.Value // if the argument is a literal
}

// Function is one entry of the table. Exactly one of Scalar and Aggregate is set.
//
// Entries are made while the package initializes and never change, so all queries share them. Binding a call gives a
// [Scalar] or an [Aggregate], from which each worker makes a kernel or an accumulator of its own. To add a function,
// find a similar one in the init function of its family's file, such as strings.go.
type Function struct {
	Name   string
	Params string // for docs and Go wrappers: "str, pos, [len]" or "cols..."
	Doc    string // completes a sentence that starts with the name
	Family string // its section of the manual

	Scalar    func(env *Env, args []Arg) (Scalar, error)
	Aggregate func(env *Env, args []Arg) (Aggregate, error)

	// Python is set if the entry comes from [OfPython]. Such a function is data, so any executor with Python can run it.
	Python *python.Function
	// UniqueName is set for a Go function. No other function in the process has it, whatever its Name, and SQL cannot spell it.
	UniqueName string

	// Lambda, of a higher-order function, gives the parameter types of the lambda that follows
	// the arguments before, and that the user wrote with so many parameters.
	Lambda func(before []Arg, params int) ([]types.Type, error)

	// Volatile says that each call must be made exactly where the query has it, so the planner never folds,
	// shares, repeats or moves one. It holds for random functions, and for those that exist to raise an error.
	Volatile bool
	// Deterministic promises that equal arguments give equal results within a statement, even in another
	// process. Retries, recovery and skipping files rely on it. A Go function lacks it unless its author sets it.
	// Whether a call can fail depends on its types, so that is [Scalar.Safe] or [Aggregate.Safe].
	Deterministic bool
	// Positional says that the result depends on where a row is among the query's other rows.
	Positional bool
	// Clock says that the function reads Env.Now.
	Clock bool
	// Expands, if set, reports whether a call's result may be far larger than its arguments.
	Expands func(args []Arg) bool
}

// Scalar is a scalar function bound to its arguments' types.
type Scalar struct {
	Args   []types.Type // the caller casts each argument, or lambda body, to these; nil keeps all as they are
	Result types.Type
	// SeesNulls says that the kernel decides what a NULL argument gives. Otherwise it gives NULL.
	SeesNulls bool
	// Safe says that the kernel never fails, so it may be run on rows that a guard would have removed.
	Safe bool
	// BadOption names an option of the call that the kernel ignores. The analyzer reports it for
	// a statement's own calls, but an option that a view or a constraint has stored must block nothing.
	BadOption error
	// NewKernel is called once for each worker, so a kernel may keep scratch space.
	NewKernel func() Kernel
}

// Kernel computes one batch.
type Kernel func(c *Call) error

// Call is a kernel's input and output.
type Call struct {
	Len  int              // may exceed vector.BatchRows
	Args []*vector.Vector // flat, of Len rows, read-only; nil at a lambda's position
	// Constant says, by position, which arguments have the same value in every row of every batch. It may be nil.
	Constant []bool
	// Out has been Reset to Len rows of the result type. Unless SeesNulls, its Nulls already mark
	// each row that has a NULL argument, and the kernel must not fail on those rows. It may point
	// into the arguments (Alias, SharePayload, Take).
	Out      *vector.Vector
	Lambdas  []Lambda // by argument position
	Position *Position
}

// Lambda evaluates a lambda's body. Row i of params belongs to row outer[i] of the call.
// The result is flat, and lasts until the next evaluation.
type Lambda func(params []*vector.Vector, outer []int32) (*vector.Vector, error)

// Aggregate is an aggregate function bound to its arguments' types.
type Aggregate struct {
	Args   []types.Type // as in Scalar
	Result types.Type
	State  types.Type // of the partial result that crosses a shuffle
	// OrderSensitive says that the result depends on the order of the rows, as with first.
	OrderSensitive bool
	// Exact says that any order and any partial steps give the very same result, unlike a sum of doubles.
	Exact bool
	// Safe says that the result never fails, in a group of up to four billion rows.
	// So it may be computed for groups that the query did not ask about.
	Safe bool
	// Holistic says that the state holds every row, so that a partial step saves nothing.
	Holistic bool
	// Sketch says that the state is smaller than its rows only in a group of many thousands.
	Sketch bool
	New    func() Accumulator
	// NewMultiPass, if set, stands in for New where the rows can be read again. Once the accumulator holds about
	// limit bytes, it stops keeping the rows of large groups. After all rows, the caller must pass them to Update
	// again for as long as nextPass says so. Such an accumulator has no State.
	NewMultiPass func(limit int64) (accumulator Accumulator, nextPass func() bool)
	// InSearch, if set, gives the aggregate that makes one pass of a search for this one's result.
	InSearch func(search Search) Aggregate
}

// Accumulator holds one aggregate's state for many groups, in columns.
// The vectors that it is given are flat and borrowed; groups[i] is the group of row i.
//
// An accumulator belongs to one worker. A partial step calls Update and then State, and the final step calls Merge and
// then Result.
type Accumulator interface {
	// Resize adds empty groups until there are n. Resize(0) forgets all, and keeps the buffers.
	Resize(n int)
	// Update takes in rows. count(*) gets no args.
	Update(groups []int32, args []*vector.Vector) error
	// Merge takes in partial results, which follow the rows that the groups have seen.
	Merge(groups []int32, states *vector.Vector) error
	// State resets out to the partial results of the groups from up to to. It may point into the
	// accumulator, and lasts until the next call. Neither State nor Result changes the groups.
	State(from, to int, out *vector.Vector) error
	// Result is State for the final results.
	Result(from, to int, out *vector.Vector) error
	// Size is about how many bytes the groups take. It must be cheap.
	Size() int64
}

var builtin = map[string]*Function{}

// Lookup finds a function by name, in any letter case. It is nil if there is none.
func (env *Env) Lookup(name string) *Function {
	name = strings.ToLower(name)
	if f := env.User[name]; f != nil {
		return f
	}
	return builtin[name]
}

package logical

import (
	"fmt"
	"math"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/python"
)

// Site is where the user wrote something: a line of a Go file, or a place in SQL text.
type Site struct {
	File         string // empty for SQL
	Line, Column int32  // from 1; Line is 0 if the place is unknown
}

func (s Site) String() string {
	switch {
	case s.Line == 0:
		return ""
	case s.File != "":
		return fmt.Sprintf("%s:%d", s.File, s.Line)
	}
	return fmt.Sprintf("line %d, column %d", s.Line, s.Column)
}

// TermKind is the form of a term.
type TermKind uint8

// The forms of terms.
const (
	NameTerm    TermKind = iota // Path: qualifiers, a column, struct fields. With Query, a column of that very frame.
	StarTerm                    // Path.*, without the columns that Args name. With Query, of that very frame.
	LiteralTerm                 // Value of Type. Name, if set, is the parameter that it came from.
	TypedTerm                   // the text Name read as Type in the session's zone, as in DATE '2024-01-31'
	// CallTerm is function Name of Args. Operators go by the function table's names, and besides there are
	// and, or, in (value, items...), between (value, low, high), and count with one StarTerm.
	CallTerm
	CastTerm     // Args[0] as Type; Name is "cast" or "try_cast"
	CaseTerm     // Args are condition, result ..., and an else if their number is odd
	FieldTerm    // Args[0].Name, of a struct, an array of structs or a map; x[i] is a call of getitem
	LambdaTerm   // Path -> Args[0]
	AliasTerm    // Args[0] AS Path; several names are for a generator's columns
	NamedArgTerm // Name => Args[0]
	SortTerm     // Args[0] with Descending and NullsLast; where a sort key is wanted, any other term ascends
	SubqueryTerm // (Query)
	ExistsTerm   // EXISTS (Query)
	InQueryTerm  // (Args) IN (Query)
	// TableTerm is TABLE(Query), an argument of a table function. With Over, its rows are partitioned and ordered.
	TableTerm
	// UpdateFieldTerm is the struct Args[0] with its field at Path set to Args[1], or left out if there is no Args[1].
	UpdateFieldTerm
)

// Term is an expression as the user wrote it.
type Term struct {
	Kind  TermKind
	Name  string
	Path  []string
	Args  []*Term
	Type  types.Type
	Value *vector.Value
	Query *Query
	Site  Site

	Descending, NullsLast bool
	Bare                  bool // a literal that was a plain Go string, and so may have been meant as a column

	Position int    // of a NameTerm with a Query: unless 0, the column's number in that frame, from 1
	Metadata string // of an AliasTerm, as in types.Field

	// Of a call.
	Python      *python.Function   // if set, it is what is called, whatever the Name
	Go          *function.Function // likewise
	Distinct    bool
	IgnoreNulls bool
	Filter      *Term
	Within      []*Term // WITHIN GROUP (ORDER BY ...)
	Over        *WindowSpec
}

// WindowSpec is what follows OVER.
type WindowSpec struct {
	Base        string // a window that the query's WINDOW clause names
	PartitionBy []*Term
	OrderBy     []*Term
	Frame       *Frame // nil is the default frame
}

// Frame is ROWS or RANGE BETWEEN Start AND End.
type Frame struct {
	Range      bool
	Start, End Bound
}

// Bound is one edge of a frame. The zero Bound is the current row.
type Bound struct {
	Unbounded bool
	Offset    *Term
	Preceding bool
}

// BoundAt is the edge at a distance from the row, which is negative before it. The least and the greatest int64 are unbounded.
func BoundAt(distance int64) Bound {
	bound := Bound{Preceding: distance < 0, Unbounded: distance == math.MinInt64 || distance == math.MaxInt64}
	if !bound.Unbounded && distance != 0 {
		bound.Offset = Long(max(distance, -distance))
		if bound.Offset.Value.Int <= math.MaxInt32 {
			bound.Offset.Type = types.Int // Only an int can be added to a date.
		}
	}
	return bound
}

// Named refers to a column.
func Named(path ...string) *Term { return &Term{Kind: NameTerm, Path: path} }

// ColumnAt refers to column i of a frame, even if another has the same name.
func ColumnAt(frame *Query, i int, name string) *Term {
	return &Term{Kind: NameTerm, Path: []string{name}, Query: frame, Position: i + 1}
}

// Star stands for all columns.
func Star() *Term { return &Term{Kind: StarTerm} }

// Constant is a literal.
func Constant(t types.Type, value vector.Value) *Term {
	return &Term{Kind: LiteralTerm, Type: t, Value: &value}
}

// Bool is TRUE or FALSE.
func Bool(b bool) *Term { return Constant(types.Boolean, vector.Bool(b)) }

// Int is a literal of type int.
func Int(n int32) *Term { return Constant(types.Int, vector.Value{Int: int64(n)}) }

// Long is a literal of type bigint.
func Long(n int64) *Term { return Constant(types.Long, vector.Value{Int: n}) }

// Double is a literal of type double.
func Double(f float64) *Term { return Constant(types.Double, vector.Value{Float: f}) }

// String is a literal of type string.
func String(s string) *Term { return Constant(types.String, vector.Value{Text: s}) }

// When is a CASE of conditions and results in turn, and perhaps an else.
func When(branches ...*Term) *Term { return &Term{Kind: CaseTerm, Args: branches} }

// Apply calls a function or an operator.
func Apply(name string, args ...*Term) *Term { return &Term{Kind: CallTerm, Name: name, Args: args} }

// As names a term.
func (t *Term) As(names ...string) *Term {
	return &Term{Kind: AliasTerm, Path: names, Args: []*Term{t}, Site: t.Site}
}

// CastTo converts a term.
func (t *Term) CastTo(to types.Type) *Term {
	return &Term{Kind: CastTerm, Name: "cast", Type: to, Args: []*Term{t}, Site: t.Site}
}

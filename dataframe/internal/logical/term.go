package logical

import (
	"fmt"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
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

	// Of a call.
	Python      *python.Function // if set, it is what is called, whatever the Name
	OfUser      bool             // made by a Go function's own Call, so no built-in of its name will do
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

// Named refers to a column.
func Named(path ...string) *Term { return &Term{Kind: NameTerm, Path: path} }

// Constant is a literal.
func Constant(t types.Type, value vector.Value) *Term {
	return &Term{Kind: LiteralTerm, Type: t, Value: &value}
}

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

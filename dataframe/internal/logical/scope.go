package logical

// Scope is an analyzed query: its plan, and the names by which later clauses reach its columns.
type Scope struct {
	// Plan yields the attributes' columns. Once analysis is over, it has exactly the result's columns, in order.
	Plan       *Node
	Attributes []*Attribute

	// What the scope was made from, so that a column can be traced to the frame that it was taken from.
	Query   *Query
	Inputs  []*Scope
	Renamed map[ID]ID // the IDs here of the Inputs' columns, where they differ

	Broadcast bool // a hint asks that a join build on this side
}

// Attribute is a name for a column.
type Attribute struct {
	Column    *Expr    // whose Name is the attribute's
	Qualifier []string // the relation's name or alias
	Visibility
}

// Visibility says which references reach an attribute.
type Visibility uint8

// The visibilities.
const (
	Visible       Visibility = iota
	QualifiedOnly            // a key that USING merged: t.* includes it and * does not; a visible column of its name wins
	Metadata                 // no star includes it, and a visible column of its name wins
)

// The columns by which DELETE, UPDATE and MERGE follow their rows. They are beside the user's own, but no star includes them.
const (
	FileIndexColumn = "__shoal_file"   // a target row's file
	RowIndexColumn  = "__shoal_row"    // its position in that file
	HasSourceColumn = "__shoal_source" // is NULL in a joined row that has no source row
)

// IsInternal reports whether the attribute is one of those columns.
func (a *Attribute) IsInternal() bool {
	name := a.Column.Name
	return name == FileIndexColumn || name == RowIndexColumn || name == HasSourceColumn
}

// ScopeOver lets terms refer to a plan's columns by name.
func ScopeOver(n *Node) *Scope {
	scope := &Scope{Plan: n}
	for _, column := range n.Columns {
		scope.Attributes = append(scope.Attributes, &Attribute{Column: column})
	}
	return scope
}

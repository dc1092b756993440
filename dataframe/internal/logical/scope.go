package logical

// Scope is an analyzed query: its plan, and the names by which later clauses reach its columns.
type Scope struct {
	// Plan, as the analyzer hands it out, has exactly the result's columns, names and order.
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
	QualifiedOnly            // a key that USING merged: in t.* but not in *, and named only if nothing visible is
	Metadata                 // in no star, and named only if nothing visible is
)

package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// AlterTable makes changes of one Kind to a table's definition.
type AlterTable struct {
	Table      []string
	Kind       AlterKind
	IfExists   bool
	Columns    []ColumnChange
	Name       string            // of a constraint, or a column's new one
	Check      string            // a constraint's condition
	Key        *Key              // to add; with DropConstraint, an empty one stands for the primary key
	Properties map[string]string // to set, or to unset
}

// AlterKind is a form of ALTER TABLE. Its value is the operation's name in the table's history.
type AlterKind string

// The forms.
const (
	AddColumns      AlterKind = "ADD COLUMNS"
	DropColumns     AlterKind = "DROP COLUMNS"
	RenameColumn    AlterKind = "RENAME COLUMN"
	ChangeColumn    AlterKind = "CHANGE COLUMN"
	AddConstraint   AlterKind = "ADD CONSTRAINT"
	DropConstraint  AlterKind = "DROP CONSTRAINT"
	SetProperties   AlterKind = "SET TBLPROPERTIES"
	UnsetProperties AlterKind = "UNSET TBLPROPERTIES"
	ClusterBy       AlterKind = "CLUSTER BY"
)

// ColumnChange names a column or a field, and says what is to be new about it.
type ColumnChange struct {
	Path             []string
	Declared         *types.Field // the type
	NotNull          *bool
	Comment, Default *string
	First            bool
	After            string
}

func (*AlterTable) statement() {}

func (p *parser) alterTable() *AlterTable {
	a := &AlterTable{Table: p.path()}
	named := func() ColumnChange { return ColumnChange{Path: p.path()} }
	several := func(item func() ColumnChange) []ColumnChange {
		if p.sees("(") {
			return enclosed(p, item)
		}
		return list(p, item)
	}
	switch {
	case p.sees("ADD", "PRIMARY", "KEY") || p.sees("ADD", "FOREIGN", "KEY") || p.sees("ADD", "CONSTRAINT") && p.ahead(4).key == "KEY":
		p.next()
		a.Kind, a.Key = AddConstraint, new(p.key(""))
		a.Name = a.Key.Name
	case p.accept("DROP", "PRIMARY", "KEY"):
		a.Kind, a.Key, a.IfExists = DropConstraint, new(Key), p.accept("IF", "EXISTS")
	case p.accept("ADD", "CONSTRAINT"):
		a.Kind, a.Name = AddConstraint, p.name()
		p.expect("CHECK", "(")
		a.Check = p.exprText()
		p.expect(")")
	case p.accept("DROP", "CONSTRAINT"):
		a.Kind, a.IfExists, a.Name = DropConstraint, p.accept("IF", "EXISTS"), p.name()
	case p.accept("ADD", "COLUMNS") || p.accept("ADD", "COLUMN"):
		a.Kind, a.Columns = AddColumns, several(p.newColumn)
	case p.accept("DROP", "COLUMNS") || p.accept("DROP", "COLUMN"):
		a.Kind, a.IfExists, a.Columns = DropColumns, p.accept("IF", "EXISTS"), several(named)
	case p.accept("RENAME", "COLUMN"):
		a.Kind, a.Columns = RenameColumn, []ColumnChange{named()}
		p.expect("TO")
		a.Name = p.name()
	case p.acceptAny("ALTER", "CHANGE") != "":
		p.accept("COLUMN")
		a.Kind, a.Columns = ChangeColumn, list(p, p.columnChange)
	case p.accept("SET", "TBLPROPERTIES"):
		a.Kind, a.Properties = SetProperties, p.properties()
	case p.accept("UNSET", "TBLPROPERTIES"):
		a.Kind, a.IfExists, a.Properties = UnsetProperties, p.accept("IF", "EXISTS"), map[string]string{}
		for _, key := range enclosed(p, p.propertyKey) {
			a.Properties[key] = ""
		}
	case p.accept("CLUSTER", "BY"):
		a.Kind = ClusterBy
		if !p.accept("NONE") {
			a.Columns = enclosed(p, named)
		}
	case p.peek().kind == wordToken:
		p.unsupported(strings.TrimSpace("ALTER TABLE ... " + p.peek().key + " " + p.ahead(1).key))
	default:
		p.expected("a change to the table")
	}
	return a
}

func (p *parser) propertyKey() string {
	if p.peek().kind == stringToken {
		return unquote(p.next().text)
	}
	return strings.Join(p.path(), ".")
}

// exprText reads an expression that is to be stored as it was written.
func (p *parser) exprText() string {
	first, params := p.at, p.paramsUsed
	p.expr()
	if p.paramsUsed > params {
		p.unsupported("a parameter in a table's definition")
	}
	return p.since(first)
}

func (p *parser) newColumn() ColumnChange {
	path := p.path()
	p.at-- // to read the last name again, as the start of a definition
	column := p.columnDefinition()
	c := ColumnChange{Path: path, Declared: &column.Field, NotNull: &column.NotNull, Comment: &column.Comment, Default: &column.DefaultText}
	p.position(&c)
	return c
}

func (p *parser) position(c *ColumnChange) bool {
	c.First = p.accept("FIRST")
	if !c.First && p.accept("AFTER") {
		c.After = p.name()
	}
	return c.First || c.After != ""
}

func (p *parser) columnChange() ColumnChange {
	c := ColumnChange{Path: p.path()}
	switch {
	case p.accept("TYPE"):
		c.Declared = new(p.declaredType(""))
	case p.accept("SET", "NOT", "NULL"):
		c.NotNull = new(true)
	case p.accept("DROP", "NOT", "NULL"):
		c.NotNull = new(false)
	case p.accept("COMMENT"):
		c.Comment = new(p.stringValue())
	case p.accept("SET", "DEFAULT"):
		c.Default = new(p.exprText())
	case p.accept("DROP", "DEFAULT"):
		c.Default = new("")
	case !p.position(&c):
		p.expected("TYPE, COMMENT, FIRST, AFTER, or SET or DROP with NOT NULL or DEFAULT")
	}
	return c
}

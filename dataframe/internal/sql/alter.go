package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// AlterTable makes changes of one Kind to a table's definition.
type AlterTable struct {
	Table       []string
	Kind        AlterKind
	IfExists    bool
	IfNotExists bool    // of ADD COLUMNS
	View        bool    // ALTER VIEW
	Comment     *string // the table's new one, with SetProperties
	Columns     []ColumnChange
	Name        string            // of a constraint, or a column's new one
	Check       string            // a constraint's condition
	Key         *Key              // to add; with DropConstraint, an empty one stands for the primary key
	Properties  map[string]string // to set, or to unset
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

// Rename gives a table or a view another name.
type Rename struct {
	From, To []string
	View     bool // ALTER VIEW
}

func (*AlterTable) statement() {}
func (*Rename) statement()     {}

// alter reads what follows ALTER TABLE or ALTER VIEW.
func (p *parser) alter(isView bool) Statement {
	if p.sees("IF", "EXISTS") {
		p.unsupported("ALTER with IF EXISTS before the name")
	}
	name := p.path()
	switch {
	case p.accept("RENAME", "TO"):
		return &Rename{From: name, To: p.path(), View: isView}
	case !isView && p.accept("RECOVER", "PARTITIONS"):
		return &Refresh{Table: name}
	case isView && (p.accept("AS") || p.seesAny("SELECT", "WITH") && !p.sees("WITH", "SCHEMA")):
		view := &CreateView{Creation: Creation{Name: name, Replace: true}, MustExist: true}
		p.viewQuery(view)
		return view
	case isView && p.ahead(1).key != "TBLPROPERTIES":
		p.unsupported(strings.TrimSpace("ALTER VIEW ... " + p.peek().key + " " + p.ahead(1).key))
	}
	return p.alterTable(&AlterTable{Table: name, View: isView})
}

// commentOn reads what follows COMMENT ON, as the ALTER that does the same.
func (p *parser) commentOn() Statement {
	if p.seesAny("CATALOG", "VOLUME", "FUNCTION", "CONNECTION", "SHARE") {
		p.unsupported("COMMENT ON " + p.peek().key)
	}
	kind := p.expectAny(append([]string{"TABLE", "VIEW", "COLUMN"}, schemaWords...)...)
	name, comment := p.path(), ""
	if kind == "COLUMN" && len(name) == 1 {
		p.expected("the column's table, as in orders.amount")
	}
	p.expect("IS")
	if !p.accept("NULL") {
		comment = p.stringValue()
	}
	switch last := len(name) - 1; kind {
	case "TABLE", "VIEW":
		return &AlterTable{Table: name, Kind: SetProperties, View: kind == "VIEW", Comment: &comment}
	case "COLUMN":
		return &AlterTable{Table: name[:last], Kind: ChangeColumn, Columns: []ColumnChange{{Path: name[last:], Comment: &comment}}}
	}
	return &AlterSchema{Name: name, Comment: &comment}
}

func (p *parser) alterTable(a *AlterTable) *AlterTable {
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
		p.accept("RESTRICT")
	case p.sees("ADD", "CHECK", "("):
		p.next()
		p.expected("CONSTRAINT and a name")
	case p.sees("ADD", "CONSTRAINT"):
		p.next()
		check := p.check()
		a.Kind, a.Name, a.Check = AddConstraint, check.Name, check.Condition
	case p.accept("DROP", "CONSTRAINT"):
		a.Kind, a.IfExists, a.Name = DropConstraint, p.accept("IF", "EXISTS"), p.name()
		p.accept("RESTRICT")
	case p.sees("ADD", "PARTITION") || p.sees("ADD", "IF", "NOT", "EXISTS", "PARTITION"):
		p.fail("UNSUPPORTED_FEATURE", "ALTER TABLE ... ADD PARTITION is not supported: a partition is there once it has files")
	case p.sees("DROP", "PARTITION") || p.sees("DROP", "IF", "EXISTS", "PARTITION"):
		p.fail("UNSUPPORTED_FEATURE", "ALTER TABLE ... DROP PARTITION is not supported; use TRUNCATE TABLE ... PARTITION, or DELETE")
	case p.accept("ADD", "COLUMNS") || p.accept("ADD", "COLUMN") || p.accept("ADD"):
		a.Kind, a.IfNotExists, a.Columns = AddColumns, p.accept("IF", "NOT", "EXISTS"), several(p.newColumn)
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
		if comment, given := a.Properties["comment"]; given { // Spark reserves this key for the table's comment.
			a.Comment = &comment
			delete(a.Properties, "comment")
		}
	case p.accept("UNSET", "TBLPROPERTIES"):
		a.Kind, a.IfExists, a.Properties = UnsetProperties, p.accept("IF", "EXISTS"), map[string]string{}
		for _, key := range enclosed(p, p.propertyKey) {
			a.Properties[key] = ""
		}
	case p.sees("CLUSTER", "BY", "AUTO"):
		p.unsupported("CLUSTER BY AUTO")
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
	start := p.mark()
	p.expr()
	p.checkStorable(start, "a table's definition")
	return p.since(start.at)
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
	case p.seesOwnName(c.Path): // Hive's form repeats the name and the type.
		p.next()
		c.Declared = new(p.declaredType(""))
		if p.accept("COMMENT") {
			c.Comment = new(p.stringValue())
		}
		p.position(&c)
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

// seesOwnName reports whether a column's name comes again, and then a type.
func (p *parser) seesOwnName(column []string) bool {
	name, after := strings.Trim(p.peek().text, "`"), p.ahead(1)
	isKeyword := p.seesAny("TYPE", "AFTER", "SET", "DROP")
	return strings.EqualFold(name, column[len(column)-1]) && after.kind == wordToken && !isKeyword
}

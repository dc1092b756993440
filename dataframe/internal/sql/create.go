package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
)

// Creation is what all CREATE statements share.
type Creation struct {
	Name        []string
	Replace     bool
	IfNotExists bool
	Temporary   bool
	Comment     string
}

// CreateTable makes a table, and fills it if it has a Query.
type CreateTable struct {
	Creation
	MustExist   bool // REPLACE TABLE
	Columns     []ColumnDefinition
	Format      string // in lower case; empty for the default
	Options     format.Options
	PartitionBy []string
	ClusterBy   []string
	Location    string
	Properties  map[string]string
	Query       *logical.Query
	Keys        []Key
	Checks      []Check
	Clone       *Clone
	Like        []string // the table whose definition it takes
}

// ColumnDefinition is a table's column or a function's parameter.
type ColumnDefinition struct {
	types.Field
	Comment     string
	Default     *logical.Term
	DefaultText string
	Generated   string // the expression of GENERATED ALWAYS AS
	Identity    *Identity
}

// CreateView names a query.
type CreateView struct {
	Creation
	Columns    []string
	Comments   map[string]string // of some Columns
	Query      *logical.Query
	Text       string // of the query, if the view is to last
	Properties map[string]string
	Global     bool // a global temporary view
	MustExist  bool // ALTER VIEW ... AS
}

// CreateFunction defines a function in SQL. One that returns a table has a SubqueryTerm as its Body.
type CreateFunction struct {
	Creation
	Params       []ColumnDefinition
	Returns      *types.Type // nil is the body's type
	ReturnsTable bool
	Columns      types.Schema // of the table, if declared
	Body         *logical.Term
	Text         string // all that follows the name, if the function is to last
	Namespace    string // in which the body's unqualified names are looked up; set when the function is made
}

func (*CreateTable) statement()    {}
func (*CreateView) statement()     {}
func (*CreateFunction) statement() {}

func (p *parser) create() Statement {
	mustExist := p.next().key == "REPLACE"
	creation := Creation{Replace: mustExist || p.accept("OR", "REPLACE")}
	isGlobal := p.accept("GLOBAL")
	creation.Temporary = p.acceptAny("TEMP", "TEMPORARY") != ""
	if isGlobal && (!creation.Temporary || p.sees("FUNCTION")) {
		p.expected("TEMPORARY VIEW")
	}
	p.accept("EXTERNAL")
	kind := p.expectAny("TABLE", "VIEW", "FUNCTION")
	creation.IfNotExists = p.accept("IF", "NOT", "EXISTS")
	if creation.IfNotExists && creation.Replace {
		p.fail("INVALID_SQL_SYNTAX", "OR REPLACE and IF NOT EXISTS cannot stand together")
	}
	creation.Name = p.path()
	switch {
	case kind == "VIEW":
		return p.createView(&CreateView{Creation: creation, Global: isGlobal})
	case kind == "FUNCTION":
		return p.createFunction(creation)
	case creation.Temporary:
		p.unsupported("a temporary table, unlike a temporary view,")
	}
	return p.createTable(&CreateTable{Creation: creation, MustExist: mustExist})
}

func (p *parser) createTable(table *CreateTable) *CreateTable {
	if p.sees("(") && !p.seesSubquery() {
		p.tableElements(table)
	}
	for {
		switch {
		case p.sees("SHALLOW", "CLONE") || p.sees("DEEP", "CLONE") || p.sees("CLONE"):
			table.Clone = p.clone()
		case p.accept("USING"):
			table.Format = p.formatName()
		case p.accept("OPTIONS"):
			table.Options = p.options()
		case p.accept("PARTITIONED", "BY"):
			table.PartitionBy = enclosed(p, func() string { return p.partitionColumn(table) })
		case !p.sees("CLUSTER", "BY", "AUTO") && p.accept("CLUSTER", "BY"):
			table.ClusterBy = enclosed(p, func() string { return strings.Join(p.path(), ".") })
		case p.accept("LOCATION"):
			table.Location = p.stringValue()
		case p.accept("COMMENT"):
			table.Comment = p.stringValue()
		case p.accept("TBLPROPERTIES"):
			table.Properties = p.properties()
		case p.accept("LIKE"):
			table.Like = p.path()
		case p.accept("AS") || p.seesAny("SELECT", "WITH", "("):
			table.Query = p.query()
			return table
		default:
			return table
		}
	}
}

// partitionColumn reads a name, or a definition, which then joins the table's columns.
func (p *parser) partitionColumn(table *CreateTable) string {
	if p.ahead(1).key == "(" {
		p.unsupported("partitioning by a transform")
	}
	if p.ahead(1).kind != wordToken {
		return p.name()
	}
	column := p.columnOf(table)
	table.Columns = append(table.Columns, column)
	return column.Name
}

func (p *parser) columnDefinition() ColumnDefinition { return p.columnOf(nil) }

// columnOf reads a column. Only one of a new table, which is otherwise nil, can be generated or be a key.
func (p *parser) columnOf(table *CreateTable) ColumnDefinition {
	column := ColumnDefinition{Field: p.declaredType(p.name())}
	for {
		switch {
		case p.accept("NOT", "NULL"):
			column.NotNull = true
		case p.accept("COMMENT"):
			column.Comment = p.stringValue()
		case p.accept("DEFAULT"):
			first := p.at
			column.Default = p.value()
			column.DefaultText = p.since(first)
		case table != nil && p.accept("GENERATED"):
			p.generated(&column)
		case table != nil && p.seesCheck():
			table.addCheck(p.check())
		case table != nil && p.seesAny("CONSTRAINT", "PRIMARY", "FOREIGN", "REFERENCES"):
			table.Keys = append(table.Keys, p.key(column.Name))
		case p.seesAny("GENERATED", "PRIMARY", "REFERENCES", "CHECK"):
			p.unsupported(p.peek().key + " on a column that is not part of CREATE TABLE")
		default:
			return column
		}
	}
}

func (p *parser) createView(view *CreateView) *CreateView {
	var schema types.Schema
	if p.sees("(") {
		view.Comments = map[string]string{}
		view.Columns = enclosed(p, func() string {
			name := p.name()
			if p.peek().kind == wordToken && !p.sees("COMMENT") {
				schema = append(schema, types.Field{Name: name, Type: p.dataType()})
			}
			p.accept("NOT", "NULL")
			if p.accept("COMMENT") {
				view.Comments[name] = p.stringValue()
			}
			return name
		})
	}
	site := p.site()
	if view.Temporary && p.accept("USING") {
		read := &logical.Read{Format: p.formatName(), Schema: schema}
		p.expect("OPTIONS")
		read.Options = p.options()
		if path, given := read.Options["path"]; given {
			read.Paths = []string{path}
			delete(read.Options, "path")
		}
		view.Query, view.Columns = over(site, read), nil
		return view
	}
	for !p.accept("AS") {
		switch {
		case p.accept("COMMENT"):
			view.Comment = p.stringValue()
		case p.accept("TBLPROPERTIES"):
			view.Properties = p.properties()
		case p.accept("WITH", "SCHEMA", "COMPENSATION"): // It is Spark's default, which SHOW CREATE TABLE spells out.
		default:
			p.expected("AS")
		}
	}
	p.viewQuery(view)
	return view
}

// formatName reads the name after USING, which Spark also takes as that of a package.
func (p *parser) formatName() string { return strings.ToLower(strings.Join(p.path(), ".")) }

func (p *parser) viewQuery(view *CreateView) {
	start := p.mark()
	view.Query = p.query()
	view.Text = p.since(start.at)
	if !view.Temporary {
		p.checkStorable(start, "a persistent view")
	}
}

func (p *parser) createFunction(creation Creation) *CreateFunction {
	function := &CreateFunction{Creation: creation}
	start := p.mark()
	if p.sees("AS") {
		p.unsupported("a function that is a Java class")
	}
	if !p.accept("(", ")") {
		function.Params = enclosed(p, p.columnDefinition)
	}
	if p.accept("RETURNS") {
		function.ReturnsTable = p.accept("TABLE")
		if !function.ReturnsTable {
			function.Returns = new(p.dataType())
		} else if p.sees("(") {
			function.Columns = enclosed(p, func() types.Field { return p.columnDefinition().Field })
		}
	}
	for !p.accept("RETURN") {
		if p.accept("COMMENT") {
			function.Comment = p.stringValue()
		} else if p.sees("LANGUAGE") && p.ahead(1).key != "SQL" {
			p.unsupported("CREATE FUNCTION ... LANGUAGE " + p.ahead(1).key)
		} else if p.acceptAny("LANGUAGE", "SQL", "NOT", "DETERMINISTIC", "CONTAINS", "READS", "DATA") == "" {
			p.expected("RETURN")
		}
	}
	site := p.site()
	if function.ReturnsTable || p.seesAny("SELECT", "WITH") {
		function.Body = &logical.Term{Kind: logical.SubqueryTerm, Query: p.query(), Site: site}
	} else {
		function.Body = p.expr()
	}
	function.Text = p.since(start.at)
	if !function.Temporary {
		p.checkStorable(start, "a persistent function")
	}
	return function
}

package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
)

// Drop removes a table, a view or a function.
type Drop struct {
	Kind      string // TABLE, VIEW or FUNCTION
	Name      []string
	IfExists  bool
	Temporary bool
}

// Show lists what the catalog holds.
type Show struct {
	What    string   // TABLES, VIEWS, FUNCTIONS, DATABASES, CATALOGS, CURRENT, COLUMNS, PARTITIONS or TBLPROPERTIES
	Name    []string // the schema or the catalog, or the table of the last three
	Pattern string   // * matches any text, and | parts alternatives
	Scope   string   // of FUNCTIONS: USER or SYSTEM, or else all
	Key     string   // of TBLPROPERTIES: the only one to show
}

// Describe shows the columns of a table or a query.
type Describe struct {
	Query    *logical.Query
	Table    []string // set if the query is a table's name
	Extended bool
}

// ShowCreate shows a statement that would make a table or a view.
type ShowCreate struct{ Name []string }

// DescribeFunction shows a function's description.
type DescribeFunction struct{ Name string }

func (*Drop) statement()             {}
func (*Show) statement()             {}
func (*ShowCreate) statement()       {}
func (*Describe) statement()         {}
func (*DescribeFunction) statement() {}

// catalogStatement is nil unless a statement about schemas, or one that changes only what is known of a table, comes next.
func (p *parser) catalogStatement() Statement {
	if statement := p.schemaStatement(); statement != nil {
		return statement
	}
	switch {
	case p.accept("ALTER", "TABLE"):
		return p.alter(false)
	case p.accept("ALTER", "VIEW"):
		return p.alter(true)
	case p.accept("COMMENT", "ON"):
		return p.commentOn()
	case p.accept("SHOW", "CREATE"):
		p.expectAny("TABLE", "VIEW")
		return &ShowCreate{p.path()}
	}
	return p.upkeepStatement()
}

func (p *parser) drop() *Drop {
	p.expect("DROP")
	drop := &Drop{Temporary: p.acceptAny("TEMP", "TEMPORARY") != ""}
	drop.Kind, drop.IfExists, drop.Name = p.expectAny("TABLE", "VIEW", "FUNCTION"), p.accept("IF", "EXISTS"), p.path()
	p.accept("PURGE")
	return drop
}

func (p *parser) show() *Show {
	p.expect("SHOW")
	show := &Show{Scope: p.acceptAny("ALL", "USER", "SYSTEM")}
	show.What = p.expectAny("TABLES", "VIEWS", "FUNCTIONS", "SCHEMAS", "DATABASES", "NAMESPACES", "CATALOGS", "CURRENT",
		"COLUMNS", "PARTITIONS", "TBLPROPERTIES")
	needsTable := false
	switch show.What {
	case "SCHEMAS", "NAMESPACES":
		show.What = "DATABASES"
	case "CURRENT":
		p.expectAny(schemaWords...)
	case "COLUMNS", "PARTITIONS", "TBLPROPERTIES":
		needsTable = true
	}
	if p.acceptAny("FROM", "IN") != "" || needsTable {
		show.Name = p.path()
	}
	if show.What == "COLUMNS" && p.acceptAny("FROM", "IN") != "" {
		show.Name = p.inSchema(show.Name, p.path())
	}
	if show.What == "TBLPROPERTIES" && p.accept("(") {
		show.Key = p.propertyKey()
		p.expect(")")
	}
	if p.accept("LIKE") || p.peek().kind == stringToken {
		show.Pattern = p.stringValue()
	}
	return show
}

// inSchema qualifies a table's name with a schema that is named apart from it.
func (p *parser) inSchema(table, schema []string) []string {
	if n := len(table); n > 1 && !strings.EqualFold(table[n-2], schema[len(schema)-1]) {
		p.fail("SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE", "the statement names two schemas for one table")
	}
	return append(schema, table[len(table)-1])
}

func (p *parser) describe() Statement {
	p.next()
	if p.accept("FUNCTION") {
		p.accept("EXTENDED")
		return &DescribeFunction{strings.ReplaceAll(p.rawUntil(";"), "`", "")}
	}
	if p.accept("QUERY") || p.seesAny("SELECT", "WITH", "VALUES", "FROM", "(") {
		return &Describe{Query: p.query()}
	}
	p.accept("TABLE")
	describe := &Describe{Extended: p.acceptAny("EXTENDED", "FORMATTED") != ""}
	if p.peek().kind == stringToken {
		describe.Query = p.quotedPath()
		return describe
	}
	site := p.site()
	describe.Table = p.path()
	describe.Query = over(site, p.table(describe.Table))
	if p.sees("AS", "JSON") || p.sees("PARTITION") {
		p.unsupported("DESCRIBE with AS JSON or PARTITION")
	} else if p.peek().isName() {
		p.refuseMissingFeature()
		p.unsupported("DESCRIBE of one column")
	}
	return describe
}

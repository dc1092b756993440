package sql

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// Drop removes a table, a view or a function.
type Drop struct {
	Kind     string // TABLE, VIEW or FUNCTION
	Name     []string
	IfExists bool
}

// Show lists what the catalog holds.
type Show struct {
	What    string   // TABLES, VIEWS, FUNCTIONS, DATABASES, COLUMNS, PARTITIONS or TBLPROPERTIES
	Name    []string // the database, or the table of the last three
	Pattern string   // * matches any text, and | parts alternatives
}

// Describe shows the columns of a table or a query.
type Describe struct {
	Query    *logical.Query
	Table    []string // set if the query is a table's name
	Extended bool
}

// DescribeFunction shows a function's description.
type DescribeFunction struct{ Name string }

func (*Drop) statement()             {}
func (*Show) statement()             {}
func (*Describe) statement()         {}
func (*DescribeFunction) statement() {}

func (p *parser) drop() *Drop {
	p.expect("DROP")
	p.acceptAny("TEMP", "TEMPORARY")
	drop := &Drop{Kind: p.expectAny("TABLE", "VIEW", "FUNCTION"), IfExists: p.accept("IF", "EXISTS"), Name: p.path()}
	p.accept("PURGE")
	return drop
}

func (p *parser) show() *Show {
	p.expect("SHOW")
	if p.sees("CREATE") {
		p.unsupported("SHOW CREATE TABLE")
	}
	p.accept("ALL")
	show := &Show{What: p.expectAny("TABLES", "VIEWS", "FUNCTIONS", "DATABASES", "SCHEMAS", "COLUMNS", "PARTITIONS", "TBLPROPERTIES")}
	if show.What == "SCHEMAS" {
		show.What = "DATABASES"
	}
	if p.acceptAny("FROM", "IN") != "" || show.What == "COLUMNS" || show.What == "PARTITIONS" || show.What == "TBLPROPERTIES" {
		show.Name = p.path()
	}
	if p.accept("LIKE") || p.peek().kind == stringToken {
		show.Pattern = p.stringValue()
	}
	return show
}

func (p *parser) describe() Statement {
	p.next()
	if p.accept("FUNCTION") {
		p.accept("EXTENDED")
		return &DescribeFunction{p.rawUntil(";")}
	}
	if p.accept("QUERY") || p.seesAny("SELECT", "WITH", "VALUES", "FROM", "(") {
		return &Describe{Query: p.query()}
	}
	p.accept("TABLE")
	describe := &Describe{Extended: p.acceptAny("EXTENDED", "FORMATTED") != ""}
	site := p.site()
	describe.Table = p.path()
	describe.Query = over(site, p.table(describe.Table))
	return describe
}

package sql

import "slices"

// Use chooses the current schema, or with Catalog the current catalog.
type Use struct {
	Name    []string
	Catalog bool
}

// CreateSchema makes a schema.
type CreateSchema struct {
	Creation
	Location   string
	Properties map[string]string
}

// AlterSchema changes a schema's comment or its properties.
type AlterSchema struct {
	Name    []string
	Comment *string
	Set     map[string]string
	Unset   []string
}

// DropSchema removes a schema, and with Cascade all that it holds.
type DropSchema struct {
	Name              []string
	IfExists, Cascade bool
}

// DescribeSchema shows what is known of a schema.
type DescribeSchema struct {
	Name     []string
	Extended bool
}

func (*Use) statement()            {}
func (*CreateSchema) statement()   {}
func (*AlterSchema) statement()    {}
func (*DropSchema) statement()     {}
func (*DescribeSchema) statement() {}

// schemaWords all mean the same.
var schemaWords = []string{"SCHEMA", "DATABASE", "NAMESPACE"}

// schemaStatement is nil if no statement about a schema comes next.
func (p *parser) schemaStatement() Statement {
	// A name must follow, since a table or a schema may itself be called schema.
	accept := func(verb string) bool {
		found := p.sees(verb) && slices.Contains(schemaWords, p.ahead(1).key) && p.ahead(2).isName()
		if found {
			p.at += 2
		}
		return found
	}
	switch {
	case p.ahead(2).isName() && (p.accept("USE", "CATALOG") || p.accept("SET", "CATALOG")):
		return &Use{Name: p.path(), Catalog: true}
	case p.ahead(2).kind == stringToken && (p.accept("USE", "CATALOG") || p.accept("SET", "CATALOG")):
		return &Use{Name: []string{p.stringValue()}, Catalog: true}
	case accept("USE") || p.accept("USE"):
		return &Use{Name: p.path()}
	case accept("CREATE"):
		return p.createSchema()
	case accept("ALTER"):
		return p.alterSchema()
	case accept("DROP"):
		return &DropSchema{IfExists: p.accept("IF", "EXISTS"), Name: p.path(), Cascade: p.acceptAny("CASCADE", "RESTRICT") == "CASCADE"}
	case accept("DESCRIBE") || accept("DESC"):
		return &DescribeSchema{Extended: p.ahead(1).isName() && p.accept("EXTENDED"), Name: p.path()}
	}
	return nil
}

func (p *parser) createSchema() *CreateSchema {
	schema := &CreateSchema{Creation: Creation{IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.path()}}
	for {
		switch {
		case p.accept("COMMENT"):
			schema.Comment = p.stringValue()
		case p.accept("LOCATION") || p.accept("MANAGED", "LOCATION"):
			schema.Location = p.stringValue()
		case p.accept("WITH"):
			p.expectAny("DBPROPERTIES", "PROPERTIES")
			schema.Properties = p.properties()
		default:
			return schema
		}
	}
}

func (p *parser) alterSchema() *AlterSchema {
	alter := &AlterSchema{Name: p.path()}
	switch {
	case p.accept("SET", "DBPROPERTIES") || p.accept("SET", "PROPERTIES"):
		alter.Set = p.properties()
	case p.accept("UNSET", "DBPROPERTIES") || p.accept("UNSET", "PROPERTIES"):
		alter.Unset = enclosed(p, p.propertyKey)
	case p.peek().kind == wordToken:
		p.unsupported("ALTER SCHEMA ... " + p.peek().key + " " + p.ahead(1).key)
	default:
		p.expected("SET DBPROPERTIES")
	}
	return alter
}

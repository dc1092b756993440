package sql

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/io/format"
)

// CopyTo writes a query's rows as one file.
type CopyTo struct {
	Query   *logical.Query
	Path    string
	Format  string   // in lower case; empty if the path's extension tells
	Mode    SaveMode // any but Append
	Options format.Options
}

func (*CopyTo) statement() {}

// copyTo reads COPY (query) TO 'path' (options), or the same with a table in place of the query.
func (p *parser) copyTo() *CopyTo {
	p.expect("COPY")
	c := &CopyTo{Options: format.Options{}}
	if site := p.site(); p.sees("(") {
		c.Query = p.subquery()
	} else {
		c.Query = over(site, p.table(p.path()))
	}
	if p.sees("FROM") {
		p.unsupported("COPY ... FROM, unlike COPY INTO,")
	}
	p.expect("TO")
	c.Path = p.stringValue()
	if p.acceptAny("WITH", "OPTIONS") != "" || p.sees("(") {
		enclosed(p, func() *CopyTo { return p.copyOption(c) })
	}
	return c
}

// copyOption reads one option into c. As in PostgreSQL and DuckDB, a name without a value means true.
func (p *parser) copyOption(c *CopyTo) *CopyTo {
	key, value := strings.ToLower(p.propertyKey()), "true"
	if !p.seesAny(",", ")") {
		value = p.propertyValue()
	}
	switch key {
	case "format":
		c.Format = strings.ToLower(value)
	case "overwrite":
		overwrites, valid := text.ParseBool([]byte(value))
		if !valid {
			p.fail("INVALID_OPTION_VALUE", "the option overwrite is %q; it must be true or false", value)
		}
		c.Mode = ErrorIfExists
		if overwrites {
			c.Mode = Overwrite
		}
	default:
		c.Options[key] = value
	}
	return c
}

package sql

import (
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/io/format"
)

// Optimize compacts or clusters a table's files. REORG TABLE is a kind of it.
type Optimize struct {
	Table    []string
	Where    *logical.Term
	ZOrderBy [][]string
	Full     bool
	Purge    bool // rewrite only the files that hold deleted rows or dropped columns
}

// Keyword is the statement's first word.
func (s *Optimize) Keyword() string {
	if s.Purge {
		return "REORG"
	}
	return "OPTIMIZE"
}

// Vacuum deletes the files that a table no longer needs.
type Vacuum struct {
	Table  []string
	Retain *time.Duration
	DryRun bool
}

// Restore makes an earlier version the newest.
type Restore struct{ To *logical.Table }

// Convert makes a Delta table of a folder of Parquet files.
type Convert struct {
	Table        []string
	To           string // the new table format
	PartitionBy  []ColumnDefinition
	NoStatistics bool
}

// CopyInto loads the files that a table has not had yet.
type CopyInto struct {
	Table         []string
	Source        string
	Select        []*logical.Term // over the files' columns; nil takes them as they are
	Format        string
	Files         []string
	Pattern       string
	FormatOptions format.Options
	CopyOptions   format.Options
}

// DescribeHistory lists a table's commits: at most Limit, unless that is negative.
type DescribeHistory struct {
	Table []string
	Limit int
}

// DescribeDetail sums a table up.
type DescribeDetail struct{ Table []string }

func (*Optimize) statement()        {}
func (*Vacuum) statement()          {}
func (*Restore) statement()         {}
func (*Convert) statement()         {}
func (*CopyInto) statement()        {}
func (*DescribeHistory) statement() {}
func (*DescribeDetail) statement()  {}

// deltaStatement is nil if no statement of Delta's comes next.
func (p *parser) deltaStatement() Statement {
	describes := func(what string) bool {
		after := p.ahead(2)
		return (after.isName() || after.kind == stringToken) && (p.accept("DESCRIBE", what) || p.accept("DESC", what))
	}
	switch {
	case p.sees("DELETE"):
		return p.delete()
	case p.sees("UPDATE"):
		return p.update()
	case p.sees("MERGE"):
		return p.merge()
	case p.accept("OPTIMIZE"):
		return p.optimize()
	case p.accept("REORG"):
		return p.reorg()
	case p.accept("VACUUM"):
		return p.vacuum()
	case p.accept("RESTORE"):
		return p.restore()
	case p.accept("CONVERT", "TO", "DELTA"):
		return p.convert()
	case p.accept("COPY", "INTO"):
		return p.copyInto()
	case describes("DETAIL"):
		return &DescribeDetail{p.deltaTable()}
	case describes("HISTORY"):
		history := p.history()
		return &DescribeHistory{Table: history.Table, Limit: history.Limit}
	}
	return nil
}

// history reads what follows DESCRIBE HISTORY.
func (p *parser) history() *logical.History {
	history := &logical.History{Table: p.deltaTable(), Limit: -1}
	if p.accept("LIMIT") {
		history.Limit = int(p.wholeNumber())
	}
	return history
}

// deltaTable reads a table's name, or its path in quotes.
func (p *parser) deltaTable() []string {
	if p.peek().kind == stringToken {
		return []string{"delta", p.stringValue()}
	}
	return p.path()
}

func (p *parser) optimize() *Optimize {
	optimize := &Optimize{Table: p.deltaTable(), Full: p.accept("FULL"), Where: p.conditionAfter("WHERE")}
	if p.accept("ZORDER", "BY") {
		if p.sees("(") {
			optimize.ZOrderBy = enclosed(p, p.path)
		} else {
			optimize.ZOrderBy = list(p, p.path)
		}
	}
	optimize.Full = p.accept("FULL") || optimize.Full
	return optimize
}

func (p *parser) reorg() *Optimize {
	p.accept("TABLE")
	purge := &Optimize{Table: p.deltaTable(), Where: p.conditionAfter("WHERE"), Purge: true}
	p.expect("APPLY")
	p.expect("(")
	if p.sees("UPGRADE") {
		p.unsupported("REORG ... APPLY (UPGRADE UNIFORM)")
	}
	p.expect("PURGE")
	p.expect(")")
	return purge
}

func (p *parser) vacuum() *Vacuum {
	const longest = 1e6 // hours
	vacuum := &Vacuum{Table: p.deltaTable()}
	for {
		switch {
		case p.accept("RETAIN"):
			hours, err := strconv.ParseFloat(p.peek().text, 64)
			if err != nil || p.peek().kind != numberToken {
				p.expected("a number of hours")
			}
			p.next()
			p.expectAny("HOURS", "HOUR")
			vacuum.Retain = new(time.Duration(min(hours, longest) * float64(time.Hour)))
		case p.accept("DRY", "RUN"):
			vacuum.DryRun = true
		case !p.accept("FULL"):
			return vacuum
		}
	}
}

func (p *parser) restore() *Restore {
	p.accept("TABLE")
	name := p.deltaTable()
	p.accept("TO")
	to := p.table(name)
	if to.Version == nil && to.Timestamp == nil {
		p.expected("VERSION AS OF or TIMESTAMP AS OF")
	}
	return &Restore{to}
}

func (p *parser) convert() *Convert {
	convert := &Convert{To: "delta", Table: p.path(), NoStatistics: p.accept("NO", "STATISTICS")}
	if p.accept("PARTITIONED", "BY") {
		convert.PartitionBy = enclosed(p, p.columnDefinition)
	}
	return convert
}

func (p *parser) copyInto() *CopyInto {
	c := &CopyInto{Table: p.deltaTable()}
	p.expect("FROM")
	if p.accept("(", "SELECT") {
		c.Select = list(p, p.selectItem)
		p.expect("FROM")
		c.Source = p.stringValue()
		p.expect(")")
	} else {
		c.Source = p.stringValue()
	}
	p.expect("FILEFORMAT")
	p.accept("=")
	for c.Format = strings.ToLower(p.name()); ; {
		switch {
		case p.accept("FILES"):
			p.accept("=")
			c.Files = enclosed(p, p.stringValue)
		case p.accept("PATTERN"):
			p.accept("=")
			c.Pattern = p.stringValue()
		case p.accept("FORMAT_OPTIONS"):
			c.FormatOptions = p.options()
		case p.accept("COPY_OPTIONS"):
			c.CopyOptions = p.options()
		case p.sees("VALIDATE"):
			p.unsupported("COPY INTO ... VALIDATE")
		default:
			return c
		}
	}
}

// ParseLoadQuery reads the query that a load applies to its files: a select list, with or without the word SELECT.
// Empty text gives nil.
func ParseLoadQuery(text string) ([]*logical.Term, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return parse(text, nil, func(p *parser) []*logical.Term {
		p.accept("SELECT")
		items := list(p, p.selectItem)
		if p.sees("FROM") || p.sees("WHERE") {
			p.unsupported("FROM or WHERE in the query of a load, which is a select list over the rows of the new files,")
		}
		p.accept(";")
		return items
	})
}

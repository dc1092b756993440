package sql

// Spark needs these statements to keep its caches, statistics and lists of partitions up to date.

// Refresh is REFRESH or REPAIR TABLE. It names a Table, a Function or neither.
type Refresh struct {
	Table, Function []string
}

// Analyze is ANALYZE TABLE, or without a Table ANALYZE TABLES.
type Analyze struct {
	Table, Schema []string
	Partition     []PartitionValue
	Columns       [][]string
}

func (*Refresh) statement() {}
func (*Analyze) statement() {}

// upkeepStatement is nil if none of those statements comes next.
func (p *parser) upkeepStatement() Statement {
	switch {
	case p.accept("CACHE"):
		return p.cache()
	case p.accept("UNCACHE", "TABLE"):
		return &Uncache{IfExists: p.accept("IF", "EXISTS"), Table: p.path()}
	case p.accept("CLEAR", "CACHE"):
		return new(Uncache)
	case p.accept("REPAIR", "TABLE") || p.accept("MSCK", "REPAIR", "TABLE"):
		refresh := &Refresh{Table: p.path()}
		if p.acceptAny("ADD", "DROP", "SYNC") != "" {
			p.expect("PARTITIONS")
		}
		return refresh
	case p.accept("REFRESH", "FUNCTION"):
		return &Refresh{Function: p.path()}
	case p.sees("REFRESH") && p.ahead(1).kind == stringToken:
		p.at += 2
		return new(Refresh)
	case p.accept("REFRESH", "TABLE") || p.accept("REFRESH"):
		return &Refresh{Table: p.path()}
	case p.accept("ANALYZE"):
		return p.analyze()
	}
	return nil
}

func (p *parser) analyze() *Analyze {
	analyze := new(Analyze)
	if p.expectAny("TABLE", "TABLES") == "TABLE" {
		analyze.Table, analyze.Partition = p.path(), p.partitionClause()
	} else if p.acceptAny("FROM", "IN") != "" {
		analyze.Schema = p.path()
	}
	p.expect("COMPUTE")
	p.accept("DELTA")
	p.expect("STATISTICS")
	if p.accept("FOR", "COLUMNS") {
		analyze.Columns = list(p, p.path)
	} else if !p.accept("FOR", "ALL", "COLUMNS") {
		p.accept("NOSCAN")
	}
	return analyze
}

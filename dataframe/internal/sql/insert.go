package sql

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// Insert adds a query's rows to a table, or with Overwrite puts them in place of its own.
type Insert struct {
	Table        []string
	Overwrite    bool
	Partition    []PartitionValue
	Columns      []string // the table's columns that the query fills; nil is all
	ByName       bool
	ReplaceWhere *logical.Term // the rows that are overwritten
	Query        *logical.Query
}

// PartitionValue is one entry of PARTITION (...). Its Value is nil if the query gives it.
type PartitionValue struct {
	Column string
	Value  *logical.Term
}

// Truncate removes all the rows of a table, or of some partitions.
type Truncate struct {
	Table     []string
	Partition []PartitionValue
}

func (*Insert) statement()   {}
func (*Truncate) statement() {}

func (p *parser) insert() *Insert {
	p.expect("INSERT")
	insert := &Insert{Overwrite: p.expectAny("INTO", "OVERWRITE") == "OVERWRITE"}
	if p.sees("LOCAL", "DIRECTORY") || p.sees("DIRECTORY") && p.ahead(1).kind == stringToken {
		p.unsupported("INSERT OVERWRITE DIRECTORY, unlike CREATE OR REPLACE TABLE parquet.`path` AS,")
	}
	p.accept("TABLE")
	insert.Table = p.path()
	insert.Partition = p.partitionClause()
	if p.sees("(") && !p.seesSubquery() {
		insert.Columns = p.names()
	} else {
		insert.ByName = p.accept("BY", "NAME")
	}
	if p.accept("REPLACE", "WHERE") {
		insert.Overwrite, insert.ReplaceWhere = true, p.expr()
	}
	insert.Query = p.query()
	return insert
}

// partitionClause reads PARTITION (...), if that comes next.
func (p *parser) partitionClause() []PartitionValue {
	if !p.accept("PARTITION") {
		return nil
	}
	return enclosed(p, func() PartitionValue {
		entry := PartitionValue{Column: p.name()}
		if p.accept("=") {
			entry.Value = p.expr()
		}
		return entry
	})
}

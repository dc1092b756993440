// Package database reads the result of a query on any *sql.DB as batches, and writes batches to a table in one transaction.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	defaultConnections = 4
	maxParts           = 10_000
)

// Query is a SELECT in the database's own dialect.
type Query struct {
	DB          *sql.DB
	SQL         string
	Args        []any
	Declared    types.Schema // types for some or all of the columns, by name
	SplitBy     string       // a whole-number, date or timestamp column whose ranges are read in parallel
	Parts       int          // how many ranges; 0 for one a connection
	Connections int          // the most that are used at once; 0 for 4
	Postgres    bool         // read arrays as arrays, and not as text, and let the source be narrowed
}

// Source is a query whose columns are known, cut into parts that can be read in parallel. Each part is a statement of
// its own for one range of the column to split by. Goroutines may call Read at once, and wait for a free connection.
// The caller owns the *sql.DB.
type Source struct {
	Schema      types.Schema
	query       Query
	statements  []string // one for each part
	connections chan struct{}
	comparable  []bool // for each column, whether a value that passes a comparison here also does in PostgreSQL
}

// Open asks the database for the query's columns, and for the range of the column to split by.
func Open(ctx context.Context, q Query) (*Source, error) {
	q.SQL, q.Connections = strings.TrimRight(q.SQL, "; \t\r\n"), cmp.Or(q.Connections, defaultConnections)
	q.Parts = cmp.Or(q.Parts, q.Connections)
	if q.DB == nil || q.Connections < 0 || q.Parts < 0 || q.Parts > maxParts {
		return nil, fault.New("INVALID_PARAMETER_VALUE",
			"a database source needs a *sql.DB, some connections, and from 1 to %d parts", maxParts)
	}
	s := &Source{query: q, statements: []string{q.SQL}, connections: make(chan struct{}, q.Connections)}
	rows, err := q.DB.QueryContext(ctx, s.wrap("*", " WHERE 1 = 0"), q.Args...)
	if err != nil {
		return nil, failure(err)
	}
	columns, err := rows.ColumnTypes()
	if err = cmp.Or(err, rows.Close()); err != nil {
		return nil, failure(err)
	}
	for _, c := range columns {
		s.Schema = append(s.Schema, types.Field{Name: c.Name(), Type: typeOf(c, q.Postgres)})
		s.comparable = append(s.comparable, isComparable(c))
	}
	for _, f := range q.Declared {
		at, err := s.find(f.Name)
		if err != nil {
			return nil, err
		} else if !f.Type.IsScalar() {
			return nil, fault.Unsupported("reading %s from a database as %s", f.Name, f.Type)
		}
		s.Schema[at].Type, s.comparable[at] = f.Type, false
	}
	if q.SplitBy == "" {
		return s, nil
	}
	return s, s.split(ctx)
}

func failure(err error) error {
	return fault.New("FAILED_JDBC", "the database statement failed: %w", err)
}

func (s *Source) find(name string) (int, error) {
	if at := s.Schema.Index(name); at >= 0 {
		return at, nil
	}
	return 0, fault.New("UNRESOLVED_COLUMN",
		"the database query has no column %q; it has %s", name, strings.Join(s.Schema.Names(), ", "))
}

func (s *Source) wrap(columns, rest string) string { return selectFrom(s.query.SQL, columns, rest) }

// selectFrom selects from a query, which may end in a comment.
func selectFrom(query, columns, rest string) string {
	return "SELECT " + columns + " FROM (" + query + "\n) shoal_source" + rest
}

// split makes statements that between them cover every value once, including NULL and values outside the present range.
func (s *Source) split(ctx context.Context) error {
	at, err := s.find(s.query.SplitBy)
	if err != nil {
		return err
	}
	field := s.Schema[at]
	literal := func(x int64) string { return strconv.FormatInt(x, 10) }
	switch field.Type.Kind {
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
	case types.KindDate:
		literal = func(days int64) string { return "'" + string(text.AppendDate(nil, days)) + "'" }
	case types.KindTimestamp, types.KindTimestampNTZ:
		// Whole days keep their order in whatever zone the database reads them.
		literal = func(micros int64) string { return time.UnixMicro(micros).UTC().Format("'2006-01-02'") }
	default:
		return fault.New("DATATYPE_MISMATCH",
			"cannot split by %s, of type %s; it must be a whole number, a date or a timestamp", field.Name, field.Type)
	}
	name, bounds, err := s.rangeOf(ctx, field)
	if err != nil || bounds.IsNull(0) {
		return err
	}
	var cuts []string
	for part := uint64(1); part < uint64(s.query.Parts); part++ {
		high, low := bits.Mul64(uint64(bounds.Ints[1]-bounds.Ints[0]), part)
		step, _ := bits.Div64(high, low, uint64(s.query.Parts))
		cuts = append(cuts, literal(bounds.Ints[0]+int64(step)))
	}
	cuts = slices.Compact(cuts)
	if len(cuts) == 0 {
		return nil
	}
	s.statements = []string{s.wrap("*", fmt.Sprintf(" WHERE %[1]s < %[2]s OR %[1]s IS NULL", name, cuts[0]))}
	for i, cut := range cuts {
		condition := " WHERE " + name + " >= " + cut
		if i+1 < len(cuts) {
			condition += " AND " + name + " < " + cuts[i+1]
		}
		s.statements = append(s.statements, s.wrap("*", condition))
	}
	return nil
}

// rangeOf returns a column's quoted name, and its minimum and maximum. It tries
// the standard's double quotes first, and then MySQL's backticks.
func (s *Source) rangeOf(ctx context.Context, field types.Field) (name string, bounds *vector.Vector, first error) {
	for _, quote := range []string{`"`, "`"} {
		name, bounds = quote+strings.ReplaceAll(field.Name, quote, quote+quote)+quote, vector.New(field.Type, 0)
		cell := newCell(field, bounds)
		err := s.query.DB.QueryRowContext(ctx, s.wrap("MIN("+name+"), MAX("+name+")", ""), s.query.Args...).Scan(cell, cell)
		if err == nil {
			return name, bounds, nil
		}
		first = cmp.Or(first, err)
	}
	return "", nil, failure(first)
}

// Parts is how many statements the query has become.
func (s *Source) Parts() int { return len(s.statements) }

// Read passes one part's batches to emit, which borrows them. It waits its turn for a connection.
func (s *Source) Read(ctx context.Context, part int, emit func(*vector.Batch) error) error {
	select {
	case s.connections <- struct{}{}:
		defer func() { <-s.connections }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := s.query.DB.QueryContext(ctx, s.statements[part], s.query.Args...)
	if err != nil {
		return failure(err)
	}
	defer rows.Close()
	defer cancel() // It comes before Close, which would otherwise fetch all the rows that a LIMIT leaves unread.
	batch, cells := vector.NewBatch(s.Schema), make([]any, len(s.Schema))
	for i, f := range s.Schema {
		cells[i] = newCell(f, batch.Columns[i])
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return fault.From(err, "FAILED_JDBC")
		}
		batch.Len++
		if batch.Len == vector.BatchRows {
			if err := emit(batch); err != nil {
				return err
			}
			batch.Reset()
		}
	}
	if err := rows.Err(); err != nil {
		return failure(err)
	} else if batch.Len == 0 {
		return nil
	}
	return emit(batch)
}

package dataframe

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
)

// Frame describes a table of rows. It is immutable, and safe to share between goroutines.
//
// A Frame is lazy: each method returns a new frame with one more step, and nothing is read until an action, which is a
// method that takes a context. Each action analyzes and runs the frame afresh, so it sees the files as they are at
// that time. [Frame.Cache] keeps the rows instead.
type Frame struct {
	session   *Session
	query     *logical.Query
	err       error
	fromShell bool   // its errors name no line of Go
	text      string // the SQL that it was made from, if any
	written   *WriteReport
	cache     *query.Cache
	checked
}

// Err is the first error in how the frame was built. Names and types are checked only by an action.
func (f *Frame) Err() error {
	if f == nil || f.session == nil {
		return misuse("the frame was not made by a session")
	}
	return f.err
}

// Session is the session that made the frame.
func (f *Frame) Session() *Session { return f.session }

func (s *Session) failed(err error) *Frame { return &Frame{session: s, err: located(err, caller())} }

// from makes a frame of a clause that has no input.
func (s *Session) from(clause logical.Clause) *Frame {
	return &Frame{session: s, query: &logical.Query{Clause: clause, Site: caller()}}
}

// then applies a clause to f and any other inputs, unless one has an error or err is set.
func (f *Frame) then(clause logical.Clause, err error, others ...*Frame) *Frame {
	next := &Frame{query: &logical.Query{Clause: clause, Site: caller()}}
	if f != nil {
		next.session, next.text = f.session, f.text
	}
	for _, input := range append([]*Frame{f}, others...) {
		next.err = input.Err()
		if next.err != nil {
			return next
		}
		if input.session != f.session {
			err = misuse("the frames belong to different sessions")
		}
		next.query.Inputs = append(next.query.Inputs, input.query)
	}
	next.err = located(err, next.query.Site)
	return next
}

// step applies a method of package steps, unless f has an error or err is set. The method may look at f's columns, or
// run a query, at once. Only closing the session cancels that.
func (f *Frame) step(err error, build func(*session.Statement, *logical.Query) (*logical.Query, error)) *Frame {
	next := f.then(nil, err)
	if next.err != nil {
		return next
	}
	next.err = f.statement(f.session.lifetime, f.lookupOptions(), func(st *session.Statement) error {
		built, err := build(st, f.query)
		if err == nil {
			next.query.Clause, next.query.Inputs = built.Clause, built.Inputs
		}
		return err
	})
	return next
}

// Col refers to a column of this very frame, which tells apart the two sides of a join.
func (f *Frame) Col(name string) Column {
	return Col(name).changed(func(term *logical.Term) error {
		if err := f.Err(); err != nil {
			return err
		}
		term.Query = f.query
		return nil
	})
}

// As lets the frame's columns be named as "alias.column".
func (f *Frame) As(alias string) *Frame { return f.then(&logical.Alias{Name: alias}, nil) }

// Select computes the given columns.
func (f *Frame) Select(cols ...any) *Frame {
	items, err := terms(columns(cols))
	return f.then(&logical.Select{Items: items}, err)
}

// SelectExpr computes SQL expressions.
func (f *Frame) SelectExpr(exprs ...string) *Frame {
	cols := make([]Column, len(exprs))
	for i, text := range exprs {
		cols[i] = Expr(text)
	}
	return f.Select(cols)
}

// WithColumn adds a column, or replaces the one of that name.
func (f *Frame) WithColumn(name string, col any) *Frame {
	return f.WithColumns(map[string]Column{name: column(col)})
}

// WithColumns adds or replaces several columns at once. The new ones come in the order of their names.
func (f *Frame) WithColumns(cols map[string]Column) *Frame {
	names := slices.Sorted(maps.Keys(cols))
	exprs, err := terms(each(names, func(name string) Column { return cols[name] }))
	return f.then(&logical.WithColumns{Names: names, Terms: exprs}, err)
}

// WithColumnRenamed renames a column, if the frame has it.
func (f *Frame) WithColumnRenamed(from, to string) *Frame {
	return f.WithColumnsRenamed(map[string]string{from: to})
}

// WithColumnsRenamed renames those of the map's keys that are columns.
func (f *Frame) WithColumnsRenamed(names map[string]string) *Frame {
	if len(names) == 0 {
		return f
	}
	from := slices.Sorted(maps.Keys(names))
	return f.then(&logical.Rename{From: from, To: each(from, func(name string) string { return names[name] })}, nil)
}

// ToDF renames all columns, by position.
func (f *Frame) ToDF(names ...string) *Frame {
	return f.then(&logical.Rename{To: slices.Clone(names)}, nil)
}

// To gives the frame the columns of a schema (see [Reader.Schema]). It matches columns and fields by name, converts them
// as a write to a table does, and makes NULL those that the frame lacks.
func (f *Frame) To(schema any) *Frame {
	declared, err := schemaOf(schema)
	return f.then(&logical.Conform{Schema: declared}, err)
}

// Drop leaves out those of the columns that the frame has.
func (f *Frame) Drop(cols ...any) *Frame {
	dropped, err := terms(columns(cols))
	return f.then(&logical.Drop{Columns: dropped}, err)
}

// Filter keeps the rows for which a Column, or a string of SQL, is true.
func (f *Frame) Filter(condition any) *Frame {
	c := Lit(condition)
	if text, ok := condition.(string); ok {
		c = Expr(text)
	}
	_, err := terms([]Column{c})
	return f.then(&logical.Where{Condition: c.term}, err)
}

// Where is Filter.
func (f *Frame) Where(condition any) *Frame { return f.Filter(condition) }

// Distinct keeps one of each row.
func (f *Frame) Distinct() *Frame { return f.DropDuplicates() }

// DropDuplicates keeps one row for each value of the named columns, or of all. After OrderBy it keeps the first.
func (f *Frame) DropDuplicates(names ...string) *Frame {
	return f.then(&logical.DropDuplicates{Columns: slices.Clone(names)}, nil)
}

// OrderBy sorts the rows. A key ascends, with NULLs first, unless it is made with a method such as Desc.
func (f *Frame) OrderBy(keys ...any) *Frame { return f.sort(keys, false) }

// Sort is OrderBy.
func (f *Frame) Sort(keys ...any) *Frame { return f.sort(keys, false) }

// SortWithinPartitions sorts each partition by itself.
func (f *Frame) SortWithinPartitions(keys ...any) *Frame { return f.sort(keys, true) }

func (f *Frame) sort(keys []any, local bool) *Frame {
	order, err := terms(columns(keys))
	if err == nil && len(order) == 0 {
		err = misuse("a sort needs a key")
	}
	return f.then(&logical.OrderBy{Keys: order, Local: local}, err)
}

// Limit keeps the first n rows.
func (f *Frame) Limit(n int) *Frame { return f.then(&logical.Slice{Limit: Lit(n).term}, nil) }

// Offset skips the first n rows.
func (f *Frame) Offset(n int) *Frame { return f.then(&logical.Slice{Offset: Lit(n).term}, nil) }

// Transform is step(f), for keeping a chain of calls unbroken.
func (f *Frame) Transform(step func(*Frame) *Frame) *Frame {
	if step == nil {
		return f
	}
	return step(f)
}

// Scalar is the value of the frame's one column in its one row, or NULL if it has no row.
// Like Exists and IsIn it makes a subquery, which may use the columns of the frame that it is used on.
func (f *Frame) Scalar() Column { return f.subquery(logical.SubqueryTerm) }

// Exists is whether the frame has a row.
func (f *Frame) Exists() Column { return f.subquery(logical.ExistsTerm) }

func (f *Frame) subquery(kind logical.TermKind, args ...Column) Column {
	if err := f.Err(); err != nil {
		return Column{err: err}
	}
	return newColumn(logical.Term{Kind: kind, Query: f.query}, args...)
}

// Hint applies one of SQL's hints by name: broadcast, coalesce, repartition, repartition_by_range
// or rebalance. An unknown one does nothing.
func (f *Frame) Hint(name string, args ...any) *Frame {
	exprs, err := terms(columns(args))
	return f.then(&logical.Hint{Name: name, Args: exprs}, err)
}

// Broadcast has a join build its table on this frame.
func (f *Frame) Broadcast() *Frame { return f.Hint("broadcast") }

// Repartition distributes the rows over exactly n partitions, evenly or by the hash of the keys. A write that follows
// makes one file of each partition.
func (f *Frame) Repartition(n int, keys ...any) *Frame {
	return f.Hint("repartition", n, columns(keys))
}

// RepartitionBy brings rows with equal keys together, in as many partitions as their size calls for.
func (f *Frame) RepartitionBy(keys ...any) *Frame { return f.Hint("repartition", keys...) }

// RepartitionByID puts each row into the one of n partitions that an integer column names, modulo n. NULL names the first.
func (f *Frame) RepartitionByID(n int, id any) *Frame {
	return f.Hint("repartition_by_id", n, columns([]any{id}))
}

// RepartitionByRange splits the rows into n ranges of the keys, or for 0 into as many as their size calls for.
func (f *Frame) RepartitionByRange(n int, keys ...any) *Frame {
	if n == 0 {
		return f.Hint("repartition_by_range", keys...)
	}
	return f.Hint("repartition_by_range", n, columns(keys))
}

// Rebalance makes partitions of even size, keeping equal keys together where they fit.
func (f *Frame) Rebalance(keys ...any) *Frame { return f.Hint("rebalance", keys...) }

// Coalesce merges the partitions into at most n, and keeps the rows' order.
func (f *Frame) Coalesce(n int) *Frame { return f.Hint("coalesce", n) }

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

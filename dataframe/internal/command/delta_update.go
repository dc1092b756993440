package command

import (
	"context"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/deltafiles"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/delta"
)

func deleteRows(st *catalog.Statement, s *sql.Delete) (Result, error) {
	a, err := deltaChange{operation: "DELETE", prepare: func(a *attempt) error { return a.delete(s.Target, s.Where) }}.runOn(st, s.Table)
	if err != nil {
		return Result{}, err
	}
	return a.counts([]string{"num_affected_rows", "numDeletedRows"}), nil
}

// selection is the target's rows that pass a condition.
type selection struct {
	scope     *logical.Scope
	condition *logical.Expr
	rows      *logical.Node
	whole     bool // they are all the rows of their files
}

func (r *rewrite) where(term *logical.Term) (s selection, err error) {
	if s.scope, err = analyzer.Analyze(r.st, r.target()); err != nil {
		return s, err
	}
	if s.condition, err = condition(r.st, term, s.scope); err != nil {
		return s, err
	}
	if s.rows = s.scope.Plan; s.condition != nil {
		s.rows = logical.Over(s.rows, &logical.Filter{Condition: s.condition})
	}
	s.whole, r.Parameters["predicate"] = r.choose(s.rows.Columns, s.condition), spellExpr(s.condition)
	return s, nil
}

func (a *attempt) delete(target sql.Target, where *logical.Term) error {
	r := a.newRewrite(target)
	doomed, err := r.where(where)
	if err != nil {
		return err
	}
	if doomed.whole {
		return a.removeWhole(r.files)
	}
	if err = a.checkRewritable(); err == nil {
		err = r.open(doomed.rows)
	}
	if err != nil || len(r.files) == 0 {
		return err
	}
	if a.Metrics["numDeletedRows"], err = r.markAll(doomed.rows); err != nil {
		return err
	}
	a.Metrics["numCopiedRows"], err = r.finish(nil)
	return err
}

// removeWhole reads only the footers of files whose rows the log does not count.
func (a *attempt) removeWhole(files []*delta.File) error {
	if err := a.Base.CheckRemovable(); err != nil {
		return err
	}
	var uncounted []*delta.File
	for _, f := range files {
		rows, known := f.Rows()
		if a.Metrics["numDeletedRows"] += rows; !known {
			uncounted = append(uncounted, f)
		}
	}
	if a.Remove = files; uncounted == nil {
		return nil
	}
	scan, err := a.scanOf(uncounted)
	if err != nil {
		return err
	}
	report, err := query.Run(a.st, logical.NewProject(scan.Node(), nil, nil), nil)
	if err == nil {
		a.Metrics["numDeletedRows"] += report.Rows
	}
	return err
}

func update(st *catalog.Statement, s *sql.Update) (Result, error) {
	a, err := deltaChange{operation: "UPDATE", prepare: func(a *attempt) error { return a.update(s) }}.runOn(st, s.Table)
	if err != nil {
		return Result{}, err
	}
	return a.counts([]string{"num_affected_rows", "numUpdatedRows"}), nil
}

func (a *attempt) update(s *sql.Update) error {
	if err := a.checkRewritable(); err != nil {
		return err
	}
	r := a.newRewrite(s.Target)
	chosen, err := r.where(s.Where)
	if err != nil {
		return err
	}
	values, err := r.newValues(s.Set, chosen.scope, chosen.rows.Columns)
	if err != nil {
		return err
	}
	where, schema := positions(chosen.rows.Columns), a.definition().Columns.Schema()
	changed := logical.NewProject(chosen.rows, append(logical.NewColumns(schema), where...), append(values, where...))
	if err := r.open(changed); err != nil {
		return err
	}
	// Finding the rows again is cheaper than keeping them, but needs a condition that picks the same ones.
	if chosen.condition != nil && !deltafiles.IsRepeatable(a.st.Functions, chosen.condition) {
		var release func()
		changed, release = computedOnce(a.st, changed)
		defer release()
	}
	if a.Metrics["numUpdatedRows"], err = r.markAll(changed); err != nil || a.Metrics["numUpdatedRows"] == 0 {
		return err
	}
	if len(a.commit.Expectations) > 0 {
		return fault.Unsupported("an expectation on an UPDATE, unlike a MERGE,")
	}
	a.Metrics["numCopiedRows"], err = r.finish(firstColumns(changed, len(schema)))
	return err
}

func firstColumns(n *logical.Node, count int) *logical.Node {
	return logical.NewProject(n, n.Columns[:count:count], n.Columns[:count:count])
}

// computedOnce gives a plan whose rows are kept, on disk if need be, from its first run until release.
func computedOnce(st *catalog.Statement, n *logical.Node) (kept *logical.Node, release func()) {
	cache := query.NewCache(func(_ context.Context, emit func(*vector.Batch) error) error {
		_, err := query.Run(st, n, emit)
		return err
	})
	return &logical.Node{Op: cache, Columns: logical.NewColumns(n.Schema())}, cache.Clear
}

// newValues gives each of the table's columns its value after some assignments. old has their present
// values, or is nil for a new row.
func (r *rewrite) newValues(set []sql.Assignment, scope *logical.Scope, old []*logical.Expr) ([]*logical.Expr, error) {
	columns := r.definition().Columns
	byColumn := make([][]sql.Assignment, len(columns))
	for _, assignment := range set {
		assignment.Column = r.unqualified(assignment.Column)
		if _, err := columns.Find(assignment.Column...); err != nil {
			return nil, err
		}
		i := columns.Index(assignment.Column[0])
		byColumn[i] = append(byColumn[i], assignment)
	}
	values := make([]*logical.Expr, len(columns))
	for i, c := range columns {
		before := logical.NewNull(c.Field().Type)
		if old != nil {
			before = old[i]
		} else if byColumn[i] == nil {
			byColumn[i] = []sql.Assignment{{Column: []string{c.Name}, Value: logical.Named("default")}}
		}
		var err error
		if values[i], err = r.newValue(c, 1, byColumn[i], scope, before); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// unqualified takes the table's name off the path of an assigned column.
func (r *rewrite) unqualified(path []string) []string {
	if _, err := r.definition().Columns.Find(path...); err != nil && len(path) > 1 && strings.EqualFold(path[0], r.name) {
		return path[1:]
	}
	return path
}

// newValue applies the assignments whose first depth names lead to c.
func (r *rewrite) newValue(c *delta.Column, depth int, set []sql.Assignment, scope *logical.Scope, before *logical.Expr) (*logical.Expr, error) {
	whole := slices.IndexFunc(set, func(s sql.Assignment) bool { return len(s.Column) == depth })
	switch {
	case len(set) == 0:
		return before, nil
	case whole >= 0 && len(set) > 1:
		return nil, fault.New("DELTA_CONFLICT_SET_COLUMN", "the column %q is given more than one value", strings.Join(set[whole].Column, "."))
	case whole >= 0:
		return r.assigned(c, set[0].Value, scope)
	case c.Type.Kind != types.KindStruct:
		return nil, fault.New("DELTA_UNSUPPORTED_FIELD_UPDATE_NON_STRUCT", "only the fields of a struct can be set, and %q is not one", c.Name)
	}
	var parts []*logical.Expr
	for i, child := range c.Children {
		own := slices.DeleteFunc(slices.Clone(set), func(s sql.Assignment) bool { return !strings.EqualFold(s.Column[depth], child.Name) })
		field := &logical.Expr{Kind: logical.Field, Type: child.Field().Type, Name: child.Name, Index: i, Args: []*logical.Expr{before}}
		value, err := r.newValue(child, depth+1, own, scope, field)
		if err != nil {
			return nil, err
		}
		parts = append(parts, value)
	}
	return analyzer.Struct(r.st, c.Children.Schema().Names(), parts)
}

func (r *rewrite) assigned(c *delta.Column, term *logical.Term, scope *logical.Scope) (_ *logical.Expr, err error) {
	if term.Kind == logical.NameTerm && len(term.Path) == 1 && strings.EqualFold(term.Path[0], "default") &&
		(term.Site.Line == 0 || scope.Plan.Schema().Index("default") < 0) {
		if term, err = columnDefault(c); err != nil {
			return nil, err
		}
	}
	value, err := analyzer.Expr(r.st, term, scope)
	if err != nil {
		return nil, err
	}
	return r.converted(c, value)
}

// converted is assign, but reads a string as the column's type, as Delta does, and takes a struct with other names by position.
func (r *rewrite) converted(c *delta.Column, value *logical.Expr) (*logical.Expr, error) {
	field := c.Field()
	if value.Type.Kind == types.KindString && !field.Type.IsNested() && field.Type.Kind != types.KindString {
		return &logical.Expr{Kind: logical.Cast, Name: "cast", Type: field.Type, Args: []*logical.Expr{value}}, nil
	}
	if value.Type.Kind == types.KindStruct && !slices.ContainsFunc(value.Type.Fields, func(f types.Field) bool { return c.Children.Index(f.Name) >= 0 }) {
		return analyzer.Store(r.st, value, field, false)
	}
	return assign(r.st, value, c)
}

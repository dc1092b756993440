package dml

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// constraint is a condition that every new row must make true. NULL counts as a violation.
type constraint struct {
	holds   *logical.Term
	class   string // of the error
	message string
	stored  bool // the table had it before this statement
}

func (c constraint) resolve(st *session.Statement, scope *logical.Scope) (*logical.Expr, error) {
	if !c.stored {
		return resolveCondition(st, c.holds, scope)
	}
	holds, err := analyzer.StoredExpr(st, c.holds, scope)
	if err != nil {
		return nil, err
	}
	return asCondition(holds)
}

// constraintsOf lists a table's generated columns, its NOT NULL columns and its CHECK constraints.
func constraintsOf(d *table.Definition) ([]constraint, error) {
	constraints, err := generationConstraints(d.Columns)
	if err != nil {
		return nil, err
	}
	for _, field := range d.Columns.Declared() {
		constraints = append(constraints, notNullConstraints(field, logical.Named(field.Name), field.Name)...)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Constraints)) {
		holds, err := sql.ParseExpr(d.Constraints[name])
		if err != nil {
			return nil, fault.New("DELTA_INVALID_CONSTRAINT", "cannot check the constraint %s: %w", name, err)
		}
		message := fmt.Sprintf("a row violates the CHECK constraint %s (%s)", name, d.Constraints[name])
		constraints = append(constraints, constraint{
			holds: holds, class: "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES", message: message, stored: true,
		})
	}
	return constraints, nil
}

// notNullConstraints covers a value and its parts. A part may be missing where the value itself is NULL.
func notNullConstraints(field types.Field, value *logical.Term, name string) (constraints []constraint) {
	if field.NotNull {
		constraints = append(constraints, constraint{
			holds:   logical.Apply("isnotnull", value),
			class:   "DELTA_NOT_NULL_CONSTRAINT_VIOLATED",
			message: "a row violates the NOT NULL constraint of the column " + name,
		})
	}
	isStruct := field.Type.Kind == types.KindStruct
	for i, child := range field.Type.Fields {
		childName := name + "." + child.Name
		// The items of an array or a map are checked by a lambda, whose parameter has the child's name.
		part, items := logical.Named(childName), value
		if isStruct {
			part = fieldTerm(value, child.Name)
		} else if field.Type.Kind == types.KindMap {
			items = logical.Apply([]string{"map_keys", "map_values"}[i], value)
		}
		for _, c := range notNullConstraints(child, part, childName) {
			if !isStruct {
				c.holds = logical.Apply("forall", items, lambdaTerm(part.Path, c.holds))
			}
			c.holds = logical.Apply("or", logical.Apply("isnull", value), c.holds)
			constraints = append(constraints, c)
		}
	}
	return constraints
}

// enforce returns a plan with the same rows, which fails at the first that violates a constraint.
func enforce(st *session.Statement, rows *logical.Node, constraints []constraint) (*logical.Node, error) {
	if len(constraints) == 0 {
		return rows, nil
	}
	var checks []*logical.Expr
	scope := logical.ScopeOver(rows)
	for _, c := range constraints {
		holds, err := c.resolve(st, scope)
		if err != nil {
			return nil, err
		} else if !holds.IsDeterministic(st.Functions) || holds.CallsGoFunction(st.Functions) {
			return nil, fault.New("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED",
				"a constraint or a REPLACE WHERE cannot use a subquery, a random function or a Go function")
		}
		raise, err := analyzer.Expr(st, c.violation(rows.Columns, logical.SetOf(holds)), scope)
		if err != nil {
			return nil, err
		}
		checks = append(checks, &logical.Expr{Kind: logical.Or, Type: types.Boolean, Args: []*logical.Expr{holds, raise}})
	}
	return logical.Over(rows, &logical.Filter{Condition: logical.NewAnd(checks...)}), nil
}

// violation is a term that raises the constraint's error, with the values of the columns that it uses.
func (c constraint) violation(columns []*logical.Expr, used logical.ColumnSet) *logical.Term {
	const longestValue = 100
	message := []*logical.Term{textTerm(c.message)}
	for _, column := range columns {
		if used[column.ID] {
			value := logical.Apply("left", logical.Named(column.Name).CastTo(types.String), intTerm(longestValue))
			message = append(message, textTerm("; "+column.Name+" is "), logical.Apply("coalesce", value, textTerm("NULL")))
		}
	}
	return logical.Apply("raise_class", textTerm(c.class), logical.Apply("concat", message...)).CastTo(types.Boolean)
}

// checked enforces the table's own lengths and constraints, and any more, on rows that have the table's columns.
func (c Change) checked(rows *logical.Node, more ...constraint) (*logical.Node, error) {
	definition := c.tx.Definition()
	constraints, err := constraintsOf(definition)
	if err != nil {
		return nil, err
	}
	rows, err = EnforceLengths(c.st, rows, definition.Columns.Declared())
	if err != nil {
		return nil, err
	}
	return enforce(c.st, rows, append(constraints, more...))
}

// CheckConstraintsResolve fails if one of the table's constraints uses a column that the table no longer has.
func (c Change) CheckConstraintsResolve() error {
	constraints, err := constraintsOf(c.tx.Definition())
	if err != nil {
		return err
	}
	if _, err := enforce(c.st, table.NewScan(c.tx).Node(), constraints); err != nil {
		return fault.New("DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE",
			"a CHECK constraint or a generated column uses the column; drop that first: %w", err)
	}
	return nil
}

// CheckConstraintsAreValid fails if a CHECK constraint of a new table could never be checked.
func (c Change) CheckConstraintsAreValid() error {
	constraints, err := constraintsOf(&table.Definition{Constraints: c.tx.Definition().Constraints})
	if err == nil {
		_, err = enforce(c.st, table.NewScan(c.tx).Node(), constraints)
	}
	return err
}

// CheckNewConstraints checks the present rows against the constraints that the table has gained since
// an earlier definition. The commit then conflicts with any rows that are added meanwhile.
func (c Change) CheckNewConstraints(before *table.Definition) error {
	defer c.st.EnterDefinition()()
	constraints, err := constraintsOf(c.tx.Definition())
	if err != nil {
		return err
	}
	earlier, _ := constraintsOf(before) // One that cannot be parsed may be the one that is being dropped.
	constraints = slices.DeleteFunc(constraints, func(now constraint) bool {
		return slices.ContainsFunc(earlier, func(old constraint) bool { return old.message == now.message })
	})
	if len(constraints) == 0 {
		return nil
	}
	for i := range constraints {
		constraints[i].stored = false
	}
	c.tx.DependOn(nil)
	files, err := c.tx.Files(nil)
	if err != nil {
		return err
	}
	scan, err := table.ScanOf(c.tx, files)
	if err != nil {
		return err
	}
	checked, err := enforce(c.st, scan.Node(), constraints)
	if err != nil {
		return err
	}
	_, err = query.Run(c.st, logical.NewProject(checked, nil, nil), nil)
	return err
}

// checkExpectations applies the statement's expectations to the rows that it writes, which they may call by an alias.
// An aggregate that is NULL passes only if there are no rows.
func (c Change) checkExpectations(rows *logical.Node, alias string) error {
	expectations := c.st.Commit.Expectations
	if len(expectations) == 0 {
		return nil
	}
	items := []*logical.Term{logical.Apply("count", &logical.Term{Kind: logical.StarTerm})}
	for _, e := range expectations {
		items = append(items, e.Condition)
	}
	verdicts, err := analyzeOver(c.st, rows, func(input *logical.Query) *logical.Query {
		return logical.NewQuery(&logical.Select{Items: items}, logical.NewQuery(&logical.Alias{Name: alias}, input))
	})
	if err != nil {
		return err
	}
	for i, e := range expectations {
		if len(verdicts.Columns) != len(items) || verdicts.Columns[i+1].Type.Kind != types.KindBoolean {
			return fault.New("DATATYPE_MISMATCH", "the expectation %q must be one boolean aggregate, such as count(*) > 0", e.Name)
		}
	}
	_, err = query.Run(c.st, verdicts, func(batch *vector.Batch) error {
		count := batch.Columns[0].Value(0).Int
		var unmet []string
		for i, e := range expectations {
			if verdict := batch.Columns[i+1].Value(0); verdict.Null && count > 0 || !verdict.Null && verdict.Int == 0 {
				unmet = append(unmet, strconv.Quote(e.Name))
			}
		}
		if unmet == nil {
			return nil
		}
		return fault.New("EXPECTATION_FAILED",
			"the %d rows to be written fail the expectation %s; nothing was changed", count, strings.Join(unmet, " and "))
	})
	return err
}

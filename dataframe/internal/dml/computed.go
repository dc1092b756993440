package dml

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A table computes two kinds of columns where a write leaves them out: generated columns, from the row's other
// columns, and identity columns, from a counter. A generated value that a write gives is checked like a constraint.

// omission says where rows leave out a computed column. It is a condition on them, or nil if they never do.
type omission func(column *table.Column) *logical.Expr

// omittedUnless is the omission of a write that treats all its rows alike.
func omittedUnless(isGiven func(*table.Column) bool) omission {
	return func(column *table.Column) *logical.Expr {
		if isGiven(column) {
			return nil
		}
		return logical.NewBool(true)
	}
}

// withValues puts computed values into rows, which begin with the table's columns. values is by position, and may hold nil.
func withValues(rows *logical.Node, columns table.Columns, values []*logical.Expr, omitted omission) *logical.Node {
	if !slices.ContainsFunc(values, func(value *logical.Expr) bool { return value != nil }) {
		return rows
	}
	outputs, exprs := slices.Clone(rows.Columns), slices.Clone(rows.Columns)
	for i, value := range values {
		if value != nil {
			outputs[i] = logical.NewColumn(columns[i].Name, columns[i].Type)
			exprs[i] = logical.NewCase(omitted(columns[i]), value, rows.Columns[i])
		}
	}
	return logical.NewProject(rows, outputs, exprs)
}

// generate computes the generated columns that rows leave out.
func (c Change) generate(rows *logical.Node, omitted omission) (_ *logical.Node, err error) {
	columns := c.tx.Definition().Columns
	row := logical.MarkChars(rows.Columns[:len(columns)], columns.Declared(), true) // The rows have not been padded yet.
	values := make([]*logical.Expr, len(columns))
	for i, column := range columns {
		if column.Generated != "" && omitted(column) != nil {
			if values[i], err = generatedValue(c.st, column, row); err != nil {
				return nil, err
			}
		}
	}
	return withValues(rows, columns, values, omitted), nil
}

func generationTerm(column *table.Column) (*logical.Term, error) {
	term, err := sql.ParseExpr(column.Generated)
	if err != nil {
		return nil, fault.New("DELTA_UNSUPPORTED_EXPRESSION_GENERATED_COLUMN", "cannot compute the column %q: %w", column.Name, err)
	}
	return term, nil
}

func generatedValue(st *session.Statement, column *table.Column, row []*logical.Expr) (*logical.Expr, error) {
	term, err := generationTerm(column)
	if err != nil {
		return nil, err
	}
	return analyzer.StoredExpr(st, term.CastTo(column.Type), logical.ScopeOver(&logical.Node{Columns: row}))
}

// generationConstraints hold each generated column to its expression.
func generationConstraints(columns table.Columns) (constraints []constraint, err error) {
	for _, column := range columns {
		if column.Generated == "" {
			continue
		}
		term, err := generationTerm(column)
		if err != nil {
			return nil, err
		}
		constraints = append(constraints, constraint{
			holds:   logical.Apply("<=>", logical.Named(column.Name), analyzer.Padded(term.CastTo(column.Type), column.Declared)),
			class:   "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES",
			message: "a row violates the constraint that " + column.Name + " is generated as (" + column.Generated + ")",
			stored:  true,
		})
	}
	return constraints, nil
}

// GenerationInputs checks the table's generated columns, and returns the names of the columns that they are computed from.
func (c Change) GenerationInputs() (inputs []string, err error) {
	defer c.st.EnterDefinition()()
	columns := c.tx.Definition().Columns
	row := logical.NewColumns(columns.Schema())
	for _, column := range columns {
		if column.Generated == "" {
			continue
		}
		term, err := generationTerm(column)
		if err != nil {
			return nil, err
		}
		value, err := analyzer.Expr(c.st, term, logical.ScopeOver(&logical.Node{Columns: row}))
		if err == nil {
			err = c.checkGeneration(column, value)
		}
		if err != nil {
			return nil, err
		}
		used := logical.SetOf(value)
		for i, input := range columns {
			if used[row[i].ID] && input.Generated != "" {
				return nil, fault.New("DELTA_INVALID_GENERATED_COLUMN_REFERENCES",
					"the generated column %q cannot use %q, which is generated too", column.Name, input.Name)
			} else if used[row[i].ID] {
				inputs = append(inputs, input.Name)
			}
		}
	}
	return inputs, nil
}

func (c Change) checkGeneration(column *table.Column, value *logical.Expr) error {
	env := c.st.Functions
	readsClock := func(e *logical.Expr) bool {
		return e.Kind == logical.Call && len(e.Args) == 0 && env.Lookup(e.Name).Clock
	}
	if !value.IsDeterministic(env) || value.CallsGoFunction(env) || value.Contains(readsClock) {
		return fault.New("DELTA_NON_DETERMINISTIC_EXPRESSION_IN_GENERATED_COLUMN",
			"the generated column %q cannot use a subquery, the clock, a random function or a Go function", column.Name)
	}
	if !isLossless(value.Type, column.Type) {
		return fault.New("DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH",
			"the column %q is %s, but its expression gives %s; cast it", column.Name, column.Type, value.Type)
	}
	return nil
}

// checkGivenIdentity refuses a value for a column that is GENERATED ALWAYS AS IDENTITY, and any update of an identity column.
func checkGivenIdentity(column *table.Column, isUpdate bool) error {
	switch {
	case column.Identity == nil:
	case isUpdate:
		return fault.New("DELTA_IDENTITY_COLUMNS_UPDATE_NOT_SUPPORTED", "the identity column %q cannot be updated", column.Name)
	case !column.Identity.AllowsValues:
		return fault.New("DELTA_IDENTITY_COLUMNS_EXPLICIT_INSERT_NOT_SUPPORTED",
			"the column %q is GENERATED ALWAYS AS IDENTITY, so it takes no value; leave it out", column.Name)
	}
	return nil
}

// compute fills in both kinds of columns. isNew is a condition in SQL for the rows that are inserted.
// Once the plan has run, the caller must pass the number of those rows to done.
func (c Change) compute(rows *logical.Node, omitted omission, isNew string) (_ *logical.Node, done func(int64) error, err error) {
	columns := c.tx.Definition().Columns
	sequencer, _ := c.tx.(table.Sequencer)
	firsts := map[*table.Column]int64{}
	for _, column := range columns {
		if column.Identity != nil && omitted(column) != nil {
			if firsts[column], err = sequencer.NextIdentity(column.Name); err != nil {
				return nil, nil, err
			}
		}
	}
	if len(firsts) > 0 {
		if rows, err = c.withIdentities(rows, columns, firsts, omitted, isNew); err != nil {
			return nil, nil, err
		}
	}
	done = func(count int64) (err error) {
		for column, first := range firsts {
			err = cmp.Or(err, sequencer.UseIdentities(column.Name, first, count))
		}
		return err
	}
	rows, err = c.generate(rows, omitted)
	return rows, done, err
}

// withIdentities counts the new rows in the order in which they come, so that their values have no gaps.
// A window does that in parallel, as it sorts the rows into ranges.
func (c Change) withIdentities(
	rows *logical.Node, columns table.Columns, firsts map[*table.Column]int64, omitted omission, isNew string,
) (*logical.Node, error) {
	before, err := sql.ParseExpr("count(CASE WHEN " + isNew + " THEN 1 END) OVER (ORDER BY __shoal_order ROWS UNBOUNDED PRECEDING) - 1")
	if err != nil {
		return nil, err
	}
	with := func(name string, term *logical.Term, input *logical.Query) *logical.Query {
		return logical.NewQuery(&logical.WithColumns{Names: []string{name}, Terms: []*logical.Term{term}}, input)
	}
	counted, err := analyzeOver(c.st, rows, func(input *logical.Query) *logical.Query {
		return with("__shoal_before", before, with("__shoal_order", logical.Apply("monotonically_increasing_id"), input))
	})
	if err != nil {
		return nil, err
	}
	// The rows get their own columns back, since the omissions refer to those.
	width := len(rows.Columns)
	count := counted.Columns[len(counted.Columns)-1]
	counted = logical.NewProject(counted, append(slices.Clip(rows.Columns), count), append(slices.Clip(counted.Columns[:width]), count))
	long := func(n int64) *logical.Expr { return logical.NewLiteral(types.Long, vector.Value{Int: n}) }
	values := make([]*logical.Expr, len(columns))
	for i, column := range columns {
		if first, isOmitted := firsts[column]; isOmitted {
			values[i] = logical.NewCall("+", types.Long, long(first), logical.NewCall("*", types.Long, count, long(column.Identity.Step)))
		}
	}
	numbered := withValues(counted, columns, values, omitted)
	return logical.NewProject(numbered, numbered.Columns[:width], numbered.Columns[:width]), nil
}

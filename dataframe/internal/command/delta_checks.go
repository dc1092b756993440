package command

import (
	"fmt"
	"maps"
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

// rule is something that every new row must make true.
type rule struct {
	holds            *logical.Term
	class, complaint string
}

// rulesOf lists a table's NOT NULL columns and constraints.
func rulesOf(d *delta.Definition) ([]rule, error) {
	var rules []rule
	for _, c := range d.Columns {
		rules = append(rules, notNullRules(c, logical.Named(c.Name), c.Name)...)
	}
	constraints := d.Constraints()
	for _, name := range slices.Sorted(maps.Keys(constraints)) {
		holds, err := sql.ParseExpr(constraints[name])
		if err != nil {
			return nil, fault.New("DELTA_INVALID_CONSTRAINT", "cannot check the constraint %s: %w", name, err)
		}
		rules = append(rules, rule{holds, "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES", fmt.Sprintf("a row violates the CHECK constraint %s (%s)", name, constraints[name])})
	}
	return rules, nil
}

// notNullRules covers a value and its parts, which may be missing where the value itself is NULL.
func notNullRules(c *delta.Column, value *logical.Term, name string) (rules []rule) {
	if c.NotNull {
		rules = append(rules, rule{logical.Apply("isnotnull", value), "DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "a row violates the NOT NULL constraint of the column " + name})
	}
	for i, child := range c.Children {
		name := name + "." + child.Name
		part, all := &logical.Term{Kind: logical.FieldTerm, Name: child.Name, Args: []*logical.Term{value}}, value
		if c.Type.Kind != types.KindStruct {
			part = logical.Named(name)
		}
		if c.Type.Kind == types.KindMap {
			all = logical.Apply([]string{"map_keys", "map_values"}[i], value)
		}
		for _, r := range notNullRules(child, part, name) {
			if c.Type.Kind != types.KindStruct {
				r.holds = logical.Apply("forall", all, &logical.Term{Kind: logical.LambdaTerm, Path: part.Path, Args: []*logical.Term{r.holds}})
			}
			r.holds = logical.Apply("or", logical.Apply("isnull", value), r.holds)
			rules = append(rules, r)
		}
	}
	return rules
}

// enforce makes rows with the table's columns fail at the first that breaks a rule. NULL counts as broken.
func enforce(st *catalog.Statement, rows *logical.Node, rules []rule) (*logical.Node, error) {
	var checks []*logical.Expr
	scope := scopeOver(rows)
	for _, r := range rules {
		holds, err := condition(st, r.holds, scope)
		if err != nil {
			return nil, err
		} else if !deltafiles.IsRepeatable(st.Functions, holds) {
			return nil, fault.New("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED", "a constraint or a REPLACE WHERE cannot use a subquery, a random function or a Go function")
		}
		message := []*logical.Term{textTerm(r.complaint)}
		used := logical.SetOf(holds)
		for _, column := range rows.Columns {
			if used[column.ID] {
				value := logical.Apply("left", logical.Named(column.Name).CastTo(types.String), logical.Constant(types.Int, vector.Value{Int: 100}))
				message = append(message, textTerm("; "+column.Name+" is "), logical.Apply("coalesce", value, textTerm("NULL")))
			}
		}
		raise, err := analyzer.Expr(st, logical.Apply("raise_class", textTerm(r.class), logical.Apply("concat", message...)).CastTo(types.Boolean), scope)
		if err != nil {
			return nil, err
		}
		checks = append(checks, &logical.Expr{Kind: logical.Or, Type: types.Boolean, Args: []*logical.Expr{holds, raise}})
	}
	if checks == nil {
		return rows, nil
	}
	return logical.Over(rows, &logical.Filter{Condition: logical.NewAnd(checks...)}), nil
}

// checked is enforce with the table's own lengths and rules, and any more.
func (a *attempt) checked(rows *logical.Node, more ...rule) (*logical.Node, error) {
	rules, err := rulesOf(a.definition())
	if err == nil {
		rows, err = withinLengths(a.st, rows, declaredFields(a.definition().Columns))
	}
	if err != nil {
		return nil, err
	}
	return enforce(a.st, rows, append(rules, more...))
}

// expect is the quality gate over the rows that the statement writes. An aggregate that is NULL passes only if there are none.
func (a *attempt) expect(rows *logical.Query) error {
	expectations := a.commit.Expectations
	if len(expectations) == 0 {
		return nil
	}
	items := []*logical.Term{logical.Apply("count", &logical.Term{Kind: logical.StarTerm})}
	for _, e := range expectations {
		items = append(items, e.Condition)
	}
	verdicts, err := analyze(a.st, logical.NewQuery(&logical.Select{Items: items}, rows))
	if err != nil {
		return err
	}
	for i, e := range expectations {
		if len(verdicts.Columns) != len(items) || verdicts.Columns[i+1].Type.Kind != types.KindBoolean {
			return fault.New("DATATYPE_MISMATCH", "the expectation %q must be one boolean aggregate, such as count(*) > 0", e.Name)
		}
	}
	_, err = query.Run(a.st, verdicts, func(batch *vector.Batch) error {
		count := batch.Columns[0].Value(0).Int
		var unmet []string
		for i, e := range expectations {
			if verdict := batch.Columns[i+1].Value(0); verdict.Null && count > 0 || !verdict.Null && verdict.Int == 0 {
				unmet = append(unmet, fmt.Sprintf("%q", e.Name))
			}
		}
		if unmet != nil {
			return fault.New("EXPECTATION_FAILED", "the %d rows to be written fail the expectation %s; nothing was changed", count, strings.Join(unmet, " and "))
		}
		return nil
	})
	return err
}

func (a *attempt) expectOfFiles(files []*delta.File) error {
	if len(a.commit.Expectations) == 0 {
		return nil
	}
	scan, err := a.scanOf(files)
	if err != nil {
		return err
	}
	return a.expect(scan.Query())
}

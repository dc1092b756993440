package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func declareVariables(st *session.Statement, s *sql.DeclareVariable) error {
	initial := cmp.Or(s.Default, logical.Constant(types.Null, vector.Null))
	if s.Type != nil {
		initial = initial.CastTo(*s.Type)
	}
	resolved, err := analyzer.Expr(st, initial, nil)
	if err != nil {
		return err
	} else if resolved.Contains((*logical.Expr).IsSubquery) {
		return fault.New("INVALID_DEFAULT_VALUE", "the default of a variable cannot have a subquery; assign that with SET VAR")
	}
	values, err := computeTerms(st, initial)
	if err != nil {
		return err
	}
	var variables []*logical.SessionVariable
	for _, path := range s.Names {
		name, err := variableName(path)
		if err != nil {
			return err
		}
		isDeclared := st.SessionVariables()[strings.ToLower(name)] != nil
		if isDeclared && !s.Replace || hasVariable(variables, name) {
			return fault.New("VARIABLE_ALREADY_EXISTS", "there is already a variable %q; use DECLARE OR REPLACE to change it", name)
		}
		variables = append(variables, &logical.SessionVariable{Name: name, Value: values[0], Default: initial})
	}
	st.Session.StoreVariables(variables)
	return nil
}

func hasVariable(variables []*logical.SessionVariable, name string) bool {
	return slices.ContainsFunc(variables, func(v *logical.SessionVariable) bool { return strings.EqualFold(v.Name, name) })
}

// variableName is a variable's name without its qualifier.
func variableName(path []string) (string, error) {
	name := logical.CutVariableQualifier(path)
	if len(name) > 1 {
		return "", fault.New("UNRESOLVED_VARIABLE",
			"%q cannot name a variable, whose only qualifiers are session and system.session", strings.Join(path, "."))
	}
	return name[0], nil
}

func dropVariable(st *session.Statement, s *sql.DropVariable) error {
	name, err := variableName(s.Name)
	if err != nil {
		return err
	}
	if st.SessionVariables()[strings.ToLower(name)] == nil && !s.IfExists {
		return fault.New("VARIABLE_NOT_FOUND", "no variable %q", name)
	}
	st.Session.DropSessionVariable(name)
	return nil
}

// assignVariables carries out SET VAR. All the values are computed before any variable changes.
func assignVariables(st *session.Statement, s *sql.SetVariable) error {
	targets, err := findTargets(st, s.Names)
	if err != nil {
		return err
	}
	source := s.Query
	if source == nil {
		terms := make([]*logical.Term, len(targets))
		for i, target := range targets {
			terms[i] = cmp.Or(s.Values[i], target.Default)
		}
		source = selectTerms(terms)
	}
	rows, err := analyzer.Plan(st, source)
	if err != nil {
		return err
	}
	return assignRow(st, targets, rows)
}

// findTargets looks up the variables that a statement assigns.
func findTargets(st *session.Statement, paths [][]string) (targets []*logical.SessionVariable, err error) {
	declared := st.SessionVariables()
	for _, path := range paths {
		name, err := variableName(path)
		if err != nil {
			return nil, err
		}
		target := declared[strings.ToLower(name)]
		if target == nil {
			hint := fault.DidYouMean(name, slices.Sorted(maps.Keys(declared)))
			return nil, fault.New("UNRESOLVED_VARIABLE", "no variable %q%s Make it with DECLARE.", name, hint)
		} else if hasVariable(targets, name) {
			return nil, fault.New("DUPLICATE_ASSIGNMENTS", "the variable %q is assigned twice", name)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// assignRow casts the one row of a plan to the types of the variables, and stores it in them.
func assignRow(st *session.Statement, targets []*logical.SessionVariable, rows *logical.Node) error {
	if len(rows.Columns) != len(targets) {
		return fault.New("ASSIGNMENT_ARITY_MISMATCH", "%d variables cannot take %d values", len(targets), len(rows.Columns))
	}
	values, err := onlyRow(st, rows)
	if err != nil {
		return err
	}
	assigned := make([]*logical.SessionVariable, len(targets))
	for i, target := range targets {
		t := target.Value.Type
		value, err := evaluate(st, values[i].CastTo(t), "in a variable")
		if err != nil {
			return err
		}
		assigned[i] = &logical.SessionVariable{Name: target.Name, Value: logical.Constant(t, value), Default: target.Default}
	}
	st.Session.StoreVariables(assigned)
	return nil
}

func selectTerms(terms []*logical.Term) *logical.Query {
	return logical.NewQuery(&logical.Select{Items: terms})
}

// computeTerms gives the values of some terms as literals. They run as a query, so they may have subqueries.
func computeTerms(st *session.Statement, terms ...*logical.Term) ([]*logical.Term, error) {
	rows, err := analyzer.Plan(st, selectTerms(terms))
	if err != nil {
		return nil, err
	} else if len(rows.Columns) != len(terms) {
		return nil, fault.New("INVALID_SQL_SYNTAX", "each expression here must give one value")
	}
	return onlyRow(st, rows)
}

// onlyRow runs a plan that may yield one row, and returns that as literals. Without a row, they are NULL.
func onlyRow(st *session.Statement, rows *logical.Node) ([]*logical.Term, error) {
	values := make([]*logical.Term, len(rows.Columns))
	for i, column := range rows.Columns {
		values[i] = logical.Constant(column.Type, vector.Null)
	}
	count := 0
	_, err := query.Run(st, rows, func(batch *vector.Batch) error {
		count += batch.Len
		if count > 1 {
			return fault.New("ROW_SUBQUERY_TOO_MANY_ROWS", "the query that fills the variables has more than one row")
		}
		if batch.Len == 1 {
			for i, column := range batch.Clone().Columns {
				values[i].Value = new(column.Value(0))
			}
		}
		return nil
	})
	return values, err
}

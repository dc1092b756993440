package sparksql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/expr"
	"github.com/shoal-engine/shoal/physical/function"
)

func (r *Renderer) exprs(all []*logical.Expr) []string { return renderEach(all, r.expr) }

// expr renders an expression so that it needs no parentheses around it.
func (r *Renderer) expr(e *logical.Expr) string {
	switch e.Kind {
	case logical.Column, logical.Variable:
		return r.column(e)
	case logical.Literal:
		return Literal(e.Type, *e.Value)
	case logical.Call:
		return r.call(e)
	case logical.Cast:
		if from := e.Args[0]; from.Kind == logical.Literal && from.Type.IsNumeric() && e.Type.Kind == types.KindDouble {
			return r.constantLiteral(e) // some functions want a bare literal
		}
		return strings.ToUpper(e.Name) + "(" + r.expr(e.Args[0]) + " AS " + Type(e.Type) + ")"
	case logical.And:
		return "(" + strings.Join(r.exprs(e.Args), " AND ") + ")"
	case logical.Or:
		return "(" + strings.Join(r.exprs(e.Args), " OR ") + ")"
	case logical.Case:
		args, text := r.exprs(e.Args), "CASE"
		for ; len(args) > 1; args = args[2:] {
			text += " WHEN " + args[0] + " THEN " + args[1]
		}
		return "(" + text + " ELSE " + args[0] + " END)"
	case logical.Coalesce:
		return "coalesce(" + list(r.exprs(e.Args)) + ")"
	case logical.In:
		if len(e.Value.Items) == 0 {
			return "false"
		}
		items := renderEach(e.Value.Items, func(item vector.Value) string { return Literal(e.Args[0].Type, item) })
		return "(" + r.expr(e.Args[0]) + " IN (" + list(items) + "))"
	case logical.Field:
		return r.field(e.Args[0], e.Index)
	case logical.Lambda:
		if len(e.Args) == 2 {
			return r.column(e.Args[1]) + " -> " + r.expr(e.Args[0])
		}
		return "(" + list(r.names(e.Args[1:])) + ") -> " + r.expr(e.Args[0])
	case logical.ScalarSubquery:
		return r.subquery(e)
	case logical.Exists:
		return "(EXISTS " + r.subquery(e) + ")"
	default:
		// Outside a condition, Spark's IN and NOT IN give false where SQL's give NULL. The result is NULL exactly
		// where neither of them is true.
		return "(CASE WHEN " + r.in(e, "IN") + " THEN true WHEN " + r.in(e, "NOT IN") + " THEN false END)"
	}
}

// condition renders an expression for a place where NULL is as good as false.
func (r *Renderer) condition(e *logical.Expr) string {
	switch {
	case e.Kind == logical.And:
		return "(" + strings.Join(renderEach(e.Args, r.condition), " AND ") + ")"
	case e.Kind == logical.Or:
		return "(" + strings.Join(renderEach(e.Args, r.condition), " OR ") + ")"
	case e.Kind == logical.InSubquery:
		return r.in(e, "IN")
	case e.Kind == logical.Call && e.Name == "not" && e.Args[0].Kind == logical.InSubquery:
		return r.in(e.Args[0], "NOT IN")
	}
	return r.expr(e)
}

func (r *Renderer) subquery(e *logical.Expr) string {
	return "(" + r.with(func() string { return r.positional(e.Plan) }) + ")"
}

func (r *Renderer) in(e *logical.Expr, operator string) string {
	return "((" + list(r.exprs(e.Args)) + ") " + operator + " " + r.subquery(e) + ")"
}

// field renders access to a struct's field. SQL names the field, so if several fields have that name, the struct is
// first cast to one whose names differ.
func (r *Renderer) field(parent *logical.Expr, index int) string {
	fields := slices.Clone(parent.Type.Fields)
	name := fields[index].Name
	if !slices.ContainsFunc(slices.Concat(fields[:index], fields[index+1:]), func(f types.Field) bool {
		return strings.EqualFold(f.Name, name)
	}) {
		return "(" + r.expr(parent) + ")." + Name(name)
	}
	for i := range fields {
		fields[i].Name = fmt.Sprint("f", i)
	}
	return cast(r.expr(parent), types.Struct(fields...)) + "." + fields[index].Name
}

func isFlag(e *logical.Expr) bool {
	return e.Kind == logical.Literal && e.Type.Kind == types.KindBoolean
}

// constant computes an expression that has no columns.
func (r *Renderer) constant(e *logical.Expr) vector.Value {
	if e.Contains(func(e *logical.Expr) bool { return e.Kind == logical.Column || e.IsSubquery() }) {
		refuse("a column where Spark wants a constant")
	}
	value, err := expr.Constant(r.env, e.Lower(nil))
	if err != nil {
		panic(fault.From(err, "INTERNAL_ERROR"))
	}
	return value
}

func (r *Renderer) constantLiteral(e *logical.Expr) string { return Literal(e.Type, r.constant(e)) }

func (r *Renderer) refuseGoFunction(name string) {
	if f := r.env.User[strings.ToLower(name)]; f != nil {
		refuse("the Go function %s", f.Name)
	}
}

var infix = strings.Fields("+ - * / % div = != < <= > >= <=> & | ^")

func (r *Renderer) call(e *logical.Expr) string {
	r.refuseGoFunction(e.Name)
	if f := r.env.Lookup(e.Name); f != nil && f.Clock && len(e.Args) == 0 {
		return r.constantLiteral(e) // by the session's clock
	}
	args := r.exprs(e.Args)
	if slices.Contains(infix, e.Name) {
		return "(" + args[0] + " " + e.Name + " " + args[1] + ")"
	}
	switch e.Name {
	case "not", "~":
		return "(" + e.Name + " " + args[0] + ")"
	case "getitem":
		return args[0] + "[" + args[1] + "]"
	case "like", "ilike":
		if len(args) == 3 {
			return "(" + args[0] + " " + e.Name + " " + args[1] + " ESCAPE " + r.constantLiteral(e.Args[2]) + ")"
		}
	case "extract":
		return "date_part(" + list(args) + ")"
	case "timestampadd", "timestampdiff", "dateadd", "datediff", "date_add", "date_diff", "timediff":
		if len(args) == 3 { // the unit is a keyword, which the analyzer has checked
			args[0] = strings.Map(onlyLetters, r.constant(e.Args[0]).Text)
		}
	case "named_arrays_zip":
		var arrays []string
		for i := 1; i < len(args); i += 2 {
			arrays = append(arrays, args[i])
		}
		return cast("arrays_zip("+list(arrays)+")", e.Type)
	case function.JSONPath:
		return "get_json_object(" + list(args) + ")"
	case function.VariantEntries:
		return variantEntries(args[0])
	case "json_field":
		return "try_element_at(from_json(" + args[0] + ", 'map<string,string>'), " + args[1] + ")"
	}
	return e.Name + "(" + list(args) + ")"
}

// variantEntries lists the items of a variant, which Spark does only in a table function.
func variantEntries(v string) string {
	elements := "transform(try_cast(" + v + " AS array<variant>), " +
		"(e, i) -> named_struct('pos', i, 'key', CAST(NULL AS string), 'value', e))"
	fields := "transform(map_entries(try_cast(" + v + " AS map<string,variant>)), " +
		"(e, i) -> named_struct('pos', i, 'key', e.key, 'value', e.value))"
	return "coalesce(" + elements + ", " + fields + ")"
}

func onlyLetters(r rune) rune {
	if lower := r | 0x20; lower < 'a' || lower > 'z' {
		return -1
	}
	return r
}

package logical

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// String shows the expression with its columns' IDs, for debugging.
func (e *Expr) String() string {
	switch e.Kind {
	case Column, Variable:
		return fmt.Sprintf("%s#%d", e.Name, e.ID)
	case Literal:
		return showValue(e.Type, *e.Value)
	case Cast:
		return fmt.Sprintf("%s(%s as %s)", e.Name, e.Args[0], e.Type)
	case In:
		return fmt.Sprintf("%s in (%d values)", e.Args[0], len(e.Value.Items))
	case Field:
		return fmt.Sprintf("%s.%s", e.Args[0], e.Args[0].Type.Fields[e.Index].Name)
	case Call:
		return e.Name + "(" + showAll(e.Args) + ")"
	}
	name := map[Kind]string{
		And: "and", Or: "or", Case: "case", Coalesce: "coalesce", Lambda: "lambda", MayHold: "may_hold",
		ScalarSubquery: "subquery", Exists: "exists", InSubquery: "in_subquery",
	}[e.Kind]
	return name + "(" + showAll(e.Args) + ")"
}

func showValue(t types.Type, value vector.Value) string {
	switch {
	case value.Null:
		return "null"
	case t.Kind == types.KindString || t.Kind == types.KindBinary:
		return strconv.Quote(value.Text)
	case t.IsFloating():
		return fmt.Sprint(value.Float)
	case t.Kind == types.KindDecimal && value.Wide.IsInt64():
		return fmt.Sprintf("%de-%d", value.Wide.Int64(), t.Scale)
	case t.Kind == types.KindDecimal || t.Kind == types.KindInterval || !t.IsScalar():
		return t.String()
	}
	return fmt.Sprint(value.Int)
}

func showAll(exprs []*Expr) string {
	shown := make([]string, len(exprs))
	for i, e := range exprs {
		shown[i] = e.String()
	}
	return strings.Join(shown, ", ")
}

// String shows the plan as an indented tree, for debugging.
func (n *Node) String() string {
	var out strings.Builder
	n.show(&out, "")
	return out.String()
}

func (n *Node) show(out *strings.Builder, indent string) {
	var exprs []*Expr
	n.EachExpr(func(e *Expr) { exprs = append(exprs, e) })
	fmt.Fprintf(out, "%s%s%s [%s] -> %s\n", indent, n.Op.Name(), detail(n.Op), showAll(exprs), showAll(n.Columns))
	n.MapSubqueries(func(subquery *Node) *Node {
		subquery.show(out, indent+"  | ")
		return subquery
	})
	for _, input := range n.Inputs {
		input.show(out, indent+"  ")
	}
}

func detail(op Op) string {
	switch op := op.(type) {
	case *Files:
		return " " + op.Label
	case *Shared:
		return " " + op.Label
	case *Join:
		return " " + [...]string{"inner", "left", "right", "full", "semi", "anti", "mark", "single"}[op.Kind]
	case *plan.Limit:
		return fmt.Sprintf(" %d offset %d", op.Count, op.Offset)
	}
	return ""
}

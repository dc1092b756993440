package plan

import (
	"fmt"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
)

// String shows the plan as a tree, a node to a line.
func (n *Node) String() string {
	var b strings.Builder
	shown := map[*Node]bool{}
	var show func(node *Node, depth int)
	show = func(node *Node, depth int) {
		b.WriteString(strings.Repeat("  ", depth) + strings.TrimSpace(node.Op.Name()+" "+node.details()))
		if shown[node] && len(node.Inputs) > 0 {
			b.WriteString(" (computed once, above)\n")
			return
		}
		shown[node] = true
		if node.Rows > 0 {
			fmt.Fprintf(&b, " (~%.0f rows)", node.Rows)
		}
		b.WriteByte('\n')
		for _, input := range node.Inputs {
			show(input, depth+1)
		}
	}
	show(n, 0)
	return b.String()
}

func (n *Node) details() string {
	var input types.Schema
	if len(n.Inputs) > 0 {
		input = n.Inputs[0].Schema
	}
	switch op := n.Op.(type) {
	case *Scan:
		return fmt.Sprintf("%s %s [%s]", op.Format, op.Label, list(n.Schema.Names(), identity)) +
			prefixed(" where ", list(op.Filters, (*Expr).String)) +
			prefixed(" counting ", list(op.Counted, func(c int) string { return op.Columns[c].Field.Name }))
	case *Range:
		return fmt.Sprintf("%d to %d by %d", op.Start, op.End, op.Step)
	case *Kept:
		return fmt.Sprintf("output of stage %d", op.Stage)
	case *External:
		return op.Label
	case *PythonMap:
		return op.Function.Name + prefixed(" by ", order(input, op.Keys())) + prefixed(" order by ", order(input, op.Order))
	case *ShuffleRead:
		return fmt.Sprintf("stage %d in %d partitions", op.Stage, len(op.Slices))
	case *Filter, *Project:
		return list(n.Exprs(), (*Expr).String)
	case *Expand:
		return fmt.Sprintf("%d ways", len(op.Projections))
	case *Generate:
		return input[op.Column].Name
	case *Aggregate:
		return op.Step.prefix() + list(op.Calls, AggregateCall.String) + prefixed(" by ", names(input, op.Keys))
	case *Dedupe:
		return op.Step.prefix() + "by " + names(input, op.Keys) + prefixed(" first by ", order(input, op.Order))
	case *GroupTopK:
		return fmt.Sprintf("%d by %s", op.Count, order(input, op.Order)) + prefixed(" for each ", names(input, op.Keys))
	case *Join:
		return op.details(input, n.Inputs[1].Schema)
	case *Sort:
		return order(input, op.Keys)
	case *TopN:
		return fmt.Sprintf("%s%d by %s", op.Step.prefix(), op.Count, order(input, op.Keys))
	case *Limit:
		return fmt.Sprintf("%s%d offset %d", op.Step.prefix(), op.Count, op.Offset)
	case *Window:
		return op.Step.prefix() + list(op.Calls, WindowCall.String) +
			prefixed(" partition by ", names(input, op.PartitionBy)) + prefixed(" order by ", order(input, op.OrderBy))
	case *Exchange:
		how := [...]string{"gather", "hash ", "range ", "round robin", "id "}[op.By] + names(input, op.Keys) + order(input, op.Order)
		if op.Partitions > 0 {
			how += fmt.Sprintf(" into %d", op.Partitions)
		}
		return how
	case *Write:
		return op.Format + prefixed(" partitioned by ", names(input, op.PartitionBy))
	default:
		return ""
	}
}

func (j *Join) details(left, right types.Schema) string {
	var terms []string
	for k := range j.LeftKeys {
		terms = append(terms, left[j.LeftKeys[k]].Name+[]string{" = ", " <=> "}[vector.Bit(j.IsNullSafe(k))]+right[j.RightKeys[k]].Name)
	}
	if j.Condition != nil {
		terms = append(terms, j.Condition.String())
	}
	how := []string{", build right", ", build left"}[vector.Bit(j.BuildLeft)] + []string{"", ", shuffled"}[vector.Bit(j.Shuffled)]
	return j.Kind.String() + prefixed(" on ", list(terms, identity)) + how
}

func (s Step) prefix() string { return [...]string{"", "partial ", "final ", "intermediate "}[s] }

func (c AggregateCall) String() string { return c.Name + "(" + list(c.Args, (*Expr).String) + ")" }

func (e *Expr) String() string {
	literal := func(t types.Type, x vector.Value) string {
		if x.Null {
			return "NULL"
		}
		formatted := string(text.Append(nil, vector.Of(t, x), 0, nil))
		if t.Kind == types.KindString || t.Kind == types.KindBinary {
			return fmt.Sprintf("%q", formatted)
		}
		return formatted
	}
	switch e.Kind {
	case Column:
		return e.Name
	case Variable:
		return fmt.Sprintf("x%d", e.Index)
	case Literal:
		return literal(e.Type, *e.Value)
	case Cast:
		return fmt.Sprintf("%s(%s as %s)", e.Name, e.Args[0], e.Type)
	case In:
		items := list(e.Value.Items, func(x vector.Value) string { return literal(e.Args[0].Type, x) })
		return fmt.Sprintf("%s in (%s)", e.Args[0], items)
	case Field:
		return fmt.Sprintf("%s.%s", e.Args[0], e.Args[0].Type.Fields[e.Index].Name)
	case Lambda:
		return fmt.Sprintf("(%s) -> %s", list(e.Args[1:], (*Expr).String), e.Args[0])
	case Call:
		if len(e.Args) == 2 && e.Name != "" && strings.ContainsAny(e.Name[:1], "+-*/%=!<>&|^") {
			return fmt.Sprintf("(%s %s %s)", e.Args[0], e.Name, e.Args[1])
		}
	}
	name := [...]string{Call: e.Name, And: "and", Or: "or", Case: "case", Coalesce: "coalesce", MayHold: "may_hold"}[e.Kind]
	return name + "(" + list(e.Args, (*Expr).String) + ")"
}

func identity(s string) string { return s }

func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

func list[T any](items []T, format func(T) string) string {
	const most = 24
	var formatted []string
	for _, item := range items[:min(len(items), most)] {
		formatted = append(formatted, format(item))
	}
	if len(items) > most {
		formatted = append(formatted, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(formatted, ", ")
}

func names(schema types.Schema, columns []int) string {
	return list(columns, func(c int) string { return schema[c].Name })
}

func order(schema types.Schema, keys []SortKey) string {
	return list(keys, func(k SortKey) string { return schema[k.Column].Name + []string{"", " desc"}[vector.Bit(k.Descending)] })
}

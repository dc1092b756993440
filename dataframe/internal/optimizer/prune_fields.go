package optimizer

import (
	"maps"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/physical/plan"
)

// pruneFields narrows the structs that a scan reads to the fields that the query uses:
//
//	Project user.id                        Project user.id
//	  Scan user: struct<id, name>    =>      Scan user: struct<id>
func pruneFields(_ *optimizer, root *node) *node {
	structs := usedFields{}
	root.Walk(func(n *node) {
		if files, ok := n.Op.(*logical.Files); ok {
			for i, column := range n.Columns {
				if column.Type.Kind == types.KindStruct && files.Sources[i].Origin == plan.FromData {
					structs[column.ID] = &fieldTree{}
				}
			}
		}
	})
	if len(structs) == 0 {
		return root
	}
	structs.noteWhole(root.Columns)
	root.Walk(structs.noteNode)
	maps.DeleteFunc(structs, func(_ logical.ID, tree *fieldTree) bool { return tree.whole })
	return root.Transform(structs.narrowNode)
}

// fieldTree is the used parts of a value.
type fieldTree struct {
	whole  bool
	fields map[int]*fieldTree
}

func (t *fieldTree) positions() []int { return slices.Sorted(maps.Keys(t.fields)) }

func (t *fieldTree) narrow(full types.Type) types.Type {
	if t.whole || len(t.fields) == 0 {
		return full
	}
	fields := pick(full.Fields, t.positions())
	for i, position := range t.positions() {
		fields[i].Type = t.fields[position].narrow(fields[i].Type)
	}
	return types.Struct(fields...)
}

type usedFields map[logical.ID]*fieldTree

// part is the tree for a scanned struct or a field of one, or nil for any other expression.
func (u usedFields) part(e *expr) *fieldTree {
	switch e.Kind {
	case logical.Column:
		return u[e.ID]
	case logical.Field:
		if parent := u.part(e.Args[0]); parent != nil {
			if parent.fields == nil {
				parent.fields = map[int]*fieldTree{}
			}
			if parent.fields[e.Index] == nil {
				parent.fields[e.Index] = &fieldTree{}
			}
			return parent.fields[e.Index]
		}
	}
	return nil
}

func (u usedFields) noteWhole(exprs []*expr) {
	for _, e := range exprs {
		if tree := u.part(e); tree != nil {
			tree.whole = true
		} else {
			u.noteWhole(e.Args)
		}
	}
}

func (u usedFields) noteNode(n *node) {
	switch op := n.Op.(type) {
	case *logical.Project:
		u.noteWhole(slices.Collect(maps.Values(define(n.Columns, op.Exprs))))
	case *logical.Shared, *plan.Union, *plan.Recursive, *plan.MapBatches, *plan.PythonMap, *plan.Write:
		for _, input := range n.Inputs {
			u.noteWhole(input.Columns)
		}
	default:
		n.EachExpr(func(e *expr) { u.noteWhole([]*expr{e}) })
	}
}

func (u usedFields) narrowNode(n *node) *node {
	narrowed := *n.MapExprs(u.narrowExpr)
	narrowed.Columns = slices.Clone(n.Columns)
	for i, column := range n.Columns {
		narrowed.Columns[i] = u.narrowExpr(column)
	}
	if op, ok := n.Op.(*logical.Files); ok {
		files := *op
		files.Sources, narrowed.Op = slices.Clone(op.Sources), &files
		for i, column := range n.Columns {
			tree, field := u[column.ID], &files.Sources[i].Field
			if tree != nil {
				field.Type = tree.narrow(field.Type)
			}
		}
	}
	return &narrowed
}

func (u usedFields) narrowExpr(e *expr) *expr {
	if u.part(e) == nil {
		return e.MapArgs(u.narrowExpr)
	}
	narrowed := *e
	if isColumn(e) {
		narrowed.Type = u[e.ID].narrow(e.Type)
		return &narrowed
	}
	narrowed.Args = []*expr{u.narrowExpr(e.Args[0])}
	if fields := narrowed.Args[0].Type.Fields; len(fields) < len(e.Args[0].Type.Fields) {
		narrowed.Index = slices.Index(u.part(e.Args[0]).positions(), e.Index)
	}
	narrowed.Type = narrowed.Args[0].Type.Fields[narrowed.Index].Type
	return &narrowed
}

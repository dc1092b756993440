package parquet

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// binding matches the columns that a query asks for to the leaves of one file schema, and lists the leaves to read.
type binding struct {
	columns  []*boundColumn
	leaves   []boundLeaf
	repeated bool // some leaf lies inside a list or a map
}

// boundColumn is a requested column, or a part of one, together with its source in the file.
type boundColumn struct {
	want     types.Type
	source   *node // nil where the file has no values for it
	children []*boundColumn
	shredded *shredding // of a variant that must be put together from its children
	// leaves[first:end] of the binding are read for it. The first one's levels give its shape.
	first, end int
}

type boundLeaf struct {
	leaf *leaf
	want types.Type // void where only the levels are needed
}

func bind(s *schema, columns types.Schema) (*binding, error) {
	b := new(binding)
	var err error
	b.columns, err = b.fields(s.root, columns, "")
	return b, err
}

func (b *binding) fields(parent *node, fields []types.Field, prefix string) ([]*boundColumn, error) {
	all := make([]*boundColumn, len(fields))
	for i, field := range fields {
		source, err := parent.child(i, field)
		if err != nil {
			return nil, err
		}
		if all[i], err = b.column(source, field.Type, prefix+field.Name); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (b *binding) column(source *node, want types.Type, name string) (*boundColumn, error) {
	column := &boundColumn{want: want, first: len(b.leaves), end: len(b.leaves)}
	if source == nil || source.field.Type.Kind == types.KindNull || want.Kind == types.KindNull {
		return column, nil
	}
	switch have := source.field.Type; {
	case source.leaf != nil && readable(have, want):
		b.add(source.leaf, want)
	case want.Kind == types.KindVariant && source.storesVariant():
		if err := b.variant(column, source, name); err != nil {
			return nil, err
		}
	case source.leaf == nil && have.Kind == want.Kind, source.isStruct() && want.Kind == types.KindStruct:
		var err error
		if column.children, err = b.fields(source, want.Fields, name+"."); err != nil {
			return nil, err
		}
		if len(b.leaves) == column.first {
			b.add(source.firstLeaf(), types.Null)
		}
	default:
		return nil, fault.New("FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH",
			"column %q is %s, which cannot be read as %s", name, have, want)
	}
	column.source, column.end = source, len(b.leaves)
	return column, nil
}

func (b *binding) add(l *leaf, want types.Type) {
	b.leaves = append(b.leaves, boundLeaf{l, want})
	b.repeated = b.repeated || l.maxRepetition > 0
}

// child finds the part of n that a field, the i-th of its type, asks for. It is nil if there is none.
func (n *node) child(i int, field types.Field) (*node, error) {
	if !n.isStruct() {
		return n.children[i], nil
	}
	if field.ID != 0 && slices.ContainsFunc(n.children, func(c *node) bool { return c.field.ID != 0 }) {
		if at := slices.IndexFunc(n.children, func(c *node) bool { return c.field.ID == field.ID }); at >= 0 {
			return n.children[at], nil
		}
		return nil, nil
	}
	matches := n.byName[strings.ToLower(field.Name)]
	if len(matches) > 1 {
		matches = slices.DeleteFunc(slices.Clone(matches), func(c *node) bool { return c.field.Name != field.Name })
		if len(matches) != 1 {
			return nil, fault.New("COLUMN_ALREADY_EXISTS", "several columns are named %q", field.Name)
		}
	}
	if len(matches) == 0 {
		return nil, nil
	}
	return matches[0], nil
}

package parquet

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/internal/vector"
)

// A variant is stored as a group of the binary columns metadata and value. A writer may also shred it: the parts
// that have an expected type then go to typed_value, and value keeps only the rest. An object's typed_value has a
// group for each expected key, and an array's is a list of groups. Each of those has its own value and typed_value.
// See VariantShredding.md in apache/parquet-format.
const (
	metadataName = "metadata"
	valueName    = "value"
	typedName    = "typed_value"
)

// position finds a struct's child by its exact name, or gives -1.
func (n *node) position(name string) int {
	return slices.IndexFunc(n.children, func(child *node) bool { return child.field.Name == name })
}

// storesVariant reports whether a group has the columns of a variant. Early writers did not annotate such groups.
func (n *node) storesVariant() bool {
	isBinary := func(name string) bool {
		at := n.position(name)
		return at >= 0 && n.children[at].field.Type.Kind == types.KindBinary
	}
	return n.isStruct() && isBinary(metadataName) && (isBinary(valueName) || n.position(typedName) >= 0)
}

// variant binds the parts of a variant's group. Those of a shredded variant are read as they are stored.
func (b *binding) variant(column *boundColumn, source *node, name string) (err error) {
	if source.position(typedName) < 0 {
		column.children, err = b.fields(source, vector.Parts(types.Variant), name+".")
		return err
	}
	if column.shredded, err = shreddingOf(source); err != nil {
		return err
	}
	column.children = b.asStored(source)
	return nil
}

// asStored binds all that lies below a node, by position and with its natural types.
func (b *binding) asStored(n *node) (children []*boundColumn) {
	for _, child := range n.children {
		column := &boundColumn{want: child.field.Type, source: child, first: len(b.leaves)}
		if child.leaf != nil {
			b.add(child.leaf, column.want)
		} else {
			column.children = b.asStored(child)
		}
		column.end = len(b.leaves)
		children = append(children, column)
	}
	return children
}

// shredding describes a group that holds a variant, or a part of one.
type shredding struct {
	value, typed int // the positions of these columns in the group, or -1
	leaf         *leaf
	element      *shredding
	fields       []*shredding
	names        map[string]bool // of the fields
}

func shreddingOf(group *node) (*shredding, error) {
	s := &shredding{value: group.position(valueName), typed: group.position(typedName)}
	if !group.isStruct() || s.value >= 0 && group.children[s.value].field.Type.Kind != types.KindBinary {
		return nil, variant.ErrMalformed
	}
	if s.typed < 0 {
		return s, nil
	}
	var err error
	switch typed := group.children[s.typed]; {
	case typed.leaf != nil && typed.field.Type.Kind != types.KindInterval:
		s.leaf = typed.leaf
	case typed.field.Type.Kind == types.KindArray:
		s.element, err = shreddingOf(typed.children[0])
	case typed.field.Type.Kind == types.KindStruct:
		s.fields = make([]*shredding, len(typed.children))
		s.names = map[string]bool{}
		for i := 0; i < len(s.fields) && err == nil; i++ {
			s.fields[i], err = shreddingOf(typed.children[i])
			s.names[typed.children[i].field.Name] = true
		}
	default:
		err = variant.ErrMalformed
	}
	return s, err
}

// unshredder puts shredded variants together again. It keeps its buffers.
type unshredder struct {
	builder  variant.Builder
	metadata []byte // of the present row
	out      vector.Vector
}

// rebuild makes variants of the groups that were read as they are stored.
func (u *unshredder) rebuild(column *boundColumn, groups *vector.Vector) (*vector.Vector, error) {
	metadata := groups.Children[column.source.position(metadataName)]
	u.out.Reset(types.Variant, groups.Len)
	for row := range groups.Len {
		if groups.IsNull(row) {
			u.out.SetNull(row)
			continue
		}
		u.metadata = metadata.Bytes(row)
		u.add(column.shredded, groups, row)
		if err := u.builder.Finish(&u.out, row); err != nil {
			return nil, err
		}
	}
	return &u.out, nil
}

// isSet reports whether a row of a group has a value in the column at a position, which may be -1.
func isSet(group *vector.Vector, position, row int) bool {
	return position >= 0 && !group.Children[position].IsNull(row)
}

// add adds a row of a group to the builder. One with neither kind of value is the variant null.
func (u *unshredder) add(s *shredding, group *vector.Vector, row int) {
	var rest variant.Value
	if isSet(group, s.value, row) {
		rest = variant.Of(group.Children[s.value].Bytes(row), u.metadata)
	}
	switch isTyped := isSet(group, s.typed, row); {
	case isTyped && s.fields != nil:
		u.addObject(s, group.Children[s.typed], row, rest)
	case isTyped && rest.Exists():
		panic(variant.ErrMalformed)
	case isTyped && s.element != nil:
		lists := group.Children[s.typed]
		u.builder.Begin(variant.Array)
		for i := lists.Spans[row].Offset(); i < lists.Spans[row].End(); i++ {
			u.builder.Element()
			u.add(s.element, lists.Children[0], i)
		}
		u.builder.End()
	case isTyped:
		u.addScalar(s.leaf, group.Children[s.typed], row)
	case rest.Exists():
		u.builder.Value(rest)
	default:
		u.builder.Null()
	}
}

// addObject joins an object's shredded fields with the rest of them, if there is a rest.
func (u *unshredder) addObject(s *shredding, typed *vector.Vector, row int, rest variant.Value) {
	u.builder.Begin(variant.Object)
	for i, field := range s.fields {
		if group := typed.Children[i]; isSet(group, field.value, row) || isSet(group, field.typed, row) {
			u.builder.Field([]byte(typed.Type.Fields[i].Name))
			u.add(field, group, row)
		}
	}
	if rest.Exists() {
		if rest.Kind() != variant.Object {
			panic(variant.ErrMalformed)
		}
		for key, item := range rest.Items() {
			if s.names[string(key)] {
				panic(variant.ErrMalformed)
			}
			u.builder.Field(key)
			u.builder.Value(item)
		}
	}
	u.builder.End()
}

func (u *unshredder) addScalar(l *leaf, values *vector.Vector, row int) {
	switch {
	case l.isUUID:
		u.builder.UUID([16]byte(values.Bytes(row)))
	case values.Type.Kind == types.KindDayTime:
		u.builder.Time(values.Ints[row])
	default:
		u.builder.Row(values, row)
	}
}

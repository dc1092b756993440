package parquet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

const maxNesting = 100 // of groups, so that every level fits seven bits

// schema is a file's columns, as a tree of Shoal's types over Parquet's leaves.
type schema struct {
	root   *node
	leaves []*leaf
}

// node is a column, or a part of one. A list or a map is one node, however many groups stand for it in the file.
type node struct {
	field    types.Field
	defined  uint8 // the definition level from which the node is not NULL
	repeats  uint8 // for a list or a map, the repetition level that continues it
	children []*node
	byName   map[string][]*node // a struct's children, by their names in lower case
	leaf     *leaf
	// isVariant says that the file calls the group a variant. Its children are then the columns that store it.
	isVariant bool
}

// isStruct reports whether the node is a group of named fields, as a variant is too.
func (n *node) isStruct() bool { return n.byName != nil }

// leaf is a column as it is stored.
type leaf struct {
	index         int
	path          []string
	physical      meta.Type
	width         int        // of a plain value in bytes; 0 for booleans and byte arrays
	naturalType   types.Type // the type that the column has unless a query asks for another
	unsigned      bool
	isUUID        bool
	julian        bool // see hints
	unit          timeUnit
	maxDefinition uint8
	maxRepetition uint8
}

type timeUnit uint8

const (
	micros timeUnit = iota
	millis
	nanos
)

func (l *leaf) name() string { return strings.Join(l.path, ".") }

func (n *node) firstLeaf() *leaf {
	for n.leaf == nil {
		n = n.children[0]
	}
	return n.leaf
}

// element is a SchemaElement with its children.
type element struct {
	*meta.SchemaElement
	children []*element
}

func (e *element) is(repetition meta.FieldRepetitionType) bool {
	return e.RepetitionType.V == repetition
}

func (e *element) converted(to deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && e.ConvertedType.V == to
}

func parseSchema(elements []meta.SchemaElement, hints hints) (*schema, error) {
	root, _, err := nest(elements, 0)
	if err != nil {
		return nil, err
	}
	s := new(schema)
	if s.root, err = s.structOf(root, place{}); err != nil {
		return nil, err
	}
	hints.apply(s)
	s.root.inferTypes()
	return s, nil
}

func nest(elements []meta.SchemaElement, depth int) (*element, []meta.SchemaElement, error) {
	if len(elements) == 0 {
		return nil, nil, errors.New("its schema is cut short")
	}
	if depth > maxNesting {
		return nil, nil, fmt.Errorf("its schema nests deeper than the limit of %d", maxNesting)
	}
	e, rest := &element{SchemaElement: &elements[0]}, elements[1:]
	for range e.NumChildren.V {
		child, after, err := nest(rest, depth+1)
		if err != nil {
			return nil, nil, err
		}
		e.children, rest = append(e.children, child), after
	}
	return e, rest, nil
}

// place is a position in the tree of groups.
type place struct {
	path                   []string
	definition, repetition uint8
}

func (p place) enter(e *element) place {
	p.path = append(slices.Clip(p.path), e.Name)
	if !e.is(meta.Required) {
		p.definition++
	}
	if e.is(meta.Repeated) {
		p.repetition++
	}
	return p
}

// fieldOf converts a child of the group at parent. A repeated field on its own is a list.
func (s *schema) fieldOf(e *element, parent place) (*node, error) {
	at := parent.enter(e)
	n, err := s.valueOf(e, at)
	if err != nil {
		return nil, err
	}
	if e.is(meta.Repeated) {
		n = collection(types.KindArray, parent, n)
	}
	n.field.Name, n.field.ID = e.Name, e.FieldID
	return n, nil
}

func collection(kind types.Kind, at place, children ...*node) *node {
	return &node{field: types.Field{Type: types.Type{Kind: kind}}, defined: at.definition, repeats: at.repetition + 1, children: children}
}

// valueOf converts e, which is at the given place, without regard to its own repetition.
func (s *schema) valueOf(e *element, at place) (*node, error) {
	if len(e.children) == 0 {
		return s.leafOf(e, at)
	}
	if len(e.children) > 1 || !e.children[0].is(meta.Repeated) {
		return s.structOf(e, at)
	}
	_, isList := e.LogicalType.Value.(*meta.ListType)
	_, isMap := e.LogicalType.Value.(*meta.MapType)
	isMap = isMap || e.converted(deprecated.Map) || e.converted(deprecated.MapKeyValue)
	repeated := e.children[0]
	inside := at.enter(repeated)
	switch {
	case isMap && len(repeated.children) == 2:
		entry, err := s.structOf(repeated, inside)
		if err != nil {
			return nil, err
		}
		return collection(types.KindMap, at, entry.children...), nil
	case isMap || isList || e.converted(deprecated.List):
		// Before lists had three levels, the repeated field was the element itself.
		if len(repeated.children) != 1 || repeated.children[0].is(meta.Repeated) ||
			repeated.Name == "array" || repeated.Name == e.Name+"_tuple" {
			item, err := s.valueOf(repeated, inside)
			return collection(types.KindArray, at, item), err
		}
		item, err := s.fieldOf(repeated.children[0], inside)
		return collection(types.KindArray, at, item), err
	}
	return s.structOf(e, at)
}

func (s *schema) structOf(e *element, at place) (*node, error) {
	n := &node{field: types.Field{Type: types.Struct()}, defined: at.definition, byName: make(map[string][]*node, len(e.children))}
	_, n.isVariant = e.LogicalType.Value.(*meta.VariantType)
	for _, child := range e.children {
		field, err := s.fieldOf(child, at)
		if err != nil {
			return nil, err
		}
		name := strings.ToLower(child.Name)
		n.children, n.byName[name] = append(n.children, field), append(n.byName[name], field)
	}
	return n, nil
}

// inferTypes fills in the types of a tree from its leaves. As in Spark, all but map keys may be NULL.
func (n *node) inferTypes() {
	if n.leaf != nil {
		n.field.Type = n.leaf.naturalType
		return
	}
	fields := make([]types.Field, len(n.children))
	for i, child := range n.children {
		child.inferTypes()
		fields[i] = child.field
	}
	switch n.field.Type.Kind {
	case types.KindArray:
		fields[0].Name = "element"
	case types.KindMap:
		fields[0].Name, fields[0].NotNull, fields[1].Name = "key", true, "value"
	}
	n.field.Type.Fields = fields
	if n.isVariant && n.storesVariant() {
		n.field.Type = types.Variant
	}
}

var plainWidths = [...]int{meta.Int32: 4, meta.Int64: 8, meta.Int96: 12, meta.Float: 4, meta.Double: 8, meta.FixedLenByteArray: 0}

var physicalTypes = [...]types.Type{
	meta.Boolean: types.Boolean, meta.Int32: types.Int, meta.Int64: types.Long, meta.Int96: types.Timestamp,
	meta.Float: types.Float, meta.Double: types.Double, meta.ByteArray: types.Binary, meta.FixedLenByteArray: types.Binary,
}

func (s *schema) leafOf(e *element, at place) (*node, error) {
	l := &leaf{index: len(s.leaves), path: at.path, physical: e.Type.V, maxDefinition: at.definition, maxRepetition: at.repetition}
	if !e.Type.Valid || l.physical < 0 || l.physical > meta.FixedLenByteArray {
		return nil, fmt.Errorf("column %q has no known type", l.name())
	}
	l.width = plainWidths[l.physical]
	l.naturalType = physicalTypes[l.physical]
	if l.physical == meta.FixedLenByteArray {
		l.width = int(e.TypeLength.V)
		if l.width <= 0 || l.width > 1<<24 {
			return nil, fmt.Errorf("column %q claims values of %d bytes", l.name(), l.width)
		}
	}
	if e.converted(deprecated.Interval) && l.physical == meta.FixedLenByteArray && l.width == 12 {
		l.naturalType = types.Interval
	} else if err := l.annotate(logicalType(e)); err != nil {
		return nil, err
	}
	s.leaves = append(s.leaves, l)
	return &node{defined: at.definition, leaf: l}, nil
}

// logicalType also understands the annotations that came before logical types.
func logicalType(e *element) meta.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	switch c := e.ConvertedType.V; c {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &meta.StringType{}
	case deprecated.Decimal:
		return &meta.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case deprecated.Date:
		return &meta.DateType{}
	case deprecated.TimeMillis:
		return &meta.TimeType{Unit: meta.TimeUnit{Value: &meta.MilliSeconds{}}}
	case deprecated.TimeMicros:
		return &meta.TimeType{}
	case deprecated.TimestampMillis:
		return &meta.TimestampType{IsAdjustedToUTC: true, Unit: meta.TimeUnit{Value: &meta.MilliSeconds{}}}
	case deprecated.TimestampMicros:
		return &meta.TimestampType{IsAdjustedToUTC: true}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &meta.IntType{BitWidth: 8 << (c - deprecated.Uint8)}
	case deprecated.Int8, deprecated.Int16:
		return &meta.IntType{BitWidth: 8 << (c - deprecated.Int8), IsSigned: true}
	}
	return nil
}

// annotate refines the natural type. An annotation that is unknown, or does not suit the physical type, is ignored.
func (l *leaf) annotate(logical meta.LogicalTypeValue) error {
	isInteger := l.physical == meta.Int32 || l.physical == meta.Int64
	isBytes := l.naturalType.Kind == types.KindBinary
	set := func(suits bool, t types.Type) {
		if suits {
			l.naturalType = t
		}
	}
	switch t := logical.(type) {
	case *meta.StringType, *meta.EnumType, *meta.JsonType:
		set(isBytes, types.String)
	case *meta.UUIDType:
		l.isUUID = isBytes && l.width == 16
	case *meta.NullType:
		l.naturalType = types.Null
	case *meta.DateType:
		set(l.physical == meta.Int32, types.Date)
	case *meta.Float16Type:
		set(isBytes && l.width == 2, types.Float)
	case *meta.DecimalType:
		if t.Precision < 1 || t.Precision > types.MaxPrecision || t.Scale < 0 || t.Scale > t.Precision {
			return fault.Unsupported("the type decimal(%d,%d) of column %q", t.Precision, t.Scale, l.name())
		}
		set(isInteger || isBytes, types.Decimal(int(t.Precision), int(t.Scale)))
	case *meta.TimeType:
		if isInteger {
			l.naturalType, l.unit = types.Type{Kind: types.KindDayTime, From: types.Hour, To: types.Second}, unitOf(t.Unit)
		}
	case *meta.TimestampType:
		if l.physical == meta.Int64 {
			l.naturalType, l.unit = types.TimestampNTZ, unitOf(t.Unit)
			set(t.IsAdjustedToUTC, types.Timestamp)
		}
	case *meta.IntType:
		l.unsigned = isInteger && !t.IsSigned
		set(l.physical == meta.Int64 && l.unsigned, types.Decimal(20, 0))
		set(l.physical == meta.Int32, integerOf(t))
	}
	return nil
}

func integerOf(t *meta.IntType) types.Type {
	kind := types.KindInt
	switch t.BitWidth {
	case 8:
		kind = types.KindByte
	case 16:
		kind = types.KindShort
	}
	if !t.IsSigned {
		kind++
	}
	return types.Type{Kind: kind}
}

func unitOf(unit meta.TimeUnit) timeUnit {
	switch unit.Value.(type) {
	case *meta.MilliSeconds:
		return millis
	case *meta.NanoSeconds:
		return nanos
	}
	return micros
}

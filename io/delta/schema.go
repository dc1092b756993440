package delta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// The keys of a column's metadata.
const (
	CommentKey     = "comment"
	DefaultKey     = "CURRENT_DEFAULT"
	GenerationKey  = "delta.generationExpression"
	TypeChangesKey = "delta.typeChanges"

	physicalNameKey = "delta.columnMapping.physicalName"
	columnIDKey     = "delta.columnMapping.id"
	invariantKey    = "delta.invariants"
)

// Column is a table's column, or a part of one.
type Column struct {
	Name     string
	Type     types.Type // without its Fields, for which Children stand
	NotNull  bool
	Children Columns // a struct's fields, an array's element, or a map's key and value
	Metadata map[string]json.RawMessage

	storedName string // the Name with which the column was read from the log, or "" if the column is new
}

// Columns are those of a table or a struct.
type Columns []*Column

// ColumnsOf describes fields. They can all be NULL, whatever the fields say.
func ColumnsOf(fields types.Schema) Columns {
	columns := make(Columns, len(fields))
	for i, field := range fields {
		columns[i] = &Column{Name: field.Name, Type: field.Type, Children: ColumnsOf(field.Type.Fields)}
		columns[i].Type.Fields = nil
	}
	return columns
}

// Clone is a deep copy.
func (all Columns) Clone() Columns {
	clone := make(Columns, len(all))
	for i, c := range all {
		clone[i] = &Column{c.Name, c.Type, c.NotNull, c.Children.Clone(), maps.Clone(c.Metadata), c.storedName}
	}
	return clone
}

// Index finds a column without regard to letter case. It is -1 if there is none.
func (all Columns) Index(name string) int {
	return slices.IndexFunc(all, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
}

// Find follows a path of names, and gives the columns along it.
func (all Columns) Find(path ...string) (Columns, error) {
	var found Columns
	for _, name := range path {
		i := all.Index(name)
		if i < 0 {
			return nil, fault.New("UNRESOLVED_COLUMN",
				"the table has no column %q%s", strings.Join(path, "."), fault.DidYouMean(name, all.Schema().Names()))
		}
		found, all = append(found, all[i]), all[i].Children
	}
	return found, nil
}

// findPhysical follows a path of physical names, and gives the columns along it, or nil.
func (all Columns) findPhysical(path []string) Columns {
	var found Columns
	for _, name := range path {
		i := slices.Index(all.PhysicalNames(), name)
		if i < 0 {
			return nil
		}
		found, all = append(found, all[i]), all[i].Children
	}
	return found
}

// Last is the column at the end of a path.
func (all Columns) Last() *Column { return all[len(all)-1] }

// PhysicalNames lists the names by which files know the columns.
func (all Columns) PhysicalNames() []string {
	names := make([]string, len(all))
	for i, c := range all {
		names[i] = c.PhysicalName()
	}
	return names
}

// Walk visits the columns at every depth, parents first.
func (all Columns) Walk(visit func(*Column)) {
	for _, c := range all {
		visit(c)
		c.Children.Walk(visit)
	}
}

func (all Columns) contains(test func(*Column) bool) (found bool) {
	all.Walk(func(c *Column) { found = found || test(c) })
	return found
}

// Schema gives the names and types that queries see. It leaves out NOT NULL.
func (all Columns) Schema() types.Schema {
	return all.fields(func(c *Column) types.Field { return types.Field{Name: c.Name} })
}

// Stored gives the names, and if asked the ids, that the files have.
func (all Columns) Stored(withIDs bool) types.Schema {
	return all.fields(func(c *Column) types.Field {
		field := types.Field{Name: c.PhysicalName()}
		if withIDs {
			field.ID = int32(gjson.ParseBytes(c.Metadata[columnIDKey]).Int())
		}
		return field
	})
}

func (all Columns) fields(name func(*Column) types.Field) types.Schema {
	var schema types.Schema
	for _, c := range all {
		field := name(c)
		field.Type = c.Type
		field.Type.Fields = c.Children.fields(name)
		if c.Type.Kind == types.KindMap {
			field.Type.Fields[0].NotNull = true
		}
		schema = append(schema, field)
	}
	return schema
}

// WrittenColumns are the columns that a write stores. The protocol demands that data files leave out void columns,
// which only Spark creates. It is an error if that cannot be done: for a void inside an array or a map, and for
// a struct or a table that has no other column.
func (d *Definition) WrittenColumns() (Columns, error) {
	root := &Column{Type: types.Struct(), Children: d.dataColumns().Clone()}
	if !root.dropVoids(false) {
		return nil, fault.New("DELTA_CANNOT_WRITE_VOID", "cannot write rows to a table with a void column inside an array or a map, "+
			"or with a struct or a table of only void columns; give those columns a type with overwriteSchema or CREATE OR REPLACE")
	}
	var written Columns
	partitions := d.Partitions()
	for _, c := range d.Columns {
		if slices.Contains(partitions, c) {
			written = append(written, c)
		} else if at := root.Children.Index(c.Name); at >= 0 {
			written = append(written, root.Children[at])
		}
	}
	return written, nil
}

// dropVoids removes the void columns at every depth below c, and reports whether files can do without them.
func (c *Column) dropVoids(inCollection bool) bool {
	inCollection = inCollection || c.Type.Kind != types.KindStruct
	before := len(c.Children)
	c.Children = slices.DeleteFunc(c.Children, func(child *Column) bool { return child.Type.Kind == types.KindNull })
	if len(c.Children) < before && (inCollection || len(c.Children) == 0) {
		return false
	}
	return !slices.ContainsFunc(c.Children, func(child *Column) bool { return !child.dropVoids(inCollection) })
}

// Field is the column as queries see it.
func (c *Column) Field() types.Field { return Columns{c}.Schema()[0] }

// PhysicalName is the name in files, statistics and partition values.
func (c *Column) PhysicalName() string { return cmp.Or(c.Text(physicalNameKey), c.Name) }

// Text is a string in the column's metadata, or "".
func (c *Column) Text(key string) string {
	if raw := c.Metadata[key]; raw != nil {
		return gjson.ParseBytes(raw).Str
	}
	return ""
}

// SetText stores a string in the column's metadata. The empty one removes the key.
func (c *Column) SetText(key, value string) {
	c.set(key, quote(value))
	if value == "" {
		delete(c.Metadata, key)
	}
}

func (c *Column) set(key string, value json.RawMessage) {
	if c.Metadata == nil {
		c.Metadata = map[string]json.RawMessage{}
	}
	c.Metadata[key] = value
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // A string cannot fail to encode.
	return quoted
}

// Widen changes the column's type to one that holds all its values, and records that for readers.
func (c *Column) Widen(to types.Type) error {
	from := c.Type
	// The protocol gives each exact type this many digits before the decimal point.
	digits := map[types.Kind]int{
		types.KindByte: 10, types.KindShort: 10, types.KindInt: 10, types.KindLong: 20,
		types.KindDecimal: int(from.Precision - from.Scale),
	}
	switch whole, exact := digits[from.Kind]; {
	case from.IntegerFitsIn(to) && from.Kind != to.Kind:
	case to.Kind == types.KindDouble && (from.Kind == types.KindFloat || from.IsIntegral() && from.Kind != types.KindLong):
	case to.Kind == types.KindDecimal && exact && to.Scale >= from.Scale && int(to.Precision-to.Scale) >= whole:
	case from.Kind == types.KindDate && to.Kind == types.KindTimestampNTZ:
	default:
		return fault.New("DELTA_UNSUPPORTED_TYPE_CHANGE",
			"the column %q cannot change from %s to %s without rewriting the table", c.Name, c.Field().Type, to)
	}
	var changes []string
	for _, change := range gjson.ParseBytes(c.Metadata[TypeChangesKey]).Array() {
		changes = append(changes, change.Raw)
	}
	changes = append(changes, `{"fromType":"`+typeName(from)+`","toType":"`+typeName(to)+`"}`)
	c.Type = to
	c.set(TypeChangesKey, []byte("["+strings.Join(changes, ",")+"]"))
	return nil
}

var typeNames = map[types.Kind]string{types.KindByte: "byte", types.KindShort: "short", types.KindInt: "integer", types.KindLong: "long"}

func typeName(t types.Type) string { return cmp.Or(typeNames[t.Kind], t.String()) }

func parseColumn(name string, t gjson.Result, nullable gjson.Result) (c *Column, err error) {
	c = &Column{Name: name, NotNull: nullable.Type == gjson.False, storedName: name}
	add := func(name string, t, nullable, metadata gjson.Result) {
		child, failed := parseColumn(name, t, nullable)
		for key, value := range metadata.Map() {
			child.set(key, []byte(value.Raw))
		}
		c.Children, err = append(c.Children, child), cmp.Or(err, failed)
	}
	var none gjson.Result
	switch t.Get("type").Str {
	case "struct":
		c.Type.Kind = types.KindStruct
		for _, field := range t.Get("fields").Array() {
			add(field.Get("name").Str, field.Get("type"), field.Get("nullable"), field.Get("metadata"))
		}
	case "array":
		c.Type.Kind = types.KindArray
		add("element", t.Get("elementType"), t.Get("containsNull"), none)
	case "map":
		c.Type.Kind = types.KindMap
		add("key", t.Get("keyType"), none, none)
		add("value", t.Get("valueType"), t.Get("valueContainsNull"), none)
	case "udt":
		return parseColumn(name, t.Get("sqlType"), nullable)
	default:
		if c.Type, err = types.Parse(t.Str); err != nil || c.Type.IsNested() {
			err = fault.Unsupported("the type %s of the Delta column %q", t.Raw, name)
		}
	}
	return c, err
}

func (all Columns) schemaString() string {
	return string((&Column{Type: types.Struct(), Children: all}).appendType(nil))
}

func (c *Column) appendType(b []byte) []byte {
	flag := func(c *Column) string { return map[bool]string{true: "false", false: "true"}[c.NotNull] }
	switch c.Type.Kind {
	case types.KindArray:
		b = c.Children[0].appendType(append(b, `{"type":"array","elementType":`...))
		return append(b, `,"containsNull":`+flag(c.Children[0])+"}"...)
	case types.KindMap:
		b = c.Children[0].appendType(append(b, `{"type":"map","keyType":`...))
		b = c.Children[1].appendType(append(b, `,"valueType":`...))
		return append(b, `,"valueContainsNull":`+flag(c.Children[1])+"}"...)
	case types.KindStruct:
		b = append(b, `{"type":"struct","fields":[`...)
		for _, field := range c.Children {
			b = append(append(appendComma(b), `{"name":`...), quote(field.Name)...)
			b = field.appendType(appendKey(b, "type"))
			b = append(b, `,"nullable":`+flag(field)+`,"metadata":{`...)
			for _, key := range slices.Sorted(maps.Keys(field.Metadata)) {
				b = append(appendKey(b, key), field.Metadata[key]...)
			}
			b = append(b, "}}"...)
		}
		return append(b, "]}"...)
	}
	return append(b, quote(typeName(c.Type))...)
}

// appendComma separates a member of a JSON object or array from the one before, if there is one.
func appendComma(b []byte) []byte {
	if last := b[len(b)-1]; last == '{' || last == '[' {
		return b
	}
	return append(b, ',')
}

func appendKey(b []byte, key string) []byte {
	return append(append(appendComma(b), quote(key)...), ':')
}

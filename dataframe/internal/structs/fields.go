package structs

import (
	"database/sql"
	"database/sql/driver"
	"encoding"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	ratType      = reflect.TypeFor[big.Rat]()
	bigIntType   = reflect.TypeFor[big.Int]()
	anyType      = reflect.TypeFor[any]()
	anySlice     = reflect.TypeFor[[]any]()
	anyMap       = reflect.TypeFor[map[string]any]()
)

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// isSQLNull knows sql.Null[T], sql.NullString and their kin, which are all a value and then Valid.
func isSQLNull(t reflect.Type) bool {
	return t.PkgPath() == "database/sql" && t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(1).Name == "Valid"
}

// isTextMarshaler reports whether a type is stored as its text form, as netip.Addr and UUIDs are. A number or a string
// with the text methods is stored as it is, and so is a struct that has them only because it embeds a time.
func isTextMarshaler(t reflect.Type) bool {
	if t.Kind() == reflect.Struct && t.NumField() > 1 && slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return f.Anonymous && f.IsExported()
	}) {
		return false
	}
	return (t.Kind() == reflect.Struct || t.Kind() == reflect.Array || t.Kind() == reflect.Slice) &&
		implements[encoding.TextMarshaler](t) && implements[encoding.TextUnmarshaler](t)
}

// isSingleValue reports whether a struct is one value, rather than its fields.
func isSingleValue(t reflect.Type) bool {
	return implements[driver.Valuer](t) || implements[sql.Scanner](t) || isTextMarshaler(t)
}

func isBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem().Kind() == reflect.Uint8
}

func isNullable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return true
	}
	return implements[sql.Scanner](t)
}

// typePath says which part of a Go type is being compiled, for error messages, and carries the settings of the
// compilation.
type typePath struct {
	name   string // for errors
	path   string // of the column
	zone   *time.Location
	within []reflect.Type
}

func (s typePath) column(name string) typePath {
	s.path = strings.TrimPrefix(s.path+"."+name, ".")
	s.name = "column " + strconv.Quote(s.path)
	return s
}

// field is a struct's own field, or one of a struct that it embeds.
type field struct {
	reflect.StructField        // with its Offset in the outermost struct
	column              string // the tag's name, if any
	declared            *types.Type
	depth               int
}

// fieldsOf lists exported fields as encoding/json would: one of an embedded struct is hidden by a shallower namesake.
func fieldsOf(t reflect.Type) ([]field, error) {
	all, err := appendFields(nil, t, 0, 0)
	if err != nil {
		return nil, err
	}
	var fields []field
	for i, f := range all {
		hidden := false
		for j, other := range all {
			if i == j || !strings.EqualFold(f.columnName(), other.columnName()) {
				continue
			}
			if other.depth == f.depth {
				return nil, fault.New("COLUMN_ALREADY_EXISTS",
					"the fields %s and %s of %s are both column %q", f.Name, other.Name, t, f.columnName())
			}
			hidden = hidden || other.depth < f.depth
		}
		if !hidden {
			fields = append(fields, f)
		}
	}
	if len(fields) == 0 {
		return nil, fault.New("ENCODER_NOT_FOUND", "%s has no exported fields", t)
	}
	return fields, nil
}

func appendFields(fields []field, t reflect.Type, offset uintptr, depth int) ([]field, error) {
	for own := range t.Fields() {
		tag := own.Tag.Get("shoal")
		column, typeName, _ := strings.Cut(tag, ",")
		f := field{StructField: own, column: strings.TrimSpace(column), depth: depth}
		f.Offset += offset
		var err error
		switch {
		case tag == "-":
		case f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct && isRow(f.Type):
			fields, err = appendFields(fields, f.Type, f.Offset, depth+1)
		case !f.IsExported():
		case typeName == "":
			fields = append(fields, f)
		default:
			f.declared = new(types.Type)
			if *f.declared, err = types.Parse(typeName); err != nil {
				err = fault.New("INVALID_STRUCT_TAG",
					"the tag of %s.%s must be a name and a type, as in \"amount,decimal(18,2)\": %w", t, f.Name, err)
			}
			fields = append(fields, f)
		}
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// columnName is the tag's name, or else the field's in snake case: OrderID is order_id, and UserIDs user_ids.
func (f *field) columnName() string {
	if f.column != "" {
		return f.column
	}
	var name []rune
	letters := []rune(f.Name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			rest := letters[i+1:]
			plural := len(rest) > 0 && rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
			if !unicode.IsUpper(letters[i-1]) || len(rest) > 0 && unicode.IsLower(rest[0]) && !plural {
				name = append(name, '_')
			}
		}
		name = append(name, unicode.ToLower(r))
	}
	return string(name)
}

// find matches the field to a column. It tries the strictest comparison of names first, and then looser ones.
func (f *field) find(owner reflect.Type, columns types.Schema) (int, error) {
	name := f.columnName()
	bare := func(s string) string { return strings.ReplaceAll(s, "_", "") }
	for _, matches := range []func(string) bool{
		func(column string) bool { return column == name || f.column == "" && column == f.Name },
		func(column string) bool { return strings.EqualFold(column, name) },
		func(column string) bool { return f.column == "" && strings.EqualFold(bare(column), bare(name)) },
	} {
		names := columns.Names()
		if i := slices.IndexFunc(names, matches); i >= 0 && slices.ContainsFunc(names[i+1:], matches) {
			return 0, fault.New("AMBIGUOUS_REFERENCE", "several columns match the field %s.%s; rename or drop all but one", owner, f.Name)
		} else if i >= 0 {
			return i, nil
		}
	}
	return 0, fault.New("UNRESOLVED_COLUMN",
		"no column %q for the field %s.%s%s The columns are %s. The tag `shoal:\"-\"` leaves a field out.",
		name, owner, f.Name, fault.DidYouMean(name, columns.Names()), strings.Join(columns.Names(), ", "))
}

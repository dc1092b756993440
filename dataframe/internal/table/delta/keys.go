package delta

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// keyPrefix starts the property that holds a PRIMARY KEY or a FOREIGN KEY, and its name follows.
// Delta has no place for keys, and other engines would take one under delta.constraints for a CHECK.
const keyPrefix = "shoal.key."

// keysOf lists a table's keys. It passes over a property that has been overwritten with something else.
func keysOf(d *deltalog.Definition) (keys []sql.Key) {
	for property, text := range d.Metadata.Configuration {
		name, isKey := strings.CutPrefix(property, keyPrefix)
		if !isKey {
			continue
		}
		if key, err := sql.ParseKey(text); err == nil {
			key.Name = name
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b sql.Key) int { return strings.Compare(a.Name, b.Name) })
	return keys
}

// primaryKeyOf gives a key without a name or columns if the table has none.
func primaryKeyOf(d *deltalog.Definition) sql.Key {
	for _, key := range keysOf(d) {
		if key.Parent == nil {
			return key
		}
	}
	return sql.Key{}
}

// findConstraint returns the property that holds the CHECK constraint or the key of a name.
func findConstraint(d *deltalog.Definition, name string) (property string, found bool) {
	for property := range d.Metadata.Configuration {
		if strings.EqualFold(property, deltalog.ConstraintPrefix+name) || strings.EqualFold(property, keyPrefix+name) {
			return property, true
		}
	}
	return "", false
}

// addKey records a key in an edited definition. The columns of a primary key become NOT NULL, as in SQL.
func addKey(d *deltalog.Definition, key sql.Key) error {
	_, exists := findConstraint(d, key.Name)
	switch {
	case key.Parent == nil && primaryKeyOf(d).Name != "":
		return fault.New("MULTIPLE_PRIMARY_KEYS", "a table can have only one primary key")
	case exists:
		return fault.New("DELTA_CONSTRAINT_ALREADY_EXISTS", "the constraint %s already exists; drop it first", key.Name)
	case key.ParentColumns != nil && len(key.ParentColumns) != len(key.Columns):
		return fault.New("INVALID_SQL_SYNTAX", "the foreign key %s must refer to as many columns as it has", key.Name)
	}
	key.Columns = slices.Clone(key.Columns)
	for i, name := range key.Columns {
		path, err := d.Columns.Find(name)
		if err != nil {
			return err
		}
		key.Columns[i] = path[0].Name
		path[0].NotNull = path[0].NotNull || key.Parent == nil
	}
	d.Metadata.Configuration[keyPrefix+strings.ToLower(key.Name)] = key.String()
	return table.CheckDistinct(key.Columns)
}

// addCheck records a CHECK constraint in an edited definition.
func addCheck(d *deltalog.Definition, check sql.Check) error {
	if _, exists := findConstraint(d, check.Name); exists {
		return fault.New("DELTA_CONSTRAINT_ALREADY_EXISTS", "the constraint %s already exists; drop it first", check.Name)
	}
	d.Metadata.Configuration[deltalog.ConstraintPrefix+strings.ToLower(check.Name)] = check.Condition
	return nil
}

func isInKey(d *deltalog.Definition, column string) bool {
	return slices.ContainsFunc(keysOf(d), func(key sql.Key) bool { return slices.Contains(key.Columns, column) })
}

func renameInKeys(d *deltalog.Definition, from, to string) {
	for _, key := range keysOf(d) {
		if at := slices.Index(key.Columns, from); at >= 0 {
			key.Columns[at] = to
			d.Metadata.Configuration[keyPrefix+key.Name] = key.String()
		}
	}
}

package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	deltalog "github.com/shoal-engine/shoal/io/delta"
)

// Alter implements [table.Alterer].
func (t *Table) Alter(s *sql.AlterTable) (session.Result, error) {
	return resultOf(t.run(operation{name: string(s.Kind), prepare: func(tx *transaction) error { return tx.alter(s) }}))
}

func (tx *transaction) alter(s *sql.AlterTable) (err error) {
	d := tx.base.Edit()
	var paths [][]string
	for _, c := range s.Columns {
		paths = append(paths, c.Path)
		tx.log.Parameters["columns"] = strings.TrimPrefix(tx.log.Parameters["columns"]+", "+strings.Join(c.Path, "."), ", ")
	}
	if s.Name != "" {
		tx.log.Parameters["name"] = s.Name
	}
	isMissing := func(path []string) bool {
		_, err := d.Columns.Find(path...)
		return err != nil
	}
	if s.IfNotExists && !slices.ContainsFunc(paths, isMissing) {
		return errNothingToDo // A commit of the same columns would still make concurrent writers fail.
	}
	tx.redefine(d)
	switch s.Kind {
	case sql.SetProperties, sql.UnsetProperties:
		tx.log.Parameters["properties"] = asJSON(s.Properties)
		err = alterProperties(d, s)
	case sql.AddConstraint, sql.DropConstraint:
		err = alterConstraints(d, s)
	case sql.ClusterBy:
		err = setClustering(d, paths)
	default:
		for i := 0; i < len(s.Columns) && err == nil; i++ {
			err = tx.alterColumn(s, s.Columns[i])
		}
	}
	if err != nil {
		return err
	}
	if err := d.Settle(&tx.base.Definition); err != nil {
		return err
	}
	if s.Kind == sql.RenameColumn || s.Kind == sql.DropColumns {
		return tx.change().CheckConstraintsResolve()
	}
	return tx.change().CheckNewConstraints(definitionOf(&tx.base.Definition))
}

func alterProperties(d *deltalog.Definition, s *sql.AlterTable) error {
	if s.Comment != nil {
		d.Metadata.Description = *s.Comment
	}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		_, isSet := d.Metadata.Configuration[deltalog.PropertyName(key)]
		switch {
		case s.Kind == sql.SetProperties:
			if err := d.SetProperty(key, s.Properties[key]); err != nil {
				return err
			}
		case !isSet && !s.IfExists:
			return fault.New("DELTA_UNSET_NON_EXISTENT_PROPERTY", "the table has no property %s", key)
		case !strings.HasPrefix(key, "delta.columnMapping.maxColumnId"):
			delete(d.Metadata.Configuration, deltalog.PropertyName(key))
		}
	}
	return nil
}

func alterConstraints(d *deltalog.Definition, s *sql.AlterTable) error {
	name := s.Name
	if s.Kind == sql.DropConstraint && s.Key != nil {
		name = cmp.Or(primaryKeyOf(d).Name, "PRIMARY KEY")
	}
	key, exists := findConstraint(d, name)
	switch {
	case s.Kind == sql.AddConstraint && s.Key != nil:
		return addKey(d, *s.Key)
	case s.Kind == sql.AddConstraint:
		return addCheck(d, sql.Check{Name: name, Condition: s.Check})
	case exists:
		delete(d.Metadata.Configuration, key)
	case s.IfExists:
		return errNothingToDo
	default:
		return fault.New("DELTA_CONSTRAINT_DOES_NOT_EXIST", "the table has no constraint %s", name)
	}
	return nil
}

func (tx *transaction) alterColumn(s *sql.AlterTable, change sql.ColumnChange) error {
	d, name := tx.definition, change.Path[len(change.Path)-1]
	siblings := &d.Columns
	parents, err := d.Columns.Find(change.Path[:len(change.Path)-1]...)
	if err != nil {
		return err
	} else if len(parents) > 0 {
		parent := parents.Last()
		if parent.Type.Kind != types.KindStruct {
			return fault.New("DELTA_ADD_COLUMN_PARENT_NOT_STRUCT",
				"only a struct has fields to change, and %q is not one", parent.Name)
		}
		siblings = &parent.Children
	}
	if s.Kind == sql.AddColumns {
		if s.IfNotExists && siblings.Index(name) >= 0 {
			return nil
		}
		if *change.NotNull || *change.Default != "" {
			return fault.New("DELTA_UNSUPPORTED_ADD_COLUMN",
				"the new column %q is NULL in the present rows; add it, fill it, and then SET NOT NULL or SET DEFAULT", name)
		}
		c := deltalog.ColumnsOf(types.Schema{{Name: name, Type: change.Declared.Type}})[0]
		declareLengths(c, *change.Declared)
		c.SetText(deltalog.CommentKey, *change.Comment)
		*siblings = append(*siblings, c)
		return place(siblings, c, change)
	}
	path, err := d.Columns.Find(change.Path...)
	if err != nil {
		if s.IfExists {
			return nil
		}
		return err
	}
	c := path.Last()
	partition := slices.Index(d.Partitions(), c)
	isClusteringKey := slices.ContainsFunc(d.Clustering, func(key deltalog.Columns) bool { return slices.Contains(key, c) })
	switch {
	case s.Kind == sql.ChangeColumn && (change.Declared != nil && tx.hasFixedType(path[0]) || change.Default != nil && isComputed(c)):
		return fault.New("DELTA_GENERATED_COLUMNS_DEPENDENT_COLUMN_CHANGE",
			"cannot change %q, as it is a generated or an identity column, or one is computed from it", name)
	case change.NotNull != nil && !*change.NotNull && len(path) == 1 && slices.Contains(primaryKeyOf(d).Columns, c.Name):
		return fault.New("DELTA_UNSUPPORTED_NULLABILITY_CHANGE", "%q is part of the primary key; drop that first", name)
	case s.Kind == sql.ChangeColumn:
		return cmp.Or(tx.changeColumn(c, change), place(siblings, c, change))
	case !d.MapsColumns():
		return fault.New("DELTA_UNSUPPORTED_"+strings.TrimSuffix(strings.ReplaceAll(string(s.Kind), " ", "_"), "S"),
			"%s needs column mapping, which some readers lack; turn it on with ALTER TABLE ... SET TBLPROPERTIES ('%s' = 'name')",
			s.Kind, deltalog.ColumnMapping)
	case s.Kind == sql.RenameColumn:
		if len(path) == 1 {
			renameInKeys(d, c.Name, s.Name)
		}
		c.Name = s.Name
		if partition >= 0 {
			d.Metadata.PartitionColumns[partition] = s.Name
		}
	case partition >= 0 || isClusteringKey || len(path) == 1 && isInKey(d, c.Name) || len(*siblings) == 1:
		return fault.New("DELTA_UNSUPPORTED_DROP_COLUMN",
			"cannot drop %q, which is a partition column, a clustering column, part of a key or the only one", name)
	default:
		*siblings = slices.DeleteFunc(*siblings, func(other *deltalog.Column) bool { return other == c })
	}
	return nil
}

// place moves a column to where FIRST or AFTER says.
func place(siblings *deltalog.Columns, c *deltalog.Column, change sql.ColumnChange) error {
	if !change.First && change.After == "" {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(*siblings), func(other *deltalog.Column) bool { return other == c })
	at := 0
	if !change.First {
		if _, err := others.Find(change.After); err != nil {
			return err
		}
		at = others.Index(change.After) + 1
	}
	*siblings = slices.Insert(others, at, c)
	return nil
}

func (tx *transaction) changeColumn(c *deltalog.Column, change sql.ColumnChange) error {
	if change.Comment != nil {
		c.SetText(deltalog.CommentKey, *change.Comment)
	}
	switch {
	case change.NotNull != nil:
		c.NotNull = *change.NotNull
	case change.Default != nil:
		c.SetText(deltalog.DefaultKey, *change.Default)
		term, err := sql.ParseExpr(cmp.Or(*change.Default, "NULL"))
		if err == nil {
			_, err = dml.DefaultValue(tx.st, term, c.Field())
		}
		return err
	case change.Declared == nil:
	case change.Declared.Type.Equal(c.Field().Type):
		if shortens(declaredFields(deltalog.Columns{c})[0], *change.Declared) {
			return fault.New("DELTA_UNSUPPORTED_TYPE_CHANGE",
				"the strings of %q may be too long for %s; a CHECK constraint on their length checks the present rows",
				c.Name, catalog.DeclaredTypeSQL(*change.Declared))
		}
		declareLengths(c, *change.Declared)
	case !tx.definition.Enabled(deltalog.TypeWidening):
		return fault.New("DELTA_UNSUPPORTED_TYPE_CHANGE",
			"the type of %q can be widened only once the table's property %s is true", c.Name, deltalog.TypeWidening)
	default:
		return c.Widen(change.Declared.Type)
	}
	return nil
}

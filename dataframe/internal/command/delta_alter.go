package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/delta"
)

func alterTable(st *catalog.Statement, s *sql.AlterTable) error {
	location, err := deltaLocation(st, s.Table, "ALTER TABLE")
	if err == nil {
		_, err = deltaChange{location: location, operation: string(s.Kind), prepare: func(a *attempt) error { return a.alter(s) }}.run(st)
	}
	return err
}

func (a *attempt) alter(s *sql.AlterTable) (err error) {
	d := a.Base.Edit()
	var paths [][]string
	for _, c := range s.Columns {
		paths = append(paths, c.Path)
		a.Parameters["columns"] = strings.TrimPrefix(a.Parameters["columns"]+", "+strings.Join(c.Path, "."), ", ")
	}
	if s.Name != "" {
		a.Parameters["name"] = s.Name
	}
	switch a.Definition = d; s.Kind {
	case sql.SetProperties, sql.UnsetProperties:
		a.Parameters["properties"] = asJSON(s.Properties)
		err = alterProperties(d, s)
	case sql.AddConstraint, sql.DropConstraint:
		err = alterConstraints(d, s)
	case sql.ClusterBy:
		err = clusterBy(d, paths)
	default:
		for i := 0; i < len(s.Columns) && err == nil; i++ {
			err = a.alterColumn(s, s.Columns[i])
		}
	}
	if err != nil {
		return err
	}
	if err := d.Settle(&a.Base.Definition); err != nil {
		return err
	}
	return a.checkPresentRows(s)
}

func alterProperties(d *delta.Definition, s *sql.AlterTable) error {
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		_, isSet := d.Metadata.Configuration[delta.PropertyName(key)]
		switch {
		case s.Kind == sql.SetProperties:
			if err := d.SetProperty(key, s.Properties[key]); err != nil {
				return err
			}
		case !isSet && !s.IfExists:
			return fault.New("DELTA_UNSET_NON_EXISTENT_PROPERTY", "the table has no property %s", key)
		case !strings.HasPrefix(key, "delta.columnMapping.maxColumnId"):
			delete(d.Metadata.Configuration, delta.PropertyName(key))
		}
	}
	return nil
}

func alterConstraints(d *delta.Definition, s *sql.AlterTable) error {
	key, exists := delta.ConstraintPrefix+strings.ToLower(s.Name), false
	for other := range d.Metadata.Configuration {
		if strings.EqualFold(other, key) {
			key, exists = other, true
		}
	}
	switch {
	case s.Kind == sql.AddConstraint && exists:
		return fault.New("DELTA_CONSTRAINT_ALREADY_EXISTS", "the constraint %s already exists; drop it first", s.Name)
	case s.Kind == sql.AddConstraint:
		d.Metadata.Configuration[key] = s.Check
	case exists:
		delete(d.Metadata.Configuration, key)
	case s.IfExists:
		return errNothingToDo
	default:
		return fault.New("DELTA_CONSTRAINT_DOES_NOT_EXIST", "the table has no constraint %s", s.Name)
	}
	return nil
}

func (a *attempt) alterColumn(s *sql.AlterTable, change sql.ColumnChange) error {
	d, name := a.Definition, change.Path[len(change.Path)-1]
	siblings := &d.Columns
	parents, err := d.Columns.Find(change.Path[:len(change.Path)-1]...)
	if err != nil {
		return err
	} else if len(parents) > 0 {
		if siblings = &parents.Last().Children; parents.Last().Type.Kind != types.KindStruct {
			return fault.New("DELTA_ADD_COLUMN_PARENT_NOT_STRUCT", "only a struct has fields to change, and %q is not one", parents.Last().Name)
		}
	}
	if s.Kind == sql.AddColumns {
		if *change.NotNull || *change.Default != "" {
			return fault.New("DELTA_UNSUPPORTED_ADD_COLUMN", "the new column %q is NULL in the present rows; add it, fill it, and then SET NOT NULL or SET DEFAULT", name)
		}
		c := delta.ColumnsOf(types.Schema{{Name: name, Type: change.Declared.Type}})[0]
		declareLengths(c, *change.Declared)
		c.SetText(delta.CommentKey, *change.Comment)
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
	switch {
	case s.Kind == sql.ChangeColumn:
		return cmp.Or(a.changeColumn(c, change), place(siblings, c, change))
	case !d.MapsColumns():
		return fault.New("DELTA_UNSUPPORTED_"+strings.TrimSuffix(strings.ReplaceAll(string(s.Kind), " ", "_"), "S"),
			"%s needs column mapping, which some readers lack; turn it on with ALTER TABLE ... SET TBLPROPERTIES ('%s' = 'name')", s.Kind, delta.ColumnMapping)
	case s.Kind == sql.RenameColumn:
		if c.Name = s.Name; partition >= 0 {
			d.Metadata.PartitionColumns[partition] = s.Name
		}
	case partition >= 0 || slices.ContainsFunc(d.Clustering, func(path delta.Columns) bool { return slices.Contains(path, c) }) || len(*siblings) == 1:
		return fault.New("DELTA_UNSUPPORTED_DROP_COLUMN", "cannot drop %q, which is a partition column, a clustering column or the only one", name)
	default:
		*siblings = slices.DeleteFunc(*siblings, func(other *delta.Column) bool { return other == c })
	}
	return nil
}

func place(siblings *delta.Columns, c *delta.Column, change sql.ColumnChange) error {
	if !change.First && change.After == "" {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(*siblings), func(other *delta.Column) bool { return other == c })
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

func (a *attempt) changeColumn(c *delta.Column, change sql.ColumnChange) error {
	switch {
	case change.NotNull != nil:
		c.NotNull = *change.NotNull
	case change.Comment != nil:
		c.SetText(delta.CommentKey, *change.Comment)
	case change.Default != nil:
		c.SetText(delta.DefaultKey, *change.Default)
		term, err := columnDefault(c)
		if err == nil {
			_, err = defaultValue(a.st, term, c.Field())
		}
		return err
	case change.Declared == nil:
	case change.Declared.Type.Equal(c.Field().Type):
		if shortens(declaredFields(delta.Columns{c})[0], *change.Declared) {
			return fault.New("DELTA_UNSUPPORTED_TYPE_CHANGE", "the strings of %q may be too long for %s; a CHECK constraint on their length checks the present rows",
				c.Name, catalog.SpellDeclared(*change.Declared))
		}
		declareLengths(c, *change.Declared)
	case !a.Definition.Enabled(delta.TypeWidening):
		return fault.New("DELTA_UNSUPPORTED_TYPE_CHANGE", "the type of %q can be widened only once the table's property %s is true", c.Name, delta.TypeWidening)
	default:
		return c.Widen(change.Declared.Type)
	}
	return nil
}

// checkPresentRows sees that the constraints still make sense, and that the rows keep any new ones.
// The commit then conflicts with rows that were added meanwhile.
func (a *attempt) checkPresentRows(s *sql.AlterTable) error {
	rules, err := rulesOf(a.Definition)
	if err != nil {
		return err
	}
	if s.Kind == sql.RenameColumn || s.Kind == sql.DropColumns {
		if _, err := enforce(a.st, a.newScan().Node(), rules); err != nil {
			return fault.New("DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE", "a CHECK constraint uses the column; drop that first: %w", err)
		}
		return nil
	}
	before, _ := rulesOf(&a.Base.Definition) // one that cannot be read may be the one that is dropped
	rules = slices.DeleteFunc(rules, func(r rule) bool {
		return slices.ContainsFunc(before, func(old rule) bool { return old.complaint == r.complaint })
	})
	if len(rules) == 0 {
		return nil
	}
	a.Reads = everyFile
	scan, err := a.scanOf(a.Base.Files)
	if err != nil {
		return err
	}
	return runChecks(a.st, scan.Node(), rules)
}

func runChecks(st *catalog.Statement, rows *logical.Node, rules []rule) error {
	checked, err := enforce(st, rows, rules)
	if err == nil {
		_, err = query.Run(st, logical.NewProject(checked, nil, nil), nil)
	}
	return err
}

package delta

import (
	"context"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/store"
)

// Purgeable picks those of some files that hold data which queries no longer see: deleted rows, or dropped columns.
// Only a table that maps its columns can drop one, and only there are the files' footers read.
func (s *Snapshot) Purgeable(ctx context.Context, files []*File) ([]*File, error) {
	chosen := make([]*File, len(files))
	err := store.Each(files, func(i int, f *File) error {
		if f.DeletionVector != nil {
			chosen[i] = f
		}
		if f.DeletionVector != nil || !s.MapsColumns() {
			return nil
		}
		described, err := s.Table.describe(ctx, f)
		if hasOtherFields(slices.DeleteFunc(described.Schema, s.isHiddenField), s.Columns) {
			chosen[i] = f
		}
		return err
	})
	return slices.DeleteFunc(chosen, func(f *File) bool { return f == nil }), err
}

// isHiddenField reports whether a file's column is one that the protocol adds to the table's own.
func (d *Definition) isHiddenField(field types.Field) bool {
	return slices.Contains([]string{ChangeTypeColumn, d.Property(rowIDColumn), d.Property(rowVersionColumn)}, field.Name)
}

// hasOtherFields reports whether the fields of a file's struct, at any depth, include one that is not among columns.
func hasOtherFields(stored types.Schema, columns Columns) bool {
	names := columns.PhysicalNames()
	return slices.ContainsFunc(stored, func(field types.Field) bool {
		at := slices.Index(names, field.Name)
		return at < 0 || hasOtherParts(field.Type, columns[at])
	})
}

func hasOtherParts(stored types.Type, c *Column) bool {
	if c.Type.Kind == types.KindStruct {
		return hasOtherFields(stored.Fields, c.Children)
	}
	for i := range min(len(stored.Fields), len(c.Children)) {
		if hasOtherParts(stored.Fields[i].Type, c.Children[i]) {
			return true
		}
	}
	return false
}

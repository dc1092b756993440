package catalog

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/shoal-engine/shoal/io/store"
)

// A managed table's folder has files but no name while the table is being made or dropped. An empty file in
// _shoal/unnamed says so, which after a crash tells the warehouse's leftovers from files that someone else put there.
func (st *Statement) unnamedMark(name string) (string, error) {
	return st.inWarehouse(privateDir, "unnamed", name)
}

// Unnamed runs work, during which a managed table's files may be without their entry.
func (st *Statement) Unnamed(table *Table, work func() error) error {
	if table.Folder != "" { // no later table will want that folder
		return work()
	}
	mark, err := st.unnamedMark(table.Name)
	if err != nil {
		return err
	}
	if err := store.WriteFile(st.Context, st.Files.Store, mark, nil, store.Replace); err != nil {
		return err
	}
	err = work()
	ctx := context.WithoutCancel(st.Context)
	if err != nil {
		if left, unknown := st.Files.Store.List(ctx, table.Location, store.ListOptions{Recursive: true}); len(left) > 0 || unknown != nil {
			return err
		}
	}
	_ = st.Files.Store.Delete(ctx, mark) // one that stays does no harm
	return err
}

// MoveBesideLeftovers gives a new table a folder of its own, if what occupies that of its name is the warehouse's.
// Those files are not deleted: their writer may be slow rather than dead, and about to record them.
func (st *Statement) MoveBesideLeftovers(table *Table) bool {
	mark, err := st.unnamedMark(table.Name)
	if err == nil {
		_, err = st.Files.Store.Stat(st.Context, mark)
	}
	if err != nil {
		return false
	}
	table.Folder = table.Name + "-" + strings.ToLower(rand.Text()[:8])
	table.Location = store.Join(store.Dir(table.Location), table.Folder)
	return true
}

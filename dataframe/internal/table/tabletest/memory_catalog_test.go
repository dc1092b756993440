package tabletest_test

import (
	"context"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/io/store"
)

// memoryCatalog is a second kind of catalog, with two namespaces, that nothing else in Shoal knows of.
type memoryCatalog map[catalog.Identifier]catalog.Entry

func (memoryCatalog) Namespaces(context.Context) ([]string, error) {
	return []string{catalog.DefaultNamespace, "sales"}, nil
}

func (c memoryCatalog) List(_ context.Context, namespace string) (names []string, err error) {
	for id := range c {
		if id.Namespace == namespace {
			names = append(names, id.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (c memoryCatalog) Load(_ context.Context, id catalog.Identifier) (*catalog.Entry, error) {
	if entry, found := c[id]; found {
		return &entry, nil
	}
	return nil, nil
}

func (c memoryCatalog) Save(_ context.Context, entry catalog.Entry, replace bool) error {
	if _, taken := c[entry.Identifier]; taken && !replace {
		return catalog.AlreadyExists(entry.Name)
	}
	c[entry.Identifier] = entry
	return nil
}

func (c memoryCatalog) Drop(_ context.Context, entry *catalog.Entry) error {
	delete(c, entry.Identifier)
	return nil
}

func (memoryCatalog) ManagedLocation(catalog.Identifier) (string, error) {
	return "/" + uuid.NewString(), nil
}

func (memoryCatalog) CreateManaged(_ context.Context, _ *catalog.Entry, _ catalog.LeftoverTest, create func() error) error {
	return create()
}

func TestAnotherCatalogHoldsTablesAndViews(t *testing.T) {
	entries := memoryCatalog{}
	catalog.Register("memory", func(string, store.Store) (catalog.Catalog, error) { return entries, nil })
	s := dataframetest.Session(t, dataframe.Set("warehouse", "memory://"))
	exec := func(statement string) *dataframe.Frame {
		result, err := s.Exec(t.Context(), statement)
		if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
		return result
	}
	exec("CREATE TABLE t USING memory AS SELECT 1L AS id")
	exec("CREATE TABLE sales.t USING memory AS SELECT 2L AS id")
	exec("CREATE VIEW sales.both AS SELECT id FROM t UNION ALL SELECT sales.t.id FROM spark_catalog.sales.t")
	exec("UPDATE sales.t SET id = 3")
	dataframetest.Equal(t, s.Table("sales.both"), []int64{1, 3})
	dataframetest.Equal(t, exec("SHOW TABLES IN sales").Select("tableName"), []string{"both", "t"})
	exec("DROP TABLE t")
	dataframetest.Equal(t, exec("SHOW TABLES").Select("tableName"), []string{})
}

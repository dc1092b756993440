package connect

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

// catalog answers a call of spark.catalog. Those that change something are in [translator.changeCatalog].
func (t *translator) catalog(message *pb.Catalog, planID int64) *logical.Query {
	switch c := message.GetCatType().(type) {
	case *pb.Catalog_CurrentCatalog:
		return oneString("value", catalog.Name)
	case *pb.Catalog_ListCatalogs:
		return catalogRows(matching([]string{catalog.Name}, c.ListCatalogs.Pattern, func(name string) string { return name }))

	case *pb.Catalog_CurrentDatabase:
		return oneString("value", t.st.CurrentNamespace())
	case *pb.Catalog_ListDatabases:
		return schemaRows(matching(must(command.Schemas(t.st)), c.ListDatabases.Pattern, func(s command.SchemaInfo) string { return s.Name }))
	case *pb.Catalog_GetDatabase:
		name := nameOf(c.GetDatabase.GetDbName())
		must(t.st.Namespace(name))
		return schemaRows(found(command.FindSchema(t.st, name)))
	case *pb.Catalog_DatabaseExists:
		return oneBool(must(command.FindSchema(t.st, nameOf(c.DatabaseExists.GetDbName()))) != nil)

	case *pb.Catalog_ListTables:
		tables := must(command.Tables(t.st, optionalName(c.ListTables.DbName)))
		return tableRows(matching(tables, c.ListTables.Pattern, func(info command.TableInfo) string { return info.Name }))
	case *pb.Catalog_GetTable:
		name := nameIn(c.GetTable.DbName, c.GetTable.GetTableName())
		tables := found(command.FindTable(t.st, name))
		if tables == nil {
			check(t.st.NotFound(name))
		}
		return tableRows(tables)
	case *pb.Catalog_TableExists:
		return oneBool(must(command.FindTable(t.st, nameIn(c.TableExists.DbName, c.TableExists.GetTableName()))) != nil)
	case *pb.Catalog_ListColumns:
		return columnRows(must(command.Columns(t.st, nameIn(c.ListColumns.DbName, c.ListColumns.GetTableName()))))
	case *pb.Catalog_IsCached:
		return oneBool(must(command.IsCached(t.st, nameOf(c.IsCached.GetTableName()))))

	case *pb.Catalog_ListFunctions:
		functions := must(command.Functions(t.st, optionalName(c.ListFunctions.DbName)))
		return functionRows(matching(functions, c.ListFunctions.Pattern, func(f command.FunctionInfo) string { return f.Name }))
	case *pb.Catalog_GetFunction:
		functions := t.findFunction(c.GetFunction.DbName, c.GetFunction.GetFunctionName())
		if functions == nil {
			panic(fault.New("UNRESOLVED_ROUTINE", "no function %q", c.GetFunction.GetFunctionName()))
		}
		return functionRows(functions)
	case *pb.Catalog_FunctionExists:
		return oneBool(t.findFunction(c.FunctionExists.DbName, c.FunctionExists.GetFunctionName()) != nil)

	case *pb.Catalog_CreateTable:
		return t.createTable(c.CreateTable, c.CreateTable.GetDescription(), planID)
	case *pb.Catalog_CreateExternalTable:
		return t.createTable(c.CreateExternalTable, "", planID)
	}
	if !t.executes {
		return steps.Local(nil)
	}
	return t.changeCatalog(message)
}

func (t *translator) changeCatalog(message *pb.Catalog) *logical.Query {
	var statement sql.Statement
	switch c := message.GetCatType().(type) {
	case *pb.Catalog_DropTempView:
		return oneBool(t.dropView(c.DropTempView.GetViewName()))
	case *pb.Catalog_DropGlobalTempView:
		return oneBool(t.dropView(catalog.GlobalNamespace, c.DropGlobalTempView.GetViewName()))
	case *pb.Catalog_CacheTable:
		check(command.CacheTable(t.st, nameOf(c.CacheTable.GetTableName()), storageLevelOf(c.CacheTable.GetStorageLevel())))
		return steps.Local(nil)

	case *pb.Catalog_SetCurrentCatalog:
		statement = &sql.Use{Name: []string{c.SetCurrentCatalog.GetCatalogName()}, Catalog: true}
	case *pb.Catalog_SetCurrentDatabase:
		statement = &sql.Use{Name: nameOf(c.SetCurrentDatabase.GetDbName())}
	case *pb.Catalog_UncacheTable:
		statement = &sql.Uncache{Table: nameOf(c.UncacheTable.GetTableName())}
	case *pb.Catalog_ClearCache:
		statement = new(sql.Uncache)
	case *pb.Catalog_RefreshTable:
		statement = &sql.Refresh{Table: nameOf(c.RefreshTable.GetTableName())}
	case *pb.Catalog_RecoverPartitions:
		statement = &sql.Refresh{Table: nameOf(c.RecoverPartitions.GetTableName())}
	case *pb.Catalog_RefreshByPath:
		statement = new(sql.Refresh)
	default:
		panic(refused(message, "cat_type"))
	}
	return steps.Local(t.carryOut(statement))
}

// dropView drops a temporary view, and reports whether there was one.
func (t *translator) dropView(name ...string) bool {
	exists := t.st.IsTemporaryView(name)
	if exists {
		t.carryOut(&sql.Drop{Kind: "VIEW", Name: name})
	}
	return exists
}

// newTable is what the two calls that create a table have in common.
type newTable interface {
	GetTableName() string
	GetPath() string
	GetSource() string
	GetSchema() *pb.DataType
	GetOptions() map[string]string
}

// createTable makes a table, and reads it. The client sends the call again with each later use of the frame that it got,
// so the session remembers which calls it has carried out.
func (t *translator) createTable(request newTable, comment string, planID int64) *logical.Query {
	name := nameOf(request.GetTableName())
	key := createdTable{planID, request.GetTableName()}
	if _, isDone := t.session.createdTables.Load(key); !isDone && t.executes {
		statement := &sql.CreateTable{
			Creation: sql.Creation{Name: name, Comment: comment},
			Format:   formatName(request.GetSource()), Location: request.GetPath(), Options: optionsOf(request.GetOptions()),
		}
		if request.GetSchema() != nil {
			for _, field := range SchemaOf(request.GetSchema()) {
				field.NotNull = field.NotNull && table.IsTransactional(t.formatOr(statement.Format)) // As in Spark, plain files may hold NULLs.
				statement.Columns = append(statement.Columns, sql.ColumnDefinition{Field: field})
			}
		}
		must(command.Run(t.st.Nested(), statement))
		t.session.createdTables.Store(key, true)
	}
	return logical.NewQuery(&logical.Table{Path: name})
}

type createdTable struct {
	planID int64
	name   string
}

// findFunction also takes a name that is no identifier, such as that of an operator.
func (t *translator) findFunction(schema *string, written string) []command.FunctionInfo {
	name, err := sql.ParseName(written)
	if err != nil {
		name = []string{written}
	}
	return found(command.FindFunction(t.st, append(optionalName(schema), name...)))
}

func nameOf(written string) []string { return must(sql.ParseName(written)) }

func optionalName(written *string) []string {
	if written == nil {
		return nil
	}
	return nameOf(*written)
}

func nameIn(schema *string, written string) []string {
	return append(optionalName(schema), nameOf(written)...)
}

// found lists the result of a look-up, if there is one.
func found[T any](item *T, err error) []T {
	if check(err); item == nil {
		return nil
	}
	return []T{*item}
}

// matching keeps the items whose names match a pattern as in SHOW TABLES, or all if there is none.
func matching[T any](items []T, pattern *string, name func(T) string) []T {
	if pattern == nil {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !command.Matches(*pattern, name(item)) })
}

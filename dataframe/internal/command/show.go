package command

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/physical/plan"
)

func show(st *catalog.Statement, s *sql.Show) (Result, error) {
	switch s.What {
	case "DATABASES":
		return showNames("namespace", []string{catalog.Database}, s.Pattern), nil
	case "FUNCTIONS":
		return showNames("function", sortedSet(append(analyzer.FunctionNames(), st.UserFunctions()...)), s.Pattern), nil
	case "COLUMNS":
		schema, err := analyzer.Schema(st, logical.NewQuery(&logical.Table{Path: s.Name}))
		return showNames("col_name", schema.Names(), s.Pattern), err
	case "PARTITIONS":
		names, err := partitionNames(st, s.Name)
		return showNames("partition", names, s.Pattern), err
	case "TBLPROPERTIES":
		return showProperties(st, s.Name)
	}
	return showTables(st, s)
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func matches(pattern, name string) bool {
	return pattern == "" || slices.ContainsFunc(strings.Split(strings.ToLower(pattern), "|"), func(choice string) bool {
		matched, _ := path.Match(strings.TrimSpace(choice), strings.ToLower(name)) // a malformed pattern matches nothing
		return matched
	})
}

func showNames(column string, names []string, pattern string) Result {
	shown := newListing(column)
	for _, name := range names {
		if matches(pattern, name) {
			shown.add(name)
		}
	}
	return shown.result()
}

func showTables(st *catalog.Statement, s *sql.Show) (Result, error) {
	if err := catalog.CheckDatabase(s.Name); err != nil {
		return Result{}, err
	}
	shown := newListing("namespace", "tableName", "isTemporary")
	if shown.schema[2].Type = types.Boolean; s.What == "VIEWS" {
		shown.schema[1].Name = "viewName"
	}
	tables, err := st.Tables()
	for _, table := range tables {
		if namespace := catalog.Database; (table.View || s.What == "TABLES") && matches(s.Pattern, table.Name) {
			if table.Temporary {
				namespace = ""
			}
			shown.rows = append(shown.rows, []vector.Value{{Text: namespace}, {Text: table.Name}, vector.Bool(table.Temporary)})
		}
	}
	return shown.result(), err
}

func showProperties(st *catalog.Statement, name []string) (Result, error) {
	table, err := st.Get(name)
	if err == nil {
		table, err = withLog(st, table)
	}
	if err != nil {
		return Result{}, err
	}
	shown := newListing("key", "value")
	for _, key := range slices.Sorted(maps.Keys(table.Properties)) {
		shown.add(key, table.Properties[key])
	}
	return shown.result(), nil
}

func partitionNames(st *catalog.Statement, name []string) ([]string, error) {
	t, err := findTarget(st, name)
	if err != nil {
		return nil, err
	} else if t.definition == nil || len(t.partitionBy) == 0 {
		return nil, fault.New("INVALID_PARTITION_OPERATION", "%q is not a partitioned table", strings.Join(name, "."))
	}
	rows, err := analyze(st, logical.NewQuery(&logical.Table{Path: name}))
	if err != nil {
		return nil, err
	}
	var names []string
	rows.Walk(func(n *logical.Node) {
		if files, ok := n.Op.(*logical.Files); ok {
			for _, file := range files.Files {
				names = append(names, partitionName(st, n, file))
			}
		}
	})
	return slices.DeleteFunc(sortedSet(names), func(name string) bool { return name == "" }), nil
}

func partitionName(st *catalog.Statement, n *logical.Node, file plan.File) string {
	parts := make([]string, len(file.Partition))
	for i, source := range n.Op.(*logical.Files).Sources {
		if spelled := ""; source.Origin == plan.FromPartition {
			if value := file.Partition[source.Index]; !value.Null {
				spelled = text.Value(source.Field.Type, value, st.Functions.Zone)
			}
			parts[source.Index] = folder.PartitionName(n.Columns[i].Name, spelled)
		}
	}
	return strings.Join(parts, "/")
}

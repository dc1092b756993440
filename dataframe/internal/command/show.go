package command

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func show(st *session.Statement, s *sql.Show) (session.Result, error) {
	switch s.What {
	case "DATABASES":
		if s.Name != nil {
			if err := checkCatalogName(s.Name); err != nil {
				return session.Result{}, err
			}
		}
		namespaces, err := st.Namespaces()
		return showNames("namespace", namespaces, s.Pattern), err
	case "CATALOGS":
		return showNames("catalog", []string{catalog.Name}, s.Pattern), nil
	case "CURRENT":
		shown := newListing("catalog", "namespace")
		shown.add(catalog.Name, st.CurrentNamespace())
		return shown.result(), nil
	case "FUNCTIONS":
		return showFunctions(st, s)
	case "COLUMNS":
		schema, err := analyzer.Schema(st, tableQuery(s.Name))
		return showNames("col_name", schema.Names(), s.Pattern), err
	case "PARTITIONS":
		names, err := partitionNames(st, s.Name)
		return showNames("partition", names, s.Pattern), err
	case "TBLPROPERTIES":
		return showProperties(st, s.Name, s.Key)
	}
	return showTables(st, s)
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// Matches reports whether a name fits the pattern of a SHOW statement, in which * is any text and | parts alternatives.
func Matches(pattern, name string) bool {
	return pattern == "" || slices.ContainsFunc(strings.Split(strings.ToLower(pattern), "|"), func(choice string) bool {
		matched, _ := path.Match(strings.TrimSpace(choice), strings.ToLower(name)) // A malformed pattern matches nothing.
		return matched
	})
}

func showNames(column string, names []string, pattern string) session.Result {
	shown := newListing(column)
	for _, name := range names {
		if Matches(pattern, name) {
			shown.add(name)
		}
	}
	return shown.result()
}

func showTables(st *session.Statement, s *sql.Show) (session.Result, error) {
	shown := newListing("namespace", "tableName", "isTemporary")
	shown.schema[2].Type = types.Boolean
	if s.What == "VIEWS" {
		shown.schema[1].Name = "viewName"
	}
	listings, err := listTables(st, s.Name)
	for _, listed := range listings {
		if s.What == "VIEWS" && !listed.View || !Matches(s.Pattern, listed.Name) {
			continue
		}
		shown.rows = append(shown.rows, row{{Text: listed.Schema}, {Text: listed.Name}, vector.Bool(listed.Temporary)})
	}
	return shown.result(), err
}

// showFunctions matches the pattern against a function's own name, and shows a persistent one with its full name.
func showFunctions(st *session.Statement, s *sql.Show) (session.Result, error) {
	functions, err := Functions(st, s.Name)
	var names []string
	for _, f := range functions {
		switch {
		case s.Scope == "USER" && f.BuiltIn || s.Scope == "SYSTEM" && !f.BuiltIn || !Matches(s.Pattern, f.Name):
		case f.Schema != "":
			names = append(names, catalog.Name+"."+f.Schema+"."+f.Name)
		default:
			names = append(names, f.Name)
		}
	}
	return showNames("function", sortedSet(names), ""), err
}

func showProperties(st *session.Statement, name []string, only string) (session.Result, error) {
	_, definition, err := findDefinition(st, name)
	if err != nil {
		return session.Result{}, err
	}
	shown := newListing("key", "value")
	for _, key := range slices.Sorted(maps.Keys(definition.Properties)) {
		if only == "" || key == only {
			shown.add(key, definition.Properties[key])
		}
	}
	if only != "" && shown.rows == nil {
		shown.add(only, "Table "+strings.Join(name, ".")+" does not have property: "+only) // as Spark words it
	}
	return shown.result(), nil
}

func partitionNames(st *session.Statement, name []string) ([]string, error) {
	target, _, err := table.OpenNamed(st, name, "SHOW PARTITIONS")
	if err != nil {
		return nil, err
	}
	if definition, err := target.Definition(); err != nil {
		return nil, err
	} else if definition == nil || len(definition.PartitionBy) == 0 {
		return nil, fault.New("INVALID_PARTITION_OPERATION", "%q is not a partitioned table", strings.Join(name, "."))
	}
	rows, err := analyzer.Plan(st, tableQuery(name))
	if err != nil {
		return nil, err
	}
	scans, err := table.ListedScans(rows)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, scan := range scans {
		for _, file := range scan.Op.(*logical.Files).Files {
			names = append(names, table.PartitionName(scan, file, st.Functions.Zone))
		}
	}
	return slices.DeleteFunc(sortedSet(names), func(name string) bool { return name == "" }), nil
}

package command

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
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
		namespaces, err := st.Namespaces()
		return showNames("namespace", namespaces, s.Pattern), err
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
		matched, _ := path.Match(strings.TrimSpace(choice), strings.ToLower(name)) // A malformed pattern matches nothing.
		return matched
	})
}

func showNames(column string, names []string, pattern string) session.Result {
	shown := newListing(column)
	for _, name := range names {
		if matches(pattern, name) {
			shown.add(name)
		}
	}
	return shown.result()
}

func showTables(st *session.Statement, s *sql.Show) (session.Result, error) {
	namespace, err := st.Namespace(s.Name)
	if err != nil {
		return session.Result{}, err
	}
	shown := newListing("namespace", "tableName", "isTemporary")
	shown.schema[2].Type = types.Boolean
	if s.What == "VIEWS" {
		shown.schema[1].Name = "viewName"
	}
	listings, err := st.Tables(namespace)
	for _, listed := range listings {
		if s.What == "VIEWS" && !listed.View || !matches(s.Pattern, listed.Name) {
			continue
		}
		row := []vector.Value{{Text: namespace}, {Text: listed.Name}, vector.Bool(listed.Temporary)}
		if listed.Temporary {
			row[0].Text = ""
		}
		shown.rows = append(shown.rows, row)
	}
	return shown.result(), err
}

func showProperties(st *session.Statement, name []string) (session.Result, error) {
	_, definition, err := findDefinition(st, name)
	if err != nil {
		return session.Result{}, err
	}
	shown := newListing("key", "value")
	for _, key := range slices.Sorted(maps.Keys(definition.Properties)) {
		shown.add(key, definition.Properties[key])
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
	rows, err := analyzer.Plan(st, logical.NewQuery(&logical.Table{Path: name}))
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

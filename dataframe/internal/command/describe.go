package command

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func describe(st *catalog.Statement, s *sql.Describe) (Result, error) {
	schema, err := analyzer.Schema(st, s.Query)
	if err != nil {
		return Result{}, err
	}
	table, partitionBy := new(catalog.Table), []string(nil)
	stored := s.Table != nil && (len(s.Table) > 1 || st.TemporaryView(s.Table[0]) == nil)
	if stored {
		if table, err = st.Get(s.Table); err != nil {
			return Result{}, err
		}
	}
	if stored && !table.IsView() {
		if table, err = withLog(st, table); err != nil {
			return Result{}, err
		}
		t, err := findTarget(st, s.Table)
		if err != nil {
			return Result{}, err
		} else if t.definition != nil {
			partitionBy = t.partitionBy
		}
	}
	shown := newListing("col_name", "data_type", "comment")
	addColumn := func(field types.Field) {
		spelled, comment := field.Type.String(), vector.Null
		for _, column := range table.Columns {
			if column.Name != field.Name {
				continue
			}
			if comment = textOrNull(column.Comment); strings.Contains(column.Type, "char(") {
				spelled = strings.ReplaceAll(column.Type, "`", "")
			}
		}
		shown.rows = append(shown.rows, []vector.Value{{Text: field.Name}, {Text: spelled}, comment})
	}
	for _, field := range schema {
		addColumn(field)
	}
	if len(partitionBy) > 0 {
		shown.add("# Partition Information", "", "")
		shown.add("# col_name", "data_type", "comment")
		for _, name := range partitionBy {
			if i := schema.Index(name); i >= 0 { // an earlier version may lack it
				addColumn(schema[i])
			}
		}
	}
	if s.Extended && stored {
		addDetails(shown, table)
	}
	return shown.result(), nil
}

func addDetails(shown *listing, table *catalog.Table) {
	kind := "EXTERNAL"
	if table.IsView() {
		kind = "VIEW"
	} else if table.Managed {
		kind = "MANAGED"
	}
	shown.add("", "", "")
	shown.add("# Detailed Table Information", "", "")
	for _, detail := range [][2]string{
		{"Table", table.Name}, {"Type", kind}, {"Provider", table.Format}, {"Comment", table.Comment}, {"Location", table.Location}, {"View Text", table.Query},
	} {
		if detail[1] != "" {
			shown.add(detail[0], detail[1], "")
		}
	}
}

func describeFunction(st *catalog.Statement, name string) (Result, error) {
	name = strings.ToLower(name)
	shown := newListing("function_desc")
	shown.add("Function: " + name)
	if defined := st.SQLFunction(name); defined != nil {
		var params types.Schema
		for _, param := range defined.Params {
			params = append(params, param.Field)
		}
		shown.add(strings.TrimSpace("Usage: " + name + "(" + params.String() + ") " + defined.Comment))
	} else if f := st.Functions.Lookup(name); f != nil {
		shown.add(strings.TrimSpace("Usage: " + name + "(" + strings.ReplaceAll(f.Params, "'", "") + ") " + f.Doc))
	} else if names := analyzer.FunctionNames(); !slices.Contains(names, name) {
		return Result{}, fault.New("UNRESOLVED_ROUTINE", "no function %q%s", name, fault.DidYouMean(name, names))
	}
	return shown.result(), nil
}

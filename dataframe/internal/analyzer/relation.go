package analyzer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

func (a *analyzer) table(clause *logical.Table) *logical.Scope {
	path := clause.Path
	name := path[len(path)-1]
	options := a.tableOptions(clause)
	if len(path) == 2 && path[0] == "" {
		found, err := table.DetectFormat(a.Statement, name, options)
		a.check(err)
		path = []string{found, name}
	}
	onlyTables := func() {
		if len(options) > 0 {
			a.unsupported("giving options or a version to %q, which is a view,", name)
		}
	}
	if common := a.tables.find(name); common != nil && len(path) == 1 {
		onlyTables()
		return a.qualify(a.useCTE(common), path)
	}
	if view := a.temporaryView(path); view != nil && !a.persistent {
		onlyTables()
		return a.qualify(a.view(temporaryKey(path), view, false), path)
	} else if view != nil {
		if stored, _ := a.Find(path); stored == nil {
			a.fail("INVALID_TEMP_OBJ_REFERENCE", "a persistent view or function cannot use the temporary view %q", name)
		}
	}
	relation, err := a.Session.Backend.Resolve(a.Statement, path, options)
	a.check(err)
	if relation.Namespace != "" {
		a.NamedTables[strings.ToLower(name)] = true
		a.noteName(path)
	}
	qualifier := []string{catalog.Name, cmp.Or(relation.Namespace, catalog.DefaultNamespace), name}
	switch {
	case relation.View != nil:
		onlyTables()
		return a.qualify(a.persistentView(relation.View), qualifier)
	case relation.Read != nil:
		a.checkOptions(relation.Read.Format, options)
		return a.qualify(a.read(relation.Read), qualifier)
	}
	a.checkOptions("", options)
	return a.qualify(scopeOf(relation.Plan), path)
}

func (a *analyzer) history(clause *logical.History) *logical.Scope {
	result, err := a.Session.Backend.Execute(a.Statement, &sql.DescribeHistory{Table: clause.Table, Limit: clause.Limit})
	a.check(err)
	return scopeOf(result.Plan)
}

// checkOptions checks the options that the statement gives to a read. Those in a stored view
// are left alone, since a view that an earlier version accepted must go on working.
func (a *analyzer) checkOptions(formatName string, given format.Options) {
	if len(given) > 0 && !a.inStoredText {
		a.check(a.Session.Backend.CheckOptions(formatName, format.Read, given))
	}
}

func (a *analyzer) temporaryView(path []string) *logical.Query {
	if a.pin != nil {
		return a.pin.Views[session.ViewKey(path)]
	}
	return a.TemporaryView(path...)
}

func (a *analyzer) pinned(pin *logical.Pinned, query *logical.Query) *logical.Scope {
	defer a.Within(cmp.Or(pin.Namespace, a.DefaultNamespace))()
	before, expanding := a.pin, a.expanding
	a.pin, a.expanding = pin, nil // a name here may mean an earlier view of the name that is being expanded
	scope := a.passOn(query)
	a.pin, a.expanding = before, expanding
	return scope
}

// passOn analyzes the input of a clause that only changes what names mean.
func (a *analyzer) passOn(query *logical.Query) *logical.Scope {
	scope := a.query(query)
	return derive(scope, scope.Plan, scope.Attributes)
}

func (a *analyzer) tableOptions(clause *logical.Table) format.Options {
	options := format.Options{}
	maps.Copy(options, clause.Options)
	for key, term := range map[string]*logical.Term{
		table.VersionOption.Key(): clause.Version, table.TimestampOption.Key(): clause.Timestamp,
	} {
		if term != nil {
			if _, given := options[key]; given {
				a.fail("INVALID_TIME_TRAVEL_SPEC", "give either AS OF or the option for it, not both")
			}
			const class = "INVALID_TIME_TRAVEL_TIMESTAMP_EXPR"
			value := a.evaluate(a.cast(a.expr(a.newEnv(nil, "AS OF"), term), types.String), class, "what follows AS OF")
			options[key] = value.Text
			if value.Text == "" {
				a.fail(class, "what follows AS OF cannot be NULL or empty")
			}
		}
	}
	return options
}

// qualify puts a relation's columns under its name or alias. The relations that it was made from can no longer be
// referred to.
func (a *analyzer) qualify(input *logical.Scope, qualifier []string) *logical.Scope {
	scope := &logical.Scope{Plan: input.Plan, Broadcast: input.Broadcast, Attributes: make([]*logical.Attribute, 0, len(input.Attributes))}
	for _, attribute := range input.Attributes {
		if attribute.Visibility != logical.QualifiedOnly {
			scope.Attributes = append(scope.Attributes,
				&logical.Attribute{Column: attribute.Column, Qualifier: qualifier, Visibility: attribute.Visibility})
		}
	}
	for _, hinted := range a.broadcast {
		scope.Broadcast = scope.Broadcast || strings.EqualFold(hinted, qualifier[len(qualifier)-1])
	}
	return scope
}

func temporaryKey(path []string) string { return "the temporary view " + session.ViewKey(path) }

func persistentKey(id catalog.Identifier) string { return "the view " + id.String() }

// expand analyzes the body of a view or a function in its own context, and detects a definition that uses itself.
func (a *analyzer) expand(key, cycleClass string, own outerContext, analyze func()) {
	if slices.Contains(a.expanding, key) {
		a.fail(cycleClass, "%s is defined by means of itself", key)
	}
	callers := a.outerContext
	a.outerContext, a.expanding = own, append(a.expanding, key)
	analyze()
	a.outerContext, a.expanding = callers, a.expanding[:len(a.expanding)-1]
}

func (a *analyzer) view(key string, query *logical.Query, persistent bool) (scope *logical.Scope) {
	a.expand(key, "RECURSIVE_VIEW", outerContext{persistent: persistent}, func() { scope = a.query(query) })
	return scope
}

// persistentView keeps the columns that the view was made with, whatever its tables have gained since.
func (a *analyzer) persistentView(view *catalog.Entry) *logical.Scope {
	statement, err := sql.Parse(view.Query, nil)
	a.check(err)
	query, isQuery := statement.(*sql.Select)
	if !isQuery || len(view.Columns) != len(view.QueryColumns) {
		a.fail("CORRUPTED_CATALOG_ENTRY", "the view %q is damaged; make it again", view.Name)
	}
	wasStored := a.inStoredText
	a.inStoredText = true
	defer a.Within(cmp.Or(view.QueryNamespace, catalog.DefaultNamespace))()
	scope := a.view(persistentKey(view.Identifier), query.Query, true)
	a.inStoredText = wasStored
	offered := visibleColumns(scope)
	var columns, exprs []*logical.Expr
	for i, name := range view.QueryColumns {
		j := findStoredColumn(offered, name, view.QueryColumns)
		if j < 0 {
			a.fail("INCOMPATIBLE_VIEW_SCHEMA_CHANGE",
				"the query of the view %q no longer has the column %q; make the view again", view.Name, name)
		}
		columns = append(columns, columnFor(view.Columns[i].Name, offered[j]))
		exprs = append(exprs, offered[j])
		offered = slices.Delete(offered, j, j+1)
	}
	return scopeOf(logical.NewProject(scope.Plan, columns, exprs))
}

// findStoredColumn finds the column that a view stored under a name, or returns -1. The release that made the view may
// have named an expression without an alias in another way. That is then the first such expression that no name claims.
func findStoredColumn(offered []*logical.Expr, name string, stored []string) int {
	j := slices.IndexFunc(offered, func(column *logical.Expr) bool { return strings.EqualFold(column.Name, name) })
	if j >= 0 || !isMadeUpName(name) {
		return j
	}
	return slices.IndexFunc(offered, func(column *logical.Expr) bool {
		isClaimed := slices.ContainsFunc(stored, func(other string) bool { return strings.EqualFold(column.Name, other) })
		return isMadeUpName(column.Name) && !isClaimed
	})
}

func (a *analyzer) read(clause *logical.Read) *logical.Scope {
	node, err := a.Scan(clause)
	a.check(err)
	scope := scopeOf(node)
	if clause.OfTable {
		scope.Attributes = attributesOf(logical.MarkChars(node.Columns, clause.Schema, true), nil)
	}
	if files, ok := node.Op.(*logical.Files); ok && files.Guessed {
		a.sawGuess = true
	}
	a.sawFiles = true
	if a.metadata {
		a.addMetadata(scope)
	}
	a.padScan(scope)
	return scope
}

const metadataName = "_metadata"

// addMetadata adds the hidden struct that says which file a row came from.
func (a *analyzer) addMetadata(scope *logical.Scope) {
	plain, ok := scope.Plan.Op.(*logical.Files)
	if !ok {
		return
	}
	files := *plain
	node := &logical.Node{Op: &files, Columns: scope.Plan.Columns}
	column := func(name string, t types.Type, origin plan.Origin) named {
		source := logical.FileColumn{ScanColumn: plan.ScanColumn{Field: types.Field{Name: name, Type: t}, Origin: origin}}
		files.Sources, node.Columns = append(slices.Clip(files.Sources),
			source), append(slices.Clip(node.Columns), logical.NewColumn(name, t))
		return named{name: name, expr: node.Columns[len(node.Columns)-1]}
	}
	path := column("file_path", types.String, plan.FromPath)
	fields := []named{
		path,
		{name: "file_name", expr: a.call("substring_index", path.expr, stringLiteral("/"), integer(types.Int, -1))},
		column("file_size", types.Long, plan.FromSize),
		column("file_modification_time", types.Timestamp, plan.FromModified),
	}
	if format.CapabilitiesOf(files.Format).RowPositions {
		fields = append(fields, column("row_index", types.Long, plan.FromRowIndex))
	}
	if files.RowTracking != nil {
		node = logical.WithRowIDs(node)
		tracked := node.Columns[len(node.Columns)-2:]
		fields = append(fields, named{name: "row_id", expr: tracked[0]}, named{name: "row_commit_version", expr: tracked[1]})
	}
	value := a.structOf(fields)
	metadata := logical.NewColumn(metadataName, value.Type)
	scope.Plan = extend(node, []*logical.Expr{metadata}, []*logical.Expr{value})
	scope.Attributes = append(scope.Attributes, &logical.Attribute{Column: metadata, Visibility: logical.Metadata})
}

// inputFile gives a field of the metadata of the file that a row came from, or withoutFiles for rows that came from none.
func (a *analyzer) inputFile(in *env, function, field string, withoutFiles *logical.Expr) *logical.Expr {
	a.wantsMetadata = true
	sources := attributesWith(in.scope, logical.Metadata)
	switch {
	case slices.ContainsFunc(in.scope.Attributes, (*logical.Attribute).IsInternal):
		a.unsupported("%s in DELETE, UPDATE or MERGE, other than in a subquery or the source,", function)
	case len(sources) > 1:
		a.fail("MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", "%s is ambiguous after a join of files; select it before the join", function)
	case len(sources) == 1:
		return a.field(sources[0].Column, field)
	case a.sawFiles:
		a.unsupported("%s after rows have been grouped or combined", function)
	}
	return withoutFiles
}

func (a *analyzer) source(q *logical.Query, clause *logical.Source) *logical.Scope {
	if clause.Resolve != nil {
		if a.sources[clause] == nil {
			op, schema, err := clause.Resolve(a.Context)
			a.check(err)
			a.sources[clause] = &logical.Source{Op: op, Schema: schema}
		}
		clause = a.sources[clause]
	}
	node := &logical.Node{Op: clause.Op, Columns: logical.MarkChars(logical.DeclaredColumns(clause.Schema), clause.Declared, true)}
	for _, input := range q.Inputs {
		node.Inputs = append(node.Inputs, exactPlan(a.query(input)))
	}
	return scopeOf(node)
}

// inline is VALUES: a table of constants, or else a union of single rows.
func (a *analyzer) inline(clause *logical.Inline) *logical.Scope {
	const class = "INVALID_INLINE_TABLE"
	in := a.newEnv(nil, "VALUES")
	schema := make(types.Schema, len(clause.Rows[0]))
	for i, term := range clause.Rows[0] {
		schema[i].Name = "col" + strconv.Itoa(i+1)
		if term.Kind == logical.AliasTerm {
			schema[i].Name = term.Path[0]
		}
	}
	rows, constant := make([][]*logical.Expr, len(clause.Rows)), true
	for r, terms := range clause.Rows {
		if len(terms) != len(schema) {
			a.fail(class, "row %d of VALUES has %d values, but the first has %d", r+1, len(terms), len(schema))
		}
		rows[r] = a.exprs(in, terms)
		for i, e := range rows[r] {
			t, ok := function.CommonType(schema[i].Type, e.Type)
			if !ok || mixesStrings(schema[i].Type, e.Type) {
				a.fail(class, "column %d of VALUES has both %s and %s; cast one of them", i+1, schema[i].Type, e.Type)
			}
			schema[i].Type, constant = t, constant && a.isConstant(e)
		}
	}
	values := make([][]vector.Value, len(rows))
	singles := make([]*logical.Node, len(rows))
	for r, row := range rows {
		for i, e := range row {
			row[i] = a.cast(e, schema[i].Type)
			if constant {
				values[r] = append(values[r], a.evaluate(row[i], class, "a value"))
			}
		}
		if !constant {
			singles[r] = logical.NewProject(oneRow().Plan, logical.NewColumns(schema), row)
		}
	}
	if constant {
		node := logical.NewValues(schema, values...)
		for i, column := range node.Columns {
			column.Declared = describeColumn(rows, i)
		}
		return scopeOf(node)
	}
	return scopeOf(unionOf(singles))
}

// describeColumn says which parts of column i of some constant rows are never NULL.
func describeColumn(rows [][]*logical.Expr, i int) *types.Field {
	cells := make([]*logical.Expr, len(rows))
	for r, row := range rows {
		cells[r] = row[i]
	}
	return new(logical.DescribeConstants(cells[0].Type, cells))
}

// mixesStrings reports whether exactly one of two types is a string, so that a common type would mean parsing text.
func mixesStrings(x, y types.Type) bool {
	if x.Kind == types.KindNull || y.Kind == types.KindNull {
		return false
	}
	return (x.Kind == types.KindString) != (y.Kind == types.KindString)
}

func (a *analyzer) tableFunction(call *logical.Term) *logical.Scope {
	in := a.newEnv(nil, "a table function")
	name := strings.ToLower(call.Name)
	switch defined := a.definedFunction(name); {
	case defined != nil && defined.ReturnsTable:
		return a.qualify(scopeOf(a.tableBody(defined, a.arguments(in, defined, call))), defined.Name)
	case a.isGeneratorCall(call) || a.pythonFunction(call) != nil:
		return a.lateralView(&logical.LateralView{Call: call}, oneRow())
	case name == tableChanges || name == tableChangesByPath:
		return a.tableChanges(in, name, call)
	case name == readFiles:
		return a.readFiles(in, call)
	case sql.IsMissingTableFunction(name):
		a.unsupported("the table function %s", name)
	case name != "range":
		a.fail("UNRESOLVABLE_TABLE_VALUED_FUNCTION",
			"no table function %q; there are range, read_files, table_changes and the generators, such as explode", name)
	}
	a.checkCount(name, len(call.Args), 1, 4)
	numbers := []int64{0, 0, 1, 0}
	for i, arg := range a.exprs(in, call.Args) {
		numbers[i] = a.constantInteger(a.cast(arg, types.Long), "NON_FOLDABLE_ARGUMENT", "an argument of range")
	}
	if len(call.Args) == 1 {
		numbers[0], numbers[1] = 0, numbers[0]
	}
	if numbers[2] == 0 || numbers[3] < 0 || numbers[3] > maxPartitions {
		a.fail("FAILED_FUNCTION_CALL", "the step of range cannot be 0, and it can have up to %d partitions", maxPartitions)
	}
	op := &plan.Range{Start: numbers[0], End: numbers[1], Step: numbers[2], Partitions: int(numbers[3])}
	return scopeOf(&logical.Node{Op: op, Columns: []*logical.Expr{logical.NewColumn("id", types.Long)}})
}

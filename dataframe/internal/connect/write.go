package connect

import (
	"cmp"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
)

var saveModes = map[pb.WriteOperation_SaveMode]sql.SaveMode{
	pb.WriteOperation_SAVE_MODE_APPEND:    sql.Append,
	pb.WriteOperation_SAVE_MODE_OVERWRITE: sql.Overwrite,
	pb.WriteOperation_SAVE_MODE_IGNORE:    sql.Ignore,
}

var errBucketing = fault.Unsupported("bucketing")

// write carries out df.write.
func (t *translator) write(operation *pb.WriteOperation) {
	if operation.GetBucketBy() != nil || len(operation.GetSortColumnNames()) > 0 {
		panic(errBucketing)
	}
	w := &sql.Write{
		Query: t.query(operation.GetInput()), Format: formatName(operation.GetSource()), Mode: saveModes[operation.GetMode()],
		PartitionBy: columnNames(operation.GetPartitioningColumns()), ClusterBy: operation.GetClusteringColumns(),
		Options: optionsOf(operation.GetOptions()),
	}
	switch target := operation.GetTable(); {
	case w.Format == "noop": // Spark's sink for timing a query
		must(query.Run(t.st, must(analyzer.Plan(t.st, w.Query)), nil))
		return
	case target == nil:
		w.Format, w.Path = t.formatOr(w.Format), pathToWrite(operation.GetPath(), w.Options)
		if w.Path == "" && !table.IsPathless(w.Format) {
			panic(fault.New("INVALID_PARAMETER_VALUE", "no path to write to"))
		}
		clusterBySorting(w)
	case target.GetSaveMethod() == pb.WriteOperation_SaveTable_TABLE_SAVE_METHOD_INSERT_INTO:
		if w.PartitionBy != nil {
			panic(fault.New("INVALID_PARAMETER_VALUE", "insertInto keeps the table's partitioning, so it takes no partitionBy"))
		}
		w.Table, w.ByPosition = must(sql.ParseName(target.GetTableName())), true
		if w.Mode != sql.Overwrite {
			w.Mode = sql.Append
		}
	default:
		w.Table = must(sql.ParseName(target.GetTableName()))
	}
	must(command.Run(t.st, w))
}

// pathToWrite is "" if neither save's argument nor the options give a path.
func pathToWrite(argument string, options format.Options) string {
	var arguments []string
	if argument != "" {
		arguments = []string{argument}
	}
	return cmp.Or(takePaths(arguments, options)...)
}

// columnNames takes the backticks off names that have them.
func columnNames(written []string) (names []string) {
	for _, name := range written {
		names = append(names, strings.Join(sql.ParseColumn(name).Path, "."))
	}
	return names
}

// clusterBySorting orders the rows of a plain folder, which has no definition to keep its clustering in.
func clusterBySorting(w *sql.Write) {
	if w.ClusterBy == nil || table.IsTransactional(w.Format) {
		return
	}
	order := new(logical.OrderBy)
	for _, name := range w.ClusterBy {
		order.Keys = append(order.Keys, sql.ParseColumn(name))
	}
	w.Query, w.ClusterBy = logical.NewQuery(order, w.Query), nil
}

// writeTo carries out df.writeTo.
func (t *translator) writeTo(operation *pb.WriteOperationV2) {
	input, name := t.query(operation.GetInput()), must(sql.ParseName(operation.GetTableName()))
	w := &sql.Write{Query: input, Table: name, IntoExisting: true, Mode: sql.Overwrite, Options: optionsOf(operation.GetOptions())}
	switch mode := operation.GetMode(); mode {
	case pb.WriteOperationV2_MODE_APPEND:
		w.Mode = sql.Append
	case pb.WriteOperationV2_MODE_OVERWRITE_PARTITIONS:
		w.Options[table.PartitionOverwriteOption.Key()] = "dynamic"
	case pb.WriteOperationV2_MODE_OVERWRITE:
		w.Options[table.PartitionOverwriteOption.Key()] = "static"
		if condition := t.term(operation.GetOverwriteCondition()); !isTrue(condition) {
			w.ReplaceWhere = byName(condition)
		}
	case pb.WriteOperationV2_MODE_CREATE, pb.WriteOperationV2_MODE_REPLACE, pb.WriteOperationV2_MODE_CREATE_OR_REPLACE:
		must(command.Run(t.st, &sql.CreateTable{
			Creation:  sql.Creation{Name: name, Replace: mode != pb.WriteOperationV2_MODE_CREATE},
			MustExist: mode == pb.WriteOperationV2_MODE_REPLACE,
			Format:    formatName(operation.GetProvider()), Options: w.Options, Properties: operation.GetTableProperties(),
			PartitionBy: t.partitionColumns(operation.GetPartitioningColumns()), ClusterBy: operation.GetClusteringColumns(), Query: input,
		}))
		return
	default:
		panic(invalid("no mode of writing %s", mode))
	}
	must(command.Run(t.st, w))
}

func isTrue(term *logical.Term) bool {
	return term.Kind == logical.LiteralTerm && term.Type.Kind == types.KindBoolean && term.Value.Int == 1
}

// byName makes a new condition apply to a table's rows, though its columns were taken from the frame that is written.
func byName(term *logical.Term) *logical.Term {
	if term.Kind == logical.NameTerm {
		term.Query = nil
	}
	for _, arg := range term.Args {
		byName(arg)
	}
	return term
}

func (t *translator) partitionColumns(expressions []*pb.Expression) (names []string) {
	for _, expression := range expressions {
		switch transform := expression.GetUnresolvedFunction().GetFunctionName(); {
		case transform == "bucket":
			panic(errBucketing)
		case expression.GetUnresolvedAttribute() == nil:
			panic(fault.Unsupported("partitioning by the transform %s, and not by a column,", transform))
		}
		names = append(names, strings.Join(t.term(expression).Path, "."))
	}
	return names
}

// merge carries out df.mergeInto.
func (t *translator) merge(request *pb.MergeIntoTableCommand) {
	merge := &sql.Merge{
		Target: sql.Target{Table: must(sql.ParseName(request.GetTargetTableName()))},
		Source: t.query(request.GetSourceTablePlan()),
		Evolve: request.GetWithSchemaEvolution(),
	}
	merge.On = t.term(request.GetMergeCondition())
	for when, actions := range [...][]*pb.Expression{
		sql.Matched:            request.GetMatchActions(),
		sql.NotMatched:         request.GetNotMatchedActions(),
		sql.NotMatchedBySource: request.GetNotMatchedBySourceActions(),
	} {
		for _, action := range actions {
			merge.Clauses = append(merge.Clauses, t.mergeClause(sql.MergeCase(when), action.GetMergeAction()))
		}
	}
	if len(merge.Clauses) == 0 {
		panic(fault.New("NO_MERGE_ACTION_SPECIFIED", "a merge needs whenMatched, whenNotMatched or whenNotMatchedBySource"))
	}
	must(command.Run(t.st, merge))
}

func (t *translator) mergeClause(when sql.MergeCase, action *pb.MergeAction) sql.MergeClause {
	clause := sql.MergeClause{When: when, Condition: t.optionalTerm(action.GetCondition())}
	kind := action.GetActionType()
	inserts := kind == pb.MergeAction_ACTION_TYPE_INSERT || kind == pb.MergeAction_ACTION_TYPE_INSERT_STAR
	clause.Delete = kind == pb.MergeAction_ACTION_TYPE_DELETE
	clause.All = kind == pb.MergeAction_ACTION_TYPE_INSERT_STAR || kind == pb.MergeAction_ACTION_TYPE_UPDATE_STAR
	if kind == pb.MergeAction_ACTION_TYPE_INVALID || inserts != (when == sql.NotMatched) || clause.All && when == sql.NotMatchedBySource {
		panic(fault.New("INVALID_SQL_SYNTAX", "a merge cannot take the action %s for these rows", kind))
	}
	for _, assignment := range action.GetAssignments() {
		column := t.term(assignment.GetKey())
		if column.Kind != logical.NameTerm {
			panic(fault.New("INVALID_SQL_SYNTAX", "a merge can assign only to a column or to a field"))
		}
		clause.Set = append(clause.Set, sql.Assignment{Column: column.Path, Value: t.term(assignment.GetValue())})
	}
	return clause
}

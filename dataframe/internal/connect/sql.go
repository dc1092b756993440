package connect

import (
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
)

// withRelations translates a relation that comes with other frames: those of its subqueries, or those that its SQL names.
func (t *translator) withRelations(with *pb.WithRelations) *logical.Query {
	t.addReferences(with)
	if text := with.GetRoot().GetSql(); text != nil {
		return t.sql(text, with.GetReferences())
	}
	return t.query(with.GetRoot())
}

func (t *translator) addReferences(with *pb.WithRelations) {
	for _, reference := range with.GetReferences() {
		t.references[reference.GetCommon().GetPlanId()] = reference
	}
}

// sql translates a query. Any other statement is carried out, if the request executes, and stands for its result.
func (t *translator) sql(message *pb.SQL, references []*pb.Relation) *logical.Query {
	statement := t.parse(message, references)
	if selection, isQuery := statement.(*sql.Select); isQuery {
		return t.st.Pin(selection.Query)
	}
	if !t.executes {
		return steps.Local(nil)
	}
	return steps.Local(t.carryOut(statement))
}

// parse reads a statement with its arguments. The references that have names become temporary views, for this request alone.
func (t *translator) parse(message *pb.SQL, references []*pb.Relation) sql.Statement {
	for _, reference := range references {
		if alias := reference.GetSubqueryAlias(); alias != nil {
			t.st.AddView(alias.GetAlias(), t.query(alias.GetInput()))
		}
	}
	params := t.parameters(message)
	text := message.GetQuery()
	if settings.Substitute.Get(t.st.Settings) {
		text = must(sql.Substitute(text, t.session.state.Variables(), params))
	}
	return must(analyzer.Parse(t.st, text, params)).Statement
}

// parameters gives each argument by its name, or the nth plain one by "n".
//
//nolint:staticcheck // Clients before 4.0 send the deprecated fields.
func (t *translator) parameters(message *pb.SQL) map[string]*logical.Term {
	params := map[string]*logical.Term{}
	for name, value := range message.GetArgs() {
		params[name] = literal(value)
	}
	for name, value := range message.GetNamedArguments() {
		params[name] = t.term(value)
	}
	for i, value := range append(literals(message.GetPosArgs()), t.terms(message.GetPosArguments())...) {
		params[strconv.Itoa(i+1)] = value
	}
	return params
}

// carryOut runs a statement that is no query, and returns its result, which for most statements has no columns.
func (t *translator) carryOut(statement sql.Statement) (types.Schema, *vector.Batch) {
	result := must(command.Run(t.st, statement))
	if result.Plan == nil {
		return nil, new(vector.Batch)
	}
	return result.Plan.Schema(), must(query.Collect(t.st, result.Plan))
}

// sqlCommand answers spark.sql with the relation that the client's new frame is to have. For a query that is the same
// SQL, once it has been checked. Any other statement is carried out, and the relation holds its result.
func (t *translator) sqlCommand(request *pb.SqlCommand) *pb.Relation {
	input := request.GetInput()
	if input == nil {
		input = &pb.Relation{RelType: &pb.Relation_Sql{Sql: olderSQL(request)}}
	}
	message, with := input.GetSql(), input.GetWithRelations()
	if with != nil {
		t.addReferences(with)
		message = with.GetRoot().GetSql()
	}
	if message == nil {
		panic(invalid("a command of SQL has no SQL"))
	}
	statement := t.parse(message, with.GetReferences())
	if selection, isQuery := statement.(*sql.Select); isQuery {
		t.observations.close() // Nothing runs yet.
		must(analyzer.Plan(t.st, selection.Query))
		return input
	}
	return encodeLocal(t.carryOut(statement))
}

//nolint:staticcheck // Clients before 4.0 send the deprecated fields.
func olderSQL(request *pb.SqlCommand) *pb.SQL {
	return &pb.SQL{
		Query: request.GetSql(), Args: request.GetArgs(), PosArgs: request.GetPosArgs(),
		NamedArguments: request.GetNamedArguments(), PosArguments: request.GetPosArguments(),
	}
}

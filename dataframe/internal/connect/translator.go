package connect

import (
	"hash/maphash"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/internal/fault"
)

// translator turns the messages of one request into queries and terms, within that request's statement. Some relations
// depend on their input's columns or rows, such as a pivot without values, so translating may analyze and run queries.
type translator struct {
	session  *Session
	st       *session.Statement
	executes bool // the request runs its plan, and does not only ask about it

	// A client numbers its frames with plan ids, and a column that was taken from a frame names that id. All mentions
	// of one id become one Query, which is how the analyzer tells apart the two sides of a self join.
	queries    map[int64]*logical.Query
	references map[int64]*pb.Relation // the frames that subqueries may name

	observations *observations
}

func newTranslator(s *Session, st *session.Statement) *translator {
	return &translator{
		session: s, st: st, queries: map[int64]*logical.Query{}, references: map[int64]*pb.Relation{}, observations: new(observations),
	}
}

// query translates a relation, unless it has been translated already.
func (t *translator) query(relation *pb.Relation) *logical.Query {
	common := relation.GetCommon()
	if common == nil || common.PlanId == nil {
		return t.relation(relation)
	}
	id := common.GetPlanId()
	if t.queries[id] == nil {
		q := t.relation(relation)
		if q.Seed == 0 { // As in Spark, a frame has the same random values in each of its actions.
			q.Seed = int64(maphash.Comparable(t.session.seed, id))
		}
		t.queries[id] = q
	}
	return t.queries[id]
}

// frame is the query with a plan id, or nil if no id is given.
func (t *translator) frame(id *int64, column string) *logical.Query {
	if id == nil {
		return nil
	}
	if t.queries[*id] == nil {
		panic(fault.New("CANNOT_RESOLVE_DATAFRAME_COLUMN", "the column %q was taken from a frame that is no part of this query", column))
	}
	return t.queries[*id]
}

// over translates an input, and then makes the clause that is applied to it. In that order, the clause's
// columns can name the input's frames.
func (t *translator) over(input *pb.Relation, clause func() logical.Clause) *logical.Query {
	q := t.query(input)
	return logical.NewQuery(clause(), q)
}

// relation translates the top of a relation. Call it through [translator.query].
func (t *translator) relation(relation *pb.Relation) *logical.Query {
	switch r := relation.GetRelType().(type) {
	case *pb.Relation_Read:
		return t.read(r.Read)
	case *pb.Relation_Sql:
		return t.sql(r.Sql, nil)
	case *pb.Relation_WithRelations:
		return t.withRelations(r.WithRelations)
	case *pb.Relation_Range:
		return numberRange(r.Range)
	case *pb.Relation_UnresolvedTableValuedFunction:
		return t.tableFunction(r.UnresolvedTableValuedFunction)
	case *pb.Relation_LocalRelation:
		return localRows(r.LocalRelation.GetSchema(), r.LocalRelation.GetData())
	case *pb.Relation_CachedLocalRelation:
		return t.uploadedRelation(r.CachedLocalRelation.GetHash())
	case *pb.Relation_ChunkedCachedLocalRelation:
		return t.uploadedChunks(r.ChunkedCachedLocalRelation)
	case *pb.Relation_CachedRemoteRelation:
		return t.session.checkpoint(r.CachedRemoteRelation.GetRelationId())
	case *pb.Relation_Catalog:
		return t.catalog(r.Catalog, relation.GetCommon().GetPlanId())

	case *pb.Relation_Project:
		return t.project(r.Project)
	case *pb.Relation_WithColumns:
		return t.withColumns(r.WithColumns)
	case *pb.Relation_WithColumnsRenamed:
		return t.rename(r.WithColumnsRenamed)
	case *pb.Relation_ToDf:
		return logical.NewQuery(&logical.Rename{To: r.ToDf.GetColumnNames()}, t.query(r.ToDf.GetInput()))
	case *pb.Relation_ToSchema:
		return logical.NewQuery(&logical.Conform{Schema: SchemaOf(r.ToSchema.GetSchema())}, t.query(r.ToSchema.GetInput()))
	case *pb.Relation_Drop:
		return t.drop(r.Drop)
	case *pb.Relation_SubqueryAlias:
		return logical.NewQuery(&logical.Alias{Name: r.SubqueryAlias.GetAlias()}, t.query(r.SubqueryAlias.GetInput()))

	case *pb.Relation_Filter:
		return t.over(r.Filter.GetInput(), func() logical.Clause { return &logical.Where{Condition: t.term(r.Filter.GetCondition())} })
	case *pb.Relation_Deduplicate:
		return t.deduplicate(r.Deduplicate)
	case *pb.Relation_Sort:
		return t.sort(r.Sort)
	case *pb.Relation_Limit:
		return logical.NewQuery(&logical.Slice{Limit: logical.Int(r.Limit.GetLimit())}, t.query(r.Limit.GetInput()))
	case *pb.Relation_Offset:
		return logical.NewQuery(&logical.Slice{Offset: logical.Int(r.Offset.GetOffset())}, t.query(r.Offset.GetInput()))
	case *pb.Relation_Tail:
		return must(steps.Tail(t.st, t.query(r.Tail.GetInput()), int(r.Tail.GetLimit())))
	case *pb.Relation_Sample:
		return t.sample(r.Sample)
	case *pb.Relation_Hint:
		return t.over(r.Hint.GetInput(), func() logical.Clause {
			return &logical.Hint{Name: r.Hint.GetName(), Args: t.terms(r.Hint.GetParameters())}
		})
	case *pb.Relation_Repartition:
		return t.repartition(r.Repartition)
	case *pb.Relation_RepartitionByExpression:
		return t.repartitionBy(r.RepartitionByExpression)
	case *pb.Relation_CollectMetrics:
		return t.observe(r.CollectMetrics, relation.GetCommon().GetPlanId())

	case *pb.Relation_Join:
		return t.join(r.Join)
	case *pb.Relation_LateralJoin:
		return t.lateralJoin(r.LateralJoin)
	case *pb.Relation_AsOfJoin:
		return t.asOfJoin(r.AsOfJoin)
	case *pb.Relation_SetOp:
		return t.setOperation(r.SetOp)
	case *pb.Relation_Aggregate:
		return t.aggregate(r.Aggregate)
	case *pb.Relation_Unpivot:
		return t.unpivot(r.Unpivot)
	case *pb.Relation_Transpose:
		return t.transpose(r.Transpose)

	case *pb.Relation_MapPartitions:
		return t.mapPartitions(r.MapPartitions)
	case *pb.Relation_GroupMap:
		return t.mapGroups(r.GroupMap)
	case *pb.Relation_CoGroupMap:
		return t.mapCogroups(r.CoGroupMap)
	case *pb.Relation_CommonInlineUserDefinedTableFunction:
		return t.pythonTable(r.CommonInlineUserDefinedTableFunction)

	case *pb.Relation_ShowString:
		return t.show(r.ShowString)
	case *pb.Relation_HtmlString:
		return t.showHTML(r.HtmlString)
	}
	return t.statistic(relation)
}

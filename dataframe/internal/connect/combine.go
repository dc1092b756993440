package connect

import (
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/physical/plan"
)

// The relations here combine two frames.

var joinKinds = map[pb.Join_JoinType]plan.JoinKind{
	pb.Join_JOIN_TYPE_INNER:       plan.Inner,
	pb.Join_JOIN_TYPE_CROSS:       plan.Inner,
	pb.Join_JOIN_TYPE_LEFT_OUTER:  plan.Left,
	pb.Join_JOIN_TYPE_RIGHT_OUTER: plan.Right,
	pb.Join_JOIN_TYPE_FULL_OUTER:  plan.Full,
	pb.Join_JOIN_TYPE_LEFT_SEMI:   plan.Semi,
	pb.Join_JOIN_TYPE_LEFT_ANTI:   plan.Anti,
}

func joinKind(joinType pb.Join_JoinType) plan.JoinKind {
	kind, known := joinKinds[joinType]
	if !known {
		panic(invalid("no join type %s", joinType))
	}
	return kind
}

func (t *translator) join(join *pb.Join) *logical.Query {
	if join.JoinDataType != nil {
		panic(fault.Unsupported("joinWith, which makes JVM objects,"))
	}
	left, right := t.query(join.GetLeft()), t.query(join.GetRight())
	clause := &logical.JoinWith{Kind: joinKind(join.GetJoinType()), On: t.optionalTerm(join.GetJoinCondition()), Using: join.GetUsingColumns()}
	return logical.NewQuery(clause, left, right)
}

func (t *translator) lateralJoin(join *pb.LateralJoin) *logical.Query {
	left, right := t.query(join.GetLeft()), t.query(join.GetRight())
	clause := &logical.JoinWith{Kind: joinKind(join.GetJoinType()), On: t.optionalTerm(join.GetJoinCondition()), Lateral: true}
	return logical.NewQuery(clause, left, right)
}

// asOfJoin pairs each left row with the right row whose key is nearest, as a lateral join with that one row.
func (t *translator) asOfJoin(join *pb.AsOfJoin) *logical.Query {
	left, right := t.query(join.GetLeft()), t.query(join.GetRight())
	leftKey, rightKey := t.term(join.GetLeftAsOf()), t.term(join.GetRightAsOf())
	behind := logical.Apply("-", leftKey, rightKey)
	ahead := logical.Apply("-", rightKey, leftKey)
	comparison := map[bool]string{true: ">=", false: ">"}[join.GetAllowExactMatches()]
	condition, distance := logical.Apply("and", logical.Apply("isnotnull", behind)), behind
	switch join.GetDirection() {
	case "backward":
		condition.Args = append(condition.Args, logical.Apply(comparison, leftKey, rightKey))
	case "forward":
		condition.Args, distance = append(condition.Args, logical.Apply(comparison, rightKey, leftKey)), ahead
	case "nearest":
		distance = logical.Apply("greatest", behind, ahead)
		if !join.GetAllowExactMatches() {
			condition.Args = append(condition.Args, logical.Apply("!=", leftKey, rightKey))
		}
	default:
		panic(invalid("no direction %q; want backward, forward or nearest", join.GetDirection()))
	}
	if tolerance := t.optionalTerm(join.GetTolerance()); tolerance != nil {
		condition.Args = append(condition.Args, logical.Apply(comparison, tolerance, distance))
	}
	if on := t.optionalTerm(join.GetJoinExpr()); on != nil {
		condition.Args = append(condition.Args, on)
	}
	for _, name := range join.GetUsingColumns() {
		column := func(frame *logical.Query) *logical.Term { return &logical.Term{Path: []string{name}, Query: frame} }
		condition.Args = append(condition.Args, logical.Apply("=", column(left), column(right)))
	}
	candidates := logical.NewQuery(&logical.Where{Condition: condition}, right)
	nearest := steps.Limit(logical.NewQuery(&logical.OrderBy{Keys: []*logical.Term{distance}}, candidates), 1)
	clause := &logical.JoinWith{Lateral: true}
	if join.GetJoinType() != "inner" {
		clause.Kind = plan.Left
	}
	return logical.NewQuery(clause, left, nearest)
}

var setKinds = map[pb.SetOperation_SetOpType]logical.SetKind{
	pb.SetOperation_SET_OP_TYPE_UNION:     logical.Union,
	pb.SetOperation_SET_OP_TYPE_INTERSECT: logical.Intersect,
	pb.SetOperation_SET_OP_TYPE_EXCEPT:    logical.Except,
}

func (t *translator) setOperation(operation *pb.SetOperation) *logical.Query {
	kind, known := setKinds[operation.GetSetOpType()]
	if !known {
		panic(invalid("no set operation %s", operation.GetSetOpType()))
	}
	clause := &logical.SetOperation{
		Kind: kind, All: operation.GetIsAll(), ByName: operation.GetByName(), AllowMissing: operation.GetAllowMissingColumns(),
	}
	return logical.NewQuery(clause, t.query(operation.GetLeftInput()), t.query(operation.GetRightInput()))
}

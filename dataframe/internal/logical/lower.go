package logical

import "github.com/shoal-engine/shoal/physical/plan"

var physicalKinds = [...]plan.ExprKind{
	Column: plan.Column, Literal: plan.Literal, Call: plan.Call, Cast: plan.Cast, And: plan.And, Or: plan.Or, Case: plan.Case,
	Coalesce: plan.Coalesce, In: plan.In, Field: plan.Field, Lambda: plan.Lambda, Variable: plan.Variable, MayHold: plan.MayHold,
}

// Lower makes the physical form of an expression that has no subquery. Position finds a column in the input.
func (e *Expr) Lower(position func(ID) int) *plan.Expr {
	lowered := &plan.Expr{Kind: physicalKinds[e.Kind], Type: e.Type, Name: e.Name, Index: e.Index, Value: e.Value}
	switch e.Kind {
	case Column:
		lowered.Index = position(e.ID)
	case Variable:
		lowered.Index = int(e.ID)
	}
	for _, arg := range e.Args {
		lowered.Args = append(lowered.Args, arg.Lower(position))
	}
	return lowered
}

package optimizer

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// simplify folds constants, and puts conditions in the forms that later rules and scans recognise:
//
//	Filter NOT (1 + 1 >= CAST(x AS bigint))   =>   Filter x > 2
//	Filter x = 1 OR x = 2                     =>   Filter x IN (1, 2)
//	Limit 0                                   =>   Values, with no rows
func simplify(o *optimizer, n *node) *node {
	if limit, ok := n.Op.(*plan.Limit); ok && limit.Count == 0 {
		return empty(n.Columns)
	}
	return n.MapExprs(o.simplified)
}

func (o *optimizer) simplified(e *expr) *expr { return e.Transform(o.simplifyOne) }

// simplifyOne rewrites an expression whose arguments are already simple.
func (o *optimizer) simplifyOne(e *expr) *expr {
	switch e.Kind {
	case logical.And, logical.Or:
		return o.simplifyLogic(e)
	case logical.Case:
		return simplifyCase(e)
	case logical.MayHold:
		if o.safe(e.Args[0]) {
			return e.Args[0]
		}
	case logical.Coalesce:
		if isLiteral(e.Args[0]) && !isNull(e.Args[0]) {
			return e.Args[0]
		}
	case logical.Call, logical.Cast, logical.In, logical.Field:
		switch {
		case o.foldable(e):
			return o.fold(e)
		case e.IsCall("not"):
			return o.negate(e)
		case e.Kind == logical.Call && comparisons[e.Name].mirrored != "":
			return o.simplifyComparison(e)
		case e.Kind == logical.In:
			return cmp.Or(withoutPadding(e.Args[0], e.Value.Items...), unwrapIn(e))
		case e.IsCall("array_contains"):
			return o.containsAsIn(e)
		}
	}
	return e
}

// foldable leaves out the calls that may make huge collections, such as a long sequence. A plan is no place for
// those, and each worker computes them only once anyway.
func (o *optimizer) foldable(e *expr) bool {
	if !all(e.Args, isLiteral) {
		return false
	}
	if e.Kind != logical.Call {
		return true
	}
	expands := o.env.Lookup(e.Name).Expands
	mayBeHuge := e.Type.IsNested() && expands != nil && expands(logical.DescribeArgs(e.Args))
	return !mayBeHuge && !o.volatile(e) && o.env.User[e.Name] == nil
}

var comparisons = map[string]struct{ mirrored, negated string }{
	"=": {"=", "!="}, "!=": {"!=", "="}, "<=>": {"<=>", ""},
	"<": {">", ">="}, "<=": {">=", ">"}, ">": {"<", "<="}, ">=": {"<=", "<"},
}

func (o *optimizer) negate(not *expr) *expr {
	switch e := not.Args[0]; {
	case e.IsCall("not"):
		return e.Args[0]
	case e.IsCall("isnull"):
		return predicate("isnotnull", e.Args...)
	case e.IsCall("isnotnull"):
		return predicate("isnull", e.Args...)
	case e.Kind == logical.Call && comparisons[e.Name].negated != "":
		return predicate(comparisons[e.Name].negated, e.Args...)
	case e.Kind == logical.Or:
		negated := e.MapArgs(func(arg *expr) *expr { return o.simplifyOne(predicate("not", arg)) })
		return o.simplifyLogic(logical.NewAnd(negated.Args...))
	}
	return not
}

// simplifyComparison puts a literal on the right, and takes a widening cast off the other side.
func (o *optimizer) simplifyComparison(e *expr) *expr {
	if isLiteral(e.Args[0]) {
		e = predicate(comparisons[e.Name].mirrored, e.Args[1], e.Args[0])
	}
	subject, constant := e.Args[0], e.Args[1]
	switch {
	case isNull(constant) && e.Name != "<=>":
		return logical.NewNull(types.Boolean)
	case isLiteral(constant) && e.Name == "=" && subject.IsCall("rpad"):
		return cmp.Or(withoutPadding(subject, *constant.Value), e)
	case isLiteral(constant) && subject.Kind == logical.Cast && widens(subject.Args[0].Type, subject.Type):
		narrow := o.fold(cast(constant, subject.Args[0].Type))
		if isLiteral(narrow) && o.fold(cast(narrow, constant.Type)).Equal(constant) {
			return o.simplifyComparison(predicate(e.Name, subject.Args[0], narrow))
		}
	}
	return e
}

var integerDigits = [...]int{types.KindByte: 3, types.KindShort: 5, types.KindInt: 10, types.KindLong: 19}

// widens reports whether a cast never fails, and keeps values apart and in order.
func widens(from, to types.Type) bool {
	whole := func(t types.Type) int { return int(t.Precision) - int(t.Scale) }
	switch {
	case from.IsIntegral() && to.IsIntegral():
		return from.Bits() < to.Bits()
	case from.IsIntegral() && to.Kind == types.KindDecimal:
		return integerDigits[from.Kind] <= whole(to)
	case from.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return from.Scale <= to.Scale && whole(from) <= whole(to)
	case to.Kind == types.KindDouble:
		return from.IntegerFitsIn(types.Int) || from.Kind == types.KindFloat
	}
	return from.Kind == types.KindDate && (to.Kind == types.KindTimestamp || to.Kind == types.KindTimestampNTZ)
}

// unwrapIn takes a widening cast off an integer that is looked up in a list.
func unwrapIn(e *expr) *expr {
	subject := e.Args[0]
	if subject.Kind != logical.Cast || !subject.Type.IsIntegral() || !widens(subject.Args[0].Type, subject.Type) {
		return e
	}
	limit := int64(1) << (subject.Args[0].Type.Bits() - 1)
	if !all(e.Value.Items, func(item vector.Value) bool { return item.Int >= -limit && item.Int < limit }) {
		return e
	}
	return &expr{Kind: logical.In, Type: e.Type, Value: e.Value, Args: subject.Args}
}

func simplifyCase(e *expr) *expr {
	var args []*expr
	otherwise := last(e.Args)
	for branch := range slices.Chunk(e.Args[:len(e.Args)-1], 2) {
		if isTrue(branch[0]) {
			otherwise = branch[1]
			break
		}
		if !isNever(branch[0]) {
			args = append(args, branch...)
		}
	}
	switch len(args) {
	case 0:
		return otherwise
	case len(e.Args) - 1:
		return e
	}
	return logical.NewCase(append(args, otherwise)...)
}

func (o *optimizer) simplifyLogic(e *expr) *expr {
	decisive := e.Kind == logical.Or
	var args []*expr
	for _, arg := range e.Args {
		switch {
		case arg.Kind == e.Kind:
			args = append(args, arg.Args...)
		case !isLiteral(arg) || isNull(arg):
			args = append(args, arg)
		case isTrue(arg) == decisive:
			return arg
		}
	}
	if decisive {
		args = o.gatherEqualities(args)
	} else {
		args = o.gatherInequalities(args)
	}
	switch {
	case len(args) == 0:
		return logical.NewBool(!decisive)
	case decisive && len(args) > 1:
		return o.factor(args)
	}
	return logical.NewAnd(args...)
}

// factor makes a AND (b OR c) of (a AND b) OR (a AND c), which may uncover a join's key.
func (o *optimizer) factor(branches []*expr) *expr {
	var common []*expr
	for _, c := range branches[0].Conjuncts() {
		if all(branches[1:], func(branch *expr) bool { return slices.ContainsFunc(branch.Conjuncts(), c.Equal) }) && o.safe(c) {
			common = append(common, c)
		}
	}
	if len(common) == 0 {
		return anyOf(branches...)
	}
	rests := make([]*expr, len(branches))
	for i, branch := range branches {
		_, rest := partition(branch.Conjuncts(), func(c *expr) bool { return slices.ContainsFunc(common, c.Equal) })
		if len(rest) == 0 {
			return logical.NewAnd(common...)
		}
		rests[i] = logical.NewAnd(rest...)
	}
	return logical.NewAnd(append(common, anyOf(rests...))...)
}

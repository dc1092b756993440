package dataframe

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/physical/plan"
)

// JoinType says which rows a join yields. PySpark's other spellings, such as "left_outer", work too.
type JoinType string

// The types of joins.
const (
	Inner JoinType = "inner"
	Left  JoinType = "left"
	Right JoinType = "right"
	Full  JoinType = "full"
	Semi  JoinType = "semi" // the left rows that have a match
	Anti  JoinType = "anti" // the left rows that have none
	Cross JoinType = "cross"
)

var joinKinds = map[string]plan.JoinKind{
	"": plan.Inner, "inner": plan.Inner, "cross": plan.Inner,
	"left": plan.Left, "leftouter": plan.Left, "right": plan.Right, "rightouter": plan.Right,
	"full": plan.Full, "fullouter": plan.Full, "outer": plan.Full,
	"semi": plan.Semi, "leftsemi": plan.Semi, "anti": plan.Anti, "leftanti": plan.Anti,
}

// Join pairs rows for which the Column on is true. A string or a []string names keys, as in JoinUsing.
func (f *Frame) Join(right *Frame, on any, how JoinType) *Frame {
	return f.join(right, &logical.JoinWith{}, on, how)
}

// JoinUsing pairs rows whose named columns are equal, and yields each of those columns once.
func (f *Frame) JoinUsing(right *Frame, how JoinType, names ...string) *Frame {
	return f.Join(right, names, how)
}

// CrossJoin pairs every row with every row.
func (f *Frame) CrossJoin(right *Frame) *Frame { return f.Join(right, nil, Cross) }

// LateralJoin is Join for a right frame that uses f's columns. on may be nil.
func (f *Frame) LateralJoin(right *Frame, on any, how JoinType) *Frame {
	return f.join(right, &logical.JoinWith{Lateral: true}, on, how)
}

func (f *Frame) join(right *Frame, join *logical.JoinWith, on any, how JoinType) *Frame {
	var err error
	switch on := on.(type) {
	case nil:
	case string:
		join.Using = []string{on}
	case []string:
		join.Using = slices.Clone(on)
		if len(on) == 0 {
			err = misuse("a join by name needs a name; CrossJoin pairs all rows")
		}
	case Column:
		_, err = terms([]Column{on})
		join.On = on.term
	default:
		err = misuse("a join is on a Column or on names, not on a %T", on)
	}
	var known bool
	join.Kind, known = joinKinds[strings.ReplaceAll(strings.ToLower(string(how)), "_", "")]
	if !known {
		err = misuse("no join type %q; want inner, left, right, full, semi, anti or cross", how)
	}
	return f.then(join, err, right)
}

// Union yields the rows of both frames, duplicates too, matching columns by position.
func (f *Frame) Union(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Union, All: true}, nil, other)
}

// UnionByName is Union, matching columns by name.
func (f *Frame) UnionByName(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Union, All: true, ByName: true}, nil, other)
}

// UnionByNameAllowMissing is UnionByName, with NULL for a column that one frame lacks.
func (f *Frame) UnionByNameAllowMissing(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Union, All: true, ByName: true, AllowMissing: true}, nil, other)
}

// Intersect yields one of each row that both frames have.
func (f *Frame) Intersect(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Intersect}, nil, other)
}

// IntersectAll yields each row as often as both frames have it.
func (f *Frame) IntersectAll(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Intersect, All: true}, nil, other)
}

// Except yields one of each row that the other frame lacks.
func (f *Frame) Except(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Except}, nil, other)
}

// ExceptAll takes away each row as often as the other frame has it.
func (f *Frame) ExceptAll(other *Frame) *Frame {
	return f.then(&logical.SetOperation{Kind: logical.Except, All: true}, nil, other)
}

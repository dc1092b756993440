package function

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Nested)
	scalar("array_distinct", "array", "drops repeated elements", safe(func(b *binding) (types.Type, step) {
		return b.orderable(b.array(0)), perWorker(func() step {
			var seen valueSet
			return rearrange(func(_ *row, items *vector.Vector, rows []int32) []int32 {
				seen.clear()
				return slices.DeleteFunc(rows, func(j int32) bool { return !seen.add(items, int(j)) })
			})
		})
	}))
	scalar("array_intersect", "left, right", "gives the distinct elements that are in both arrays", filterBySet(true))
	scalar("array_except", "left, right", "gives the distinct elements of left that are not in right", filterBySet(false))
	scalar("array_union", "left, right", "gives the distinct elements that are in either array", func(b *binding) (types.Type, step) {
		return b.twoArrays(), perWorker(func() step {
			var seen valueSet
			return lists(func(r *row) {
				seen.fill(r, 0, 1)
				for _, m := range seen.members {
					r.Out.Children[0].AppendRow(m.vector, m.row)
				}
			})
		})
	})
	scalar("arrays_overlap", "left, right",
		"tells whether two arrays share an element; it is NULL if a NULL element might be one", arraysOverlap)
}

// valueSet numbers the distinct values of one row's lists, in the order in which they come.
type valueSet struct {
	members []member
	index   map[string]int // of the members' keys, once there are too many to search
	key     []byte
}

type member struct {
	vector *vector.Vector
	row    int
}

func (s *valueSet) clear() { s.members, s.index = s.members[:0], nil }

// find is the number of a value, or -1.
func (s *valueSet) find(v *vector.Vector, row int) int {
	if s.index == nil {
		for n, m := range s.members {
			// Most strings and whole numbers can be told apart without a call.
			differs := v.Class == vector.Strings && v.Spans[row].Len() != m.vector.Spans[m.row].Len() ||
				max(v.Class, m.vector.Class) == vector.Ints && v.Ints[row] != m.vector.Ints[m.row]
			if (!differs || v.IsNull(row)) && vector.Compare(m.vector, m.row, v, row) == 0 {
				return n
			}
		}
		return -1
	}
	s.key = vector.AppendKey(s.key[:0], v, row)
	return s.index[string(s.key)] - 1
}

// add reports whether the value is new.
func (s *valueSet) add(v *vector.Vector, row int) bool {
	const mostToSearch = 24
	if s.find(v, row) >= 0 {
		return false
	}
	s.members = append(s.members, member{v, row})
	if len(s.members) > mostToSearch {
		if s.index == nil {
			s.index = map[string]int{}
		}
		for n := len(s.index); n < len(s.members); n++ {
			s.key = vector.AppendKey(s.key[:0], s.members[n].vector, s.members[n].row)
			s.index[string(s.key)] = n + 1
		}
	}
	return true
}

// fill makes s the elements, or the keys, of the given arguments.
func (s *valueSet) fill(r *row, args ...int) {
	s.clear()
	for _, k := range args {
		for j := r.span(k).Offset(); j < r.span(k).End(); j++ {
			s.add(r.Args[k].Children[0], j)
		}
	}
}

// fillOnce is fill for a set that nothing else changes. It keeps the elements of a constant from the row before.
func (s *valueSet) fillOnce(r *row, k int) {
	if !r.isConstant(k) || len(s.members) == 0 {
		s.fill(r, k)
	}
}

func (b *binding) twoArrays() types.Type {
	b.safe, b.apart = true, needsWidening
	b.notVoid()
	b.array(0)
	b.array(1)
	return b.orderable(b.common(0, 1))
}

func filterBySet(inRight bool) rule {
	return func(b *binding) (types.Type, step) {
		return b.twoArrays(), perWorker(func() step {
			var right, seen valueSet
			return rearrange(func(r *row, items *vector.Vector, rows []int32) []int32 {
				right.fillOnce(r, 1)
				seen.clear()
				return slices.DeleteFunc(rows, func(j int32) bool {
					return right.find(items, int(j)) >= 0 != inRight || !seen.add(items, int(j))
				})
			})
		})
	}
}

func arraysOverlap(b *binding) (types.Type, step) {
	b.twoArrays()
	return types.Boolean, perWorker(func() step {
		var set valueSet
		return bools(func(r *row) bool {
			hashed := 1 - vector.Bit(r.isConstant(0))
			set.fillOnce(r, hashed)
			items, s := r.Args[1-hashed].Children[0], r.span(1-hashed)
			for j := s.Offset(); j < s.End(); j++ {
				if !items.IsNull(j) && set.find(items, j) >= 0 {
					return true
				}
			}
			if s.Len() > 0 && len(set.members) > 0 && (r.holdsNull(0) || r.holdsNull(1)) {
				r.null()
			}
			return false
		})
	})
}
